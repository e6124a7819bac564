"""Hands games out in batches, and again if a worker dies."""

import traceback
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future

from boardcore import BoardcoreError
from boardcore.arena.clock import OutOfTime
from boardcore.arena.plan import RunPlan
from boardcore.arena.rows import GameRow, Sorter
from boardcore.arena.running.pool import BatchRunner, Noted, Played
from boardcore.processes.errors import Unsendable, WorkerDied, WorkerError

# Long enough to hide the cost of a task, and short enough to lose nothing that matters.
_BATCH_SECONDS = 0.1
_LARGEST_BATCH = 128
_FOLLOWED_AT_ONCE = 16
# A game that was under way at two deaths is played alone. Two more, and it is the cause.
_SUSPECT, _GUILTY = 2, 4


class Dispatcher:
    """Plays the games below `games` that `sorter` lacks. Each batch must go into the sorter.

    Those in `kept` were played already, and go to the workers only to be followed.
    """

    def __init__(
        self,
        plan: RunPlan,
        games: int,
        sorter: Sorter,
        workers: BatchRunner,
        kept: Iterator[GameRow],
    ) -> None:
        self.kept = kept
        self.following: dict[int, GameRow] = {}
        self.plan = plan
        self.games = games
        self.sorter = sorter
        self.workers = workers
        self.cursor = sorter.next
        self.batch_size = 1
        self.running: dict[Future[Played], list[int]] = {}
        self.again: deque[list[int]] = deque()
        self.suspects: deque[int] = deque()
        self.deaths: Counter[int] = Counter()
        self.broken = False

    def batches(self) -> Iterator[tuple[list[Noted], list[GameRow]]]:
        """Each batch, and those of its rows that are new."""
        while self._fill():
            self.workers.wait(self.running)
            done = [future for future in self.running if future.done()]
            # Results first, so that they are kept even if another batch ends the run.
            for future in sorted(done, key=lambda f: f.cancelled() or f.exception() is not None):
                batch = self._collect(future, self.running.pop(future))
                yield batch, [row for row, _ in batch if not self.following.pop(row.number, None)]

    def close(self) -> None:
        for future in self.running:
            future.cancel()
        self.workers.close()

    def _fill(self) -> bool:
        if self.broken or self.suspects:
            if self.running:
                return True
            if self.broken:
                raise BoardcoreError(
                    "the executor broke: with a file of rows, a new run resumes this one"
                )
            self._submit([self.suspects[0]])
            return True
        while len(self.running) < self.workers.backlog and (numbers := self._next_batch()):
            self._submit(numbers)
        return bool(self.running)

    def _submit(self, numbers: list[int]) -> None:
        jobs = [self.following.get(number, number) for number in numbers]
        self.running[self.workers.submit(jobs)] = numbers

    def _next_batch(self) -> list[int]:
        if self.again:
            return self.again.popleft()
        numbers: list[int] = []
        # All of these come first, so that their file is not written while it is being read.
        while len(numbers) < _FOLLOWED_AT_ONCE and (row := next(self.kept, None)):
            if self._is_wanted(row.number):
                self.following[row.number] = row
                numbers.append(row.number)
        if numbers:
            return numbers
        backlog = self.workers.backlog
        # One slow game must not let the rows behind it pile up without end.
        limit = min(self.games, self.sorter.next + 4 * backlog * _LARGEST_BATCH)
        # Batches shrink towards the end, so that the workers finish together.
        size = max(1, min(self.batch_size, (self.games - self.cursor) // backlog))
        while len(numbers) < size and self.cursor < limit:
            if self._is_wanted(self.cursor):
                numbers.append(self.cursor)
            self.cursor += 1
        return numbers

    def _is_wanted(self, number: int) -> bool:
        return number not in self.sorter and number not in self.following

    def _collect(self, future: Future[Played], numbers: list[int]) -> list[Noted]:
        if self.suspects and numbers == [self.suspects[0]]:
            self.suspects.popleft()
        try:
            rows, seconds = future.result()
        except OutOfTime as late:
            row = self.plan.late_row(*late.args)
            if others := [number for number in numbers if number != row.number]:
                self.again.append(others)
            return [(row, b"")]
        except WorkerDied:
            return self._retry(numbers, 1)
        except BrokenExecutor:
            self.broken = True
            return []
        except CancelledError:
            raise BoardcoreError(
                "the executor cancelled the games, as a cluster does when its scheduler is lost: "
                "with an output file, a new run resumes this one"
            ) from None
        except Unsendable as error:
            raise BoardcoreError(str(error)) from None
        except Exception as error:
            if type(error).__name__ == "KilledWorker":  # Dask has tried several workers already
                return self._retry(numbers, _SUSPECT)
            if _lost_by_dask(error):
                return self._retry(numbers, 0)
            kind = "" if isinstance(error, WorkerError) else f"{type(error).__name__}: "
            raise BoardcoreError(
                f"a worker could not play: {kind}{error}. "
                "Each needs the same boardcore and plugins as this machine"
            ) from error
        for number in numbers:
            self.deaths.pop(number, None)
        # Following is far quicker than playing, so its pace must not size a batch of games.
        if numbers[0] in self.following:
            return rows
        # The workers of this process hand over each game as it ends, since that costs nothing.
        if self.workers.backlog > 1:
            fitting = int(_BATCH_SECONDS * len(rows) / max(seconds, 1e-6))
            self.batch_size = max(1, min(fitting, 2 * self.batch_size, _LARGEST_BATCH))
        return rows

    def _retry(self, numbers: list[int], deaths: int) -> list[Noted]:
        self.deaths.update(dict.fromkeys(numbers, deaths))
        count = self.deaths[numbers[0]]
        if count >= _GUILTY:
            del self.deaths[numbers[0]]
            error = "its worker died each time: a bot or the rules crash, exit or run out of memory"
            return [(self.plan.row(numbers[0], (), error=error), b"")]
        if count >= _SUSPECT:
            self.suspects.extend(numbers)
        else:
            self.again.append(numbers)
        return []


def _lost_by_dask(error: Exception) -> bool:
    """If a worker leaves while its batch is fetched, Dask's executor unpacks that as an error."""
    raised_in = traceback.extract_tb(error.__traceback__)[-1].name
    return raised_in == "_cascade_future" and "values to unpack" in str(error)
