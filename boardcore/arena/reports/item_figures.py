"""The figures of a pool, its items and its groups, and which of them stand out."""

from collections.abc import Hashable, Iterable
from typing import Literal

from boardcore.arena.estimates import LEAST_DEALS, Estimate, binomial_p_value, discoveries
from boardcore.arena.figures import Group, Item, Pool
from boardcore.arena.reports.items import ALL, PoolWatcher
from boardcore.arena.reports.sparse import SparseTally
from boardcore.arena.summary import Standing

FAR = 2
"""Given enough games every item differs from the rest. One is marked from this ratio of odds."""

_Marks = dict[Hashable, Literal["high", "low"]]


def odds_ratio(rate: float, others: float) -> float:
    """The larger odds over the smaller."""
    low, high = sorted((rate * (1 - others), others * (1 - rate)))
    return high / low if low > 0 else float("inf") if high > 0 else 1


class PoolFigures:
    """Reads one pool's notes from a tally."""

    def __init__(self, watcher: PoolWatcher, tally: SparseTally) -> None:
        self.watcher = watcher
        self.tally = tally
        self.name = watcher.name

    def pool(self) -> Pool:
        rate = self.tally.share("take_rate", self.name, ALL)
        return Pool(self._holders(ALL), self._items(), rate, self._groups())

    def _items(self) -> tuple[Item, ...]:
        watcher, tally = self.watcher, self.tally
        verdicts, marks = self._verdicts(), self._take_marks(watcher.copies)
        examples = {label: item for item, label in reversed(watcher.labels.items())}
        return tuple(
            Item(
                label,
                str(watcher.game.describe(self.name, examples[label])),
                copies,
                tally.rate("taken", self.name, label) if watcher.owners else None,
                tally.rate("taken_when_seen", self.name, label),
                self._holders(label),
                verdicts.get(label),
                self._shares("ends", label),
                self._shares("ends_when_taken", label),
                tally.count("copies_taken", self.name, label) if watcher.owners else None,
                tally.share("take_rate", self.name, label),
                marks[label] if label in marks and self._is_far(label, marks[label]) else None,
            )
            for label, copies in watcher.copies.items()
        )

    def _groups(self) -> tuple[Group, ...]:
        marks = self._take_marks(self.watcher.groups)
        return tuple(
            Group(
                *group,
                tuple(labels),
                self.tally.count("copies_taken", self.name, group),
                self.tally.share("take_rate", self.name, group),
                self._others(group),
                marks.get(group),
                self._holders(group),
                self._shares("ends_when_taken", group),
            )
            for group, labels in self.watcher.groups.items()
        )

    def _rate(self, kind: str, unit: Hashable, *more: str) -> Estimate | None:
        estimate = self.tally.share if isinstance(unit, tuple) else self.tally.rate
        return estimate(kind, self.name, unit, *more)

    def _holders(self, unit: Hashable) -> Standing | None:
        wins = self._rate("holders_wins", unit)
        score = self.tally.mean("holders_score", self.name, unit)
        if wins is None or score is None:
            return None
        return Standing(wins, score, self.tally.mean("holders_lead", self.name, unit))

    def _shares(self, kind: str, unit: Hashable) -> dict[str, Estimate]:
        places = dict.fromkeys(self.watcher.places.values())
        shares = {place: self._rate(kind, unit, place) for place in places}
        return {place: share for place, share in shares.items() if share is not None}

    def _others(self, unit: Hashable) -> float | None:
        """The take rate of the rest of the pool."""
        own, pool = (self.tally.means.get(("take_rate", self.name, each)) for each in (unit, ALL))
        if own is None or pool is None or own.count == pool.count:
            return None
        return (pool.total - own.total) / (pool.count - own.count)

    def _take_marks(self, units: Iterable[Hashable]) -> _Marks:
        means, games = self.tally.means, self.tally.plan.rotations
        p_values, marks = {}, _Marks()
        for unit in units:
            rate = means.get(("take_rate", self.name, unit))
            if rate is None or rate.deals < LEAST_DEALS or (others := self._others(unit)) is None:
                continue
            excess = means["excess", self.name, unit]
            # The t-test allows for copies that go together, but trusts a rare item's short run of
            # misses, which has no spread. The binomial is the other way round. Both must agree.
            usual = rate.value - excess.value
            exact = binomial_p_value(rate.total / games, rate.count / games, usual)
            agree = (excess.value > 0) == (rate.value > others)
            p_values[unit] = max(exact, excess.p_value(0)) if agree else 1
            marks[unit] = "high" if excess.value > 0 else "low"
        return {unit: marks[unit] for unit in discoveries(p_values)}

    def _is_far(self, label: str, mark: str) -> bool:
        means = self.tally.means
        rate, pool = (means["take_rate", self.name, unit] for unit in (label, ALL))
        if odds_ratio(rate.value, self._others(label) or 0) < FAR:
            return False
        rates = [means.get(("take_rate", self.name, each)) for each in self.watcher.copies]
        offered = [each for each in rates if each]
        games = self.tally.finished
        if any(each.deals < self.tally.deals or each.count % games for each in offered):
            return True
        # In an open supply a tall pile has a low rate for that alone, so the copies must agree.
        usual = (pool.total - rate.total) / (len(offered) - 1)
        return rate.total > 1.25 * usual if mark == "high" else rate.total * 1.25 < usual

    def _verdicts(self) -> _Marks:
        tally = self.tally
        kind = "holders_lead" if self.watcher.seating.has_rivals else "holders_score"
        if (usual := tally.means.get((kind, self.name, ALL))) is None:
            return {}
        means = {
            label: mean
            for label in self.watcher.copies
            if (mean := tally.means.get((kind, self.name, label))) and mean.deals >= LEAST_DEALS
        }
        found = discoveries({label: mean.p_value(usual.value) for label, mean in means.items()})
        return {label: "high" if means[label].value > usual.value else "low" for label in found}
