cimport cython
from libc.stdint cimport uint32_t

from .._bits cimport word
from ._cover cimport Cover

ctypedef uint32_t limb

cdef enum:
    DEAD_END = 0  # the node from which there is no path
    GOAL = 1

cdef struct DiagramLink:
    int option  # for a piece that is owed, the first of the `times` options that it stands for
    int child
    uint32_t times

cdef struct DiagramLinks:
    DiagramLink* items
    size_t size
    size_t room


@cython.final
@cython.no_gc
cdef class Diagram:
    cdef Cover cover
    cdef DiagramLinks links  # those of each node, after those of the node before
    cdef DiagramLinks pending  # those of the nodes that the search has yet to leave
    cdef int* ends  # by node: where its links end
    cdef size_t nodes, node_room
    cdef bint full
    cdef int root
    cdef limb* paths  # by node: how many lead on from it, lowest limb first
    cdef int limbs

    cdef void add_link(self, int option, int child, uint32_t times) noexcept nogil
    cdef int add_node(self, size_t links) noexcept nogil
    cdef int finish(self, int root) except -1
    cdef bint count_paths(self) noexcept nogil
