"""Flow nodes: the rulebook's order of play, as an immutable tree."""

import sys
from collections.abc import Callable, Iterable
from inspect import Parameter, signature
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar, get_args

from boardcore.engine.flow.frames import Frame, next_turn
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Began
from boardcore.engine.schema.pools import Layout
from boardcore.errors import RulesError
from boardcore.language.text import Text
from boardcore.support.messages import kebab, one_of, quoted
from boardcore.support.reject_generators import check_function

_T = TypeVar("_T")
# Each is a function of (t), or of (t, seat).
Order = Callable[..., Iterable[int]]
Condition = Callable[..., object]
Amount = int | Callable[..., int]
Finish = Literal["each player", "each other", "this round", "next round"]
LAST_TURNS = str(Text("last turns"))


def amount(given: Amount, t: Any) -> int:
    return given(t) if callable(given) else given


def needed(function: Callable[..., object]) -> int:
    """How many arguments a function must be given."""
    try:
        parameters = signature(function).parameters.values()
    except ValueError:  # one of Python's own, which does not say
        return 1
    kinds = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    return sum(each.default is Parameter.empty and each.kind in kinds for each in parameters)


def of_table(given: _T) -> _T:
    """A function of `(t, seat)` as one of `(t)`; anything else as it is."""
    if not callable(given) or needed(given) != 2:
        return given
    check_function(given, getattr(given, "__name__", "a condition"))
    return lambda t: given(t, t.seat)  # type: ignore[return-value]


class Node:
    """Runs its steps, in order, for as long as `again` says so.

    A node is shared by every match, so all that it must remember goes in the `Frame`.

    For a node of your own that gives turns, set `sets_seat = True`, and have `again` put the next
    seat in `frame.seat`. Inside such a node, a condition, a count or an order may take `(t, seat)`.
    """

    sets_seat: ClassVar[bool] = False
    """Whether `again` sets `frame.seat`. Such a node also learns of passes, in `frame.passed`."""

    def __init__(self, *steps: "Step", name: str | None = None) -> None:
        self.steps = steps
        self.name = name or kebab(type(self).__name__)
        caller = sys._getframe(1)
        while caller.f_back and caller.f_locals.get("self") is self:
            caller = caller.f_back
        self._declared_at = f"{caller.f_code.co_filename}:{caller.f_lineno}"

    def again(self, t: Any, frame: Frame) -> bool:
        """Whether to run the steps once more. `frame.count` runs have begun so far."""
        return frame.count == 0

    def _bound(self, path: str, layout: Layout) -> "Node":
        """What runs in its place, for a node that needs to know the game's zones."""
        return self

    def _for_all(self, path: str, layout: Layout) -> Decision:
        raise RulesError(f"{path}: Together takes a Decision or a Pick")


# It names no class by a string, which could not be resolved in an author's annotation.
Step: TypeAlias = Node | Decision | type[Decision] | Callable[..., object]
"""A node, a decision, or a function of `(t)` or `(t, seat)`, which may be an `async def`."""


def titled(node: Node, name: object) -> str:
    if not isinstance(name, str) or not name:
        raise RulesError(f"{type(node).__name__} needs a name before its steps")
    return str(name)


class Phase(Node):
    """Run the steps once, under a name that players see.

    help: a line that explains it to a newcomer; by default that of its only step, if it has one.
    """

    def __init__(self, name: str, *steps: Step, help: str = "") -> None:
        super().__init__(*steps, name=titled(self, name))
        self.help = help


class Repeat(Node):
    """Run the steps a number of times; `t.count(name)` tells which time it is, from 1.

    `times` may be a function of the table, which is asked before each run. `help` is as for a
    `Phase`.
    """

    def __init__(self, times: Amount, name: str, *steps: Step, help: str = "") -> None:
        super().__init__(*steps, name=titled(self, name))
        self.times, self.help = of_table(times), help

    def again(self, t: Any, frame: Frame) -> bool:
        return frame.count < amount(self.times, t)


class While(Node):
    """Run the steps for as long as `condition(t)` holds."""

    def __init__(self, condition: Condition, *steps: Step, name: str | None = None) -> None:
        super().__init__(*steps, name=name)
        self.condition = of_table(condition)

    def again(self, t: Any, frame: Frame) -> bool:
        return bool(self.condition(t))


class If(Node):
    """Run the steps once, if `condition(t)` holds."""

    def __init__(self, condition: Condition, *steps: Step, name: str | None = None) -> None:
        super().__init__(*steps, name=name)
        self.condition = of_table(condition)

    def again(self, t: Any, frame: Frame) -> bool:
        return frame.count == 0 and bool(self.condition(t))


class Unless(If):
    """Run the steps once, if `condition(t)` does not hold."""

    def again(self, t: Any, frame: Frame) -> bool:
        return frame.count == 0 and not self.condition(t)


class ByTurns(Node):
    """Keeps the seats still to act in `frame.waiting`, the one in turn first."""

    sets_seat = True
    _rotation: ClassVar[str]

    def __init__(
        self,
        *steps: Step,
        order: Order | None = None,
        until: Condition | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(*steps, name=name)
        self.order = of_table(order)
        self.until = of_table(until)

    def again(self, t: Any, frame: Frame) -> bool:
        return next_turn(self._rotation, self.order, self.until, t, frame)


class EachPlayer(ByTurns):
    """Give each seat of `order(t)` one turn; by default all, clockwise from seat 0.

    The order is read once, when the node begins. `until(t)` is checked before each turn.
    """

    _rotation = "once each"


class EachOther(EachPlayer):
    """Give a turn to every seat but the one whose turn or effect it is, clockwise from there."""

    def __init__(
        self, *steps: Step, until: Condition | None = None, name: str | None = None
    ) -> None:
        super().__init__(*steps, order=_others, until=until, name=name)


def _others(t: Any) -> tuple[int, ...]:
    if t.seat is None:
        raise RulesError("EachOther needs to know whose turn it is: put it in a turn or an effect")
    others: tuple[int, ...] = t.seats[t.seat + 1 :] + t.seats[: t.seat]
    return others


class Turns(ByTurns):
    """Go round and round until `until(t)` holds before a turn, or a rule calls `t.end()`.

    who: a function that gives the seat to go next, as on a time track, or None to stop.
    finish: the turns that are still played once `until` has held after a turn: one for
        `"each player"` or `"each other"`, or the rest of `"this round"` or of the `"next round"`.
    """

    _rotation = "for ever"
    _who: Callable[..., int | None] | None = None
    _finish: Finish | None = None

    def __init__(
        self,
        *steps: Step,
        order: Order | None = None,
        until: Condition | None = None,
        name: str | None = None,
        who: Callable[..., int | None] | None = None,
        finish: Finish | None = None,
    ) -> None:
        super().__init__(*steps, order=order, until=until, name=name)
        if who is not None:
            if order or finish or not callable(who):
                raise RulesError("who= is a function, and cannot go with order= or finish=")
            check_function(who, f"who= ({self._declared_at})")
            self._who = of_table(who)
        if finish is not None:
            if finish not in (known := get_args(Finish)):
                raise RulesError(
                    f"Turns cannot take finish={quoted(finish)}: {one_of(finish, known)}"
                )
            if until is None:
                raise RulesError("finish= needs until=, which says when the last turns begin")
            self._finish = finish

    def _bound(self, path: str, layout: Layout) -> Node:
        if self._who is None and self._finish is None:
            return self  # which the runner steps through by itself
        return _ChosenTurns(self) if self._who else FinishingTurns(self)


class _SpecialTurns(ByTurns):
    def __init__(self, turns: Turns) -> None:
        super().__init__(*turns.steps, order=turns.order, until=turns.until, name=turns.name)
        self._turns: Any = turns
        self._declared_at = turns._declared_at


class _ChosenTurns(_SpecialTurns):
    def again(self, t: Any, frame: Frame) -> bool:
        seat = None if self.until and self.until(t) else self._turns._who(t)
        frame.seat, frame.waiting = seat, () if seat is None else (seat,)
        return seat is not None


class FinishingTurns(_SpecialTurns):
    """Its frame's `data` says that the last turns have begun."""

    def again(self, t: Any, frame: Frame) -> bool:
        if frame.data:
            return next_turn("once each", None, None, t, frame)
        if not (frame.count and self._turns.until(t)):
            return next_turn("for ever", self.order, None, t, frame)
        lap = frame.waiting[1:] + frame.waiting[:1]
        rest = -frame.count % len(lap)
        frame.waiting = {
            "each player": lap,
            "each other": tuple(seat for seat in lap if seat != frame.seat),
            "this round": lap[:rest],
            "next round": (lap * 2)[: rest + len(lap)],
        }[self._turns._finish]
        if frame.waiting:
            frame.seat = frame.waiting[0]
            frame.data = True
            t.emit(Began(LAST_TURNS))
        return bool(frame.waiting)


class UntilAllPass(ByTurns):
    """Go round and round; a seat that passes, or is not asked, is out for the rest of it."""

    _rotation = "until all are out"


class Window(ByTurns):
    """Go round until every seat has passed in a row: a seat may come back in after passing.

    The order is read again after each play.
    """

    _rotation = "until a quiet lap"


class Together(Node):
    """Ask several seats at once. Answers stay sealed until all are in, then resolve in `order`."""

    def __init__(
        self,
        decision: Decision | type[Decision] | Node,
        *,
        order: Order | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(decision, name=name)
        self.order = of_table(order)
