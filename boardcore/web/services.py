"""What the tables of one run of a server share: the store, the workers and the tasks."""

import asyncio
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from boardcore.web.catalogue import Catalogue
from boardcore.web.guards import Limits
from boardcore.web.store import Store
from boardcore.web.workers import Workers

_T = TypeVar("_T")


class Services:
    def __init__(self, catalogue: Catalogue, store: Path | None, limits: Limits) -> None:
        self.catalogue = catalogue
        self.store = Store(store)
        self.workers = Workers(limits.workers, limits.bot_seconds)
        self.closing = False
        """Whether the server is stopping. No more bots start then."""
        self._tasks: dict[asyncio.Task[Any], bool] = {}

    def spawn(self, work: Coroutine[Any, Any, _T], *, patient: bool = True) -> asyncio.Task[_T]:
        """`finish_tasks` waits for a `patient` task, and cancels the others."""
        task = asyncio.create_task(work)
        self._tasks[task] = patient
        task.add_done_callback(self._tasks.pop)
        return task

    async def finish_tasks(self) -> None:
        for task, patient in list(self._tasks.items()):
            if not patient:
                task.cancel()
        while self._tasks:
            await asyncio.wait(self._tasks)
