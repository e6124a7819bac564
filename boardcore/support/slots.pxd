# Where an instance keeps a field, for loops that cannot afford to look it up by name.

from cpython.object cimport PyTypeObject


cdef extern from "structmember.h":
    ctypedef struct PyMemberDef:
        const char* name
        int type
        Py_ssize_t offset

    enum:
        Py_tp_members, T_OBJECT_EX

    void* PyType_GetSlot(PyTypeObject* cls, int slot)


cdef inline Py_ssize_t slot_offset(cls, str name) except -1:
    """The offset of the slot that holds this attribute, or 0 if it is anything else."""
    owner = getattr(getattr(cls, name), "__objclass__", None)
    if not isinstance(owner, type) or not issubclass(cls, owner):
        return 0
    cdef PyMemberDef* member = <PyMemberDef*>PyType_GetSlot(<PyTypeObject*>owner, Py_tp_members)
    while member and member.name:
        if member.type == T_OBJECT_EX and member.name.decode("utf-8") == name:
            return member.offset
        member += 1
    return 0
