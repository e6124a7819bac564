from boardcore.engine.play.moving cimport Mover
from boardcore.engine.schema.pools cimport Subset, Zone


cdef class Revealer(Mover):
    cdef int open_up(self) except -1
    cdef int turn_up_tops(self) except -1
    cdef int show_items(self, Zone zone, tuple items, tuple places, to) except -1
    cdef int tell_of_none(self, Zone zone, Subset absent) except -1
