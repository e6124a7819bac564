# cython: auto_pickle=False, nonecheck=False
"""What each viewer can tell about hidden items.

For each viewer and hidden zone, a row of bits holds the items that may be there. Rows change
only by what that viewer observes, so they hold nothing of the truth. The bits of an item in
plain sight are stale and unused: they are set anew when it goes out of sight. What a viewer
remembers of the order within zones is in its `OrderMemory`.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from cpython.ref cimport Py_REFCNT, Py_XDECREF, Py_XINCREF
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from boardcore.engine.secrets.order_memory cimport (
    AMONG, LOOSE, UNKNOWN, Note, OrderMemory, needs_notes,
)
from boardcore.engine.schema.pools cimport Layout, Pool, Subset, Zone, bit_of, small

from boardcore.errors import RulesError


cdef inline bint has(uint64_t* row, int bit) noexcept:
    return row[bit >> 6] >> (bit & 63) & 1


cdef inline int check_only(Zone target, tuple items) except -1:
    if target.choosy:
        for item in items:
            if not has(target.allowed, bit_of(target.pool, item)):
                raise RulesError(f"an item was moved to {target.name} against its only= rule")
    return 0


cdef inline int number_of(Zone zone, item) except? -1:
    """The item as a note names it."""
    if zone.pool is not None:
        return zone.pool.first + bit_of(zone.pool, item)
    if not zone.among:
        raise RulesError(
            f"no sample could keep what is shown of {zone.name}, which deal= makes up: "
            "note it in a field that those seats see, for deal= to read"
        )
    if item not in zone.indexes:
        raise RulesError(f"{zone.name} holds a value that its among= does not list")
    return zone.indexes[item] - AMONG


cdef inline uint32_t hash_with(uint32_t mixed, item) except? 0:
    """The hash of an order, carried on by one item."""
    cdef Py_ssize_t value = small(item) if type(item) is int else -1
    if value < 0:
        if type(item) is not int and type(item) is not str:
            return mixed  # a chance node's stand-in must not be read
        value = hash(item)
    return (mixed ^ mixed >> 15 ^ <uint32_t>value) * 0x9E3779B1U + 1


cdef uint32_t hash_of_order(list items) except? 0:
    cdef uint32_t mixed = 0
    for item in items:
        mixed = hash_with(mixed, item)
    return mixed


cdef int check_viewer(Layout layout, int viewer) except -1:
    if not 0 <= viewer <= layout.players:
        raise IndexError(viewer)
    return 0


cdef Knowledge first_knowledge(Layout layout, state):
    """Nobody has seen anything move: an item may be in any zone that could hold it."""
    cdef Knowledge known = Knowledge.__new__(Knowledge, layout)
    cdef Zone zone
    cdef int viewer
    memset(known.sight, 0, known.size())
    for zone in layout.zones:
        known.sight[zone.number] = zone.seen
        if zone.row >= 0 and zone.read(state):
            for viewer in range(layout.players + 1):
                memcpy(known.row(viewer, zone), zone.allowed, 8 * zone.pool.words)
    return known


@cython.final
@cython.no_gc
cdef class Knowledge:
    def __cinit__(self, Layout layout not None):
        self.layout = layout
        self.sight = <uint32_t*>PyMem_Malloc(self.size() + 1)
        if self.sight == NULL:
            raise MemoryError
        self.orders = self.sight + layout.zone_count
        self.rows = <uint64_t*>self.sight + layout.zone_count
        self.places = <PyObject**>(self.rows + layout.viewer_words * (layout.players + 1))

    def __dealloc__(self):
        cdef int viewer
        if self.noted:
            for viewer in range(self.layout.players + 1):
                Py_XDECREF(self.places[viewer])
        PyMem_Free(self.sight)

    cdef Py_ssize_t size(self) noexcept:
        cdef Py_ssize_t viewers = self.layout.players + 1
        return 8 * (self.layout.zone_count + (self.layout.viewer_words + 1) * viewers)

    cdef Knowledge copy(self):
        cdef Knowledge twin = Knowledge.__new__(Knowledge, self.layout)
        cdef int viewer
        memcpy(twin.sight, self.sight, self.size())
        twin.noted, twin.layered = self.noted, self.layered
        if self.noted:
            for viewer in range(self.layout.players + 1):
                Py_XINCREF(self.places[viewer])
        return twin

    cdef OrderMemory places_of(self, int viewer):
        return None if self.places[viewer] == NULL else <OrderMemory>self.places[viewer]

    cdef OrderMemory own_places(self, int viewer):
        """The viewer's, to be changed. Call `tidy` afterwards."""
        cdef PyObject* shared = self.places[viewer]
        if shared == NULL or Py_REFCNT(<object>shared) > 1:
            own = OrderMemory() if shared == NULL else (<OrderMemory>shared).copy()
            self.places[viewer] = <PyObject*>own
            self.noted |= 1  # it is 0 only while there is nothing to free
            Py_XINCREF(self.places[viewer])
            Py_XDECREF(shared)
        return <OrderMemory>self.places[viewer]

    cdef bint has_notes(self, int viewer, Zone zone) noexcept:
        return self.places[viewer] != NULL and (<OrderMemory>self.places[viewer]).mentions(zone)

    cdef int tidy(self, Zone zone) except -1:
        cdef int viewer
        cdef uint64_t noted = 0
        cdef bint has_pool = zone is not None and zone.pool is not None
        for viewer in range(self.layout.players + 1):
            if self.places[viewer] == NULL:
                continue
            if has_pool and (<OrderMemory>self.places[viewer]).loose:
                self.own_places(viewer).prune(
                    zone.pool, self.layout, self.rows + viewer * self.layout.viewer_words
                )
            noted |= (<OrderMemory>self.places[viewer]).zones
            if (<OrderMemory>self.places[viewer]).count == 0:
                Py_XDECREF(self.places[viewer])
                self.places[viewer] = NULL
        self.noted = noted
        return 0

    cdef void keep_only(self, int viewer) noexcept:
        """Leave the other seats knowing what a spectator does."""
        cdef int seat, players = self.layout.players
        cdef Py_ssize_t words = self.layout.viewer_words
        for seat in range(players):
            if seat != viewer:
                memcpy(self.rows + seat * words, self.rows + players * words, 8 * words)
                Py_XINCREF(self.places[players])
                Py_XDECREF(self.places[seat])
                self.places[seat] = self.places[players]

    cdef int pin(self, int viewer, Zone zone, tuple items) except -1:
        """The viewer knows that these items lie in a zone that it does not see."""
        cdef Pool pool = zone.pool
        cdef const int* rows = pool.rows
        cdef int bit
        cdef int z, hidden = pool.hidden_count
        cdef uint64_t flag
        cdef uint64_t* own = self.rows + viewer * self.layout.viewer_words
        cdef bint loose = self.places[viewer] != NULL and (<OrderMemory>self.places[viewer]).loose
        for item in items:
            bit = bit_of(pool, item)
            flag = <uint64_t>1 << (bit & 63)
            if pool.copies[bit] == 1:  # an equal copy could still be elsewhere
                for z in range(hidden):
                    own[rows[z] + (bit >> 6)] &= ~flag
                if loose:
                    self.own_places(viewer).forget(pool.first + bit, True)
            own[zone.row + (bit >> 6)] |= flag
        return 0

    cdef int moved(self, Zone source, Zone target, tuple items, Route route) except -1:
        cdef int viewer, w, words = source.pool.words
        cdef uint64_t* origin
        cdef uint64_t* row
        check_only(target, items)
        for viewer in range(self.layout.players + 1):
            if not self.sight[target.number] >> viewer & 1:
                if (self.sight[source.number] | route.witnesses) >> viewer & 1:
                    self.pin(viewer, target, items)
                else:
                    origin, row = self.row(viewer, source), self.row(viewer, target)
                    for w in range(words):
                        row[w] |= origin[w] & target.allowed[w]
            if route.left == 0 and source.row >= 0:
                memset(self.row(viewer, source), 0, 8 * words)
        return 0

    cdef int put_on_top(self, Zone source, Zone target, tuple items, Route route) except -1:
        """The common case of `moved_in_order`: a few, onto a deck, from a zone with no notes."""
        cdef int numbers[FEW]
        cdef int viewer, i, count = len(items)
        cdef PyObject* places
        cdef uint32_t saw = self.sight[source.number] | route.witnesses
        saw &= ~self.sight[target.number]
        if saw:
            for i in range(count):
                numbers[i] = source.pool.first + bit_of(source.pool, items[i])
            for viewer in range(self.layout.players + 1):
                if saw >> viewer & 1:
                    places = self.places[viewer]
                    if places == NULL or Py_REFCNT(<object>places) > 1:
                        self.own_places(viewer)
                    (<OrderMemory>self.places[viewer]).add_run(target, route.at, numbers, count)
            self.noted |= target.flag
        return self.moved(source, target, items, route)

    cdef int moved_in_order(self, Zone source, Zone target, tuple items, Route route) except -1:
        """As `moved`, where some viewer may know a place in either zone."""
        cdef int viewer, i, count = len(items)
        cdef bint saw, sees, placed
        cdef OrderMemory places
        cdef int* known
        cdef uint32_t watchers = self.sight[source.number] | self.sight[target.number]
        watchers |= route.witnesses
        cdef int* numbers = <int*>PyMem_Malloc(2 * count * sizeof(int) + 1)
        if numbers == NULL:
            raise MemoryError
        try:
            # To read an item that nobody sees would force a chance node to settle it.
            for i in range(count if watchers else 0):
                numbers[i] = number_of(source, items[i])
            for viewer in range(self.layout.players + 1):
                saw = self.sight[source.number] >> viewer & 1
                sees = self.sight[target.number] >> viewer & 1
                known = numbers if saw or route.witnesses >> viewer & 1 else NULL
                if self.has_notes(viewer, source):
                    places = None  # a reference of ours would make it look shared
                    places = self.own_places(viewer)
                    if saw:
                        places.clear(source)
                    elif sees or known != NULL:
                        places.saw_leave(source, numbers, count, route.way, route.left)
                    else:
                        known = numbers + count
                        for i in range(count):
                            known[i] = UNKNOWN
                        places.follow(
                            source, target, known, count, route.way, route.left,
                            self.rows + viewer * self.layout.viewer_words,
                        )
                if sees or (known == numbers and not needs_notes(target)):
                    continue
                placed = target.ordered and not (route.inserted and route.unaware >> viewer & 1)
                places = None
                if route.inserted and self.has_notes(viewer, target):
                    if placed:
                        self.own_places(viewer).make_room(target, route.at, count)
                    else:
                        self.own_places(viewer).loosen(target)
                if known != NULL:
                    places = self.own_places(viewer)
                    for i in range(count):
                        if known[i] != UNKNOWN:
                            places.add(target, route.at + i if placed else LOOSE, known[i])
        finally:
            PyMem_Free(numbers)
        places = None
        self.moved(source, target, items, route)
        return self.tidy(source)

    cdef int passed_around(self, list zones, list contents, list lists) except -1:
        """Of each zone's list, `contents` go to the next zone, all at once. Any others stay."""
        cdef Knowledge before = self.copy()
        cdef Zone source, target
        cdef int viewer, w
        cdef Py_ssize_t i, count = len(zones)
        cdef bint saw, keeps
        for i in range(count):
            check_only(zones[(i + 1) % count], contents[i])
        for viewer in range(self.layout.players + 1):
            for i in range(count):
                source, target = zones[i], zones[(i + 1) % count]
                if target.row >= 0:
                    saw = self.sight[source.number] >> viewer & 1
                    keeps = len(lists[(i + 1) % count]) > len(contents[(i + 1) % count])
                    for w in range(target.pool.words):
                        self.row(viewer, target)[w] = (
                            0 if saw else before.row(viewer, source)[w] & target.allowed[w]
                        ) | (before.row(viewer, target)[w] if keeps else 0)
            for i in range(count):
                source, target = zones[i], zones[(i + 1) % count]
                if (self.sight[source.number] & ~self.sight[target.number]) >> viewer & 1:
                    self.pin(viewer, target, contents[i])
        for target in zones:
            if needs_notes(target) or self.noted & target.flag:
                return self.pass_places(zones, contents, lists)
        return 0

    cdef int pass_places(self, list zones, list contents, list lists) except -1:
        cdef int viewer
        cdef bint watchers = any([self.sight[(<Zone>zone).number] for zone in zones])
        cdef list sizes = [len(each) for each in lists]
        cdef list going = [
            [number_of(zone, item) if watchers else UNKNOWN for item in items]
            for zone, items in zip(zones, contents)
        ]
        for viewer in range(self.layout.players + 1):
            seen = [self.sight[(<Zone>zone).number] >> viewer & 1 for zone in zones]
            if sizes == [len(each) for each in going]:
                self.own_places(viewer).passed(zones, going, seen)
            else:
                self.own_places(viewer).swapped(zones, going, seen, sizes)
        return self.tidy(zones[0])

    cdef int shuffled(self, Zone zone) except -1:
        cdef int viewer
        if self.layout.zone_count <= 64:  # or else zones share their flags
            self.layered &= ~zone.flag
        if not self.noted & zone.flag:
            return 0
        for viewer in range(self.layout.players + 1):
            if self.has_notes(viewer, zone) and zone.pool is None:
                self.own_places(viewer).clear(zone)
            elif self.has_notes(viewer, zone):
                self.own_places(viewer).loosen(zone)
        return self.tidy(zone)

    cdef bint is_reordered(self, Zone zone, state) except -1:
        """Whether a rule has changed by hand a zone whose order somebody knows anything of."""
        cdef int viewer, i
        cdef OrderMemory memory
        cdef Note note
        if not (self.noted | self.layered) & zone.flag or not zone.ordered:
            return False
        cdef list items = zone.read(state)
        if zone.pool is not None:
            return self.orders[zone.number] != hash_of_order(items)
        for viewer in range(self.layout.players + 1):
            memory = self.places_of(viewer)
            for i in range(0 if memory is None else memory.count):
                note = memory.notes[i]
                if note.zone == zone.number and zone.among[note.item + AMONG] not in (
                    items if note.place == LOOSE else items[note.place:note.place + 1]
                ):
                    return True
        return False

    cdef int note_order(self, Zone zone, state) except -1:
        if (self.noted | self.layered) & zone.flag and zone.ordered and zone.pool is not None:
            self.orders[zone.number] = hash_of_order(zone.read(state))
        return 0

    cdef int note_added(self, Zone zone, tuple items) except -1:
        """As `note_order`, for a zone that was as noted until these went on top."""
        for item in items:
            self.orders[zone.number] = hash_with(self.orders[zone.number], item)
        return 0

    cdef int set_again(self, uint32_t viewers) except -1:
        """For all that these viewers know, a rule may now give the hidden values new ones."""
        cdef int viewer
        cdef Zone zone
        for zone in self.layout.assigned if self.noted else ():
            for viewer in range(self.layout.players + 1):
                if viewers >> viewer & 1 and self.has_notes(viewer, zone):
                    self.own_places(viewer).clear(zone)
            self.tidy(None)
        return 0

    cdef int shown(self, Zone zone, tuple items, tuple places, uint32_t seen) except -1:
        """Some viewers saw that the zone holds these items: at these places, unless None."""
        cdef int viewer
        cdef list numbers = [number_of(zone, item) for item in items]
        for viewer in range(self.layout.players + 1):
            if (seen & ~self.sight[zone.number]) >> viewer & 1:
                if zone.pool is not None:
                    self.pin(viewer, zone, items)
                if places is None or not zone.ordered:
                    self.own_places(viewer).saw_within(zone, numbers)
                else:
                    for place, number in zip(places, numbers):
                        self.own_places(viewer).saw_at(zone, place, number)
        return self.tidy(zone)

    cdef int clear_rows(self, Zone zone) except -1:
        """Everyone is about to be shown all that the zone holds."""
        cdef int viewer
        for viewer in range(self.layout.players + 1):
            memset(self.row(viewer, zone), 0, 8 * zone.pool.words)
        return 0

    cdef int concealed(self, Zone zone, list items) except -1:
        cdef uint32_t losing = self.sight[zone.number] & ~zone.seen
        cdef int viewer
        self.sight[zone.number] = zone.seen
        if zone.row >= 0:
            for viewer in range(self.layout.players + 1):
                if losing >> viewer & 1:
                    memset(self.row(viewer, zone), 0, 8 * zone.pool.words)
                    self.pin(viewer, zone, tuple(items))
        if self.noted & zone.flag:
            for viewer in range(self.layout.players + 1):
                if losing >> viewer & 1 and self.has_notes(viewer, zone):
                    self.own_places(viewer).clear(zone)
        # Values that everyone has seen, such as dice or bids, are hidden only to be set again.
        if zone in self.layout.assigned and losing >> self.layout.players & 1:
            return self.shuffled(zone)
        if zone.pool is None and not (zone.among and all([item in zone.indexes for item in items])):
            return 0
        if losing and needs_notes(zone):
            self.shown(zone, tuple(items), tuple(range(len(items))), losing)
        return 0

    cdef int rule_out(self, Zone zone, Subset absent) except -1:
        cdef int viewer, w
        for viewer in range(self.layout.players + 1 if zone.row >= 0 else 0):
            for w in range(zone.pool.words):
                self.row(viewer, zone)[w] &= ~absent.bits[w]
        return 0

    cdef int keep_among(self, Zone zone, Subset possible) except -1:
        cdef int viewer, w
        for viewer in range(self.layout.players + 1 if zone.row >= 0 else 0):
            for w in range(zone.pool.words):
                self.row(viewer, zone)[w] &= possible.bits[w]
        return 0

    cdef bint hides_anything(self, state) except -1:
        cdef Zone zone
        for zone in self.layout.zones:
            if self.sight[zone.number] != self.layout.everyone and zone.read(state):
                return True
        return False

    cdef bint hides_from(self, int viewer) noexcept:
        cdef Py_ssize_t number
        for number in range(self.layout.zone_count):
            if not self.sight[number] >> viewer & 1:
                return True
        return False

    def sees(self, Zone zone not None):
        return self.sight[zone.number]

    def set_sight(self, Zone zone not None, uint32_t seen):
        self.sight[zone.number] = (zone.seen | seen) & self.layout.everyone

    def dump(self, int viewer):
        check_viewer(self.layout, viewer)
        cdef Zone zone
        cdef dict rows = {}
        for zone in self.layout.zones:
            if zone.row >= 0 and not self.sight[zone.number] >> viewer & 1:
                raw = 0
                for w in range(zone.pool.words):
                    raw |= <object>self.row(viewer, zone)[w] << 64 * w
                if raw:
                    rows[zone.name] = f"{raw:x}"
        return rows

    def load(self, int viewer, dict rows not None):
        check_viewer(self.layout, viewer)
        cdef Zone zone
        for zone in self.layout.zones:
            if zone.row >= 0:
                raw = int(rows.get(zone.name, "0"), 16)
                for w in range(zone.pool.words):
                    word = raw >> 64 * w & 0xFFFFFFFFFFFFFFFF
                    self.row(viewer, zone)[w] = <uint64_t>word & zone.allowed[w]

    def dump_places(self, int viewer):
        check_viewer(self.layout, viewer)
        cdef OrderMemory places = self.places_of(viewer)
        cdef Zone zone
        cdef Note note
        cdef dict found = {}
        for i in range(0 if places is None else places.count):
            note = places.notes[i]
            zone = self.layout.zones[note.zone]
            if not self.sight[note.zone] >> viewer & 1:
                index = note.item + AMONG if zone.pool is None else note.item - zone.pool.first
                found.setdefault(zone.name, []).append((note.place, index))
        return {name: sorted(found[name]) for name in sorted(found)}

    def load_places(self, int viewer, dict found not None):
        check_viewer(self.layout, viewer)
        cdef Zone zone
        for zone in self.layout.zones:
            for place, index in found.get(zone.name, ()):
                values = zone.among if zone.pool is None else zone.pool.items
                if zone.seen == self.layout.everyone or not 0 <= index < len(values):
                    raise RulesError(f"{zone.name} is remembered to hold what it cannot")
                self.own_places(viewer).add(zone, place, number_of(zone, values[index]))
        self.tidy(None)

    def contradicted(self, state):
        cdef Zone zone
        cdef int viewer, bit
        for zone in self.layout.zones:
            if zone.among:
                if any([value not in zone.indexes for value in zone.read(state)]):
                    return zone.name
            elif zone.row >= 0:
                for item in zone.read(state):
                    bit = bit_of(zone.pool, item)
                    if not has(zone.allowed, bit):
                        return zone.name
                    for viewer in range(self.layout.players + 1):
                        if self.sight[zone.number] >> viewer & 1:
                            continue
                        if not has(self.row(viewer, zone), bit):
                            return zone.name
        return None
