"""Four lessons of our own for The Isle of Cats. They are in no published box."""

from pathlib import Path

import boardcore as bc
from boardcore.grid import CellSet
from boardcore_isle_of_cats import Boat, ColourLesson, Lesson


def has_a_rainbow_room(boat: Boat) -> bool:
    return any(
        boat.colours_missing([cat for cat in boat.cats if cat.cells & room]) == 0
        for room in boat.plan.rooms.values()
    )


def ends(boat: Boat) -> CellSet:
    return boat.plan.grid.column(0) | boat.plan.grid.column(boat.plan.grid.width - 1)


LESSONS = {
    "fore-and-aft": Lesson("{} if both ends of the boat are covered", lambda b: b.is_full(ends(b))),
    "mousers": Lesson(
        "{} per cat beside a visible rat", lambda b: len(b.beside(b.cats, b.visible_rats))
    ),
    "rainbow-room": Lesson("{} if one room has a cat of every colour", has_a_rainbow_room),
    "public-amidships": ColourLesson(
        "{} per cat of the colour in the middle row",
        lambda b, colour: sum(bool(cat.cells & b.plan.grid.row(4)) for cat in b.cats_of(colour)),
    ),
}

EXPANSION = bc.Expansion(
    name="extra_lessons",
    game="isle_of_cats",
    summary="four original lessons",
    tables={"cards": Path(__file__).parent / "cards.csv"},
    rules={"lessons": LESSONS},
)


@bc.hookimpl
def boardcore_expansions() -> list[bc.Expansion]:
    return [EXPANSION]
