"""Snapshots: a whole table as JSON, and the checks that one must pass to be opened."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from boardcore.engine.flow.frames import Frame, Question, Site, make_frame, make_question
from boardcore.engine.game import Game
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Datum, Event, Moved, Played, Started
from boardcore.engine.moves.result import Result
from boardcore.engine.play.match import Match, from_table
from boardcore.engine.play.table import Table, assemble
from boardcore.engine.rng import Rng
from boardcore.engine.saves import key_order
from boardcore.engine.saves.held_values import HeldReader, HeldWriter, Waiting
from boardcore.engine.saves.text import alike
from boardcore.engine.schema.marks import Public
from boardcore.engine.schema.pools import Zone
from boardcore.errors import BoardcoreError, RulesError, SaveError
from boardcore.support.enums import as_data
from boardcore.support.messages import quoted

S = TypeVar("S")
Count = Annotated[int, Meta(ge=0, le=10**9)]
Place = Annotated[int, Meta(ge=-1, le=10**6)]
"""An index into a zone, or -1 for anywhere in it."""
Viewer = int | None
_WAYS: tuple[Any, ...] = ("top", "all", "picked", None)
_TRIAL_ACTIONS = 2000
_MOST_PLACES = 20_000
_PROBES, _PROBE_ACTIONS = 10, 8


class Running(Struct, omit_defaults=True):
    """A node of the flow that is under way, and the step that it is at; or an effect that waits."""

    node: str
    at: str
    count: Count
    seat: int | None = None
    waiting: tuple[int, ...] = ()
    passed: bool = False
    started: Started | None = None
    data: Datum = None


class Asked(Struct, omit_defaults=True):
    """A question: the flow's own, which names its node, or one that a rule has put.

    With no decision, it is a rule that is next to start or to go on.
    """

    decision: Decision | None = None
    asked: tuple[int, ...] = ()
    waiting: tuple[int, ...] = ()
    node: str | None = None
    answers: tuple[tuple[Action, ...], ...] | None = None
    below: Count = 0
    """How many of the last nodes of `flow` were started after it, and so go first."""
    rules: list[Waiting] = []
    """Those that wait for it, outermost first."""
    seat: int | None = None
    """Whose rules they are."""
    reply: Any = None
    first: bool = False
    """Whether it begins a move."""


class Logged(Struct, omit_defaults=True):
    """An event and who saw it (null is the spectator); for a move, who saw its items."""

    event: Event
    seen_by: tuple[Viewer, ...] | None = None
    way: Literal["top", "all", "picked"] | None = None
    """For a move of hidden items: from where in their zone they came. The rest is for such too."""
    by_chance: bool = False
    joined: bool = False
    """Whether the next move happened at the same time."""
    at: Place = -1
    """Where the first was put; -1 is the top."""
    placed_for: tuple[Viewer, ...] | None = None
    """Who knows that place."""


class Snapshot(Struct, Generic[S]):
    state: S
    flow: list[Running]
    questions: list[Asked]
    result: Result | None
    rng: str
    steps: list[Count]
    face_up: dict[str, tuple[Viewer, ...]]
    knowledge: list[dict[str, Annotated[str, Meta(pattern=r"^[0-9a-f]+\Z")]]] | None
    """For each seat, then the spectator: by zone, a bit for each item that may be there."""
    events: list[Logged]
    key_order: dict[str, list[str]] = {}
    """The keys of each dict in `state` and `result`, by path: JSON tools may sort an object's."""
    places: list[dict[str, list[tuple[Place, Count]]]] = []
    """For each viewer, by zone: where it remembers an item, and that item's bit."""


def without_events(table: Table[Any, Any]) -> dict[str, Any]:
    """A table as plain JSON data, with an empty list of events."""
    table._check_orders()
    layout, known, viewers = table._engine.layout, table._known, (*table.seats, None)
    snapshot = Snapshot(
        state=table.state,
        flow=[_running(frame) for frame in table._stack if isinstance(frame, Frame)],
        questions=questions_of(table),
        result=table._result,
        rng=table.rng.getstate(),
        steps=table._steps(),
        face_up={
            z.name: _named(viewers, known.sees(z)) for z in layout.zones if known.sees(z) != z.seen
        },
        knowledge=[known.dump(viewer) for viewer in range(len(viewers))],
        events=[],
        key_order=key_order.record(table.state, table._result),
        places=[known.dump_places(viewer) for viewer in range(len(viewers))],
    )
    data: dict[str, Any] = as_data(snapshot)
    return data


def to_write(table: Table[Any, Any]) -> dict[str, Any]:
    """The whole of it. Its events are an iterator, since a long match has very many."""
    return without_events(table) | {"events": _events(table)}


def _events(table: Table[Any, Any]) -> Iterator[Logged]:
    viewers = (*table.seats, None)
    everyone = 2 ** len(viewers) - 1
    hidden = {zone.name for zone in table._engine.layout.zones if zone.seen != everyone}
    for event, seen, passage in table._records():
        seen_by = None if seen == everyone else _named(viewers, seen)
        if not isinstance(event, Moved) or hidden.isdisjoint([event.source, event.target]):
            yield Logged(event, seen_by)
        else:
            way, by_chance, joined, at, placed = passage
            placed_for = None if placed == everyone else _named(viewers, placed)
            yield Logged(event, seen_by, _WAYS[way], by_chance, joined, at, placed_for)


@lru_cache(maxsize=1024)
def _named(viewers: tuple[Viewer, ...], seen: int) -> tuple[Viewer, ...]:
    return tuple(viewer for bit, viewer in enumerate(viewers) if seen >> bit & 1)


def questions_of(table: Table[Any, Any]) -> list[Asked]:
    """With all that the waiting rules hold."""
    writer, found = HeldWriter(table._engine, table.state), []
    below = sum(isinstance(entry, Frame) for entry in table._stack)
    for entry in table._stack:
        if isinstance(entry, Frame):
            below -= 1
            continue
        node = entry.site.path if entry.site else None
        asked = Asked(entry.decision, entry.asked, entry.waiting, node, entry.answers, below)
        if entry.rule is not None:
            asked.rules, asked.reply = writer.rules(entry.rule), writer.value(entry.reply)
            asked.seat, asked.first = None if entry.turn < 0 else entry.turn, entry.first
        found.append(asked)
    return found


def _running(frame: Frame) -> Running:
    return Running(
        frame._site.path,
        _at(frame).name if frame.count else "",
        frame.count,
        frame.seat,
        frame.waiting,
        frame.passed,
        frame._started,
        frame.data,
    )


def problems(game: Game[Any], state: Any) -> Iterator[str]:
    """Whatever is impossible about a well-typed state."""
    for pool in game._engine.layout.pools.values():
        if wrong := pool.miscounted(state):
            item, found, wanted = wrong
            yield f"pool {pool.name!r} has {found} of item {quoted(item)}, and should have {wanted}"
            return
    yield from game._engine.schema.faults(state)
    for narrowing in game._narrowings:
        yield from narrowing.faults(state)
    yield from game.validate(state)


def is_false_memory(zone: Zone, items: list[Any], notes: list[tuple[int, int]]) -> bool:
    """Whether a viewer's notes on a zone put an item at a place where it is not."""
    values, truth = zone.pool.items if zone.pool else zone.among or (), dict(enumerate(items))
    return any(truth.pop(at, None) != values[n] for at, n in notes if at >= 0 and n < len(values))


def load(game: Game[Any], data: Any) -> Table[Any, Any]:
    """Open a snapshot, or raise `SaveError` saying which check it fails."""
    try:
        snapshot = game._wire.read(data, Snapshot)
        key_order.restore(snapshot.state, snapshot.result, snapshot.key_order)
        _check_zones(game, snapshot.state)
        for problem in problems(game, snapshot.state):
            raise SaveError(problem)
        table = _Reader(game, snapshot).table()
        play_on_from(table)
    except (BoardcoreError, msgspec.ValidationError) as error:
        reason = str(error)  # it may repeat any text of the save
        if len(reason) > 500 or not reason.isprintable():
            reason = quoted(reason, 500)
        raise SaveError(f"the snapshot is damaged: {reason}") from error
    except Exception as error:  # the game's own validator or rules tripped over it
        raise SaveError(f"the snapshot is damaged: it raised {type(error).__name__}") from error
    return table


def _check_zones(game: Game[Any], state: Any) -> None:
    try:
        game._engine.layout.check_shape(state)
    except RulesError:
        raise SaveError(f"its zones are not those of a {game.players}-player game") from None


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise SaveError(problem)


class _Reader:
    def __init__(self, game: Game[Any], snapshot: Snapshot[Any]) -> None:
        self.game = game
        self.engine = game._engine
        self.snapshot = snapshot
        self.players = game.players
        self.held = HeldReader(game._engine, snapshot.state)

    def table(self) -> Table[Any, Any]:
        snapshot = self.snapshot
        stack = self._stack()
        if snapshot.result is None:
            at_question = len(stack) > 1 and isinstance(stack[-1], Question)
            _require(at_question, "an unfinished match must be at a question")
        else:
            _require(not stack, "a finished match has a question open")
            self._check_result(snapshot.result)
        _require(len(snapshot.steps) == self.players, "it needs a step count for each seat")
        if stack:
            self._check_answers(stack)
        table = self._assemble(stack)
        if stack and table.question is None:  # a migration has left a rule to be started
            table._go_on()
        return table

    def _assemble(self, stack: list[Frame | Question]) -> Table[Any, Any]:
        snapshot, layout = self.snapshot, self.engine.layout
        rng = Rng(0)
        rng.setstate(snapshot.rng)
        records = [self._record(logged) for logged in snapshot.events]
        table = assemble(
            self.engine, snapshot.state, rng, stack, snapshot.steps, records, snapshot.result
        )
        for name, viewers in snapshot.face_up.items():
            table._known.set_sight(layout.named(name, None), self._mask(viewers))
        if snapshot.knowledge is not None:
            _require(len(snapshot.knowledge) == self.players + 1, "its knowledge lacks a viewer")
            for viewer, rows in enumerate(snapshot.knowledge):
                table._known.load(viewer, rows)
        remembered = snapshot.places if snapshot.knowledge is not None else []
        _require(len(remembered) in (0, self.players + 1), "its places lack a viewer")
        most = _MOST_PLACES + sum(len(zone.pool.items) for zone in layout.zones if zone.pool)
        for viewer, places in enumerate(remembered or [{}] * (self.players + 1)):
            _require(sum(map(len, places.values())) <= most, "it has too many places")
            table._known.load_places(viewer, self._mended(places))
        table._note_orders()
        if zone := table._known.contradicted(snapshot.state):
            raise SaveError(f"{zone} holds something that cannot be there")
        return table

    def _mended(self, places: dict[str, list[tuple[int, int]]]) -> dict[str, Any]:
        """Without a false memory of a zone's order, as 1.1 could keep; with each face-up top."""
        kept = dict(places)
        for zone in self.engine.layout.zones:
            if not (pool := zone.pool) or isinstance(zone.mark, Public):
                continue
            items, notes = zone.contents(self.snapshot.state), places.get(zone.name, [])
            if is_false_memory(zone, items, notes):
                notes = []
            if zone.top_shown and items and len(items) - 1 not in dict(notes):
                notes = [*notes, (len(items) - 1, pool.items.index(items[-1]))]
            kept[zone.name] = notes
        return kept

    def _seats(self, seats: Any) -> None:
        _require(all(seat in range(self.players) for seat in seats), "it names a missing seat")

    def _mask(self, viewers: tuple[Viewer, ...] | None) -> int:
        if viewers is None:
            return int(2 ** (self.players + 1) - 1)
        self._seats(viewer for viewer in viewers if viewer is not None)
        return sum({1 << (self.players if viewer is None else viewer) for viewer in viewers})

    def _record(self, logged: Logged) -> tuple[Event, int, Any]:
        event = logged.event
        if isinstance(event, Played):
            self._seats([event.seat])
        if isinstance(event, Moved):
            _require(0 <= event.count <= 10**6, "a move's count is out of range")
        way = -1 if logged.way is None else _WAYS.index(logged.way)
        passage = way, logged.by_chance, logged.joined, logged.at, self._mask(logged.placed_for)
        return event, self._mask(logged.seen_by), passage

    def _site(self, path: str) -> Site:
        site = self.engine.program.site(path)
        if site is None:
            raise SaveError(f"the flow has no step {quoted(path)}")
        return site

    def _stack(self) -> list[Frame | Question]:
        frames, questions = list(map(self._frame, self.snapshot.flow)), self.snapshot.questions
        places = [len(frames) - asked.below for asked in questions]
        _require(places == sorted(places) and min(places, default=1) > 0, "a question is misplaced")
        entries: list[tuple[float, Frame | Question]] = list(enumerate(frames))
        for place, asked in zip(places, questions, strict=True):
            entries.append((place - 0.5, self._question(asked, asked is questions[-1])))
        stack = [entry for _, entry in sorted(entries, key=lambda pair: pair[0])]
        _require(not frames or frames[0]._site is self.engine.program.root, "the flow has no root")
        _require(not frames or frames[0].count, "the flow has not begun")
        for outer, inner in pairwise(stack):
            site = inner._site if isinstance(inner, Frame) else inner.site
            if site is None or (isinstance(inner, Frame) and self._is_queued(site)):
                continue  # a rule may put these anywhere
            placed = isinstance(outer, Frame) and outer.count and site is _at(outer)
            if isinstance(inner, Question):
                _require(placed, "a question is misplaced")
            else:
                _require(placed, f"{site.path} is out of its place")
                assert isinstance(outer, Frame)
                _require(site.sets_seat or inner.seat == outer.seat, "two nodes differ in seat")
        return stack

    def _is_queued(self, site: Site) -> bool:
        return site.path[:2] == "@@" or self.engine.program.effects.get(site.name) is site

    def _frame(self, running: Running) -> Frame:
        site = self._site(running.node)
        names = [child.name for child in site.children]
        waits = running.count == 0 and self._is_queued(site)
        _require(waits or running.at in names, f"{site.path} has no step {quoted(running.at)}")
        _require(waits or running.count > 0, f"{site.path} has not begun")
        _require(waits or not site.fleeting, f"{site.path} cannot be under way")
        self._seats([*running.waiting, *({running.seat} - {None})])
        needs_seat = site.sets_seat or (site.effect and self._is_queued(site))
        _require(running.seat is not None or not needs_seat, f"{site.path} needs a seat")
        started = running.started and (running.started.effect, running.started.seat)
        expected = (site.step.name, running.seat) if site.effect else None
        _require(started == expected, f"{site.path} has another effect's data")
        child = 0 if waits else names.index(running.at)
        frame = make_frame(
            site, child, running.count, running.seat, running.waiting, running.passed
        )
        frame._started, frame.data = running.started, running.data
        return frame

    def _question(self, asked: Asked, is_open: bool) -> Question:
        rule, reply = self.held.rules(asked.rules), self.held.value(asked.reply)
        self._seats({asked.seat} - {None})
        waiter = rule, reply, asked.seat, asked.first
        point = rule.chain()[-1].point if rule else None
        _require(rule is None or asked.node is None, "a rule waits for a question of the flow")
        if asked.decision is None:
            _require(rule, "a question has neither a decision nor a rule")
            return make_question(None, None, None, (), (), None, *waiter)
        cls, questions = type(asked.decision), self.engine.program.questions
        if hasattr(cls, "_worded"):
            _require(point and type(point.decision) is cls, "no rule waits for its question")
        elif point:
            _require(point.stop and (point.stop.eager or point.sees_first), "a rule asks otherwise")
        site = None if asked.node is None else self._site(asked.node)
        if site is not None:
            _require(site.step == asked.decision, f"{site.path} does not ask that")
        together = site.kind_name == "all" if site else bool(point and point.asks_all)
        asking = questions.without_free(cls, "") if together else questions.askings[cls]
        self._seats(asked.asked)
        _require(len(set(asked.asked)) == len(asked.asked), "a seat is asked twice")
        _require(together or len(asked.asked) == 1, "a question for one seat names several")
        in_order = tuple(seat for seat in asked.asked if seat in asked.waiting)
        _require(asked.waiting and asked.waiting == in_order, "a question waits for nobody asked")
        if is_open and (together or asking.sealed):
            _require(len(asked.answers or ()) == self.players, "it needs an answer for each seat")
        else:
            _require(asked.answers is None, "a question that is not sealed has answers")
            _require(asked.waiting == asked.asked, "a question is answered before it is open")
        return make_question(
            site, asked.decision, asking, asked.asked, asked.waiting, asked.answers, *waiter
        )

    def _check_answers(self, stack: list[Frame | Question]) -> None:
        """Play the sealed answers again from blank ones: they must be legal, and end alike."""
        top = stack[-1]
        if not isinstance(top, Question) or top.answers is None:
            return
        waiter = top.rule, top.reply, None if top.turn < 0 else top.turn, top.first
        blank = ((),) * self.players
        fresh = make_question(
            top.site, top.decision, top.asking, top.asked, top.asked, blank, *waiter
        )
        match = from_table(self._assemble([*stack[:-1], fresh]))
        for seat, answer in enumerate(top.answers):
            for action in answer:
                match.play(seat, action)
        again = tuple(map(match._table.answer, range(self.players)))
        _require(match.to_act == top.waiting and again == top.answers, "its answers do not add up")

    def _check_result(self, result: Result) -> None:
        self._seats(result.winners)
        sums = tuple(sum(lines.values()) for lines in result.breakdown)
        _require(len(sums) == self.players, "it needs a score for each seat")
        _require(alike(sums, result.scores), "its scores do not add up")


def _at(frame: Frame) -> Site:
    return frame._site.children[frame._child]


def play_on_from(table: Table[Any, Any]) -> None:
    """Play on in a copy: no list of checks foresees every way that flow and state can clash."""
    _play_on(from_table(table), Rng(0, "trial"), _TRIAL_ACTIONS)
    # One long trial may pass a clash by, or outlast it, so the next few moves are watched closely.
    rng = Rng(0, "probe")
    for _ in range(_PROBES):
        match = from_table(table)
        for _ in range(_PROBE_ACTIONS):
            _play_on(match, rng, 1)


def _play_on(match: Match[Any], rng: Rng, actions: int) -> None:
    for _ in range(actions):
        if match.over:
            break
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    for problem in problems(match.game, match.state):
        raise SaveError(f"when played on, {problem}")
