"""Events other than actions, as sentences."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import zones
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.phrases import (
    KEYED,
    UNSEEN,
    declared,
    filled,
    is_bookkeeping,
    names_seats,
    phrase,
    title_or_word,
)
from boardcore.engine.schema.words import word
from boardcore.language.text import COMMA
from boardcore.render.compose import ROUND
from boardcore.render.lettering import counted
from boardcore.render.likeness import name_for
from boardcore.render.secret_values import entry_form, value_in_words


def zone_in_words(field: str) -> str:
    return re.sub(r"[_.\[]", " ", field.replace("]", ""))


def event_template(event: type[bc.Event]) -> str:
    """Its own text, or else its name."""
    name = str(event.__struct_config__.tag).replace("-", " ").replace("_", " ")
    return declared(event, "text") or name.capitalize()


class EventWords:
    """Puts one game's events into words."""

    def __init__(self, game: bc.Game[Any]) -> None:
        self.game, self.zones = game, {zone.name: zone for zone in zones(game)}
        self._places = {name: self._place(name) for name in self.zones}
        self._moves = lru_cache(maxsize=4096)(self._moved)

    def sentence(self, event: bc.Event) -> str:
        match event:
            case bc.Began(name, count):
                return Text.capital(ROUND.format(phase=name, count=count) if count else name)
            case bc.Started(effect, None):
                return effect
            case bc.Started(effect, int(seat)):
                return Text("{who} carries out {effect}", who=Text.seat(seat), effect=effect)
            case bc.Rolled():
                return self._rolled(event)
            case bc.Shuffled(zone):
                return Text("{zone} is shuffled", zone=self.place(zone))
            case bc.Revealed():
                return self._revealed(event)
            case bc.Shown(zone, items):
                return KEYED.format(name=self.source(event), value=self.items(zone, items))
            case bc.RuledOut(zone, items) | bc.Disclosed(zone, items):
                template, what = self._holding(zone, items, some=isinstance(event, bc.Disclosed))
                return template.format(zone=self.place(zone), what=what)
        cls, form = type(event), form_of(type(event))
        if cls.__str__ is not bc.Event.__str__:
            return event.__str__()
        if declared(cls, "text"):
            return filled(cls.text, cls, asdict(event), self.game)
        if all(map(is_bookkeeping, form.fields.values())):
            return event_template(cls)
        return KEYED.format(name=event_template(cls), value=phrase(form, event, self.game))

    def moved(self, moves: Sequence[bc.Moved]) -> str:
        """Some moves between the same two zones; nothing if they moved nothing."""
        try:
            return self._moves(tuple(moves))
        except TypeError:  # A secret value need not be hashable.
            return self._moved(moves)

    def _moved(self, moves: Sequence[bc.Moved]) -> str:
        source, count = moves[0].source, sum(move.count for move in moves)
        seen = [item for move in moves for item in move.items or ()]
        what = [self.items(source, seen)] if seen else []
        if count > len(seen):
            what.append(UNSEEN.format(n=count - len(seen)))
        words = Text("{what} goes from {source} to {target}", "{what} go from {source} to {target}")
        ends = {"source": self.place(source), "target": self.place(moves[0].target)}
        return words.format(what=COMMA.join(what), n=count, **ends) if count else ""

    def source(self, event: bc.Shown) -> str:
        if event.places and len(event.items) > 1:
            return Text("Shown from {zone}, topmost first", zone=self.place(event.zone))
        return Text("Shown from {zone}", zone=self.place(event.zone))

    def _rolled(self, event: bc.Rolled) -> str:
        faces = Text("{n} die unseen", "{n} dice unseen", n=event.count)
        if event.faces is not None:
            faces = COMMA.join(map(word, event.faces))
        if event.seat is None:
            return Text("Rolled: {faces}", faces=faces)
        return Text("{who} rolls {faces}", who=Text.seat(event.seat), faces=faces)

    def _revealed(self, event: bc.Revealed) -> str:
        zone, items = self.zones.get(event.zone), self.items(event.zone, event.items)
        if zone is None or zone.owner is None:
            return Text("{zone} shows {items}", zone=self.place(event.zone), items=items)
        words = Text("{who} reveals {items} ({zone})")
        return words.format(who=Text.seat(zone.owner), items=items, zone=zone_in_words(zone.field))

    def place(self, name: str) -> str:
        return self._places.get(name) or self._place(name)

    def _place(self, name: str) -> str:
        zone = self.zones.get(name)  # a migrated save's events may name zones and items of old
        if zone is None or zone.owner is None:
            return zone_in_words(name)
        return Text("{who}'s {zone}", who=Text.seat(zone.owner), zone=zone_in_words(zone.field))

    def items(self, name: str, items: Iterable[Any]) -> str:
        zone, game = self.zones.get(name), self.game
        if zone and not zone.pool:
            words = [value_in_words(game, zone, item) for item in items]
            if len(words) > 1:  # a set of cells has commas and spaces of its own
                words = [Text("({words})", words=each) if "," in each else each for each in words]
        elif zone and names_seats(entry_form(game, zone)):
            words = [Text.seat(item) for item in items]
        else:
            pool = zone.pool.name if zone and zone.pool else None
            words = [title_or_word(game, label, pool) for label in self._labels(name, items)]
        return counted(words) or Text("nothing")

    def _labels(self, name: str, items: Iterable[Any]) -> list[Any]:
        pool = self.zones[name].pool if name in self.zones else None
        return [pool.labels.get(item, item) if pool else item for item in items]

    def _holding(self, name: str, items: Iterable[Any], *, some: bool) -> tuple[Text, str]:
        """That a zone has some of these items, or none: a template, and `what` it says so of."""
        zone = self.zones.get(name)
        asked = dict(zip(self._labels(name, items), items, strict=True))
        pool, single = (zone.pool, zone.single) if zone else (None, False)
        sort = name_for(self.game, pool, asked) if pool and len(asked) > 1 else None
        what = sort or self.items(name, asked.values())
        it_is, one_of = Text("{zone} is {what}"), Text("{zone} is one of {what}")
        if pool and not (some or sort) and len(asked) > 1:
            left = {label: item for item, label in pool.labels.items() if label not in asked}
            other_sort = name_for(self.game, pool, left)
            if other_sort or 0 < len(left) < len(asked):
                rest = other_sort or self.items(name, left.values())
                if not single:
                    return Text("{zone} holds nothing but {what}"), rest
                return one_of if len(left) > 1 and not other_sort else it_is, rest
        if len(asked) != 1 and not sort:
            if single:
                return one_of if some else Text("{zone} is none of {what}"), what
            if some:
                return Text("{zone} holds one of {what}"), what
            return Text("{zone} holds none of {what}"), what
        if single:
            return it_is if some else Text("{zone} is not {what}"), what
        if not some:
            return Text("{zone} holds no {what}"), what
        return Text("{zone} holds some {what}") if sort else Text("{zone} holds {what}"), what
