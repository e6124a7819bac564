"""Plays batches of games in this process, or in local workers of which each can be killed."""

import time
from collections import deque
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from functools import partial
from multiprocessing.connection import wait

from boardcore import BoardcoreError
from boardcore.arena.clock import Clock, OutOfTime
from boardcore.arena.plan import MAX_ACTIONS, RunPlan
from boardcore.arena.rows import GameRow
from boardcore.processes.errors import WorkerDied
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker

Jobs = Sequence[int | GameRow]
"""The numbers of games to play, or the rows of games that need only be followed."""
Noted = tuple[GameRow, bytes]
"""A row, and its plan's notes on it."""
Played = tuple[list[Noted], float]
"""A batch of games, and the seconds that they took."""
Timing = tuple[float, int]
"""The seconds that a move may take, and how many action ids the game has."""


def play_batch(payload: Payload, jobs: Jobs) -> Played:
    return _play(payload.open(), None, jobs)


def _play(plan: RunPlan, clock: Clock | None, jobs: Jobs) -> Played:
    began = time.perf_counter()
    rows = [job if isinstance(job, GameRow) else plan.play(job, clock) for job in jobs]
    noted = [(row, plan.follow(row) if plan.follow else b"") for row in rows]
    return noted, time.perf_counter() - began


def _player(plan: RunPlan, clock: Clock | None) -> Callable[[Jobs], Played]:
    return partial(_play, plan, clock)


class BatchRunner:
    """Plays batches of a plan's games in this process, at once."""

    backlog = 1
    """How many batches to have under way."""

    def __init__(self, payload: Payload) -> None:
        self.payload = payload

    def submit(self, jobs: Jobs) -> Future[Played]:
        future: Future[Played] = Future()
        future.set_result(play_batch(self.payload, jobs))
        return future

    def wait(self, futures: Collection[Future[Played]]) -> None:
        """Return when a batch may be done."""

    def close(self) -> None:
        """Stop whatever was started for this run."""


class WorkerPool(BatchRunner):
    """Plays them in other processes. It has no thread: work moves on only during `wait`."""

    def __init__(self, payload: Payload, size: int, timing: Timing | None) -> None:
        super().__init__(payload)
        self.size = size
        self.backlog = 2 * size
        self.timing = timing
        self.clocks: dict[Worker, Clock | None] = {}
        self.busy: dict[Worker, Future[Played]] = {}
        self.queue: deque[tuple[Future[Played], Jobs]] = deque()
        self.false_starts = 0

    def submit(self, jobs: Jobs) -> Future[Played]:
        future: Future[Played] = Future()
        self.queue.append((future, jobs))
        return future

    def wait(self, futures: Collection[Future[Played]]) -> None:
        """Wait for news from a worker, for a second at most."""
        self._hand_out()
        left = [clock.left() for worker in self.busy if (clock := self.clocks[worker])]
        wait([worker.pipe for worker in self.clocks], max(0.001, min([1, *left])))
        for worker, clock in list(self.clocks.items()):
            if worker.has_news():
                self._hear(worker)
            elif clock and (overrun := clock.overrun()):
                self._dismiss(worker, OutOfTime(overrun))
        self._hand_out()

    def close(self) -> None:
        for worker in self.clocks:
            worker.kill()
        while self.clocks:
            self.clocks.popitem()[0].close()

    def _hand_out(self) -> None:
        for worker in self.clocks:
            if self.queue and worker.ready and worker not in self.busy:
                self.busy[worker], jobs = self.queue.popleft()
                worker.send(jobs)
        while len(self.clocks) < min(self.size, len(self.queue) + len(self.busy)):
            clock = Clock(self.timing[0], MAX_ACTIONS, self.timing[1]) if self.timing else None
            try:
                self.clocks[Worker(_player, self.payload, clock)] = clock
            except OSError as error:
                raise BoardcoreError(
                    f"cannot start {self.size} workers: {error.strerror}"
                ) from None

    def _hear(self, worker: Worker) -> None:
        try:
            if not worker.ready:
                worker.await_start()
                self.false_starts = 0
            elif worker in self.busy:
                played = worker.receive()
                self.busy.pop(worker).set_result(played)
            else:
                raise WorkerDied("it died while it was idle")
        except WorkerDied as death:
            self._dismiss(worker, death)
        except Exception as error:
            self.busy.pop(worker).set_exception(error)

    def _dismiss(self, worker: Worker, reason: Exception) -> None:
        worker.close()
        del self.clocks[worker]
        if worker in self.busy:
            self.busy.pop(worker).set_exception(reason)
        self.false_starts += not worker.ready
        if self.false_starts >= self.size + 2:
            raise BoardcoreError(
                "the workers die as they start: in a script, call the arena under "
                '`if __name__ == "__main__":`, or pass workers=1 and no move_timeout'
            )
