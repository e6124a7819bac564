"""The fold over forms: it allots a value's entries, and makes the writer that fills them in."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from types import NoneType
from typing import Any, NamedTuple

from msgspec.structs import replace

from boardcore.engine.encoder import writers
from boardcore.engine.encoder.arrangement import plain
from boardcore.engine.encoder.entries import NOTHING, Entries
from boardcore.engine.encoder.growing import tile_writer
from boardcore.engine.encoder.writers import Writer
from boardcore.engine.encoder.zones import ZoneEntries
from boardcore.engine.flow.turn_order import TurnOrder
from boardcore.engine.inspection import values_of
from boardcore.engine.moves.several import Several
from boardcore.engine.schema.boards import PART, SPOT, board_for
from boardcore.engine.schema.forms import Form
from boardcore.engine.schema.phrases import names_seats
from boardcore.engine.schema.routes import Path
from boardcore.engine.schema.words import word
from boardcore.grid import EndlessGrid

TEXT_BITS = 16
NUMBER_BITS = 8  # for a number on a board whose annotation gives no bounds
MOST_PLACES = 1024  # a larger `max_length` is a guard against bad saves, not a list's real size
LATEST_NUMBERS = 8  # of a list that starts empty: enough for a throw of dice or a round of bids


def writer_for(
    entries: Entries,
    form: Form,
    name: str,
    examples: Sequence[Any] = (),
    *,
    summed: bool = False,
    zones: ZoneEntries | None = None,
) -> Writer:
    """Allot the entries for values of a form, under a name.

    examples: values that show what a form leaves open: a list's length, a dict's keys, a grid.
    summed: whether several values may go into the entries of one observation.
    zones: for the state, which alone has any.
    """
    return _Fold(entries, zones).writer(_Subject(form, name, examples, summed))


class _Subject(NamedTuple):
    """Where the fold has got to."""

    form: Form
    name: str
    examples: Sequence[Any]
    summed: bool
    path: Path = ()

    @property
    def high(self) -> float:
        """The most that one of its flags can be."""
        return inf if self.summed else 1

    def inner(self, form: Form, step: Any, suffix: str, examples: Sequence[Any]) -> "_Subject":
        return _Subject(form, self.name + suffix, examples, self.summed, (*self.path, step))

    def totals(self, form: Form, examples: Sequence[Any] = ()) -> "_Subject":
        """All of its elements, in the same entries."""
        return self.inner(form, None, "[*]", examples)._replace(summed=True)


def _limit(form: Form, *names: str) -> Any:
    limits = (getattr(meta, name) for meta in form.limits for name in names)
    return next((limit for limit in limits if limit is not None), None)


def _is_instance(form: Form) -> tuple[Any, tuple[Any, ...]]:
    """How to know a value of this member of a union: by its class, or among some values."""
    if form.kind == "choice":
        return (), form.choices
    if form.kind == "union":  # one that is annotated, within another
        classes, values = zip(*map(_is_instance, form.parts), strict=True)
        return classes, sum(values, ())
    if form.type is Any:  # a place
        return (str, int, tuple), ()
    return (int, float) if form.type is float else form.type, ()


class _Fold:
    def __init__(self, entries: Entries, zones: ZoneEntries | None) -> None:
        self.entries, self.zones, self.game = entries, zones, entries.game

    def writer(self, value: _Subject) -> Writer:
        form, name = value.form, value.name
        if form.zone:
            return self.zone(value)
        if form.type is bool:
            return writers.NumberWriter(self.entries.entry(name, value.high), plain(name))
        if isinstance(form.among, Several):
            groups: Any = values_of(self.game, form.among)
            return writers.ListWriter(each=self.flags(value._replace(summed=True), groups.values))
        if form.member and (form.on or form.kind != "member"):
            return self.on_board(value)
        if (listed := self.listed(form)) is not None:
            return self.flags(value, listed)
        if form.kind == "union":
            return self.union(value)
        if form.kind == "struct":
            return self.turn_order(value) if form.type is TurnOrder else self.struct(value)
        if form.kind == "dict":
            return self.mapping(value)
        if form.kind == "list" or form.open_ended:
            return self.sequence(value)
        if form.kind == "tuple":
            return self.fixed_tuple(value, form.parts)
        if form.member is PART:  # whose tiles are not declared
            return self.entries.omit(name)
        if form.member and form.member.parts:  # a cell or a spot whose board is not declared
            number = Form(kind="plain", type=int, where=form.where)
            return self.fixed_tuple(value, [number] * len(form.member.parts))
        return NOTHING if form.type is NoneType else self.plain_value(value)

    def zone(self, value: _Subject) -> Writer:
        """A secret that `deal=` makes up, has parts or is a number, is also written whole."""
        form, whole = value.form, NOTHING
        assert self.zones is not None and form.zone is not None
        has_parts = any(
            inner.member or inner.kind in ("struct", "tuple") for inner in form.within()
        )
        kinds = {part.type for part in (form.parts if form.kind == "union" else [form])}
        is_number = kinds <= {int, float, NoneType} and not names_seats(form)
        if not form.zone.pool and (has_parts or is_number or getattr(form.zone, "deal", None)):
            seen = value._replace(form=replace(form, zone=None), name=f"value({value.name})")
            whole = self.writer(seen)
        return self.zones.writer(value.path, value.name, names_seats(form), whole)

    def listed(self, form: Form) -> Sequence[Any] | None:
        """Every value that a form allows, if it says."""
        if form.among:
            return values_of(self.game, form.among)
        if form.seat:
            return range(self.game.players)
        if form.kind == "member" and form.member and form.on:
            return form.member.every(board_for(form.member, form.on, self.game))
        return form.choices if form.kind == "choice" else None

    def flags(self, value: _Subject, listed: Sequence[Any]) -> Writer:
        form = value.form
        places = self.entries.each(value.name, listed, value.high, names_seats(form))
        blanks = (None, 0, "") if form.dice else (None,)  # a die that has yet to be rolled
        fault = "is {}, which its annotation does not list"
        return writers.ChoiceWriter(places, plain(value.name), fault, blanks)

    def plain_value(self, value: _Subject) -> Writer:
        form, name = value.form, value.name
        if value.summed or form.kind == "other":  # a sum of ids or of hashes would mean nothing
            return self.entries.omit(name)
        if form.type is str:
            bits = [self.entries.entry(f"hash({name})[{bit}]") for bit in range(TEXT_BITS)]
            return writers.TextWriter(bits[0], TEXT_BITS)
        low, high = _limit(form, "ge", "gt"), _limit(form, "le", "lt")
        at = self.entries.entry(name, inf if high is None else high, -inf if low is None else low)
        return writers.NumberWriter(at, plain(name))

    def union(self, value: _Subject) -> Writer:
        form, name = value.form, value.name
        several = len([part for part in form.parts if part.type is not NoneType]) > 1
        cases = []
        # A Literal's values and a bool would also pass for a wider member, so they come first.
        for part in sorted(form.parts, key=lambda part: part.type in (int, float, str, Any)):
            cls, values = _is_instance(part)
            own = [each for each in value.examples if isinstance(each, cls) or each in values]
            # The engine holds whatever has zones in it to the shape that `setup` gave it.
            constant = int(bool(own)) if form.holds_zones else None
            inner, flag = value._replace(form=part, examples=own), -1
            if part.type is NoneType:
                flag = self.entries.entry(f"{name}=none", value.high, constant=constant)
            elif several and self.listed(part) is None:
                kind = part.type.__name__
                inner = inner._replace(name=f"{name}<{kind}>")
                flag = self.entries.entry(f"type({name})={kind}", value.high, constant=constant)
            if constant != 0:
                cases.append((cls, values, flag, self.writer(inner)))
        chain = NOTHING
        for cls, values, flag, writer in reversed(cases):
            chain = writers.UnionWriter(cls, values, flag, writer, chain)
        return chain

    def struct(self, value: _Subject) -> Writer:
        fields = {}
        for field, form in value.form.fields.items():
            examples = [getattr(each, field) for each in value.examples]
            writer = self.writer(value.inner(form, field, f".{field}", examples))
            if writer is not NOTHING:
                fields[field] = writer
        return writers.StructWriter(value.form.type, fields) if fields else NOTHING

    def turn_order(self, value: _Subject) -> Writer:
        """A list of seats, under the order's own name. It has room for every seat."""
        form = value.form.fields["seats"]
        form = replace(form, parts=(replace(form.parts[0], seat=True),), per_seat=False)
        examples = [range(self.game.players), *(order.seats for order in value.examples)]
        seats = self.sequence(value._replace(form=form, examples=examples))
        return writers.StructWriter(TurnOrder, {"seats": seats})

    def places(self, value: _Subject, forms: Sequence[Form], by_seat: bool = False) -> list[Writer]:
        found = []
        for index, form in enumerate(forms):
            examples = [each[index] for each in value.examples if index < len(each)]
            suffix = f"[{self.entries.word(index, by_seat)}]"
            found.append(self.writer(value.inner(form, index, suffix, examples)))
        return found

    def faces(self, value: _Subject) -> Writer:
        """For some dice, how many show each face."""
        die, *others = value.form.parts or [value.form]
        alike = die.dice and die.among and all(other.type is die.type for other in others)
        return self.writer(value.totals(die)) if alike else NOTHING

    def fixed_tuple(self, value: _Subject, forms: Sequence[Form]) -> Writer:
        places = self.places(value, forms)
        if all(writer is NOTHING for writer in places):
            return NOTHING
        return writers.ListWriter(firsts=places, each=self.faces(value))

    def sequence(self, value: _Subject) -> Writer:
        form, first, planes = value.form, len(self.entries.allotted), len(self.entries.planes)
        if form.per_seat and not form.assumed:
            places = self.places(value, form.parts * self.game.players, by_seat=True)
            return writers.ListWriter(firsts=places, each=self.faces(value))
        size = max(map(len, value.examples), default=0)
        constant = size if form.holds_zones else None
        size_at = self.entries.entry(f"len({value.name})", inf, constant=constant)
        most = _limit(form, "max_length")
        if most is None or most > MOST_PLACES or form.holds_zones:
            most = size
        if most and not value.summed:
            by_seat = bool(form.per_seat) and most == self.game.players
            places = self.places(value, form.parts * most, by_seat)
            lost = plain(f"{value.name}[{most}:]")
            writer: Writer = writers.ListWriter(size_at, places, (), self.faces(value), most, lost)
        else:
            writer = self.growing(value, size_at)
        if form.kind == "list" or value.summed or len(self.entries.planes) > planes:
            return writer
        return writers.CachedWriter(writer, first, len(self.entries.allotted))

    def growing(self, value: _Subject, size_at: int) -> Writer:
        """A list of no known length: the totals of its elements, and the last of them."""
        [form] = value.form.parts
        each = self.writer(value.totals(form, [v for each in value.examples for v in each]))
        is_number = form.type in (int, float) and self.listed(form) is None
        count = 0 if value.summed else LATEST_NUMBERS if is_number or form.dice else 1
        lasts = [self.writer(value.inner(form, -n, f"[-{n}]", ())) for n in range(1, count + 1)]
        lost = "" if each is NOTHING else plain(f"order({value.name})")
        return writers.ListWriter(size_at, (), lasts, each, count + 1, lost)

    def mapping(self, value: _Subject) -> Writer:
        (key_form, form), name = value.form.parts, value.name
        given = dict.fromkeys(key for each in value.examples for key in each)
        chosen_piles = key_form.among and form.zone
        fixed = value.form.holds_zones and not chosen_piles
        size_at = self.entries.entry(f"len({name})", inf, constant=len(given) if fixed else None)
        keys = None if fixed else self.listed(key_form)
        slots = {}
        for key in given if keys is None else dict.fromkeys(keys):
            text = self.entries.word(key, key_form.seat)
            constant = 1 if fixed else None
            flag = self.entries.entry(f"keys({name})={text}", value.high, constant=constant)
            examples = [each[key] for each in value.examples if key in each]
            slots[key] = flag, self.writer(value.inner(form, key, f"[{text}]", examples))
        other = NOTHING
        if not slots:
            self.entries.omit(f"keys({name})")
            other = self.writer(value.totals(form))
        return writers.DictWriter(slots, other, size_at, plain(name))

    def on_board(self, value: _Subject) -> Writer:
        """A board's set or map, or one thing on it."""
        form, name, member = value.form, value.name, value.form.member
        assert member is not None
        board: Any = form.on and board_for(member, form.on, self.game)
        if member is PART:
            return self.on_tiles(value, board)
        if not member.parts:
            every = member.every(board)
            words = zip(every, member.names(board) or map(word, every), strict=True)
            places = {one: self.entries.entry(f"{name}={text}", value.high) for one, text in words}
            one = writers.ChoiceWriter(places, plain(name), "has {}, which is not on its board")
            return one if form.kind == "member" else writers.ListWriter(each=one)
        if board:
            self.entries.grids.add(board)
        if form.kind == "set":
            return writers.CellSetWriter(self.entries.plane(name, value.examples))
        if form.kind == "map":
            return self.cell_map(value)
        if isinstance(board, EndlessGrid):
            plane = self.entries.plane(name)
            return writers.CellListWriter(lambda cell: [(cell, [plane])], board)
        names: dict[tuple[int, ...], str] = {(): name}
        if member is SPOT:
            names = {(n,): f"{name}.orientation={n}" for n in range(2 * len(board.sides))}
        planes = {turn: self.entries.plane(each) for turn, each in names.items()}
        return writers.CellWriter(planes, board, plain(name))

    def on_tiles(self, value: _Subject, tileset: Any) -> Writer:
        """A map of tiles, or one part of a tile."""
        self.entries.grids.add(tileset.grid)
        if value.form.kind == "tiles":
            return tile_writer(self.entries, value.name, tileset)
        planes = {part: self.entries.plane(f"{value.name}={part}") for part in tileset.part_names}
        return writers.CellListWriter(lambda part: [(part[:2], [planes[part[2]]])], tileset.grid)

    def cell_map(self, value: _Subject) -> Writer:
        """Each entry that one value would have becomes a plane, or a plane for each of its bits."""
        entries, inner = self.entries, self.entries.apart()
        occupied = entries.plane(value.name, [each.cells for each in value.examples])
        held = [one for each in value.examples for one in each.values]
        writer = writer_for(inner, value.form.parts[0], f"{value.name}[*]", held)
        digits = []
        for name, low, high, *_ in inner.allotted:
            bits = int(high - low).bit_length() if high - low < inf else NUMBER_BITS
            names = [name] if (low, high) == (0, 1) else [f"bit({name})[{n}]" for n in range(bits)]
            base = int(low) if low > -inf else 0
            least = base if low > -inf else -(1 << bits - 1)  # then the top bit is the sign
            span = range(least, least + (1 << bits))
            digits.append((plain(name), base, span, [entries.plane(each) for each in names]))
        for plane in inner.planes:  # a board on each cell of a board
            entries.omit(plane.name)

        @lru_cache(maxsize=4096, typed=True)
        def planes_of(one: Any) -> list[int]:
            numbers = writer.entries(one, len(digits), len(inner.planes), entries.dropped)
            found = []
            for at, (name, base, span, planes) in enumerate(digits):
                number = numbers.get(at, 0)
                if number % 1 or int(number) not in span:
                    entries.dropped.add(f"digits({name})")
                found += [plane for n, plane in enumerate(planes) if int(number) - base >> n & 1]
            return found

        return writers.CellMapWriter(occupied, planes_of)
