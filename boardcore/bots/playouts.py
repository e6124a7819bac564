"""The search for a game with no evaluation: a tree of single actions, and random playouts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf, log, sqrt
from typing import Any

from boardcore import Actions, Game, Match, Result, Rng
from boardcore.bots.halving import Budget, Search
from boardcore.bots.moves import LONGEST, WIN, Line, candidates, leads, play_what_fits, refuse
from boardcore.engine.inspection import is_sealed, zones
from boardcore.engine.moves.result import outcome
from boardcore.engine.play.chance_detector import Luck
from boardcore.engine.play.turn import Turn
from boardcore.support.enums import encode

EXPLORATION = 0.7
"""The weight of UCB1's bonus, for values scaled to the range that the search has seen."""
LONGEST_PLAYOUT = 5000
STRIDE = 200
"""How many actions of a playout pass between looks at the clock."""
LEAD = 0.02
"""The most that a lead in points adds to an outcome, so that a won game is still played well."""

Values = Sequence[float]
"""A number for each seat."""


class Edge:
    """An action at a node, with what it has brought the seat that took it."""

    __slots__ = ("certain", "index", "node", "proven", "total", "visits")

    def __init__(self, index: int, certain: bool) -> None:
        self.index, self.visits, self.total = index, 0, 0.0
        self.certain = certain
        """Whether it always leads to one position, which everybody sees whole."""
        self.node: Node | None = None
        """Kept only if it is certain. Otherwise each view that it leads to has a node."""
        self.proven: Values | None = None
        """How the game ends after it, with best play."""


class Node:
    """A seat's choice. Its actions are known by their places in the legal list."""

    __slots__ = ("certain", "edges", "seat", "size", "untried", "visits")

    def __init__(self, seat: int, size: int, untried: Iterator[int], certain: bool) -> None:
        self.seat, self.size, self.untried, self.certain = seat, size, untried, certain
        self.edges: list[Edge] = []
        self.visits = 0

    def select(self, spread: float) -> Edge:
        """Each action once, and then UCB1."""
        self.visits += 1
        edges = self.edges
        if len(edges) < self.size:
            return self.grow()
        bonus, record = EXPLORATION * spread * sqrt(log(self.visits)), -inf
        for edge in edges:
            if edge.proven is None:
                score = edge.total / edge.visits + bonus / sqrt(edge.visits)
            else:
                score = edge.proven[self.seat]
            if score > record:
                best, record = edge, score
        return best

    def grow(self) -> Edge:
        self.edges.append(edge := Edge(next(self.untried), self.certain))
        return edge

    def settled(self, edge: Edge) -> Values | None:
        """How the game ends from here, if this newly proven edge decides that."""
        assert edge.proven is not None
        if len(edge.proven) > 1 and edge.proven[self.seat] >= 1 - LEAD:
            return edge.proven
        proven = [each.proven for each in self.edges if each.proven is not None]
        if len(proven) < self.size:
            return None
        return max(proven, key=lambda values: values[self.seat])


def shuffled(size: int, rng: Rng) -> Iterator[int]:
    """The numbers below `size` in a random order, drawn only as they are asked for."""
    swapped: dict[int, int] = {}
    for place in range(size):
        other = place + rng.randrange(size - place)
        yield swapped.get(other, other)
        swapped[other] = swapped.pop(place, place)


Path = list[tuple[Node, Edge]]


@lru_cache(maxsize=4096)
def _ending(scores: tuple[float, ...], winners: tuple[int, ...]) -> Values:
    """Each seat's outcome, and a little for its lead; alone, its score."""
    if len(scores) == 1:
        return [scores[0] + WIN * len(winners)]
    scale = LEAD / (1 + sum(map(abs, scores)))
    pairs = zip(outcome(Result(scores, winners, ())), leads(scores), strict=True)
    # Players who win or lose as one have an outcome of 0 either way.
    return [value + scale * lead - (not winners) * LEAD / 2 for value, lead in pairs]


class Playouts(Search):
    """Each iteration adds one action to the tree, and plays on at random from there."""

    def __init__(self, turn: Turn, moves: Sequence[Line]) -> None:
        game = turn.game
        self._turn, self._rng = turn, turn.rng
        self._shortlisted = type(game).shortlist is not Game.shortlist
        everyone = 2 ** (game.players + 1) - 1
        certain = all(zone.seen == everyone for zone in zones(game))
        self._root = Node(turn.seat, 0, iter(()), certain and not is_sealed(turn.sample()))
        self._edges = {move: Edge(0, self._root.certain) for move in moves}
        self._nodes: dict[tuple[bytes, int], Node] = {}
        self._low, self._high = inf, -inf
        self._decides = game.players > 1
        self.values = dict.fromkeys(moves, 0.0)

    def round(self, moves: Sequence[Line], budget: Budget, until: float) -> int:
        sample, seed, done = self._turn.sample(), self._rng.randrange(2**32), budget.done
        luck = Luck(sample, self._root.seat)
        for move in budget.admit(moves, until):
            match = sample.clone()
            path = self._descend(match, move, luck)
            values = path[-1][1].proven or self._play_out(match, seed, budget)
            if values is None:
                break
            self._back_up(move, path, values)
        return budget.done - done

    def rank(self, move: Line) -> float:
        """Of the moves that are sure to win or lose, that which most often went well."""
        edge = self._edges[move]
        return edge.total / edge.visits if self.verdict(move) else self.values[move]

    def verdict(self, move: Line) -> int:
        proven = self._edges[move].proven
        if proven is None or not self._decides:
            return 0
        mine = proven[self._root.seat]
        return (mine >= 1 - LEAD) - (mine < -LEAD)

    def _descend(self, match: Match[Any], move: Line, luck: Luck) -> Path:
        """Play down the tree, as far as a new edge, a proven one, or a position with no node."""
        edge, spread = self._edges[move], self._high - self._low
        path, forced = [(self._root, edge)], 0
        play_what_fits(match, self._root.seat, move)
        while edge.proven is None and (to_act := match.to_act):
            legal = match.actions(seat := to_act[0])
            if len(legal) == 1 and forced < LONGEST:
                forced += 1
                match.play(seat, legal[0])
                continue
            if not edge.visits or (node := edge.node or self._node(edge, match, legal)) is None:
                break
            edge.visits += 1
            edge, forced = node.select(spread if spread > 0 else 1), 0
            path.append((node, edge))
            match.play(seat, legal[edge.index])
        if edge.certain and not edge.visits:
            edge.certain = not (luck.struck(match) or is_sealed(match))
            if edge.certain and (result := match.result):
                self._prove(path, self._ended(result))
        edge.visits += 1
        return path

    def _node(self, edge: Edge, match: Match[Any], legal: Actions) -> Node | None:
        seat = match.to_act[0]
        if edge.certain:
            edge.node = Node(seat, *self._choices(match, seat, legal), True)
            return edge.node
        key = key_of(match, seat, legal)
        if key not in self._nodes:
            self._nodes[key] = Node(seat, *self._choices(match, seat, legal), False)
        node = self._nodes[key]
        # With ties in a fixed order, seats that cannot see each other's choices fall into step.
        self._rng.shuffle(node.edges)
        return node

    def _choices(self, match: Match[Any], seat: int, legal: Actions) -> tuple[int, Iterator[int]]:
        if not self._shortlisted:
            return len(legal), shuffled(len(legal), self._rng)
        # A fresh sample, or the list could rest on what the seat cannot see.
        sample = match.resample(seat, self._rng.randrange(2**32))
        listed = self._rng.shuffled(candidates(sample, seat, self._rng))
        places = [legal.index(a) if a in legal else refuse(match, repr(a)) for a in listed]
        return len(places), iter(places)

    def _ended(self, result: Result) -> Values:
        return _ending(result.scores, result.winners)

    def _prove(self, path: Path, values: Values | None) -> None:
        for node, edge in reversed(path):
            edge.proven = values
            if node is self._root or (values := node.settled(edge)) is None:
                return

    def _play_out(self, match: Match[Any], seed: int, budget: Budget) -> Values | None:
        """None if the time ran out. A game that will not end counts as a draw."""
        for part in range(LONGEST_PLAYOUT // STRIDE):
            if result := match.playout(seed + part, max_steps=STRIDE):
                return self._ended(result)
            if budget.late():
                return None
        return [0.0] * match.game.players

    def _back_up(self, move: Line, path: Path, values: Values) -> None:
        for node, edge in path:
            edge.total += values[node.seat]
        seat, edge = self._root.seat, path[0][1]
        if not self._low <= values[seat] <= self._high:
            self._low, self._high = min(self._low, values[seat]), max(self._high, values[seat])
        self.values[move] = edge.proven[seat] if edge.proven else edge.total / edge.visits


def key_of(match: Match[Any], seat: int, legal: Actions) -> tuple[bytes, int]:
    """A view need not show all of the flow, so the number of actions goes with it."""
    return encode(match.view(seat)), len(legal)
