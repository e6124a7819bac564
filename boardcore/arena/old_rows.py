"""Replays the rows of format 1, whose moves are the action ids of releases 1.0 and 1.1."""

from collections.abc import Iterator
from typing import Any

from boardcore import Action, DataError, Game, Match


def old_steps(game: Game[Any], seed: int, moves: str) -> Iterator[tuple[Match[Any], Action | None]]:
    """One match as it stands before each action, and then at its end with None."""
    match = game.start(seed)
    for move in moves.split():
        if match.over:
            raise DataError("it ends too soon")
        action = game.action_from_id(int(move))
        yield match, action
        match.play(match.to_act[0], action)
    yield match, None
