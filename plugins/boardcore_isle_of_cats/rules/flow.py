"""The standard game's order of play. solo.py and family_game.py have their own."""

import boardcore as bc
from boardcore import Draft, EachPlayer, Phase, Repeat, Step, Together, Unless, UntilAllPass, Window

from .. import explanations
from ..state import Game, State, island_order
from .anytime import PlayAnytimeOrPass
from .explore import KeepCards, PickTwo, left_then_right
from .fields import fields_are_empty, fill_fields, go_fishing, night
from .rare_finds import play_rare_find
from .reading_lessons import read_lessons, reveal_lessons
from .rescue import CommitCards, discard_rescue_cards, rescue_cat, sort_by_speed

DAYS = 5
BEFORE_THE_DEAL = "before the deal"

window = Window(PlayAnytimeOrPass, order=island_order, name="anytime")
deal_window = Window(PlayAnytimeOrPass, order=island_order, name=BEFORE_THE_DEAL)


def standard_game(game: Game) -> list[Step]:
    turn: list[Step] = [*before_a_rescue(game), rescue_cat]
    day = Repeat(
        DAYS,
        "day",
        Phase("fill the fields", fill_fields, help=explanations.FILL_THE_FIELDS),
        Phase("fishing", go_fishing, help=explanations.FISHING),
        exploring(game, Draft(PickTwo, deck="deck", deal=7, direction=left_then_right)),
        Phase(
            "read lessons",
            window,
            EachPlayer(read_lessons, order=island_order),
            help=explanations.READ_LESSONS,
        ),
        Phase(
            "rescue cats",
            EachPlayer(CommitCards, order=island_order),
            sort_by_speed,
            window,
            UntilAllPass(*turn, order=island_order, until=fields_are_empty),
            discard_rescue_cards,
            help=explanations.RESCUE_CATS,
        ),
        finding(game),
        Phase("night", night, help=explanations.NIGHT),
        help=explanations.DAY,
    )
    return [day, Phase("scoring", window, reveal_lessons, help=explanations.SCORING)]


def can_postpone(game: Game, view: bc.View[State], seat: int) -> bool:
    """Whether the question is only about anytime cards, and is not the last chance to play one."""
    match view.question:
        case PlayAnytimeOrPass():
            return "scoring" not in view.phase
        case bc.Wait(name="rescue-another"):
            return not view.state.players[seat].extra_rescues
        case bc.Wait(name="finish-rare-find"):
            return True
    return False


def exploring(game: Game, *draft: Step) -> Phase:
    help = explanations.EXPLORE_ALONE if game.mode == "solo" else explanations.EXPLORE
    if game.at_any_question:
        # Players pay one at a time, since a card cannot be played while others answer in secret.
        paying = EachPlayer(KeepCards, order=island_order)
        return Phase("explore", deal_window, *draft, window, paying, help=help)
    return Phase("explore", *draft, window, Together(KeepCards), help=help)


def before_a_rescue(game: Game) -> list[Step]:
    if game.options.anytime_windows == "phases":
        return []
    return [Unless(fields_are_empty, window, name="before a turn")]


def finding(game: Game) -> Phase:
    before = [] if game.options.anytime_windows == "phases" else [window]
    return Phase(
        "rare finds",
        UntilAllPass(*before, play_rare_find, order=island_order),
        help=explanations.RARE_FINDS,
    )
