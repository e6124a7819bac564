from typing import Annotated

from msgspec import Struct

import boardcore as bc

DICE = bc.Several(range(1, 7), most=4)
BOXES = {f"{n}s": lambda dice, n=n: n * dice.count(n) for n in range(1, 7)} | {"sum": sum}
BOXES |= {f"{n}-faced": lambda dice, n=n: 30 * (len(set(dice)) == n) for n in (1, 2, 5)}


class State(Struct):
    sheets: list[dict[str, int]]


class Keep(bc.Action):
    dice: Annotated[tuple[int, ...], DICE]


class Fill(bc.Action):
    box: Annotated[str, bc.Among(BOXES)]


class Turn(bc.Decision):  # roll up to three times, keeping any dice, then fill one box
    dice: tuple[int, ...] = ()
    rolls: int = 3
    actions, text = (Keep, Fill), "Your dice: {dice}. Rolls left: {rolls}"

    def options(self, t, seat):
        yield Keep.each(DICE.subsets(t, self.dice) if self.rolls else [])
        yield Fill.each([box for box in BOXES if self.dice and box not in t.state.sheets[seat]])

    def apply(self, t, seat, action):  # noqa: RET503
        if isinstance(action, Keep):
            return t.ask(seat, Turn((*action.dice, *t.roll(5 - len(action.dice))), self.rolls - 1))
        t.state.sheets[seat][action.box] = BOXES[action.box](self.dice)


class FiveDice(bc.Game):
    name, player_counts = "five_dice", (1, 2, 3, 4)

    def setup(self, rng):
        return State([{} for _ in range(self.players)])

    def flow(self):
        return bc.Repeat(len(BOXES), "round", bc.EachPlayer(Turn))

    def score(self, state, seat):
        return state.sheets[seat]
