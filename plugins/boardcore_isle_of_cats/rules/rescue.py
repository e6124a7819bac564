"""Rescue cats: commit cards, settle the island order by speed, then rescue by turns."""

from typing import ClassVar

import boardcore as bc

from ..actions import Commit, Rescue
from ..state import Player, Table, half_baskets_committed
from .anytime import PlayAnytime
from .fields import fields_are_empty
from .placing import may_interrupt, take, that_fit

FISH_TO_LURE = {"left": 3, "right": 5}


class CommitCards(bc.Choose):
    text = "Commit any rescue cards, face down"
    actions = (Commit, bc.Done)
    source, target = "hand", "committed"

    def allows(self, t: Table, seat: int, item: int) -> bool:
        return t.game.cards[item].type == "rescue"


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


def rescues(t: Table, seat: int) -> list[bc.Each]:
    """Each cat that the seat has a basket, the fish and the room for."""
    player = t.state.players[seat]
    offers: list[bc.Each] = []
    if has_basket(player):
        for side, field in ("left", t.state.left), ("right", t.state.right):
            if player.fish >= FISH_TO_LURE[side] and (cats := that_fit(t, seat, field)):
                offers.append(Rescue.each([side], cats))
    return offers


class RescueCat(bc.Decision):
    text = "Rescue a cat, or pass for the phase"
    actions = (Rescue, bc.Pass)
    free: ClassVar[tuple[type[bc.Decision], ...]] = (PlayAnytime,)

    def asks(self, t: Table, seat: int) -> bool:
        player = t.state.players[seat]
        return not fields_are_empty(t) and bool(player.hand or has_basket(player))

    def options(self, t: Table, seat: int) -> bc.Offer:
        return *rescues(t, seat), bc.PASS

    def why_not(self, t: Table, seat: int, action: Rescue) -> str:
        player = t.state.players[seat]
        if t.find(t.state.field(action.field), action.cat) is None:
            return f"that cat is not in the {action.field} field"
        if not has_basket(player):
            return "there is no basket left to carry it"
        if player.fish < FISH_TO_LURE[action.field]:
            return f"a cat from the {action.field} field takes {FISH_TO_LURE[action.field]} fish"
        return "that cat fits nowhere on the boat"

    def apply(self, t: Table, seat: int, action: Rescue) -> None:
        player = t.state.players[seat]
        player.fish -= FISH_TO_LURE[action.field]
        if player.half_baskets >= 2:  # cards go first: they are discarded anyway
            player.half_baskets -= 2
        else:
            player.baskets_used += 1
        take(t, seat, action.cat, t.state.field(action.field))
        if t.game.at_any_question:
            t.ask(seat, FinishRescue)
        elif player.extra_rescues:
            t.ask(seat, RescueAnother)


class RescueAnother(RescueCat):
    """Use an extra rescue in the same turn. Declining keeps it, and is no pass."""

    text = "Use an extra rescue now?"
    free = ()

    def asks(self, t: Table, seat: int) -> bool:
        return bool(rescues(t, seat))

    def apply(self, t: Table, seat: int, action: Rescue) -> None:
        t.state.players[seat].extra_rescues -= 1
        super().apply(t, seat, action)


class FinishRescue(RescueAnother):
    """The same, and a last chance for anytime cards, even with the fields empty."""

    text = "Play an anytime card or use an extra rescue, or pass to end your turn"

    def extras(self, t: Table, seat: int) -> list[bc.Each]:
        return rescues(t, seat) if t.state.players[seat].extra_rescues else []

    def asks(self, t: Table, seat: int) -> bool:
        return may_interrupt(t, seat) or bool(self.extras(t, seat))

    def options(self, t: Table, seat: int) -> bc.Offer:
        return *self.extras(t, seat), bc.PASS

    def why_not(self, t: Table, seat: int, action: Rescue) -> str:
        if not t.state.players[seat].extra_rescues:
            return "a second cat in one turn takes an extra rescue"
        return super().why_not(t, seat, action)


def discard_rescue_cards(t: Table) -> None:
    for player in t.state.players:
        t.move_all(player.committed, t.state.discards)
        t.conceal(player.committed)
        player.half_baskets = 0
