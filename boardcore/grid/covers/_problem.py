"""Reading the arguments of `tilings`, and settling the question by area if possible."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from boardcore.errors import GridError

from .._cells import AnySet
from .._input import brief, each, whole_number
from .._placements import Placement, Placements
from .._shapes import AnyShape

# Far more than fit on any grid, so that an endless iterable is refused.
MAX_PIECES = 100_000

Allowed = Placements[Any, Any] | tuple[Placement[Any, Any], ...] | None


class Supply(NamedTuple):
    """One kind of piece. Pieces of a kind are interchangeable."""

    shape: AnyShape
    pieces: int | None
    """None is any number."""
    exact: bool
    """Whether they must all be used."""
    allowed: Allowed
    """Where they may lie, if not anywhere."""


class Problem(NamedTuple):
    free: AnySet
    usable: AnySet
    supplies: list[Supply]
    order: list[tuple[int, int, AnyShape]]
    """The pieces as they were given: each entry's supply, its most pieces, and its own shape."""
    apart: bool
    diagonal: bool


def read_problem(
    free: AnySet, usable: AnySet, pieces: Iterable[Any], at_most: bool, apart: bool, diagonal: bool
) -> Problem | None:
    """None if it plainly has no solution."""
    entries = list(_entries(pieces, usable))
    # Equal shapes are one kind. A piece that has its own placements is a kind by itself.
    keys = [shape if allowed is None else n for n, (shape, allowed, _) in enumerate(entries)]
    tally: dict[AnyShape | int | None, tuple[AnyShape | None, Allowed, int | None]] = {}
    for key, (shape, allowed, count) in zip(keys, entries, strict=True):
        first, _, so_far = tally.get(key, (shape, allowed, 0))
        tally[key] = first, allowed, None if count is None or so_far is None else so_far + count

    supplies: list[Supply] = []
    kinds = {}
    for key, (shape, allowed, count) in tally.items():
        room = len(shape.placements(usable).cover()) // len(shape) if shape else 0
        exact = bool(count) and not at_most
        if exact and count and count > room:
            return None
        if shape and room and count != 0:
            if not exact and count and count >= room:
                count = None  # a supply that cannot run out needs no counter
            kinds[key] = len(supplies)
            supplies.append(Supply(shape, count, exact, allowed))
    if not _areas_add_up(free, usable, supplies):
        return None
    most = len(usable)
    order = [
        (kinds[key], most if count is None else min(count, most), shape)
        for key, (shape, _, count) in zip(keys, entries, strict=True)
        if shape and key in kinds
    ]
    return Problem(free, usable, supplies, order, apart, diagonal)


def _entries(
    pieces: Iterable[Any], usable: AnySet
) -> Iterator[tuple[AnyShape | None, Allowed, int | None]]:
    counts = pieces if isinstance(pieces, Mapping) else None
    for n, piece in enumerate(each(pieces, "pieces")):
        if n == MAX_PIECES:
            raise GridError(f"more than {MAX_PIECES} pieces: map a shape to None for any number")
        shape, allowed = _read_piece(piece, usable)
        count = 1 if counts is None else counts[piece]
        yield shape, allowed, None if count is None else whole_number(count, "a count of pieces", 0)


def _read_piece(piece: Any, usable: AnySet) -> tuple[AnyShape | None, Allowed]:
    """Its shape, which an empty list of placements does not tell, and where it may lie."""
    if isinstance(piece, AnyShape):
        return piece, None
    if isinstance(piece, Placements):
        return _shape_of(piece, usable), piece
    if isinstance(piece, list | tuple | set | frozenset):
        spots = tuple(piece)
        if all(type(spot) is Placement for spot in spots):
            shape = _shape_of(spots[0], usable) if spots else None
            for spot in spots:
                other = _shape_of(spot, usable)
                if shape and other is not shape and other.orientations != shape.orientations:
                    raise GridError(
                        f"a piece's placements must be of one shape, not {shape!r} and {other!r}"
                    )
            return shape, spots
    raise GridError(
        f"a piece must be a Polyomino or Polyhex, or its allowed placements, not {brief(piece)}"
    )


def _shape_of(placed: Placement[Any, Any] | Placements[Any, Any], usable: AnySet) -> AnyShape:
    if placed.grid != usable.grid:
        raise GridError("a piece's placements are on a different grid from the cells to cover")
    shape: AnyShape = placed.shape
    return shape


def _areas_add_up(free: AnySet, usable: AnySet, supplies: list[Supply]) -> bool:
    """Whether the pieces' areas can sum to the whole region's, and to each separate part's."""
    # Bit n is set if some choice of pieces has area n.
    some = every = 1
    within = (2 << len(usable)) - 1
    for shape, count, exact, _ in supplies:
        size = len(shape)
        for _ in range(count or len(usable) // size):
            some = (some | some << size) & within
            every = (every << size if exact else every | every << size) & within

    def reaches(areas: int, part: AnySet) -> bool:
        return bool((areas & ((2 << len(part)) - 1)) >> len(part & free))

    return reaches(every, usable) and all(reaches(some, part) for part in usable.components())
