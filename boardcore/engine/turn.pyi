from typing import Any, final

from boardcore.engine.events import Event
from boardcore.engine.game import Game
from boardcore.engine.match import Match
from boardcore.engine.options import Actions
from boardcore.engine.rng import Rng
from boardcore.engine.view import View

@final
class Turn:
    """All that a bot is given: what its seat may know, and nothing else."""

    def __init__(self, match: Match[Any], seat: int, rng: Rng) -> None: ...
    @property
    def game(self) -> Game[Any]: ...
    @property
    def seat(self) -> int: ...
    @property
    def actions(self) -> Actions: ...
    @property
    def rng(self) -> Rng:
        """The bot's own generator."""
    @property
    def view(self) -> View[Any]: ...
    @property
    def events(self) -> list[Event]: ...
    def sample(self) -> Match[Any]:
        """A match that the seat cannot tell from the real one; each call gives another."""
