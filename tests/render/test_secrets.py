"""How the default picture and the log show secrets, and what a seat knows of them."""

from typing import Annotated

import pytest
from msgspec import Struct, defstruct

import boardcore as bc
from boardcore import render
from boardcore.adapters.encoding import Encoder
from boardcore.grid import CellMap, CellSet, Graph, Grid, PlaceSet
from boardcore.interaction import Screen
from boardcore.render import Board
from tests.render.declared import Wait, counters, offering, parts, screen, still

POND = Grid(3, 2)
ROADS = Graph([("Ash", "Bray"), ("Bray", "Cole")])
ROWS = [POND.row(0), POND.row(1)]
TOP = {(0, 0), (1, 0), (2, 0)}
MAPS = [CellMap(POND).put(cell, "mine") for cell in POND.all]
SECRETS = {
    "cell": (bc.Cell, POND, list(POND.all), {(0, 0)}, "0,0"),
    "set": (CellSet, POND, ROWS, TOP, "0,0 1,0 2,0"),
    "map": (CellMap[Annotated[str, bc.Among(["mine"])]], POND, MAPS, {(0, 0)}, "mine at 0,0"),
    "place": (bc.Place, ROADS, ["Ash", "Bray"], {"Ash"}, "Ash"),
    "places": (PlaceSet, ROADS, [ROADS.places(["Ash"]), ROADS.places([])], {"Ash"}, "Ash"),
    "cells": (list[bc.Cell], POND, list(POND.all), {(0, 0)}, "0,0"),
    "sets": (list[CellSet], POND, ROWS, TOP, "0,0 1,0 2,0"),
}
each_secret = pytest.mark.parametrize("name", SECRETS)
each_mark = pytest.mark.parametrize("mark", ["among", "deal"])


def hiding(name, mark, *steps, number=0):
    """Seat 0 has the first of some values as its secret."""
    kind, board, values, _, _ = SECRETS[name]

    def whole(value):
        return [value] if name in ("cells", "sets") else value

    def deal(game, view, owner, rng):
        return whole(rng.choice(values))

    how = bc.Hidden(seen_by=0, **({"deal": deal} if mark == "deal" else {"among": values}))
    state = defstruct("State", [("den", Annotated[kind, bc.On(board), how])], module=__name__)
    return still(state(whole(values[number])), Wait, *steps)


def on_the_board(match, seat):
    [board] = [part for part, _ in parts(match, seat) if isinstance(part, Board)]
    return {cell for layer in board.layers for cell in layer.cells}


def log(match, seat=None):
    return [line.text for line in screen(match, seat=seat).log]


@each_secret
@each_mark
def test_only_its_owner_sees_a_hidden_board(name, mark):
    match, twin = hiding(name, mark), hiding(name, mark, number=1)
    assert on_the_board(match, 0) == SECRETS[name][3]
    assert on_the_board(match, 1) == set()
    assert counters(match, 1)[None, "den"].endswith("unseen")
    for seat in 0, 1:
        drawn = {render.svg(each.game, each.view(seat)) for each in (match, twin)}
        observed = {Encoder(each.game).observe(each, seat).tobytes() for each in (match, twin)}
        assert len(drawn) == len(observed) == (2 if seat == 0 else 1)


@each_secret
@each_mark
def test_a_revealed_value_is_drawn_and_put_in_words(name, mark):
    match = hiding(name, mark, lambda t: t.reveal(t.zone("den"), to=1))
    assert (on_the_board(match, 1), on_the_board(match, 2)) == (SECRETS[name][3], set())
    assert log(match, 1) == [f"den shows {SECRETS[name][4]}"]


@each_secret
def test_a_peek_stays_on_the_board_of_whoever_took_it(name):
    match = hiding(name, "among", lambda t: t.look(t.zone("den"), to=1))
    assert (on_the_board(match, 1), on_the_board(match, 2)) == (SECRETS[name][3], set())
    assert log(match, 1) == [f"Shown from den: {SECRETS[name][4]}"]


def test_public_things_look_alike_whether_or_not_the_secret_beside_them_is_seen():
    class State(Struct):
        mines: Annotated[CellSet, bc.On(POND), bc.Hidden(among=ROWS, seen_by=0)]
        marks: CellSet

    match = still(State(ROWS[0], ROWS[1]))
    looks = [[p for p, _ in parts(match, s) if getattr(p, "name", "") == "marks"] for s in (0, 1)]
    assert looks[0] == looks[1] != []


class Card(Struct, frozen=True):
    name: str
    suit: str
    power: int


CARDS = bc.Kinds(
    "cards", [Card(f"{s[0]}{n}", s, n) for s in ("red", "blue", "green") for n in (1, 2, 3)]
)
Slot = Annotated[int | None, bc.Hidden("cards", seen_by=bc.OTHERS)]


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]
    rack: dict[str, Slot]


class Table(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]


def dealt(step, question=Wait, **members):
    """Seat 0 has b2 and g1 in its rack, seat 1 has r1 and r2 in its hand, and g3 tops the deck."""
    players = [Player([], {"a": 4, "b": 6}), Player([0, 1], {"a": None, "b": None})]
    members = {"cards": CARDS} | members
    return still(Table(players, [2, 3, 5, 7, 8]), question, step, players=2, **members)


def cards_of(match, seat, owner, name):
    [found] = [p for p, own in parts(match, seat) if (own, p.name) == (owner, name)]
    return [(c.title or c.name, c.corner, *(tag.value for tag in c.tags)) for c in found.cards]


def test_cards_that_a_seat_knows_are_drawn_for_it_alone():
    def show(t):
        t.show(0, t.zone("hand", 1), to=0)
        t.look(t.state.deck, 2, to=0)

    match = dealt(show)
    assert counters(match, 0)[1, "hand"] == "2 unseen: r1, ?"
    assert counters(match, 0)[None, "deck"] == "5 unseen: g3 (top), g2 (2 from top), ? x3"
    assert cards_of(match, 0, None, "deck")[0] == ("g3", "green", "power: 3", "top")
    assert counters(match, None)[1, "hand"] == "2 unseen"
    assert counters(match, 1)[None, "deck"] == "5 unseen"


def test_a_hand_shows_what_it_lacks():
    match = dealt(lambda t: t.rule_out(t.zone("hand", 1), CARDS.where(suit="blue")))
    assert counters(match, 0)[1, "hand"] == "2 unseen: ? x2 (no blue)"


def test_hints_show_to_a_cards_owner_and_to_those_who_see_it():
    def hint(t):
        for slot in "ab":
            t.disclose(t.zone(f"rack[{slot}]", 0), CARDS.where(suit="blue"))
        t.disclose(t.zone("rack[b]", 0), CARDS.where(power=1))

    match = dealt(hint)
    assert cards_of(match, 0, 0, "rack") == [
        ("?", "blue", "a"),
        ("?", "", "b", "power 1", "not blue"),
    ]
    assert counters(match, 0)[0, "rack"] == "a: ? (blue), b: ? (power 1; not blue)"
    told = "a: b2 (blue) (known: blue), b: g1 (green) (known: power 1; not blue)"
    assert counters(match, 1)[0, "rack"] == told
    assert counters(match, 1)[1, "rack"] == "a: none, b: none"


def test_without_kinds_a_few_possible_labels_are_listed():
    match = dealt(lambda t: t.disclose(t.zone("rack[a]", 0), [2, 3, 4]), cards=None)
    assert counters(match, 0)[0, "rack"] == "a: ? (2, 3 or 4), b: ?"


@pytest.mark.parametrize(
    ("zone", "items", "words"),
    [
        ("hand", [0], "holds r1"),
        ("hand", [8], "holds no g3"),
        ("hand", CARDS.where(suit="red"), "holds some red"),
        ("hand", CARDS.where(power=3), "holds no power 3"),
        ("hand", CARDS.where() - CARDS.where(suit="red"), "holds nothing but red"),
        ("hand", range(2, 9), "holds nothing but r1, r2"),
        ("hand", [0, 8], "holds one of r1, g3"),
        ("hand", [3, 8], "holds none of b1, g3"),
        ("rack[a]", CARDS.where(suit="blue"), "is blue"),
        ("rack[a]", CARDS.where(suit="red"), "is not red"),
        ("rack[a]", [4, 8], "is one of b2, g3"),
    ],
)
def test_the_log_names_the_sort_of_item_that_was_asked_about(zone, items, words):
    seat = 1 if zone == "hand" else 0
    match = dealt(lambda t: t.disclose(t.zone(zone, seat), items))
    assert log(match) == [f"{'Bo' if seat else 'Ann'}'s {'hand' if seat else 'rack a'} {words}"]


def test_a_screen_that_draws_a_peek_is_private():
    class State(Struct):
        deck: Annotated[list[int], bc.Hidden("cards")]

    match = still(State([1, 2, 3]), Wait, lambda t: t.look(t.state.deck, to=1))
    assert Screen.of(match, 1, since=len(match.events(1))).private
    assert not Screen.of(match, 0).private


def test_a_click_means_the_card_in_hand_and_not_a_remembered_copy():
    class Use(bc.Action):
        card: Annotated[str, bc.Among(pool="cards")]

    class Owner(Struct):
        hand: Annotated[list[str], bc.Hidden("cards", seen_by=bc.OWNER)]
        deck: Annotated[list[str], bc.Hidden("cards", starts_known=True)]

    class State(Struct):
        players: bc.PerSeat[Owner]

    owners = [Owner(["tin"], ["tin", "ore"]), Owner(["gem"], [])]
    match = still(State(owners), offering(Use("tin")), players=2)
    assert "tin" in counters(match)[0, "deck"]
    now = Screen.of(match, 0, since=len(match.events(0)))
    assert [button.play for button in now.menu.parts.values()] == [["use tin"]]


def test_only_a_seat_can_point_at_a_zone_without_a_range():
    class Rob(bc.Action):
        slot: Annotated[str, bc.Among(zone="rack")]

    with pytest.raises(bc.RulesError, match=r"Rob\.slot is no Seat"):
        dealt(lambda t: None, offering(Rob("a")))
