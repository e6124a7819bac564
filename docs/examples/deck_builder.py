"""Harbour Town, a deck-builder. Each match uses ten of its 26 crew cards, with money and land."""

from functools import cache
from typing import Annotated, Literal

from msgspec import Struct

import boardcore as bc

Open = Annotated[list[int], bc.Public("cards")]
Own = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]


class Options(bc.Options):
    crew: tuple[str, ...] = ()  # cards that the supply must have; the rest of the ten are drawn


class Player(Struct):
    deck: Annotated[list[int], bc.Hidden("cards", starts_known=True)]
    discards: Annotated[list[int], bc.Hidden("cards", top_shown=True)] = []
    hand: Own = []
    looking_at: Own = []
    set_aside: Open = []
    played: Open = []
    turns: int = 0

    def cards(self):
        zones = self.deck, self.discards, self.hand, self.looking_at, self.set_aside, self.played
        return [CARDS[card] for zone in zones for card in zone]


class State(Struct):
    players: bc.PerSeat[Player]
    supply: dict[Annotated[str, bc.Among(pool="cards")], Open]
    box: bc.Bookkeeping[Open]  # the cards that this match does not use
    scrap: Open = []
    plays: int = 1
    buys: int = 1
    coins: int = 0
    florin_bonus: int = 0


class Card(Struct, frozen=True):
    """A card that is played gives its draws, plays, buys and coins, and then uses its power."""

    name: str
    cost: int
    text: str = ""
    power: bc.Step | None = None
    draws: int = 0
    plays: int = 0
    buys: int = 0
    coins: int = 0
    points: int = 0
    suit: Literal["crew", "money", "land", "nuisance"] = "crew"
    copies: int = 10


# A turn


async def turn(t, seat):
    state, me = t.state, t.state.players[seat]
    while state.plays:
        card = await pick_crew(t, seat, "hand")
        if card is None:
            break
        state.plays -= 1
        await play(t, seat, card)

    money = [card for card in me.hand if card in MONEY]
    t.move_all(me.hand, me.played, money)
    state.coins += sum(CARDS[card].coins for card in money)
    if t.find(me.played, "florin") is not None:
        state.coins += state.florin_bonus

    while state.buys:
        card = await t.pick(
            seat,
            "supply",
            to="discards",
            where=costing_up_to(state.coins),
            optional=True,
            action="buy",
            text=f"Buy a card that costs up to {state.coins}",
        )
        if card is None:
            break
        state.buys -= 1
        state.coins -= CARDS[card].cost

    t.move_all(me.hand, me.discards)
    t.move_all(me.played, me.discards)
    draw(t, seat, 5)
    state.plays, state.buys, state.coins, state.florin_bonus = 1, 1, 0, 0
    me.turns += 1


async def play(t, seat, item):
    card = CARDS[item]
    draw(t, seat, card.draws)
    t.state.plays += card.plays
    t.state.buys += card.buys
    t.state.coins += card.coins
    if card.power:
        await t.run(POWERS[card.name], seat)


# The words that the cards use


@cache
def costing_up_to(coins):
    return CARDS.where(lambda card: card.cost <= coins)


def draw(t, seat, count, to="hand"):
    me = t.state.players[seat]
    t.draw(me.deck, t.zone(to, seat), count, discards=me.discards)


def gain(t, seat, name, to="discards"):
    t.draw(t.state.supply[name], t.zone(to, seat))


async def gain_up_to(
    t, seat, limit: int, to: Literal["discards", "hand"], only_money: bool = False
):
    await t.pick(
        seat,
        "supply",
        to=to,
        where=costing_up_to(limit) & MONEY if only_money else costing_up_to(limit),
        action="gain",
        text=f"Gain a card that costs up to {limit}",
    )


async def pick_crew(t, seat, source, text="Play a crew card"):
    return await t.pick(
        seat, source, to="played", where=CREW, optional=True, action="play", text=text
    )


async def discard(t, seat, count: int):
    await t.pick(seat, "hand", to="discards", count=count, sealed=True, action="discard")


async def discard_any(t, seat, source):
    return await t.pick(
        seat, source, to="discards", count=None, optional=True, sealed=True, action="discard"
    )


async def attacked(t, seat):
    """The rivals who do not show a seawall."""
    victims = []
    for rival in t.others(seat):
        if "seawall" in t.state.supply:
            wall = await t.pick(
                rival, "hand", where="seawall", optional=True, action="show", text="Show a seawall?"
            )
            if wall is not None:
                continue
        victims.append(rival)
    return victims


def empty_piles(t):
    return list(t.state.supply.values()).count([])


# The powers


async def rummage(t, seat):
    draw(t, seat, len(await discard_any(t, seat, "hand")))


async def jetsam(t, seat):
    await t.pick(seat, "hand", to="scrap", count=4, optional=True, action="scrap")


async def dredger(t, seat):
    t.reveal(t.zone("discards", seat), to=seat)
    await t.pick(seat, "discards", to="deck", optional=True, sealed=True, action="put-back")
    t.conceal(t.zone("discards", seat))


def chandler(t, seat):
    t.state.florin_bonus += 1


async def deckhand(t, seat):
    draw(t, seat, 1, to="discards")
    card = await pick_crew(t, seat, "discards", "Play the card that you turned up?")
    if card is not None:
        await play(t, seat, card)


async def boatyard(t, seat):
    await gain_up_to(t, seat, 4, "discards")


async def customs(t, seat):
    gain(t, seat, "florin", to="deck")
    for rival in await attacked(t, seat):
        if await t.pick(rival, "hand", to="deck", where=LAND, action="put-back") is None:
            t.show(t.zone("hand", rival), t.zone("hand", rival))


async def press_gang(t, seat):
    for rival in await attacked(t, seat):
        await discard(t, rival, len(t.zone("hand", rival)) - 3)


async def pawnshop(t, seat):
    penny = await t.pick(seat, "hand", to="scrap", where="penny", optional=True, action="scrap")
    if penny is not None:
        t.state.coins += 3


async def flotsam(t, seat):
    await discard(t, seat, empty_piles(t))


async def refit(t, seat):
    card = await t.pick(seat, "hand", to="scrap", action="scrap")
    if card is not None:
        await gain_up_to(t, seat, CARDS[card].cost + 2, "discards")


async def echo(t, seat):
    card = await pick_crew(t, seat, "hand", "Play a crew card twice")
    if card is not None:
        await play(t, seat, card)
        await play(t, seat, card)


async def wrecker(t, seat):
    gain(t, seat, "ingot")
    for rival in await attacked(t, seat):
        draw(t, rival, 2, to="set_aside")
        await t.pick(
            rival,
            "set_aside",
            to="scrap",
            rest="discards",
            where=["florin", "ingot"],
            action="scrap",
        )


def regatta(t, seat):
    for rival in t.others(seat):
        draw(t, rival, 1)


async def logbook(t, seat):
    me = t.state.players[seat]
    while len(me.hand) < 7 and (me.deck or me.discards):
        draw(t, seat, 1, to="looking_at")
        await t.pick(
            seat,
            "looking_at",
            to="set_aside",
            rest="hand",
            where=CREW,
            optional=True,
            action="skip",
            text="Skip this card if it is crew, or pass to keep it",
        )
    t.move_all(me.set_aside, me.discards)


async def assayer(t, seat):
    card = await t.pick(seat, "hand", to="scrap", where=MONEY, optional=True, action="scrap")
    if card is not None:
        await gain_up_to(t, seat, CARDS[card].cost + 3, "hand", only_money=True)


async def masthead(t, seat):
    draw(t, seat, 2, to="looking_at")
    await t.pick(
        seat, "looking_at", to="scrap", count=2, optional=True, action="scrap", text="Scrap any"
    )
    await discard_any(t, seat, "looking_at")
    text = "Put them back, the last on top"
    await t.pick(seat, "looking_at", to="deck", count=2, sealed=True, action="put-back", text=text)


async def squall(t, seat):
    for rival in await attacked(t, seat):
        gain(t, rival, "barnacle")


async def shipwright(t, seat):
    await gain_up_to(t, seat, 5, "hand")
    await t.pick(seat, "hand", to="deck", sealed=True, action="put-back")


# The cards

IN_EVERY_MATCH = [
    Card("penny", 0, coins=1, suit="money", copies=60),
    Card("florin", 3, coins=2, suit="money", copies=40),
    Card("ingot", 6, coins=3, suit="money", copies=30),
    Card("hut", 2, points=1, suit="land", copies=24),
    Card("cottage", 5, points=3, suit="land", copies=12),
    Card("manor", 8, points=6, suit="land", copies=12),
    Card("barnacle", 0, points=-1, suit="nuisance", copies=30),
]
TO_CHOOSE_FROM = [
    Card("rummage", 2, "Discard what you like, and draw as many.", rummage, plays=1),
    Card("jetsam", 2, "Scrap up to 4 cards of your hand.", jetsam),
    Card("seawall", 2, "Show it from your hand to be safe from an attack.", draws=2),
    Card("dredger", 3, "You may put one of your discards on your deck.", dredger, draws=1, plays=1),
    Card("chandler", 3, "1 more coin if you spend a florin this turn.", chandler, draws=1, plays=1),
    Card("deckhand", 3, "Discard your top card. You may play it, if crew.", deckhand, coins=2),
    Card("quay", 3, draws=1, plays=2),
    Card("boatyard", 3, "Gain a card of cost 4 or less.", boatyard),
    Card("customs", 4, "A florin goes on your deck. Attack: rivals put a land on theirs.", customs),
    Card("saltings", 4, "1 point for every 10 cards that you own.", suit="land", copies=12),
    Card("press-gang", 4, "Attack: rivals keep only 3 cards in hand.", press_gang, coins=2),
    Card("pawnshop", 4, "You may scrap a penny for 3 coins.", pawnshop),
    Card("flotsam", 4, "Discard 1 for each empty pile.", flotsam, draws=1, plays=1, coins=1),
    Card("refit", 4, "Scrap a card, and gain one that costs up to 2 more.", refit),
    Card("trawler", 4, draws=3),
    Card("echo", 4, "You may play another crew card, and it works twice.", echo),
    Card(
        "wrecker",
        5,
        "Gain an ingot. Attack: rivals turn up 2, and scrap a florin or ingot.",
        wrecker,
    ),
    Card("regatta", 5, "Your rivals draw 1 each.", regatta, draws=4, buys=1),
    Card("fish-fair", 5, plays=2, buys=1, coins=2),
    Card("chart-room", 5, draws=2, plays=1),
    Card("logbook", 5, "Fill your hand to 7. You may skip crew, which is then discarded.", logbook),
    Card("arcade", 5, draws=1, plays=1, buys=1, coins=1),
    Card("assayer", 5, "You may scrap money, for money in hand that costs up to 3 more.", assayer),
    Card("masthead", 5, "Scrap, discard or reorder your top 2 cards.", masthead, draws=1, plays=1),
    Card("squall", 5, "Attack: rivals gain a barnacle.", squall, draws=2),
    Card("shipwright", 6, "Take a card of cost 5 or less in hand. Put 1 on your deck.", shipwright),
]
CARDS = bc.Kinds("cards", IN_EVERY_MATCH + TO_CHOOSE_FROM)
CREW, MONEY, LAND = (CARDS.where(suit=suit) for suit in ("crew", "money", "land"))
POWERS = {card.name: bc.Effect(card.name, card.power) for card in TO_CHOOSE_FROM if card.power}


class HarbourTown(bc.Game):
    name = "harbour_town"
    title = "Harbour Town"
    version = 2
    player_counts = (2, 3, 4)
    options = Options()
    cards = CARDS
    chance_samples = 1  # a turn has many questions, so the bots plan it on one sample

    def prepare(self):
        if unknown := set(self.options.crew) - {card.name for card in TO_CHOOSE_FROM}:
            raise bc.LoadError(f"there is no {min(unknown)} to choose")
        if len(set(self.options.crew)) > 10:
            raise bc.LoadError("choose at most 10 cards")

    def setup(self, rng):
        box = {card.name: CARDS.of(card.name) for card in IN_EVERY_MATCH + TO_CHOOSE_FROM}

        def take(name, count):
            taken, box[name] = box[name][:count], box[name][count:]
            return taken

        decks = [rng.shuffled(take("penny", 7) + take("hut", 3)) for _ in range(self.players)]
        wanted = [card for card in TO_CHOOSE_FROM if card.name in self.options.crew]
        others = [card for card in TO_CHOOSE_FROM if card not in wanted]
        chosen = sorted(wanted + rng.sample(others, 10 - len(wanted)), key=TO_CHOOSE_FROM.index)
        sizes = {"land": 8 if self.players == 2 else 12, "nuisance": 10 * (self.players - 1)}
        supply = {
            card.name: take(card.name, sizes.get(card.suit, card.copies))
            for card in IN_EVERY_MATCH + chosen
        }
        unused = [card for pile in box.values() for card in pile]
        return State([Player(deck) for deck in decks], supply, unused)

    def flow(self):
        def over(t):
            return not t.state.supply["manor"] or empty_piles(t) >= 3

        return [bc.Deal(5, "deck", "hand"), bc.Turns(turn, until=over)]

    def score(self, state, seat):
        owned = state.players[seat].cards()
        return {
            "cards": sum(card.points for card in owned),
            "saltings": sum(len(owned) // 10 for card in owned if card.name == "saltings"),
        }

    def tie_break(self, state, seat):
        return -state.players[seat].turns

    def evaluate(self, t, seat):
        """For the bots: points, and a rich deck for as long as there are manors to buy."""
        owned = t.state.players[seat].cards()
        riches = sum(card.cost for card in owned if card.suit != "land") / max(len(owned), 1)
        return sum(self.score(t.state, seat).values()) + 2 * riches * len(t.state.supply["manor"])
