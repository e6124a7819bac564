"""What `greedy` and `mcts` share: deciding on a whole move, then playing it action by action."""

from abc import ABC, abstractmethod
from typing import Any

from boardcore import Action, Done, Match, Pass
from boardcore.bots.judge import Judge, Worth
from boardcore.bots.moves import is_free, some_of
from boardcore.bots.odds import Odds
from boardcore.engine.inspection import answer_of, is_follow_up
from boardcore.engine.play.turn import Turn
from boardcore.support.enums import encode

PATIENCE = 200
"""The most actions that a bot spends on one question before it takes the quickest way out."""


class PlanningBot(ABC):
    """Follows its plan for as long as it sees what it expected to, and plans again otherwise."""

    def __init__(self) -> None:
        self._plan: dict[bytes, Action] = {}
        self._spent = 0
        self._odds: Odds | None = None

    def _judge_in(self, turn: Turn) -> Judge:
        return Judge(turn.game)

    def _odds_by(self, turn: Turn, worth: Worth) -> Odds:
        self._odds = self._odds or Odds(turn.game, worth)
        return self._odds

    @abstractmethod
    def _move(self, turn: Turn, sample: Match[Any]) -> tuple[Action, ...]:
        """The actions of a move that can be played on the sample, which must be left as it is."""

    def choose(self, turn: Turn) -> Action:
        """Return the next action of the move that it planned, or plan a new move."""
        sample = turn.sample()
        action = self._next(turn, sample)
        opens = is_follow_up(sample) or is_free(sample, action) or answer_of(sample, turn.seat)
        self._spent = self._spent + 1 if opens else 0
        return action

    def _next(self, turn: Turn, sample: Match[Any]) -> Action:
        if len(turn.actions) == 1:
            return turn.actions[0]
        if self._spent >= PATIENCE:
            some = some_of(turn.actions, turn.rng)
            stops = [action for action in some if isinstance(action, Done | Pass)]
            answers = [action for action in some if not is_free(sample, action)]
            return turn.rng.choice(stops or answers or turn.actions)
        if self._plan:
            planned = self._plan.pop(encode(turn.view), None)
            if planned is not None and planned in turn.actions:
                return planned
        first, *rest = self._move(turn, sample)
        self._plan = {}
        ahead, last = sample.clone(), first
        for action in rest:
            ahead.play(turn.seat, last)
            if action not in ahead.actions(turn.seat):
                break  # it rested on how others answered a simultaneous step
            self._plan[encode(ahead.view(turn.seat))] = last = action
        return first
