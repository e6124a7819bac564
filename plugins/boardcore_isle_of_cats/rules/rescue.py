"""Rescue cats: commit cards, settle the island order by speed, then rescue by turns."""

import boardcore as bc
from boardcore import Text

from ..actions import Commit, Rescue
from ..components import Field
from ..state import Player, Table, half_baskets_committed
from .anytime import PlayAnytime
from .fields import fields_are_empty
from .placing import may_interrupt, take, that_fit

FISH_TO_LURE = {"left": 3, "right": 5}
LAST_CHANCE = Text("Play an anytime card or use an extra rescue, or pass to end your turn")
EXTRA_RESCUE = Text("Use an extra rescue now?")


class CommitCards(bc.Choose):
    text = Text("Commit any rescue cards, face down")
    help = Text(
        "They give baskets and speed for today, and are then discarded, used or not. Those "
        "that you hold back stay in hand."
    )
    actions = (Commit, bc.Done)
    source, target = "hand", "committed"

    def allows(self, t: Table, seat: int, item: int) -> bool:
        return item in t.game.of_type["rescue"]


def speed(t: Table, seat: int) -> int:
    return sum([t.game.cards[card].speed for card in t.state.players[seat].committed])


def sort_by_speed(t: Table) -> None:
    for player in t.state.players:
        player.committed.sort()  # their order would show which came to hand first
        t.reveal(player.committed)
        player.half_baskets = half_baskets_committed(t, player)
    t.state.order = t.state.order.sorted_by(lambda seat: speed(t, seat), highest_first=True)


def has_basket(player: Player) -> bool:
    return player.half_baskets >= 2 or player.baskets_used < player.baskets


def rescues(t: Table, seat: int) -> list[bc.Each[Rescue]]:
    """Each cat that the seat has a basket, the fish and the room for."""
    player = t.state.players[seat]
    offers = []
    if has_basket(player):
        for side, field in ("left", t.state.left), ("right", t.state.right):
            if player.fish >= FISH_TO_LURE[side] and (cats := that_fit(t, seat, field)):
                offers.append(Rescue.each([side], cats))
    return offers


def extra_rescues(t: Table, seat: int) -> list[bc.Each[Rescue]]:
    return rescues(t, seat) if t.state.players[seat].extra_rescues else []


def why_not_that_cat(t: Table, seat: int, action: Rescue) -> str:
    player = t.state.players[seat]
    if t.find(t.state.field(action.field), action.cat) is None:
        return Text("that cat is not in the {side} field", side=action.field)
    if t.game.mode != "family" and not has_basket(player):
        return Text("there is no basket left to carry it")
    if t.game.mode != "family" and player.fish < FISH_TO_LURE[action.field]:
        words = Text("a cat from the {side} field takes {fish} fish")
        return words.format(side=action.field, fish=FISH_TO_LURE[action.field])
    return Text("that cat fits nowhere on the boat")


def why_no_second_cat(t: Table, seat: int, action: Rescue) -> str:
    if not t.state.players[seat].extra_rescues:
        return Text("a second cat in one turn takes an extra rescue")
    return why_not_that_cat(t, seat, action)


def might_rescue(t: Table, seat: int) -> bool:
    """For all that others know: a card in hand could bring a basket."""
    player = t.state.players[seat]
    return not fields_are_empty(t) and bool(player.hand or has_basket(player))


def pay_for_rescue(player: Player, field: Field) -> None:
    player.fish -= FISH_TO_LURE[field]
    if player.half_baskets >= 2:  # cards go first: they are discarded anyway
        player.half_baskets -= 2
    else:
        player.baskets_used += 1


async def rescue_cat(t: Table, seat: bc.Seat) -> bc.Pass | None:
    """A turn: one cat, and one more for each extra rescue. To decline those is not to pass."""
    move = await t.ask(
        seat,
        rescues(t, seat),
        bc.PASS,
        only_if=might_rescue(t, seat),
        free=PlayAnytime,
        name="rescue-cat",
        text=Text("Rescue a cat, or pass for the phase"),
        help=Text(
            "A cat takes a basket, and 3 fish from the left field or 5 from the right. Once you "
            "pass, you rescue no more today."
        ),
        why_not=why_not_that_cat,
    )
    if not isinstance(move, Rescue):
        return bc.PASS
    while isinstance(move, Rescue):
        pay_for_rescue(t.state.players[seat], move.field)
        await take(t, seat, move.cat, t.state.field(move.field))
        move = await t.ask(
            seat,
            extra_rescues(t, seat),
            bc.PASS,
            only_if=may_interrupt(t, seat) or extra_rescues(t, seat),
            name="rescue-another",
            text=LAST_CHANCE if t.game.at_any_question else EXTRA_RESCUE,
            help=Text(
                "An extra rescue brings one more cat this turn, for the usual basket and fish."
            ),
            why_not=why_no_second_cat,
        )
        if isinstance(move, Rescue):
            t.state.players[seat].extra_rescues -= 1
    return None


def discard_rescue_cards(t: Table) -> None:
    for player in t.state.players:
        t.move_all(player.committed, t.state.discards)
        t.conceal(player.committed)
        player.half_baskets = 0
