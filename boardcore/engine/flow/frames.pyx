# cython: auto_pickle=False
"""The flow tree as the runner walks it, and the frames that mark a match's place in it."""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from boardcore.engine.schema.copier cimport settled
from boardcore.engine.waiting.pauses cimport Pause, innermost

from boardcore.engine.moves.decision import Decision, Sealed
from boardcore.engine.moves.events import Began
from boardcore.errors import RulesError
from boardcore.support.messages import quoted

KINDS = {"group": GROUP, "call": CALL, "call with seat": CALL_WITH_SEAT, "ask": ASK, "all": ASK_ALL}
ROTATIONS = {
    None: BY_NODE,
    "once": ONCE,
    "once each": ONCE_EACH,
    "for ever": FOR_EVER,
    "until all are out": UNTIL_ALL_OUT,
    "until a quiet lap": UNTIL_QUIET_LAP,
}


def datum(value, str refusal):
    """A value with no annotation must be what JSON gives back as it was."""
    value = settled(value)
    plain = value is None or type(value) is bool
    if not plain and not {*map(type, value if type(value) is tuple else [value])} <= {int, str}:
        raise RulesError(
            f"{refusal}{quoted(value)}: "
            "give an int, a str, a bool, None, or a tuple of ints and strs"
        )
    return value


@cython.final
cdef class Asking:
    def __cinit__(self, cls, dict handlers not None, tuple free not None):
        self.sealed = issubclass(cls, Sealed)
        self.plays_itself = cls.plays_itself is True
        self.asks = None if cls.asks is Decision.asks else cls.asks
        self.options, self.apply = cls.options, cls.apply
        self.applies = cls.apply is not Decision.apply
        self.of_a_rule, self.conclude = hasattr(cls, "_worded"), getattr(cls, "_conclude", None)
        if self.sealed:
            self.complete, self.resolve = cls.complete, cls.resolve
            self.applies |= cls.resolve is not Sealed.resolve
        self.free_options = tuple([extra.options for extra in free])
        self.handlers = handlers
        self.free = free


@cython.final
cdef class Site:
    def __cinit__(
        self, kind, path, name, step, *, tuple children not None=(), Asking asking=None,
        order=None, until=None, sets_seat=False, rotation=None, title=None, counted=False,
        drops_passers=False, effect=False, fleeting=False, title_once_noted=None,
    ):
        self.kind = KINDS[kind]
        self.kind_name = kind
        self.path, self.queued = path, path.startswith("@")
        self.name = name
        self.step = step
        self.children = children
        self.asking = asking
        self.order = order
        self.sets_seat = sets_seat
        self.drops_passers = drops_passers
        self.effect, self.fleeting = effect, fleeting
        self.until = until
        self.rotation = ROTATIONS[rotation]
        self.title, self.title_once_noted = title, title_once_noted
        self.began = Began(title)
        self.counted = counted

    def call_instead(self, function):
        self.step = function


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class Frame:
    """All that a running node remembers. It is copied, shown and saved with the match."""

    @property
    def data(self):
        """Whatever else the node must remember, which is public; at first None."""
        return self.kept

    @data.setter
    def data(self, value):
        self.kept = datum(value, "a frame's data cannot be ")

    cdef Frame copy(self):
        cdef Frame twin = new_frame(self._site, self.seat)
        twin.kept = self.kept
        twin._child = self._child
        twin.count = self.count
        twin.passed = self.passed
        twin.waiting = self.waiting
        twin._started = self._started
        return twin


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class Question:
    cdef Question copy(self):
        cdef Question twin = new_question(self.site, self.decision, self.asking, self.asked)
        twin.waiting = self.waiting
        twin.answers = self.answers
        if self.rule is not None:
            twin.rule, twin.reply, twin.together = self.rule, self.reply, self.together
            twin.turn, twin.first = self.turn, self.first
        return twin


cdef inline tuple rotated(tuple seats):
    """The first goes last. Slicing would make three tuples at every turn."""
    cdef Py_ssize_t i, size = len(seats)
    cdef tuple made = PyTuple_New(size)
    for i in range(size):
        seat = seats[i + 1 if i + 1 < size else 0]
        Py_INCREF(seat)
        PyTuple_SET_ITEM(made, i, seat)
    return made


cdef bint take_turn(Rotation rotation, order, until, t, Frame frame) except -1:
    """The `again` of the turn-order nodes: `frame.waiting` is the seats to come, in order."""
    cdef tuple waiting = frame.waiting
    cdef Py_ssize_t cut
    if frame.count == 0:
        waiting = t.seats if order is None else tuple(order(t))
    elif rotation == UNTIL_ALL_OUT and frame.passed:
        waiting = tuple([seat for seat in waiting if seat != frame.seat])
    elif rotation == ONCE_EACH or (rotation == UNTIL_QUIET_LAP and frame.passed):
        waiting = waiting[1:]
    elif rotation == UNTIL_QUIET_LAP:  # a play earns everybody another chance
        waiting = t.seats if order is None else tuple(order(t))
        cut = waiting.index(frame.seat) + 1 if frame.seat in waiting else 0
        waiting = waiting[cut:] + waiting[:cut]
    else:
        waiting = rotated(waiting)
    frame.waiting = waiting
    if not waiting or (until is not None and until(t)):
        return False
    frame.seat = waiting[0]
    return True


def next_turn(rotation, order, until, t, Frame frame not None):
    return take_turn(ROTATIONS[rotation], order, until, t, frame)


cdef Frame new_frame(Site site, seat):
    cdef Frame frame = Frame.__new__(Frame)
    frame._site = site
    frame.seat = seat
    frame.waiting = ()
    return frame


cdef Question new_question(Site site, decision, Asking asking, tuple asked):
    cdef Question question = Question.__new__(Question)
    question.site = site
    question.decision = decision
    question.asking = asking if site is None else site.asking
    question.asked = question.waiting = asked
    question.together = site is not None and site.kind == ASK_ALL
    return question


def make_frame(Site site not None, child, count, seat, tuple waiting not None, passed):
    cdef Frame frame = new_frame(site, seat)
    frame._child = child
    frame.count = count
    frame.waiting = waiting
    frame.passed = passed
    return frame


def make_question(
    Site site, decision, Asking asking, tuple asked not None, tuple waiting not None, tuple answers,
    Pause rule=None, reply=None, turn=None, bint first=False,
):
    cdef Question question = new_question(site, decision, asking, asked)
    question.waiting = waiting
    question.answers = answers
    question.rule, question.reply, question.first = rule, reply, first
    question.turn = -1 if turn is None else turn
    if rule is not None and decision is not None:
        question.together = innermost(rule).point.asks_all
    return question
