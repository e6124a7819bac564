# cython: auto_pickle=False, binding=False
"""Legal actions as a lazy sequence: an action object is made only when it is looked at."""

cimport cython

from collections.abc import Sequence
from sys import maxsize
from types import GenericAlias

from msgspec import Struct
from msgspec.structs import astuple

from boardcore.engine.schema.board_fields import takes_whole
from boardcore.engine.schema.boards import OFFERS
from boardcore.errors import RulesError
from boardcore.grid import CellSet, HexSet, Placements

cdef object CELLS = CellSet, HEXES = HexSet, SPOTS = Placements
# For each of a board's sets, the fields that a member fills if it is spread over several.
cdef dict WIDTHS = {cls: len(member.parts) or 1 for cls, member in OFFERS.items()}
cdef Py_ssize_t CELL_WIDTH = WIDTHS[CELLS], SPOT_WIDTH = WIDTHS[SPOTS]  # spared the look-up
cdef Py_ssize_t HEX_WIDTH = WIDTHS[HEXES]


cdef inline Py_ssize_t spread_over(factor) except -1:
    if type(factor) is tuple:
        return 1
    if type(factor) is CELLS:
        return CELL_WIDTH
    if type(factor) is HEXES:
        return HEX_WIDTH
    return SPOT_WIDTH if type(factor) is SPOTS else WIDTHS[type(factor)]


cdef inline object owned(factor):
    if type(factor) is CELLS or type(factor) is SPOTS or type(factor) is tuple:
        return factor
    if type(factor) is HEXES:
        return factor
    return factor if type(factor) is not list and type(factor) in WIDTHS else tuple(factor)


def each(action, first, second=None, /, *more):
    """Offer this action for every combination of `factors`, without making them all."""
    cdef Each group = Each.__new__(Each)
    cdef Py_ssize_t filled = 0, fields = len(<tuple?>action.__struct_fields__)
    group.action = action
    if fields == 1 and second is None and (type(first) is list or type(first) is tuple):
        group.factors = (tuple(first),)  # the commonest case, and so spared the rest
        group.size = len(<tuple>group.factors[0])
        return group
    if second is None:
        group.factors = (owned(first),)
    else:
        group.factors = tuple([owned(factor) for factor in (first, second) + more])
    group.size = 1
    for factor in group.factors:
        filled += spread_over(factor)
        with cython.overflowcheck(True):
            group.size = group.size * len(factor)
    group.spread = len(group.factors) != fields
    if filled != fields and (group.spread or not all_whole(action, group.factors)):
        raise RulesError(
            f"{action.__name__}.each() was given values for {filled} fields, "
            f"but the action has {fields}"
        )
    return group


# A question often offers one class for each of many shapes, so the last answer is kept.
cdef tuple last_asked = (None, ())


cdef bint all_whole(action, tuple factors) except -1:
    global last_asked
    cdef Py_ssize_t i
    cdef tuple asked = last_asked
    if asked[0] is not action:
        asked = last_asked = (action, takes_whole(action))
    cdef tuple whole = asked[1]
    for i in range(len(factors)):
        if spread_over(factors[i]) > 1 and not whole[i]:
            return False
    return True


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class Each:
    """One action for every combination of some values: what `Action.each` returns."""

    @classmethod
    def __class_getitem__(cls, action):
        return GenericAlias(cls, action)

    def __len__(self):
        return self.size

    def __iter__(self):
        cdef Py_ssize_t i
        for i in range(self.size):
            yield self.build(i)

    def __contains__(self, action):
        return self.holds(action)

    def __reduce__(self):
        return each, (self.action, *self.factors)

    cdef object build(self, Py_ssize_t position):
        cdef Py_ssize_t block = self.size
        if len(self.factors) == 1:  # by far the commonest, and so spared the arithmetic
            factor = self.factors[0]
            value = factor[position]
            if type(factor) is tuple or (not self.spread and type(factor) is not SPOTS):
                return self.action(value)
            if type(factor) is SPOTS and self.spread:
                return self.action(value.x, value.y, value.orientation)
        cdef list values = []
        for factor in self.factors:
            block //= len(factor)
            value = factor[position // block]
            position %= block
            if type(factor) is SPOTS:
                value = (value.x, value.y, value.orientation)
            if self.spread and spread_over(factor) > 1:
                values.extend(value)
            else:
                values.append(value)
        return self.action(*values)

    cdef list find(self, action):
        """Its positions: several only if a factor repeats a value."""
        cdef Py_ssize_t start = 0, width
        cdef list positions = [0]
        if not self.holds(action):
            return []
        cdef tuple values = astuple(action)
        for factor in self.factors:
            width = spread_over(factor) if self.spread else 1
            if type(factor) is tuple:
                found = [i for i, value in enumerate(factor) if value == values[start]]
            else:
                found = [factor.index(values[start] if width == 1 else values[start:start + width])]
            positions = [block * len(factor) + i for block in positions for i in found]
            start += width
        return positions

    cdef bint holds(self, action) except -1:
        cdef Py_ssize_t start = 0, width
        if type(action) is not self.action:
            return False
        cdef tuple values = astuple(action)
        for factor in self.factors:
            width = spread_over(factor) if self.spread else 1
            if (values[start] if width == 1 else values[start:start + width]) not in factor:
                return False
            start += width
        return True


cdef inline bint all_plain(list parts) noexcept:
    for part in parts:
        if type(part) is Each:
            return False
    return True


cdef Actions no_actions():
    return Actions.__new__(Actions)


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class Actions:
    """A seat's legal actions: lazy, in a fixed order, and unchanged by later moves."""

    def __cinit__(self):
        self.parts = []

    cdef int add(self, offered) except -1:
        if type(offered) is Each:
            return self.add_one(offered)
        if type(offered) is list and not self.parts and all_plain(offered):
            self.parts = (<list>offered)[:]  # one allocation, where appending takes several
            self.size = len(self.parts)
            return 0
        if type(offered) is not list and type(offered) is not tuple:
            if offered is None or isinstance(offered, Struct):
                raise RulesError("options() must return a list of actions, or yield them")
        for part in offered:
            self.add_one(part)
        return 0

    cdef int add_one(self, part) except -1:
        if type(part) is not Each:
            self.size += 1
        elif (<Each>part).size:
            with cython.overflowcheck(True):
                self.size = self.size + (<Each>part).size
            self.lazy = True
        else:
            return 0
        self.parts.append(part)
        return 0

    cdef bint holds(self, action) except -1:
        for part in self.parts:
            if (<Each>part).holds(action) if type(part) is Each else part == action:
                return True
        return False

    def __len__(self):
        return self.size

    def __contains__(self, action):
        return self.holds(action)

    def __getitem__(self, key):
        if type(key) is slice:
            return [self[i] for i in range(self.size)[key]]
        cdef Py_ssize_t position = key
        if position < 0:
            position += self.size
        if not 0 <= position < self.size:
            raise IndexError(f"action {key} of {self.size}")
        return self.at(position)

    cdef object at(self, Py_ssize_t position):
        # `last` lets play() recognise the action without checking it again.
        if not self.lazy:
            self.last = self.parts[position]
            return self.last
        for part in self.parts:
            if type(part) is not Each:
                if position == 0:
                    self.last = part
                    break
                position -= 1
            elif position < (<Each>part).size:
                self.last = (<Each>part).build(position)
                break
            else:
                position -= (<Each>part).size
        return self.last

    def __iter__(self):
        cdef Py_ssize_t i
        for part in self.parts:
            if type(part) is Each:
                for i in range((<Each>part).size):
                    self.last = (<Each>part).build(i)
                    yield self.last
            else:
                self.last = part
                yield part

    def __reversed__(self):
        return map(self.__getitem__, reversed(range(self.size)))

    def index(self, value, start=0, stop=maxsize):
        within = range(self.size)[start:stop]
        for position in self._positions(value):
            if position in within:
                return position
        raise ValueError(f"{value!r} is not among these actions")

    def _positions(self, action):
        start = 0
        for part in self.parts:
            if type(part) is Each:
                for position in (<Each>part).find(action):
                    yield start + position
                start += (<Each>part).size
            else:
                if part == action:
                    yield start
                start += 1

    def count(self, value):
        return sum([1 for _ in self._positions(value)])

    @property
    def groups(self):
        """The options as the rules gave them, so that an interface can see their structure."""
        return tuple(self.parts)

    def __eq__(self, other):
        if not isinstance(other, (Actions, list, tuple)):
            return NotImplemented
        if self.size != len(other):
            return False
        if type(other) is Actions and self.lazy and outline(self) == outline(other):
            return True
        for ours, theirs in zip(self, other):
            if ours != theirs:
                return False
        return True

    def __reduce__(self):
        return _listed, (self.parts,)

    def __repr__(self):
        shown = ", ".join([str(action) for action in self[:8]])
        return f"<{self.size} actions: {shown}{', ...' if self.size > 8 else ''}>"


cdef list outline(Actions actions):
    """Equal for two sequences that were offered alike, and cheap however long they are."""
    return [
        ((<Each>part).action, [tuple(factor) for factor in (<Each>part).factors])
        if type(part) is Each else part
        for part in actions.parts
    ]


def _listed(actions):
    cdef Actions result = no_actions()
    result.add(actions)
    return result


Sequence.register(Actions)
