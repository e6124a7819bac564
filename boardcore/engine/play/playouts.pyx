# cython: auto_pickle=False, binding=False
"""Random games of which only the end is read: they keep no log, no result and no way back."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from boardcore.engine.moves.offers cimport Actions
from boardcore.engine.play.log cimport SINK, logged
from boardcore.engine.play.table cimport Table
from boardcore.engine.rng cimport Rng

from boardcore.support.messages import blame

cdef enum:
    STRIDE = 8  # actions between looks at the clock, each of which costs a tenth of a quick action


@cython.final
cdef class Playouts:
    cdef object game, late, seed
    cdef Py_ssize_t longest
    cdef bint by_score
    cdef Rng seeded  # kept, since a search plays each of its moves out with one seed

    def __cinit__(self, game, Py_ssize_t longest, late=None):
        self.game, self.longest, self.late = game, longest, late
        self.by_score = game._wins_by_score()

    def ending(self, match, seed):
        if self.seeded is None or seed != self.seed:
            self.seeded, self.seed = Rng(seed, "playout"), seed
        to_act = match.to_act
        cdef Actions first = match.actions(to_act[0]) if to_act else None  # often listed already
        cdef Table table = match._give_up_table()
        table.log, table.as_format_1 = logged(None, SINK, 0, 0, None), False
        try:
            return self.scored(table) if self.played(table, first, self.seeded.copy()) else None
        except Exception as error:
            whose = f"{self.game.name}, in a sample" if table.is_sample else self.game.name
            raise blame(whose, error, at=table.step_path()) from error

    cdef bint played(self, Table table, Actions actions, Rng rng) except -1:
        """Say whether it reached the end."""
        cdef Py_ssize_t step
        cdef int seat
        for step in range(self.longest):
            if not table.to_act:
                break
            if step % STRIDE == STRIDE - 1:
                PyErr_CheckSignals()
                if self.late is not None and self.late():
                    break
            seat = table.to_act[0]
            if step:
                actions = table.offered(seat)
            table.play(seat, actions.at(rng.below(actions.size)))
        return not table.to_act

    cdef tuple scored(self, Table table):
        cdef list points = []
        for seat in table.seats:
            total = 0
            for line in self.game.score(table.state, seat).values():
                total += line
            points.append(total)
        cdef tuple scores = tuple(points)
        if self.by_score and points.count(best := max(points)) == 1:
            return scores, table._engine.alone[points.index(best)]
        return scores, self.game._seating.with_mates(self.game.winners(table.state, scores))
