"""All of a server's tables: opening them, keeping the busy ones in memory, and closing down."""

import asyncio
import re
import secrets
import time
from collections import OrderedDict
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import boardcore as bc
from boardcore.render.lettering import clean
from boardcore.support.files import FilePath
from boardcore.support.messages import quoted
from boardcore.web.branches import OtherRules, Reopening, after_edit, after_restart, replayed
from boardcore.web.guards import Limits, Refusal
from boardcore.web.shelf import Rules, Shelf
from boardcore.web.store import Branch, Record, Seat, Setup, Store
from boardcore.web.table import Table, log
from boardcore.web.workers import Workers

_T = TypeVar("_T")

PERSON = "person"
LONGEST_NAME = 30
MOST_IN_MEMORY = 500
_WATCH_SECONDS = 0.3
QUIET_SECONDS = 2.0
"""A table that has been still for this long is saved, so that a kill leaves few that are not."""
_SAVE_SECONDS = 0.05
"""The pause between two such saves, which keeps them from crowding out moves."""


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def checked_name(name: str) -> str:
    if not isinstance(name, str) or len(name) > LONGEST_NAME:
        raise bc.LoadError(f"a name is text of up to {LONGEST_NAME} characters, not {quoted(name)}")
    return clean(name).strip()


class Hall:
    store: Store
    workers: Workers

    def __init__(self, shelf: Shelf, store: FilePath | None, limits: Limits) -> None:
        """Nothing is opened until `start`, since a fork may come between."""
        try:
            self._path = None if store is None else Path(store).resolve()
        except (TypeError, ValueError, OSError, RuntimeError) as error:
            raise bc.SaveError(f"cannot open the store {quoted(store)}: {error}") from None
        self.shelf, self.limits = shelf, limits
        self.closing = self.running = False
        # While anything still uses a table, no second copy of it is read from the store.
        self._alive: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent: OrderedDict[str, Table] = OrderedDict()
        self._opening: dict[str, asyncio.Task[Table]] = {}
        self._waiting: dict[str, tuple[Rules, str]] = {}
        """By table: the rules that could not open it, and what its visitors are told."""
        self._tasks: dict[asyncio.Task[Any], bool] = {}

    def spawn(self, work: Coroutine[Any, Any, _T], *, patient: bool = True) -> asyncio.Task[_T]:
        """Closing waits for a `patient` task, and cancels the others."""
        task = asyncio.create_task(work)
        self._tasks[task] = patient
        task.add_done_callback(self._tasks.pop)
        return task

    def start(self) -> None:
        if not self.running:
            self.store = Store(self._path)
            self.workers = Workers(self.limits.workers, self.limits.bot_seconds)
            self.closing, self.running = False, True
            self.spawn(self._resume())
            self.spawn(self._save_quiet_tables(), patient=False)
            if self.shelf.files:
                self.spawn(self._follow_edits(), patient=False)

    def ensure_started(self) -> None:
        """An app that mounts the server need not tell it of the start."""
        if self.closing and not self.running:
            raise Refusal(503, "the server has stopped")
        self.start()

    async def _resume(self) -> None:
        """Wake the bots, and save what a kill left unsaved, while its rules are still here."""
        for name in await self.store.interrupted():
            with suppress(Refusal):
                await (await self.table(name)).save()

    async def _save_quiet_tables(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            for name in list(self._alive):
                if self._is_quiet(name):
                    await asyncio.shield(self.spawn(self._alive[name].save()))
                    await asyncio.sleep(_SAVE_SECONDS)
            await self.store.catch_up()

    def _is_quiet(self, name: str) -> bool:
        table = self._alive.get(name)
        if table is None or not table.unsaved:
            return False
        return time.monotonic() - table.last_change > QUIET_SECONDS

    async def _follow_edits(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            await self._apply_edits()

    async def _apply_edits(self) -> None:
        edited = self.shelf.edited()
        for game in edited:
            log.warning("%s", self.shelf.problems.get(game, f"reloaded {game}"))
        for table in list(self._alive.values()):
            rules = self.shelf.rules(table.setup.game)
            if table.rules != rules:
                await table.follow_edit(rules)
            elif table.setup.game in edited:
                table.announce()

    async def table(self, name: str) -> Table:
        found = self._alive.get(name)
        if found is None:
            if name not in self._opening:
                self._opening[name] = self.spawn(self._reopen(name))
                self._opening[name].add_done_callback(lambda _: self._opening.pop(name))
            found = await asyncio.shield(self._opening[name])
        if found.deleted:
            raise Refusal(404, "there is no such table")
        return self._kept(found)

    async def _record(self, name: str) -> Record:
        if re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) and (
            found := await self.store.record(name)
        ):
            return found
        raise Refusal(404, "there is no such table")

    async def _reopen(self, name: str) -> Table:
        try:
            record = await self._record(name)
            rules = self.shelf.games.get(record.setup.game)
            if rules is None:
                raise Refusal(503, f"this table waits until {record.setup.game} is served again")
            table = Table(self, name, record.setup, rules)
            await table.take_up(await self._reopening(name, rules, record.branches))
        except Refusal:
            raise
        except bc.BoardcoreError as error:
            log.error("table %s: %s", name, error)
            raise Refusal(500, "this table cannot be opened: see the server's log") from None
        self._alive[name] = table
        return table

    async def _reopening(self, name: str, rules: Rules, branches: list[Branch]) -> Reopening:
        tried, message = self._waiting.get(name, (None, ""))
        if tried == rules:
            raise Refusal(503, message)
        read, own = partial(self.store.line, name), branches[-1].rules
        if own != rules.name and own in self.shelf.served:
            try:
                return await after_edit(rules, branches, read)
            except bc.BoardcoreError as error:
                log.error("table %s: %s", name, error)
        try:
            return await after_restart(rules, branches, read)
        except OtherRules as error:
            message = (
                f"this table waits for the rules that it was played under: {own}. "
                "Nothing is lost. Serve those once, and it can then go on under later ones"
            )
            log.error("table %s: %s. Under these rules: %s", name, message, error)
            self._waiting[name] = rules, message
            raise Refusal(503, message) from None

    def _kept(self, table: Table) -> Table:
        self._recent[table.id] = table
        self._recent.move_to_end(table.id)
        if len(self._recent) > MOST_IN_MEMORY:
            self.spawn(self._recent.popitem(last=False)[1].save())
        return table

    async def open(
        self,
        match: bc.Match[Any],
        players: Sequence[str],
        names: Sequence[str | None],
        users: Sequence[str | None],
    ) -> tuple[str, list[str | None]]:
        if self.store.count >= self.limits.tables:
            raise Refusal(429, f"the server is full: its limit is {self.limits.tables:,} tables")
        count = match.game.players
        names, users = names or [None] * count, users or [None] * count
        for what, given in ("seats", players), ("names", names), ("users", users):
            if isinstance(given, str) or len(given) != count:
                raise bc.LoadError(f"{what} needs an entry for each of the {count} seats")
        seats, tokens = [], []
        for number, player in enumerate(players):
            bot, user = None if player == PERSON else player, users[number]
            if user is not None and not (isinstance(user, str) and user.strip()):
                raise bc.LoadError(f"a user is a name or None, not {quoted(user)}")
            if bot is not None:
                self.shelf.bot(bot)
            token = secrets.token_urlsafe(24) if bot is None and user is None else None
            name = checked_name(names[number] or (user or "")[:LONGEST_NAME])
            name = name or f"{'Player' if bot is None else 'Bot'} {number + 1}"
            seats.append(Seat(name, bot, token and digest(token), user))
            tokens.append(token)
        setup = Setup(match.game.name, tuple(seats), secrets.randbits(53))
        rules = self.shelf.rules(setup.game)
        table = Table(self, secrets.token_urlsafe(12), setup, rules)
        copy = replayed(rules.game, match.to_json(), [])
        opening = Reopening(copy, Branch(0, None, "opening", rules.name))
        await asyncio.shield(self.spawn(self._add(table, opening)))
        return table.id, tokens

    async def _add(self, table: Table, opening: Reopening) -> None:
        self.store.count += 1
        try:
            await table.take_up(opening)
        except bc.BoardcoreError:
            self.store.count -= 1
            raise
        self._alive[table.id] = self._kept(table)

    async def delete(self, name: str) -> None:
        try:
            table = await self.table(name)
        except Refusal as refusal:
            if refusal.status == 404:
                raise
            await self.store.delete(name)  # It waits for other rules, or it is damaged.
        else:
            await table.delete()
        self._recent.pop(name, None)
        self._waiting.pop(name, None)
        self.store.count -= 1

    def hang_up(self) -> None:
        """Answer the requests that wait for a change, and start no more bots."""
        self.closing = True
        for table in list(self._alive.values()):
            table.announce()

    async def close(self) -> None:
        self.hang_up()
        for task, patient in list(self._tasks.items()):
            if not patient:
                task.cancel()
        try:
            while self._tasks:
                await asyncio.wait(self._tasks)
            await asyncio.gather(*[table.save() for table in self._alive.values()])
            await self.workers.close()
        finally:
            self.store.close()
            self.running = False
            self._alive.clear()
            self._recent.clear()
            self._waiting.clear()
