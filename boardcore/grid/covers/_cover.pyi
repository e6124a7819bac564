from typing import final

from .._cells import AnySet
from ._problem import Problem

@final
class Cover:
    """A tiling problem, compiled to tables. A rough one sees only the required cells."""

    def __new__(cls, problem: Problem, rough: bool = False) -> Cover: ...
    def in_order(self, cells: AnySet) -> list[tuple[int, int]]:
        """Some of its cells, in the order in which a search fills them."""
    def placing(self, kind: int) -> list[tuple[int, int, AnySet]]:
        """The number, kind and cells of each option that lays this kind, in the search's order."""
    def covering(self, x: int, y: int) -> list[tuple[int, int, AnySet]]:
        """Likewise, of each that lays a piece over one of its cells."""
