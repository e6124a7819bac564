"""What each declaration does to the default picture."""

from typing import Annotated, Literal

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore import render
from boardcore.grid import CellMap, CellSet, Grid, Lattice, PlaceSet, Polyomino
from boardcore.render import Badge, Board, Card, Ground, Panel, Picture, Piece
from boardcore.render.default.suits import suits
from tests.render.declared import counters, parts, screen, still

Open = Annotated[list[int], bc.Public("cards")]
Own = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]
ROW = Grid(3, 1)


def test_what_is_by_seat_lies_in_each_area_and_nothing_else_does():
    class Region(Struct):
        troops: bc.PerSeat[int]

    class State(Struct):
        coins: bc.PerSeat[int]
        debts: bc.PerSeat[bc.PerSeat[int]]
        prices: bc.Shared[list[int]]
        regions: dict[str, Region]
        leader: bc.Seat | None

    debts = [[0, 1], [2, 3]]
    match = still(State([4, 5], debts, [7, 8], {"north": Region([6, 9])}, 1), players=2)
    assert counters(match) == {
        (0, "coins"): "4",
        (1, "coins"): "5",
        (0, "debts"): "seat 0: 0, seat 1: 1",
        (1, "debts"): "seat 0: 2, seat 1: 3",
        (None, "prices"): "7, 8",
        (None, "troops"): "seat 0: 6, seat 1: 9",
        (None, "leader"): "seat 1",
    }


def test_bookkeeping_is_not_drawn():
    class State(Struct):
        shown: int
        count: bc.Bookkeeping[int]
        maybe: bc.Bookkeeping[int] | None
        each: bc.PerSeat[bc.Bookkeeping[int]]
        box: bc.Bookkeeping[Open]
        seen: bc.Bookkeeping[CellSet]

    match = still(State(1, 2, None, [3, 4, 5], [6], ROW.all))
    assert [part.name for part, _ in parts(match)] == ["shown"]


def test_dice_are_dice_whatever_they_are_called():
    class State(Struct):
        wind: Annotated[str, bc.Dice(["N", "S"])]
        bones: bc.PerSeat[Annotated[list[int], bc.Dice()]]
        cups: bc.PerSeat[
            Annotated[list[int], bc.Hidden(among=range(1, 7), seen_by=bc.OWNER), bc.Dice()]
        ]

    match = still(State("N", [[6, 1], []], [[5, 2], [3, 3]]), players=2)
    assert counters(match) == {
        (None, "wind"): "[N]",
        (0, "bones"): "[6] [1]",
        (1, "bones"): "none",
        (0, "cups"): "[5] [2]",
        (1, "cups"): "2 unseen",
    }


class Work(Struct, frozen=True):
    name: str
    cost: int | tuple[str, ...]
    text: str = ""
    title: str = ""
    suit: str | None = None
    luck: int = 0
    cursed: bool = False
    shape: Polyomino | None = None
    weight: bc.Bookkeeping[int] = 9
    copies: int = 2


def test_a_kind_gives_its_card_a_face(printed):
    class State(Struct):
        row: Open

    kinds = [
        Work("mill", 0, "Draw two.", "Old mill", "hearts", luck=3, cursed=True),
        Work("wall", ("clay", "clay", "timber"), shape=Polyomino.parse("##")),
    ]
    match = still(State([0, 1, 2]), cards=bc.Kinds("cards", kinds))
    (mill, _), (wall, _) = parts(match)
    assert (mill.title, mill.corner, mill.text, mill.count) == (
        "Old mill",
        "cost 0",
        "Draw two.",
        2,
    )
    assert (mill.colour, mill.icon is None) == ("red", False)
    assert [tag.value for tag in mill.tags] == ["♥", "luck: 3", "cursed"]
    assert (wall.text, wall.tags) == ("Cost clay x2, timber.", ())
    assert wall.diagram[0].layers[0].cells == ((0, 0), (1, 0))
    assert "mill (2) cost 0" in printed(render.text(match.game, match.view(0)))


class Pip(Struct, frozen=True):
    name: str
    suit: str


PACK = [Pip(rank + suit, suit) for suit in "SHDC" for rank in "2TJA"]


class Dealt(Struct):
    hands: bc.PerSeat[Own]
    trick: Open


def test_a_hand_is_sorted_as_its_kinds_are_and_a_row_is_left_alone(printed):
    match = still(Dealt([[15, 3, 6, 1], [0]], [9, 2]), players=2, cards=bc.Kinds("cards", PACK))
    assert counters(match) == {
        (0, "hands"): "TS♠, AS♠, JH♥, AC♣",
        (1, "hands"): "1 unseen",
        (None, "trick"): "TD♦, JS♠",
    }
    assert "214;69;61mJH♥" in printed(render.text(match.game, match.view(0)), "truecolor")
    assert (
        'fill="#d6453d" font-weight="bold" text-anchor="middle">JH<' in match.view(0)._repr_svg_()
    )


def test_tick_boxes_are_in_the_order_of_the_hand():
    class Give(bc.Action):
        card: Annotated[str, bc.Among(pool="cards")]

    class GiveTwo(bc.Choose):
        actions = (Give,)
        source, target = "hands", "trick"
        most = 2

    match = still(Dealt([[15, 3, 6]], []), GiveTwo, players=1, cards=bc.Kinds("cards", PACK))
    assert [box.label for box in screen(match).menu.buttons] == ["give AS", "give JH", "give AC"]


def test_the_order_of_kinds_is_not_that_of_ids():
    kinds = bc.Kinds("cards", {7: PACK[3], 1: PACK[0], 2: PACK[3]})
    match = still(Dealt([[2, 1, 7]], []), players=1, cards=kinds)
    assert counters(match)[0, "hands"] == "AS x2, 2S"


def test_an_initial_is_a_usual_suit_only_among_all_four():
    assert [suit.sign for suit in suits(["Spades", "heart", "♦", "S"]).values()] == [*"♠♥♦S"]
    looks = suits(["sun", "blue", "moon"])
    assert looks["blue"].colour == "blue" and len({suit.colour for suit in looks.values()}) == 3


def test_goods_are_counted_and_a_hidden_purse_shows_only_its_total():
    class State(Struct):
        bank: Annotated[dict[str, int], bc.Public("goods")]
        purse: bc.PerSeat[Annotated[dict[str, int], bc.Hidden("goods", seen_by=bc.OWNER)]]

    match = still(State({"tin": 40, "salt": 0}, [{"salt": 1, "tin": 2}, {"salt": 3}]), players=2)
    assert counters(match) == {
        (None, "bank"): "tin x40",
        (0, "purse"): "tin x2, salt x1",
        (1, "purse"): "3 unseen",
    }


def test_a_pile_shows_its_top_card_alone():
    class State(Struct):
        pile: Annotated[list[int], bc.Hidden("cards", top_shown=True)]

    match = still(State([4, 5, 0]), cards=bc.Kinds("cards", PACK))
    assert counters(match) == {(None, "pile"): "2S♠; the top of 3"}


def test_only_the_piles_in_play_are_drawn():
    class State(Struct):
        supply: dict[Annotated[str, bc.Among(["mill", "wall", "well"])], Open]

    kinds = bc.Kinds("cards", [Work("mill", 1), Work("wall", 2), Work("well", 3)])
    match = still(State({"well": [4, 5], "mill": []}), cards=kinds)
    assert [(p.name, isinstance(p, Card)) for p, _ in parts(match)] == [
        ("mill", False),
        ("well", True),
    ]


@pytest.mark.parametrize(
    ("shared", "in_struct", "overlap", "owners"),
    [
        (None, False, False, [None]),
        (None, False, True, [0, 1]),
        (None, True, False, [0, 1]),
        (False, False, False, [0, 1]),
        (True, True, False, [None]),
        (True, False, True, [None]),
    ],
)
def test_whether_a_board_is_shared(shared, in_struct, overlap, owners):
    Stones = Annotated[CellSet, bc.On(ROW, shared=shared)]

    class Player(Struct):
        stones: Stones

    class State(Struct):
        players: bc.PerSeat[Player if in_struct else Stones]

    sets = [ROW.cell(0, 0), ROW.cell(0 if overlap else 1, 0)]
    match = still(State(list(map(Player, sets)) if in_struct else sets), players=2)
    boards = {own: part for part, own in parts(match) if type(part) is Board}
    assert list(boards) == owners
    if shared and overlap:
        assert boards[None].layers[-1] == Badge("seat 1 players", [(0, 0)], "red", "B")


def test_pawns_that_are_keyed_by_seat_are_the_seats_pieces():
    class State(Struct):
        guards: dict[bc.Seat, Annotated[bc.Cell, bc.On(ROW)]]

    [board] = [p for p, _ in parts(still(State({2: (1, 0)}))) if type(p) is Board]
    assert [(each.name, each.symbol) for each in board.layers] == [("seat 2 guards", "C")]


def test_declared_values_keep_their_looks_as_others_come():
    class State(Struct):
        land: CellMap[Literal["marsh", "moor"]]

    def looks(land):
        [board] = [part for part, _ in parts(still(State(land))) if type(part) is Board]
        return {each.name: (each.colour, each.symbol) for each in board.layers}

    moor = CellMap(ROW).put((1, 0), "moor")
    assert looks(moor)["moor"] == looks(moor.put((0, 0), "marsh"))["moor"]


def test_drawing_plays_no_match():
    class State(Struct):
        stones: bc.PerSeat[CellSet]

    steps = []
    match = still(State([ROW.empty] * 3), lambda t, seat: steps.append(seat))
    render.svg(match.game, match.view(0))
    assert steps == [0, 1, 2]


def test_a_picture_cannot_show_a_zone_that_is_not_there():
    picture = Picture([Panel("", [Card("a", zone="tricks")])])
    match = still(Dealt([[0], [1], [2]], []), picture=lambda self, view: picture)
    with pytest.raises(bc.RulesError, match=r"zone 'tricks'.*did you mean trick"):
        parts(match)


def test_sites_on_a_lattice_are_named_apart_from_lands_and_do_not_look_like_pieces():
    lattice = Lattice(ROW)
    Corners = Annotated[PlaceSet, bc.On(lattice)]

    class State(Struct):
        land: CellMap[Literal["marsh", "moor"]]
        docks: Annotated[dict[str, PlaceSet], bc.On(lattice)]
        huts: bc.PerSeat[Corners]

    corners = [lattice.places([corner]) for corner in lattice.all_places]
    docks = {"moor": corners[0], "any": corners[1]}
    match = still(State(CellMap(ROW).put((1, 0), "moor"), docks, corners[2:4]), players=2)
    [board] = [part for part, _ in parts(match) if type(part) is Board]
    layers = {each.name: each for each in board.layers}
    assert layers["docks: moor"].colour == layers["moor"].colour
    assert type(layers["docks: any"]) is Ground and type(layers["seat 0 huts"]) is Piece
