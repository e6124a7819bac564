# cython: auto_pickle=False, nonecheck=False
"""Keeps the ids of equal copies from telling a viewer more than the cards would at a table.

Knowledge follows each copy by its id. But a player who knows that a rival holds a basket, and sees
the rival play a basket, no longer knows of one, whichever copy it was. So when a copy comes into
sight, the viewer takes it for the one that it had placed most surely, and each other copy that it
could have been may now be wherever that one might. What is left depends on no id, and the truth
still fits it.
"""

from libc.stdint cimport uint32_t, uint64_t

from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.engine.secrets.knowledge cimport Knowledge
from boardcore.engine.secrets.order_memory cimport LOOSE, OrderMemory
from boardcore.grid._bits cimport has, put

cdef enum:
    PLACED = 0  # as a number of zones: its very place is known


cdef int saw_copies(Knowledge known, Zone zone, tuple items, uint32_t viewers) except -1:
    """These viewers, who cannot see the zone, are about to see some of its items."""
    cdef Pool pool = zone.pool
    cdef int viewer, bit, z
    cdef uint64_t* rows
    for item in items:
        bit = bit_of(pool, item)
        if pool.next_alike[bit] == bit:
            continue
        for viewer in range(known.layout.players + 1):
            if viewers >> viewer & 1:
                rows = known.rows + viewer * known.layout.viewer_words
                if not known_alike(known, viewer, zone, bit, rows):
                    blur(known, viewer, zone, bit, rows)
                for z in range(len(pool.hidden)):  # so that it is not mistaken for a hidden copy
                    rows[pool.rows[z] + (bit >> 6)] &= ~(<uint64_t>1 << (bit & 63))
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
    for z in range(len(pool.hidden)):
        found = rows[pool.rows[z] + (bit >> 6)] & copies
        if found and found != copies:
            return False
    return True


cdef int blur(Knowledge known, int viewer, Zone zone, int bit, uint64_t* rows) except -1:
    cdef Pool pool = zone.pool
    cdef int z, wide, surest = bit, other = pool.next_alike[bit]
    cdef int least = width(known, viewer, pool, bit)
    cdef list others = []
    cdef uint64_t* row
    if least == PLACED:
        return 0
    while other != bit:
        if has(rows + zone.row, other) and notes_allow(known, viewer, zone, other):
            others.append(other)
            wide = width(known, viewer, pool, other)
            if wide < least or (wide == least and comes_first(pool, rows, other, surest)):
                surest, least = other, wide
        other = pool.next_alike[other]
    for z in range(len(pool.hidden) if others else 0):
        row = rows + pool.rows[z]
        if has(row, surest):
            for other in others:
                put(row, other)
        elif has(row, bit):
            put(row, surest)
    if others and known.places[viewer] != NULL and (<OrderMemory>known.places[viewer]).loose:
        for other in others:
            if least > 1 or other == surest:
                known.own_places(viewer).forget(pool.first + other, True)
        if least == 1:
            known.own_places(viewer).rename(pool.first + bit, pool.first + surest)
        known.tidy(None)
    return 0


cdef int width(Knowledge known, int viewer, Pool pool, int bit) except -1:
    """How many zones the item may be in, for all that the viewer knows."""
    cdef OrderMemory memory = known.places_of(viewer)
    cdef Zone zone
    cdef int i, count = 0
    for i in range(0 if memory is None else memory.count):
        if memory.notes[i].item == pool.first + bit:
            if not known.sight[memory.notes[i].zone] >> viewer & 1:
                if memory.notes[i].place != LOOSE:
                    return PLACED
                count += 1
    if count == 0:
        for zone in pool.hidden:
            if not known.sight[zone.number] >> viewer & 1:
                count += has(known.row(viewer, zone), bit)
    return count


cdef bint notes_allow(Knowledge known, int viewer, Zone zone, int bit) except -1:
    """Whether the viewer could take an item from anywhere in the zone for this one."""
    cdef OrderMemory memory = known.places_of(viewer)
    cdef bint elsewhere = False
    cdef int i
    for i in range(0 if memory is None else memory.count):
        if memory.notes[i].item == zone.pool.first + bit:
            if memory.notes[i].zone == zone.number:
                return memory.notes[i].place == LOOSE or not zone.ordered
            elsewhere = True
    return not elsewhere


cdef bint comes_first(Pool pool, uint64_t* rows, int bit, int other) noexcept:
    """An order of what is known of two items, to settle a tie without their ids."""
    cdef int z
    for z in range(len(pool.hidden)):
        if has(rows + pool.rows[z], bit) != has(rows + pool.rows[z], other):
            return has(rows + pool.rows[z], bit)
    return False
