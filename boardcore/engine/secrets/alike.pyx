# cython: auto_pickle=False, nonecheck=False
"""Keeps the ids of equal copies from telling a viewer more than the cards would at a table.

Knowledge follows each copy by its id. But a player who knows that a rival holds a basket, and sees
the rival play a basket, no longer knows of one, whichever copy it was. So when a copy comes into
sight, the viewer takes it for the one that it had placed most surely, and each other copy that it
could have been may now be wherever that one might. What is left depends on no id, and the truth
still fits it.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint32_t, uint64_t

from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.engine.secrets.knowledge cimport FEW, Knowledge
from boardcore.engine.secrets.order_memory cimport LOOSE, Note, OrderMemory
from boardcore.grid._bits cimport has, put

cdef enum:
    PLACED = 0  # as a number of zones: its very place is known


cdef int saw_copies(Knowledge known, Zone zone, tuple items, uint32_t viewers) except -1:
    """These viewers, who cannot see the zone, are about to see some of its items."""
    cdef Pool pool = zone.pool
    cdef int viewer, bit, z, hidden = pool.hidden_count
    cdef const int* starts = pool.rows
    cdef uint64_t* rows
    cdef uint64_t others
    for item in items:
        bit = bit_of(pool, item)
        if pool.next_alike[bit] == bit:
            continue
        for viewer in range(known.layout.players + 1):
            if viewers >> viewer & 1:
                rows = known.rows + viewer * known.layout.viewer_words
                if not known_alike(known, viewer, zone, bit, rows):
                    blur(known, viewer, zone, bit, rows)
                rows, others = rows + (bit >> 6), ~(<uint64_t>1 << (bit & 63))
                for z in range(hidden):  # so that it is not mistaken for a hidden copy
                    rows[starts[z]] &= others
    return 0


cdef int doubt_about(Knowledge known, Zone zone, int bit) except -1:
    """How many zones an item may be in, summed over the viewers who cannot see its own."""
    cdef int viewer, total = 0
    for viewer in range(known.layout.players + 1):
        if not known.sight[zone.number] >> viewer & 1:
            total += width(known, viewer, zone.pool, bit)
    return total


cdef inline bint known_alike(Knowledge known, int viewer, Zone zone, int bit, uint64_t* rows):
    """A quick test for the common case: the viewer knows the same of each copy that it could be."""
    cdef Pool pool = zone.pool
    cdef int z, other = pool.next_alike[bit]
    cdef uint64_t found, copies = <uint64_t>1 << (bit & 63)
    while other != bit:
        if has(rows + zone.row, other):
            if other >> 6 != bit >> 6:
                return False
            copies |= <uint64_t>1 << (other & 63)
        other = pool.next_alike[other]
    if copies & (copies - 1) == 0:
        return True
    if known.places[viewer] != NULL and (<OrderMemory>known.places[viewer]).loose:
        return False
    for z in range(pool.hidden_count):
        found = rows[pool.rows[z] + (bit >> 6)] & copies
        if found and found != copies:
            return False
    return True


cdef int blur(Knowledge known, int viewer, Zone zone, int bit, uint64_t* rows) except -1:
    cdef Pool pool = zone.pool
    cdef int count = 0, other = pool.next_alike[bit]
    cdef int few[FEW]
    cdef int* others = few
    while other != bit:
        count += has(rows + zone.row, other)
        other = pool.next_alike[other]
    if count > FEW:
        others = <int*>PyMem_Malloc(count * sizeof(int))
        if others == NULL:
            raise MemoryError
    count, other = 0, pool.next_alike[bit]
    while other != bit:
        if has(rows + zone.row, other) and notes_allow(known, viewer, zone, other):
            others[count] = other
            count += 1
        other = pool.next_alike[other]
    try:
        return blur_with(known, viewer, pool, bit, rows, others, count) if count else 0
    finally:
        if others != few:
            PyMem_Free(others)


cdef int blur_with(
    Knowledge known, int viewer, Pool pool, int bit, uint64_t* rows, int* others, int count
) except -1:
    """`others` are the copies that the one seen could have been."""
    cdef int i, z, wide, surest = bit, least = width(known, viewer, pool, bit)
    cdef uint64_t* row
    if least == PLACED:
        return 0
    for i in range(count):
        wide = width(known, viewer, pool, others[i])
        if wide < least or (wide == least and comes_first(pool, rows, others[i], surest)):
            surest, least = others[i], wide
    for z in range(pool.hidden_count):
        row = rows + pool.rows[z]
        if has(row, surest):
            for i in range(count):
                put(row, others[i])
        elif has(row, bit):
            put(row, surest)
    if known.places[viewer] != NULL and (<OrderMemory>known.places[viewer]).loose:
        for i in range(count):
            if least > 1 or others[i] == surest:
                known.own_places(viewer).forget(pool.first + others[i], True)
        if least == 1:
            known.own_places(viewer).rename(pool.first + bit, pool.first + surest)
        known.tidy(None)
    return 0


cdef inline int notes_to_read(Knowledge known, int viewer, int item) noexcept:
    """How many notes the viewer has, or 0 if none of them can name the item."""
    if known.places[viewer] == NULL or not (<OrderMemory>known.places[viewer]).may_name(item):
        return 0
    return (<OrderMemory>known.places[viewer]).count


cdef int width(Knowledge known, int viewer, Pool pool, int bit) noexcept:
    """How many zones the item may be in, for all that the viewer knows."""
    cdef uint64_t* words = known.rows + viewer * known.layout.viewer_words + (bit >> 6)
    cdef Note* note
    cdef int i, count = 0
    for i in range(notes_to_read(known, viewer, pool.first + bit)):
        note = (<OrderMemory>known.places[viewer]).notes + i
        if note.item == pool.first + bit and not known.sight[note.zone] >> viewer & 1:
            if note.place != LOOSE:
                return PLACED
            count += 1
    for i in range(pool.hidden_count if count == 0 else 0):
        if words[pool.rows[i]] >> (bit & 63) & 1:
            count += not known.sight[pool.numbers[i]] >> viewer & 1
    return count


cdef inline bint notes_allow(Knowledge known, int viewer, Zone zone, int bit) noexcept:
    """Whether the viewer could take an item from anywhere in the zone for this one."""
    cdef bint elsewhere = False
    cdef Note* note
    cdef int i
    for i in range(notes_to_read(known, viewer, zone.pool.first + bit)):
        note = (<OrderMemory>known.places[viewer]).notes + i
        if note.item == zone.pool.first + bit:
            if note.zone == zone.number:
                return note.place == LOOSE or not zone.ordered
            elsewhere = True
    return not elsewhere


cdef bint comes_first(Pool pool, uint64_t* rows, int bit, int other) noexcept:
    """An order of what is known of two items, to settle a tie without their ids."""
    cdef int z
    for z in range(pool.hidden_count):
        if has(rows + pool.rows[z], bit) != has(rows + pool.rows[z], other):
            return has(rows + pool.rows[z], bit)
    return False
