# cython: auto_pickle=False, binding=False
"""The tree under every search. expanding.py says how it grows, and valuing.py values its leaves."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.math cimport INFINITY, log, pow, rint, sqrt

from boardcore.engine.moves.offers cimport Actions
from boardcore.engine.rng cimport Rng

from operator import itemgetter
from sys import maxsize
from time import perf_counter

from boardcore.bots.moves import LEAD, LONGEST, LONGEST_WALK
from boardcore.engine.inspection import is_sealed, seating_of, zones
from boardcore.engine.play.chance_detector import Luck
from boardcore.support.enums import encode

include "nodes.pxi"
include "halving.pxi"

cdef enum:
    MOST_SEATS = 32  # the engine keeps sets of seats in 32 bits

# At the root, a prior counts for as much as the range of values does in this many iterations,
# and its weight has halved once a move has had that many: it leads until the search knows better.
cdef double PRIOR_ITERATIONS = 10, PRIOR_HALF_LIFE = 50


@cython.final
@cython.no_gc
cdef class Walk:
    cdef readonly object move, sample, seed, match
    cdef public Py_ssize_t room
    cdef list nodes, edges
    cdef dict noted  # by depth, the values that were taken on the way
    cdef double loss  # what its edges are charged while it waits, so that a batch spreads out
    cdef double value


@cython.final
cdef class Tree:
    cdef object turn, expansion, valuation
    cdef Budget budget
    cdef Rng rng
    cdef SearchNode root
    cdef dict by_view
    cdef Py_ssize_t batch, rounds
    cdef bint eager, steady, has_proofs

    def __init__(self, turn, Budget budget not None, expansion, valuation, batch=1):
        self.turn, self.rng, self.budget, self.batch = turn, turn.rng, budget, min(batch, maxsize)
        self.expansion, self.eager = expansion, expansion.eager
        self.valuation, self.steady = valuation, valuation.steady
        self.by_view = {}
        self.root = SearchNode(turn.seat, len(expansion.moves), iter(range(len(expansion.moves))))
        self.root.players = turn.game.players
        self.root.has_rivals = seating_of(turn.game).has_rivals
        everyone = 2 ** (turn.game.players + 1) - 1
        if not self.eager and all([zone.seen == everyone for zone in zones(turn.game)]):
            self.root.certain = not is_sealed(turn.sample())
        for move, value in expansion.moves.items():
            edge = self.root.grow()
            edge.line, edge.value, edge.share = move, value, expansion.shares.get(move, 0)

    def search(self):
        return [((<Edge>edge).line, (<Edge>edge).value) for edge in halve(self, self.budget)]

    def rank(self, Edge edge not None):
        """Of the moves that are sure to win or lose, that which most often went well is first."""
        if edge.proven is not None and self.verdict(edge):
            return edge.totals[self.root.seat] / edge.visits
        if not edge.share:
            return edge.value
        weight = PRIOR_ITERATIONS * self.root.spread() / (PRIOR_HALF_LIFE + edge.visits)
        return edge.value + weight * log(edge.share)

    def verdict(self, Edge edge not None):
        """1 if it is sure to win, -1 if it is sure to lose, and otherwise 0."""
        if edge.proven is None or not self.root.has_rivals:
            return 0
        mine = edge.proven[self.root.seat]
        return (mine >= 1 - LEAD) - (mine < -LEAD)

    cdef Py_ssize_t round(self, list edges, double until) except -1:
        """Try moves on the same luck until this share of the budget is spent, and count them."""
        cdef list waiting = [], finished = []
        cdef Py_ssize_t _, number, samples = self.batch // len(edges)
        if self.expansion.starts_afresh(self.budget):
            self.by_view.clear()
        if samples > 1:  # a young tree has few different positions to fill a batch with
            samples = min(samples, 1 + min([(<Edge>edge).visits for edge in edges]) // 2)
        for _ in range(max(1, samples)):
            sample, seed = self.turn.sample(), self.rng.below(1ULL << 32)
            luck = Luck(sample, self.root.seat) if self.root.certain else None
            for number in range(len(edges)):
                PyErr_CheckSignals()
                if self.budget.spent() >= (until if number >= 2 else 1):
                    break
                walk = self.descend(edges[number], sample, seed, luck)
                if walk is None:
                    break
                self.budget.done += 1
                waiting.append(walk)
                if len(waiting) == self.batch:
                    self.judge(waiting, finished)
                    waiting = []
                else:
                    walk.loss = self.root.low if self.root.low < INFINITY else 0
                    charge(walk, walk.loss)
        if waiting:
            self.judge(waiting, finished)
        if self.steady and finished:
            self.share_luck(finished)
        return len(finished)

    cdef Walk descend(self, Edge edge, sample, seed, luck):
        """Play down the tree for as far as the expansion goes. None if the time ran out."""
        cdef Walk walk = Walk.__new__(Walk)
        cdef Actions legal
        cdef SearchNode node
        cdef tuple to_act
        cdef int forced = 0, longest = LONGEST
        walk.match = match = sample.clone()
        walk.move, walk.sample, walk.seed, walk.room = edge.line, sample, seed, LONGEST_WALK
        walk.nodes, walk.edges = [], []
        if self.root.certain:
            match._assume_actions(self.root.seat, self.turn.actions)
        self.take(walk, self.root, edge, None)
        while edge.proven is None and walk.room > 0 and (to_act := match.to_act):
            if self.budget.late():
                return None
            walk.room -= 1
            if edge.legal is not None:
                match._assume_actions(to_act[0], edge.legal)
            legal = match.actions(to_act[0])
            if legal.size == 1 and forced < longest:
                forced += 1
                match.play(to_act[0], legal.at(0))
                continue
            if edge.visits == 1 and not self.eager:
                break
            if edge.node is not None and not forced:
                edge.legal = legal
            node = edge.node or self.node_after(walk, edge, to_act[0], legal)
            if node is None:
                break
            forced = 0
            if self.eager and node in walk.nodes:  # it has learnt nothing since it last chose
                edge = walk.edges[walk.nodes.index(node)]
                self.expansion.follow(walk, node.seat, edge.line, False, node.size)
                continue
            edge = node.select(self.root.spread())
            if edge.line is None or legal.holds(edge.line[0]):
                self.take(walk, node, edge, legal)
            else:  # a view need not show all of the flow
                match.play(node.seat, self.rng.choice(legal))
        if edge.certain and edge.visits == 1:
            edge.certain = not (luck.struck(match) or is_sealed(match))
            if edge.certain and match.over and self.valuation.proves:
                self.prove(walk, self.valuation.ended(walk))
        return walk

    cdef int take(self, Walk walk, SearchNode node, Edge edge, Actions legal) except -1:
        node.visits += 1
        edge.visits += 1
        walk.nodes.append(node)
        walk.edges.append(edge)
        if edge.line is None:
            walk.match.play(node.seat, legal.at(edge.index))
        elif self.expansion.follow(walk, node.seat, edge.line, node is self.root, node.size):
            walk.noted = walk.noted or {}
            walk.noted[len(walk.edges) - 1] = self.valuation.on_the_way(walk, node is self.root)
        return 0

    cdef SearchNode node_after(self, Walk walk, Edge edge, seat, Actions legal):
        cdef SearchNode node
        key = None if edge.certain else key_of(walk.match, seat, legal)
        node = self.by_view.get(key)
        if node is None:
            return self.attach(edge, key, self.expansion.node(walk, seat, legal, key))
        if type(node) is SearchNode:
            # With ties in a fixed order, seats that cannot see each other's choices fall into step.
            self.rng.shuffle(node.edges)
        return node

    cdef SearchNode attach(self, Edge edge, key, SearchNode node):
        if node is not None:
            node.players, node.certain = self.root.players, edge.certain
            node.has_rivals = self.root.has_rivals
            if edge.certain:
                edge.node = edge.node or node
            else:
                self.by_view.setdefault(key, node)
        return node

    cdef int prove(self, Walk walk, values) except -1:
        cdef Py_ssize_t depth
        for depth in range(len(walk.edges) - 1, 0, -1):
            (<Edge>walk.edges[depth]).proven = values
            values = (<SearchNode>walk.nodes[depth]).settled(walk.edges[depth])
            if values is None:
                return 0
        (<Edge>walk.edges[0]).proven, self.has_proofs = values, True
        return 0

    cdef int judge(self, list walks, list finished) except -1:
        """Value the leaves that these walks have reached, and back the values up."""
        cdef list going = []
        cdef dict found = {}
        cdef Walk walk
        cdef Edge edge
        cdef SearchNode node
        for walk in walks:
            if walk.loss:
                charge(walk, -walk.loss)
            edge = walk.edges[-1]
            if edge.proven is not None:
                found[walk] = edge.proven
            elif walk.match.over:
                found[walk], walk.noted = self.valuation.ended(walk), None
            else:
                going.append(walk)
        if going:
            for walk, node in self.expansion.nodes_at(going):
                edge, legal = walk.edges[-1], walk.match.actions(node.seat)
                key = None if edge.certain else key_of(walk.match, node.seat, legal)
                self.attach(edge, key, node)
            for walk, values in zip(going, self.valuation.values(going)):
                found[walk] = values
        for walk in walks:
            if found[walk] is None:  # the time ran out
                self.budget.done -= 1
            else:
                self.back_up(walk, found[walk])
                finished.append(walk)
            walk.match = None
        return 0

    cdef int back_up(self, Walk walk, leaf) except -1:
        """Each edge gets the mean of the leaf's values and of those noted from that edge on."""
        cdef double values[MOST_SEATS]
        cdef int seat, count = 1, players = self.root.players
        cdef Py_ssize_t depth
        cdef Edge edge = None, best
        cdef SearchNode node
        for seat in range(players):
            values[seat] = leaf[seat]
        for depth in range(len(walk.edges) - 1, -1, -1):
            node, edge = walk.nodes[depth], walk.edges[depth]
            if walk.noted is not None and depth in walk.noted:
                count += 1
                for seat in range(players):
                    values[seat] += (<double>walk.noted[depth][seat] - values[seat]) / count
            for seat in range(players):
                edge.totals[seat] += values[seat]
            node.low = min(node.low, values[node.seat])
            node.high = max(node.high, values[node.seat])
            # With steady values, a failed experiment is not held against the moves that led to it.
            best = node.best(0) if self.steady and depth else edge
            if best is not edge:
                for seat in range(players):
                    values[seat] = best.totals[seat] / best.visits
        walk.value = values[self.root.seat]
        if not self.steady:
            edge.value = self.root.score(edge, 0)
        return 0

    cdef int share_luck(self, list walks) except -1:
        """Share a round's luck among all moves, so that those which missed it still compare."""
        cdef Walk walk
        cdef Edge edge
        cdef double luck = 0
        for walk in walks:
            luck += (walk.value - (<Edge>walk.edges[0]).value) / len(walks)
        for walk in walks:
            edge = walk.edges[0]
            edge.value += (walk.value - luck - edge.value) / edge.visits
        self.rounds += 1
        for edge in self.root.edges:
            edge.value += luck / self.rounds
        return 0


cdef int charge(Walk walk, double amount) except -1:
    for node, edge in zip(walk.nodes, walk.edges):
        (<Edge>edge).totals[(<SearchNode>node).seat] += amount
    return 0


cdef tuple key_of(match, seat, Actions legal):
    """A view need not show all of the flow, so the number of actions goes with it."""
    return encode(match.view(seat)), legal.size
