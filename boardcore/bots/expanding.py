"""How a search grows its tree: by single actions, by a prior's advice, or by whole moves."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from boardcore import Action, Actions, Game, Match, Rng
from boardcore.bots.guide import Guide
from boardcore.bots.judge import Judge
from boardcore.bots.learned.stepping import IN_PASSING, Steps
from boardcore.bots.moves import (
    Line,
    Move,
    candidates,
    goes_on,
    is_free,
    play_what_fits,
    refuse,
)
from boardcore.bots.sketch import sketch
from boardcore.bots.tree import AdvisedNode, Budget, SearchNode, Walk, WideningNode, shuffled
from boardcore.engine.inspection import is_sealed
from boardcore.engine.play.turn import Turn

MOST_PLANNED, MOST_ADVISED = 32, 16
"""How many moves may enter: about as many as the default budget can try once, or twice."""
VARIETY = 2
"""The places that a move drops for each better one that begins with the same action."""
FARTHEST = 4
"""The most of its seat's own moves that a walk looks ahead. Further on, it is mostly guesses."""
MOVES_A_TURN = 25
"""A walk gives up after this many moves for each of its seat's, whose turn may never come."""


class ByActions:
    """Adds one action to the tree in each walk, from the game's shortlist if it has one."""

    eager = False
    """Whether a walk goes on past a new edge, for as long as it has room."""

    def __init__(self, turn: Turn, moves: Iterable[Line]) -> None:
        self.moves = dict.fromkeys(moves, 0.0)
        """The root's moves in the order in which to try them, each with a first value."""
        self.shares: dict[Line, float] = {}
        """A prior's favour for each of them."""
        self._seat, self._rng = turn.seat, turn.rng
        self._shortlisted = type(turn.game).shortlist is not Game.shortlist

    def starts_afresh(self, budget: Budget) -> bool:
        """Begin a round, and say whether the nodes below the root are to be forgotten."""
        return False

    def follow(self, walk: Walk, seat: int, move: Line, first: bool, choices: int) -> bool:
        """Play one of a node's moves. Say whether to value the position after it, on the way."""
        play_what_fits(walk.match, seat, move)
        return False

    def node(self, walk: Walk, seat: int, legal: Actions, view: Hashable) -> SearchNode | None:
        """A node for the position that a walk is passing, or None to stop there."""
        if not self._shortlisted:
            return SearchNode(seat, len(legal), shuffled(len(legal), self._rng))
        # A fresh sample, or the list could rest on what the seat cannot see.
        sample = walk.match.resample(seat, self._rng.randrange(2**32))
        listed = self._rng.shuffled(candidates(sample, seat, self._rng))
        places = [legal.index(a) if a in legal else refuse(sample, repr(a)) for a in listed]
        return SearchNode(seat, len(places), iter(places))

    def nodes_at(self, walks: list[Walk]) -> Iterable[tuple[Walk, SearchNode]]:
        """Nodes for the positions at which a batch of walks has stopped."""
        return ()


class ByPrior(ByActions):
    """Makes nodes only in batches, since each needs the prior's advice."""

    def __init__(self, turn: Turn, moves: Sequence[Line], guide: Guide) -> None:
        [shares] = guide.shares([turn.sample()], [turn.seat])
        by_action = dict(zip(turn.actions, shares, strict=True))
        best = sorted(moves, key=lambda move: -by_action[move[0]])[:MOST_ADVISED]
        super().__init__(turn, best)
        self.shares, self._guide = {move: by_action[move[0]] for move in best}, guide

    def node(self, walk: Walk, seat: int, legal: Actions, view: Hashable) -> None:
        return None

    def nodes_at(self, walks: list[Walk]) -> Iterable[tuple[Walk, SearchNode]]:
        seats = [walk.match.to_act[0] for walk in walks]
        shares = self._guide.shares([walk.match for walk in walks], seats)
        return zip(walks, map(AdvisedNode, seats, shares), strict=True)


class ByMoves(ByActions):
    """Sketches whole moves for each seat, and looks further ahead as the budget is spent."""

    eager = True

    def __init__(self, turn: Turn, judge: Judge, moves: list[Move], budget: Budget) -> None:
        super().__init__(turn, ())
        best = _varied(moves)[:MOST_PLANNED]
        leads = {m.actions: judge.lead(m.after, turn.seat) + m.shift for m in best if m.after}
        best.sort(key=lambda move: -leads[move.actions])
        self.moves = {move.actions: leads[move.actions] for move in _varied(best)}
        self._judge = judge
        self._cautious, self._late = turn.game.chance_samples > 1, budget.late
        self._sketches: dict[Hashable, list[Line]] = {}
        self._horizon = self._turns = 0

    def starts_afresh(self, budget: Budget) -> bool:
        before, share = self._horizon, budget.spent() if budget.done else 0
        self._horizon = min(1 + int(share * FARTHEST), FARTHEST)
        return self._horizon != before  # values from another horizon do not compare

    def follow(self, walk: Walk, seat: int, move: Line, first: bool, choices: int) -> bool:
        match = walk.match
        counts = first or (seat == self._seat and choices > 1 and not is_free(match, move[0]))
        # One that ends at a roll or a draw may not be finished.
        finished = play_what_fits(match, seat, move) and not goes_on(match, seat)
        if first:
            self._turns, walk.room = self._horizon + 1, MOVES_A_TURN * self._horizon
        self._turns -= counts and finished
        if not self._turns:
            walk.room = 0
        return first or (counts and finished and self._turns > 0 and not is_sealed(match))

    def node(self, walk: Walk, seat: int, legal: Actions, view: Hashable) -> SearchNode:
        if view not in self._sketches:
            # A fresh sample, or the order of the moves would rest on what the seat cannot see.
            sample = walk.match.resample(seat, walk.seed)
            self._sketches[view] = self._sketched(sample, seat, Rng(walk.seed))
        return WideningNode(seat, self._sketches[view])

    def _sketched(self, sample: Match[Any], seat: int, rng: Rng) -> list[Line]:
        if not self._judge.sees_mid_move:
            return sketch(sample, seat, rng, self._judge.own, self._cautious, self._late)
        steps = Steps(sample, seat, rng, self._judge, IN_PASSING, self._late)
        return [move.actions for move in steps.ranked()]


def _varied(moves: list[Move]) -> list[Move]:
    """Keep near twins, such as one tile in many places, from crowding out other ideas."""
    alike: Counter[Action] = Counter()
    places = []
    for place, move in enumerate(moves):
        places.append((place + VARIETY * alike[move.actions[0]], place))
        alike[move.actions[0]] += 1
    return [moves[place] for _, place in sorted(places)]
