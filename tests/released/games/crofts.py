"""Crofts: lay hexes so that their sides match, and build huts to claim the land that they join."""

from typing import Annotated, Literal

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellMap, HexGrid, HexSet

Land = Literal["wood", "lake", "field"]
LANDS = {"w": "wood", "l": "lake", "f": "field"}
FACES = ["wwwlll", "lllfff", "fffwww", "wwwwff", "llllww", "ffffll", "wwllff", "wwffll"]  # by side
TILES = bc.Copies(dict.fromkeys(FACES, 2))
BOARD = HexGrid.hexagon(len(TILES) + 1)  # room to grow in any direction
HUTS = 3


class State(Struct):
    land: CellMap[tuple[Land, Land, Land, Land, Land, Land]]
    huts: list[HexSet]
    pile: Annotated[list[int], bc.Hidden("tiles")]
    drawn: Annotated[list[int], bc.Public("tiles")] = []
    used: Annotated[list[int], bc.Public("tiles")] = []


class Lay(bc.Action):
    text = "lay {cell} turn {turn}"
    cell: Annotated[bc.Cell, bc.On(BOARD)]
    turn: Annotated[bc.Side, bc.On(BOARD)]


class Build(bc.Action):
    pass


def turned(face, turn):
    return tuple(LANDS[face[BOARD.turned(side, -turn)]] for side in BOARD.sides)


def fitting_turns(tiles, around):
    turns = BOARD.sides
    for side, neighbour in around.items():
        facing = neighbour[BOARD.opposite(side)]
        turns = [turn for turn in turns if tiles[turn][side] == facing]
    return turns


def regions(land, kind):
    """Each stretch of one kind of land that covers several tiles."""
    joined = land.regions(lambda cell, side, other: land[cell][side] == kind)
    return [region for region in joined if len(region) > 1]


def draw_a_tile(t, seat):
    t.move_all(t.state.drawn, t.state.used)  # the last one, if it fitted nowhere
    t.draw(t.state.pile, t.state.drawn)


class LayTheTile(bc.Decision):
    actions = (Lay, bc.Pass)

    def options(self, t, seat):
        land, [face] = t.state.land, t.labels(t.state.drawn)
        tiles = [turned(face, turn) for turn in BOARD.sides]
        ways = {cell: fitting_turns(tiles, land.around(cell)) for cell in land.frontier()}
        return [Lay.each([cell], turns) for cell, turns in ways.items() if turns] or [bc.PASS]

    def apply(self, t, seat, action):
        [face] = t.labels(t.state.drawn)
        t.state.land = t.state.land.put(action.cell, turned(face, action.turn))
        t.move_all(t.state.drawn, t.state.used)
        if len(t.state.huts[seat]) < HUTS:
            t.ask(seat, BuildAHut(action.cell))


class BuildAHut(bc.Decision):
    cell: Annotated[bc.Cell, bc.On(BOARD)]
    actions = (Build, bc.Pass)

    def options(self, t, seat):
        return [Build(), bc.PASS]

    def apply(self, t, seat, action):
        t.state.huts[seat] |= BOARD.cell(*self.cell)


class Crofts(bc.Game):
    name = "crofts"
    player_counts = (2, 3)

    def label(self, pool, item):
        return TILES[item]

    def setup(self, rng):
        land = CellMap(BOARD).put((0, 0), turned("wwllff", 0))
        return State(land, [BOARD.empty] * self.players, rng.shuffled(range(len(TILES))))

    def flow(self):
        return bc.Turns(draw_a_tile, LayTheTile, until=lambda t: not t.state.pile)

    def score(self, state, seat):
        """The most huts in a region win a point for each of its tiles."""
        return {
            kind: sum(
                bc.majority([len(huts & region) for huts in state.huts], [len(region)])[seat]
                for region in regions(state.land, kind)
            )
            for kind in LANDS.values()
        }
