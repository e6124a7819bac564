"""Rows as lines of JSON or CSV."""

import base64
import csv
import io
import re
import zlib
from collections.abc import Iterable
from functools import partial
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import msgspec

from boardcore import BoardcoreError
from boardcore.arena.plan import RunPlan
from boardcore.arena.rows import FORMAT, GameRow, check_format
from boardcore.support.messages import quoted
from boardcore.support.spreadsheets import heading

_PLAIN = ("format", "run", "number", "game", "rules", "seed", "length", "error")
_WHOLE = ("format", "number", "rules", "seed", "length")
# JSON ends each line, so a line that was cut short never parses.
_AS_JSON = (
    "options",
    "changed",
    "expansions",
    "editions",
    "bots",
    "winners",
    "scores",
    "breakdown",
)
_FIELDS = (*_PLAIN, "moves", *_AS_JSON)
_SINCE_FORMAT_2 = ("changed", "editions")
"""A file that began in format 1 keeps its header, and so lacks these columns."""

_LONGEST_CELL = 32_767
"""Excel cuts a longer one short."""
_PACKED = "zlib:"
_MOST_UNPACKED = 2**27

# A long game's moves pass csv's limit on a cell. Each instance of its C module has its own limit,
# so raising it in a private one leaves the user's as it is.
_spec: Any = find_spec("_csv")
_csv = module_from_spec(_spec)
_spec.loader.exec_module(_csv)
_csv.field_size_limit(2**31 - 1)


def csv_line(cells: Iterable[object], delimiter: str = ",") -> bytes:
    """One line, in which no text can be taken for a formula, a number or a date."""
    line = io.StringIO()
    writer = csv.writer(line, delimiter=delimiter)
    writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue().encode()


def _as_text(cell: str) -> str:
    cell = " ".join(cell.splitlines())
    return cell if not cell or cell[0].isalpha() or cell[0] in "[{" else f"'{cell}"


class JsonLines:
    headed = False
    newline = b"\n"

    def header(self, plan: RunPlan, number: int = FORMAT) -> bytes:
        return b""

    def read_header(self, line: str) -> None:
        pass

    def opening(self, number: int, run: str) -> bytes:
        """How each row of a format begins, if its run begins with `run`."""
        return f'{{"format":{number},"run":"{run}'.encode()

    def encode(self, row: GameRow) -> bytes:
        return msgspec.json.encode(row)

    def decode(self, line: str) -> GameRow | None:
        fields = msgspec.json.decode(line, type=dict[str, Any])
        check_format(fields.get("format"))
        return msgspec.convert(fields, GameRow)


class Csv:
    """Plain columns for a spreadsheet, then JSON ones from which the row is read back whole.

    It follows the file's own header, as a spreadsheet may have saved it again.
    """

    headed = True
    newline = b"\r\n"

    def __init__(self) -> None:
        self.delimiter = ","
        self.columns: list[str] = []

    def header(self, plan: RunPlan, number: int = FORMAT) -> bytes:
        game = plan.game
        try:
            state = game.start(0).state
            scored = [game.score(state, seat) for seat in range(game.players)]
            lines = list(dict.fromkeys(name for each in scored for name in each))
        except Exception:  # some games can only be scored at the end; `breakdown` still has it all
            lines = []
        names = ["bot", "won", "score", *(f"score_{name}" for name in lines)]
        by_seat = [f"seat{seat}_{name}" for seat in range(game.players) for name in names]
        last = [name for name in _AS_JSON if number > 1 or name not in _SINCE_FORMAT_2]
        return csv_line([*_PLAIN, *by_seat, "moves", *last])

    def read_header(self, line: str) -> None:
        for self.delimiter in ",;\t":
            try:
                self.columns = self._columns(self._split(line))
            except ValueError:
                continue
            if "format" in self.columns:
                break
        else:
            raise ValueError("it must name the columns, `format` among them")
        for name in _FIELDS:
            if self.columns.count(name) > 1:
                raise ValueError(f"remove one column {name}")

    def opening(self, number: int, run: str) -> bytes:
        return f"{number}{self.delimiter}{run}".encode()

    def encode(self, row: GameRow) -> bytes:
        cells: dict[str, object] = msgspec.structs.asdict(row)
        cells |= {name: msgspec.json.encode(cells[name]).decode() for name in _AS_JSON}
        cells["moves"] = _moves_cell(row.moves)
        for seat, bot in enumerate(row.bots):
            cells[f"seat{seat}_bot"] = bot
            if row.error is None:
                score = f"seat{seat}_score"
                cells |= {f"seat{seat}_won": int(seat in row.winners), score: row.scores[seat]}
                cells |= {name: 0 for name in self.columns if name.startswith(f"{score}_")}
                for line, points in row.breakdown[seat].items():
                    cells[_as_text(f"{score}_{line}").strip()] = points
        return csv_line(map(cells.get, self.columns), self.delimiter).removesuffix(b"\r\n")

    def decode(self, line: str) -> GameRow | None:
        """None for an empty row, or the header again."""
        cells = self._split(line)
        if not any(cells) or (not cells[0].isdigit() and self._columns(cells) == self.columns):
            return None
        found = dict(zip(self.columns, cells, strict=False))
        check_format(number := _whole("format", found.get("format", "")))
        if any(cells[len(self.columns) :]):
            raise ValueError("it has more cells than the header")
        fields: dict[str, Any] = {}
        for name in _FIELDS:
            cell = found.get(name, "").removeprefix("'")
            if name in _SINCE_FORMAT_2 and not cell:
                continue
            if name not in found:
                raise ValueError(f"it has no column {name}")
            if name == "moves" and number > 1:
                fields[name] = _json(name, _unpacked(cell))
            else:
                read = _whole if name in _WHOLE else _json if name in _AS_JSON else None
                fields[name] = read(name, cell) if read else cell
        return msgspec.convert({**fields, "error": fields["error"] or None}, GameRow)

    def _columns(self, cells: list[str]) -> list[str]:
        return [heading(cell) if heading(cell) in _FIELDS else cell for cell in cells]

    def _split(self, line: str) -> list[str]:
        read = partial(_csv.reader, delimiter=self.delimiter, skipinitialspace=True)
        try:  # only strict reading notices an open quote, but it refuses spaces after a closed one
            next(read([line.replace(" ", "")], strict=True))
        except _csv.Error:
            raise ValueError("a quotation mark is not closed, or a cell has a line break") from None
        return [cell.strip() for cell in next(read([line]))]


def _moves_cell(moves: object) -> str:
    """JSON, which is compressed if a spreadsheet could not hold it."""
    data = msgspec.json.encode(moves)
    if len(data) <= _LONGEST_CELL:
        return data.decode()
    return _PACKED + base64.b64encode(zlib.compress(data, 9)).decode()


def _unpacked(cell: str) -> str:
    if not cell.startswith(_PACKED):
        return cell
    try:
        data = base64.b64decode(cell.removeprefix(_PACKED))
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(data, _MOST_UNPACKED).decode()
        if unpacker.eof:
            return text
    except (ValueError, zlib.error):
        pass
    raise ValueError("the cell in column moves was changed or cut short")


def _whole(column: str, cell: str) -> int:
    # 1.23457E+10 is a seed that has lost digits, and 1.000 is a thousand in some countries.
    if (found := re.fullmatch(r"([0-9]{1,20})(?:[.,]00?)?", cell)) is None:
        raise ValueError(f"{quoted(cell)} in column {column} must be a number in plain digits")
    return int(found[1])


def _json(column: str, cell: str) -> Any:
    try:
        return msgspec.json.decode(cell)
    except msgspec.DecodeError:
        raise ValueError(f"{quoted(cell)} in column {column} is not JSON") from None


def format_of(path: Path) -> JsonLines | Csv:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".jsonl", ".ndjson"):
        raise BoardcoreError(f"a file of rows must end in .jsonl or .csv, unlike {path}")
    return Csv() if suffix == ".csv" else JsonLines()
