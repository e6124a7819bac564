"""Harbour Town, a deck-builder of our own. Each card is one declaration."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore import EachOther, Pick, When, While

Open = Annotated[list[int], bc.Public("cards")]
Own = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]


class Player(Struct):
    deck: Annotated[list[int], bc.Hidden("cards", starts_known=True)]
    hand: Own = []
    drawn: Own = []
    aside: Open = []
    played: Open = []
    pile: Open = []


class State(Struct):
    players: list[Player]
    supply: Open
    scrap: Open = []
    plays: int = 1
    coins: int = 0


class Card:
    def __init__(self, name, cost, *steps, coins=0, points=0, copies=8, when=None):
        self.name, self.cost, self.coins, self.points = name, cost, coins, points
        self.effect, self.copies, self.when = steps and bc.Effect(name, *steps), copies, when


def draw(count, to="hand"):
    return lambda t, s: t.draw(t.zone("deck", s), t.zone(to, s), count, discards=t.zone("pile", s))


def move(source, target):
    return lambda t, seat: t.move_all(t.zone(source, seat), t.zone(target, seat))


def plus(plays=0, coins=0):
    def gain(t):
        t.state.plays += plays
        t.state.coins += coins

    return gain


def attack(*steps):
    return EachOther(Pick("hand", where="seawall", optional=True, action="show", otherwise=steps))


def play(then, **how):
    return Pick("hand", to="played", where=is_work, optional=True, action="play", then=then, **how)


def once(t, seat, item):
    t.state.plays -= 1
    t.run(CARDS[BOX[item]].effect, seat)


def twice(t, seat, item):
    t.then(CARDS[BOX[item]].effect, CARDS[BOX[item]].effect)


def is_work(t, seat, item):
    return CARDS[BOX[item]].effect


def short_of_seven(t, seat):
    return len(t.zone("hand", seat)) < 7 and t.zone("deck", seat) + t.zone("pile", seat)


def over_three(t, seat):
    return len(t.zone("hand", seat)) - 3


def to_the_top(t, seat):
    if t.given("item") in t.zone("pile", seat):
        t.move(t.given("item"), t.zone("pile", seat), t.zone("deck", seat))


DRAW_OR_SET_ASIDE = [
    draw(1, to="drawn"),
    Pick("drawn", to="aside", where=is_work, optional=True, action="set-aside"),
    move("drawn", "hand"),
]
DECK = [
    Card("penny", 0, coins=1, copies=40),
    Card("crown", 3, coins=2, copies=20),
    Card("ingot", 6, coins=3, copies=12),
    Card("hut", 2, points=1, copies=16),
    Card("manor", 8, points=6),
    Card("bonfire", 2, Pick("hand", to="scrap", count=4, optional=True, action="burn")),
    Card("seawall", 2, draw(2)),
    Card("quay", 3, draw(1), plus(plays=2)),
    Card("lookout", 2, draw(3), Pick("hand", to="deck", action="put-back", sealed=True)),
    Card("bazaar", 5, draw(1), plus(plays=1, coins=1)),
    Card("echo", 4, play(twice)),
    Card("raid", 4, plus(coins=2), attack(Pick("hand", to="pile", count=over_three))),
    Card("squall", 5, draw(2), attack(draw(1, to="pile"))),
    Card("archive", 5, While(short_of_seven, *DRAW_OR_SET_ASIDE), move("aside", "pile")),
    Card("courier", 4, plus(coins=2), when=When("gain", "courier", to_the_top)),
    Card("toll", 4, draw(1), when=When("gain", "toll", plus(coins=1), zone="played")),
]
CARDS = {card.name: card for card in DECK}
BOX = bc.Copies({card.name: card.copies for card in DECK})


def begin_turn(t):
    t.state.plays, t.state.coins = 1, 0


def spend_money(t, seat):
    money = [item for item in t.zone("hand", seat) if CARDS[BOX[item]].coins]
    t.move_all(t.zone("hand", seat), t.zone("played", seat), money)
    t.state.coins += sum(CARDS[BOX[item]].coins for item in money)


def can_afford(t, seat, item):
    return CARDS[BOX[item]].cost <= t.state.coins


def pay(t, seat, item):
    t.state.coins -= CARDS[BOX[item]].cost
    t.trigger("gain", seat, item=item)


class HarbourTown(bc.Game):
    name = "harbour_town"
    player_counts = (2, 3, 4)
    label = BOX.label

    def setup(self, rng):
        seats, pennies, huts = range(self.players), BOX.of("penny"), BOX.of("hut")
        decks = [rng.shuffled(pennies[seat::4][:7] + huts[seat::4][:3]) for seat in seats]
        supply = sorted(set(range(len(BOX))).difference(*decks))
        return State([Player(deck) for deck in decks], supply)

    def flow(self):
        turn = bc.EachPlayer(
            begin_turn,
            play(once, count=None, until=lambda t: t.state.plays == 0),
            spend_money,
            Pick(
                "supply",
                to="pile",
                where=can_afford,
                count=2,
                optional=True,
                action="buy",
                then=pay,
            ),
            *(move("played", "pile"), move("hand", "pile"), draw(5)),
        )
        return [bc.EachPlayer(draw(5)), bc.Repeat(15, "round", turn)]

    def score(self, state, seat):
        me = state.players[seat]
        owned = me.deck + me.hand + me.drawn + me.aside + me.played + me.pile
        return {"land": sum(CARDS[BOX[item]].points for item in owned)}
