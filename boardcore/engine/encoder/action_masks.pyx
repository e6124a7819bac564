# cython: auto_pickle=False, binding=False, boundscheck=False, cdivision=True
"""Masks of legal action ids, filled from the offers' own factors and bitboards.

An id is its kind's start plus a term for each field, so each factor of `Action.each` gives a list
of terms, and the mask is set at every sum of them.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.number cimport PyNumber_Index
from libc.string cimport memset

from boardcore.engine.moves.offers cimport Actions, Each
from boardcore.engine.encoder.writers cimport ints, packed
from boardcore.grid._bits cimport Extent, lowest, word
from boardcore.grid._cells cimport AnyGrid, AnySet, is_set
from boardcore.grid._placements cimport MAX_FORMS, Placements

from boardcore.errors import IllegalAction, LoadError

cdef enum:
    MOST_KEPT = 65536  # actions, ids or groups that are remembered
    MOST_GRIDS = 64


@cython.final
cdef class FieldTerms:
    """The term of each value of one field. A value that the field cannot hold has -1."""

    cdef dict terms
    cdef object groups  # for a Several, which has too many values to list
    cdef int stride
    cdef dict tables  # by a grid's box and how many fields it fills: the term of each bit
    cdef AnyGrid grid  # the last one that was asked for, with its table
    cdef int width
    cdef bytes table

    def __cinit__(self, kind, name, int stride):
        self.groups, self.stride, self.tables = kind.groups.get(name), stride, {}
        self.terms = {value: n * stride for value, n in kind.positions.get(name, {}).items()}

    cdef int term(self, value) except -2:
        try:
            found = self.terms.get(value)
            if found is None and self.groups is not None:
                found = self.groups.position(value) * self.stride
                if len(self.terms) < MOST_KEPT:
                    self.terms[value] = found
        except (IllegalAction, TypeError):
            return -1
        return -1 if found is None else found


cdef bytes table_for(tuple fields, int first, int width, AnyGrid grid, bint spots):
    """The term of each cell of a grid, or of each spot, as it fills some fields."""
    cdef FieldTerms field = fields[first]
    cdef const Extent* box = &grid.layout
    cdef int shape = 2 * width + spots
    if field.grid is grid and field.width == shape:
        return field.table
    key = box.left, box.top, box.width, box.height, shape
    table = field.tables.get(key)
    if table is None:
        terms = []
        for turn in range(MAX_FORMS if spots else 1):
            for y in range(box.top, box.top + box.height):
                for x in range(box.left, box.left + box.width):
                    values = tuple([x, y, turn][:2 + spots])
                    parts = [
                        (<FieldTerms>fields[first + i]).term(value)
                        for i, value in enumerate(values if width > 1 else (values,))
                    ]
                    terms.append(-1 if -1 in parts else sum(parts))
        if len(field.tables) == MOST_GRIDS:
            field.tables.clear()
        table = field.tables[key] = packed(terms)
    field.grid, field.width, field.table = grid, shape, table
    return table


cdef inline int* list_bits(const word* bits, int words, const int* table, int* terms) noexcept:
    cdef int i
    cdef word rest
    for i in range(words):
        rest = bits[i]
        while rest:
            terms[0] = table[64 * i + lowest(rest)]
            terms += 1
            rest &= rest - 1
    return terms


cdef void set_sums(unsigned char* mask, const int* terms, int factors) noexcept:
    """`terms` holds each factor's count, followed by its terms."""
    cdef int i
    for i in range(1, terms[0] + 1):
        if factors == 1:
            mask[terms[i]] = 1
        else:
            set_sums(mask + terms[i], terms + terms[0] + 1, factors - 1)


@cython.final
cdef class ActionMasks:
    def __cinit__(self, game):
        self.game, self.codec = game, game._engine.codec
        if self.codec.size >= 2**31:
            raise LoadError(f"{game.name} has {self.codec.size:,} action ids: too many for a mask")
        self.size, self.kinds, self.ids, self.actions = self.codec.size, {}, {}, {}
        self.endless = frozenset([kind.cls for kind in self.codec.kinds if kind.endless])
        for cls, (kind, start) in self.codec.by_class.items():
            fields, stride = [], 1
            for name, values in reversed(kind.ranges.items()):
                fields.insert(0, FieldTerms(kind, name, stride))
                stride *= len(values)
            if tuple(kind.ranges) == cls.__struct_fields__ and not kind.endless:
                self.kinds[cls] = start, tuple(fields)

    def __reduce__(self):
        return ActionMasks, (self.game,)

    def __deepcopy__(self, memo):
        return self

    def mask(self, Actions legal not None, signed char[::1] out not None, at=None):
        if out.shape[0] != self.size:
            raise ValueError("the array is not of the mask's size")
        self.fill(legal, <unsigned char*>&out[0], at)

    def legal_ids(self, Actions legal not None, at=None):
        cdef bytearray mask
        cdef Py_ssize_t number = -1
        cdef list found = []
        if not legal.lazy or legal.size < self.size >> 12:  # quicker than a long, empty mask
            viewport_of = self.viewports(at)
            return sorted({self.id_of(action, viewport_of) for action in legal})
        mask = bytearray(self.size)
        self.fill(legal, mask, at)
        while (number := mask.find(1, number + 1)) >= 0:
            found.append(number)
        return found

    def from_id(self, number, at=None):
        try:
            number = PyNumber_Index(number)
        except TypeError:
            return self.codec.from_id(number)  # which says what is wrong
        return self.action(number, at) if 0 <= number < self.size else self.codec.from_id(number)

    cdef object viewports(self, at):
        return self.game._viewport_of(at) if self.endless else None

    cdef object action(self, Py_ssize_t number, at):
        action = self.actions.get(number)
        if action is None:
            action = self.codec.from_id(number, self.viewports(at))
            if len(self.actions) < MOST_KEPT and type(action) not in self.endless:
                self.actions[number] = action
        return action

    cdef Py_ssize_t id_of(self, action, viewport_of) except -1:
        if self.endless and type(action) in self.endless:
            return self.codec.to_id(action, viewport_of)
        try:
            number = self.ids.get(action)
        except TypeError:  # a field holds a list
            return self.codec.to_id(action)
        if number is None:
            number = self.codec.to_id(action)
            if len(self.ids) < MOST_KEPT:
                self.ids[action] = number
        return number

    cdef int fill(self, Actions legal, unsigned char* mask, at) except -1:
        viewport_of = self.viewports(at)
        memset(mask, 0, self.size)
        for part in legal.parts:
            if type(part) is not Each:
                mask[self.id_of(part, viewport_of)] = 1
            elif not self.fill_group(<Each>part, mask):
                for action in part:  # the codec says what is wrong with it
                    mask[self.id_of(action, viewport_of)] = 1
        return 0

    cdef bint fill_group(self, Each group, unsigned char* mask) except -1:
        """False, with nothing set, if some value is outside its field's range."""
        cdef tuple kind = self.kinds.get(group.action)
        if kind is None:
            return False
        cdef tuple fields = kind[1]
        cdef Py_ssize_t room = 0
        cdef int few[512]
        cdef int first = 0, width, turn, i
        cdef const Extent* box
        cdef Placements spots
        cdef bytes table
        for factor in group.factors:
            room += len(factor) + 1
        cdef int* terms = &few[0] if room <= 512 else <int*>PyMem_Malloc(room * sizeof(int))
        cdef int* end = terms
        cdef int* count
        if terms == NULL:
            raise MemoryError
        try:
            for factor in group.factors:
                count, end, width = end, end + 1, 1
                if type(factor) is Placements:
                    spots, width = <Placements>factor, 3 if group.spread else 1
                    box = &spots.grid.layout
                    table = table_for(fields, first, width, spots.grid, True)
                    for turn in range(spots.orientations):
                        end = list_bits(
                            spots.anchors + turn * box.stride, box.words,
                            ints(table) + turn * box.width * box.height, end,
                        )
                elif type(factor) is not tuple and is_set(factor):
                    width, box = 2 if group.spread else 1, &(<AnySet>factor).grid.layout
                    table = table_for(fields, first, width, (<AnySet>factor).grid, False)
                    end = list_bits((<AnySet>factor).bits, box.words, ints(table), end)
                else:
                    for value in factor:
                        end[0] = (<FieldTerms>fields[first]).term(value)
                        end += 1
                count[0] = end - count - 1
                first += width
            for i in range(end - terms):
                if terms[i] < 0:
                    return False
            set_sums(mask + <Py_ssize_t>kind[0], terms, len(group.factors))
            return True
        finally:
            if terms != few:
                PyMem_Free(terms)
