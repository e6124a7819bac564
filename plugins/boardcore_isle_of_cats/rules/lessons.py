"""Every lesson, as one declaration. A card scores its `value` times what its rule counts."""

from collections.abc import Callable
from typing import ClassVar

from msgspec import Struct

from boardcore import Text

from ..components import COLOURS, Colour
from .boat import Boat, family_points

CAPTAINS_ROOMS, BEDROOMS, DINING_ROOM = "AF", "BC", "D"


class Lesson(Struct, frozen=True):
    """`count(boat)` gives a number, or a bool for "if". `{n}` or `{}` is the card's value."""

    text: str
    """What it scores, in words."""
    count: Callable[[Boat], int]
    """How many times a boat earns the card's value."""
    names_colour: ClassVar[bool] = False
    """False: no colour is named for it."""


class ColourLesson(Struct, frozen=True):
    """A public lesson whose player names a colour: `count(boat, colour)`."""

    text: str
    """What it scores, in words. `{n}`, or `{}`, stands for the card's value."""
    count: Callable[[Boat, Colour], int]
    """How many times a boat earns that value, for the colour named."""
    names_colour: ClassVar[bool] = True
    """True: its player must name a colour."""


def exactly_five(colour: Colour) -> Lesson:
    text = Text("{n} for exactly 5 {colour} cats", colour=colour)
    return Lesson(text, lambda b: len(b.cats_of(colour)) == 5)


BEST_AGAIN = Lesson(Text("her best other lesson scores again"), lambda b: 0)
"""Scored from the other lessons, in scoring.py."""

LESSONS: dict[str, Lesson | ColourLesson] = {
    # Private and family lessons.
    "full-edge": Lesson(
        Text("{n} if every edge cell is covered"), lambda b: b.is_full(b.plan.grid.edge)
    ),
    "fifteen-cats": Lesson(Text("{n} for exactly 15 cats"), lambda b: len(b.cats) == 15),
    "twenty-cats": Lesson(Text("{n} for exactly 20 cats"), lambda b: len(b.cats) == 20),
    "three-of-each": Lesson(
        Text("{n} for 3 or more cats of every colour"),
        lambda b: all(len(b.cats_of(colour)) >= 3 for colour in COLOURS),
    ),
    "colours-on-edge": Lesson(
        Text("{n} if every colour has a cat on the edge"),
        lambda b: b.colours_missing(b.on_edge(b.cats)) == 0,
    ),
    "one-colour-on-edge": Lesson(
        Text("{n} per cat on the edge, of your best colour"),
        lambda b: max(len(b.on_edge(b.cats_of(colour))) for colour in COLOURS),
    ),
    "three-baskets": Lesson(Text("{n} for exactly 3 permanent baskets"), lambda b: b.baskets == 3),
    "first": Lesson(Text("{n} for ending first in island order"), lambda b: b.first),
    "lonely-cats": Lesson(Text("{n} per lonely cat"), lambda b: b.lonely_cats()),
    "largest-family": Lesson(
        Text("{n} for the largest family (solo: one of 7 or more)"),
        lambda b: b.has_largest_family(),
    ),
    "rare-treasures": Lesson(Text("{n} per rare treasure"), lambda b: b.count("rare")),
    "common-treasures": Lesson(Text("{n} per common treasure"), lambda b: b.count("common")),
    "treasures": Lesson(Text("{n} per treasure"), lambda b: len(b.treasures)),
    "no-rats": Lesson(Text("{n} if no rat is visible"), lambda b: not b.visible_rats),
    "rats": Lesson(Text("{n} per visible rat"), lambda b: len(b.visible_rats)),
    "lessons": Lesson(Text("{n} per private lesson"), lambda b: b.lessons),
    **{f"five-{colour}": exactly_five(colour) for colour in COLOURS},
    "five-rats": Lesson(Text("{n} for exactly 5 visible rats"), lambda b: len(b.visible_rats) == 5),
    "six-lessons": Lesson(Text("{n} for exactly 6 private lessons"), lambda b: b.lessons == 6),
    "five-treasures": Lesson(Text("{n} for exactly 5 treasures"), lambda b: len(b.treasures) == 5),
    "pairs-on-edge": Lesson(
        Text("{n} per 2 cats on the edge"), lambda b: len(b.on_edge(b.cats)) // 2
    ),
    "full-captains-rooms": Lesson(
        Text("{n} if both captain's rooms are full"),
        lambda b: b.is_full(b.plan.room(CAPTAINS_ROOMS)),
    ),
    "empty-bedrooms": Lesson(
        Text("{n} if both bedrooms are empty"), lambda b: b.is_empty(b.plan.room(BEDROOMS))
    ),
    "big-families": Lesson(
        Text("{n} per family of 4 or more"), lambda b: sum(size >= 4 for size in b.families)
    ),
    "oshax-aboard": Lesson(Text("{n} per Oshax"), lambda b: b.count("oshax")),
    "empty-dining-room": Lesson(
        Text("{n} if the dining room is empty"), lambda b: b.is_empty(b.plan.room(DINING_ROOM))
    ),
    "third-family": Lesson(
        Text("your third largest family scores again"), lambda b: family_points(b.family(3))
    ),
    "five-fish": Lesson(Text("{n} for 5 or more fish"), lambda b: b.fish >= 5),
    "full-middle-row": Lesson(
        Text("{n} if the middle row is full"),
        lambda b: b.is_full(b.plan.grid.row(b.plan.grid.height // 2)),
    ),
    "full-rooms": Lesson(Text("{n} per full room"), lambda b: b.full_rooms),
    # Public lessons.
    "named-on-edge": ColourLesson(
        Text("{n} per cat of the colour on the edge"), lambda b, c: len(b.on_edge(b.cats_of(c)))
    ),
    "named-cats": ColourLesson(Text("{n} per cat of the colour"), lambda b, c: len(b.cats_of(c))),
    "three-named": ColourLesson(
        Text("{n} for 3 or more cats of the colour"), lambda b, c: len(b.cats_of(c)) >= 3
    ),
    "named-lonely": ColourLesson(
        Text("{n} per lonely cat of the colour"), lambda b, c: b.lonely_cats(c)
    ),
    "treasures-by-named": ColourLesson(
        Text("{n} per treasure beside a cat of the colour"),
        lambda b, c: len(b.beside(b.treasures, b.cats_of(c))),
    ),
    "visible-maps": Lesson(Text("{n} per visible treasure map"), lambda b: b.visible_maps()),
    # The sister's lessons, which score from the player's boat.
    "colours-far-from-treasure": Lesson(
        Text("{n} per colour with no cat beside a treasure"),
        lambda b: b.colours_missing(b.beside(b.cats, b.treasures)),
    ),
    "largest-family-cats": Lesson(Text("{n} per cat in the largest family"), lambda b: b.family(1)),
    "few-treasures": Lesson(Text("{n} for fewer than 9 treasures"), lambda b: len(b.treasures) < 9),
    "fish": Lesson(Text("{n} per fish left"), lambda b: b.fish),
    "cats-beyond-fifteen": Lesson(
        Text("{n} per cat beyond 15"), lambda b: max(0, len(b.cats) - 15)
    ),
    "colours-off-edge": Lesson(
        Text("{n} per colour with no cat on the edge"),
        lambda b: b.colours_missing(b.on_edge(b.cats)),
    ),
    "best-again": BEST_AGAIN,
    "first-family": Lesson(
        Text("the largest family's points"), lambda b: family_points(b.family(1))
    ),
    "second-family": Lesson(
        Text("the second largest family's points"), lambda b: family_points(b.family(2))
    ),
    "cats-far-from-treasure": Lesson(
        Text("{n} per cat beside no treasure"),
        lambda b: len(b.cats) - len(b.beside(b.cats, b.treasures)),
    ),
    "covered-maps": Lesson(Text("{n} per covered treasure map"), lambda b: b.covered_maps()),
    "families": Lesson(Text("{n} per family"), lambda b: len(b.families)),
    "cats-on-edge": Lesson(Text("{n} per cat on the edge"), lambda b: len(b.on_edge(b.cats))),
    "colours-far-from-rats": Lesson(
        Text("{n} per colour with no cat beside a visible rat"),
        lambda b: b.colours_missing(b.beside(b.cats, b.visible_rats)),
    ),
}
