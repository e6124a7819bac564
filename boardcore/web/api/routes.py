"""The HTTP interface. Each handler's docstring is its summary in the OpenAPI document."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import boardcore as bc
from boardcore.engine.loading import described
from boardcore.interaction.guide import option_topics, option_value
from boardcore.interaction.widgets import Menu
from boardcore.language.catalogues import TAG
from boardcore.language.text import Text
from boardcore.language.voice import Voice, best_language, page_catalogue
from boardcore.render.compose import title_of
from boardcore.render.wording import voice_of
from boardcore.support.enums import encode
from boardcore.support.messages import one_of, quoted
from boardcore.web import jobs
from boardcore.web.api import access, deeds, messages
from boardcore.web.api.access import Access, Visitor
from boardcore.web.api.openapi import Operation, document
from boardcore.web.api.report import PARTS, DrawnReport, Viewpoint, report
from boardcore.web.guards import Refusal, no_such_table, read_body, stopping
from boardcore.web.served_table import ServedTable
from boardcore.web.storage.records import MatchProgress, TableRow
from boardcore.web.tables import rematch_of

_T = TypeVar("_T")

LONGEST_WAIT = 60
_MOST_LISTED = 200
_TAG = re.compile(r"[0-9a-f]{24}")
"""Proxies that compress add to a tag: nginx a prefix, and Apache a suffix."""


def answer(body: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    data = body if isinstance(body, bytes) else encode(body)
    return Response(
        data, status, {"Cache-Control": "no-store", **(headers or {})}, "application/json"
    )


def refused(error: Exception, request: Request) -> Response:
    refusal, lang = access.as_refusal(error), request.query_params.get("lang", "")
    table = getattr(request.state, "boardcore_table", None)
    message = access.worded(refusal, table, lang if TAG.fullmatch(lang) else "")
    return answer(messages.RefusalBody(message), refusal.status, refusal.headers)


class Routes:
    def __init__(self, gate: Access) -> None:
        self.gate, self.tables, self.limits = gate, gate.tables, gate.tables.limits
        table, told = "/api/tables/{id}", messages.TableReport
        self.operations = [
            Operation("GET", "/api/health", self.health, messages.Health),
            Operation("GET", "/api/openapi.json", self.openapi, dict[str, Any]),
            Operation("GET", "/api/words", self.words, dict[str, Any]),
            Operation("GET", "/api/games", self.games, messages.Lobby),
            Operation("GET", "/api/tables", self.own_tables, messages.OwnTables),
            Operation("POST", "/api/tables", self.open, messages.OpenedTable, messages.NewTable),
            Operation("GET", table, self.look, told, query=("wait",)),
            Operation("POST", f"{table}/actions", self.play, told, messages.Play),
            Operation("POST", f"{table}/undo", self.undo, told, messages.Undo),
            Operation("POST", f"{table}/seat", self.reseat, told, messages.Reseat),
            Operation("POST", f"{table}/leave", self.leave, told),
            Operation("POST", f"{table}/rematch", self.rematch, messages.NextTable),
            Operation("GET", f"{table}/menu", self.menu, Menu, query=("chosen",)),
            Operation("GET", f"{table}/hints", self.hints, messages.AdvisedMoves),
            Operation("GET", f"{table}/save", self.save, dict[str, Any]),
            Operation("GET", f"{table}/replay", self.replay, str),
        ]

    def all(self) -> list[Route]:
        return [Route(each.path, each.handler, methods=[each.method]) for each in self.operations]

    async def health(self, request: Request) -> Response:
        """Whether the server is well. It needs no user."""
        if self.tables.services.hung_up:
            raise stopping()
        if self.tables.services.store.failing:
            raise Refusal(503, "the store cannot be written: see the server's log")
        return answer(messages.Health("ok"))

    async def openapi(self, request: Request) -> Response:
        """This document. It needs no user."""
        return answer(self._document)

    @cached_property
    def _document(self) -> bytes:
        return encode(document(self.operations))

    async def words(self, request: Request) -> Response:
        """The page's sentences in a language: by default, that of Accept-Language."""
        wanted = request.query_params.get("lang") or request.headers.get("accept-language", "")
        return answer(page_catalogue(best_language(wanted)))

    async def games(self, request: Request) -> Response:
        """The games and the bots that are served."""
        visitor, catalogue = await self.gate.visitor(request), self.tables.catalogue
        games = [_described(rules.game, _language(request)) for rules in catalogue.games.values()]
        return answer(messages.Lobby(games, list(catalogue.bots), visitor.user))

    async def own_tables(self, request: Request) -> Response:
        """The tables at which the signed-in user has a seat."""
        user, lang = (await self.gate.visitor(request)).user, _language(request)
        rows = [] if user is None else await self.tables.services.store.rows(user, _MOST_LISTED)
        return answer(messages.OwnTables(user, [self._own_table(row, user, lang) for row in rows]))

    def _own_table(self, row: TableRow, user: str | None, lang: str) -> messages.OwnTable:
        setup, rules = row.setup, self.tables.catalogue.games.get(row.setup.game)
        waited_for = [setup.seats[seat] for seat in row.progress.to_act]
        return messages.OwnTable(
            id=row.id,
            game=setup.game,
            title=_title(rules.game, lang) if rules else setup.game,
            names=setup.names(Voice(lang)),
            over=row.progress.scores is not None,
            your_turn=any(seat.user == user and not seat.bot for seat in waited_for),
        )

    async def open(self, request: Request) -> Response:
        """Open a table."""
        visitor, tables = await self.gate.visitor(request), self.tables
        self.gate.openings.spend(visitor.address)
        new = await self._body(request, messages.NewTable)
        if any(new.users) and self.gate.identify is None:
            raise Refusal(400, "this server knows no users: leave them out, and use the tokens")
        game = await tables.services.runner.run(
            lambda: tables.catalogue.load(new.game, len(new.seats), new.options, new.expansions)
        )
        setup, tokens = tables.seated(game, new.seats, new.names, new.users, new.clock)
        await self.gate.check(visitor, "open", TableRow("", setup, MatchProgress(), time.time()))
        name = await tables.open(setup, game.start, visitor.user or visitor.address)
        return answer(messages.OpenedTable(name, tokens))

    async def look(self, request: Request) -> Response:
        """The report. With `wait` and If-None-Match, it comes once it has changed, or else 304."""
        _, table, seat = await self._viewer(request)
        viewpoint, wait = _viewpoint(request, table, seat), request.query_params.get("wait", "0")
        if not (wait.isdecimal() and len(wait) < 4 and int(wait) <= LONGEST_WAIT):
            raise Refusal(400, f"wait is from 0 to {LONGEST_WAIT} seconds, not {quoted(wait)}")
        known = _TAG.findall(request.headers.get("if-none-match", ""))
        drawn = await report(table, viewpoint)
        if int(wait) and drawn.tag in known:
            with suppress(TimeoutError):
                async with asyncio.timeout(int(wait)):
                    drawn = await _news(request, table, viewpoint, drawn)
        if drawn.tag in known:
            return answer(b"", 304, {"ETag": f'"{drawn.tag}"'})
        return _reported(drawn)

    async def play(self, request: Request) -> Response:
        """Play a move. The answer comes once it is stored."""
        return await self._change(request, messages.Play, deeds.play)

    async def undo(self, request: Request) -> Response:
        """Take back the seat's last move, if nothing has been revealed since."""
        return await self._change(request, messages.Undo, deeds.undo)

    async def reseat(self, request: Request) -> Response:
        """Change the seat's name or settings, or hand it to a bot for a while."""
        return await self._change(request, messages.Reseat, deeds.reseat)

    async def _change(
        self,
        request: Request,
        shape: type[_T],
        deed: Callable[[ServedTable, int, _T], Awaitable[None]],
    ) -> Response:
        visitor, table, seat = await self._player(request)
        body, viewpoint = await self._body(request, shape), _viewpoint(request, table, seat)
        await deed(table, seat, body)
        if isinstance(body, messages.Reseat):  # A page that has no socket begins with this.
            await deeds.claim(table, seat, visitor.user)
        return _reported(await report(table, viewpoint))

    async def leave(self, request: Request) -> Response:
        """Leave the seat to a bot, for good. Its token then only watches."""
        _, table, seat = await self._player(request)
        viewpoint = _viewpoint(request, table, None)
        await deeds.leave(table, seat)
        return _reported(await report(table, viewpoint))

    async def rematch(self, request: Request) -> Response:
        """Open the next table of the same players, once the match is over, or find it."""
        visitor, table, _ = await self._player(request)
        if await self.tables.table_after(table) is None:
            self.gate.openings.spend(visitor.address)
            row = TableRow("", rematch_of(table.now.setup), MatchProgress(), time.time())
            await self.gate.check(visitor, "open", row)
        name = await self.tables.rematch(table, visitor.user or visitor.address)
        return answer(messages.NextTable(name))

    async def menu(self, request: Request) -> Response:
        """The screen's menu after some clicks. It changes nothing."""
        _, table, seat = await self._player(request)
        chosen = request.query_params.getlist("chosen")
        return answer(await deeds.menu(table, seat, _language(request), chosen))

    async def hints(self, request: Request) -> Response:
        """A bot's best moves for the seat."""
        visitor, table, seat = await self._player(request)
        await self.gate.check(visitor, "hint", table)
        return answer(messages.AdvisedMoves(await deeds.hints(table, seat, _language(request))))

    async def save(self, request: Request) -> Response:
        """The save, once the match is over."""
        table = await self._finished(request)
        return answer(await table.run(table.now.match.to_json), headers=_attached(table, "json"))

    async def replay(self, request: Request) -> Response:
        """A page that replays the match, once it is over."""
        table, lang = await self._finished(request), _language(request)
        job = jobs.replay_page, table.now.packed, lang, table.now.setup.names(Voice(lang))
        (page,) = await table.services.workers.run(table.pace("replay"), *job)
        return Response(page, 200, _attached(table, "html"), "text/html")

    async def _finished(self, request: Request) -> ServedTable:
        _, table, _ = await self._viewer(request)
        if not table.now.match.over:
            raise Refusal(
                403, Text("that holds every secret, so it waits for the end of the match")
            )
        return table

    async def _body(self, request: Request, shape: type[_T]) -> _T:
        return await read_body(request, shape, self.limits)

    async def _viewer(self, request: Request) -> tuple[Visitor, ServedTable, int | None]:
        visitor = await self.gate.visitor(request)
        table = await self.gate.table(visitor, request.path_params["id"])
        request.state.boardcore_table = table  # A refusal is worded in its game's terms.
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        seat = None
        if scheme.lower() == "bearer":  # Where there are users, it may be the host app's own.
            seat = access.seat_of_token(table, token.strip(), strict=visitor.user is None)
        if seat is None:
            seat = access.first_to_act(table, access.seats_of_user(table, visitor.user))
        await self.gate.admit(visitor, table, seat)
        return visitor, table, seat

    async def _player(self, request: Request) -> tuple[Visitor, ServedTable, int]:
        visitor, table, seat = await self._viewer(request)
        if seat is None:
            raise access.only_a_seat()
        return visitor, table, seat


async def _news(
    request: Request, table: ServedTable, viewpoint: Viewpoint, known: DrawnReport
) -> DrawnReport:
    """The next report that differs, or the known one if the client or the server goes away."""
    changed = asyncio.Event()

    async def hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        changed.set()

    with table.watched(viewpoint.seat, changed):
        gone = asyncio.create_task(hang_up())
        try:
            while not (gone.done() or table.services.hung_up):
                changed.clear()
                if table.deleted:
                    raise no_such_table()
                if viewpoint.seat is not None and table.now.setup.seats[viewpoint.seat].left:
                    raise Refusal(403, Text("you have left this seat"))
                if (drawn := await report(table, viewpoint)).tag != known.tag:
                    return drawn
                await changed.wait()
        finally:
            gone.cancel()
    return known


def _title(game: type[bc.Game[Any]], lang: str) -> str:
    return voice_of(game, lang)(title_of(game))


def _described(game: type[bc.Game[Any]], lang: str) -> dict[str, Any]:
    """As `boardcore list` has it, with the words for its options and for their choices."""
    facts, voice = described(game), voice_of(game, lang)
    return facts | {
        "title": _title(game, lang),
        "expansions": {name: voice(summary) for name, summary in facts["expansions"].items()},
        "topics": option_topics(game, voice),
        "values": {
            name: [voice(option_value(choice)) for choice in option["choices"]]
            for name, option in facts["options"].items()
        },
    }


def _language(request: Request) -> str:
    return access.checked_language(request.query_params.get("lang", ""))


def _viewpoint(request: Request, table: ServedTable, seat: int | None) -> Viewpoint:
    parts = frozenset(request.query_params.get("parts", ",".join(PARTS)).split(",")) - {""}
    for name in sorted(parts.difference(PARTS)):
        raise Refusal(400, f"there is no part {quoted(name)}: {one_of(name, PARTS)}")
    return Viewpoint(seat, voice_of(table.now.match.game, _language(request)).lang, parts)


def _reported(drawn: DrawnReport) -> Response:
    return answer(drawn.body, headers={"ETag": f'"{drawn.tag}"'})


def _attached(table: ServedTable, suffix: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{table.now.setup.game}.{suffix}"'}
