"""Pickles what another process cannot import: the classes of a script, a notebook or a function.

cloudpickle carries the functions. Its way with classes is replaced, since it cannot make a msgspec
Struct, and writes over any class that it has seen before.
"""

import dataclasses
import inspect
import io
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from enum import EnumType
from functools import cache, cached_property, lru_cache, partial, singledispatch
from multiprocessing import current_process
from operator import attrgetter, call
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any, cast, get_type_hints, is_typeddict

import cloudpickle
import msgspec

from boardcore import Expansion, Game
from boardcore.arena.running.pool import WORKER_NAME
from boardcore.engine.inspection import keywords_of
from boardcore.engine.plugins.registry import registry
from boardcore.engine.plugins.scripts import Script, script_of

_CACHED = type(cache(int))
_DISPATCHING = cast(Any, singledispatch(int)).__code__
_HEAP_TYPE = 1 << 9
_STRUCT_SETTINGS = (
    *("frozen", "eq", "order", "gc", "weakref", "dict", "cache_hash", "tag", "tag_field"),
    *("array_like", "omit_defaults", "repr_omit_defaults", "forbid_unknown_fields"),
)
# What making a class puts into it, and caches.
_REMADE = ("__slots__", "_abc_", "__struct_", "__msgspec_", "__annotat")
_restoring = ContextVar("restoring", default=False)


def by_value(value: object) -> bytes:
    """Bytes for `pickle.loads`, which makes new classes from them and touches no other."""
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.dump(_Call(_finished, value, pickler.hooks, pickler.named))
    return file.getvalue()


class _Call:
    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self.call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self.call


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Classes and games go as an empty shell and then its contents, which may lead back to it."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.hooks: list[Any] = []
        self.named: dict[str, Any] = {}
        self.games: set[int] = set()

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, Game):
            return self._game(value)
        if issubclass(kind, msgspec.Struct) and _runs_post_init(kind):
            return (
                _restored,
                (kind, msgspec.structs.asdict(value)),
                getattr(value, "__dict__", None),
            )
        if kind is msgspec.Meta:
            return partial(msgspec.Meta, **dict(value.__rich_repr__())), ()
        if kind is cached_property:
            return kind, (value.func,), {"attrname": value.attrname}
        if value is dataclasses.MISSING:
            return getattr, (dataclasses, "MISSING")
        if kind is ModuleType and (script := vars(value).get("__boardcore_script__")):
            return Script.run, (script,)
        if issubclass(kind, type | FunctionType) or kind is _CACHED:
            if value.__module__ == "__main__" and _is_found(value):
                self.named[value.__qualname__] = value
            if _has_address(value):
                if script := script_of(value):
                    return attrgetter(value.__qualname__), (_Call(Script.run, script),)
            elif kind is _CACHED:
                decorator = _Call(partial(lru_cache, **value.cache_parameters()))
                return call, (decorator, value.__wrapped__)
            elif kind is FunctionType and value.__code__ is _DISPATCHING:
                return (
                    singledispatch,
                    (value.__wrapped__,),
                    dict(value.registry),
                    None,
                    None,
                    _cases,
                )
            elif isinstance(value, type) and value.__flags__ & _HEAP_TYPE:
                return *_shell(value), (_contents(value), self.hooks), None, None, _fill
        return super().reducer_override(value)

    def _game(self, game: Game[Any]) -> tuple[Any, ...]:
        if id(game) in self.games:  # from the call below, or from its own rules
            return object.__new__, (type(game),)
        self.games.add(id(game))
        expansions = [_sent(each, game) for each in game.expansions]
        return _loaded, (type(game), game, game.players, expansions, keywords_of(game))


def _sent(expansion: Expansion, game: Game[Any]) -> str | Expansion:
    """An installed expansion's name, or any other with the rows of its files."""
    known, key = registry(), (expansion.game, expansion.name)
    if known.expansions.get(key) is expansion and known.owners["expansion", key] != "register()":
        return expansion.name
    files: dict[str, Any] = {
        name: game.tables[name]._read(path)._records() for name, path in expansion.tables.items()
    }
    return msgspec.structs.replace(expansion, tables=files)


def _loaded(cls: Any, game: Any, players: int, expansions: list[Any], settings: Any) -> Any:
    cls.__init__(game, players, expansions=expansions, **settings)
    return game


def _is_found(value: Any) -> bool:
    try:
        return attrgetter(value.__qualname__)(sys.modules[value.__module__]) is value
    except (AttributeError, KeyError):
        return False


def _has_address(value: Any) -> bool:
    """Whether importing its module elsewhere would find it."""
    return value.__module__ != "__main__" and _is_found(value)


def _cases(function: Any, cases: dict[type, Any]) -> None:
    for kind, case in cases.items():
        function.register(kind, case)


def _members(cls: Any) -> dict[str, Any]:
    """The body of an Enum. What its own `__new__` was given is lost, so the result is copied."""
    if not isinstance(cls._new_member_, FunctionType):
        return {name: member._value_ for name, member in cls.__members__.items()}
    arguments = getattr(cls._member_type_, "__getnewargs__", lambda _: ())
    members = {name: (each._value_, arguments(each)) for name, each in cls.__members__.items()}
    return {"__new__": _new_member, "__init__": _init_member, **members}


def _new_member(cls: Any, value: object, arguments: tuple[Any, ...]) -> Any:
    member = cls._member_type_.__new__(cls, *arguments)
    member._value_ = value
    return member


def _init_member(*_: object) -> None:
    """A member's attributes come with the contents."""


def _shell(cls: Any) -> tuple[Any, tuple[Any, ...]]:
    """The call that makes a class with only what cannot be added later."""
    own = vars(cls)
    body = {name: own[name] for name in ("__orig_bases__", "__slots__") if name in own}
    body |= {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    # A metaclass of the user's has done its work, and the contents hold the result.
    maker = next(meta for meta in inspect.getmro(type(cls)) if _has_address(meta))
    head = maker, type(cls), cls.__name__, () if is_typeddict(cls) else cls.__bases__
    if isinstance(cls, EnumType):
        body |= _members(cls)
    if not issubclass(cls, msgspec.Struct):
        return _class, (head, body, {})

    body.pop("__slots__", None)
    names = cls.__struct_fields__
    defaults = dict(zip(reversed(names), reversed(cls.__struct_defaults__), strict=False))
    fields = {}
    for name in filter(names.__contains__, inspect.get_annotations(cls)):
        field = fields[name] = {"name": cls.__struct_encode_fields__[names.index(name)]}
        default = defaults.get(name, msgspec.NODEFAULT)
        if (type(default).__module__, type(default).__name__) == ("msgspec._core", "Factory"):
            field["default_factory"] = default.factory
        elif default is not msgspec.NODEFAULT:
            field["default"] = default
    settings = {name: getattr(cls.__struct_config__, name) for name in _STRUCT_SETTINGS}
    settings["kw_only"] = not fields.keys() <= set(cls.__match_args__)
    if settings["tag"] is None:
        settings["tag"] = False
    return _struct, (head, body, settings, fields, hasattr(cls, "__post_init__"))


def _class(head: tuple[Any, ...], body: dict[str, Any], settings: dict[str, Any]) -> Any:
    maker, meta, name, bases = head
    namespace = maker.__prepare__(name, bases)
    for key, value in body.items():
        namespace[key] = value
    return maker.__new__(meta, name, bases, namespace, **settings)


def _struct(
    head: tuple[Any, ...],
    body: dict[str, Any],
    settings: dict[str, Any],
    fields: dict[str, Any],
    post_init: bool,
) -> Any:
    body = body | {name: msgspec.field(**field) for name, field in fields.items()}
    body["__annotations__"] = dict.fromkeys(fields, Any)
    cls: Any
    if post_init:
        # msgspec keeps the one that it finds now, and the real one comes with the contents.
        body["__post_init__"] = lambda self: _restoring.get() or cls.__post_init__(self)
    cls = _class(head, body, settings)
    if post_init:
        del cls.__post_init__
    return cls


def _runs_post_init(cls: Any) -> bool:
    """Whether msgspec's own pickle would run it again, perhaps before the class is whole."""
    plain = cls.__reduce__ is msgspec.Struct.__reduce__
    return plain and hasattr(cls, "__post_init__") and not _has_address(cls)


def _restored(cls: Any, fields: dict[str, Any]) -> Any:
    token = _restoring.set(True)
    try:
        return cls(**fields)
    finally:
        _restoring.reset(token)


def _contents(cls: type) -> list[tuple[Any, str, Any]]:
    """Attributes to set: on what, under which name, and to which value."""
    own = {
        name: value
        for name, value in vars(cls).items()
        if not name.startswith(_REMADE)
        and not (
            isinstance(value, MemberDescriptorType | GetSetDescriptorType)
            and value.__objclass__ is cls
        )
    }
    if annotations := inspect.get_annotations(cls):
        # Those written as text name things in a module that the other process lacks.
        with suppress(Exception):
            hints = get_type_hints(cls, include_extras=True)
            annotations = {name: hints[name] for name in annotations}
        own["__annotations__"] = annotations
    extras = []
    if isinstance(cls, EnumType):
        members: Any = cls.__members__
        own = {k: v for k, v in own.items() if k not in members and not _is_enum_machinery(k)}
        extras = [
            (member, name, value)
            for member in members.values()
            for name, value in vars(member).items()
            if not _is_enum_machinery(name)
        ]
    return [(cls, name, value) for name, value in own.items()] + extras


def _is_enum_machinery(name: str) -> bool:
    sunder = name[0] == name[-1] == "_" and not name.startswith("__")
    return name in ("__new__", "__objclass__") or (
        sunder and name not in ("_missing_", "_boundary_")
    )


def _fill(_: type, state: tuple[list[tuple[Any, str, Any]], list[Any]]) -> None:
    contents, hooks = state
    for owner, name, value in contents:
        if name == "__init_subclass__":  # it has already run for the subclasses still to come
            hooks.append((owner, name, value))
        else:
            setattr(owner, name, value)


def _finished(value: Any, hooks: list[Any], named: dict[str, Any]) -> Any:
    for hook in hooks:
        setattr(*hook)
    # So that a bot can pickle its own classes. Any other process's main module is not ours.
    if current_process().name == WORKER_NAME:
        vars(sys.modules["__main__"]).update(named)
    return value
