"""Everything that changes during a game. Cards are their places in the game's tables."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

from msgspec import Meta, Struct

import boardcore as bc
from boardcore import OWNER, Among, Hidden, Public
from boardcore.grid import CellSet

from .components import SPECIES

if TYPE_CHECKING:
    from .game import WildSerengeti

__all__ = ["Player", "State"]

Game: TypeAlias = "WildSerengeti"
"""For annotations in the modules that game.py imports."""

ROUNDS = 6

Count = Annotated[int, Meta(ge=0, le=10**9)]
Species = Annotated[str, Among(SPECIES)]
FaceUpScenes = Annotated[list[int], Public("scenes")]


class Player(Struct):
    """One seat's tokens and cards."""

    coins: Count
    """How many coins are in hand."""
    food: Count = 0
    """How many food tokens are in hand."""
    sfx: Count = 0
    """How many SFX tokens are in hand."""
    space: Annotated[int, Among(lambda game: range(len(game.spaces)))] | None = None
    """Where the marker stands, as an index into `game.spaces`."""
    scene_points: Count = 0
    """The points from completed scenes so far."""
    award_points: Count = 0
    """The points from awards so far."""
    drawn: Annotated[list[int], Hidden("scenes", seen_by=OWNER)] = []
    """Scenes on offer at a keep."""
    scenes: FaceUpScenes = []
    """Unfinished scenes."""
    gallery: FaceUpScenes = []
    """Completed scenes."""
    candidates: Annotated[list[int], Hidden("specialists", seen_by=OWNER)] = []
    """The specialists on offer."""
    specialist: Annotated[list[int], Public("specialists")] = []
    """The specialist who was hired, if any."""


class State(Struct):
    """The table. In a view, each zone that the seat cannot see is `Unseen`."""

    players: bc.PerSeat[Player]
    """By seat."""
    order: bc.TurnOrder
    """From the start player."""
    animals: list[CellSet]
    """The cells of each species, in the order of `SPECIES`. The others are in the supply."""
    occupied: bc.Bookkeeping[CellSet]
    """The cells with an animal."""
    awards: tuple[Species, Species]
    """The species of the awards before rounds 4 and 6."""
    deck: Annotated[list[int], Hidden("scenes")]
    """The scenes that have not been drawn."""
    migrations: Annotated[list[int], Hidden("migrations")]
    """The migration cards that have not been drawn."""
    specialists: Annotated[list[int], Hidden("specialists")]
    """The specialists that no seat holds."""
    round: Annotated[int, Meta(ge=1, le=ROUNDS)] = 1
    """The round, from 1."""
    market: FaceUpScenes = []
    """The face-up scenes that can be taken."""
    discards: Annotated[list[int], Hidden("scenes")] = []
    """The scenes that have been discarded."""
    past_migrations: Annotated[list[int], Public("migrations")] = []
    """The migration cards that have been played."""


Table: TypeAlias = bc.Table[State, "WildSerengeti"]


def from_start_player(t: Table) -> tuple[int, ...]:
    return t.state.order.seats
