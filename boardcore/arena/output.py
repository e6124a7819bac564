"""The output file, which is also all that a run needs to resume."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from boardcore.arena.formats import decoded, format_of
from boardcore.arena.plan import Plan
from boardcore.arena.rows import GameRow, Sorter
from boardcore.engine.files import FilePath, _path
from boardcore.errors import BoardcoreError, DataError


def read_rows(path: FilePath) -> Iterator[GameRow]:
    """The rows of an output file, one at a time. A torn last line is left out."""
    path = _path(path, DataError)
    form = format_of(path)
    with _reporting("read", path), path.open("rb") as file:
        for place, line in enumerate(file, 1):
            if not line.strip() or (form.headed and place == 1):
                continue
            try:
                row = decoded(form, line, path, place)
            except DataError:
                if line.endswith(b"\n"):
                    raise
                return
            # Without its line break, a line of CSV may have lost moves and still parse.
            if line.endswith(b"\n") or not form.headed:
                yield row


class Output:
    """Takes rows in the order that games finish, so that none waits in memory to be lost."""

    def __init__(self, path: FilePath, plan: Plan) -> None:
        self.path = _path(path, BoardcoreError)
        self.form = format_of(self.path)
        self.header = self.form.header(plan)
        self.run = plan.run
        self.last = -1
        self.in_order = True
        with _reporting("write", self.path):
            if self.path.exists() and not self.path.is_file():
                raise BoardcoreError(f"cannot write {self.path}: it is not a regular file")
            self.file = self.path.open("ab", buffering=0)
            try:
                self._lock()
                self.file.truncate(sound := self._checked_length())
                if not sound:
                    self._write(self.header)
            except BaseException:
                self.file.close()
                raise

    def add(self, rows: Iterable[GameRow]) -> None:
        with _reporting("write", self.path):
            self._write(b"".join(self.form.encode(self._noted(row)) for row in rows))

    def sort(self) -> None:
        """Leave the same bytes, whichever worker finished first."""
        if self.in_order:
            return
        target = self.path.resolve()
        draft = target.with_name(f".{target.name[:100]}.tmp")
        sorter = Sorter()
        try:
            with _reporting("write", self.path):
                with draft.open("wb") as file:
                    file.write(self.header)
                    file.writelines(map(self.form.encode, sorter.sorted(read_rows(target))))
                    file.writelines(self.form.encode(sorter.early[n]) for n in sorted(sorter.early))
                    file.flush()
                    os.fsync(file.fileno())
                shutil.copymode(target, draft)
                if sys.platform == "win32":  # it cannot replace an open file
                    self.close()
                draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()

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

    def _checked_length(self) -> int:
        """How many bytes are whole lines. Refuses a file that is not this run's."""
        foreign = DataError(
            f"{self.path} is not from this run: the game, its options or components, the bots or "
            "the seed differ. Name another file, or delete that one"
        )
        length = 0
        with self.path.open("rb") as file:
            for place, line in enumerate(file, 1):
                is_header = self.form.headed and place == 1
                opening = self.header if is_header else self.form.opening(self.run)
                if not line.endswith(b"\n"):
                    # A power cut may leave zeros in place of the last write.
                    if not opening.startswith(line.rstrip(b"\0")[: len(opening)]):
                        raise foreign
                    break
                if is_header:
                    if line.rstrip() != self.header.rstrip():
                        raise foreign
                elif line.strip():
                    row = self._noted(decoded(self.form, line, self.path, place))
                    if row.run != self.run:
                        raise foreign
                length += len(line)
        return length


@contextmanager
def _reporting(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"cannot {verb} {path}: {error.strerror}") from None
