"""The HTTP interface. docs/web.md lists the routes."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hmac import compare_digest
from typing import Annotated, Any, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import boardcore as bc
from boardcore.support.enums import encode
from boardcore.support.messages import one_of, quoted
from boardcore.web.guards import Rate, Refusal, read_body
from boardcore.web.report import PARTS, report, screen
from boardcore.web.served_table import ServedTable, log
from boardcore.web.tables import Tables, checked_name, digest
from boardcore.web.workers import JobFailed

_T = TypeVar("_T")
Identify = Callable[[Request], str | Awaitable[str | None] | None]

LONGEST_WAIT = 60


class NewTable(Struct, forbid_unknown_fields=True):
    game: str
    seats: list[str]
    options: dict[str, Any] = {}
    expansions: list[str] = []
    names: list[str | None] = []
    users: list[str | None] = []


class Undo(Struct, forbid_unknown_fields=True):
    step: int


class Play(Undo):
    action: str | Annotated[list[str], Meta(min_length=1)]


class Reseat(Struct, forbid_unknown_fields=True):
    name: str | UnsetType = UNSET
    bot: str | UnsetType | None = UNSET
    passes_windows: bool | UnsetType = UNSET


def answer(body: bytes, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(
        body, status, {"Cache-Control": "no-store", **(headers or {})}, "application/json"
    )


def refused(error: Exception) -> Response:
    """The messages of faulty rules, bots and saves can quote a hidden card, so they are logged."""
    if isinstance(error, bc.RulesError | bc.SaveError | JobFailed):
        log.error("%s", error)
        if isinstance(error, bc.SaveError):
            error = Refusal(
                503, "that could not be stored, so nothing changed: see the server's log"
            )
        else:
            error = Refusal(500, "the game's code failed, so nothing changed: see the server's log")
    if not isinstance(error, Refusal):
        error = Refusal(400, str(error))
    return answer(encode({"error": str(error)}), error.status, error.headers)


class Routes:
    def __init__(self, tables: Tables, identify: Identify | None) -> None:
        self.tables, self.identify, self.limits = tables, identify, tables.limits
        self._requests = Rate(self.limits.requests, 10, "requests")
        self._openings = Rate(self.limits.new_tables, 60, "new tables")

    def all(self) -> list[Route]:
        table = "/api/tables/{id}"
        return [
            Route("/api/games", self.games),
            Route("/api/tables", self.open, methods=["POST"]),
            Route(table, self.look),
            Route(f"{table}/actions", self.play, methods=["POST"]),
            Route(f"{table}/undo", self.undo, methods=["POST"]),
            Route(f"{table}/seat", self.reseat, methods=["POST"]),
            Route(f"{table}/menu", self.menu),
            Route(f"{table}/hints", self.hints),
            Route(f"{table}/save", self.save),
            Route(f"{table}/replay", self.replay),
        ]

    async def games(self, request: Request) -> Response:
        await self._user(request)
        return answer(encode(self.tables.catalogue.listing()))

    async def open(self, request: Request) -> Response:
        await self._user(request)
        self._openings.spend(_address(request))
        new = await self._body(request, NewTable)
        if any(new.users) and self.identify is None:
            raise Refusal(400, "this server knows no users: leave them out, and use the tokens")
        game = self.tables.catalogue.load(new.game, len(new.seats), new.options, new.expansions)
        name, tokens = await self.tables.open(game.start(), new.seats, new.names, new.users)
        return answer(encode({"id": name, "tokens": tokens}))

    async def look(self, request: Request) -> Response:
        """With `wait`, and the tag that the client has, it answers once that has changed."""
        table, seat = await self._viewer(request)
        parts, known = _parts(request), request.headers.get("if-none-match", "").removeprefix("W/")
        wait = request.query_params.get("wait", "0")
        if not (wait.isdecimal() and len(wait) < 4 and int(wait) <= LONGEST_WAIT):
            raise Refusal(400, f"wait is from 0 to {LONGEST_WAIT} seconds, not {quoted(wait)}")
        if int(wait) and report(table, seat, parts).tag == known:
            await self._watch(request, table, seat, lambda: report(table, seat, parts).tag != known)
        if table.deleted:
            raise Refusal(404, "there is no such table")
        body, tag = report(table, seat, parts)
        return answer(*((b"", 304) if tag == known else (body, 200)), headers={"ETag": tag})

    async def _watch(
        self, request: Request, table: ServedTable, seat: int | None, news: Callable[[], bool]
    ) -> None:
        if table.watchers[seat] >= self.limits.watchers:
            raise Refusal(429, f"too many are watching: the limit is {self.limits.watchers}")

        async def change() -> None:
            while not (table.services.closing or table.deleted or news()):
                await table.changed.wait()

        async def hang_up() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass

        table.watchers[seat] += 1
        tasks = [asyncio.create_task(change()), asyncio.create_task(hang_up())]
        try:
            with suppress(TimeoutError):
                await next(asyncio.as_completed(tasks, timeout=int(request.query_params["wait"])))
        finally:
            table.watchers[seat] -= 1
            for task in tasks:
                task.cancel()

    async def play(self, request: Request) -> Response:
        table, seat = await self._player(request)
        play, parts = await self._body(request, Play), _parts(request)
        texts = [play.action] if isinstance(play.action, str) else play.action
        await table.play(seat, play.step, texts)
        return _reported(table, seat, parts)

    async def undo(self, request: Request) -> Response:
        table, seat = await self._player(request)
        undo, parts = await self._body(request, Undo), _parts(request)
        await table.undo(seat, undo.step)
        return _reported(table, seat, parts)

    async def reseat(self, request: Request) -> Response:
        table, seat = await self._player(request)
        given, parts = await self._body(request, Reseat), _parts(request)
        changes = {name: value for name, value in asdict(given).items() if value is not UNSET}
        if isinstance(given.name, str):
            changes["name"] = checked_name(given.name) or table.setup.seats[seat].name
        if isinstance(given.bot, str):
            self.tables.catalogue.bot(given.bot)
        await table.reseat(seat, changes)
        return _reported(table, seat, parts)

    async def menu(self, request: Request) -> Response:
        table, seat = await self._player(request)
        if (menu := screen(table, seat, request.query_params.getlist("chosen")).menu) is None:
            raise Refusal(409, f"it is not seat {seat}'s turn")
        return answer(encode(menu))

    async def hints(self, request: Request) -> Response:
        table, seat = await self._player(request)
        return answer(encode({"moves": await table.hints(seat)}))

    async def save(self, request: Request) -> Response:
        table = await self._finished(request)
        return answer(table.match.to_json(), headers=_attached(table, "json"))

    async def replay(self, request: Request) -> Response:
        table = await self._finished(request)
        return Response(await table.replay_page(), 200, _attached(table, "html"), "text/html")

    async def _finished(self, request: Request) -> ServedTable:
        table, _ = await self._viewer(request)
        if not table.match.over:
            raise Refusal(403, "that holds every secret, so it waits for the end of the match")
        return table

    async def _body(self, request: Request, shape: type[_T]) -> _T:
        return await read_body(request, shape, self.limits.body_bytes)

    async def _user(self, request: Request) -> str | None:
        self._requests.spend((_address(request), request.path_params.get("id", "")[:64]))
        if self.identify is None:
            return None
        user = self.identify(request)
        if inspect.isawaitable(user):
            user = await user
        # Frameworks give an anonymous visitor the empty name, or an object that stands for nobody.
        if user and not isinstance(user, str):
            log.error("identify must give a user's name as text, not %s", type(user).__name__)
            raise Refusal(500, "the server cannot tell who you are: see the server's log")
        if not user or user.isspace():
            raise Refusal(401, "sign in first")
        return user

    async def _viewer(self, request: Request) -> tuple[ServedTable, int | None]:
        user = await self._user(request)
        try:
            table = await self.tables.table(request.path_params["id"])
        except Refusal:
            self._requests.spend((_address(request), ""))  # or guesses would each have a bucket
            raise
        seats = list(enumerate(table.setup.seats))
        own = [number for number, seat in seats if user is not None and seat.user == user]
        if own:
            return table, next((number for number in own if number in table.match.to_act), own[0])
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            given = digest(token.strip())
            for number, seat in seats:
                if seat.token and compare_digest(seat.token, given):
                    return table, number
            if user is None:  # otherwise the header may be the host app's own
                raise Refusal(403, "that token is for no seat of this table")
        return table, None

    async def _player(self, request: Request) -> tuple[ServedTable, int]:
        table, seat = await self._viewer(request)
        if seat is None:
            raise Refusal(
                401, "only a seat may do that: send its token", {"WWW-Authenticate": "Bearer"}
            )
        return table, seat


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _parts(request: Request) -> frozenset[str]:
    parts = frozenset(request.query_params.get("parts", ",".join(PARTS)).split(",")) - {""}
    for name in sorted(parts.difference(PARTS)):
        raise Refusal(400, f"there is no part {quoted(name)}: {one_of(name, PARTS)}")
    return parts


def _reported(table: ServedTable, seat: int, parts: frozenset[str]) -> Response:
    body, tag = report(table, seat, parts)
    return answer(body, headers={"ETag": tag})


def _attached(table: ServedTable, suffix: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{table.match.game.name}.{suffix}"'}
