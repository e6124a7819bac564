"""Basic rummy, one deal: several cards in one action."""

from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

import boardcore as bc

RANKS = "A23456789TJQK"
SUITS = ("clubs", "diamonds", "hearts", "spades")


class Card(Struct, frozen=True):
    name: str
    suit: str
    rank: int


CARDS = bc.Kinds(
    "cards",
    [Card(sign + suit[0], suit, rank) for suit in SUITS for rank, sign in enumerate(RANKS, 1)],
)


def every_meld() -> Iterator[tuple[int, ...]]:
    """Three or four cards of one rank, or a run of three or more in one suit."""
    for rank in range(1, 14):
        cards = sorted(CARDS.where(rank=rank))
        yield from combinations(cards, 3)
        yield tuple(cards)
    for suit in SUITS:
        cards = sorted(CARDS.where(suit=suit))
        for start in range(len(cards)):
            for stop in range(start + 3, len(cards) + 1):
                yield tuple(cards[start:stop])


MELDS = {meld: [CARDS[card].name for card in meld] for meld in every_meld()}
MELD = bc.Several(pool="cards", least=3, most=13, where=list(MELDS.values()))


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []


class State(Struct):
    players: bc.PerSeat[Player]
    stock: Annotated[list[int], bc.Hidden("cards")]
    pile: Annotated[list[int], bc.Public("cards")] = []
    melds: Annotated[list[list[int]], bc.Public("cards")] = []
    restocks: int = 0


Table: TypeAlias = bc.Table[State, "Rummy"]
CardName: TypeAlias = Annotated[str, bc.Among(pool="cards", zone="hand")]


class Draw(bc.Action):
    source: Literal["stock", "pile"]


class Meld(bc.Action):
    cards: Annotated[tuple[str, ...], MELD]


class LayOff(bc.Action):
    text = "lay {card} on {meld}"
    card: CardName
    meld: Annotated[int, bc.Among(range(len(CARDS) // 3))]


class Discard(bc.Action):
    card: CardName


def lay_offs(t: Table, hand: list[int]) -> Iterator[LayOff]:
    for number, meld in enumerate(t.state.melds):
        for card in hand:
            if tuple(sorted([*meld, card])) in MELDS:
                yield LayOff(CARDS[card].name, number)


async def take_turn(t: Table, seat: bc.Seat) -> None:
    state = t.state
    hand = state.players[seat].hand

    draw = await t.ask(seat, Draw.each(name for name in ("stock", "pile") if t.zone(name)))
    # A card from the pile may not go straight back, unless it is the last in the hand.
    taken: CardName | None = CARDS[state.pile[-1]].name if draw.source == "pile" else None
    t.draw(t.zone(draw.source), hand)

    while hand:
        move = await t.ask(
            seat,
            Meld.each(MELD.subsets(t, hand)),
            lay_offs(t, hand),
            Discard.each(name for name in t.labels(hand) if name != taken or len(hand) == 1),
            text="Meld, lay off, or discard to end your turn",
        )
        match move:
            case Meld(cards):
                t.move_all(hand, state.melds, MELD.find(t, hand, cards))
            case LayOff(card, meld):
                t.move(t.find(hand, card), hand, state.melds[meld])
                t.reorder(state.melds[meld], sorted(state.melds[meld]))
            case Discard(card):
                t.move(t.find(hand, card), hand, state.pile)
                break


def turn_up(t: Table) -> None:
    t.draw(t.state.stock, t.state.pile)


def restock(t: Table) -> None:
    """When the stock runs out, all but the top discard are shuffled to make a new one."""
    if not t.state.stock:
        t.move_all(t.state.pile, t.state.stock, t.state.pile[:-1])
        t.shuffle(t.state.stock)
        t.state.restocks += 1


def deal_is_over(t: Table) -> bool:
    """Players who only take each other's discards could go on for ever, so turns are limited."""
    somebody_is_out = any(not player.hand for player in t.state.players)
    return somebody_is_out or t.state.restocks == 2 or t.count("turn") >= 200


class Rummy(bc.Game[State]):
    """Get rid of your cards: draw, meld, lay off and discard. Aces are low."""

    name = "rummy"
    player_counts = (2, 3, 4)
    cards = CARDS

    def setup(self, rng: bc.Rng) -> State:
        return State([Player() for _ in range(self.players)], stock=rng.shuffled(CARDS))

    def flow(self) -> list[bc.Step]:
        return [
            bc.Deal(10 if self.players == 2 else 7, "stock", "hand"),
            turn_up,
            bc.Turns(take_turn, restock, until=deal_is_over, name="turn"),
        ]

    def score(self, state: State, seat: int) -> dict[str, int]:
        hand = state.players[seat].hand
        return {"left in hand": -sum(min(CARDS[card].rank, 10) for card in hand)}
