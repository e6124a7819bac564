"""Lends worker processes to the event loop, so that slow work holds up no table."""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from operator import call
from typing import Any, TypeVar

from boardcore.processes.errors import WorkerDied
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker

_T = TypeVar("_T")
_IDLE_SECONDS = 120
_START_SECONDS = 60


class JobFailed(Exception):
    """The job raised, ran late or lost its process. The message may hold secrets."""


class JobLost(JobFailed):
    """The process ended before it answered."""


class Workers:
    """Each starts when it is needed, and ends when it is late or has long been idle."""

    def __init__(self, most: int, seconds: float) -> None:
        self.seconds = seconds
        self._places = asyncio.Semaphore(most)
        self._threads = ThreadPoolExecutor(most, "boardcore-jobs")
        self._idle: dict[Worker, asyncio.TimerHandle] = {}

    async def run(self, function: Callable[..., _T], *arguments: Any) -> _T:
        async with self._places:
            try:
                result: _T = await self._run(function, *arguments)
            except TimeoutError as error:
                raise JobFailed(str(error)) from None
            except (WorkerDied, OSError) as error:
                raise JobLost(str(error)) from None
            except Exception as error:
                raise JobFailed("\n".join([str(error), *getattr(error, "__notes__", ())])) from None
        return result

    async def _run(self, *job: Any) -> Any:
        # A fork would share the server's socket and store; multiprocessing would rerun its script.
        worker = self._rested() or Worker(_job_runner, Payload(), environment=os.environ)
        loop = asyncio.get_running_loop()
        answer = loop.run_in_executor(self._threads, self._call, worker, job)
        try:
            return await asyncio.shield(answer)
        except asyncio.CancelledError:
            worker.kill()
            await asyncio.gather(answer, return_exceptions=True)
            worker.close()
            raise
        finally:
            if worker.exit_code is None:
                self._idle[worker] = loop.call_later(_IDLE_SECONDS, self._retire, worker)

    def _call(self, worker: Worker, job: tuple[Any, ...]) -> Any:
        if not worker.ready:
            worker.await_start(_START_SECONDS)
            worker.call(int, seconds=_START_SECONDS)  # Its imports are no part of a bot's time.
        return worker.call(*job, seconds=self.seconds)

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


def _job_runner(_: None) -> Callable[..., Any]:
    """In a worker, which gives way to the server. A job is a function and its arguments."""
    if sys.platform != "win32":
        os.nice(5)
    return call
