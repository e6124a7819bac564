from collections.abc import Iterable
from typing import Self, TypeVar, final

from ._cells import CellSet, Grid
from ._placements import Placements

_K = TypeVar("_K")

def fitting(
    shapes: dict[_K, Polyomino],
    free: CellSet,
    touching: CellSet | None = None,
    *,
    among: Iterable[_K] | None = None,
) -> list[_K]:
    """The names of the shapes that have any placement. ``among`` picks names, and gives the order.

    >>> fitting({"bar": Polyomino.parse("###"), "dot": Polyomino.parse("#")}, Grid(2, 2).all)
    ['dot']
    """

@final
class Polyomino:
    """A shape of 1 to 256 cells joined by their sides, with the orientations that it may take.

    Shapes are immutable, and equal when they have the same set of orientations. Equal shapes that
    were drawn differently number those orientations differently.

    >>> len(Polyomino.parse("#./##").placements(Grid(3, 2).all))
    8
    """

    def __new__(
        cls, cells: Iterable[tuple[int, int]], *, rotate: bool = True, flip: bool = True
    ) -> Self:
        """``cells`` may lie anywhere: only their shape counts."""
    @staticmethod
    def parse(text: str | Iterable[str], *, rotate: bool = True, flip: bool = True) -> Polyomino:
        """The shape that a rectangular picture of "#" and "." shows, such as ".#/##"."""
    @property
    def text(self) -> str:
        """The picture as it was given, with "/" between the rows."""
    @property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The cells of orientation 0."""
    @property
    def orientations(self) -> tuple[tuple[tuple[int, int], ...], ...]:
        """The distinct orientations, each as row-major cells from its bounding box's top left.

        The order is fixed, so an index may be saved: the shape as given, its three clockwise
        quarter turns, its left-right mirror image, and that image's three clockwise turns,
        leaving out repeats and whatever ``rotate`` and ``flip`` forbid.
        """
    def rotated(self, orientation: int) -> int:
        """The orientation after a clockwise quarter turn; the same one if ``rotate`` is off."""
    def flipped(self, orientation: int) -> int:
        """The orientation after swapping left and right; the same one if ``flip`` is off."""
    def placements(self, free: CellSet, touching: CellSet | None = None) -> Placements:
        """Every way to lie within ``free`` while covering at least one cell of ``touching``.

        A ``touching`` of None allows anywhere, and an empty one allows nothing.
        """
    def fits(self, free: CellSet, touching: CellSet | None = None) -> bool:
        """Whether there is any placement. Stops at the first orientation that has one."""
    def allows(
        self, free: CellSet, x: int, y: int, orientation: int, touching: CellSet | None = None
    ) -> bool:
        """Whether this is one of the placements. False if any number is out of range."""
    def at(self, grid: Grid, x: int, y: int, orientation: int) -> CellSet:
        """The cells covered when that orientation's bounding box has its top left at ``(x, y)``.

        Raises GridError if any of them is outside the grid.
        """
    def _repr_svg_(self) -> str: ...
    def __len__(self) -> int:
        """The number of cells."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
