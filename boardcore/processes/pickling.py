"""Pickles a game or a bot so that another process has the same thing, whatever defined it.

What that process cannot import, from a script, a notebook or a function, is copied. What it can
import from the user's own modules is checked, and given the present values of its globals.
"""

import dataclasses
import io
import pickle
import sys
from collections.abc import Callable, Iterator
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
from boardcore.processes.own_code import Binding, OwnCode, is_own, script_in
from boardcore.processes.payload import Unsendable

_CACHED = type(cache(int))
_DISPATCHING = cast(Any, singledispatch(int)).__code__
_HEAP_TYPE = 1 << 9
_usual_reducer = cloudpickle.Pickler.reducer_override

_Reduced = tuple[Any, ...] | None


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
        self.own = OwnCode()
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
        if kind is ModuleType:
            return self._imported(value, value) if self._is_imported(value) else None
        if issubclass(kind, type | FunctionType) or kind is _CACHED:
            if is_found(value) and self._is_imported(module := sys.modules[value.__module__]):
                return self._imported(module, value)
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

    def _is_imported(self, module: ModuleType) -> bool:
        """Whether it is one of the user's own that the other process imports for itself."""
        if module is sys.modules["__main__"]:
            return self.imports_main
        return sys.modules.get(module.__name__) is module and is_own(module.__name__)

    def _imported(self, module: ModuleType, value: Any) -> _Reduced:
        name = "__main__" if module is sys.modules["__main__"] else module.__name__
        path = "" if value is module else value.__qualname__
        address = script_in(module) or name, path
        if not self.with_values:
            return _found, address
        if value is module:
            self.own.follow(module, vars(module))
        else:
            self.own.digest(value)
        sent = [each for binding in self.own.bindings() for each in self._sent(binding)]
        return _found, address, (self.only_in_workers, sent), None, None, _adopt

    def _sent(self, binding: Binding) -> Iterator[tuple[Any, str, str, bytes | None]]:
        """With a copy of a value, to adopt; or with none for a definition, which must be equal."""
        owner, name, value, digest = binding
        if isinstance(owner, type) and is_found(owner):
            module = sys.modules[owner.__module__]
        elif isinstance(owner, ModuleType):
            module = owner
        else:
            return
        if not self._is_imported(module):
            return
        inner = getattr(value, "__func__", value) if isinstance(owner, type) else value
        defined = isinstance(inner, type | FunctionType | _CACHED)  # type: ignore[misc,arg-type]
        if defined and inner.__module__ == module.__name__ and inner.__name__ == name:
            # Another loader, such as pytest's, compiles other code from the same text.
            if isinstance(module.__loader__, SourceFileLoader):
                yield owner, name, digest, None
        elif (copy := self.copy_of(value)) is not None:
            yield owner, name, digest, copy

    def _copied(self, value: Any) -> _Reduced:
        if value.__module__ == "__main__" and is_found(value):
            self.named[value.__qualname__] = value
        if type(value) is _CACHED:
            return call, (_Call(partial(lru_cache, **value.cache_parameters())), value.__wrapped__)
        if type(value) is FunctionType and value.__code__ is _DISPATCHING:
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
    cls = value if isinstance(value, type) else type(value)
    travels = hasattr(cls, "_reduce_for")
    if travels or issubclass(cls, msgspec.Struct):
        copied = not has_address(cls)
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


def _adopt(_: object, state: tuple[bool, list[tuple[Any, str, str, bytes | None]]]) -> None:
    only_in_workers, sent = state
    if only_in_workers and current_process().name == "MainProcess":
        return
    for owner, name, digest, copy in sent:
        if name in vars(owner) and OwnCode().digest(vars(owner)[name]) == digest:
            continue
        if copy is None:
            raise Unsendable(
                f"a worker imported other code for {owner.__name__}.{name} than the caller has. "
                "If its file was edited since the import, start Python again"
            )
        setattr(owner, name, pickle.loads(copy))


def _register(function: Any, cases: dict[type, Any]) -> None:
    for kind, case in cases.items():
        function.register(kind, case)
