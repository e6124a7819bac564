"""How each bot and each seat fared, worked out as the rows go by."""

from collections import defaultdict
from collections.abc import Container, Hashable

from msgspec import Struct

from boardcore.arena.estimates import Estimate, Mean
from boardcore.arena.plan import RunPlan
from boardcore.arena.rows import GameRow

Key = tuple[Hashable, ...]

_FAILURES_KEPT = 20


class Standing(Struct, frozen=True):
    """How a bot or a seat fared."""

    win_rate: Estimate
    """Rivals who tie split the win. Each seat of a team has the whole of the team's part."""
    score: Estimate
    """Its mean score."""
    lead: Estimate | None
    """Its team's score less the mean of its opponents'; None if it had none."""


class Failure(Struct, frozen=True):
    """A game that did not finish. Its fields are those of its `GameRow`."""

    number: int
    """The game's place in the run, from 0."""
    seed: int
    """What `game.start` was given."""
    bots: tuple[str, ...]
    """The bots' names, by seat."""
    error: str
    """Why the game failed, in words that may change."""


class Summary(Struct, frozen=True):
    """A run's figures. Failed games count towards none of them."""

    finished: int
    """How many games reached their end."""
    failed: int
    """How many did not."""
    deals: int
    """How many seeds the finished games had between them."""
    bots: dict[str, Standing]
    """By the bot's name."""
    seats: tuple[Standing, ...]
    """By seat; empty, like `bots`, if no game finished."""
    failures: tuple[Failure, ...]
    """The first 20. The rows have them all."""


class DealSums(dict[Key, list[float]]):
    """The total and the count of everything measured in the games of one seed."""

    def note(self, key: Key, total: float, count: float = 1) -> None:
        if (sums := self.get(key)) is None:
            self[key] = [total, count]
        else:
            sums[0] += total
            sums[1] += count

    def note_lead(self, key: Key, scores: list[float], seat: int, side: Container[int]) -> None:
        """How far a seat's score is above the mean of those outside its side, if there are any."""
        if rivals := [score for other, score in enumerate(scores) if other not in side]:
            self.note(key, scores[seat] - sum(rivals) / len(rivals))


class Tally:
    """Takes a run's rows in order. Games on one seed are not independent, so they count as one."""

    def __init__(self, plan: RunPlan) -> None:
        self.plan = plan
        self.means: defaultdict[Key, Mean] = defaultdict(Mean)
        self.deal = DealSums()
        self.finished = self.failed = self.deals = 0
        self.failures: list[Failure] = []

    def add(self, row: GameRow, notes: bytes = b"") -> None:
        if row.number % self.plan.rotations == 0:
            self.close_deal()
        if row.error is None:
            self.finished += 1
            self.measure(row, notes)
        else:
            self.failed += 1
            if len(self.failures) < _FAILURES_KEPT:
                self.failures.append(Failure(row.number, row.seed, row.bots, row.error))

    def measure(self, row: GameRow, notes: bytes) -> None:
        seating = self.plan.seating
        scores = seating.shared(row.scores)
        for seat, bot in enumerate(row.bots):
            twins = [other for other, name in enumerate(row.bots) if name == bot]
            for who, own in (seat, [seat]), (bot, twins):
                self.deal.note(("win_rate", who), seating.win_share(row.winners, seat))
                self.deal.note(("score", who), row.scores[seat])
                self.deal.note_lead(("lead", who), scores, seat, seating.with_mates(own))

    def close_deal(self) -> None:
        deal, self.deal = self.deal, DealSums()
        self.deals += bool(deal)
        for key, (total, count) in deal.items():
            self.means[key].add(total, count)

    def mean(self, *key: Hashable) -> Estimate | None:
        return self.means[key].mean() if key in self.means else None

    def rate(self, *key: Hashable) -> Estimate | None:
        return self.means[key].rate() if key in self.means else None

    def summary(self) -> Summary:
        self.close_deal()
        names = self.plan.names if self.finished else []
        return Summary(
            self.finished,
            self.failed,
            self.deals,
            {name: self._standing(name) for name in names},
            tuple(self._standing(seat) for seat in range(len(names))),
            tuple(self.failures),
        )

    def _standing(self, who: int | str) -> Standing:
        wins, score = self.means["win_rate", who], self.means["score", who]
        return Standing(wins.rate(), score.mean(), self.mean("lead", who))
