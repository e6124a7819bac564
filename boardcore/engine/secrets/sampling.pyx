# cython: auto_pickle=False, boundscheck=False, wraparound=False, nonecheck=False
"""Deals afresh the hidden values, and a pool for which a viewer's `Worlds` cannot be had."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from boardcore.grid._bits cimport has, put
from boardcore.engine.secrets.dealing cimport Hiding, deal_fairly
from boardcore.engine.secrets.knowledge cimport Knowledge
from boardcore.engine.secrets.order_memory cimport AMONG, LOOSE, Note, OrderMemory
from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.engine.rng cimport Rng

from boardcore.errors import RulesError

cdef struct Work:
    Hiding* hidings  # the zones to be dealt, less their fixed places
    int zone_count
    int* copies  # by bit: how many are still to be dealt
    int* fixed  # by place, zone after zone: 1 more than the bit that must lie there, or 0
    int* starts  # by zone dealt, and one more: its first place
    int* dealt_as  # by zone's number: 1 more than its index here, or 0
    uint64_t* narrowed  # room for a row for each zone


cdef int redeal_pool(Knowledge known, state, Pool pool, int viewer, Rng rng) except -1:
    """Each deal that fits the viewer's rows is as likely as any other."""
    cdef OrderMemory places = known.places_of(viewer)
    if places is not None and places.zones & pool.flags:
        if deal_by_rows(known, state, pool, viewer, rng, places):
            return 0
    if not deal_by_rows(known, state, pool, viewer, rng, None):
        raise RulesError(f"items of pool {pool.name!r} were moved without the Table")
    return 0


cdef int reroll_values(Knowledge known, state, int viewer, Rng rng, game, view) except -1:
    """Replace each hidden value. `view` is the viewer's, if any zone has a function to deal it."""
    cdef Zone zone
    for zone in known.layout.zones:
        if zone.among is None or known.sight[zone.number] >> viewer & 1:
            continue
        if zone.among:
            reroll(state, zone, rng, known.places_of(viewer))
        elif zone.size(state):
            owner = zone.mark.seen_by if type(zone.mark.seen_by) is int else zone.owner
            replace_whole(state, zone, zone.mark.deal(game, view, owner, rng))
    return 0


cdef int replace_whole(state, Zone zone, value) except -1:
    if value is None:
        raise RulesError(f"the deal= of {zone.name} gave None, though the secret has a value")
    if zone.single:
        return zone.write(state, value)
    cdef list values = zone.read(state), dealt = list(value)
    if len(dealt) != len(values):
        raise RulesError(f"the deal= of {zone.name} gave {len(dealt)} values, not {len(values)}")
    values[:] = dealt
    return 0


cdef int forget_others(Knowledge known, state, int viewer) except -1:
    """The other seats keep only what is public."""
    cdef Zone zone
    cdef uint64_t* row
    for zone in known.layout.zones:
        # The spectator's rows may have taken one of some equal copies for another.
        if zone.row >= 0 and zone.pool.has_alike and not known.sight[zone.number] >> viewer & 1:
            row = known.row(known.layout.players, zone)
            for item in zone.read(state):
                put(row, bit_of(zone.pool, item))
        # Who else has looked at a zone is their secret, unless everyone has.
        if not known.sight[zone.number] >> known.layout.players & 1:
            known.sight[zone.number] &= zone.seen | <uint32_t>1 << viewer
    known.keep_only(viewer)
    return 0


cdef int reroll(state, Zone zone, Rng rng, OrderMemory places) except -1:
    cdef list values = zone.read(state)
    cdef list somewhere = [], free
    cdef Note note
    cdef int i
    values[:] = [rng.choice(zone.among) for _ in values]
    if places is not None and places.mentions(zone):
        free = list(range(len(values)))
        for i in range(places.count):
            note = places.notes[i]
            if note.zone == zone.number and note.place == LOOSE:
                somewhere.append(note.item + AMONG)
            elif note.zone == zone.number and note.place in free:
                values[note.place] = zone.among[note.item + AMONG]
                free.remove(note.place)
        rng.shuffle(free)
        for place, index in zip(free, sorted(somewhere)):
            values[place] = zone.among[index]
    return zone.store(state, values)


cdef bint deal_by_rows(
    Knowledge known, state, Pool pool, int viewer, Rng rng, OrderMemory places
) except -1:
    """False if no deal fits, and then nothing has changed."""
    cdef list zones = [], lists = [], items
    cdef Zone zone
    cdef Work work
    cdef int z, i, bit, count = 0, size = len(pool.items)
    for zone in pool.hidden:
        if not known.sight[zone.number] >> viewer & 1:
            items = zone.read(state)
            if items:
                zones.append(zone)
                lists.append(items)
                count += len(items)
    if count == 0:
        return True
    work.zone_count = len(zones)
    cdef size_t words = 0, zeros = size + work.zone_count + 1
    if places is not None:
        words, zeros = work.zone_count * pool.words, zeros + len(known.layout.zones) + count
    work.hidings = <Hiding*>PyMem_Malloc(
        sizeof(Hiding) * work.zone_count + 8 * words + sizeof(int) * (count + zeros)
    )
    if work.hidings == NULL:
        raise MemoryError
    work.narrowed = <uint64_t*>(work.hidings + work.zone_count)
    cdef int* bits = <int*>(work.narrowed + words)
    work.copies, work.starts = bits + count, bits + count + size
    work.dealt_as = work.starts + work.zone_count + 1
    work.fixed = NULL if places is None else work.dealt_as + len(known.layout.zones)
    memset(work.copies, 0, sizeof(int) * zeros)
    try:
        for z, items in enumerate(lists):
            work.hidings[z].may, work.hidings[z].size = known.row(viewer, zones[z]), len(items)
            work.starts[z + 1] = work.starts[z] + len(items)
            for i in range(work.hidings[z].size):
                work.copies[bit_of(pool, items[i])] += 1
        if places is not None:
            for z, zone in enumerate(zones):
                work.dealt_as[zone.number] = z + 1
            if not fix_places(&work, pool, places):
                return False
            if places.loose and not heed_loose_notes(&work, pool, places, rng):
                return False
        # Counting has sorted the items, so their true order is gone before any dealing.
        count = 0
        for bit in range(size):
            for _ in range(work.copies[bit]):
                bits[count] = bit
                count += 1
        if count and not deal_fairly(bits, count, work.hidings, work.zone_count, rng.next()):
            return False
        for z, items in enumerate(lists):
            for i in range(len(items)):
                bit = -1 if work.fixed == NULL else work.fixed[work.starts[z] + i] - 1
                if bit < 0:
                    bit = bits[0]
                    bits += 1
                put_item(items, i, pool.items[bit])
            (<Zone>zones[z]).store(state, items)
    finally:
        PyMem_Free(work.hidings)
    return True


cdef inline bint fix(Work* work, int z, int place, int bit) noexcept:
    if place >= work.starts[z + 1] - work.starts[z] or work.fixed[work.starts[z] + place]:
        return False
    if work.copies[bit] == 0 or not has(work.hidings[z].may, bit):
        return False
    work.fixed[work.starts[z] + place] = bit + 1
    work.copies[bit] -= 1
    work.hidings[z].size -= 1
    return True


cdef bint fix_places(Work* work, Pool pool, OrderMemory places) noexcept:
    cdef int i, z
    for i in range(places.count):
        z = work.dealt_as[places.notes[i].zone] - 1
        if z >= 0 and places.notes[i].place != LOOSE:
            if not fix(work, z, places.notes[i].place, places.notes[i].item - pool.first):
                return False
    return True


cdef bint heed_loose_notes(Work* work, Pool pool, OrderMemory places, Rng rng) except -1:
    """Give each noted copy a random place, and keep each distinct item to its notes' zones."""
    cdef list copies = [], distinct = []
    cdef int i, z, y, bit
    for i in range(places.count):
        z, bit = work.dealt_as[places.notes[i].zone] - 1, places.notes[i].item - pool.first
        if z >= 0 and places.notes[i].place == LOOSE:
            (distinct if pool.copies[bit] == 1 else copies).append((z, bit))
    for z, bit in sorted(copies):
        free = [i for i in range(work.starts[z], work.starts[z + 1]) if not work.fixed[i]]
        if not free or not fix(work, z, rng.choice(free) - work.starts[z], bit):
            return False
    for z in range(work.zone_count):
        memcpy(work.narrowed + z * pool.words, work.hidings[z].may, 8 * pool.words)
    for _, bit in distinct:
        for y in range(work.zone_count):
            work.narrowed[y * pool.words + (bit >> 6)] &= ~(<uint64_t>1 << (bit & 63))
    for z, bit in distinct:
        if has(work.hidings[z].may, bit):
            put(work.narrowed + z * pool.words, bit)
    for z in range(work.zone_count):
        work.hidings[z].may = work.narrowed + z * pool.words
    return True
