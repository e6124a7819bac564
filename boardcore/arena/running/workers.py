"""Where games are played: this process, local processes, or anybody's executor."""

import multiprocessing
import os
import sys
import warnings
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

from boardcore import BoardcoreError
from boardcore.arena.plan import RunPlan, whole
from boardcore.arena.running.pool import BatchRunner, Jobs, Played, WorkerPool, play_batch
from boardcore.arena.running.supervision import play_supervised, withdraw
from boardcore.engine.inspection import compiled
from boardcore.extras import require
from boardcore.processes.payload import Payload
from boardcore.processes.worker import start_method
from boardcore.support.messages import quoted

# An executor does not tell its size. Guessing too high only lengthens its queue.
_ASSUMED_WORKERS = 32
_MOST_PROCESSES = 61 if sys.platform == "win32" else 1024


class Cluster(Executor):
    """A Dask cluster, as an executor. It needs the extra `dask`.

    Leaving its `with` block disconnects, and the cluster runs on.
    """

    def __init__(self, address: str, *, timeout: float = 10) -> None:
        distributed = require("distributed", "dask")
        if not isinstance(address, str) or not address.strip():
            raise BoardcoreError(f"{quoted(address)} is not an address like tcp://HOST:8786")
        try:
            self._client = distributed.Client(address, timeout=timeout, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise BoardcoreError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._executor: Executor = self._client.get_executor(pure=False)

    @property
    def workers(self) -> int:
        """How many games it can play at once, as of now."""
        return sum(self._client.nthreads().values())

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Run a call on one of the cluster's workers."""
        return self._executor.submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect at once. The cluster runs on."""
        self._client.close()


class _Borrowed(BatchRunner):
    def __init__(
        self, plan: RunPlan, executor: Executor, size: int | None, move_timeout: float | None
    ) -> None:
        # What a pool's initializer set up is in its workers' own copy of the script.
        super().__init__(Payload(plan, getattr(executor, "_initializer", None)))
        self.serials = compiled(plan.game).codec.serials
        self.executor = executor
        self.backlog = 2 * (size or max(_ASSUMED_WORKERS, getattr(executor, "workers", 0)))
        self.move_timeout = move_timeout
        self.empty = False
        self._warn_if_empty()

    def submit(self, jobs: Jobs) -> Future[Played]:
        try:
            if self.move_timeout is None:
                return self.executor.submit(play_batch, self.payload, jobs)
            timing = self.move_timeout, self.serials
            return self.executor.submit(play_supervised, self.payload, jobs, timing)
        except Exception as error:
            future: Future[Played] = Future()
            future.set_exception(error)
            return future

    def wait(self, futures: Collection[Future[Played]]) -> None:
        # With a timeout, since Dask can cancel a future without waking those who wait.
        if wait(futures, timeout=1, return_when=FIRST_COMPLETED).done:
            self.empty = False
        else:
            self._warn_if_empty()

    def close(self) -> None:
        withdraw(self.payload)

    def _warn_if_empty(self) -> None:
        """It is no error, since an adaptive cluster starts empty."""
        was_empty = self.empty
        # Only `Cluster` and Dask's own executor can tell, and only while their scheduler lives.
        with suppress(Exception):
            self.empty = not self.executor._client.nthreads()  # type: ignore[attr-defined]
        if self.empty and not was_empty:
            # Unlike `warn`, this speaks again in a later run.
            message = "The cluster has no workers: waiting for one."
            warnings.warn_explicit(message, UserWarning, "boardcore.arena", 0)


class Staffing(NamedTuple):
    """The arguments of `simulate` that say where games are played."""

    workers: int | None
    executor: Executor | None
    move_timeout: float | None

    @classmethod
    def checked(cls, workers: Any, executor: Any, move_timeout: Any) -> "Staffing":
        if workers is not None:
            workers = whole(workers, "workers", 1)
        if executor is not None and not isinstance(executor, Executor):
            raise BoardcoreError(
                f"{quoted(executor)} is not a concurrent.futures executor; "
                "for Dask, pass Cluster(address) or client.get_executor()"
            )
        if move_timeout is None:
            return cls(workers, executor, None)
        number = isinstance(move_timeout, Real) and not isinstance(move_timeout, bool)
        if not (number and 0 < move_timeout <= sys.float_info.max):
            raise BoardcoreError(
                f"the move timeout must be a number of seconds above 0, not {quoted(move_timeout)}"
            )
        return cls(workers, executor, float(move_timeout))

    def hire(self, plan: RunPlan, games: int) -> BatchRunner:
        """The workers for a run that has `games` left to play."""
        workers, executor, move_timeout = self
        if executor is not None and games:
            return _Borrowed(plan, executor, workers, move_timeout)
        payload = Payload(plan)
        # A daemon is somebody's worker already, and the other cores have theirs.
        size = workers or (1 if multiprocessing.current_process().daemon else cores())
        if not games or (
            move_timeout is None
            and (size == 1 or not (workers or start_method() == "fork" or payload.pickles))
        ):
            return BatchRunner(payload)
        timing = (move_timeout, compiled(plan.game).codec.serials) if move_timeout else None
        # Even for one last game, which may be the one that kills its process.
        return WorkerPool(payload, min(size, games, _MOST_PROCESSES), timing)


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
