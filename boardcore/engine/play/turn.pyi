from typing import Any, final

from boardcore.engine.game import Game
from boardcore.engine.moves.events import Event
from boardcore.engine.moves.offers import Actions
from boardcore.engine.play.match import Match
from boardcore.engine.play.seeing.view import View
from boardcore.engine.rng import Rng

@final
class Turn:
    """All that a bot is given: what its seat may know, and nothing else."""

    def __new__(cls, match: Match[Any], seat: int, rng: Rng) -> Turn:
        """Make a seat's turn, to hand to its bot."""
    @property
    def game(self) -> Game[Any]:
        """The rules."""
    @property
    def seat(self) -> int:
        """The bot's seat."""
    @property
    def actions(self) -> Actions:
        """Its legal actions."""
    @property
    def rng(self) -> Rng:
        """The bot's own generator."""
    @property
    def view(self) -> View[Any]:
        """What it may know now."""
    @property
    def events(self) -> list[Event]:
        """What it has seen happen."""
    def sample(self) -> Match[Any]:
        """A match that the seat cannot tell from the real one; each call gives another."""
