"""What a game gives a screen, and is given by one, to explain itself to a player."""

from typing import Any

from msgspec import Struct

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Event


class About(Struct, frozen=True):
    """What players read of something that has no docstring: a score line, or an option.

    A score line has it in `Game.about_score`, and an option in its annotation, as in
    `rounds: Annotated[int, bc.About(help=Text("How long the game is."))] = 6`.
    """

    title: str = ""
    """What it is called; by default its name."""
    help: str = ""
    """A line that explains it."""


class Goal(Struct, frozen=True):
    """Something that a seat is working towards, such as a card. See `Game.describe_goals`."""

    line: str
    """The line of the score that it counts for."""
    title: str
    """What it is called."""
    help: str = ""
    """What it asks for."""
    have: int = 0
    """How far the seat has got, out of `need`."""
    need: int = 0
    """How far it must get; 0 if there is no such mark."""
    points: float = 0
    """What it would score if the game ended now."""


class Recap(Struct, frozen=True):
    """One whole move as a viewer saw it, for `Game.describe_move` to put into words."""

    seat: int
    """Who made it."""
    answers: tuple[tuple[Decision | None, Action], ...]
    """Each action, after the question that it answered. A saved sample's questions are None."""
    events: tuple[Event, ...]
    """All that happened from its first action until the next move or phase."""
    later: tuple[Event, ...]
    """What has happened since, as a spectator saw it. It is empty for a sealed action."""
    view: Any
    """A spectator's `View` of the present, which may be many moves on."""
