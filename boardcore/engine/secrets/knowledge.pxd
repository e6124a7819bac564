cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t, uint64_t

from boardcore.engine.secrets.order_memory cimport OrderMemory, Way
from boardcore.engine.schema.pools cimport Layout, Subset, Zone

cdef enum:
    FEW = 32

cdef struct Route:  # where in their zones some items left and arrived
    Way way
    int left  # how many the source still has
    int at  # the place of the first in the target
    bint inserted  # whether a rule chose that place
    uint32_t unaware  # the viewers who cannot tell which place a rule chose
    uint32_t witnesses  # the viewers who see the items go, even if they see neither zone


@cython.final
@cython.no_gc
cdef class Knowledge:
    cdef Layout layout
    cdef uint32_t* sight  # for each zone, who sees it now
    cdef uint32_t* orders  # for each zone with notes, a hash of it as the table last left it
    cdef uint64_t* rows
    cdef PyObject** places  # for each viewer, NULL or an OrderMemory that copies share at first
    cdef uint64_t noted  # the `flag` of each zone that those name, and perhaps others
    cdef uint64_t layered  # the same for each face-down pile that has gained items since a shuffle

    cdef Py_ssize_t size(self) noexcept
    cdef Knowledge copy(self)
    cdef OrderMemory places_of(self, int viewer)
    cdef OrderMemory own_places(self, int viewer)
    cdef bint has_notes(self, int viewer, Zone zone) noexcept
    cdef int tidy(self, Zone zone) except -1
    cdef void keep_only(self, int viewer) noexcept
    cdef int pin(self, int viewer, Zone zone, tuple items) except -1
    cdef int moved(self, Zone source, Zone target, tuple items, Route route) except -1
    cdef int put_on_top(self, Zone source, Zone target, tuple items, Route route) except -1
    cdef int moved_in_order(self, Zone source, Zone target, tuple items, Route route) except -1
    cdef int passed_around(self, list zones, list contents, list lists) except -1
    cdef int pass_places(self, list zones, list contents, list lists) except -1
    cdef int shuffled(self, Zone zone) except -1
    cdef bint is_reordered(self, Zone zone, state) except -1
    cdef int note_order(self, Zone zone, state) except -1
    cdef int note_added(self, Zone zone, tuple items) except -1
    cdef int set_again(self, uint32_t viewers) except -1
    cdef int shown(self, Zone zone, tuple items, tuple places, uint32_t seen) except -1
    cdef int clear_rows(self, Zone zone) except -1
    cdef int concealed(self, Zone zone, list items) except -1
    cdef int rule_out(self, Zone zone, Subset absent) except -1
    cdef int keep_among(self, Zone zone, Subset possible) except -1
    cdef bint hides_anything(self, state) except -1
    cdef bint hides_from(self, int viewer) noexcept

    cdef inline uint64_t* row(self, int viewer, Zone zone) noexcept:
        return self.rows + viewer * self.layout.viewer_words + zone.row


cdef Knowledge first_knowledge(Layout layout, state)
