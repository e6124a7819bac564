"""The rows of a component table, with readers that say where a cell is wrong."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from types import NoneType
from typing import TypeVar

import msgspec

from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.words import word
from boardcore.errors import DataError, RulesError
from boardcore.support.fullwidth import narrow
from boardcore.support.messages import counted, one_of, quoted

# Three digits after the point are left out: 1.000 is a thousand in some countries.
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(?:[.,][0-9]{1,2}|(?:[.,][0-9]{1,15})?[eE][+-]?[0-9]{1,2})?")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")
_TRUTHS = {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False}
_LARGEST = 10_000

_S = TypeVar("_S", bound=msgspec.Struct)
_T = TypeVar("_T", bound=str)
_V = TypeVar("_V")

Cells = list[dict[str, str]]
"""A table as plain data: each row's text, by column."""


def whole_number(cell: str) -> int | None:
    """A whole number, however a spreadsheet has formatted it: 12, 12.0 or 1.2E+01."""
    text = narrow(cell).translate(_MINUS_SIGNS)
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else 0.5
    return int(value) if value.is_integer() else None


class Row:
    """One row of a table. Its readers name the file and the row when a cell is wrong."""

    __slots__ = ("_cells", "_line", "_source", "_translated")

    def __init__(self, source: str, line: int, cells: dict[str, str]) -> None:
        """For text that is in no table: errors then name `source` and `line`."""
        self._source = source
        self._line = line
        self._cells = cells
        self._translated: dict[str, str] = {}

    def __getitem__(self, column: str) -> str:
        """The cell's text, without stray spaces."""
        return self._cells[column]

    def error(self, problem: str) -> DataError:
        """An error to raise about this row; say what is wrong and how to mend it."""
        return DataError(f"{self._source}, row {self._line}: {problem}")

    def words(self, column: str) -> list[str]:
        """The cell's words, in lower case."""
        return self._cells[column].lower().split()

    def plain(self, column: str) -> str:
        """The cell's text with full-width letters, digits and signs as plain ones.

        It is for a cell in a notation of the game's own. `number` and `choice` do this themselves.
        """
        return narrow(self._cells[column])

    def read(self, column: str, parse: Callable[[str], _V]) -> _V:
        """The cell as `parse` reads it, such as `Polyomino.parse`; it may raise ValueError."""
        try:
            return parse(self._cells[column])
        except ValueError as error:
            if self.plain(column) != self._cells[column]:
                with suppress(ValueError):
                    return parse(self.plain(column))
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
        text = self._cells[column] if word is None else word
        if not text and default is not None:
            return default
        number = whole_number(text)
        if number is None or not least <= number <= most:
            grouped = re.fullmatch(r"-?[0-9]{1,3}([., ][0-9]{3})+", text)
            hint = ", with no separator of thousands" if grouped else ""
            raise self.error(
                f"{quoted(text)} in column {column} must be a whole number "
                f"from {least} to {most}{hint}"
            )
        return number

    def choice(
        self, column: str, among: Iterable[_T], word: str | None = None, *, what: str = ""
    ) -> _T:
        """The cell, or one `word` of it, as one of `among`, in any letter case or width."""
        text = (self._cells[column] if word is None else word).lower()
        among = list(among) if isinstance(among, Iterator) else among
        for fold in (str, narrow):  # as typed first, since two names may differ only in width
            wanted = fold(text)
            for known in among:
                if fold(known.lower()) == wanted:
                    return known
        raise self.error(f"unknown {what or column} {quoted(text)}: {one_of(text, among)}")


class Rows(list[Row]):
    """The rows of one table, an expansion's included."""

    def __init__(self, source: str, rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)
        self._source = source

    def error(self, problem: str) -> DataError:
        """An error to raise about the table as a whole."""
        return DataError(f"{self._source}: {problem}")

    def need(self, count: int, reason: str) -> None:
        """Refuse a table with fewer rows, giving a reason such as `for 3 players`."""
        if len(self) < count:
            raise self.error(
                f"it has {counted(len(self), 'row')}, but needs {count} {reason}: "
                f"add {count - len(self)}"
            )

    def read(self, cls: type[_S], **parsers: Callable[[str], object]) -> list[_S]:
        """Each row as a Struct, such as a kind of card. Each field comes from its own column.

        An int, a bool, a str, a Literal, an Enum or a tuple of such needs nothing more. For any
        other field, give a function that reads its cell, as in `shape=Polyomino.parse`. An empty
        cell leaves the field's default.

        An int is from -10,000 to 10,000, unless `msgspec.Meta` gives it a range.
        """
        forms = form_of(cls).fields
        for name in parsers.keys() - forms.keys():
            raise RulesError(f"{cls.__name__} has no field {name!r}: {one_of(name, forms)}")
        made = []
        for row in self:
            values = {}
            for field in msgspec.structs.fields(cls):
                name = field.name
                if field.required and name not in row._cells:
                    raise RulesError(f"{cls.__name__}.{name} needs a column in its ComponentTable")
                if name in parsers and (field.required or row._cells.get(name)):
                    values[name] = row.read(name, parsers[name])
                elif field.required or row._cells.get(name):
                    values[name] = _typed(row, name, forms[name], row[name])
            made.append(cls(**values))
        return made

    def _records(self) -> Cells:
        """What reads back as this table. Empty cells are kept, as the columns may be required."""
        return [row._cells for row in self]

    def _filled(self) -> list[list[tuple[str, str]]]:
        """What to digest: without empty cells, so that a new optional column changes nothing."""
        return [sorted(pair for pair in row._cells.items() if pair[1]) for row in self]

    def _edition(self) -> str:
        """The digest by which saves and playtest rows name this table."""
        return sha256(msgspec.json.encode(self._filled())).hexdigest()[:16]


def _typed(row: Row, column: str, form: Form, text: str) -> object:
    members = [part for part in form.parts if part.type is not NoneType]
    if form.kind == "union" and len(members) == 1:
        return _typed(row, column, members[0], text) if text else None
    if form.open_ended:
        entries = re.split(r"[,;]" if re.search("[,;]", text) else r"\s+", text)
        return tuple(_typed(row, column, members[0], e.strip()) for e in entries if e.strip())
    if form.type is bool:
        return _TRUTHS[row.choice(column, _TRUTHS, text or "no")]
    if form.choices:
        choices = {word(choice): choice for choice in form.choices}
        return choices[row.choice(column, choices, text)]
    if form.type is int:
        least = [meta.ge for meta in form.limits if meta.ge is not None]
        most = [meta.le for meta in form.limits if meta.le is not None]
        least = least or [0 if column == "copies" else -_LARGEST]
        return row.number(column, text, least=int(max(least)), most=int(min(most or [_LARGEST])))
    if form.type is str:
        return text
    raise RulesError(f"{form.where} cannot be read from text: give a function, as {column}=...")
