# Exposes an object field of the table as a slot. A property made by Cython costs a call at each
# read, while the interpreter reads a slot inline. That saves 4% of the instructions in a random
# game of either bundled kind.

from cpython.object cimport Py_TYPE, PyObject, PyTypeObject


cdef extern from "structmember.h":
    ctypedef struct PyMemberDef:
        const char* name
        int type
        Py_ssize_t offset
        int flags

    enum:
        T_OBJECT_EX
        READONLY

    object PyDescr_NewMember(PyTypeObject* owner, PyMemberDef* member)


class Slots:
    """A base that holds the descriptors, since a compiled class takes no new attributes."""

    __slots__ = ()


cdef int expose_as_slot(PyMemberDef* slot, const char* name, sample, value) except -1:
    """The field is found by the `value` that it has in `sample`. `slot` must live for ever."""
    cdef PyObject** fields = <PyObject**><PyObject*>sample
    cdef Py_ssize_t i = 0
    while fields[i] != <PyObject*>value:
        i += 1
    slot.name, slot.type, slot.flags = name, T_OBJECT_EX, READONLY
    slot.offset = i * sizeof(PyObject*)
    setattr(Slots, name.decode(), PyDescr_NewMember(Py_TYPE(sample), slot))
    return 0
