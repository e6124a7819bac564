"""Which parts of a picture stand for which actions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import boardcore as bc
from boardcore.engine.schema.words import word
from boardcore.interaction.choices import is_name, mentions
from boardcore.interaction.drawing import DrawnPicture, key_of
from boardcore.interaction.targets import Bundle, Option, Target
from boardcore.interaction.widgets import Area
from boardcore.render.default.items import Die
from boardcore.render.lettering import clean
from boardcore.render.model import Board, Card, Layer, Panel, sites


class PartActions:
    def __init__(self, sheet: DrawnPicture, game: bc.Game[Any], seat: int, source: str) -> None:
        """`source` is the zone that the question chooses from, if it says."""
        self.sheet, self.game, self.seat = sheet, game, seat
        self.source = source.replace("_", " ").lower()
        self.areas: dict[str, Area] = {}
        self._by_name: dict[str, list[str]] = {}
        self._by_words: dict[str, list[str]] = {}
        for name, (part, _, _) in sheet.placed.items():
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
            elif isinstance(part, Card | Layer):
                self._by_name.setdefault(part.name, []).append(name)

    def _tie(self, name: str, actions: Any) -> None:
        for words in actions:
            self._by_words.setdefault(words, []).append(name)

    def of(self, option: Option, picked: Sequence[str] = ()) -> Iterator[tuple[str, Option, bool]]:
        """Each part's id, what it leads to, and whether the part can only mean that.

        `picked` are the parts that were clicked so far: a second six leads only to two sixes.
        """
        text = str(option)
        words = text.split(" ")
        starts = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
        told = dict.fromkeys(name for start in starts for name in self._by_words.get(start, ()))
        yield from ((name, option, True) for name in told)
        if not isinstance(option, bc.Action):
            yield from self._within(option, text.partition("…")[0], starts)
        placed, values = self.sheet.placed, list(mentions(option))
        several = [clean(word(value)) for among, value in values if isinstance(among, bc.Several)]
        named = [clean(word(value)) for among, value in values if is_name(among, value)]
        for label in dict.fromkeys([*named, *several]):
            names = self._likeliest(self._by_name.get(label, []))
            if label not in named:  # a bare number may be a die's face, but names no card
                names = [name for name in names if type(placed[name].part) is Die]
            if sum(name in picked for name in names) < max(1, several.count(label)):
                sure = not several and len({placed[name][1:] for name in names}) == 1
                yield from ((name, option, sure) for name in names)

    def _within(
        self, group: Target | Bundle, known: str, starts: list[str]
    ) -> Iterator[tuple[str, Option, bool]]:
        """A part may name one action of a group in full."""
        for text, names in self._by_words.items():
            if text.startswith(known) and text not in starts:
                with suppress(bc.IllegalAction):
                    if group.holds(action := self.game.parse_action(text)):
                        yield from ((name, action, True) for name in names)

    def _likeliest(self, names: list[str]) -> list[str]:
        """Of parts with one name: those in the zone asked about, or else those not of others."""
        placed = self.sheet.placed
        near = [name for name in names if placed[name].owner in (None, self.seat)]
        asked = [n for n in near if self.source and placed[n].panel.lower().startswith(self.source)]
        return asked or near or names
