"""Four in a row: drop a disc into a column. The first to line up four, in any direction, wins."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellSet, Grid

RACK = Grid(7, 6)
RUNS = [
    [(x + i * dx, y + i * dy) for i in range(4)]
    for x, y in RACK.all
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
]
FOURS = [RACK.cells(run) for run in RUNS if run[-1] in RACK.all]
FOURS_AT = {cell: [four for four in FOURS if cell in four] for cell in RACK.all}


class State(Struct):
    discs: Annotated[bc.PerSeat[CellSet], bc.On(RACK, shared=True)]
    room: bc.Bookkeeping[list[int]]  # how many more discs each column takes
    winner: bc.Seat | None = None


class Drop(bc.Action):
    column: Annotated[int, bc.Among(range(RACK.width))]


class DropADisc(bc.Decision):
    actions = (Drop,)

    def options(self, t, seat):
        return Drop.each([column for column, room in enumerate(t.state.room) if room])

    def apply(self, t, seat, action):
        state = t.state
        column = action.column
        row = state.room[column] - 1  # row 0 is at the top
        discs = state.discs[seat] | RACK.cell(column, row)
        state.room[column] = row
        state.discs[seat] = discs
        for four in FOURS_AT[column, row]:
            if four <= discs:
                state.winner = seat
                t.end()


class FourInARow(bc.Game):
    name = "four_in_a_row"
    player_counts = (2,)

    def setup(self, rng):
        return State(discs=[RACK.empty, RACK.empty], room=[RACK.height] * RACK.width)

    def flow(self):
        return bc.Turns(DropADisc, until=lambda t: not any(t.state.room))

    def score(self, state, seat):
        return {"four": int(state.winner == seat)}
