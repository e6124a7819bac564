"""Turns the rows of a run into a report's figures, and compares two runs deal by deal."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from boardcore.arena.estimates import Mean, discoveries
from boardcore.arena.figures import Change, Comparison, Histogram, Line, Spread, Variant
from boardcore.arena.items import LEAST_DEALS, PoolWatcher
from boardcore.arena.plan import Plan
from boardcore.arena.rows import GameRow, replay
from boardcore.arena.summary import Deal, Key, Tally, win_share
from boardcore.engine.events import Began

_MOST_BINS = 30
_PERCENTILES = (0, 5, 25, 50, 75, 95, 100)
_COMPARED = ("score", "win_rate", "winning_margin", "length", "points", "taken")


class Study(Tally):
    """A tally that also replays each game, to see what became of its items."""

    def __init__(self, name: str, plan: Plan, lines: Sequence[str]) -> None:
        super().__init__(plan)
        self.name = name
        self.lines = lines
        pools = plan.game._engine.layout.pools.values()
        self.watchers = [PoolWatcher(plan.game, pool) for pool in pools if pool.items]
        self.values: defaultdict[str, Counter[float]] = defaultdict(Counter)

    def measure(self, row: GameRow) -> None:
        super().measure(row)
        note, seats = self.deal.note, range(len(row.bots))
        self._sample("length", row.length)
        for seat in seats:
            self._sample("score", row.scores[seat])
            note(("advantage", seat), win_share(row, seat) - bool(row.winners) / len(seats))
        if len(seats) > 1:
            *_, second, best = sorted(row.scores)
            self._sample("winning_margin", best - second)
        note(("shared_wins",), len(row.winners) > 1)
        note(("no_winner",), not row.winners)

        for line in self.lines:
            points = [lines.get(line, 0) for lines in row.breakdown]
            note(("points", line), sum(points), len(points))
            won = [points[seat] for seat in row.winners]
            lost = [points[seat] for seat in seats if seat not in row.winners]
            if won and lost:
                note(("winners_lead", line), sum(won) / len(won) - sum(lost) / len(lost))

        game = self.plan.game
        opening, end = game.start(row.seed), replay(row, game)
        rounds = Counter(e.name for e in end.events(None) if isinstance(e, Began) and e.count)
        for name, count in rounds.items():
            note(("rounds", name), count)
        for watcher in self.watchers:
            watcher.measure(self.deal, row, opening, end)

    def variant(self) -> Variant:
        summary, plan = self.summary(), self.plan
        advantages = [self.means["advantage", seat] for seat in range(len(summary.seats))]
        uneven: list[int] = []
        if summary.deals >= LEAST_DEALS:
            uneven = sorted(discoveries({n: mean.p_value(0) for n, mean in enumerate(advantages)}))
        return Variant(
            name=self.name,
            run=plan.run,
            options=plan.options,
            expansions=plan.expansions,
            replaced_tables=tuple(plan.game._custom),
            summary=summary,
            favoured_seats=tuple(seat for seat in uneven if advantages[seat].value > 0),
            handicapped_seats=tuple(seat for seat in uneven if advantages[seat].value < 0),
            shared_wins=self.rate("shared_wins"),
            no_winner=self.rate("no_winner"),
            scores=self._spread("score"),
            winning_margin=self._spread("winning_margin"),
            length=self._spread("length"),
            rounds={str(k[1]): mean.mean() for k, mean in self.means.items() if k[0] == "rounds"},
            lines={
                line: Line(points, self.mean("winners_lead", line))
                for line in self.lines
                if (points := self.mean("points", line))
            },
            pools={each.name: each.figures(self) for each in self.watchers if summary.finished},
        )

    def _sample(self, name: str, value: float) -> None:
        self.deal.note((name,), value)
        # Rounded, so that fractional scores cannot fill the memory with distinct values.
        self.values[name][value if isinstance(value, int) else float(f"{value:.4g}")] += 1

    def _spread(self, name: str) -> Spread | None:
        if (mean := self.mean(name)) is None:
            return None
        counts = self.values[name]
        values = sorted(counts)
        reached = list(accumulate(counts[value] for value in values))
        percentiles = {
            percent: next(
                v for v, n in zip(values, reached, strict=True) if n * 100 >= percent * reached[-1]
            )
            for percent in _PERCENTILES
        }
        return Spread(mean, percentiles, _histogram(counts))


class Contrast:
    """The differences between two variants, each deal against its twin."""

    def __init__(self, variant: str, plan: Plan) -> None:
        self.variant = variant
        self.plan = plan
        self.means: defaultdict[Key, tuple[Mean, Mean]] = defaultdict(lambda: (Mean(), Mean()))

    def add(self, before: Deal, after: Deal) -> None:
        for key, (total, count) in before.items():
            # Where a failure has left the twins with different games, they are no longer a pair.
            if key[0] in _COMPARED and key in after and after[key][1] == count:
                first, difference = self.means[key]
                first.add(total, count)
                difference.add(after[key][0] - total, count)

    def comparison(self) -> Comparison:
        keys = sorted(filter(self._telling, self.means), key=lambda key: _COMPARED.index(key[0]))
        # Items are tested apart, or their number would drown the few figures of the whole game.
        found = self._found(key for key in keys if key[0] == "taken")
        found |= self._found(key for key in keys if key[0] != "taken")
        return Comparison(self.variant, tuple(self._change(key, key in found) for key in keys))

    def _telling(self, key: Key) -> bool:
        if key[0] not in ("score", "win_rate") or len(key) == 1:
            return True
        if isinstance(key[1], str):
            return len(set(self.plan.names)) > 1
        return key[0] == "win_rate"

    def _found(self, keys: Iterable[Key]) -> set[Key]:
        differences = {key: self.means[key][1] for key in keys}
        return discoveries(
            {key: mean.p_value(0) for key, mean in differences.items() if mean.deals >= LEAST_DEALS}
        )

    def _change(self, key: Key, stands_out: bool) -> Change:
        first, difference = self.means[key]
        figure: Any = key[0]
        of = tuple(map(str, key[1:]))
        if len(of) == 1:
            of = ("line" if figure == "points" else "bot" if key[1] == of[0] else "seat", *of)
        change = difference.rate_change() if figure in ("win_rate", "taken") else difference.mean()
        return Change(figure, of, first.value, first.value + change.value, change, stands_out)


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * n for n in (1, 2, 5, 10) if power * n >= least)


def _histogram(counts: Counter[float]) -> Histogram:
    low, high = min(counts), max(counts)
    width = round_step((high - low) / _MOST_BINS) if high > low else 1
    if all(value == int(value) for value in counts):
        width = max(1, round(width))
    bins: Counter[int] = Counter()
    for value, count in counts.items():
        bins[math.floor(value / width + 1e-9)] += count
    first = min(bins)
    return Histogram(first * width, width, tuple(bins[n] for n in range(first, max(bins) + 1)))
