"""Means and rates with 95% intervals, for observations that come in independent groups."""

import math
from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from msgspec import Struct

_K = TypeVar("_K")
_Z = 1.959963984540054
_MOST_FREEDOM = 1000  # here Student's t is within 0.2% of the normal


class Estimate(Struct, frozen=True):
    """A figure, its 95% interval, and the number of deals that it rests on.

    The interval of a mean needs two deals; with one, `low` and `high` are None.
    """

    value: float
    low: float | None
    high: float | None
    deals: int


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
