"""The bot that makes whichever move looks best now."""

from typing import Any

from boardcore import Action, Match
from boardcore.bots.planning import PlanningBot
from boardcore.engine.play.turn import Turn


class GreedyBot(PlanningBot):
    """Looks through its own follow-ups, and maximises its lead in the evaluation, on average."""

    def _move(self, turn: Turn, sample: Match[Any]) -> tuple[Action, ...]:
        odds = self._odds_by(turn, self._judge_in(turn).lead)
        best = odds.weigh(sample, turn.seat, turn.rng)[0].actions
        return best if odds.thorough else best[:1]
