from typing import final

from ._cells import CellSet
from ._shapes import Polyomino

@final
class Cover:
    """A tiling problem, compiled to tables.

    ``pieces`` lists (shape, count or None, whether the count must be reached).
    """

    def __new__(
        cls, free: CellSet, usable: CellSet, pieces: list[tuple[Polyomino, int | None, bool]]
    ) -> Cover: ...
