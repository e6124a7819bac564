# cython: auto_pickle=False
"""What a bot is given. The match is held where Python code cannot reach it."""

cimport cython

from boardcore.engine.rng cimport Rng


@cython.final
@cython.no_gc
cdef class Turn:
    cdef object match
    cdef readonly object game
    cdef readonly object seat
    cdef readonly object actions
    cdef readonly Rng rng

    def __cinit__(self, match, seat, Rng rng not None):
        self.actions = match.actions(seat)
        self.match = match
        self.game = match.game
        self.seat = seat
        self.rng = rng

    @property
    def view(self):
        return self.match.view(self.seat)

    @property
    def events(self):
        return self.match.events(self.seat)

    def sample(self):
        return self.match.resample(self.seat, self.rng.next())
