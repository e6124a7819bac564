# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True
"""Graphs, and the sets of their places and edges. _graph.pyi documents them in full."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport Py_EQ, Py_NE
from libc.stdint cimport INT64_MAX, int64_t, uint16_t
from libc.string cimport memcpy, memset

from .._algebra cimport combine_words, compare_words, overlap
from .._bits cimport BLOCK, count_bits, has, lowest, mix, next_bit, nth_bit, put, rank, word
from .._cells cimport clamped, is_whole, natural, sequence_index

from dataclasses import make_dataclass
from types import GenericAlias, MappingProxyType

from boardcore.errors import GridError

from .._cells import AnySet
from .._drawing import positions as find_positions, svg
from .._input import WorkLimitExceeded, brief, each
from ._reading import read_graph, read_positions

cdef enum:
    MAX_SIZE = 16384  # as in _reading.py
    MAX_WORDS = MAX_SIZE // 64

include "_net.pxi"
include "_sets.pxi"
include "_ways.pxi"
include "_trail.pxi"


cdef class Graph:
    """Places joined by edges, such as the cities and routes of a map."""

    cdef Net net
    cdef dict numbers  # of the places
    cdef tuple names
    cdef tuple links
    cdef tuple points  # None unless they were given
    cdef object layout
    cdef str key  # all of the above as text, which compares in one memcmp
    cdef readonly object _board

    def __cinit__(self, edges, places=None, positions=None, *, _board=None):
        self.numbers, self.links = read_graph(edges, places)
        self.names = tuple(self.numbers)
        self.points = None if positions is None else read_positions(positions, self.numbers)
        self._board = _board
        self.key = repr((self.names, self.links, self.points, _board))
        open_net(&self.net, len(self.names), len(self.links))
        cdef int i
        for i, (a, b, length) in enumerate(self.links):
            self.net.link[i] = Link(self.numbers[a], self.numbers[b], length)
        index_net(&self.net)

    def __dealloc__(self):
        PyMem_Free(self.net.link)

    @classmethod
    def __class_getitem__(cls, place):
        return GenericAlias(cls, place)

    @property
    def all_places(self):
        """Every place."""
        return ~new_places(self)

    @property
    def all_edges(self):
        """Every edge."""
        return ~new_edges(self)

    @property
    def positions(self):
        """Where to draw each place, as `(x, y)` with y downwards."""
        if self.layout is None:
            points = self.points
            if points is None:
                pairs = [(self.numbers[a], self.numbers[b]) for a, b, _ in self.links]
                points = find_positions(self.net.places, pairs)
            self.layout = MappingProxyType(dict(zip(self.names, points)))
        return self.layout

    def places(self, members=()):
        """The set of these places."""
        return places_of(self, members, "places")

    def edges(self, members=()):
        """The set of the edges with these indices."""
        return edges_of(self, members, "edges")

    def edge(self, index, /):
        """One edge's two places and its length."""
        return self.links[edge_number(self, index)]

    def length(self, edges):
        """The total length of these edges."""
        cdef Members chosen = edges_of(self, edges, "edges")
        cdef int64_t total = 0
        cdef int i = -1
        while (i := chosen.after(i)) >= 0:
            total += self.net.link[i].length
        return total

    def ends(self, edges):
        """The places at either end of these edges."""
        cdef Members chosen = edges_of(self, edges, "edges"), out = new_places(self)
        cdef int i = -1
        while (i := chosen.after(i)) >= 0:
            put(out.bits, self.net.link[i].a)
            put(out.bits, self.net.link[i].b)
        return out

    def edges_at(self, places):
        """The edges with an end at one of these places."""
        return joining(self, places_of(self, places, "places"), None)

    def between(self, a, b):
        """The edges with one end at `a` and the other at `b`."""
        return joining(self, places_of(self, a, "a"), places_of(self, b, "b"))

    def twins(self, edges):
        """The other edges that join the same two places as one of these."""
        cdef Members chosen = edges_of(self, edges, "edges"), out = new_edges(self)
        cdef const Net* net = &self.net
        cdef int k, i = -1
        while (i := chosen.after(i)) >= 0:
            for k in range(net.first[net.link[i].a], net.first[net.link[i].a + 1]):
                if net.arc[k].to == net.link[i].b and not has(chosen.bits, net.arc[k].edge):
                    put(out.bits, net.arc[k].edge)
        return out

    def neighbours(self, places, through=None):
        """The other places that are one edge from these."""
        cdef Members start = places_of(self, places, "places")
        return combine(reach(self, start, 1, through, None), start, c"-")

    def spread(self, places, steps=None, through=None, *, blocked=None):
        """These places, and those within that many edges of them; by default, any number."""
        cdef Members start = places_of(self, places, "places")
        return reach(self, start, allowance(steps, "steps"), through, blocked)

    def connects(self, a, b, through=None, *, blocked=None):
        """Whether there is a way from `a` to `b`."""
        # Making sets of the arguments would take as long as the search.
        cdef word seen[MAX_WORDS]
        cdef word goal[MAX_WORDS]
        cdef word stops[MAX_WORDS]
        write_places(self, a, "a", seen)
        write_places(self, b, "b", goal)
        if blocked is None:
            memset(stops, 0, (self.net.places + 63) // 64 * sizeof(word))
        else:
            write_places(self, blocked, "blocked", stops)
        cdef Members edges = usable(self, through)
        return flood(&self.net, seen, edges.bits, stops, INT64_MAX, goal)

    def components(self, through=None, *, blocked=None):
        """The groups of connected places, in the order of their first places."""
        return place_groups(self, usable(self, through), barred(self, blocked))

    def networks(self, edges, *, blocked=None):
        """These edges in connected groups, in the order of their first edges."""
        return edge_groups(self, edges_of(self, edges, "edges"), barred(self, blocked))

    def distances(self, start, through=None, *, blocked=None):
        """The length of the shortest way from `start` to each place that has one."""
        cdef Ways ways = explore(self, places_of(self, start, "start"), None, through, blocked)
        cdef int i
        return {
            self.names[i]: ways.distance[i]
            for i in range(self.net.places)
            if ways.distance[i] != INT64_MAX
        }

    def distance(self, a, b, through=None, *, blocked=None):
        """The length of the shortest way from `a` to `b`, or None if there is no way."""
        cdef Members start = places_of(self, a, "a"), goal = places_of(self, b, "b")
        cdef Ways ways = explore(self, start, goal, through, blocked)
        return None if ways.found < 0 else ways.distance[ways.found]

    def shortest_path(self, a, b, through=None, *, blocked=None):
        """The edges of a shortest way from `a` to `b`, in order, or None if there is no way."""
        cdef Members start = places_of(self, a, "a"), goal = places_of(self, b, "b")
        cdef Ways ways = explore(self, start, goal, through, blocked)
        cdef int here = ways.found
        if here < 0:
            return None
        path = []
        while not has(start.bits, here):
            path.append(ways.back[here].edge)
            here = ways.back[here].to
        return path[::-1]

    def longest_trail(self, edges=None, *, blocked=None, limit=None):
        """The greatest total length of a way along these edges that uses none of them twice."""
        cdef Members chosen = usable(self, edges), stops = barred(self, blocked)
        return longest(&self.net, chosen, stops.bits, allowance(limit, "limit"))

    def _repr_svg_(self):
        return svg(self)

    def __eq__(self, other):
        return same_graph(self, <Graph>other) if isinstance(other, Graph) else NotImplemented

    def __hash__(self):
        return hash(self.key)

    def __repr__(self):
        return f"<Graph of {self.net.places} places and {self.net.edges} edges>"

    def __reduce__(self):
        positions = None if self.points is None else dict(self.positions)
        return type(self), (self.links, self.names, positions)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


# What a bare PlaceSet.__new__ belongs to, so that no method has to check for a missing graph.
cdef Graph NOWHERE = Graph(())


cdef inline bint same_graph(Graph a, Graph b) except -1:
    return a is b or a.key == b.key


cdef int64_t allowance(number, str what) except -1:
    return INT64_MAX if number is None else natural(number, what)
