# cython: auto_pickle=False
"""Copiers, one per kind of container; `shapes.copier_for` assembles them from annotations."""

cimport cython
from cpython.list cimport PyList_GET_SIZE, PyList_GetSlice

from boardcore.errors import RulesError


cdef class Copier:
    cdef object copy(self, value):
        raise NotImplementedError

    cdef object refuse(self, value):
        raise RulesError(f"{self.where} holds a {type(value).__name__}, against its annotation")

    def __call__(self, value):
        return self.copy(value)


@cython.final
cdef class ListCopier(Copier):
    cdef Copier entries

    def __cinit__(self, str where, Copier entries):
        self.where = where
        self.entries = entries

    cdef object copy(self, value):
        if type(value) is not list:
            return self.refuse(value)
        if self.entries is None:
            return PyList_GetSlice(value, 0, PyList_GET_SIZE(value))
        return [self.entries.copy(entry) for entry in <list>value]


@cython.final
cdef class DictCopier(Copier):
    cdef Copier values

    def __cinit__(self, str where, Copier values):
        self.where = where
        self.values = values

    cdef object copy(self, value):
        if type(value) is not dict:
            return self.refuse(value)
        if self.values is None:
            return (<dict>value).copy()
        return {key: self.values.copy(entry) for key, entry in (<dict>value).items()}


@cython.final
cdef class StructCopier(Copier):
    cdef object cls
    cdef object shallow
    cdef tuple names
    cdef tuple copiers

    def __cinit__(self, str where, cls, dict fields not None):
        self.where = where
        self.cls = cls
        self.shallow = cls.__copy__
        self.names = tuple(fields)
        self.copiers = tuple([<Copier?>copier for copier in fields.values()])

    cdef object copy(self, value):
        cdef Py_ssize_t i
        if type(value) is not self.cls:
            return self.refuse(value)
        twin = self.shallow(value)
        for i in range(len(self.names)):
            name = self.names[i]
            setattr(twin, name, (<Copier>self.copiers[i]).copy(getattr(value, name)))
        return twin


@cython.final
cdef class UnionCopier(Copier):
    cdef dict members

    def __cinit__(self, str where, dict members not None):
        self.where = where
        self.members = members

    cdef object copy(self, value):
        cdef Copier copier = self.members.get(type(value))
        return value if copier is None else copier.copy(value)
