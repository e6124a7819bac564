# Corners: lay your pieces so that they meet your own by a corner, and never by a side.
# A first piece covers its owner's starting cell. Whoever covers most cells wins.
from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellSet, Grid, Polyomino

BOARD = Grid(14, 14)
STARTS = [BOARD.cell(3, 3), BOARD.cell(10, 10)]
PICTURES = {
    "I1": "#", "I2": "##", "I3": "###", "V3": "##/#.",
    "I4": "####", "L4": "###/#..", "O4": "##/##", "S4": ".##/##.", "T4": "###/.#.",
    "F5": ".##/##./.#.", "I5": "#####", "L5": "####/#...", "N5": "###./..##",
    "P5": "###/##.", "T5": "###/.#./.#.", "U5": "#.#/###", "V5": "###/#../#..",
    "W5": "#../##./.##", "X5": ".#./###/.#.", "Y5": "####/.#..", "Z5": "##./.#./.##",
}  # fmt: skip
SHAPES = {name: Polyomino.parse(picture) for name, picture in PICTURES.items()}


class State(Struct):
    covered: list[CellSet]
    pieces: list[list[str]]


class Lay(bc.Action):
    piece: Annotated[str, bc.Among(list(SHAPES))]
    x: Annotated[int, bc.Among(range(14))]
    y: Annotated[int, bc.Among(range(14))]
    orientation: Annotated[int, bc.Among(range(8))]


def room(state, seat):
    """The cells that a seat may cover, and those of which it must cover one."""
    mine, theirs = state.covered[seat], state.covered[1 - seat]
    return ~(mine | mine.neighbours() | theirs), mine.corners() if mine else STARTS[seat]


class LayAPiece(bc.Decision):
    actions = (Lay,)

    def asks(self, t, seat):
        free, corners = room(t.state, seat)
        return any(SHAPES[piece].fits(free, corners) for piece in t.state.pieces[seat])

    def options(self, t, seat):
        free, corners = room(t.state, seat)
        return [Lay.each([p], SHAPES[p].placements(free, corners)) for p in t.state.pieces[seat]]

    def apply(self, t, seat, action):
        shape = SHAPES[action.piece]
        t.state.covered[seat] |= shape.at(BOARD, action.x, action.y, action.orientation)
        t.state.pieces[seat].remove(action.piece)


class Corners(bc.Game):
    name = "corners"
    player_counts = (2,)

    def setup(self, rng):
        return State([BOARD.empty] * 2, [list(SHAPES), list(SHAPES)])

    def flow(self):
        return bc.UntilAllPass(LayAPiece)  # a seat with no room is out

    def score(self, state, seat):
        return {"cells": len(state.covered[seat])}
