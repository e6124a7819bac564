"""The source of a game whose state shows under which rules each move was made."""

SOURCE = """
from typing import Annotated
from msgspec import Struct
import boardcore as bc

class State(Struct):
    picks: list[list[int]]
    points: list[list[int]]
    {field}

class Add(bc.Action):
    n: Annotated[int, bc.Among(range(9))]

class Adding(bc.Decision):
    actions = (Add,)
    def options(self, t, seat):
        return Add.each({allowed})
    def apply(self, t, seat, action):
        t.state.picks[seat].append(action.n)
        t.state.points[seat].append({factor} * action.n)

class Ledger(bc.Game):
    name = "ledger"
    version = {version}
    player_counts = (1, 2)
    def setup(self, rng):
        return State([[] for _ in range(self.players)], [[] for _ in range(self.players)])
    def flow(self):
        return bc.Repeat({rounds}, "round", bc.EachPlayer(Adding))
    def score(self, state, seat):
        return {{"points": sum(state.points[seat]) + {bonus}}}
"""
USUAL = {"version": 1, "factor": 1, "allowed": [1, 2, 3], "rounds": 100, "bonus": 0, "field": ""}


def write_rules(path, **changes):
    """All at once, as an editor does."""
    draft = path.with_suffix(".draft")
    draft.write_text(SOURCE.format_map(USUAL | changes))
    draft.replace(path)
    return path
