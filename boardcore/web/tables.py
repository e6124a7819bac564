"""All of a server's tables: opening them, keeping the busy ones in memory, and closing down."""

import asyncio
import re
import secrets
import time
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import boardcore as bc
from boardcore.render.lettering import clean
from boardcore.support.files import FilePath
from boardcore.support.messages import quoted
from boardcore.web.branches import OtherRules, Reopening, after_edit, after_restart
from boardcore.web.catalogue import Catalogue, ServedRules
from boardcore.web.guards import Limits, Refusal
from boardcore.web.served_table import ServedTable, log
from boardcore.web.services import Services
from boardcore.web.store import Branch, Occupant, Record, Setup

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


class Tables:
    services: Services
    """Those of the present run, from `start` on."""

    def __init__(self, catalogue: Catalogue, store: FilePath | None, limits: Limits) -> None:
        """Nothing is opened until `start`, since a fork may come between."""
        try:
            self._path = None if store is None else Path(store).resolve()
        except (TypeError, ValueError, OSError, RuntimeError) as error:
            raise bc.SaveError(f"cannot open the store {quoted(store)}: {error}") from None
        self.catalogue, self.limits = catalogue, limits
        self._running = self._stopped = False
        # While anything still uses a table, no second copy of it is read from the store.
        self._alive: WeakValueDictionary[str, ServedTable] = WeakValueDictionary()
        self._recent: OrderedDict[str, ServedTable] = OrderedDict()
        self._opening: dict[str, asyncio.Task[ServedTable]] = {}
        self._waiting: dict[str, tuple[ServedRules, str]] = {}
        """By table: the rules that could not open it, and what its visitors are told."""

    def start(self) -> None:
        if not self._running:
            self.services = services = Services(self.catalogue, self._path, self.limits)
            self._running, self._stopped = True, False
            services.spawn(self._resume())
            services.spawn(self._save_quiet_tables(), patient=False)
            if self.catalogue.files:
                services.spawn(self._follow_edits(), patient=False)

    def ensure_started(self) -> None:
        """An app that mounts the server need not tell it of the start."""
        if self._stopped:
            raise Refusal(503, "the server has stopped")
        self.start()

    async def _resume(self) -> None:
        """Wake the bots, and save what a kill left unsaved, while its rules are still here."""
        for name in await self.services.store.interrupted():
            with suppress(Refusal):
                await (await self.table(name)).save()

    async def _save_quiet_tables(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            for name in list(self._alive):
                if self._is_quiet(name):
                    await asyncio.shield(self.services.spawn(self._alive[name].save()))
                    await asyncio.sleep(_SAVE_SECONDS)
            await self.services.store.catch_up()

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
        edited = self.catalogue.edited()
        for game in edited:
            log.warning("%s", self.catalogue.problems.get(game, f"reloaded {game}"))
        for table in list(self._alive.values()):
            rules = self.catalogue.rules(table.setup.game)
            if table.rules != rules:
                await table.follow_edit(rules)
            elif table.setup.game in edited:
                table.announce()

    async def table(self, name: str) -> ServedTable:
        found = self._alive.get(name)
        if found is None:
            if name not in self._opening:
                self._opening[name] = self.services.spawn(self._reopen(name))
                self._opening[name].add_done_callback(lambda _: self._opening.pop(name))
            found = await asyncio.shield(self._opening[name])
        if found.deleted:
            raise Refusal(404, "there is no such table")
        return self._kept(found)

    async def _record(self, name: str) -> Record:
        if re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) and (
            found := await self.services.store.record(name)
        ):
            return found
        raise Refusal(404, "there is no such table")

    async def _reopen(self, name: str) -> ServedTable:
        try:
            record = await self._record(name)
            rules = self.catalogue.games.get(record.setup.game)
            if rules is None:
                raise Refusal(503, f"this table waits until {record.setup.game} is served again")
            table = ServedTable(self.services, name, record.setup, rules)
            await table.take_up(await self._reopening(name, rules, record.branches))
        except Refusal:
            raise
        except bc.BoardcoreError as error:
            log.error("table %s: %s", name, error)
            raise Refusal(500, "this table cannot be opened: see the server's log") from None
        self._alive[name] = table
        return table

    async def _reopening(self, name: str, rules: ServedRules, branches: list[Branch]) -> Reopening:
        tried, message = self._waiting.get(name, (None, ""))
        if tried == rules:
            raise Refusal(503, message)
        read, own = partial(self.services.store.line, name), branches[-1].rules
        if own != rules.name and own in self.catalogue.served:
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

    def _kept(self, table: ServedTable) -> ServedTable:
        self._recent[table.id] = table
        self._recent.move_to_end(table.id)
        if len(self._recent) > MOST_IN_MEMORY:
            self.services.spawn(self._recent.popitem(last=False)[1].save())
        return table

    async def open(
        self,
        match: bc.Match[Any],
        players: Sequence[str],
        names: Sequence[str | None],
        users: Sequence[str | None],
    ) -> tuple[str, list[str | None]]:
        if self.services.store.count >= self.limits.tables:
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
                self.catalogue.bot(bot)
            token = secrets.token_urlsafe(24) if bot is None and user is None else None
            name = checked_name(names[number] or (user or "")[:LONGEST_NAME])
            name = name or f"{'Player' if bot is None else 'Bot'} {number + 1}"
            seats.append(Occupant(name, bot, token and digest(token), user))
            tokens.append(token)
        setup = Setup(match.game.name, tuple(seats), secrets.randbits(53))
        rules = self.catalogue.rules(setup.game)
        table = ServedTable(self.services, secrets.token_urlsafe(12), setup, rules)
        copy = bc.from_json(match.to_json(), game=rules.game)
        opening = Reopening(copy, Branch(0, None, "opening", rules.name))
        await asyncio.shield(self.services.spawn(self._add(table, opening)))
        return table.id, tokens

    async def _add(self, table: ServedTable, opening: Reopening) -> None:
        self.services.store.count += 1
        try:
            await table.take_up(opening)
        except bc.BoardcoreError:
            self.services.store.count -= 1
            raise
        self._alive[table.id] = self._kept(table)

    async def delete(self, name: str) -> None:
        try:
            table = await self.table(name)
        except Refusal as refusal:
            if refusal.status == 404:
                raise
            await self.services.store.delete(name)  # It waits for other rules, or it is damaged.
        else:
            await table.delete()
        self._recent.pop(name, None)
        self._waiting.pop(name, None)
        self.services.store.count -= 1

    def hang_up(self) -> None:
        """Answer the requests that wait for a change, and start no more bots."""
        self.services.closing = True
        for table in list(self._alive.values()):
            table.announce()

    async def close(self) -> None:
        self.hang_up()
        try:
            await self.services.finish_tasks()
            await asyncio.gather(*[table.save() for table in self._alive.values()])
        finally:
            self.services.workers.close()
            self.services.store.close()
            self._running, self._stopped = False, True
            self._alive.clear()
            self._recent.clear()
            self._waiting.clear()
