cimport cython

from boardcore.engine.play.compiled cimport Engine
from boardcore.engine.rng cimport Rng
from boardcore.engine.play.queue cimport Queue


@cython.final
cdef class Table(Queue):
    cdef bint pricing  # whether a Choose's price() is running
    cdef bint is_sample
    cdef int readers  # calls under way that need this position to stay as it is

    cdef tuple answer_of(self, Py_ssize_t seat)
    cdef Table copy(self)


cdef Table new_table(Engine engine, state, Rng rng)
