cimport cython


@cython.final
@cython.no_gc
cdef class Each:
    cdef readonly object action
    cdef readonly tuple factors
    cdef Py_ssize_t size
    cdef bint spread  # whether a cell or a placement fills several fields

    cdef object build(self, Py_ssize_t position)
    cdef list find(self, action)
    cdef bint holds(self, action) except -1


@cython.final
@cython.no_gc
cdef class Actions:
    cdef list parts
    cdef Py_ssize_t size
    cdef bint lazy
    cdef object last

    cdef int add(self, offered) except -1
    cdef int add_one(self, part) except -1
    cdef object at(self, Py_ssize_t position)
    cdef bint holds(self, action) except -1


cdef Actions no_actions()
