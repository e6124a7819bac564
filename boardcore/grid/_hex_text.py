"""Hexes as text. A picture is staggered like the board; rows are the same cells by `r` and `q`."""

from collections.abc import Iterable, Sequence
from itertools import islice

from boardcore.errors import GridError

from ._input import MAX_SIDE, brief, each

# Three characters or lines to a cell at most, and as many again for a margin.
MAX_TEXT = 6 * MAX_SIDE


def hex_picture(rows: Sequence[str], flat: bool = False) -> str:
    marks = {
        (2 * q, 2 * r + q) if flat else (2 * q + r, r): mark
        for r, row in enumerate(rows)
        for q, mark in enumerate(row)
        if mark != "~"
    }
    return "\n".join(line.rstrip() for line in _lines(marks, " "))


def hex_rows(picture: str | Iterable[str], flat: bool, what: str) -> tuple[str, ...]:
    """The inverse of `hex_picture`."""
    if isinstance(picture, str):
        picture = picture.replace("\n", "/").split("/", MAX_TEXT)
    marks: dict[tuple[int, int], str] = {}
    first = None
    for y, line in enumerate(islice(each(picture, f"the lines of {what}"), MAX_TEXT + 1)):
        if not isinstance(line, str):
            raise GridError(f"line {y} of {what} must be a string, not {brief(line)}")
        if y == MAX_TEXT or len(line) > MAX_TEXT:
            raise GridError(f"{what} is at most {MAX_TEXT} lines of {MAX_TEXT} characters")
        for x, mark in enumerate(line):
            if mark.isspace() or mark == "~":
                continue
            first = first or (x, y)
            across, down = x - first[0], y - first[1]
            q, r = (across / 2, down / 2 - across / 4) if flat else ((across - down) / 2, down)
            if q % 1 or r % 1:
                raise GridError(
                    f"{mark!r} at line {y}, column {x} of {what} is between cells: hexes are two "
                    f"characters apart, and each {'column' if flat else 'line'} is offset by one"
                )
            marks[int(q), int(r)] = mark
    if not marks:
        raise GridError(f"{what} needs at least one cell")
    if any(max(axis) - min(axis) >= MAX_SIDE for axis in zip(*marks, strict=True)):
        raise GridError(f"{what} is at most {MAX_SIDE} x {MAX_SIDE} cells")
    return _lines(marks, "~")


def _lines(marks: dict[tuple[int, int], str], blank: str) -> tuple[str, ...]:
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*marks, strict=True))
    return tuple("".join([marks.get((x, y), blank) for x in xs]) for y in ys)
