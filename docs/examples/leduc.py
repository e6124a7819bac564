"""Leduc poker, a small game of betting for solvers."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc


class Card(Struct, frozen=True):
    name: str
    rank: int
    suit: str


CARDS = bc.Kinds(
    "cards",
    [
        Card("JS", 11, "spades"),
        Card("JH", 11, "hearts"),
        Card("QS", 12, "spades"),
        Card("QH", 12, "hearts"),
        Card("KS", 13, "spades"),
        Card("KH", 13, "hearts"),
    ],
)


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    stake: int = 1
    folded: bool = False


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    board: Annotated[list[int], bc.Public("cards")] = []
    raises: int = 0  # in this round of betting


class Fold(bc.Action):
    pass


class Call(bc.Action):
    pass


class Raise(bc.Action):
    pass


class Bet(bc.Decision):
    actions = (Fold, Call, Raise)

    def options(self, t, seat):
        if t.state.raises == 0:
            return [Call(), Raise()]
        if t.state.raises == 1:
            return [Fold(), Call(), Raise()]
        return [Fold(), Call()]

    def apply(self, t, seat, action):
        state = t.state
        own, other = state.players[seat], state.players[1 - seat]
        match action:
            case Fold():
                own.folded = True
                t.end()
            case Call():
                own.stake = other.stake
            case Raise():
                own.stake = other.stake + (4 if state.board else 2)
                state.raises += 1


def bets_are_level(t):
    """Both have spoken, and their stakes are the same."""
    first, second = t.state.players
    return first.stake == second.stake and t.count("bet") >= 2


def turn_up(t):
    t.draw(t.state.deck, t.state.board)
    t.state.raises = 0


def showdown(t):
    for hand in t.zones("hand"):
        t.reveal(hand)


def strength(player, board):
    """A pair with the shared card beats a high card."""
    ranks = [CARDS[card].rank for card in player.hand]
    has_pair = ranks == [CARDS[card].rank for card in board]
    return not player.folded, has_pair, ranks


class Leduc(bc.Game):
    """Win chips with a pair, or else with the higher card.

    Of six cards, each player has one, and one is shared. There are two rounds of betting, with at
    most two raises in each.
    """

    name = "leduc"
    player_counts = (2,)
    score_bounds = bc.ScoreBounds(-13, 13, zero_sum=True)
    cards = CARDS

    def setup(self, rng):
        return State([Player(), Player()], rng.shuffled(CARDS))

    def flow(self):
        betting = bc.Turns(Bet, until=bets_are_level, name="bet")
        return [bc.Deal(1, "deck", "hand"), betting, turn_up, betting, showdown]

    def score(self, state, seat):
        own, other = state.players[seat], state.players[1 - seat]
        ours, theirs = strength(own, state.board), strength(other, state.board)
        if ours == theirs:
            return {"chips": 0}
        return {"chips": other.stake if ours > theirs else -own.stake}
