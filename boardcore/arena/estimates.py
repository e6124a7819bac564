"""Means and rates with 95% intervals, for observations that come in independent groups."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache
from itertools import combinations_with_replacement
from operator import add
from typing import TypeVar

from msgspec import Struct

_K = TypeVar("_K")
_PAIRS = tuple(combinations_with_replacement(range(4), 2))
_Z = 1.959963984540054
_MOST_FREEDOM = 1000  # here Student's t is within 0.2% of the normal
LEAST_DEALS = 10  # on fewer, a t-test's far tails cannot be trusted


class Estimate(Struct, frozen=True):
    """A figure, its 95% interval, and the number of deals that it rests on.

    The interval of a mean needs two deals; with one, `low` and `high` are None.

    A mean has Student's interval on the standard error by deal, which is too narrow for points that
    are rarely scored. A rate has Agresti and Coull's, and a difference of rates Bonett and Price's.
    """

    value: float
    """The figure as measured."""
    low: float | None
    """The lower end of its interval."""
    high: float | None
    """The upper end of its interval."""
    deals: int
    """How many different deals it was measured on."""


class Mean:
    """A running mean. Each deal adds one total and one count, however many games it had."""

    __slots__ = ("count", "deals", "nn", "origin", "total", "yn", "yy")

    def __init__(self) -> None:
        self.deals = 0
        self.origin = self.total = self.count = self.yy = self.yn = self.nn = 0.0

    def add(self, total: float, count: float) -> None:
        if not self.deals:
            self.origin = total / count  # squares of large scores would swallow their spread
        y = total - self.origin * count
        self.deals += 1
        self.total += total
        self.count += count
        self.yy += y * y
        self.yn += y * count
        self.nn += count * count

    def padded(self, whole: "Mean") -> "Mean":
        """With a total of 0 for each deal of `whole` that this one missed."""
        padded, missed = copy(whole), whole.nn - self.nn
        padded.origin, padded.total = self.origin, self.total
        padded.yy = self.yy + self.origin**2 * missed
        padded.yn = self.yn - self.origin * missed
        return padded

    @property
    def value(self) -> float:
        return self.total / self.count

    def mean(self) -> Estimate:
        """With Student's interval on the cluster-robust standard error."""
        if self.deals < 2:
            return Estimate(self.value, None, None, self.deals)
        reach = _t_critical(min(self.deals - 1, _MOST_FREEDOM)) * self._error()
        return Estimate(self.value, self.value - reach, self.value + reach, self.deals)

    def rate(self) -> Estimate:
        """For values from 0 to 1: Agresti and Coull's interval, with deals as the trials."""
        return self._bounded(0, _Z**2 / 2)

    def share(self) -> Estimate:
        """A rate with many trials in each deal, such as the cards taken of those seen.

        `rate` would imagine whole deals of them going one way. This is the same interval on Korn
        and Graubard's effective number of trials.
        """
        rate = self.value
        if self.deals < 2 or self.count <= self.deals or not 1e-9 < rate < 1 - 1e-9:
            return self.rate()
        trials = min(self.count, rate * (1 - rate) / max(self._error() ** 2, 1e-18))
        trials *= (_Z / _t_critical(min(self.deals - 1, _MOST_FREEDOM))) ** 2
        centre = (rate * trials + _Z**2 / 2) / (trials + _Z**2)
        reach = _Z * math.sqrt(centre * (1 - centre) / (trials + _Z**2))
        return Estimate(rate, max(0.0, centre - reach), min(1.0, centre + reach), self.deals)

    def rate_change(self) -> Estimate:
        """For paired differences of rates: Bonett and Price's interval."""
        return self._bounded(-1, 1)

    def p_value(self, expected: float) -> float:
        """The two-sided chance of a mean this far from `expected`."""
        gap = abs(self.value - expected)
        if self.deals < 2 or gap < 1e-9:
            return 1.0
        error = self._error()
        return 1 - _t_within(gap / error, min(self.deals - 1, _MOST_FREEDOM)) if error else 0.0

    def _scatter(self, centre: float) -> float:
        shift = centre - self.origin
        return max(0.0, self.yy - 2 * shift * self.yn + shift * shift * self.nn)

    def _error(self) -> float:
        return math.sqrt(self._scatter(self.value) * self.deals / (self.deals - 1)) / self.count

    def _bounded(self, least: float, extra: float) -> Estimate:
        # `extra` imagined deals at each extreme keep a clean sweep from looking certain.
        size = self.count / self.deals
        count = self.count + 2 * extra * size
        centre = (self.total + extra * size * (least + 1)) / count
        imagined = extra * size**2 * ((centre - least) ** 2 + (1 - centre) ** 2)
        reach = _Z * math.sqrt(self._scatter(centre) + imagined) / count
        low, high = max(least, centre - reach), min(1, centre + reach)
        return Estimate(self.value, float(low), float(high), self.deals)


class Paired:
    """Two running means over the same deals. Their counts may differ, or be 0 in some deals."""

    __slots__ = ("deals", "products", "sums")

    def __init__(self) -> None:
        # Of the first's total, the gain in total, the first's count, and the gain in count.
        self.sums = [0.0] * 4
        self.products = [0.0] * len(_PAIRS)
        self.deals = [0, 0, 0]
        """With a count in either, in the first, and in the second."""

    def add(self, before: Sequence[float], after: Sequence[float]) -> None:
        """Each is a total and a count."""
        parts = before[0], after[0] - before[0], before[1], after[1] - before[1]
        self.sums = list(map(add, self.sums, parts))
        self.products = list(map(add, self.products, [parts[i] * parts[j] for i, j in _PAIRS]))
        self.deals = list(map(add, self.deals, (1, before[1] > 0, after[1] > 0)))

    def padded(self, whole: "Paired") -> "Paired":
        """With totals of 0 for each deal of `whole` that this one missed."""
        padded = copy(whole)
        padded.sums = self.sums[:2] + whole.sums[2:]
        padded.products = self.products[:-3] + whole.products[-3:]
        return padded

    @property
    def before(self) -> float:
        return self.sums[0] / self.sums[2]

    def difference(self) -> Mean:
        """The second mean less the first, with the spread that the delta method gives it."""
        total, gain, count, more = self.sums
        later = count + more
        thinning = 1 / later - 1 / count
        gap = gain / later + total * thinning
        after = self.before + gap
        weights = thinning, 1 / later, -gap / later - self.before * thinning, -after / later
        scatter = sum(
            weights[i] * weights[j] * product * (1 if i == j else 2)
            for (i, j), product in zip(_PAIRS, self.products, strict=True)
        )
        mean = Mean()
        mean.count = mean.nn = mean.deals = deals = self.deals[0]
        mean.origin, mean.total, mean.yy = gap, gap * deals, max(0.0, scatter) * deals**2
        return mean


def binomial_p_value(hits: float, trials: float, chance: float) -> float:
    """Twice the chance of a count this far out on its side. Fractions are rounded inwards."""
    if hits < trials * chance:
        hits, chance = trials - hits, 1 - chance
    least, whole = math.floor(hits + 1e-9), math.ceil(trials - 1e-9)
    if not 0 < chance < 1 or least <= whole * chance:
        return 1.0
    ways = math.lgamma(whole + 1) - math.lgamma(least + 1) - math.lgamma(whole - least + 1)
    term = math.exp(ways + least * math.log(chance) + (whole - least) * math.log1p(-chance))
    tail = 0.0
    while term > tail * 1e-12:
        tail += term
        term *= (whole - least) / (least + 1) * chance / (1 - chance)
        least += 1
    return min(1.0, 2 * tail)


def discoveries(p_values: Mapping[_K, float]) -> set[_K]:
    """The tests that pass Benjamini and Hochberg's rule, at 5% false discoveries."""
    ranked = sorted(p_values, key=p_values.__getitem__)
    passing = [n for n, key in enumerate(ranked, 1) if p_values[key] <= 0.05 * n / len(ranked)]
    return set(ranked[: max(passing, default=0)])


def _t_within(t: float, freedom: int) -> float:
    """P(|T| < t) for Student's distribution, by its finite series."""
    angle = math.atan(t / math.sqrt(freedom))
    odd, cosine = freedom % 2, math.cos(angle)
    total, term = 0.0, cosine**odd
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


@cache
def _t_critical(freedom: int) -> float:
    low, high = _Z, 13.0
    for _ in range(36):
        middle = (low + high) / 2
        low, high = (middle, high) if _t_within(middle, freedom) < 0.95 else (low, middle)
    return high
