from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable, Iterator, Sequence
from typing import Any, Generic, Literal, TypeAlias, TypedDict, Unpack, final, overload

from typing_extensions import TypeVar

from boardcore.engine.flow.frames import Frame, Question
from boardcore.engine.flow.nodes import Amount, Condition, Step
from boardcore.engine.moves.action import Action, Pass
from boardcore.engine.moves.decision import Decision, Sealed
from boardcore.engine.moves.events import Event
from boardcore.engine.moves.result import Result
from boardcore.engine.play.compiled import Engine
from boardcore.engine.play.goods import Trader
from boardcore.engine.rng import Rng

_S = TypeVar("_S")
_G = TypeVar("_G")
_F = TypeVar("_F", bound=int | str)
_A = TypeVar("_A", bound=Action)
_B = TypeVar("_B", bound=Action)
_C = TypeVar("_C", bound=Action)
_Options: TypeAlias = _A | Iterable[_A | Iterable[_A]]
_I = TypeVar("_I", default=Any)  # a zone's name does not say what its items are
_Zone: TypeAlias = str | list[_I] | dict[_I, int]

class _Wording(TypedDict, total=False):
    text: str
    help: str
    name: str
    why_not: str | Callable[[Any, int, Any], str | None]

class _Asking(_Wording, total=False):
    free: Any
    plays_itself: bool

class _Picking(TypedDict, total=False):
    to: _Zone | None
    at: int | None
    rest: _Zone | None
    where: Callable[..., object] | Collection[Any] | int | None
    until: Condition | None
    then: Callable[[Any, int, Any], object] | None
    otherwise: Step | Sequence[Step]
    action: str | type[Action]
    sealed: bool
    text: str
    help: str
    name: str
    plays_itself: bool

@final
class Table(Trader[_S], Generic[_S, _G]):
    """What every rule is handed, as `t`: the state, the game, and the ways to act on them."""

    _engine: Engine
    _stack: list[Frame | Question]
    _result: Result | None
    @property
    def game(self) -> _G:
        """The loaded game, with its options and components."""
    @property
    def seats(self) -> tuple[int, ...]:
        """Every seat, from 0."""
    def others(self, seat: int) -> tuple[int, ...]:
        """Every other seat, clockwise from this one."""
    @overload
    def ask(self, seat: int, decision: Sealed | type[Sealed]) -> Awaitable[tuple[Any, ...]]:
        """Put a question to a seat. Await it for the action chosen, which may be `PASS`.

        Give a `Decision`, or the options themselves. Those are evaluated afresh each time that
        they are needed, as are `text`, the question in words, `help`, a line that explains it (by
        default the rule's docstring), and `why_not`, the reason for a refusal. `name` names the
        wait; `free` and `plays_itself` are as for a `Decision`. If `only_if` is false, at first or
        after a free action, it gives `PASS` without asking.

        A plain function may give it one decision or other step, which comes once it returns.

        A `Sealed` decision gives a tuple of actions. `name`, `free` and `plays_itself` are read
        once, when the game loads. The question's `actions` are the classes that the call names. If
        a function builds the options, annotate what it returns, or the question counts as offering
        any action.
        """
    @overload
    def ask(self, seat: int, decision: Step | Coroutine[Any, Any, Any]) -> Awaitable[Any]: ...
    @overload
    def ask(self, seat: int, options: _Options[_A], /, **how: Unpack[_Asking]) -> Awaitable[_A]: ...
    @overload
    def ask(
        self, seat: int, options: _Options[_A], more: _Options[_B], /, **how: Unpack[_Asking]
    ) -> Awaitable[_A | _B]: ...
    @overload
    def ask(
        self,
        seat: int,
        options: _Options[_A],
        more: _Options[_B],
        others: _Options[_C],
        /,
        **how: Unpack[_Asking],
    ) -> Awaitable[_A | _B | _C]: ...
    @overload
    def ask(
        self, seat: int, options: _Options[_A], /, *, only_if: object, **how: Unpack[_Asking]
    ) -> Awaitable[_A | Pass]: ...
    @overload
    def ask(
        self,
        seat: int,
        options: _Options[_A],
        more: _Options[_B],
        /,
        *,
        only_if: object,
        **how: Unpack[_Asking],
    ) -> Awaitable[_A | _B | Pass]: ...
    @overload
    def ask(
        self,
        seat: int,
        /,
        *options: _Options[Action],
        only_if: object = True,
        **how: Unpack[_Asking],
    ) -> Awaitable[Any]: ...
    @overload
    def ask_all(
        self, seats: Iterable[int], decision: Decision | type[Decision], /
    ) -> Awaitable[dict[int, Any]]:
        """Ask several seats at once, and await their answers by seat.

        They stay sealed until all are in. Give a `Decision`, the options, or a function from a
        seat to its options.
        """
    @overload
    def ask_all(
        self,
        seats: Iterable[int],
        options: Callable[[int], _Options[_A]],
        /,
        **how: Unpack[_Wording],
    ) -> Awaitable[dict[int, _A]]: ...
    @overload
    def ask_all(
        self, seats: Iterable[int], options: _Options[_A], /, **how: Unpack[_Wording]
    ) -> Awaitable[dict[int, _A]]: ...
    @overload
    def ask_all(
        self,
        seats: Iterable[int],
        options: _Options[_A],
        more: _Options[_B],
        /,
        **how: Unpack[_Wording],
    ) -> Awaitable[dict[int, _A | _B]]: ...
    @overload
    def ask_all(
        self, seats: Iterable[int], /, *options: _Options[Action], **how: Unpack[_Wording]
    ) -> Awaitable[dict[int, Any]]: ...
    @overload
    def pick(
        self,
        seat: int,
        source: _Zone[_I],
        *,
        optional: Literal[False] = False,
        **how: Unpack[_Picking],
    ) -> Awaitable[_I | Any]:
        """Ask a seat to pick from a zone, as `Pick` does.

        Await the item, or None. With `count`, it gives a list of items. A zone is given by its
        name, or as itself.
        """
    @overload
    def pick(
        self, seat: int, source: _Zone[_I], *, optional: bool, **how: Unpack[_Picking]
    ) -> Awaitable[_I | None]: ...
    @overload
    def pick(
        self,
        seat: int,
        source: _Zone[_I],
        *,
        count: Amount | None,
        optional: bool = False,
        **how: Unpack[_Picking],
    ) -> Awaitable[list[_I]]: ...
    def run(self, effect: Step | str, seat: int, /, **given: Any) -> Awaitable[None]:
        """Queue an `Effect`, the one of that name, or any other step, for a seat.

        Each keyword is a public datum, which the effect's steps read with `t.given`.

        A datum is an int, a str, a bool, None, or a tuple of ints and strs.
        """
    def then(
        self, *steps: Step | Coroutine[Any, Any, Any], seat: int | None = None
    ) -> Awaitable[None]:
        """Queue any steps, or calls of rules that wait, for `seat` or else for `t.seat`.

        They run once this rule returns or waits. Await it to go on after them.

        They run ahead of whatever was already queued, so if one effect starts another, the second
        finishes first.
        """
    def trigger(self, moment: str, seat: int, /, **given: Any) -> Awaitable[None]:
        """Say that a moment has come for a seat, and queue each `When` that answers it.

        Each is also given `by`, this seat, and `this`, the item that answers.
        """
    def given(self, name: str) -> Any:
        """A datum of the nearest running effect that was started with it."""
    @property
    def seat(self) -> int | None:
        """Whose turn, effect or answer the running rule belongs to; None outside any."""
    def answer(self, seat: int) -> tuple[Action, ...]:
        """The seat's actions so far in the sealed question that is open."""
    def emit(self, event: Event, *, to: int | Iterable[int] | None = None) -> None:
        """Log one of the game's own events, for everyone or for some seats."""
    @overload
    def roll(
        self, count: int = 1, faces: int = 6, *, to: int | Iterable[int] | None = None
    ) -> list[int]:
        """Roll `count` dice, log what they show, and return it.

        `faces` is a number of sides, or the ints or strs on them. With `to`, only those seats see
        the result, and the others see that dice were rolled.

        One call throws at most 10,000 dice.
        """
    @overload
    def roll(
        self, count: int = 1, faces: Sequence[_F] = ..., *, to: int | Iterable[int] | None = None
    ) -> list[_F]: ...
    def count(self, name: str, default: int | None = None) -> int:
        """Which run of the enclosing node of this name is under way, from 1."""
    @property
    def phase(self) -> tuple[str, ...]:
        """The names of the running `Repeat` and `Phase` nodes, outermost first."""
    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that the nearest node that gives turns has yet to reach, from the one in turn.

        In `UntilAllPass` they are the seats that are still in, and `until` may read them.
        """
    @property
    def passed(self) -> tuple[int, ...]:
        """The seats that are out of the running `UntilAllPass`."""
    @property
    def question(self) -> Decision | None:
        """The decision that is open, or being carried out."""
    def end(self) -> None:
        """End the game once this rule returns, and score it.

        No rule goes on past its next `await`.
        """
    def _run(self) -> None: ...
    def _check_orders(self) -> None: ...
    def _note_orders(self) -> None: ...
    def _go_on(self) -> None: ...
    def _steps(self) -> list[int]: ...
    def _told(self, viewer: int) -> int: ...
    def _keyword(self, name: str) -> Any: ...
    def _questions(self, viewer: int, count: int) -> list[Any]: ...
    def _records(self) -> Iterator[tuple[Event, int, Any]]: ...
    def _stir_with(self, rng: Rng) -> None: ...

def assemble(
    engine: Engine,
    state: _S,
    rng: Rng,
    stack: Sequence[Frame | Question],
    steps: Sequence[int],
    records: Iterable[tuple[Event, int, Any]],
    result: Result | None,
) -> Table[_S, Any]: ...
