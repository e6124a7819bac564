"""OpenSpiel's ISMCTS, as a yardstick for scripts/measure_bots.py.

It plays our rules through the adapter, for its score, with one random playout a simulation.
"""

from importlib import import_module
from time import process_time
from typing import Any

import boardcore as bc

EXPLORATION = 13
"""Half the range of a deal's score at Hearts, as 1 would be for outcomes from -1 to 1."""


class Ismcts:
    """Follows one match at a time, and gets as much CPU time for a choice as its rival takes."""

    def __init__(self, game: bc.Game[Any]) -> None:
        from boardcore.adapters.openspiel import SpielGame

        self._game, self._spiel = game, SpielGame(game, reward="score", chance="seed")
        self._rivals_seconds = self._seconds = 0.0
        self._rivals_choices = self._choices = self._simulations = 0

    def start(self, seed: int) -> None:
        self._state = self._spiel.new_initial_state()
        for byte in seed.to_bytes(4):
            self._state.apply_action(byte)
        self._rng = import_module("numpy").random.RandomState(seed)

    def hear(self, action: bc.Action, rivals_seconds: float | None) -> None:
        if rivals_seconds is not None and len(self._state.legal_actions()) > 1:
            self._rivals_seconds += rivals_seconds
            self._rivals_choices += 1
        self._state.apply_action(self._game.action_id(action))

    def choose(self) -> bc.Action:
        legal = self._state.legal_actions()
        if len(legal) == 1:
            return self._game.action_from_id(legal[0])
        simulations = 20
        if self._simulations and self._rivals_choices:
            due = (self._choices + 1) * self._rivals_seconds / self._rivals_choices - self._seconds
            simulations = max(2, round(due * self._simulations / self._seconds))
        mcts, ismcts = (
            import_module(f"open_spiel.python.algorithms.{m}") for m in ("mcts", "ismcts")
        )
        playouts = mcts.RandomRolloutEvaluator(1, self._rng)
        bot = ismcts.ISMCTSBot(
            self._spiel, playouts, EXPLORATION, simulations, random_state=self._rng
        )
        began = process_time()
        chosen = bot.step(self._state)
        self._seconds += process_time() - began
        self._choices += 1
        self._simulations += simulations
        return self._game.action_from_id(chosen)
