from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.testing import check_game
from tests.engine.toys import Speak, toy


class Shelves(Struct):
    row: Annotated[list[int], bc.Public("books")]
    shelf: Annotated[list[int], bc.Public("books")]
    box: Annotated[list[int], bc.Hidden("books")]
    evens: Annotated[list[int], bc.Hidden("books", only=lambda game, book: book % 2 == 0)]
    safe: Annotated[int, bc.Hidden("books")]
    drawer: Annotated[int, bc.Hidden("books")]
    pens: Annotated[list[int], bc.Public("pens")]
    notes: list[str] = []


def shelves(*_):
    return Shelves([1, 2, 3], [4, 5], [6, 7], [8], 9, 10, [1])


def library(rule):
    game = toy(rule, bc.EachPlayer(Speak), setup=shelves, score=lambda *_: {"books": 0})
    return game.start(0)


def samples(match):
    return [match.resample(0, seed).state for seed in range(60)]


def test_within_a_zone_nothing_is_logged():
    match = library(lambda t: t.swap(3, t.state.row, 1))
    assert (match.state.row, match.events(0)) == ([3, 2, 1], [])


def test_between_zones_each_takes_the_place_of_the_other():
    match = library(lambda t: t.swap(2.0, t.state.row, 4, t.state.shelf))
    assert repr((match.state.row, match.state.shelf)) == "([1, 4, 3], [2, 5])"
    assert match.events(0) == [bc.Moved("row", "shelf", 1, (2,)), bc.Moved("shelf", "row", 1, (4,))]


def test_an_item_is_followed_out_of_sight():
    match = library(lambda t: t.swap(1, t.state.row, 6, t.state.box))
    assert {frozenset(s.box) for s in samples(match)} == {frozenset({1, n}) for n in (7, 8, 9, 10)}


def test_a_swap_of_secrets_names_neither_and_known_values_change_places():
    def rule(t):
        t.swap(1, t.state.row, t.state.safe, t.zone("safe"))
        t.swap(1, t.zone("safe"), t.state.drawer, t.zone("drawer"))

    match = library(rule)
    assert (match.state.safe, match.state.drawer) == (10, 1)
    assert [event.items for event in match.events(0)[2:]] == [None, None]
    assert {state.drawer for state in samples(match)} == {1}
    check_game(match.game, games=1)


def test_a_known_item_may_or_may_not_be_the_one_that_left():
    def rule(t):
        t.swap(1, t.state.row, 6, t.state.box)
        t.swap(7, t.state.box, 9, t.zone("safe"))

    places = {(1 in state.box, state.safe == 1) for state in samples(library(rule))}
    assert places == {(True, False), (False, True)}


@pytest.mark.parametrize(
    ("other", "zone", "message"),
    [
        (6, "shelf", "not in shelf"),
        (1, "pens", "not two zones of one pool"),
        (8, "evens", "moved to evens against its only= rule"),
    ],
)
def test_a_refused_swap_changes_nothing(other, zone, message):
    def rule(t):
        with pytest.raises(bc.RulesError, match=message):
            t.swap(1, t.state.row, other, t.zone(zone))

    match = library(rule)
    assert (match.state, match.events(0)) == (shelves(), [])
