"""New Shore: settle an island, trade its goods, and be the first to ten points."""

from typing import Annotated, Literal

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellMap, EdgeSet, HexGrid, Lattice, PlaceSet

ISLAND = HexGrid.hexagon(2)
MAP = Lattice(ISLAND)
CORNERS = {land: MAP.corners(land) for land in ISLAND.all}
GOODS = ("clay", "timber", "flax", "oats", "iron")
LANDS = ["clay", "iron"] * 3 + ["timber", "flax", "oats"] * 4
NUMBERS = [2, 12] + [3, 4, 5, 6, 8, 9, 10, 11] * 2
WHARVES = [*GOODS, "any", "any", "any", "any"]
WHARF_SITES = [MAP.coast()[n] for n in (0, 3, 7, 10, 13, 17, 20, 23, 27)]

ROAD = {"clay": 1, "timber": 1}
FARM = {"clay": 1, "timber": 1, "flax": 1, "oats": 1}
HALL = {"oats": 2, "iron": 3}
CARD = {"flax": 1, "oats": 1, "iron": 1}
PLAYER_AID = (
    "Build and trade. Road: clay, timber. Farm: clay, timber, flax, oats. Hall: 2 oats, 3 iron. "
    "Card: flax, oats, iron."
)
MOST_ROADS, MOST_FARMS, MOST_HALLS = 15, 5, 4
OFFERS_A_TURN = 2


class Card(Struct, frozen=True):
    name: str
    text: str
    copies: int


CARDS = bc.Kinds(
    "cards",
    [
        Card("hunter", "Drive the wolf to another land.", 14),
        Card("surveyor", "Build two roads for nothing.", 2),
        Card("windfall", "Take any two goods from the bank.", 2),
        Card("levy", "Name a good. Your rivals give you all that they have of it.", 2),
        Card("relic", "Worth 1 point. It stays in your hand.", 5),
    ],
)
PLAYABLE = ("hunter", "surveyor", "windfall", "levy")
Corner = Annotated[bc.Place, bc.On(MAP)]
Corners = Annotated[PlaceSet, bc.On(MAP)]
Land = Annotated[bc.Cell, bc.On(ISLAND)]
OwnCards = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]


class Options(bc.Options):
    target: int = 10  # the points that win
    rounds: int = 200  # after these, the most points win


class Player(Struct):
    farms: Corners = MAP.places()
    halls: Corners = MAP.places()
    roads: Annotated[EdgeSet, bc.On(MAP)] = MAP.edges()
    goods: Annotated[dict[str, int], bc.Hidden("goods", seen_by=bc.OWNER)] = {}
    cards: OwnCards = []
    new_cards: OwnCards = []  # they cannot be played in the turn that they were bought
    played: Annotated[list[int], bc.Public("cards")] = []

    @property
    def homes(self):
        return self.farms | self.halls

    def share_of(self, land):
        """A land gives 1 good to each farm beside it, and 2 to each hall."""
        return len(self.farms & CORNERS[land]) + 2 * len(self.halls & CORNERS[land])


class State(Struct):
    players: bc.PerSeat[Player]
    lands: CellMap[Literal["clay", "timber", "flax", "oats", "iron"]]
    numbers: CellMap[int]
    wharves: Annotated[dict[str, PlaceSet], bc.On(MAP)]
    wolf: Land
    bank: Annotated[dict[str, int], bc.Public("goods")]
    deck: Annotated[list[int], bc.Hidden("cards")]
    dice: Annotated[list[int], bc.Dice()] = []
    best_road: bc.Seat | None = None
    best_hunter: bc.Seat | None = None
    winner: bc.Seat | None = None


class Roll(bc.Action):
    pass


class BuildRoad(bc.Action):
    text = "build a road on {side}"
    side: Annotated[bc.Edge, bc.On(MAP)]


class BuildFarm(bc.Action):
    text = "build a farm at {corner}"
    corner: Corner


class BuildHall(bc.Action):
    text = "build a hall at {corner}"
    corner: Corner


class BuyCard(bc.Action):
    text = "buy a card"


class Play(bc.Action):
    card: Annotated[str, bc.Among(PLAYABLE)]


class Sell(bc.Action):
    text = "sell {count} {give} for {get}"
    count: Literal[2, 3, 4]
    give: Annotated[str, bc.Among(pool="goods", zone="goods")]
    get: Annotated[str, bc.Among(pool="goods", zone="bank")]


class MakeOffer(bc.Action):
    text = "make an offer"


class DriveWolf(bc.Action):
    text = "send the wolf to {land}"
    land: Land


class StealFrom(bc.Action):
    text = "steal from {victim}"
    victim: bc.Seat


class Demand(bc.Action):
    good: Annotated[str, bc.Among(pool="goods")]


# The order of play


async def settle(t, seat):
    """Place a farm and a road beside it. The second farm brings the goods of its lands."""
    state, me = t.state, t.state.players[seat]
    farm = await t.ask(seat, BuildFarm.each(open_corners(state)), text="Place a farm")
    me.farms |= farm.corner
    if len(me.farms) == 2:
        lands = MAP.cells_at(farm.corner) & state.lands.cells
        t.give([state.lands[land] for land in lands], state.bank, me.goods)
    road = await t.ask(seat, BuildRoad.each(MAP.edges_at(farm.corner)), text="Place a road by it")
    me.roads |= road.side


async def turn(t, seat):
    state, me = t.state, t.state.players[seat]
    may_play: bool = True  # one card a turn, before or after the roll
    offers: int = OFFERS_A_TURN
    claim_victory(t, seat)

    move = await t.ask(seat, Roll(), plays(t, seat), text="Roll, or play a card first")
    if isinstance(move, Play):
        may_play = False
        await play_card(t, seat, move.card)
    await roll(t, seat)

    while not isinstance(move, bc.Done):
        move = await t.ask(seat, moves(t, seat, may_play, offers), text=PLAYER_AID)
        match move:
            case BuildRoad() | BuildFarm() | BuildHall() | BuyCard():
                buy(t, seat, move)
            case Sell(count, give, get):
                t.exchange({give: count}, me.goods, get, state.bank)
            case MakeOffer():
                offers -= 1
                await t.then(TRADE)
            case Play(card):
                may_play = False
                await play_card(t, seat, card)
    t.move_all(me.new_cards, me.cards)


def moves(t, seat, may_play, offers):
    yield from purchases(t, seat)
    yield from sales(t, seat)
    if offers and total(t.state.players[seat].goods):
        yield MakeOffer()
    if may_play:
        yield plays(t, seat)
    yield bc.DONE


# The dice


async def roll(t, seat):
    t.state.dice = t.roll(2)
    if sum(t.state.dice) == 7:
        await t.then(DISCARD)
        await drive_wolf(t, seat)
    else:
        harvest(t, sum(t.state.dice))


def harvest(t, number):
    state = t.state
    due = {}
    for land in state.numbers.where(number) - state.wolf:
        shares = due.setdefault(state.lands[land], [0] * len(t.seats))
        for seat, player in enumerate(state.players):
            shares[seat] += player.share_of(land)
    for good, shares in due.items():
        takers = [seat for seat in t.seats if shares[seat]]
        # If the bank cannot pay everyone it pays nobody, but a sole taker gets what there is.
        if sum(shares) <= state.bank[good] or len(takers) == 1:
            for seat in takers:
                count = min(shares[seat], state.bank[good])
                t.give({good: count}, state.bank, state.players[seat].goods)


def half_if_over_seven(t, seat):
    held = total(t.state.players[seat].goods)
    return held // 2 if held > 7 else 0


DISCARD = bc.Together(
    bc.Pick(
        "goods",
        to="bank",
        count=half_if_over_seven,
        action="discard",
        text="Discard half your goods",
    )
)


async def drive_wolf(t, seat):
    """The wolf's land gives nothing. Whoever moves it robs a rival who lives there."""
    state = t.state
    move = await t.ask(seat, DriveWolf.each(ISLAND.all - state.wolf), text="Move the wolf")
    state.wolf = move.land
    near = [rival for rival in t.others(seat) if state.players[rival].share_of(state.wolf)]
    victims = [rival for rival in near if total(state.players[rival].goods)]
    if victims:
        theft = await t.ask(seat, StealFrom.each(victims), text="Steal a good", plays_itself=True)
        t.draw(state.players[theft.victim].goods, state.players[seat].goods)


# Building


def purchases(t, seat):
    state, me = t.state, t.state.players[seat]
    if t.holds(ROAD, me.goods):
        yield BuildRoad.each(open_sides(state, seat))
    if t.holds(FARM, me.goods) and len(me.farms) < MOST_FARMS:
        yield BuildFarm.each(open_corners(state) & MAP.ends(me.roads))
    if t.holds(HALL, me.goods) and len(me.halls) < MOST_HALLS:
        yield BuildHall.each(me.farms)
    if t.holds(CARD, me.goods) and state.deck:
        yield BuyCard()


def buy(t, seat, move):
    state, me = t.state, t.state.players[seat]
    match move:
        case BuildRoad(side):
            t.give(ROAD, me.goods, state.bank)
            me.roads |= side
            award_best_road(t)
        case BuildFarm(corner):
            t.give(FARM, me.goods, state.bank)
            me.farms |= corner
            award_best_road(t)  # it may cut a rival's
        case BuildHall(corner):
            t.give(HALL, me.goods, state.bank)
            me.farms -= corner
            me.halls |= corner
        case BuyCard():
            t.give(CARD, me.goods, state.bank)
            t.draw(state.deck, me.new_cards)
    claim_victory(t, seat)


def open_corners(state):
    """No two homes may be neighbours."""
    homes = MAP.places().union(*(player.homes for player in state.players))
    return ~MAP.spread(homes, 1)


def open_sides(state, seat):
    """A road leads on from a player's own roads or homes, but not through a rival's home."""
    me = state.players[seat]
    if len(me.roads) == MOST_ROADS:
        return MAP.edges()
    starts = (me.homes | MAP.ends(me.roads)) - rival_homes(state, seat)
    return MAP.edges_at(starts) - MAP.edges().union(*(player.roads for player in state.players))


def rival_homes(state, seat):
    homes = MAP.places().union(*(player.homes for player in state.players))
    return homes - state.players[seat].homes


# Trading

TRADE = bc.Trade("goods")


def sales(t, seat):
    """The bank gives one good for 4 alike. A home on a wharf makes that 3, or 2 of its own good."""
    state, me = t.state, t.state.players[seat]
    usual = 3 if me.homes & state.wharves["any"] else 4
    for give in GOODS:
        count = 2 if me.homes & state.wharves[give] else usual
        if me.goods[give] >= count:
            yield Sell.each([count], [give], [g for g in GOODS if g != give and state.bank[g]])


def total(goods):
    return sum(goods.values())


# Cards


def plays(t, seat):
    return Play.each(t.labels(t.state.players[seat].cards, among=PLAYABLE))


async def play_card(t, seat, card):
    state, me = t.state, t.state.players[seat]
    t.move(t.find(me.cards, card), me.cards, me.played)
    match card:
        case "hunter":
            hunters = [count_of("hunter", player.played) for player in state.players]
            state.best_hunter = holder(state.best_hunter, hunters, least=3)
            await drive_wolf(t, seat)
        case "surveyor":
            for _ in range(2):
                if open_sides(state, seat):
                    road = await t.ask(
                        seat, BuildRoad.each(open_sides(state, seat)), text="Build a free road"
                    )
                    me.roads |= road.side
            award_best_road(t)
        case "windfall":
            await t.pick(seat, "bank", to="goods", count=2, action="take")
        case "levy":
            demand = await t.ask(seat, Demand.each(GOODS), text="Name the good to levy")
            for rival in t.others(seat):
                theirs = state.players[rival].goods
                t.give({demand.good: theirs[demand.good]}, theirs, me.goods, shown=True)
                t.rule_out(theirs, [demand.good])
    claim_victory(t, seat)


def count_of(name, cards):
    return sum(CARDS[card].name == name for card in cards)


# Points


def road_length(state, seat):
    return MAP.longest_trail(state.players[seat].roads, blocked=rival_homes(state, seat))


def award_best_road(t):
    lengths = [road_length(t.state, seat) for seat in t.seats]
    t.state.best_road = holder(t.state.best_road, lengths, least=5)


def holder(before, counts, least):
    """Who has a prize now. Its holder keeps it on a tie, and anyone else must lead alone."""
    leaders = [seat for seat, count in enumerate(counts) if count == max(counts) >= least]
    if before in leaders:
        return before
    return leaders[0] if len(leaders) == 1 else None


def claim_victory(t, seat):
    """Players can win only in their own turns."""
    if total(t.game.score(t.state, seat)) >= t.game.options.target:
        t.state.winner = seat
        t.end()


class NewShore(bc.Game):
    name = "new_shore"
    title = "New Shore"
    player_counts = (3, 4)
    options = Options()
    cards = CARDS
    chance_samples = 1  # a turn has many questions, so the bots plan it on one sample

    def setup(self, rng):
        moor, *fertile = rng.shuffled(ISLAND.all)
        lands = CellMap.from_pairs(ISLAND, zip(fertile, LANDS, strict=True))
        while True:  # until no 6 or 8 lies beside another
            numbers = CellMap.from_pairs(ISLAND, zip(fertile, rng.shuffled(NUMBERS), strict=True))
            if len((numbers.where(6) | numbers.where(8)).components()) == 4:
                break
        wharves = dict.fromkeys(WHARVES, MAP.places())
        for side, kind in zip(WHARF_SITES, rng.shuffled(WHARVES), strict=True):
            wharves[kind] |= MAP.ends(side)
        players = [Player() for _ in range(self.players)]
        bank = dict.fromkeys(GOODS, 19)
        return State(players, lands, numbers, wharves, moor, bank, rng.shuffled(CARDS))

    def flow(self):
        there_and_back = bc.TurnOrder.clockwise(self.players).snake()
        return [
            bc.Phase("landing", bc.EachPlayer(settle, order=lambda t: there_and_back)),
            bc.Repeat(self.options.rounds, "round", bc.EachPlayer(turn)),
        ]

    def score(self, state, seat):
        me = state.players[seat]
        return {
            "farms": len(me.farms),
            "halls": 2 * len(me.halls),
            "relics": count_of("relic", me.cards + me.new_cards),
            "best road": 2 if state.best_road == seat else 0,
            "best hunter": 2 if state.best_hunter == seat else 0,
        }

    def winners(self, state, scores):
        return super().winners(state, scores) if state.winner is None else [state.winner]

    def evaluate(self, t, seat):
        """For the bots: points, and what will lead to more."""
        state, me = t.state, t.state.players[seat]
        income = sum(me.share_of(land) * (6 - abs(7 - n)) for land, n in state.numbers.items())
        saved = sum(min(me.goods[good], n) for price in (FARM, HALL) for good, n in price.items())
        return (
            total(self.score(state, seat))
            + 0.1 * income
            + 0.1 * len(me.roads)
            + 0.3 * bool(open_corners(state) & MAP.ends(me.roads))
            + 0.2 * (len(me.cards) + len(me.new_cards) + 1.5 * len(me.played))
            + 0.03 * saved
        )
