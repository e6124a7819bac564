"""Tables in CSV files and workbooks, read as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from boardcore.errors import DataError
from boardcore.support.files import FilePath, read_bytes, text_of
from boardcore.support.fullwidth import narrow
from boardcore.support.messages import quoted

MAX_BYTES = 4 * 2**20
_HEADER_WITHIN = 50
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))
_TRANSLATED = re.compile(r"(.+?)_?:_?([a-z]{2,3}(?:_[a-z0-9]{2,8}){0,3})")

Records = Iterator[tuple[int, dict[str, str]]]


def tidy(cell: str) -> str:
    return " ".join((cell if cell.isascii() else cell.translate(_INVISIBLE)).split())


def heading(cell: str) -> str:
    return tidy(cell).lower().replace(" ", "_").replace("-", "_")


def headings(cells: Iterable[str], known: Sequence[str]) -> list[str]:
    """The known column that each cell names, or else the cell's own text.

    Letter case and the kind of gap between words do not matter. Full-width letters count only
    for a column that no cell names as typed.
    """
    by_heading = {heading(column): column for column in known}
    names = [cell if cell in known else by_heading.get(heading(cell), tidy(cell)) for cell in cells]
    lacking = {heading(narrow(column)): column for column in known if column not in names}
    names = [name if name in known else lacking.get(heading(narrow(name)), name) for name in names]
    return [name if name in known else _translation(name, by_heading) for name in names]


def _translation(name: str, by_heading: Mapping[str, str]) -> str:
    """A known column in another language, as `title:zh_hant`, however it was typed."""
    found = _TRANSLATED.fullmatch(heading(narrow(name)))
    return f"{by_heading[found[1]]}:{found[2]}" if found and found[1] in by_heading else name


def translated(names: Iterable[str], known: Sequence[str]) -> list[str]:
    """Those of some `headings` that give a known column in another language."""
    found = (name for name in names if name not in known and _TRANSLATED.fullmatch(name))
    return [name for name in found if name.rpartition(":")[0] in known]


class FoundTable(NamedTuple):
    source: str
    """What errors call the table."""
    header_line: int
    header: list[str]
    """As `headings` gives it."""
    records: Records
    """Each row that is not empty: its number, as a spreadsheet shows it, and its known cells."""


class _Header:
    """Looks for the row that names every column, and then picks the cells under it."""

    def __init__(self, columns: tuple[str, ...], optional: tuple[str, ...]) -> None:
        self.columns, self.known = columns, columns + optional
        self.nearest: tuple[str, Sequence[str]] = ("", columns)
        self.line = 0
        self.names: list[str] = []
        self.typed: list[str] = []
        self.wanted: dict[int, str] = {}

    def find(self, rows: Iterable[list[str]], source: str) -> bool:
        for line, raw in enumerate(islice(rows, _HEADER_WITHIN), 1):
            names = headings(raw, self.known)
            missing = [column for column in self.columns if column not in names]
            if len(missing) < len(self.nearest[1]):
                self.nearest = (f"{source}, row {line}", missing)
            if missing:
                continue
            read = *self.known, *translated(names, self.known)
            for column in read:
                if names.count(column) > 1:
                    raise DataError(f"{source}, row {line}: remove one column {column}")
            self.line, self.names, self.typed = line, names, [heading(cell) for cell in raw]
            self.wanted = {i: name for i, name in enumerate(names) if name in read}
            return True
        return False

    def not_found(self, otherwise: str) -> DataError:
        where, missing = self.nearest
        return DataError(
            f"{where or otherwise}: the header lacks {', '.join(missing)}: "
            f"it must name the columns {', '.join(self.columns)}"
        )

    def record(self, raw: list[str]) -> dict[str, str] | None:
        """A row's cells by column; None if it is empty, or is the header again."""
        cells = [tidy(cell) for cell in raw]
        if not any(cells) or list(map(heading, cells)) == self.typed:
            return None
        return {name: cells[i] for i, name in self.wanted.items() if i < len(cells)}


def read_table(
    path: FilePath,
    columns: tuple[str, ...],
    optional: tuple[str, ...],
    encoding: str | None,
    fix: str,
    sheet: str = "",
) -> FoundTable:
    """Find the table in a file. `fix` says what to do if its text is in another encoding.

    In a workbook, a sheet called `sheet` is tried first.
    """
    data, source = read_bytes(path, MAX_BYTES, DataError), str(path)
    header = _Header(columns, optional)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(data, source, header, sheet)
    text = text_of(data, encoding, source, fix, DataError).replace("\r\r\n", "\n")
    # With a last line break, a quotation mark that is left open always takes one in.
    lines = io.StringIO(text + "\n", newline=None).readlines()
    for delimiter in ",;\t|\uff0c":
        with suppress(csv.Error):
            if header.find(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), source):
                records = _csv_records(lines, delimiter, source, header)
                return FoundTable(source, header.line, header.names, records)
    raise header.not_found(f"{source}, row 1")


def _read_workbook(data: bytes, path: str, header: _Header, first: str) -> FoundTable:
    from boardcore.support.workbooks import LIMITS, read_sheets  # late, as it is seldom needed

    for sheet in read_sheets(data, path, first):
        source = f"{path}, sheet {quoted(sheet.name)}"
        if not header.find(sheet.rows, source):
            continue
        if sheet.too_large:
            raise DataError(f"{source}: {sheet.too_large}. {LIMITS}")
        for y, x, flaw in sheet.flaws:
            if y >= header.line and x in header.wanted:
                raise DataError(f"{source}, row {y + 1}: column {header.wanted[x]} {flaw}")
        below = enumerate(map(header.record, sheet.rows[header.line :]), header.line + 1)
        records = ((line, record) for line, record in below if record is not None)
        return FoundTable(source, header.line, header.names, records)
    raise header.not_found(f"{path}, on every sheet")


def _csv_records(lines: list[str], delimiter: str, path: str, header: _Header) -> Records:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    row = end = 0
    try:
        for row, raw in enumerate(reader, 1):
            start, end = end, reader.line_num
            if row <= header.line or (record := header.record(raw)) is None:
                continue
            broken = [cell for cell in raw if "\n" in cell]
            if broken and not _well_quoted(lines[start:end], broken, delimiter):
                raise DataError(
                    f"{path}, row {row}: a quotation mark is never closed: close it, "
                    "or write it twice inside a quoted cell"
                )
            if any(map(tidy, raw[len(header.names) :])):
                raise DataError(
                    f"{path}, row {row}: more cells than the header has: "
                    f"put quotes round a cell that holds {delimiter!r}"
                )
            if len(raw) == 1 < len(header.columns):
                raise DataError(
                    f"{path}, row {row}: it has only one cell: "
                    f"separate its cells with {delimiter!r}, or remove it if it is a note"
                )
            yield row, record
    except csv.Error as error:
        raise DataError(f"{path}, row {row + 1}: {error}; is a quotation mark open?") from None


def _well_quoted(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """Whether a row's cells of several lines are such, and not rows that a stray quote took in."""
    if any(cell[0] in (delimiter, "\n") and cell[-1] == delimiter for cell in cells):
        return False  # ditto marks in two rows read as a pair of quotes
    padding = re.compile(f'" +(?=[{delimiter}\n])')
    trimmed = (padding.sub('"', line) for line in lines)
    try:
        list(csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
