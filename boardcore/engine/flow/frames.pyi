from typing import Any, final

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Datum, Started
from boardcore.engine.waiting.pauses import Pause

class Asking:
    """How one class of decision is asked. `handlers` maps each action class that it accepts to
    the free decision that handles it, or to None for the decision itself."""

    sealed: bool
    handlers: dict[type[Action], Decision | None]
    free: tuple[Decision, ...]
    def __init__(
        self,
        cls: type[Decision],
        handlers: dict[type[Action], Decision | None],
        free: tuple[Decision, ...],
    ) -> None: ...

class Site:
    """One step at one place in the flow; the same node may stand at several."""

    kind_name: str
    path: str
    name: str
    step: Any
    children: tuple[Site, ...]
    order: Any
    sets_seat: bool
    title: str | None
    title_once_noted: str | None
    counted: bool
    effect: bool
    fleeting: bool
    queued: bool
    def call_instead(self, function: Any) -> None: ...
    def __init__(
        self,
        kind: str,
        path: str,
        name: str,
        step: Any,
        *,
        children: tuple[Site, ...] = (),
        asking: Asking | None = None,
        order: Any = None,
        until: Any = None,
        sets_seat: bool = False,
        rotation: str | None = None,
        title: str | None = None,
        counted: bool = False,
        drops_passers: bool = False,
        effect: bool = False,
        fleeting: bool = False,
        title_once_noted: str | None = None,
    ) -> None: ...

@final
class Frame:
    """All that a running node remembers. It is copied, shown and saved with the match."""

    _site: Site
    _child: int
    _started: Started | None
    seat: int | None
    """Whose turn it is; the steps inherit it."""
    waiting: tuple[int, ...]
    """Seats that the node keeps track of."""
    data: Datum
    """Whatever else the node must remember, which is public; at first None.

    It is an int, a str, a bool, None, or a tuple of ints and strs.
    """
    @property
    def count(self) -> int:
        """How many runs of the steps have begun."""
    @property
    def passed(self) -> bool:
        """Whether the seat passed, or was not asked, in the last run."""

@final
class Question:
    site: Site | None
    decision: Decision | None
    asked: tuple[int, ...]
    waiting: tuple[int, ...]
    answers: tuple[tuple[Action, ...], ...] | None
    asking: Asking
    rule: Pause | None
    reply: Any
    turn: int
    first: bool

def next_turn(rotation: str, order: Any, until: Any, t: Any, frame: Frame) -> bool: ...
def datum(value: object, refusal: str) -> Datum: ...
def make_frame(
    site: Site, child: int, count: int, seat: int | None, waiting: tuple[int, ...], passed: bool
) -> Frame: ...
def make_question(
    site: Site | None,
    decision: Decision | None,
    asking: Asking | None,
    asked: tuple[int, ...],
    waiting: tuple[int, ...],
    answers: tuple[tuple[Action, ...], ...] | None,
    rule: Pause | None = None,
    reply: Any = None,
    turn: int | None = None,
    first: bool = False,
) -> Question: ...
