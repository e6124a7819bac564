"""One table: a match and its seats. Every change is stored before anybody can see it."""

import asyncio
import time
import zlib
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

import boardcore as bc
from boardcore.engine.inspection import step_of
from boardcore.interaction.session import SeatAction, Session
from boardcore.language.text import Text
from boardcore.processes.pickling import by_value
from boardcore.web.branches import Reopening, after_edit, position_digest
from boardcore.web.callbacks import Callbacks
from boardcore.web.catalogue import ServedRules
from boardcore.web.guards import Refusal, no_such_table
from boardcore.web.jobs import PackedMatch
from boardcore.web.position import TablePosition
from boardcore.web.runner import NeverReturned
from boardcore.web.services import Services, log
from boardcore.web.storage.records import Branch, Occupant, Record, TableChange
from boardcore.web.workers import Pace

_T = TypeVar("_T")
Act = Callable[[Session], Sequence[SeatAction]]

MOVES_PER_SAVE = 64
"""A save takes milliseconds to write, so a busy table writes one only after this many moves."""
_SAVED_BYTES_PER_MOVE = 4000
"""A very long match waits for more, so that saving costs each move no more than in a short one."""
_GRACE_SECONDS = 30
"""What a clock has left, at least, when the server starts."""

STOPPED = Text(
    "This table has stopped, since the game's code did not return: see the server's log."
)


class ServedTable:
    now: TablePosition
    """Replaced by each change, from `take_up` on."""

    def __init__(
        self,
        services: Services,
        callbacks: Callbacks,
        name: str,
        rules: ServedRules,
        wake_bots: Callable[["ServedTable"], None],
    ) -> None:
        self.services, self.id = services, name
        self.rules = rules
        """The latest rules that it has tried. If they cannot open it, it plays by earlier ones."""
        self.opener = name
        """Whose share of the workers it uses: the address that opened it, if that is known."""
        self.paces: dict[object, Pace] = {}
        self.last_change = time.monotonic()
        self.reports: dict[Any, Any] = {}
        """What was last drawn for each kind of viewer; see `report`."""
        self.hints: dict[int, tuple[TablePosition, asyncio.Task[Any]]] = {}
        self.thinking: set[int] = set()
        self.deleted = False
        self._callbacks, self._wake_bots = callbacks, wake_bots
        self._watchers: list[tuple[int | None, asyncio.Event]] = []
        self._lock = asyncio.Lock()
        self._saving: asyncio.Task[None] | None = None

    def pace(self, kind: object) -> Pace:
        return self.paces.setdefault(kind, Pace(self.opener))

    async def run(self, work: Callable[[], _T]) -> _T:
        """All of the game's code is called through this."""
        if self.now.stopped:
            raise Refusal(503, STOPPED)
        try:
            return await self.services.runner.run(work, self.id, len(self.now.packed.save))
        except NeverReturned as error:
            self._stop(error)
            raise Refusal(503, STOPPED) from None

    def _stop(self, error: NeverReturned) -> None:
        if not self.now.stopped:
            log.error("table %s has stopped: %s", self.id, error)
            self.now = self.now._replace(stopped=True)
            self.announce()

    def tell(self, notice: str) -> None:
        self.now = self.now._replace(notice=notice)
        self.wake_watchers()

    @contextmanager
    def watched(self, seat: int | None, changed: asyncio.Event) -> Iterator[None]:
        """Meanwhile, the event is set whenever anything may have changed."""
        if sum(own == seat for own, _ in self._watchers) >= (most := self.services.limits.watchers):
            raise Refusal(429, Text("too many are watching: the limit is {limit}", limit=most))
        self._watchers.append((seat, changed))
        try:
            yield
        finally:
            self._watchers.remove((seat, changed))

    def wake_watchers(self) -> None:
        for _, changed in self._watchers:
            changed.set()

    def announce(self) -> None:
        """Wake whoever is watching, and the bots that are to act, and set the clock."""
        self.wake_watchers()
        if self.now.due is None or self.deleted:
            self.services.clocks.pop(self.id, None)
        else:
            self.services.clocks[self.id] = self.now.due
        self._wake_bots(self)

    def forget(self) -> None:
        """It is no longer in the store."""
        self.deleted = True
        self.announce()

    async def take_up(self, found: Reopening, record: Record, *, new: bool = False) -> None:
        """Go on from a match that was opened or replayed. A new branch is stored first."""
        setup, line, due, notice = record.setup, found.line, record.due, ""
        if due is not None and setup.clock is not None:
            due = max(due, self.services.started + min(setup.clock, _GRACE_SECONDS))
        if found.lost:
            notice = Text("The rules have changed, and the match has gone back to fit them.")
            if isinstance(found.fault, bc.RulesError):
                failed = Text("They failed on the next move: see the server's log.")
                notice = Text(" ").join([notice, failed])
            message = "table %s: its last %s actions are set aside: %s"
            log.warning(message, self.id, found.lost, found.fault)
        game = await self.services.runner.run(partial(by_value, found.match.game))
        packed = PackedMatch(game, line.save, line.moves) if line else PackedMatch(game, b"", [])
        start = TablePosition(
            found.match, setup, found.branch, packed, line and line.position, due, record.changed
        )
        if line is not None:
            self.now = start
            self.announce()
            return
        begin = partial(_outcome, self.id, start, None, begins=True, aside=found.aside)
        later, change, played = await self.services.runner.run(begin, size=found.size)
        if not new:
            await self._write(change)
        elif not await self.services.store.add(change, most := self.services.limits.tables):
            full = Text("the server is full: its limit is {limit} tables", limit=f"{most:,}")
            raise Refusal(429, full)
        self._show(None if new else start, later._replace(notice=notice), played)

    async def alone(self, change: Callable[[], Awaitable[_T]]) -> _T:
        """One change at a time, and each to its end, whatever becomes of the request."""

        async def run() -> _T:
            async with self._lock:
                if self.deleted:
                    raise no_such_table()
                return await change()

        return await asyncio.shield(self.services.spawn(run()))

    async def commit(
        self,
        act: Act | None = None,
        *,
        start: TablePosition | None = None,
        by_person: int = 0,
        begins: bool = False,
        notice: str | None = None,
    ) -> None:
        """Within `alone`: act on the table, or on `start` in its place; store that, and show it."""
        before = self.now
        work = partial(_outcome, self.id, start or before, act, by_person=by_person, begins=begins)
        later, change, played = await self.run(work)
        await self._write(change._replace(reseated=later.setup is not before.setup))
        notice = self.now.notice if notice is None else notice
        self._show(before, later._replace(notice=notice, stopped=self.now.stopped), played)

    async def _write(self, change: TableChange) -> None:
        if not await self.services.store.write(change):
            self.deleted = True
            self.wake_watchers()
            raise no_such_table()

    def _show(
        self, before: TablePosition | None, later: TablePosition, played: Sequence[SeatAction]
    ) -> None:
        self.now, self.last_change = later, time.monotonic()
        self.announce()
        waited_for = before.people_to_act() if before else ()
        turns = [seat for seat in later.people_to_act() if seat not in waited_for]
        was_over = before is not None and before.match.over
        self._callbacks.tell(later.row(self.id), played, turns, later.match.over and not was_over)
        most = max(MOVES_PER_SAVE, len(later.packed.save) // _SAVED_BYTES_PER_MOVE)
        if len(later.packed.moves) >= most:
            self.save()

    @property
    def unsaved(self) -> bool:
        """Whether moves were stored after the latest save, and a save can be made."""
        return bool(self.now.packed.moves) and not (self.deleted or self.now.stopped)

    def save(self) -> asyncio.Task[None]:
        """Write a save after the stored moves. Unlike them, it opens under any later rules."""
        if self._saving is None or self._saving.done():
            self._saving = self.services.spawn(self._save())
        return self._saving

    async def _save(self) -> None:
        try:
            if self.unsaved:
                await self._save_now()
        except NeverReturned as error:
            self._stop(error)
        except bc.BoardcoreError as error:
            log.error("table %s: %s", self.id, error)
            self.last_change = time.monotonic()

    async def _save_now(self) -> None:
        """Play goes on while the save is made, which for a long match takes a while."""
        then = self.now
        work = partial(_saved, then.match)
        save, compressed = await self.services.runner.run(work, size=len(then.packed.save))
        async with self._lock:
            if self.now.packed.save is then.packed.save:  # Otherwise a later one has been made.
                since = self.now.packed.moves[len(then.packed.moves) :]
                store = self.services.store
                await store.write_save(self.id, then.branch, then.digest, compressed, len(since))
                self.now = self.now._replace(packed=then.packed._replace(save=save, moves=since))

    async def play(self, seat: int, step: int, texts: Sequence[str], keep_hand: bool) -> None:
        """Play all of the actions, or none."""

        def act(session: Session) -> Sequence[SeatAction]:
            actions = list(map(session.match.game.parse_action, texts))
            return session.play(seat, actions, keep_hand=keep_hand)

        async def change() -> None:
            self._check_turn(seat, step)
            await self.commit(act, by_person=len(texts), notice="")

        await self.alone(change)

    def _check_turn(self, seat: int, step: int) -> None:
        if self.now.setup.seats[seat].bot:
            raise Refusal(409, Text("a bot is playing this seat: take it back first"))
        if step != (now := step_of(self.now.match, seat)):
            raise Refusal(409, f"this is stale or repeated: seat {seat} is at step {now}")

    async def undo(self, seat: int, step: int) -> None:
        def act(session: Session) -> Sequence[SeatAction]:
            session.undo([seat])
            return []

        async def change() -> None:
            self._check_turn(seat, step)
            last = self.now.branch
            branch = Branch(last.number + 1, last.number, "undo", last.rules)
            await self.commit(act, start=self.now._replace(branch=branch), begins=True)

        await self.alone(change)

    async def reseat(self, seat: int, changes: Mapping[str, Any]) -> None:
        async def change() -> None:
            setup = self.now.setup
            seats: list[Occupant] = list(setup.seats)
            if seats[seat].left:
                raise Refusal(403, Text("you have left this seat"))
            seats[seat] = replace(seats[seat], **changes)
            if seats[seat] != setup.seats[seat]:
                await self.commit(start=self.now._replace(setup=replace(setup, seats=tuple(seats))))

        await self.alone(change)

    async def follow_edit(self, rules: ServedRules) -> None:
        """Replay the match on a new branch, under edited rules."""

        async def change() -> None:
            store, runner = self.services.store, self.services.runner
            record = await store.record(self.id)
            if record and self.now.branch.rules != rules.name:
                found = await after_edit(
                    rules, record.branches, partial(store.line, self.id), runner
                )
                await self.take_up(found, record)

        self.rules = rules
        await asyncio.shield(self.save())
        self.now = self.now._replace(notice="")
        try:
            await self.alone(change)
        except Refusal:  # The table is gone.
            return
        except bc.BoardcoreError as error:
            log.error("table %s: %s", self.id, error)
            self.tell(Text("The edited rules cannot open this match: see the server's log."))
        self.wake_watchers()


def _outcome(
    table: str,
    start: TablePosition,
    act: Act | None,
    *,
    by_person: int = 0,
    begins: bool = False,
    aside: Mapping[int, bool] | None = None,
) -> tuple[TablePosition, TableChange, Sequence[SeatAction]]:
    """Where acting leads, with the answers that are made for people, and what to store of it."""
    session = start.session()
    played = (act(session) if act else ()) or session.answer_for_people()
    if not (played or begins):
        session.match = start.match  # The very same, so that nothing is drawn again.
    moves = [(seat, str(action)) for seat, action in played]
    later, compressed = start.after(session, time.time()), None
    if begins or (played and later.match.over):
        save, compressed = _saved(later.match)
        packed = start.packed._replace(save=save, moves=[])
    else:
        packed = start.packed._replace(moves=[*start.packed.moves, *moves])
    later = later._replace(
        branch=start.branch._replace(moves=start.branch.moves + len(moves)),
        packed=packed,
        digest=position_digest(later.match),
    )
    change = TableChange(
        row=later.row(table),
        reseated=begins,
        begins=begins,
        due=later.due,
        branch=start.branch,
        moves=moves,
        by_person=by_person,
        position=later.digest,
        unsaved=len(packed.moves),
        save=compressed,
        aside=aside or {},
    )
    return later, change, played


def _saved(match: bc.Match[Any]) -> tuple[bytes, bytes]:
    save = match.to_json()
    return save, zlib.compress(save, 1)
