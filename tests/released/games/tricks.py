"""Undertow: pass two cards, bid in secret, then win exactly as many tricks as you bid."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

import boardcore as bc

SUITS = "CDHS"
RANKS = 8
HAND = 5
CARDS = range(len(SUITS) * RANKS)

Own = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]
Open = Annotated[list[int], bc.Public("cards")]


def suit(card):
    return SUITS[card // RANKS]


class Options(bc.Options):
    deals: Annotated[int, Meta(ge=1, le=8)] = 3
    trumps: Literal["turned", "spades", "none"] = "turned"
    passing: bool = True


class Player(Struct):
    hand: Own = []
    gift: Own = []
    won: Open = []
    bid: int | None = None
    tricks: int = 0
    trick_points: int = 0
    exact_points: int = 0


class State(Struct):
    players: list[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    order: bc.TurnOrder
    turned: Open = []
    trick: Open = []
    trump: Literal["C", "D", "H", "S"] | None = None


class Give(bc.Action):
    card: Annotated[str, bc.Among(pool="cards")]


class Bid(bc.Action):
    tricks: Annotated[int, bc.Among(range(HAND + 1))]


class Play(bc.Action):
    card: Annotated[str, bc.Among(pool="cards")]


class TookTrick(bc.Event):
    seat: int
    card: str


class PassTwo(bc.Choose):
    text = "Pass two cards to your left"
    actions = (Give,)
    source, target = "hand", "gift"
    least = most = 2


class MakeBid(bc.Decision):
    text = "How many tricks will you take?"
    actions = (Bid,)

    def options(self, t, seat):
        return Bid.each(range(HAND + 1))

    def apply(self, t, seat, action):
        t.state.players[seat].bid = action.tricks


class PlayCard(bc.Decision):
    actions = (Play,)

    def options(self, t, seat):
        hand, trick = t.state.players[seat].hand, t.state.trick
        following = [c for c in hand if trick and suit(c) == suit(trick[0])]
        return Play.each([t.game.label("cards", c) for c in sorted(following or hand)])

    def why_not(self, t, seat, action):
        if t.find(t.state.players[seat].hand, action.card) is None:
            return "you do not hold it"
        return f"you must follow {suit(t.state.trick[0])}"

    def apply(self, t, seat, action):
        hand, trick = t.state.players[seat].hand, t.state.trick
        card = t.find(hand, action.card)
        t.move(card, hand, trick)
        if suit(card) != suit(trick[0]):
            t.rule_out(hand, [c for c in CARDS if suit(c) == suit(trick[0])])


def turn_trump(t):
    s = t.state
    s.order = bc.TurnOrder.clockwise(t.game.players, (t.count("deal") - 1) % t.game.players)
    if t.game.options.trumps == "turned":
        s.trump = suit(t.draw(s.deck, s.turned)[0])
    elif t.game.options.trumps == "spades":
        s.trump = "S"


def hand_over(t):
    t.pass_around(t.zones("gift"))
    for p in t.state.players:
        t.move_all(p.gift, p.hand)


def take_trick(t):
    s = t.state
    best = max(s.trick, key=lambda c: (suit(c) == s.trump, suit(c) == suit(s.trick[0]), c))
    winner = s.order.seats[s.trick.index(best)]
    t.emit(TookTrick(winner, t.game.label("cards", best)))
    t.move_all(s.trick, s.players[winner].won)
    s.players[winner].tricks += 1
    s.order = s.order.starting_with(winner)


def score_deal(t):
    s = t.state
    for p in s.players:
        p.trick_points += p.tricks
        p.exact_points += 5 * (p.tricks == p.bid)
        p.bid, p.tricks = None, 0
        t.move_all(p.won, s.deck)
    t.move_all(s.turned, s.deck)
    t.shuffle(s.deck)


class Undertow(bc.Game):
    name = "undertow"
    player_counts = (3, 4)
    options = Options()
    events = (TookTrick,)

    def label(self, pool, item):
        return f"{item % RANKS + 1}{suit(item)}"

    def setup(self, rng):
        players = [Player() for _ in range(self.players)]
        return State(players, rng.shuffled(CARDS), bc.TurnOrder.clockwise(self.players))

    def flow(self):
        return bc.Repeat(
            self.options.deals,
            "deal",
            bc.Deal(HAND, "deck", "hand"),
            turn_trump,
            bc.If(lambda t: t.game.options.passing, bc.Together(PassTwo), hand_over),
            bc.Together(MakeBid),
            bc.Repeat(
                HAND, "trick", bc.EachPlayer(PlayCard, order=lambda t: t.state.order), take_trick
            ),
            score_deal,
        )

    def score(self, state, seat):
        p = state.players[seat]
        return {"tricks": p.trick_points, "exact bids": p.exact_points}
