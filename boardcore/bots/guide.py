"""Asking a learner's evaluator and prior about a batch of positions, and checking the answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from boardcore import BoardcoreError, Match
from boardcore.bots.moves import Values
from boardcore.engine.inspection import seating_of
from boardcore.extras import require
from boardcore.support.messages import quoted

LEAST_SHARE = 1e-30
"""No legal action's share is 0, which has no logarithm."""


@dataclass
class Guide:
    encoder: Any
    evaluator: Callable[[Any], Any] | None
    prior: Callable[[Any, Any], Any] | None
    batch: int
    _last: tuple[Sequence[Match[Any]], Any] = ((), None)

    def _observed(self, matches: Sequence[Match[Any]], seats: Sequence[int]) -> Any:
        """The evaluator gets the very array that the prior did, so one pass can serve both."""
        if matches == self._last[0]:
            return self._last[1]
        rows = require("numpy", "pettingzoo").empty((len(matches), self.encoder.size), "float32")
        for match, seat, row in zip(matches, seats, rows, strict=True):
            self.encoder.observe(match, seat, row)
        self._last = matches, rows
        return rows

    def values(self, matches: Sequence[Match[Any]], seats: Sequence[int]) -> list[Values]:
        assert self.evaluator is not None
        rows, players = len(seats), matches[0].game.players
        observations = self._observed(matches, seats)
        shapes = [(rows,), (rows, 1), (rows, players)]
        given = _array(self.evaluator(observations), "evaluator", shapes).reshape(rows, -1)
        if not (abs(given) < inf).all():
            raise BoardcoreError("the evaluator gave a value that is not a finite number")
        found: list[Values] = []
        seating = seating_of(matches[0].game)
        for seat, row in zip(seats, given.tolist(), strict=True):
            if len(row) == players:
                found.append(row[players - seat :] + row[: players - seat])
            else:
                team, rivals = seating.team_of(seat), row[0] * seating.lost
                found.append([row[0] if each in team else rivals for each in range(players)])
        return found

    def shares(self, matches: Sequence[Match[Any]], seats: Sequence[int]) -> list[list[float]]:
        """For each position, the softmax of the prior's scores, in the order of its actions."""
        assert self.prior is not None
        numpy = require("numpy", "pettingzoo")
        game, positions = matches[0].game, zip(matches, seats, strict=True)
        ids = [[game.action_id(a, at) for a in at.actions(seat)] for at, seat in positions]
        observations = self._observed(matches, seats)
        masks = numpy.zeros((len(ids), game.num_actions), bool)
        for mask, allowed in zip(masks, ids, strict=True):
            mask[allowed] = True
        given, found = _array(self.prior(observations, masks), "prior", [masks.shape]), []
        for row, allowed in zip(given, ids, strict=True):
            scores = row[allowed].astype(float)
            if not -inf < (best := scores.max()) < inf:
                raise BoardcoreError(f"the prior's best score for a legal action is {best}")
            weights = numpy.exp(scores - best)
            found.append(numpy.maximum(weights / weights.sum(), LEAST_SHARE).tolist())
        return found


def _array(given: Any, name: str, shapes: list[tuple[int, ...]]) -> Any:
    try:
        array = require("numpy", "pettingzoo").asarray(given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise BoardcoreError(f"the {name} must return an array: {error}") from error
    if array.shape not in shapes or array.dtype.kind not in "iuf":
        what = f"{array.dtype} of shape {array.shape}" if array.shape else quoted(given)
        wanted = " or ".join(map(str, dict.fromkeys([shapes[0], shapes[-1]])))
        raise BoardcoreError(f"the {name} must return numbers of shape {wanted}, not {what}")
    return array
