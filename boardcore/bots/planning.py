"""What `greedy` and `mcts` share: deciding on a whole move, then playing it action by action."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any
from zlib import crc32

from boardcore import Action, Done, Game, Match, Pass
from boardcore.bots.judge import Judge, Worth
from boardcore.bots.learned.weights import NO_WEIGHTS, Weights, given_weights
from boardcore.bots.moves import is_free, some_of
from boardcore.bots.odds import Odds
from boardcore.engine.inspection import answer_of, is_follow_up
from boardcore.engine.play.turn import Turn
from boardcore.support.enums import encode
from boardcore.support.files import FilePath

PATIENCE = 200
"""The most actions that a bot spends on one question before it takes the quickest way out."""
CIRCLES = 3
"""How often a learned value may lead back to one position, before the bot tries something else."""


class PlanningBot(ABC):
    """Follows its plan for as long as it sees what it expected to, and plans again otherwise."""

    def __init__(self, *, weights: FilePath | Weights | None = None) -> None:
        self._weights = given_weights(weights)
        self._judge: Judge | None = None
        self._plan: dict[bytes, Action] = {}
        self._spent = 0
        self._met: Counter[int] = Counter()
        self._odds: Odds | None = None

    def _judge_in(self, game: Game[Any]) -> Judge:
        if self._judge is None or self._judge.game is not game:
            self._odds = None
            if self._weights == NO_WEIGHTS or not (self._weights or game.weights):
                self._judge = Judge(game)
            else:
                from boardcore.bots.learned.judges import judge_with  # late: it needs the encoder

                self._judge = judge_with(game, self._weights)
        return self._judge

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
        if self._judge_in(turn.game).sees_mid_move and self._goes_in_circles(turn):
            return turn.rng.choice(turn.actions)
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

    def _goes_in_circles(self, turn: Turn) -> bool:
        view = turn.view
        position = crc32(encode([view.state, view.question, view.answer, len(turn.actions)]))
        self._met[position] += 1
        return self._met[position] > CIRCLES


def check_weights(bot: object, game: Game[Any]) -> None:
    """Refuse a bot whose weights do not fit, before any game is begun."""
    if isinstance(bot, PlanningBot):
        bot._judge_in(game)
