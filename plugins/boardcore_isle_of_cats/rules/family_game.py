"""The family game: two lessons each, then five days of taking cats for free."""

import boardcore as bc
from boardcore import Deal, Phase, Repeat, Together, UntilAllPass

from ..actions import Keep, Rescue
from ..components import FIELDS
from ..state import Table, island_order
from .fields import fields_are_empty, fill_fields, night
from .flow import DAYS
from .placing import take, that_fit
from .reading_lessons import reveal_lessons
from .rescue import why_not_that_cat


def family_game() -> list[bc.Step]:
    lessons = Phase("choose lessons", Deal(3, "deck", "pack"), Together(KeepFamilyLessons))
    day = Repeat(
        DAYS,
        "day",
        Phase("fill the fields", fill_fields),
        Phase("rescue cats", UntilAllPass(take_cat, order=island_order, until=fields_are_empty)),
        Phase("night", night, first_player_to_the_back),
    )
    return [lessons, day, Phase("scoring", reveal_lessons)]


class KeepFamilyLessons(bc.Choose):
    text = "Keep 2 lessons"
    actions = (Keep,)
    source, target, rest = "pack", "lessons", "discards"
    most = 2


async def take_cat(t: Table, seat: bc.Seat) -> bc.Pass | None:
    """A turn: any one cat, for free."""
    move = await t.ask(
        seat,
        [Rescue.each([side], that_fit(t, seat, t.state.field(side))) for side in FIELDS],
        bc.PASS,
        name="take-cat",
        text="Take a cat, or pass for the day",
        why_not=why_not_that_cat,
    )
    if not isinstance(move, Rescue):
        return bc.PASS
    await take(t, seat, move.cat, t.state.field(move.field))
    return None


def first_player_to_the_back(t: Table) -> None:
    t.state.order = t.state.order.rotated()
