"""Times a worker's moves, in memory that its parent can read while the worker is stuck."""

import ctypes
import time
from multiprocessing.sharedctypes import RawArray
from typing import Any, NamedTuple

_SINCE, _GAME, _SEAT, _THINKING, _LENGTH = _CELLS = range(5)


class Overrun(NamedTuple):
    """A move that passed the limit."""

    number: int
    seat: int
    thinking: bool
    """Whether the bot took the time, or the rules."""
    moves: list[int]
    limit: float


class OutOfTime(Exception):
    """A move was late. The argument is the `Overrun`."""


class Clock:
    def __init__(self, limit: float, most_moves: int, serials: int) -> None:
        self.limit = limit
        self.cells = RawArray(ctypes.c_uint64, len(_CELLS))
        self.width = serials.bit_length() // 8 + 1
        self.log: Any = RawArray(ctypes.c_char, most_moves * self.width)

    def begin_game(self, number: int) -> None:
        self.cells[_GAME], self.cells[_LENGTH] = number, 0

    def start(self, seat: int, thinking: bool) -> None:
        cells = self.cells
        cells[_SEAT], cells[_THINKING] = seat, thinking
        cells[_SINCE] = time.monotonic_ns()

    def stop(self) -> None:
        """A late move fails even if the parent was too busy to notice."""
        overrun = self.overrun()
        self.cells[_SINCE] = 0
        if overrun:
            raise OutOfTime(overrun)

    def note(self, move: int) -> None:
        at = self.cells[_LENGTH] * self.width
        self.log[at : at + self.width] = move.to_bytes(self.width)
        self.cells[_LENGTH] += 1

    def left(self) -> float:
        """The seconds until a move could be late."""
        since: int = self.cells[_SINCE]
        return self.limit - (time.monotonic_ns() - since) / 1e9 if since else self.limit

    def overrun(self) -> Overrun | None:
        cells = self.cells
        since = cells[_SINCE]
        if self.left() > 0:
            return None
        _, number, seat, thinking, length = cells[:]
        log, width = self.log, self.width
        moves = [int.from_bytes(log[n * width : (n + 1) * width]) for n in range(length)]
        found = Overrun(number, seat, bool(thinking), moves, self.limit)
        # The worker may have gone on while its parent read.
        return found if cells[_SINCE] == since else None
