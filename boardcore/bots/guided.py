"""The tree of single actions, guided by a learner's evaluator and prior."""

from collections.abc import Callable, Sequence
from math import inf, log, sqrt
from typing import Any, NamedTuple

from boardcore import Actions, BoardcoreError, Match, Result
from boardcore.bots.halving import Budget
from boardcore.bots.moves import Line, has_evaluation, margins
from boardcore.bots.playouts import Edge, Node, Path, Playouts, Values, key_of
from boardcore.engine.moves.result import outcome
from boardcore.engine.play.chance_detector import Luck
from boardcore.engine.play.turn import Turn
from boardcore.extras import require
from boardcore.support.messages import quoted

MOST_MOVES = 16
"""How many of the prior's favourites enter the first round."""
EXPLORATION = 1.25
"""The weight of PUCT's bonus, for values scaled to the range that the search has seen."""
TRUST = 50
"""At the root, the prior's weight has halved once a move has had this many iterations."""


class Guide(NamedTuple):
    encoder: Any
    evaluator: Callable[[Any], Any] | None
    prior: Callable[[Any, Any], Any] | None
    batch: int

    def observed(self, matches: Sequence[Match[Any]], seats: Sequence[int]) -> Any:
        rows = require("numpy", "pettingzoo").empty((len(matches), self.encoder.size), "float32")
        for match, seat, row in zip(matches, seats, rows, strict=True):
            self.encoder.observe(match, seat, row)
        return rows

    def values(self, observations: Any, seats: Sequence[int], players: int) -> list[Values]:
        assert self.evaluator is not None
        rows = len(seats)
        shapes = [(rows,), (rows, 1), (rows, players)]
        given = _array(self.evaluator(observations), "evaluator", shapes).reshape(rows, -1)
        if not (abs(given) < inf).all():
            raise BoardcoreError("the evaluator gave a value that is not a finite number")
        found: list[Values] = []
        for seat, row in zip(seats, given.tolist(), strict=True):
            whole = row if len(row) == players else row + [-row[0] / (players - 1)] * (players - 1)
            found.append(whole[players - seat :] + whole[: players - seat])
        return found

    def shares(
        self, observations: Any, matches: Sequence[Match[Any]], legals: Sequence[Actions]
    ) -> list[list[float]]:
        """For each observation, the softmax of the prior's scores, in the order of its actions."""
        assert self.prior is not None
        numpy = require("numpy", "pettingzoo")
        game, positions = matches[0].game, zip(matches, legals, strict=True)
        ids = [[game.action_id(action, at) for action in legal] for at, legal in positions]
        masks = numpy.zeros((len(ids), game.num_actions), bool)
        for mask, allowed in zip(masks, ids, strict=True):
            mask[allowed] = True
        given, found = _array(self.prior(observations, masks), "prior", [masks.shape]), []
        for row, allowed in zip(given, ids, strict=True):
            scores = row[allowed].astype(float)
            if not -inf < (best := scores.max()) < inf:
                raise BoardcoreError(f"the prior's best score for a legal action is {best}")
            weights = numpy.exp(scores - best)
            found.append((weights / weights.sum()).tolist())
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


class _Advised(Node):
    """A node that chooses by PUCT, and so may never try what the prior thinks little of."""

    __slots__ = ("order", "shares")

    def __init__(self, seat: int, shares: list[float], certain: bool) -> None:
        self.order = sorted(range(len(shares)), key=shares.__getitem__, reverse=True)
        super().__init__(seat, len(shares), iter(self.order), certain)
        self.shares = shares

    def select(self, spread: float) -> Edge:
        self.visits += 1
        if not self.edges:
            return self.grow()
        bonus = EXPLORATION * spread * sqrt(self.visits)

        def score(edge: Edge) -> float:
            if edge.proven is not None:
                return edge.proven[self.seat]
            return edge.total / edge.visits + bonus * self.shares[edge.index] / (1 + edge.visits)

        best = max(self.edges, key=score)
        if len(self.edges) < self.size:
            mean = sum(edge.total for edge in self.edges) / (self.visits - 1)
            if mean + bonus * self.shares[self.order[len(self.edges)]] > score(best):
                return self.grow()
        return best


class _Leaf(NamedTuple):
    move: Line
    path: Path
    match: Match[Any]
    loss: float
    """What its edges are charged until its value is known, so that a batch spreads out."""


class Guided(Playouts):
    """Gathers the positions that its iterations reach, and asks about them in batches."""

    def __init__(self, turn: Turn, moves: Sequence[Line], guide: Guide) -> None:
        self._guide, self._shares = guide, dict[Line, float]()
        if guide.prior is not None:
            samples = [turn.sample()]
            seen = guide.observed(samples, [turn.seat])
            [shares] = guide.shares(seen, samples, [turn.actions])
            by_action = dict(zip(turn.actions, shares, strict=True))
            self._shares = {move: max(by_action[move[0]], 1e-30) for move in moves}
            moves = sorted(moves, key=self._shares.__getitem__, reverse=True)[:MOST_MOVES]
        super().__init__(turn, moves)
        self._in_points = guide.evaluator is None and has_evaluation(turn.game)

    def round(self, moves: Sequence[Line], budget: Budget, until: float) -> int:
        leaves: list[_Leaf] = []
        done = budget.done
        # A young tree has few different positions to offer.
        visits = min(self._edges[move].visits for move in moves)
        for _ in range(max(1, min(self._guide.batch // len(moves), 1 + visits // 2))):
            sample = self._turn.sample()
            luck = Luck(sample, self._root.seat)
            for move in budget.admit(moves, until):
                match, loss = sample.clone(), self._low if self._low < inf else 0.0
                leaves.append(_Leaf(move, self._descend(match, move, luck), match, loss))
                for _, edge in leaves[-1].path:
                    edge.total += loss
                if len(leaves) == self._guide.batch:
                    self._judge(leaves, budget)
                    leaves = []
        self._judge(leaves, budget)
        return budget.done - done

    def rank(self, move: Line) -> float:
        if not self._shares or self.verdict(move):
            return super().rank(move)
        weight = 10 * (self._high - self._low or 1) / (TRUST + self._edges[move].visits)
        return self.values[move] + weight * log(self._shares[move])

    def _judge(self, leaves: list[_Leaf], budget: Budget) -> None:
        guide, game = self._guide, self._turn.game
        going = [leaf for leaf in leaves if not (leaf.path[-1][1].proven or leaf.match.over)]
        seats = [leaf.match.to_act[0] for leaf in going]
        matches = [leaf.match for leaf in going]
        seen = guide.observed(matches, seats)
        if going and guide.prior is not None:
            legals = [leaf.match.actions(seat) for leaf, seat in zip(going, seats, strict=True)]
            for leaf, shares in zip(going, guide.shares(seen, matches, legals), strict=True):
                self._add(leaf, shares)
        judged = {}
        if going and guide.evaluator is not None:
            judged = dict(zip(map(id, going), guide.values(seen, seats, game.players), strict=True))
        found = [judged.get(id(leaf)) or self._unaided(leaf, budget) for leaf in leaves]
        for leaf in leaves:
            for _, edge in leaf.path:
                edge.total -= leaf.loss
        for leaf, values in zip(leaves, found, strict=True):
            self._back_up(leaf.move, leaf.path, values or [0.0] * game.players)

    def _unaided(self, leaf: _Leaf, budget: Budget) -> Values | None:
        if proven := leaf.path[-1][1].proven:
            return proven
        if self._in_points:
            return margins(leaf.match)
        return self._play_out(leaf.match, self._rng.randrange(2**32), budget)

    def _add(self, leaf: _Leaf, shares: list[float]) -> None:
        edge, seat = leaf.path[-1][1], leaf.match.to_act[0]
        node = _Advised(seat, shares, edge.certain)
        if edge.certain:
            edge.node = edge.node or node
        else:
            self._nodes.setdefault(key_of(leaf.match, seat, leaf.match.actions(seat)), node)

    def _node(self, edge: Edge, match: Match[Any], legal: Actions) -> Node | None:
        if self._guide.prior is None:
            return super()._node(edge, match, legal)
        return None if edge.certain else self._nodes.get(key_of(match, match.to_act[0], legal))

    def _ended(self, result: Result) -> Values:
        return super()._ended(result) if self._guide.evaluator is None else outcome(result)

    def _prove(self, path: Path, values: Values | None) -> None:
        if not self._in_points:  # a proof is an outcome, which does not compare with points
            super()._prove(path, values)
