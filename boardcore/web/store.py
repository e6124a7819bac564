"""Tables in SQLite, as branches whose moves are only ever added to. See docs/web.md."""

import asyncio
import os
import sqlite3
import time
import zlib
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec

from boardcore import SaveError
from boardcore.web.store_file import BUSY_MS, opened

_T = TypeVar("_T")
_Statement = tuple[str, Sequence[Any]]

Move = tuple[int, str]
Cause = Literal["opening", "undo", "edit", "restart"]


class Occupant(msgspec.Struct, frozen=True):
    name: str
    bot: str | None = None
    token: str | None = None
    """The SHA-256 of the token, so that a copy of the store gives nobody a seat."""
    user: str | None = None
    passes_windows: bool = False


class Setup(msgspec.Struct, frozen=True):
    game: str
    seats: tuple[Occupant, ...]
    bot_seed: int
    """Apart from the match's seed, so that the bots' play tells nothing of the deal."""


class Branch(NamedTuple):
    """A run of moves under one set of rules. A table plays on its last branch."""

    number: int
    parent: int | None
    cause: Cause
    rules: str
    aside: bool = False
    """Whether an edit left it with moves that a later edit may find again."""
    moves: int = 0
    played: bool = False
    """Whether a person made any of its moves."""


class BranchLine(NamedTuple):
    """Where a branch has got to: its latest save, and the moves since."""

    save: bytes
    moves: list[Move]
    position: str | None
    """A digest of where they lead. Format 1 had none."""


class Record(NamedTuple):
    setup: Setup
    branches: list[Branch]


class TableChange(NamedTuple):
    """One change to a table, which is stored whole or not at all."""

    setup: Setup
    branch: Branch
    """As it was before these moves."""
    begins: bool
    """Whether the branch is new."""
    moves: Sequence[Move]
    by_person: int
    """How many of the moves, from the first, a person made."""
    line: BranchLine
    """The outcome. If it has no moves, its save is written."""
    over: bool
    bot_to_act: bool
    aside: Mapping[int, bool]
    """By number, the earlier branches that are set aside or taken up again."""


class Store:
    """One thread does all the work. Whatever has queued meanwhile shares one commit."""

    def __init__(self, path: Path | None) -> None:
        self.path = path or ":memory:"
        with ExitStack() as files:
            self._db = opened(path, files)
            self.count: int = self._reading(self._count)
            self._behind = True
            self._catch_up()
            self._files = files.pop_all()
        self._process = os.getpid()
        self._thread = ThreadPoolExecutor(1, "boardcore-store")
        self._queue: deque[tuple[list[_Statement], Future[None]]] = deque()

    def _count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM tables").fetchone()[0])

    def _submit(self, work: Callable[..., _T], *arguments: Any) -> Future[_T]:
        if os.getpid() != self._process:
            raise SaveError(
                f"the store {self.path} was opened before a fork: "
                "use the server only within its lifespan, in the process that serves"
            )
        return self._thread.submit(work, *arguments)

    def _reading(self, query: Callable[[], _T]) -> _T:
        try:
            return query()
        except (sqlite3.Error, zlib.error, msgspec.MsgspecError) as error:
            raise SaveError(f"the store {self.path} is damaged: {error}") from None

    async def _read(self, query: Callable[[], _T]) -> _T:
        return await asyncio.wrap_future(self._submit(self._reading, query))

    async def record(self, table: str) -> Record | None:
        def query() -> Record | None:
            row = self._db.execute("SELECT setup FROM tables WHERE id = ?", [table]).fetchone()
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
            return Record(setup, [Branch(*each) for each in branches])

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
            return BranchLine(zlib.decompress(save), moves, since[-1][2] if since else position)

        return await self._read(query)

    async def interrupted(self) -> list[str]:
        """The tables with moves since their save, and then those at which a bot is to act."""
        query = "SELECT id FROM tables WHERE unsaved OR bot_to_act ORDER BY unsaved DESC"
        return await self._read(lambda: [name for (name,) in self._db.execute(query)])

    async def write(self, table: str, entry: TableChange) -> None:
        setup, branch, line, now = entry.setup, entry.branch, entry.line, time.time()
        seated = msgspec.json.encode(setup).decode()
        work: list[_Statement] = [
            (
                "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
                "setup = excluded.setup, over = excluded.over, bot_to_act = excluded.bot_to_act, "
                "unsaved = excluded.unsaved, changed = excluded.changed",
                (
                    table,
                    setup.game,
                    seated,
                    entry.over,
                    entry.bot_to_act,
                    len(line.moves),
                    now,
                    now,
                ),
            )
        ]
        if entry.begins:
            row: Sequence[Any] = table, branch.number, branch.parent, branch.cause, branch.rules
            work.append(("INSERT INTO branches VALUES (?, ?, ?, ?, ?, 0)", row))
            for user in {seat.user for seat in setup.seats if seat.user}:
                work.append(("INSERT OR IGNORE INTO users VALUES (?, ?)", (user, table)))
        for number, aside in entry.aside.items():
            row = aside, table, number
            work.append(("UPDATE branches SET aside = ? WHERE id = ? AND branch = ?", row))
        for at, (seat, action) in enumerate(entry.moves):
            position = line.position if at == len(entry.moves) - 1 else None
            by_person = at < entry.by_person
            row = table, branch.number, branch.moves + at, seat, action, by_person, position
            work.append(("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?)", row))
        if not line.moves:
            saved = branch.moves + len(entry.moves)
            row = table, branch.number, saved, line.position, zlib.compress(line.save, 1)
            work.append(("REPLACE INTO saves VALUES (?, ?, ?, ?, ?)", row))
        await self._commit(work)

    async def delete(self, table: str) -> None:
        names = "tables", "users", "branches", "saves", "moves"
        await self._commit([(f"DELETE FROM {name} WHERE id = ?", [table]) for name in names])

    async def _commit(self, work: list[_Statement]) -> None:
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        self._queue.append((work, done))
        self._submit(self._flush)
        await asyncio.wrap_future(done)

    def _flush(self) -> None:
        batch = [self._queue.popleft() for _ in range(len(self._queue))]
        if not batch:
            return
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                for work, _ in batch:
                    for statement in work:
                        self._db.execute(*statement)
        except Exception as error:
            for _, done in batch:
                done.set_exception(SaveError(f"cannot write to the store {self.path}: {error}"))
        else:
            self._behind = True
            self._catch_up()
            for _, done in batch:
                done.set_result(None)

    async def catch_up(self) -> None:
        if self._behind:
            await asyncio.wrap_future(self._submit(self._catch_up))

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
                self._db.execute(f"PRAGMA busy_timeout = {BUSY_MS}")

    def close(self) -> None:
        self._thread.shutdown()
        self._catch_up()
        self._files.close()
