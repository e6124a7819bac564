"""A script that turns the workbook on its standard input into a line of JSON for each sheet.

calamine lays a sheet out in full, so a file of a few kilobytes can take gigabytes or abort the
process. That is why this runs in a process of its own, and imports nothing of boardcore.
"""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

MAX_CELLS = 1_000_000
MAX_MEMORY = 256 * 2**20
MAX_UNPACKED = 32 * 2**20

_DATE = (
    "holds a date or a time, which is what a spreadsheet makes of text such as 7-14: "
    "format the column as text, and type the cell again"
)
_ERROR = "holds a formula's error: mend the formula"
_UNCALCULATED = "holds a formula with no result: open the file in a spreadsheet, and save it"
_MERGED = "is part of a merged cell: unmerge it, and fill in each cell"

Flaws = dict[tuple[int, int], str]  # by row and column, from 0


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    """Without their namespaces. LibreOffice's own value-type, which tells of errors, comes last."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _xlsx_flaws(archive: ZipFile, name: str) -> Flaws:
    """calamine gives an error, and a formula that was never calculated, as an empty cell."""
    sheets = ElementTree.parse(archive.open("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = next(_attributes(sheet)["id"] for sheet in sheets if sheet.get("name") == name)
    links = ElementTree.parse(archive.open("xl/_rels/workbook.xml.rels")).getroot()
    part = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    flaws, y = {}, -1
    with archive.open("xl/" + part.removeprefix("/").removeprefix("xl/")) as file:
        for row in (e for _, e in ElementTree.iterparse(file) if e.tag.endswith("}row")):
            y, x = int(row.get("r", y + 2)) - 1, -1
            for cell in row:
                letters = cell.get("r", "").upper().rstrip("0123456789")[::-1]
                x = (sum((ord(c) - 64) * 26**i for i, c in enumerate(letters)) or x + 2) - 1
                formula = cell.find("{*}f") is not None
                if cell.get("t") == "e":
                    flaws[y, x] = _ERROR
                elif formula and cell.get("t") != "str" and not cell.findtext("{*}v"):
                    flaws[y, x] = _UNCALCULATED
            row.clear()
    return flaws


@cache
def _xls_book(data: bytes) -> Any:
    import xlrd

    return xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), on_demand=True, ragged_rows=True
    )


def _xls_flaws(data: bytes, name: str) -> Flaws:
    """calamine gives an error as an empty cell here too. xlrd tells them apart."""
    from xlrd import XL_CELL_ERROR

    sheet = _xls_book(data).sheet_by_name(name)
    return {
        (y, x): _ERROR
        for y in range(sheet.nrows)
        for x, kind in enumerate(sheet.row_types(y))
        if kind == XL_CELL_ERROR
    }


@cache
def _ods_tables(archive: ZipFile) -> dict[str | None, ElementTree.Element]:
    tables = ElementTree.parse(archive.open("content.xml")).iterfind(".//{*}spreadsheet/{*}table")
    return {_attributes(table).get("name"): table for table in tables}


def _ods_cells(archive: ZipFile, name: str) -> Iterator[tuple[int, int, dict[str, str]]]:
    """The place and attributes of each cell that has a formula or is merged."""
    y = 0
    for row in _ods_tables(archive)[name].iterfind(".//{*}table-row"):
        x = 0
        for cell in map(_attributes, row):
            repeats = int(cell.get("number-columns-repeated", 1))
            if cell.keys() & {"formula", "number-rows-spanned", "number-columns-spanned"}:
                yield from ((y, x + step, cell) for step in range(repeats))
            x += repeats
        y += int(_attributes(row).get("number-rows-repeated", 1))


def _sheet(book: Any, name: str, data: bytes, archive: ZipFile | None) -> dict[str, Any]:
    parts = archive.namelist() if archive else []
    is_ods = "content.xml" in parts and "xl/workbook.xml" not in parts
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)  # It cannot, for an .ods.
    height, width = (n + 1 for n in sheet.end or (-1, -1))
    whole = height * width <= MAX_CELLS
    values = sheet.to_python(skip_empty_area=False, nrows=None if whole else 50)
    merged = [] if is_ods else sheet.merged_cell_ranges
    flaws: Flaws = {}
    if archive is None:
        flaws = _xls_flaws(data, sheet.name) if whole else {}
    elif "xl/workbook.xml" in parts:
        flaws = _xlsx_flaws(archive, sheet.name)
    elif is_ods:
        for y, x, cell in _ods_cells(archive, sheet.name):
            if "formula" in cell and cell.get("value-type", "error") == "error":
                flaws[y, x] = _ERROR if "value-type" in cell else _UNCALCULATED
            down, across = (int(cell.get(f"number-{s}-spanned", 1)) for s in ("rows", "columns"))
            merged.append(((y, x), (y + down - 1, x + across - 1)))
    rows = [[_text(value) for value in row] for row in values]
    for (top, left), (bottom, right) in merged:
        if top < len(rows) and left < width and rows[top][left]:
            for y in range(top, min(bottom + 1, len(rows))):
                if any(rows[y]):
                    covered = range(left + (y == top), min(right + 1, width))
                    flaws.update({(y, x): _MERGED for x in covered})
    for y, row in enumerate(values):
        flaws.update(
            {(y, x): _DATE for x, v in enumerate(row) if not isinstance(v, str | float | int)}
        )
    return {
        "name": sheet.name,
        "rows": rows,
        "flaws": [(*place, flaw) for place, flaw in sorted(flaws.items())],
        "too_large": "" if whole else f"it reaches row {height:,} and column {width:,}",
    }


def _is_called(sheet: str, table: str) -> bool:
    return sheet.lower().replace("-", " ").replace("_", " ").split() == table.lower().split("_")


def _main(path: str, first: str) -> None:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    data = sys.stdin.buffer.read()
    with suppress(ImportError, ValueError, OSError):  # not every system has such limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive and sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise MemoryError
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        if Path(path).is_file():
            CalamineWorkbook.from_path(path)  # it gives a reason only when it has a suffix to go by
        raise
    size = 0
    sheets = sorted(
        book.sheets_metadata,
        key=lambda s: (s.visible != SheetVisibleEnum.Visible, not _is_called(s.name, first)),
    )
    for each in sheets:
        if each.typ == SheetTypeEnum.WorkSheet:
            line = json.dumps(_sheet(book, each.name, data, archive))
            size += len(line)
            if size > MAX_UNPACKED:
                raise MemoryError
            print(line, flush=True)


if __name__ == "__main__":
    sys.path[:] = sys.argv[3:]
    _main(*sys.argv[1:3])
