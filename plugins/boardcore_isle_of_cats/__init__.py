"""The Isle of Cats, by Frank West (The City of Games), as an unofficial boardcore plugin."""

from typing import Any

import boardcore as bc

from .game import IsleOfCats, Options
from .rules.anytime import Effect
from .rules.boat import Boat, Piece
from .rules.lessons import ColourLesson, Lesson
from .rules.solo import SisterScored

__all__ = [
    "Boat",
    "ColourLesson",
    "Effect",
    "IsleOfCats",
    "Lesson",
    "Options",
    "Piece",
    "SisterScored",
    "score_position",
]


@bc.hookimpl
def boardcore_games() -> list[type[IsleOfCats]]:
    return [IsleOfCats]


def score_position(position: Any, **options: Any) -> dict[str, Any]:
    """Score a typed table: a row for each of its `players` and, in the solo game, the `sister`.

    Keywords are those of `boardcore.load`, for expansions and replaced tables.

    Tiles of one kind may share a letter, on up to 30 squares, if every way to cut them apart gives
    the same score. Only their shapes are then checked against the box, and not their number.
    """
    sheet = IsleOfCats.judge(position, **options)
    del sheet["winners"]
    return sheet
