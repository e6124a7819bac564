"""Finds a game's decisions, events, effects and functions, by looking in its own modules.

It looks inside lists, dicts, nodes, closures and the game's own objects. Nothing is run. The way
to each thing that it finds is that thing's name in a save.
"""

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import partial
from inspect import getattr_static
from pathlib import PurePath
from types import FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from boardcore.engine.flow.effects import Effect
from boardcore.engine.flow.nodes import Node
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Event

Parts = Iterable[tuple[Any, Any]]
GAME = "<game>"
READY_MADE = "__boardcore_rules__"
"""Marks a module of the core that holds rules. They count as those of any game that uses them."""
_PLAIN = {int, str, bool, float, type(None)}


def attributes(game: object) -> dict[str, Any]:
    """What a plugin has put on its game, or on its classes."""
    found = {} if isinstance(game, type) else dict(vars(game))
    for cls in (game if isinstance(game, type) else type(game)).__mro__:
        if _package(cls.__module__) != "boardcore":
            found = {**vars(cls), **found}
    return found


class Discovery:
    """All that a game's `roots` and attributes hold, and then all that their modules hold."""

    def __init__(self, game: Any, roots: Mapping[str, object]) -> None:
        self._game = game
        self._attributes = attributes(game)
        self._packages = {_package(cls.__module__) for cls in type(game).__mro__}
        self._packages -= {"boardcore", "builtins", "typing", "abc"}
        self._verdicts: dict[int, bool] = {}
        self._scopes: deque[dict[str, Any]] = deque()
        self._roots = {**roots, GAME: game}
        self._seen: dict[int, tuple[Any, int | None, Any]] = {}
        """By id: the object, the id of what holds it, and its key there."""
        self._look(self._roots.items(), self._seen)
        self.held = set(self._seen)
        """The ids of what the game holds itself, which cannot be another game's."""
        for cls in type(game).__mro__:
            self._is_rules(_scope_of(cls))
        while self._scopes:
            self._look(self._rooted(self._scopes.popleft()), self._seen)
        self.objects = [value for value, _, _ in self._seen.values()]
        """With the nearest first."""
        others = [each for each in self.objects if _is_game(each) and not self._is_ours(each)]
        self.has_neighbours = bool(others) or not _is_top_level(type(game))
        """Whether its modules may serve other games too."""
        # A trigger fires unasked, so one that only another game holds must not count.
        self._look(enumerate(map(attributes, others)), theirs := dict[int, Any]())
        self.effects = [
            each
            for each in self.instances(Effect)
            if id(each) in self.held or id(each) not in theirs
        ]
        self.functions = [f for f in self.instances(FunctionType) if self._is_component(f)]

    def instances(self, cls: type[Any]) -> list[Any]:
        # Never isinstance, which would wake a lazy object.
        return [each for each in self.objects if issubclass(type(each), cls)]

    def subclasses(self, base: type[Action | Decision | Event]) -> list[Any]:
        """The author's own."""
        return [cls for cls in self.instances(type) if issubclass(cls, base) and _is_authors(cls)]

    def components(self) -> dict[int, Any]:
        """By id, all that a save may name. Code that is not the rules' own is left out."""
        return {id(each): each for each in self.objects if self._is_component(each)}

    def function_names(self) -> dict[str, Any]:
        """Each goes by its own name if it can. Where two share one, the file's goes before it."""
        counts = Counter(function.__qualname__ for function in self.functions)
        named: dict[str, list[Any]] = {}
        for function in self.functions:
            name = function.__qualname__
            if counts[name] > 1:
                name = f"{PurePath(function.__code__.co_filename).stem}.{name}"
            named.setdefault(name, []).append(function)
        found = {}
        for name, functions in named.items():
            for function in functions:
                is_unique = len(functions) == 1 and function.__name__ != "<lambda>"
                is_method = self._attributes.get(function.__name__) is function
                bound = MethodType(function, self._game) if is_method else function
                found[name if is_unique else self.name_of(function)] = bound
        return found

    def path_to(self, value: object) -> list[str]:
        path: list[str] = []
        holder: int | None = id(value)
        while holder is not None:
            _, holder, key = self._seen[holder]
            path.insert(0, _word(key))
        return path

    def name_of(self, value: object) -> str:
        return ".".join(self.path_to(value))

    def at(self, path: Sequence[str]) -> Any:
        """What `path_to` named, or None."""
        parts: Parts = self._roots.items()
        value = None
        for step in path:
            value = next((inner for key, inner in parts if _word(key) == step), None)
            parts = self._parts(value)
        return value

    def _rooted(self, scope: dict[str, Any]) -> Parts:
        # A name that is defined again, as in a notebook, is likeliest to mean the latest.
        for name, value in reversed(list(scope.items())):
            if not name.startswith("__") and type(value) not in _PLAIN:
                if self._roots.setdefault(name, value) is not value:
                    name = f"{PurePath(str(scope.get('__file__'))).stem}.{name}"
                    self._roots[name] = value
                yield name, value

    def _look(self, roots: Parts, seen: dict[int, Any]) -> None:
        pending = [(value, None, key) for key, value in roots]
        for entry in pending:  # which grows
            if id(value := entry[0]) not in seen:
                seen[holder := id(value)] = entry
                parts = self._parts(value)
                pending += [(v, holder, key) for key, v in parts if type(v) not in _PLAIN]  # type: ignore[misc]

    def _is_ours(self, game: Any) -> bool:
        return isinstance(self._game, game if isinstance(game, type) else type(game))

    def _is_component(self, value: Any) -> bool:
        kind = type(value)
        if kind is FunctionType:
            return READY_MADE in value.__globals__ or self._is_rules(value.__globals__)
        if issubclass(kind, type):
            return _uses_boardcore(value) or self._is_rules(_scope_of(value))
        if kind in (MethodType, partial):
            return self._is_component(value.func if kind is partial else value.__func__)
        return kind is not ModuleType and (not callable(value) or self._is_rules(_scope_of(kind)))

    def _is_rules(self, scope: dict[str, Any]) -> bool:
        """It searches the game's package, and modules that use boardcore outside other games'."""
        if id(scope) not in self._verdicts:
            package = _package(scope.get("__name__"))
            self._verdicts[id(scope)] = verdict = package in self._packages or (
                package != "boardcore"
                and not hasattr(sys.modules.get(package), "boardcore_games")
                and any(map(_uses_boardcore, list(scope.values())))
            )
            if verdict:
                self._scopes.append(scope)
        return self._verdicts[id(scope)]

    def _parts(self, value: Any) -> Parts:
        kind = type(value)
        if _is_game(value):
            return self._attributes.items() if value is self._game else ()
        if issubclass(kind, list | tuple):
            return [*enumerate(value), *([("<class>", kind)] if hasattr(kind, "_fields") else [])]
        if issubclass(kind, dict | MappingProxyType):
            return [(_key(key, n), entry) for n, (key, entry) in enumerate(value.items())]
        if kind is FunctionType:
            return self._in_function(value)
        if issubclass(kind, type):
            return self._in_class(value)
        if kind is ModuleType:
            self._is_rules(vars(value))
            return ()
        if kind in _WRAPPERS:
            return [(name, getattr(value, name)) for name in _WRAPPERS[kind]]
        if issubclass(kind, Struct):
            return *asdict(value).items(), ("<class>", kind)
        if issubclass(kind, Node) or self._is_rules(_scope_of(kind)):
            slots = [(name, getattr(value, name, None)) for name in getattr(kind, "__slots__", ())]
            return *getattr(value, "__dict__", {}).items(), *slots, ("<class>", kind)
        if callable(value):
            return [("<wrapped>", getattr_static(value, "__wrapped__", None))]
        return ()

    def _in_class(self, cls: type[Any]) -> Iterator[tuple[str, Any]]:
        for number, base in enumerate(cls.__mro__):
            if self._is_rules(_scope_of(base)) or _is_authors(base):
                for name, value in vars(base).items():
                    if not name.startswith("__") or name in ("__call__", "__init__"):
                        yield f"{base.__name__}.{name}" if number else name, value

    def _in_function(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        names = function.__code__.co_freevars
        for name, cell in zip(names, function.__closure__ or (), strict=True):
            try:
                yield name, cell.cell_contents
            except ValueError:  # the variable has no value yet
                continue
        if self._is_rules(function.__globals__):
            yield "<defaults>", function.__defaults__
            yield "<keywords>", function.__kwdefaults__


_NO_SCOPE: dict[str, Any] = {}
_WRAPPERS: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    partial: ("func", "args", "keywords"),
    property: ("fget",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
}


def _key(key: object, number: int) -> object:
    """Any other key could read differently in another process."""
    return key if issubclass(type(key), int | str | Enum) else f"<{number}>"


def _word(key: object) -> str:
    return key.name if isinstance(key, Enum) else str(key)


def _is_game(value: object) -> bool:
    return hasattr(value if issubclass(type(value), type) else type(value), "_check_class")


def _scope_of(cls: type) -> dict[str, Any]:
    return getattr(sys.modules.get(cls.__module__), "__dict__", _NO_SCOPE)


def _is_top_level(cls: type) -> bool:
    return _scope_of(cls).get(cls.__name__) is cls


def _package(module: object) -> str:
    return str(module).partition(".")[0]


def _uses_boardcore(value: Any) -> bool:
    """Whether it is boardcore, or made of it."""
    if type(value) is ModuleType:
        return _package(value.__name__) == "boardcore"
    kinds = value.__mro__ if issubclass(type(value), type) else type(value).__mro__
    return any(_package(kind.__module__) == "boardcore" for kind in kinds)


def _is_authors(cls: type) -> bool:
    is_cores = _package(cls.__module__) == "boardcore"
    return _uses_boardcore(cls) and (not is_cores or READY_MADE in _scope_of(cls))
