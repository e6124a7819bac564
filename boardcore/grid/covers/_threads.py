"""One count of tilings, shared between threads.

A search fills the cells in order, so every line of it passes any given cell just once. We choose a
cell, the *fork*, by which the search has spread into thousands of states. Every thread searches up
to the fork, and goes on only from the states whose hash names it. So each tiling is counted by one
thread, the shares are about even, and a state that several lines reach is still searched once.

No thread waits for another or reads its memo. Each takes the same steps in every run, so whether
their sum passes the limit does not depend on timing.
"""

from collections.abc import Callable
from threading import Event, Semaphore, Thread
from typing import NamedTuple

from boardcore.errors import GridError

from .._input import WorkLimitExceeded
from ._cover import Cover
from ._search import TOO_MANY, count_tilings
from ._symmetry import Shortcut

# The steps up to the fork, which every thread repeats. With fewer, the shares are uneven.
COMMON_STEPS = 1 << 17
# Seconds. Not every platform lets Ctrl-C into a wait that has no end.
WAIT = 0.05


class Share(NamedTuple):
    fork: int
    thread: int
    threads: int
    report: Callable[[int, int], None] | None = None
    """Given the thread and its steps so far, every few milliseconds and at the end."""


class _CalledOff(Exception):
    """Ends a thread whose count is no longer wanted."""


def count_on_threads(
    cover: Cover, cells: int, limit: int | None, shortcut: Shortcut | None, threads: int
) -> int:
    fork = _choose_fork(cover, cells, limit, shortcut)
    steps, counts = [0] * threads, [0] * threads
    errors: list[BaseException] = []
    over, ended = Event(), Semaphore(0)

    def report(thread: int, taken: int) -> None:
        steps[thread] = taken
        if limit is not None and sum(steps) > limit:
            raise WorkLimitExceeded(f"the search for tilings passed its limit of {limit} steps")
        if over.is_set():
            raise _CalledOff

    def work(thread: int) -> None:
        try:
            share = Share(fork, thread, threads, report)
            counts[thread] = count_tilings(cover, limit, shortcut, share)
        except BaseException as error:
            errors.append(error)
            over.set()
        finally:
            ended.release()

    workers = [Thread(target=work, args=(n,), name=f"tilings-{n}") for n in range(threads)]
    try:
        for worker in workers:
            worker.start()
        # Not join(): one that Ctrl-C interrupts can mark a running thread as ended.
        for _ in workers:
            while not ended.acquire(timeout=WAIT):
                pass
    finally:
        over.set()
        for worker in workers:
            if worker.is_alive():
                worker.join()
    if errors:
        raise errors[0]
    if sum(counts) >= 2**64:
        raise GridError(TOO_MANY)
    return sum(counts)


def _choose_fork(cover: Cover, cells: int, limit: int | None, shortcut: Shortcut | None) -> int:
    """A late cell that the search reaches in few steps, found by searches that stop there."""
    budget = COMMON_STEPS if limit is None else min(COMMON_STEPS, limit // 64)
    fork = 1
    while (later := fork + 1 + fork // 8) < cells:
        try:
            count_tilings(cover, budget, shortcut, Share(later, thread=-1, threads=1))
        except WorkLimitExceeded:
            break
        fork = later
    return fork
