"""Corners: placing polyominoes on a shared board."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellSet, Grid, Polyomino

BOARD = Grid(14, 14)
STARTS = [BOARD.cell(3, 3), BOARD.cell(10, 10)]
PICTURES = {
    "I1": "#",
    "I2": "##",
    "I3": "###",
    "V3": "##/#.",
    "I4": "####",
    "L4": "###/#..",
    "O4": "##/##",
    "S4": ".##/##.",
    "T4": "###/.#.",
    "F5": ".##/##./.#.",
    "I5": "#####",
    "L5": "####/#...",
    "N5": "###./..##",
    "P5": "###/##.",
    "T5": "###/.#./.#.",
    "U5": "#.#/###",
    "V5": "###/#../#..",
    "W5": "#../##./.##",
    "X5": ".#./###/.#.",
    "Y5": "####/.#..",
    "Z5": "##./.#./.##",
}
SHAPES = {name: Polyomino.parse(picture) for name, picture in PICTURES.items()}
Piece = Annotated[str, bc.Among(SHAPES)]


class State(Struct):
    covered: Annotated[bc.PerSeat[CellSet], bc.On(BOARD, shared=True)]
    pieces: bc.PerSeat[list[Piece]]


class Lay(bc.Action):
    piece: Piece
    spot: Annotated[bc.Spot, bc.On(BOARD)]


def room(state, seat):
    """The cells that a seat may cover, and those of which it must cover one."""
    mine, theirs = state.covered[seat], state.covered[1 - seat]
    free = ~(mine | mine.neighbours() | theirs)
    corners = mine.corners() if mine else STARTS[seat]
    return free, corners


class LayAPiece(bc.Decision):
    actions = (Lay,)

    def asks(self, t, seat):
        free, corners = room(t.state, seat)
        return any(SHAPES[piece].fits(free, corners) for piece in t.state.pieces[seat])

    def options(self, t, seat):
        free, corners = room(t.state, seat)
        for piece in t.state.pieces[seat]:
            if spots := SHAPES[piece].placements(free, corners):
                yield Lay.each([piece], spots)

    def apply(self, t, seat, action):
        t.state.covered[seat] |= SHAPES[action.piece].at(BOARD, *action.spot)
        t.state.pieces[seat].remove(action.piece)


class Corners(bc.Game):
    """Cover the most cells.

    Lay your pieces so that they meet your own by a corner, and never by a side. A first piece
    covers its owner's starting cell.
    """

    name = "corners"
    player_counts = (2,)

    def setup(self, rng):
        return State(covered=[BOARD.empty, BOARD.empty], pieces=[list(SHAPES), list(SHAPES)])

    def flow(self):
        return bc.UntilAllPass(LayAPiece)  # a seat with no room is out

    def score(self, state, seat):
        return {"cells": len(state.covered[seat])}
