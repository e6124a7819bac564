"""The kinds of thing in the box. Their values come from data/, through loading/box.py."""

from typing import Any, Literal, get_args

from msgspec import Struct

from boardcore import Text
from boardcore.grid import CellSet, Grid, Polyomino

__all__ = ["COLOURS", "BoatPlan", "Card", "Colour", "Field", "Tile"]

Colour = Literal["blue", "green", "red", "purple", "orange"]
"""One of `COLOURS`."""
COLOURS: tuple[Colour, ...] = get_args(Colour)
"""The five colours of cat."""

Field = Literal["left", "right"]
"""`left` or `right`."""
FIELDS: tuple[Field, ...] = get_args(Field)

TileType = Literal["cat", "oshax", "rare", "common"]
CardType = Literal["rescue", "find", "anytime", "lesson", "public lesson"]


class Tile(Struct, frozen=True):
    """A cat, an Oshax or a treasure. Only a cat has a colour before it is placed."""

    name: str
    """What actions call it. Equal tiles share a name."""
    type: TileType
    """`cat`, `oshax`, `rare` or `common`."""
    shape: Polyomino
    """The cells that it covers."""
    colour: Colour | None = None
    """A cat's colour; otherwise None."""
    small: bool = False
    """Whether it is a small common treasure."""


class Card(Struct, frozen=True):
    """A discovery card, or a lesson of the family game or of the sister.

    `rule` is its `Lesson`, `Effect` or `Find`, and `value` the number that the rule uses.
    """

    name: str
    """What actions call it. Equal cards share a name."""
    type: CardType
    """`rescue`, `find`, `anytime`, `lesson` or `public lesson`."""
    cost: int = 0
    """The fish that it costs to keep."""
    speed: int = 0
    """The speed that a rescue card gives."""
    half_baskets: int = 0
    """The baskets that a rescue card gives, in halves."""
    rule: Any = None
    """What it does or scores. None for a rescue card."""
    value: int = 0
    """The points or the amount that its rule uses."""

    @property
    def text(self) -> str:
        """What the card does, in our own words."""
        if self.type != "rescue":
            text: str = self.rule.text.format(self.value, n=self.value)
            return text
        words = {1: Text("half a basket"), 2: Text("a basket")}
        baskets = words.get(self.half_baskets) or Text("{n} half baskets", n=self.half_baskets)
        speed = Text("speed {n}", n=self.speed)
        if self.half_baskets and self.speed:
            return Text("{baskets} and {speed}", baskets=baskets, speed=speed)
        if self.half_baskets:
            return baskets
        return speed if self.speed else ""


class BoatPlan(Struct, frozen=True):
    """What is printed on a boat."""

    name: str
    """What the `boats` table calls it."""
    grid: Grid
    """The cells of its hull."""
    rooms: dict[str, CellSet]
    """By letter."""
    rats: CellSet
    """The cells with a rat."""
    maps: dict[Colour, CellSet]
    """The treasure map of each colour."""

    def room(self, letters: str) -> CellSet:
        """The cells of the rooms with these letters."""
        cells = self.grid.empty
        for letter in letters:
            cells |= self.rooms.get(letter, self.grid.empty)
        return cells


class Grab(Struct, frozen=True):
    """One effect of a sister's basket card: `cat 5`, `common-L` or `switch 1 6`."""

    what: Literal["cat", "oshax", "rare", "common", "switch"]
    numbers: tuple[int, ...] = ()
    shape: str = ""


class SisterBasket(Struct, frozen=True):
    speed: int
    count: int
    grabs: tuple[Grab, ...]
