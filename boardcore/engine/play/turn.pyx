# cython: auto_pickle=False
"""What a bot is given. The match is held where Python code cannot reach it."""

cimport cython

from boardcore.engine.rng cimport Rng


@cython.final
@cython.no_gc
cdef class Turn:
    """All that a bot is given: what its seat may know, and nothing else."""

    cdef object match
    cdef object bookmark
    cdef readonly object game
    cdef readonly object seat
    cdef readonly object actions
    cdef readonly Rng rng

    def __cinit__(self, match, seat, Rng rng not None):
        self.match, self.bookmark = match, match._bookmark()
        self.actions = self.then().actions(seat)
        self.game = match.game
        self.seat = seat
        self.rng = rng

    cdef object then(self):
        """The match as it was at this turn, though it may have moved on."""
        return self.match if self.match._is_at(self.bookmark) else self.bookmark

    @property
    def view(self):
        """What it may know now."""
        return self.then().view(self.seat)

    @property
    def events(self):
        """What it has seen happen."""
        return self.then().events(self.seat)

    def sample(self):
        """A match that the seat cannot tell from the real one; each call gives another."""
        return self.then().resample(self.seat, self.rng.next())
