"""Times moves inside an executor's task: it plays in a child process, which can be killed."""

import os
import threading
from weakref import WeakSet

from boardcore.arena.running.pool import Jobs, Played, Timing, WorkerPool
from boardcore.processes.payload import Payload

# A child is slow to start, so it waits this many seconds for the run's next task.
_PATIENCE = 2.0

_idle: dict[tuple[int, str, object], WorkerPool] = {}
"""The pools that wait, by process, by run, and by a key for that wait. To pop one is to own it."""
_withdrawn: WeakSet[Payload] = WeakSet()


def play_supervised(payload: Payload, jobs: Jobs, timing: Timing) -> Played:
    pool = _take(payload) or WorkerPool(payload, 1, timing)
    try:
        future = pool.submit(jobs)
        while not (future.done() or payload in _withdrawn):
            pool.wait([future])
        batch = future.result() if future.done() else ([], 0.0)
    except BaseException:
        pool.close()
        raise
    key = os.getpid(), payload.token, object()
    _idle[key] = pool
    timer = threading.Timer(0 if payload in _withdrawn else _PATIENCE, _retire, [key])
    timer.daemon = True
    timer.start()
    return batch


def withdraw(payload: Payload) -> None:
    """End the children that this process's threads started for a run."""
    _withdrawn.add(payload)
    while pool := _take(payload):
        pool.close()


def _take(payload: Payload) -> WorkerPool | None:
    for key in list(_idle):
        if key[:2] == (os.getpid(), payload.token) and (pool := _idle.pop(key, None)):
            return pool
    return None


def _retire(key: tuple[int, str, object]) -> None:
    if pool := _idle.pop(key, None):
        pool.close()
