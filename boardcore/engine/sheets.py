"""Component tables: CSV files, read as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from boardcore.engine.files import FilePath, decode_text, read_bytes
from boardcore.engine.naming import one_of, quoted
from boardcore.errors import DataError

MAX_BYTES = 4 * 2**20
MAX_ROWS = 10_000
MAX_CELL = 5_000
_HEADER_WITHIN = 50
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Three digits after the point are left out: 1.000 is a thousand in some countries.
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(?:[.,][0-9]{1,2})?(?:[eE][+-]?[0-9]{1,2})?")

_T = TypeVar("_T", bound=str)
_V = TypeVar("_V")


def _tidy(cell: str) -> str:
    return " ".join((cell if cell.isascii() else cell.translate(_INVISIBLE)).split())


def _whole(text: str) -> int | None:
    """A whole number, however a spreadsheet has formatted it: 12, 12.0 or 1.2E+01."""
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else 0.5
    return int(value) if value.is_integer() else None


def _heading(cell: str) -> str:
    return _tidy(cell).lower().replace(" ", "_").replace("-", "_")


class Row:
    """One row of a table. Its readers name the file and the row when a cell is wrong."""

    __slots__ = ("cells", "line", "source")

    def __init__(self, source: str, line: int, cells: dict[str, str]) -> None:
        self.source = source
        self.line = line
        self.cells = cells

    def __getitem__(self, column: str) -> str:
        """The cell's text, without stray spaces."""
        return self.cells[column]

    def error(self, problem: str) -> DataError:
        """An error to raise about this row; say what is wrong and how to mend it."""
        return DataError(f"{self.source}, row {self.line}: {problem}")

    def words(self, column: str) -> list[str]:
        """The cell's words, in lower case."""
        return self.cells[column].lower().split()

    def read(self, column: str, parse: Callable[[str], _V]) -> _V:
        """The cell as `parse` reads it, such as `Polyomino.parse`; it may raise ValueError."""
        try:
            return parse(self.cells[column])
        except ValueError as error:
            raise self.error(f"column {column}: {error}") from None

    def number(
        self,
        column: str,
        word: str | None = None,
        *,
        least: int = 0,
        most: int = 1000,
        default: int | None = None,
    ) -> int:
        """The cell, or one `word` of it, as a whole number."""
        text = self.cells[column] if word is None else word
        if not text and default is not None:
            return default
        number = _whole(text)
        if number is None or not least <= number <= most:
            raise self.error(
                f"{quoted(text)} in column {column} must be a whole number from {least} to {most}"
            )
        return number

    def choice(
        self, column: str, among: Iterable[_T], word: str | None = None, *, what: str = ""
    ) -> _T:
        """The cell, or one `word` of it, as one of `among`, in any letter case."""
        text = (self.cells[column] if word is None else word).lower()
        for known in among:
            if known.lower() == text:
                return known
        raise self.error(f"unknown {what or column} {quoted(text)}: {one_of(text, among)}")


class Rows(list[Row]):
    """The rows of one table, an expansion's included."""

    source = ""

    def error(self, problem: str) -> DataError:
        """An error to raise about the table as a whole."""
        return DataError(f"{self.source}: {problem}")


class Sheet:
    """Declares one of a game's tables, which a user may replace and an expansion may extend.

    path: the file that ships with the game.
    columns: the columns that a file must have; `optional` ones read as empty when missing.
    key: a column whose cells must be filled and distinct.
    superseded: earlier editions of the file, kept so that old saves still open.
    """

    def __init__(
        self,
        path: FilePath,
        columns: Sequence[str],
        *,
        optional: Sequence[str] = (),
        key: str | None = None,
        superseded: Sequence[FilePath] = (),
    ) -> None:
        self.path = path
        self.columns = tuple(columns)
        self.optional = tuple(optional)
        self.key = key
        self.superseded = tuple(superseded)

    def read(self, given: FilePath | Sequence[Mapping[str, object]], name: str = "table") -> Rows:
        """Read a file, or rows given as dicts."""
        rows = Rows()
        if isinstance(given, list | tuple):
            rows.source = f"the {name} table"
            records = self._records(given, rows.source)
        else:
            rows.source = str(given)
            records = self._file(given)  # type: ignore[arg-type]
        for line, cells in records:
            row = Row(
                rows.source, line, {c: cells.get(c, "") for c in self.columns + self.optional}
            )
            for column, cell in row.cells.items():
                if len(cell) > MAX_CELL or _CONTROL.search(cell):
                    raise row.error(f"column {column} is too long or has a control character")
            rows.append(row)
            if len(rows) > MAX_ROWS:
                raise rows.error(f"a table has at most {MAX_ROWS:,} rows")
        if not rows:
            raise rows.error("the table has no rows: add some below the header")
        if self.key and all(re.fullmatch(r"[0-9]+[.,]00?", row[self.key]) for row in rows):
            for row in rows:  # a spreadsheet has formatted the ids as decimals
                row.cells[self.key] = re.split("[.,]", row[self.key])[0]
        self._check_keys(rows)
        return rows

    def _check_keys(self, rows: Rows) -> None:
        """Refuse an empty or repeated key."""
        if self.key is None:
            return
        first: dict[str, Row] = {}
        for row in rows:
            key = row[self.key]
            if not key:
                raise row.error(f"the {self.key} is empty: give the row one of its own")
            other = first.setdefault(key.lower(), row)
            if other is not row:
                where = "" if other.source == row.source else f" of {other.source}"
                raise row.error(
                    f"the {self.key} {quoted(key)} repeats row {other.line}{where}: "
                    "give each row its own"
                )

    def _records(
        self, given: Sequence[object], source: str
    ) -> Iterator[tuple[int, dict[str, str]]]:
        for line, record in enumerate(given, 1):
            if not isinstance(record, Mapping):
                raise DataError(f"{source}, row {line}: a row is a dict from column to text")
            cells = {
                _heading(str(k)): _tidy("" if v is None else str(v)) for k, v in record.items()
            }
            if missing := [column for column in self.columns if column not in cells]:
                raise DataError(f"{source}, row {line}: add the column {missing[0]}")
            yield line, cells

    def _file(self, path: FilePath) -> Iterator[tuple[int, dict[str, str]]]:
        data = read_bytes(path, MAX_BYTES, DataError)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise DataError(
                f"{path} is a spreadsheet workbook (.xlsx, .xls or .ods), not CSV: "
                "open it and use Save As, CSV"
            )
        text = decode_text(data)
        if text is None:
            raise DataError(f"{path} is not a text file: save the table as CSV")
        text = text.replace("\r\r\n", "\n")
        delimiter, start, header = self._find_header(text, str(path))
        wanted = [
            (i, name) for i, name in enumerate(header) if name in self.columns + self.optional
        ]
        line = start
        try:
            for line, raw in enumerate(islice(_split(text, delimiter), start, None), start + 1):
                cells = [_tidy(cell) for cell in raw]
                if not any(cells) or [cell.lower() for cell in cells] == header:
                    continue
                if any(cells[len(header) :]):
                    raise DataError(
                        f"{path}, row {line}: more cells than the header has: "
                        f"put quotes round a cell that holds {delimiter!r}"
                    )
                if any("\n" in cell and cell.count(delimiter) >= len(header) - 1 for cell in raw):
                    raise DataError(f"{path}, row {line}: a quotation mark is never closed")
                yield line, {name: cells[i] for i, name in wanted if i < len(cells)}
        except csv.Error as error:
            raise DataError(f"{path}, row {line + 1}: {error}; is a quotation mark open?") from None

    def _find_header(self, text: str, source: str) -> tuple[str, int, list[str]]:
        """The delimiter is the one under which some early row names every column."""
        nearest: tuple[int, list[str]] = (1, list(self.columns))
        for delimiter in ",;\t|":
            try:
                for line, raw in enumerate(islice(_split(text, delimiter), _HEADER_WITHIN), 1):
                    header = [_heading(cell) for cell in raw]
                    missing = [column for column in self.columns if column not in header]
                    if len(missing) < len(nearest[1]):
                        nearest = (line, missing)
                    if missing:
                        continue
                    for column in self.columns + self.optional:
                        if header.count(column) > 1:
                            raise DataError(f"{source}, row {line}: remove one column {column}")
                    return delimiter, line, header
            except csv.Error:
                continue
        raise DataError(
            f"{source}, row {nearest[0]}: the header lacks {', '.join(nearest[1])}: "
            f"it must name the columns {', '.join(self.columns)}"
        )


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
