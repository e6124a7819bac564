"""The ASGI app."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

from boardcore import BoardcoreError, Match
from boardcore.engine.loading import GameSource
from boardcore.support.files import FilePath
from boardcore.web.catalogue import Catalogue
from boardcore.web.guards import HEADERS, Limits, Refusal, check_sender
from boardcore.web.routes import Identify, Routes, refused
from boardcore.web.tables import Tables
from boardcore.web.workers import JobFailed


class Server:
    """The lobby, the tables and their JSON routes, as an ASGI app to run or to mount.

    `games` and `bots` are all that a client may name; by default, those installed. `store` is the
    SQLite file; with None, the tables end with the process. `hosts` are the names that it answers
    to, beside localhost and IP addresses. `identify` takes Starlette's request and gives the name
    of the user who made it, or None or an empty name to refuse it.
    """

    def __init__(
        self,
        games: Iterable[GameSource] | None = None,
        *,
        bots: Iterable[str | type[Any]] | None = None,
        store: FilePath | None = None,
        hosts: Iterable[str] = (),
        identify: Identify | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._hosts = {host.lower() for host in ([hosts] if isinstance(hosts, str) else hosts)}
        self._tables = Tables(Catalogue(games, bots), store, limits or Limits())
        pages = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
        self._app = Starlette(
            routes=[*Routes(self._tables, identify).all(), Mount("/", pages)],
            exception_handlers=dict.fromkeys(
                (BoardcoreError, JobFailed, HTTPException, ClientDisconnect), _handled
            ),
            lifespan=self.lifespan,
        )

    @asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        """Opens the store and resumes the tables, then closes it. Give it to the mounting app."""
        self._tables.start()
        try:
            yield
        finally:
            await self._tables.close()

    async def open_table(
        self,
        match: Match[Any],
        seats: Sequence[str],
        *,
        names: Sequence[str | None] = (),
        users: Sequence[str | None] = (),
    ) -> tuple[str, list[str | None]]:
        """Serve a copy of a match, and give the table's id and each seat's token.

        A seat is "person" or a bot's name. One that has a user, as `identify` names them, or a
        bot has no token.
        """
        self._tables.ensure_started()
        return await self._tables.open(match, seats, names, users)

    async def delete_table(self, table: str) -> None:
        """Remove the table with this id from the store, for good."""
        self._tables.ensure_started()
        await self._tables.delete(table)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request, as an ASGI server calls it."""
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = message["headers"]
                # Revalidated each time, so that an upgrade never mixes old modules with new.
                fresh = (
                    [] if b"cache-control" in dict(headers) else [(b"cache-control", b"no-cache")]
                )
                message["headers"] = [*headers, *HEADERS, *fresh]
            await send(message)

        try:
            check_sender(Headers(scope=scope), self._hosts)
            self._tables.ensure_started()
        except BoardcoreError as error:
            return await refused(error)(scope, receive, guarded)
        return await self._app(scope, receive, guarded)


async def _handled(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = Refusal(error.status_code, f"there is no such page or route ({error.detail})")
    return refused(error)
