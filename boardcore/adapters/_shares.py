"""A batch's rows, shared out between this process and some workers, over the same arrays."""

import os
import weakref
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import prod
from multiprocessing.sharedctypes import RawArray
from typing import Any

from boardcore import BoardcoreError, Match, Result
from boardcore.engine.encoder.batch_stepper import Stepper
from boardcore.engine.encoder.layout import ObservationLayout
from boardcore.engine.saves.document import unpickled
from boardcore.extras import require
from boardcore.processes.errors import WorkerDied
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker

Shapes = dict[str, tuple[str, tuple[int, ...]]]
Pay = Callable[[Result], list[float]]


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
        memory = None
        if count > 1:
            # These have no name in the system, so not even a killed process leaves one behind.
            numpy = require("numpy", "pettingzoo")
            memory = {
                name: RawArray("B", max(prod(shape) * numpy.dtype(kind).itemsize, 1))
                for name, (kind, shape) in shapes.items()
            }
        self.arrays = _arrays(shapes, memory)
        self._own = Stepper(plan, self.arrays, self._rows[0], pay, max_steps)
        self._game = plan.game
        self._workers: list[Worker] = []
        self._fault: str | None = "it has not been dealt"
        self._stop = weakref.finalize(self, _stop, self._workers, os.getpid())
        payload = Payload((plan, pay, max_steps))
        try:
            for rows in self._rows[1:]:
                self._workers.append(Worker(_share, payload, shapes, memory, rows))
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
        return unpickled(self._game, self._ask(share, Worker.call, "match", row))

    def close(self) -> None:
        self._stop()

    def _everywhere(self, order: str, *given: Any) -> None:
        self._fault = f"its last {order} failed part of the way through"
        shares = range(1, len(self._rows))
        for share in shares:
            self._ask(share, Worker.send, order, *given)
        getattr(self._own, order)(*given)
        for share in shares:
            self._ask(share, Worker.receive)
        self._fault = None

    def _ask(self, share: int, method: Callable[..., Any], *given: Any) -> Any:
        worker, rows = self._workers[share - 1], self._rows[share]
        try:
            return method(worker, *given)
        except WorkerDied:
            self._stop()
            raise BoardcoreError(
                f"the process that played rows {rows[0]} to {rows[-1]} has died, with exit code "
                f"{worker.exit_code}, so the batch is closed"
            ) from None


def _stop(workers: list[Worker], owner: int) -> None:
    if os.getpid() == owner:  # a forked copy of the batch does not own them
        for worker in workers:
            worker.close()


def _share(
    rules: tuple[ObservationLayout, Pay, int], shapes: Shapes, memory: dict[str, Any], rows: range
) -> Callable[..., bytes | None]:
    plan, pay, max_steps = rules
    return partial(_obey, Stepper(plan, _arrays(shapes, memory), rows, pay, max_steps))


def _obey(stepper: Stepper, order: str, *given: Any) -> bytes | None:
    value = getattr(stepper, order)(*given)
    return value.to_json() if order == "match" else None
