"""Tilings of a region by shapes: reading the question, and settling it by area if possible."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from operator import index
from typing import Any, TypeVar

from boardcore.errors import GridError

from .._cells import AnySet
from .._input import WorkLimitExceeded, brief, each
from .._placements import Placement
from .._shapes import AnyShape
from ._cover import Cover
from ._search import count_tilings, list_tilings
from ._symmetry import Supply, find_shortcut

# Far more than fit on any grid, so that an endless iterable is refused.
MAX_PIECES = 100_000

# Steps for each cell. A count that is done by then is quicker than a look for symmetry.
SHORT_COUNT = 200

Cells = TypeVar("Cells", bound=AnySet)
Shape = TypeVar("Shape", bound=AnyShape)


class Tilings:
    """The answer of ``tilings()``. Each question starts a search of its own.

    Iterating gives each tiling as a tuple of placements, lazily and in a fixed order. Each loop
    starts afresh, unless `next` has been called on it: then it is one iterator, which carries on.
    """

    __slots__ = ("_cover", "_limit", "_problem", "_started")

    def __init__(
        self, problem: tuple[AnySet, AnySet, list[Supply]] | None, limit: int | None
    ) -> None:
        self._problem = problem
        self._cover = None if problem is None else Cover(*problem)
        self._limit = limit
        self._started: Iterator[tuple[Placement[Any, Any], ...]] | None = None

    def count(self) -> int:
        """The number of tilings, often found without visiting each one."""
        if self._cover is None or self._problem is None:
            return 0
        short = SHORT_COUNT * len(self._problem[1])
        if self._limit is not None and self._limit <= short:
            return count_tilings(self._cover, self._limit)
        with suppress(WorkLimitExceeded):
            return count_tilings(self._cover, short)
        return count_tilings(self._cover, self._limit, find_shortcut(self._cover, *self._problem))

    def first(self) -> tuple[Placement[Any, Any], ...] | None:
        """One tiling, or None if there is none."""
        return next(self._search(), None)

    def __next__(self) -> tuple[Placement[Any, Any], ...]:
        self._started = iter(self)
        return next(self._started)

    def __iter__(self) -> Iterator[tuple[Placement[Any, Any], ...]]:
        return self._search() if self._started is None else self._started

    def _search(self) -> Iterator[tuple[Placement[Any, Any], ...]]:
        return iter(()) if self._cover is None else list_tilings(self._cover, self._limit)

    def __bool__(self) -> bool:
        """Whether there is any tiling."""
        return self.first() is not None


def tilings(
    free: Cells,
    pieces: Iterable[Shape] | Mapping[Shape, int | None],
    *,
    optional: Cells | None = None,
    at_most: bool = False,
    limit: int | None = None,
) -> Tilings:
    """The ways to cover ``free`` with pieces that do not overlap.

    ``pieces`` lists shapes to use once each, or maps each shape to a count, None being any number.
    Equal pieces are interchangeable. With ``at_most``, pieces may be left over.

    Pieces may also cover cells of ``optional``. A piece that could be left over is used only where
    it covers some of ``free``.

    A search that would lay more than ``limit`` pieces, those taken back included, raises
    WorkLimitExceeded. Searches release the GIL, and Ctrl-C stops them.

    >>> tilings(Grid(8, 8).all, {Polyomino.parse("##"): None}).count()
    12988816
    """
    if not isinstance(free, AnySet):
        raise GridError(f"free must be a CellSet or HexSet, not {brief(free)}")
    if not isinstance(optional, AnySet | None):
        raise GridError(f"optional must be a CellSet or HexSet, not {brief(optional)}")
    if limit is not None:
        limit = _natural(limit, "limit")
    usable = free if optional is None else free | optional

    supplies: list[Supply] = []
    for shape, count in _tally(pieces).items():
        room = len(shape.placements(usable).cover()) // len(shape)
        if count and not at_most:
            if count > room:
                return Tilings(None, limit)
            supplies.append((shape, count, True))
        elif room and count != 0:
            # A supply that cannot run out needs no counter, and more states then look alike.
            supplies.append((shape, count if count and count < room else None, False))
    possible = _areas_add_up(free, usable, supplies)
    return Tilings((free, usable, supplies) if possible else None, limit)


def _natural(number: Any, what: str) -> int:
    if not hasattr(number, "__index__") or index(number) < 0:
        raise GridError(f"{what} must be None or a whole number from 0 up, not {brief(number)}")
    return index(number)


def _tally(pieces: Iterable[Any]) -> dict[AnyShape, int | None]:
    counts: dict[AnyShape, int | None] = {}
    for n, shape in enumerate(each(pieces, "pieces")):
        if not isinstance(shape, AnyShape):
            raise GridError(f"a piece must be a Polyomino or Polyhex, not {brief(shape)}")
        if n == MAX_PIECES:
            raise GridError(f"more than {MAX_PIECES} pieces: map a shape to None for any number")
        count = pieces[shape] if isinstance(pieces, Mapping) else (counts.get(shape) or 0) + 1
        counts[shape] = None if count is None else _natural(count, "a count of pieces")
    return counts


def _areas_add_up(free: AnySet, usable: AnySet, supplies: list[Supply]) -> bool:
    """Whether the pieces' areas can sum to the whole region's, and to each separate part's."""
    # Bit n is set if some choice of pieces has area n.
    some = every = 1
    within = (2 << len(usable)) - 1
    for shape, count, exact in supplies:
        size = len(shape)
        for _ in range(count or len(usable) // size):
            some = (some | some << size) & within
            every = (every << size if exact else every | every << size) & within

    def reaches(areas: int, part: AnySet) -> bool:
        return bool((areas & ((2 << len(part)) - 1)) >> len(part & free))

    return reaches(every, usable) and all(reaches(some, part) for part in usable.components())
