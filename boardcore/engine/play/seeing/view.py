"""Views: the present as one seat may know it."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from boardcore.engine.flow.frames import Frame, Question
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Started
from boardcore.engine.moves.result import Result, own_copy
from boardcore.engine.play.seeing.masking import masked
from boardcore.engine.play.table import Table
from boardcore.engine.schema.marks import Known
from boardcore.engine.secrets.known import known_to

S = TypeVar("S")


class View(Struct, Generic[S], frozen=True, dict=True, omit_defaults=True):
    """What a seat, or a spectator, may know of a match now. It is a copy: later moves leave it."""

    seat: int | None
    """Whose view it is; None for a spectator."""
    step: int
    """How many actions this seat has played."""
    phase: tuple[str, ...]
    """The names of the running `Repeat` and `Phase` nodes, outermost first."""
    counts: dict[str, int]
    """Which time round it is, from 1, for each running `Repeat`."""
    question: Decision | None
    """The decision that is open; None when over."""
    asked: tuple[int, ...]
    """The seats that the question was put to, whether or not they have answered."""
    answer: tuple[Action, ...]
    """This seat's own sealed actions so far."""
    passed: tuple[int, ...]
    """The seats that are out of the running `UntilAllPass`."""
    state: S
    """The game's state, with `Unseen` in place of each zone that the seat cannot see."""
    result: Result | None
    """None until the match is over."""
    effects: tuple[Started, ...] = ()
    """The effects that are under way or waiting; the last is the first to finish."""
    known: dict[str, Known] = {}
    """By the zone's name, what the seat knows of those that it cannot see, if anything."""

    def _repr_svg_(self) -> str | None:
        from boardcore.render import svg  # late, since pictures are built on views

        return svg(game, self) if (game := self.__dict__.get("_game")) else None


def under_way(table: Table[Any, Any]) -> tuple[dict[str, int], tuple[Started, ...]]:
    """A view's `counts` and `effects`."""
    counts, effects = {}, []
    for frame in table._stack:
        if isinstance(frame, Frame) and frame._site.counted:
            counts[frame._site.step.name] = frame.count
        elif isinstance(frame, Frame) and frame._started:
            effects.append(frame._started)
    return counts, tuple(effects)


def make_view(table: Table[S, Any], seat: int | None) -> View[S]:
    viewer = len(table.seats) if seat is None else seat
    counts, effects = under_way(table)
    top = table._stack[-1] if table._stack else None
    question = top if isinstance(top, Question) else None
    view = View(
        seat=seat,
        step=0 if seat is None else table._steps()[seat],
        phase=table.phase,
        counts=counts,
        question=table.question,
        asked=question.asked if question else (),
        answer=() if seat is None else table.answer(seat),
        passed=table.passed,
        state=masked(table, viewer),
        result=own_copy(table._result),
        effects=effects,
        known=known_to(table._known, table.state, viewer),
    )
    view.__dict__["_game"] = table.game  # not a field, so that it stays out of the JSON
    return view
