"""Release 1.1.0 never found the column `Bonus`, and let an option be named `encoding`."""

from pathlib import Path
from typing import Annotated

from msgspec import Struct

import boardcore as bc


class Script(bc.Options):
    encoding: str | None = "runes"


class State(Struct):
    points: int = 0


class Read(bc.Action):
    scroll: Annotated[int, bc.Among(range(3))]


class Reading(bc.Decision):
    actions = (Read,)

    def options(self, t, seat):
        return Read.each(range(3))

    def apply(self, t, seat, action):
        t.state.points += t.game.worth[action.scroll]


class Scrolls(bc.Game):
    name, player_counts, options = "scrolls", (1,), Script()
    tables = {
        "scrolls": bc.ComponentTable(
            Path(__file__).with_name("scrolls.csv"), ["id", "worth"], optional=["Bonus"], key="id"
        )
    }

    def prepare(self):
        rows = self.rows("scrolls")
        self.worth = [row.number("worth") + row.number("Bonus", default=0) for row in rows]

    def setup(self, rng):
        return State()

    def flow(self):
        return bc.Repeat(3, "day", bc.EachPlayer(Reading))

    def score(self, state, seat):
        return {"points": state.points}
