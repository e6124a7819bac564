"""Writes the file of rows, which is also all that a run needs to resume."""

import codecs
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import IO
from weakref import WeakSet

from boardcore import BoardcoreError, DataError
from boardcore.arena.plan import RunPlan
from boardcore.arena.rowfiles.reading import RowReader, begins_alike
from boardcore.arena.rowfiles.resuming import mismatch
from boardcore.arena.rows import FORMAT, GameRow, Sorter, other_rules, positions
from boardcore.support.files import FilePath, checked_path, replacing, reporting

_locked: WeakSet[IO[bytes]] = WeakSet()


def _after_fork() -> None:
    """A worker's copy of a file would hold its lock for a moment after the run is killed."""
    while _locked:
        _locked.pop().close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)


class RowWriter:
    """Takes rows in the order that games finish, so that none waits in memory to be lost."""

    def __init__(self, path: FilePath, plan: RunPlan) -> None:
        self.path = checked_path(path, BoardcoreError)
        reader = RowReader(self.path)
        self.form = reader.form
        self.newline = self.form.newline
        self.plan = plan
        self.last = -1
        self.in_order = True
        with reporting("write", self.path, DataError):
            if self.path.exists() and not self.path.is_file():
                raise BoardcoreError(f"cannot write {self.path}: it is not a regular file")
            self.file = self.path.open("ab", buffering=0)
            try:
                self._lock()
                self._resume(reader)
            except BaseException:
                self.file.close()
                raise

    def add(self, rows: Iterable[GameRow]) -> None:
        with reporting("write", self.path, DataError):
            self._write(b"".join(self.form.encode(self._noted(row)) + self.newline for row in rows))

    def sort(self) -> None:
        """Leave the same bytes, whichever worker finished first."""
        if self.in_order:
            return
        with replacing(self.path, DataError) as file:
            file.writelines(line + self.newline for line in self._sorted_lines())
            if sys.platform == "win32":  # it cannot replace an open file
                self.close()

    def close(self) -> None:
        self.file.close()

    def _write(self, data: bytes) -> None:
        while data:
            data = data[self.file.write(data) :]

    def _noted(self, row: GameRow) -> GameRow:
        self.in_order &= row.number > self.last
        self.last = row.number
        return row

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BoardcoreError(f"another run is writing {self.path}") from None
            except OSError:  # some network drives have no locks
                pass
            _locked.add(self.file)

    def _resume(self, reader: RowReader) -> None:
        """Get ready to append. A file that is not this run's is refused before any change."""
        plan = self.plan
        old_run = plan.identity.old_run((name, plan.options[name]) for name in plan.changed)
        runs = {(FORMAT, plan.run), (1, old_run)}
        checked: GameRow | None = None
        finished: GameRow | None = None
        for row, _ in reader:
            if checked is None or _setting(row) != _setting(checked):
                self._check_run(checked := row)
                runs.add((row.format, row.run))
            self._check_deal(self._noted(row))
            finished = finished or (row if row.error is None else None)
        if reader.past_header and not begins_alike(reader.torn, starmap(self.form.opening, runs)):
            raise self._foreign("its last line is not one of this run's rows")
        if finished is not None:
            self._check_replay(finished)
        if self.last < 0:
            self._check_header(reader)
            header = self.form.header(plan)
            self.form.read_header(header.decode().rstrip("\r\n"))
            self.file.truncate(0)
            self._write(header)
            return
        self.newline = reader.newline
        with self.path.open("rb") as file:
            file.seek(reader.end)
            tidy = file.read(len(self.newline) + 1) == self.newline
        if not tidy:
            self.file.truncate(reader.end)
            self._write(self.newline)

    def _check_header(self, reader: RowReader) -> None:
        """A file with no row is written afresh, so it must be no more than this run's header."""
        if reader.form.headed:
            found = self.path.read_bytes().removeprefix(codecs.BOM_UTF8).rstrip(b"\0\x1a")
            first, *rest = found.splitlines() or [b""]
            headers = [self.form.header(self.plan, number).rstrip() for number in (1, FORMAT)]
            is_torn = found == first and any(each.startswith(first) for each in headers)
            others = [line for line in rest if line.strip() and line != reader.torn]
            if others or not (is_torn or first in headers):
                raise self._foreign("it has other columns, and no row of a game")

    def _check_run(self, row: GameRow) -> None:
        game = self.plan.game
        if row.game == game.name and (rules := other_rules(row, game)):
            raise DataError(
                f"{self.path} cannot be resumed: it was played under other rules: {rules}. "
                "Name another file"
            )
        if cause := mismatch(self.plan, row):
            raise self._foreign(cause)

    def _check_replay(self, row: GameRow) -> None:
        """An installed game goes by its version, which its author may forget to raise."""
        try:
            deque(positions(row, self.plan.game), maxlen=0)
        except DataError as error:
            raise self._foreign(str(error)) from None

    def _check_deal(self, row: GameRow) -> None:
        seed, bots = self.plan.deal(row.number)
        if (row.seed, row.bots) != (seed, tuple(bot.name for bot in bots)):
            raise DataError(
                f"{self.path} was edited: game {row.number} has another seed or other bots than "
                "this run gives it. Delete its line, and it is played again"
            )

    def _foreign(self, cause: str) -> DataError:
        return DataError(
            f"{self.path} is not from this run: {cause}. Name another file, or delete that one"
        )

    def _sorted_lines(self) -> Iterator[bytes]:
        """Lines move as they are, so that a column which a user added is kept."""
        reader, sorter = RowReader(self.path), Sorter()
        lines: dict[int, bytes] = {}
        for count, (row, line) in enumerate(reader):
            if reader.header and not count:
                yield reader.header
            if row.number not in sorter:
                lines[row.number] = line.removeprefix(codecs.BOM_UTF8)
            yield from (lines.pop(each.number) for each in sorter.sorted([row]))
        yield from (lines[number] for number in sorted(lines))


def _setting(row: GameRow) -> tuple[object, ...]:
    return row.format, row.run, row.game, row.rules, row.options, row.expansions
