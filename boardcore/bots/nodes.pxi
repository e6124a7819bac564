# The tree's edges, and its nodes with their three ways to choose among them.

# The weights of the bonus for exploring, for values scaled to the range that has been seen.
cdef double UCB_WEIGHT = 0.7  # about 1 / sqrt(2), as in Kocsis and Szepesvari's UCT
cdef double PUCT_WEIGHT = 1.25  # as in AlphaZero


@cython.final
@cython.no_gc
cdef class Edge:
    """A choice at a node, with what it has brought each seat."""

    cdef Py_ssize_t index, visits
    cdef tuple line  # its actions; or None, for the one at `index` in the legal list
    cdef double* totals
    cdef double share  # of the prior's favour; 0 without a prior
    cdef double value  # at the root, what it seems to be worth so far
    cdef bint certain  # whether it always leads to one position, which everybody sees whole
    cdef SearchNode node  # kept only if it is certain; otherwise each view that follows has a node
    cdef Actions legal  # those of that node, if it comes straight after the edge
    cdef object proven  # how the game ends after it, with best play

    def __dealloc__(self):
        PyMem_Free(self.totals)


@cython.no_gc
cdef class SearchNode:
    """A seat's choice among actions. It tries each once, and then chooses by UCB1."""

    cdef int seat, players
    cdef Py_ssize_t size, visits
    cdef object untried
    cdef list edges
    cdef bint certain
    cdef bint has_rivals  # without any, values are scores, and no win is the best possible
    cdef double low, high  # the range of what it has brought its seat

    def __init__(self, int seat, Py_ssize_t size, untried):
        self.seat, self.size, self.untried, self.edges = seat, size, untried, []
        self.low, self.high = INFINITY, -INFINITY

    cdef Edge select(self, double spread):
        if len(self.edges) < self.size:
            return self.grow()
        return self.best(UCB_WEIGHT * spread * sqrt(log(self.visits + 1)))

    cdef Edge grow(self):
        cdef Edge edge = Edge.__new__(Edge)
        edge.totals = <double*>PyMem_Calloc(self.players, sizeof(double))
        if edge.totals == NULL:
            raise MemoryError
        edge.index, edge.certain = next(self.untried), self.certain
        self.edges.append(edge)
        return edge

    cdef double score(self, Edge edge, double bonus) except? -1:
        if edge.proven is not None:
            return edge.proven[self.seat]
        if not edge.visits:  # it was not legal in the sample that added it
            return INFINITY if bonus else -INFINITY
        mean = edge.totals[self.seat] / edge.visits
        if edge.share:
            return mean + bonus * edge.share / (1 + edge.visits)
        return mean + bonus / sqrt(edge.visits)

    cdef Edge best(self, double bonus):
        cdef Edge edge, best = self.edges[0]
        cdef double score, record = -INFINITY
        for edge in self.edges:
            score = self.score(edge, bonus)
            if score > record:
                best, record = edge, score
        return best

    cdef double spread(self) noexcept:
        return self.high - self.low if self.high > self.low else 1

    cdef object settled(self, Edge edge):
        """How the game ends from here, if this newly proven edge decides that."""
        if self.has_rivals and edge.proven[self.seat] >= 1 - LEAD:
            return edge.proven
        proven = [(<Edge>each).proven for each in self.edges if (<Edge>each).proven is not None]
        return max(proven, key=itemgetter(self.seat)) if len(proven) == self.size else None


@cython.no_gc
cdef class WideningNode(SearchNode):
    """A choice among whole moves, best first, of which it tries the square root of its visits."""

    cdef list lines

    def __init__(self, int seat, list lines not None):
        super().__init__(seat, len(lines), iter(range(len(lines))))
        self.lines = lines

    cdef Edge select(self, double spread):
        if len(self.edges) < min(<Py_ssize_t>sqrt(self.visits + 1), self.size):
            edge = self.grow()
            edge.line = self.lines[edge.index]
            return edge
        # Leads in points differ far more across the tree than at one node.
        return self.best(UCB_WEIGHT * self.spread() * sqrt(log(max(self.visits, 1))))


@cython.no_gc
cdef class AdvisedNode(SearchNode):
    """A choice by PUCT, which may never try what the prior thinks little of."""

    cdef list shares, order

    def __init__(self, int seat, list shares not None):
        self.order = sorted(range(len(shares)), key=shares.__getitem__, reverse=True)
        super().__init__(seat, len(shares), iter(self.order))
        self.shares = shares

    cdef Edge select(self, double spread):
        cdef double total = 0, bonus = PUCT_WEIGHT * spread * sqrt(self.visits + 1)
        cdef Edge edge
        if self.edges:
            for edge in self.edges:
                total += edge.totals[self.seat]
            edge = self.best(bonus)
            if len(self.edges) == self.size:
                return edge
            # An untried action is taken to be worth the node's mean.
            hope = total / self.visits + bonus * self.shares[self.order[len(self.edges)]]
            if hope <= self.score(edge, bonus):
                return edge
        edge = self.grow()
        edge.share = self.shares[edge.index]
        return edge


def shuffled(Py_ssize_t size, Rng rng not None):
    """The numbers below `size` in a random order, drawn only as they are asked for."""
    cdef dict swapped = {}
    cdef Py_ssize_t place, other
    for place in range(size):
        other = place + rng.below(size - place)
        yield swapped.get(other, other)
        swapped[other] = swapped.pop(place, place)
