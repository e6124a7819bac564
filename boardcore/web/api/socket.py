"""One client's WebSocket to a table: it takes requests, and pushes what changes in the report."""

import asyncio
import time
from contextlib import ExitStack, suppress
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.websockets import WebSocket, WebSocketDisconnect

import boardcore as bc
from boardcore.render.wording import voice_of
from boardcore.web.api import access, deeds, messages
from boardcore.web.api.access import Access, Visitor
from boardcore.web.api.messages import SocketReply, TableReport
from boardcore.web.api.report import Viewpoint, report
from boardcore.web.guards import Refusal, decoded, no_such_table, too_large
from boardcore.web.served_table import ServedTable

_REFUSED, _RESTARTING = 1008, 1012
"""Codes for closing, from RFC 6455 and its registry."""


class _Dropped(Exception):
    """The client has gone, or does not take its messages."""


def _request(data: bytes) -> messages.SocketRequest:
    shape: Any = messages.SocketRequest
    asked: messages.SocketRequest = decoded(data, shape)
    return asked


class TableSocket:
    visitor: Visitor

    def __init__(self, gate: Access, socket: WebSocket) -> None:
        self.gate, self.socket, self.limits = gate, socket, gate.tables.limits
        self.table: ServedTable | None = None
        self.viewpoint = Viewpoint(None, "", frozenset())
        self._by_token: list[int] = []
        self._known: TableReport | None = None
        self._changed = asyncio.Event()
        self._watching = ExitStack()
        self._turn = asyncio.Lock()
        """Held from a request to its reply, so that the reply carries the patch that it caused."""

    async def serve(self) -> None:
        await self.socket.accept()
        with suppress(_Dropped), self._watching:
            code = _RESTARTING
            try:
                await self._converse()
            except (bc.BoardcoreError, HTTPException) as error:
                code = _REFUSED
                await self._send(self._refusal(None, error))
            await self._transmit({"type": "websocket.close", "code": code})

    async def _converse(self) -> None:
        """Until the server stops. An error that it raises ends the connection."""
        # `identify` is written for requests, and the handshake is one.
        request = Request({**self.socket.scope, "type": "http", "method": "GET"})
        self.visitor = await self.gate.visitor(request)
        try:
            async with asyncio.timeout(self.limits.client_seconds):
                first = _request(await self._receive())
        except TimeoutError:
            raise Refusal(408, "no message came in time") from None
        if not isinstance(first, messages.AskToFollow):
            raise Refusal(400, "the first message must be of the type follow")
        self.viewpoint = self.viewpoint._replace(lang=access.checked_language(first.lang))
        self.table = table = await self.gate.table(self.visitor, request.path_params["id"])
        await self._reply(table, first.id, await self._follow(table, first))
        tasks = [asyncio.create_task(self._listen(table)), asyncio.create_task(self._push(table))]
        try:
            await next(asyncio.as_completed(tasks))
        finally:
            for task in tasks:
                task.cancel()
                task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())

    async def _receive(self) -> bytes:
        message = await self.socket.receive()
        if message["type"] != "websocket.receive":
            raise _Dropped
        data: bytes = message.get("bytes") or (message.get("text") or "").encode(errors="replace")
        if len(data) > self.limits.body_bytes:
            raise too_large(self.limits.body_bytes)
        return data

    async def _listen(self, table: ServedTable) -> None:
        while True:
            data = await self._receive()
            self.gate.requests.spend((self.visitor.address, table.id))
            number = decoded(data, messages.NumberedRequest).id
            async with self._turn:
                try:
                    answer = await self._answer(table, _request(data))
                except (bc.BoardcoreError, HTTPException) as error:
                    refusal = self._refusal(number, error)
                    refusal.patch = await self._patch(table)
                    await self._send(refusal)
                else:
                    await self._reply(table, number, answer)

    async def _push(self, table: ServedTable) -> None:
        while not table.services.hung_up:
            await self._changed.wait()
            async with self._turn:
                if self._changed.is_set() and (patch := await self._patch(table)) is not None:
                    await self._send(SocketReply(patch=patch))

    async def _answer(self, table: ServedTable, asked: messages.SocketRequest) -> object:
        if isinstance(asked, messages.AskToFollow):
            return await self._follow(table, asked)
        if isinstance(asked, messages.AskForSign):
            return None
        seat = self.viewpoint.seat if asked.seat is None else asked.seat
        if seat is None or seat not in self._held(table):
            raise access.only_a_seat()
        await self.gate.admit(self.visitor, table, seat)
        match asked:
            case messages.AskToPlay():
                await deeds.play(table, seat, asked.body)
            case messages.AskToUndo():
                await deeds.undo(table, seat, asked.body)
            case messages.AskToReseat():
                await deeds.reseat(table, seat, asked.body)
            case messages.AskForMenu():
                return await deeds.menu(table, seat, self.viewpoint.lang, asked.chosen)
        return None

    def _held(self, table: ServedTable) -> list[int]:
        seats = table.now.setup.seats
        by_token = [seat for seat in self._by_token if not seats[seat].left]
        return by_token or access.seats_of_user(table, self.visitor.user)

    async def _follow(self, table: ServedTable, asked: messages.AskToFollow) -> dict[str, Any]:
        lang = voice_of(table.now.match.game, access.checked_language(asked.lang)).lang
        owners, user = (
            [access.seat_of_token(table, each) for each in asked.tokens],
            self.visitor.user,
        )
        by_token = [seat for seat in dict.fromkeys(owners) if seat is not None]
        held = by_token or access.seats_of_user(table, user)
        seat = access.first_to_act(table, held) if asked.seat is None else asked.seat
        if seat is not None and seat not in held:
            raise access.only_a_seat()
        await self.gate.admit(self.visitor, table, seat)
        self._watch(table, seat)
        self._by_token = by_token
        self.viewpoint = Viewpoint(seat, lang, frozenset(asked.parts))
        for number in by_token:
            await deeds.claim(table, number, user, named=len(held) == 1)
        answer: dict[str, Any] = {"seats": held, "of_tokens": owners}
        return answer if table.now.setup.clock is None else answer | {"now": time.time()}

    def _watch(self, table: ServedTable, seat: int | None) -> None:
        """Count as one who watches this seat, and no longer the last."""
        if self._known is None or seat != self.viewpoint.seat:
            with ExitStack() as watching:
                watching.enter_context(table.watched(seat, self._changed))
                self._watching.close()
                self._watching.enter_context(watching.pop_all())

    async def _patch(self, table: ServedTable) -> msgspec.Raw | None:
        """What has changed since the last one, if anything has."""
        self._changed.clear()
        if table.deleted:
            raise no_such_table()
        if self.viewpoint.seat is not None and self.viewpoint.seat not in self._held(table):
            await self.gate.admit(self.visitor, table, None)
            self._watch(table, None)
            self.viewpoint = self.viewpoint._replace(seat=None)
        drawn = await report(table, self.viewpoint)
        known, self._known = self._known, drawn.report
        return None if known is drawn.report or known == drawn.report else drawn.patch_from(known)

    async def _reply(self, table: ServedTable, number: int, answer: object) -> None:
        await self._send(SocketReply(number, await self._patch(table), answer))

    def _refusal(self, number: int | None, error: Exception) -> SocketReply:
        refusal = access.as_refusal(error)
        message = access.worded(refusal, self.table, self.viewpoint.lang)
        return SocketReply(number, status=refusal.status, error=message)

    async def _send(self, reply: SocketReply) -> None:
        await self._transmit(
            {"type": "websocket.send", "text": msgspec.json.encode(reply).decode()}
        )

    async def _transmit(self, message: dict[str, Any]) -> None:
        try:
            async with asyncio.timeout(self.limits.client_seconds):
                await self.socket.send(message)
        except (TimeoutError, WebSocketDisconnect, OSError, RuntimeError):
            raise _Dropped from None
