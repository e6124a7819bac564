"""Rows as lines of JSON or CSV."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from boardcore.arena.plan import Plan
from boardcore.arena.rows import GameRow
from boardcore.errors import BoardcoreError, DataError

_PLAIN = ("run", "number", "game", "seed", "length", "error")
_AS_JSON = ("options", "expansions", "bots", "winners", "scores", "breakdown")


def csv_line(cells: Iterable[object]) -> bytes:
    """One line, in which no text can be taken for a formula, a number or a date."""
    line = io.StringIO()
    csv.writer(line).writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue().encode()


def _as_text(cell: str) -> str:
    cell = " ".join(cell.splitlines())
    return cell if not cell or cell[0].isalpha() or cell[0] in "[{" else f"'{cell}"


class JsonLines:
    headed = False

    def header(self, plan: Plan) -> bytes:
        return b""

    def opening(self, run: str) -> bytes:
        """How each row of a run begins."""
        return b'{"run":"%s"' % run.encode()

    def encode(self, row: GameRow) -> bytes:
        return msgspec.json.encode(row) + b"\n"

    def decode(self, line: bytes) -> GameRow:
        return msgspec.json.decode(line, type=GameRow)


class Csv:
    """Plain columns for a spreadsheet, then JSON ones from which the row is read back whole."""

    headed = True

    def __init__(self) -> None:
        self.lines: list[str] = []

    def header(self, plan: Plan) -> bytes:
        game = plan.game
        try:
            state = game.start(0).state
            scored = [game.score(state, seat) for seat in range(game.players)]
            self.lines = list(dict.fromkeys(name for lines in scored for name in lines))
        except Exception:  # some games can only be scored at the end; `breakdown` still has it all
            self.lines = []
        names = ["bot", "won", "score", *(f"score_{name}" for name in self.lines)]
        by_seat = [f"seat{seat}_{name}" for seat in range(game.players) for name in names]
        return csv_line([*_PLAIN, *by_seat, *_AS_JSON, "moves"])

    def opening(self, run: str) -> bytes:
        return run.encode()

    def encode(self, row: GameRow) -> bytes:
        cells: list[object] = [getattr(row, name) for name in _PLAIN]
        for seat, bot in enumerate(row.bots):
            if row.error is None:
                cells += [bot, int(seat in row.winners), row.scores[seat]]
                cells += [row.breakdown[seat].get(name, 0) for name in self.lines]
            else:
                cells += [bot, *[None] * (2 + len(self.lines))]
        cells += [msgspec.json.encode(getattr(row, name)).decode() for name in _AS_JSON]
        return csv_line([*cells, row.moves])

    def decode(self, line: bytes) -> GameRow:
        # The moves are split off first: they may be longer than the csv module allows a cell.
        rest, _, moves = line.decode().rstrip("\r\n").rpartition(",")
        try:
            cells = [cell.removeprefix("'") for cell in next(csv.reader([rest]))]
        except csv.Error as error:
            raise ValueError(error) from None
        if len(cells) < len(_PLAIN) + len(_AS_JSON):
            raise ValueError("it has too few cells")
        fields: dict[str, Any] = dict(zip(_PLAIN, cells, strict=False))
        fields.update(zip(_AS_JSON, map(msgspec.json.decode, cells[-len(_AS_JSON) :]), strict=True))
        fields.update(error=fields["error"] or None, moves=moves.removeprefix("'"))
        return msgspec.convert(fields, GameRow, strict=False)


Format = JsonLines | Csv


def format_of(path: Path) -> Format:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".jsonl", ".ndjson"):
        raise BoardcoreError(f"a file of rows must end in .jsonl or .csv, unlike {path}")
    return Csv() if suffix == ".csv" else JsonLines()


def decoded(form: Format, line: bytes, path: Path, place: int) -> GameRow:
    try:
        row = form.decode(line)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise DataError(f"{path}, line {place} is not a game's row: {error}") from None
    seats = len(row.bots)
    if row.error is None and not (
        len(row.scores) == len(row.breakdown) == seats and set(row.winners) <= set(range(seats))
    ):
        raise DataError(f"{path}, line {place}: its scores or winners do not match its seats")
    return row
