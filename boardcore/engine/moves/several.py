"""`Several`: some dice or cards as one choice, and the ways to pay a cost."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from boardcore.engine.moves.multisets import MAX_GROUP, Group, Multisets, groups_of, spelt
from boardcore.engine.schema.marks import Among
from boardcore.errors import RulesError
from boardcore.support.messages import one_of, quoted

_T = TypeVar("_T")
_SMALL = 6  # the subsets of so few are remembered, since dice often fall the same way
_MOST_REMEMBERED = 2_000


class Several(Among):
    """Declares a field that holds a tuple of values, whose order does not matter: `keep 6 6`.

    The values are given as for `Among`, and a tuple has them in that order.

        DICE = Several(range(1, 7), most=5)
        dice: Annotated[tuple[int, ...], DICE]

    least, most: how many values a tuple holds.
    copies: how often it may hold one value. By default any number, or as many as the pool has.
    where: the only groups that the game has, or a function of a tuple that says which.

    `most` can be up to 100, and the field may have up to 10,000,000 ids. A function in `where` is
    tried on every group at load, so it is refused past 500,000 groups. Two such fields of one
    action need a word between them in its `text`.
    """

    def __init__(
        self,
        values: Iterable[Any] | Callable[[Any], Iterable[Any]] | None = None,
        *,
        pool: str | None = None,
        least: int = 0,
        most: int | None = None,
        copies: int | None = None,
        where: Callable[[tuple[Any, ...]], object] | Iterable[Iterable[Any]] | None = None,
    ) -> None:
        if (values is None) == (pool is None):
            raise RulesError("Several takes either values or pool=")
        super().__init__(values, pool=pool)
        self._where = where if where is None or callable(where) else tuple(map(tuple, where))
        if most is None and isinstance(self._where, tuple):
            most = max(map(len, self._where), default=least)
        for name, count in ("least", least), ("most", most), ("copies", copies):
            if count is not None and not (type(count) is int and 0 <= count <= MAX_GROUP):
                raise RulesError(f"{name}= is a number from 0 to {MAX_GROUP}, not {quoted(count)}")
        if most is not None and least > most:
            raise RulesError(f"least={least} is more than most={most}")
        self._least, self._most, self._copies = least, most, copies

    def subsets(
        self,
        t: Any,
        held: Iterable[Any],
        *,
        least: int = 0,
        most: int | None = None,
        where: Callable[[tuple[Any, ...]], object] | None = None,
    ) -> list[tuple[Any, ...]]:
        """Each distinct part of `held` that the field can hold, smallest first, for `Action.each`.

        `held` is values or, with `pool=`, items. The keywords narrow the field's own limits.
        """
        bound = self._bound(t.game)
        space, have = bound.space, bound.counted(held)
        least, most = max(least, space.least), space.most if most is None else min(most, space.most)
        key = (*have.items(), least, most)
        if (found := bound.remembered.get(key)) is None:
            found = bound.within(have, least, most)
            if sum(have.values()) <= _SMALL:
                _remember(bound.remembered, key, found)
        return list(found if where is None else filter(where, found))

    def payments(
        self,
        t: Any,
        held: Iterable[Any],
        cost: Mapping[Any, int] | Iterable[Any] = (),
        *,
        alike: int = 0,
        wild: Any = (),
    ) -> list[tuple[Any, ...]]:
        """Each distinct way to pay exactly from `held`, with the fewest wilds first.

        The price is `cost`, such as `{"red": 2}` or `["red", "red"]`, and `alike` more of any one
        value. `wild` is a value, or a list or set of them, that can stand for any other.
        """
        bound = self._bound(t.game)
        cost = [cost] if isinstance(cost, str) else cost
        named = (cost if isinstance(cost, dict) else Counter(cost)).items()
        one = (
            isinstance(wild, str) or not isinstance(wild, Collection) or wild in bound.space.values
        )
        terms = tuple(named), alike, (wild,) if one else tuple(wild)
        if (price := bound.prices.get(terms)) is None:
            price = _remember(bound.prices, terms, _Price(bound, *terms))
        return price.paid_from(bound.counted(held))

    def find(self, t: Any, zone: Iterable[Any], labels: Iterable[Any]) -> list[Any]:
        """The items of a zone that a tuple of labels stands for, each as `t.find` would give."""
        label_of, left, found = self._bound(t.game).label_of, list(zone)[::-1], []
        for label in labels:
            copies = [item for item in left if label_of.get(item) == label]
            if not copies:
                raise RulesError(f"find() was given a zone with too few of {quoted(label)}")
            found.append(t._choose_copy(zone, copies) if self.pool else copies[0])
            left.remove(found[-1])
        return found

    def _word(self, value: Any) -> str:
        return spelt(value)

    def _listed(self, game: object, pools: Mapping[str, Any]) -> Multisets:
        return self._bound(game, pools).space

    def _bound(self, game: Any, pools: Mapping[str, Any] | None = None) -> "_Bound":
        marks = _BOUND.setdefault(game, {})
        if self not in marks:
            marks[self] = self._bind(game, game._engine.layout.pools if pools is None else pools)
        return marks[self]

    def _bind(self, game: Any, pools: Mapping[str, Any]) -> "_Bound":
        limit = MAX_GROUP + 1 if self._copies is None else self._copies
        copies = dict.fromkeys(super()._listed(game, pools), limit)
        label_of = {value: value for value in copies}
        if self.pool is not None:
            label_of, stock = pools[self.pool].labels, Counter[Any]()
            for item, label in label_of.items():
                stock[label] += pools[self.pool].count(item)
            copies = {label: min(count, limit) for label, count in stock.items()}
        most = sum(copies.values()) if self._most is None else self._most
        if most > MAX_GROUP:
            raise RulesError(f"Several needs most=, which can be up to {MAX_GROUP}")
        return _Bound(Multisets(copies, self._least, most, self._where), label_of)


class _Bound:
    """A `Several` in one loaded game."""

    def __init__(self, space: Multisets, label_of: Mapping[Any, Any]) -> None:
        self.space, self.label_of = space, label_of
        self.place_of = {item: space.places[label] for item, label in label_of.items()}
        self.remembered: dict[object, list[Group]] = {}
        self.prices: dict[object, _Price] = {}
        self._last: tuple[Group, dict[Any, int]] = (), {}

    def known(self, values: Iterable[Any]) -> Group:
        try:
            return self.space.ordered(set(values))
        except KeyError as error:
            raise _stranger(error, self.space.values) from None

    def counted(self, held: Iterable[Any]) -> dict[Any, int]:
        """How many of each value can be used, in the field's order."""
        held, (before, counts) = tuple(held), self._last
        if held == before:  # one hand is tried against many prices
            return counts
        try:
            places = sorted(map(self.place_of.__getitem__, held))
        except KeyError as error:
            raise _stranger(error, self.place_of) from None
        values, copies = self.space.values, self.space.copies
        counts = {values[n]: min(places.count(n), copies[values[n]]) for n in dict.fromkeys(places)}
        self._last = held, counts
        return counts

    def has(self, group: Group) -> bool:
        return self.space.listed is None or group in self.space.listed

    def within(self, have: dict[Any, int], least: int, most: int) -> list[Group]:
        listed = self.space.listed
        if listed is None or len(listed) > 1 << sum(have.values()):
            return list(filter(self.has, groups_of(have, least, most)))
        return [
            group
            for group in filter(set(have).issuperset, listed)
            if least <= len(group) <= most and all(group.count(v) <= have[v] for v in group)
        ]


class _Price:
    """A cost, checked once. It remembers its payments by those cards of a hand that matter."""

    def __init__(
        self, bound: _Bound, cost: Iterable[tuple[Any, int]], alike: int, wilds: Iterable[Any]
    ) -> None:
        named, space = dict(cost), bound.space
        bound.known(named)
        size = sum(named.values()) + alike
        if min([alike, *named.values()]) < 0 or not space.least <= size <= space.most:
            raise RulesError(
                f"cannot pay {named} and {alike} alike: no count may be negative, "
                f"and the field holds {space.least} to {space.most} values"
            )
        self.bound, self.alike, self.wilds = bound, alike, bound.known(wilds)
        # A cost that names a wild takes that very one.
        self.fixed = tuple([wild for wild in self.wilds for _ in range(named.pop(wild, 0))])
        self.named, self.due = named, size - len(self.fixed)
        self.remembered: dict[object, list[tuple[Group, int]]] = {}

    def paid_from(self, have: Mapping[Any, int]) -> list[Group]:
        spare = [min(have.get(w, 0) - self.fixed.count(w), self.due) for w in self.wilds]
        if spare and min(spare) < 0:
            return []
        needs = [self.named]
        if self.alike:
            colours = [value for value in have if value not in self.wilds]
            needs = [self.named | {c: self.named.get(c, 0) + self.alike} for c in colours] or needs
        found: dict[Group, int] = {}
        for need in needs:
            usable = [(value, min(have.get(value, 0), count)) for value, count in need.items()]
            usable += zip(self.wilds, spare, strict=True)
            if (ways := self.remembered.get(key := tuple(usable))) is None:
                ways = _remember(self.remembered, key, self._ways(dict(usable)))
            found.update(ways)
        return [group for group, _ in sorted(found.items(), key=itemgetter(1))]

    def _ways(self, usable: Mapping[Any, int]) -> list[tuple[Group, int]]:
        """Each payment, with how many wilds it takes."""
        space = self.bound.space
        in_order = {value: usable[value] for value in space.ordered(usable)}
        paid = [space.ordered(g + self.fixed) for g in groups_of(in_order, self.due, self.due)]
        return [(g, sum(map(self.wilds.__contains__, g))) for g in paid if self.bound.has(g)]


def _remember(memory: dict[object, _T], key: object, value: _T) -> _T:
    if len(memory) < _MOST_REMEMBERED:
        memory[key] = value
    return value


def _stranger(error: KeyError, known: Iterable[Any]) -> RulesError:
    [value] = error.args
    return RulesError(
        f"this Several has no {quoted(value)}: {one_of(value, map(str, known))}. "
        "With pool=, what is held is items and a cost is labels; without, both are its values"
    )


_BOUND: WeakKeyDictionary[Any, dict[Several, _Bound]] = WeakKeyDictionary()
