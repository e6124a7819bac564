from typing import Any, final

from .._placements import Placement

@final
class Diagram:
    def __bool__(self) -> bool:
        """Whether it has any path."""
    def draw(self, seed: int, more_seed: int, limit: int | None) -> tuple[Placement[Any, Any], ...]:
        """The first random path whose pieces do not clash."""
    def successes(self, seed: int, steps: int, enough: int) -> int:
        """How many such paths turn up within that many steps."""
