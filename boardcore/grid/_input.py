"""Reading the pictures that people type, and saying what is wrong with an argument."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import index
from reprlib import repr as short_repr
from typing import Any

from boardcore.errors import GridError

MAX_SIDE = 64


class OutOfRange(GridError, IndexError):
    """An index is past the end of a sequence."""


class ReadOnly(GridError, AttributeError):
    """An immutable object was assigned to."""


class WorkLimitExceeded(GridError):
    """A search took more steps than its limit allows, so its answer is unknown."""

    __module__ = "boardcore.grid"


def brief(value: object) -> str:
    """A repr that is short enough for a message."""
    try:
        return short_repr(value)
    except ValueError:  # Some versions refuse to print an int of thousands of digits.
        return "<a huge number>"


def each(values: Iterable[Any], what: str) -> Iterator[Any]:
    try:
        return iter(values)
    except TypeError:
        raise GridError(f"{what} must be iterable, not {brief(values)}") from None


def whole_number(number: Any, what: str, low: int | None = None, high: int | None = None) -> int:
    try:
        value = index(number)
    except TypeError:
        raise GridError(f"{what} must be a whole number, not {brief(number)}") from None
    if (low is not None and value < low) or (high is not None and value > high):
        limits = f"{low} or more" if high is None else f"from {low} to {high}"
        raise GridError(f"{what} is {limits}, not {brief(number)}")
    return value


def read_rows(picture: str | Iterable[str], what: str) -> tuple[str, ...]:
    """The rows of a rectangular picture that is no larger than the largest grid."""
    if isinstance(picture, str):
        lines = picture.strip().replace("\n", "/").split("/", MAX_SIDE)
        rows = tuple([line.strip() for line in lines])
    else:
        rows = tuple(islice(each(picture, f"the rows of {what}"), MAX_SIDE + 1))
    for y, row in enumerate(rows):
        if not isinstance(row, str):
            raise GridError(f"row {y} of {what} must be a string, not {brief(row)}")
        if y == MAX_SIDE or len(row) > MAX_SIDE:
            raise GridError(f"{what} is at most {MAX_SIDE} x {MAX_SIDE} cells")
        if len(row) != len(rows[0]):
            raise GridError(f"row {y} of {what} has {len(row)} cells, but row 0 has {len(rows[0])}")
    if not rows or not rows[0]:
        raise GridError(f"{what} needs at least one cell")
    return rows
