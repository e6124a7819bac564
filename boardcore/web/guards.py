"""What a request must pass before it reaches a table: its host, origin, rate and size."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Collection, Hashable
from ipaddress import ip_address
from math import ceil, isfinite
from typing import TypeVar

import msgspec
from starlette.datastructures import Headers
from starlette.requests import Request

from boardcore import BoardcoreError
from boardcore.language.text import Text
from boardcore.support.messages import quoted

_T = TypeVar("_T")
_MOST_CLIENTS = 50_000

HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'self'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    """What a server will take. Past a limit, it refuses at once and says why."""

    body_bytes: int = 16_384
    """The size of a request's body, or of a message on the socket."""
    tables: int = 10_000
    """Tables whose match is not over."""
    new_tables: float = 5
    """Tables that one address may open each second, averaged over a minute."""
    requests: float = 500
    """Requests and messages from one address to one table each second, averaged over ten."""
    watchers: int = 100
    """Spectators, or windows of one seat, that wait for a table's next change."""
    bot_seconds: float = 30
    """The time for each of a bot's actions, or a hint. A bot that is late moves at random."""
    rule_seconds: float = 5
    """The time for a game's own code to play a move or draw a screen. Past it, the table stops."""
    client_seconds: float = 10
    """The time for a client to send a request that it has begun, or to take a message."""
    workers: int = 8
    """The processes that bots think in. Each starts when it is needed."""

    def __post_init__(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if type(value) not in (int, float) or not isfinite(value) or value <= 0:
                raise BoardcoreError(f"the limit {name} is a number above 0, not {quoted(value)}")


class Refusal(BoardcoreError):
    """An answer with an error status. The client reads its message, so it holds no secret."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers


def no_such_table() -> Refusal:
    return Refusal(404, Text("there is no such table"))


def stopping() -> Refusal:
    return Refusal(503, "the server is stopping", {"Retry-After": "1", "Connection": "close"})


def check_sender(headers: Headers, hosts: Collection[str]) -> None:
    """Keep other sites' pages out, even one whose name has been pointed at this machine."""
    host = headers.get("host", "").lower()
    name = _name_in(host)
    if name not in hosts and not is_address(name):
        raise Refusal(
            400, f"this server does not answer to the host {quoted(name)}: see --allow-host"
        )
    origin = headers.get("origin")
    if origin is not None and not _is_own(origin.lower(), host, hosts, headers):
        raise Refusal(
            403,
            f"pages from the origin {quoted(origin)} may not use this server. "
            "If a proxy serves it there, see --allow-host",
        )


def is_address(name: str) -> bool:
    """Unlike a name, nobody can point localhost or an IP address elsewhere."""
    try:
        return name == "localhost" or ip_address(name) is not None
    except ValueError:
        return False


def _name_in(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _is_own(origin: str, host: str, hosts: Collection[str], headers: Headers) -> bool:
    """A proxy may put its own name in the header Host, or leave out the port."""
    scheme, _, site = origin.partition("://")
    if scheme not in ("http", "https"):
        return False
    if site == host:
        return True
    name = _name_in(site)
    if headers.get("sec-fetch-site") == "same-origin":  # A page cannot forge this header.
        return name in hosts or is_address(name)
    names_another_port = name == _name_in(host) and ":" in host.rpartition("]")[2]
    return name in hosts and not names_another_port


class Rate:
    """A token bucket for each key."""

    def __init__(self, each_second: float, seconds: float, refusal: Text) -> None:
        self.each_second, self.burst = each_second, max(each_second * seconds, 1)
        self.refusal = refusal
        self.buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def spend(self, key: Hashable) -> None:
        now = time.monotonic()
        left, then = self.buckets.pop(key, (self.burst, now))
        left = min(self.burst, left + (now - then) * self.each_second)
        self.buckets[key] = left - (left >= 1), now
        if len(self.buckets) > _MOST_CLIENTS:
            self.buckets.popitem(last=False)
        if left < 1:
            wait = str(ceil((1 - left) / self.each_second))
            message = self.refusal.format(limit=f"{self.each_second:g}")
            raise Refusal(429, message, {"Retry-After": wait})


async def read_body(request: Request, shape: type[_T], limits: Limits) -> _T:
    declared, body, most = request.headers.get("content-length", ""), bytearray(), limits.body_bytes
    if declared.isdecimal() and (len(declared) > 18 or int(declared) > most):
        raise too_large(most)
    try:
        async with asyncio.timeout(limits.client_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    raise too_large(most)
    except TimeoutError:
        message = f"the request took over {limits.client_seconds:g} seconds to arrive"
        raise Refusal(408, message, {"Connection": "close"}) from None
    return decoded(body, shape)


def too_large(most: int) -> Refusal:
    return Refusal(413, f"the request's body is too large: the limit is {most:,} bytes")


def decoded(body: bytes | bytearray, shape: type[_T]) -> _T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise Refusal(400, f"the request's JSON is wrong: {str(error)[:200]}") from None
