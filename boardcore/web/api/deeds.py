"""What a seat can ask for, whether by a route or on the socket."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import asdict

from boardcore.interaction.widgets import Menu
from boardcore.language.text import Text
from boardcore.render.wording import actions_in_words, voice_of
from boardcore.web.api.messages import AdvisedMove, Play, Reseat, Undo
from boardcore.web.api.report import screen
from boardcore.web.bot_seats import advice
from boardcore.web.guards import Refusal
from boardcore.web.served_table import ServedTable
from boardcore.web.tables import LONGEST_NAME, checked_name


async def play(table: ServedTable, seat: int, body: Play) -> None:
    texts = [body.action] if isinstance(body.action, str) else body.action
    await table.play(seat, body.step, texts, body.keep_hand)


async def undo(table: ServedTable, seat: int, body: Undo) -> None:
    await table.undo(seat, body.step)


async def reseat(table: ServedTable, seat: int, body: Reseat) -> None:
    changes = {name: value for name, value in asdict(body).items() if value is not UNSET}
    if isinstance(body.name, str):
        changes["name"] = checked_name(body.name) or table.now.setup.seats[seat].name
    if isinstance(body.bot, str):
        table.services.catalogue.bot(body.bot)
    await table.reseat(seat, changes)


async def claim(table: ServedTable, seat: int, user: str | None, *, named: bool = False) -> None:
    """A user who comes with a seat's token then finds that seat on any device."""
    own = table.now.setup.seats[seat]
    if user is not None and own.user != user and not table.now.stopped:
        name = own.name or (checked_name(user[:LONGEST_NAME]) if named else "")
        await table.reseat(seat, {"user": user, "name": name})


async def leave(table: ServedTable, seat: int) -> None:
    bot = table.services.catalogue.stand_in or table.now.setup.seats[seat].bot
    if bot is None:
        raise Refusal(409, Text("this server has no bot to take your seat"))
    await table.reseat(seat, {"bot": bot, "left": True})


async def menu(table: ServedTable, seat: int, lang: str, chosen: Sequence[str]) -> Menu:
    found = await table.run(lambda: screen(table.id, table.now, seat, lang, chosen).menu)
    if found is None:
        raise Refusal(409, Text("it is not your turn"))
    return found


async def hints(table: ServedTable, seat: int, lang: str) -> list[AdvisedMove]:
    game, setup = table.now.match.game, table.now.setup
    found = await advice(table, seat)
    voice = voice_of(game, lang, setup.names(voice_of(game, lang)))
    return await table.run(
        lambda: [AdvisedMove(*move, actions_in_words(game, move[0], voice)) for move in found]
    )
