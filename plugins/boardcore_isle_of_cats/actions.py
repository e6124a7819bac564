"""What a player can say. Cards and tiles go by name, so equal ones are a single choice."""

from typing import Annotated

import boardcore as bc
from boardcore import Among, Text

from .components import Colour, Field

__all__ = [
    "Commit",
    "DiscardLesson",
    "DiscardTreasure",
    "Find",
    "Keep",
    "MoveCat",
    "Name",
    "PayFish",
    "Pick",
    "Place",
    "Play",
    "Rescue",
    "Send",
    "Take",
    "TakeOshax",
]

Cat = Annotated[str, Among(lambda game: game.tile_names("cat"))]
X = Annotated[int, Among(lambda game: range(max(b.grid.width for b in game.boats.values())))]
Y = Annotated[int, Among(lambda game: range(max(b.grid.height for b in game.boats.values())))]


class Pick(bc.Action):
    """Take a card from the pack."""

    title = Text("Pick {card}")
    card: Annotated[str, Among(pool="cards", zone="pack")]
    """The card's name."""


class Keep(bc.Action):
    """Keep a card, paying its cost."""

    title = Text("Keep {card}")
    card: Annotated[str, Among(pool="cards")]
    """The card's name."""


class Commit(bc.Action):
    """Lay a rescue card face down."""

    title = Text("Commit {card}")
    card: Annotated[str, Among(lambda game: game.card_names("rescue"), zone="hand")]
    """The card's name."""


class Play(bc.Action):
    """Play an anytime card."""

    title = Text("Play {card}")
    card: Annotated[str, Among(lambda game: game.card_names("anytime"), zone="hand")]
    """The card's name."""


class Find(bc.Action):
    """Play an Oshax or treasure card."""

    title = Text("Play {card}")
    card: Annotated[str, Among(lambda game: game.card_names("find"), zone="hand")]
    """The card's name."""


class DiscardLesson(bc.Action):
    """Give up a played lesson, towards a basket."""

    title = Text("Give up {card}")
    card: Annotated[str, Among(lambda game: game.card_names("lesson"), zone="lessons")]
    """The lesson's name."""


class Rescue(bc.Action):
    """Take a cat from a field. Placing it follows."""

    title = Text("Rescue the {cat} from the {field} field")
    field: Field
    """`left` or `right`."""
    cat: Cat
    """The cat's name."""


class MoveCat(bc.Action):
    """Move a cat from this field to the other."""

    title = Text("Move the {cat} out of the {field} field")
    field: Field
    """The field that it leaves: `left` or `right`."""
    cat: Cat
    """The cat's name."""


class Send(bc.Action):
    """Put the drawn cat in a field."""

    title = Text("Send it to the {field} field")
    field: Field
    """`left` or `right`."""


class Take(bc.Action):
    """Take a treasure from the supply. Placing it follows."""

    title = Text("Take a {treasure}")
    treasure: Annotated[str, Among(lambda game: game.tile_names("common", "rare"))]
    """The treasure's name."""


class TakeOshax(bc.Action):
    """Take an Oshax and give it a colour. Placing it follows."""

    title = Text("Take {oshax} as {colour}")
    text = "take {oshax} as {colour}"
    oshax: Annotated[str, Among(lambda game: game.tile_names("oshax"), zone="oshax")]
    """The Oshax's name."""
    colour: Colour
    """The colour that it counts as."""


class PayFish(bc.Action):
    """Pay a fish to choose among all the common treasures."""

    title = Text("Pay a fish")


class Place(bc.Action):
    """Place the held tile: (x, y) is the top left of the box round that orientation."""

    title = Text("Place the tile")
    help = Text("Put the tile on your boat. You can turn it and flip it.")
    text = "place {x},{y} turn {orientation}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""
    orientation: Annotated[int, Among(range(8))]
    """An index into the shape's `orientations`."""


class DiscardTreasure(bc.Action):
    """Discard the treasure whose first cell, reading row by row, is (x, y)."""

    title = Text("Discard the treasure at {x},{y}")
    help = Text("Take a treasure off your boat, towards a basket.")
    text = "discard-treasure {x},{y}"
    x: X
    """The column, from 0 at the left."""
    y: Y
    """The row, from 0 at the top."""


class Name(bc.Action):
    """Name a colour, for a public lesson or for fish."""

    title = Text("Name {colour}")
    colour: Colour
    """The colour named."""
