# cython: auto_pickle=False
"""Taking items from a zone: the work behind `Choose` and `Pick`, which differ only in their terms.

It is compiled because such choices are about half of all decisions.
"""

cimport cython
from cpython.object cimport Py_EQ, PyObject_RichCompareBool

from boardcore.engine.play.moving cimport place_of
from boardcore.engine.play.table cimport Table
from boardcore.engine.schema.pools cimport Pool, Zone, bit_of

from boardcore.engine.moves.action import DONE, Done
from boardcore.engine.schema.naming import zones_named
from boardcore.engine.schema.words import word
from boardcore.errors import RulesError

cdef enum:
    MOST_KEPT = 200  # of one class, since a field may take any number of values

cdef object STOP = DONE, STOPPING = Done


@cython.final
cdef class Taking:
    """One decision's `Terms`, worked out once for one loaded game."""

    cdef list sources  # for each seat, a tuple of zones
    cdef list targets  # for each seat a zone, as for the next; None for items that stay
    cdef list rests
    cdef object picking, at, allows, how_many, price
    cdef str field
    cdef Pool pool
    cdef dict by_label  # the one action object that stands for each label
    cdef tuple picks  # the same for each item, by its bit
    cdef bytes permitted  # by bit; None permits every item
    cdef Py_ssize_t least, most, gratis
    cdef bint may_stop, pays, keeps_order, ready_made

    def __cinit__(self, decision, Table t not None):
        terms = decision._terms(t)
        self.picking = decision.actions[0]
        self.field = self.picking.__struct_fields__[0]
        self.sources = [zones_named(t.layout, terms.source, seat) for seat in t.seats]
        if terms.target is not None:
            self.targets = [t.layout.named(terms.target, seat) for seat in t.seats]
        if terms.rest is not None:
            self.rests = [t.layout.named(terms.rest, seat) for seat in t.seats]
        self.pool = self.sources[0][0].pool
        if self.pool is None:
            raise RulesError(f"{type(decision).__name__}: its source belongs to no pool")
        self.by_label = {label: self.picking(label) for label in self.pool.label_of}
        self.picks = tuple([self.by_label[label] for label in self.pool.label_of])
        if terms.only is not None:
            self.permitted = bytes([item in terms.only for item in self.pool.items])
        self.least, self.gratis = terms.least, terms.gratis
        self.most = -1 if terms.most is None else terms.most
        self.at, self.allows, self.how_many = terms.at, terms.allows, terms.how_many
        self.price, self.pays, self.ready_made = terms.price, terms.pays, terms.ready_made
        self.may_stop = Done in decision.actions
        # Where others would see the order of a Choose, the zone's own keeps the choice's private.
        self.keeps_order = self.ready_made or (self.targets and not self.targets[0].seen)

    cdef inline (Py_ssize_t, Py_ssize_t) bounds(self, Table t, Py_ssize_t seat):
        if self.how_many is None:
            return self.least, self.most
        least, most = self.how_many(t, seat)
        return least, -1 if most is None else max(most, 0)

    cdef list items(self, Table t, Py_ssize_t seat):
        """A new list of all that is there to take."""
        cdef list found = []
        cdef Zone zone
        for zone in <tuple>self.sources[seat]:
            found += self.reachable(t, seat, zone)
        return found

    cdef inline list reachable(self, Table t, Py_ssize_t seat, Zone zone):
        if zone.top_shown and not t._known.sight[zone.number] >> seat & 1:
            return zone.read(t.state)[-1:]
        return zone.read(t.state)

    cdef inline bint permits(self, Table t, Py_ssize_t seat, item, int bit) except -1:
        if self.permitted is not None and not self.permitted[bit]:
            return False
        return self.allows is None or self.allows(t, seat, item)

    cdef list offer(self, Table t, Py_ssize_t seat, list items, dict prices, spare):
        """An action for each label. With `prices`, only for those that cost at most `spare`."""
        cdef list actions = []
        cdef int bit
        for item in items:
            bit = bit_of(self.pool, item)
            action = self.picks[bit]
            if place_of(action, actions) < 0 and self.permits(t, seat, item, bit):
                if prices is None or self.quote(t, seat, item, prices) <= spare:
                    actions.append(action)
        return actions

    cdef list copies(self, Table t, Py_ssize_t seat, action, list items, bint choosy):
        """The places in `items` of those that an action names; if `choosy`, and are allowed."""
        cdef list places = []
        cdef Py_ssize_t i
        cdef int bit
        action = self.by_label.get(getattr(action, self.field))
        for i in range(len(items)):
            bit = bit_of(self.pool, items[i])
            if self.picks[bit] is action:
                places.append(i)
        if len(places) > 1 and self.allows is not None and choosy:
            return [i for i in places if self.allows(t, seat, items[i])] or places
        return places

    cdef list take(self, Table t, Py_ssize_t seat, list left, bint for_good):
        """Take out of `left` the items that the seat's sealed answer names, and return them."""
        cdef list places, taken = []
        cdef Py_ssize_t place
        for action in t.answer_of(seat):
            if type(action) is not self.picking:
                continue
            places = self.copies(t, seat, action, left, not t.as_format_1)
            if not places:
                continue
            place = places[0]
            if for_good and len(places) > 1:
                place = self.discreetly(t, seat, self.sources[seat][0], left, places)
            taken.append(left.pop(place))
        return taken

    cdef Py_ssize_t discreetly(
        self, Table t, Py_ssize_t seat, Zone source, list items, list places
    ) except -1:
        """Of some equal copies, the place of the one whose id tells least. The first is usual."""
        cdef Zone target = source if self.targets is None else self.targets[seat]
        if self.price is not None:
            price = self.quote(t, seat, items[places[0]], {})
            places = [i for i in places if self.quote(t, seat, items[i], {}) == price]
        return places[t.choose_copy(source, [items[i] for i in places], target.seen != 0)]

    cdef object quote(self, Table t, Py_ssize_t seat, item, dict known):
        price = known.get(item)
        if price is None:
            t.pricing = True
            try:
                price = known[item] = self.price(t, seat, item)
            finally:
                t.pricing = False
        return price

    cdef object cost(self, Table t, Py_ssize_t seat, list taken, dict known):
        cdef Py_ssize_t i
        total = 0
        if self.price is not None:
            for i in range(self.gratis, len(taken)):
                total += self.quote(t, seat, taken[i], known)
        return total

    cdef int carry(self, Table t, Py_ssize_t seat, Zone source, list items, bint heard) except -1:
        cdef Zone target = source if self.targets is None else self.targets[seat]
        # What everyone has heard named, they also see, or their samples would not agree with it.
        seen = t._known.sight[source.number] | t._known.sight[target.number]
        cdef bint shown = heard and not seen >> t.layout.players & 1
        if self.targets is None:
            if shown:
                t.show(items[0], source)
        elif shown or self.at is not None:
            for item in items:
                t.move(item, source, target, at=self.at, shown=shown)
        else:
            t.move_all(source, target, items)
        return 0


cdef inline Taking taking_for(decision, Table t):
    found = t._engine.takings.get(decision)
    if found is None:
        found = Taking(decision, t)
        if len(t._engine.takings) < MOST_KEPT * len(t._engine.askings):
            t._engine.takings[decision] = found
    return <Taking>found


cdef inline dict open_prices(decision, Table t, Py_ssize_t seat):
    """Nothing changes while a sealed question is open, so each price is asked for only once."""
    if t.at is None or t.at.decision is not decision:
        return {}
    if t.at.prices is None:
        t.at.prices = [{} for _ in t.seats]
    return t.at.prices[seat]


def asks(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    return len(taking.items(t, seat)) > 0 and taking.bounds(t, seat)[1] != 0


def can_pick(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    cdef list items = taking.items(t, seat)
    cdef Zone zone
    cdef bint public = True
    for zone in <tuple>taking.sources[seat]:
        if not zone.top_shown:
            if not t._known.sight[zone.number] >> seat & 1 and zone.size(t.state):
                raise RulesError(
                    f"{type(decision).__name__}: seat {seat} cannot see {zone.name} to pick from it"
                )
            public &= t._known.sight[zone.number] >> t.layout.players & 1
    for item in items:
        if not public or taking.permits(t, seat, item, bit_of(taking.pool, item)):
            return True
    return False


def offered(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    return taking.offer(t, seat, taking.items(t, seat), None, 0)


def take_openly(decision, Table t not None, Py_ssize_t seat, action):
    cdef Taking taking = taking_for(decision, t)
    cdef list items, places
    cdef Zone zone
    for zone in reversed(<tuple>taking.sources[seat]):
        items = taking.reachable(t, seat, zone)
        places = [
            i for i in reversed(taking.copies(t, seat, action, items, False))
            if taking.permits(t, seat, items[i], bit_of(taking.pool, items[i]))
        ]
        if places:
            item = items[places[t.choose_copy(zone, [items[i] for i in places], True)]]
            taking.carry(t, seat, zone, [item], True)
            return item
    raise RulesError(f"{type(decision).__name__}: where= no longer allows what it just offered")


def chosen(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    cdef list left = taking.items(t, seat)
    return taking.take(t, seat, left, True), left


def options(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    cdef list left = taking.items(t, seat)
    cdef list taken = taking.take(t, seat, left, False)
    cdef bint paying = taking.price is not None and len(taken) >= taking.gratis
    cdef dict prices = open_prices(decision, t, seat) if paying else None
    spare = decision.budget(t, seat) - taking.cost(t, seat, taken, prices) if paying else 0
    cdef list offer = taking.offer(t, seat, left, prices, spare)
    if taking.may_stop and (len(taken) >= taking.bounds(t, seat)[0] or not offer):
        offer.append(STOP)
    return offer


def complete(decision, Table t not None, Py_ssize_t seat, tuple answer not None):
    cdef Taking taking = taking_for(decision, t)
    cdef Py_ssize_t picks = 0
    if type(answer[-1]) is STOPPING:
        return True
    for action in answer:
        picks += type(action) is taking.picking
    if picks == taking.bounds(t, seat)[1] or picks == len(taking.items(t, seat)):
        return True
    # With no `done` to say, an answer also ends when nothing more can be chosen.
    if taking.may_stop or taking.permitted is taking.allows is taking.price is None:
        return False
    return not options(decision, t, seat)


def resolve(decision, Table t not None, Py_ssize_t seat, answer):
    take_sealed(decision, t, seat)


cpdef list take_sealed(decision, Table t, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    cdef Zone source = taking.sources[seat][0]
    cdef list left = taking.items(t, seat)
    cdef list taken = taking.take(t, seat, left, True)
    if taking.pays:
        decision.pay(t, seat, taking.cost(t, seat, taken, {}))
    if t.as_format_1 and taking.ready_made:
        taken.sort(key=taking.items(t, seat).index)
    elif t.as_format_1 or not taking.keeps_order:
        taken = all_but(taking.items(t, seat), left)
    taking.carry(t, seat, source, taken, False)
    if taking.rests is not None:
        t.move_all(source, taking.rests[seat])
    return taken


cdef list all_but(list items, list left):
    """`left` has some of the items, in their order."""
    cdef list others = []
    cdef Py_ssize_t kept = 0
    for item in items:
        if kept < len(left) and PyObject_RichCompareBool(left[kept], item, Py_EQ):
            kept += 1
        else:
            others.append(item)
    return others


def refusal(decision, Table t not None, Py_ssize_t seat, action, str verb, str done):
    cdef Taking taking = taking_for(decision, t)
    cdef list left = taking.items(t, seat)
    if type(action) is not taking.picking:
        return None
    taking.take(t, seat, left, False)
    for i in taking.copies(t, seat, action, left, True):
        if taking.permits(t, seat, left[i], bit_of(taking.pool, left[i])):
            return "it costs too much"
        return f"it cannot be {done} here"
    return f"there is no {word(getattr(action, taking.field))} to {verb}"
