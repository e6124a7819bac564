"""Reads a file of rows, as a run left it or as an editor or a spreadsheet saved it again."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from boardcore import DataError
from boardcore.arena.rowfiles.formats import format_of
from boardcore.arena.rows import FORMAT, GameRow
from boardcore.support.files import FilePath, checked_path, reporting


def read_rows(path: FilePath) -> Iterator[GameRow]:
    """The rows of a .jsonl or .csv file, one at a time. A torn last line is left out.

    A file that a spreadsheet saved again still reads, even with columns moved or added. It is
    refused if it is not UTF-8, or has lost a column, some moves or a seed's digits. In CSV, moves
    that are too long for a cell are written as `zlib:` and the compressed JSON in Base64.
    """
    for row, _ in RowReader(checked_path(path, DataError)):
        yield row


class RowReader:
    """One pass over a file. It yields each row with its line, less the line break."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.form = format_of(path)
        self.newline = self.form.newline
        self.header = b""
        self.end = 0
        """Where the text of the last sound line ends."""
        self.torn = b""
        """What an interrupted write left after that."""

    @property
    def past_header(self) -> bool:
        return bool(self.header) or not self.form.headed

    def __iter__(self) -> Iterator[tuple[GameRow, bytes]]:
        path, start = self.path, 0
        # As Latin-1, the bytes pass unchanged and are split at any system's line breaks.
        with reporting("read", path, DataError), path.open(encoding="latin-1", newline="") as file:
            for place, text in enumerate(file, 1):
                whole = text.encode("latin-1")
                # A power cut may leave zeros in place of the last write.
                line = whole.rstrip(b"\0\x1a").rstrip(b"\r\n")
                ending = whole[len(line) :].rstrip(b"\0\x1a")
                if place == 1 and ending.endswith(b"\n"):
                    self.newline = ending
                if line.removeprefix(codecs.BOM_UTF8).strip():
                    row = self._read(line, place, ended=bool(ending))
                    if not self.torn:
                        self.end = start + len(line)
                    if row is not None:
                        yield row, line
                start += len(whole)

    def _read(self, line: bytes, place: int, *, ended: bool) -> GameRow | None:
        where = f"{self.path}, line {place}"
        heads = not self.past_header
        try:
            if heads:
                self.form.read_header(_text(line))
                self.header = line
                return None
            row = self.form.decode(_text(line))
        except DataError as error:
            raise DataError(f"{where}: {error}") from None
        except (ValueError, RecursionError, msgspec.MsgspecError) as error:
            openings = [self.form.opening(number, "r") for number in range(1, FORMAT + 1)]
            if not ended and begins_alike(line, [b"format,"] if heads else openings):
                self.torn = line
                return None
            what = "the header of a file of rows" if heads else "a game's row"
            raise DataError(f"{where} is not {what}: {error}") from None
        if row is not None and (fault := _fault(row)):
            raise DataError(f"{where}: {fault}")
        return row


def begins_alike(line: bytes, openings: Iterable[bytes]) -> bool:
    return any(line.startswith(each) or each.startswith(line) for each in openings)


def _text(line: bytes) -> str:
    try:
        if b"\0" not in line:
            return line.decode().lstrip("\ufeff")
    except UnicodeError:
        pass
    raise ValueError("it is not UTF-8 text, so save the file as UTF-8")


def _fault(row: GameRow) -> str:
    seats = len(row.bots)
    if row.number < 0 or row.seed < 0:
        return "its number or its seed is negative"
    if isinstance(row.moves, str) != (row.format == 1):
        return f"its moves are not written as in format {row.format}"
    moves = len(row.moves.split() if isinstance(row.moves, str) else row.moves)
    if moves != row.length:
        return f"it has {moves:,} moves, but its length is {row.length:,}"
    if row.error is None and not (
        len(row.scores) == len(row.breakdown) == seats and set(row.winners) <= set(range(seats))
    ):
        return "its scores or winners do not match its seats"
    return ""
