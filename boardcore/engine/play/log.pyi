from collections.abc import Iterator
from typing import Any

def questions_for(last: Any, viewer: int, spectator: int, count: int) -> list[Any]:
    """For each of those events, what `note_question` has noted and the entry itself, or None."""

def exported(last: Any, spectator: int) -> Iterator[tuple[Any, int, Any]]:
    """Yield each event, its viewers, and how a move went. None holds what a fence shuts off."""
