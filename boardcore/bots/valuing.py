"""How a search values a leaf: by random play, by the game's evaluation, or by a network."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from boardcore import Game, Match, Result
from boardcore.bots.guide import Guide
from boardcore.bots.moves import LEAD, LONGEST_WALK, WIN, Line, Values, leads, margins
from boardcore.bots.tree import Budget, Walk
from boardcore.engine.moves.result import outcome
from boardcore.engine.play.playouts import Playouts


class Valuation:
    """Values positions by each seat's lead in the game's evaluation."""

    proves = False
    """Whether its values are outcomes, which compare with a proven win or loss."""
    steady = False
    """Whether one value can be trusted, where otherwise only the mean of many can."""

    def values(self, walks: list[Walk]) -> Sequence[Values | None]:
        """For walks that have stopped before the game's end. None if the time ran out."""
        return [self.ended(walk) for walk in walks]

    def ended(self, walk: Walk) -> Values:
        return margins(walk.match)


class ByLeads(Valuation):
    """Also values a walk on its way: a later lead has seen more, but rests on more guesses."""

    steady = True

    def __init__(self, sample: Match[Any], known: Mapping[Line, float]) -> None:
        """`known` has the lead after each root move that one sample cannot show."""
        self._known, self._sample = known, sample
        self._before = margins(sample)
        self._dealt = [0.0] * len(self._before)

    def ended(self, walk: Walk) -> Values:
        # What a sample deals to others shifts every value alike, and is taken off.
        if walk.sample is not self._sample:
            self._sample = walk.sample
            self._dealt = _less(margins(walk.sample), self._before)
        return _less(margins(walk.match), self._dealt)

    def on_the_way(self, walk: Walk, first: bool) -> Values:
        if first and walk.move in self._known:
            return [self._known[walk.move]] * len(self._before)
        return self.ended(walk)


class ByPlayout(Valuation):
    """Plays on at random. A game that will not end counts as a draw."""

    proves = True

    def __init__(self, game: Game[Any], budget: Budget) -> None:
        self._playouts, self._budget = Playouts(game, LONGEST_WALK, budget.late), budget
        self._draw = [0.0] * game.players

    def values(self, walks: list[Walk]) -> Sequence[Values | None]:
        found: list[Values | None] = []
        for walk in walks:
            if ending := self._playouts.ending(walk.match, walk.seed):
                found.append(_worth_of(*ending))
            else:
                found.append(None if self._budget.late() else self._draw)
        return found

    def ended(self, walk: Walk) -> Values:
        result = walk.match.result
        assert result is not None
        return _worth_of(result.scores, result.winners)


class ByEvaluator(Valuation):
    proves = True

    def __init__(self, guide: Guide) -> None:
        self._guide = guide

    def values(self, walks: list[Walk]) -> Sequence[Values]:
        matches = [walk.match for walk in walks]
        return self._guide.values(matches, [match.to_act[0] for match in matches])

    def ended(self, walk: Walk) -> Values:
        result = walk.match.result
        assert result is not None
        return outcome(result)


def _less(values: Values, others: Values) -> list[float]:
    return [value - other for value, other in zip(values, others, strict=True)]


@lru_cache(maxsize=4096)
def _worth_of(scores: tuple[float, ...], winners: tuple[int, ...]) -> Values:
    """Each seat's outcome, and a little for its lead; alone, its score."""
    if len(scores) == 1:
        return [scores[0] + WIN * len(winners)]
    scale = LEAD / (1 + sum(map(abs, scores)))
    pairs = zip(outcome(Result(scores, winners, ())), leads(scores), strict=True)
    # Players who win or lose as one have an outcome of 0 either way.
    return [value + scale * lead - (not winners) * LEAD / 2 for value, lead in pairs]
