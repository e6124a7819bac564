# cython: auto_pickle=False
"""Bases for a dict and a frozen set that rules read all the time.

A Python subclass of either built-in goes through a method call for `[]` and `in`, which takes
three times as long. Below these classes, it does not.
"""

from cpython.dict cimport PyDict_GetItemWithError
from cpython.object cimport PyObject
from cpython.set cimport PySet_Contains


cdef class QuickDict(dict):
    def __getitem__(self, key):
        cdef PyObject* found = PyDict_GetItemWithError(self, key)
        if found == NULL:
            raise KeyError(key)
        return <object>found


cdef class QuickSet(frozenset):
    def __contains__(self, item):
        return PySet_Contains(self, item)
