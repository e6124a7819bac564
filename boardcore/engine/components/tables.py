"""Component tables: how a game declares one, and the checks on any file that replaces it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from boardcore.engine.components.rows import Cells, Row, Rows, whole_number
from boardcore.errors import DataError
from boardcore.support.files import NAMING_IT, FilePath
from boardcore.support.fullwidth import narrow
from boardcore.support.messages import UNSAFE, quoted
from boardcore.support.spreadsheets import (
    MAX_BYTES,
    Records,
    heading,
    headings,
    read_table,
    tidy,
    translated,
)

MAX_ROWS = 10_000
MAX_CELL = 5_000
MAX_KEY = 200  # actions name components by their keys, and must fit their own limit
_ALIKE = 0.8  # by difflib's ratio: "color" is this near to "colours", but "role" is not to "rule"
_SAVING_IT = "save it as CSV in UTF-8 or as .xlsx"
_FORMULA_ERROR = re.compile(r"#(?:REF!|DIV/0!|VALUE!|NUM!|NULL!|NAME\?|N/A|ERROR!)|Err:5\d\d")
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|[合总總][计計]):?")


class ComponentTable:
    """Declares one of a game's tables, which a user may replace and an expansion may extend.

    It is a CSV file or a workbook, read as people and spreadsheets save them. Beside any column
    of words it may have one for each language, headed as `title:zh-Hant` is.

    Cells of a CSV file may be separated by commas, semicolons, tabs or bars. In a workbook, a
    number is read as its value, whatever its format, and a formula as the result that was saved.
    These are refused: a date, a formula's error, merged cells, a last row that is a total, and a
    header that nearly names a missing optional column.

    A table has at most 4 MiB, 10,000 rows, 5,000 characters a cell and 200 in its key. A workbook
    is read by a second Python process, so that a damaged one cannot bring down the first. It may
    have 32 MiB once unpacked and 1,000,000 cells in the sheet, and take 20 seconds.
    """

    path: FilePath
    """The file that ships with the game."""
    columns: tuple[str, ...]
    """The columns that a file must have. A row's readers take them as they are spelt here."""
    optional: tuple[str, ...]
    """Columns that read as empty when a file lacks them."""
    key: str | None
    """A column whose cells must be filled and distinct."""
    superseded: tuple[FilePath, ...]
    """Earlier editions of the file, kept so that old saves still open."""
    encoding: str | None
    """That of the file and its earlier editions, if they are text that is not Unicode."""

    def __init__(
        self,
        path: FilePath,
        columns: Sequence[str],
        *,
        optional: Sequence[str] = (),
        key: str | None = None,
        superseded: Sequence[FilePath] = (),
        encoding: str | None = None,
    ) -> None:
        self.path = path
        self.columns = tuple(columns)
        self.optional = tuple(optional)
        self.key = key
        self.superseded = tuple(superseded)
        self.encoding = encoding

    def _read(self, given: FilePath | Sequence[Mapping[str, object]], name: str = "") -> Rows:
        """Read a file that ships with the game or with an expansion, or rows given as dicts."""
        if given == self.path or given in self.superseded:
            fix = (
                f"{_SAVING_IT}, or name its encoding, as in ComponentTable(..., encoding='cp1252')"
            )
            return self._checked(given, name, self.encoding, fix)
        return self._checked(given, name, None, _SAVING_IT)

    def _replaced(
        self, given: FilePath | Sequence[Mapping[str, object]], name: str, encoding: str | None
    ) -> Rows:
        """Read what a user gives in place of the game's own file."""
        return self._checked(given, name, encoding, f"{_SAVING_IT}, or {NAMING_IT}")

    def _editions(self) -> dict[str, Cells]:
        """By digest, each reading of the game's own files that a save or a run may have had.

        Releases 1.0 and 1.1 overlooked a misspelt header, never found an optional column that
        was declared with a capital or a gap, and kept rows that had nothing for the game.
        """
        plain = tuple(column for column in self.optional if column == heading(column))
        found = {}
        for given in (*self.superseded, self.path):
            for optional, keeps_blanks in (self.optional, False), (plain, True):
                with suppress(DataError):  # then nothing was ever played with this reading
                    rows = self._reading(given, optional, keeps_blanks)
                    found[rows._edition()] = rows._records()
        return found

    def _reading(self, given: FilePath, optional: tuple[str, ...], keeps_blanks: bool) -> Rows:
        if isinstance(given, list | tuple):
            return self._read(given)
        table = read_table(given, self.columns, optional, self.encoding, _SAVING_IT)
        return self._rows(table.source, table.records if keeps_blanks else _filled(table.records))

    def _checked(
        self,
        given: FilePath | Sequence[Mapping[str, object]],
        name: str,
        encoding: str | None,
        fix: str,
    ) -> Rows:
        if isinstance(given, list | tuple):
            source = f"the {name} table" if name else "the table"
            return self._rows(source, self._records(given, source))
        table = read_table(given, self.columns, self.optional, encoding, fix, name)  # type: ignore[arg-type]
        self._check_header(table.header, f"{table.source}, row {table.header_line}")
        rows = self._rows(table.source, _filled(table.records))
        _check_formulas(rows)
        return rows

    def _check_header(self, header: Sequence[str], where: str) -> None:
        """Refuse a slip in the name of an optional column, which would read as empty."""
        unread = [name for name in header if name not in self.columns + self.optional]
        for column in (column for column in self.optional if column not in header):
            for name in unread:
                if _nearly(name, column):
                    raise DataError(
                        f"{where}: the game reads no column {quoted(name)}: rename it {column}, "
                        f"or add an empty column {column} if it is something else"
                    )

    def _rows(self, source: str, records: Records) -> Rows:
        rows, size = Rows(source), 0
        for line, cells in records:
            row = Row(source, line, {c: cells.get(c, "") for c in self.columns + self.optional})
            row._translated = {c: cells[c] for c in translated(cells, [*row._cells])}
            for column, cell in (row._cells | row._translated).items():
                if len(cell) > MAX_CELL:
                    raise row.error(f"column {column} is too long: at most {MAX_CELL:,} characters")
                if unsafe := UNSAFE.search(cell):
                    raise row.error(f"column {column} has a control character, {quoted(unsafe[0])}")
                size += len(cell)
            rows.append(row)
            if size > MAX_BYTES:
                raise rows.error(f"the table is over the limit of {MAX_BYTES // 2**20} MiB")
            if len(rows) > MAX_ROWS:
                raise rows.error(f"a table has at most {MAX_ROWS:,} rows")
        if not rows:
            raise rows.error("the table has no rows: add some below the header")
        if self.key and all(re.fullmatch(r"[0-9]+[.,]00?", row[self.key]) for row in rows):
            for row in rows:  # a spreadsheet has formatted the ids as decimals
                row._cells[self.key] = re.split("[.,]", row[self.key])[0]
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
            if len(key) > MAX_KEY:
                raise row.error(f"the {self.key} is over {MAX_KEY} characters: shorten it")
            other = first.setdefault(key.lower(), row)
            if other is not row:
                where = "" if other._source == row._source else f" of {other._source}"
                raise row.error(
                    f"the {self.key} {quoted(key)} repeats row {other._line}{where}: "
                    "give each row its own"
                )

    def _records(self, given: Sequence[object], source: str) -> Records:
        known, checked = self.columns + self.optional, None
        for line, record in enumerate(given, 1):
            if not isinstance(record, Mapping):
                raise DataError(f"{source}, row {line}: a row is a dict from column to text")
            try:
                names = headings(map(str, record), known)
                texts = (tidy("" if value is None else str(value)) for value in record.values())
                cells = dict(zip(names, texts, strict=True))
            except (ValueError, RecursionError):
                raise DataError(f"{source}, row {line}: a cell is too large to be text") from None
            if missing := [column for column in self.columns if column not in cells]:
                raise DataError(f"{source}, row {line}: add the column {missing[0]}")
            if names != checked:
                for column in (column for column in known if names.count(column) > 1):
                    raise DataError(f"{source}, row {line}: remove one column {column}")
                self._check_header(names, f"{source}, row {line}")
                checked = names
            # A row with no text at all stays, since a save may hold one.
            if any(map(cells.get, known)) or not any(cells.values()):
                yield line, cells


def _filled(records: Records) -> Records:
    """Without the rows that have text only in columns which the game does not read."""
    return ((line, cells) for line, cells in records if any(cells.values()))


def _check_formulas(rows: Rows) -> None:
    """Refuse what formulas leave in a file as ordinary text: errors, and a last row of totals."""
    for row in rows:
        for column, cell in (row._cells | row._translated).items():
            if _FORMULA_ERROR.fullmatch(cell):
                raise row.error(
                    f"column {column} holds a formula's error, {cell}: mend the formula"
                )
    *above, last = rows
    if len(above) > 1 and any(_TOTAL.fullmatch(narrow(cell)) for cell in last._cells.values()):
        for column, cell in last._cells.items():
            total = sum(whole_number(row[column]) or 0 for row in above)
            if total and total == whole_number(cell):
                raise last.error(
                    f"it is the total of column {column}: remove it, "
                    "or move it up if it is a component"
                )


def _nearly(name: str, column: str) -> bool:
    """Whether a heading is a column's, but for a letter or two, their order, or a note in ()."""
    from difflib import SequenceMatcher  # late, as most tables have no column to compare

    typed, wanted = heading(narrow(name).partition("(")[0]), heading(narrow(column))
    if len(typed) > 2 * len(wanted):
        return False
    return sorted(typed) == sorted(wanted) or SequenceMatcher(None, typed, wanted).ratio() >= _ALIKE
