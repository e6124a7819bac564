# cython: auto_pickle=False, binding=False
"""The part of `Table` that shows hidden items, or tells of them, where they lie."""

from libc.stdint cimport uint32_t

from boardcore.engine.play.moving cimport Mover
from boardcore.engine.schema.pools cimport Subset, Zone, bit_of
from boardcore.engine.secrets.order_memory cimport UNKNOWN
from boardcore.grid._bits cimport count_bits, has

from collections import Counter
from collections.abc import Mapping

from boardcore.engine.moves.events import Disclosed, Revealed, RuledOut, Shown
from boardcore.engine.schema.words import as_item
from boardcore.errors import RulesError


cdef class Revealer(Mover):
    cdef int open_up(self) except -1:
        """Before the first rule, show everyone what the zones that start known hold."""
        cdef Zone zone
        self.watch_chance()
        for zone in self.layout.known_at_first:
            order = zone.indexes.get if zone.pool is None else zone.pool.bits.get
            items = tuple(sorted(zone.read(self.state), key=order))
            if items:
                if zone.pool is not None:
                    self._known.clear_rows(zone)
                self.show_items(zone, items, None, None)
        return 0

    cdef int turn_up_tops(self) except -1:
        """Between rules, show everyone the top item of each pile that lies with it face up."""
        cdef Zone zone
        cdef list items
        for zone in self.layout.top_shown:
            items = self.grasp(zone).read(self.state)
            if items and not self._known.sight[zone.number] >> self.layout.players & 1:
                memory = self._known.places_of(self.layout.players)
                is_news = memory is None or memory.item_at(zone, len(items) - 1) == UNKNOWN
                memory = None  # a reference of ours would make it look shared
                if is_news:
                    self.show_items(zone, (items[-1],), (len(items) - 1,), None)
        return 0

    def reveal(self, zone, *, to=None):
        """Turn a hidden zone face up, for everyone or some seats, until `conceal`."""
        cdef Zone found = self.identify(zone)
        cdef tuple items = tuple(self.contents_of(found, zone))
        cdef uint32_t* sight = self._known.sight + found.number
        self.tell(Revealed(found.name, as_told(found, items)), to)
        self.unveiled |= bool(items) and (self.log.seen & ~sight[0]) != 0
        self.unmask(found, items, self.log.seen)
        sight[0] |= self.log.seen

    def show(self, item, zone, *, to=None):
        """Show an item of a hidden zone, or a list of them, to everyone or some seats."""
        cdef Zone found = self.grasp(zone)
        cdef list held = found.read(self.state), places = []
        cdef Py_ssize_t place
        if isinstance(item, Mapping) and found.pool is not None:
            wanted = list(Counter(item).elements())
        else:
            several = isinstance(item, (list, tuple)) and item not in held
            wanted = item if several else [item]
        for each in wanted:
            for place in range(len(held) - 1, -1, -1):
                if held[place] == each and place not in places:
                    places.append(place)
                    break
            else:
                if found.pool is not None:
                    found.pool.refuse_label(each)
                raise RulesError(f"the item to be shown is not in {found.name}")
        if places:
            items = tuple([held[place] for place in places])
            self.show_items(found, items, None if found.is_hand else tuple(places), to)

    def look(self, zone, Py_ssize_t count=1, *, to=None):
        """Show the top `count` items of a zone where they lie, and return them, topmost first."""
        cdef Zone found = self.grasp(zone)
        cdef list items = found.read(self.state)
        if count < 0:
            raise RulesError(f"cannot look at {count} items")
        cdef tuple places = tuple(range(len(items) - 1, -1, -1)[:count])
        cdef list top = [items[place] for place in places]
        if top:
            self.show_items(found, tuple(top), None if found.is_hand else places, to)
        return top

    cdef int show_items(self, Zone zone, tuple items, tuple places, to) except -1:
        self.tell(Shown(zone.name, as_told(zone, items), places), to)
        self.unveiled |= (self.log.seen & ~self._known.sight[zone.number]) != 0
        if self.rng.used:
            self.heed_chance()
        self.unmask(zone, items, self.log.seen)
        self._known.shown(zone, items, places, self.log.seen)
        return self._known.note_order(zone, self.state)

    def conceal(self, zone):
        """Turn a revealed zone face down again. Those who saw it remember."""
        cdef Zone found = self.grasp(zone)
        if self.rng.used:
            self.heed_chance()
        self._known.concealed(found, self.items_of(found, zone))
        self._known.note_order(found, self.state)

    def rule_out(self, zone, items):
        """Let everyone know that the zone holds none of `items`, as after not following suit."""
        cdef Zone found = self.identify(zone)
        cdef Subset absent = self.pool_of(found).subset(items)
        if holds_any(found, self.state, absent):
            raise RulesError(f"{found.name} holds an item that was just ruled out of it")
        self.tell_of_none(found, absent)

    cdef int tell_of_none(self, Zone zone, Subset absent) except -1:
        self._known.rule_out(zone, absent)
        self.unveiled = True
        return self.tell(RuledOut(zone.name, absent.items), None)

    def disclose(self, zone, items):
        """Tell everyone whether the zone holds any of `items`, and return that."""
        cdef Zone found = self.identify(zone)
        cdef Subset asked = self.pool_of(found).subset(items)
        if not holds_any(found, self.state, asked):
            self.tell_of_none(found, asked)
            return False
        self.unveiled = True
        self.tell(Disclosed(found.name, asked.items), None)
        if count_bits(asked.bits, found.pool.words) == 1 and found.row >= 0:
            self._known.shown(found, asked.items[:1], None, self.layout.everyone)
        elif found.size(self.state) == 1:
            self._known.keep_among(found, asked)
        return True


cdef tuple as_told(Zone zone, tuple items):
    return items if zone.pool is not None else tuple([as_item(value) for value in items])


cdef bint holds_any(Zone zone, state, Subset some) except -1:
    for item in zone.read(state):
        if has(some.bits, bit_of(zone.pool, item)):
            return True
    return False
