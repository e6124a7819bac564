"""The picture of a game that describes none, read from its state's fields and annotations."""

import re
from collections import Counter as Tally
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from boardcore import OTHERS, Game, Hidden, RulesError, TurnOrder, Unseen, View
from boardcore.engine.inspection import loaded_rows, zones
from boardcore.engine.schema.words import word
from boardcore.grid import CellMap
from boardcore.render.dressing import NATURAL, boards
from boardcore.render.holdings import Holding, Survey, contested, holdings, is_held, survey
from boardcore.render.lettering import counted
from boardcore.render.model import Board, Card, Chart, Counter, Layer, Panel, Part, Picture
from boardcore.render.spreads import Die, Slip, Spread
from boardcore.support.messages import one_of, quoted

_Path: TypeAlias = tuple[str | int, ...]
_KIND_ORDER = (Board, Layer, Counter, Card, Chart, Panel)
LONG_PILE, MOST_CARDS = 8, 30


def default_picture(game: Game[Any], view: View[Any]) -> Picture:
    return Picture(default_parts(game, view))


def default_parts(game: Game[Any], view: View[Any], *, without: Iterable[str] = ()) -> list[Part]:
    """The parts of the default picture, for a `Game.picture` that draws only some fields itself.

    `without` names those fields of the state, and they are left out.
    """
    known = view.state.__struct_fields__
    omitted = [without] if isinstance(without, str) else list(without)
    for name in omitted:
        if name not in known:
            raise RulesError(f"the state has no field {quoted(name)}: {one_of(str(name), known)}")
    fields = [field for field in _fields(view.state, ()) if field[2][0] not in omitted]
    parts = _Reader(game, view, omitted).parts(fields, ())
    # Dice are often kept in the question that asks what to do with them.
    asked = _fields(view.question, ()) if view.question else []
    now: list[Part] = [_dice(name, value) for name, value, _ in asked if _is_dice(name, value)]
    if view.effects:
        names = [e.effect + f" (seat {e.seat})" * (e.seat is not None) for e in view.effects]
        now.append(Counter("under way", ", then ".join(reversed(names))))
    if now:
        parts.insert(0, Panel("", now))
    return parts


def _fields(value: Struct, path: _Path) -> list[tuple[str, Any, _Path]]:
    names = value.__struct_fields__
    return [(name.replace("_", " "), getattr(value, name), (*path, name)) for name in names]


def _is_plain(value: Any) -> bool:
    """Whether it can be said in a few words."""
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    if isinstance(value, dict):
        return all(map(_is_plain, value.values()))
    return not (isinstance(value, Struct) or is_held(value)) or isinstance(
        value, TurnOrder | Unseen
    )


def _words(value: Any) -> str:
    if isinstance(value, Unseen):
        return f"{value.count} unseen" if value.count else "none"
    if isinstance(value, TurnOrder):
        return " → ".join(f"seat {seat}" for seat in value)
    if isinstance(value, dict):
        return ", ".join(f"{word(key)}: {_words(each)}" for key, each in value.items()) or "none"
    if isinstance(value, list | tuple):
        inner = [
            f"({_words(v)})" if isinstance(v, list | tuple | dict) else _words(v) for v in value
        ]
        return ", ".join(inner) or "none"
    return word(value)


def _is_matrix(value: Any) -> bool:
    return (
        isinstance(value, list)
        and len(value) > 1
        and all(isinstance(row, list) and 1 < len(row) == len(value[0]) for row in value)
        and _is_plain(value)
    )


def _is_sheets(value: Any, players: int) -> bool:
    """A dict for each seat, such as the boxes that it has filled."""
    by_seat = isinstance(value, list) and len(value) == players
    return by_seat and all(isinstance(each, dict) for each in value) and _is_plain(value)


def _is_track(value: Any) -> bool:
    """A row of short values, in which a player needs to see the positions."""
    return (
        isinstance(value, list)
        and len(value) > 4
        and all(isinstance(each, int | str | None) and len(word(each)) < 7 for each in value)
    )


def _numbered(values: list[Any]) -> Chart:
    cells = ["·" if value is None else word(value) for value in values]
    if len(cells) <= 12:
        return Chart([list(range(len(cells))), cells])
    rows = [[start, *cells[start : start + 10]] for start in range(0, len(cells), 10)]
    return Chart([["", *(f"+{n}" for n in range(10))], *rows])


@lru_cache(maxsize=16)
def _hands(game: Game[Any]) -> set[_Path]:
    """The zones hidden from all but their owner. Solo, the layout takes them for public ones."""
    return {
        zone.path
        for zone in zones(game)
        if isinstance(zone.mark, Hidden) and zone.mark.seen_by not in (None, OTHERS)
    }


@lru_cache(maxsize=64)
def _printed(game: Game[Any], pool: str) -> dict[str, tuple[str, str]]:
    """Each label's title and text, from the table that has the pool's name."""
    key = game.tables[pool].key if pool in game.tables else None
    rows = loaded_rows(game, pool)
    return {row[key]: (row.get("title", ""), row.get("text", "")) for row in rows} if key else {}


@lru_cache(maxsize=4096)
def _card(game: Game[Any], pool: str, label: str, item: Any) -> Card:
    title, text = _printed(game, pool).get(label, ("", ""))
    return Card(label, game.describe(pool, item) or text, title=title)


def faces(game: Game[Any], pool: Any, items: Iterable[Any]) -> list[Card]:
    """A card for each item. The events of a migrated save may name items that no pool has."""
    labels = pool.labels if pool else {}
    return [
        _card(game, pool.name, word(labels[item]), item) if item in labels else Card(word(item))
        for item in items
    ]


def small(cards: Iterable[Card]) -> list[Card]:
    return [card if card.text or card.title else _slip(card.name, 1) for card in cards]


@lru_cache(maxsize=4096)
def _slip(label: str, count: int) -> Slip:
    colour = next((NATURAL[w] for w in re.split("[- _]", label) if w in NATURAL), "grey")
    return Slip(label, colour=colour, count=count)


def _label_order(label: Any) -> tuple[float, list[str | float]]:
    """Numbers first, then words, with card-2 before card-10."""
    if isinstance(label, int):
        return label, []
    parts = re.split("([0-9]+)", word(label).casefold())
    return float("inf"), [float(part) if n % 2 else part for n, part in enumerate(parts)]


def _is_dice(name: str, value: Any) -> bool:
    """A lone number named `dice` or `rolls` says how many there are, not what they show."""
    several = isinstance(value, list | tuple)
    named = name.rpartition(" ")[2] in ("die", "roll", *("dice", "rolls", "rolled") * several)
    return named and {*map(type, value if several else [value])} in ({int}, {str})


def _dice(name: str, value: Any) -> Counter:
    rolled = value if isinstance(value, list | tuple) else [value]
    dice = tuple(Die(face) for face in rolled if len(rolled) <= MOST_CARDS)
    words = " ".join(f"[{face}]" for face in rolled)
    return Spread(name, words, cards=dice) if dice else Counter(name, words)


class _Reader:
    def __init__(self, game: Game[Any], view: View[Any], omitted: list[str]) -> None:
        self.game, self.viewer = game, view.seat
        self.zones = {zone.path: zone for zone in zones(game)}
        self.hands = _hands(game)
        self.held = [each for each in holdings(game, view.state) if each.path[0] not in omitted]
        varied = any(each.seat is not None or isinstance(each.held, CellMap) for each in self.held)
        self.survey = survey(game) if varied else Survey(set(), [])
        users: dict[Any, set[int]] = {}
        for each in self.held:
            if each.seat is not None:
                users.setdefault(each.board, set()).add(each.seat)
        private = self.survey.private | contested(self.held)
        # Where each seat has a grid of a different shape, none is shared.
        private |= {board for board, seats in users.items() if len(seats) == 1 < len(users)}
        self.shared = set(users) - private if game.players > 1 else set()

    def home(self, holding: Holding) -> _Path:
        """The path of the group whose panel has the board that this lies on."""
        if holding.board in self.shared:
            return ()
        if holding.seat is not None:
            return holding.path[:2]
        return holding.home

    def boards(self, path: _Path) -> list[Part]:
        here = [each for each in self.held if self.home(each) == path]
        drawn = boards(here, self.game.players, self.survey.values, shared=not path)
        return drawn[0] if len(drawn) == 1 else [Panel("", each) for each in drawn]

    def parts(self, fields: Iterable[tuple[str, Any, _Path]], path: _Path) -> list[Part]:
        parts = [part for field in fields for part in self.field(*field)] + self.boards(path)
        parts = [part for part in parts if not isinstance(part, Panel) or part.parts]
        return sorted(
            parts, key=lambda p: [isinstance(p, kind) for kind in _KIND_ORDER].index(True)
        )

    def field(self, name: str, value: Any, path: _Path) -> list[Part]:
        if path in self.zones and self.zones[path].grouped:
            groups = [self.zone(f"#{n}", group, path) for n, group in enumerate(value)]
            return [Panel(name, groups) if groups else Counter(name, "none")]
        if path in self.zones:
            return [self.zone(name, value, path)]
        if is_held(value):
            return []  # it is on a board
        if not any(known[: len(path)] == path for known in self.zones):
            if _is_dice(name, value):
                return [_dice(name, value)]
            if len(path) == 1 and _is_sheets(value, self.game.players):
                keys = dict.fromkeys(key for sheet in value for key in sheet)
                head = ["", *(f"Seat {seat}" for seat in range(len(value)))]
                lines = [[word(k), *(_words(each.get(k, "·")) for each in value)] for k in keys]
                return [Panel(name, [Chart([head, *lines])], share=0.5)]
            if _is_matrix(value):
                rows = [[y, *map(_words, row)] for y, row in enumerate(value)]
                return [Panel(name, [Chart([["", *range(len(value[0]))], *rows])], share=0.5)]
            if _is_track(value) and len(value) != self.game.players:
                return [Panel(name, [_numbered(value)])]
            if _is_plain(value):
                return [Counter(name, _words(value))]
        if isinstance(value, Struct):
            return [Panel(name, self.parts(_fields(value, path), path))]
        if isinstance(value, dict):
            entries = [(word(key), each, (*path, key)) for key, each in value.items()]
            return [Panel(name, self.parts(entries, path))]
        by_seat = len(path) == 1 and len(value) == self.game.players
        if by_seat and all(
            is_held(v) or (isinstance(v, Struct) and not _is_plain(v)) for v in value
        ):
            return [self.area(seat, each, path) for seat, each in enumerate(value)]
        entries = [
            (f"seat {number}" if by_seat else str(number), each, (*path, number))
            for number, each in enumerate(value)
        ]
        return [Panel(name, self.parts(entries, path))]

    def area(self, seat: int, own: Any, path: _Path) -> Panel:
        title = f"Seat {seat}" + " (you)" * (seat == self.viewer)
        path = (*path, seat)
        parts = self.parts([] if is_held(own) else _fields(own, path), path)
        return Panel(title, parts, seat, share=0.5 if self.game.players > 1 else 1)

    def zone(self, name: str, value: Any, path: _Path) -> Part:
        pool = self.zones[path].pool
        if pool is None and _is_dice(name, value):
            return _dice(name, value)
        if pool is None or isinstance(value, Unseen) or value is None:
            return Counter(name, _words(value))
        items = value if isinstance(value, list) else [value]
        if path in self.hands:
            items = sorted(items, key=lambda item: _label_order(pool.labels[item]))
        cards = faces(self.game, pool, items)
        if not any(card.text or card.title for card in cards):
            return _listing(name, [card.name for card in cards], ordered=path not in self.hands)
        if {card.name for card in cards} == {name}:
            return replace(cards[0], count=len(cards))
        return Panel(name, [replace(card, count=count) for card, count in Tally(cards).items()])


def _listing(name: str, labels: list[str], *, ordered: bool) -> Counter:
    """A zone's items. A long pile with many alike is summed up, and keeps only its top in order."""
    tally = Tally(labels)
    if list(tally) == [name]:
        return Counter(name, f"x{len(labels)}")
    words, title = counted(labels, 3 if ordered else 2) or "none", name
    if ordered and sum(1 for _ in groupby(labels)) > max(LONG_PILE, len(tally)):
        top, labels = f"{labels[-1]} on top", sorted(labels, key=_label_order)
        words, title = f"{counted(labels, 2)}; {top}", f"{name}, with {top}"
    slips = tuple(_slip(label, len(list(run))) for label, run in groupby(labels))
    if not 0 < len(slips) <= MOST_CARDS:
        return Counter(name, words)
    return Spread(name, words, cards=slips, title=title)
