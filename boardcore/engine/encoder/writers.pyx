# cython: auto_pickle=False, binding=False, cdivision=True, nonecheck=False
"""A writer for each kind of form. A tree of them turns a state into numbers.

The same tree reads a view, where a zone may be `Unseen`, and a live state, through the sight bits.
Entries are numbered as they were allotted; the buffer says where each goes for its viewer.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.object cimport PyObject

from boardcore.engine.secrets.knowledge cimport Knowledge
from boardcore.engine.secrets.order_memory cimport AMONG, LOOSE, Note, OrderMemory
from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.grid._bits cimport Extent, has, lowest, next_bit, word
from boardcore.grid._cells cimport AnySet, is_set
from boardcore.support.slots cimport slot_offset

from array import array
from zlib import crc32

from boardcore.engine.schema.marks import Unseen
from boardcore.errors import RulesError
from boardcore.grid import EndlessGrid, EndlessSet
from boardcore.support.messages import quoted

cdef extern from "Python.h":
    bint PyList_CheckExact(PyObject* value)
    PyObject** PySequence_Fast_ITEMS(PyObject* value)

# A batch's states outgrow the processor's cache. This lets the fetches of a state's parts overlap.
cdef extern from *:
    """
    #ifdef __GNUC__
    #define bc_prefetch(address) __builtin_prefetch(address)
    #else
    #define bc_prefetch(address) ((void)0)
    #endif
    """
    void prefetch "bc_prefetch"(const void* address)

cdef struct KeptEntry:
    int at
    float value

cdef object UNSEEN = Unseen, ENDLESS_GRID = EndlessGrid, ENDLESS_SET = EndlessSet
cdef double EXACT = 2.0**24  # the widest whole number that a float32 holds

include "writer_parts/buffer.pxi"


cdef class Writer:
    """Adds a value to the entries, which start at zero, and to the planes. This one adds none."""

    cdef int write(self, value, Buffer buffer) except -1:
        return 0

    def entries(self, value, int count, int planes, set dropped not None):
        cdef bytes nowhere = packed([-1]) * max(count, planes)
        cdef Buffer buffer = Buffer.__new__(Buffer)
        buffer.where = buffer.plane_where = ints(nowhere)
        buffer.dropped, buffer.loose = dropped, {}
        self.write(value, buffer)
        return buffer.loose


@cython.final
cdef class NumberWriter(Writer):
    cdef int at
    cdef str rounded

    def __cinit__(self, int at, str name):
        self.at, self.rounded = at, f"digits({name})"

    cdef int write(self, value, Buffer buffer) except -1:
        cdef double number = value
        if not -EXACT <= number <= EXACT:
            buffer.dropped.add(self.rounded)
        return buffer.add(self.at, number)


@cython.final
cdef class ChoiceWriter(Writer):
    cdef dict places
    cdef str name, fault
    cdef tuple blanks

    def __cinit__(self, dict places not None, str name, str fault, tuple blanks not None=(None,)):
        self.places, self.name, self.fault, self.blanks = places, name, fault, blanks

    cdef int write(self, value, Buffer buffer) except -1:
        at = self.places.get(value)
        if at is not None:
            return buffer.add(at, 1)
        if value not in self.blanks:
            raise RulesError(f"{self.name} {self.fault.format(quoted(value))}")
        return 0


@cython.final
cdef class TextWriter(Writer):
    cdef int first, bits

    def __cinit__(self, int first, int bits):
        self.first, self.bits = first, bits

    cdef int write(self, value, Buffer buffer) except -1:
        cdef unsigned long code = crc32(value.encode("utf-8", "replace"))
        cdef int bit
        for bit in range(self.bits):
            buffer.put(self.first + bit, code >> bit & 1)
        return 0


@cython.final
cdef class StructWriter(Writer):
    cdef object cls  # None unless each field has a slot
    cdef tuple names, writers
    cdef bytes offsets

    def __cinit__(self, cls, dict writers not None):
        self.names = tuple(writers)
        self.writers = tuple([<Writer?>writer for writer in writers.values()])
        offsets = [slot_offset(cls, name) for name in writers]
        if all(offsets):
            self.cls, self.offsets = cls, packed(offsets)

    cdef inline PyObject* slot(self, value, Py_ssize_t i) noexcept:
        return (<PyObject**>(<char*><PyObject*>value + ints(self.offsets)[i]))[0]

    cdef int write(self, value, Buffer buffer) except -1:
        cdef Py_ssize_t i
        cdef PyObject* field = NULL
        cdef bint direct = type(value) is self.cls
        for i in range(len(self.writers) if direct else 0):
            prefetch(self.slot(value, i))
        for i in range(len(self.writers) if direct else 0):
            field = self.slot(value, i)
            if field != NULL and PyList_CheckExact(field):
                prefetch(PySequence_Fast_ITEMS(field))
        for i in range(len(self.writers)):
            if direct:
                field = self.slot(value, i)
            inner = getattr(value, self.names[i]) if field == NULL else <object>field
            (<Writer>self.writers[i]).write(inner, buffer)
        return 0


@cython.final
cdef class ListWriter(Writer):
    cdef tuple firsts, lasts
    cdef Writer each  # None if it would add nothing
    cdef int size_at, room
    cdef str lost

    def __cinit__(
        self, int size_at=-1, firsts=(), lasts=(), Writer each=None, int room=0, str lost=""
    ):
        self.size_at, self.room, self.lost = size_at, room, lost
        self.firsts = tuple([<Writer?>writer for writer in firsts])
        self.lasts = tuple([<Writer?>writer for writer in lasts])
        self.each = None if type(each) is Writer else each

    cdef int write(self, value, Buffer buffer) except -1:
        cdef Py_ssize_t i, size = 0 if value is None else len(value)
        if size == 0:
            return 0
        if self.size_at >= 0:
            buffer.add(self.size_at, size)
        for i in range(min(size, len(self.firsts))):
            (<Writer>self.firsts[i]).write(value[i], buffer)
        for i in range(min(size, len(self.lasts))):
            (<Writer>self.lasts[i]).write(value[size - 1 - i], buffer)
        if self.each is not None:
            for element in value:
                self.each.write(element, buffer)
        if size > self.room and self.lost:
            buffer.dropped.add(self.lost)
        return 0


@cython.final
cdef class CachedWriter(Writer):
    cdef Writer inner
    cdef int first, end

    def __cinit__(self, Writer inner not None, int first, int end):
        self.inner, self.first, self.end = inner, first, end

    cdef int write(self, value, Buffer buffer) except -1:
        if buffer.kept is None or type(value) is not tuple:
            return self.inner.write(value, buffer)
        cdef tuple kept = buffer.kept.get(self)
        cdef const KeptEntry* amounts
        cdef Py_ssize_t i
        if kept is None or kept[0] is not value:
            self.inner.write(value, buffer)
            buffer.kept[self] = value, self.read_back(buffer)
            return 0
        amounts = <const KeptEntry*><const char*><bytes>kept[1]
        for i in range(len(<bytes>kept[1]) // <Py_ssize_t>sizeof(KeptEntry)):
            buffer.put(amounts[i].at, amounts[i].value)
        return 0

    cdef bytes read_back(self, Buffer buffer):
        cdef bytearray room = bytearray((self.end - self.first) * sizeof(KeptEntry))
        cdef KeptEntry* amounts = <KeptEntry*><char*>room
        cdef int at, count = 0
        for at in range(self.first, self.end):
            if buffer.where[at] >= 0 and buffer.numbers[buffer.where[at]]:
                amounts[count] = KeptEntry(at, buffer.numbers[buffer.where[at]])
                count += 1
        return (<char*>amounts)[:count * sizeof(KeptEntry)]


@cython.final
cdef class DictWriter(Writer):
    cdef dict slots
    cdef Writer other
    cdef int size_at
    cdef str unknown

    def __cinit__(self, dict slots not None, Writer other not None, int size_at, str name):
        self.slots = {key: (flag, <Writer?>writer) for key, (flag, writer) in slots.items()}
        self.other, self.size_at, self.unknown = other, size_at, f"new keys({name})"

    cdef int write(self, value, Buffer buffer) except -1:
        cdef tuple slot
        buffer.add(self.size_at, len(value))
        for key, inner in value.items():
            slot = self.slots.get(key)
            if slot is not None:
                buffer.add(slot[0], 1)
                (<Writer>slot[1]).write(inner, buffer)
            elif self.slots:
                buffer.dropped.add(self.unknown)
            else:
                self.other.write(inner, buffer)
        return 0


@cython.final
cdef class UnionWriter(Writer):
    cdef object cls
    cdef tuple values
    cdef int flag
    cdef Writer writer, otherwise

    def __cinit__(
        self, cls, tuple values not None, int flag, Writer writer not None,
        Writer otherwise not None,
    ):
        self.cls, self.values, self.flag = cls, values, flag
        self.writer, self.otherwise = writer, otherwise

    cdef int write(self, value, Buffer buffer) except -1:
        if not (isinstance(value, self.cls) or value in self.values):
            return self.otherwise.write(value, buffer)
        if self.flag >= 0:
            buffer.add(self.flag, 1)
        return self.writer.write(value, buffer)


include "writer_parts/zone_writers.pxi"
include "writer_parts/memory_writer.pxi"
include "writer_parts/board_writers.pxi"
