"""How a search values a leaf: by random play, by the game's evaluation, or by a network."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from boardcore import Match
from boardcore.bots.guide import Guide
from boardcore.bots.judge import WIN, Judge
from boardcore.bots.moves import LEAD, LONGEST_WALK, Line, Values
from boardcore.bots.tree import Budget, Walk
from boardcore.engine.moves.seating import Seating
from boardcore.engine.play.playouts import Playouts


class Valuation:
    """Values positions by each seat's lead in the game's evaluation."""

    proves = False
    """Whether its values are outcomes, which compare with a proven win or loss."""
    steady = False
    """Whether one value can be trusted, where otherwise only the mean of many can."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def values(self, walks: list[Walk]) -> Sequence[Values | None]:
        """For walks that have stopped before the game's end. None if the time ran out."""
        return [self.ended(walk) for walk in walks]

    def ended(self, walk: Walk) -> Values:
        return self._judge.leads(walk.match)


class ByLeads(Valuation):
    """Also values a walk on its way: a later lead has seen more, but rests on more guesses."""

    steady = True

    def __init__(self, judge: Judge, sample: Match[Any], known: Mapping[Line, float]) -> None:
        """`known` has the lead after each root move that one sample cannot show."""
        super().__init__(judge)
        self._known, self._sample = known, sample
        self._before = self._judge.leads(sample)
        self._dealt = [0.0] * len(self._before)

    def ended(self, walk: Walk) -> Values:
        # What a sample deals to others shifts every value alike, and is taken off.
        if walk.sample is not self._sample:
            self._sample = walk.sample
            self._dealt = _less(self._judge.leads(walk.sample), self._before)
        return _less(self._judge.leads(walk.match), self._dealt)

    def on_the_way(self, walk: Walk, first: bool) -> Values:
        if first and walk.move in self._known:
            return [self._known[walk.move]] * len(self._before)
        return self.ended(walk)


class ByPlayout(Valuation):
    """Plays on at random. A game that will not end counts as a draw."""

    proves = True

    def __init__(self, judge: Judge, budget: Budget) -> None:
        super().__init__(judge)
        self._playouts, self._budget = Playouts(judge.game, LONGEST_WALK, budget.late), budget
        self._draw = [0.0] * judge.game.players

    def values(self, walks: list[Walk]) -> Sequence[Values | None]:
        found: list[Values | None] = []
        for walk in walks:
            if ending := self._playouts.ending(walk.match, walk.seed):
                found.append(_worth_of(self._judge.seating, *ending))
            else:
                found.append(None if self._budget.late() else self._draw)
        return found

    def ended(self, walk: Walk) -> Values:
        result = walk.match.result
        assert result is not None
        return _worth_of(self._judge.seating, result.scores, result.winners)


class ByEvaluator(Valuation):
    proves = True

    def __init__(self, judge: Judge, guide: Guide) -> None:
        super().__init__(judge)
        self._guide = guide

    def values(self, walks: list[Walk]) -> Sequence[Values]:
        matches = [walk.match for walk in walks]
        return self._guide.values(matches, [match.to_act[0] for match in matches])

    def ended(self, walk: Walk) -> Values:
        result = walk.match.result
        assert result is not None
        return self._judge.seating.outcomes(result.winners)


def _less(values: Values, others: Values) -> list[float]:
    return [value - other for value, other in zip(values, others, strict=True)]


@lru_cache(maxsize=4096)
def _worth_of(seating: Seating, scores: tuple[float, ...], winners: tuple[int, ...]) -> Values:
    """Each seat's outcome, and a little for its lead; with no rival, its team's score."""
    leads = seating.leads(scores)
    if not seating.has_rivals:
        return [lead + (WIN if winners else 0) for lead in leads]
    scale = LEAD / (1 + sum(map(abs, scores)))
    # Rivals who all win or all lose have an outcome of 0 either way.
    loss = 0 if winners else LEAD / 2
    pairs = zip(seating.outcomes(winners), leads, strict=True)
    return [outcome + scale * lead - loss for outcome, lead in pairs]
