"""Five dice: rolling, keeping and rolling again."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc

FACES = {"1s": 1, "2s": 2, "3s": 3, "4s": 4, "5s": 5, "6s": 6}
VARIETIES = {"1-faced": 1, "2-faced": 2, "5-faced": 5}  # how many different faces must show
BOXES = [*FACES, "sum", *VARIETIES]
KEPT = bc.Several(range(1, 7), most=4)


def points(box, dice):
    if box in FACES:
        return FACES[box] * dice.count(FACES[box])
    if box in VARIETIES:
        return 30 if len(set(dice)) == VARIETIES[box] else 0
    return sum(dice)


class State(Struct):
    sheets: bc.PerSeat[dict[str, int]]


class Keep(bc.Action):
    dice: Annotated[tuple[int, ...], KEPT]


class Fill(bc.Action):
    box: Annotated[str, bc.Among(BOXES)]


class KeepOrFill(bc.Decision):
    # A class, so that pictures and bots can read the dice from the question.
    dice: Annotated[tuple[int, ...], bc.Dice()]
    rolls_left: int
    text = "Your dice: {dice}. Rolls left: {rolls_left}"
    actions = (Keep, Fill)

    def options(self, t, seat):
        if self.rolls_left:
            yield Keep.each(KEPT.subsets(t, self.dice))
        yield Fill.each([box for box in BOXES if box not in t.state.sheets[seat]])


async def turn(t, seat):
    kept = ()
    for rolls_left in (2, 1, 0):
        dice = (*kept, *t.roll(5 - len(kept)))
        move = await t.ask(seat, KeepOrFill(dice, rolls_left))
        if isinstance(move, Fill):
            t.state.sheets[seat][move.box] = points(move.box, dice)
            return
        kept = move.dice


class FiveDice(bc.Game):
    """Roll up to three times, keeping any dice, and then fill one box of your sheet."""

    name = "five_dice"
    player_counts = (1, 2, 3, 4)

    def setup(self, rng):
        return State(sheets=[{} for _ in range(self.players)])

    def flow(self):
        return bc.Repeat(len(BOXES), "round", bc.EachPlayer(turn))

    def score(self, state, seat):
        return state.sheets[seat]
