"""For testing games: the conformance kit, and matches that start from a chosen position."""

from boardcore.testing.failure import CheckFailed
from boardcore.testing.kit import (
    Checked,
    check_game,
    check_play,
    check_saves,
    check_secrecy,
    check_seeds,
)
from boardcore.testing.position import Position, play

__all__ = [
    "CheckFailed",
    "Checked",
    "Position",
    "check_game",
    "check_play",
    "check_saves",
    "check_secrecy",
    "check_seeds",
    "play",
]
