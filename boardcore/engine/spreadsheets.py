"""CSV files, read as people and spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from boardcore.engine.files import FilePath, decode_text, read_bytes
from boardcore.errors import DataError

MAX_BYTES = 4 * 2**20
_HEADER_WITHIN = 50
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))


def tidy(cell: str) -> str:
    return " ".join((cell if cell.isascii() else cell.translate(_INVISIBLE)).split())


def heading(cell: str) -> str:
    return tidy(cell).lower().replace(" ", "_").replace("-", "_")


def read_csv(
    path: FilePath, columns: tuple[str, ...], optional: tuple[str, ...]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, as a spreadsheet shows it, and its cells by column."""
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
    delimiter, start, header = _find_header(text, str(path), columns, optional)
    wanted = [(i, name) for i, name in enumerate(header) if name in columns + optional]
    line = start
    try:
        for line, raw in enumerate(islice(_split(text, delimiter), start, None), start + 1):
            cells = [tidy(cell) for cell in raw]
            if not any(cells) or [cell.lower() for cell in cells] == header:
                continue
            if any(cells[len(header) :]):
                raise DataError(
                    f"{path}, row {line}: more cells than the header has: "
                    f"put quotes round a cell that holds {delimiter!r}"
                )
            if len(raw) == 1 < len(columns) and "\n" not in raw[0]:
                raise DataError(
                    f"{path}, row {line}: it has only one cell: "
                    f"separate its cells with {delimiter!r}, or remove it if it is a note"
                )
            if any("\n" in cell and cell.count(delimiter) >= len(header) - 1 for cell in raw):
                raise DataError(f"{path}, row {line}: a quotation mark is never closed")
            yield line, {name: cells[i] for i, name in wanted if i < len(cells)}
    except csv.Error as error:
        raise DataError(f"{path}, row {line + 1}: {error}; is a quotation mark open?") from None


def _find_header(
    text: str, source: str, columns: tuple[str, ...], optional: tuple[str, ...]
) -> tuple[str, int, list[str]]:
    """The delimiter is the one under which some early row names every column."""
    nearest: tuple[int, list[str]] = (1, list(columns))
    for delimiter in ",;\t|":
        try:
            for line, raw in enumerate(islice(_split(text, delimiter), _HEADER_WITHIN), 1):
                header = [heading(cell) for cell in raw]
                missing = [column for column in columns if column not in header]
                if len(missing) < len(nearest[1]):
                    nearest = (line, missing)
                if missing:
                    continue
                for column in columns + optional:
                    if header.count(column) > 1:
                        raise DataError(f"{source}, row {line}: remove one column {column}")
                return delimiter, line, header
        except csv.Error:
            continue
    raise DataError(
        f"{source}, row {nearest[0]}: the header lacks {', '.join(nearest[1])}: "
        f"it must name the columns {', '.join(columns)}"
    )


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
