# Writers for zones: the only ones that meet secrets.

cdef tuple items_of(Zone zone):
    """All that it could hold, whether items of a pool or values. An item's place is its index."""
    return zone.among if zone.pool is None else zone.pool.items


@cython.final
cdef class ItemEntries:
    cdef tuple tables  # which own the three below
    cdef const int* starts  # an item's entries run from its start to the next item's
    cdef const int* places
    cdef const double* amounts

    def __cinit__(self, Zone zone not None, dict by_item not None):
        starts, places, amounts = [0], [], array("d")
        for item in items_of(zone):
            places.extend(by_item.get(item, ()))
            amounts.extend(by_item.get(item, {}).values())
            starts.append(len(places))
        self.tables = packed(starts), packed(places), amounts.tobytes()
        self.starts, self.places = ints(self.tables[0]), ints(self.tables[1])
        self.amounts = <const double*>PyBytes_AS_STRING(self.tables[2])


cdef inline void add_item(ItemEntries entries, int index, int copies, Buffer buffer) noexcept:
    cdef int i, at
    for i in range(entries.starts[index], entries.starts[index + 1]):
        at = buffer.where[entries.places[i]]
        if at >= 0:
            buffer.numbers[at] += <float>(entries.amounts[i] * copies)


@cython.final
cdef class ZoneWriter(Writer):
    cdef Zone zone
    cdef Pool pool
    cdef str name
    cdef int size_at, groups_at
    cdef ItemEntries in_sight, top, revealed
    cdef dict group_places  # None unless it is a list of lists
    cdef Writer whole

    def __cinit__(
        self, Zone zone not None, str name, int size_at, ItemEntries in_sight not None,
        Writer whole not None, *, ItemEntries top=None, ItemEntries revealed=None,
        int groups_at=-1, dict group_places=None,
    ):
        self.zone, self.pool, self.name, self.size_at = zone, zone.pool, name, size_at
        self.in_sight, self.top, self.revealed = in_sight, top, revealed
        self.groups_at, self.group_places = groups_at, group_places
        self.whole = None if type(whole) is Writer else whole

    cdef int write(self, value, Buffer buffer) except -1:
        cdef bint hidden = buffer.hides(self.zone.number)
        cdef Py_ssize_t size = 0, number = 0
        top = None
        if type(value) is UNSEEN:
            size, top = value.count, value.top
        elif self.pool is None and not self.zone.among:  # `deal=` makes it up, so it has no items
            size = value is not None if self.zone.single else len(value)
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
                for item in <list?>value:
                    self.show(item, 1, buffer)
            if size and self.top is not None:
                top = value[size - 1]
        if top is not None and self.top is not None:
            add_item(self.top, self.index_of(top), 1, buffer)
        if hidden:
            buffer.unseen[self.zone.number] = size
        elif self.whole is not None and type(value) is not UNSEEN:
            self.whole.write(value, buffer)
        return buffer.put(self.size_at, size)

    cdef inline int show(self, item, int copies, Buffer buffer) except -1:
        cdef int index = self.index_of(item)
        if self.pool is not None:
            buffer.placed[self.pool.first + index] += copies
        if self.revealed is not None and not self.zone.seen >> buffer.viewer & 1:
            add_item(self.revealed, index, copies, buffer)
        add_item(self.in_sight, index, copies, buffer)
        return 0

    cdef inline int index_of(self, item) except -1:
        cdef int index
        if self.pool is None:
            index = self.zone.indexes.get(item, -1)
        else:
            index = bit_of(self.pool, item)
        if index < 0 or self.in_sight.starts[index] == self.in_sight.starts[index + 1]:
            self.refuse()
        return index

    cdef int refuse(self) except -1:
        raise RulesError(f"{self.name} holds an item that its annotation rules out")
