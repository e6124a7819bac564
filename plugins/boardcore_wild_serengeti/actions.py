"""What a player can say. Scenes go by their id in the deck's table."""

from typing import Annotated

import boardcore as bc
from boardcore import Among

from .components import BASIC_ACTIONS, SPECIES

__all__ = [
    "Complete",
    "Discard",
    "Discover",
    "Feed",
    "Hire",
    "Keep",
    "Lift",
    "Put",
    "Sell",
    "Take",
    "Use",
]

OwnScene = Annotated[str, Among(pool="scenes", zone="scenes")]
X = Annotated[int, Among(lambda game: range(game.map.grid.width))]
Y = Annotated[int, Among(lambda game: range(game.map.grid.height))]


class Use(bc.Action):
    """Move the marker to a space of a basic action, such as `use move closed-1`."""

    action: Annotated[str, Among(BASIC_ACTIONS)]
    """The basic action."""
    space: Annotated[str, Among(lambda game: sorted({space.name for space in game.spaces}))]
    """The kind of space and its cost, such as `closed-1`."""


class Discover(bc.Action):
    """Put an animal from the supply on an empty cell."""

    text = "discover {species} at {x},{y}"
    species: Annotated[str, Among(SPECIES)]
    """The animal's species."""
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Lift(bc.Action):
    """Choose the animal to move or swap."""

    text = "lift {x},{y}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Feed(bc.Action):
    """Spend a food token on an animal."""

    text = "feed {x},{y}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Put(bc.Action):
    """Say where the chosen animal goes."""

    text = "put {x},{y}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Take(bc.Action):
    """Take a scene from the market."""

    scene: Annotated[str, Among(pool="scenes", zone="market")]
    """The scene's id."""


class Keep(bc.Action):
    """Keep one of the scenes drawn."""

    scene: Annotated[str, Among(pool="scenes", zone="drawn")]
    """The scene's id."""


class Complete(bc.Action):
    """Film a scene that the map shows."""

    scene: OwnScene
    """The scene's id."""


class Sell(bc.Action):
    """One of the two scenes of a sale."""

    scene: OwnScene
    """The scene's id."""


class Discard(bc.Action):
    """Give up a scene, above the hand limit."""

    scene: OwnScene
    """The scene's id."""


class Hire(bc.Action):
    """Keep one of the two specialists dealt."""

    specialist: Annotated[str, Among(pool="specialists", zone="candidates")]
    """The specialist's id."""
