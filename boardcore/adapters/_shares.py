"""A batch's rows, shared out between this process and some workers, over the same arrays."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from math import prod
from typing import Any

from boardcore import BoardcoreError, Match, Result
from boardcore.engine.encoder.batch_stepper import Stepper
from boardcore.engine.encoder.layout import ObservationLayout
from boardcore.engine.saves.document import unpickled
from boardcore.extras import require

Shapes = dict[str, tuple[str, tuple[int, ...]]]
Pay = Callable[[Result], list[float]]

_PATIENCE = 1.0  # seconds for a worker to stop by itself


def _arrays(shapes: Shapes, memory: dict[str, Any] | None) -> dict[str, Any]:
    numpy = require("numpy", "pettingzoo")
    return {
        name: numpy.zeros(shape, kind)
        if memory is None
        else numpy.frombuffer(memory[name], kind, prod(shape)).reshape(shape)
        for name, (kind, shape) in shapes.items()
    }


class Shares:
    """This process plays the first rows, while each worker plays its own."""

    def __init__(
        self, plan: ObservationLayout, shapes: Shapes, count: int, pay: Pay, max_steps: int
    ) -> None:
        size = shapes["ids"][1][0]
        self._rows = [
            range(*ends) for ends in pairwise(size * n // count for n in range(count + 1))
        ]
        context, memory = multiprocessing.get_context(), None
        if count > 1:
            # These have no name in the system, so not even a killed process leaves one behind.
            numpy = require("numpy", "pettingzoo")
            memory = {
                name: context.RawArray("B", max(prod(shape) * numpy.dtype(kind).itemsize, 1))
                for name, (kind, shape) in shapes.items()
            }
        self.arrays = _arrays(shapes, memory)
        self._own = Stepper(plan, self.arrays, self._rows[0], pay, max_steps)
        self._game = plan.game
        self._workers: list[tuple[Any, Any]] = []
        self._fault: str | None = "it has not been dealt"
        self._orders = 0
        self._stop = weakref.finalize(self, _stop, self._workers, os.getpid())
        try:
            for rows in self._rows[1:]:
                ours, theirs = context.Pipe()
                work = (theirs, plan, shapes, memory, rows, pay, max_steps)
                process = context.Process(target=_serve, args=work, daemon=True)
                with theirs:
                    process.start()
                self._workers.append((process, ours))
        except BaseException:
            self._stop()
            raise

    def check(self) -> None:
        if not self._stop.alive:
            raise BoardcoreError("the batch is closed")
        if self._fault:
            raise BoardcoreError(f"the batch needs a reset(), since {self._fault}")

    def reset(self, seed: int) -> None:
        self._fault = None
        self.check()
        self._everywhere("reset", seed)

    def step(self) -> None:
        self._everywhere("step")

    def match(self, row: int) -> Match[Any]:
        share = next(n for n, rows in enumerate(self._rows) if row in rows)
        if share == 0:
            return self._own.match(row)
        self._orders += 1
        self._send(share - 1, "match", (row,))
        return unpickled(self._game, self._reply(share - 1))

    def close(self) -> None:
        self._stop()

    def _everywhere(self, order: str, *given: Any) -> None:
        self._fault = f"its last {order} failed part of the way through"
        self._orders += 1
        workers = range(len(self._workers))
        for worker in workers:
            self._send(worker, order, given)
        getattr(self._own, order)(*given)
        for worker in workers:
            self._reply(worker)
        self._fault = None

    def _send(self, worker: int, order: str, given: tuple[Any, ...]) -> None:
        try:
            self._workers[worker][1].send((self._orders, order, given))
        except OSError:
            raise self._lost(worker) from None

    def _reply(self, worker: int) -> Any:
        number = None
        try:
            while number != self._orders:  # an order that was interrupted still has its reply
                number, error, value = self._workers[worker][1].recv()
        except (EOFError, OSError):
            raise self._lost(worker) from None
        if error is not None:
            error.add_note(f"In the process that plays those rows:\n{value}")
            raise error
        return value

    def _lost(self, worker: int) -> BoardcoreError:
        process, rows = self._workers[worker][0], self._rows[worker + 1]
        process.join(_PATIENCE)
        code = process.exitcode
        self._stop()
        return BoardcoreError(
            f"the process that played rows {rows[0]} to {rows[-1]} has died, with exit code "
            f"{code}, so the batch is closed"
        )


def _stop(workers: list[tuple[Any, Any]], owner: int) -> None:
    if os.getpid() != owner:  # a forked copy of the batch does not own them
        return
    for _, pipe in workers:
        with suppress(OSError), pipe:
            pipe.send(None)
    for process, _ in workers:
        process.join(_PATIENCE)
        if process.is_alive():
            process.kill()
            process.join()


def _watch(parent: Any) -> None:
    """End with the parent. Its pipe would not tell, if a later fork held the other end."""
    first = os.getppid()
    while parent.is_alive() and os.getppid() == first:
        time.sleep(0.2)
    os._exit(1)


def _serve(
    pipe: Any,
    plan: ObservationLayout,
    shapes: Shapes,
    memory: dict[str, Any],
    rows: range,
    pay: Pay,
    max_steps: int,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_watch, args=[multiprocessing.parent_process()], daemon=True).start()
    stepper = Stepper(plan, _arrays(shapes, memory), rows, pay, max_steps)
    reply: tuple[int, Exception | None, Any]
    with suppress(EOFError, OSError):
        for number, order, given in iter(pipe.recv, None):
            try:
                value = getattr(stepper, order)(*given)
                reply = number, None, value.to_json() if order == "match" else None
            except Exception as error:
                known = isinstance(error, BoardcoreError)
                plain = type(error)(str(error)) if known else BoardcoreError(repr(error))
                reply = number, plain, traceback.format_exc()
            pipe.send(reply)
