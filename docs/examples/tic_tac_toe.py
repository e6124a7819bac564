from typing import Annotated

from msgspec import Struct

import boardcore as bc

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class State(Struct):
    marks: list[bc.Seat | None]
    winner: bc.Seat | None = None


class Mark(bc.Action):
    cell: Annotated[int, bc.Among(range(9))]


class MarkACell(bc.Decision):
    actions = (Mark,)

    def options(self, t, seat):
        return Mark.each([cell for cell, mark in enumerate(t.state.marks) if mark is None])

    def apply(self, t, seat, action):
        marks = t.state.marks
        marks[action.cell] = seat
        for a, b, c in LINES:
            if marks[a] == marks[b] == marks[c] == seat:
                t.state.winner = seat
                t.end()


class TicTacToe(bc.Game):
    """Mark three cells in a line."""

    name = "tic_tac_toe"
    player_counts = (2,)

    def setup(self, rng):
        return State([None] * 9)

    def flow(self):
        return bc.Turns(MarkACell, until=lambda t: None not in t.state.marks)

    def score(self, state, seat):
        return {"line": int(state.winner == seat)}
