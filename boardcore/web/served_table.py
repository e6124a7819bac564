"""One table: a match and its seats. Every change is stored before anybody can see it."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

import boardcore as bc
from boardcore.engine.inspection import event_count
from boardcore.interaction.session import SeatAction, Session
from boardcore.processes.pickling import by_value
from boardcore.render.wording import actions_in_words, voice_of
from boardcore.web import jobs
from boardcore.web.branches import Reopening, after_edit, position_digest
from boardcore.web.catalogue import ServedRules
from boardcore.web.guards import Refusal
from boardcore.web.services import Services
from boardcore.web.store import Branch, BranchLine, Setup, TableChange
from boardcore.web.workers import JobFailed, JobLost

log = logging.getLogger("boardcore.web")

MOVES_PER_SAVE = 64
"""A save takes milliseconds to write, so a busy table writes one only after this many moves."""
_RETRY_SECONDS = 5
_BEAT_SECONDS = 0.05
"""A bot whose choices are secret answers on a beat, which hides small differences in its work."""


class ServedTable:
    match: bc.Match[Any]
    """Replaced by each change, and never played on."""
    _branch: Branch
    _packed: jobs.PackedMatch

    def __init__(self, services: Services, name: str, setup: Setup, rules: ServedRules) -> None:
        """It has no match until `take_up` gives it one."""
        self.services, self.id, self.setup = services, name, setup
        self.rules = rules
        """The latest rules that it has tried. If they cannot open it, it plays by earlier ones."""
        self.last_change = time.monotonic()
        self.notice = ""
        """What everyone at the table should be told of a fault or an edit."""
        self.sent: dict[Any, Any] = {}
        """What each viewer was last sent; see `report`."""
        self.watchers: Counter[int | None] = Counter()
        self.changed = asyncio.Event()
        self.deleted = False
        self._lock = asyncio.Lock()
        self._thinking: set[int] = set()
        self._hints: dict[int, tuple[object, asyncio.Task[Any]]] = {}
        self._sighted: bc.Match[Any] | None = None
        self._sights: dict[int | None, tuple[bc.View[Any], int]] = {}

    @property
    def unsaved(self) -> bool:
        """Whether moves were stored after the latest save."""
        return bool(self._packed.moves)

    async def take_up(self, found: Reopening) -> None:
        """Go on from a match that was opened or replayed. A new branch is stored first."""
        if found.line is None:
            await self._commit(found.match, branch=found.branch, aside=found.aside)
        else:
            self.match, self._branch = found.match, found.branch
            game = by_value(found.match.game)
            self._packed = jobs.PackedMatch(game, found.line.save, found.line.moves)
        self.notice = ""
        if found.lost:
            self.notice = "The rules have changed, and the match has gone back to fit them."
            if isinstance(found.fault, bc.RulesError):
                self.notice += " They failed on the next move: see the server's log."
            message = "table %s: its last %s actions are set aside: %s"
            log.warning(message, self.id, found.lost, found.fault)
        self.sent.clear()
        self.announce()

    def sight(self, seat: int | None) -> tuple[bc.View[Any], int]:
        """All that a seat knows of the match. Others' sealed actions leave it as it is."""
        if self._sighted is not self.match:
            self._sighted, self._sights = self.match, {}
        if seat not in self._sights:
            self._sights[seat] = self.match.view(seat), event_count(self.match, seat)
        return self._sights[seat]

    def session(self, match: bc.Match[Any] | None = None, setup: Setup | None = None) -> Session:
        """One round this table, or round a match or seats that it is about to have."""
        setup = setup or self.setup
        bots = [number for number, seat in enumerate(setup.seats) if seat.bot]
        passers = [number for number, seat in enumerate(setup.seats) if seat.passes_windows]
        return Session(match or self.match, bots, passers, setup.bot_seed)

    async def _alone(self, change: Callable[[], Awaitable[None]]) -> None:
        """One change at a time, and each to its end, whatever becomes of the request."""

        async def run() -> None:
            async with self._lock:
                if self.deleted:
                    raise Refusal(404, "there is no such table")
                await change()

        await asyncio.shield(self.services.spawn(run()))

    async def _commit(
        self,
        match: bc.Match[Any],
        played: Sequence[SeatAction] = (),
        *,
        by_person: int = 0,
        setup: Setup | None = None,
        branch: Branch | None = None,
        aside: Mapping[int, bool] | None = None,
        save: bool = False,
    ) -> None:
        """Store a match and show it. `played` led to it, or else it begins a new `branch`.

        Any windows that are now passed for their seats are stored with it.
        """
        setup = setup or self.setup
        session = self.session(match, setup)
        moves = [(seat, str(action)) for seat, action in (*played, *session.answer_for_people())]
        match = session.match
        if branch is None:
            packed = self._packed._replace(moves=[*self._packed.moves, *moves])
            if save or match.over or len(packed.moves) > MOVES_PER_SAVE:
                packed = packed._replace(save=match.to_json(), moves=[])
        else:
            packed = jobs.PackedMatch(by_value(match.game), match.to_json(), [])
        entry = TableChange(
            setup=setup,
            branch=branch or self._branch,
            begins=branch is not None,
            moves=moves,
            by_person=by_person,
            line=BranchLine(packed.save, packed.moves, position_digest(match)),
            over=match.over,
            bot_to_act=any(setup.seats[seat].bot for seat in match.to_act),
            aside=aside or {},
        )
        await self.services.store.write(self.id, entry)
        self.match, self.setup, self._packed = match, setup, packed
        self._branch = entry.branch._replace(moves=entry.branch.moves + len(moves))
        self.last_change = time.monotonic()
        self.announce()

    def _wake_watchers(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def announce(self) -> None:
        """Wake whoever is watching, and the bots that are to act."""
        self._wake_watchers()
        for seat in self.match.to_act:
            if (
                self.setup.seats[seat].bot
                and seat not in self._thinking
                and not self.services.closing
            ):
                self._thinking.add(seat)
                self.services.spawn(self._play_bot(seat), patient=False)

    async def save(self) -> None:
        """Write a save after the stored moves. Unlike them, it opens under any later rules."""
        async with self._lock:
            if self.unsaved and not self.deleted:
                try:
                    await self._commit(self.match, save=True)
                except bc.BoardcoreError as error:
                    log.error("table %s: %s", self.id, error)
                    self.last_change = time.monotonic()

    async def play(self, seat: int, step: int, texts: Sequence[str]) -> None:
        """Play all of the actions, or none."""

        async def change() -> None:
            self._check_turn(seat, step)
            session = self.session()
            played = session.play(seat, list(map(self.match.game.parse_action, texts)))
            self.notice = ""
            await self._commit(session.match, played, by_person=len(texts))

        await self._alone(change)

    def _check_turn(self, seat: int, step: int) -> None:
        if self.setup.seats[seat].bot:
            raise Refusal(409, "a bot is playing this seat: take it back first")
        if step != (now := self.match.view(seat).step):
            raise Refusal(409, f"this is stale or repeated: seat {seat} is at step {now}")

    async def undo(self, seat: int, step: int) -> None:
        async def change() -> None:
            self._check_turn(seat, step)
            session, last = self.session(), self._branch
            session.undo([seat])
            branch = Branch(last.number + 1, last.number, "undo", last.rules)
            await self._commit(session.match, branch=branch)

        await self._alone(change)

    async def reseat(self, seat: int, changes: dict[str, Any]) -> None:
        async def change() -> None:
            seats = list(self.setup.seats)
            seats[seat] = replace(seats[seat], **changes)
            await self._commit(self.match, setup=replace(self.setup, seats=tuple(seats)))

        await self._alone(change)

    async def follow_edit(self, rules: ServedRules) -> None:
        """Replay the match on a new branch, under edited rules."""

        async def change() -> None:
            if self.unsaved:
                await self._commit(self.match, save=True)
            store = self.services.store
            record = await store.record(self.id)
            if record and self._branch.rules != rules.name:
                read = partial(store.line, self.id)
                await self.take_up(await after_edit(rules, record.branches, read))

        self.rules, self.notice = rules, ""
        try:
            await self._alone(change)
        except Refusal:  # The table is gone.
            return
        except bc.BoardcoreError as error:
            log.error("table %s: %s", self.id, error)
            self.notice = "The edited rules cannot open this match: see the server's log."
        self._wake_watchers()

    async def delete(self) -> None:
        async with self._lock:
            await self.services.store.delete(self.id)
            self.deleted = True
            self.changed.set()

    async def hints(self, seat: int) -> list[dict[str, Any]]:
        if seat not in self.match.to_act:
            raise Refusal(409, f"it is not seat {seat}'s turn")
        sight, task = self._hints.get(seat, (None, None))
        if task and not task.done() and sight != self.sight(seat):
            raise Refusal(429, "the last hint is still being worked out", {"Retry-After": "1"})
        if task is None or sight != self.sight(seat):
            workers = self.services.workers
            job = workers.run(jobs.hints, self._packed, seat, self.setup.bot_seed, workers.seconds)
            task = self.services.spawn(job, patient=False)
            self._hints[seat] = self.sight(seat), task
        found: list[dict[str, Any]] = await asyncio.shield(task)
        game = self.match.game
        voice = voice_of(game, names=[each.name for each in self.setup.seats])
        return [hint | {"label": actions_in_words(game, hint["actions"], voice)} for hint in found]

    async def replay_page(self) -> str:
        names = tuple(each.name for each in self.setup.seats)
        return await self.services.workers.run(jobs.replay_page, self._packed, names)

    async def _play_bot(self, seat: int) -> None:
        try:
            while seat in self.match.to_act and self.setup.seats[seat].bot and not self.deleted:
                try:
                    await self._bot_move(seat)
                except bc.SaveError as error:
                    log.error("table %s: %s", self.id, error)
                    await asyncio.sleep(_RETRY_SECONDS)
        except bc.RulesError as error:
            log.error("table %s: %s", self.id, error)
            self.notice = "The game's rules failed on a bot's move: see the server's log."
            self._wake_watchers()
        except bc.LoadError as error:
            log.error("table %s: %s", self.id, error)
            self.notice = f"The bot {self.setup.seats[seat].bot} is not served, so its seat waits."
            self._wake_watchers()
        finally:
            self._thinking.discard(seat)

    async def _bot_move(self, seat: int) -> None:
        def situation() -> object:
            return self.match.game, self.setup.seats[seat].bot, self.sight(seat)

        before, bot, notice = situation(), self.setup.seats[seat], ""
        try:
            texts = await self._think(seat, by_value(self.services.catalogue.bot(bot.bot or "")))
        except JobFailed as error:
            log.error("table %s: the bot %s failed: %s", self.id, bot.bot, error)
            texts, notice = [], f"The bot {bot.bot} failed or was late, and moved at random."

        async def change() -> None:
            if situation() == before and seat in self.match.to_act:
                session, actions = self.session(), list(map(self.match.game.parse_action, texts))
                played = session.play(seat, actions or [bc.Rng().choice(self.match.actions(seat))])
                self.notice = notice or self.notice
                await self._commit(session.match, played)

        with suppress(Refusal):  # the table is gone
            await self._alone(change)

    async def _think(self, seat: int, spec: bytes) -> list[str]:
        """The bot's actions, after a time that does not tell its rivals what it holds."""
        watched = any(each.token or each.user for each in self.setup.seats)
        job = jobs.bot_move, self._packed, spec, seat, self.setup.bot_seed, watched
        began = time.monotonic()
        try:
            texts, secret = await self.services.workers.run(*job)
        except JobLost:
            # A service manager that stops the server may well stop its workers first.
            await asyncio.sleep(1)
            if self.services.closing:
                raise asyncio.CancelledError from None
            texts, secret = await self.services.workers.run(*job)
        if secret:
            await asyncio.sleep((began - time.monotonic()) % _BEAT_SECONDS)
        return texts
