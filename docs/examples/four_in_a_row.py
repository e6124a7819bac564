"""Four in a row: drop a disc into a column. The first to line up four, in any direction, wins."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellSet, Grid

RACK = Grid(7, 6)


class State(Struct):
    discs: Annotated[bc.PerSeat[CellSet], bc.On(RACK, shared=True)]
    room: bc.Bookkeeping[list[int]]  # how many more discs each column takes
    open_columns: bc.Bookkeeping[tuple[int, ...]] = tuple(range(RACK.width))
    winner: bc.Seat | None = None


class Drop(bc.Action):
    column: Annotated[int, bc.Among(range(RACK.width))]


class DropADisc(bc.Decision):
    actions = (Drop,)

    def options(self, t, seat):
        return Drop.each(t.state.open_columns)

    def apply(self, t, seat, action):
        state, column = t.state, action.column
        state.room[column] = row = state.room[column] - 1  # row 0 is at the top
        state.discs[seat] = discs = state.discs[seat] | (column, row)
        if row == 0:
            state.open_columns = tuple(x for x, room in enumerate(state.room) if room)
        if discs.in_a_row(4):
            state.winner = seat
            t.end()
        elif not state.open_columns:
            t.end()


class FourInARow(bc.Game):
    name = "four_in_a_row"
    player_counts = (2,)

    def setup(self, rng):
        return State(discs=[RACK.empty, RACK.empty], room=[RACK.height] * RACK.width)

    def flow(self):
        return bc.Turns(DropADisc)

    def score(self, state, seat):
        return {"four": int(state.winner == seat)}
