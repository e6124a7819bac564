"""What a seat has been told lately: as sentences, and as cards if it was shown some."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import astuple, replace

import boardcore as bc
from boardcore.engine.inspection import pools
from boardcore.engine.schema.board_fields import board_fields
from boardcore.engine.schema.boards import CELL, SIDE, SPOT
from boardcore.engine.schema.words import word
from boardcore.grid import Graph
from boardcore.interaction.drawing import DrawnPicture, PlacedPart, drawn_alone, key_of
from boardcore.interaction.widgets import Area, Drawing, LogLine
from boardcore.language.voice import Voice
from boardcore.render.default.card_faces import face, faces
from boardcore.render.default.items import Slip
from boardcore.render.icons import Icon
from boardcore.render.lettering import clean
from boardcore.render.model import Board, Card, Layer, Panel, Part, Site, Tile
from boardcore.render.replay.story import Story, StoryPassage, event_words
from boardcore.support.messages import blame

MOST_SHOWN = 4
MOST_PICTURES = 3
"""For one line."""
MOST_KEPT = 12_000
_MOST_SHOWINGS = 8


class _MovedItem(NamedTuple):
    """Something that a move has moved."""

    pool: str
    item: Any
    name: str
    owner: int | None
    """Of the zone that it went to."""


class _PlayedSpot(NamedTuple):
    """Where an action was played."""

    site: Site
    is_graph: bool
    owners: tuple[int | None, ...]
    """Whose board that may be, the likeliest first."""


class _ToldPassage:
    """A passage in one voice. Each screen tells most of the same moves again, so these are kept."""

    def __init__(self, story: Story, passage: StoryPassage, voice: Voice) -> None:
        game, said = story.match.game, story.lines(passage)
        self.at = [at for at, _, _ in said]
        self.old = [LogLine(kind=kind, text=clean(voice(text))) for _, kind, text in said]
        self.items: list[_MovedItem] = []
        self.spots: list[_PlayedSpot] = []
        self.pictures: dict[str, Drawing] = {}
        self.icons: dict[Icon | None, None] = {}
        if passage.seat is not None:
            self.items = list(dict.fromkeys(_items(game, story.own_events(passage))))
            self.spots = [s for _, a in passage.answers for s in _spots(game, passage.seat, a)]
            for pool, item, name, _ in _pictured(self.items, passage):
                if len(self.pictures) < MOST_PICTURES and (part := _picture(game, pool, item)):
                    self.pictures[f"{pool}/{name}"], icons = drawn_alone(voice, part)
                    self.icons |= icons
            self.old[0] = replace(self.old[0], seat=passage.seat, pictures=list(self.pictures))
        self.names = [(item.name, item.owner) for item in self.items]
        self.shown: dict[object, list[LogLine]] = {}
        """Its lines in the pictures that it was last shown with."""

    def lines(self, first: int, places: list[Area]) -> list[LogLine]:
        """Those that tell its events from `first` on are new."""
        pairs = zip(self.old, self.at, strict=True)
        lines = [line if at < first else replace(line, new=True) for line, at in pairs]
        return [replace(lines[0], places=places), *lines[1:]] if places else lines


_kept: list[dict[object, _ToldPassage]] = [{}, {}]
"""Those of late, and those before. What is still being told moves up, and so is never dropped."""


def _told(story: Story, passage: StoryPassage, voice: Voice) -> _ToldPassage:
    if passage.seat is not None and passage.mark is None:
        return _ToldPassage(story, passage, voice)
    key = story.match.game, passage.mark, story.events[passage.start : passage.stop], voice
    recent, older = _kept
    try:
        told = recent.get(key)
    except TypeError:  # a game's own event need not be hashable
        return _ToldPassage(story, passage, voice)
    if told is None:
        told = recent[key] = older.get(key) or _ToldPassage(story, passage, voice)
        if len(recent) >= MOST_KEPT:
            _kept[:] = {}, recent
    return told


class Log:
    """The lines of a story, each move with its pictures and its places in the present picture."""

    def __init__(self, story: Story, old: int, sheet: DrawnPicture) -> None:
        """`old` is how many of the story's events are not new."""
        self.sheet = sheet
        self.lines: list[LogLine] = []
        self.pictures: dict[str, Drawing] = {}
        self._boards, self._named = sheet.index(_board_key), sheet.index(_name_key)
        for passage in story.passages:
            told = _told(story, passage, sheet.voice)
            first = 0 if old <= passage.start else min(old, passage.stop) - passage.start
            # It is all that the places rest on, and is far quicker to find.
            key = first, *map(self._named.get, told.names), *map(self._board_of, told.spots)
            if (lines := told.shown.get(key)) is None:
                if len(told.shown) >= _MOST_SHOWINGS:
                    told.shown.clear()
                lines = told.shown[key] = told.lines(first, self._places(told))
            self.lines += lines
            if told.pictures:
                self.pictures.update(told.pictures)
                sheet.icons.update(told.icons)

    def _places(self, told: _ToldPassage) -> list[Area]:
        moved = tuple(item.name for item in told.items)
        boards = ((self._board_of(spot), spot.site) for spot in told.spots)
        places = [_area(*found, site, moved) for found, site in boards if found]
        if not places:
            ids = dict.fromkeys(map(self._named.get, told.names))
            places = [Area(board=name, spots=[]) for name in ids if name]
        return places

    def _board_of(self, spot: _PlayedSpot) -> tuple[str, Any] | None:
        for owner in spot.owners:
            if name := self._boards.get((owner, spot.is_graph)):
                return name, self.sheet.placed[name].part
        return None


def _board_key(name: str, placed: PlacedPart) -> tuple[int | None, bool] | None:
    """An owner may have one on cells, and one on a graph."""
    if name.startswith("board/") and isinstance(placed.part, Board):
        return placed.owner, isinstance(placed.part.grid, Graph)
    return None


def _name_key(name: str, placed: PlacedPart) -> tuple[str, int | None] | None:
    return (placed.part.name, placed.owner) if isinstance(placed.part, (Card, Layer)) else None


@lru_cache(maxsize=4096)
def _area(name: str, board: Board, site: Site, moved: tuple[str, ...]) -> Area:
    """A tile that was moved is played at the corner of its box, and all of its cells are meant."""
    for layer in board.layers:
        if isinstance(layer, Tile) and layer.name in moved and isinstance(layer.cells, tuple):
            corner = tuple(min(axis) for axis in zip(*layer.cells, strict=True))
            if corner == site:
                return Area(board=name, spots=list(map(key_of, layer.cells)))
    return Area(board=name, spots=[key_of(site)])


def _items(game: bc.Game[Any], events: Sequence[bc.Event]) -> Iterator[_MovedItem]:
    """Where each came to rest, in the order that they were first moved."""
    zones, last = event_words(game).zones, {}
    for event in events:
        if type(event) is bc.Moved and (zone := zones.get(event.target)) and (pool := zone.pool):
            for item in event.items or ():
                if item in pool.labels:
                    name = clean(word(pool.labels[item]))
                    last[pool.name, item] = _MovedItem(pool.name, item, name, zone.owner)
    return iter(last.values())


def _pictured(items: list[_MovedItem], passage: StoryPassage) -> list[_MovedItem]:
    """If the move names some items of a pool, not the others, such as the cards that it left."""
    values = {word(value) for _, action in passage.answers for value in astuple(action)}
    pools = {item.pool for item in items if item.name in values}
    return [item for item in items if item.name in values or item.pool not in pools]


def _spots(game: bc.Game[Any], seat: int, action: bc.Action) -> Iterator[_PlayedSpot]:
    for field in board_fields(type(action)):
        value, whose = field.value(action), field.on.whose if field.on else None
        owners: tuple[int | None, ...] = (seat, None)
        if whose is bc.OTHERS:
            owners = (1 - seat, None) if game.players == 2 else (None,)
        elif isinstance(whose, str):
            owners = (getattr(action, whose, None), None)
        if value is None or field.member is SIDE:
            continue
        if field.member in (CELL, SPOT) or field.member.name == "part":
            yield _PlayedSpot(tuple(value[:2]), False, owners)
        else:
            yield _PlayedSpot((field.member.name, value), True, owners)


@lru_cache(maxsize=8192)
def _picture(game: bc.Game[Any], pool: str, item: Any) -> Part | None:
    """A bare name needs no picture."""
    try:
        own: Part | None = game.item_picture(pool, item)
    except Exception as error:
        raise blame(game.name, error) from error
    if own is not None:
        return own
    card = face(game, pools(game)[pool], item)
    return None if type(card) is Slip and not card.corner else card


def just_shown(game: bc.Game[Any], new: Sequence[bc.Event]) -> list[Panel]:
    """What the seat has just been shown, which a game's own picture may leave out."""
    words, panels = event_words(game), []
    for event in [event for event in new if type(event) is bc.Shown][-MOST_SHOWN:]:
        pool = words.zones[event.zone].pool if event.zone in words.zones else None
        items = event.items if pool else [words.items(event.zone, [each]) for each in event.items]
        panels.append(Panel(words.source(event), faces(game, pool, items), share=0.5))
    return panels


def count_old(events: list[bc.Event], seat: int | None) -> int:
    """How many there are up to the seat's own last action, and with it."""
    for number in reversed(range(len(events))):
        if type(event := events[number]) is bc.Played and event.seat == seat:
            return number + 1
    return 0


def own_last_action(story: Story, seat: int | None) -> int:
    """The same, but for the passes in windows, which the seat may never have been shown."""
    own = (p for p in reversed(story.passages) if p.seat is not None and p.seat == seat)
    return next((passage.last_action + 1 for passage in own), 0)
