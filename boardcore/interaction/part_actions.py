"""Which parts of a picture stand for which actions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import boardcore as bc
from boardcore.engine.inspection import zones, zones_called
from boardcore.engine.schema.forms import Form
from boardcore.engine.schema.words import word
from boardcore.interaction.choices import is_name, mentions, text_of
from boardcore.interaction.drawing import DrawnPicture, key_of
from boardcore.interaction.targets import Bundle, Option, Target
from boardcore.interaction.widgets import Area
from boardcore.render.default.items import Die
from boardcore.render.lettering import clean
from boardcore.render.model import Board, Card, Layer, Panel, sites


class PartActions:
    def __init__(self, sheet: DrawnPicture, game: bc.Game[Any], seat: int, source: object) -> None:
        """`source` names the zone that the question chooses from, if it says."""
        self.sheet, self.game, self.seat = sheet, game, seat
        self.areas: dict[str, Area] = {}
        self._by_name: dict[str, list[str]] = {}
        self.tied: dict[str, list[str]] = {}
        """The ids of the parts that the game has tied to each action, or to its first words."""
        self._by_zone: dict[str, list[str]] = {}
        self._remembered: set[str] = set()
        for name, (part, owner, _, zone) in sheet.placed.items():
            if type(part) is Panel:
                continue
            if (actions := getattr(part, "actions", None)) is not None:
                self._tie(name, actions)
            elif isinstance(part, Board):
                for number, layer in enumerate(part.layers):
                    if layer.actions:
                        spots = list(dict.fromkeys(key_of(at[:2]) for at in sites(layer.cells)))
                        self.areas[f"{name}#{number}"] = Area(board=name, spots=spots)
                        self._tie(f"{name}#{number}", layer.actions)
            else:
                if isinstance(part, Card | Layer):
                    self._by_name.setdefault(part.name, []).append(name)
                for each in zones_called(game, zone):
                    if owner is None or each.owner in (None, owner):
                        self._by_zone.setdefault(each.name, []).append(name)
                        if not each.seen >> seat & 1:
                            self._remembered.add(name)
        self._asked = self._parts_of(source, {None, seat}) if isinstance(source, str) else []

    def _tie(self, name: str, actions: Any) -> None:
        for words in actions:
            self.tied.setdefault(words, []).append(name)

    def of(self, option: Option, picked: Sequence[str] = ()) -> Iterator[tuple[str, Option, bool]]:
        """Each part's id, what it leads to, and whether the part can only mean that.

        `picked` are the parts that were clicked so far: a second six leads only to two sixes.
        """
        text = text_of(option)
        starts = _starts(text)
        told = dict.fromkeys(name for start in starts for name in self.tied.get(start, ()))
        yield from ((name, option, True) for name in told)
        if not isinstance(option, bc.Action):
            yield from self._within(option, text.partition("…")[0], starts)
        values = list(mentions(option))
        several = any(isinstance(form.among, bc.Several) for form, _ in values)
        for names, clicks in self._meant(values):
            if sum(name in picked for name in names) < clicks:
                sure = not several and len({self.sheet.placed[name][1:] for name in names}) == 1
                yield from ((name, option, sure) for name in names)

    def _meant(self, values: list[tuple[Form, Any]]) -> Iterator[tuple[list[str], int]]:
        """For each thing that some fields name, the parts that show it and the clicks it takes."""
        owners = {None, self.seat, *(value for form, value in values if form.seat)}
        piles = {each: pile for each in values if (pile := self._pile(*each, owners)) is not None}
        in_piles = [name for pile in piles.values() for name in pile]
        found: set[str] = set()
        for form, value in dict.fromkeys(each for each in values if each not in piles):
            names, among = self._by_name.get(clean(word(value)), []), form.among
            if among and among.zone:
                names = [name for name in self._parts_of(among.zone, owners) if name in names]
            elif not is_name(form, value):  # a bare number may be a die's face, but names no card
                dice = [name for name in names if type(self.sheet.placed[name].part) is Die]
                names = dice if isinstance(among, bc.Several) else []
            names = [name for name in names if name in in_piles] or self._likeliest(names)
            found.update(names)
            yield names, values.count((form, value))
        # A click on an item of a pile has said which pile it is. Its other items mean other moves.
        yield from ((pile, 1) for pile in piles.values() if found.isdisjoint(pile))

    def _pile(self, form: Form, value: Any, owners: set[int | None]) -> list[str] | None:
        """The parts of the one zone that a value is the key of; None if it is no key."""
        among = form.among
        if not (among and among.zone) or among.pool:
            return None
        if form.seat:
            return self._parts_of(among.zone, {value})
        if _is_group(self.game, among.zone):
            return self._parts_of(f"{among.zone}[{word(value)}]", owners)
        return None

    def _parts_of(self, zone: str, owners: set[int | None]) -> list[str]:
        wanted = (each.name for each in zones_called(self.game, zone) if each.owner in owners)
        return [name for each in wanted for name in self._by_zone.get(each, ())]

    def _within(
        self, group: Target | Bundle, known: str, starts: list[str]
    ) -> Iterator[tuple[str, Option, bool]]:
        """A part may name one action of a group in full."""
        for text, names in self.tied.items():
            if text.startswith(known) and text not in starts:
                with suppress(bc.IllegalAction):
                    if group.holds(action := self.game.parse_action(text)):
                        yield from ((name, action, True) for name in names)

    def _likeliest(self, names: list[str]) -> list[str]:
        """Of parts with one name: those in the zone asked about, or else those not of others.

        Among those, an item in sight comes before a line of a board's key, or a remembered item.
        """
        near = [name for name in names if self.sheet.placed[name].owner in (None, self.seat)]
        items = [name for name in near if self.sheet.placed[name].zone]
        in_sight = [name for name in items if name not in self._remembered]
        return [name for name in near if name in self._asked] or in_sight or items or near or names


@lru_cache(maxsize=16384)
def _starts(text: str) -> list[str]:
    words = text.split(" ")
    return [" ".join(words[:count]) for count in range(1, len(words) + 1)]


@lru_cache(maxsize=1024)
def _is_group(game: bc.Game[Any], name: str) -> bool:
    """Whether it is a list or a dict of zones."""
    return any(zone.field.startswith(f"{name}[") for zone in zones(game))
