from collections.abc import Iterator

from .._placements import Placement
from ._cover import Cover
from ._symmetry import Shortcut

def count_tilings(cover: Cover, limit: int | None, shortcut: Shortcut | None = None) -> int: ...
def list_tilings(cover: Cover, limit: int | None) -> Iterator[tuple[Placement, ...]]: ...
