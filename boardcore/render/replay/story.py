"""A match told in words and in steps, as one viewer saw it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, Literal, NamedTuple

from boardcore import (
    Began,
    Disclosed,
    Event,
    Game,
    Match,
    Moved,
    Played,
    Revealed,
    Rolled,
    RuledOut,
    Shown,
    Shuffled,
    Started,
    View,
)
from boardcore.engine.inspection import zones
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.phrases import is_bookkeeping, names_seats, phrase
from boardcore.engine.schema.words import word
from boardcore.render.lettering import clean, counted
from boardcore.render.likeness import name_for
from boardcore.render.names import spoken
from boardcore.render.secret_values import entry_form, value_in_words

INDENTS = {"round": "", "phase": "  ", "move": "    ", "detail": "        "}


class StoryLine(NamedTuple):
    """One line of the log."""

    kind: Literal["round", "phase", "move", "detail"]
    text: str


class ReplayStep(NamedTuple):
    """What happened, and the view after it."""

    entries: list[StoryLine]
    view: View[Any]


class Narrator:
    """Puts one game's events into words."""

    def __init__(self, game: Game[Any]) -> None:
        self.zones = {zone.name: zone for zone in zones(game)}
        self.game = game

    def tell(self, events: Iterable[Event]) -> list[StoryLine]:
        entries: list[StoryLine] = []
        played = None
        for route, run in groupby(events, _route):
            if route is None:
                for event in run:
                    entry = self._entry(event)
                    entries.append(
                        StoryLine("detail", entry.text) if _echoes(event, played) else entry
                    )
                    played = event if isinstance(event, Played) else None
                continue
            moves = [event for event in run if isinstance(event, Moved)]
            count = sum(move.count for move in moves)
            seen = [item for move in moves for item in move.items or ()]
            what = [self._items(route[0], seen)] if seen else []
            if count > len(seen):
                what.append(f"{count - len(seen)} unseen")
            if count:
                text = self._moved(
                    self._place(route[0]), self._place(route[1]), ", ".join(what), count
                )
                entries.append(StoryLine("detail", text))
        return [StoryLine(kind, clean(text)) for kind, text in entries]

    def _moved(self, source: str, target: str, what: str, count: int) -> str:
        return f"{source} → {target}: {what}"

    def _entry(self, event: Event) -> StoryLine:
        match event:
            case Began(name, count):
                name = name[:1].upper() + name[1:]
                return (
                    StoryLine("phase", name)
                    if count is None
                    else StoryLine("round", f"{name} {count}")
                )
            case Played(seat, action):
                return StoryLine("move", f"Seat {seat}: {spoken(action)}")
            case Started(effect, seat):
                return StoryLine(
                    "move", effect if seat is None else f"Seat {seat} carries out {effect}"
                )
            case Rolled(seat, count, faces):
                dice = f"{count} {'die' if count == 1 else 'dice'} unseen"
                what = dice if faces is None else ", ".join(map(word, faces))
                text = f"Rolled: {what}" if seat is None else f"Seat {seat} rolls {what}"
                return StoryLine("move", text)
            case Shuffled(zone):
                return StoryLine("detail", f"{self._place(zone)} is shuffled")
            case Revealed(zone, items):
                return StoryLine("move", f"{self._place(zone)} shows {self._items(zone, items)}")
            case Shown(zone, items, places):
                where = f", at place {', '.join(map(str, places))}" if places else ""
                return StoryLine(
                    "move", f"{self._place(zone)} has {self._items(zone, items)}{where}"
                )
            case RuledOut(zone, items) | Disclosed(zone, items):
                holds = self._holding(zone, items, some=isinstance(event, Disclosed))
                return StoryLine("detail", f"{self._place(zone)} {holds}")
        if type(event).__str__ is not Event.__str__:
            return StoryLine("move", str(event))
        name = str(event.__struct_config__.tag).replace("-", " ").replace("_", " ").capitalize()
        form = form_of(type(event))
        told = not all(map(is_bookkeeping, form.fields.values()))
        return StoryLine("move", f"{name}: {phrase(form, event)}" if told else name)

    def _place(self, name: str) -> str:
        zone = self.zones.get(name)  # a migrated save's events may name zones and items of old
        if zone is not None and zone.owner is not None:
            name = f"seat {zone.owner}'s {zone.field}"
        return re.sub(r"[_.\[]", " ", name.replace("]", ""))

    def _items(self, name: str, items: Iterable[Any]) -> str:
        zone = self.zones.get(name)
        if zone and not zone.pool:
            words = [value_in_words(self.game, zone, item) for item in items]
            if len(words) > 1:  # a set of cells has commas and spaces of its own
                words = [f"({each})" if "," in each else each for each in words]
        elif zone and names_seats(entry_form(self.game, zone)):
            words = [f"seat {item}" for item in items]
        else:
            words = [word(label) for label in self._labels(name, items)]
        return counted(words) or "nothing"

    def _labels(self, name: str, items: Iterable[Any]) -> list[Any]:
        pool = self.zones[name].pool if name in self.zones else None
        return [pool.labels.get(item, item) if pool else item for item in items]

    def _holding(self, name: str, items: Iterable[Any], *, some: bool) -> str:
        """That a zone has some of these items, or none: `holds no hearts`, `is red`."""
        zone = self.zones.get(name)
        asked = dict(zip(self._labels(name, items), items, strict=True))
        pool, single = (zone.pool, zone.single) if zone else (None, False)
        sort = name_for(self.game, pool, asked) if pool and len(asked) > 1 else None
        what = sort or self._items(name, asked.values())
        if pool and not (some or sort) and len(asked) > 1:
            left = {label: item for item, label in pool.labels.items() if label not in asked}
            other_sort = name_for(self.game, pool, left)
            if other_sort or 0 < len(left) < len(asked):
                rest = other_sort or self._items(name, left.values())
                several = "is one of" if len(left) > 1 and not other_sort else "is"
                return f"{several if single else 'holds nothing but'} {rest}"
        if len(asked) != 1 and not sort:
            return f"{'is' if single else 'holds'} {'one' if some else 'none'} of {what}"
        if single:
            return f"is {what}" if some else f"is not {what}"
        if not some:
            return f"holds no {what}"
        return f"holds some {what}" if sort else f"holds {what}"


def _echoes(event: Event, played: Played | None) -> bool:
    """Whether an effect starts that the action just before has named, as in `visit inn`."""
    if not isinstance(event, Started) or played is None or played.seat != event.seat:
        return False
    return event.effect in str(played.action).split()


def _route(event: Event) -> tuple[str, str] | None:
    return (event.source, event.target) if isinstance(event, Moved) else None


def steps(match: Match[Any], seat: int | None, *, sealed: bool = False) -> Iterator[ReplayStep]:
    """The match from its start, as `seat` knew it; with `sealed`, with everyone's sealed actions.

    A step ends only when the public sees a change, so the steps betray neither how many sealed
    actions the others played nor in which order the seats answered.
    """
    narrator = Narrator(match.game)
    replay = match.rewound(0)
    told = public = 0
    secret: list[Event] = []

    def step() -> ReplayStep:
        nonlocal told
        events = replay.events(seat, told)
        told += len(events)
        entries = narrator.tell([*secret, *events])
        secret.clear()
        return ReplayStep(entries, replay.view(seat))

    public, before = len(replay.events(None)), replay.view(None)
    yield step()
    for actor, action in match.history:
        replay.play(actor, action)
        news, after = replay.events(None, public), replay.view(None)
        if sealed and actor != seat and news[:1] != [Played(actor, action)]:
            secret.append(Played(actor, action))
        if news or after != before:
            public, before = public + len(news), after
            yield step()
    if secret or replay.events(seat, told):
        yield step()
