cimport cython

from boardcore.engine.moves.offers cimport Actions, Each


@cython.final
cdef class ActionMasks:
    cdef object game, codec
    cdef readonly Py_ssize_t size
    cdef dict kinds, ids, actions
    cdef frozenset endless  # the classes whose ids depend on the position, so cannot be remembered

    cdef int fill(self, Actions legal, unsigned char* mask, at) except -1
    cdef bint fill_group(self, Each group, unsigned char* mask) except -1
    cdef Py_ssize_t id_of(self, action, viewport_of) except -1
    cdef object action(self, Py_ssize_t number, at)
    cdef object viewports(self, at)
