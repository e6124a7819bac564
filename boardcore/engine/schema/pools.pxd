cimport cython
from libc.stdint cimport uint32_t, uint64_t

# The value of an int of one digit, or else a negative number. Cython's own conversion is too long
# for a compiler to inline, and every item of every move goes through this.
cdef extern from *:
    """
    #if PY_VERSION_HEX >= 0x030C0000
    #define bc_small(n) (PyUnstable_Long_IsCompact((PyLongObject*)(n)) \\
        ? PyUnstable_Long_CompactValue((PyLongObject*)(n)) : -1)
    #else
    #define bc_small(n) (Py_SIZE(n) == 1 ? (Py_ssize_t)((PyLongObject*)(n))->ob_digit[0] \\
        : Py_SIZE(n) ? -1 : 0)
    #endif
    """
    Py_ssize_t small "bc_small"(object exact_int) noexcept


@cython.final
@cython.no_gc
cdef class Subset:
    cdef tuple items  # as the pool has them
    cdef uint64_t* bits


@cython.final
cdef class Pool:
    cdef readonly str name
    cdef readonly tuple items  # sorted and distinct; an item's place here is its bit
    cdef readonly dict labels
    cdef dict bits
    cdef tuple label_of  # by bit
    cdef tuple singly  # (item,) by bit, shared by the logs of all matches
    cdef int* small_bits  # `bits` again for the items from 0 to small_count - 1, to spare a hash
    cdef long small_count
    cdef list hidden
    cdef list zones
    cdef int words
    cdef int* copies
    cdef int hidden_count
    cdef int* rows  # of the hidden zones
    cdef int* numbers  # of the same
    cdef uint64_t flags  # of the same
    cdef int first  # how many items the pools before it have
    cdef bint repeats  # whether any item has copies
    cdef int* next_alike  # by bit: the next item with the same label, round and round
    cdef int* label_numbers  # by bit, counting labels from 0
    cdef list label_firsts  # for each of those, the first bit that has it
    cdef readonly bint has_alike  # whether distinct items share a label
    cdef readonly tuple goods  # the names in its counted zones, in the order that setup() gives
    cdef dict subsets  # for the frozen sets that rules have named lately

    cdef int look_up(self, item) except -1
    cdef Subset subset(self, items)
    cdef int refuse_label(self, item) except -1


cdef inline int bit_of(Pool pool, item) except -1:
    cdef Py_ssize_t number = small(item) if type(item) is int else -1
    if 0 <= number < pool.small_count and pool.small_bits[number] >= 0:
        return pool.small_bits[number]
    return pool.look_up(item)


@cython.final
cdef class Zone:
    cdef readonly str name
    cdef readonly str field
    cdef readonly Pool pool
    cdef readonly tuple path
    cdef readonly tuple among  # empty for a value that the author deals
    cdef dict indexes  # of those values
    cdef readonly bint single
    cdef readonly object owner
    cdef readonly uint32_t seen  # who sees it, as declared
    cdef readonly bint grouped  # whether it is a list of lists
    cdef readonly bint counted  # whether it is a dict of goods
    cdef readonly bint optional  # whether it is a pile that setup() may leave out
    cdef readonly object mark
    cdef readonly bint starts_known
    cdef readonly bint top_shown
    cdef readonly bint is_hand  # its owner sees it, and holds its items in any order
    cdef readonly bint ordered  # whether viewers remember places in it
    cdef int number
    cdef uint64_t flag  # a bit that few other zones share
    cdef int row  # where its possible items lie in a viewer's words; -1 if it has none
    cdef bint choosy
    cdef uint64_t* allowed
    cdef object allowed_labels  # the same by label, once it is needed
    cdef tuple holders  # for each step of the path, the class that holds it
    cdef Py_ssize_t* places  # and its slot's offset, or its index

    cdef int survey(self, state) except -1
    cdef object value(self, state)
    cdef object value_by_name(self, state)
    cdef list read(self, state)
    cdef list ungrouped(self, list groups)
    cdef dict counts(self, state)
    cpdef Py_ssize_t size(self, state) except -1
    cdef int write(self, state, value) except -1
    cdef int store(self, state, list items) except -1


@cython.final
cdef class Layout:
    cdef readonly tuple zones
    cdef readonly dict pools
    cdef readonly int players
    cdef dict by_field
    cdef list holders
    cdef list assigned  # the `among` zones that rules may set again
    cdef list dealt  # the zones that an author's function deals
    cdef list top_shown
    cdef list counted
    cdef list known_at_first
    cdef uint32_t everyone
    cdef Py_ssize_t viewer_words
    cdef Py_ssize_t zone_count

    cpdef check_shape(self, state)
    cpdef name_all_goods(self, state)
    cpdef Zone named(self, str field, seat)
