"""What a seat has been told lately: as sentences, and as cards if it was shown some."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import boardcore as bc
from boardcore.engine.inspection import event_count
from boardcore.interaction.action_sentences import deed
from boardcore.interaction.widgets import LogLine
from boardcore.render.default.card_faces import faces
from boardcore.render.model import Panel
from boardcore.render.names import named
from boardcore.render.replay.story import Narrator, StoryLine

MOST_SHOWN = 4


class Sentences(Narrator):
    """For a screen's log, where a replay's has arrows and colons."""

    def _moved(self, source: str, target: str, what: str, count: int) -> str:
        return f"{what} {'goes' if count == 1 else 'go'} from {source} to {target}"

    def _entry(self, event: bc.Event) -> StoryLine:
        if isinstance(event, bc.Played):
            return StoryLine("move", f"Seat {event.seat} {deed(self.game, event.action)}")
        zone = self.zones.get(event.zone) if isinstance(event, bc.Revealed) else None
        if isinstance(event, bc.Revealed) and zone and zone.owner is not None:
            items = self._items(event.zone, event.items)
            return StoryLine(
                "move", f"Seat {zone.owner} reveals {items} ({self._place(zone.field)})"
            )
        if isinstance(event, bc.Shown):
            return StoryLine(
                "move", f"{self._source(event)}: {self._items(event.zone, event.items)}"
            )
        return super()._entry(event)

    def _source(self, event: bc.Shown) -> str:
        order = ", topmost first" if event.places and len(event.items) > 1 else ""
        return f"Shown from {self._place(event.zone)}{order}"

    def panel(self, event: bc.Shown) -> Panel:
        pool = self.zones[event.zone].pool if event.zone in self.zones else None
        items = event.items if pool else [self._items(event.zone, [each]) for each in event.items]
        return Panel(self._source(event), faces(self.game, pool, items), share=0.5)


def just_shown(game: bc.Game[Any], new: list[bc.Event]) -> list[Panel]:
    """What the seat has just been shown, which a game's own picture may leave out."""
    shown = [event for event in new if type(event) is bc.Shown]
    return [_sentences(game).panel(event) for event in shown[-MOST_SHOWN:]]


def lines(
    game: bc.Game[Any], events: list[bc.Event], old: int, names: tuple[str, ...]
) -> list[LogLine]:
    """Each screen tells most of the same moves again, so each is put into words once."""
    cuts = sorted({0, old, *(n for n, e in enumerate(events) if type(e) is bc.Played)})
    told: list[LogLine] = []
    narrator, run = _sentences(game), tuple(events)
    for start, stop in pairwise([*cuts, len(events)]):
        arguments = narrator, run[start:stop], names, start >= old
        try:
            told += _lines(*arguments)
        except TypeError:  # a game's own event need not be hashable
            told += _lines.__wrapped__(*arguments)
    return told


_sentences = lru_cache(maxsize=512)(Sentences)


@lru_cache(maxsize=32768)
def _lines(
    narrator: Sentences, events: tuple[bc.Event, ...], names: tuple[str, ...], new: bool
) -> list[LogLine]:
    return [LogLine(kind=k, text=named(text, names), new=new) for k, text in narrator.tell(events)]


def latest(match: bc.Match[Any], seat: int | None, most: int) -> list[bc.Event]:
    return match.events(seat, max(0, event_count(match, seat) - most))


def count_old(events: list[bc.Event], seat: int | None) -> int:
    """How many there are up to the seat's own last action, and with it."""
    for number in reversed(range(len(events))):
        if type(event := events[number]) is bc.Played and event.seat == seat:
            return number + 1
    return 0
