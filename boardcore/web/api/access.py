"""Who is asking, which seats they hold, and what they may do, by a route or on the socket."""

import inspect
from collections.abc import Awaitable, Callable
from hmac import compare_digest
from typing import Literal, NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request

import boardcore as bc
from boardcore.language.catalogues import ENGLISH, TAG
from boardcore.language.text import Text
from boardcore.language.voice import Voice
from boardcore.render.wording import voice_of
from boardcore.support.messages import quoted
from boardcore.web.guards import Rate, Refusal
from boardcore.web.served_table import ServedTable
from boardcore.web.services import log
from boardcore.web.storage.records import TableInfo, TableRow
from boardcore.web.tables import Tables, digest
from boardcore.web.workers import JobFailed

Deed = Literal["open", "sit", "hint", "watch"]
Identify = Callable[[Request], str | Awaitable[str | None] | None]
Allow = Callable[[str | None, Deed, TableInfo], bool | Awaitable[bool]]

_FORBIDDEN: dict[Deed, Text] = {
    "open": Text("you may not open this table"),
    "sit": Text("you may not take a seat at this table"),
    "hint": Text("hints are not allowed at this table"),
    "watch": Text("you may not watch this table"),
}


class Visitor(NamedTuple):
    address: str
    user: str | None


class Access:
    def __init__(self, tables: Tables, identify: Identify | None, allow: Allow | None) -> None:
        self.tables, self.identify, self._allow = tables, identify, allow
        busy = Text("too many requests: the limit is {limit} a second")
        self.requests = Rate(tables.limits.requests, 10, busy)
        busy = Text("too many new tables: the limit is {limit} a second")
        self.openings = Rate(tables.limits.new_tables, 60, busy)

    async def visitor(self, request: Request) -> Visitor:
        address = request.client.host if request.client else ""
        self.requests.spend((address, request.path_params.get("id", "")[:64]))
        if self.identify is None:
            return Visitor(address, None)
        user = self.identify(request)
        if inspect.isawaitable(user):
            user = await user
        # Frameworks give an anonymous visitor the empty name, or an object that stands for nobody.
        if user and not isinstance(user, str):
            log.error("identify must give a user's name as text, not %s", type(user).__name__)
            raise Refusal(500, "the server cannot tell who you are: see the server's log")
        if not user or user.isspace():
            raise Refusal(401, Text("sign in first"))
        return Visitor(address, user)

    async def table(self, visitor: Visitor, name: str) -> ServedTable:
        try:
            return await self.tables.table(name)
        except Refusal:
            self.requests.spend((visitor.address, ""))  # or guesses would each have a bucket
            raise

    async def check(self, visitor: Visitor, deed: Deed, table: ServedTable | TableRow) -> None:
        if self._allow is None:
            return
        row = table.now.row(table.id) if isinstance(table, ServedTable) else table
        allowed = self._allow(visitor.user, deed, row.info())
        if not (await allowed if inspect.isawaitable(allowed) else allowed):
            raise Refusal(403, _FORBIDDEN[deed])

    async def admit(self, visitor: Visitor, table: ServedTable, seat: int | None) -> None:
        await self.check(visitor, "watch" if seat is None else "sit", table)


def seat_of_token(table: ServedTable, token: str, *, strict: bool = True) -> int | None:
    """None if the seat was left. If it is `strict`, a token for no seat is refused."""
    given = digest(token)
    for number, seat in enumerate(table.now.setup.seats):
        if seat.token and compare_digest(seat.token, given):
            return None if seat.left else number
    if strict:
        raise Refusal(403, Text("that token is for no seat of this table"))
    return None


def seats_of_user(table: ServedTable, user: str | None) -> list[int]:
    seats = enumerate(table.now.setup.seats)
    return [n for n, seat in seats if user is not None and seat.user == user and not seat.left]


def first_to_act(table: ServedTable, seats: list[int]) -> int | None:
    waited_for = table.now.people_to_act()
    return next((seat for seat in seats if seat in waited_for), next(iter(seats), None))


def only_a_seat() -> Refusal:
    return Refusal(401, "only a seat may do that: send its token", {"WWW-Authenticate": "Bearer"})


def checked_language(lang: str) -> str:
    if lang and not TAG.fullmatch(lang):
        raise Refusal(400, f"a language is a tag such as zh-Hant, not {quoted(lang)}")
    return lang or ENGLISH


def as_refusal(error: Exception) -> Refusal:
    """The messages of faulty rules, bots and saves can quote a hidden card, so they are logged."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPException):  # The app's own, from a hook.
        return Refusal(error.status_code, str(error.detail), dict(error.headers or {}))
    if not isinstance(error, bc.RulesError | bc.SaveError | JobFailed):
        return Refusal(400, error.args[0] if len(error.args) == 1 else str(error))
    log.error("%s", error)
    if isinstance(error, bc.SaveError):
        return Refusal(
            503, Text("that could not be stored, so nothing changed: see the server's log")
        )
    return Refusal(500, Text("the game's code failed, so nothing changed: see the server's log"))


def worded(refusal: Refusal, table: ServedTable | None, lang: str) -> str:
    """A client that names no language is a script, and gets the whole message as it was written."""
    if not lang:
        return str(refusal)
    if table is None:
        return Voice(lang).error(refusal)
    game, setup = table.now.match.game, table.now.setup
    return voice_of(game, lang, setup.names(voice_of(game, lang))).error(refusal)
