"""What one seat, or a spectator, is sent of a table. It is made from that viewer's view alone."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from hashlib import sha256
from typing import NamedTuple

import msgspec

import boardcore as bc
from boardcore.engine.inspection import has_windows, step_of
from boardcore.interaction import Screen
from boardcore.language.text import Text
from boardcore.language.voice import Voice
from boardcore.render import Note, Picture
from boardcore.render.wording import voice_of
from boardcore.support.enums import as_data
from boardcore.web.api.messages import SeatReport, TableReport
from boardcore.web.api.patches import patch
from boardcore.web.guards import Refusal
from boardcore.web.position import TablePosition, look_alike
from boardcore.web.served_table import STOPPED, ServedTable
from boardcore.web.services import log

PARTS = ("actions", "view", "screen")
MOST_ACTIONS = 10_000
_MOST_KEPT = 32


class Viewpoint(NamedTuple):
    """All who share one are sent the very same."""

    seat: int | None
    lang: str
    parts: frozenset[str]


class DrawnReport:
    """A report, and the forms in which it is sent. Each is made once, when it is first needed."""

    def __init__(self, report: TableReport) -> None:
        self.report = report
        self._patch: tuple[TableReport | None, msgspec.Raw] | None = None

    @cached_property
    def body(self) -> bytes:
        return msgspec.json.encode(self.report)

    @cached_property
    def tag(self) -> str:
        """A digest of the body. A counter of changes would betray the others' sealed actions."""
        return sha256(self.body).hexdigest()[:24]

    def patch_from(self, known: TableReport | None) -> msgspec.Raw:
        if self._patch is None or self._patch[0] is not known:
            self._patch = known, msgspec.Raw(msgspec.json.encode(patch(known, self.report)))
        return self._patch[1]


class _Kept(NamedTuple):
    position: TablePosition
    notice: str
    drawn: DrawnReport


async def report(table: ServedTable, viewpoint: Viewpoint) -> DrawnReport:
    """It is the same object for as long as the viewer sees no change."""
    kept: _Kept | None = table.reports.get(viewpoint)
    if kept and kept.position is table.now and kept.notice is _notice(table, table.now):
        return kept.drawn
    with suppress(Refusal):
        return await table.run(partial(_drawn, table, viewpoint))
    # A table that has stopped still says so, and a move that was stored must not look refused.
    voice = voice_of(table.now.match.game, viewpoint.lang)
    return DrawnReport(_head(table, table.now, viewpoint.seat, voice))


def _notice(table: ServedTable, now: TablePosition) -> str:
    if now.stopped:
        return STOPPED
    return table.services.catalogue.problems.get(now.setup.game, now.notice)


def _drawn(table: ServedTable, viewpoint: Viewpoint) -> DrawnReport:
    (seat, lang, _), now = viewpoint, table.now
    kept: _Kept | None = table.reports.get(viewpoint)
    notice = _notice(table, now)
    if kept and kept.position is now and kept.notice is notice:
        return kept.drawn
    voice = voice_of(now.match.game, lang)
    made = _head(table, now, seat, voice)
    last = kept.drawn.report if kept else None
    try:
        if seat is not None:
            session = now.session()
            made.can_undo, made.stopped = session.can_undo(seat), session.stopped_for(seat)
            made.can_raise_hand = session.can_raise_hand(seat)
        if kept and last and last.seats == made.seats and _stands(kept.position, now, seat):
            made.actions, made.view, made.screen = last.actions, last.view, last.screen
        else:
            _add_parts(made, table.id, now, viewpoint)
    except Exception:  # The move that led here is stored, so it must not look refused.
        log.exception("table %s: its report failed", table.id)
        made.notice = voice(
            Text("The game's code failed to show this table: see the server's log.")
        )
    drawn = kept.drawn if kept and last == made else DrawnReport(made)
    if len(table.reports) >= _MOST_KEPT and not kept:
        del table.reports[next(iter(table.reports))]
    table.reports[viewpoint] = _Kept(now, notice, drawn)
    return drawn


def _add_parts(made: TableReport, table: str, now: TablePosition, viewpoint: Viewpoint) -> None:
    (seat, lang, parts), match = viewpoint, now.match
    if "actions" in parts:
        made.actions = [] if seat is None else list(map(str, match.actions(seat)[:MOST_ACTIONS]))
    if "view" in parts:
        made.view = as_data(match.view(seat))
    if "screen" in parts:
        made.screen = screen(table, now, seat, lang)


def _stands(then: TablePosition, now: TablePosition, seat: int | None) -> bool:
    """After an undo, other moves may have led to the same view, with another log."""
    return then.branch.number == now.branch.number and look_alike(then, now, seat)


def _head(table: ServedTable, now: TablePosition, seat: int | None, voice: Voice) -> TableReport:
    """All that needs none of the game's code."""
    match, setup = now.match, now.setup
    own = None if seat is None else setup.seats[seat]
    notice = _notice(table, now)
    return TableReport(
        game=match.game.name,
        seat=seat,
        step=0 if seat is None else step_of(match, seat),
        over=match.over,
        to_act=match.to_act,
        seats=[
            SeatReport(name, each.bot, each.left)
            for name, each in zip(setup.names(voice), setup.seats, strict=True)
        ],
        has_windows=has_windows(match.game),
        passes_windows=own is not None and own.passes_windows,
        auto=own is not None and own.auto,
        hand=own is not None and own.hand,
        stand_in=table.services.catalogue.stand_in,
        clock=setup.clock,
        due=now.due,
        rematch=setup.rematch,
        notice=notice and voice(notice),
    )


def screen(
    table: str, now: TablePosition, seat: int | None, lang: str, chosen: Sequence[str] = ()
) -> Screen:
    """A faulty picture must not stop play, nor make a stored move look refused."""
    match = now.match
    names = now.setup.names(voice_of(match.game, lang))
    drawn = partial(Screen.of, match, seat, names=names, chosen=chosen, lang=lang)
    try:
        return drawn()
    except bc.RulesError as error:
        log.error("table %s: %s", table, error)
        return drawn(
            picture=Picture([Note(Text("The game's picture failed: see the server's log."))])
        )
