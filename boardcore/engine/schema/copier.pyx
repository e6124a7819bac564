# cython: auto_pickle=False
"""Copiers, one per kind of container; `copying` assembles them from a form."""

cimport cython
from cpython.list cimport PyList_GET_SIZE, PyList_GetSlice
from cpython.object cimport PyObject, PyObject_TypeCheck, PyTypeObject
from cpython.ref cimport Py_INCREF, Py_XDECREF

from boardcore.support.slots cimport slot_offset

from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple, force_setattr

from boardcore.engine.schema.boards import SETS
from boardcore.errors import RulesError
from boardcore.grid import CellMap, EndlessSet, TileMap

cdef object STRUCT = Struct, ASTUPLE = astuple
cdef frozenset ON_BOARDS = frozenset([CellMap, EndlessSet, TileMap])  # Structs that never change
cdef tuple WHOLE = (str, bytes, Enum, *SETS)


cdef inline object paired(value, twin, list pairs):
    if pairs is not None:
        pairs.append(value)
        pairs.append(twin)
    return twin


cdef class Copier:
    cdef object copy(self, value, list pairs):
        """`pairs`, if there is such a list, gains each part that can change, and then its copy."""
        raise NotImplementedError

    cdef object refuse(self, value):
        raise RulesError(f"{self.where} holds a {type(value).__name__}, against its annotation")

    def __call__(self, value):
        return self.copy(value, None)


@cython.final
cdef class ListCopier(Copier):
    cdef Copier entries

    def __cinit__(self, str where, Copier entries):
        self.where = where
        self.entries = entries

    cdef object copy(self, value, list pairs):
        if type(value) is not list:
            return self.refuse(value)
        if self.entries is None:
            return paired(value, PyList_GetSlice(value, 0, PyList_GET_SIZE(value)), pairs)
        return paired(value, [self.entries.copy(entry, pairs) for entry in <list>value], pairs)


@cython.final
cdef class DictCopier(Copier):
    cdef Copier values

    def __cinit__(self, str where, Copier values):
        self.where = where
        self.values = values

    cdef object copy(self, value, list pairs):
        if type(value) is not dict:
            return self.refuse(value)
        if self.values is None:
            return paired(value, (<dict>value).copy(), pairs)
        twin = {key: self.values.copy(entry, pairs) for key, entry in (<dict>value).items()}
        return paired(value, twin, pairs)


@cython.final
cdef class StructCopier(Copier):
    cdef object cls
    cdef object shallow
    cdef tuple names
    cdef tuple copiers
    cdef tuple offsets  # of those fields' slots, which are several times as quick as their names

    def __cinit__(self, str where, cls, dict fields not None):
        self.where = where
        self.cls = cls
        self.shallow = cls.__copy__
        self.names = tuple(fields)
        self.copiers = tuple([<Copier?>copier for copier in fields.values()])
        self.offsets = tuple([slot_offset(cls, name) for name in fields])

    cdef object copy(self, value, list pairs):
        cdef Py_ssize_t i, offset
        cdef PyObject** slot
        cdef PyObject* shared
        if type(value) is not self.cls:
            return self.refuse(value)
        twin = self.shallow(value)
        for i in range(len(self.names)):
            offset = self.offsets[i] if type(twin) is self.cls else 0
            slot = <PyObject**>(<char*><PyObject*>twin + offset)
            if offset == 0 or slot[0] == NULL:
                name = self.names[i]
                setattr(twin, name, (<Copier>self.copiers[i]).copy(getattr(value, name), pairs))
            else:
                own = (<Copier>self.copiers[i]).copy(<object>slot[0], pairs)
                Py_INCREF(own)
                shared, slot[0] = slot[0], <PyObject*>own
                Py_XDECREF(shared)
        return paired(value, twin, pairs)


@cython.final
cdef class UnionCopier(Copier):
    cdef dict members

    def __cinit__(self, str where, dict members not None):
        self.where = where
        self.members = members

    cdef object copy(self, value, list pairs):
        cdef Copier copier = self.members.get(type(value))
        return value if copier is None else copier.copy(value, pairs)


@lru_cache(maxsize=1024)
def is_frozen(cls):
    return cls.__struct_config__.frozen


# The last frozen struct to be settled, and its fields. One class of action often follows itself.
cdef tuple last_frozen = (None, ())


cdef bint is_flat(value, tuple names) except -1:
    for name in names:
        field = getattr(value, name)
        if not (is_plain(field) or (type(field) is tuple and all_plain(field))):
            return False
    return True


cdef object settled(value):
    """The value as it is now, for good: a rule may have put a live list where a tuple belongs."""
    global last_frozen
    cdef Py_ssize_t i = 0
    if type(value) is last_frozen[0] and is_flat(value, last_frozen[1]):
        return value
    if is_plain(value) or (all_plain(value) if type(value) is tuple else type(value) in ON_BOARDS):
        return value
    if PyObject_TypeCheck(value, <PyTypeObject*>STRUCT):
        twin = value if is_frozen(type(value)) else value.__copy__()
        if twin is value:
            last_frozen = type(value), value.__struct_fields__
        for field in <tuple>ASTUPLE(value):
            if not is_plain(field) and (kept := settled(field)) is not field:
                twin = value.__copy__() if twin is value else twin
                force_setattr(twin, value.__struct_fields__[i], kept)
            i += 1
        return twin
    if type(value) is not tuple:
        if isinstance(value, WHOLE) or not isinstance(value, Iterable):
            return value
        if isinstance(value, Mapping):
            return {key: settled(entry) for key, entry in value.items()}
    cdef tuple entries = tuple([settled(entry) for entry in value])
    if isinstance(value, tuple) and all([a is b for a, b in zip(entries, value)]):
        return value
    return entries


cdef inline bint is_plain(value) noexcept:
    return type(value) is int or type(value) is str or value is None or type(value) is bool


cdef inline bint all_plain(tuple values) noexcept:
    for value in values:
        if not is_plain(value):
            return False
    return True
