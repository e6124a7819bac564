from collections.abc import Iterator
from typing import final

from .._placements import Placement
from ._cover import Cover
from ._diagram import Diagram
from ._symmetry import Shortcut

def count_tilings(cover: Cover, limit: int | None, shortcut: Shortcut | None = None) -> int: ...
def list_tilings(cover: Cover, limit: int | None) -> Iterator[tuple[Placement, ...]]: ...

@final
class Recorder:
    def __new__(cls, cover: Cover) -> Recorder: ...
    def advance(self, steps: int) -> tuple[Diagram | None, int]:
        """Take up to that many more steps. Give the diagram if it is done, and the steps left."""
