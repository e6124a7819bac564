from cpython.list cimport PyList_GET_ITEM
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from boardcore.engine.secrets.knowledge cimport Knowledge, Route
from boardcore.engine.schema.pools cimport Layout, Pool, Zone
from boardcore.engine.play.log cimport Entry, EntryKind
from boardcore.engine.rng cimport Rng


cdef class Mover:
    cdef object state  # Python reads it through slots.pxi
    cdef readonly Rng rng
    cdef Rng stirrer  # see Table._stir_with
    cdef readonly Knowledge _known
    cdef Layout layout
    cdef Entry log
    cdef int told_all  # how many entries of the log are events for everyone
    cdef int told[31]  # and how many more each viewer has
    cdef list lists  # the zones' lists, to know them by identity; made on first use
    cdef unsigned char hints[64]  # by a list's address, its place there when last looked up
    cdef bint as_format_1  # whether the move in hand was first played under save format 1
    cdef bint unveiled  # whether the move in hand has shown anybody anything new
    cdef uint32_t onlookers  # the seats for whom the running rule's picks could be news
    cdef uint32_t unaware  # the viewers who cannot tell how the running rule comes by an `at`

    cdef int note(self, EntryKind kind, uint32_t seen, int number, payload) except -1
    cdef uint32_t audience(self, to) except? 0
    cdef Zone identify(self, zone)
    cdef Zone grasp(self, zone)
    cdef int choose_copy(self, Zone zone, list copies, bint best_known) except -1
    cdef int unmask(self, Zone zone, tuple items, uint32_t viewers) except -1
    cdef int mix(self, Zone zone) except -1
    cdef int check_orders(self) except -1
    cdef int note_orders(self) except -1
    cdef object handle(self, Zone zone)
    cdef list items_of(self, Zone found, zone)
    cdef list contents_of(self, Zone found, zone)
    cdef Pool pool_of(self, Zone zone)
    cdef int transfer(self, Zone source, Zone target, tuple items, Route route) except -1
    cdef int move_groups(self, Zone start, source, Zone end, target, items) except -1
    cdef bint is_whole(self, Zone found, zone) except -1
    cdef int heed_chance(self) except -1
    cdef int log_move(self, Zone source, Zone target, tuple items, uint32_t witnesses) except -1
    cdef int tell(self, event, to) except -1
    cpdef zone(self, str name, seat=*)
    cpdef move_all(self, source, target, items=*, bint shown=*)
    cpdef shuffle(self, zone)

    cdef inline void watch_chance(self) noexcept:
        self.rng.used, self.rng.watched, self.unaware = False, True, 0


cdef inline Py_ssize_t place_of(thing, list things) noexcept:
    """Search by identity, from the end."""
    cdef Py_ssize_t i = len(things) - 1
    while i >= 0 and PyList_GET_ITEM(things, i) != <PyObject*>thing:
        i -= 1
    return i
