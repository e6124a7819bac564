# cython: auto_pickle=False, boundscheck=False, wraparound=False, nonecheck=False
"""Deals one pool's hidden items by one of a viewer's `Worlds`, chosen by its chance.

Worlds know only labels. So equal copies then change places, until each id also lies where the
viewer's rows and notes allow it.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t
from libc.string cimport memset

from boardcore.engine.rng cimport Rng
from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.engine.secrets.dealing cimport Hiding, deal_fairly
from boardcore.engine.secrets.knowledge cimport Knowledge
from boardcore.engine.secrets.order_memory cimport LOOSE, Note, OrderMemory
from boardcore.engine.secrets.sampling cimport put_item
from boardcore.grid._bits cimport has, put

from array import array
from bisect import bisect
from itertools import accumulate

from boardcore.engine.secrets.chances import chances

cdef enum:
    TRIES = 12  # a world can turn out to have no deal, or to know less than the notes

cdef struct Places:  # those of all the zones, one after another
    int count
    const uint64_t** may
    int* bits  # the item that each has been dealt
    int* fixed  # 1 more than the item that a note puts there, or 0
    int* place_of  # by bit: 1 more than its place, or 0
    int* tried  # by bit: the last search that met it
    int* next_alike


cdef bytes packed(numbers):
    return array("i", numbers).tobytes()


@cython.final
cdef class Arrays:
    """One world, as `deal_world` needs it."""


@cython.final
cdef class WorldDealer:
    def __cinit__(self, worlds, Pool pool not None):
        self.worlds, self.pool = worlds, pool

    cdef int prepare(self, list zones) except -1:
        running = list(accumulate(chances(self.worlds))) if self.running is None else self.running
        layers = [layer for zone in zones for layer in self.worlds.stacks[(<Zone>zone).number]]
        count, keys = sum([layer.size for layer in layers]), list(self.worlds.weights)
        self.zones, self.layers, self.count, self.ready = zones, layers, count, {}
        self.running, self.keys = running, keys
        return 0

    cdef Arrays arrays(self, Py_ssize_t index):
        cdef Pool pool = self.pool
        cdef dict layers_of = {}
        cdef int bit, n, label, words = pool.words
        cdef list known = [], known_layers = []
        bags = {**self.worlds.sure, **dict(zip(self.worlds.doubtful, self.keys[index]))}
        for number, layer in enumerate(self.layers):
            for labels, count in bags[layer.number]:
                layers_of.setdefault(labels, []).extend([number] * count)
        sets = []
        for labels in sorted(layers_of):
            bit = pool.label_firsts[labels.bit_length() - 1]
            if labels.bit_count() == 1 and pool.next_alike[bit] == bit:
                known += [bit] * len(layers_of[labels])
                known_layers += layers_of[labels]
            else:
                sets.append(labels)
        cdef Arrays made = Arrays.__new__(Arrays)
        cdef bytes given
        made.ids = bytearray(8 * words * len(sets))
        for n, labels in enumerate(sets):
            given = labels.to_bytes(8 * words, "little")
            for bit in range(len(pool.items)):
                label = pool.label_numbers[bit]
                if given[label >> 3] >> (label & 7) & 1:
                    put(<uint64_t*><char*>made.ids + n * words, bit)
        made.sizes = packed([len(layers_of[labels]) for labels in sets])
        made.known = packed(known)
        made.layers = packed([n for labels in sets for n in layers_of[labels]] + known_layers)
        made.starts = packed(accumulate([layer.size for layer in self.layers], initial=0))
        return made

    cdef bint deal(self, Knowledge known, state, int viewer, Rng rng) except -1:
        """False if no deal was found, and then nothing has changed."""
        cdef Pool pool = self.pool
        cdef Zone zone
        cdef list items, lists = [], zones = []
        cdef int i, at = 0, count = 0, size = len(pool.items)
        for zone in pool.hidden:
            if not known.sight[zone.number] >> viewer & 1:
                zones.append(zone)
                lists.append(zone.read(state))
                count += len(<list>lists[len(lists) - 1])
        if zones != self.zones:
            self.prepare(zones)
        cdef double total = self.running[len(self.running) - 1]
        if count != self.count or not total > 0:
            return False
        cdef Places places
        cdef uint64_t* row
        places.may = <const uint64_t**>PyMem_Calloc(
            (8 + sizeof(Hiding)) * count + sizeof(int) * (5 * count + 3 * size + 1), 1
        )
        if places.may == NULL:
            raise MemoryError
        cdef Hiding* hidings = <Hiding*>(places.may + count)
        places.count, places.next_alike = count, pool.next_alike
        places.bits = <int*>(hidings + count)
        places.fixed, places.place_of = places.bits + count, places.bits + 2 * count
        places.tried = places.place_of + size
        cdef int* copies = places.tried + size
        cdef int* spare = copies + size
        try:
            for zone, items in zip(zones, lists):
                row = known.row(viewer, zone)
                for item in items:
                    copies[bit_of(pool, item)] += 1
                    places.may[at] = row
                    at += 1
            for _ in range(TRIES):
                index = 0
                if len(self.keys) > 1:
                    index = bisect(self.running, rng.random() * total)
                arrays = self.ready.get(index)
                if arrays is None:
                    arrays = self.ready[index] = self.arrays(min(index, len(self.keys) - 1))
                if deal_world(&places, arrays, hidings, copies, spare, pool, rng):
                    if heed_notes(&places, pool, known.places_of(viewer), zones, lists):
                        if heed_rows(&places, size):
                            break
            else:
                return False
            at = 0
            for zone, items in zip(zones, lists):
                for i in range(len(items)):
                    put_item(items, i, pool.items[places.bits[at + i]])
                at += len(items)
                zone.store(state, items)
        finally:
            PyMem_Free(places.may)
        return True


cdef bint deal_world(
    Places* places, Arrays arrays, Hiding* hidings, int* copies, int* spare, Pool pool, Rng rng
) except -1:
    cdef const int* sizes = <int*><char*>arrays.sizes
    cdef const int* known = <int*><char*>arrays.known
    cdef const int* layer_of = <int*><char*>arrays.layers
    cdef const int* starts = <int*><char*>arrays.starts
    cdef int i, end, other, count = 0, sets = len(arrays.sizes) // sizeof(int)
    cdef int unknown = places.count - len(arrays.known) // sizeof(int)
    cdef int* filled = spare + places.count
    cdef bint possible = True
    for i in range(places.count - unknown):
        spare[unknown + i] = known[i]
        copies[known[i]] -= 1
        possible &= copies[known[i]] >= 0
    # Counting has sorted the items, so their true order is gone before any dealing.
    for i in range(len(pool.items) if possible else 0):
        for _ in range(copies[i]):
            spare[count] = i
            count += 1
    for i in range(places.count - unknown):
        copies[known[i]] += 1
    for i in range(sets):
        hidings[i].may = <uint64_t*><char*>arrays.ids + i * pool.words
        hidings[i].size = sizes[i]
    if not possible or (count and not deal_fairly(spare, count, hidings, sets, rng.next())):
        return False
    memset(filled, 0, sizeof(int) * places.count)
    for i in range(places.count):  # each takes a random place among those that its layer has so far
        end = starts[layer_of[i]] + filled[layer_of[i]]
        filled[layer_of[i]] += 1
        other = starts[layer_of[i]] + rng.below(filled[layer_of[i]])
        places.bits[end] = places.bits[other]
        places.bits[other] = spare[i]
    return True


cdef bint heed_notes(
    Places* places, Pool pool, OrderMemory memory, list zones, list lists
) except -1:
    """Bring an item with the right label to each place that the viewer remembers."""
    cdef int i, z, at, other, bit, start = 0, size
    cdef int* bits = places.bits
    cdef int* labels = pool.label_numbers
    cdef Note note
    if memory is None or not memory.zones & pool.flags:
        return True
    for i in range(places.count):
        places.fixed[i] = 0
    for z in range(len(zones)):
        size = len(<list>lists[z])
        for i in range(memory.count if memory.zones & (<Zone>zones[z]).flag else 0):
            note = memory.notes[i]
            if note.zone != (<Zone>zones[z]).number or note.place == LOOSE or note.place >= size:
                continue
            at, bit = start + note.place, note.item - pool.first
            if labels[bits[at]] != labels[bit]:
                for other in range(start, start + size):
                    if labels[bits[other]] == labels[bit] and not places.fixed[other]:
                        bits[at], bits[other] = bits[other], bits[at]
                        break
                else:
                    return False
            places.fixed[at] = bit + 1
        start += size
    return True


cdef inline bint fits(Places* places, int at, int bit) noexcept:
    return has(places.may[at], bit) and places.fixed[at] in (0, bit + 1)


cdef bint heed_rows(Places* places, int size) noexcept:
    """Match equal copies to the places that have their label, by augmenting paths."""
    cdef int at
    for at in range(places.count):
        if not fits(places, at, places.bits[at]):
            break
    else:
        return True
    for at in range(size):
        places.place_of[at] = places.tried[at] = 0
    for at in range(places.count):  # a copy that does not fit its place is free for another
        places.place_of[places.bits[at]] = at + 1 if fits(places, at, places.bits[at]) else -1
    for at in range(places.count):
        if not fits(places, at, places.bits[at]) and not find_a_copy(places, at, at + 1):
            return False
    return True


cdef bint find_a_copy(Places* places, int at, int search) noexcept:
    cdef int first = places.bits[at]
    cdef int holder, bit = places.next_alike[first]
    while bit != first:
        holder = places.place_of[bit]
        if holder and places.tried[bit] != search and fits(places, at, bit):
            places.tried[bit] = search
            if holder < 0 or find_a_copy(places, holder - 1, search):
                places.bits[at], places.place_of[bit] = bit, at + 1
                return True
        bit = places.next_alike[bit]
    return False
