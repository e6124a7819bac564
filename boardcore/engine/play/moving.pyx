# cython: auto_pickle=False, binding=False
"""The part of `Table` that moves items, keeping events and knowledge in step with them."""

from cpython.list cimport PyList_GET_ITEM
from cpython.object cimport Py_EQ, PyObject, PyObject_RichCompareBool
from libc.stdint cimport uint32_t, uint64_t

from boardcore.engine.secrets.alike cimport doubt_about, saw_copies
from boardcore.engine.secrets.knowledge cimport FEW, Route
from boardcore.engine.secrets.order_memory cimport ALL, PICKED, TOP, needs_notes
from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.engine.play.log cimport EVENT, MOVE, ON_TOP, EntryKind, logged

from collections import Counter
from operator import index

from boardcore.engine.moves.events import Shuffled
from boardcore.support.messages import quoted
from boardcore.errors import RulesError


cdef class Mover:
    def __init__(self):
        raise TypeError("a Table comes from a match")

    cdef int note(self, EntryKind kind, uint32_t seen, int number, payload) except -1:
        cdef int viewer
        self.log = logged(self.log, kind, seen, number, payload)
        if kind == MOVE or seen == self.layout.everyone:
            self.told_all += 1
        else:
            for viewer in range(self.layout.players + 1):
                self.told[viewer] += seen >> viewer & 1
        return 0

    cdef Zone identify(self, zone):
        cdef Py_ssize_t i
        if type(zone) is Zone:
            return zone
        cdef unsigned char* hint = &self.hints[<size_t><void*>zone >> 6 & 63]
        if self.lists is None:
            i = -1
        elif hint[0] < len(self.lists) and PyList_GET_ITEM(self.lists, hint[0]) == <PyObject*>zone:
            i = hint[0]
        else:
            hint[0] = i = place_of(zone, self.lists)
        if (type(zone) is list or type(zone) is dict) and (
            i < 0 or (<Zone>self.layout.zones[i]).value(self.state) is not zone
        ):
            # A rule may have given the field a new list, or another field's.
            self.lists = [
                None if (<Zone>each).single else (<Zone>each).value(self.state)
                for each in self.layout.zones
            ]
            i = place_of(zone, self.lists)
        if i >= 0 and zone is not None:
            return <Zone>self.layout.zones[i]
        for each in self.layout.zones:
            if (<Zone>each).grouped and place_of(zone, (<Zone>each).value(self.state)) >= 0:
                return each
        raise RulesError(
            f"that {type(zone).__name__} is not a zone: pass a list of the state that is marked "
            "Hidden or Public, or t.zone(name, seat)"
        )

    cdef Zone grasp(self, zone):
        """As `identify`, for a call that is about to change the zone or to show a place in it."""
        cdef Zone found = self.identify(zone)
        if (self._known.noted | self._known.layered) & found.flag:
            if self._known.is_reordered(found, self.state):
                self.mix(found)
        return found

    cdef int mix(self, Zone zone) except -1:
        """Nobody knows the zone's order any more, though no event says so."""
        if zone.row >= 0 and zone.ordered:
            self.note(EVENT, 0, 0, Shuffled(zone.name))
        self._known.shuffled(zone)
        return self._known.note_order(zone, self.state)

    cdef int check_orders(self) except -1:
        for zone in self.layout.zones if self._known.noted | self._known.layered else ():
            if self._known.is_reordered(zone, self.state):
                self.mix(zone)
        return 0

    cdef int note_orders(self) except -1:
        for zone in self.layout.zones if self._known.noted | self._known.layered else ():
            self._known.note_order(zone, self.state)
        return 0

    cdef int choose_copy(self, Zone zone, list copies, bint best_known) except -1:
        """Which of a zone's equal copies to move, so that its id tells nothing of the others.

        The one that others have placed best goes where it may be seen, and stays out of a
        face-down pile. Ties go by a secret order that the generator gives without a draw.
        """
        cdef int i, bit, choice = 0
        cdef long doubt, least = 0
        cdef uint64_t rank, lowest = 0
        if len(copies) == 1 or self.as_format_1 or not zone.pool.has_alike:
            return 0
        if self._known.sight[zone.number] >> self.layout.players & 1:
            return 0
        if self.rng._script is not None:  # explicit chance has no secret order, so it draws one
            doubts = [doubt_about(self._known, zone, bit_of(zone.pool, each)) for each in copies]
            best = min(doubts) if best_known else max(doubts)
            tied = [each for each, own in zip(copies, doubts) if own == best]
            return copies.index(self.rng._script.copy_among(tied))
        for i in range(len(copies)):
            bit = bit_of(zone.pool, copies[i])
            doubt = doubt_about(self._known, zone, bit) * (1 if best_known else -1)
            rank = scrambled(self.rng.words[1] ^ scrambled(self.rng.words[2] + bit))
            if i == 0 or doubt < least or (doubt == least and rank < lowest):
                choice, least, lowest = i, doubt, rank
        return choice

    cdef int unmask(self, Zone zone, tuple items, uint32_t viewers) except -1:
        """Call it before these viewers' knowledge takes in that they saw items of the zone."""
        viewers &= ~self._known.sight[zone.number]
        if viewers and zone.row >= 0 and zone.pool.has_alike and zone.pool.hidden_count > 1:
            saw_copies(self._known, zone, items, viewers)
        return 0

    cdef object handle(self, Zone zone):
        value = zone if zone.single else zone.value(self.state)
        if value is None:
            raise RulesError(f"this match has no pile {zone.name}")
        return value

    cdef list items_of(self, Zone found, zone):
        return zone if type(zone) is list else found.read(self.state)

    cdef list contents_of(self, Zone found, zone):
        """As `items_of`, but only to be read: all the groups of a zone give one list."""
        if type(zone) is list and not (found.grouped and self.is_whole(found, zone)):
            return zone
        return found.read(self.state)

    cdef Pool pool_of(self, Zone zone):
        if zone.pool is None:
            raise RulesError(f"{zone.name} belongs to no pool")
        return zone.pool

    cdef bint is_whole(self, Zone found, zone) except -1:
        """Whether it stands for all the groups of a zone, rather than for one list of items."""
        return found.grouped and (zone is found or zone is found.value(self.state))

    cdef int transfer(self, Zone source, Zone target, tuple items, Route route) except -1:
        cdef bint plain, by_chance = self.rng.used
        if source.pool is None or source.pool is not target.pool or (
            source is target and not source.grouped
        ):
            raise RulesError(f"{source.name} and {target.name} are not two zones of one pool")
        self.unmask(source, items, self._known.sight[target.number] | route.witnesses)
        cdef bint was_noted = (self._known.noted | self._known.layered) & target.flag != 0
        if target.ordered and target.row >= 0 and not target.single:
            self._known.layered |= target.flag
        if needs_notes(target) or route.inserted or self._known.noted & source.flag:
            if self.rng.used:
                self.heed_chance()
            route.unaware = self.unaware
            plain = not (route.inserted or self._known.noted & source.flag)
            if plain and target.ordered and len(items) <= FEW:
                self._known.put_on_top(source, target, items, route)
            else:
                self._known.moved_in_order(source, target, items, route)
            if was_noted and target.ordered and not (route.inserted or by_chance):
                self._known.note_added(target, items)
            else:
                self._known.note_order(target, self.state)
        else:
            self._known.moved(source, target, items, route)
        if (self._known.noted | self._known.layered) & source.flag:
            self._known.note_order(source, self.state)
        self.log_move(source, target, items, route.witnesses)
        self.log.way, self.log.by_chance = route.way, by_chance
        if route.inserted:
            self.log.at, self.log.placed = route.at, self.layout.everyone & ~route.unaware
        return 0

    cdef int heed_chance(self) except -1:
        """A rule has drawn from the generator. Forget whatever that may have changed."""
        cdef Zone zone
        stirred, self.rng.stirred, self.rng.used = self.rng.stirred, None, False
        self.unaware = self.layout.everyone
        self._known.set_again(self.layout.everyone)
        for zone in self.layout.zones if stirred else ():
            if place_of(zone.value(self.state), stirred) >= 0:
                self.mix(zone)
        return 0

    cdef int log_move(self, Zone source, Zone target, tuple items, uint32_t witnesses) except -1:
        cdef uint32_t saw = self._known.sight[source.number]
        cdef uint32_t sees = self._known.sight[target.number] | witnesses
        self.unveiled |= (sees & ~saw) != 0
        self.note(MOVE, saw | sees, len(items), items)
        self.log.source = source.name
        self.log.target = target.name
        self.log.way, self.log.at, self.log.placed = PICKED, ON_TOP, self.layout.everyone
        return 0

    cdef int tell(self, event, to) except -1:
        return self.note(EVENT, self.layout.everyone if to is None else self.audience(to), 0, event)

    cdef uint32_t audience(self, to) except? 0:
        cdef uint32_t seen = 0
        for seat in to if hasattr(to, "__iter__") and not isinstance(to, str) else (to,):
            if not hasattr(seat, "__index__") or not 0 <= seat < self.layout.players:
                raise RulesError(f"there is no seat {quoted(seat)}: to= takes a seat, or several")
            seen |= <uint32_t>1 << <int>index(seat)
        return seen

    cpdef zone(self, str name, seat=None):
        """A zone by its field's name: its list or, for a single value, a handle to move it by."""
        return self.handle(self.layout.named(name, seat))

    def zones(self, str name):
        """That zone of every seat, or each zone of that dict."""
        by_seat = self.layout.by_field.get(name)
        if by_seat is None:
            piles = [zone for zone in self.layout.zones if zone.field.startswith(f"{name}[")]
            if piles:
                return [
                    self.handle(zone) for zone in piles
                    if not zone.optional or (<Zone>zone).value(self.state) is not None
                ]
        if type(by_seat) is not list or place_of(None, by_seat) >= 0:
            return [self.zone(name, seat) for seat in range(self.layout.players)]
        return [self.handle(zone) for zone in <list>by_seat]

    def move(self, item, source, target, *, at=None, bint shown=False):
        """Move one item to the end (the top) of `target`, or to position `at`."""
        cdef Zone start = self.grasp(source), end = self.grasp(target)
        if (start.grouped or end.grouped) and (
            self.is_whole(start, source) or self.is_whole(end, target)
        ):
            self.move_groups(start, source, end, target, (item,))
            return
        cdef list taken = self.items_of(start, source), given = self.items_of(end, target)
        item = take(taken, item, start)
        cdef Route route = Route(PICKED, len(taken), len(given), at is not None, 0, 0)
        if shown:
            route.witnesses = self.layout.everyone
        self.unveiled |= self.onlookers & ~self._known.sight[start.number] != 0
        if at is None:
            given.append(item)
        else:
            route.at = slice(at, None).indices(len(given))[0]
            given.insert(route.at, item)
        start.store(self.state, taken)
        end.store(self.state, given)
        self.transfer(start, end, alone(start, item), route)

    cpdef move_all(self, source, target, items=None, bint shown=False):
        """Move `items`, or everything in `source`."""
        cdef Zone start = self.grasp(source), end = self.grasp(target)
        if (start.grouped or end.grouped) and (
            self.is_whole(start, source) or self.is_whole(end, target)
        ):
            self.move_groups(start, source, end, target, items)
            return
        cdef list taken = self.items_of(start, source), given = self.items_of(end, target)
        cdef tuple moving = tuple(taken if items is None else items)
        if items is not None and taken:  # even picking none says what the zone lacks
            self.unveiled |= self.onlookers & ~self._known.sight[start.number] != 0
        if not moving:
            return
        if items is None:
            del taken[:]
        else:
            moving = tuple([take(taken, item, start) for item in moving])
        cdef Route route = Route(PICKED, len(taken), len(given), False, 0, 0)
        if items is None:
            route.way = ALL
        if shown:
            route.witnesses = self.layout.everyone
        given.extend(moving)
        start.store(self.state, taken)
        end.store(self.state, given)
        self.transfer(start, end, moving, route)

    cdef int move_groups(self, Zone start, source, Zone end, target, items) except -1:
        """Items that go to a whole zone of groups make a new one. A group that is emptied goes."""
        cdef list groups = [] if not self.is_whole(end, target) else end.value(self.state)
        cdef list made = []
        target = made if self.is_whole(end, target) else target
        groups.append(made)
        if self.is_whole(start, source):
            sources = start.value(self.state)
            emptied = []
            for item in start.read(self.state) if items is None else tuple(items):
                holders = [group for group in sources if item in group and group is not made]
                if not holders:
                    locate([], item, start)
                self.move_all(holders[-1], target, (item,))
                emptied += [] if holders[-1] else holders[-1:]
            sources[:] = [group for group in sources if place_of(group, emptied) < 0]
        else:
            self.move_all(source, target, items)
        if not made:
            del groups[place_of(made, groups)]
        return 0

    def draw(self, source, target, Py_ssize_t count=1, *, discards=None):
        """Move up to `count` items from the top of `source`, and return them."""
        cdef Zone start = self.grasp(source), end = self.grasp(target)
        cdef list taken = self.items_of(start, source), given = self.items_of(end, target)
        cdef list drawn = []
        cdef Route route
        if (start.grouped or end.grouped) and (
            self.is_whole(start, source) or self.is_whole(end, target)
        ):
            raise RulesError("draw() needs one group of a zone that has several, such as melds[0]")
        while taken and len(drawn) < count:
            if start.counted:  # goods have no top
                drawn.append(take(taken, self.rng.choice(taken), start))
            else:
                drawn.append(taken.pop())
        if drawn:
            route = Route(PICKED if start.counted else TOP, len(taken), len(given), False, 0, 0)
            given.extend(drawn)
            start.store(self.state, taken)
            end.store(self.state, given)
            self.transfer(start, end, tuple(drawn), route)
        if len(drawn) < count and (
            any(discards.values()) if type(discards) is dict else discards
        ):
            self.mix(self.identify(discards))  # to spare carrying its places over
            self.move_all(discards, source)
            self.shuffle(source)
            drawn += self.draw(source, target, count - len(drawn))
        return drawn

    def swap(self, item, zone, other, other_zone=None):
        """Put two items in each other's places. Without `other_zone`, both lie in `zone`."""
        other_zone = zone if other_zone is None else other_zone
        cdef Zone one = self.grasp(zone), two = self.grasp(other_zone)
        if self.is_whole(one, zone) or self.is_whole(two, other_zone):
            raise RulesError("swap() needs one group of a zone that has several, such as melds[0]")
        cdef list here = self.items_of(one, zone), there = self.items_of(two, other_zone)
        cdef Py_ssize_t i = locate(here, item, one), j = locate(there, other, two)
        cdef uint32_t* sight = self._known.sight
        if self.rng.used:
            self.heed_chance()
        if one is not two:
            if one.pool is None or one.pool is not two.pool:
                raise RulesError(f"{one.name} and {two.name} are not two zones of one pool")
            self.unmask(one, (here[i],), sight[two.number])
            self.unmask(two, (there[j],), sight[one.number])
            self._known.passed_around([one, two], [(here[i],), (there[j],)], [here, there])
            self.log_move(one, two, (here[i],), 0)
            self.log.joined, self.log.placed = True, 0
            self.log_move(two, one, (there[j],), 0)
            self.log.placed = 0
        else:
            self.mix(one)  # no event says which two they were
        self.unveiled |= self.onlookers & ~(sight[one.number] & sight[two.number]) != 0
        here[i], there[j] = there[j], here[i]
        one.store(self.state, here)
        two.store(self.state, there)
        self._known.note_order(one, self.state)
        self._known.note_order(two, self.state)

    def pass_around(self, zones):
        """Hand each zone's contents to the next, and the last's to the first, all at once."""
        cdef list given = list(zones)
        cdef list found = [self.grasp(zone) for zone in given]
        cdef Py_ssize_t i, count = len(found)
        cdef list lists = [self.items_of(found[i], given[i]) for i in range(count)]
        cdef list contents = [tuple(items) for items in lists]
        cdef Zone source, target
        if count < 2:
            return
        for i, source in enumerate(found):
            if source.pool is None or source.pool is not (<Zone>found[0]).pool:
                raise RulesError("pass_around needs zones of one pool")
            if place_of(source, found) != i:
                raise RulesError(f"pass_around was given {source.name} twice")
            if source.grouped:
                raise RulesError(f"pass_around cannot pass {source.name}, which has groups")
        if self.rng.used:
            self.heed_chance()
        for i in range(count):
            target = found[(i + 1) % count]
            self.unmask(found[i], contents[i], self._known.sight[target.number])
        self._known.passed_around(found, contents, lists)
        cdef Py_ssize_t last = max([i for i in range(count) if contents[i]], default=0)
        for i in range(count):
            source, target = found[i], found[(i + 1) % count]
            lists[(i + 1) % count][:] = contents[i]
            target.store(self.state, lists[(i + 1) % count])
            self._known.layered |= target.flag if target.ordered and target.row >= 0 else 0
            self._known.note_order(target, self.state)
            if contents[i]:
                self.log_move(source, target, contents[i], 0)
                self.log.way, self.log.joined = ALL, i < last

    cpdef shuffle(self, zone):
        """Shuffle a zone."""
        cdef Zone found = self.identify(zone)
        if self.rng.used:
            self.heed_chance()
        self.rng.shuffle(self.items_of(found, zone))
        self.rng.stirred, self.rng.used = None, False
        if self.stirrer is not None and not self._known.sight[found.number]:
            self.stirrer.shuffle(self.items_of(found, zone))
        self._known.shuffled(found)
        self._known.note_order(found, self.state)
        self.tell(Shuffled(found.name), None)

    def reorder(self, zone, items):
        """Put a zone's items in the order given. Whoever cannot see it forgets their places."""
        cdef Zone found = self.identify(zone)
        cdef list order = list(items), contents = self.items_of(found, zone)
        if self.is_whole(found, zone) or Counter(order) != Counter(contents):
            raise RulesError(f"reorder() needs just the items that {found.name} holds")
        own = {item: item for item in contents}
        contents[:] = [own[item] for item in order]
        self.mix(found)

    def labels(self, zone, *, among=None):
        """The distinct labels of a zone's items, oldest first; with `among`, only those in it."""
        cdef Zone found = self.identify(zone)
        cdef Pool pool = self.pool_of(found)
        cdef list distinct = []
        for item in self.contents_of(found, zone):
            label = pool.label_of[bit_of(pool, item)]
            if place_of(label, distinct) < 0 and (among is None or label in among):
                distinct.append(label)
        return distinct

    def find(self, zone, label):
        """An item of a zone that has this label, or None. Of a face-up zone's, the newest."""
        cdef Zone found = self.identify(zone)
        cdef Pool pool = self.pool_of(found)
        cdef list copies = None
        cdef int bit
        cdef list items = self.contents_of(found, zone)
        for item in reversed(items):
            bit = bit_of(pool, item)
            if PyObject_RichCompareBool(pool.label_of[bit], label, Py_EQ):
                if found.row < 0 or pool.next_alike[bit] == bit:
                    return item
                copies = copies or []
                copies.append(item)
        return None if copies is None else copies[self.choose_copy(found, copies, True)]

    def _choose_copy(self, zone, list copies not None):
        """As `find` would, of these. `zone` may be any list of items."""
        try:
            found = self.identify(zone)
        except RulesError:
            return copies[0]
        return copies[self.choose_copy(found, copies, True)]


cdef inline uint64_t scrambled(uint64_t x) noexcept:
    """The finishing steps of SplitMix64."""
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ x >> 27) * 0x94D049BB133111EBULL
    return x ^ x >> 31


cdef inline tuple alone(Zone zone, item):
    return (item,) if zone.pool is None else <tuple>zone.pool.singly[bit_of(zone.pool, item)]


cdef object take(list items, item, Zone zone):
    """Give the zone's own object: an equal one, such as 3.0, must not reach a log or a save."""
    cdef Py_ssize_t i = locate(items, item, zone)
    item = items[i]
    del items[i]
    return item


cdef inline Py_ssize_t locate(list items, item, Zone zone) except -1:
    cdef Py_ssize_t i = place_of(item, items)  # nearly always, it is the zone's own object
    if i >= 0 and zone.pool is not None and not zone.pool.repeats:
        return i
    for i in range(len(items) - 1, -1, -1):
        if PyObject_RichCompareBool(items[i], item, Py_EQ):
            return i
    if zone.pool is not None:
        zone.pool.refuse_label(item)
    raise RulesError(f"the item to be moved is not in {zone.name}")
