"""Finds a game's decisions, events, effects and functions, by looking in its own modules.

It looks inside lists, dicts, nodes, closures and the game's own objects. Nothing is run.
"""

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from inspect import getattr_static
from pathlib import PurePath
from types import FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from boardcore.engine.flow.effects import Effect
from boardcore.engine.flow.nodes import Node
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Event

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

    def __init__(self, game: Any, roots: Iterable[object]) -> None:
        self.found: list[Any] = []
        """Each class of decision or event, and each effect, with the nearest first."""
        self._game = game
        self._attributes = attributes(game)
        self._packages = {_package(cls.__module__) for cls in type(game).__mro__}
        self._packages -= {"boardcore", "builtins", "typing", "abc"}
        self._functions: list[FunctionType] = []
        self._seen: dict[int, object] = {}
        self._verdicts: dict[int, bool] = {}
        self._scopes: deque[dict[str, Any]] = deque()
        self._other_games: list[Any] = []
        self._look([*roots, self._attributes])
        self.held = {each for each in self.found if isinstance(each, Effect)}
        """The effects that the game holds itself, which cannot be another game's."""
        for cls in type(game).__mro__:
            self._is_rules(_scope_of(cls))
        while self._scopes:
            # A name that is defined again, as in a notebook, is likeliest to mean the latest.
            scope = reversed(list(self._scopes.popleft().items()))
            self._look([value for name, value in scope if not name.startswith("__")])
        self.has_neighbours = bool(self._other_games) or not _is_top_level(type(game))
        """Whether its modules may serve other games too."""
        self._drop_neighbours_effects()

    def functions(self) -> dict[str, Any]:
        """Those that a save can name. Where two modules share a name, the file's goes before it."""
        counts = Counter(function.__qualname__ for function in self._functions)
        named: dict[str, Any] = {}
        for function in self._functions:
            name = function.__qualname__
            if counts[name] > 1:
                name = f"{PurePath(function.__code__.co_filename).stem}.{name}"
            is_method = self._attributes.get(function.__name__) is function
            usable = name not in named and function.__name__ != "<lambda>"
            bound = MethodType(function, self._game) if is_method else function
            named[name] = bound if usable else None
        return named

    def _drop_neighbours_effects(self) -> None:
        """A trigger fires unasked, so one that only another game holds must not count."""
        found, self.found, self._seen = self.found, [], {}
        functions, self._functions = self._functions, []
        self._look([attributes(other) for other in self._other_games])
        theirs = {each for each in self.found if isinstance(each, Effect)} - self.held
        self.found = [each for each in found if each not in theirs]
        self._functions = functions

    def _look(self, values: list[object]) -> None:
        for value in values:  # which grows
            if type(value) not in _PLAIN and id(value) not in self._seen:
                self._seen[id(value)] = value
                values += self._inside(value)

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

    def _inside(self, value: Any) -> Iterable[object]:
        kind = type(value)  # and never isinstance, which would wake a lazy object
        if hasattr(value if issubclass(kind, type) else kind, "_check_class"):
            game = value if issubclass(kind, type) else kind
            if not isinstance(self._game, game):
                self._other_games.append(game)
            return ()
        if issubclass(kind, list | tuple):
            return value  # type: ignore[no-any-return]
        if issubclass(kind, dict | MappingProxyType):
            return list(value.values())
        if kind is FunctionType:
            return self._in_function(value)
        if issubclass(kind, type):
            return self._in_class(value)
        if kind is ModuleType:
            self._is_rules(vars(value))
            return ()
        if kind is MethodType:
            return value.__func__, value.__self__
        if kind is partial:
            return value.func, value.args, value.keywords
        if kind is property:
            return [value.fget]
        if kind in (staticmethod, classmethod):
            return [value.__func__]
        if issubclass(kind, Effect):
            self.found.append(value)
        if issubclass(kind, Struct):
            return *astuple(value), kind
        if issubclass(kind, Node) or self._is_rules(_scope_of(kind)):
            slots = [getattr(value, name, None) for name in getattr(kind, "__slots__", ())]
            return *getattr(value, "__dict__", {}).values(), *slots, kind
        return [getattr_static(value, "__wrapped__", None)] if callable(value) else []

    def _in_class(self, cls: type[Any]) -> Iterator[object]:
        if _is_authors(cls) and (
            issubclass(cls, Event) or (issubclass(cls, Decision) and cls.actions)
        ):
            self.found.append(cls)
        for base in cls.__mro__:
            if self._is_rules(_scope_of(base)) or _is_authors(base):
                for name, value in vars(base).items():
                    if not name.startswith("__") or name in ("__call__", "__init__"):
                        yield value

    def _in_function(self, function: FunctionType) -> Iterator[object]:
        for cell in function.__closure__ or ():
            try:
                yield cell.cell_contents
            except ValueError:  # the variable has no value yet
                continue
        if self._is_rules(function.__globals__):
            self._functions.append(function)
            yield from (function.__defaults__, function.__kwdefaults__)


_NO_SCOPE: dict[str, Any] = {}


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
    return _uses_boardcore(cls) and _package(cls.__module__) != "boardcore"
