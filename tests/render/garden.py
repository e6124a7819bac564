"""A game with no picture, secrets of each kind, awkward names and every shape of option."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellSet, Grid

NASTY = "</script><img src=x onerror=\"document.title='hit'\">[bold]&\x1b[2J\u202e{{7*7}}"
GRID = Grid(5, 4)
X = Annotated[int, bc.Among(range(5))]
Y = Annotated[int, bc.Among(range(4))]


class Player(Struct):
    plants: CellSet
    packet: Annotated[list[int], bc.Hidden("seeds", seen_by=bc.OWNER)] = []
    kept: Annotated[list[int], bc.Hidden("seeds", seen_by=bc.OWNER)] = []
    bid: int = 0


class State(Struct):
    players: list[Player]
    deck: Annotated[list[int], bc.Hidden("seeds")]
    shown: Annotated[list[int], bc.Public("seeds")] = []
    motto: str = NASTY
    beds: list[list[int]] = []
    track: list[int | None] = []


class Keep(bc.Action):
    seed: Annotated[str, bc.Among(pool="seeds")]


class Sow(bc.Action):
    x: X
    y: Y


class Transplant(bc.Action):
    from_x: X
    from_y: Y
    to_x: X
    to_y: Y


class Bid(bc.Action):
    tens: Annotated[int, bc.Among(range(10))]
    ones: Annotated[int, bc.Among(range(10))]


class Whispered(bc.Event):
    word: str


class KeepSeeds(bc.Choose):
    actions = (Keep, bc.Done)
    source, target, rest = "packet", "kept", None

    def price(self, t, seat, item):
        return 2

    def budget(self, t, seat):
        return 4

    def resolve(self, t, seat, answer):
        t.emit(Whispered(f"whisper-for-{seat}"), to=seat)


class SowOne(bc.Decision):
    actions = (Sow,)

    def prompt(self, game):
        return f"Sow {NASTY}"

    def options(self, t, seat):
        return [Sow(x, y) for x, y in ~t.state.players[seat].plants]

    def apply(self, t, seat, action):
        t.state.players[seat].plants |= GRID.cell(action.x, action.y)
        t.ask(seat, MoveOne)


class MoveOne(bc.Decision):
    actions = (Transplant,)

    def options(self, t, seat):
        plants = t.state.players[seat].plants
        return Transplant.each(plants, ~plants)

    def apply(self, t, seat, action):
        cells = [(action.from_x, action.from_y), (action.to_x, action.to_y)]
        t.state.players[seat].plants ^= GRID.cells(cells)


class BidOnce(bc.Decision):
    actions = (Bid,)

    def options(self, t, seat):
        return Bid.each(range(10), range(10))

    def apply(self, t, seat, action):
        t.state.players[seat].bid = 10 * action.tens + action.ones


def show_one(t):
    t.draw(t.state.deck, t.state.shown)


class Garden(bc.Game):
    name = "garden"
    title = f"Garden {NASTY}"
    player_counts = (2, 3)
    follow_ups = (MoveOne,)
    events = (Whispered,)

    def setup(self, rng):
        players = [Player(GRID.empty) for _ in range(self.players)]
        return State(players, rng.shuffled(range(20)), beds=[[1, 2], [3, 4]], track=[None, 7] * 3)

    def flow(self):
        return [
            bc.Phase("seeds", show_one, bc.Deal(3, "deck", "packet"), bc.Together(KeepSeeds)),
            bc.Phase("<b>sowing</b>", bc.EachPlayer(SowOne), show_one, bc.EachPlayer(BidOnce)),
        ]

    def label(self, pool, item):
        return f"seed{item:02}"

    def describe(self, pool, item):
        return f"grows {item} tall {NASTY}"

    def score(self, state, seat):
        return {NASTY: state.players[seat].bid}
