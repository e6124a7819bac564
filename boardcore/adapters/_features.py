"""Turns annotations into named entries, and into the compiled writers that fill them in."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from copy import copy
from enum import Enum
from math import inf
from typing import Any, Literal, get_args, get_origin

from msgspec import Meta

from boardcore import Among, Game, Hidden, Public, Several, TurnOrder
from boardcore.adapters._arrangement import EVERYONE, Entry, marked, plain
from boardcore.adapters._boards import board_writer
from boardcore.engine.inspection import compiled, field_of, values_of
from boardcore.engine.schema.annotations import (
    copier_for,
    declares_zones,
    field_types,
    is_struct,
    is_union,
    unwrap,
    zone_mark,
)
from boardcore.engine.schema.boards import board_for, member_mark, on_mark
from boardcore.engine.schema.pools import Zone
from boardcore.engine.schema.words import word
from boardcore.engine.tensors import writers
from boardcore.engine.tensors.writers import Writer

TEXT_BITS = 16
MAX_SLOTS = 1024  # a larger `max_length` is a guard against bad saves, not a list's real size
NOTHING = Writer()
_NONE = type(None)
_UNLISTED = "is {}, which its annotation does not list"


def _limit(marks: Iterable[Any], *names: str) -> Any:
    limits = (getattr(mark, name) for mark in marks if isinstance(mark, Meta) for name in names)
    return next((limit for limit in limits if limit is not None), None)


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


class Features:
    """The entries and planes allotted so far.

    Annotations do not give a list's length or a grid's size, so each comes with `examples`: the
    values that it has in some openings. Where `summed`, many values go into the same entries.

    With `elsewhere`, seats are marked in names. It is `by_seat` at another number of players, which
    tells a list of the players from one that happens to be as long. `revealed` names the fields
    that rules turn face up, if that is known.
    """

    def __init__(
        self,
        game: Game[Any],
        state: Any,
        elsewhere: Mapping[str, bool] | None = None,
        *,
        revealed: Container[str] | None = None,
    ) -> None:
        self.game = game
        self.allotted: list[Entry] = []
        self.planes: list[Entry] = []
        self.omitted: list[str] = []
        self.dropped: set[str] = set()
        """What has turned up in a view and had no entry: annotations could not foretell it."""
        self.by_seat: dict[str, bool] = {}
        """Whether each list, dict or range of values has one entry for each seat."""
        self.zone_names: dict[Zone, str] = {}
        self.height = self.width = 0
        self._elsewhere, self._revealed = elsewhere, revealed
        layout = compiled(game).layout
        self._zones = {f"state.{zone.name}": zone for zone in layout.zones}
        self.copies: dict[str, Counter[Any]] = {name: Counter() for name in layout.pools}
        """How many of each item each pool has."""
        for zone in layout.zones:
            if zone.pool is not None:
                self.copies[zone.pool.name].update(zone.contents(state))

    def entry(
        self,
        name: str,
        high: float = 1,
        low: float = 0,
        viewers: int = EVERYONE,
        constant: float | None = None,
    ) -> int:
        self.allotted.append(Entry(name, low, high, viewers, constant))
        return len(self.allotted) - 1

    def entries(
        self, name: str, values: Iterable[Any], high: float = 1, viewers: int = EVERYONE
    ) -> dict[Any, int]:
        """An entry for each distinct value."""
        return {v: self.entry(f"{name}={word(v)}", high, 0, viewers) for v in dict.fromkeys(values)}

    def seats(self, name: str, high: float = 1, viewers: int = EVERYONE) -> dict[int, int]:
        """An entry for each seat."""
        seats = range(self.game.players)
        return {n: self.entry(f"{name}={self._seat(n)}", high, 0, viewers) for n in seats}

    def viewers(self, zone: Zone) -> int:
        """Who may ever see a zone."""
        shown = self._revealed is None or field_of(zone) in self._revealed
        return EVERYONE if shown else zone.seen

    def apart(self) -> "Features":
        """Entries of their own, from 0. What they leave out is still noted here."""
        inner = copy(self)
        inner.allotted, inner.planes = [], []
        return inner

    def fit(self, examples: Iterable[Any]) -> None:
        """Make the planes large enough for the grids of these sets."""
        for cells in examples:
            self.height = max(self.height, cells.grid.height)
            self.width = max(self.width, cells.grid.width)

    def plane(self, name: str, examples: Iterable[Any] = (), constant: int | None = None) -> int:
        self.fit(examples)
        self.planes.append(Entry(name, constant=constant))
        return len(self.planes) - 1

    def omit(self, name: str) -> Writer:
        self.omitted.append(plain(name))
        return NOTHING

    def with_seat(self, name: str) -> str:
        """A name such as `players[2].deck`, with its seat marked if that list is by seat."""
        found = re.match(r"(?:state\.)?([\w.]+)\[([0-9]+)\]", name)
        if not found or int(found[2]) >= self.game.players:
            return name
        if not self._is_by_seat(f"state.{found[1]}", self.by_seat.get(f"state.{found[1]}", False)):
            return name
        return name[: found.start(2)] + marked(int(found[2])) + name[found.end(2) :]

    def _seat(self, seat: int) -> str:
        return str(seat) if self._elsewhere is None else marked(seat)

    def _is_by_seat(self, name: str, fits: bool) -> bool:
        key = re.sub(r"\[[0-9]+\]", "[]", plain(name))
        self.by_seat[key] = self.by_seat.get(key, True) and fits
        if self._elsewhere is None or not fits:
            return False
        return self._elsewhere.get(key, "[" not in key or key.endswith("="))

    def writer(self, hint: Any, name: str, examples: Sequence[Any], summed: bool = False) -> Writer:
        """Allot the entries for one annotation."""
        bare, marks = unwrap(hint)
        origin, args = get_origin(bare), get_args(bare)
        if mark := zone_mark(marks):
            return self._zone(mark, name)
        if bare is bool:
            return writers.Number(self.entry(name, inf if summed else 1), plain(name))
        for several in (mark for mark in marks if isinstance(mark, Several)):
            groups: Any = values_of(self.game, several)
            return writers.Totals(self.choice(self.entries(name, groups.values, inf), name))
        if on_board := board_writer(self, bare, marks, name, examples, summed):
            return on_board
        if (choices := self._choices(hint)) is not None:
            high = inf if summed else 1
            if self._is_by_seat(f"{name}=", self._lists_seats(marks, choices)):
                return self.choice(self.seats(name, high), name)
            return self.choice(self.entries(name, choices, high), name)
        if is_union(bare):
            return self._union(args, name, examples, summed)
        if bare is TurnOrder:
            return writers.Fields(TurnOrder, {"seats": self._order(name, examples, summed)})
        if is_struct(bare):
            return self._struct(bare, name, examples, summed)
        if origin is dict:
            return self._mapping(args[0], args[1], name, examples, summed)
        if origin is list or (origin is tuple and args[-1] is Ellipsis):
            first, planes = len(self.allotted), len(self.planes)
            each = self._sequence(args[0], _limit(marks, "max_length"), name, examples, summed)
            if summed or len(self.planes) > planes or not self._never_changes(name, hint):
                return each
            return writers.Kept(each, first, len(self.allotted))
        if origin is tuple:
            slots = self._slots(args, name, examples, summed)
            return NOTHING if all(slot is NOTHING for slot in slots) else writers.Slots(slots)
        if bare in (None, _NONE):
            return NOTHING
        if summed:  # a sum of ids or of hashes would mean nothing
            return self.omit(name)
        if bare is str:
            bits = [self.entry(f"hash({name})[{bit}]") for bit in range(TEXT_BITS)]
            return writers.Text(bits[0], TEXT_BITS)
        least, most = _limit(marks, "ge", "gt"), _limit(marks, "le", "lt")
        at = self.entry(name, inf if most is None else most, -inf if least is None else least)
        return writers.Number(at, plain(name))

    @staticmethod
    def choice(places: dict[Any, int], name: str, fault: str = _UNLISTED) -> Writer:
        return writers.Choice(places, plain(name), fault)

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
            return writers.Held(zone, plain(name), size_at, places)
        size_at = self.entry(f"len({name})", max(self.stock(zone).total(), 1))
        places = self.labels(zone, name, viewers)
        if not zone.grouped:
            return writers.Held(zone, plain(name), size_at, places)
        # Beside all of its items: how many groups it has, and each item's, counted from 1.
        groups_at = self.entry(f"groups({name})", inf)
        groups = self.entries(f"group({name})", zone.pool.items, inf)
        return writers.Held(zone, plain(name), size_at, places, groups_at, groups)

    def stock(self, zone: Zone) -> Counter[Any]:
        """How many of each item a zone of a pool could hold."""
        assert zone.pool is not None
        copies = self.copies[zone.pool.name]
        return Counter({item: copies[item] for item in zone.pool.labels if zone.allows(item)})

    def labels(
        self, zone: Zone, name: str, viewers: int, high: float | None = None
    ) -> dict[Any, int]:
        """An entry for each label that a zone could hold; gives each item's."""
        assert zone.pool is not None
        labels, stock = zone.pool.labels, self.stock(zone)
        totals: Counter[Any] = Counter()
        for item, count in stock.items():
            totals[labels[item]] += count
        by_label = {
            label: self.entry(f"{name}={word(label)}", high or count, 0, viewers)
            for label, count in totals.items()
        }
        return {item: by_label[labels[item]] for item in stock}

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
            chain = writers.Case(cls, values, flag, writer, chain)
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
        return name.startswith("state") and not (declares_zones(hint) or copier_for(hint, name))

    def _struct(self, cls: Any, name: str, examples: Sequence[Any], summed: bool) -> Writer:
        fields = {
            field: self.writer(
                hint, f"{name}.{field}", [getattr(e, field) for e in examples], summed
            )
            for field, hint in field_types(cls).items()
        }
        fields = {field: writer for field, writer in fields.items() if writer is not NOTHING}
        return writers.Fields(cls, fields) if fields else NOTHING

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
            each = self.choice(self.seats(f"{name}[*]", inf), f"{name}[*]")
            return writers.Totals(each, None, size_at, 1, plain(name))
        names = [f"{name}[{i}]" for i in range(max([self.game.players, *map(len, examples)]))]
        slots = [self.choice(self.seats(each), each) for each in names]
        return writers.Slots(slots, size_at, plain(name))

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
            return writers.Slots(slots, size_at, plain(name))
        each = self.writer(hint, f"{name}[*]", [v for e in examples for v in e], summed=True)
        last = None if summed else self.writer(hint, f"{name}[-1]", ())
        return writers.Totals(each, last, size_at, 1 if summed else 2, plain(name))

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
        return writers.Keyed(slots, other, size_at, plain(name))
