"""Tables in SQLite, as branches whose moves are only ever added to. `store_file` has the layout."""

import asyncio
import os
import sqlite3
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from boardcore import SaveError
from boardcore.web.storage import store_file
from boardcore.web.storage.records import Branch, BranchLine, Record, Setup, TableChange, TableRow

_T = TypeVar("_T")
_Write = tuple[Callable[[], bool], asyncio.Future[bool]]


class Store:
    """One thread does all the work. Whatever has queued meanwhile shares one commit."""

    def __init__(self, path: Path | None) -> None:
        self.path = path or ":memory:"
        with ExitStack() as files:
            self._db = store_file.opened(path, files)
            self._version = self._reading(self._data_version)
            self._behind = True
            self._catch_up()
            self._files = files.pop_all()
        self.failing = False
        """Whether the latest commit failed."""
        self._process, self._loop = os.getpid(), asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "boardcore-store")
        self._queue: deque[_Write] = deque()
        self._flushing = False

    def _data_version(self) -> int:
        """It changes when another process writes."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def _submit(self, work: Callable[..., _T], *arguments: Any) -> asyncio.Future[_T]:
        self._check_process()
        return self._loop.run_in_executor(self._thread, work, *arguments)

    def _check_process(self) -> None:
        if os.getpid() != self._process:
            raise SaveError(
                f"the store {self.path} was opened before a fork: "
                "use the server only within its lifespan, in the process that serves"
            )

    def _reading(self, query: Callable[[], _T]) -> _T:
        try:
            return query()
        except (sqlite3.Error, zlib.error, msgspec.MsgspecError, TypeError, UnicodeError) as error:
            raise SaveError(f"the store {self.path} is damaged: {error}") from None

    async def _read(self, query: Callable[[], _T]) -> _T:
        return await self._submit(self._reading, query)

    async def has(self, table: str) -> bool:
        query = "SELECT 1 FROM tables WHERE id = ?"
        return await self._read(lambda: bool(self._db.execute(query, [table]).fetchone()))

    async def record(self, table: str) -> Record | None:
        def query() -> Record | None:
            row = self._db.execute(
                "SELECT setup, due, changed FROM tables WHERE id = ?", [table]
            ).fetchone()
            if row is None:
                return None
            branches = self._db.execute(
                "SELECT branch, parent, cause, rules, aside, count(number), total(by_person) > 0 "
                "FROM branches LEFT JOIN moves USING (id, branch) "
                "WHERE id = ? GROUP BY branch ORDER BY branch",
                [table],
            ).fetchall()
            if not branches:
                raise sqlite3.DatabaseError(f"table {table} has no branch")
            setup = msgspec.json.decode(row[0], type=Setup)
            return Record(setup, [Branch(*each) for each in branches], row[1], row[2])

        return await self._read(query)

    async def line(self, table: str, branch: int) -> BranchLine:
        def query() -> BranchLine:
            row = self._db.execute(
                "SELECT moves, position, save FROM saves WHERE id = ? AND branch = ?",
                [table, branch],
            ).fetchone()
            if row is None:
                raise sqlite3.DatabaseError(f"table {table} has no save")
            saved, position, save = row
            since = self._db.execute(
                "SELECT seat, action, position FROM moves "
                "WHERE id = ? AND branch = ? AND number >= ? ORDER BY number",
                [table, branch, saved],
            ).fetchall()
            moves = [(seat, action) for seat, action, _ in since]
            return BranchLine(save, moves, since[-1][2] if since else position)

        line = await self._read(query)
        # Not in the store's thread, where a long match would hold up other tables' moves.
        save = await asyncio.to_thread(self._reading, partial(zlib.decompress, line.save))
        return line._replace(save=save)

    async def interrupted(self) -> list[tuple[str, int]]:
        """The tables with moves since their save, and how many; then those that wait for a bot."""
        query = "SELECT id, unsaved FROM tables WHERE unsaved OR bot_to_act ORDER BY unsaved DESC"
        return await self._read(lambda: self._db.execute(query).fetchall())

    async def clocks(self) -> dict[str, float]:
        """When each running clock runs out."""
        query = "SELECT id, due FROM tables WHERE NOT over AND typeof(due) = 'real'"
        return await self._read(lambda: dict(self._db.execute(query).fetchall()))

    async def rows(self, user: str | None, most: int = -1) -> list[TableRow]:
        return await self._read(partial(store_file.rows, self._db, user, most))

    async def deleted_among(self, tables: Sequence[str]) -> set[str]:
        """Those that another process has deleted since the last call."""

        def query() -> set[str]:
            before, self._version = self._version, self._data_version()
            if before == self._version:
                return set()
            return set(tables) - {name for (name,) in self._db.execute("SELECT id FROM tables")}

        return await self._read(query)

    async def add(self, change: TableChange, most_open: float) -> bool:
        """Store a new table, unless too many are open."""

        def write() -> bool:
            row = change.row
            (count,) = self._db.execute("SELECT count(*) FROM tables WHERE NOT over").fetchone()
            if count >= most_open:
                return False
            self._db.execute(
                "INSERT INTO tables VALUES (?1, ?2, '', 0, 0, 0, ?3, ?3, '', NULL)",
                (row.id, row.setup.game, row.changed),
            )
            return self._change(change)

        return await self._commit(write)

    async def write(self, change: TableChange) -> bool:
        """False if the table has been deleted."""
        return await self._commit(partial(self._change, change))

    def _change(self, change: TableChange) -> bool:
        (table, setup, progress, now), branch, execute = change.row, change.branch, self._db.execute
        seated, standing = (msgspec.json.encode(each).decode() for each in (setup, progress))
        over = progress.scores is not None
        bot_to_act = any(setup.seats[seat].bot for seat in progress.to_act)
        if not execute(
            "UPDATE tables SET setup = ?, progress = ?, over = ?, bot_to_act = ?, unsaved = ?, "
            "changed = ?, due = ? WHERE id = ?",
            (seated, standing, over, bot_to_act, change.unsaved, now, change.due, table),
        ).rowcount:
            return False
        if change.reseated:
            execute("DELETE FROM users WHERE id = ?", [table])
            for user in {seat.user for seat in setup.seats if seat.user and not seat.left}:
                execute("INSERT INTO users VALUES (?, ?)", (user, table))
        for number, aside in change.aside.items():
            row: Sequence[Any] = aside, table, number
            execute("UPDATE branches SET aside = ? WHERE id = ? AND branch = ?", row)
        for at, (seat, action) in enumerate(change.moves):
            position = change.position if at == len(change.moves) - 1 else None
            by_person = at < change.by_person
            row = table, branch.number, branch.moves + at, seat, action, by_person, position
            execute("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        if change.begins:
            row = table, branch.number, branch.parent, branch.cause, branch.rules
            execute("INSERT INTO branches VALUES (?, ?, ?, ?, ?, 0)", row)
        if change.save is not None:
            saved = branch.moves + len(change.moves)
            row = table, branch.number, saved, change.position, change.save
            execute("REPLACE INTO saves VALUES (?, ?, ?, ?, ?)", row)
        return True

    async def write_save(
        self, table: str, branch: Branch, position: str | None, save: bytes, unsaved: int
    ) -> None:
        """Replace a branch's save by a compressed one of its first `branch.moves` moves."""

        def write() -> bool:
            self._db.execute("UPDATE tables SET unsaved = ? WHERE id = ?", (unsaved, table))
            self._db.execute(
                "UPDATE saves SET moves = ?, position = ?, save = ? WHERE id = ? AND branch = ?",
                (branch.moves, position, save, table, branch.number),
            )
            return True

        await self._commit(write)

    async def delete(self, table: str) -> bool:
        """False if there is no such table."""
        return await self._commit(partial(store_file.delete, self._db, table))

    def _commit(self, write: Callable[[], bool]) -> asyncio.Future[bool]:
        self._check_process()
        done = self._loop.create_future()
        self._queue.append((write, done))
        if not self._flushing:
            self._flush()
        return done

    def _flush(self) -> None:
        """Commit all that has queued, and then all that queues meanwhile."""
        batch = list(self._queue)
        self._queue.clear()

        def answer(flushed: asyncio.Future[list[bool | SaveError]]) -> None:
            outcomes = flushed.result()
            self.failing = all(isinstance(outcome, SaveError) for outcome in outcomes)
            for (_, done), outcome in zip(batch, outcomes, strict=True):
                if done.cancelled():
                    continue
                if isinstance(outcome, SaveError):
                    done.set_exception(outcome)
                else:
                    done.set_result(outcome)
            self._flushing = False
            if self._queue:
                self._flush()

        self._flushing = True
        self._submit(self._transaction, [write for write, _ in batch]).add_done_callback(answer)

    def _transaction(self, writes: list[Callable[[], bool]]) -> list[bool | SaveError]:
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                outcomes: list[bool | SaveError] = [write() for write in writes]
        except Exception as error:
            if writes[1:] and not isinstance(error, sqlite3.OperationalError):
                # The fault lies in one table's rows, and must not cost the others their moves.
                return [self._transaction([write])[0] for write in writes]
            return [SaveError(f"cannot write to the store {self.path}: {error}") for _ in writes]
        self._behind = True
        self._catch_up()
        return outcomes

    async def catch_up(self) -> None:
        """It also learns whether a store that failed can be written again."""
        if self.failing:
            rewrite = partial(self._db.execute, f"PRAGMA user_version = {store_file.FORMAT}")
            with suppress(SaveError):
                await self._commit(lambda: rewrite() is not None)
        if self._behind:
            await self._submit(self._catch_up)

    def _catch_up(self) -> None:
        """Move SQLite's log into the file itself, so that a copy of that file alone is complete.

        Play never waits for another process that is reading. What such a reader holds back is safe
        in the log, and is moved at a later call.
        """
        with suppress(sqlite3.Error):
            self._db.execute("PRAGMA busy_timeout = 0")
            try:
                self._behind = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                self._db.execute(f"PRAGMA busy_timeout = {store_file.BUSY_MS}")

    def close(self) -> None:
        self._thread.shutdown()
        self._catch_up()
        self._files.close()
