cimport cython
from libc.stdint cimport uint64_t

from boardcore.engine.schema.pools cimport Layout, Pool, Zone

cdef enum:
    LOOSE = -1  # in place of a place: anywhere in the zone
    UNKNOWN = -1  # in place of an item

cdef enum Way:  # which of a zone's items leave it
    TOP  # from the top down
    ALL  # from the bottom up
    PICKED  # by name, from places that no event tells

cdef struct Note:
    int zone  # its number
    int place  # from the bottom, or LOOSE
    int item  # its pool's `first` plus its bit; or its index in `among`, less AMONG

cdef enum:
    AMONG = 1 << 30


@cython.final
@cython.no_gc
cdef class OrderMemory:
    cdef Note* notes
    cdef int count, room
    cdef bint loose  # false only if no note is loose
    cdef uint64_t zones  # the `flag` of each zone that a note names, and perhaps others
    cdef uint64_t named[4]  # the same for items, each by the last eight bits of its number

    cdef OrderMemory copy(self)
    cdef int grow(self) except -1
    cdef int add(self, Zone zone, int place, int item) except -1
    cdef int add_run(self, Zone zone, int place, int* items, int count) except -1
    cdef int find(self, int zone, int place, int item) noexcept
    cdef int item_at(self, Zone zone, int place) noexcept
    cdef int place_of(self, Zone zone, int item) noexcept
    cdef bint mentions(self, Zone zone) noexcept
    cdef void sweep(self) noexcept
    cdef void clear(self, Zone zone) noexcept
    cdef void forget(self, int item, bint loose_only) noexcept
    cdef void rename(self, int item, int other) noexcept
    cdef void forget_a_copy(self, Zone zone, int item) noexcept
    cdef void loosen(self, Zone zone) noexcept
    cdef int saw_at(self, Zone zone, int place, int item) except -1
    cdef int saw_within(self, Zone zone, list items) except -1
    cdef void saw_leave(self, Zone zone, int* items, int count, Way way, int left) noexcept
    cdef void saw_picked(self, Zone zone, int item, int size) noexcept
    cdef int follow(
        self, Zone source, Zone target, int* items, int count, Way way, int left, uint64_t* rows
    ) except -1
    cdef int spell_out(self, Zone source, uint64_t* rows) except -1
    cdef int passed(self, list zones, list going, list seen) except -1
    cdef int swapped(self, list zones, list going, list seen, list sizes) except -1
    cdef int saw_replaced(self, Zone zone, int old, int new, int size) except -1
    cdef void make_room(self, Zone zone, int place, int count) noexcept
    cdef int prune(self, Pool pool, Layout layout, uint64_t* rows) except -1

    cdef inline void name(self, int item) noexcept:
        self.named[item >> 6 & 3] |= <uint64_t>1 << (item & 63)

    cdef inline bint may_name(self, int item) noexcept:
        return self.named[item >> 6 & 3] >> (item & 63) & 1


cdef inline bint is_distinct(Pool pool, int item) noexcept:
    return pool is not None and pool.copies[item - pool.first] == 1


cdef inline bint needs_notes(Zone zone) noexcept:
    """Whether the rows alone cannot say all of what a viewer saw go into it."""
    return zone.ordered or (zone.row >= 0 and zone.pool.repeats)
