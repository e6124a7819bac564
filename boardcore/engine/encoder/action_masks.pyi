from typing import Any, SupportsIndex

from boardcore.engine.game import Game
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.offers import Actions

class ActionMasks:
    """A game's action ids, for many actions at once. `at` is as for `Game.action_id`."""

    size: int

    def __init__(self, game: Game[Any]) -> None: ...
    def mask(self, legal: Actions, out: Any, at: Any = None) -> None:
        """Overwrite an array of int8, with 1 at each legal id."""
    def legal_ids(self, legal: Actions, at: Any = None) -> list[int]:
        """In ascending order."""
    def from_id(self, number: SupportsIndex, at: Any = None) -> Action:
        """As `Game.action_from_id`, but remembered."""
