# cython: auto_pickle=False, binding=False, boundscheck=False
"""One observation, of a view or of a live table: the flow, the state and the game's own planes."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.string cimport memcpy, memset

from boardcore.engine.flow.frames cimport Frame, Question
from boardcore.engine.waiting.pauses cimport Pause
from boardcore.engine.play.table cimport Table
from boardcore.engine.encoder.writers cimport Buffer, Writer, ints, packed

from types import SimpleNamespace

from msgspec import Struct

from boardcore.engine.encoder.waits import point_name
from boardcore.engine.play.seeing.view import make_view
from boardcore.engine.waiting.pauses import UNSET
from boardcore.errors import BoardcoreError, RulesError


cdef int gather(value, dict reads, list key) except -1:
    """List what `reads` names. All of it is immutable, so the same objects mean no change."""
    if type(value) is list:
        key.append(len(value))
        for element in <list>value:
            gather(element, reads, key)
    elif type(value) is dict:
        key.append(len(value))
        for name, element in (<dict>value).items():
            key.append(name)
            gather(element, reads, key)
    elif reads is not None and changes(value):
        key.append(type(value))
        for name, inner in reads.items():
            gather(getattr(value, name, None), inner, key)
    else:
        key.append(value)
    return 0


cdef dict CHANGES = {}  # for each class, whether it is a Struct that is not frozen
cdef object UNPAINTED = object()


cdef bint changes(value) except -1:
    found = CHANGES.get(type(value))
    if found is None:
        if len(CHANGES) > 1000:
            CHANGES.clear()
        found = isinstance(value, Struct) and not value.__struct_config__.frozen
        CHANGES[type(value)] = found
    return found


cdef object stripped(value, dict reads):
    """A copy with only what `reads` names, so that nothing else can be read by mistake."""
    if type(value) is list:
        return [stripped(element, reads) for element in <list>value]
    if type(value) is dict:
        return {name: stripped(element, reads) for name, element in (<dict>value).items()}
    if reads is None or not changes(value):
        return value
    copy = value.__copy__()
    for name in <tuple>value.__struct_fields__:
        if name in reads:
            setattr(copy, name, stripped(getattr(value, name), reads[name]))
        else:
            delattr(copy, name)
    return copy


cdef bint same(list key, list old) noexcept:
    cdef Py_ssize_t i
    if old is None or len(key) != len(old):
        return False
    for i in range(len(key)):
        if key[i] is not old[i]:
            return False
    return True


@cython.final
cdef class Observer:
    def __cinit__(self, layout, int cell_size=4):
        self.layout, self.players = layout, layout.game.players
        table_layout = layout.game._engine.layout
        self.zones = len(table_layout.zones)
        self.buffer = Buffer.__new__(Buffer)
        self.buffer.layout, self.buffer.dropped, self.buffer.kept = layout, layout.dropped, {}
        items = sum([len(pool.items) for pool in table_layout.pools.values()])
        self.buffer.make_tallies(self.zones, items)
        self.buffer.cell_size = 1 if cell_size == 1 else sizeof(float)
        self.plane_count, self.buffer.height, self.buffer.width = layout.planes_shape
        self.plane_size = self.buffer.height * self.buffer.width * self.buffer.cell_size
        self.count = len(layout.features.names)
        self.where, self.plane_where = layout.features.where, layout.planes.where
        self.state, self.memory = <Writer?>layout.state, <Writer?>layout.memory
        self.seat_at, self.over_at = layout.seat_at, layout.over_at
        self.asked_at, self.passed_at = layout.asked_at, layout.passed_at
        self.effect_seat_at = layout.effect_seat_at
        self.phases, self.counts, self.effects = layout.phases, layout.counts, layout.effects
        self.answers, self.answer_fields = layout.answers, layout.answer_fields
        self.questions, self.strays = layout.questions, layout.strays
        self.waits, self.rule_seat_at = layout.waits, layout.rule_seat_at

        own = layout.own_planes
        self.own, self.has_own, self.reads = own.numbers, own.given, own.reads
        self.fixed = own.fixed
        self.first_own = min(self.own.values(), default=0)
        self.painted = [UNPAINTED] * len(self.own)
        self.image = PyBytes_FromStringAndSize(NULL, len(self.own) * self.plane_size)
        sources = []
        for table in self.plane_where:
            source = [-1] * self.plane_count
            for plane in self.own.values():
                if ints(table)[<int>plane] >= 0:
                    source[ints(table)[<int>plane]] = plane - self.first_own
            sources.append(packed(source))
        self.sources = tuple(sources)

    def __reduce__(self):
        return Observer, (self.layout, self.buffer.cell_size)

    def of_view(self, view, float[::1] out not None):
        self.check_size(out.shape[0])
        seat = view.seat
        if seat is not None and seat not in range(self.players):
            raise BoardcoreError(f"the view is for seat {seat!r}, which this game does not have")
        self.look_at(view.state)
        if self.reads is not None:
            self.follow(view.state)
        elif self.has_own:
            self.repaint(self.layout.game.planes(view))
        cdef int viewer = self.players if seat is None else seat
        self.begin(viewer, <char*>&out[0], &out[out.shape[0] - self.count])
        self.buffer.sight = NULL
        for title, count in view.counts.items():
            self.buffer.put(self.counts[title], count)
        for started in view.effects:
            self.effect(started)
        over = view.result is not None
        self.flow(view.asked, view.passed, over, view.phase, view.answer, view.question)
        self.write_state(view.state)

    def of_match(self, match, int viewer, float[::1] out not None):
        self.check_size(out.shape[0])
        if not 0 <= viewer <= self.players:
            raise IndexError(viewer)
        self.live(<Table?>match._table, viewer, <char*>&out[0], &out[out.shape[0] - self.count])

    cdef int check_size(self, Py_ssize_t size) except -1:
        cdef Py_ssize_t cells = self.plane_count * self.plane_size // 4
        if self.buffer.cell_size == 1 or size != cells + self.count:
            raise ValueError("the array is not of the observation's size")
        return 0

    cdef int live(self, Table table, int viewer, char* planes, float* numbers) except -1:
        cdef Frame frame
        cdef list written = [] if self.waits else None
        if table.layout.players != self.players or len(table.layout.zones) != self.zones:
            raise ValueError("the match is of another game")
        table.readers += 1
        try:
            table.layout.check_shape(table.state)
            self.look_at(table.state)
            if self.reads is not None:
                self.follow(table.state)
            elif self.has_own:
                seat = None if viewer == self.players else viewer
                self.repaint(table.game.planes(make_view(table, seat)))
            self.begin(viewer, planes, numbers)
            self.buffer.sight = table._known.sight
            for each in table._stack:
                if type(each) is Frame:
                    frame = <Frame>each
                    if frame._site.counted:
                        self.buffer.put(self.counts[frame._site.title], frame.count)
                    elif frame._started is not None:
                        self.effect(frame._started)
                elif self.waits and (<Question>each).rule is not None:
                    self.waiting(<Question>each, table.state, written)
            self.flow(
                () if table.at is None else table.at.asked,
                table.passed,
                table._result is not None,
                table.phase,
                () if viewer == self.players else table.answer_of(viewer),
                None if table.at is None else table.at.decision,
            )
            self.write_state(table.state)
            return self.memory.write(table._known, self.buffer)
        finally:
            table.readers -= 1

    cdef int begin(self, int viewer, char* planes, float* numbers) except -1:
        cdef Buffer buffer = self.buffer
        cdef const int* source = ints(self.sources[viewer])
        cdef Py_ssize_t plane = 0, run, size = self.plane_size
        buffer.viewer, buffer.planes, buffer.numbers = viewer, planes, numbers
        buffer.where = ints(self.where[viewer])
        buffer.plane_where = ints(self.plane_where[viewer])
        memset(numbers, 0, self.count * sizeof(float))
        memset(buffer.unseen, 0, len(buffer.tallies))
        while plane < self.plane_count:
            run = 1
            if source[plane] < 0:
                memset(planes + plane * size, 0, size)
            else:
                while plane + run < self.plane_count and source[plane + run] == source[plane] + run:
                    run += 1
                memcpy(planes + plane * size, <char*>self.image + source[plane] * size, run * size)
            plane += run
        return buffer.put(self.seat_at + viewer, 1) if viewer < self.players else 0

    cdef int look_at(self, state) except -1:
        if self.strays:  # a viewport may have moved, so the game's own planes are painted again
            self.buffer.look_at(state)
            self.key, self.painted = None, [UNPAINTED] * len(self.own)
        return 0

    cdef int write_state(self, state) except -1:
        for writer in self.strays:
            (<Writer?>writer).write(state, self.buffer)
        return self.state.write(state, self.buffer)

    cdef int flow(self, asked, passed, bint over, phase, answer, question) except -1:
        cdef Buffer buffer = self.buffer
        cdef tuple found
        for seat in asked:
            buffer.put(self.asked_at + checked(seat, self.players), 1)
        for seat in passed:
            buffer.put(self.passed_at + checked(seat, self.players), 1)
        buffer.put(self.over_at, over)
        for title in phase:
            buffer.put(self.phases[title], 1)
        for action in answer:
            found = self.answer_fields.get(type(action))
            if found is None:
                buffer.add(self.answers[action], 1)
            else:
                self.message(found, action)
        if question is not None:
            self.message(self.questions[type(question)], question)
        return 0

    cdef int message(self, tuple found, value) except -1:
        """A question or an answer: the flag of its class, and its fields."""
        flag, writers = found
        for writer in writers:
            (<Writer?>writer).write(value, self.buffer)
        return self.buffer.add(flag, 1)

    cdef int effect(self, started) except -1:
        self.buffer.add(self.effects[started.effect], 1)
        if started.seat is not None:
            self.buffer.add(self.effect_seat_at + checked(started.seat, self.players), 1)
        return 0

    cdef int waiting(self, Question question, state, list written) except -1:
        """Of a rule that is under way twice, only the outermost has its values written."""
        cdef Pause pause = question.rule
        if question.turn >= 0:
            self.buffer.add(self.rule_seat_at + question.turn, 1)
        while pause is not None:
            # A restored match has a load of its own, and so other points with the same names.
            wait = self.waits.get(pause.point) or self.waits[point_name(pause.point)]
            flag, held, undeclared = wait
            self.buffer.add(flag, 1)
            for index, writer, convert in () if pause.point.rule in written else held:
                if (value := pause.values[index]) is not UNSET:
                    value = value if convert is None else convert(value)
                    (<Writer?>writer).write(value, self.buffer)
            for index, local in undeclared:
                if not local.is_settled and pause.values[index] is not UNSET:
                    local.meet(pause.values[index], question.turn, state)
            written.append(pause.point.rule)
            pause = pause.inner
        return 0

    cdef int follow(self, state) except -1:
        """Call `Game.planes` only if something that it reads has changed."""
        cdef list key = []
        gather(state, self.reads, key)
        if same(key, self.key):
            return 0
        self.key = None
        game = self.layout.game
        try:
            planes = game.planes(SimpleNamespace(state=stripped(state, self.reads)))
        except AttributeError as error:
            raise RulesError(
                f"{game.name}: planes() has only the fields of the state that its depends_on "
                f"lists, but {error}"
            ) from error
        self.repaint(planes)
        self.key = key
        return 0

    cdef int repaint(self, planes) except -1:
        cdef char* out
        cdef int plane
        cdef dict given = planes if type(planes) is dict else dict(planes)
        if len(given) != len(self.own):
            raise fickle(self.layout.game, given, self.own)
        for name, cells in given.items():
            plane = self.own.get(name, -1)
            if plane < 0:
                raise fickle(self.layout.game, given, self.own)
            if self.plane_size and cells is not self.painted[plane - self.first_own]:
                if name in self.fixed and cells != self.fixed[name]:
                    raise RulesError(
                        f"{self.layout.game.name}: the plane {name!r} is not fixed, as its "
                        "depends_on says: it differs between deals, or changes in play"
                    )
                self.painted[plane - self.first_own] = UNPAINTED
                out = <char*>self.image + (plane - self.first_own) * self.plane_size
                memset(out, 0, self.plane_size)
                self.buffer.paint_on(out, plane, cells)
                self.painted[plane - self.first_own] = cells
        return 0


cdef inline int checked(seat, int players) except -1:
    cdef int number = seat
    if not 0 <= number < players:
        raise BoardcoreError(f"the view names seat {number}, which this game does not have")
    return number


cdef object fickle(game, dict given, dict own):
    odd = min(given.keys() ^ own.keys())
    return RulesError(f"{game.name}: planes() gives {odd!r} for some views only")
