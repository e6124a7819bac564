"""The search for a game with an evaluation: play a few turns on from each move, and evaluate."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import inf, isqrt, log, sqrt
from statistics import fmean
from typing import Any, NamedTuple

from boardcore import Action, Match, Rng
from boardcore.bots.halving import Budget, Search
from boardcore.bots.moves import Line, Move, goes_on, is_free, margins, play_what_fits
from boardcore.bots.sketch import sketch
from boardcore.engine.inspection import is_sealed
from boardcore.engine.play.turn import Turn
from boardcore.support.enums import encode

MOST_MOVES = 32
"""How many moves may enter the first round."""
VARIETY = 2
"""The places that a move drops for each better one that begins with the same action."""
FARTHEST = 4
"""A walk takes one more of the seat's moves at first, and this many as the budget runs out."""
EXPLORATION = 0.7
"""The weight of UCB1's bonus, for values scaled to the range that the node has seen."""
MOVES_A_TURN = 25
"""A walk gives up after this many moves for each turn of its horizon."""

Values = list[float]
"""A number for each seat."""


class _Node:
    """One seat's moves at one view, in the order of their evaluation."""

    __slots__ = ("high", "low", "means", "moves", "seat", "visits")

    def __init__(self, seat: int, moves: list[Line]) -> None:
        self.seat, self.moves = seat, moves
        self.forget()

    def forget(self) -> None:
        self.visits: list[int] = []
        self.means: list[Values] = []
        self.low, self.high = inf, -inf

    def select(self) -> int:
        """UCB1, over a list that widens with the square root of the visits."""
        total, tried = sum(self.visits), len(self.visits)
        if tried < min(isqrt(total + 1), len(self.moves)):
            return tried
        bonus = EXPLORATION * ((self.high - self.low) or 1) * sqrt(log(total))
        return max(
            range(tried), key=lambda i: self.means[i][self.seat] + bonus / sqrt(self.visits[i])
        )

    def record(self, index: int, values: Values) -> None:
        if index == len(self.visits):
            self.visits.append(0)
            self.means.append(values)
        self.visits[index] += 1
        visits = self.visits[index]
        self.means[index] = [
            mean + (value - mean) / visits
            for mean, value in zip(self.means[index], values, strict=True)
        ]
        self.low = min(self.low, values[self.seat])
        self.high = max(self.high, values[self.seat])

    def best(self) -> int:
        return max(range(len(self.means)), key=lambda i: self.means[i][self.seat])


class _Step(NamedTuple):
    node: _Node
    chosen: int
    leads: Values | None
    """Only after a move of the seat that is searching."""


class Lookahead(Search):
    """Values moves by the seat's lead over its next few turns. Each seat chooses by its view."""

    def __init__(self, turn: Turn, sample: Match[Any], moves: list[Move]) -> None:
        self._turn, self._seat = turn, turn.seat
        self._cautious = turn.game.chance_samples > 1
        self._nodes: dict[bytes, _Node] = {}
        self._horizon = 0
        self._rounds, self._sealed = 0, is_sealed(sample)
        self._before = margins(sample)
        best = _varied(moves)[:MOST_MOVES]
        self._after = {m.actions: _shifted(m, turn.seat) for m in best}
        best.sort(key=lambda move: -self._after[move.actions])
        self.values = {move.actions: self._after[move.actions] for move in _varied(best)}
        self._averaged = {move.actions for move in best if move.shift}
        self._tries: Counter[Line] = Counter()

    def round(self, moves: Sequence[Line], budget: Budget, until: float) -> int:
        share = budget.spent() if budget.done else 0
        horizon = min(1 + int(share * FARTHEST), FARTHEST)
        if horizon != self._horizon:  # values from another horizon do not compare
            self._horizon = horizon
            for node in self._nodes.values():
                node.forget()
        sample, self._seed = self._turn.sample(), self._turn.rng.randrange(2**32)
        # What a sample deals to others shifts every value alike, and is taken off.
        self._dealt = [now - then for now, then in zip(margins(sample), self._before, strict=True)]
        found: dict[Line, float] = {}
        for move in budget.admit(moves, until):
            value = self._walk(sample.clone(), move, budget.late)
            if value is None:
                break
            found[move] = value
        if found:
            self._count(found)
        return len(found)

    def _count(self, found: dict[Line, float]) -> None:
        """Share a round's luck among all moves, so that those which missed it still compare."""
        luck = fmean(value - self.values[move] for move, value in found.items())
        for move, value in found.items():
            self._tries[move] += 1
            self.values[move] += (value - luck - self.values[move]) / self._tries[move]
        self._rounds += 1
        for move in self.values:
            self.values[move] += luck / self._rounds

    def _walk(self, match: Match[Any], move: Line, late: Callable[[], bool]) -> float | None:
        """One iteration, beginning with this move. None if the time ran out."""
        path: list[_Step] = []
        turns = self._horizon + (not self._play(match, self._seat, move))
        # A sealed answer has yet to have its effect, and a gamble's average is known already.
        known = self._sealed or move in self._averaged
        at_once = self._after[move] if known else self._leads(match)[self._seat]
        for _ in range(MOVES_A_TURN * self._horizon):
            if match.over or not turns:
                break
            if late():
                return None
            seat = match.to_act[0]
            if len(legal := match.actions(seat)) == 1:
                match.play(seat, legal[0])
                continue
            node = self._node(match, seat)
            index = node.select()
            first = node.moves[index][0]
            if first not in legal:  # a view need not show all of the flow
                match.play(seat, self._turn.rng.choice(legal))
                continue
            counts = seat == self._seat and len(node.moves) > 1 and not is_free(match, first)
            counts &= self._play(match, seat, node.moves[index])
            turns -= counts
            if all(node is not step.node for step in path):
                judged = counts and turns and not is_sealed(match)
                path.append(_Step(node, index, self._leads(match) if judged else None))
        return self._back_up(match, at_once, path)

    def _back_up(self, match: Match[Any], at_once: float, path: list[_Step]) -> float:
        """The mean of the leads after each of the seat's moves; at the game's end, the last.

        A later lead has seen more, but rests on more guesses at what each seat would do.
        """
        values, count, over = self._leads(match), 1, match.over
        for node, index, leads in reversed(path):
            if leads is not None and not over:
                count += 1
                values = [v + (lead - v) / count for v, lead in zip(values, leads, strict=True)]
            node.record(index, values)
            # Evaluations are steady enough to trust: a failed experiment is not held against
            # the moves that led to it.
            if (best := node.best()) != index:
                values = node.means[best]
        value = values[self._seat]
        return value if over else value + (at_once - value) / (count + 1)

    def _leads(self, match: Match[Any]) -> Values:
        return [lead - dealt for lead, dealt in zip(margins(match), self._dealt, strict=True)]

    def _play(self, match: Match[Any], seat: int, move: Line) -> bool:
        """Say whether the move is finished: one that ends at a roll or a draw may not be."""
        return play_what_fits(match, seat, move) and not goes_on(match, seat)

    def _node(self, match: Match[Any], seat: int) -> _Node:
        view = encode(match.view(seat))
        if view not in self._nodes:
            # A fresh sample, or the order of the moves would rest on what the seat cannot see.
            sample = match.resample(seat, self._seed)

            self._nodes[view] = _Node(seat, sketch(sample, seat, Rng(self._seed), self._cautious))
        return self._nodes[view]


def _shifted(move: Move, seat: int) -> float:
    """The seat's lead right after a move, on average."""
    assert move.after is not None
    return margins(move.after)[seat] + move.shift


def _varied(moves: list[Move]) -> list[Move]:
    """Keep near twins, such as one tile in many places, from crowding out other ideas."""
    alike: Counter[Action] = Counter()
    places = []
    for place, move in enumerate(moves):
        places.append((place + VARIETY * alike[move.actions[0]], place))
        alike[move.actions[0]] += 1
    return [moves[place] for _, place in sorted(places)]
