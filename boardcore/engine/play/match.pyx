# cython: auto_pickle=False, binding=False
"""The match: the referee's object, which checks each action and can always go back."""

cimport cython
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.pythread cimport PyThread_get_thread_ident

from boardcore.engine.schema.pools cimport Pool
from boardcore.engine.play.log cimport ACTION, Entry, events_for, last_actions
from boardcore.engine.play.log cimport earlier as entry_before
from boardcore.engine.moves.offers cimport Actions, no_actions
from boardcore.engine.rng cimport Rng
from boardcore.engine.play.compiled cimport Engine
from boardcore.engine.play.seeing.samples cimport sampled
from boardcore.engine.play.table cimport Table, new_table

from operator import index
from sys import maxsize
from types import GenericAlias

from boardcore.engine.play.seeing.undo_check import told_anything
from boardcore.support.messages import blame, quoted
from boardcore.engine.moves.result import own_copy
from boardcore.engine.rng import checked_seed
from boardcore.engine.play.seeing.view import make_view
from boardcore.errors import BoardcoreError, IllegalAction, RulesError

cdef enum:
    GAP = 128  # going back replays fewer actions than this

cdef set REBUILDING = set()  # a replayed rule that reads the match must not start another replay


cdef object saves():
    from boardcore.engine.saves import document  # late, since saves are built on matches
    return document


cpdef Table laid_out(Engine engine, state, Rng rng):
    """The table for what `setup` returned, before the flow's first step."""
    cdef Pool pool
    engine.layout.check_shape(state)
    for pool in engine.layout.pools.values():
        if pool.miscounted(state) is not None:
            raise RulesError(
                f"setup() puts different items in pool {pool.name!r} for different seeds: "
                "keep the unused ones in a Hidden zone"
            )
    return new_table(engine, state, rng)


cdef Table dealt(Engine engine, seed, bint as_format_1):
    cdef Rng rng = Rng(seed)
    cdef Table table = None
    try:
        table = laid_out(engine, engine.game.setup(rng), rng)
        table.as_format_1 = as_format_1
        table.open_up()
        table.run_on()
    except Exception as error:
        at = "" if table is None else table.step_path()
        raise blame(engine.game.name, error, at=at) from error
    return table


cdef str whose(Table table):
    """For an error. A rule may well fail only where the secrets have been dealt again."""
    return f"{table.game.name}, in a sample" if table.is_sample else table.game.name


cdef Match new_match(
    Engine engine, origin, list marks, Entry log, Py_ssize_t length, Py_ssize_t early
):
    cdef Match match = Match.__new__(Match)
    match.engine, match._origin, match.marks = engine, origin, marks
    match.log, match.length, match._early = log, length, early
    return match


def from_seed(Engine engine not None, seed, Py_ssize_t early=-1):
    seed = checked_seed(seed)
    cdef Table table = dealt(engine, seed, early >= 0)
    cdef Match match = new_match(engine, seed, [], table.log, 0, early)
    match.current = table
    return match


def from_table(Table origin not None, Py_ssize_t early=-1):
    cdef Match match = new_match(origin._engine, origin, [origin], origin.log, 0, early)
    match.current = origin.copy()
    return match


@cython.final
cdef class Match:
    """One play of a game. It knows every secret: hand players views, never the match."""

    # These fix the position, and change only together, as a move or an undo ends.
    cdef Engine engine
    cdef readonly object _origin  # a seed, or a table that nothing plays on
    cdef list marks  # the table before every GAP-th action; clones share the list, and add to it
    cdef Entry log
    cdef Py_ssize_t length
    # How many actions were first played under save format 1, and so must be again; -1 if the
    # opening was not either.
    cdef readonly Py_ssize_t _early

    # A move works on the table in place, which spares it the price of a copy. So from when it
    # begins until it succeeds, there is no `current`, and table() must rebuild it.
    cdef Table current
    cdef bint moving
    cdef bint watched  # whether it has been read in mid-move; then moves do work on a copy
    cdef Actions listed
    cdef int listed_for

    def __init__(self):
        raise TypeError("a Match comes from game.start()")

    @classmethod
    def __class_getitem__(cls, parameters):
        return GenericAlias(cls, parameters)

    cdef inline Table table(self):
        return self.current if self.current is not None else self.rebuilt()

    cdef Table rebuilt(self):
        if self.engine is None:
            raise TypeError("a Match comes from game.start()")
        cdef Entry log = self.log
        self.watched |= self.moving
        key = PyThread_get_thread_ident(), id(self.marks)
        if key in REBUILDING:
            raise BoardcoreError("a move is under way: a rule reads its table, `t`, not the match")
        REBUILDING.add(key)
        try:
            table = self.replayed(self.length).current
        finally:
            REBUILDING.discard(key)
        table.log = log
        if self.current is None and self.log is log:
            self.current = table
        return table

    cdef inline Table borrow(self):
        """The table, which no move will touch until the caller takes 1 off its `readers`."""
        cdef Table table = self.table()
        if table.pricing:  # another call is in the middle of the rules
            table = table.copy()
        table.readers += 1
        return table

    cdef inline int claim(self, error) except -1:
        if self.moving:
            raise error("a move is under way: a match takes one at a time, and none from a rule")
        self.moving = True
        return 0

    cpdef Match _bookmark(self):
        """A clone that costs nothing until it is used."""
        return new_match(self.engine, self._origin, self.marks, self.log, self.length, self._early)

    def _is_at(self, Match bookmark not None):
        return self.log is bookmark.log

    def _assume_actions(self, int seat, Actions actions not None):
        """Take the seat's actions from another match in this very position, to spare the rules."""
        if not self.engine.compound:  # or one might hold a live list of that match
            self.listed, self.listed_for = actions, seat

    def _give_up_table(self):
        """A table for the caller to keep and spoil. If the match is read again, it rebuilds one."""
        cdef Table table = self.table()
        if table.readers or self.moving:
            return table.copy()
        self.listed = self.current = None
        return table

    @property
    def _table(self):
        return self.table()

    @property
    def game(self):
        """The rules that it is played by."""
        return self.engine.game

    @property
    def state(self):
        """The whole state, secrets included. Read it; only actions may change it."""
        return self.table().state

    @property
    def over(self):
        """Whether the game has ended."""
        return self.table()._result is not None

    @property
    def result(self):
        """The scores and winners; None until the match is over."""
        return own_copy(self.table()._result)

    @property
    def to_act(self):
        """The seats that may act now: several in a simultaneous step, none when over."""
        return self.table().to_act

    @property
    def question(self):
        """The decision that is open; None when over."""
        return self.table().question

    @property
    def history(self):
        """Every (seat, action) since the match's start, sealed ones included."""
        return tuple(last_actions(self.log, self.length))

    cdef int seat_number(self, seat, error) except -1:
        cdef int players = self.engine.layout.players
        cdef int overflow
        cdef long number
        if type(seat) is int:
            number = PyLong_AsLongAndOverflow(seat, &overflow)
            if 0 <= number < players:
                return number
        elif type(seat) is not bool and hasattr(seat, "__index__") and 0 <= seat < players:
            return index(seat)
        raise error(f"there is no seat {quoted(seat)}: seats run from 0 to {players - 1}")

    cdef int viewer_number(self, seat) except -1:
        if seat is None:
            return self.engine.layout.players
        return self.seat_number(seat, BoardcoreError)

    cdef Actions legal(self, int seat):
        if self.listed is not None and self.listed_for == seat:
            return self.listed
        cdef Table table = self.borrow()
        try:
            actions = table.offered(seat) if table.waits_for(seat) else no_actions()
        except Exception as error:
            raise blame(whose(table), error) from error
        finally:
            table.readers -= 1
        if table is self.current:
            self.listed, self.listed_for = actions, seat
        return actions

    def actions(self, seat):
        """The seat's legal actions; empty if it is not to act."""
        return self.legal(self.seat_number(seat, BoardcoreError))

    def play(self, seat, action, *, step=None):
        """Play an action, or raise `IllegalAction` and change nothing."""
        cdef int number = self.seat_number(seat, IllegalAction)
        self.claim(IllegalAction)
        try:
            self.move(number, self.checked(number, action, step))
        finally:
            self.moving = False

    def playout(self, seed=None, *, max_steps=None):
        """Play random legal actions for every seat, to the end, and give the result."""
        if max_steps is not None and (not hasattr(max_steps, "__index__") or max_steps < 0):
            raise BoardcoreError(f"max_steps is a count of actions, not {quoted(max_steps)}")
        cdef Py_ssize_t left = -1 if max_steps is None else min(index(max_steps), maxsize)
        cdef Rng rng = Rng(seed, "playout")
        cdef Actions actions
        cdef int seat
        self.claim(BoardcoreError)
        try:
            while left and self.table().to_act:
                seat = self.table().to_act[0]
                actions = self.legal(seat)
                self.move(seat, actions.at(rng.below(actions.size)))
                left -= 1
        finally:
            self.moving = False
        return self.result

    cdef inline object checked(self, int number, action, step):
        cdef Table table = self.table()
        if step is not None and not hasattr(step, "__index__"):
            raise IllegalAction(f"step is the number from view.step, not {quoted(step)}")
        if step is not None and step != table.steps[number]:
            raise IllegalAction(
                f"this answer is stale or repeated: it is for step {quoted(step)}, "
                f"but seat {number} is at step {table.steps[number]}"
            )
        if not table.waits_for(number):
            if table._result is not None:
                raise IllegalAction("the match is over")
            waiting = " and ".join([str(other) for other in table.to_act])
            raise IllegalAction(f"it is not seat {number}'s turn: waiting for seat {waiting}")
        cdef Actions legal = self.legal(number)
        if action is None or action is not legal.last:
            action = table._engine.codec.canonical(action)
            if not legal.holds(action):
                raise IllegalAction(table.refusal(number, action, legal))
        return action

    cdef int move(self, int seat, action) except -1:
        cdef Table table = self.table()
        cdef Py_ssize_t mark = self.length // GAP
        if self.length % GAP == 0 and (mark or type(self._origin) is not Table):
            kept = table.copy()
            if len(self.marks) != mark:  # a clone, or an undone move, has gone on from here
                self.marks = self.marks[:mark]
            self.marks.append(kept)
        if table.readers or self.watched:
            table = table.copy()
        else:
            self.listed = self.current = None
        table.as_format_1 = self.length < self._early
        try:
            table.play(seat, action)
        except BaseException as error:
            if isinstance(error, IllegalAction) or not isinstance(error, Exception):
                raise
            try:
                if type(action) in self.engine.codec.by_class:
                    self.engine.codec.canonical(action)
            except IllegalAction as stray:  # the likelier fault, as when ids stand for labels
                raise RulesError(
                    f"{table.game.name}: options() offered {action!r}, but {stray}"
                ) from error
            raise blame(whose(table), error, at=table.step_path()) from error
        self.log, self.length = table.log, self.length + 1
        table.as_format_1 = self.length < self._early
        self.listed, self.current = None, table
        return 0

    cdef Match replayed(self, Py_ssize_t to):
        """The match after `to` actions, from the last mark before them."""
        cdef list marks = self.marks
        cdef Py_ssize_t length = self.length, mark = min(to, max(length - 1, 0)) // GAP
        cdef Py_ssize_t start = mark * GAP, end = min(start + GAP, length)
        cdef Entry log = self.log if end == length else (<Table>marks[mark + 1]).log
        cdef list moves = last_actions(log, end - start)[:to - start]
        cdef Table table
        if marks:
            table = (<Table>marks[mark]).copy()
        else:
            table = dealt(self.engine, self._origin, self._early >= 0)
        try:
            for number, (seat, action) in enumerate(moves, start):
                table.as_format_1 = number < self._early
                if seat not in table.to_act:
                    raise RulesError("a replay went another way: use only t.rng for chance")
                table.play(seat, action)
        except Exception as error:
            raise blame(self.engine.game.name, error) from error
        table.as_format_1 = False
        cdef Match match = new_match(
            self.engine, self._origin, marks, table.log, to, min(self._early, to)
        )
        match.current = table
        return match

    def rewound(self, to=0):
        """A new match, as this one was after its first `to` actions."""
        if type(to) is bool or not hasattr(to, "__index__") or not 0 <= to <= self.length:
            raise BoardcoreError(f"cannot rewind to action {quoted(to)} of {self.length}")
        cdef Match match = self.replayed(index(to))
        match.marks = match.marks[:match.length // GAP + 1]  # or it would keep our future alive
        return match

    def undo(self, *, past_reveal=True):
        """Take back the last action. `past_reveal=False` refuses if it showed anything new."""
        cdef Match earlier
        self.claim(BoardcoreError)
        try:
            if self.length == 0:
                raise BoardcoreError("there is no action to undo")
            earlier = self.replayed(self.length - 1)
            [(seat, action)] = last_actions(self.log, 1)
            if not past_reveal and told_anything(earlier, seat, action, self):
                raise BoardcoreError("the last action revealed something, which cannot be unseen")
            self.become(earlier)
        finally:
            self.moving = False

    def _length(self):
        return self.length

    def _backwards(self):
        """The place, seat and action of each entry of the history, from the last."""
        cdef Entry entry = self.log
        cdef Py_ssize_t place = self.length
        while place and entry is not None:
            if entry.kind == ACTION:
                place -= 1
                yield place, entry.number, entry.payload
            entry = entry_before(entry)

    def _unveiled(self):
        """Whether the last action used chance, or turned up an item for anybody."""
        return self.table().unveiled

    def retract(self, seat):
        """Take back the seat's last action in a sealed answer. The other seats' answers stay."""
        cdef int number = self.seat_number(seat, BoardcoreError)
        self.claim(BoardcoreError)
        try:
            self.become(self.without_answer(number))
        finally:
            self.moving = False

    cdef Match without_answer(self, int seat):
        cdef Table table = self.table()
        if table.at is None or not table.at.answers or not table.at.answers[seat]:
            raise BoardcoreError(f"seat {seat} has no sealed answer to take back")
        # Any open action would have wiped the answers, so all that came later is sealed too.
        cdef list later = last_actions(self.log, min(sum(map(len, table.at.answers)), self.length))
        cdef list again = []
        while later and later[-1][0] != seat:
            again.append(later.pop())
        if not later:
            raise BoardcoreError(f"seat {seat} gave its answer before this match's history begins")
        cdef Match earlier = self.replayed(self.length - len(again) - 1)
        for other, action in reversed(again):
            earlier.play(other, action)
        return earlier

    cdef void become(self, Match other) noexcept:
        self.marks, self.log, self.length = other.marks, other.log, other.length
        self.listed, self.current, self._early = None, other.current, other._early

    def view(self, seat):
        """What a seat may know now. None is a spectator."""
        cdef int viewer = self.viewer_number(seat)
        cdef Table table = self.borrow()
        try:
            return make_view(table, None if seat is None else viewer)
        finally:
            table.readers -= 1

    def events(self, seat, since=0):
        """What a seat has seen happen, leaving out the first `since` events."""
        cdef int viewer = self.viewer_number(seat)
        if not hasattr(since, "__index__") or since < 0:
            raise BoardcoreError(f"since is a count of events, not {quoted(since)}")
        cdef Py_ssize_t skipped = min(index(since), 2**31 - 1)
        cdef Table table = self.table()
        return events_for(
            table.log, viewer, table.layout.players, table.told_all + table.told[viewer] - skipped
        )

    cpdef Match clone(self):
        """An independent copy."""
        cdef Match twin = self._bookmark()
        cdef Table table = self.current
        if table is None:
            self.watched |= self.moving
        else:
            table.readers += 1
            try:
                twin.current = table.copy()
            finally:
                table.readers -= 1
        return twin

    def resample(self, seat, seed=None):
        """A new match that the seat cannot tell from this one, with all else dealt afresh."""
        cdef int viewer = self.viewer_number(seat)
        cdef Rng rng = Rng(seed, "resample")
        cdef Table table = self.borrow()
        try:
            return from_table(sampled(table, viewer, rng))
        except Exception as error:
            raise blame(table.game.name, error) from error
        finally:
            table.readers -= 1

    def to_json(self):
        """The save, as bytes."""
        return saves().to_json(self)

    def save(self, path):
        """Write the save. If that fails, any older file there is left whole."""
        saves().save(self, path)

    def _repr_svg_(self):
        return self.view(None)._repr_svg_()

    def __copy__(self):
        return self.clone()

    def __deepcopy__(self, memo):
        return self.clone()

    def __reduce__(self):
        return saves().unpickled, (self.engine.game, self.to_json())

    def __repr__(self):
        status = "over" if self.over else f"seats {list(self.table().to_act)} to act"
        return f"<Match of {self.engine.game.name} after {self.length} actions, {status}>"
