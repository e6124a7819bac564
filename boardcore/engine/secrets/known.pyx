# cython: auto_pickle=False, nonecheck=False
"""What a viewer knows of the zones that it cannot see, for its view."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t

from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.engine.secrets.knowledge cimport Knowledge
from boardcore.engine.secrets.order_memory cimport AMONG, LOOSE, Note, OrderMemory
from boardcore.grid._bits cimport has, lowest, next_bit, put

from boardcore.engine.schema.marks import OTHERS, Known
from boardcore.engine.schema.words import as_item

cdef enum:
    MOST_LISTED = 40  # a longer list of what an item could be tells a player nothing


def known_to(Knowledge known not None, state, int viewer):
    """By zone. Of a hand that faces outwards, the others are told what everyone knows of it."""
    cdef dict found = {}
    cdef int spectator = known.layout.players
    cdef Zone zone
    cdef Pool pool
    if not 0 <= viewer <= spectator:
        raise IndexError(viewer)
    for pool in known.layout.pools.values():
        if pool.hidden:
            of_pool(known, state, pool, viewer, pool.hidden, found)
        outward = [
            zone for zone in pool.hidden
            if zone.mark.seen_by is OTHERS and known.sight[zone.number] >> viewer & 1
        ]
        if outward:
            of_pool(known, state, pool, spectator, outward, found)
    for zone in known.layout.zones if known.places[viewer] != NULL else ():
        if zone.among and not known.sight[zone.number] >> viewer & 1:
            notes = notes_of(known.places_of(viewer), zone)
            values = [(place, as_item(zone.among[item + AMONG])) for place, item in notes]
            if values and not known.is_reordered(zone, state):
                placed = tuple([pair for pair in values if pair[0] != LOOSE])
                found[zone.name] = Known(tuple([value for _, value in values]), placed)
    return found


cdef list notes_of(OrderMemory memory, Zone zone):
    cdef list found = []
    cdef Note note
    cdef int i
    for i in range(memory.count if memory is not None and memory.zones & zone.flag else 0):
        note = memory.notes[i]
        if note.zone == zone.number:
            found.append((note.place, note.item))
    found.sort()
    return found


cdef int of_pool(Knowledge known, state, Pool pool, int viewer, list zones, dict found) except -1:
    cdef int w, words = pool.words
    cdef Zone zone
    cdef uint64_t* row
    cdef uint64_t* unseen = <uint64_t*>PyMem_Calloc(3 * words, 8)
    if unseen == NULL:
        raise MemoryError
    cdef uint64_t* once = unseen + words
    cdef uint64_t* twice = once + words
    try:
        for zone in pool.hidden:
            if not known.sight[zone.number] >> viewer & 1:
                row, items = known.row(viewer, zone), zone.read(state)
                for item in items:  # together these are just the items that are not in sight
                    put(unseen, bit_of(pool, item))
                for w in range(words if items else 0):
                    twice[w] |= once[w] & row[w]
                    once[w] |= row[w]
        for zone in zones:
            if not known.sight[zone.number] >> viewer & 1 and zone.size(state):
                entry = of_zone(known, state, zone, viewer, unseen, twice)
                if entry is not None:
                    found[zone.name] = entry
    finally:
        PyMem_Free(unseen)
    return 0


cdef object of_zone(
    Knowledge known, state, Zone zone, int viewer, uint64_t* unseen, uint64_t* twice
):
    cdef Pool pool = zone.pool
    cdef uint64_t* row = known.row(viewer, zone)
    cdef list certain = []
    cdef bint has_rivals = False, lacks_some = False
    cdef uint64_t sure
    cdef int w, bit
    for w in range(pool.words):
        has_rivals |= unseen[w] & (twice[w] | ~row[w]) != 0
        lacks_some |= unseen[w] & ~row[w] & twice[w] & zone.allowed[w] != 0
    # That the last hidden zone has all the rest goes without saying.
    for w in range(pool.words if has_rivals else 0):
        sure = unseen[w] & row[w] & ~twice[w]
        while sure:
            bit = 64 * w + lowest(sure)
            sure &= sure - 1
            if pool.copies[bit] == 1:
                certain.append(bit)
    notes = [(place, item - pool.first) for place, item in notes_of(known.places_of(viewer), zone)]
    if notes and known.is_reordered(zone, state):
        notes = [(LOOSE, bit) for _, bit in notes]
    cdef set listed = set(certain) if notes else None
    for place, number in notes:
        if pool.copies[<int>number] > 1 or (place != LOOSE and number not in listed):
            certain.append(number)
            listed.add(number)
    holds, could_be = in_order(pool, certain), None
    if lacks_some and len(certain) < zone.size(state):
        could_be = possible_labels(pool, row, unseen)
    places = tuple([(place, pool.label_of[bit]) for place, bit in notes if place != LOOSE])
    return Known(holds, places, could_be) if holds or could_be else None


cdef tuple possible_labels(Pool pool, uint64_t* row, uint64_t* unseen):
    """Each once, in the order of `in_order`; None if there are too many."""
    cdef int found[MOST_LISTED]
    cdef int i, at, count = 0, bit = next_bit(unseen, pool.words, 0)
    while bit >= 0:
        if has(row, bit):
            at = count
            while at and pool.label_numbers[found[at - 1]] > pool.label_numbers[bit]:
                at -= 1
            if not at or pool.label_numbers[found[at - 1]] != pool.label_numbers[bit]:
                if count == MOST_LISTED:
                    return None
                for i in range(count, at, -1):
                    found[i] = found[i - 1]
                found[at] = bit
                count += 1
        bit = next_bit(unseen, pool.words, bit + 1)
    return tuple([pool.label_of[found[i]] for i in range(count)])


cdef tuple in_order(Pool pool, list bits):
    """Their labels, in an order that no copy's id has a part in."""
    if not bits:
        return ()
    cdef list keys = [<uint64_t>pool.label_numbers[<int>bit] << 32 | <int>bit for bit in bits]
    keys.sort()
    return tuple([pool.label_of[<uint64_t>key & 0xFFFFFFFFULL] for key in keys])
