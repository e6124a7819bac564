"""A small table of cards, on which each test writes its own rules."""

import textwrap

import boardcore as bc

HEAD = """\
from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellMap, Graph, Grid


class Card(Struct, frozen=True):
    name: str
    cost: int
    copies: int = 4


CARDS = bc.Kinds("cards", [Card("ash", 1), Card("elm", 2), Card("fir", 3), Card("oak", 4)])


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    shown: Annotated[list[int], bc.Public("cards")] = []
    points: int = 0


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    pile: Annotated[list[int], bc.Public("cards")] = []
    notes: list[str] = []


class Bid(bc.Action):
    amount: Annotated[int, bc.Among(range(4))]


class Knock(bc.Action):
    pass


def note(t, *words):
    t.state.notes.append(" ".join(map(str, words)))

"""
TAIL = """

class Parlour(bc.Game):
    name = "parlour"
    player_counts = (2, 3)
    cards = CARDS

    def setup(self, rng):
        return State([Player() for _ in range(self.players)], rng.shuffled(CARDS))

    def flow(self):
        return [bc.Deal(3, "deck", "hand"), {flow}]

    def score(self, state, seat):
        return {{"points": state.players[seat].points}}
"""


class Parlour:
    """Writes a game's file, since a rule that waits is read from its source."""

    def __init__(self, folder):
        self.path = folder / "parlour.py"

    def load(self, rules, flow="bc.EachPlayer(turn)", players=2, more=""):
        more = textwrap.indent(textwrap.dedent(more), "    ")
        self.path.write_text(HEAD + textwrap.dedent(rules) + TAIL.format(flow=flow) + more)
        return bc.load(self.path, players)

    def marked_line(self):
        """`file:line` for the line that ends in `# here`."""
        lines = self.path.read_text().splitlines()
        [number] = [n for n, line in enumerate(lines, 1) if line.endswith("# here")]
        return f"{self.path}:{number}"
