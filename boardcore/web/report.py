"""What one seat, or a spectator, is sent of a table. It is made from that viewer's view alone."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from boardcore import RulesError
from boardcore.engine.inspection import has_windows
from boardcore.interaction import Screen
from boardcore.render import Note, Picture
from boardcore.render.compose import picture_of
from boardcore.support.enums import encode
from boardcore.web.served_table import ServedTable, log

PARTS = ("actions", "view", "screen")
MOST_ACTIONS = 10_000


class SeatReport(NamedTuple):
    body: bytes
    tag: str
    """A digest of the body. A counter of changes would betray the others' sealed actions."""


class _Sent(NamedTuple):
    sight: object
    rest: object
    head: dict[str, Any]
    report: SeatReport


def report(table: ServedTable, seat: int | None, parts: frozenset[str]) -> SeatReport:
    sight = table.sight(seat)
    known: _Sent | None = table.sent.get((seat, parts))
    rest = table.setup, _notice(table)
    if known and known.sight is sight and known.rest == rest:  # the very same match
        return known.report
    head = _head(table, seat, sight[0].step)
    if known and (known.head, known.sight) == (head, sight):
        made = known.report
    else:
        body = encode(head | {name: _part(table, seat, name) for name in PARTS if name in parts})
        made = SeatReport(body, f'"{sha256(body).hexdigest()[:24]}"')
    table.sent[seat, parts] = _Sent(sight, rest, head, made)
    return made


def _notice(table: ServedTable) -> str:
    return table.services.catalogue.problems.get(table.match.game.name, table.notice)


def _head(table: ServedTable, seat: int | None, step: int) -> dict[str, Any]:
    match, seats, session = table.match, table.setup.seats, table.session()
    return {
        "game": match.game.name,
        "seat": seat,
        "step": step,
        "over": match.over,
        "to_act": match.to_act,
        "seats": [{"name": each.name, "bot": each.bot} for each in seats],
        "has_windows": has_windows(match.game),
        "passes_windows": seat in session.passers,
        "can_undo": seat is not None and session.can_undo(seat),
        "notice": _notice(table),
    }


def _part(table: ServedTable, seat: int | None, name: str) -> object:
    match = table.match
    if name == "actions":
        return [] if seat is None else list(map(str, match.actions(seat)[:MOST_ACTIONS]))
    if name == "view":
        return match.view(seat)
    return screen(table, seat)


def screen(table: ServedTable, seat: int | None, chosen: Sequence[str] = ()) -> Screen:
    """A faulty picture must not stop play, nor make a stored move look refused."""
    match, names = table.match, [each.name for each in table.setup.seats]
    try:
        picture = picture_of(match.game, match.view(seat))
    except RulesError as error:
        log.error("table %s: %s", table.id, error)
        picture = Picture([Note("The game's picture failed: see the server's log.")])
    return Screen.of(match, seat, names=names, chosen=chosen, picture=picture)
