# cython: auto_pickle=False, binding=False
"""The part of `Table` that carries out an action, and walks the flow to the next question."""

from libc.stdint cimport uint32_t, uint64_t

from boardcore.engine.flow.frames cimport (
    ASK, BY_NODE, CALL, CALL_WITH_SEAT, GROUP, ONCE, Asking, Frame, Question, Site, new_frame,
    new_question, take_turn, with_entry, without,
)
from boardcore.engine.moves.offers cimport Actions, no_actions
from boardcore.engine.play.log cimport ACTION, EVENT, SINK, Entry
from boardcore.engine.play.goods cimport Trader
from boardcore.engine.schema.copier cimport settled
from boardcore.engine.waiting.pauses cimport Pause, Point, called, innermost

from types import CoroutineType

from boardcore.engine.moves.action import PASS, Pass
from boardcore.engine.moves.events import Began, Played, Started
from boardcore.engine.moves.result import final_result
from boardcore.engine.waiting.pauses import UNSET
from boardcore.errors import RulesError
from boardcore.language.text import Text, verbatim
from boardcore.support.reject_generators import check_result
from boardcore.support.messages import blame

cdef object PASSING = Pass, COROUTINE = CoroutineType

cdef enum:
    MAX_SILENT_STEPS = 200_000
    MAX_ANSWER = 10_000
    MAX_UNDER_WAY = 2_000


cdef inline bint is_errand(Site site) except -1:
    """Whether it is the outermost node of something that a rule has queued."""
    return site.effect or (site.queued and site.path.startswith("@@"))


cdef inline void note_question(Entry entry, Question question, handler, list stack):
    """Keep with an action what it answered, so that a screen can tell a whole move as one."""
    if entry.kind == SINK:
        return
    entry.source, entry.joined = question.decision, handler is not None
    if question.site is not None or question.first:
        below = stack[len(stack) - 2]
        entry.target = (<Frame>below)._site if type(below) is Frame else None


cdef class Runner(Trader):
    cdef int check_seat(self, seat) except -1:
        if type(seat) is not int or not 0 <= <Py_ssize_t>seat < self.layout.players:
            raise RulesError(f"there is no seat {seat!r}")
        return seat

    cdef bint waits_for(self, int seat) except -1:
        for other in self.to_act:
            if <int>other == seat:
                return True
        return False

    cdef str step_path(self):
        """The innermost running node, for an error that no line of the rules is to blame for."""
        for frame in reversed(self._stack):
            if type(frame) is Frame:
                return (<Frame>frame)._site.path
        return ""

    cdef Actions offered(self, int seat):
        cdef Actions actions = no_actions()
        cdef Asking asking = self.at.asking
        decision = self.at.decision
        if asking.of_a_rule and asking.conclude is None:
            self.offer_arguments(actions, seat)
        else:
            actions.add(asking.options(decision, self, seat))
        for options in asking.free_options:
            actions.add(options(self, seat))
        if actions.size == 0:
            if asking.of_a_rule:
                point = innermost(self.at.rule).point
                raise RulesError(
                    f"{point.rule.place(point)}: this gives seat {seat} no options: "
                    "offer PASS, or ask only `if` there are some"
                )
            code = getattr(decision.options, "__code__", None)
            where = f" ({code.co_filename}:{code.co_firstlineno})" if code else ""
            raise RulesError(
                f"{type(decision).__name__}.options{where} gives seat {seat} no options: "
                "offer PASS, or skip the seat with asks()"
            )
        return actions

    cdef int offer_arguments(self, Actions actions, int seat) except -1:
        """Add the options of the open wait. `Queue` evaluates them."""
        raise NotImplementedError

    cdef object keyword(self, str name):
        """One keyword of the open wait, evaluated afresh; None if it was not given."""
        cdef Pause pause = innermost(self.at.rule)
        cdef Point point = pause.point
        function = point.keywords.get(name, self)
        if function is self:
            function = point.keywords[name] = point.rule.keyword(point, name)
        return None if function is None else called(function, self, pause, False, None)

    cdef object refusal(self, int seat, action, Actions legal):
        decision = self.at.decision
        handlers = self.at.asking.handlers
        try:
            if type(action) in handlers:
                reason = (handlers[type(action)] or decision).why_not(self, seat, action)
            else:
                question = self.question.prompt(self.game)
                reason = Text("the question is '{question}'", question=question)
        except Exception as error:
            raise blame(self.game.name, error) from error
        if not reason:
            shown = ", ".join([str(option) for option in legal[:5]])
            return Text(
                "{who} cannot play '{action}': the options are {options}",
                who=Text.seat(seat),
                action=verbatim(str(action)),
                options=verbatim(f"{shown}, ..." if len(legal) > 5 else shown),
                reason=Text("that cannot be played now"),
            )
        return Text(
            "{who} cannot play '{action}': {reason}",
            who=Text.seat(seat),
            action=verbatim(str(action)),
            reason=reason,
        )

    cdef int play(self, int seat, action) except -1:
        """Carry out a legal action and run on to the next question."""
        cdef Question question = self.at
        cdef uint64_t chance = self.rng.words[0]
        handler = question.asking.handlers.get(type(action), self)
        if handler is self:
            raise self._engine.program.stray(type(question.decision), type(action))
        if self._engine.compound and type(action) in self._engine.compound:
            action = settled(action)
        self.unveiled = self.fresh = False
        self.watch_chance()
        self.onlookers = <uint32_t>1 << seat  # what its own action shows others, it chose to show
        self.steps[seat] += 1
        if question.answers is not None and handler is None:
            self.note(ACTION, <uint32_t>1 << seat, seat, action)
            note_question(self.log, question, None, self._stack)
            if not self.seal(question, seat, action):
                return 0
            question.waiting = without(question.waiting, seat)
            self.to_act = question.waiting
            if question.waiting:
                return 0
            self._stack.pop()
            self.resolve(question)
        else:
            self.note(ACTION, self.layout.everyone, seat, action)
            note_question(self.log, question, handler, self._stack)
            self.carry_out(question, seat, action, handler)
        self.run_on()
        if self.rng._script is not None:  # chance nodes refill the piles between moves
            self.note_orders()
        self.unveiled |= chance != self.rng.words[0]
        return 0

    cdef int carry_out(self, Question question, int seat, action, handler) except -1:
        if handler is not None:
            question.answers = None  # a sealed answer starts again: the table may change
            self.in_turn = seat
            return self.apply(type(handler).apply, handler, seat, action)
        self._stack.pop()
        if type(action) is PASSING:
            if question.site is not None:
                self.mark_passed()
        elif question.rule is None or question.asking.applies:
            self.apply(question.asking.apply, question.decision, seat, action)
        return 0 if question.rule is None else self.answered(question, action, True)

    cdef int apply(self, method, decision, int seat, action) except -1:
        """One that waits is queued as its call would be, which spares making a coroutine."""
        cdef Point start = self._engine.methods.get(method) if self._engine.methods else None
        if start is None:
            return self.ran(method(decision, self, seat, action))
        return self.line_up(self._engine.holding.pause(start, (decision, seat, action), None))

    cdef bint played_itself(self) except -1:
        """Play the open question's only option. It is told like any action, but is no step."""
        cdef Question question = self.at
        cdef int seat = question.asked[0]
        cdef Actions actions = self.offered(seat)
        if actions.size > 1:
            return False
        action = self._engine.codec.canonical(actions[0])
        handler = question.asking.handlers[type(action)]
        self.tell(Played(seat, action), None)
        note_question(self.log, question, handler, self._stack)
        self.fresh = question.first
        self.carry_out(question, seat, action, handler)
        self.at = None
        return True

    cdef bint seal(self, Question question, int seat, action) except -1:
        """Add an action to a seat's sealed answer, and say whether that completes it."""
        cdef tuple answer = question.answers[seat]
        answer = with_entry(answer, len(answer), action)
        if len(answer) > MAX_ANSWER:
            raise RulesError(f"an answer to {type(question.decision).__name__} never completes")
        question.answers = with_entry(question.answers, seat, answer)
        if not question.asking.sealed:
            return True
        return question.asking.complete(question.decision, self, seat, answer)

    cdef int resolve(self, Question question) except -1:
        cdef Asking asking = question.asking
        cdef tuple answers = question.answers
        cdef int seat
        self.unveiled |= len(question.asked) > 1
        for seat in () if asking.sealed else question.asked:
            others = self.layout.everyone & ~(<uint32_t>1 << seat)
            self.note(EVENT, others, 0, Played(seat, answers[seat][0]))
        for seat in question.asked if asking.sealed else ():
            self._known.set_again(self.layout.everyone & ~(<uint32_t>1 << seat))
        for seat in question.asked if question.rule is None or asking.applies else ():
            self.in_turn = seat
            if asking.sealed:
                self.unaware = self.layout.everyone & ~(<uint32_t>1 << seat)
                self.ran(asking.resolve(question.decision, self, seat, answers[seat]))
            elif type(answers[seat][0]) is not PASSING:
                self.apply(asking.apply, question.decision, seat, answers[seat][0])
        if question.site is not None and not question.together:
            if type(answers[question.asked[0]][-1]) is PASSING:
                self.mark_passed()
        if question.rule is not None:
            replies = {
                seat: answers[seat] if asking.sealed else answers[seat][0]
                for seat in question.asked
            }
            reply = replies if question.together else replies[question.asked[0]]
            self.answered(question, reply, False)
        return 0

    cdef int mark_passed(self) except -1:
        for frame in reversed(self._stack):
            if type(frame) is Frame and (<Frame>frame)._site.sets_seat:
                (<Frame>frame).passed |= (<Frame>frame).seat == self.in_turn
                break
            if type(frame) is Frame and is_errand((<Frame>frame)._site):
                break  # to decline part of an effect is not to pass one's turn
        return 0

    cdef int run_on(self) except -1:
        cdef int _
        cdef Question question
        self.at = None
        self.onlookers = self.layout.everyone >> 1
        for _ in range(MAX_SILENT_STEPS):
            if self.rng.used:
                self.heed_chance()
            self.unaware = 0
            if self.layout.top_shown:
                self.turn_up_tops()
            while self.pending:
                self._stack.append(self.pending.pop())
            if self.ending or not self._stack:
                del self._stack[:]
                self.to_act = ()
                if self.log is not None and self.log.kind == SINK:
                    return 0  # a playout needs less than a result, and works that out itself
                # Scores may tell of whatever is still face down.
                self.unveiled |= self._known.hides_anything(self.state)
                self._result = final_result(self.game, self.state)
                return 0
            top = self._stack[-1]
            if type(top) is Frame:
                self.advance(<Frame>top)
                continue
            question = <Question>top
            if question.decision is None:
                self._stack.pop()
                self.in_turn, self.fresh = question.turn, question.first
                self.stopped(self.resumed(question.rule, question.reply))
            elif self.open(question):
                if not question.asking.plays_itself or question.answers or not self.played_itself():
                    return 0
            else:
                self._stack.pop()
                if question.rule is not None:
                    self.fresh = question.first
                    nothing = {} if question.together else () if question.asking.sealed else PASS
                    self.answered(question, nothing, False)
                elif question.site is not None and not question.together:
                    self.mark_passed()
        frames = [frame for frame in self._stack if type(frame) is Frame]
        frames += [frame for frame in self.pending or () if type(frame) is Frame]
        cdef Frame looping = max(frames, key=lambda frame: frame.count)
        if looping.count < 100:  # then no node loops, but queued steps keep queueing others
            looping = frames[-1]
        raise RulesError(
            f"the flow loops without asking anyone, at {looping._site.path.lstrip('@')!r} "
            f"({looping._site.step._declared_at})"
        )

    cdef int advance(self, Frame frame) except -1:
        """Take the next step of a node, or leave the node."""
        cdef Site site = frame._site
        cdef bint again
        self.in_turn = -1 if frame.seat is None else frame.seat
        frame._child += 1
        if frame.count == 0 or frame._child == len(site.children):
            if site.fleeting:  # it leaves first, so that a function can queue itself for ever
                self._stack.pop()
                again = True
            elif site.rotation == ONCE:
                again = frame.count == 0
            elif site.rotation == BY_NODE:
                again = site.step.again(self, frame)
            else:
                again = take_turn(site.rotation, site.order, site.until, self, frame)
            if not again:
                self._stack.pop()
                return 0
            if self.pending:
                raise RulesError(f"{site.path}: ask follow-ups from a step, not from again()")
            frame.count += 1
            frame._child = 0
            frame.passed = False
            if site.sets_seat:
                self.in_turn = self.check_seat(frame.seat)
            if site.effect:
                frame._started = frame._started or Started(site.step.name, frame.seat)
                self.tell(frame._started, None)
            if site.title is not None:
                self.tell(Began(site.title, frame.count) if site.counted else site.began, None)
        site = site.children[frame._child]
        self.fresh = not site.queued
        if site.kind == GROUP:
            self._stack.append(new_frame(site, frame.seat))
        elif site.kind == CALL:
            self.stopped(site.step(self))
        elif site.kind == CALL_WITH_SEAT:
            self.stopped(site.step(self, frame.seat))
        elif site.kind == ASK:
            asked = self._engine.alone[frame.seat]
            self._stack.append(new_question(site, site.step, site.asking, asked))
        else:
            asked = self.seats if site.order is None else tuple(dict.fromkeys(site.order(self)))
            for seat in asked:
                self.check_seat(seat)
            self._stack.append(new_question(site, site.step, site.asking, asked))
        return 0

    cdef bint open(self, Question question) except -1:
        """Put a question to those of its seats that it asks, and say whether there are any."""
        asks = question.asking.asks
        if question.asking.of_a_rule:
            self.at, self.in_turn, question.taking = question, question.turn, None
            if innermost(question.rule).point.may_lapse and not self.keyword("only_if"):
                return False
        elif len(question.asked) == 1:
            self.in_turn = question.asked[0]
        if asks is not None:
            if len(question.asked) == 1:
                if not asks(question.decision, self, question.asked[0]):
                    return False
            else:
                question.asked = question.waiting = tuple([
                    seat for seat in question.asked if asks(question.decision, self, seat)
                ])
        if not question.asked:
            return False
        if question.asking.sealed or question.together:
            question.answers, question.prices = ((),) * self.layout.players, None
        self.at = question
        self.to_act = question.waiting
        return True

    cdef int enqueue(self, entry) except -1:
        if self.pending is None:
            self.pending = []
        self.pending.append(entry)
        return 0

    cdef int ran(self, result) except -1:
        """Take what a rule returned. If it is the call of a rule that waits, that is queued."""
        if result is None:
            return 0
        if type(result) is not COROUTINE:
            check_result(result)
            return 0
        return self.line_up(self.unstarted(result))

    cdef int line_up(self, Pause rule) except -1:
        if len(self._stack) + len(self.pending or ()) > MAX_UNDER_WAY:
            raise RulesError(
                f"{rule.point.rule.place(rule.point)}: this rule runs away: "
                f"over {MAX_UNDER_WAY:,} steps are under way or waiting"
            )
        return self.enqueue(self.in_line(rule, None))

    cdef int stopped(self, result) except -1:
        """As `ran`, for a step. It may have stopped at a wait, or it may pass."""
        if type(result) is Pause:
            (<Question>self._stack[-1]).rule = <Pause>result
            return 0
        return self.mark_passed() if type(result) is PASSING else self.ran(result)

    cdef int answered(self, Question question, reply, bint at_once) except -1:
        """Go on with the rule that put a question, after whatever the answer has queued."""
        cdef Point point = innermost(question.rule).point
        if question.asking.conclude is not None:
            seat, items = question.asked[0], question.reply or ()
            reply = question.asking.conclude(question.decision, self, seat, items)
        self.at, self.in_turn = None, question.turn
        if at_once and not self.pending and not self.ending:
            return self.stopped(self.resumed(question.rule, reply))
        self._stack.append(self.in_line(question.rule, reply if point.keeps_reply else None))
        return 0

    cdef Question in_line(self, Pause rule, reply):
        """What keeps a rule's place in the queue, while it waits for no question of its own."""
        cdef Question entry = new_question(None, None, None, ())
        entry.rule, entry.reply, entry.turn, entry.first = rule, reply, self.in_turn, self.fresh
        return entry

    cdef Pause unstarted(self, coroutine):
        """A call of an `async def`, as its rule and arguments. The coroutine never runs."""
        try:
            point = self._engine.starts.get(id(coroutine.cr_code))
            if point is None:
                raise self._engine.program.rules.unknown(coroutine.cr_code)
            given = {} if coroutine.cr_frame is None else dict(coroutine.cr_frame.f_locals)
        finally:
            coroutine.close()
        if given.get("t") is not self:
            raise RulesError(f"{coroutine.__qualname__} needs the table as t, and a new call")
        values = tuple([given.get(name, UNSET) for name in (<Point>point).names])
        return self._engine.holding.pause(<Point>point, values, None)

    cdef object resumed(self, Pause pause, reply):
        """Run a rule to its next wait, and give its pause; or to its end, and give its result."""
        cdef Point point = pause.point
        if point.function is None:
            point.rule.compile(point)
        return called(point.function, self, pause, point.stop is not None, reply)
