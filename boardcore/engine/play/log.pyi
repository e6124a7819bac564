from typing import Any

def questions_for(last: Any, viewer: int, spectator: int, count: int) -> list[Any]:
    """For each of those events, what `note_question` has noted and the entry itself, or None."""
