"""The scripted generator: it answers draws from facts, and stops at the first that it cannot.

A draw is known by how many came before it in the move, so a fact holds however often the move is
run again, and in whatever order the facts were found.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import count, pairwise
from typing import Any, NamedTuple, NoReturn

from boardcore.engine.rng import Rng
from boardcore.engine.schema.zones import in_order
from boardcore.engine.unknowns import FRACTIONS, UnknownFraction, UnknownItem

MOST_OUTCOMES = 256
"""A draw with more is made in stages, each of which narrows the range."""

DrawKey = tuple[int | str, Any]
"""The number of a draw and, in a shuffle, a place in the list; or a choice among equal copies."""
Facts = Mapping[DrawKey, Any]
"""For a place in a shuffled list, its item; for a number, a range that it is known to be in."""
Distinct = tuple[Any, ...]
"""The distinct items of a shuffle, sorted. An item's place here is its number as an outcome."""


class DrawOutcome(NamedTuple):
    weight: int
    text: str
    fact: Any


class Draw(NamedTuple):
    """What the rules need to know next."""

    key: DrawKey
    outcomes: dict[int, DrawOutcome]


class DrawNeeded(BaseException):
    """Not an `Exception`, so that it passes the handlers of the rules and of the engine."""


def _plain(items: Iterable[Any]) -> bool:
    """Whether equal ones cannot be told apart, and no rule would test one with `is`."""
    return {*map(type, items)} <= {int, str}


class ShuffledList:
    """A shuffled list, in which the places that no fact has settled are open."""

    def __init__(
        self, script: "DrawScript", number: int, items: list[Any], kinds: Distinct
    ) -> None:
        self.script, self.number = script, number
        self.kinds = kinds or tuple(in_order(set(items)))
        known = {place: item for (n, place), item in script.facts.items() if n == number}
        self.left = list((Counter(in_order(items)) - Counter(known.values())).elements())
        rest = iter(self.left)
        self.items = [known[i] if i in known else next(rest) for i in range(len(items))]
        """With those that are left in the open places, in sorted order."""
        self.open: dict[int, UnknownItem] = {}
        if script.probing and self.left and self.left[0] != self.left[-1]:
            look = self.look
            self.open = {i: UnknownItem(look, i) for i in range(len(items)) if i not in known}

    def laid(self) -> list[Any]:
        return [self.open.get(place, item) for place, item in enumerate(self.items)]

    def look(self, place: int) -> NoReturn:
        left, key = Counter(self.left), (self.number, place)
        kinds = self.kinds if len(self.kinds) <= MOST_OUTCOMES else tuple(left)
        if len(kinds) > MOST_OUTCOMES:
            # Its place among those left holds only until another is settled, so that is in the key.
            number = self.script.narrowed((~self.number, len(self.left)), len(self.left))
            self.script.ask(key, {0: DrawOutcome(1, "", self.left[number])})
        outcomes = {n: DrawOutcome(left[k], str(k), k) for n, k in enumerate(kinds) if k in left}
        self.script.ask(key, outcomes)


class DrawScript:
    """Answers the draws of one run of one move.

    While `probing`, it hands out stand-ins for what is open. Otherwise it hands out one of the
    values that they could have.
    """

    def __init__(self, facts: Facts, *, probing: bool) -> None:
        self.facts, self.probing = facts, probing
        self.draw: Draw | None = None
        """Where it stopped. Whatever the run did after that counts for nothing."""
        self.piles: list[ShuffledList] = []
        self.unknowns: list[UnknownItem | UnknownFraction] = []
        """Every stand-in that it has handed out."""
        self.is_over = False
        """Whether the move has ended, so that no more items will move."""
        self._numbers = count()

    def ask(self, key: DrawKey, outcomes: dict[int, DrawOutcome]) -> NoReturn:
        self.draw = self.draw or Draw(key, outcomes)
        raise DrawNeeded

    def narrowed(self, key: DrawKey, size: int, first: int = 0) -> int:
        """A number from 0 to `size` - 1; `first` is what an outcome's text calls 0."""
        low, high = self.facts.get(key, (0, size))
        if high - low == 1:
            return int(low)
        if self.draw:  # a bare `except` has caught the stop, and may try until it has an answer
            return Rng(next(self._numbers)).randrange(min(size, FRACTIONS))
        parts = min(high - low, MOST_OUTCOMES)
        cuts = [low + (high - low) * part // parts for part in range(parts + 1)]
        texts = [
            f"{first + a}" if b - a == 1 else f"{first + a} to {first + b - 1}"
            for a, b in pairwise(cuts)
        ]
        return self._split(key, cuts, texts)

    def _split(self, key: DrawKey, cuts: list[int], texts: list[str]) -> NoReturn:
        ranges = zip(pairwise(cuts), texts, strict=True)
        self.ask(
            key, {n: DrawOutcome(b - a, text, (a, b)) for n, ((a, b), text) in enumerate(ranges)}
        )

    def pile(self, items: list[Any], kinds: Distinct = ()) -> list[Any]:
        """Items of ints and strs, in an order that is left open."""
        pile = ShuffledList(self, next(self._numbers), items, kinds)
        self.piles.append(pile)
        self.unknowns += pile.open.values()
        return pile.laid()

    # What `Rng` and `Table` call.

    def below(self, size: int, first: int) -> int:
        return self.narrowed((next(self._numbers), 0), size, first)

    def place_in(self, items: Sequence[Any]) -> int:
        """Equal items are one outcome, as on a die with two blank faces."""
        key = next(self._numbers), 0
        is_short = type(items) is list or len(items) <= MOST_OUTCOMES  # a range may be vast
        if key in self.facts or self.draw or len(items) < 2 or not is_short:
            return self.narrowed(key, len(items))
        listed = [items[place] for place in range(len(items))]
        if not _plain(listed) or len(set(listed)) > MOST_OUTCOMES:
            return self.narrowed(key, len(items))
        outcomes = {}
        for number, (item, copies) in enumerate(Counter(listed).items()):
            place = listed.index(item)
            outcomes[number] = DrawOutcome(copies, str(item), (place, place + 1))
        return self.ask(key, outcomes)

    def copy_among(self, copies: list[Any]) -> Any:
        """Which of some equal copies leaves a hidden zone. A fixed rule would tell of the rest."""
        copies = in_order(copies)
        if self.is_over:
            return copies[0]
        return copies[self.narrowed(("copies", tuple(copies)), len(copies))]

    def sample(self, items: list[Any], size: int) -> list[Any]:
        return [items.pop(self.place_in(items)) for _ in range(size)]

    def shuffle(self, items: list[Any]) -> None:
        known = [item for item in items if type(item) is not UnknownItem]
        if not _plain(known):
            items[:] = self.sample(list(items), len(items))
            return
        # What is left of an earlier shuffle is known as a whole, if all of it is here.
        unknown = Counter(id(item) for item in items if type(item) is UnknownItem)
        for pile in self.piles:
            here = [item for item in pile.open.values() if id(item) in unknown]
            if here and sum(unknown[id(item)] == 1 for item in here) < len(pile.open):
                pile.look(here[-1].place)
            known += pile.left if here else ()
        items[:] = self.pile(known)

    def fraction(self) -> Any:
        key = next(self._numbers), 0
        low, high = self.facts.get(key, (0, FRACTIONS))
        if high - low == 1 or not self.probing:
            return low / FRACTIONS

        def under(cut: int) -> bool:
            if low < cut < high and not self.draw:
                edge = f"{cut / FRACTIONS:.6g}"
                self._split(key, [low, cut, high], [f"under {edge}", f"{edge} or over"])
            return bool(low < cut)

        self.unknowns.append(UnknownFraction(partial(self._look, key), under))
        return self.unknowns[-1]

    def _look(self, key: DrawKey, _: int) -> NoReturn:
        self.narrowed(key, FRACTIONS)
        raise DrawNeeded

    def state(self) -> str:
        """To read the generator's state is to look at all of its future."""
        return f"{self.below(2**256 - 1, 1) + 1:064x}"
