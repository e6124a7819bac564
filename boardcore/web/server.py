"""The ASGI app."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from boardcore import BoardcoreError, Match
from boardcore.engine.loading import GameSource
from boardcore.support.files import FilePath
from boardcore.web.api.access import Access, Allow, Identify
from boardcore.web.api.routes import Routes, refused
from boardcore.web.api.socket import TableSocket
from boardcore.web.callbacks import Callbacks, OnEnd, OnMove, OnTurn
from boardcore.web.catalogue import Catalogue
from boardcore.web.guards import HEADERS, Limits, Refusal, check_sender, stopping
from boardcore.web.storage.records import TableInfo
from boardcore.web.tables import Tables
from boardcore.web.workers import JobFailed

_LAST_SECONDS = 0.5
"""What a request that is under way has left, once the process has been told to stop."""
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class Server:
    """The lobby, the tables and their JSON routes, as an ASGI app to run or to mount.

    `games` and `bots` are all that a client may name; by default, those installed. `store` is the
    SQLite file; with None, the tables end with the process. `hosts` are the names that it answers
    to, beside localhost and IP addresses, and whose pages may use it.

    `identify(request)` takes Starlette's request and gives the name of the user who made it, or
    None or an empty name to refuse it. `allow(user, deed, table)` says whether that user may
    "open" a table, "sit" at it, ask for a "hint" or "watch". A table that is yet to be opened has
    an empty id. Both may be async; they run on the event loop, and the request waits for them.

    `on_move(table, seat, action)` is called for every action, even a sealed one or a bot's;
    `on_turn(table, seat)` when the match begins to wait for a person; and `on_end(table)` at its
    end. Each is called once the change is stored, in order for each table, and play waits for none
    of them. They may be async; a plain function runs in a thread. Calls that have not been made
    when the process ends are lost, and `list_tables` tells what was missed.
    """

    def __init__(
        self,
        games: Iterable[GameSource] | None = None,
        *,
        bots: Iterable[str | type[Any]] | None = None,
        store: FilePath | None = None,
        hosts: Iterable[str] = (),
        identify: Identify | None = None,
        allow: Allow | None = None,
        on_move: OnMove | None = None,
        on_turn: OnTurn | None = None,
        on_end: OnEnd | None = None,
        limits: Limits | None = None,
    ) -> None:
        for hook in identify, allow, on_move, on_turn, on_end:
            if hook is not None and not callable(hook):
                raise BoardcoreError(f"a hook is a function, not {type(hook).__name__}")
        if limits is not None:
            _expect(limits, Limits, "limits is a Limits")
        self._hosts = {host.lower() for host in ([hosts] if isinstance(hosts, str) else hosts)}
        callbacks = Callbacks(on_move, on_turn, on_end)
        self._tables = Tables(Catalogue(games, bots), store, limits or Limits(), callbacks)
        self._gate = Access(self._tables, identify, allow)
        self._deadlines: set[asyncio.Timeout] = set()
        self._signals = ExitStack()
        self._app = Starlette(
            routes=[
                *Routes(self._gate).all(),
                WebSocketRoute("/api/tables/{id}/socket", self._converse),
                WebSocketRoute("/{path:path}", WebSocket.close),
                Mount("/", _Pages(directory=Path(__file__).with_name("static"), html=True)),
            ],
            exception_handlers=dict.fromkeys(
                (BoardcoreError, JobFailed, HTTPException, ClientDisconnect), _handled
            ),
            lifespan=self.lifespan,
        )

    @asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        """Opens the store and resumes the tables, then closes it. Give it to the mounting app."""
        self._start()
        try:
            yield
        finally:
            self._signals.close()
            await self._tables.close()

    def _start(self) -> None:
        if not self._tables.running:
            self._tables.start()
            self._signals.enter_context(_on_stop_signals(self._hang_up))

    def _ensure_started(self) -> None:
        """An app that mounts the server need not tell it of the start."""
        if self._tables.stopped:
            raise Refusal(503, "the server has stopped")
        self._start()

    def _hang_up(self) -> None:
        """An ASGI server waits for open requests to end before it tells its app of a stop."""
        self._tables.hang_up()
        last = asyncio.get_running_loop().time() + _LAST_SECONDS
        for deadline in self._deadlines:
            if deadline.when() is None:
                deadline.reschedule(last)

    async def open_table(
        self,
        match: Match[Any],
        seats: Sequence[str],
        *,
        names: Sequence[str | None] = (),
        users: Sequence[str | None] = (),
        clock: float | None = None,
    ) -> tuple[str, list[str | None]]:
        """Serve a copy of a match of a served game. Give the table's id and each seat's token.

        A seat is "person" or a bot's name. One that has a user, as `identify` names them, or a
        bot has no token. With a `clock`, a bot answers any question that a person has left open
        for that many seconds.
        """
        _expect(match, Match, "a table is opened for a match, such as game.start()")
        self._ensure_started()
        setup, tokens = self._tables.seated(match.game, seats, names, users, clock)
        return await self._tables.open(setup, match.clone().clone), tokens

    async def list_tables(self, user: str | None = None) -> list[TableInfo]:
        """Every table, or those at which a user has a seat: the open ones first, then the newest.

        No match is opened for it, so it lists damaged tables too.
        """
        if user is not None:
            _expect(user, str, "a user is a name")
        self._ensure_started()
        return [row.info() for row in await self._tables.services.store.rows(user)]

    async def read_match(self, table: str) -> Match[Any]:
        """A copy of the match at the table with this id. It holds every secret."""
        _expect(table, str, "a table's id is text")
        self._ensure_started()
        return (await self._tables.table(table)).now.match.clone()

    async def delete_table(self, table: str) -> None:
        """Remove the table with this id from the store, for good, even if it cannot be opened."""
        _expect(table, str, "a table's id is text")
        self._ensure_started()
        await self._tables.delete(table)

    async def _converse(self, socket: WebSocket) -> None:
        await TableSocket(self._gate, socket).serve()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request, as an ASGI server calls it."""
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        begun = False

        async def guarded(message: Message) -> None:
            nonlocal begun
            begun = True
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
            self._ensure_started()
            async with self._until_stopped():
                await self._app(scope, receive, guarded)
        except BoardcoreError as error:
            if begun:
                return None
            if scope["type"] != "http":
                return await send({"type": "websocket.close"})
            await refused(error, Request(scope))(scope, receive, guarded)
        return None

    @asynccontextmanager
    async def _until_stopped(self) -> AsyncIterator[None]:
        deadline = asyncio.timeout(_LAST_SECONDS if self._tables.services.hung_up else None)
        try:
            async with deadline:
                self._deadlines.add(deadline)
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            raise stopping() from None
        finally:
            self._deadlines.discard(deadline)


def _expect(given: object, kind: type, rule: str) -> None:
    if not isinstance(given, kind):
        raise BoardcoreError(f"{rule}, not {type(given).__name__}")


class _Pages(StaticFiles):
    def file_response(self, full_path: Any, *arguments: Any, **keywords: Any) -> Response:
        """The system's own table of types may be wrong, as many a Windows registry is."""
        response = super().file_response(full_path, *arguments, **keywords)
        if kind := _TYPES.get(Path(full_path).suffix):
            response.headers["content-type"] = kind
        return response


@contextmanager
def _on_stop_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` on the loop at SIGINT or SIGTERM, beside the handlers that are there."""
    loop, earlier = asyncio.get_running_loop(), dict[int, Any]()

    def handler(number: int, frame: object) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(stop)
        earlier[number](number, frame)

    for number in signal.SIGINT, signal.SIGTERM:
        if threading.current_thread() is threading.main_thread() and callable(
            signal.getsignal(number)
        ):
            earlier[number] = signal.signal(number, handler)
    try:
        yield
    finally:
        for each, before in earlier.items():
            if signal.getsignal(each) is handler:
                signal.signal(each, before)


async def _handled(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code in (404, 405):
        words = f"there is no such page or route for {request.method} ({error.detail})"
        error = Refusal(error.status_code, words)
    return refused(error, request)
