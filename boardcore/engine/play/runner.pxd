from boardcore.engine.flow.frames cimport Frame, Question
from boardcore.engine.moves.offers cimport Actions
from boardcore.engine.play.compiled cimport Engine
from boardcore.engine.play.goods cimport Trader
from boardcore.engine.waiting.pauses cimport Pause


cdef class Runner(Trader):
    cdef object game  # Python reads it through slots.pxi
    cdef readonly tuple seats
    cdef readonly Engine _engine
    cdef readonly list _stack
    cdef readonly object _result
    cdef Question at  # the open question, if any
    cdef tuple to_act
    cdef list pending
    cdef int in_turn  # the seat of the rule that is running, or -1
    cdef bint ending
    cdef bint fresh  # whether the running rule is a step of the flow that has had no answer yet
    cdef unsigned int steps[30]

    cdef int check_seat(self, seat) except -1
    cdef bint waits_for(self, int seat) except -1
    cdef str step_path(self)
    cdef Actions offered(self, int seat)
    cdef int offer_arguments(self, Actions actions, int seat) except -1
    cdef object keyword(self, str name)
    cdef object refusal(self, int seat, action, Actions legal)
    cdef int play(self, int seat, action) except -1
    cdef int carry_out(self, Question question, int seat, action, handler) except -1
    cdef int apply(self, method, decision, int seat, action) except -1
    cdef bint played_itself(self) except -1
    cdef bint seal(self, Question question, int seat, action) except -1
    cdef int resolve(self, Question question) except -1
    cdef int mark_passed(self) except -1
    cdef int run_on(self) except -1
    cdef int advance(self, Frame frame) except -1
    cdef bint open(self, Question question) except -1
    cdef int enqueue(self, entry) except -1
    cdef int ran(self, result) except -1
    cdef int line_up(self, Pause rule) except -1
    cdef int stopped(self, result) except -1
    cdef int answered(self, Question question, reply, bint at_once) except -1
    cdef Question in_line(self, Pause rule, reply)
    cdef Pause unstarted(self, coroutine)
    cdef object resumed(self, Pause pause, reply)
