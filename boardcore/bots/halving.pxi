# Sharing a budget among the moves at the root: rounds in which the worse ones drop out.

# Shares of the budget. After the first, no more moves enter, or none would be tried twice.
# After the second only two are left, since the choice between those matters most.
cdef double OPENING = 0.35, FINAL = 0.8


@cython.final
cdef class Budget:
    cdef readonly Py_ssize_t done
    cdef double iterations, seconds, began

    def __init__(self, iterations, ms):
        self.iterations, self.seconds = min(iterations or 0, maxsize), (ms or 0) / 1000
        self.began = perf_counter()

    cdef double time_spent(self) except -1:
        return (<double>perf_counter() - self.began) / self.seconds if self.seconds else 0

    cpdef double spent(self) except -1:
        return max(self.done / self.iterations if self.iterations else 0, self.time_spent())

    cpdef bint late(self) except -1:
        return self.time_spent() >= 1

    def half_gone(self):
        return self.time_spent() >= 0.5


cdef list halve(Tree tree, Budget budget):
    """Spend the budget, and give the root's edges that were tried, best first."""
    cdef list order = tree.root.edges[:]
    cdef Py_ssize_t entered = tree.round(order, OPENING)
    cdef Py_ssize_t left = entered
    cdef double spent, kept
    if not entered:
        return order
    rank, verdict = tree.rank, tree.verdict
    while True:
        order[:left] = sorted(order[:left], key=rank, reverse=True)
        if tree.has_proofs:  # a move that has dropped out comes back if those ahead prove to lose
            order.sort(key=verdict, reverse=True)
        spent = budget.spent()
        if spent >= 1:
            return order[:entered]
        kept = entered * pow(2.0 / entered, min(1, spent / FINAL))
        left = min(left, max(2, <Py_ssize_t>rint(kept)))
        tree.round(order[:left], 1)
