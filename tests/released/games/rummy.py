"""Basic rummy, one deal: draw, meld, lay off and discard. Aces are low."""

from itertools import combinations
from typing import Annotated

from msgspec import Struct

import boardcore as bc

NAMES = [rank + suit for suit in "cdhs" for rank in "A23456789TJQK"]
SETS = [cards for r in range(13) for n in (3, 4) for cards in combinations(range(r, 52, 13), n)]
RUNS = [
    tuple(range(ace + low, ace + high))
    for ace in range(0, 52, 13)
    for low in range(11)
    for high in range(low + 3, 14)
]
MELDS = {*SETS, *RUNS}
MELD = bc.Several(
    pool="cards", least=3, most=13, where=[[NAMES[card] for card in meld] for meld in SETS + RUNS]
)
Card = Annotated[str, bc.Among(pool="cards")]


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []


class State(Struct):
    players: list[Player]
    stock: Annotated[list[int], bc.Hidden("cards")]
    pile: Annotated[list[int], bc.Public("cards")] = []
    melds: Annotated[list[list[int]], bc.Public("cards")] = []
    taken: str | None = None  # the card taken from the pile, which may not go straight back
    restocks: int = 0


class Draw(bc.Action):
    source: Annotated[str, bc.Among(["stock", "pile"])]


class Meld(bc.Action):
    cards: Annotated[tuple[str, ...], MELD]


class LayOff(bc.Action):
    text = "lay {card} on {meld}"
    card: Card
    meld: Annotated[int, bc.Among(range(52 // 3))]


class Discard(bc.Action):
    card: Card


class DrawOne(bc.Decision):
    actions = (Draw,)

    def options(self, t, seat):
        return Draw.each([name for name in ("stock", "pile") if t.zone(name)])

    def apply(self, t, seat, action):
        [card] = t.draw(t.zone(action.source), t.zone("hand", seat))
        t.state.taken = NAMES[card] if action.source == "pile" else None


class PlayCards(bc.Decision):
    """Meld and lay off at will. The turn ends with a discard, or with an empty hand."""

    actions = (Meld, LayOff, Discard)

    def asks(self, t, seat):
        return len(t.zone("hand", seat)) > 0

    def options(self, t, seat):
        hand = t.zone("hand", seat)
        yield Meld.each(MELD.subsets(t, hand))
        for number, meld in enumerate(t.state.melds):
            fitting = [card for card in hand if tuple(sorted([*meld, card])) in MELDS]
            yield LayOff.each([NAMES[card] for card in fitting], [number])
        yield Discard.each([n for n in t.labels(hand) if n != t.state.taken or len(hand) == 1])

    def apply(self, t, seat, action):
        hand = t.zone("hand", seat)
        match action:
            case Discard(card):
                t.move(t.find(hand, card), hand, t.state.pile)
                return
            case Meld(cards):
                t.move_all(hand, t.state.melds, MELD.find(t, hand, cards))
            case LayOff(card, meld):
                t.move(t.find(hand, card), hand, t.state.melds[meld])
                t.state.melds[meld].sort()
        t.ask(seat, self)


def turn_up(t):
    t.draw(t.state.stock, t.state.pile)


def restock(t):
    """When the stock runs out, all but the top discard are shuffled to make a new one."""
    if not t.state.stock:
        t.move_all(t.state.pile, t.state.stock, t.state.pile[:-1])
        t.shuffle(t.state.stock)
        t.state.restocks += 1


def deal_is_over(t):
    """Players who only take each other's discards could go on for ever, so turns are limited."""
    return t.count("turn") >= 200 or t.state.restocks == 2 or not all(t.zones("hand"))


class Rummy(bc.Game):
    name = "rummy"
    player_counts = (2, 3, 4)

    def label(self, pool, item):
        return NAMES[item]

    def setup(self, rng):
        return State([Player() for _ in range(self.players)], rng.shuffled(range(52)))

    def flow(self):
        return [
            bc.Deal(10 if self.players == 2 else 7, "stock", "hand"),
            turn_up,
            bc.Turns(DrawOne, PlayCards, restock, until=deal_is_over, name="turn"),
        ]

    def score(self, state, seat):
        return {"left in hand": -sum(min(c % 13 + 1, 10) for c in state.players[seat].hand)}
