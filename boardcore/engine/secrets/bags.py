"""Bags of face-down items, each item known only by the set of labels that it could have.

A set of labels is an int with a bit for each. A bag says how many items it has of each such set,
and they lie in it in any order. Each function here gives the bags that could result from something,
each with a weight.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import comb

Bag = frozenset[tuple[int, int]]
Outcomes = list[tuple[tuple[Bag, ...], float]]
EMPTY: Bag = frozenset()


def bag_of(pairs: Iterable[tuple[int, int]]) -> Bag:
    """Counts of the same set add up, and may be negative."""
    counts: dict[int, int] = {}
    for labels, count in pairs:
        counts[labels] = counts.get(labels, 0) + count
    return frozenset([pair for pair in counts.items() if pair[1]])


def joined(*bags: Bag) -> Outcomes:
    return [((bag_of([pair for bag in bags for pair in bag]),), 1)]


def narrowed(bag: Bag, allowed: int) -> Outcomes:
    """No item has any other label."""
    pairs = [(labels & allowed, count) for labels, count in bag]
    return [((bag_of(pairs),), 1)] if all(labels for labels, _ in pairs) else []


def found_by_chance(bag: Bag, label: int) -> Outcomes:
    """An item that was drawn blind has this label, and leaves."""
    return [
        ((bag_of([*bag, (labels, -1)]),), count) for labels, count in sorted(bag) if labels & label
    ]


def found_by_looking(bag: Bag, wanted: int, *, leaves: bool) -> Outcomes:
    """Somebody has looked through the bag, and found an item with one of these labels.

    That says only that there is one. So that no deal counts twice, each outcome takes another item
    to be the first such, and those before it to be none.
    """
    outcomes: Outcomes = []
    pairs = list(bag)
    for labels, count in sorted(bag, key=lambda pair: (bool(pair[0] & ~wanted), pair)):
        for _ in range(count if labels & wanted else 0):
            kept = [] if leaves else [(labels & wanted, 1)]
            outcomes.append(((bag_of([*pairs, (labels, -1), *kept]),), 1))
            if not labels & ~wanted:
                return outcomes
            pairs += (labels, -1), (labels & ~wanted, 1)
    return outcomes


def split(bag: Bag, count: int) -> Outcomes:
    """What stays, and what goes, when some items are drawn blind."""
    return [
        ((bag_of([*bag, *[(labels, -n) for labels, n in drawn]]), bag_of(drawn)), ways)
        for drawn, ways in _draws(sorted(bag), count)
    ]


def _draws(
    pairs: list[tuple[int, int]], count: int
) -> Iterator[tuple[list[tuple[int, int]], float]]:
    total = sum(held for _, held in pairs)
    partial: list[tuple[list[tuple[int, int]], int, int]] = [([], count, 1)]
    every_way = comb(total, count)
    for labels, held in pairs:
        total -= held
        partial = [
            ([*drawn, (labels, n)] if n else drawn, wanted - n, ways * comb(held, n))
            for drawn, wanted, ways in partial
            for n in range(max(0, wanted - total), min(held, wanted) + 1)
        ]
    return ((drawn, ways / every_way) for drawn, _, ways in partial)


def ways_to_split(bag: Bag, count: int) -> int:
    """How many outcomes `split` would give."""
    ways = [1] + [0] * min(count, sum(held for _, held in bag) - count)
    for _, held in bag:
        ways = [sum(ways[max(0, n - held) : n + 1]) for n in range(len(ways))]
    return ways[-1]


def split_roughly(bag: Bag, count: int) -> Outcomes:
    """One outcome that allows all of `split`'s. It keeps only how many of each must have stayed."""
    stayed = [(labels, held - count) for labels, held in bag if held > count]
    unsure, any_of = sum(min(held, count) for _, held in bag) - count, union(bag)
    return [((bag_of([*stayed, (any_of, unsure)]), bag_of([(any_of, count)])), 1)]


def common(bags: Iterable[Bag]) -> Bag:
    """The items that all of them have."""
    first, *others = (Counter(dict(bag)) for bag in bags)
    for other in others:
        first &= other
    return frozenset(first.items())


def loosest(bags: set[Bag]) -> Bag:
    """One bag that allows each of these, which are of one size."""
    shared = common(bags)
    rests = [bag_of([*bag, *[(labels, -count) for labels, count in shared]]) for bag in bags]
    any_of = union(pair for rest in rests for pair in rest)
    return bag_of([*shared, (any_of, sum(count for _, count in rests[0]))])


def union(pairs: Iterable[tuple[int, int]]) -> int:
    found = 0
    for labels, _ in pairs:
        found |= labels
    return found
