"""The family game: two lessons each, then five days of taking cats for free."""

import boardcore as bc
from boardcore import Deal, Phase, Repeat, Text, Together, UntilAllPass

from .. import explanations
from ..actions import Keep, Rescue
from ..components import FIELDS
from ..state import Table, island_order
from .fields import fields_are_empty, fill_fields, night
from .flow import DAYS
from .placing import take, that_fit
from .reading_lessons import reveal_lessons
from .rescue import why_not_that_cat


def family_game() -> list[bc.Step]:
    lessons = Phase(
        "choose lessons",
        Deal(3, "deck", "pack"),
        Together(KeepFamilyLessons),
        help=explanations.CHOOSE_LESSONS,
    )
    day = Repeat(
        DAYS,
        "day",
        Phase("fill the fields", fill_fields, help=explanations.FILL_THE_FIELDS),
        Phase(
            "rescue cats",
            UntilAllPass(take_cat, order=island_order, until=fields_are_empty),
            help=explanations.TAKE_CATS,
        ),
        Phase("night", night, first_player_to_the_back, help=explanations.NIGHT),
        help=explanations.DAY,
    )
    return [lessons, day, Phase("scoring", reveal_lessons, help=explanations.SCORING)]


class KeepFamilyLessons(bc.Choose):
    text = Text("Keep 2 lessons")
    help = Text("They stay secret, and score at the end if your boat meets them.")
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
        text=Text("Take a cat, or pass for the day"),
        help=Text("Cats are free. Once you pass, you take no more today."),
        why_not=why_not_that_cat,
    )
    if not isinstance(move, Rescue):
        return bc.PASS
    await take(t, seat, move.cat, t.state.field(move.field))
    return None


def first_player_to_the_back(t: Table) -> None:
    t.state.order = t.state.order.rotated()
