"""Fireworks: together, build a rocket of each colour, from 1 up to 5.

You see every hand but your own. On your turn, give a hint, play a card, or discard one to win a
hint back. A card that does not fit burns a fuse, and if the third burns, everyone loses. Once the
deck is empty, each player has one more turn.
"""

from typing import Annotated

from msgspec import Struct

import boardcore as bc

COLOURS = ("red", "yellow", "green", "white", "blue")
COPIES = {1: 3, 2: 2, 3: 2, 4: 2, 5: 1}
"""Of each rank, in each colour."""
SLOTS = "ABCDE"
HINTS, FUSES = 8, 3


class Card(Struct, frozen=True):
    name: str
    title: str
    suit: str
    rank: int
    copies: int


CARDS = bc.Kinds(
    "cards",
    [
        Card(f"{colour}-{rank}", str(rank), colour, rank, copies)
        for colour in COLOURS
        for rank, copies in COPIES.items()
    ],
)
CLUES = {
    **{colour: CARDS.where(suit=colour) for colour in COLOURS},
    **{str(rank): CARDS.where(rank=rank) for rank in COPIES},
}

Open = Annotated[list[int], bc.Public("cards")]


class Player(Struct):
    # Each card is a zone of its own, so that a hint can tell of one and not of another.
    hand: dict[str, Annotated[int | None, bc.Hidden("cards", seen_by=bc.OTHERS)]]


class State(Struct):
    rockets: dict[str, int]
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    played: bc.Bookkeeping[Open] = []
    discards: Open = []
    hints: int = HINTS
    fuses: int = FUSES


Slot = Annotated[str, bc.Among(SLOTS, zone="hand")]


class Play(bc.Action):
    slot: Slot


class Discard(bc.Action):
    slot: Slot


class Hint(bc.Action):
    text = "tell {mate} about {clue}"
    mate: Annotated[bc.Seat, bc.Among(zone="hand")]
    clue: Annotated[str, bc.Among(CLUES)]


class Misfired(bc.Event):
    def __str__(self):
        return "It does not fit, and a fuse burns"


def held(t, seat):
    """The cards of a hand, by slot."""
    return {slot: card for slot, card in t.state.players[seat].hand.items() if card is not None}


def zone_of(t, seat, slot):
    return t.zone(f"hand[{slot}]", seat)


def fill_the_hand(t, seat):
    for slot, card in t.state.players[seat].hand.items():
        if card is None:
            t.draw(t.state.deck, zone_of(t, seat, slot))


class TakeATurn(bc.Decision):
    text = "Play, discard, or give a hint"
    actions = (Play, Discard, Hint)

    def options(self, t, seat):
        slots = list(held(t, seat))
        offers = [Play.each(slots)]
        if t.state.hints < HINTS:
            offers.append(Discard.each(slots))
        if t.state.hints:
            for mate in t.others(seat):
                cards = set(t.state.players[mate].hand.values())
                clues = [clue for clue, meant in CLUES.items() if not meant.isdisjoint(cards)]
                offers.append(Hint.each([mate], clues))
        return offers

    def why_not(self, t, seat, action):
        if not isinstance(action, Hint):
            if action.slot not in held(t, seat):
                return "you have no card there"
            return f"nobody may discard while there are {HINTS} hints"
        if not t.state.hints:
            return "there are no hints left"
        return "a hint must point at a card of another player"

    def apply(self, t, seat, action):
        match action:
            case Play(slot):
                play(t, seat, slot)
            case Discard(slot):
                t.draw(zone_of(t, seat, slot), t.state.discards)
                t.state.hints += 1
            case Hint(mate, clue):
                for slot in held(t, mate):
                    t.disclose(zone_of(t, mate, slot), CLUES[clue])
                t.state.hints -= 1


def play(t, seat, slot):
    state, card = t.state, CARDS[held(t, seat)[slot]]
    if card.rank == state.rockets[card.suit] + 1:
        t.draw(zone_of(t, seat, slot), state.played)
        state.rockets[card.suit] = card.rank
        if card.rank == max(COPIES):
            state.hints = min(state.hints + 1, HINTS)
    else:
        t.draw(zone_of(t, seat, slot), state.discards)
        t.emit(Misfired())
        state.fuses -= 1
    if not state.fuses or len(state.played) == len(COLOURS) * len(COPIES):
        t.end()


def the_deck_is_empty(t):
    return not t.state.deck


class Fireworks(bc.Game):
    name = "fireworks"
    player_counts = (2, 3, 4, 5)
    cards = CARDS

    def prepare(self):
        self.teams = [range(self.players)]

    def setup(self, rng):
        slots = SLOTS if self.players < 4 else SLOTS[:4]
        return State(
            rockets=dict.fromkeys(COLOURS, 0),
            players=[Player(dict.fromkeys(slots)) for _ in range(self.players)],
            deck=rng.shuffled(CARDS),
        )

    def flow(self):
        return [
            bc.EachPlayer(fill_the_hand),
            bc.Turns(TakeATurn, fill_the_hand, until=the_deck_is_empty, finish="each player"),
        ]

    def score(self, state, seat):
        return {"rockets": len(state.played) if state.fuses else 0}

    def winners(self, state, scores):
        return range(self.players) if state.fuses else ()

    def evaluate(self, t, seat):
        """For bots: play a card only if it is much likelier to fit than to burn a fuse."""
        return self.score(t.state, seat)["rockets"] + 3 * t.state.fuses
