# cython: auto_pickle=False, binding=False
"""The match: the referee's object, which checks each action and can always go back."""

cimport cython
from cpython.long cimport PyLong_AsLongAndOverflow

from boardcore.engine.layout cimport Pool
from boardcore.engine.log cimport Entry, events_for, last_actions
from boardcore.engine.options cimport Actions, no_actions
from boardcore.engine.rng cimport Rng
from boardcore.engine.table cimport Engine, Table, new_table

from operator import index
from types import GenericAlias

from boardcore.engine.naming import blame, quoted
from boardcore.engine.result import own_copy
from boardcore.engine.rng import checked_seed
from boardcore.engine.view import make_view
from boardcore.errors import BoardcoreError, IllegalAction, RulesError


cdef Table dealt(Engine engine, seed):
    cdef Rng rng = Rng(seed)
    cdef Pool pool
    cdef Table table = None
    try:
        state = engine.game.setup(rng)
        for pool in engine.layout.pools.values():
            if pool.miscounted(state) is not None:
                raise RulesError(
                    f"setup() puts different items in pool {pool.name!r} for different seeds: "
                    "keep the unused ones in a Hidden zone"
                )
        table = new_table(engine, state, rng)
        table.run()
    except Exception as error:
        at = "" if table is None else table.step_path()
        raise blame(engine.game.name, error, at=at) from error
    return table


cdef Match new_match(Table table, origin):
    cdef Match match = Match.__new__(Match)
    match.current = table
    match.engine = table._engine
    match._origin = origin
    return match


def from_seed(Engine engine not None, seed):
    seed = checked_seed(seed)
    return new_match(dealt(engine, seed), seed)


def from_table(Table origin not None):
    return new_match(origin.copy(), origin)


@cython.final
cdef class Match:
    """One play of a game. It knows every secret: hand players views, never the match."""

    cdef Engine engine
    cdef Table current  # None from when a move fails until it is rebuilt: use table()
    cdef Entry sound_log  # the log before that move
    cdef readonly object _origin  # a seed, or a table that nothing plays on
    cdef Py_ssize_t length
    cdef Py_ssize_t unveiled_at  # the length after the last action that showed anything new
    cdef Actions listed
    cdef int listed_for

    def __init__(self):
        raise TypeError("a Match comes from game.start()")

    @classmethod
    def __class_getitem__(cls, parameters):
        return GenericAlias(cls, parameters)

    cdef inline Table table(self):
        if self.current is None:
            if self.engine is None:
                raise TypeError("a Match comes from game.start()")
            # Replaying is slow, but spares every sound move the price of a copy.
            self.current = self.replayed(last_actions(self.sound_log, self.length)).current
            self.sound_log = None
        return self.current

    @property
    def _table(self):
        return self.table()

    @property
    def game(self):
        """The rules that it is played by."""
        return self.table().game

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
        return tuple(last_actions(self.table().log, self.length))

    cdef int seat_number(self, seat, error) except -1:
        cdef int players = self.table().layout.players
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
            return self.table().layout.players
        return self.seat_number(seat, BoardcoreError)

    cdef Actions legal(self, int seat):
        if self.listed is None or self.listed_for != seat:
            table = self.table()
            try:
                self.listed = table.offered(seat)
            except Exception as error:
                raise blame(self.table().game.name, error) from error
            self.listed_for = seat
        return self.listed

    def actions(self, seat):
        """The seat's legal actions; empty if it is not to act."""
        cdef int number = self.seat_number(seat, BoardcoreError)
        return self.legal(number) if self.table().waits_for(number) else no_actions()

    def play(self, seat, action, *, step=None):
        """Play an action, or raise `IllegalAction` and change nothing."""
        cdef Table table = self.table()
        cdef int number = self.seat_number(seat, IllegalAction)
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
                raise IllegalAction(self.refusal(number, action))
        self.listed = None
        cdef Entry log = table.log
        try:
            table.play(number, action)
        except BaseException as error:
            self.current, self.sound_log = None, log
            if isinstance(error, IllegalAction) or not isinstance(error, Exception):
                raise
            try:
                if type(action) in self.engine.codec.by_class:
                    self.engine.codec.canonical(action)
            except IllegalAction as stray:  # the likelier fault, as when ids stand for labels
                raise RulesError(
                    f"{table.game.name}: options() offered {action!r}, but {stray}"
                ) from error
            raise blame(table.game.name, error, at=table.step_path()) from error
        self.length += 1
        if table.unveiled:
            self.unveiled_at = self.length

    cdef str refusal(self, int seat, action):
        cdef Table table = self.table()
        decision = table.at.decision
        handlers = table.at.asking.handlers
        try:
            if type(action) in handlers:
                reason = (handlers[type(action)] or decision).why_not(table, seat, action)
            else:
                reason = f"the question is {decision.prompt(table.game)!r}"
        except Exception as error:
            raise blame(table.game.name, error) from error
        if not reason:
            legal = self.legal(seat)
            shown = ", ".join([str(option) for option in legal[:5]])
            reason = f"the options are {shown}{', ...' if len(legal) > 5 else ''}"
        return f"seat {seat} cannot play '{action}': {reason}"

    cdef Match replayed(self, list moves):
        cdef Match match
        if type(self._origin) is Table:
            match = from_table(self._origin)
        else:
            match = new_match(dealt(self.engine, self._origin), self._origin)
        try:
            for seat, action in moves:
                if seat not in match.current.to_act:
                    raise RulesError("a replay went another way: use only t.rng for chance")
                match.current.play(seat, action)
                match.length += 1
                if match.current.unveiled:
                    match.unveiled_at = match.length
        except Exception as error:
            raise blame(self.engine.game.name, error) from error
        return match

    def rewound(self, to=0):
        """A new match, as this one was after its first `to` actions."""
        if type(to) is bool or not hasattr(to, "__index__") or not 0 <= to <= self.length:
            raise BoardcoreError(f"cannot rewind to action {quoted(to)} of {self.length}")
        return self.replayed(last_actions(self.table().log, self.length)[:to])

    def undo(self, *, past_reveal=True):
        """Take back the last action. `past_reveal=False` refuses if it showed anything new."""
        if self.length == 0:
            raise BoardcoreError("there is no action to undo")
        if not past_reveal and self.unveiled_at == self.length:
            raise BoardcoreError("the last action revealed something, which cannot be unseen")
        cdef Match earlier = self.rewound(self.length - 1)
        self.current = earlier.current
        self.length = earlier.length
        self.unveiled_at = earlier.unveiled_at
        self.listed = None

    def view(self, seat):
        """What a seat may know now. None is a spectator."""
        cdef int viewer = self.viewer_number(seat)
        return make_view(self.table(), None if seat is None else viewer)

    def events(self, seat, since=0):
        """What a seat has seen happen, leaving out the first `since` events."""
        cdef int viewer = self.viewer_number(seat)
        if not hasattr(since, "__index__") or since < 0:
            raise BoardcoreError(f"since is a count of events, not {quoted(since)}")
        cdef Table table = self.table()
        return events_for(table.log, viewer, table.layout.players, min(since, 2**31 - 1))

    cpdef Match clone(self):
        """An independent copy."""
        cdef Match twin = new_match(self.table().copy(), self._origin)
        twin.length = self.length
        twin.unveiled_at = self.unveiled_at
        return twin

    def resample(self, seat, seed=None):
        """A new match that the seat cannot tell from this one, with all else dealt afresh."""
        cdef int viewer = self.viewer_number(seat)
        cdef Rng rng = Rng(seed, "resample")
        try:
            return from_table(self.table().sample(viewer, rng))
        except Exception as error:
            raise blame(self.table().game.name, error) from error

    def to_json(self):
        """The save, as bytes."""
        from boardcore.engine.saves import to_json
        return to_json(self)

    def save(self, path):
        """Write the save. If that fails, any older file there is left whole."""
        from boardcore.engine.saves import save
        save(self, path)

    def _repr_svg_(self):
        return self.view(None)._repr_svg_()

    def __copy__(self):
        return self.clone()

    def __deepcopy__(self, memo):
        return self.clone()

    def __reduce__(self):
        from boardcore.engine.saves import unpickled
        return unpickled, (self.table().game, self.to_json())

    def __repr__(self):
        status = "over" if self.over else f"seats {list(self.table().to_act)} to act"
        return f"<Match of {self.table().game.name} after {self.length} actions, {status}>"
