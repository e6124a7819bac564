"""Canals: pay cards of one colour to dig canals, and join the two towns of your secret charter."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import EdgeSet, Graph

CANALS = """Ash Bray 2, Ash Cole 3, Bray Cole 1, Bray Dean 4, Cole Eyam 2, Cole Eyam 2, Dean Eyam 2,
Dean Ford 3, Eyam Gale 3, Ford Gale 1, Ford Holt 2, Gale Ince 3, Holt Ince 2, Bray Eyam 3"""
MAP = Graph((a, b, int(length)) for a, b, length in map(str.split, CANALS.split(",")))
CHARTERS = ["Ash-Ford", "Ash-Gale", "Bray-Holt", "Bray-Ince", "Cole-Holt", "Dean-Ince"]
CARDS = bc.Copies({"red": 12, "blue": 12, "green": 12, "wild": 6})
PAID = bc.Several(pool="cards", least=1, most=4)


class Player(Struct):
    canals: Annotated[EdgeSet, bc.On(MAP)]
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    charter: Annotated[list[str], bc.Hidden("charters", seen_by=bc.OWNER)] = []


class State(Struct):
    players: list[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    charters: Annotated[list[str], bc.Hidden("charters")]
    spent: Annotated[list[int], bc.Public("cards")] = []


class Draw(bc.Action):
    pass


class Dig(bc.Action):
    text = "dig {canal} with {paid}"
    canal: Annotated[bc.Edge, bc.On(MAP)]
    paid: Annotated[tuple[str, ...], PAID]


class DrawOrDig(bc.Decision):
    actions = (Draw, Dig)

    def options(self, t, seat):
        me = t.state.players[seat]
        dug = MAP.edges(canal for player in t.state.players for canal in player.canals)
        yield Draw()
        for canal in ~dug - MAP.twins(me.canals):  # nobody may own both of a double canal
            yield Dig.each([canal], PAID.payments(t, me.hand, alike=MAP.length(canal), wild="wild"))

    def apply(self, t, seat, action):
        me = t.state.players[seat]
        if isinstance(action, Draw):
            t.draw(t.state.deck, me.hand, 2, discards=t.state.spent)
        else:
            t.move_all(me.hand, t.state.spent, PAID.find(t, me.hand, action.paid))
            me.canals |= action.canal


class Canals(bc.Game):
    name = "canals"
    player_counts = (2, 3)

    def label(self, pool, item):
        return CARDS[item] if pool == "cards" else item

    def setup(self, rng):
        players = [Player(MAP.edges()) for _ in range(self.players)]
        return State(players, rng.shuffled(range(len(CARDS))), rng.shuffled(CHARTERS))

    def flow(self):
        deal = [bc.Deal(3, "deck", "hand"), bc.Deal(1, "charters", "charter")]
        return [*deal, bc.Repeat(10, "round", bc.EachPlayer(DrawOrDig))]

    def score(self, state, seat):
        me = state.players[seat]
        towns = [charter.split("-") for charter in me.charter]
        trails = [MAP.longest_trail(player.canals) for player in state.players]
        return {
            "canals": MAP.length(me.canals),
            "charter": sum(MAP.distance(a, b) for a, b in towns if MAP.connects(a, b, me.canals)),
            "longest": bc.majority(trails, [4])[seat],
        }
