"""Runs a server under uvicorn, for `boardcore serve`."""

import gc
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from boardcore import BoardcoreError
from boardcore.extras import require
from boardcore.web.server import Server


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


def run(app: Server, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C, or until the terminal is closed."""
    uvicorn = require("uvicorn", "web")

    class Running(uvicorn.Server):  # type: ignore[name-defined,misc]
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            # Within the lifespan, uvicorn would turn a refused store into a traceback.
            app._tables.start()
            if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
                signal.signal(signal.SIGHUP, self.handle_exit)
            await super().startup(sockets)
            ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app._tables.hang_up()  # uvicorn waits for open requests before it tells the app
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=5
    )
    # A full collection walks every table and cached drawing, which holds up all moves for up to
    # half a second. By default one comes every few seconds under load.
    gc.set_threshold(5_000, 5, 100)
    with suppress(KeyboardInterrupt):
        Running(config).run([listener])
