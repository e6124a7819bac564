"""`Kinds`: what is printed on each kind of card or tile of a pool, and how many there are."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from boardcore.engine.schema.words import word
from boardcore.errors import RulesError
from boardcore.language.text import Text
from boardcore.support.messages import one_of, quoted
from boardcore.support.quick_bases import QuickDict, QuickSet

MOST_ITEMS = 100_000
WORDING = ("name", "title", "text")
"""The fields that say in words what a kind is."""


class Named(Protocol):
    @property
    def name(self) -> Any: ...


_K = TypeVar("_K", bound=Named)


class Selection(QuickSet[int]):
    """Some items of a pool, as `Kinds.where` gives them. `|`, `&` and `-` combine two."""

    def __or__(self, other: Any) -> "Selection":
        return Selection(super().__or__(other))

    def __and__(self, other: Any) -> "Selection":
        return Selection(super().__and__(other))

    def __sub__(self, other: Any) -> "Selection":
        return Selection(super().__sub__(other))


class Kinds(QuickDict[int, _K]):
    """The items of a pool: a dict from each copy's id to its kind. Keep it on the game.

    A kind is a frozen Struct of your own. Its `name` is its label, and `copies`, if it has that
    field, says how many there are. A card's face shows its `title`, `cost`, `suit` and `text`, and
    lists its other numbers and words. A hand is sorted in the order that the kinds are given.

    >>> from msgspec import Struct
    >>> class Card(Struct, frozen=True):
    ...     name: str
    ...     cost: int
    ...     copies: int = 1
    >>> cards = Kinds("cards", [Card("penny", 0, copies=3), Card("crown", 3, copies=2)])
    >>> list(cards), cards[4].cost, cards.of("crown")
    ([0, 1, 2, 3, 4], 3, [3, 4])
    """

    pool: str
    """The name that the zones' marks give the pool."""

    def __init__(self, pool: str, kinds: Iterable[_K] | Mapping[int, _K]) -> None:
        """Copies are numbered from 0. For ids of your own, give a dict from each to its kind."""
        if not isinstance(pool, str):
            raise RulesError('Kinds takes the pool\'s name first, as in Kinds("cards", [...])')
        self.pool = pool
        self._by_name: dict[Any, _K] = {}
        listed = list(kinds.values() if isinstance(kinds, Mapping) else kinds)
        for kind in listed:
            _check_kind(kind)
            if self._by_name.setdefault(kind.name, kind) != kind:
                raise RulesError(f"two kinds of pool {pool!r} are both named {quoted(kind.name)}")
        super().__init__(kinds if isinstance(kinds, Mapping) else enumerate(_copies(listed)))
        self._ids: dict[Any, list[int]] = {name: [] for name in self._by_name}
        for item, kind in self.items():
            self._ids[kind.name].append(item)

    def named(self, name: Any) -> _K:
        """The kind that has this name, as an action's field gives it."""
        if name not in self._by_name:
            raise RulesError(f"there is no {quoted(name)}: {one_of(name, self._by_name)}")
        return self._by_name[name]

    def of(self, name: Any) -> list[int]:
        """The ids of all copies of one kind, as a new list."""
        return list(self._ids[self.named(name).name])

    def where(self, test: Callable[[_K], object] | None = None, /, **wanted: Any) -> Selection:
        """The items whose kind passes `test` and has these properties, such as `suit="hearts"`."""

        def fits(kind: _K) -> bool:
            for name, value in wanted.items():
                if not hasattr(kind, name):
                    known = one_of(name, getattr(kind, "__struct_fields__", ()))
                    raise RulesError(f"{quoted(kind.name)} has no property {name!r}: {known}")
                if getattr(kind, name) != value:
                    return False
            return test is None or bool(test(kind))

        names = {name for name, kind in self._by_name.items() if fits(kind)}
        return Selection(item for item, kind in self.items() if kind.name in names)


def _check_kind(kind: object) -> None:
    if not (isinstance(kind, Struct) and kind.__struct_config__.frozen):
        raise RulesError(f"a kind is a msgspec Struct with frozen=True, not {quoted(kind)}")
    if not isinstance(getattr(kind, "name", None), int | str):
        raise RulesError(f"{type(kind).__name__} needs a `name`, which is a str or an int")


def _copies(kinds: list[_K]) -> list[_K]:
    items: list[_K] = []
    for kind in kinds:
        copies = getattr(kind, "copies", 1)
        if type(copies) is not int or copies < 0:
            raise RulesError(f"{quoted(kind.name)} cannot have {quoted(copies)} copies")
        if len(items) + copies > MOST_ITEMS:
            raise RulesError(f"a pool's kinds have at most {MOST_ITEMS:,} copies in all")
        items += [kind] * copies
    return items


def titles_of(kinds: Iterable[Any]) -> dict[Any, str]:
    """By name. A title that several kinds share, as a rank is, comes after the kind's suit."""
    by_name = {kind.name: kind for kind in kinds}
    titles = {name: getattr(kind, "title", None) or "" for name, kind in by_name.items()}
    times = Counter(titles.values())
    for name, title in titles.items():
        titles[name] = title if isinstance(title, str) else word(title)
        if title and times[title] > 1 and (suit := getattr(by_name[name], "suit", None)):
            titles[name] = Text("{suit} {title}", suit=word(suit), title=titles[name])
    return titles


def is_plain(value: object) -> bool:
    """Whether it is a number, a word, or some words: what a card can print."""
    if isinstance(value, tuple):
        return all(isinstance(each, str | Enum) for each in value)
    return isinstance(value, int | float | str | Enum)
