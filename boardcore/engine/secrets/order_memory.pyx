# cython: auto_pickle=False, nonecheck=False
"""What one viewer remembers of the order within hidden zones, and what follows from that.

A note says that an item is at a place of a zone. A *loose* note has no place. A distinct item
with loose notes is in one of their zones; for a repeated item, each stands for one copy.

A rule can reorder a list by hand, which is noticed only at the next use of that zone. So notes are
only beliefs. They are kept apart from the rows of `knowledge`, which are certain, and a sample sets
them aside if they cannot be true.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from boardcore.grid._bits cimport has
from boardcore.engine.schema.pools cimport Layout, Pool, Zone

cdef enum:
    GONE = -1  # in place of a zone, until the next sweep
    MOST_SPELT = 32  # of an item that may be in more zones, one more tells next to nothing
    UNJUDGED = 0
    KEPT = 1
    NEEDLESS = 2


@cython.final
@cython.no_gc
cdef class OrderMemory:
    def __dealloc__(self):
        PyMem_Free(self.notes)

    cdef OrderMemory copy(self):
        cdef OrderMemory twin = OrderMemory.__new__(OrderMemory)
        twin.notes = <Note*>PyMem_Realloc(NULL, (self.count + 16) * sizeof(Note))
        if twin.notes == NULL:
            raise MemoryError
        if self.count:
            memcpy(twin.notes, self.notes, self.count * sizeof(Note))
        twin.count, twin.room = self.count, self.count + 16
        twin.loose, twin.zones = self.loose, self.zones
        twin.named = self.named
        return twin

    cdef int grow(self) except -1:
        cdef Note* notes = <Note*>PyMem_Realloc(self.notes, (2 * self.room + 64) * sizeof(Note))
        if notes == NULL:
            raise MemoryError
        self.notes, self.room = notes, 2 * self.room + 64
        return 0

    cdef int add(self, Zone zone, int place, int item) except -1:
        if self.count == self.room:
            self.grow()
        self.notes[self.count] = Note(zone.number, place, item)
        self.count += 1
        self.name(item)
        self.loose |= place == LOOSE
        self.zones |= zone.flag
        return 0

    cdef int add_run(self, Zone zone, int place, int* items, int count) except -1:
        """These went to this place and those above it."""
        cdef int i, number = zone.number
        while self.count + count > self.room:
            self.grow()
        cdef Note* notes = self.notes + self.count
        for i in range(count):
            notes[i] = Note(number, place + i, items[i])
            self.name(items[i])
        self.count += count
        self.zones |= zone.flag
        return 0

    cdef int find(self, int zone, int place, int item) noexcept:
        cdef int i
        for i in range(self.count):
            if self.notes[i].item == item and self.notes[i].zone == zone:
                if self.notes[i].place == place:
                    return i
        return -1

    cdef int item_at(self, Zone zone, int place) noexcept:
        cdef int i
        for i in range(self.count):
            if self.notes[i].place == place and self.notes[i].zone == zone.number:
                return self.notes[i].item
        return UNKNOWN

    cdef int place_of(self, Zone zone, int item) noexcept:
        cdef int i, place = LOOSE
        for i in range(self.count):
            if self.notes[i].item == item and self.notes[i].zone == zone.number:
                place = max(place, self.notes[i].place)
        return place

    cdef bint mentions(self, Zone zone) noexcept:
        cdef int i
        for i in range(self.count if self.zones & zone.flag else 0):
            if self.notes[i].zone == zone.number:
                return True
        return False

    cdef void sweep(self) noexcept:
        cdef int i, kept = 0
        self.loose, self.zones = False, 0
        memset(self.named, 0, sizeof(self.named))
        for i in range(self.count):
            if self.notes[i].zone != GONE:
                self.name(self.notes[i].item)
                self.loose |= self.notes[i].place == LOOSE
                self.zones |= <uint64_t>1 << (self.notes[i].zone & 63)
                self.notes[kept] = self.notes[i]
                kept += 1
        self.count = kept

    cdef void clear(self, Zone zone) noexcept:
        cdef int i
        for i in range(self.count):
            if self.notes[i].zone == zone.number:
                self.notes[i].zone = GONE
        self.sweep()

    cdef void forget(self, int item, bint loose_only) noexcept:
        cdef int i
        if not self.may_name(item):
            return
        for i in range(self.count):
            if self.notes[i].item == item and (self.notes[i].place == LOOSE or not loose_only):
                self.notes[i].zone = GONE
        self.sweep()

    cdef void rename(self, int item, int other) noexcept:
        cdef int i
        for i in range(self.count):
            if self.notes[i].item == item:
                self.notes[i].item = other
                self.name(other)

    cdef void forget_a_copy(self, Zone zone, int item) noexcept:
        cdef int i = self.find(zone.number, LOOSE, item)
        if i >= 0:
            self.notes[i].zone = GONE
            self.sweep()

    cdef void loosen(self, Zone zone) noexcept:
        cdef int i
        for i in range(self.count):
            if self.notes[i].zone == zone.number:
                self.notes[i].place = LOOSE
                self.loose = True

    cdef int saw_at(self, Zone zone, int place, int item) except -1:
        cdef int i = self.find(zone.number, place, self.item_at(zone, place))
        if i >= 0 and self.notes[i].item == item:
            return 0
        if i >= 0:
            self.notes[i].zone = GONE
            self.sweep()
        if is_distinct(zone.pool, item):
            self.forget(item, False)
        else:
            self.forget_a_copy(zone, item)  # it may be the one that was known to be somewhere here
        return self.add(zone, place, item)

    cdef int saw_within(self, Zone zone, list items) except -1:
        """The zone holds these. Of a distinct item, the rows say so already."""
        cdef int i, item, noted
        for item in dict.fromkeys(items):
            if not is_distinct(zone.pool, item):
                noted = 0
                for i in range(self.count):
                    noted += self.notes[i].zone == zone.number and self.notes[i].item == item
                for _ in range(noted, items.count(item)):
                    self.add(zone, LOOSE, item)
        return 0

    cdef void saw_leave(self, Zone zone, int* items, int count, Way way, int left) noexcept:
        """These items came into sight from a zone, which has `left` others."""
        cdef int i, j
        for i in range(count):
            if way == PICKED:
                self.saw_picked(zone, items[i], left + count - i)
            else:
                j = left + count - 1 - i if way == TOP else i
                j = self.find(zone.number, j, self.item_at(zone, j))
                if j >= 0:
                    self.notes[j].zone = GONE
                else:
                    self.forget_a_copy(zone, items[i])
            if is_distinct(zone.pool, items[i]):
                self.forget(items[i], False)
        if left == 0:
            self.clear(zone)
        self.sweep()

    cdef void saw_picked(self, Zone zone, int item, int size) noexcept:
        """It came from a place from `low` to `high`, so what lay between may have dropped."""
        cdef int i, low = 0, high = size - 1, place = self.place_of(zone, item)
        cdef Note* note
        while high > place and self.item_at(zone, high) != UNKNOWN:
            high -= 1
        while low < high and self.item_at(zone, low) not in (UNKNOWN, item):
            low += 1
        if place == high or (place != LOOSE and is_distinct(zone.pool, item)):
            low = high = place  # of equal items, a move takes the topmost
        for i in range(self.count):
            note = &self.notes[i]
            if note.zone == zone.number and note.place != LOOSE:
                if note.place > high:
                    note.place -= 1
                elif note.place >= low:
                    note.place, self.loose = LOOSE, True
        self.forget_a_copy(zone, item)

    cdef int follow(
        self, Zone source, Zone target, int* items, int count, Way way, int left, uint64_t* rows
    ) except -1:
        """Some items moved unseen. Fill in those that are known; carry loose notes along."""
        cdef int i, item, unknown_moved = count, unknown_left = left
        cdef Pool pool = source.pool
        cdef Note* note
        cdef dict lost = {} if pool.repeats else None
        if way == PICKED:
            self.loosen(source)
        for i in range(self.count):
            note = &self.notes[i]
            if note.zone == source.number and note.place >= left + count:
                note.zone = GONE
            elif note.zone == source.number and note.place >= left:
                items[left + count - 1 - note.place if way == TOP else note.place] = note.item
                unknown_moved -= 1
            elif note.zone == source.number and note.place != LOOSE:
                unknown_left -= 1
        if unknown_moved == 0 or unknown_left == 0 < left:
            self.spell_out(source, rows)
        for i in range(self.count):
            if self.notes[i].zone != source.number:
                continue
            item = self.notes[i].item
            if self.notes[i].place != LOOSE:
                if self.notes[i].place >= left:
                    self.notes[i].zone = GONE
            elif is_distinct(pool, item):
                if unknown_moved and self.find(target.number, LOOSE, item) < 0:
                    self.add(target, LOOSE, item)
                if unknown_left == 0:
                    self.notes[i].zone = GONE
            elif unknown_moved and not unknown_left:
                self.notes[i].zone = target.number
            elif unknown_moved and lost.get(item, 0) < unknown_moved:  # any others have stayed
                self.notes[i].zone, lost[item] = GONE, lost.get(item, 0) + 1
        self.sweep()
        return 0

    cdef int spell_out(self, Zone source, uint64_t* rows) except -1:
        """Copy into notes where the zone's items may be: the rows are about to say less."""
        cdef Pool pool = source.pool
        cdef Zone zone
        cdef int bit, i, count = self.count
        for bit in range(len(pool.items)):
            if pool.copies[bit] == 1 and has(rows + source.row, bit):
                if zones_for(pool, rows, bit) > MOST_SPELT:
                    continue
                i = 0
                while i < count and self.notes[i].item != pool.first + bit:
                    i += 1
                if i == count:
                    for zone in pool.hidden:
                        if has(rows + zone.row, bit):
                            self.add(zone, LOOSE, pool.first + bit)
        return 0

    cdef int passed(self, list zones, list going, list seen) except -1:
        """All of each zone went to the next. `seen` says which of them the viewer sees."""
        cdef dict onward = {(<Zone>zones[i - 1]).number: zones[i] for i in range(len(zones))}
        cdef Zone zone
        cdef int n
        for zone, saw in zip(zones, seen):
            if saw:
                self.clear(zone)
        for n in range(self.count):
            zone = onward.get(self.notes[n].zone)
            if zone is not None:
                self.notes[n].zone = zone.number
                self.notes[n].place = self.notes[n].place if zone.ordered else LOOSE
        for n, zone in enumerate(zones):
            if seen[n]:
                self.clear(zone)
            elif seen[n - 1] and needs_notes(zone):
                for place, item in enumerate(going[n - 1]):
                    self.add(zone, place if zone.ordered else LOOSE, item)
        self.sweep()
        return 0

    cdef int swapped(self, list zones, list going, list seen, list sizes) except -1:
        """One item of each of two zones took the other's place."""
        cdef list kept = []
        cdef Zone zone
        cdef int i, n, item
        for n, zone in enumerate(zones):
            if not seen[n] and seen[1 - n]:
                self.saw_replaced(zone, going[n][0], going[1 - n][0], sizes[n])
                continue
            for i in range(0 if seen[n] else self.count):
                item = self.notes[i].item
                if self.notes[i].zone != zone.number:
                    continue
                if is_distinct(zone.pool, item) or sizes[n] == 1:
                    kept.append((1 - n, item))
                if is_distinct(zone.pool, item) and sizes[n] > 1:
                    kept.append((n, item))
            self.clear(zone)
        for n, item in dict.fromkeys(kept):
            self.add(zones[n], LOOSE, item)
        return 0

    cdef int saw_replaced(self, Zone zone, int old, int new, int size) except -1:
        cdef int i, place = 0 if size == 1 else self.place_of(zone, old)
        if is_distinct(zone.pool, old):
            self.forget(old, False)
        else:
            for i in range(self.count):  # it may have been any of the copies
                if self.notes[i].zone == zone.number and self.notes[i].item == old:
                    self.notes[i].place, self.loose = LOOSE, True
            self.forget_a_copy(zone, old)
            place = 0 if size == 1 else LOOSE
        if size == 1:
            self.clear(zone)
        if zone.ordered and place != LOOSE:
            self.add(zone, place, new)
        elif not is_distinct(zone.pool, new):
            self.add(zone, LOOSE, new)
        return 0

    cdef void make_room(self, Zone zone, int place, int count) noexcept:
        cdef int i
        for i in range(self.count):
            if self.notes[i].zone == zone.number and self.notes[i].place >= place:
                self.notes[i].place += count

    cdef int prune(self, Pool pool, Layout layout, uint64_t* rows) except -1:
        """Drop the loose notes that say no more than the rows do."""
        cdef Note* note
        cdef int i, zones
        cdef unsigned int bit, size = len(pool.items)
        cdef int* noted = <int*>PyMem_Calloc(2 * size + 1, sizeof(int))  # by bit: in how many rows
        if noted == NULL:
            raise MemoryError
        cdef int* verdicts = noted + size
        for i in range(self.count):
            bit = self.notes[i].item - pool.first
            if bit < size and self.notes[i].place == LOOSE:
                noted[bit] += has(rows + (<Zone>layout.zones[self.notes[i].zone]).row, bit)
        for i in range(self.count):
            note = &self.notes[i]
            bit = note.item - pool.first
            if note.place != LOOSE or bit >= size or pool.copies[bit] != 1:
                continue
            if verdicts[bit] == UNJUDGED:
                zones = zones_for(pool, rows, bit)
                verdicts[bit] = NEEDLESS if zones <= max(noted[bit], 1) else KEPT
            if verdicts[bit] == NEEDLESS:
                note.zone = GONE
        PyMem_Free(noted)
        self.sweep()
        return 0


cdef inline int zones_for(Pool pool, uint64_t* rows, int bit) noexcept:
    """How many zones an item may be in, by the rows."""
    cdef int z, count = 0
    for z in range(pool.hidden_count):
        count += has(rows + pool.rows[z], bit)
    return count
