"""The bot that makes whichever move looks best now."""

from typing import Any

from boardcore import Action, Match
from boardcore.bots.learned.stepping import IN_PLAY, Steps
from boardcore.bots.planning import PlanningBot
from boardcore.engine.play.turn import Turn


class GreedyBot(PlanningBot):
    """Looks through its own follow-ups, and maximises its lead in the evaluation, on average.

    weights: a file from `boardcore train`, or "none" to do without any that the game ships.
    """

    def _move(self, turn: Turn, sample: Match[Any]) -> tuple[Action, ...]:
        judge = self._judge_in(turn.game)
        if judge.sees_mid_move:
            return Steps(sample, turn.seat, turn.rng, judge, IN_PLAY).ranked()[0].actions[:1]
        odds = self._odds_by(turn, judge.lead)
        best = odds.weigh(sample, turn.seat, turn.rng)[0].actions
        return best if odds.thorough else best[:1]
