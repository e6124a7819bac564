"""Lends worker processes to the event loop, fairly, so that slow work holds up no table.

Slow jobs may fill only three quarters of the workers. A job counts as slow if its last one was,
and becomes so after a second. If that leaves no room for a quick job, it starts again later.
"""

import asyncio
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from boardcore.processes.errors import WorkerDied
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker

_T = TypeVar("_T")
_IDLE_SECONDS = 120
_START_SECONDS = 60
_SLOW_SECONDS = 1.0
_YIELDING = 5
"""For each second that a job took, the next one lets others go first for this many."""


class JobFailed(Exception):
    """The job raised, ran late or lost its process. The message may hold secrets."""


class JobLost(JobFailed):
    """The process ended before it answered."""


@dataclass(slots=True)
class Pace:
    """A run of like jobs, such as one seat's moves: whose they are, and what the last one took."""

    owner: str
    seconds: float = 0.0


@dataclass(eq=False, slots=True)
class _Ticket:
    pace: Pace
    rank: float
    slow: bool
    admitted: asyncio.Event = field(default_factory=asyncio.Event)
    worker: Worker | None = None
    evicted: bool = False


class Workers:
    """Each starts when it is needed, and ends when it is late or has long been idle."""

    def __init__(self, most: int, seconds: float) -> None:
        self.seconds = seconds
        self._most, self._most_slow = most, max(1, most * 3 // 4)
        self._waiting: list[_Ticket] = []
        self._running: list[_Ticket] = []
        self._threads = ThreadPoolExecutor(most, "boardcore-jobs")
        self._idle: dict[Worker, asyncio.TimerHandle] = {}

    async def run(self, pace: Pace, job: Callable[..., Iterator[_T]], *arguments: Any) -> list[_T]:
        """What a generator yields in a worker. Each result has the whole time to itself.

        If it fails after some results, they are given, and the next job meets the failure.
        """
        while True:
            rank = time.monotonic() + _YIELDING * pace.seconds
            ticket = _Ticket(pace, rank, slow=pace.seconds >= _SLOW_SECONDS)
            self._waiting.append(ticket)
            try:
                self._admit()
                await ticket.admitted.wait()
                return await self._run(ticket, (job, *arguments))
            except TimeoutError as error:
                raise JobFailed(str(error)) from None
            except (WorkerDied, OSError) as error:
                if not ticket.evicted:
                    raise JobLost(str(error)) from None
            except Exception as error:
                raise JobFailed("\n".join([str(error), *getattr(error, "__notes__", ())])) from None
            finally:
                (self._running if ticket.admitted.is_set() else self._waiting).remove(ticket)
                self._admit()

    def _admit(self) -> None:
        """Whoever has the fewest jobs under way goes first."""
        while True:
            slow = [each for each in self._running if each.slow]
            ready = [t for t in self._waiting if not t.slow or len(slow) < self._most_slow]
            if not ready:
                return
            if len(self._running) >= self._most:
                if len(slow) > self._most_slow and not any(each.evicted for each in slow):
                    self._evict(slow[-1])
                return
            shares = Counter(each.pace.owner for each in self._running)
            *_, ticket = min((shares[t.pace.owner], t.rank, n, t) for n, t in enumerate(ready))
            self._waiting.remove(ticket)
            self._running.append(ticket)
            ticket.admitted.set()

    def _evict(self, ticket: _Ticket) -> None:
        if ticket.worker is not None:
            ticket.evicted = True
            ticket.worker.kill()

    def _found_slow(self, ticket: _Ticket) -> None:
        ticket.slow = True
        self._admit()

    async def _run(self, ticket: _Ticket, job: tuple[Any, ...]) -> list[Any]:
        # A fork would share the server's socket and store; multiprocessing would rerun its script.
        worker = self._rested() or Worker(_job_runner, Payload(), environment=os.environ)
        loop, timer, began = asyncio.get_running_loop(), None, None
        try:
            if not worker.ready:
                await self._in_thread(worker, _start)
            ticket.worker, began = worker, time.monotonic()
            timer = loop.call_later(_SLOW_SECONDS, self._found_slow, ticket)
            return await self._in_thread(worker, _results, job, self.seconds)
        finally:
            if timer and began:
                timer.cancel()
                ticket.pace.seconds = time.monotonic() - began
            if ticket.evicted:
                ticket.pace.seconds = max(ticket.pace.seconds, _SLOW_SECONDS)
                worker.close()
            elif worker.exit_code is None:
                self._idle[worker] = loop.call_later(_IDLE_SECONDS, self._retire, worker)

    async def _in_thread(self, worker: Worker, talk: Callable[..., _T], *arguments: Any) -> _T:
        answer = asyncio.wrap_future(self._threads.submit(talk, worker, *arguments))
        try:
            return await asyncio.shield(answer)
        except asyncio.CancelledError:
            worker.kill()
            await asyncio.gather(answer, return_exceptions=True)
            worker.close()
            raise

    def _rested(self) -> Worker | None:
        """The one that worked last, so that the others can retire."""
        while self._idle:
            worker, timer = self._idle.popitem()
            timer.cancel()
            if worker.exit_code is None:
                return worker
            worker.close()
        return None

    def _retire(self, worker: Worker) -> None:
        del self._idle[worker]
        worker.close()

    def close(self) -> None:
        while worker := self._rested():
            worker.close()
        self._threads.shutdown()


def _start(worker: Worker) -> None:
    worker.await_start(_START_SECONDS)
    worker.call(seconds=_START_SECONDS)  # Its imports are no part of a bot's time.


def _results(worker: Worker, job: tuple[Any, ...], seconds: float) -> list[Any]:
    results: list[Any] = worker.call(*job, seconds=seconds)
    with suppress(Exception):
        while more := worker.call(seconds=seconds):
            results += more
    return results


def _job_runner(_: None) -> Callable[..., list[Any]]:
    """In a worker, which gives way to the server. A call begins a job, or goes on with the last."""
    if sys.platform != "win32":
        os.nice(5)
    results: Iterator[Any] = iter(())

    def advance(job: Callable[..., Iterator[Any]] | None = None, *arguments: Any) -> list[Any]:
        nonlocal results
        if job is not None:
            results = job(*arguments)
        return list(islice(results, 1))

    return advance
