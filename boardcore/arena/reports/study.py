"""Turns the rows of a run into a report's figures."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import accumulate

from boardcore.arena.estimates import LEAST_DEALS, Estimate, discoveries
from boardcore.arena.figures import Line, Round, Spread, Usage, Variant
from boardcore.arena.reports.examples import Examples
from boardcore.arena.reports.following import FollowedPlan, read_notes, winners_lead
from boardcore.arena.reports.item_figures import PoolFigures
from boardcore.arena.reports.scales import histogram
from boardcore.arena.reports.sparse import SparseTally, sums
from boardcore.arena.rows import GameRow
from boardcore.arena.summary import DealSums
from boardcore.engine.inspection import replaced_tables

_PERCENTILES = (0, 5, 25, 50, 75, 95, 100)


class Study(SparseTally):
    """A tally that also sums the workers' notes on each game."""

    def __init__(
        self, name: str, plan: FollowedPlan, on_deal: Callable[[DealSums], None] | None
    ) -> None:
        super().__init__(plan)
        self.name = name
        self.on_deal = on_deal
        self.follower = plan.follower
        self.examples = Examples(plan.seating)
        self.values: defaultdict[str, Counter[float]] = defaultdict(Counter)

    def add(self, row: GameRow, notes: bytes = b"") -> None:
        super().add(row, notes)
        self.examples.add(row)

    def measure(self, row: GameRow, notes: bytes) -> None:
        if self.deal:
            for key, (total, count) in read_notes(notes).items():
                self.deal.note(key, total, count)
        else:
            self.deal.update(read_notes(notes))
        super().measure(row, notes)
        note, seats = self.deal.note, range(len(row.bots))
        seating = self.plan.seating
        fair_share = bool(row.winners) / len(seating.teams)
        self._sample("length", row.length)
        for seat in seats:
            self._sample("score", row.scores[seat])
            note(("advantage", seat), seating.win_share(row.winners, seat) - fair_share)
        if seating.has_rivals:
            *_, second, best = sorted(seating.means(row.scores))
            self._sample("winning_margin", best - second)
        note(("shared_wins",), seating.winning_teams(row.winners) > 1)
        note(("no_winner",), not row.winners)
        for line in dict.fromkeys(name for lines in row.breakdown for name in lines):
            points = [lines.get(line, 0) for lines in row.breakdown]
            note(("points", line), sum(points), 0)
            if lead := winners_lead(row, points):
                note(("winners_lead", line), lead, 0)

    def close_deal(self) -> None:
        if self.on_deal is not None:
            self.on_deal(self.deal)
        for key, noted in self.deal.items():
            if not noted[1]:
                noted[1] = sums(self.deal, key)[1]
        super().close_deal()

    def variant(self) -> Variant:
        summary, plan = self.summary(), self.plan
        advantages = [self.means["advantage", seat] for seat in range(len(summary.seats))]
        watchers = self.follower.watchers if summary.finished else []
        uneven: list[int] = []
        if summary.deals >= LEAST_DEALS:
            uneven = sorted(discoveries({n: mean.p_value(0) for n, mean in enumerate(advantages)}))
        return Variant(
            name=self.name,
            run=plan.run,
            rules=plan.game.version,
            options=plan.options,
            expansions=plan.expansions,
            replaced_tables=replaced_tables(plan.game),
            summary=summary,
            favoured_seats=tuple(seat for seat in uneven if advantages[seat].value > 0),
            handicapped_seats=tuple(seat for seat in uneven if advantages[seat].value < 0),
            shared_wins=self.rate("shared_wins"),
            no_winner=self.rate("no_winner"),
            scores=self._spread("score"),
            winning_margin=self._spread("winning_margin"),
            length=self._spread("length"),
            rounds=self._means_of("rounds"),
            lines={
                line: Line(points, self.mean("winners_lead", line))
                for line, points in self._means_of("points").items()
            },
            pools={each.name: PoolFigures(each, self).pool() for each in watchers},
            players=plan.game.players,
            teams=plan.seating.teams if plan.seating.has_mates else (),
            actions=self._actions(),
            effects=self._means_of("effects", self.count),
            by_round={
                name: found for name in self._means_of("rounds") if (found := self._rounds(name))
            },
            examples=tuple(self.examples.chosen()),
        )

    def _means_of(
        self, kind: str, estimate: Callable[..., Estimate | None] | None = None
    ) -> dict[str, Estimate]:
        keys = [key for key in self.means if key[0] == kind]
        return {str(key[1]): mean for key in keys if (mean := (estimate or self.mean)(*key))}

    def _actions(self) -> dict[str, Usage]:
        verbs = self.follower.verbs
        whole = {verb for verb, _, _ in verbs.kinds.values()}
        return {
            name: Usage(uses, self.share("when_legal", name), self.mean("winners_uses", name))
            for name in verbs.names
            # Most of a verb's words are never legal with it, as in `play` with a treasure.
            if (name in whole or ("when_legal", name) in self.means)
            and (uses := self.count("uses", name))
        }

    def _rounds(self, name: str) -> tuple[Round, ...]:
        found: list[Round] = []
        while score := self.mean("round_score", name, number := len(found) + 1):
            lead = self.mean("round_lead", name, number)
            found.append(Round(score, lead, self.rate("leader_wins", name, number)))
        return tuple(found)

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
        percentiles = {p: values[bisect_left(reached, p * reached[-1] / 100)] for p in _PERCENTILES}
        return Spread(mean, percentiles, histogram(counts))
