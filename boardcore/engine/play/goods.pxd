from boardcore.engine.play.showing cimport Revealer
from boardcore.engine.schema.pools cimport Zone


cdef class Trader(Revealer):
    cdef Zone store_of(self, zone)
    cdef dict amounts(self, goods, Zone zone)
    cdef int require(self, dict amounts, Zone source, Zone target) except -1
    cdef int hand_over(self, dict amounts, Zone source, Zone target, bint shown) except -1
