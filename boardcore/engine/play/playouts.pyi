from collections.abc import Callable
from typing import Any, final

from boardcore.engine.game import Game
from boardcore.engine.play.match import Match

@final
class Playouts:
    """Plays a game's matches out at random, for at most `longest` actions, and until `late()`."""

    def __init__(
        self, game: Game[Any], longest: int, late: Callable[[], bool] | None = None
    ) -> None: ...
    def ending(
        self, match: Match[Any], seed: int
    ) -> tuple[tuple[float, ...], tuple[int, ...]] | None:
        """The scores and winners that `match.playout(seed)` would give; None if it was cut short.

        The match stays where it was, but must replay its last actions if it is read again.
        """
