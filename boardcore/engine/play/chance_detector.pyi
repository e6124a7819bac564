from typing import Any, final

from boardcore.engine.play.match import Match

@final
class Luck:
    """Marks a position, to tell later whether a seat has met chance since."""

    def __init__(self, match: Match[Any], seat: int) -> None: ...
    def struck(self, match: Match[Any]) -> bool:
        """Whether, on the way to this match, rules used the generator or a zone nobody sees."""
