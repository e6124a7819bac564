from typing import Any

from boardcore.engine.play.match import Match
from boardcore.engine.rng import Rng

def first_illegal(legal: Any, ids: Any, chosen: Any) -> int | None:
    """The first chosen row whose id is not in its mask."""

def draw_legal(legal: Any, counts: Any, rng: Rng, ids: Any) -> None:
    """Put in `ids` one of each row's legal ids, of which it has `counts`."""

class Stepper:
    """Plays some rows of a batch. `arrays` are the whole batch's; 0 is no limit of steps.

    `pay(result)` gives each seat's reward, and `pay.forfeit(match)` that of a match cut short.
    """

    matches: list[Match[Any]]

    def __init__(
        self,
        layout: Any,
        arrays: dict[str, Any],
        rows: range,
        pay: Any,
        max_steps: int,
    ) -> None: ...
    def reset(self, seed: int) -> None: ...
    def step(self) -> None:
        """Play `ids` in the rows that are `chosen`. They must have been checked."""
    def match(self, row: int) -> Match[Any]: ...
