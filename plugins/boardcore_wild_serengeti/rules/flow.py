"""The order of play."""

from boardcore import Deal, EachPlayer, If, Phase, Repeat, Step, Together, UntilAllPass

from .. import explanations
from ..state import ROUNDS, Game, from_start_player
from .between_rounds import (
    advance_round,
    give_award,
    great_migration,
    income,
    not_the_first,
    pass_start_marker,
)
from .hand_limit import discard_down
from .keeping_scenes import HireSpecialist, KeepFour, KeepScenes
from .scenes import refill_market, refresh_market
from .turn import take_turn


def six_rounds(game: Game) -> list[Step]:
    hiring = Phase(
        "specialists",
        Deal(2, "specialists", "candidates"),
        Together(HireSpecialist),
        help=explanations.SPECIALISTS,
    )
    between_rounds = Phase(
        "between rounds",
        advance_round,
        great_migration,
        give_award,
        refresh_market,
        Deal(4, "deck", "drawn", discards="discards"),
        Together(KeepScenes),
        EachPlayer(discard_down, order=from_start_player),
        income,
        pass_start_marker,
        help=explanations.BETWEEN_ROUNDS,
    )
    return [
        Phase(
            "set-up",
            refill_market,
            Deal(8, "deck", "drawn"),
            Together(KeepFour),
            help=explanations.SET_UP,
        ),
        *([hiring] if game.options.specialists else []),
        Repeat(
            ROUNDS,
            "round",
            If(not_the_first, between_rounds),
            UntilAllPass(take_turn, order=from_start_player),
            help=explanations.ROUND,
        ),
    ]
