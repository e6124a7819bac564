# cython: auto_pickle=False, binding=False
"""Where a rule waits, and what it holds meanwhile.

It holds the very objects, as a coroutine would. A clone shares those that never change, follows
each part of the state into its own state, and copies the rest.
"""

cimport cython
from cpython.list cimport PyList_GET_ITEM
from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM

from collections import Counter
from enum import Enum

from msgspec import Struct
from msgspec.structs import astuple, force_setattr

from boardcore.engine.moves.offers import Actions, Each
from boardcore.engine.schema.boards import OFFERS, SETS
from boardcore.engine.unknowns import Unknown
from boardcore.errors import RulesError
from boardcore.grid import CellMap, TileMap, TileRegion

cdef extern from "Python.h":
    object PyObject_Vectorcall(object function, PyObject** given, size_t count, PyObject* names)

cdef enum:
    MAX_DEPTH = 30
    MOST_UNPACKED = 16


class Unset(Enum):
    UNSET = "unset"


UNSET = Unset.UNSET
"""Stands for a local that has no value yet."""

cdef frozenset FIXED = frozenset([float, range, CellMap, TileMap, TileRegion, *SETS])
cdef object STRUCT = Struct, ASTUPLE = astuple, COUNTER = Counter


class Unholdable(Exception):
    pass


@cython.final
cdef class Point:
    """One wait of one rule in one loaded game, or the start of that rule."""

    def __cinit__(self, rule, stop, tuple names not None):
        self.rule, self.stop, self.names = rule, stop, names
        self.keeps_reply = stop is not None and stop.wait.keeps_reply
        self.asks_all = stop is not None and stop.wait.question == "ask_all"
        self.keywords = {}
        if stop is not None and stop.wait.question:
            self.may_lapse = "only_if" in [each.arg for each in stop.wait.value.keywords]


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class Pause:
    """A rule at a point, with a value for each of the point's names. `inner` is what it awaits."""

    def chain(self):
        """Itself, and each pause inside it."""
        cdef list found = []
        while self is not None:
            found.append(self)
            self = self.inner
        return found


cdef Pause innermost(Pause pause):
    while pause.inner is not None:
        pause = pause.inner
    return pause


cdef object called(function, t, Pause pause, bint resumes, reply):
    """`function(t, *values)` or, if it resumes the rule, `function(t, inner, reply, *values)`.

    This runs several times a question, so it is spared the making of a tuple.
    """
    cdef PyObject* given[MOST_UNPACKED]
    cdef Py_ssize_t i, start = 3 if resumes else 1, count = len(pause.values)
    if start + count > MOST_UNPACKED:
        return function(*(t, pause.inner, reply)[:start], *pause.values)
    given[0], given[1], given[2] = <PyObject*>t, <PyObject*>pause.inner, <PyObject*>reply
    for i in range(count):
        given[start + i] = PyTuple_GET_ITEM(pause.values, i)
    return PyObject_Vectorcall(function, given, start + count, NULL)


cdef inline Pause new_pause(Point point, tuple values, Pause inner, bint changes):
    cdef Pause pause = Pause.__new__(Pause)
    pause.point, pause.values, pause.inner, pause.changes = point, values, inner, changes
    return pause


cdef inline bint is_plain(value) noexcept:
    return type(value) is int or type(value) is str or value is None or type(value) is bool


@cython.final
cdef class Holdables:
    """What one game's rules may hold: `objects` are its own, by id, and `classes` its Structs."""

    def __cinit__(self, dict objects not None, set classes not None):
        self.objects, self.classes, self.frozen = objects, classes, {}

    cdef bint changes(self, value, int depth) except -1:
        """Whether a value can change. It raises `Unholdable` for one that no save could keep."""
        cdef bint found = False
        kind = type(value)
        if is_plain(value) or kind in FIXED:
            return False
        if depth > MAX_DEPTH:
            raise Unholdable(value)
        if kind is not tuple and id(value) in self.objects:
            return False
        frozen = self.frozen.get(kind)
        if frozen is False:
            return True
        if frozen:
            entries = ASTUPLE(value)
        elif kind is tuple or kind is frozenset:
            entries = value
        elif kind is list or kind is set:
            entries, found = value, True
        elif kind is dict or kind is COUNTER:
            entries, found = (*value, *value.values()), True
        elif issubclass(kind, Unknown):
            return False
        elif kind not in self.classes:
            raise Unholdable(value)
        elif issubclass(kind, STRUCT):
            self.frozen[kind] = kind.__struct_config__.frozen
            return self.changes(value, depth)
        elif issubclass(kind, Enum):
            return False
        else:
            entries = value  # a NamedTuple
        for entry in entries:
            if not is_plain(entry):
                found |= self.changes(entry, depth + 1)
        return found

    cdef bint check(self, Point point, str name, value) except -1:
        """As `changes`, with an error that says where and what to do."""
        try:
            return self.changes(value, 0)
        except Unholdable as error:
            raise RulesError(point.rule.cannot_hold(point, name, *advice(*error.args))) from None

    cdef Pause pause(self, Point point, tuple values, Pause inner):
        cdef bint changes = inner is not None and inner.changes
        cdef Py_ssize_t i
        for i in range(len(values)):
            if not is_plain(values[i]) and values[i] is not UNSET:
                changes |= self.check(point, point.names[i], values[i])
        return new_pause(point, values, inner, changes)

    def paused(self, Point point not None, tuple values not None, Pause inner):
        return self.pause(point, values, inner)

    cdef Pause copied(self, Pause pause, list pairs):
        """`pairs` has each part of the state, and after it the same part of the copy."""
        if pause is None or not pause.changes:
            return pause
        cdef tuple values = tuple([
            value if is_plain(value) else self.twin(value, pairs) for value in pause.values
        ])
        return new_pause(pause.point, values, self.copied(pause.inner, pairs), True)

    cdef object twin(self, value, list pairs):
        cdef Py_ssize_t i
        kind = type(value)
        if is_plain(value) or kind in FIXED:
            return value
        for i in range(len(pairs) - 2, -1, -2):
            if PyList_GET_ITEM(pairs, i) == <PyObject*>value:
                return pairs[i + 1]
        if id(value) in self.objects:
            return value
        if kind is tuple:
            return tuple([self.twin(entry, pairs) for entry in <tuple>value])
        if issubclass(kind, tuple):
            return kind(*[self.twin(entry, pairs) for entry in value])
        if not (kind in (list, set, dict, COUNTER) or issubclass(kind, STRUCT)):
            return value
        made = value.__copy__() if issubclass(kind, STRUCT) else value.copy()
        pairs += value, made  # first, so that two names for one list stay so
        if kind is list:
            made[:] = [self.twin(entry, pairs) for entry in <list>value]
        elif kind is dict:
            for key, entry in (<dict>value).items():
                made[key] = self.twin(entry, pairs)
        elif issubclass(kind, STRUCT):
            for name, entry in zip(kind.__struct_fields__, ASTUPLE(value)):
                if not is_plain(entry):
                    force_setattr(made, name, self.twin(entry, pairs))
        return made


def advice(value):
    """What a value is, and what to do in place of holding it."""
    kind = type(value)
    if kind is Each or kind is Actions or kind in OFFERS:
        return "some options", "build them inside the call of t.ask, which evaluates them afresh"
    if kind.__name__ == "coroutine":
        value.close()  # or Python would warn as well
        return "the call of a rule", "await it where it is made"
    if callable(value):
        return "a function that was made in play", "define it in the module, or in the rule itself"
    if hasattr(value, "__next__"):
        return "an iterator", "make it a list"
    if kind in (list, tuple, dict):
        return f"a {kind.__name__} that is nested too deeply", "hold something simpler"
    return f"a {kind.__name__}", (
        "hold plain values, parts of the state or the game's own components, "
        "and make this again after the wait"
    )
