cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint32_t

cdef enum EntryKind:
    ACTION  # `number` is the seat
    MOVE  # `number` is the count; `seen` says who saw the items
    EVENT
    FENCE  # the start of a sample: before it, only viewer `number` keeps its own knowledge
    SINK  # all the log of a table that nobody will read; it stands for whatever came last

cdef enum:
    ON_TOP = -1  # in place of a place
    UNTOLD = -1  # in place of a Way, for a move that a save does not describe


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
    # How a move went, for `recollection`.
    cdef int at  # the place of its first item in the target
    cdef uint32_t placed  # the viewers who know that place
    cdef signed char way
    cdef char by_chance  # whether the items were drawn blind, and not chosen
    cdef char joined  # whether the next entry's move happened at the same time
    cdef dict recalled  # by pool and viewer, what has been worked out up to here


cdef Entry logged(Entry before, EntryKind kind, uint32_t seen, int number, payload)
cdef list events_for(Entry last, int viewer, int spectator, Py_ssize_t count)
cdef list last_actions(Entry last, Py_ssize_t count)


cdef inline Entry earlier(Entry entry):
    return None if entry.before == NULL else <Entry>entry.before
