# Makes public classes that are as quick as their compiled bases, with CPython's stable API alone.
# Part of _cells.pyx.

cdef extern from "Python.h":
    ctypedef struct PyMethodDef:
        const char* ml_name

    ctypedef struct PyType_Slot:
        int slot
        void* pfunc

    ctypedef struct PyType_Spec:
        const char* name
        int basicsize
        int itemsize
        unsigned int flags
        PyType_Slot* slots

    enum:
        Py_tp_alloc, Py_tp_dealloc, Py_tp_methods, Py_tp_new, Py_TPFLAGS_DEFAULT

    object PyDescr_NewMethod(PyTypeObject* owner, PyMethodDef* method)
    object PyType_FromSpecWithBases(PyType_Spec* spec, tuple bases)
    object PyType_GenericNew(PyTypeObject* cls, args, kwargs)
    void* PyType_GetSlot(PyTypeObject* cls, int slot)


def own_methods(type cls):
    """Make its base's methods the class's own: CPython's quick calls need the exact type."""
    base = cls.__base__
    cdef PyMethodDef* method = <PyMethodDef*>PyType_GetSlot(<PyTypeObject*>base, Py_tp_methods)
    while method.ml_name:
        name = method.ml_name.decode("ascii")
        if not name.startswith("_"):  # assigning to an operator would slow it down
            setattr(cls, name, PyDescr_NewMethod(<PyTypeObject*>cls, method))
        method += 1
    return cls


def set_class(type fields):
    """The class that is both an AnySet and this dataclass.

    A `class` statement would double the cost of a set: it would involve the garbage collector,
    and pass by AnySet's list of spare objects.
    """
    cdef bytes name = f"{__name__}.{fields.__name__}".encode()
    cdef PyType_Slot[4] slots = [
        PyType_Slot(Py_tp_new, <void*>PyType_GenericNew),
        PyType_Slot(Py_tp_alloc, <void*>allocate_set),
        PyType_Slot(Py_tp_dealloc, <void*>free_set),
        PyType_Slot(0, NULL),
    ]
    cdef PyType_Spec spec = PyType_Spec(name, 0, 0, Py_TPFLAGS_DEFAULT, &slots[0])
    record = dataclass(fields, init=False, repr=False, eq=False)
    cls = PyType_FromSpecWithBases(&spec, (AnySet, record))
    cls.__doc__ = fields.__doc__
    return own_methods(cls)


cdef AnySet allocate_set(type cls, Py_ssize_t items):
    """A whole, empty set, for msgspec to give its rows to."""
    cdef AnySet cells = bare_set(cls)
    cells.awaits_rows = True
    return cells


cdef void free_set(PyObject* cells) noexcept:
    """Undo `new_set`."""
    cdef PyTypeObject* cls = cells.ob_type
    if (<AnySet>cells).bits != (<AnySet>cells).small:
        PyMem_Free((<AnySet>cells).bits)
    Py_SET_TYPE(cells, <PyTypeObject*>AnySet)
    (<PyTypeObject*>AnySet).tp_dealloc(cells)
    Py_XDECREF(<PyObject*>cls)
