"""What waiting rules hold, as JSON.

An int, a str, a bool and None stand for themselves. All else is an object with one key that says
what it is. A part of the state, or one of the game's own objects, is given by the way to it.
"""

from collections import Counter
from collections.abc import Iterable
from enum import Enum
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, astuple, force_setattr

from boardcore.engine.moves.action import Action
from boardcore.engine.schema.boards import SETS
from boardcore.engine.waiting.pauses import UNSET, Pause
from boardcore.errors import SaveError
from boardcore.grid import CellMap, EdgeSet, PlaceSet, TileMap, TileRegion, read_cells
from boardcore.support.enums import as_data
from boardcore.support.messages import quoted

_PLAIN = (int, str, bool, type(None))
_COLLECTIONS: dict[str, Any] = {cls.__name__: cls for cls in (tuple, frozenset, list, set)}
_MAPPINGS: dict[str, Any] = {"dict": dict, "Counter": Counter}


class Waiting(Struct, omit_defaults=True):
    """A rule that waits, or that has yet to start."""

    rule: str
    at: str = ""
    """The name of the wait; empty before the start."""
    holds: dict[str, Any] = {}
    digest: str | None = None
    """Of the rule's waits and locals. A game's own migration leaves it out."""


def _parts(value: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(value, list):
        return ((str(number), entry) for number, entry in enumerate(value))
    if isinstance(value, dict):
        return ((key.name if isinstance(key, Enum) else str(key), v) for key, v in value.items())
    return asdict(value).items() if can_change(value) else ()


def can_change(value: object) -> bool:
    if issubclass(type(value), Struct):
        return not value.__struct_config__.frozen  # type: ignore[attr-defined]
    return type(value) in (list, dict, set, Counter)


def paths_in(state: object) -> dict[int, list[str]]:
    """The way to each part of a state that can change, by its id."""
    found: dict[int, list[str]] = {}
    pending: list[tuple[Any, list[str]]] = [(state, [])]
    for value, path in pending:  # which grows
        found.setdefault(id(value), path)
        pending += [(v, [*path, key]) for key, v in _parts(value) if can_change(v)]
    return found


def _class_name(cls: type) -> str:
    return cls.__qualname__.replace(".<locals>", "")


def _described(value: Any) -> str:
    """To tell whether the way to an object still leads to the same one."""
    name = getattr(value, "name", None) or getattr(value, "__name__", None)
    return f"{type(value).__name__} {name}" if isinstance(name, str | int) else type(value).__name__


class HeldWriter:
    """One writer serves a whole table, so that two names for one list stay so."""

    def __init__(self, engine: Any, state: Any) -> None:
        self._engine, self._state = engine, state
        self._numbers: dict[int, int] = {}

    @cached_property
    def _paths(self) -> dict[int, list[str]]:
        return paths_in(self._state)

    def rules(self, pause: Pause | None) -> list[Waiting]:
        """Outermost first."""
        return [
            Waiting(
                each.point.rule.name,
                each.point.stop.label if each.point.stop else "",
                dict(zip(each.point.names, map(self.value, each.values), strict=True)),
                each.point.rule.outline.digest,
            )
            for each in (pause.chain() if pause else ())
        ]

    def value(self, value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if value is UNSET:
            return {"unset": None}
        if can_change(value) and id(value) in self._paths:
            return {"state": self._paths[id(value)]}
        if id(value) in self._numbers:
            return {"same": self._numbers[id(value)]}
        # Whether an equal value is the game's very own can differ from one process to another.
        if id(value) in self._engine.holding.objects and not self._is_just_a_value(value):
            path = self._engine.program.discovery.path_to(value)
            return {"game": [_described(value), *path]}
        if can_change(value):
            self._numbers[id(value)] = len(self._numbers)
        return self._spelt_out(value)

    def _is_just_a_value(self, value: Any) -> bool:
        if type(value) in (tuple, frozenset):
            return all(type(each) in _PLAIN or self._is_just_a_value(each) for each in value)
        on_a_board = type(value) in (*SETS, CellMap, TileMap, TileRegion)
        return on_a_board or isinstance(value, float | range | Enum | Action)

    def _spelt_out(self, value: Any) -> dict[str, Any]:
        kind, each = type(value), self.value
        if kind in (set, frozenset):
            return {kind.__name__: sorted(map(each, value), key=repr)}
        if kind in (tuple, list):
            return {kind.__name__: list(map(each, value))}
        if kind in (dict, Counter):
            return {kind.__name__: [[each(key), each(entry)] for key, entry in value.items()]}
        if kind is float:
            return {"float": repr(value)}
        if kind is range:
            return {"range": [value.start, value.stop, value.step]}
        if kind in (PlaceSet, EdgeSet):
            name = "places" if kind is PlaceSet else "edges"
            return {name: [each(value.graph), *map(each, value)]}
        if kind in SETS:
            return {"cells": as_data(value)}
        if kind is CellMap:
            return {"map": [each(value.cells), each(value.values)]}
        if kind is TileMap:
            return {"tiles": [each(value.tileset), *as_data([value.tiles, value.claims])]}
        if kind is TileRegion:  # an empty set says what its grid is
            return {"region": [*map(each, astuple(value)[:-1]), each(value.grid.empty)]}
        if kind not in self._engine.holding.classes:
            str(value)  # which settles a stand-in for chance
            raise SaveError(f"a rule holds a {kind.__name__}, which no save can keep")
        if issubclass(kind, Enum):
            return {"enum": [_class_name(kind), value.name or value.value]}
        fields = asdict(value) if issubclass(kind, Struct) else value._asdict()
        if kind in self._engine.codec.by_class:
            return {"action": [kind.__struct_config__.tag, *map(each, fields.values())]}
        return {"struct": [_class_name(kind), {name: each(v) for name, v in fields.items()}]}


class HeldReader:
    """Whatever is wrong with the data raises an error, which the caller reports as damage."""

    def __init__(self, engine: Any, state: Any) -> None:
        self._engine, self._state = engine, state
        self._made: list[Any] = []

    def rules(self, chain: Iterable[Waiting]) -> Pause | None:
        read = [self._rule(each) for each in chain]
        pause = None
        for point, values in reversed(read):
            if pause is not None and (point.stop is None or point.stop.wait.question):
                raise SaveError(f"{point.rule.name} awaits no other rule there")
            pause = self._engine.holding.paused(point, values, pause)
        return pause

    def _rule(self, waiting: Waiting) -> tuple[Any, tuple[Any, ...]]:
        rule = self._engine.program.rules.by_name.get(waiting.rule)
        if rule is None:
            raise SaveError(f"the game has no rule {quoted(waiting.rule)} that waits")
        point = rule.points.get(waiting.at) if waiting.at else rule.start
        fits = point is not None and set(point.names) == waiting.holds.keys()
        if not fits or waiting.digest not in (None, rule.outline.digest):
            raise SaveError(
                f"it was taken in the middle of {rule.name}, whose waits or locals have changed "
                "since: the game must bring it up to date, in `rearrange` or `migrate`"
            )
        return point, tuple(self.value(waiting.holds[name]) for name in point.names)

    def value(self, data: Any) -> Any:
        if type(data) in _PLAIN:
            return data
        [(kind, given)] = data.items()
        if kind in _COLLECTIONS or kind in _MAPPINGS:
            return self._collection(kind, given)
        match kind, given:
            case "unset", None:
                return UNSET
            case "float", str():
                return float(given)
            case "range", [_, _, _]:
                return range(*given)
            case "same", int():
                return self._made[given]
            case "cells", _:
                return read_cells(given)
            case "map", [cells, values]:
                return CellMap(self.value(cells), self.value(values))
            case "tiles", [tileset, tiles, claims]:
                return self.value(tileset).read(tiles, claims)
            case "region", [*fields, cells]:
                terrain, parts, openings, marks, claims = map(self.value, fields)
                return TileRegion(terrain, parts, openings, marks, claims, self.value(cells).grid)
            case "places" | "edges", [graph, *members]:
                return getattr(self.value(graph), kind)(map(self.value, members))
            case "state", [*path]:
                return self._part_of_the_state(path)
            case "game", [described, *path]:
                return self._component(described, path)
            case "action", [tag, *fields]:
                return self._engine.codec.by_tag[tag].cls(*map(self.value, fields))
            case "enum", [name, member]:
                return self._member(self._class(name), member)
            case "struct", [name, dict() as fields]:
                return self._struct(self._class(name), fields)
        raise SaveError(f"a rule cannot hold {quoted(data)}")

    def _collection(self, kind: str, given: list[Any]) -> Any:
        if kind in ("tuple", "frozenset"):
            return _COLLECTIONS[kind](map(self.value, given))
        self._made.append(made := (_MAPPINGS.get(kind) or _COLLECTIONS[kind])())
        if kind in _MAPPINGS:
            made.update({self.value(key): self.value(entry) for key, entry in given})
        else:
            (made.extend if kind == "list" else made.update)(map(self.value, given))
        return made

    def _part_of_the_state(self, path: list[str]) -> Any:
        value = self._state
        for step in path:
            value = dict(_parts(value))[step]
        return value

    def _component(self, described: str, path: list[str]) -> Any:
        found = self._engine.program.discovery.at(path)
        if id(found) not in self._engine.holding.objects or _described(found) != described:
            raise SaveError(f"the game no longer has {quoted(described)} at {quoted(path)}")
        return found

    def _class(self, name: str) -> Any:
        found = [cls for cls in self._engine.holding.classes if _class_name(cls) == name]
        if len(found) != 1:
            raise SaveError(f"the game needs just one class named {quoted(name)}, for a held value")
        return found[0]

    def _member(self, cls: Any, member: Any) -> Any:
        if not isinstance(member, str):
            return cls(member)
        first, *others = [cls[name] for name in member.split("|")]
        for other in others:  # flags
            first |= other
        return first

    def _struct(self, cls: Any, fields: dict[str, Any]) -> Any:
        is_struct = issubclass(cls, Struct)
        changes, number = is_struct and not cls.__struct_config__.frozen, len(self._made)
        self._made += [None] if changes else []
        names = cls.__struct_fields__ if is_struct else cls._fields
        values = {name: self.value(fields[name]) for name in names}
        made = cls(**values)
        for name in names if is_struct else ():  # its __post_init__ has had its say once
            force_setattr(made, name, values[name])
        if changes:
            self._made[number] = made
        return made
