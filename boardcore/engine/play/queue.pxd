from boardcore.engine.flow.frames cimport Question, Site
from boardcore.engine.play.runner cimport Runner


cdef class Queue(Runner):
    cdef int add(self, step, seat) except -1
    cdef int start(self, Site site, seat, dict given) except -1
    cdef Question question_for(self, decision, tuple seats, bint together)
    cdef object settle(self, result)
    cdef object awaited(self, value)
    cdef object arguments(self)
    cdef int ask_again(self, decision) except -1
