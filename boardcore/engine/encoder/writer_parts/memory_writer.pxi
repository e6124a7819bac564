# What a viewer can tell of the zones that it does not see. It never reads them: it has only the
# viewer's knowledge, and the sizes and the items in sight that the zones' writers have counted.

cdef struct ItemMemory:  # the entries of one item in one zone, or -1
    int maybe, surely, depth

cdef struct ZoneMemory:
    int start  # of its items in the table of `ItemMemory`
    int items  # how many it has there: 0 for a public zone
    int first  # what a note calls the first of them
    int row  # as in `Zone`
    const int* copies  # NULL for a zone of values, such as dice


cdef inline void tell(Buffer buffer, const ItemMemory* entries, int copies, bint sure) noexcept:
    if entries.maybe >= 0 and buffer.where[entries.maybe] >= 0:
        buffer.numbers[buffer.where[entries.maybe]] += copies
    if sure and entries.surely >= 0 and buffer.where[entries.surely] >= 0:
        buffer.numbers[buffer.where[entries.surely]] += copies


cdef inline bint still_holds(
    const Note* note, const ZoneMemory* zone, const word* rows, Buffer buffer
) noexcept:
    """Whether a note is of a zone that is out of sight, and of an item that can be there."""
    cdef int index = note.item - zone.first
    if not (0 <= index < zone.items and max(note.place, 0) < buffer.unseen[note.zone]):
        return False
    if zone.copies == NULL:
        return True
    return has(rows + zone.row, index) and buffer.placed[note.item] < zone.copies[index]


@cython.final
cdef class MemoryWriter(Writer):
    cdef tuple pools
    cdef bytes items  # an `ItemMemory` for each item of each hidden zone
    cdef bytearray zones  # a `ZoneMemory` by number
    cdef tuple hints  # each zone that faces outwards, with an entry for each item

    def __cinit__(self, Py_ssize_t count, dict entries not None, dict hints not None):
        cdef Zone zone
        cdef list table = []
        self.zones = bytearray(count * sizeof(ZoneMemory))
        cdef ZoneMemory* zones = <ZoneMemory*><char*>self.zones
        for zone, kinds in entries.items():
            if zone.number >= count or len(kinds) != 3:
                raise ValueError(zone.name)
            items = items_of(zone)
            zones[zone.number] = ZoneMemory(len(table) // 3, len(items), -AMONG, zone.row, NULL)
            if zone.pool is not None:
                zones[zone.number].first = zone.pool.first
                zones[zone.number].copies = zone.pool.copies
            table += [places.get(item, -1) for item in items for places in kinds]
        self.items = packed(table)
        self.pools = tuple({zone.pool: None for zone in entries if zone.pool is not None})
        self.hints = tuple([
            (zone, packed([places.get(item, -1) for item in zone.pool.items]))
            for zone, places in hints.items()
        ])

    cdef int write(self, value, Buffer buffer) except -1:
        cdef Knowledge known = <Knowledge?>value
        cdef const word* rows = known.rows + buffer.viewer * known.layout.viewer_words
        cdef OrderMemory memory = known.places_of(buffer.viewer)
        if memory is not None:
            self.write_followed(memory, rows, buffer)
        for pool in self.pools:
            self.write_others(<Pool>pool, rows, buffer)
        for zone, entries in self.hints:
            self.write_hints(known, <Zone>zone, ints(entries), buffer)
        return 0

    cdef int write_hints(
        self, Knowledge known, Zone zone, const int* entries, Buffer buffer
    ) except -1:
        cdef int bit, spectator = known.layout.players
        cdef const word* row = known.row(spectator, zone)
        if zone.seen >> buffer.viewer & 1 and not known.sight[zone.number] >> spectator & 1:
            for bit in range(len(zone.pool.items)):
                if has(row, bit) and entries[bit] >= 0 and buffer.where[entries[bit]] >= 0:
                    buffer.numbers[buffer.where[entries[bit]]] = 1
        return 0

    cdef int write_followed(self, OrderMemory memory, const word* rows, Buffer buffer) except -1:
        """The copies that the viewer has followed out of sight."""
        cdef const ZoneMemory* zones = <const ZoneMemory*><char*>self.zones
        cdef const ItemMemory* items = <const ItemMemory*>ints(self.items)
        cdef const ZoneMemory* zone
        cdef const ItemMemory* entries
        cdef const Note* note
        cdef int i, at, depth
        cdef bint sure
        # An item with no equal copies may have a loose note in each of several zones: it is in one.
        for i in range(memory.count if memory.loose else 0):
            note = &memory.notes[i]
            if note.place == LOOSE and zones[note.zone].copies != NULL:
                if still_holds(note, &zones[note.zone], rows, buffer):
                    buffer.noted[note.item] += 1
        for i in range(memory.count):
            note = &memory.notes[i]
            zone = &zones[note.zone]
            if not still_holds(note, zone, rows, buffer):
                continue
            entries, sure = &items[zone.start + note.item - zone.first], True
            if zone.copies != NULL and note.place != LOOSE:
                buffer.noted[note.item] += 1
            elif zone.copies != NULL and zone.copies[note.item - zone.first] == 1:
                sure = buffer.noted[note.item] == 1
            tell(buffer, entries, 1, sure)
            buffer.filled[note.zone] += sure
            at = -1 if note.place == LOOSE or entries.depth < 0 else buffer.where[entries.depth]
            depth = buffer.unseen[note.zone] - note.place
            if at >= 0 and not 0 < buffer.numbers[at] < depth:
                buffer.numbers[at] = depth
        return 0

    cdef int write_others(self, Pool pool, const word* rows, Buffer buffer) except -1:
        """The other unseen copies, which may be in each zone whose row has them and has room."""
        cdef const ZoneMemory* zones = <const ZoneMemory*><char*>self.zones
        cdef const ItemMemory* items
        cdef const int* placed = buffer.placed + pool.first
        cdef const int* noted = buffer.noted + pool.first
        cdef int w, z, bit, room, size = len(pool.items)
        cdef int left[64]  # of each item of a word
        cdef word once, twice, rest, unseen
        for w in range(pool.words):
            once = twice = unseen = 0
            for bit in range(64 * w, min(64 * w + 64, size)):
                left[bit & 63] = pool.copies[bit] - placed[bit] - noted[bit]
                unseen |= <word>(left[bit & 63] > 0) << (bit & 63)
            for z in range(pool.hidden_count if unseen else 0):
                if buffer.room(pool.numbers[z]) > 0:
                    twice |= once & rows[pool.rows[z] + w]
                    once |= rows[pool.rows[z] + w]
            for z in range(pool.hidden_count if unseen else 0):
                room = buffer.room(pool.numbers[z])
                items = <const ItemMemory*>ints(self.items) + zones[pool.numbers[z]].start + 64 * w
                rest = rows[pool.rows[z] + w] & unseen if room > 0 else 0
                while rest:
                    bit = lowest(rest)
                    rest &= rest - 1
                    tell(buffer, &items[bit], min(left[bit], room), not twice >> bit & 1)
        return 0
