"""Legal actions that differ in where they are played, gathered so that a spot can be pointed at."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product, takewhile
from math import prod
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import asdict, astuple

import boardcore as bc
from boardcore.engine.inspection import values_of
from boardcore.engine.moves.action import field_word, template
from boardcore.engine.schema.board_fields import BoardField, board_fields, offered_from, widths
from boardcore.engine.schema.boards import CELL, SIDE, SPOT
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.phrases import names_seats
from boardcore.grid import CentredGrid, Grid
from boardcore.language.voice import Voice, voice_cache
from boardcore.render.lettering import clean
from boardcore.render.model import Cell, Site
from boardcore.render.wording import shortened, title_with

MOST_SPELT = 500
"""An offer with more combinations of plain fields than this is opened a field at a time."""
_NAMED = ("place", "edge", "part")
"""The kinds of spot whose sites say what they are."""


class Slot(NamedTuple):
    """Some fields of an action that are filled by pointing at a board.

    Its spots are sites. A third number is a shape's orientation, or else the value of `turn`.
    """

    names: tuple[str, ...]
    kind: str
    board: Any
    shape: Any = None
    turn: str | None = None
    orientations: object = None
    """The shape's. Equal shapes may number them differently, and then they are not one slot."""
    bounds: bool = False
    """Whether nothing declares the board, so that `board` only bounds the fields' ranges."""

    def fill(self, spot: Site) -> dict[str, Any]:
        if self.kind in _NAMED:
            return {self.names[0]: spot[1]}
        if self.turn:
            return self._replace(turn=None).fill(spot[:2]) | {self.turn: spot[2]}
        return dict(zip(self.names, spot if self.names[1:] else [spot], strict=True))

    def spot(self, value: Any) -> Site:
        return (self.kind, value) if self.kind in _NAMED else tuple(value)

    def cells(self, spot: Site) -> list[Cell]:
        """Those that a spot on a grid covers."""
        outline = self.shape.orientations[spot[2]] if self.shape else [(0, 0)]
        return [(spot[0] + x, spot[1] + y) for x, y in outline]

    def read(self, action: bc.Action) -> Site:
        values = [getattr(action, name) for name in self.names]
        spot = self.spot(values if values[1:] else values[0])
        return (*spot, getattr(action, self.turn)) if self.turn else spot


class _Offer(NamedTuple):
    """Every combination of the steps' values. A step is a slot, or the name of a plain field."""

    action: type[bc.Action]
    known: dict[str, Any]
    steps: tuple[tuple[Slot | str, Collection[Any]], ...]

    def holds(self, action: bc.Action) -> bool:
        return (
            type(action) is self.action
            and all(getattr(action, name) == value for name, value in self.known.items())
            and all(
                (step.read(action) if isinstance(step, Slot) else getattr(action, step)) in values
                for step, values in self.steps
            )
        )

    def by_first_field(self) -> "Iterator[_Offer]":
        name, values = self.steps[0]
        return (_Offer(self.action, self.known | {str(name): v}, self.steps[1:]) for v in values)


class Bundle:
    """Too many actions to list, of which one more field is chosen each time that it is opened."""

    def __init__(self, offer: _Offer) -> None:
        self._offer, self.action, self.holds = offer, offer.action, offer.holds

    def opened(self) -> "list[Option]":
        return _gathered(self._offer.by_first_field(), most=0)

    def first(self) -> bc.Action:
        option = _gathered([next(self._offer.by_first_field())])[0]
        return option if isinstance(option, bc.Action) else option.first()

    def fields(self) -> dict[str, Any]:
        return {name: self._offer.known.get(name, ...) for name in self.action.__struct_fields__}

    def __str__(self) -> str:
        return _words(self.action, self.fields())


class Target:
    """Actions that are alike up to the next spot that they need."""

    def __init__(self, slot: Slot, offers: list[_Offer]) -> None:
        self.slot, self._offers, self.action = slot, offers, offers[0].action
        self.spots: dict[Site, None] = {spot: None for each in offers for spot in each.steps[0][1]}
        """The legal ones, in the order that they were offered."""

    def at(self, spot: Site) -> "list[Option]":
        """What there is to choose from once a spot is taken; nothing if it is not legal."""
        filled = self.slot.fill(spot)
        return _gathered(
            _Offer(self.action, known | filled, steps[1:])
            for _, known, steps in self._offers
            if spot in steps[0][1]
        )

    def first(self, spot: Site | None = None) -> bc.Action:
        """One of the legal actions, at a legal spot if that is given."""
        option = self.at(spot or next(iter(self.spots)))[0]
        return option if isinstance(option, bc.Action) else option.first()

    def cover(self) -> set[Cell]:
        """The cells that any legal spot on a grid covers."""
        return {cell for spot in self.spots for cell in self.slot.cells(spot)}

    def turns(self) -> dict[int, Site]:
        """Each way round that a tile of one cell can lie, in order, with a legal spot for it."""
        return dict(sorted({spot[2]: spot for spot in self.spots}.items()))

    def attempt(self, spot: Site) -> bc.Action | None:
        """The action that a spot would complete, legal or not."""
        fields = self.fields() | self.slot.fill(spot)
        return None if ... in fields.values() else self.action(**fields)

    def holds(self, action: bc.Action) -> bool:
        return any(offer.holds(action) for offer in self._offers)

    def fields(self) -> dict[str, Any]:
        """Each field's value, with Ellipsis for those to come."""
        later: dict[str, set[Any]] = {}
        for step, values in (step for offer in self._offers for step in offer.steps):
            if isinstance(step, str):
                later.setdefault(step, set()).update(values)
        known = {name: values.pop() for name, values in later.items() if len(values) == 1}
        known |= self._offers[0].known
        return {name: known.get(name, ...) for name in self.action.__struct_fields__}

    def owners(self, seat: int, question: bc.Decision, players: int) -> list[int | None]:
        """Whose board it is played on, the likeliest first. None stands for a shared board."""
        rivals = [(seat + step) % players for step in range(1, players)]
        on = form_of(self.action).fields[self.slot.names[0]].on
        whose = on.whose if on else None
        if whose is None:
            return [seat, None, *rivals]
        if not isinstance(whose, str):
            return [seat, None] if whose is bc.OWNER else [*rivals, None]
        for cls, fields in (self.action, self.fields()), (type(question), asdict(question)):
            if whose in fields and names_seats(form_of(cls).fields[whose]):
                return [fields[whose], None]
        raise bc.RulesError(
            f"{self.action.__name__}.{self.slot.names[0]} has whose={whose!r}, but neither the "
            f"action nor {type(question).__name__} has a Seat field of that name"
        )

    def __str__(self) -> str:
        return _words(self.action, self.fields())


Option: TypeAlias = bc.Action | Target | Bundle


def kind_of(option: Option) -> type[bc.Action]:
    return type(option) if isinstance(option, bc.Action) else option.action


def fields_of(option: Option) -> dict[str, Any]:
    return asdict(option) if isinstance(option, bc.Action) else option.fields()


def _words(action: type[bc.Action], fields: dict[str, Any]) -> str:
    words = {name: "…" if v is ... else field_word(action, name, v) for name, v in fields.items()}
    return shortened(template(action).format_map(words))


def label_of(game: bc.Game[Any], voice: Voice, *alike: Option) -> str:
    """What a button says of an option, or of all that some options of one kind have in common."""
    if isinstance(alike[0], bc.Action) and not alike[1:]:
        return _label(voice, game, type(alike[0]), astuple(alike[0]))
    first, *others = map(fields_of, alike)
    shared = (
        value if all(o[name] == value for o in others) else ... for name, value in first.items()
    )
    return _label(voice, game, kind_of(alike[0]), tuple(shared))


def verb_of(game: bc.Game[Any], voice: Voice, action: type[bc.Action]) -> str:
    """What buttons of this kind say, whatever their fields."""
    return _label(voice, game, action, (...,) * len(action.__struct_fields__))


@voice_cache(16384)
def _label(
    voice: Voice, game: bc.Game[Any], action: type[bc.Action], values: tuple[Any, ...]
) -> str:
    fields = dict(zip(action.__struct_fields__, values, strict=True))
    return clean(shortened(voice(title_with(game, action, fields))))


def options(game: bc.Game[Any], actions: bc.Actions) -> list[Option]:
    """Every action once, with those that differ only from their first spot on as one `Target`."""
    offers = []
    for group in actions.groups:
        if not isinstance(group, bc.Each) and not board_fields(type(group)):
            offers.append(_Offer(type(group), asdict(group), ()))
        elif not isinstance(group, bc.Each):
            offers.append(_offer(game, type(group), [(value,) for value in astuple(group)]))
        elif len(group):
            offers.append(_offer(game, group.action, group.factors))
    return _gathered(offers)


def _offer(game: bc.Game[Any], action: type[bc.Action], factors: Any) -> _Offer:
    names, start, plain = action.__struct_fields__, 0, {}
    for factor, width in zip(factors, widths(action, factors), strict=True):
        plain[names[start]], start = factor, start + width
    slots: dict[Slot, Collection[Any]] = {}
    for field, given in offered_from(action, factors):
        board = given.grid if field.member.parts else given.graph
        shape = given.shape if field.member is SPOT else None
        slot = Slot(
            field.names, field.member.name, board, shape, None, shape and shape.orientations
        )
        slots[slot] = dict.fromkeys(map(slot.spot, plain.pop(field.names[0])))
    for field in board_fields(action):
        listed = field.member not in (SIDE, SPOT) and plain.keys() >= set(field.names)
        if listed and (pointed := _slot_of(game, action, field)):
            columns = [plain.pop(name) for name in field.names]
            values = product(*columns) if columns[1:] else columns[0]
            slots[pointed] = dict.fromkeys(map(pointed.spot, values))
    _join_turn(slots, plain, board_fields(action))

    # A spot cannot be pointed at until it is known whose board it lies on.
    owners = [field.on.whose for field in board_fields(action) if field.on]

    def order(step: tuple[Slot | str, Any]) -> tuple[bool, int]:
        """Fields are chosen in their order, but a ghost must know its shape before it is placed."""
        if isinstance(step[0], str):
            return False, -1 if step[0] in owners else names.index(step[0])
        return any(slot.shape for slot in slots), names.index(step[0].names[0])

    return _Offer(action, {}, tuple(sorted([*plain.items(), *slots.items()], key=order)))


@lru_cache(maxsize=1024)
def _slot_of(game: bc.Game[Any], action: type[bc.Action], field: BoardField) -> Slot | None:
    """None if no board could hold what the field names."""
    if field.on:
        return Slot(field.names, field.member.name, field.board(game))
    marks = (form_of(action).fields[name].among for name in field.names)
    ranges = [values_of(game, among) for among in marks if among]
    low, highs = min(map(min, ranges)), list(map(max, ranges))
    with suppress(bc.BoardcoreError):
        board = Grid(*(n + 1 for n in highs)) if low >= 0 else CentredGrid(max(-low, *highs))
        return Slot(field.names, field.member.name, board, bounds=True)
    return None


def _join_turn(
    slots: dict[Slot, Collection[Any]], plain: dict[str, Any], fields: Iterable[BoardField]
) -> None:
    """A cell and a side are chosen together, as a tile that is moved and turned."""
    turns = [field.names[0] for field in fields if field.member is SIDE]
    cells = [slot for slot in slots if slot.kind == CELL.name]
    if len(turns) == 1 and cells:
        pairs = product(slots.pop(cells[-1]), plain.pop(turns[0]))
        slots[cells[-1]._replace(turn=turns[0])] = {(*cell, turn): None for cell, turn in pairs}


def _gathered(offers: Iterable[_Offer], most: int = MOST_SPELT) -> list[Option]:
    """Spell out the plain fields up to each offer's first slot, and join those that then agree."""
    alike: dict[Any, list[_Offer]] = {}
    bundles: list[Option] = []
    for offer in (each for whole in offers for each in _spelt(whole, most)):
        slot = offer.steps[0][0] if offer.steps else None
        if isinstance(slot, str):
            bundles.append(Bundle(offer))
        else:
            key = offer.action, tuple(sorted(offer.known.items())), slot
            alike.setdefault(key, []).append(offer)
    return bundles + [
        action(**group[0].known) if slot is None else Target(slot, group)
        for (action, _, slot), group in alike.items()
    ]


def _spelt(offer: _Offer, most: int) -> Iterator[_Offer]:
    plain = list(takewhile(lambda step: isinstance(step[0], str), offer.steps))
    sizes = [len(values) for _, values in plain]
    if not sizes or 1 < sizes[0] < prod(sizes) > most:
        yield offer
    else:
        for each in offer.by_first_field():
            yield from _spelt(each, most)
