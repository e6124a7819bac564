cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from boardcore.engine.waiting.pauses cimport Pause

cdef enum SiteKind:
    GROUP
    CALL
    CALL_WITH_SEAT
    ASK
    ASK_ALL

cdef enum Rotation:
    BY_NODE  # ask the node's own again()
    ONCE
    ONCE_EACH
    FOR_EVER
    UNTIL_ALL_OUT
    UNTIL_QUIET_LAP


@cython.final
cdef class Asking:
    cdef readonly bint sealed
    cdef bint plays_itself
    cdef bint applies  # whether it does anything with an answer, which a rule may do in its place
    cdef bint of_a_rule  # whether its options and words are the arguments of a wait
    cdef readonly dict handlers
    cdef readonly tuple free
    # The decision's methods, looked up once. `asks` is None if it asks everybody.
    cdef object asks, options, apply, complete, resolve, conclude
    cdef tuple free_options
    cdef object bare  # the decision with no arguments, once it has been asked so


@cython.final
cdef class Site:
    cdef readonly str path
    cdef readonly str name
    cdef readonly object step
    cdef readonly tuple children
    cdef readonly object order
    cdef readonly bint sets_seat
    cdef bint drops_passers
    cdef readonly str title_once_noted  # its title while its frame has data
    cdef readonly bint effect  # whether it is the root of an Effect
    cdef readonly bint fleeting  # whether it only holds a function that t.then has queued
    cdef readonly bint queued  # whether only a rule starts it, or something that it lies in
    cdef readonly str title
    cdef readonly bint counted
    cdef readonly str kind_name
    cdef SiteKind kind
    cdef Rotation rotation
    cdef object until
    cdef object began
    cdef Asking asking


@cython.final
@cython.no_gc
cdef class Frame:
    cdef readonly Site _site
    cdef readonly Py_ssize_t _child
    cdef readonly Py_ssize_t count
    cdef readonly bint passed
    cdef public object seat
    cdef public tuple waiting
    cdef object kept  # its `data`
    cdef public object _started  # an effect's event, which has its data

    cdef Frame copy(self)


@cython.final
@cython.no_gc
cdef class Question:
    cdef readonly Site site  # None for a follow-up
    cdef readonly object decision  # None if it only keeps a rule's place in the queue
    cdef readonly tuple asked
    cdef readonly tuple waiting
    cdef readonly tuple answers  # by seat; None unless the question is sealed and open
    cdef readonly Asking asking
    cdef list prices  # by seat and item, as far as a Choose has asked; a copy starts without
    cdef bint together  # whether the answers are sealed until all are in
    cdef readonly Pause rule  # what waits for the answer, if anything does
    cdef readonly object reply  # what that rule is to be told; for a pick, the items so far
    cdef readonly int turn  # that rule's seat, or -1
    cdef readonly bint first  # whether that rule is a step that has had no answer yet

    cdef Question copy(self)


cdef bint take_turn(Rotation rotation, order, until, t, Frame frame) except -1
cdef Frame new_frame(Site site, seat)
cdef Question new_question(Site site, decision, Asking asking, tuple asked)


# Frames hold tuples, which clones can share. These change one without going through a list.

cdef inline tuple with_entry(tuple old, Py_ssize_t at, entry):
    """A copy with one entry replaced or, just past the end, added."""
    cdef Py_ssize_t i, size = max(len(old), at + 1)
    cdef tuple made = PyTuple_New(size)
    for i in range(size):
        value = entry if i == at else old[i]
        Py_INCREF(value)
        PyTuple_SET_ITEM(made, i, value)
    return made


cdef inline tuple without(tuple seats, int seat):
    cdef Py_ssize_t i = 0
    for other in seats:
        i += <int>other != seat
    cdef tuple made = PyTuple_New(i)
    i = 0
    for other in seats:
        if <int>other != seat:
            Py_INCREF(other)
            PyTuple_SET_ITEM(made, i, other)
            i += 1
    return made
