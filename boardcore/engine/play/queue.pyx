# cython: auto_pickle=False, binding=False
"""The part of `Table` by which a rule queues steps, and waits for them.

The methods with an underscore are called by the functions that stand for an `async def`.
"""

from cpython.type cimport PyType_IsSubtype

from boardcore.engine.flow.frames cimport Asking, Frame, Question, Site, new_frame, new_question
from boardcore.engine.moves.offers cimport Actions, Each, no_actions
from boardcore.engine.play.runner cimport Runner
from boardcore.engine.schema.copier cimport settled
from boardcore.engine.waiting.pauses cimport Pause, Point, called, innermost

from itertools import islice
from types import CoroutineType, FunctionType, GeneratorType

from boardcore.engine.flow.effects import Effect
from boardcore.engine.flow.frames import datum
from boardcore.engine.flow.nodes import Node
from boardcore.engine.flow.trigger_order import queue_in_chosen_order
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Started
from boardcore.errors import RulesError
from boardcore.support.messages import one_of, quoted
from boardcore.support.reject_generators import check_result

cdef enum:
    MAX_UNDER_WAY = 2_000
    MAX_LAPS = 100_000

cdef object ACTION = Action, DECISION = Decision, COROUTINE = CoroutineType, FUNCTION = FunctionType
# What an awaited step gives in place of a result, when it has only queued something.
cdef Pause QUEUED = Pause.__new__(Pause)


cdef inline bint is_decision(step) except -1:
    return PyType_IsSubtype(<type>(step if isinstance(step, type) else type(step)), <type>DECISION)


cdef bint is_step(value) except -1:
    if isinstance(value, type):
        return issubclass(value, DECISION)
    return isinstance(value, (Decision, Node, CoroutineType)) or callable(value)


cdef tuple with_defaults(function, tuple given, Py_ssize_t wanted):
    """The arguments of a call that leaves some out; as they were, if that is a mistake."""
    cdef tuple defaults = function.__defaults__ or ()
    cdef Py_ssize_t missing = wanted - len(given)
    return given + defaults[len(defaults) - missing:] if missing <= len(defaults) else given


cdef tuple data_of(dict given):
    return tuple([
        (name, datum(value, f"an effect cannot be given {name}=")) for name, value in given.items()
    ])


cdef class Queue(Runner):
    def ask(self, seat, decision, *options, **keywords):
        """Put a question to a seat. Await it for the action chosen, which may be `PASS`."""
        if keywords or options or not is_step(decision):
            raise RulesError(
                "t.ask offers options only where an `async def` awaits it: "
                "in a plain function, give it one Decision or other step"
            )
        self.check_seat(seat)
        self.add(decision, seat)

    def ask_all(self, seats, /, *options, **keywords):
        """Ask several seats at once, and await their answers by seat."""
        raise RulesError("write `await t.ask_all(...)` in an `async def`, with the table named t")

    def pick(self, seat, source, *, optional=False, **keywords):
        """Ask a seat to pick from a zone, as `Pick` does."""
        raise RulesError("write `await t.pick(...)` in an `async def`, with the table named t")

    def run(self, effect, seat, /, **given):
        """Queue an `Effect`, the one of that name, or any other step, for a seat."""
        if not isinstance(effect, (str, Effect)):
            if given:
                raise RulesError(f"only an Effect can be given data, and {quoted(effect)} is none")
            self.check_seat(seat)
            self.add(effect, seat)
            return
        effects = self._engine.program.effects
        site = effects.get(effect)
        if site is None:
            name = getattr(effect, "name", effect)
            names = [each for each in effects if type(each) is str]
            raise self._engine.program.unknown(
                name,
                f"effect {quoted(name)}",
                "make it with Effect() when the game loads, and keep it in the game or in one of "
                f"its modules; {one_of(name, names)}",
            )
        self.start(site, seat, given)

    def then(self, *steps, seat=None):
        """Queue any steps, or calls of rules that wait, for `seat` or else for `t.seat`."""
        for step in steps:
            self.add(step, self.seat if seat is None else seat)

    def trigger(self, str moment not None, seat, /, **given):
        """Say that a moment has come for a seat, and queue each `When` that answers it."""
        self.check_seat(seat)
        program = self._engine.program
        answers = program.triggers.answers(self.state, moment, seat, given)
        if program.triggers.in_any_order:
            queue_in_chosen_order(self, answers, {**dict(data_of(given)), "by": seat})
            return
        for when, owner, item in answers:
            self.start(program.effects[when], owner, {**given, "by": seat, "this": item})

    cdef int add(self, step, seat) except -1:
        if is_decision(step):
            seats = self._engine.alone[self.check_seat(seat)]
            return self.enqueue(self.question_for(step, seats, False))
        if isinstance(step, Effect):
            self.run(step, seat)
            return 0
        if type(step) is COROUTINE:
            self.ran(step)
            (<Question>self.pending[-1]).turn = -1 if seat is None else self.check_seat(seat)
            (<Question>self.pending[-1]).first = False
            return 0
        cdef Site site = self._engine.program.queued(step)
        if seat is not None or site.children[0].kind_name != "call":
            self.check_seat(seat)
        return self.enqueue(new_frame(site, seat))

    cdef int start(self, Site site, seat, dict given) except -1:
        self.check_seat(seat)
        if len(self._stack) + len(self.pending or ()) > MAX_UNDER_WAY:
            raise RulesError(
                f"the effect {site.name!r} runs away ({site.step._declared_at}): "
                f"over {MAX_UNDER_WAY:,} steps are under way or waiting"
            )
        cdef Frame frame = new_frame(site, seat)
        frame._started = Started(site.name, seat, data_of(given))
        return self.enqueue(frame)

    cdef Question question_for(self, decision, tuple seats, bint together):
        kind = decision if isinstance(decision, type) else type(decision)
        cdef Asking asking = self._engine.askings.get(kind)
        if asking is None or asking.of_a_rule:
            remedy = f"list its class in {type(self.game).__name__}.follow_ups"
            raise self._engine.program.unknown(kind, f"follow-up {kind.__name__}", remedy)
        if decision is not kind:
            decision = settled(decision)
        elif (decision := asking.bare) is None:
            decision = asking.bare = kind()
        if together and asking.free:
            asking = self._engine.program.questions.without_free(kind, "t.ask_all: ")
        return new_question(None, decision, asking, seats)

    def _put(self, Point point not None, whom, asked, tuple values not None):
        """Put a question, and give the pause of the rule that waits for its answer."""
        cdef Pause pause = self._engine.holding.pause(point, values, None)
        cdef Question question
        cdef tuple seats
        if point.asks_all:
            seats = tuple(dict.fromkeys(whom))
            for seat in seats:
                self.check_seat(seat)
        else:
            seats = self._engine.alone[self.check_seat(whom)]
        if point.sees_first:
            asked = point.rule.arguments(point)(self, *values)[0]
            if not (is_decision(asked) if point.asks_all else is_step(asked)):
                asked = None
        if asked is None:
            question = new_question(None, point.decision, point.asking, seats)
        elif is_decision(asked):
            question = self.question_for(asked, seats, point.asks_all)
        else:
            self.add(asked, whom)
            question = new_question(None, None, None, ())
        question.together, question.turn, question.first = point.asks_all, self.in_turn, self.fresh
        self._stack.append(question)
        return pause

    def _hold(self, Point point not None, Pause inner not None, tuple values not None):
        """The pause of a rule whose awaited step has not finished."""
        cdef Question entry
        if inner is QUEUED:
            entry, inner = <Question>self._stack[-1], None
            entry.reply = entry.reply if point.keeps_reply else None
            self._engine.holding.check(point, "<answer>", entry.reply)
        return self._engine.holding.pause(point, values, inner)

    def _call(self, rule, tuple given not None):
        """`await rule(*given)`."""
        cdef Point point
        if type(rule) is FUNCTION and not self.pending and not self.ending:
            point = self._engine.direct.get(rule)
            if point is not None and len(given) <= len(point.names):
                given = with_defaults(rule, given, len(point.names) + 1)
            if point is not None and len(given) == len(point.names) + 1 and given[0] is self:
                if point.function is None:
                    point.rule.compile(point)
                return self.settle(point.function(*given))
        return self.awaited(rule(*given))

    def _await(self, value):
        return self.awaited(value)

    def _resume(self, Pause inner, reply):
        return reply if inner is None else self.settle(self.resumed(inner, reply))

    def _ran(self, result):
        self.ran(result)

    cdef object awaited(self, value):
        cdef Pause rule
        if type(value) is COROUTINE:
            rule = self.unstarted(value)
            if self.pending or self.ending:  # what was queued first, comes first
                self._stack.append(self.in_line(None, None))
                return rule
            return self.settle(self.resumed(rule, None))
        if value is not None:
            check_result(value)
            if hasattr(value, "__await__") or is_step(value):
                raise RulesError(
                    f"a rule cannot await {quoted(value)}: it awaits t.ask, t.ask_all, t.pick, "
                    "the call of another rule, or t.then(step)"
                )
        return self.settle(value)

    cdef object settle(self, result):
        """An awaited step's result, or a pause if it must wait for what the step has queued."""
        if type(result) is Pause or not (self.pending or self.ending):
            return result
        self._stack.append(self.in_line(None, result))
        return QUEUED

    def _listed(self, items):
        """What a loop that waits goes through. A list stays itself, as it would in Python."""
        if type(items) is list or type(items) is tuple or type(items) is range:
            return items
        if type(items) in (GeneratorType, filter, map):
            raise RulesError(
                "a loop that waits cannot work its items out as it goes: "
                "make them a list first, or test each inside the loop"
            )
        cdef tuple listed = tuple(islice(items, MAX_LAPS + 1))
        if len(listed) > MAX_LAPS:
            raise RulesError(f"a loop that waits has at most {MAX_LAPS:,} items: use `while`")
        return listed

    cdef object arguments(self):
        """Those of the open wait, evaluated afresh."""
        cdef Pause pause = innermost(self.at.rule)
        cdef int seat = self.in_turn
        if pause.point.arguments is None:
            pause.point.rule.arguments(pause.point)
        self.in_turn = self.at.turn
        try:
            return called(pause.point.arguments, self, pause, False, None)
        except Exception as error:
            for outer in self.at.rule.chain()[-2::-1]:
                error.add_note(f"awaited at {outer.point.rule.place(outer.point)}")
            raise
        finally:
            self.in_turn = seat

    def _keyword(self, str name):
        return self.keyword(name)

    def _options(self, seat):
        cdef Actions actions = no_actions()
        self.offer_arguments(actions, seat)
        return actions.groups

    cdef int offer_arguments(self, Actions actions, int seat) except -1:
        cdef tuple given = self.arguments()
        if self.at.together and len(given) == 1 and callable(given[0]):
            given = (given[0](seat),)
        return self.gather(given, actions, 0)

    cdef int gather(self, given, Actions actions, int depth) except -1:
        cdef Asking asking = self.at.asking
        checked = None
        for option in given:
            kind = (<Each>option).action if type(option) is Each else type(option)
            if kind is checked:
                actions.add_one(option)
            elif type(option) is Each or PyType_IsSubtype(<type>kind, <type>ACTION):
                if asking.free and asking.handlers.get(kind) is not None:
                    raise RulesError(
                        f"{type(self.at.decision).__name__} offers a {kind.__name__}, as a free "
                        f"action does: write {kind.__name__} in the call itself, which takes that "
                        "one's place"
                    )
                actions.add_one(option)
                checked = kind
            elif depth < 3 and (kind is list or is_a_collection(option)):
                self.gather(option, actions, depth + 1)
            else:
                raise RulesError(
                    "t.ask offers actions, such as Bid(3) or Bid.each(range(4)), "
                    f"not {quoted(option)}"
                )
        return 0

    cdef int ask_again(self, decision) except -1:
        """Follow the question that is being answered with another, for the same rule if any."""
        cdef Question last = self.at
        cdef Question question = new_question(None, decision, last.asking, last.asked)
        if last.rule is None:
            return self.enqueue(question)
        question.rule, question.reply, question.turn = last.rule, last.reply, last.turn
        last.rule = None
        self._stack.append(question)
        return 0


cdef bint is_a_collection(value) except -1:
    return hasattr(value, "__iter__") and not isinstance(value, (str, type))
