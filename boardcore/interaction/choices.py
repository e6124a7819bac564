"""A seat's legal actions, folded into a short menu: spots on a board become one entry."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import boardcore as bc
from boardcore.engine.inspection import pools
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.words import word
from boardcore.interaction.targets import Bundle, Option, Target, fields_of, kind_of
from boardcore.language.text import SEMICOLON
from boardcore.render.default.card_faces import face
from boardcore.render.lettering import clean
from boardcore.render.model import Card, Layer, Part, Picture, walk

SHORT_MENU = 7
LONG_MENU = 24


class MenuEntry(NamedTuple):
    """One line of a menu."""

    text: str
    """Its actions' text, by which entries are folded alike in every language."""
    leads_to: "Option | list[MenuEntry]"

    def holds(self, action: bc.Action) -> bool:
        if isinstance(self.leads_to, list):
            return any(choice.holds(action) for choice in self.leads_to)
        if isinstance(self.leads_to, Target | Bundle):
            return self.leads_to.holds(action)
        return self.leads_to == action


def text_of(option: Option) -> str:
    return _text_of(option) if isinstance(option, bc.Action) else str(option)


_text_of = lru_cache(maxsize=16384)(str)


def listed(offered: Sequence[Option]) -> list[MenuEntry]:
    return _split([MenuEntry(text_of(each), each) for each in offered])


def menu(offered: Sequence[Option], question: bc.Decision) -> list[MenuEntry]:
    """The question's own actions, with each kind of free action folded away if there are many."""
    kinds: dict[type[bc.Action], list[MenuEntry]] = {}
    for each in offered:
        kinds.setdefault(kind_of(each), []).append(MenuEntry(text_of(each), each))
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
    return MenuEntry("".join(shared_words(choice.text for choice in choices)), _split(choices))


def _split(choices: list[MenuEntry]) -> list[MenuEntry]:
    """A long list as a short one of lists, by the first word in which the texts differ."""
    if len(choices) <= LONG_MENU:
        return choices
    position = len(shared_words(choice.text for choice in choices))
    branches: dict[str, list[MenuEntry]] = {}
    for choice in choices:
        branches.setdefault("".join(_words(choice.text)[position : position + 1]), []).append(
            choice
        )
    return choices if len(branches) == 1 else [_folded(branch) for branch in branches.values()]


def mentions(option: object) -> Sequence[tuple[Form, Any]]:
    """Each value in an option's known fields, with the field's form."""
    return _mentioned_by(option) if isinstance(option, bc.Action) else list(_mentions(option))


@lru_cache(maxsize=16384)
def _mentioned_by(action: bc.Action) -> Sequence[tuple[Form, Any]]:
    return list(_mentions(action))


def _mentions(option: object) -> Iterator[tuple[Form, Any]]:
    if isinstance(option, Option):
        forms = form_of(kind_of(option)).fields
        for name, value in fields_of(option).items():
            if value is not ...:
                for each in value if isinstance(forms[name].among, bc.Several) else [value]:
                    yield forms[name], each


def is_name(form: Form, value: object) -> bool:
    """Whether a value may be the name of a part. A number is only if it is an item's label."""
    return isinstance(value, str) or bool(form.among and form.among.pool)


class MentionedParts:
    """Finds what the things that an action names look like, and what they do."""

    def __init__(self, game: bc.Game[Any], picture: Picture) -> None:
        self.game, self.picture = game, picture
        self._known: dict[bc.Action, list[Part]] = {}

    @cached_property
    def shown(self) -> dict[str, Card | Layer]:
        """The first part with each name."""
        found: dict[str, Card | Layer] = {}
        for part in reversed(self.picture.parts):
            found.update(_named_in(part))
        return found

    def parts(self, option: object) -> list[Part]:
        if not isinstance(option, bc.Action):
            return self._parts(option)
        if option not in self._known:
            self._known[option] = self._parts(option)
        return self._known[option]

    def _parts(self, option: object) -> list[Part]:
        named = [each for each in dict.fromkeys(mentions(option)) if is_name(*each)]
        return [part for form, value in named for part in self._part(form.among, value)]

    def _part(self, among: bc.Among | None, value: Any) -> Iterator[Part]:
        if (name := clean(word(value))) in self.shown:
            yield self.shown[name]
        elif among and among.pool:
            pool = pools(self.game)[among.pool]
            item = next(item for item, label in pool.labels.items() if label == value)
            if type(card := face(self.game, pool, item)) is Card:
                yield card

    def words(self, option: object) -> str:
        """What its cards do, if words alone can say it."""
        return _in_words(tuple(self.parts(option)))


@lru_cache(maxsize=4096)
def _named_in(outer: Part) -> dict[str, Card | Layer]:
    parts = [part for part, _ in walk([outer])]
    return {part.name: part for part in reversed(parts) if isinstance(part, (Card, Layer))}


@lru_cache(maxsize=4096)
def _in_words(parts: tuple[Part, ...]) -> str:
    cards = [part for part in parts if type(part) is Card and part.diagram is None]
    priced = bc.Text("({corner}) {text}")
    said = (priced.format(corner=c.corner, text=c.text) if c.corner else c.text for c in cards)
    return SEMICOLON.join(filter(None, said))
