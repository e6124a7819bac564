"""Turns annotations into named entries, and into the compiled writers that fill them in."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache
from math import inf
from typing import Any, Literal, get_args, get_origin

from msgspec import Meta

from boardcore.engine.encoder import writers
from boardcore.engine.encoder.arrangement import marked, plain
from boardcore.engine.encoder.entries import NOTHING, Entries
from boardcore.engine.encoder.writers import Writer
from boardcore.engine.flow.turn_order import TurnOrder
from boardcore.engine.game import Game
from boardcore.engine.inspection import compiled, keywords_of, values_of
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.several import Several
from boardcore.engine.schema.annotations import (
    field_types,
    is_struct,
    is_union,
    unwrap,
    zone_mark,
)
from boardcore.engine.schema.board_fields import board_fields
from boardcore.engine.schema.boards import CELL, SETS, SPOT, board_for, member_mark, on_mark
from boardcore.engine.schema.copying import copier_for
from boardcore.engine.schema.forms import _compiled
from boardcore.engine.schema.marks import Among, Hidden, Public
from boardcore.engine.schema.words import word
from boardcore.errors import BoardcoreError
from boardcore.grid import CellMap

TEXT_BITS = 16
MAX_SLOTS = 1024  # a larger `max_length` is a guard against bad saves, not a list's real size
NUMBER_BITS = 8  # for a number on a board whose annotation gives no bounds
_NONE = type(None)
_UNLISTED = "is {}, which its annotation does not list"


def declares_zones(hint: Any) -> bool:
    return _compiled(hint, "", None, None, ()).holds_zones


def _limit(marks: Iterable[Any], *names: str) -> Any:
    limits = (getattr(mark, name) for mark in marks if isinstance(mark, Meta) for name in names)
    return next((limit for limit in limits if limit is not None), None)


def _choice(places: dict[Any, int], name: str, fault: str = _UNLISTED) -> Writer:
    return writers.ChoiceWriter(places, plain(name), fault)


def names_a_cell(cls: type[Decision]) -> bool:
    """Whether two of its fields are a cell. One that is a `Cell` has a plane of its own."""
    return any(field.names == CELL.parts for field in board_fields(cls))


def _member(hint: Any) -> tuple[Any, tuple[Any, ...] | None]:
    """How to know a value of this member of a union: by its class, or among some values."""
    if get_origin(hint) is Literal:
        return None, get_args(hint)
    if hint is _NONE:
        return None, (None,)
    if hint is Any:  # a place
        return None, None
    return (int, float) if hint is float else get_origin(hint) or hint, None


def _is_member(value: Any, cls: Any, values: tuple[Any, ...] | None) -> bool:
    if values is not None:
        return value in values
    return value is not None if cls is None else isinstance(value, cls)


class AnnotatedEntries(Entries):
    """Allots the entries for an annotation, and makes the writer that fills them in.

    Annotations do not give a list's length or a grid's size, so each comes with `examples`: the
    values that it has in some openings. Where `summed`, many values go into the same entries.
    """

    def __init__(
        self, game: Game[Any], state: Any, *, relative: bool = False, compact: bool = False
    ) -> None:
        super().__init__(game, state, relative, None)
        self._zones = {f"state.{zone.name}": zone for zone in compiled(game).layout.zones}
        self._by_seat: dict[str, bool] = {}
        """Whether each list, dict or range of values has one entry for each seat."""
        self._elsewhere = self._by_seat_elsewhere() if relative else {}

    def _by_seat_elsewhere(self) -> dict[str, bool]:
        """What is by seat at the nearest other number of players that takes the same options.

        It tells a list of the players from one that happens to be as long.
        """
        game = self.game
        for players in sorted(game.player_counts, key=lambda n: (n == 1, abs(n - game.players))):
            if players != game.players:
                try:
                    other = type(game)(players, expansions=game.expansions, **keywords_of(game))
                    states = [other.start(seed).state for seed in range(2)]
                except BoardcoreError:
                    continue
                entries = AnnotatedEntries(other, states[0])
                entries.writer(compiled(other).state_type, "state", states)
                for cls in compiled(other).program.askings:
                    entries.writer(cls, f"question.{cls.__struct_config__.tag}", ())
                return entries._by_seat
        return {}

    def with_seat(self, name: str) -> str:
        """A name such as `players[2].deck`, with its seat marked if that list is by seat."""
        found = re.match(r"(?:state\.)?([\w.]+)\[([0-9]+)\]", name)
        if not found or int(found[2]) >= self.game.players:
            return name
        if not self._is_by_seat(f"state.{found[1]}", self._by_seat.get(f"state.{found[1]}", False)):
            return name
        return name[: found.start(2)] + marked(int(found[2])) + name[found.end(2) :]

    def _is_by_seat(self, name: str, fits: bool) -> bool:
        key = re.sub(r"\[[0-9]+\]", "[]", plain(name))
        self._by_seat[key] = self._by_seat.get(key, True) and fits
        if not self.relative or not fits:
            return False
        return self._elsewhere.get(key, "[" not in key or key.endswith("="))

    def writer(self, hint: Any, name: str, examples: Sequence[Any], summed: bool = False) -> Writer:
        """Allot the entries for one annotation."""
        bare, marks = unwrap(hint)
        origin, args = get_origin(bare), get_args(bare)
        if mark := zone_mark(marks):
            return self._zone(mark, name)
        if bare is bool:
            return writers.NumberWriter(self.entry(name, inf if summed else 1), plain(name))
        for several in (mark for mark in marks if isinstance(mark, Several)):
            groups: Any = values_of(self.game, several)
            return writers.TotalsWriter(_choice(self.entries(name, groups.values, inf), name))
        if on_board := self._board(bare, marks, name, examples, summed):
            return on_board
        if (choices := self._choices(hint)) is not None:
            high = inf if summed else 1
            if self._is_by_seat(f"{name}=", self._lists_seats(marks, choices)):
                return _choice(self.seats(name, high), name)
            return _choice(self.entries(name, choices, high), name)
        if is_union(bare):
            return self._union(args, name, examples, summed)
        if bare is TurnOrder:
            return writers.StructWriter(TurnOrder, {"seats": self._order(name, examples, summed)})
        if is_struct(bare):
            return self._struct(bare, name, examples, summed)
        if origin is dict:
            return self._mapping(args[0], args[1], name, examples, summed)
        if origin is list or (origin is tuple and args[-1] is Ellipsis):
            first, planes = len(self.allotted), len(self.planes)
            each = self._sequence(args[0], _limit(marks, "max_length"), name, examples, summed)
            if summed or len(self.planes) > planes or not self._never_changes(name, hint):
                return each
            return writers.CachedWriter(each, first, len(self.allotted))
        if origin is tuple:
            slots = self._slots(args, name, examples, summed)
            return NOTHING if all(slot is NOTHING for slot in slots) else writers.SlotsWriter(slots)
        if bare in (None, _NONE):
            return NOTHING
        if summed:  # a sum of ids or of hashes would mean nothing
            return self.omit(name)
        if bare is str:
            bits = [self.entry(f"hash({name})[{bit}]") for bit in range(TEXT_BITS)]
            return writers.TextWriter(bits[0], TEXT_BITS)
        least, most = _limit(marks, "ge", "gt"), _limit(marks, "le", "lt")
        at = self.entry(name, inf if most is None else most, -inf if least is None else least)
        return writers.NumberWriter(at, plain(name))

    def _choices(self, hint: Any) -> Sequence[Any] | None:
        """Every value that an annotation allows, if it lists them."""
        bare, marks = unwrap(hint)
        for mark in marks:
            if isinstance(mark, Among):
                return values_of(self.game, mark)
        if (member := member_mark(marks)) and (on := on_mark(marks)):
            return member.every(board_for(member, on, self.game))
        if get_origin(bare) is Literal:
            return get_args(bare)
        if isinstance(bare, type) and issubclass(bare, Enum):
            return tuple(bare)
        return None

    def _lists_seats(self, marks: Sequence[Any], values: Sequence[Any]) -> bool:
        asks_the_game = any(isinstance(mark, Among) and callable(mark.values) for mark in marks)
        return asks_the_game and self._are_seats(values)

    def _are_seats(self, values: Iterable[Any]) -> bool:
        typed = [(type(value), value) for value in dict.fromkeys(values)]
        return typed == [(int, seat) for seat in range(self.game.players)]

    def _zone(self, mark: Hidden | Public, name: str) -> Writer:
        zone = self._zones.get(re.sub(r"<\w+>", "", plain(name)))
        if zone is None:  # it was not there at set-up, so views do not mask it
            return self.omit(name)
        self.zone_names[zone], viewers = name, self.viewers(zone)
        if zone.pool is None:
            most = 1 if zone.single else inf
            size_at = self.entry(f"len({name})", most)
            places = self.entries(name, zone.among or (), most, viewers)
            return writers.ZoneWriter(zone, plain(name), size_at, places)
        size_at = self.entry(f"len({name})", max(self.stock(zone).total(), 1))
        places = self.labels(zone, name, viewers)
        if not zone.grouped:
            return writers.ZoneWriter(zone, plain(name), size_at, places)
        # Beside all of its items: how many groups it has, and each item's, counted from 1.
        groups_at = self.entry(f"groups({name})", inf)
        groups = self.entries(f"group({name})", zone.pool.items, inf)
        return writers.ZoneWriter(zone, plain(name), size_at, places, groups_at, groups)

    def _union(
        self, members: Sequence[Any], name: str, examples: Sequence[Any], summed: bool
    ) -> Writer:
        several = len([member for member in members if member is not _NONE]) > 1
        fixed = bool(examples) and self._holds_zones(name, *members)
        cases = []
        # A Literal's values and a bool would also pass for a wider member, so they come first.
        for member in sorted(members, key=lambda m: unwrap(m)[0] in (int, float, str)):
            bare, _ = unwrap(member)
            test, inner, flag = _member(bare), name, -1
            own = [example for example in examples if _is_member(example, *test)]
            high, constant = inf if summed else 1, int(bool(own)) if fixed else None
            if bare is _NONE:
                flag = self.entry(f"{name}=none", high, constant=constant)
            elif several and self._choices(member) is None:
                kind = (get_origin(bare) or bare).__name__
                inner = f"{name}<{kind}>"
                flag = self.entry(f"type({name})={kind}", high, constant=constant)
            if not own and self._has_zones(bare):
                continue  # zones are fixed at set-up, so this member never occurs
            cases.append((test, flag, self.writer(member, inner, own, summed)))
        chain = NOTHING
        for (cls, values), flag, writer in reversed(cases):
            chain = writers.UnionWriter(cls, values, flag, writer, chain)
        return chain

    @staticmethod
    def _has_zones(hint: Any) -> bool:
        return is_struct(hint) and any(
            zone_mark(unwrap(inner)[1]) for inner in field_types(hint).values()
        )

    @staticmethod
    def _holds_zones(name: str, *hints: Any) -> bool:
        """The engine holds such a part of the state to the shape that set-up gave it."""
        return name.startswith("state") and any(map(declares_zones, hints))

    @staticmethod
    def _never_changes(name: str, hint: Any) -> bool:
        """Whether clones share such a part of the state."""
        return name.startswith("state") and not (
            declares_zones(hint) or copier_for(_compiled(hint, name, None, None, ()))
        )

    def _struct(self, cls: Any, name: str, examples: Sequence[Any], summed: bool) -> Writer:
        fields = {
            field: self.writer(
                hint, f"{name}.{field}", [getattr(e, field) for e in examples], summed
            )
            for field, hint in field_types(cls).items()
        }
        fields = {field: writer for field, writer in fields.items() if writer is not NOTHING}
        return writers.StructWriter(cls, fields) if fields else NOTHING

    def _slots(
        self,
        hints: Sequence[Any],
        name: str,
        examples: Sequence[Any],
        summed: bool,
        by_seat: bool = False,
    ) -> list[Writer]:
        return [
            self.writer(
                hint,
                f"{name}[{marked(i) if by_seat else i}]",
                [e[i] for e in examples if i < len(e)],
                summed,
            )
            for i, hint in enumerate(hints)
        ]

    def _order(self, name: str, examples: Sequence[TurnOrder], summed: bool) -> Writer:
        size_at = self.entry(f"len({name})", inf)
        if summed:
            each = _choice(self.seats(f"{name}[*]", inf), f"{name}[*]")
            return writers.TotalsWriter(each, None, size_at, 1, plain(name))
        names = [f"{name}[{i}]" for i in range(max([self.game.players, *map(len, examples)]))]
        slots = [_choice(self.seats(each), each) for each in names]
        return writers.SlotsWriter(slots, size_at, plain(name))

    def _sequence(
        self, hint: Any, most: int | None, name: str, examples: Sequence[Any], summed: bool
    ) -> Writer:
        sizes = set(map(len, examples))
        fixed = len(sizes) == 1 and self._holds_zones(name, hint)
        size_at = self.entry(f"len({name})", inf, constant=max(sizes) if fixed else None)
        if most is None or most > MAX_SLOTS:
            most = max(sizes, default=0)
        if most and not summed:
            by_seat = self._is_by_seat(name, sizes == {most} == {self.game.players})
            slots = self._slots([hint] * most, name, examples, summed, by_seat)
            return writers.SlotsWriter(slots, size_at, plain(name))
        each = self.writer(hint, f"{name}[*]", [v for e in examples for v in e], summed=True)
        last = None if summed else self.writer(hint, f"{name}[-1]", ())
        return writers.TotalsWriter(each, last, size_at, 1 if summed else 2, plain(name))

    def _mapping(
        self, key_hint: Any, hint: Any, name: str, examples: Sequence[Any], summed: bool
    ) -> Writer:
        shapes = set(map(frozenset, examples))
        fixed = shapes.pop() if len(shapes) == 1 and self._holds_zones(name, hint) else None
        size_at = self.entry(f"len({name})", inf, constant=None if fixed is None else len(fixed))
        keys = self._choices(key_hint)
        if keys is None:
            keys = [key for example in examples for key in example]
            by_seat = self._is_by_seat(name, self._are_seats(keys))
        else:
            by_seat = self._is_by_seat(name, self._lists_seats(unwrap(key_hint)[1], keys))
        words = {key: marked(key) if by_seat else word(key) for key in keys}
        flags = {
            key: self.entry(
                f"keys({name})={text}",
                inf if summed else 1,
                constant=None if fixed is None else key in fixed,
            )
            for key, text in words.items()
        }
        slots = {}
        for key, text in words.items():
            own = [example[key] for example in examples if key in example]
            slots[key] = flags[key], self.writer(hint, f"{name}[{text}]", own, summed)
        other = NOTHING
        if not flags:
            self.omit(f"keys({name})")
            other = self.writer(hint, f"{name}[*]", (), summed=True)
        return writers.DictWriter(slots, other, size_at, plain(name))

    def _board(
        self,
        bare: Any,
        marks: Sequence[Any],
        name: str,
        examples: Sequence[Any],
        summed: bool,
    ) -> Writer | None:
        """For a board's set or map, or for one thing on it; None for other types."""
        cls, named, on = get_origin(bare) or bare, member_mark(marks), on_mark(marks)
        member = named or (CELL if cls is CellMap else SETS.get(cls))
        if member is None or (named and not on):
            return None
        board: Any = on and board_for(member, on, self.game)
        if not member.parts:
            values = member.every(board)
            words = member.names(board) or map(word, values)
            places = {
                value: self.entry(f"{name}={text}", inf if summed else 1)
                for value, text in zip(values, words, strict=True)
            }
            one = _choice(places, name, "has {}, which is not on its board")
            return one if named else writers.TotalsWriter(one)
        self.fit([board.empty] if board else [])
        if named:
            return self._point(name, board, 2 * len(board.sides) if member is SPOT else 0)
        if cls is CellMap:
            return self._cell_map(get_args(bare)[0], name, examples)
        return writers.CellSetWriter(self.plane(name, examples))

    def _point(self, name: str, grid: Any, turns: int) -> Writer:
        """A cell marks one plane, and a spot the plane of its orientation."""
        names: Any = {(turn,): f"{name}.orientation={turn}" for turn in range(turns)}
        planes = {turn: self.plane(n) for turn, n in (names or {(): name}).items()}
        return writers.CellWriter(planes, grid, plain(name))

    def _cell_map(self, hint: Any, name: str, examples: Sequence[Any]) -> Writer:
        """Each entry that one value would have becomes a plane, or a plane for each of its bits."""
        occupied = self.plane(name, [example.cells for example in examples])
        inner = self.apart()
        writer = inner.writer(hint, f"{name}[*]", [v for each in examples for v in each.values])
        entries = []
        for entry, low, high, *_ in inner.allotted:
            bounded = -inf < low and high < inf
            bits = int(high - low).bit_length() if bounded else NUMBER_BITS
            names = (
                [entry] if (low, high) == (0, 1) else [f"bit({entry})[{n}]" for n in range(bits)]
            )
            base = int(low) if low > -inf else 0
            least = base if low > -inf else -(1 << bits - 1)  # then the top bit is the sign
            held = range(least, least + (1 << bits))
            entries.append((plain(entry), base, held, [self.plane(each) for each in names]))
        for plane in inner.planes:  # a board on each cell of a board
            self.omit(plane.name)

        @lru_cache(maxsize=4096, typed=True)
        def planes_of(value: Any) -> list[int]:
            numbers, found = (
                writer.entries(value, len(entries), len(inner.planes), inner.dropped),
                [],
            )
            for at, (entry, base, held, planes) in enumerate(entries):
                number = numbers.get(at, 0)
                if number % 1 or int(number) not in held:
                    self.dropped.add(f"digits({entry})")
                found += [
                    plane for bit, plane in enumerate(planes) if int(number) - base >> bit & 1
                ]
            return found

        return writers.CellMapWriter(occupied, planes_of)
