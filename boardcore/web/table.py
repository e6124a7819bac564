"""One table: a match and its seats. Every change is stored before anybody can see it."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

import boardcore as bc
from boardcore.engine.internal import event_count, is_window
from boardcore.interaction.undo import taken_back
from boardcore.processes.pickling import by_value
from boardcore.web import jobs
from boardcore.web.guards import Refusal
from boardcore.web.store import Move, Record, Setup
from boardcore.web.workers import Failed

if TYPE_CHECKING:
    from boardcore.web.hall import Hall

log = logging.getLogger("boardcore.web")

MOVES_PER_SAVE = 64
"""A save takes milliseconds to write, so the moves between two are stored as rows."""
_MOST_PASSES = 1000
_RETRY_SECONDS = 5


class Table:
    match: bc.Match[Any]
    """Replaced by each change, and never played on."""

    def __init__(self, hall: "Hall", name: str, record: Record) -> None:
        self.hall, self.id, self.setup = hall, name, record.setup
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
        self._open(record)

    def _open(self, record: Record) -> None:
        self.match, lost = self.hall.shelf.reopen(self.setup.game, record.save, record.moves)
        self._position = jobs.Position(by_value(self.match.game), self.match.to_json(), [])
        self._stored = False  # whether the store has this very save
        self.notice = "The rules have changed, and the match has gone back to fit them." * bool(
            lost
        )
        if lost:
            log.warning("table %s: the rules no longer allow its last %s actions", self.id, lost)

    def sight(self, seat: int | None) -> tuple[bc.View[Any], int]:
        """All that a seat knows of the match. Others' sealed actions leave it as it is."""
        if self._sighted is not self.match:
            self._sighted, self._sights = self.match, {}
        if seat not in self._sights:
            self._sights[seat] = self.match.view(seat), event_count(self.match, seat)
        return self._sights[seat]

    async def _alone(self, change: Callable[[], Awaitable[None]]) -> None:
        """One change at a time, and each to its end, whatever becomes of the request."""

        async def run() -> None:
            async with self._lock:
                if self.deleted:
                    raise Refusal(404, "there is no such table")
                await change()

        await asyncio.shield(self.hall.spawn(run()))

    async def _commit(
        self, match: bc.Match[Any], moves: list[Move] | None, setup: Setup | None = None
    ) -> None:
        """Store a new match and show it. `moves` led to it from the present one, if any did."""
        setup, position = setup or self.setup, self._position
        passes = _pass_windows(match, setup)
        known: int | None = len(position.moves)
        position = position._replace(moves=[*position.moves, *(moves or ()), *passes])
        if moves is None or not self._stored or match.over or position.moves[MOVES_PER_SAVE:]:
            position, known = position._replace(save=match.to_json(), moves=[]), None
        record = Record(setup, position.save, position.moves)
        due = any(setup.seats[seat].bot for seat in match.to_act)
        await self.hall.store.write(self.id, record, known, due)
        self.match, self.setup, self._position, self._stored = match, setup, position, True
        self.announce()

    def announce(self) -> None:
        """Wake whoever is watching, and the bots that are to act."""
        self.changed.set()
        self.changed = asyncio.Event()
        for seat in self.match.to_act:
            if self.setup.seats[seat].bot and seat not in self._thinking and not self.hall.closing:
                self._thinking.add(seat)
                self.hall.spawn(self._play_bot(seat), patient=False)

    async def save(self, *, always: bool = False) -> None:
        """Fold the stored moves into the save, which outlives a change of the rules."""
        async with self._lock:
            if (always or self._position.moves) and not self.deleted:
                await self._commit(self.match.clone(), None)

    async def play(self, seat: int, step: int, texts: Sequence[str]) -> None:
        """Play all of the actions, or none."""

        async def change() -> None:
            self._check_turn(seat, step)
            match, moves = self.match.clone(), []
            for text in texts:
                action = match.game.parse_action(text)
                match.play(seat, action)
                moves.append((seat, str(action)))
            self.notice = ""
            await self._commit(match, moves)

        await self._alone(change)

    def _check_turn(self, seat: int, step: int) -> None:
        if self.setup.seats[seat].bot:
            raise Refusal(409, "a bot is playing this seat: take it back first")
        if step != (now := self.match.view(seat).step):
            raise Refusal(409, f"this is stale or repeated: seat {seat} is at step {now}")

    async def undo(self, seat: int, step: int) -> None:
        async def change() -> None:
            self._check_turn(seat, step)
            seats = list(enumerate(self.setup.seats))
            bots = {number for number, each in seats if each.bot}
            passers = {number for number, each in seats if each.passes_windows}
            await self._commit(taken_back(self.match, seat, bots, passers), None)

        await self._alone(change)

    async def reseat(self, seat: int, changes: dict[str, Any]) -> None:
        async def change() -> None:
            seats = list(self.setup.seats)
            seats[seat] = replace(seats[seat], **changes)
            await self._commit(self.match.clone(), [], replace(self.setup, seats=tuple(seats)))

        await self._alone(change)

    async def reload(self) -> None:
        """Replay the match under edited rules. The store keeps every move until play goes on."""
        async with self._lock:
            if record := await self.hall.store.read(self.id):
                try:
                    self._open(record)
                except bc.BoardcoreError as error:
                    log.error("table %s: %s", self.id, error)
                    self.notice = "The edited rules cannot open this match: see the server's log."
                self.sent.clear()
                self.announce()

    async def delete(self) -> None:
        async with self._lock:
            await self.hall.store.delete(self.id)
            self.deleted = True
            self.changed.set()

    async def hints(self, seat: int) -> list[dict[str, Any]]:
        if seat not in self.match.to_act:
            raise Refusal(409, f"it is not seat {seat}'s turn")
        sight, task = self._hints.get(seat, (None, None))
        if task and not task.done() and sight != self.sight(seat):
            raise Refusal(429, "the last hint is still being worked out", {"Retry-After": "1"})
        if task is None or sight != self.sight(seat):
            workers = self.hall.workers
            job = workers.run(
                jobs.hints, self._position, seat, self.setup.bot_seed, workers.seconds
            )
            task = self.hall.spawn(job, patient=False)
            self._hints[seat] = self.sight(seat), task
        found: list[dict[str, Any]] = await asyncio.shield(task)
        return found

    async def replay_page(self) -> str:
        return await self.hall.workers.run(jobs.replay_page, self._position)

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
            self.changed.set()
            self.changed = asyncio.Event()
        finally:
            self._thinking.discard(seat)

    async def _bot_move(self, seat: int) -> None:
        def situation() -> object:
            return self.match.game, self.setup.seats[seat].bot, self.sight(seat)

        before, bot, notice = situation(), self.setup.seats[seat], ""
        try:
            spec = by_value(self.hall.shelf.bot(bot.bot or ""))
            arguments = self._position, spec, seat, self.setup.bot_seed
            texts = await self.hall.workers.run(jobs.bot_move, *arguments)
        except (Failed, bc.LoadError) as error:
            log.error("table %s: the bot %s failed: %s", self.id, bot.bot, error)
            texts, notice = [], f"The bot {bot.bot} failed or was late, and moved at random."

        async def change() -> None:
            if situation() == before and seat in self.match.to_act:
                match = self.match.clone()
                played = texts or [str(bc.Rng().choice(match.actions(seat)))]
                for text in played:
                    match.play(seat, match.game.parse_action(text))
                self.notice = notice or self.notice
                await self._commit(match, [(seat, text) for text in played])

        with suppress(Refusal):  # the table is gone
            await self._alone(change)


def _pass_windows(match: bc.Match[Any], setup: Setup) -> list[Move]:
    """Pass for those who have asked for it, for as long as they are in a `Window`."""
    moves: list[Move] = []
    while len(moves) < _MOST_PASSES and is_window(match):
        willing = [seat for seat in match.to_act if setup.seats[seat].passes_windows]
        able = [s for s in willing if not setup.seats[s].bot and bc.PASS in match.actions(s)]
        if not able:
            break
        match.play(able[0], bc.PASS)
        moves.append((able[0], str(bc.PASS)))
    return moves
