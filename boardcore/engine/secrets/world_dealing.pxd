cimport cython

from boardcore.engine.rng cimport Rng
from boardcore.engine.schema.pools cimport Pool
from boardcore.engine.secrets.knowledge cimport Knowledge


@cython.final
cdef class Arrays:
    cdef bytearray ids  # for each set of labels, a bit for each item that has one
    cdef bytes sizes  # how many items have each set
    cdef bytes known  # the bit of each item that needs no dealing
    cdef bytes layers  # of all of those items, in that order
    cdef bytes starts  # each layer's first place


@cython.final
cdef class WorldDealer:
    cdef readonly object worlds
    cdef Pool pool
    cdef list zones  # those to be dealt, as when the rest was worked out
    cdef list layers  # their layers, bottom first, one zone after another
    cdef list running  # the worlds' chances, added up
    cdef list keys
    cdef dict ready  # by a world's index, what dealing it needs
    cdef int count

    cdef bint deal(self, Knowledge known, state, int viewer, Rng rng) except -1
    cdef int prepare(self, list zones) except -1
    cdef Arrays arrays(self, Py_ssize_t index)
