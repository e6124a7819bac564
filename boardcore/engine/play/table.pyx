# cython: auto_pickle=False, binding=False
"""The table that rules work on: what they ask, queue and read. Also its copies and samples."""

cimport cython
from libc.stdint cimport uint32_t

from boardcore.engine.schema.copier cimport settled
from boardcore.engine.flow.frames cimport Frame, Question, Site, new_frame
from boardcore.engine.secrets.knowledge cimport first_knowledge
from boardcore.engine.play.compiled cimport Engine
from boardcore.engine.play.log cimport EVENT, MOVE
from boardcore.engine.rng cimport Rng
from boardcore.engine.play.queue cimport Queue
from boardcore.engine.waiting.pauses cimport Holdables

from types import GenericAlias

from boardcore.engine.moves.events import Moved, Rolled
from boardcore.support.messages import one_of
from boardcore.engine.play.dice import thrown
from boardcore.engine.play.log import exported, questions_for
from boardcore.errors import RulesError

include "slots.pxi"


cdef Table bare_table(Engine engine, state, Rng rng):
    cdef Table table = Table.__new__(Table)
    table._engine = engine
    table.game = engine.game
    table.seats = engine.seats
    table.layout = engine.layout
    table.state = state
    table.rng = rng
    table.in_turn = -1
    return table


cdef Table new_table(Engine engine, state, Rng rng):
    cdef Table table = bare_table(engine, state, rng)
    engine.layout.name_all_goods(state)
    table._known = first_knowledge(engine.layout, state)
    table._stack = [new_frame(engine.root, None)]
    table.to_act = ()
    return table


cdef bint holds_what_changes(list stack) except -1:
    for entry in stack:
        if type(entry) is Question and (<Question>entry).rule is not None:
            if (<Question>entry).rule.changes or (<Question>entry).reply is not None:
                return True
    return False


cdef int copy_what_is_held(list stack, Holdables holding, list pairs) except -1:
    for entry in stack:
        if type(entry) is Question and (<Question>entry).rule is not None:
            (<Question>entry).rule = holding.copied((<Question>entry).rule, pairs)
            (<Question>entry).reply = holding.twin((<Question>entry).reply, pairs)
    return 0


def assemble(Engine engine not None, state, Rng rng not None, stack, steps, records, result):
    cdef Table table = new_table(engine, state, rng)
    cdef int seat
    table._stack = list(stack)
    table._result = result
    table._known.layered = ~table._known.layered if records else 0
    for event, seen, passage in records:
        if type(event) is Moved:
            table.note(MOVE, seen, event.count, event.items)
            table.log.source, table.log.target = event.source, event.target
            table.log.way, table.log.by_chance, table.log.joined = passage[:3]
            table.log.at, table.log.placed = passage[3:]
        else:
            table.note(EVENT, seen, 0, event)
    for seat in range(engine.layout.players):
        table.steps[seat] = steps[seat]
    if stack and type(stack[-1]) is Question:
        table.at = stack[-1]
        table.to_act = table.at.waiting
        if table.at.decision is None:
            table.at = None
        elif table.at.asking.of_a_rule:
            table.in_turn = table.at.turn
        elif len(table.at.asked) == 1:
            table.in_turn = table.at.asked[0]
    return table


@cython.final
cdef class Table(Queue, Slots):
    """What every rule is handed, as `t`: the state, the game, and the ways to act on them."""

    @classmethod
    def __class_getitem__(cls, parameters):
        return GenericAlias(cls, parameters)

    def given(self, str name):
        """A datum of the nearest running effect that was started with it."""
        cdef list names = []
        for frame in reversed(self._stack):
            if type(frame) is Frame and (<Frame>frame).count and (<Frame>frame)._started:
                for key, value in (<Frame>frame)._started.given:
                    if key == name:
                        return value
                    names.append(key)
        raise RulesError(f"no running effect was given {name!r}: {one_of(name, names)}")

    @property
    def seat(self):
        """Whose turn, effect or answer the running rule belongs to; None outside any."""
        return None if self.in_turn < 0 else self.in_turn

    def answer(self, Py_ssize_t seat):
        """The seat's actions so far in the sealed question that is open."""
        return self.answer_of(seat)

    def emit(self, event, *, to=None):
        """Log one of the game's own events, for everyone or for some seats."""
        if type(event) not in self._engine.events:
            remedy = f"list its class in {type(self.game).__name__}.events"
            raise self._engine.program.unknown(type(event), f"event {type(event).__name__}", remedy)
        self.tell(settled(event), to)
        self.unveiled |= bool(event.reveals)

    def roll(self, count=1, faces=6, *, to=None):
        """Roll `count` dice, log what they show, and return it."""
        cdef uint32_t seen = self.layout.everyone if to is None else self.audience(to)
        cdef bint used = self.rng.used
        cdef list shown = thrown(self.rng, count, faces)
        if to is None:
            self.rng.used = used  # what everyone sees can make no secret, so nobody forgets
        if shown:
            self.note(EVENT, seen, 0, Rolled(self.seat, len(shown), tuple(shown)))
            if to is not None:
                unseen = Rolled(self.seat, len(shown), None)
                self.note(EVENT, self.layout.everyone & ~seen, 0, unseen)
        return shown

    def count(self, name, default=None):
        """Which run of the enclosing node of this name is under way, from 1."""
        for frame in reversed(self._stack):
            if type(frame) is Frame and (<Frame>frame)._site.step.name == name:
                return (<Frame>frame).count
        if default is not None:
            return default
        names = [frame._site.step.name for frame in self._stack[:0:-1] if type(frame) is Frame]
        raise RulesError(f"no node named {name!r} is running: {one_of(name, names)}")

    @property
    def phase(self):
        """The names of the running `Repeat` and `Phase` nodes, outermost first."""
        cdef list titles = []
        cdef Site site
        for frame in self._stack:
            if type(frame) is Frame:
                site = (<Frame>frame)._site
                if title := site.title or ((<Frame>frame).kept and site.title_once_noted):
                    titles.append(title)
        return tuple(titles)

    @property
    def waiting(self):
        """The seats that the nearest node that gives turns has yet to reach, from the one in turn.
        """
        for frame in reversed(self._stack):
            if type(frame) is Frame and (<Frame>frame)._site.sets_seat:
                return (<Frame>frame).waiting
        return ()

    @property
    def passed(self):
        """The seats that are out of the running `UntilAllPass`."""
        for frame in reversed(self._stack):
            if type(frame) is Frame and (<Frame>frame)._site.drops_passers:
                return tuple([seat for seat in self.seats if seat not in (<Frame>frame).waiting])
        return ()

    @property
    def question(self):
        """The decision that is open, or being carried out."""
        if self.at is None:
            return None
        return self.at.decision._worded(self) if self.at.asking.of_a_rule else self.at.decision

    def others(self, seat):
        """Every other seat, clockwise from this one."""
        cdef int number = self.check_seat(seat)
        return self.seats[number + 1:] + self.seats[:number]

    def end(self):
        """End the game once this rule returns, and score it."""
        self.ending = True

    cdef tuple answer_of(self, Py_ssize_t seat):
        if self.pricing:
            raise RulesError("price() may not depend on what is chosen: charge the rest in pay()")
        return () if self.at is None or self.at.answers is None else self.at.answers[seat]

    cdef Table copy(self):
        cdef Engine engine = self._engine
        cdef list pairs = [] if engine.starts and holds_what_changes(self._stack) else None
        cdef Table twin = bare_table(engine, engine.copier.copy(self.state, pairs), self.rng.copy())
        twin._known = self._known.copy()
        twin.log, twin.unveiled = self.log, self.unveiled
        twin.told_all, twin.is_sample = self.told_all, self.is_sample
        twin.told = self.told
        twin._stack = [
            (<Frame>frame).copy() if type(frame) is Frame else (<Question>frame).copy()
            for frame in self._stack
        ]
        if pairs is not None:
            copy_what_is_held(twin._stack, engine.holding, pairs)
        if self.at is not None:
            twin.at = twin._stack[-1]
        twin.to_act, twin.in_turn = self.to_act, self.in_turn
        twin._result = self._result
        twin.steps = self.steps
        return twin

    def _run(self):
        self.open_up()
        self.run_on()
        self.note_orders()

    def _go_on(self):
        self.watch_chance()
        self.run_on()
        self.note_orders()

    def _check_orders(self):
        self.check_orders()

    def _note_orders(self):
        self.note_orders()

    def _stir_with(self, Rng rng):
        """For the kit: from now on, shuffle each hidden zone a second time, with this."""
        self.stirrer = rng

    def _steps(self):
        return [self.steps[seat] for seat in range(self.layout.players)]

    def _told(self, Py_ssize_t viewer):
        if not 0 <= viewer <= self.layout.players:
            raise IndexError(viewer)
        return self.told_all + self.told[viewer]

    def _questions(self, int viewer, Py_ssize_t count):
        return questions_for(self.log, viewer, self.layout.players, count)

    def _records(self):
        return exported(self.log, self.layout.players)


# Nearly every line of a rule reads one of these two.
cdef PyMemberDef SLOTS[2]
cdef Table sample = Table.__new__(Table)
sample.state, sample.game = object(), object()
expose_as_slot(&SLOTS[0], b"state", sample, sample.state)
expose_as_slot(&SLOTS[1], b"game", sample, sample.game)
