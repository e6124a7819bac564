"""What each seat is paid: for a result, or for a match that was cut short."""

from typing import Any, Literal

from boardcore import Game, Match, Result, Rng
from boardcore.adapters.checks import checked_word
from boardcore.engine.inspection import history_length, seating_of
from boardcore.engine.moves.result import bounds_of

Reward = Literal["outcome", "win", "score"]
REWARDS = ("outcome", "win", "score")

_MOST_PLAYED_ON = 2000  # actions, since the game may be one that random play never ends


class Payment:
    """The rewards of one setting, by seat."""

    def __init__(self, game: Game[Any], reward: str) -> None:
        self.reward = checked_word("reward", reward, REWARDS)
        self._seating = seating_of(game)

    def __call__(self, result: Result) -> list[float]:
        if self.reward == "outcome":
            return self._seating.outcomes(result.winners)
        if self.reward == "win":
            return [float(seat in result.winners) for seat in range(len(result.scores))]
        return list(map(float, self._seating.shared(result.scores)))

    def forfeit(self, match: Match[Any]) -> list[float]:
        """For a match that stops before its end: a loss, so that no seat gains by stalling."""
        if self.reward == "score":
            return [min(score, 0.0) for score in forfeit_scores(match)]
        return [self._seating.lost if self.reward == "outcome" else 0.0] * match.game.players


def points(match: Match[Any], seat: int) -> float:
    """The score of a seat's team, as if the game ended now."""
    team = seating_of(match.game).team_of(seat)
    return sum(sum(match.game.score(match.state, mate).values()) for mate in team) / len(team)


def forfeit_scores(match: Match[Any]) -> list[float]:
    """For each seat, a final score that playing on can be expected to reach or to beat.

    It is the least that the game allows. If the game declares none, the score so far will not do
    alone: where points are penalties, the best time to stop would be at once.
    """
    seats = range(match.game.players)
    if (least := bounds_of(match.game).least) is not None:
        return [float(least) for _ in seats]
    later, rng = match.clone(), Rng(history_length(match), "forfeit")
    for _ in range(_MOST_PLAYED_ON):
        if later.over:
            break
        seat = later.to_act[0]
        later.play(seat, rng.choice(later.actions(seat)))
    return [min(points(match, seat), points(later, seat)) for seat in seats]
