# cython: auto_pickle=False
"""The zones and pools of one loaded game: everything about them that no move changes."""

cimport cython
from cpython.dict cimport PyDict_GetItem
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from boardcore.support.slots cimport slot_offset

from collections import Counter

from boardcore.engine.schema.kinds import Selection
from boardcore.engine.schema.marks import OTHERS, OWNER, Hidden
from boardcore.engine.schema.routes import follow
from boardcore.engine.schema.zones import Holder, in_order
from boardcore.errors import RulesError
from boardcore.support.messages import one_of

MAX_PLAYERS = 30  # a bit for each seat and the spectator must fit 32 bits
MAX_HIDDEN_ZONES = 1024  # per pool: each costs every clone a bit for each item and viewer
MAX_HIDDEN_GOODS = 10_000  # viewers remember each one that they see go out of sight
MAX_SMALL_ITEM = 4095
MOST_SUBSETS = 256  # kept for a pool, since a rule may make a new set each time


@cython.final
@cython.no_gc
cdef class Subset:
    """Some items of a pool, and the same as a row of bits."""

    def __dealloc__(self):
        PyMem_Free(self.bits)


@cython.final
cdef class Pool:
    def __cinit__(self, str name not None, counts, label):
        self.name = name
        self.items = tuple(in_order(counts))
        self.goods = ()
        self.bits = {item: i for i, item in enumerate(self.items)}
        self.labels = {}
        shared = {}  # one object for equal labels, so that they can be told apart by identity
        for item in self.items:
            text = label(name, item)
            self.labels[item] = shared.setdefault(text, text)
        self.label_of = tuple(self.labels.values())
        self.singly = tuple([(item,) for item in self.items])
        self._index_small_items()
        self.zones = []
        self.hidden = []
        self.subsets = {}
        self.words = len(self.items) // 64 + 1
        self.copies = <int*>PyMem_Calloc(len(self.items) + 1, sizeof(int))
        if self.copies == NULL:
            raise MemoryError
        for item, count in counts.items():
            self.copies[bit_of(self, item)] = count
        self.repeats = max(counts.values(), default=0) > 1
        self._link_alike()
        self._number_labels()

    def __dealloc__(self):
        PyMem_Free(self.rows)
        PyMem_Free(self.numbers)
        PyMem_Free(self.copies)
        PyMem_Free(self.small_bits)
        PyMem_Free(self.next_alike)
        PyMem_Free(self.label_numbers)

    def _number_labels(self):
        cdef dict numbers = {}
        cdef size_t size = (len(self.items) + 1) * sizeof(int)
        cdef int* by_bit = <int*>PyMem_Realloc(self.label_numbers, size)
        if by_bit == NULL:
            raise MemoryError
        self.label_numbers, self.label_firsts = by_bit, []
        for bit, label in enumerate(self.label_of):
            # Only copies that are each an item of their own can change places as equals.
            key = (label,) if self.copies[<int>bit] == 1 else bit
            by_bit[<int>bit] = numbers.setdefault(key, len(numbers))
            if by_bit[<int>bit] == len(self.label_firsts):
                self.label_firsts.append(bit)

    def _link_alike(self):
        cdef int bit, first
        cdef dict firsts = {}
        cdef int* ring = <int*>PyMem_Realloc(self.next_alike, (len(self.items) + 1) * sizeof(int))
        if ring == NULL:
            raise MemoryError
        self.next_alike = ring
        for bit in range(len(self.items)):
            ring[bit] = bit
            if self.copies[bit] == 1:
                first = firsts.setdefault(self.label_of[bit], bit)
                ring[bit], ring[first] = ring[first], bit
                self.has_alike |= first != bit

    def _index_small_items(self):
        indexed = [x for x in self.items if type(x) is int and 0 <= x <= MAX_SMALL_ITEM]
        cdef long count = max(indexed, default=-1) + 1
        cdef int* bits = <int*>PyMem_Realloc(self.small_bits, (count + 1) * sizeof(int))
        if bits == NULL:
            raise MemoryError
        self.small_bits, self.small_count = bits, count
        for number in range(count):
            bits[number] = self.bits.get(number, -1)

    cdef int look_up(self, item) except -1:
        found = self.bits.get(item)
        if found is None:
            raise RulesError(f"pool {self.name!r} has gained an item that setup() did not make")
        return found

    cdef Subset subset(self, items):
        """Of one item, or several. Those of a set are put in order, since its own could vary."""
        cdef bint is_frozen = isinstance(items, frozenset)
        # By identity, since to compare two equal sets takes as long as to read one.
        if is_frozen and (kept := self.subsets.get(id(items))) is not None:
            return (<tuple>kept)[1]
        cdef list bits = []
        cdef int bit
        cdef Subset made = Subset.__new__(Subset)
        made.bits = <uint64_t*>PyMem_Calloc(self.words, 8)
        if made.bits == NULL:
            raise MemoryError
        for item in (items,) if isinstance(items, (int, str)) else items:
            self.refuse_label(item)
            bit = bit_of(self, item)
            made.bits[bit >> 6] |= <uint64_t>1 << (bit & 63)
            bits.append(bit)
        if is_frozen or isinstance(items, set):
            bits.sort()
        made.items = tuple([self.items[bit] for bit in bits])
        if is_frozen:
            if len(self.subsets) == MOST_SUBSETS:
                self.subsets.clear()
            self.subsets[id(items)] = items, made
        return made

    cdef int refuse_label(self, item) except -1:
        if item not in self.bits and item in self.labels.values():
            raise RulesError("that is a label, not an item: get the item with t.find(zone, label)")
        return 0

    def count(self, item):
        return self.copies[bit_of(self, item)]

    def miscounted(self, state):
        cdef Py_ssize_t i, size = len(self.items)
        cdef Zone zone
        cdef int* counts = <int*>PyMem_Calloc(size + 1, sizeof(int))
        if counts == NULL:
            raise MemoryError
        try:
            for zone in self.zones:
                if zone.counted:
                    for item, count in zone.counts(state).items():
                        if item not in self.bits or not 0 <= count <= self.count(item):
                            return item, count, self.count(item) if item in self.bits else 0
                        counts[bit_of(self, item)] += count
                    continue
                for item in zone.read(state):
                    try:
                        counts[bit_of(self, item)] += 1
                    except RulesError:
                        return item, 1, 0
            for i in range(size):
                if counts[i] != self.copies[i]:
                    return self.items[i], counts[i], self.copies[i]
            return None
        finally:
            PyMem_Free(counts)


cdef inline object step_into(holder, step):
    return getattr(holder, step) if type(step) is str and type(holder) is not dict else holder[step]


cdef list spelt_out(dict counts):
    """A name for each good."""
    cdef list names = []
    for name, count in counts.items():
        for _ in range(<Py_ssize_t>count):
            names.append(name)
    return names


@cython.final
cdef class Zone:
    def __cinit__(self):
        self.path = self.holders = ()
        self.row = -1

    def __dealloc__(self):
        PyMem_Free(self.allowed)
        PyMem_Free(self.places)

    cdef int survey(self, state) except -1:
        """Note where each step of the path lies in its holder, so that `value` needs no names.

        The offsets are those of the holders' slots. They save 5% of the instructions in a
        random game of the one bundled plugin, and 2% in the other.
        """
        cdef Py_ssize_t i
        cdef list holders = []
        self.places = <Py_ssize_t*>PyMem_Calloc(len(self.path), sizeof(Py_ssize_t))
        if self.places == NULL:
            raise MemoryError
        for i, step in enumerate(self.path):
            if isinstance(state, dict):
                holders.append(dict)
                state = state.get(step)
            elif type(step) is str:
                self.places[i] = slot_offset(type(state), step)
                holders.append(type(state) if self.places[i] else None)
                state = getattr(state, step)
            else:
                self.places[i] = step
                holders.append(list)
                state = state[step]
        self.holders = tuple(holders)
        return 0

    cdef object value(self, state):
        cdef PyObject* at = <PyObject*>state
        cdef Py_ssize_t i
        for i in range(PyTuple_GET_SIZE(self.holders)):
            if <PyObject*>at.ob_type != PyTuple_GET_ITEM(self.holders, i):
                return self.value_by_name(state)
            if type(<object>at) is dict:
                at = PyDict_GetItem(<object>at, <object>PyTuple_GET_ITEM(self.path, i))
                if at == NULL and self.optional and i == PyTuple_GET_SIZE(self.path) - 1:
                    return None
            elif type(<object>at) is not list:
                at = (<PyObject**>(<char*>at + self.places[i]))[0]
            elif self.places[i] < PyList_GET_SIZE(<object>at):
                at = PyList_GET_ITEM(<object>at, self.places[i])
            else:
                at = NULL
            if at == NULL:
                return self.value_by_name(state)
        return <object>at

    cdef object value_by_name(self, state):
        """None for a pile that setup() left out."""
        for step in self.path[:-1]:
            state = step_into(state, step)
        return state.get(self.path[-1]) if self.optional else step_into(state, self.path[-1])

    cdef list read(self, state):
        """Give the zone's own list; for a single value or goods, one to `store`; else a copy."""
        value = self.value(state)
        if self.single:
            return [] if value is None else [value]
        if type(value) is list and not self.counted:
            return self.ungrouped(value) if self.grouped else <list>value
        if self.counted:
            return spelt_out(self.counts(state))
        if value is None and self.optional:
            return []
        raise RulesError(f"the zone {self.name} must stay a list")

    cdef dict counts(self, state):
        value = self.value(state)
        if type(value) is not dict:
            raise RulesError(f"the zone {self.name} must stay a dict")
        return value

    cpdef Py_ssize_t size(self, state) except -1:
        cdef Py_ssize_t total = 0
        if not self.counted:
            return len(self.read(state))
        for count in self.counts(state).values():
            total += <Py_ssize_t>count
        return total

    cdef list ungrouped(self, list groups):
        for group in groups:
            if type(group) is not list:
                raise RulesError(f"the zone {self.name} must stay a list of lists")
        return [item for group in groups for item in <list>group]

    cdef int write(self, state, value) except -1:
        cdef Py_ssize_t i
        for i in range(len(self.path) - 1):
            state = step_into(state, self.path[i])
        step = self.path[-1]
        if type(step) is str and type(state) is not dict:
            setattr(state, step, value)
        else:
            state[step] = value
        return 0

    cdef int store(self, state, list items) except -1:
        cdef dict counts
        if self.counted:
            counts = self.counts(state)
            for name in counts:
                counts[name] = 0
            for name in items:
                counts[name] = counts.get(name, 0) + 1
        elif self.optional and items and self.value(state) is None:
            raise RulesError(f"this match has no pile {self.name}")
        if not self.single:
            return 0
        if len(items) > 1:
            raise RulesError(f"{self.name} holds one item at most")
        return self.write(state, items[0] if items else None)

    def contents(self, state):
        return self.read(state)

    def allows(self, item):
        cdef int bit = bit_of(self.pool, item) if self.choosy else 0
        return not self.choosy or self.allowed[bit >> 6] >> (bit & 63) & 1 != 0

    def refill(self, state, list contents not None):
        """Keep a change to what `contents` gave."""
        self.store(state, contents)

    def __repr__(self):
        return f"<zone {self.name}>"


@cython.final
cdef class Layout:
    def __cinit__(self, game, found, state):
        cdef Zone zone
        cdef dict by_identity = {}
        cdef dict contents = {}
        cdef list zones = []
        self.players = game.players
        if not 1 <= self.players <= MAX_PLAYERS:
            raise RulesError(f"a game has 1 to {MAX_PLAYERS} players")
        self.everyone = (<uint32_t>2 << self.players) - 1
        self.by_field = {}
        self.holders = [each for each in found if type(each) is Holder]
        specs = [each for each in found if type(each) is not Holder]
        for spec in specs:
            zone = self._zone(spec, len(zones), state, game)
            zone.survey(state)
            value = None if zone.single else zone.value(state)
            if value is not None and by_identity.setdefault(id(value), zone) is not zone:
                raise RulesError(
                    f"{zone.name} is the same {type(value).__name__} as another zone: "
                    "make each anew"
                )
            zones.append(zone)
            if spec.mark.pool is not None:
                contents.setdefault(spec.mark.pool, Counter()).update(spec.items)
        self.zones, self.zone_count = tuple(zones), len(zones)
        self.pools = {name: Pool(name, items, game.label) for name, items in contents.items()}
        cdef Pool pool
        cdef int first = 0
        for pool in self.pools.values():
            pool.first = first
            first += len(pool.items)
        self.known_at_first = [zone for zone in zones if zone.starts_known]
        self.top_shown = [zone for zone in zones if zone.top_shown]
        self.counted = [zone for zone in zones if zone.counted]
        self.assigned = [zone for zone in zones if zone.among and not zone.mark.fixed]
        self.dealt = [zone for zone in zones if getattr(zone.mark, "deal", None)]
        for zone, spec in zip(zones, specs):
            if spec.mark.pool is not None:
                pool = self.pools[spec.mark.pool]
                self._join(zone, pool, spec.mark, game)
                if zone.counted:
                    pool.goods = tuple(contents[pool.name])

    def _zone(self, spec, int number, state, game):
        cdef Zone zone = Zone()
        zone.name, zone.path = spec.name, spec.path
        zone.field, zone.owner, zone.mark = spec.field, spec.owner, spec.mark
        zone.single, zone.grouped = spec.holds == "one", spec.holds == "groups"
        zone.counted, zone.optional = spec.holds == "counts", spec.optional
        zone.number, zone.flag = number, <uint64_t>1 << (number & 63)
        zone.seen = self.everyone
        if isinstance(spec.mark, Hidden):
            zone.among = spec.mark._values(game)
            zone.indexes = {value: n for n, value in reversed(list(enumerate(zone.among or ())))}
            zone.starts_known, zone.top_shown = spec.mark.starts_known, spec.mark.top_shown
            by_number = type(spec.mark.seen_by) is int
            seat = spec.mark.seen_by if by_number else spec.owner
            zone.seen = 0 if spec.mark.seen_by is None else <uint32_t>1 << <int>seat
            if spec.mark.seen_by is OTHERS:
                zone.seen ^= self.everyone >> 1
            zone.is_hand = (by_number or spec.mark.seen_by is OWNER) and not zone.single
            zone.is_hand |= zone.counted
            zone.ordered = not zone.is_hand or zone.among is not None
        if type(self.by_field.get(spec.name)) is Zone:
            raise RulesError(f"two zones are both named {spec.name}: give them other keys")
        self.by_field[spec.name] = zone
        if spec.owner is not None:
            # Of several zones in a seat's list, the last also goes by the list's name.
            in_list = type(follow(state, spec.path[:-1])) is list
            last = spec.field.partition("[")[0] if in_list else spec.field
            for field in spec.field, last:
                by_seat = self.by_field.setdefault(field, [None] * self.players)
                if type(by_seat) is list:
                    by_seat[spec.owner] = zone
        return zone

    def _join(self, Zone zone not None, Pool pool not None, mark, game):
        cdef int bit
        zone.pool = pool
        pool.zones.append(zone)
        if not isinstance(mark, Hidden):
            return
        pool.hidden.append(zone)
        if zone.counted and sum([pool.count(item) for item in pool.items]) > MAX_HIDDEN_GOODS:
            raise RulesError(
                f"{zone.name} is hidden, so its pool may have at most {MAX_HIDDEN_GOODS:,} goods"
            )
        if len(pool.hidden) > MAX_HIDDEN_ZONES:
            raise RulesError(f"pool {pool.name!r} has over {MAX_HIDDEN_ZONES:,} hidden zones")
        cdef int* rows = <int*>PyMem_Realloc(pool.rows, len(pool.hidden) * sizeof(int))
        if rows == NULL:
            raise MemoryError
        pool.rows = rows
        cdef int* numbers = <int*>PyMem_Realloc(pool.numbers, len(pool.hidden) * sizeof(int))
        if numbers == NULL:
            raise MemoryError
        pool.numbers = numbers
        pool.flags |= zone.flag
        zone.row = rows[pool.hidden_count] = self.viewer_words
        numbers[pool.hidden_count] = zone.number
        pool.hidden_count += 1
        self.viewer_words += pool.words
        zone.choosy = mark.only is not None
        zone.allowed = <uint64_t*>PyMem_Realloc(zone.allowed, 8 * pool.words)
        if zone.allowed == NULL:
            raise MemoryError
        memset(zone.allowed, 0, 8 * pool.words)
        for bit, item in enumerate(pool.items):
            if mark.only is None or (
                item in mark.only if isinstance(mark.only, Selection) else mark.only(game, item)
            ):
                zone.allowed[bit >> 6] |= <uint64_t>1 << (bit & 63)

    cpdef check_shape(self, state):
        """Refuse a state with zones that were not there at set-up: nothing would hide them."""
        for name, path, shape, optional in self.holders:
            value = state
            for step in path:
                value = step_into(value, step)
            if type(shape) is frozenset:
                if not (value.keys() <= shape if optional else value.keys() == shape):
                    raise RulesError(
                        f"{name} holds zones, so it must stay as setup() made it, with the same "
                        "keys in every match: to let setup() choose some, declare all that there "
                        'can be, as in dict[Annotated[str, Among(pool="cards")], Pile]'
                    )
            elif not (len(value) == shape if type(shape) is int else type(value) is shape):
                raise RulesError(
                    f"{name} holds zones, so it must stay as setup() made it: "
                    "make every zone there, empty if need be; for melds, "
                    "put one Public mark on the whole list of lists"
                )

    cpdef name_all_goods(self, state):
        """Give each counted zone every name of its pool, in one order, which so tells nothing."""
        cdef Zone zone
        cdef dict counts
        for zone in self.counted:
            counts = zone.counts(state)
            for name in zone.pool.goods:
                counts[name] = counts.pop(name, 0)

    def has(self, str field):
        return field in self.by_field

    cpdef Zone named(self, str field, seat):
        found = self.by_field.get(field)
        if found is None:
            known = [name for name in self.by_field if name.startswith(field.split("[")[0] + "[")]
            known = known or [name for name in self.by_field if "[" not in name]
            raise RulesError(f"the state has no zone {field!r}: {one_of(field, known)}")
        if type(found) is not list:
            return found
        cdef Py_ssize_t number = -1 if seat is None else seat
        if not 0 <= number < self.players or (<list>found)[number] is None:
            raise RulesError(f"each player has a zone {field!r}: say which seat's")
        return (<list>found)[number]
