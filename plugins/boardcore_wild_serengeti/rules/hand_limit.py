"""The limit on unfinished scenes, and discarding down to it."""

import boardcore as bc
from boardcore import Text

from ..actions import Discard
from ..state import Table
from .scenes import SellScenes, discard

HAND_LIMIT = 8


def over_the_limit(t: Table, seat: int) -> bool:
    player = t.state.players[seat]
    return len(player.scenes) > HAND_LIMIT + 2 * t.game.perk(player, "hand")


async def discard_down(t: Table, seat: bc.Seat) -> None:
    """Sell or discard, until the hand is within its limit."""
    while over_the_limit(t, seat):
        move = await t.ask(
            seat,
            Discard.each(t.labels(t.state.players[seat].scenes)),
            only_if=over_the_limit(t, seat),  # a sale may be enough
            free=SellScenes,
            name="discard-down",
            text=Text("You hold too many scenes: sell or discard"),
            help=Text("The limit is 8. Two scenes sell for a coin, and one alone brings nothing."),
        )
        if isinstance(move, Discard):
            discard(t, seat, move.scene)
