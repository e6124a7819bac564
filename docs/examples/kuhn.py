"""Kuhn poker, the smallest game of betting."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc


class Card(Struct, frozen=True):
    name: str
    rank: int
    suit: str = "spades"


CARDS = bc.Kinds("cards", [Card("J", 11), Card("Q", 12), Card("K", 13)])


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    stake: int = 1


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]


class Bet(bc.Action):
    pass


class BetOrPass(bc.Decision):
    actions = (Bet, bc.Pass)

    def asks(self, t, seat):
        return t.state.players[seat].stake == 1

    def options(self, t, seat):
        return [bc.PASS, Bet()]

    def apply(self, t, seat, action):
        t.state.players[seat].stake = 2


def stakes_differ(t):
    return t.state.players[0].stake != t.state.players[1].stake


def showdown(t):
    for hand in t.zones("hand"):
        t.reveal(hand)


def strength(player):
    """A player who did not match a bet has folded, so the stake counts before the card."""
    return player.stake, [CARDS[card].rank for card in player.hand]


class Kuhn(bc.Game):
    """Win chips with the higher card. There are three cards, and one bet of one chip."""

    name = "kuhn"
    player_counts = (2,)
    score_bounds = bc.ScoreBounds(-2, 2, zero_sum=True)
    cards = CARDS

    def setup(self, rng):
        return State([Player(), Player()], rng.shuffled(CARDS))

    def flow(self):
        return [
            bc.Deal(1, "deck", "hand"),
            bc.EachPlayer(BetOrPass),
            bc.If(stakes_differ, bc.EachPlayer(BetOrPass, order=lambda t: [0])),
            bc.Unless(stakes_differ, showdown),
        ]

    def score(self, state, seat):
        own, other = state.players[seat], state.players[1 - seat]
        return {"chips": other.stake if strength(own) > strength(other) else -own.stake}
