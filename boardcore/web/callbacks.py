"""Tells an app of moves, turns and ends: once they are stored, and in order for each table."""

import asyncio
import inspect
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import boardcore as bc
from boardcore.interaction.session import SeatAction
from boardcore.web.services import log
from boardcore.web.storage.records import TableInfo, TableRow

OnMove = Callable[[TableInfo, int, bc.Action], object]
OnTurn = Callable[[TableInfo, int], object]
OnEnd = Callable[[TableInfo], object]

MOST_THREADS = 64


class Callbacks:
    """Play waits for none of them, and an error in one is only logged."""

    def __init__(
        self, on_move: OnMove | None, on_turn: OnTurn | None, on_end: OnEnd | None
    ) -> None:
        self._on_move, self._on_turn, self._on_end = on_move, on_turn, on_end
        self._queues: dict[str, deque[partial[object]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        # Not the loop's own, in which slow callbacks would hold up the reading of tables.
        self._threads = ThreadPoolExecutor(MOST_THREADS, "boardcore-callbacks")

    def tell(
        self, row: TableRow, moves: Sequence[SeatAction], turns: Iterable[int], ended: bool
    ) -> None:
        if not (self._on_move or self._on_turn or self._on_end):
            return
        table, calls = row.info(), list[partial[object]]()
        if self._on_move:
            calls += [partial(self._on_move, table, *move) for move in moves]
        if self._on_turn:
            calls += [partial(self._on_turn, table, seat) for seat in turns]
        if self._on_end and ended:
            calls.append(partial(self._on_end, table))
        if table.id in self._queues:
            self._queues[table.id] += calls
        elif calls:
            self._queues[table.id] = deque(calls)
            task = asyncio.create_task(self._call_all(table.id))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _call_all(self, table: str) -> None:
        queue = self._queues[table]
        try:
            while queue:
                try:
                    await self._call(queue.popleft())
                except Exception:
                    log.exception("table %s: a callback failed", table)
        finally:
            del self._queues[table]

    async def _call(self, call: partial[object]) -> None:
        """A plain function runs in a thread, since it may wait for a database or a mail server."""
        result: object
        if inspect.iscoroutinefunction(call):
            result = call()
        else:
            result = await asyncio.wrap_future(self._threads.submit(call))
        if inspect.isawaitable(result):
            await result

    async def finish(self, seconds: float) -> None:
        """Wait a little for those that are under way, and drop the rest."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for table in self._queues:
            log.warning("table %s: the server stopped before its callbacks had ended", table)
        for task in self._tasks:
            task.cancel()
