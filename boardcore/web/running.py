"""Runs a server under uvicorn, for `boardcore serve`."""

import asyncio
import errno
import gc
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from boardcore import BoardcoreError
from boardcore.extras import require
from boardcore.web.server import Server
from boardcore.web.services import log

_WARNING_SECONDS = 60.0
_COLLECTION_SECONDS, _FULL_COLLECTION_SECONDS = 0.1, 1800


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BoardcoreError(
            f"cannot listen on {host}, port {port}: {cause}. Try another --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


class _Stalls:
    """Drops connections that stall outside the app's sight: in a request's head, or a reply."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._since: dict[Any, tuple[object, float]] = {}

    def sweep(self, connections: Iterable[Any]) -> None:
        now, before, self._since = time.monotonic(), self._since, {}
        for connection in list(connections):
            unsent = connection.transport.get_write_buffer_size()
            cycle: Any = getattr(connection, "cycle", False)  # A WebSocket has none.
            if not (unsent or cycle is None or (cycle and cycle.response_complete)):
                continue
            state, since = before.get(connection, (None, now))
            if state != (cycle, unsent):
                since = now
            self._since[connection] = (cycle, unsent), since
            if now - since > self.seconds:
                connection.transport.abort()


def _without_floods() -> Callable[[asyncio.AbstractEventLoop, dict[str, Any]], None]:
    """Out of files, asyncio logs a traceback for each connection that waits, each second."""
    last = -_WARNING_SECONDS

    def handler(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        nonlocal last
        if getattr(context.get("exception"), "errno", None) not in (errno.EMFILE, errno.ENFILE):
            loop.default_exception_handler(context)
        elif time.monotonic() - last > _WARNING_SECONDS:
            last = time.monotonic()
            log.warning("too many files are open, so new connections wait: see ulimit -n")

    return handler


def configured(app: Server) -> Any:
    """A uvicorn server for the app, with the guards that an app cannot keep by itself."""
    uvicorn, limits = require("uvicorn", "web"), app._tables.limits
    stalls = _Stalls(limits.client_seconds)

    class Guarded(uvicorn.Server):  # type: ignore[name-defined,misc]
        async def on_tick(self, counter: int) -> bool:
            if counter % 5 == 0:
                stalls.sweep(self.server_state.connections)
            return bool(await super().on_tick(counter))

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app._hang_up()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=1,
        ws_max_size=2 * int(limits.body_bytes),  # Below that, the app says what is wrong.
        # With a rival's name and a hand in one stream, the sizes on the wire could tell the hand.
        ws_per_message_deflate=False,
    )
    return Guarded(config)


def _collect_often() -> None:
    """Python goes by net growth, so under steady load its collections would be rare and long."""
    gc.collect(1)
    asyncio.get_running_loop().call_later(_COLLECTION_SECONDS, _collect_often)


def run(app: Server, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C, or until the terminal is closed."""
    server = configured(app)
    startup = server.startup

    async def start(sockets: list[socket.socket] | None = None) -> None:
        app._start()  # Within the lifespan, uvicorn would turn a refused store into a traceback.
        asyncio.get_running_loop().set_exception_handler(_without_floods())
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            signal.signal(signal.SIGHUP, server.handle_exit)
        await startup(sockets)
        gc.freeze()
        # A full collection walks every table and cached drawing, which holds up all moves for up
        # to half a second. By default one comes every few seconds under load.
        gc.set_threshold(5_000, 0, round(_FULL_COLLECTION_SECONDS / _COLLECTION_SECONDS))
        _collect_often()
        ready()

    server.startup = start
    with suppress(KeyboardInterrupt):
        server.run([listener])
