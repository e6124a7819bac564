cimport cython

from boardcore.engine.flow.frames cimport Site
from boardcore.engine.schema.copier cimport Copier
from boardcore.engine.schema.pools cimport Layout
from boardcore.engine.waiting.pauses cimport Holdables


@cython.final
cdef class Engine:
    cdef readonly object game
    cdef readonly object schema
    cdef readonly Layout layout
    cdef readonly Copier copier
    cdef readonly object program
    cdef readonly object codec
    cdef readonly tuple events
    cdef readonly object state_type
    cdef bint validates_samples
    cdef Site root
    cdef dict askings
    cdef readonly Holdables holding
    cdef dict starts  # where each rule that waits begins, by the id of its code
    cdef dict direct  # the same by function, for those that can be called without a coroutine
    cdef dict takings  # what taking.pyx has worked out, for each Choose and Pick
    cdef set compound  # the action classes with a field that holds several values
    cdef tuple seats
    cdef tuple alone  # (seat,) for each seat, made once
