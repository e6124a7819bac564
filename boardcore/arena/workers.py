"""Where games are played: this process, local processes, or anybody's executor."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from multiprocessing.connection import wait
from typing import Any

from boardcore.arena.plan import Plan, whole
from boardcore.arena.rows import GameRow
from boardcore.engine.naming import quoted
from boardcore.errors import BoardcoreError
from boardcore.extras import require

Batch = tuple[list[GameRow], float]
"""Rows, and the seconds that they took."""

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


class Workers:
    """Plays batches of a plan's games in this process, at once."""

    size = 1
    backlog = 1
    """How many batches to have under way."""

    def submit(self, plan: Plan, numbers: Sequence[int]) -> Future[Batch]:
        future: Future[Batch] = Future()
        future.set_result(_play_batch(plan, numbers))
        return future

    def recover(self) -> None:
        """Get ready to work again, after the executor broke."""

    def close(self) -> None:
        """Stop whatever was started for this run."""


class _Borrowed(Workers):
    def __init__(self, executor: Executor, size: int, parcel: bytes | None) -> None:
        self.executor = executor
        self.size = size
        self.backlog = 2 * size
        self.parcel = parcel

    def submit(self, plan: Plan, numbers: Sequence[int]) -> Future[Batch]:
        try:
            return self.executor.submit(_play_batch, self.parcel or plan, numbers)
        except Exception as error:
            future: Future[Batch] = Future()
            future.set_exception(error)
            return future

    def recover(self) -> None:
        raise BoardcoreError("the executor broke: with a file of rows, a new run resumes this one")


class _Processes(_Borrowed):
    def __init__(self, size: int, parcel: bytes) -> None:
        super().__init__(self._start(size), size, parcel)

    def _start(self, size: int) -> Executor:
        for _ in range(3):
            self.pipe = multiprocessing.Pipe(duplex=False)
            pool = ProcessPoolExecutor(size, initializer=_serve, initargs=(self.pipe[0],))
            try:
                # Tells workers that cannot start from games that kill them.
                pool.submit(int).result()
            except BrokenExecutor:
                pool.shutdown()
            except OSError as error:
                self.pipe[1].send(None)
                raise BoardcoreError(f"cannot start {size} workers: {error.strerror}") from None
            else:
                return pool
        raise BoardcoreError(
            "the workers die as they start: in a script, call the arena under "
            '`if __name__ == "__main__":`, or pass workers=1'
        )

    def recover(self) -> None:
        self.close()
        self.executor = self._start(self.size)

    def close(self) -> None:
        if not self.pipe[1].closed:
            self.pipe[1].send(None)
        self.executor.shutdown(cancel_futures=True)
        for end in self.pipe:
            end.close()


@contextmanager
def hired(
    plan: Plan, games: int, workers: int | None, executor: Executor | None
) -> Iterator[Workers]:
    """The workers for a run that has `games` left to play."""
    crew = Workers()
    if executor is not None and games:
        size = workers or max(_ASSUMED_WORKERS, getattr(executor, "workers", 0))
        # What cannot be pickled may still suit threads.
        crew = _Borrowed(executor, size, _packed(plan, needed=False))
    elif games and (size := workers or _cores()) > 1:
        # Even for one last game, which may be the one that kills its process.
        parcel = _packed(plan, needed=workers is not None)
        crew = _Processes(min(size, games, _MOST_PROCESSES), parcel) if parcel else crew
    try:
        yield crew
    finally:
        crew.close()


def check_workers(workers: int | None, executor: Executor | None) -> None:
    if workers is not None:
        whole(workers, "workers", 1)
    if executor is not None and not isinstance(executor, Executor):
        raise BoardcoreError(
            f"{quoted(executor)} is not a concurrent.futures executor; "
            "for Dask, pass Cluster(address) or client.get_executor()"
        )


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _packed(plan: Plan, *, needed: bool) -> bytes | None:
    """As bytes, a plan is loaded once by each worker and never by a scheduler."""
    # Dask brings cloudpickle, which also carries classes that were typed into a notebook.
    pickler = sys.modules.get("cloudpickle", pickle)
    try:
        return bytes(pickler.dumps(plan))
    except Exception as error:
        if needed:
            raise BoardcoreError(
                f"the game or a bot cannot be sent to other processes ({error}): "
                "define it at the top of a module, or use one worker"
            ) from error
        return None


_unpacking = threading.Lock()
_unpacked = lru_cache(maxsize=8)(pickle.loads)


def _play_batch(parcel: Plan | bytes, numbers: Sequence[int]) -> Batch:
    with _unpacking:  # or a second thread could find a game's file half imported
        plan: Plan = _unpacked(parcel) if isinstance(parcel, bytes) else parcel
    began = time.perf_counter()
    return [plan.play(number) for number in numbers], time.perf_counter() - began


def _serve(stop: Any) -> None:
    """Set up a local worker: it leaves Ctrl-C to its parent, and never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # a bot's prints must not mix with the results
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        wait([stop, parent.sentinel])
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
