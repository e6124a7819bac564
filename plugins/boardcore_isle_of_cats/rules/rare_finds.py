"""Rare finds: the Oshax and treasure cards.

Each must place at least one tile, but lapses if an anytime card played meanwhile leaves no room.
"""

from collections.abc import Awaitable, Callable

from msgspec import Struct

import boardcore as bc
from boardcore import Text

from ..actions import Find, PayFish, Take, TakeOshax
from ..components import COLOURS
from ..state import Table
from .anytime import PlayAnytime, play_card
from .placing import OptionalTreasure, may_interrupt, supply_of, take, that_fit


def oshax_that_fit(t: Table, seat: int) -> list[str]:
    return that_fit(t, seat, t.state.oshax)


async def find_oshax(t: Table, seat: bc.Seat) -> None:
    move = await t.ask(
        seat,
        TakeOshax.each(oshax_that_fit(t, seat), COLOURS),
        only_if=oshax_that_fit(t, seat),
        name="choose-oshax",
        text=Text("Take an Oshax and give it a colour"),
        help=Text("From then on it is a cat of that colour, for families, maps and lessons."),
    )
    if isinstance(move, TakeOshax):
        await take(t, seat, move.oshax, t.state.oshax, move.colour)


def any_treasure_fits(t: Table, seat: int, rare: bool = True) -> bool:
    return bool(that_fit(t, seat, t.state.commons) or (rare and that_fit(t, seat, t.state.rares)))


class FirstTreasure(bc.Decision):
    rare: bool
    text = Text("Take a treasure")
    help = Text(
        "A rare treasure scores 3 points. A common one scores nothing, but a second may follow it."
    )
    actions = (Take,)

    def asks(self, t: Table, seat: int) -> bool:
        return any_treasure_fits(t, seat, self.rare)

    def options(self, t: Table, seat: int) -> bc.Offer:
        rares = that_fit(t, seat, t.state.rares) if self.rare else []
        return Take.each(rares + that_fit(t, seat, t.state.commons))


class SecondTreasure(OptionalTreasure):
    text = Text("Take a second common treasure?")


async def find_treasures(t: Table, seat: bc.Seat, rare: bool = True) -> None:
    """One rare treasure, if `rare` allows, or two common ones."""
    move = await t.ask(seat, FirstTreasure(rare))
    if isinstance(move, Take):
        await take(t, seat, move.treasure, supply_of(t, move.treasure))
        if supply_of(t, move.treasure) is t.state.commons:
            await t.ask(seat, SecondTreasure)


def small_that_fit(t: Table, seat: int) -> list[str]:
    return [name for name in that_fit(t, seat, t.state.commons) if name in t.game.small_treasures]


def can_pay(t: Table, seat: int) -> bool:
    return t.state.players[seat].fish >= 1 and any_treasure_fits(t, seat, rare=False)


def can_find_small(t: Table, seat: int) -> bool:
    return can_pay(t, seat) or bool(small_that_fit(t, seat))


class SecondSmallTreasure(OptionalTreasure):
    text = Text("Take a second small treasure?")

    def treasures(self, t: Table, seat: int) -> list[str]:
        return small_that_fit(t, seat)


async def find_small_treasures(t: Table, seat: bc.Seat) -> None:
    """Two small treasures or, for a fish, any two common ones."""
    move = await t.ask(
        seat,
        Take.each(small_that_fit(t, seat)),
        [PayFish()] if can_pay(t, seat) else [],
        only_if=can_find_small(t, seat),
        name="first-small-treasure",
        text=Text("Take a small treasure, or pay a fish for any common ones"),
        help=Text(
            "A small treasure covers one cell or two. Either way, you may take two treasures."
        ),
    )
    if isinstance(move, Take):
        await take(t, seat, move.treasure, t.state.commons)
        await t.ask(seat, SecondSmallTreasure)
    elif isinstance(move, PayFish):
        t.state.players[seat].fish -= 1
        await find_treasures(t, seat, rare=False)


class RareFind(Struct, frozen=True):
    text: str
    play: Callable[[Table, int], Awaitable[None]]
    playable: Callable[[Table, int], object]


FINDS = {
    "oshax": RareFind(Text("take an Oshax and give it a colour"), find_oshax, oshax_that_fit),
    "rare-or-commons": RareFind(
        Text("take 1 rare treasure, or 2 common"), find_treasures, any_treasure_fits
    ),
    "small-treasures": RareFind(
        Text("take 2 small treasures, or any 2 common for 1 fish"),
        find_small_treasures,
        can_find_small,
    ),
}


def playable_finds(t: Table, seat: int) -> list[Find]:
    held = t.labels(t.state.players[seat].hand, among=t.game.finds)
    return [Find(name) for name in held if t.game.finds[name].rule.playable(t, seat)]


def why_not_that_find(t: Table, seat: int, action: Find) -> str:
    if t.find(t.state.players[seat].hand, action.card) is None:
        return Text("that card is not in hand")
    return Text("nothing that it could take fits on the boat")


async def play_rare_find(t: Table, seat: bc.Seat) -> bc.Pass | None:
    """A turn: one card, and then a last chance for anytime cards, which is no pass."""
    move = await t.ask(
        seat,
        playable_finds(t, seat),
        bc.PASS,
        only_if=t.state.players[seat].hand,
        free=PlayAnytime,
        name="play-rare-find",
        text=Text("Play an Oshax or treasure card, or pass for the phase"),
        help=Text(
            "These are the yellow cards, and need no basket. Those that you do not play stay in "
            "hand."
        ),
        why_not=why_not_that_find,
    )
    if not isinstance(move, Find):
        return bc.PASS
    play_card(t, seat, move.card)
    await t.game.finds[move.card].rule.play(t, seat)
    await t.ask(
        seat,
        bc.PASS,
        only_if=may_interrupt(t, seat),
        name="finish-rare-find",
        text=Text("Play an anytime card, or pass to end your turn"),
        help=Text("Purple cards can be played at any time. If you pass, you keep them for later."),
    )
    return None
