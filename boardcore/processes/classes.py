"""Copies a class as an empty shell and then its contents, which may lead back to it.

cloudpickle's own way cannot make a msgspec Struct, loses the attributes of an Enum's members, and
writes over any class that it has seen before.
"""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from enum import EnumType, FlagBoundary
from operator import attrgetter
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any, get_type_hints, is_typeddict

import msgspec

_STRUCT_SETTINGS = (
    *("frozen", "eq", "order", "gc", "weakref", "dict", "cache_hash", "tag", "tag_field"),
    *("array_like", "omit_defaults", "repr_omit_defaults", "forbid_unknown_fields"),
)
# What making a class puts into it, and caches.
_REMADE = ("__slots__", "_abc_", "__struct_", "__msgspec_", "__annotat")
_restoring = ContextVar("restoring", default=False)


def is_found(value: Any) -> bool:
    """Whether a class or a function is what its module has under its name."""
    try:
        return attrgetter(value.__qualname__)(sys.modules[value.__module__]) is value
    except (AttributeError, KeyError):
        return False


def has_address(value: Any) -> bool:
    """Whether importing its module elsewhere would find it."""
    return value.__module__ not in ("__main__", "__mp_main__") and is_found(value)


def reduce_class(cls: Any) -> tuple[Any, ...]:
    own = vars(cls)
    body = {name: own[name] for name in ("__orig_bases__", "__slots__") if name in own}
    body |= {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    # A metaclass of the user's has done its work, and the contents hold the result.
    maker = next(meta for meta in inspect.getmro(type(cls)) if has_address(meta))
    head = maker, type(cls), cls.__name__, () if is_typeddict(cls) else cls.__bases__
    if isinstance(cls, EnumType):
        body |= _members(cls)
    if not issubclass(cls, msgspec.Struct):
        return _class, (head, body, {}), _contents(cls), None, None, _fill
    body.pop("__slots__", None)
    shell = head, body, *_declaration(cls), hasattr(cls, "__post_init__")
    return _struct, shell, _contents(cls), None, None, _fill


def reduce_struct(value: Any) -> tuple[Any, ...] | None:
    """msgspec's own pickle would run `__post_init__` again, perhaps before the class is whole."""
    cls: Any = type(value)
    if cls.__reduce__ is not msgspec.Struct.__reduce__ or not hasattr(cls, "__post_init__"):
        return None
    return _quietly, (cls, (), msgspec.structs.asdict(value)), getattr(value, "__dict__", None)


def _quietly(make: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """Call `make` without the hooks of copied classes, whose work the copy already holds."""
    token = _restoring.set(True)
    try:
        return make(*arguments, **keywords)
    finally:
        _restoring.reset(token)


def _run_hook(hook: Callable[..., Any], /, *arguments: object, **keywords: object) -> None:
    if not _restoring.get():
        hook(*arguments, **keywords)


def _members(cls: Any) -> dict[str, Any]:
    """The body of an Enum. What its own `__new__` was given is lost, so the result is copied."""
    mixed_in = [base for base in cls.__mro__ if not isinstance(base, EnumType)]
    kind = next(base for base in mixed_in if inspect.isbuiltin(vars(base).get("__new__")))
    arguments = getattr(kind, "__getnewargs__", lambda _: ())
    members = {name: [each.value, kind, arguments(each)] for name, each in cls.__members__.items()}
    return {"__new__": _new_member, "__init__": _init_member, **members} if members else {}


def _new_member(cls: Any, given: Any) -> Any:
    value, kind, arguments = given[0] if issubclass(cls, tuple) else given  # enum wraps it again
    member = kind.__new__(cls, *arguments)
    member._value_ = value  # as the enum module's manual says to
    return member


def _init_member(*_: object) -> None:
    """A member's attributes come with the contents."""


def _declaration(cls: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """A Struct's settings, and the keywords of `msgspec.field` for each field of its own."""
    fields: dict[str, Any] = {}
    for field in msgspec.structs.fields(cls):
        if field.name in inspect.get_annotations(cls):
            given = {"default": field.default, "default_factory": field.default_factory}
            fields[field.name] = {k: v for k, v in given.items() if v is not msgspec.NODEFAULT}
            fields[field.name]["name"] = field.encode_name
    settings = {name: getattr(cls.__struct_config__, name) for name in _STRUCT_SETTINGS}
    settings["kw_only"] = not fields.keys() <= set(cls.__match_args__)
    if settings["tag"] is None:
        settings["tag"] = False
    return settings, fields


def _class(head: tuple[Any, ...], body: dict[str, Any], settings: dict[str, Any]) -> Any:
    maker, meta, name, bases = head
    namespace = maker.__prepare__(name, bases)
    for key, value in body.items():
        namespace[key] = value
    return _quietly(maker.__new__, (meta, name, bases, namespace), settings)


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
    found: list[tuple[Any, str, Any]] = [(cls, name, value) for name, value in own.items()]
    if isinstance(cls, EnumType):
        members: Any = cls.__members__
        found = [each for each in found if each[1] not in members]
        found += [(member, *pair) for member in members.values() for pair in vars(member).items()]
        found = [each for each in found if not _is_made_by_enum(*each[1:])]
    return found


def _is_made_by_enum(name: str, value: object) -> bool:
    """The enum module reserves `_sunder_` names, of which a user sets only hooks and a boundary."""
    reserved = name[0] == name[-1] == "_" and not name.startswith("__")
    if reserved:
        return not isinstance(value, classmethod | FlagBoundary)
    return name in ("__new__", "__objclass__")


def _fill(_: type, contents: list[tuple[Any, str, Any]]) -> None:
    for owner, name, value in contents:
        if name == "__init_subclass__":  # it has already run for the subclasses still to come
            value = _subclass_hook(value.__func__)
        setattr(owner, name, value)


def _subclass_hook(hook: Callable[..., Any]) -> Any:
    return classmethod(lambda cls, **keywords: _run_hook(hook, cls, **keywords))
