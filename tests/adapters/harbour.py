"""A small game that declares seats, dice, goods, kinds of card, a face-up top and chosen piles."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore import OWNER, Among, Dice, Hidden, Public
from boardcore.grid import Polyomino


class Card(Struct, frozen=True):
    name: str
    cost: int
    hull: Polyomino
    tags: tuple[str, ...] = ()
    text: str = "It floats."
    artist: bc.Bookkeeping[str] = "unknown"
    copies: int = 3


CARDS = bc.Kinds(
    "cards",
    [
        Card("skiff", 1, Polyomino.parse("#")),
        Card("barge", 2, Polyomino.parse("##"), ("slow", "wide")),
        Card("yawl", 4, Polyomino.parse("##"), ("wide",)),
        Card("junk", 5, Polyomino.parse("#")),
        Card("dhow", -1, Polyomino.parse("#")),
    ],
)
FOR_SALE = ("yawl", "junk", "dhow")


class Player(Struct):
    hand: Annotated[list[int], Hidden("cards", seen_by=OWNER)]
    enemy: Annotated[bc.Seat, Hidden(among=range(3), seen_by=OWNER, fixed=True)]
    goods: Annotated[dict[str, int], Hidden("goods", seen_by=OWNER)] = {}
    purse: Annotated[dict[str, int], Public("money")] = {}


class State(Struct):
    players: bc.PerSeat[Player]
    pile: Annotated[list[int], Hidden("cards", top_shown=True)]
    box: Annotated[list[int], Hidden("cards")]
    market: dict[Annotated[str, Among(pool="cards")], Annotated[list[int], Public("cards")]]
    bag: Annotated[dict[str, int], Hidden("goods", starts_known=True)]
    mint: Annotated[dict[str, int], Public("money")]
    tides: bc.Shared[list[int]]
    dice: Annotated[list[int], Dice(3)]
    wind: Annotated[str, Dice(["calm", "gale"])] = ""
    quay: Annotated[dict[str, int], Public("goods")] = {}
    robbed: bc.Seat | None = None
    grudges: dict[bc.Seat, int] = {}
    ballots: list[bc.PerSeat[bc.Seat]] = []
    cast: bc.Bookkeeping[list[bc.Seat]] = []
    turns: bc.Bookkeeping[int] = 0


class Fish(bc.Action):
    pass


class Sell(bc.Action):
    good: Annotated[str, Among(pool="goods")]


class Rob(bc.Action):
    victim: bc.Seat


class Buy(bc.Action):
    card: Annotated[str, Among(pool="cards")]


class Scrap(Buy):
    pass


class Vote(bc.Action):
    captain: bc.Seat


class Complain(bc.Decision):
    thief: bc.Seat
    actions = (bc.Pass,)

    def options(self, t, seat):
        return [bc.PASS]


class Work(bc.Decision):
    actions = (Fish, Sell, Rob, Buy, Scrap)

    def options(self, t, seat):
        me = t.state.players[seat]
        yield Fish()
        yield Sell.each([good for good, count in me.goods.items() if count])
        yield Rob.each([other for other in t.seats if other != seat])
        yield Buy.each([name for name, pile in t.state.market.items() if pile])
        yield Scrap.each(t.labels(me.hand))

    def apply(self, t, seat, action):
        state, me = t.state, t.state.players[seat]
        state.turns += 1
        match action:
            case Fish():
                state.dice, [state.wind] = t.roll(2, 3), t.roll(1, ["calm", "gale"])
                t.draw(state.bag, me.goods, 2)
                t.draw(state.pile, me.hand)
            case Sell(good):
                t.give(good, me.goods, state.quay)
                t.give({"coin": 500}, state.mint, me.purse)
            case Rob(victim):
                t.draw(state.players[victim].goods, me.goods)
                state.robbed, state.grudges[seat] = victim, state.grudges.get(seat, 0) + 1
                t.ask(victim, Complain(seat))
            case Scrap(card):
                t.move(t.find(me.hand, card), me.hand, state.pile)
            case Buy(card):
                t.draw(state.market[card], me.hand)


class Elect(bc.Sealed):
    actions = (Vote,)

    def options(self, t, seat):
        return Vote.each(t.seats)

    def apply(self, t, seat, action):
        t.state.cast.append(action.captain)


def count_votes(t):
    t.state.ballots.append(t.state.cast)
    t.state.cast = []


class Harbour(bc.Game[State]):
    name = "harbour"
    player_counts = (3,)
    cards = CARDS

    def setup(self, rng):
        unsold, *sold = rng.shuffled(FOR_SALE)
        pile = rng.shuffled(CARDS.of("skiff") + CARDS.of("barge"))
        return State(
            players=[Player([pile.pop()], rng.randrange(3)) for _ in range(3)],
            pile=pile,
            box=CARDS.of(unsold),
            market={name: CARDS.of(name) for name in sorted(sold)},
            bag={"cod": 200, "eel": 100, "pearl": 1},
            mint={"coin": 10**6},
            tides=[4, 5, 6],
            dice=[0, 0],
        )

    def flow(self):
        return bc.Repeat(6, "round", bc.EachPlayer(Work), bc.Together(Elect), count_votes)

    def score(self, state, seat):
        return {"coins": state.players[seat].purse["coin"]}
