"""The solo game: its day, and the sister, who takes tiles away by script."""

import boardcore as bc
from boardcore import Deal, EachPlayer, If, Phase, Repeat, Text, Together, UntilAllPass, While

from .. import explanations
from ..actions import Pick
from ..components import Grab
from ..state import Game, Sister, State, Table
from .fields import fields_are_empty, fill_fields, go_fishing, night
from .flow import DAYS, before_a_rescue, exploring, finding, window
from .reading_lessons import read_lessons, reveal_lessons
from .rescue import CommitCards, discard_rescue_cards, rescue_cat, sort_by_speed, speed

BASIC_LESSONS = 3
ADVANCED_LESSONS = {"easy": 0, "medium": 1, "hard": 2, "very_hard": 3, "expert": 4}


def solo_game(game: Game) -> list[bc.Step]:
    three_of_five = Deal(5, "deck", "pack"), Together(PickThree)
    your_turn: list[bc.Step] = [*before_a_rescue(game), rescue_cat]
    her_turn: list[bc.Step] = [*before_a_rescue(game), sister_plays]
    day = Repeat(
        DAYS,
        "day",
        show_colour,
        Phase("fill the fields", fill_fields, help=explanations.FILL_THE_FIELDS),
        Phase("fishing", go_fishing, help=explanations.FISHING),
        exploring(game, *three_of_five, *three_of_five, Deal(1, "deck", "drafted")),
        Phase("read lessons", window, EachPlayer(read_lessons), help=explanations.READ_LESSONS),
        Phase(
            "rescue cats",
            EachPlayer(CommitCards),
            sort_by_speed,
            turn_up_basket,
            window,
            UntilAllPass(
                If(sister_leads, *her_turn),
                *your_turn,
                If(sister_follows, *her_turn),
                until=fields_are_empty,
            ),
            While(sister_has_cards, *her_turn),
            discard_rescue_cards,
            help=explanations.RESCUE_CATS,
        ),
        finding(game),
        Phase("night", night, help=explanations.NIGHT),
        help=explanations.DAY,
    )
    return [
        day,
        Phase("scoring", window, reveal_lessons, announce_sisters_score, help=explanations.SCORING),
    ]


class PickThree(bc.Choose):
    text = Text("Pick 3 cards, and discard the rest")
    help = Text(
        "Picking is free. You pay afterwards, and only for the cards that you decide to keep."
    )
    actions = (Pick,)
    source, target, rest = "pack", "drafted", "discards"
    most = 3


def sister_of(state: State) -> Sister:
    assert state.sister is not None
    return state.sister


def show_colour(t: Table) -> None:
    sister = sister_of(t.state)
    t.draw(sister.colours, sister.colours_shown)


def turn_up_basket(t: Table) -> None:
    """Her top card sets her speed, and how many cards she plays today."""
    sister = sister_of(t.state)
    for number in t.draw(sister.baskets, sister.turned_up):
        card = t.game.sister_baskets[number]
        sister.to_play = card.count
        if card.speed != speed(t, 0):
            sister.leads = card.speed > speed(t, 0)


def sister_leads(t: Table) -> bool:
    return sister_has_cards(t) and sister_of(t.state).leads


def sister_follows(t: Table) -> bool:
    return sister_has_cards(t) and not sister_of(t.state).leads


def sister_has_cards(t: Table) -> bool:
    return sister_of(t.state).to_play > 0


class SisterTook(bc.Event):
    """She took a tile out of the game."""

    tile: str
    """Its name."""
    text = Text("The sister takes away: {tile}")


def sister_plays(t: Table) -> None:
    sister = sister_of(t.state)
    sister.to_play -= 1
    for number in t.draw(sister.turned_up or sister.baskets, sister.played):
        for grab in t.game.sister_baskets[number].grabs:
            if grab.what == "switch":
                switch_cats(t, *grab.numbers)
            else:
                take_away(t, grab)


def cats_in_a_row(state: State) -> list[tuple[int, list[int]]]:
    """Each cat with its field, from left to right."""
    return [(cat, field) for field in (state.left, state.right) for cat in field]


def take_away(t: Table, grab: Grab) -> None:
    """Numbers count from 1, and one past the end means the last."""
    state, tiles = t.state, t.game.tiles
    if grab.what == "cat":
        row = cats_in_a_row(state)
    elif grab.what == "oshax":
        row = [(tile, state.oshax) for tile in state.oshax]
    elif grab.what == "rare":
        row = [(t.find(state.rares, shape), state.rares) for shape in t.labels(state.rares)]
    else:
        row = [(tile, state.commons) for tile in state.commons if tiles[tile].name == grab.shape]
    if row:
        tile, zone = row[min([len(row), *grab.numbers]) - 1]
        t.emit(SisterTook(tiles[tile].name))
        t.move(tile, zone, state.gone)


def switch_cats(t: Table, *numbers: int) -> None:
    """If both numbers mean the last cat, it changes places with the one before it."""
    row = cats_in_a_row(t.state)
    if len(row) >= 2:
        first, second = min(*numbers, len(row) - 1), min(max(numbers), len(row))
        t.swap(*row[first - 1], *row[second - 1])


class SisterScored(bc.Event):
    """Her final score, which the player must beat."""

    total: int
    """Her points."""
    text = Text("The sister scores {total}")


def announce_sisters_score(t: Table) -> None:
    t.emit(SisterScored(t.game.sister_score(t.state)))
