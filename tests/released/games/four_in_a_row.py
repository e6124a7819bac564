# Four in a row: drop a disc into a column. The first to line up four, in any direction, wins.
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
    discs: list[CellSet]
    room: list[int]  # how many more discs each column takes
    winner: int | None = None


class Drop(bc.Action):
    column: Annotated[int, bc.Among(range(7))]


class DropADisc(bc.Decision):
    actions = (Drop,)

    def options(self, t, seat):
        return Drop.each([column for column, room in enumerate(t.state.room) if room])

    def apply(self, t, seat, action):
        state, x = t.state, action.column
        y = state.room[x] = state.room[x] - 1
        mine = state.discs[seat] = state.discs[seat] | RACK.cell(x, y)
        for four in FOURS_AT[x, y]:
            if four <= mine:
                state.winner = seat
                t.end()


class FourInARow(bc.Game):
    name = "four_in_a_row"
    player_counts = (2,)

    def setup(self, rng):
        return State([RACK.empty] * 2, [6] * 7)

    def flow(self):
        return bc.Turns(DropADisc, until=lambda t: not any(t.state.room))

    def score(self, state, seat):
        return {"four": int(state.winner == seat)}
