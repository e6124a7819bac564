cimport cython

from boardcore.engine.flow.frames cimport Question
from boardcore.engine.play.table cimport Table
from boardcore.engine.encoder.writers cimport Buffer, Writer


@cython.final
cdef class Observer:
    cdef readonly object layout
    cdef Buffer buffer
    cdef tuple where, plane_where, sources  # a table for each viewer
    cdef int players, zones
    cdef Py_ssize_t count, plane_count, plane_size
    cdef Writer state, memory
    cdef list strays  # a writer for each endless grid
    cdef int seat_at, asked_at, passed_at, over_at, effect_seat_at, rule_seat_at
    cdef dict phases, counts, effects, answers, answer_fields, questions, waits

    # What `Game.planes` last gave, as sets and as an image, and what it had to go on.
    cdef dict own, fixed
    cdef bint has_own
    cdef dict reads
    cdef list painted
    cdef bytes image
    cdef int first_own
    cdef list key

    cdef int live(self, Table table, int viewer, char* planes, float* numbers) except -1
    cdef int begin(self, int viewer, char* planes, float* numbers) except -1
    cdef int look_at(self, state) except -1
    cdef int write_state(self, state) except -1
    cdef int flow(self, asked, passed, bint over, phase, answer, question) except -1
    cdef int effect(self, started) except -1
    cdef int message(self, tuple found, value) except -1
    cdef int waiting(self, Question question, state, list written) except -1
    cdef int follow(self, state) except -1
    cdef int repaint(self, planes) except -1
    cdef int check_size(self, Py_ssize_t size) except -1
