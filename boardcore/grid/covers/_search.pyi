from collections.abc import Callable, Iterator
from typing import final

from .._placements import Placement
from ._cover import Cover
from ._diagram import Diagram
from ._symmetry import Shortcut
from ._threads import Share

TOO_MANY: str

def count_tilings(
    cover: Cover, limit: int | None, shortcut: Shortcut | None = None, share: Share | None = None
) -> int: ...
def count_by_ledgers(cover: Cover) -> int | None:
    """None if the cover does not suit them, or they run out of room."""

def list_tilings(
    cover: Cover,
    limit: int | None,
    plain_steps: int,
    steps_each: int,
    find_shortcut: Callable[[], Shortcut | None],
) -> Iterator[tuple[Placement, ...]]:
    """It asks for a shortcut once it has taken `plain_steps`, and `steps_each` for each tiling."""

@final
class Recorder:
    def __new__(cls, cover: Cover) -> Recorder: ...
    def advance(self, steps: int) -> tuple[Diagram | None, int]:
        """Take up to that many more steps. Give the diagram if it is done, and the steps left."""
