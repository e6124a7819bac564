# cython: auto_pickle=False
"""Works a viewer's `Worlds` out from the log, when a sample first needs them.

So moves cost nothing for it. The result stays on the log's last entry, and the next one goes on
from there.
"""

cimport cython

from boardcore.engine.play.log cimport EVENT, FENCE, MOVE, ON_TOP, UNTOLD, Entry, earlier
from boardcore.engine.schema.pools cimport Pool, Zone, bit_of
from boardcore.engine.secrets.order_memory cimport ALL, TOP
from boardcore.engine.secrets.world_dealing cimport WorldDealer

from boardcore.engine.moves.events import Disclosed, Revealed, RuledOut, Shown, Shuffled
from boardcore.engine.secrets.worlds import Untraceable, Worlds
from boardcore.errors import RulesError

cdef enum:
    MOST_KEPT = 8  # results along one line of play; a clone or an undo mostly finds one of those

cdef frozenset OF_A_ZONE = frozenset([Disclosed, Revealed, RuledOut, Shown, Shuffled])


cdef WorldDealer recollected(Entry last, Pool pool, state, int viewer):
    """None where the rows are enough, or must do."""
    cdef int unseen = 0
    for zone in pool.hidden:
        unseen += not (<Zone>zone).seen >> viewer & 1
    if unseen < 2 or last is None:
        return None
    key = pool, viewer
    if last.recalled is None or key not in last.recalled:
        result, older = LogReader(pool, state, viewer).read(last)
        for stale in older[MOST_KEPT:]:
            (<dict>stale).pop(key, None)
        last.recalled = last.recalled or {}
        last.recalled[key] = result, older[:MOST_KEPT]
    else:
        result = last.recalled[key][0]
    return result if type(result) is WorldDealer else None


@cython.final
cdef class LogReader:
    """Its result is a dealer; or what `untangled` gives, while that is enough; or None, if lost."""

    cdef Pool pool
    cdef int viewer
    cdef dict zones  # by name, those that the viewer does not see unless they are revealed
    cdef dict sizes  # theirs, as far back as it has read
    cdef object state, worlds
    cdef list arriving  # what has left its zone in moves that happen at once

    def __cinit__(self, Pool pool not None, state, int viewer):
        self.pool, self.state, self.viewer, self.arriving = pool, state, viewer, []
        self.zones = {zone.name: zone for zone in pool.hidden if not zone.seen >> viewer & 1}

    cdef tuple read(self, Entry last):
        """The result, and the dicts that keep those before it, newest first."""
        cdef list entries = []
        cdef tuple older = ()
        result = {}
        try:
            found = self.go_back(last, entries, True)
            if found is not None:
                result, older = found[self.pool, self.viewer]
                older = (found, *older)
            if result is None or not entries:
                return result, older
            if type(result) is WorldDealer:
                self.worlds = result.worlds.copy()
            elif (result := self.untangled(dict(result), entries)) is not None:
                return result, older
            else:
                self.go_back(last, entries := [], False)
                self.begin(self.sizes, entries)
            for entry in reversed(entries):
                if (<Entry>entry).kind == MOVE:
                    self.moved(entry)
                else:
                    self.told((<Entry>entry).payload)
        except (Untraceable, RulesError):  # the second if items have come or gone by hand
            return None, older
        return WorldDealer(self.worlds, self.pool), older

    cdef dict untangled(self, dict special, list entries):
        """Many games need no worlds, since what is known of one zone never mixes with another's.

        `special` has each zone that the viewer knows something of: True if that includes what it
        lacks. This gives it as the entries leave it, or None once the rows could be inexact.
        """
        cdef Entry entry
        cdef Zone target
        cdef bint copies = self.pool.has_alike or self.pool.repeats
        for entry in reversed(entries):
            if entry.kind == MOVE:
                saw, target = entry.seen >> self.viewer & 1, self.zones.get(entry.target)
                is_blind = entry.by_chance or entry.way == TOP
                if saw and copies and (target is not None or not is_blind):
                    return None
                if not saw and (entry.source in special or special.get(entry.target)):
                    return None
                if not saw and self.is_choosy(entry.source, entry.target):
                    return None
                if target is not None and saw:
                    special.setdefault(entry.target, False)
            elif type(entry.payload) is not Shuffled:
                if copies or type(entry.payload) is Disclosed:
                    return None
                name = entry.payload.zone
                special[name] = special.get(name) or type(entry.payload) is RuledOut
        return special

    cdef bint is_choosy(self, source, target) except -1:
        for name in source, target:
            if name not in self.zones or (<Zone>self.zones[name]).choosy:
                return True
        return False

    cdef dict go_back(self, Entry entry, list entries, bint to_a_result):
        """Gather what matters since an earlier result, and give the dict that has that.

        Or else go back to the last time that nothing was known: the opening, or when all the hidden
        items were shuffled together.
        """
        cdef dict sizes = {name: (<Zone>z).size(self.state) for name, z in self.zones.items()}
        cdef Py_ssize_t total = sum(sizes.values())
        cdef bint between_moves = True
        self.sizes, key = sizes, (self.pool, self.viewer)
        while entry is not None:
            if entry.kind == MOVE:
                between_moves = not entry.joined
            if total == 0 and between_moves:
                break
            if to_a_result and entry.recalled is not None and key in entry.recalled:
                return entry.recalled
            if entry.kind == FENCE and entry.number != self.viewer:
                raise Untraceable  # it is another seat's sample, in which this one has no past
            if entry.kind == MOVE and (entry.source in sizes or entry.target in sizes):
                entries.append(entry)
                if entry.source in sizes:
                    sizes[entry.source] += entry.number
                    total += entry.number
                if entry.target in sizes:
                    sizes[entry.target] -= entry.number
                    total -= entry.number
            elif entry.kind == EVENT and type(entry.payload) in OF_A_ZONE:
                name, is_shuffle = entry.payload.zone, type(entry.payload) is Shuffled
                if is_shuffle and sizes.get(name) == total:
                    break
                if name in sizes and (is_shuffle or entry.seen >> self.viewer & 1):
                    entries.append(entry)
            entry = earlier(entry)
        return None

    cdef int begin(self, dict sizes, list entries) except -1:
        cdef list hidden = [0] * len(self.pool.label_firsts)
        cdef Entry entry
        cdef Zone zone
        for zone in self.zones.values():
            for label in self.labels(zone.read(self.state)):
                hidden[label] += 1
        for entry in entries:
            if entry.kind == MOVE and (entry.source in sizes) != (entry.target in sizes):
                for label in self.labels(self.seen_items(entry)):
                    hidden[label] += 1 if entry.source in sizes else -1
        if min(hidden, default=0) < 0 or min(sizes.values()) < 0:
            raise Untraceable
        zones = {}
        for zone in self.zones.values():
            zones[zone.number] = sizes[zone.name], self.allowed(zone)
        # Loosened worlds could forget which copies the rows follow by their ids.
        self.worlds = Worlds(hidden, zones, may_loosen=not self.pool.has_alike)
        return 0

    cdef list labels(self, items):
        return [self.pool.label_numbers[bit_of(self.pool, item)] for item in items]

    cdef object set_of(self, items):
        return sum({<object>1 << label for label in self.labels(items)})

    cdef object allowed(self, Zone zone):
        if not zone.choosy:
            return -1
        if zone.allowed_labels is None:
            zone.allowed_labels = self.set_of(filter(zone.allows, self.pool.items))
        return zone.allowed_labels

    cdef tuple seen_items(self, Entry entry):
        if not entry.seen >> self.viewer & 1 or entry.payload is None:
            raise Untraceable
        return entry.payload

    cdef int moved(self, Entry entry) except -1:
        cdef Zone source = self.zones.get(entry.source), target = self.zones.get(entry.target)
        cdef bint saw = entry.seen >> self.viewer & 1 or source is None or target is None
        labels = self.labels(self.seen_items(entry)) if saw else None
        layers = ()
        if source is not None:
            layers = self.take(source, entry, labels)
        if target is not None:
            self.arriving.append((entry, target, labels, layers))
        if not entry.joined:
            for arrival in self.arriving:
                self.put(arrival[0], arrival[1], arrival[2], arrival[3])
            self.arriving = []
        return 0

    cdef tuple take(self, Zone zone, Entry entry, list labels):
        """The layers that leave unseen, in the order that they arrive."""
        cdef bint in_order = zone.ordered and entry.way in (TOP, ALL)
        worlds = self.worlds
        if entry.way == UNTOLD:
            worlds.shuffled(zone.number)
        if labels is None:
            layers = worlds.taken_unseen(zone.number, entry.number, from_top=in_order)
            return layers[::-1] if entry.way == TOP else layers
        by_chance = entry.by_chance or entry.way == TOP or entry.number == worlds.size(zone.number)
        for label in reversed(labels) if in_order and entry.way == ALL else labels:
            if in_order:
                worlds.seen_at(zone.number, worlds.size(zone.number) - 1, label)
            else:
                worlds.seen_leaving(zone.number, label, by_chance=by_chance)
        return ()

    cdef int put(self, Entry entry, Zone zone, list labels, tuple layers) except -1:
        worlds = self.worlds
        if labels is not None:
            layers = worlds.hidden_again(labels)
        elif zone.choosy:
            worlds.narrow(layers, self.allowed(zone))
        place = worlds.size(zone.number) if entry.at == ON_TOP else entry.at
        if not zone.ordered or entry.way == UNTOLD or not entry.placed >> self.viewer & 1:
            place = None
        worlds.put(zone.number, layers, place)
        return 0

    cdef int told(self, event) except -1:
        cdef Zone zone = self.zones[event.zone]
        cdef int number = zone.number
        worlds = self.worlds
        if type(event) is Shuffled:
            worlds.shuffled(number)
        elif type(event) is RuledOut:
            absent = set(event.items)
            others = [item for item in self.pool.items if item not in absent]
            worlds.narrow(worlds.stacks[number], self.set_of(others))
        elif type(event) is Disclosed:
            worlds.holds_one_of(number, self.set_of(event.items))
        elif zone.ordered and (type(event) is Revealed or event.places is not None):
            places = range(len(event.items)) if type(event) is Revealed else event.places
            for place, label in sorted(zip(places, self.labels(event.items)), reverse=True):
                worlds.seen_at(number, place, label)
                worlds.put(number, worlds.hidden_again([label]), place)
        else:
            labels = self.labels(event.items)
            whole = len(labels) == worlds.size(number)
            worlds.shuffled(number)
            for label in labels:
                worlds.seen_leaving(number, label, by_chance=whole)
            worlds.put(number, worlds.hidden_again(labels), None)
        return 0
