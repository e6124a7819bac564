"""Pickles a game or a bot so that another process has the same thing, whatever defined it.

What that process cannot import, from a script, a notebook or a function, is copied. What it can
import from the user's own modules is checked, and given the present values of its globals.
"""

import dataclasses
import inspect
import io
import pickle
import sys
from collections.abc import Callable, Hashable
from functools import cache, cached_property, lru_cache, partial, singledispatch
from importlib import import_module
from importlib.machinery import SourceFileLoader
from multiprocessing import current_process
from operator import attrgetter, call
from types import FunctionType, ModuleType
from typing import Any, cast

import cloudpickle
import msgspec

from boardcore.processes.classes import has_address, is_found, reduce_class, reduce_struct
from boardcore.processes.errors import Unsendable
from boardcore.processes.own_code import OwnCode, is_own, script_in

_CACHED: Any = type(cache(int))
_DISPATCHING = cast(Any, singledispatch(int)).__code__
_HEAP_TYPE = 1 << 9
_usual_reducer = cloudpickle.Pickler.reducer_override

_Reduced = tuple[Any, ...] | None
_Address = tuple[Any, str]
"""A module's name or its `Script`, and a qualified name in it, which is empty for the module."""
_Sent = tuple[_Address, str, str, bytes | None]
"""An owner, a name, a digest, and a copy to adopt if that differs. A definition has no copy."""


def by_value(value: object) -> bytes:
    """Bytes for `pickle.loads`, which makes new classes from them and writes over none."""
    return Sender().pickled(value)


class _Call:
    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self.call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self.call


class Sender:
    """Decides how each object of one pickle travels. cloudpickle does the rest, such as functions.

    imports_main: the other process has its own import of the main script, so copy nothing from it.
    initializer: a function that has run there. The globals that it names are left as it set them.
    with_values: whether imported code gets the caller's globals, and a game its attributes.
    """

    def __init__(
        self,
        imports_main: bool = False,
        initializer: Callable[..., Any] | None = None,
        *,
        with_values: bool = True,
    ) -> None:
        self.imports_main = imports_main
        self.copies = True
        self.only_in_workers = False
        self.named: dict[str, Any] = {}
        """What was copied from the main script, by name."""
        self.with_values = with_values
        self.own = OwnCode(late_imports=True)
        self.own.whole_digest(initializer)

    def pickled(self, value: object) -> bytes:
        file = io.BytesIO()
        _Pickler(file, self).dump(value)
        return file.getvalue()

    def copy_of(self, value: object) -> bytes | None:
        """A pickle of a value alone, with no globals; None if there can be none."""
        try:
            return Sender(self.imports_main, with_values=False).pickled(value)
        except Exception:
            return None

    def reduce(self, value: Any) -> _Reduced:
        kind = type(value)
        if hasattr(kind, "_reduce_for"):
            return cast(_Reduced, value._reduce_for(self))
        if kind is ModuleType and script_in(value):
            return _found, self._address(value)
        if issubclass(kind, type | FunctionType) or kind is _CACHED:
            # The pickler then meets the value again, and by that time nothing is left to send.
            if self.with_values and is_own(value.__module__ or "") and (sent := self._sent(value)):
                return _second, (_Call(_adopt, sent, self.only_in_workers), value)
            if address := self._address(value):
                return _found, address
            if self.copies and not has_address(value):
                return self._copied(value)
        elif issubclass(kind, msgspec.Struct) and not has_address(kind):
            return None if self.imports_main and is_found(kind) else reduce_struct(value)
        elif kind is msgspec.Meta:
            return partial(msgspec.Meta, **dict(value.__rich_repr__())), ()
        elif kind is cached_property:
            return kind, (value.func,), {"attrname": value.attrname}
        elif value is dataclasses.MISSING:
            return getattr, (dataclasses, "MISSING")
        return None

    def _address(self, value: Any) -> _Address | None:
        """Where the other process finds one of the user's own modules, classes or functions."""
        if isinstance(value, ModuleType):
            module, path = value, ""
        elif isinstance(value, type | FunctionType | _CACHED) and is_found(value):
            module, path = sys.modules[value.__module__], value.__qualname__
        else:
            return None
        if module is sys.modules["__main__"]:
            return ("__main__", path) if self.imports_main else None
        return (script_in(module) or module.__name__, path) if is_own(module.__name__) else None

    def _sent(self, value: Any) -> list[_Sent]:
        """What a class or a function leads to in modules that the other process imports itself."""
        self.own.digest(value)
        sent: list[_Sent] = []
        for owner, name, bound, digest in self.own.bindings():
            if (address := self._address(owner)) is None:
                continue
            module = sys.modules[owner.__module__] if isinstance(owner, type) else owner
            if (outline := _outline(bound, module, name)) is None:
                if (copy := self.copy_of(bound)) is not None:
                    sent.append((address, name, digest, copy))
            # Another loader, such as pytest's, compiles other code from the same text.
            elif isinstance(module.__loader__, SourceFileLoader):
                sent.append((address, name, outline, None))
        return sent

    def _copied(self, value: Any) -> _Reduced:
        if value.__module__ == "__main__" and is_found(value):
            self.named[value.__qualname__] = value
        if type(value) is _CACHED:
            return call, (_Call(partial(lru_cache, **value.cache_parameters())), value.__wrapped__)
        if getattr(value, "__code__", None) is _DISPATCHING:
            cases = dict(value.registry)
            return singledispatch, (value.__wrapped__,), cases, None, None, _register
        if isinstance(value, type) and value.__flags__ & _HEAP_TYPE:
            return reduce_class(value)
        return None


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, sender: Sender) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.sender = sender

    def reducer_override(self, value: Any) -> Any:
        return self.sender.reduce(value) or _usual_reducer(self, value)


def teach_cloudpickle() -> None:
    """Let games travel in the pickles that other libraries make, as for vector environments.

    cloudpickle has no hook for classes, so its reducer is wrapped. A pickle is changed only from
    the point at which it meets a game, or a Struct that cloudpickle would break.
    """
    cloudpickle.Pickler.reducer_override = _foreign_reducer


def _foreign_reducer(pickler: Any, value: Any) -> Any:
    sender = vars(pickler).get("boardcore_sender")
    cls = value if issubclass(type(value), type) else type(value)
    travels = hasattr(cls, "_reduce_for")
    if travels or issubclass(cls, msgspec.Struct):
        copied = is_own(cls.__module__) and not has_address(cls)
        if sender is None and (travels or copied):
            sender = pickler.boardcore_sender = Sender()
            # Such a pickle may also be a result or a checkpoint, which must change no globals.
            sender.copies, sender.only_in_workers = False, True
        if sender is not None:
            sender.copies |= copied
    return (sender and sender.reduce(value)) or _usual_reducer(pickler, value)


def _found(source: Any, path: str) -> Any:
    module = import_module(source) if isinstance(source, str) else source.run()
    return attrgetter(path)(module) if path else module


def _second(_: object, value: Any) -> Any:
    return value


def _outline(value: Any, module: ModuleType, name: str) -> str | None:
    """A digest of what a `def` or a `class` of this module and name says; None for other values."""
    if isinstance(value, type):
        written = [list(inspect.get_annotations(value)), getattr(value, "__struct_defaults__", ())]
    elif type(value) in (FunctionType, _CACHED, classmethod, staticmethod):
        value = inspect.unwrap(value)
        if type(value) is not FunctionType:
            return None
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        # A default that can change, such as a dict, may be a cache.
        written = [value.__code__, [each for each in defaults if isinstance(each, Hashable)]]
    else:
        return None
    is_home = (value.__module__, value.__name__) == (module.__name__, name)
    return OwnCode().digest(written) if is_home else None


def _adopt(sent: list[_Sent], only_in_workers: bool) -> None:
    if only_in_workers and current_process().name == "MainProcess":
        return
    for address, name, digest, copy in sent:
        owner = _found(*address)
        here = vars(owner).get(name, ...)
        if copy is not None:
            if OwnCode().digest(here) != digest:
                setattr(owner, name, value := pickle.loads(copy))
                if address == ("__main__", ""):
                    _script_globals(owner)[name] = value
        elif _outline(here, _found(address[0], ""), name) != digest:
            raise Unsendable(
                f"a worker imported other code for {owner.__name__}.{name} than the caller has. "
                "If its file was edited since the import, start Python again"
            )


def _script_globals(main: ModuleType) -> dict[str, Any]:
    """`multiprocessing` runs the script apart, and gives the main module only a copy of these."""
    classes = [each for each in vars(main).values() if isinstance(each, type)]
    for holder in (main, *classes):
        for each in vars(holder).values():
            if isinstance(each, FunctionType) and each.__globals__.get("__name__") == main.__name__:
                return each.__globals__
    return vars(main)


def _register(function: Any, cases: dict[type, Any]) -> None:
    for kind, case in cases.items():
        function.register(kind, case)
