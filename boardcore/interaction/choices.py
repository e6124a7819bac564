"""A seat's legal actions, folded into a short menu: spots on a board become one entry."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec.structs import asdict

import boardcore as bc
from boardcore.engine.inspection import pools
from boardcore.engine.schema.annotations import field_types, unwrap
from boardcore.engine.schema.words import word
from boardcore.interaction.targets import Bundle, Option, Target, kind_of
from boardcore.render.lettering import clean
from boardcore.render.model import Card, Layer, Part, Picture, walk

SHORT_MENU = 7
LONG_MENU = 24


class MenuEntry(NamedTuple):
    """One line of a menu."""

    label: str
    leads_to: "Option | list[MenuEntry]"

    def holds(self, action: bc.Action) -> bool:
        if isinstance(self.leads_to, list):
            return any(choice.holds(action) for choice in self.leads_to)
        if isinstance(self.leads_to, Target | Bundle):
            return self.leads_to.holds(action)
        return self.leads_to == action


def listed(offered: Sequence[Option]) -> list[MenuEntry]:
    return _split([MenuEntry(clean(each), each) for each in offered])


def menu(offered: Sequence[Option], question: bc.Decision) -> list[MenuEntry]:
    """The question's own actions, with each kind of free action folded away if there are many."""
    kinds: dict[type[bc.Action], list[MenuEntry]] = {}
    for each in offered:
        kinds.setdefault(kind_of(each), []).append(MenuEntry(clean(each), each))
    choices: list[MenuEntry] = []
    for kind, alike in kinds.items():
        free = kind not in question.actions and len(offered) > SHORT_MENU
        choices += [_folded(alike)] if free else _split(alike)
    return choices


def _words(label: str) -> list[str]:
    return re.findall(r"[^ ,]+[ ,]*", label)


def shared_words(labels: Iterable[str]) -> list[str]:
    """The words that all of the labels begin with."""
    shared = []
    for column in zip(*map(_words, labels), strict=False):
        if len(set(column)) > 1:
            break
        shared.append(column[0])
    return shared


def _folded(choices: list[MenuEntry]) -> MenuEntry:
    if len(choices) == 1:
        return choices[0]
    start = "".join(shared_words(choice.label for choice in choices))
    return MenuEntry(f"{start}… ({len(choices)})", _split(choices))


def _split(choices: list[MenuEntry]) -> list[MenuEntry]:
    """A long list as a short one of lists, by the first word in which the labels differ."""
    if len(choices) <= LONG_MENU:
        return choices
    position = len(shared_words(choice.label for choice in choices))
    branches: dict[str, list[MenuEntry]] = {}
    for choice in choices:
        branches.setdefault("".join(_words(choice.label)[position : position + 1]), []).append(
            choice
        )
    return choices if len(branches) == 1 else [_folded(branch) for branch in branches.values()]


def mentions(option: object) -> Iterator[tuple[str | None, Any]]:
    """The items and the strings in an option's known fields, each with its pool if it has one."""
    for value, pool, several in _fields(option):
        for each in dict.fromkeys(value) if several else [value]:
            if pool or isinstance(each, str):
                yield pool, each


def handful(option: object) -> list[str]:
    """The name of each item in an option's `Several` fields."""
    return [clean(word(each)) for value, _, several in _fields(option) if several for each in value]


def _fields(option: object) -> list[tuple[Any, str | None, bool]]:
    if isinstance(option, bc.Action):
        fields = asdict(option)
    elif isinstance(option, Target | Bundle):
        fields = option.fields()
    else:
        return []
    kind = kind_of(option)
    return [(value, *_marked(kind, name)) for name, value in fields.items() if value is not ...]


@lru_cache(maxsize=1024)
def _marked(kind: type[bc.Action], field: str) -> tuple[str | None, bool]:
    marks = unwrap(field_types(kind)[field])[1]
    pool = next((m.pool for m in marks if isinstance(m, bc.Among) and m.pool), None)
    return pool, any(isinstance(mark, bc.Several) for mark in marks)


class MentionedParts:
    """Finds what the things that an action names look like, and what they do."""

    def __init__(self, game: bc.Game[Any], picture: Picture) -> None:
        self.game, self.picture = game, picture

    @cached_property
    def shown(self) -> dict[str, Card | Layer]:
        """The first part with each name."""
        parts, kinds = [part for part, _ in walk(self.picture.parts)], (Card, Layer)
        return {part.name: part for part in reversed(parts) if isinstance(part, kinds)}

    def parts(self, option: object) -> list[Part]:
        return [part for pool, value in mentions(option) for part in self._part(pool, value)]

    def _part(self, pool: str | None, value: Any) -> Iterator[Part]:
        if (name := clean(word(value))) in self.shown:
            yield self.shown[name]
        elif pool:
            labels = pools(self.game)[pool].labels
            item = next(item for item, label in labels.items() if label == value)
            if text := self.game.describe(pool, item):
                yield Card(word(value), text)

    def words(self, option: object) -> str:
        """What its cards do, if words alone can say it."""
        cards = [p for p in self.parts(option) if isinstance(p, Card) and p.diagram is None]
        return "; ".join(
            f"({c.corner}) " * bool(c.corner) + c.text for c in cards if c.text or c.corner
        )
