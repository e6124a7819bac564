# cython: auto_pickle=False, binding=False
"""The part of `Table` that pays, gives and exchanges counted goods."""

from boardcore.engine.play.showing cimport Revealer
from boardcore.engine.schema.pools cimport Zone
from boardcore.engine.secrets.knowledge cimport Route
from boardcore.engine.secrets.order_memory cimport PICKED

from collections.abc import Mapping
from operator import index

from boardcore.errors import RulesError
from boardcore.support.messages import one_of, quoted


cdef class Trader(Revealer):
    def holds(self, goods, zone):
        """Whether a counted zone has all these goods, such as `{"wood": 2, "clay": 1}`."""
        cdef Zone found = self.store_of(zone)
        cdef dict held = found.counts(self.state)
        cdef bint enough = True
        for name, count in as_counts(goods).items():
            own = held.get(name)
            if own is None or type(count) is not int or count < 0:  # unusual, so check it in full
                return all([held.get(k, 0) >= n for k, n in self.amounts(goods, found).items()])
            enough &= own >= count
        return enough

    def give(self, goods, source, target, *, bint shown=False):
        """Move goods from one counted zone to another. To pay is to give to the bank."""
        cdef Zone start = self.store_of(source), end = self.store_of(target)
        cdef dict amounts = self.amounts(goods, start)
        self.require(amounts, start, end)
        self.hand_over(amounts, start, end, shown)

    def exchange(self, goods, zone, other_goods, other_zone, *, bint shown=False):
        """Give goods from `zone` to `other_zone`, and take `other_goods` in return."""
        cdef Zone one = self.store_of(zone), two = self.store_of(other_zone)
        cdef dict going = self.amounts(goods, one), coming = self.amounts(other_goods, two)
        self.require(going, one, two)
        self.require(coming, two, one)
        self.hand_over(going, one, two, shown)
        self.hand_over(coming, two, one, shown)

    cdef Zone store_of(self, zone):
        cdef Zone found = self.identify(zone)
        if not found.counted:
            raise RulesError(f"{found.name} does not count goods: move its items with t.move")
        return found

    cdef dict amounts(self, goods, Zone zone):
        """By name. The goods may also be one name, or a list with a name for each."""
        cdef dict amounts = {}
        for name, count in as_counts(goods).items():
            bit = zone.pool.bits.get(name)
            if bit is None:
                raise RulesError(f"there is no {quoted(name)}: {one_of(name, zone.pool.goods)}")
            if not (type(count) is int or hasattr(count, "__index__")) or count < 0:
                raise RulesError(f"{quoted(count)} is no amount of {name}")
            amounts[zone.pool.items[bit]] = count if type(count) is int else index(count)
        return amounts

    cdef int require(self, dict amounts, Zone source, Zone target) except -1:
        cdef dict held = source.counts(self.state)
        if source is target or source.pool is not target.pool:
            raise RulesError(f"{source.name} and {target.name} are not two zones of one pool")
        for name, count in amounts.items():
            if held.get(name, 0) < count:
                raise RulesError(f"{source.name} has too little {name}: check with t.holds first")
        return 0

    cdef int hand_over(self, dict amounts, Zone source, Zone target, bint shown) except -1:
        cdef dict taken = source.counts(self.state), given = target.counts(self.state)
        cdef list items = []
        for name, count in amounts.items():
            taken[name] = taken.get(name, 0) - count
            given[name] = given.get(name, 0) + count
            items += [name] * count
        if not items:
            return 0
        self.unveiled |= self.onlookers & ~self._known.sight[source.number] != 0
        cdef Route route = Route(PICKED, source.size(self.state), 0, False, 0, 0)
        if shown:
            route.witnesses = self.layout.everyone
        return self.transfer(source, target, tuple(items), route)


cdef dict as_counts(goods):
    if type(goods) is dict:
        return goods
    if isinstance(goods, str):
        return {goods: 1}
    if type(goods) is not tuple and type(goods) is not list and isinstance(goods, Mapping):
        return dict(goods)
    cdef dict counts = {}
    for name in goods:
        counts[name] = counts.get(name, 0) + 1
    return counts
