cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint32_t

cdef enum EntryKind:
    ACTION  # `number` is the seat
    MOVE  # `number` is the count; `seen` says who saw the items
    EVENT
    FENCE  # the start of a sample: before it, only viewer `number` keeps its own knowledge


@cython.final
@cython.no_gc
cdef class Entry:
    cdef PyObject* before
    cdef object payload
    cdef object source
    cdef object target
    cdef EntryKind kind
    cdef uint32_t seen
    cdef int number


cdef Entry logged(Entry before, EntryKind kind, uint32_t seen, int number, payload)
cdef list events_for(Entry last, int viewer, int spectator, Py_ssize_t count)
cdef list last_actions(Entry last, Py_ssize_t count)
cdef list exported(Entry last, int spectator)
