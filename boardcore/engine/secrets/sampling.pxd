from cpython.list cimport PyList_GET_ITEM, PyList_SET_ITEM
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF

from boardcore.engine.rng cimport Rng
from boardcore.engine.schema.pools cimport Pool
from boardcore.engine.secrets.knowledge cimport Knowledge


cdef int redeal_pool(Knowledge known, state, Pool pool, int viewer, Rng rng) except -1
cdef int reroll_values(Knowledge known, state, int viewer, Rng rng, game, view) except -1
cdef int forget_others(Knowledge known, state, int viewer) except -1


cdef inline void put_item(list items, Py_ssize_t place, item) noexcept:
    cdef PyObject* old = PyList_GET_ITEM(items, place)
    Py_INCREF(item)
    PyList_SET_ITEM(items, place, item)
    Py_XDECREF(old)
