# cython: auto_pickle=False
"""Taking items from a zone: the work behind `Choose` and `Pick`, which differ only in their terms.

It is compiled because such choices are about half of all decisions.
"""

cimport cython
from cpython.object cimport Py_EQ, PyObject, PyObject_RichCompareBool
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.stdint cimport uint64_t

from boardcore.engine.play.moving cimport place_of
from boardcore.engine.play.table cimport Table
from boardcore.engine.schema.pools cimport Pool, Subset, Zone, bit_of
from boardcore.grid._bits cimport has

from operator import index
from types import FunctionType

from msgspec.structs import replace

from boardcore.engine.flow.nodes import needed
from boardcore.engine.moves.action import DONE, PASS, Done
from boardcore.engine.moves.decision import Sealed
from boardcore.engine.schema.kinds import Selection
from boardcore.engine.schema.naming import check_labels, zones_named
from boardcore.engine.schema.phrases import title_or_word
from boardcore.errors import RulesError
from boardcore.language.text import Text

cdef enum:
    MOST_KEPT = 200  # of one class, since a field may take any number of values
    UNLIMITED = 1_000_000

cdef object STOP = DONE, STOPPING = Done, DECLINE = PASS, FUNCTION = FunctionType
cdef object SELECTION = Selection


@cython.final
cdef class Passage:
    """The zones that items are taken between, and the actions that name them."""

    cdef list sources  # for each seat, a tuple of zones
    cdef list targets  # for each seat a zone, as for the next; None for items that stay
    cdef list rests
    cdef object picking
    cdef str field
    cdef Pool pool
    cdef dict by_label  # the one action object that stands for each label
    cdef tuple picks  # the same for each item, by its bit
    cdef bint public  # whether everyone sees all that can be taken
    cdef dict filters  # for each where= that is no function, what it allows

    def __cinit__(self, decision, Table t not None, str source, str target, str rest):
        self.picking = decision.actions[0]
        self.field = self.picking.__struct_fields__[0]
        self.sources = [zones_named(t.layout, source, seat) for seat in t.seats]
        if target is not None:
            self.targets = [t.layout.named(target, seat) for seat in t.seats]
        if rest is not None:
            self.rests = [t.layout.named(rest, seat) for seat in t.seats]
        self.pool = self.sources[0][0].pool
        if self.pool is None:
            raise RulesError(f"{type(decision).__name__}: its source belongs to no pool")
        if isinstance(decision, Sealed) and self.sources[0][0].field.startswith(f"{source}["):
            raise RulesError(f"a sealed pick takes one zone, such as {self.sources[0][0].field!r}")
        self.by_label = {label: self.picking(label) for label in self.pool.label_of}
        self.picks = tuple([self.by_label[label] for label in self.pool.label_of])
        self.public = all([z.top_shown or z.seen >> t.layout.players & 1 for z in self.sources[0]])
        self.filters = {}

    cdef Subset allowed_by(self, where):
        """`where` is a `Selection`, or a tuple of labels."""
        key = id(where) if type(where) is SELECTION else where  # large sets are slow to compare
        if (kept := self.filters.get(key)) is not None:
            return (<tuple>kept)[1]
        if type(where) is SELECTION:
            items = [item for item in self.pool.items if item in where]
        else:
            check_labels([label for label in where if label not in self.by_label], [self.pool])
            items = [item for item, label in self.pool.labels.items() if label in where]
        if len(self.filters) == MOST_KEPT:
            self.filters.clear()
        self.filters[key] = where, self.pool.subset(items)
        return self.filters[key][1]


@cython.final
@cython.freelist(4)
cdef class Taking:
    """The terms of one `Choose`, `Pick` or `t.pick`. The last has new ones each time."""

    cdef Passage way
    cdef object at, allows, how_many, price
    cdef Subset allowed  # None allows all
    cdef object count, until, then, node, path
    cdef Py_ssize_t least, most, gratis
    cdef bint may_stop, pays, keeps_order, ready_made, optional, by_item_alone

    cdef int choose(self, decision, Table t) except -1:
        terms = decision._terms(t)
        self.way = Passage(decision, t, decision.source, decision.target, decision.rest)
        self.least, self.gratis = terms.least, terms.gratis
        self.most = -1 if terms.most is None else terms.most
        self.allows, self.how_many = terms.allows, terms.how_many
        self.price, self.pays = terms.price, terms.pays
        self.may_stop = Done in decision.actions
        # Where others would see the order of a Choose, the zone's own keeps the choice's private.
        self.keeps_order = not self.way.targets[0].seen
        return 0

    cdef int pick(self, Passage way, tuple keywords) except -1:
        _, _, self.at, where, self.count, self.until, optional, self.then = keywords
        self.way, self.optional = way, optional
        self.ready_made = self.keeps_order = True
        self.may_stop = self.optional or (where is not None and not way.public)
        if type(where) is SELECTION:
            self.allowed = way.allowed_by(where)
        elif callable(where):
            self.allows, self.by_item_alone = where, arity(where) == 1
        elif where is not None:
            labels = (where,) if isinstance(where, (int, str)) else tuple(where)
            self.allowed = way.allowed_by(labels)
        return 0

    cdef bint has_functions(self) except -1:
        if self.allows is not None or self.until is not None or self.then is not None:
            return True
        return callable(self.count)

    cdef inline (Py_ssize_t, Py_ssize_t) bounds(self, Table t, Py_ssize_t seat):
        cdef Py_ssize_t wanted
        if self.ready_made:
            count = self.count
            if count is not None and type(count) is not int:
                count = called(count, t, seat) if callable(count) else index(count)
            wanted = UNLIMITED if count is None else max(0, index(count))
            return 0 if self.optional else wanted, wanted
        if self.how_many is None:
            return self.least, self.most
        least, most = self.how_many(t, seat)
        return least, -1 if most is None else max(most, 0)

    cdef inline bint is_choosy(self) noexcept:
        return self.allowed is not None or self.allows is not None or self.price is not None

    cdef inline bint accepts(self, Table t, Py_ssize_t seat, item) except -1:
        return self.allows(item) if self.by_item_alone else self.allows(t, seat, item)

    cdef int follow_up(self, Table t, Py_ssize_t seat, list items) except -1:
        if t.at.rule is not None:
            t.at.reply = (*(t.at.reply or ()), *items)
        if items and self.node is not None:
            self.node._note_a_pick(t, self.path)
        for item in items if self.then is not None else ():
            t.ran(self.then(t, seat, item))
        return 0

    cdef list items(self, Table t, Py_ssize_t seat):
        """A new list of all that is there to take."""
        cdef tuple zones = self.way.sources[seat]
        cdef list found = self.reachable(t, seat, zones[0])[:]
        cdef Py_ssize_t i
        for i in range(1, len(zones)):
            found += self.reachable(t, seat, zones[i])
        return found

    cdef Py_ssize_t available(self, Table t, Py_ssize_t seat) except -1:
        cdef Py_ssize_t count = 0
        cdef Zone zone
        for zone in <tuple>self.way.sources[seat]:
            count += len(self.reachable(t, seat, zone))
        return count

    cdef inline list reachable(self, Table t, Py_ssize_t seat, Zone zone):
        if zone.top_shown and not t._known.sight[zone.number] >> seat & 1:
            return zone.read(t.state)[-1:]
        return zone.read(t.state)

    cdef inline bint permits(self, Table t, Py_ssize_t seat, item, int bit) except -1:
        if self.allowed is not None and not has(self.allowed.bits, bit):
            return False
        return self.allows is None or self.accepts(t, seat, item)

    cdef int offer(
        self, list actions, Table t, Py_ssize_t seat, list items, dict prices, spare
    ) except -1:
        """Add an action for each label. With `prices`, only if it costs at most `spare`."""
        cdef Pool pool = self.way.pool
        cdef PyObject** picks = PySequence_Fast_ITEMS(self.way.picks)
        cdef const uint64_t* allowed = NULL if self.allowed is None else self.allowed.bits
        cdef PyObject* offered = NULL  # the last found to be, since copies often lie together
        cdef int bit
        for item in items:
            bit = bit_of(pool, item)
            if picks[bit] == offered or (allowed != NULL and not has(allowed, bit)):
                continue
            if place_of(<object>picks[bit], actions) < 0:
                if self.allows is not None and not self.accepts(t, seat, item):
                    continue
                if prices is not None and not self.quote(t, seat, item, prices) <= spare:
                    continue
                actions.append(<object>picks[bit])
            offered = picks[bit]
        return 0

    cdef object own_action(self, action):
        """The one object that stands for it, or None if it names no label of the pool."""
        return self.way.by_label.get(getattr(action, self.way.field))

    cdef list copies(self, Table t, Py_ssize_t seat, action, list items, bint choosy):
        """The places in `items` of those that an `own_action` names; if `choosy`, the allowed."""
        cdef Pool pool = self.way.pool
        cdef PyObject** picks = PySequence_Fast_ITEMS(self.way.picks)
        cdef list places = []
        cdef Py_ssize_t place = 0
        for item in items:
            if picks[bit_of(pool, item)] == <PyObject*>action:
                places.append(place)
            place += 1
        if len(places) > 1 and choosy and self.is_choosy():
            return [
                i for i in places if self.permits(t, seat, items[i], bit_of(pool, items[i]))
            ] or places
        return places

    cdef inline Py_ssize_t only_copy(self, action, list items) except -2:
        """As `copies`, for the usual case of an offered action that names one item; else -1."""
        cdef Pool pool = self.way.pool
        cdef PyObject** picks = PySequence_Fast_ITEMS(self.way.picks)
        cdef Py_ssize_t i = 0, place = -1
        for item in items:
            if picks[bit_of(pool, item)] == <PyObject*>action:
                if place >= 0:
                    return -1
                place = i
            i += 1
        return place

    cdef list take(self, Table t, Py_ssize_t seat, list left, bint for_good):
        """Take out of `left` the items that the seat's sealed answer names, and return them."""
        cdef list places, taken = []
        cdef Py_ssize_t place
        for action in t.answer_of(seat):
            if type(action) is not self.way.picking:
                continue
            place = self.only_copy(action, left)
            if place >= 0:
                taken.append(left.pop(place))
                continue
            places = self.copies(t, seat, self.own_action(action), left, not t.as_format_1)
            if not places:
                continue
            place = places[0]
            if for_good and len(places) > 1:
                place = self.discreetly(t, seat, self.way.sources[seat][0], left, places)
            taken.append(left.pop(place))
        return taken

    cdef Py_ssize_t discreetly(
        self, Table t, Py_ssize_t seat, Zone source, list items, list places
    ) except -1:
        """Of some equal copies, the place of the one whose id tells least. The first is usual."""
        cdef Zone target = source if self.way.targets is None else self.way.targets[seat]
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
        cdef Zone target = source if self.way.targets is None else self.way.targets[seat]
        # What everyone has heard named, they also see, or their samples would not agree with it.
        seen = t._known.sight[source.number] | t._known.sight[target.number]
        cdef bint shown = heard and not seen >> t.layout.players & 1
        if self.way.targets is None:
            if shown:
                t.show(items[0], source)
        elif shown or self.at is not None:
            for item in items:
                t.move(item, source, target, at=self.at, shown=shown)
        else:
            t.move_all(source, target, items)
        return 0


cdef Py_ssize_t arity(function) except -1:
    if type(function) is FUNCTION and not hasattr(function, "__wrapped__"):
        return function.__code__.co_argcount - len(function.__defaults__ or ())
    return needed(function)


cdef object called(function, Table t, Py_ssize_t seat):
    return function(t, seat) if arity(function) == 2 else function(t)


cpdef str name_of(Table t, zone):
    """A t.pick takes a zone by its name, or as itself."""
    return zone if zone is None or type(zone) is str else t.identify(zone).name


cdef inline Taking taking_for(decision, Table t):
    if t.at is None:
        return fixed_taking(decision, t)
    if t.at.asking.of_a_rule and type(t.at.decision) is type(decision):
        return <Taking>t.at.taking if t.at.taking is not None else taking_of_a_wait(decision, t)
    if t.at.decision is not decision:
        return fixed_taking(decision, t)
    if t.at.taking is None:
        t.at.taking = fixed_taking(decision, t)
    return <Taking>t.at.taking


cdef Taking fixed_taking(decision, Table t):
    found = t._engine.takings.get(decision)
    return <Taking>found if found is not None else first_taking(decision, t)


cdef Taking first_taking(decision, Table t):
    cdef Taking taking = Taking.__new__(Taking)
    if hasattr(decision, "_is_a_pick"):
        program, path = t._engine.program, decision.recipe[0]
        node = program.nodes[path]
        for_all = program.sites[path].kind_name == "all"
        # For one seat, a step of the node's own clears the rest, after any follow-ups.
        way = Passage(decision, t, node._source, node._to, node._rest if for_all else None)
        taking.pick(way, node._keywords)
        taking.node, taking.path = None if for_all else node, path
    else:
        taking.choose(decision, t)
    if len(t._engine.takings) < MOST_KEPT * len(t._engine.askings):
        t._engine.takings[decision] = taking
    return taking


cdef Taking taking_of_a_wait(decision, Table t):
    cdef tuple keywords = t.arguments()
    cdef Taking taking = Taking.__new__(Taking)
    source, target = name_of(t, keywords[0]), name_of(t, keywords[1])
    key = type(decision), source, target
    way = t._engine.takings.get(key)
    if way is None:
        way = t._engine.takings[key] = Passage(decision, t, source, target, None)
    taking.pick(<Passage>way, keywords)
    if not taking.has_functions():  # one could refer to the table, which would then never be freed
        t.at.taking = taking
    return taking


cdef inline dict open_prices(decision, Table t, Py_ssize_t seat):
    """Nothing changes while a sealed question is open, so each price is asked for only once."""
    if t.at is None or t.at.decision is not decision:
        return {}
    if t.at.prices is None:
        t.at.prices = [{} for _ in t.seats]
    return t.at.prices[seat]


def asks(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    return taking.available(t, seat) > 0 and taking.bounds(t, seat)[1] != 0


cdef Py_ssize_t still_wanted(Taking taking, decision, Table t, Py_ssize_t seat) except -1:
    left = getattr(decision, "left", None)
    if left is None:
        return taking.bounds(t, seat)[1]
    return left if left > 0 else UNLIMITED


def asks_to_pick(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    cdef Py_ssize_t wanted = still_wanted(taking, decision, t, seat)
    if taking.until is not None and called(taking.until, t, seat):
        return False
    cdef Zone zone
    cdef bint public = True
    for zone in <tuple>taking.way.sources[seat]:
        if not zone.top_shown:
            if not t._known.sight[zone.number] >> seat & 1 and zone.size(t.state):
                raise RulesError(
                    f"{type(decision).__name__}: seat {seat} cannot see {zone.name} to pick from it"
                )
            public &= t._known.sight[zone.number] >> t.layout.players & 1
    for zone in <tuple>taking.way.sources[seat] if wanted else ():
        for item in taking.reachable(t, seat, zone):
            if not public or taking.permits(t, seat, item, bit_of(taking.way.pool, item)):
                return True
    return False


def open_options(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    cdef list offer = []
    cdef Zone zone
    for zone in <tuple>taking.way.sources[seat]:
        taking.offer(offer, t, seat, taking.reachable(t, seat, zone), None, 0)
    if taking.optional or not offer:
        offer.append(DECLINE if decision.left is None else STOP)
    return offer


def take_openly(decision, Table t not None, Py_ssize_t seat, action):
    if type(action) is STOPPING:
        return
    cdef Taking taking = taking_for(decision, t)
    cdef Py_ssize_t i, left = still_wanted(taking, decision, t, seat) - 1
    cdef int bit
    cdef list items, places
    cdef Zone zone
    if left and taking.way.targets is None:
        raise RulesError("to pick several in the open, say where they go with to=")
    action = taking.own_action(action)
    for zone in reversed(<tuple>taking.way.sources[seat]):
        items = taking.reachable(t, seat, zone)
        places = []
        for i in range(len(items) - 1, -1, -1):
            bit = bit_of(taking.way.pool, items[i])
            if taking.way.picks[bit] is action and taking.permits(t, seat, items[i], bit):
                places.append(i)
                if zone.row < 0:  # of a face-up zone's copies, the newest goes
                    break
        if places:
            items = [items[places[t.choose_copy(zone, [items[j] for j in places], True)]]]
            taking.carry(t, seat, zone, items, True)
            taking.follow_up(t, seat, items)
            if left:
                t.ask_again(replace(decision, left=left if left < UNLIMITED - 1 else -1))
            return
    raise RulesError(f"{type(decision).__name__}: where= no longer allows what it just offered")


def how_many(decision, Table t not None, Py_ssize_t seat):
    cdef Taking taking = taking_for(decision, t)
    least, most = taking.bounds(t, seat)
    held = taking.available(t, seat)
    return min(least, held), min(most, held)


def allows(decision, Table t not None, Py_ssize_t seat, item):
    cdef Taking taking = taking_for(decision, t)
    return taking.permits(t, seat, item, bit_of(taking.way.pool, item))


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
    cdef list offer = []
    taking.offer(offer, t, seat, left, prices, spare)
    if taking.may_stop and (len(taken) >= taking.bounds(t, seat)[0] or not offer):
        offer.append(STOP)
    return offer


def complete(decision, Table t not None, Py_ssize_t seat, tuple answer not None):
    cdef Taking taking = taking_for(decision, t)
    cdef Py_ssize_t picks = 0
    if type(answer[-1]) is STOPPING:
        return True
    for action in answer:
        picks += type(action) is taking.way.picking
    if picks == taking.bounds(t, seat)[1] or picks == taking.available(t, seat):
        return True
    # With no `done` to say, an answer also ends when nothing more can be chosen.
    if taking.may_stop or not taking.is_choosy():
        return False
    return not options(decision, t, seat)


def resolve(decision, Table t not None, Py_ssize_t seat, answer):
    cdef Taking taking = taking_for(decision, t)
    cdef Zone source = taking.way.sources[seat][0]
    cdef list left = taking.items(t, seat)
    cdef list taken = taking.take(t, seat, left, True)
    if taking.pays:
        decision.pay(t, seat, taking.cost(t, seat, taken, {}))
    if t.as_format_1 and taking.ready_made:
        taken.sort(key=taking.items(t, seat).index)
    elif t.as_format_1 or not taking.keeps_order:
        taken = all_but(taking.items(t, seat), left)
    taking.carry(t, seat, source, taken, False)
    if taking.way.rests is not None:
        t.move_all(source, taking.way.rests[seat])
    if taking.ready_made:
        taking.follow_up(t, seat, taken)
        if not taken and taking.node is not None:
            t.mark_passed()  # as an open pick of nothing does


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


def refusal(decision, Table t not None, Py_ssize_t seat, action):
    cdef Taking taking = taking_for(decision, t)
    cdef list left = taking.items(t, seat)
    if type(action) is not taking.way.picking:
        return None
    taking.take(t, seat, left, False)
    for i in taking.copies(t, seat, taking.own_action(action), left, True):
        if taking.permits(t, seat, left[i], bit_of(taking.way.pool, left[i])):
            return Text("it costs too much")
        return Text("it cannot be chosen here")
    title = title_or_word(t.game, getattr(action, taking.way.field), taking.way.pool.name)
    return Text("there is no {item} to choose", item=title)
