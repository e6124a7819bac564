from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar, final, overload

from boardcore.engine.flow.effects import Effect
from boardcore.engine.flow.frames import Frame, Question
from boardcore.engine.flow.nodes import Step
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Event
from boardcore.engine.moves.result import Result
from boardcore.engine.play.compiled import Engine
from boardcore.engine.play.goods import Trader
from boardcore.engine.rng import Rng

_S = TypeVar("_S")
_G = TypeVar("_G")
_F = TypeVar("_F", bound=int | str)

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
    def ask(self, seat: int, decision: Decision | type[Decision]) -> None:
        """Ask a follow-up once this rule returns. Several come in the order that they are asked."""
    def run(self, effect: Effect | str, seat: int, /, **given: Any) -> None:
        """Start an `Effect`, or the one of that name, for a seat once this rule returns.

        Each keyword is a public datum, which its steps read with `t.given`.
        """
    def then(self, *steps: Step, seat: int | None = None) -> None:
        """Queue functions, decisions and effects, for `seat` or else for `t.seat`."""
    def trigger(self, moment: str, seat: int, /, **given: Any) -> None:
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
        """End the game once this rule returns, and score it."""
    def _run(self) -> None: ...
    def _check_orders(self) -> None: ...
    def _note_orders(self) -> None: ...
    def _pass(self) -> None: ...
    def _steps(self) -> list[int]: ...
    def _told(self, viewer: int) -> int: ...
    def _records(self) -> list[tuple[Event, int]]: ...

def assemble(
    engine: Engine,
    state: _S,
    rng: Rng,
    stack: Sequence[Frame | Question],
    steps: Sequence[int],
    records: Iterable[tuple[Event, int]],
    result: Result | None,
) -> Table[_S, Any]: ...
