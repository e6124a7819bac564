"""Tilings of a region by shapes: the questions that can be asked of them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeAlias

from boardcore.errors import GridError

from .._cells import AnySet
from .._input import WorkLimitExceeded, brief, whole_number
from .._placements import Placement
from .._shapes import AnyShape
from ._cover import Cover
from ._diagram import Diagram
from ._problem import Problem, read_problem
from ._sampling import choose_diagram
from ._search import count_by_ledgers, count_tilings, list_tilings
from ._symmetry import Shortcut, find_shortcut
from ._threads import count_on_threads

# Steps for each cell. A count that is done by then is quicker than a look for symmetry.
SHORT_COUNT = 200
# Likewise, and quicker than ledgers that may fill up and come to nothing.
MODEST_COUNT = 1500
# Steps for each cell and tiling. A listing that takes fewer spends its time making the tilings.
EASY_LISTING = 1
MAX_THREADS = 256

Tiling: TypeAlias = tuple[Placement[Any, Any], ...]


class RandomSource(Protocol):
    def randrange(self, stop: int, /) -> int: ...


class Tilings:
    """The answer of ``tilings()``. Each question starts a search of its own.

    Iterating gives each tiling as a tuple of placements, lazily and in a fixed order. Each loop
    starts afresh, unless `next` has been called on it: then it is one iterator, which carries on.
    """

    __slots__ = ("_cover", "_diagram", "_limit", "_problem", "_started")

    def __init__(self, problem: Problem | None, limit: int | None) -> None:
        self._problem = problem
        self._limit = limit
        self._cover: Cover | None = None
        self._diagram: Diagram | None = None
        self._started: Iterator[Tiling] | None = None

    def count(self, *, threads: int = 1) -> int:
        """The number of tilings, often found without visiting each one.

        A long search is shared between that many ``threads``, whose steps all count to the limit.

        Threads pay for counts that take a second or so, with many different pieces. With a few
        repeated shapes, each thread redoes most of the work. The count must be below 2**64.
        """
        threads = whole_number(threads, "threads", 1, MAX_THREADS)
        if self._problem is None:
            return 0
        cover = self._compiled(self._problem)
        cells = len(self._problem.usable)
        short = SHORT_COUNT * cells
        if self._limit is not None and self._limit <= short:
            return count_tilings(cover, self._limit)
        with suppress(WorkLimitExceeded):
            return count_tilings(cover, short)
        shortcut = find_shortcut(cover, self._problem)
        # Ledgers take no steps that a limit could count.
        if self._limit is None and _suits_ledgers(self._problem, shortcut):
            with suppress(WorkLimitExceeded):
                return count_tilings(cover, MODEST_COUNT * cells, shortcut)
            if (total := count_by_ledgers(cover)) is not None:
                return total
        if threads == 1:
            return count_tilings(cover, self._limit, shortcut)
        return count_on_threads(cover, cells, self._limit, shortcut, threads)

    def first(self) -> Tiling | None:
        """One tiling, or None if there is none."""
        return next(self._search(), None)

    def random(self, rng: RandomSource) -> Tiling | None:
        """A tiling drawn so that each is exactly as likely as any other, or None if there is none.

        ``rng`` is a ``boardcore.Rng``, or anything else that has ``randrange``. Its state alone
        decides which tiling comes. Equal pieces take their places in a random order. The first
        call does most of the work, and later calls share it.

        Its tables may take 256 MB: enough for dominoes on 14 x 14, and not on 16 x 16.
        """
        if not callable(getattr(rng, "randrange", None)):
            raise GridError(f"rng must have a randrange method, as an Rng does, not {brief(rng)}")
        if self._problem is None:
            return None
        if self._diagram is None:
            self._diagram = choose_diagram(self._problem, self._limit)
        if not self._diagram:
            return None
        return self._diagram.draw(rng.randrange(2**63), rng.randrange(2**63), self._limit)

    def __next__(self) -> Tiling:
        self._started = iter(self)
        return next(self._started)

    def __iter__(self) -> Iterator[Tiling]:
        return self._search() if self._started is None else self._started

    def __bool__(self) -> bool:
        """Whether there is any tiling."""
        return self.first() is not None

    def _search(self) -> Iterator[Tiling]:
        if self._problem is None:
            return iter(())
        cover, cells = self._compiled(self._problem), len(self._problem.usable)
        shortcut = partial(find_shortcut, cover, self._problem)
        return list_tilings(cover, self._limit, SHORT_COUNT * cells, EASY_LISTING * cells, shortcut)

    def _compiled(self, problem: Problem) -> Cover:
        if self._cover is None:
            self._cover = Cover(problem)
        return self._cover


def _suits_ledgers(problem: Problem, shortcut: Shortcut | None) -> bool:
    """Whether they are likely to beat the search: see _ledgers.pxi."""
    if shortcut is not None and shortcut.needed is not None:
        return False  # a piece that must be laid early prunes more than they save
    # They visit whatever an endless supply could leave, and a tiny piece could leave anything.
    largest = max([len(supply.shape) for supply in problem.supplies], default=0)
    return all(2 * len(supply.shape) > largest for supply in problem.supplies if supply.pieces)


def tilings(
    free: AnySet,
    pieces: Iterable[AnyShape | Iterable[Placement[Any, Any]]] | Mapping[Any, int | None],
    *,
    optional: AnySet | None = None,
    at_most: bool = False,
    apart: bool = False,
    diagonal: bool = False,
    limit: int | None = None,
) -> Tilings:
    """The ways to cover ``free`` with pieces that do not overlap.

    ``pieces`` lists pieces to use once each, or maps each to a count, None being any number. A
    piece is a shape, or the placements of a shape that it is allowed. Equal shapes are
    interchangeable. With ``at_most``, pieces may be left over. A tiling lists its placements in
    the order of ``pieces``.

    Pieces may also cover cells of ``optional``. A piece that could be left over is used only where
    it covers some of ``free``. With ``apart``, no two pieces share a side, nor with ``diagonal``
    a corner.

    A search that would lay more than ``limit`` pieces, those taken back included, raises
    WorkLimitExceeded. Searches release the GIL, and Ctrl-C stops them.

    There may be up to 1,024 different shapes, and 2**20 placements in all.

    >>> tilings(Grid(8, 8).all, {Polyomino.parse("##"): None}).count()
    12988816
    """
    if not isinstance(free, AnySet):
        raise GridError(f"free must be a CellSet or HexSet, not {brief(free)}")
    if not isinstance(optional, AnySet | None):
        raise GridError(f"optional must be a CellSet or HexSet, not {brief(optional)}")
    if diagonal and not apart:
        raise GridError("diagonal=True says how far pieces are kept apart: add apart=True")
    if limit is not None:
        limit = whole_number(limit, "limit", 0)
    usable = free if optional is None else free | optional
    problem = read_problem(free, usable, pieces, bool(at_most), bool(apart), bool(diagonal))
    return Tilings(problem, limit)
