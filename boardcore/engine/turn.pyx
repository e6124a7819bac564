# cython: auto_pickle=False
"""What a bot is given. The match is held where Python code cannot reach it."""

cimport cython

from boardcore.engine.rng cimport Rng


@cython.final
@cython.no_gc
cdef class Turn:
    """All that a bot is given: what its seat may know, and nothing else."""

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
        """What it may know now."""
        return self.match.view(self.seat)

    @property
    def events(self):
        """What it has seen happen."""
        return self.match.events(self.seat)

    def sample(self):
        """A match that the seat cannot tell from the real one; each call gives another."""
        return self.match.resample(self.seat, self.rng.next())
