"""All of a server's tables: opening them, keeping the busy ones in memory, and closing down."""

import asyncio
import re
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from msgspec.structs import replace

import boardcore as bc
from boardcore.language.text import Text, verbatim
from boardcore.render.lettering import clean
from boardcore.support.files import FilePath
from boardcore.support.messages import quoted
from boardcore.web.bot_seats import wake_bots
from boardcore.web.branches import OtherRules, Reopening, after_edit, after_restart
from boardcore.web.callbacks import Callbacks
from boardcore.web.catalogue import Catalogue, ServedRules
from boardcore.web.guards import Limits, Refusal, no_such_table
from boardcore.web.runner import NeverReturned
from boardcore.web.served_table import STOPPED, ServedTable
from boardcore.web.services import Services, log
from boardcore.web.storage.records import PERSON, Branch, Occupant, Record, Setup

LONGEST_NAME = 30
LONGEST_CLOCK = 30 * 24 * 3600
MOST_IN_MEMORY = 500
_WATCH_SECONDS = 0.3
QUIET_SECONDS = 2.0
"""A table that has been still for this long is saved, so that a kill leaves few that are not."""
_SAVE_SECONDS = 0.05
"""The pause between two such saves, which keeps them from crowding out moves."""
_HUNG_UP_SECONDS = 5
_CALLBACK_SECONDS = 0.5
_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def checked_name(name: str) -> str:
    if not isinstance(name, str) or len(name) > LONGEST_NAME:
        raise bc.LoadError(f"a name is text of up to {LONGEST_NAME} characters, not {quoted(name)}")
    return clean(name).strip()


class Tables:
    services: Services
    """Those of the present run, from `start` on."""

    def __init__(
        self, catalogue: Catalogue, store: FilePath | None, limits: Limits, callbacks: Callbacks
    ) -> None:
        """Nothing is opened until `start`, since a fork may come between."""
        try:
            self._path = None if store is None else Path(store).resolve()
        except (TypeError, ValueError, OSError, RuntimeError) as error:
            raise bc.SaveError(f"cannot open the store {quoted(store)}: {error}") from None
        self.catalogue, self.limits, self._callbacks = catalogue, limits, callbacks
        self.running = self.stopped = False
        # While anything still uses a table, no second copy of it is read from the store.
        self._alive: WeakValueDictionary[str, ServedTable] = WeakValueDictionary()
        self._recent: OrderedDict[str, ServedTable] = OrderedDict()
        self._opening: dict[str, asyncio.Task[ServedTable]] = {}
        self._waiting: dict[str, tuple[ServedRules, str]] = {}
        """By table: the rules that could not open it, and what its visitors are told."""

    def start(self) -> None:
        if not self.running:
            self.services = services = Services(self.catalogue, self._path, self.limits)
            self.running, self.stopped, self._editing = True, False, asyncio.Lock()
            services.spawn(self._resume())
            services.spawn(self._save_quiet_tables(), patient=False)
            services.spawn(self._keep_time(), patient=False)
            if self.catalogue.files:
                services.spawn(self._follow_edits(), patient=False)

    async def _resume(self) -> None:
        """Wake the bots, and save what a kill left unsaved, while its rules are still here."""
        for name, unsaved in await self.services.store.interrupted():
            if unsaved or not self.services.closing:
                with suppress(Refusal):
                    await (await self.table(name)).save()

    async def _save_quiet_tables(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            for name in list(self._alive):
                if self._is_quiet(name):
                    await asyncio.shield(self._alive[name].save())
                    await asyncio.sleep(_SAVE_SECONDS)

    def _is_quiet(self, name: str) -> bool:
        table = self._alive.get(name)
        if table is None or not table.unsaved:
            return False
        return time.monotonic() - table.last_change > QUIET_SECONDS

    async def _keep_time(self) -> None:
        """Ring the clocks that have run out, and notice what other processes do to the store."""
        services = self.services
        services.clocks.update(await services.store.clocks() | services.clocks)
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            now = time.time()
            for name in [name for name, due in services.clocks.items() if due <= now]:
                del services.clocks[name]
                services.spawn(self._ring(name), patient=False)
            await services.store.catch_up()
            with suppress(bc.SaveError):
                for name in await services.store.deleted_among(list(self._alive)):
                    self._forget(name)

    async def _ring(self, name: str) -> None:
        with suppress(Refusal):
            wake_bots(await self.table(name))

    async def _follow_edits(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            await self._apply_edits()

    async def _apply_edits(self) -> None:
        async with self._editing:
            edited, replays = await self.catalogue.edited(self.services.runner), []
            for game in edited:
                log.warning("%s", self.catalogue.problems.get(game, f"reloaded {game}"))
            for table in list(self._alive.values()):
                game = table.now.setup.game
                if table.rules != (rules := self.catalogue.rules(game)):
                    replays.append(table.follow_edit(rules))
                elif game in edited:
                    table.announce()
            await asyncio.gather(*replays)

    async def table(self, name: str) -> ServedTable:
        found = self._alive.get(name)
        if found is None:
            if not _ID.fullmatch(name):
                raise no_such_table()
            if name not in self._opening:
                self._opening[name] = self.services.spawn(self._reopen(name))
                self._opening[name].add_done_callback(lambda _: self._opening.pop(name))
            found = await asyncio.shield(self._opening[name])
        if found.deleted:
            raise no_such_table()
        return self._kept(found)

    async def _reopen(self, name: str) -> ServedTable:
        try:
            if (record := await self.services.store.record(name)) is None:
                raise no_such_table()
            rules = self.catalogue.games.get(record.setup.game)
            if rules is None:
                waits = Text("this table waits until {game} is served again")
                raise Refusal(503, waits.format(game=record.setup.game))
            table = ServedTable(self.services, self._callbacks, name, rules, wake_bots)
            await table.take_up(await self._reopening(name, rules, record.branches), record)
        except Refusal:
            raise
        except bc.BoardcoreError as error:
            log.error("table %s: %s", name, error)
            failed = Text("this table cannot be opened: see the server's log")
            raise Refusal(500, failed) from None
        self._alive[name] = table
        return table

    async def _reopening(self, name: str, rules: ServedRules, branches: list[Branch]) -> Reopening:
        tried, message = self._waiting.get(name, (None, ""))
        if tried == rules:
            raise Refusal(503, message)
        read, own = partial(self.services.store.line, name), branches[-1].rules
        if own != rules.name and own in self.catalogue.served:
            try:
                return await after_edit(rules, branches, read, self.services.runner)
            except bc.BoardcoreError as error:
                log.error("table %s: %s", name, error)
        try:
            return await after_restart(rules, branches, read, self.services.runner)
        except NeverReturned as error:
            message = STOPPED
            log.error("table %s has stopped: %s", name, error)
        except OtherRules as error:
            message = Text(
                "this table waits for the rules that it was played under: {rules}. "
                "Nothing is lost. Serve those once, and it can then go on under later ones",
                rules=verbatim(own),
            )
            log.error("table %s: %s. Under these rules: %s", name, message, error)
        self._waiting[name] = rules, message
        raise Refusal(503, message)

    def _kept(self, table: ServedTable) -> ServedTable:
        self._recent[table.id] = table
        self._recent.move_to_end(table.id)
        if len(self._recent) > MOST_IN_MEMORY:
            self._recent.popitem(last=False)[1].save()
        return table

    def seated(
        self,
        game: bc.Game[Any],
        players: Sequence[str],
        names: Sequence[str | None],
        users: Sequence[str | None],
        clock: float | None,
    ) -> tuple[Setup, list[str | None]]:
        """The seats of a new table, and their tokens."""
        count = game.players
        names, users = names or [None] * count, users or [None] * count
        for what, given in ("seats", players), ("names", names), ("users", users):
            if isinstance(given, str) or len(given) != count:
                raise bc.LoadError(f"{what} needs an entry for each of the {count} seats")
        if clock is not None and not (type(clock) in (int, float) and 1 <= clock <= LONGEST_CLOCK):
            raise bc.LoadError(
                f"a clock has from 1 to {LONGEST_CLOCK:,} seconds, not {quoted(clock)}"
            )
        seats, tokens = [], []
        for number, player in enumerate(players):
            user = users[number]
            if user is not None and not (isinstance(user, str) and user.strip()):
                raise bc.LoadError(f"a user is a name or None, not {quoted(user)}")
            bot = self._bot_of(player)
            token = secrets.token_urlsafe(24) if bot is None and user is None else None
            name = checked_name(names[number] or (user or "")[:LONGEST_NAME])
            seats.append(Occupant(name, bot, token and digest(token), user))
            tokens.append(token)
        return Setup(game.name, tuple(seats), secrets.randbits(53), clock and float(clock)), tokens

    def _bot_of(self, player: str) -> str | None:
        """The name of a served bot, or None for a person."""
        if not isinstance(player, str):
            raise bc.LoadError(f'a seat is "{PERSON}" or a bot\'s name, not {quoted(player)}')
        if player == PERSON:
            return None
        try:
            self.catalogue.bot(player)
        except bc.LoadError as error:
            raise bc.LoadError(f'{error}. A seat for a person is "{PERSON}"') from None
        return player

    async def open(self, setup: Setup, start: Callable[[], bc.Match[Any]], opener: str = "") -> str:
        """Serve a copy of the match that `start` gives, and give the table's id."""
        rules, runner = self.catalogue.rules(setup.game), self.services.runner
        name = secrets.token_urlsafe(12).replace("-", "_")  # A command would take it for a flag.
        table = ServedTable(self.services, self._callbacks, name, rules, wake_bots)
        table.opener = opener or name

        async def add() -> None:
            save = await runner.run(lambda: start().to_json())
            copy = await runner.run(partial(bc.from_json, save, game=rules.game), size=len(save))
            opening = Reopening(copy, Branch(0, None, "opening", rules.name), size=len(save))
            await table.take_up(opening, Record(setup, [], None, time.time()), new=True)
            self._alive[name] = self._kept(table)

        await asyncio.shield(self.services.spawn(add()))
        return name

    async def table_after(self, table: ServedTable) -> str | None:
        """The id of its rematch, if one has been opened and is not deleted."""
        name = table.now.setup.rematch
        return name if name and await self.services.store.has(name) else None

    async def rematch(self, table: ServedTable, opener: str) -> str:
        """The table that follows a finished one. All who ask are given the same."""

        async def change() -> str:
            match, setup = table.now.match, table.now.setup
            if found := await self.table_after(table):
                return found
            name = await self.open(rematch_of(setup), match.game.start, opener)
            await table.commit(start=table.now._replace(setup=replace(setup, rematch=name)))
            return name

        if not table.now.match.over:
            raise Refusal(409, Text("a rematch waits for the end of this match"))
        return await table.alone(change)

    async def delete(self, name: str) -> None:
        """The table is not opened, since it may be damaged, or wait for other rules."""
        if not (_ID.fullmatch(name) and await self.services.store.delete(name)):
            raise no_such_table()
        if name in self._opening:
            await asyncio.wait([self._opening[name]])
        self._forget(name)

    def _forget(self, name: str) -> None:
        if table := self._alive.pop(name, None):
            table.forget()
        for kept in self._recent, self._waiting, self.services.clocks:
            kept.pop(name, None)

    def hang_up(self) -> None:
        """Answer all who wait for a change. If the process goes on after all, they may again."""
        self.services.hung_up_until = time.monotonic() + _HUNG_UP_SECONDS
        for table in list(self._alive.values()):
            table.wake_watchers()

    async def close(self) -> None:
        services = self.services
        services.closing = services.runner.hurried = True
        self.hang_up()
        try:
            await services.finish_tasks()
            for table in list(self._alive.values()):
                table.save()
            await self._callbacks.finish(_CALLBACK_SECONDS)
            await services.finish_tasks()
        finally:
            services.close()
            self.running, self.stopped = False, True
            self._alive.clear()
            self._recent.clear()
            self._waiting.clear()


def rematch_of(setup: Setup) -> Setup:
    """The same people, with the same tokens. Those who had handed their seat to a bot are back."""
    seats = (
        replace(seat, hand=False, bot=None if seat.is_held else seat.bot) for seat in setup.seats
    )
    return replace(setup, seats=tuple(seats), bot_seed=secrets.randbits(53), rematch=None)
