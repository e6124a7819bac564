from typing import Any

from boardcore.engine.play.match import Match
from boardcore.engine.play.seeing.view import View

class Observer:
    """Writes observations by a layout, for one thread. It remembers the game's own planes.

    A cell of a plane takes 4 bytes, as a float, or 1.
    """

    layout: Any

    def __init__(self, layout: Any, cell_size: int = 4) -> None: ...
    def of_view(self, view: View[Any], out: Any) -> None:
        """Overwrite a float32 vector."""
    def of_match(self, match: Match[Any], viewer: int, out: Any) -> None:
        """The same, without a view. The spectator is the viewer after the last seat."""
