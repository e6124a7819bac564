"""A table of the page, which leaves out any column that would say nothing new."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boardcore.arena import wording
from boardcore.arena.estimates import Estimate
from boardcore.arena.reports.scales import Axis


class Head(NamedTuple):
    """What a row is of."""

    name: str
    note: str = ""
    tags: str = ""
    """More words for the filter box to find it by."""


class SheetCell(NamedTuple):
    text: str = ""
    small: str = ""
    value: float | None = None
    """What it sorts by."""
    mark: str | None = None


class Strip(NamedTuple):
    """A column's estimates, drawn on one axis."""

    estimates: Sequence[Estimate | None]
    axis: Axis
    guide: float | None
    rate: bool


class Column(NamedTuple):
    heading: str
    cells: list[SheetCell]
    strip: Strip | None


class ReportSheet:
    """Rows, to which columns are added."""

    def __init__(self, heading: str, heads: Iterable[Head | str]) -> None:
        self.heading = heading
        self.heads = [head if isinstance(head, Head) else Head(head) for head in heads]
        self.columns: list[Column] = []
        self.omitted: list[str] = []
        """A remark for each column that was left out."""

    def add(self, heading: str, cells: Iterable[SheetCell], strip: Strip | None = None) -> None:
        column = Column(heading, list(cells), strip)
        if not any(cell.text for cell in column.cells):
            return
        said = _said(column)
        twins = [other for other in self.columns if _said(other) == said]
        # In a few rows, two different figures may agree by chance.
        if len(self.heads) > 2 and not any(cell.mark for cell in column.cells):
            if twins:
                self.omitted.append(f"“{heading}” repeats “{twins[0].heading}”")
                return
            if self.columns and len(set(said)) == 1:
                self.omitted.append(f"“{heading}” is {column.cells[0].text} in every row")
                return
        self.columns.append(column)

    def estimates(
        self,
        heading: str,
        estimates: Iterable[Estimate | None],
        unit: wording.Unit = "number",
        *,
        marks: Iterable[str | None] | None = None,
        drawn: bool = False,
        guide: float | None = None,
        least: int = 0,
    ) -> None:
        """If `drawn`, those on `least` deals or more get a strip, with a line at `guide`."""
        listed = list(estimates)
        cells = [
            SheetCell(wording.figure(each, unit), wording.interval(each, unit), each.value, mark)
            if each
            else SheetCell()
            for each, mark in zip(listed, marks or [None] * len(listed), strict=True)
        ]
        shown = [each if each and each.deals >= least else None for each in listed]
        strip = Strip(shown, Axis([*shown, guide], 3), guide, "rate" in unit)
        self.add(heading, cells, strip if drawn and any(shown) else None)


def _said(column: Column) -> list[object]:
    return [cell.text if cell.value is None else round(cell.value, 9) for cell in column.cells]
