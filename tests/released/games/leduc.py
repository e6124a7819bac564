"""Leduc poker: six cards, one each and one shared, and two rounds of at most two raises."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    stake: int = 1
    folded: bool = False


class State(Struct):
    players: list[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    board: Annotated[list[int], bc.Public("cards")] = []


class Fold(bc.Action):
    pass


class Call(bc.Action):
    pass


class Raise(bc.Action):
    pass


class Bet(bc.Decision):
    raises: int = 0
    opens: bool = True
    actions = (Fold, Call, Raise)

    def options(self, t, seat):
        return [Fold()] * (self.raises > 0) + [Call()] + [Raise()] * (self.raises < 2)

    def apply(self, t, seat, action):
        own, other = t.state.players[seat], t.state.players[1 - seat]
        if action == Fold():
            own.folded = True
            t.end()
        elif action == Raise():
            own.stake = other.stake + (4 if t.state.board else 2)
            t.ask(1 - seat, Bet(self.raises + 1, opens=False))
        else:
            own.stake = other.stake
            if self.opens:
                t.ask(1 - seat, Bet(opens=False))


def betting(t):
    t.ask(0, Bet)


def turn_up(t):
    t.draw(t.state.deck, t.state.board)


def showdown(t):
    for hand in t.zones("hand"):
        t.reveal(hand)


def strength(player, board):
    ranks = [card // 2 for card in player.hand]
    return not player.folded, ranks == [card // 2 for card in board], ranks


class Leduc(bc.Game):
    name = "leduc"
    player_counts = (2,)
    score_bounds = bc.ScoreBounds(-13, 13, zero_sum=True)

    def label(self, pool, item):
        return "JQK"[item // 2] + "SH"[item % 2]

    def setup(self, rng):
        return State([Player(), Player()], rng.shuffled(range(6)))

    def flow(self):
        return [bc.Deal(1, "deck", "hand"), betting, turn_up, betting, showdown]

    def score(self, state, seat):
        own, other = state.players[seat], state.players[1 - seat]
        ours, theirs = strength(own, state.board), strength(other, state.board)
        return {"chips": other.stake * (ours > theirs) - own.stake * (ours < theirs)}
