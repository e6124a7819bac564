"""What a player can say. Scenes go by their id in the deck's table."""

from typing import Annotated

import boardcore as bc
from boardcore import Among, Text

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

    title = Text("{action} ({space})")
    help = Text("Move your marker to this space, pay for it and take its action.")
    action: Annotated[str, Among(BASIC_ACTIONS)]
    """The basic action."""
    space: Annotated[str, Among(lambda game: sorted({space.name for space in game.spaces}))]
    """The kind of space and its cost, such as `closed-1`."""


class Discover(bc.Action):
    """Put an animal from the supply on an empty cell."""

    title = Text("Discover the {species}")
    text = "discover {species} at {x},{y}"
    species: Annotated[str, Among(SPECIES)]
    """The animal's species."""
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Lift(bc.Action):
    """Choose the animal to move or swap."""

    title = Text("Choose the animal")
    text = "lift {x},{y}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Feed(bc.Action):
    """Spend a food token on an animal."""

    title = Text("Spend a food token")
    help = Text("A food token moves any animal one step.")
    text = "feed {x},{y}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Put(bc.Action):
    """Say where the chosen animal goes."""

    title = Text("Put it there")
    text = "put {x},{y}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Take(bc.Action):
    """Take a scene from the market."""

    title = Text("Take {scene}")
    scene: Annotated[str, Among(pool="scenes", zone="market")]
    """The scene's id."""


class Keep(bc.Action):
    """Keep one of the scenes drawn."""

    title = Text("Keep {scene}")
    scene: Annotated[str, Among(pool="scenes", zone="drawn")]
    """The scene's id."""


class Complete(bc.Action):
    """Film a scene that the map shows."""

    title = Text("Complete {scene}")
    help = Text("Film a scene that the map shows. Any SFX tokens that it needs are spent.")
    scene: OwnScene
    """The scene's id."""


class Sell(bc.Action):
    """One of the two scenes of a sale."""

    title = Text("Sell {scene}")
    help = Text("Two unfinished scenes sell for a coin.")
    scene: OwnScene
    """The scene's id."""


class Discard(bc.Action):
    """Give up a scene, above the hand limit."""

    title = Text("Discard {scene}")
    scene: OwnScene
    """The scene's id."""


class Hire(bc.Action):
    """Keep one of the two specialists dealt."""

    title = Text("Hire the {specialist}")
    specialist: Annotated[str, Among(pool="specialists", zone="candidates")]
    """The specialist's id."""
