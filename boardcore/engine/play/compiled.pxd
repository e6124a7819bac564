cimport cython

from boardcore.engine.flow.frames cimport Site
from boardcore.engine.schema.copier cimport Copier
from boardcore.engine.schema.pools cimport Layout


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
    cdef Site root
    cdef dict askings
    cdef dict takings  # what taking.pyx has worked out, for each Choose and Pick
    cdef set compound  # the action classes with a field that holds several values
    cdef tuple seats
    cdef tuple alone  # (seat,) for each seat, made once
