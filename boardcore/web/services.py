"""What the tables of one run of a server share: the store, the threads, the workers, the tasks."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from boardcore.web.catalogue import Catalogue
from boardcore.web.guards import Limits
from boardcore.web.runner import RuleThreads
from boardcore.web.storage.store import Store
from boardcore.web.workers import Workers

_T = TypeVar("_T")

log = logging.getLogger("boardcore.web")


class Services:
    def __init__(self, catalogue: Catalogue, store: Path | None, limits: Limits) -> None:
        self.catalogue, self.limits = catalogue, limits
        self.store = Store(store)
        self.runner = RuleThreads(limits.rule_seconds)
        self.workers = Workers(limits.workers, limits.bot_seconds)
        self.started = time.time()
        self.clocks: dict[str, float] = {}
        """By table, whether or not it is in memory: when its clock runs out."""
        self.closing = False
        """Whether the server is stopping. No more bots start then."""
        self.hung_up_until = 0.0
        self._tasks: dict[asyncio.Task[Any], bool] = {}

    @property
    def hung_up(self) -> bool:
        """Whether the process has been told to stop, so that no client may wait for a change."""
        return self.closing or time.monotonic() < self.hung_up_until

    def spawn(self, work: Coroutine[Any, Any, _T], *, patient: bool = True) -> asyncio.Task[_T]:
        """`finish_tasks` waits for a `patient` task, and cancels the others."""
        task = asyncio.create_task(work)
        self._tasks[task] = patient
        task.add_done_callback(self._tasks.pop)
        return task

    async def finish_tasks(self) -> None:
        while self._tasks:
            for task, patient in list(self._tasks.items()):
                if not patient and not task.cancelling():
                    task.cancel()
            await asyncio.wait(self._tasks, timeout=0.1)

    def close(self) -> None:
        self.workers.close()
        self.runner.close()
        self.store.close()
