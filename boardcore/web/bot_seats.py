"""Plays the seats of bots, and answers for people whose clock has run out."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

import boardcore as bc
from boardcore.interaction.session import SeatAction, Session
from boardcore.language.text import Text, verbatim
from boardcore.processes.pickling import by_value
from boardcore.web import jobs
from boardcore.web.guards import Refusal
from boardcore.web.position import TablePosition, look_alike
from boardcore.web.served_table import ServedTable
from boardcore.web.services import log
from boardcore.web.workers import JobFailed, JobLost

_RETRY_SECONDS = 5
_BEAT_SECONDS = 0.05
"""A bot whose choices are secret answers on a beat, which hides small differences in its work."""


def wake_bots(table: ServedTable) -> None:
    for seat in table.now.match.to_act:
        if seat not in table.thinking and _needs_a_bot(table, seat):
            table.thinking.add(seat)
            table.services.spawn(_play(table, seat), patient=False)


def _needs_a_bot(table: ServedTable, seat: int) -> bool:
    now = table.now
    if table.deleted or now.stopped or table.services.closing or seat not in now.match.to_act:
        return False
    return bool(now.setup.seats[seat].bot) or (now.due is not None and now.due <= time.time())


async def _play(table: ServedTable, seat: int) -> None:
    try:
        while _needs_a_bot(table, seat):
            try:
                await _move(table, seat)
            except bc.SaveError as error:
                log.error("table %s: %s", table.id, error)
                await asyncio.sleep(_RETRY_SECONDS)
    except Refusal:
        pass  # The table has stopped, or is gone.
    except bc.RulesError as error:
        log.error("table %s: %s", table.id, error)
        table.tell(Text("The game's rules failed on a bot's move: see the server's log."))
    except bc.LoadError as error:
        log.error("table %s: %s", table.id, error)
        bot = verbatim(table.now.setup.seats[seat].bot or "")
        table.tell(Text("The bot {bot} is not served, so its seat waits.", bot=bot))
    finally:
        table.thinking.discard(seat)


async def _move(table: ServedTable, seat: int) -> None:
    before, notice, texts = table.now, None, list[str]()
    own = before.setup.seats[seat].bot
    if bot := own or table.services.catalogue.stand_in:
        try:
            texts = await _think(table, before, seat, bot)
        except JobFailed as error:
            log.error("table %s: the bot %s failed: %s", table.id, bot, error)
            failed = Text("The bot {bot} failed or was late, and moved at random.")
            notice = failed.format(bot=verbatim(bot))

    def act(session: Session) -> Sequence[SeatAction]:
        actions = list(map(session.match.game.parse_action, texts))
        return session.play(seat, actions or [bc.Rng().choice(session.match.actions(seat))])

    async def change() -> None:
        now = table.now
        if not _needs_a_bot(table, seat) or now.setup.seats[seat].bot != own:
            return
        if now.match is before.match or await table.run(partial(look_alike, before, now, seat)):
            await table.commit(act, notice=notice)

    await table.alone(change)


async def _think(table: ServedTable, now: TablePosition, seat: int, bot: str) -> list[str]:
    """The bot's actions, after a time that does not tell its rivals what it holds."""
    services, setup = table.services, now.setup
    spec = by_value(services.catalogue.bot(bot))
    watched, once = any(each.is_held for each in setup.seats), not setup.seats[seat].bot
    job = jobs.bot_move, now.packed, spec, seat, setup.bot_seed, watched, once
    began = time.monotonic()
    try:
        found = await services.workers.run(table.pace(seat), *job)
    except JobLost:
        # A service manager that stops the server may well stop its workers first.
        await asyncio.sleep(1)
        if services.closing:
            raise asyncio.CancelledError from None
        found = await services.workers.run(table.pace(seat), *job)
    if any(secret for _, secret in found):
        await asyncio.sleep((began - time.monotonic()) % _BEAT_SECONDS)
    return [text for text, _ in found]


async def advice(table: ServedTable, seat: int) -> list[jobs.Advice]:
    """A search's best moves. One search serves for as long as the seat's position stands."""
    now = table.now
    if seat not in now.match.to_act:
        raise Refusal(409, Text("it is not your turn"))
    asked = table.hints.get(seat)
    stands = await table.run(lambda: asked is not None and look_alike(asked[0], now, seat))
    if asked is not table.hints.get(seat):  # Another request has begun a search meanwhile.
        return await advice(table, seat)
    if asked is None or not stands:
        if asked and not asked[1].done():
            busy = Text("the last hint is still being worked out")
            raise Refusal(429, busy, {"Retry-After": "1"})
        workers = table.services.workers
        job = jobs.hints, now.packed, seat, now.setup.bot_seed, workers.seconds
        search = table.services.spawn(workers.run(table.pace("hints"), *job), patient=False)
        asked = table.hints[seat] = now, search
    found: list[jobs.Advice] = (await asyncio.shield(asked[1]))[0]
    return found
