"""A small game whose state uses every kind of annotation. It also loads as a .py file."""

from enum import Enum
from typing import Annotated, Literal

from msgspec import Meta, Struct

import boardcore as bc
from boardcore import OWNER, Among, Hidden, Public
from boardcore.grid import CellSet, Grid

SUITS = ("sun", "sun", "moon", "moon", "star", "star")


class Weather(Enum):
    DRY = 1
    WET = 2


class Stall(Struct, frozen=True, tag=True):
    rent: int


class Tent(Struct, frozen=True, tag=True):
    open: bool


class Sale(Struct, frozen=True):
    good: Literal["tea", "silk"]
    price: int
    where: CellSet


class Player(Struct):
    hand: Annotated[list[int], Hidden("cards", seen_by=OWNER)]
    dice: Annotated[list[int], Hidden(among=range(1, 4), seen_by=OWNER)]
    role: Annotated[str | None, Hidden("roles", seen_by=OWNER)]
    coins: Annotated[int, Meta(ge=0, le=99)] = 0


class State(Struct):
    players: list[Player]
    order: bc.TurnOrder
    deck: Annotated[list[int], Hidden("cards")]
    spare_roles: Annotated[list[str], Hidden("roles")]
    field: CellSet
    pond: CellSet
    tolls: dict[str, int]
    stars: Annotated[list[int], Hidden("cards", only=lambda game, n: SUITS[n] == "star")] = []
    shown: Annotated[list[int], Public("cards")] = []
    weather: Weather = Weather.DRY
    mood: Literal["calm", "wild"] | None = None
    leader: bc.Seat | None = None
    bid: int | None = None
    rate: float = 0.5
    motto: str = ""
    pitch: Stall | Tent | None = None
    corner: tuple[int, bool] = (0, False)
    queue: Annotated[list[int], Meta(max_length=3)] = []
    sales: list[Sale] = []
    stock: dict[Literal["tea", "silk"], int] = {}
    debts: dict[int, Weather] = {}
    takings: list[int] = []


class Bid(bc.Action):
    amount: Annotated[int, Among(range(3))]


class Plant(bc.Action):
    x: Annotated[int, Among(range(3))]
    y: Annotated[int, Among(range(2))]


class MakeBid(bc.Decision):
    actions = (Bid,)

    def options(self, t, seat):
        return Bid.each(range(3))

    def apply(self, t, seat, action):
        t.state.players[seat].coins += action.amount


class Water(bc.Decision):
    x: int
    y: int
    actions = (bc.Pass,)

    def options(self, t, seat):
        return [bc.PASS]


class Sow(bc.Decision):
    actions = (Plant, bc.Pass)

    def options(self, t, seat):
        return [Plant.each(~t.state.field), bc.PASS]

    def apply(self, t, seat, action):
        t.state.field |= t.state.field.grid.cell(action.x, action.y)
        t.ask(seat, Water(action.x, action.y))


class Options(bc.Options):
    bonus: int = 0
    tax: float = 0.25
    banner: str = "plain"
    limit: int | None = None
    lanes: tuple[int, ...] = (1, 2)


class Fair(bc.Game[State]):
    """Everyone bids at once, then sows until all pass. The highest bid wins, unless it is 0."""

    name = "fair"
    player_counts = (1, 2, 3)
    options: Options = Options()
    follow_ups = (Water,)

    def label(self, pool, item):
        return SUITS[item] if pool == "cards" else item

    def setup(self, rng):
        deck, roles = rng.shuffled(range(6)), rng.shuffled(["cook", "thief", "judge"])
        players = [
            Player([deck.pop(), deck.pop()], [rng.roll(3), rng.roll(3)], roles.pop())
            for _ in range(self.players)
        ]
        order = bc.TurnOrder.clockwise(self.players)
        return State(players, order, deck, roles, Grid(3, 2).empty, Grid(1, 4).all, {"gate": 2})

    def flow(self):
        return [bc.Together(MakeBid), bc.Repeat(2, "season", bc.UntilAllPass(Sow))]

    def score(self, state, seat):
        return {"coins": state.players[seat].coins, "bonus": self.options.bonus}

    def winners(self, state, scores):
        return super().winners(state, scores) if max(scores) else []
