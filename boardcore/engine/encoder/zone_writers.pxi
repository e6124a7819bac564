# Writers for zones: the only ones that meet secrets.

cdef tuple items_of(Zone zone):
    """All that it could hold, whether items of a pool or values. An item's place is its index."""
    return zone.among if zone.pool is None else zone.pool.items


@cython.final
cdef class ItemEntries:
    cdef bytes starts, places, amounts  # an item's entries run from its start to the next item's

    def __cinit__(self, Zone zone not None, dict by_item not None):
        starts, places, amounts = [0], [], array("d")
        for item in items_of(zone):
            places.extend(by_item.get(item, ()))
            amounts.extend(by_item.get(item, {}).values())
            starts.append(len(places))
        self.starts, self.places, self.amounts = packed(starts), packed(places), amounts.tobytes()

    cdef inline bint has(self, int index) noexcept:
        return ints(self.starts)[index] < ints(self.starts)[index + 1]

    cdef inline int add(self, int index, int copies, Buffer buffer) except -1:
        cdef const double* amounts = <const double*>PyBytes_AS_STRING(self.amounts)
        cdef const int* places = ints(self.places)
        cdef int i
        for i in range(ints(self.starts)[index], ints(self.starts)[index + 1]):
            buffer.add(places[i], amounts[i] * copies)
        return 0


@cython.final
cdef class ZoneWriter(Writer):
    cdef Zone zone
    cdef str name
    cdef int size_at, groups_at
    cdef ItemEntries in_sight, top, revealed
    cdef dict group_places  # None unless it is a list of lists
    cdef dict indexes  # for a zone of values

    def __cinit__(
        self, Zone zone not None, str name, int size_at, ItemEntries in_sight not None, *,
        ItemEntries top=None, ItemEntries revealed=None, int groups_at=-1, dict group_places=None,
    ):
        self.zone, self.name, self.size_at = zone, name, size_at
        self.in_sight, self.top, self.revealed = in_sight, top, revealed
        self.groups_at, self.group_places = groups_at, group_places
        self.indexes = {value: index for index, value in enumerate(zone.among or ())}

    cdef int write(self, value, Buffer buffer) except -1:
        cdef bint hidden = buffer.hides(self.zone.number)
        cdef Py_ssize_t size = 0, number = 0
        top = None
        if type(value) is UNSEEN:
            size, top = value.count, value.top
        elif self.zone.single:
            size = value is not None
            if size and not hidden:
                self.show(value, 1, buffer)
        elif self.zone.counted:
            for item, count in (<dict?>value).items():
                size += count
                if count and not hidden:
                    self.show(item, count, buffer)
        elif self.group_places is not None:  # and so it is public
            buffer.put(self.groups_at, len(value))
            for group in value:
                size, number = size + len(group), number + 1
                for item in group:
                    self.show(item, 1, buffer)
                    buffer.put(self.group_places[item], number)
        else:
            size = len(value)
            if size and not hidden:
                for item in value:
                    self.show(item, 1, buffer)
            if size and self.top is not None:
                top = value[size - 1]
        if top is not None and self.top is not None:
            self.top.add(self.index_of(top), 1, buffer)
        if hidden:
            buffer.unseen[self.zone.number] = size
        return buffer.put(self.size_at, size)

    cdef inline int show(self, item, int copies, Buffer buffer) except -1:
        cdef int index = self.index_of(item)
        if self.zone.pool is not None:
            buffer.placed[self.zone.pool.first + index] += copies
        if self.revealed is not None and not self.zone.seen >> buffer.viewer & 1:
            self.revealed.add(index, copies, buffer)
        return self.in_sight.add(index, copies, buffer)

    cdef inline int index_of(self, item) except -1:
        cdef int index
        if self.zone.pool is None:
            index = self.indexes.get(item, -1)
        else:
            index = bit_of(self.zone.pool, item)
        if index < 0 or not self.in_sight.has(index):
            raise RulesError(f"{self.name} holds an item that its annotation rules out")
        return index


@cython.final
cdef class MemoryWriter(Writer):
    cdef Pool pool  # None for a zone of values, such as dice
    cdef tuple zones
    cdef Py_ssize_t items
    cdef dict rows  # by a zone's number, where its entries start in the three tables
    cdef bytes maybe, surely, depth  # the entry for each zone and item, or -1

    def __cinit__(self, dict entries not None):
        cdef Zone zone = next(iter(entries))
        items = items_of(zone)
        self.pool, self.zones, self.items = zone.pool, tuple(entries), len(items)
        self.rows = {(<Zone?>each).number: i * self.items for i, each in enumerate(self.zones)}
        self.maybe, self.surely, self.depth = [
            packed([found[kind].get(item, -1) for found in entries.values() for item in items])
            for kind in range(3)
        ]

    cdef int write(self, known, Buffer buffer) except -1:
        cdef OrderMemory memory = (<Knowledge?>known).places_of(buffer.viewer)
        if memory is not None:
            self.write_followed(<Knowledge>known, memory, buffer)
        if self.pool is not None:
            self.write_others(<Knowledge>known, buffer)
        return 0

    cdef inline int tell(self, Buffer buffer, Py_ssize_t at, int copies, bint sure) except -1:
        if ints(self.maybe)[at] >= 0:
            buffer.add(ints(self.maybe)[at], copies)
        if sure and ints(self.surely)[at] >= 0:
            buffer.add(ints(self.surely)[at], copies)
        return 0

    cdef inline int index_in(self, Note note, Knowledge known, Buffer buffer) noexcept:
        """The index of a note's item, or -1 if the note is of another pool or tells nothing now."""
        cdef int index = note.item + AMONG if self.pool is None else note.item - self.pool.first
        if not (0 <= index < self.items and max(note.place, 0) < buffer.unseen[note.zone]):
            return -1
        if self.pool is None:
            return index if note.zone == (<Zone>self.zones[0]).number else -1
        if not has(known.row(buffer.viewer, <Zone>known.layout.zones[note.zone]), index):
            return -1
        return index if buffer.placed[note.item] < self.pool.copies[index] else -1

    cdef int write_followed(self, Knowledge known, OrderMemory memory, Buffer buffer) except -1:
        """The copies that the viewer has followed out of sight."""
        cdef Note note
        cdef int i, index, at, depth, zone = -1, row = 0
        cdef bint sure
        # An item with no equal copies may have a note in each of several zones: it is in one.
        for i in range(memory.count if self.pool is not None else 0):
            if self.index_in(memory.notes[i], known, buffer) >= 0:
                buffer.noted[memory.notes[i].item] += 1
        for i in range(memory.count):
            note = memory.notes[i]
            if (index := self.index_in(note, known, buffer)) < 0:
                continue
            if note.zone != zone:
                zone, row = note.zone, self.rows[note.zone]
            sure = not is_distinct(self.pool, note.item) or buffer.noted[note.item] == 1
            self.tell(buffer, row + index, 1, sure)
            buffer.filled[zone] += sure
            at, depth = ints(self.depth)[row + index], buffer.unseen[zone] - note.place
            if note.place != LOOSE and at >= 0 and buffer.where[at] >= 0:
                if not 0 < buffer.numbers[buffer.where[at]] < depth:
                    buffer.put(at, depth)
        return 0

    cdef int write_others(self, Knowledge known, Buffer buffer) except -1:
        """The other unseen copies, which may be in each zone whose row has them and has room."""
        cdef const int* copies = self.pool.copies
        cdef const int* placed = buffer.placed + self.pool.first
        cdef const int* noted = buffer.noted + self.pool.first
        cdef int w, z, bit, room, left
        cdef word unplaced, once, twice, rest
        for w in range(self.pool.words):
            unplaced = once = twice = 0
            for bit in range(64 * w, min(64 * w + 64, self.items)):
                unplaced |= <word>(placed[bit] + noted[bit] < copies[bit]) << (bit & 63)
            for zone in self.zones:
                if buffer.room((<Zone>zone).number) > 0:
                    rest = known.row(buffer.viewer, <Zone>zone)[w]
                    twice |= once & rest
                    once |= rest
            for z in range(len(self.zones)):
                room = buffer.room((<Zone>self.zones[z]).number)
                if room <= 0:
                    continue
                rest = known.row(buffer.viewer, <Zone>self.zones[z])[w] & unplaced
                while rest:
                    bit = 64 * w + lowest(rest)
                    rest &= rest - 1
                    left = min(copies[bit] - placed[bit] - noted[bit], room)
                    self.tell(buffer, z * self.items + bit, left, not twice >> (bit & 63) & 1)
        return 0
