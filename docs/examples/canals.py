"""Canals: routes on a graph, paid for with cards."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import EdgeSet, Graph

MAP = Graph(
    [
        ("Ash", "Bray", 2),
        ("Ash", "Cole", 3),
        ("Bray", "Cole", 1),
        ("Bray", "Dean", 4),
        ("Cole", "Eyam", 2),
        ("Cole", "Eyam", 2),
        ("Dean", "Eyam", 2),
        ("Dean", "Ford", 3),
        ("Eyam", "Gale", 3),
        ("Ford", "Gale", 1),
        ("Ford", "Holt", 2),
        ("Gale", "Ince", 3),
        ("Holt", "Ince", 2),
        ("Bray", "Eyam", 3),
    ]
)


class Card(Struct, frozen=True):
    name: str
    copies: int


class Charter(Struct, frozen=True):
    name: str
    towns: tuple[str, str]
    points: int


def charter(start, end):
    return Charter(f"{start}-{end}", (start, end), points=MAP.distance(start, end))


CARDS = bc.Kinds("cards", [Card("red", 12), Card("blue", 12), Card("green", 12), Card("wild", 6)])
CHARTERS = bc.Kinds(
    "charters",
    [
        charter("Ash", "Ford"),
        charter("Ash", "Gale"),
        charter("Bray", "Holt"),
        charter("Bray", "Ince"),
        charter("Cole", "Holt"),
        charter("Dean", "Ince"),
    ],
)
PAID = bc.Several(pool="cards", least=1, most=4)


class Player(Struct):
    canals: Annotated[EdgeSet, bc.On(MAP)]
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    charter: Annotated[list[int], bc.Hidden("charters", seen_by=bc.OWNER)] = []


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    charters: Annotated[list[int], bc.Hidden("charters")]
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
        dug = MAP.edges().union(*(player.canals for player in t.state.players))
        yield Draw()
        for canal in ~dug - MAP.twins(me.canals):  # nobody may own both of a double canal
            payments = PAID.payments(t, me.hand, alike=MAP.length(canal), wild="wild")
            yield Dig.each([canal], payments)

    def apply(self, t, seat, action):
        me = t.state.players[seat]
        match action:
            case Draw():
                t.draw(t.state.deck, me.hand, 2, discards=t.state.spent)
            case Dig(canal, paid):
                t.move_all(me.hand, t.state.spent, PAID.find(t, me.hand, paid))
                me.canals |= canal


class Canals(bc.Game):
    """Dig canals, and join the two towns of your secret charter.

    Pay for a canal with cards of one colour. The longest trail scores 4 more.
    """

    name = "canals"
    player_counts = (2, 3)
    cards = CARDS
    charters = CHARTERS

    def setup(self, rng):
        players = [Player(MAP.edges()) for _ in range(self.players)]
        return State(players, deck=rng.shuffled(CARDS), charters=rng.shuffled(CHARTERS))

    def flow(self):
        return [
            bc.Deal(3, "deck", "hand"),
            bc.Deal(1, "charters", "charter"),
            bc.Repeat(10, "round", bc.EachPlayer(DrawOrDig)),
        ]

    def score(self, state, seat):
        me = state.players[seat]
        held = [CHARTERS[item] for item in me.charter]
        joined = [each for each in held if MAP.connects(*each.towns, through=me.canals)]
        trails = [MAP.longest_trail(player.canals) for player in state.players]
        return {
            "canals": MAP.length(me.canals),
            "charter": sum(each.points for each in joined),
            "longest": bc.majority(trails, prizes=[4])[seat],
        }
