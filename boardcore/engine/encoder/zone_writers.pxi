# Writers for zones: the only ones that meet secrets.

@cython.final
cdef class ZoneWriter(Writer):
    cdef Zone zone
    cdef int size_at, groups_at
    cdef dict places
    cdef bytes by_bit  # `places` again, for a zone with a pool
    cdef dict group_places  # None unless it is a list of lists
    cdef str name

    def __cinit__(
        self, Zone zone not None, str name, int size_at, dict places not None,
        int groups_at=-1, dict group_places=None,
    ):
        self.zone, self.name, self.size_at, self.places = zone, name, size_at, places
        self.groups_at, self.group_places = groups_at, group_places
        if zone.pool is not None:
            self.by_bit = packed([places.get(item, -1) for item in zone.pool.items])

    cdef int write(self, value, Buffer buffer) except -1:
        cdef int number = 0
        if type(value) is UNSEEN:
            return buffer.put(self.size_at, value.count)
        if self.zone.single:
            buffer.put(self.size_at, value is not None)
            if value is not None and not buffer.hides(self.zone.number):
                buffer.add(self.place_of(value), 1)
        elif self.group_places is not None:  # and so it is public
            buffer.put(self.groups_at, len(value))
            for group in value:
                number += 1
                buffer.add(self.size_at, len(group))
                for item in group:
                    buffer.add(self.place_of(item), 1)
                    buffer.put(self.group_places[item], number)
        else:
            buffer.put(self.size_at, len(value))
            if not buffer.hides(self.zone.number):
                for item in value:
                    buffer.add(self.place_of(item), 1)
        return 0

    cdef inline int place_of(self, item) except -1:
        cdef int at = -1
        if self.by_bit is None:
            at = self.places.get(item, -1)
        else:
            try:
                at = ints(self.by_bit)[bit_of(self.zone.pool, item)]
            except RulesError:
                pass
        if at < 0:
            raise RulesError(f"{self.name} holds an item that its annotation rules out")
        return at


@cython.final
cdef class TraitsWriter(Writer):
    cdef Zone zone
    cdef bytes starts, places, amounts  # an item's traits run from its start to the next item's

    def __cinit__(self, Zone zone not None, dict traits not None):
        starts, places, amounts = [0], [], array("d")
        for item in zone.pool.items:
            places.extend(traits.get(item, ()))
            amounts.extend(traits.get(item, {}).values())
            starts.append(len(places))
        self.zone, self.amounts = zone, amounts.tobytes()
        self.starts, self.places = packed(starts), packed(places)

    cdef int write(self, state, Buffer buffer) except -1:
        cdef Pool pool = self.zone.pool
        cdef const double* amounts = <const double*><const char*>self.amounts
        cdef int bit, i
        if buffer.hides(self.zone.number) or type(self.zone.value(state)) is UNSEEN:
            return 0
        for item in self.zone.read(state):
            bit = bit_of(pool, item)
            for i in range(ints(self.starts)[bit], ints(self.starts)[bit + 1]):
                buffer.add(ints(self.places)[i], amounts[i])
        return 0


@cython.final
cdef class MemoryWriter(Writer):
    cdef Pool pool  # None for a zone of values, such as dice
    cdef tuple zones
    cdef dict index_of  # by a zone's number
    cdef Py_ssize_t items
    cdef bytes maybe, surely, depth  # the entry for each zone and item, or -1

    def __cinit__(self, dict entries not None):
        cdef Zone zone = next(iter(entries))
        self.pool, self.zones = zone.pool, tuple(entries)
        items = zone.among if zone.pool is None else zone.pool.items
        self.items = len(items)
        self.index_of = {(<Zone?>each).number: i for i, each in enumerate(self.zones)}
        self.maybe, self.surely, self.depth = [
            packed([found[kind].get(item, -1) for found in entries.values() for item in items])
            for kind in range(3)
        ]

    cdef int write(self, state, Buffer buffer) except -1:
        cdef Py_ssize_t z, count = len(self.zones)
        cdef int* sizes = <int*>PyMem_Calloc(count + 2 * self.items, sizeof(int))
        if sizes == NULL:
            raise MemoryError
        cdef int* placed = sizes + count  # by item, the copies whose zone the viewer knows
        try:
            for z in range(count):  # a zone in sight counts as empty
                if buffer.hides((<Zone>self.zones[z]).number):
                    sizes[z] = len((<Zone>self.zones[z]).read(state))
            self.write_followed(buffer, sizes, placed)
            if self.pool is not None:
                self.write_others(state, buffer, sizes, placed, placed + self.items)
        finally:
            PyMem_Free(sizes)
        return 0

    cdef inline int tell(self, Buffer buffer, Py_ssize_t at, int copies, bint sure) except -1:
        if ints(self.maybe)[at] >= 0:
            buffer.add(ints(self.maybe)[at], copies)
        if sure and ints(self.surely)[at] >= 0:
            buffer.add(ints(self.surely)[at], copies)
        return 0

    cdef int write_followed(self, Buffer buffer, const int* sizes, int* placed) except -1:
        """The copies that the viewer has followed into a zone."""
        cdef OrderMemory places = (<Knowledge?>buffer.known).places_of(buffer.viewer)
        cdef Note note
        cdef int i, z, item, at, depth
        for i in range(0 if places is None else places.count):
            note = places.notes[i]
            z = self.index_of.get(note.zone, -1)
            item = note.item + AMONG if self.pool is None else note.item - self.pool.first
            if z < 0 or not (0 <= item < self.items and max(note.place, 0) < sizes[z]):
                continue
            placed[item] += 1
            self.tell(buffer, z * self.items + item, 1, True)
            at, depth = ints(self.depth)[z * self.items + item], sizes[z] - note.place
            if note.place != LOOSE and at >= 0 and buffer.where[at] >= 0:
                if not 0 < buffer.numbers[buffer.where[at]] < depth:
                    buffer.put(at, depth)
        return 0

    cdef int write_others(
        self, state, Buffer buffer, const int* sizes, int* placed, int* homes
    ) except -1:
        """The other unseen copies. `homes` counts the zones in which each item could be."""
        cdef Knowledge known = <Knowledge>buffer.known
        cdef Pool pool = self.pool
        cdef Py_ssize_t z, bit
        cdef const uint64_t* row
        cdef Zone zone
        for zone in pool.zones:
            if not buffer.hides(zone.number):
                for item in zone.read(state):
                    placed[bit_of(pool, item)] += 1
        for z in range(len(self.zones)):
            row = known.row(buffer.viewer, <Zone>self.zones[z])
            for bit in range(self.items if sizes[z] else 0):
                homes[bit] += has(row, bit)
        for z in range(len(self.zones)):
            row = known.row(buffer.viewer, <Zone>self.zones[z])
            for bit in range(self.items if sizes[z] else 0):
                if has(row, bit) and placed[bit] < pool.copies[bit]:
                    self.tell(
                        buffer, z * self.items + bit, pool.copies[bit] - placed[bit],
                        homes[bit] == 1,
                    )
        return 0
