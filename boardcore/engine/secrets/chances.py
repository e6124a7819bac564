"""How likely each world is: its weight, times the ways to hand the hidden labels out to its items.

Those ways are a permanent, which is #P-hard. They are counted exactly while that is quick, and are
otherwise estimated by Bregman's bound, which is exact where sets of labels do not overlap.
Worlds that differ only in where their items lie have the same number, so they need neither.
"""

from collections import Counter
from math import exp, inf, lgamma, log, perm, prod

from boardcore.engine.secrets.bags import Bag, bag_of
from boardcore.engine.secrets.worlds import Worlds

# Counting must be quick where it recurs at every move of a long game; small pools get more room.
_MOST_STEPS, _SMALL_POOL, _MOST_STEPS_IF_SMALL = 1_000, 16, 200_000


def chances(worlds: Worlds) -> list[float]:
    """For each of its `weights`, in order and in proportion."""
    if not worlds.doubtful:
        return [1]
    totals = [bag_of([pair for bag in world for pair in bag]) for world in worlds.weights]
    sure = [pair for bag in worlds.sure.values() for pair in bag]
    whole = {total: bag_of([*sure, *total]) for total in totals}
    if len(whole) == 1:
        return list(worlds.weights.values())
    most_steps = _MOST_STEPS_IF_SMALL if sum(worlds.hidden) <= _SMALL_POOL else _MOST_STEPS
    exact = sum(map(_steps, whole.values())) <= most_steps
    ways = {total: _log_of_ways(bag, worlds.hidden, exact) for total, bag in whole.items()}
    most = max(ways.values())
    pairs = zip(totals, worlds.weights.values(), strict=True)
    return [weight * exp(ways[total] - most) if most > -inf else 0 for total, weight in pairs]


def _is_one(labels: int) -> bool:
    return labels.bit_count() == 1


def _steps(bag: Bag) -> int:
    return prod(count + 1 for labels, count in bag if not _is_one(labels))


def _log_of_ways(bag: Bag, hidden: list[int], exact: bool) -> float:
    """With copies told apart, which makes every world's number larger by the same factor."""
    left, ways = hidden[:], 1
    for labels, count in bag:
        if _is_one(labels):
            ways *= perm(max(left[label := labels.bit_length() - 1], 0), count)
            left[label] -= count
    unsure = [(labels, count) for labels, count in sorted(bag) if not _is_one(labels)]
    if ways and exact:
        ways *= _counted(unsure, left)
    if not ways:
        return -inf
    return log(ways) if exact else log(ways) + _estimated(unsure, left)


def _counted(unsure: list[tuple[int, int]], left: list[int]) -> int:
    """Hand out one copy after another, keeping how many items of each set still lack a label."""
    ways = Counter({tuple(count for _, count in unsure): 1})
    for label, copies in enumerate(left):
        takers = [n for n, (labels, _) in enumerate(unsure) if labels >> label & 1]
        for _ in range(copies):
            before, ways = ways, Counter()
            for lacking, count in before.items():
                for n in takers:
                    if lacking[n]:
                        ways[(*lacking[:n], lacking[n] - 1, *lacking[n + 1 :])] += (
                            count * lacking[n]
                        )
    return sum(ways.values())


def _estimated(unsure: list[tuple[int, int]], left: list[int]) -> float:
    total = 0.0
    at_least = [
        sum(1 << label for label, copies in enumerate(left) if copies > more)
        for more in range(max(left))
    ]
    for labels, count in unsure:
        choices = sum((labels & each).bit_count() for each in at_least)
        total += count * lgamma(choices + 1) / choices if choices >= count else -inf
    return total
