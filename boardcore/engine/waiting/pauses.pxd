cimport cython


@cython.final
cdef class Point:
    cdef readonly object rule
    cdef readonly object stop  # None for the rule's start
    cdef readonly tuple names
    cdef readonly bint keeps_reply
    cdef readonly bint asks_all
    cdef bint may_lapse  # whether it has only_if=
    cdef public bint sees_first  # whether only its argument's value says if it asks a Decision
    cdef public object decision  # what it asks with options of its own, and how
    cdef public object asking
    cdef public object function  # the rule from here on, once compiled
    cdef public object arguments
    cdef dict keywords  # the function that evaluates each, once compiled


@cython.final
@cython.no_gc
cdef class Pause:
    cdef readonly Point point
    cdef readonly tuple values
    cdef readonly Pause inner
    cdef bint changes  # whether it, or a pause inside it, holds anything that can change


@cython.final
cdef class Holdables:
    cdef readonly dict objects
    cdef readonly set classes
    cdef dict frozen  # for each of the classes that has been found to be a Struct, whether it is

    cdef bint changes(self, value, int depth) except -1
    cdef bint check(self, Point point, str name, value) except -1
    cdef Pause pause(self, Point point, tuple values, Pause inner)
    cdef Pause copied(self, Pause pause, list pairs)
    cdef object twin(self, value, list pairs)


cdef Pause innermost(Pause pause)
cdef object called(function, t, Pause pause, bint resumes, reply)
