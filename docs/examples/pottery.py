"""Pottery: worker placement, counted goods and triggers."""

from collections.abc import Callable
from typing import Annotated, TypeAlias

from msgspec import Struct

import boardcore as bc
from boardcore.render import Panel, Picture, Piece, Space, default_parts

Goods: TypeAlias = dict[str, int]


class Site(Struct, frozen=True):
    text: str
    cost: Goods = {}
    gain: Goods = {}


SITES = {
    "pit": Site("2 clay", gain={"clay": 2}),
    "bank": Site("1 clay, 1 wood", gain={"clay": 1, "wood": 1}),
    "forest": Site("2 wood", gain={"wood": 2}),
    "kiln": Site("2 clay, 1 wood → 2 pots", cost={"clay": 2, "wood": 1}, gain={"pots": 2}),
    "stall": Site("1 pot → 4 coins", cost={"pots": 1}, gain={"coins": 4}),
    "guild": Site("hire from your hand"),
    "inn": Site("draw, and go first"),
}


class Card(Struct, frozen=True):
    name: str
    cost: int
    text: str
    copies: int = 3


CARDS = bc.Kinds(
    "cards",
    [
        Card("digger", 1, "When you visit the pit, gain 1 clay."),
        Card("stoker", 1, "When a rival visits the kiln, gain 1 wood."),
        Card("glazier", 2, "When you visit the kiln, gain 1 pot."),
        Card("landlord", 2, "Each morning, gain 1 coin."),
        Card("apprentice", 3, "Each morning, gain 1 worker."),
    ],
)


class Player(Struct):
    goods: Annotated[Goods, bc.Public("goods")]
    workers: int = 0
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    staff: Annotated[list[int], bc.Public("cards")] = []


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    supply: bc.Bookkeeping[Annotated[Goods, bc.Public("goods")]]
    order: bc.TurnOrder
    visitors: dict[str, bc.Seat | None]


Table: TypeAlias = bc.Table[State, "Pottery"]


class Visit(bc.Action):
    site: Annotated[str, bc.Among(SITES)]


def open_sites(t: Table, me: Player) -> list[str]:
    empty = [name for name, visitor in t.state.visitors.items() if visitor is None]
    return [name for name in empty if t.holds(SITES[name].cost, me.goods)]


async def place_a_worker(t: Table, seat: bc.Seat) -> bc.Pass | None:
    state = t.state
    me = state.players[seat]
    if me.workers == 0:
        return bc.PASS
    move = await t.ask(seat, Visit.each(open_sites(t, me)), bc.PASS, text="Place a worker")
    if isinstance(move, bc.Pass):
        return bc.PASS

    me.workers -= 1
    state.visitors[move.site] = seat
    t.exchange(SITES[move.site].cost, me.goods, SITES[move.site].gain, state.supply)
    if move.site == "guild":
        await hire(t, seat)
    elif move.site == "inn":
        t.draw(state.deck, me.hand)
        state.order = state.order.starting_with(seat)
    await t.trigger(move.site, seat)
    return None


async def hire(t: Table, seat: bc.Seat) -> None:
    goods = t.state.players[seat].goods
    card = await t.pick(
        seat,
        "hand",
        to="staff",
        where=CARDS.where(lambda card: card.cost <= goods["coins"]),
        optional=True,
        action="hire",
    )
    if card is not None:
        t.give({"coins": CARDS[card].cost}, goods, t.state.supply)


def gain(good: str) -> Callable[[Table, int], None]:
    def gain_one(t: Table, seat: int) -> None:
        t.give(good, t.state.supply, t.state.players[seat].goods)

    return gain_one


def gain_a_worker(t: Table, seat: int) -> None:
    t.state.players[seat].workers += 1


def morning(t: Table) -> None:
    t.state.visitors = dict.fromkeys(SITES)
    for seat in t.seats:
        t.state.players[seat].workers = 2
        t.trigger("morning", seat)


class Pottery(bc.Game[State]):
    """Place workers to gather clay and wood, fire and sell pots, and hire staff."""

    name = "pottery"
    player_counts = (2, 3)
    cards = CARDS
    triggers = [
        bc.When("pit", "digger", gain("clay"), zone="staff"),
        bc.When("kiln", "stoker", gain("wood"), zone="staff", by="others"),
        bc.When("kiln", "glazier", gain("pots"), zone="staff"),
        bc.When("morning", "landlord", gain("coins"), zone="staff"),
        bc.When("morning", "apprentice", gain_a_worker, zone="staff"),
    ]

    def setup(self, rng: bc.Rng) -> State:
        return State(
            players=[Player(goods={"coins": 2}) for _ in range(self.players)],
            deck=rng.shuffled(CARDS),
            supply={"clay": 50, "wood": 50, "pots": 50, "coins": 50},  # more than five days can use
            order=bc.TurnOrder.clockwise(self.players),
            visitors=dict.fromkeys(SITES),
        )

    def flow(self) -> list[bc.Step]:
        work = bc.UntilAllPass(place_a_worker, order=lambda t: t.state.order)
        return [bc.Deal(2, "deck", "hand"), bc.Repeat(5, "day", morning, work)]

    def score(self, state: State, seat: int) -> dict[str, int]:
        me = state.players[seat]
        return {"pots": 2 * me.goods["pots"], "coins": me.goods["coins"], "staff": len(me.staff)}

    def picture(self, view: bc.View[State]) -> Picture:
        spaces = []
        for name, seat in view.state.visitors.items():
            workers = [] if seat is None else [Piece.of_seat(seat)]
            spaces.append(Space(name, SITES[name].text, actions=[Visit(name)], pieces=workers))
        the_rest = default_parts(self, view, without=["visitors"])
        return Picture([Panel("Village", spaces), *the_rest])
