"""Hexes, growing boards, maps of cells and networks, and the default picture of them."""

import re
from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

import pytest
from msgspec import Struct
from rich.cells import cell_len

import boardcore as bc
from boardcore import render
from boardcore.grid import CellMap, CellSet, CentredGrid, Graph, Grid, HexGrid, Lattice, Polyhex
from boardcore.render import Board, Card, Ground, Mark, Panel, Piece, Region, Tile, Wedge
from boardcore.render.changes import Highlight, highlighted
from boardcore.render.compose import framed, picture_of
from boardcore.render.geometry import centre, corners, in_sight
from boardcore.render.model import sites, walk
from boardcore.render.terminal.parts import Printed
from boardcore.render.vector.parts import document
from tests.render.board_games import ISLAND, ROADS, Small, building, fitting, laying
from tests.render.garden import NASTY

SVG = "{http://www.w3.org/2000/svg}"
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
GRIDS = [HexGrid.hexagon(2), HexGrid.hexagon(2, flat=True), CentredGrid(2)]


@pytest.fixture
def text(printed):
    def lines(*parts, width=80):
        drawn = printed(Printed(Panel("", parts), width))
        return [line.rstrip() for line in drawn.splitlines()]

    return lines


def drawn(*parts):
    return ElementTree.fromstring(document(Panel("", parts)))


def labels(svg):
    """The middle of each text."""
    return {
        text.text: complex(float(text.get("x")), float(text.get("y")) - 0.35 * size)
        for text in svg.iter(f"{SVG}text")
        for size in [float(text.get("font-size", 13))]
    }


def boards(game, view):
    return [(seat, p) for p, seat in walk(picture_of(game, view).parts) if type(p) is Board]


def picture(state):
    """The default picture's parts, for a game that is only this state."""

    class Still(Small):
        name = "still"

        def setup(self, rng):
            return state

        def label(self, pool, item):
            return item.split()[0]

        def flow(self):
            return [lambda t: None]

    game = Still(2)
    return [part for part, _ in walk(picture_of(game, game.start(seed=0).view(0)).parts)]


def test_hexes_as_text(text):
    layers = [Piece("a", [(0, -1)]), Piece("b", [(1, 0)]), Ground("sea", [(-1, 1)], "blue", "~")]
    assert text(Board(HexGrid.hexagon(1), layers)) == [
        "   0   1",
        "-1   A   ·   -1",
        "   ·   ·   B   0",
        "     ~   ·   1",
    ]
    assert text(Board(HexGrid.hexagon(1, flat=True), layers)) == [
        " -1   0   1",
        "     ___",
        " ___/ A \\___",
        "/ · \\___/ · \\",
        "\\___/ · \\___/ -1",
        "/ ~ \\___/ B \\",
        "\\___/ · \\___/ 0",
        "    \\___/ 1",
    ]


@pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: grid.kind)
def test_each_side_is_drawn_towards_the_cell_across_it(grid, text):
    for side, step in enumerate(grid.directions):
        way = centre(grid.kind, step)
        assert corners(grid.kind)[side] + corners(grid.kind)[side + 1] == pytest.approx(way)
        layers = [Wedge("w", [(0, 0, side)]), Piece("h", [(0, 0)]), Piece("n", [step])]
        at = labels(drawn(Board(grid, layers)))
        assert (at["W"] - at["H"]) / (at["N"] - at["H"]) == pytest.approx(0.36, abs=0.01)
        lines = text(Board(grid, layers))
        at = {c: (x, y) for y, line in enumerate(lines) for x, c in enumerate(line)}
        for axis in 0, 1:
            wedge, near = (at[c][axis] - at["H"][axis] for c in "WN")
            assert abs(wedge) <= abs(near) and wedge * near >= 0
            assert near or not wedge


def test_a_tile_of_hexes_has_one_outline_and_keeps_its_shape_in_a_panel(text):
    tile = Tile("pair", Polyhex([(0, 0), (1, 0)]), "red", "R")
    assert text(tile) == ["pair", "  /   \\   /   \\", "|   R       R   |", "  \\   /   \\   /"]
    wall = [p for p in drawn(tile).iter(f"{SVG}path") if p.get("fill") == "none"]
    assert [path.get("d").count("M") for path in wall] == [10]


def test_a_growing_board_shows_what_is_in_use_and_a_margin(text):
    hexes = HexGrid.hexagon(30)
    board = Board(hexes, [Piece("a", [(5, -9)])], margin=2)
    assert in_sight(board) == hexes.cell(5, -9).spread(2)
    assert in_sight(Board(hexes, margin=1)) == hexes.cell(0, 0).spread(1)
    assert text(Board(CentredGrid(30), [Piece("a", [(-10, 30)])], margin=1)) == [
        "    -11 -10 -9",
        "29  ·   ·   ·",
        "30  ·   A   ·",
    ]
    tiled = Board(hexes, [Wedge("w", [(5, -9, 0)])], margin=1)
    assert "6,-10" in labels(drawn(tiled))
    assert "6,-10" in "".join(text(tiled))


def test_a_network_shows_names_lengths_owners_and_both_parallel_edges(text):
    layers = [Piece("road", ROADS.edges([1]), "red", "Z"), Piece("town", ROADS.places("Elm"))]
    board = Board(ROADS, layers)
    lines = text(board)
    whole = "\n".join(lines)
    assert all(place in whole for place in ROADS.all_places)
    assert sorted(re.findall("[0-9]", whole)) == list("122345")
    assert "Z3ZZ" in whole and "Elm T" in whole
    at = labels(svg := drawn(board))
    assert at["Ash"].real < at["Z"].real < at["Bay"].real and at["Z"].imag != at["Ash"].imag
    assert "edge 1: Bay to Ash, length 3; road" in [t.text for t in svg.iter(f"{SVG}title")]
    narrow = text(board, width=14)
    assert "Bay─Ash 3Z" in map(str.strip, narrow) and len(narrow) == 7


def test_any_graph_is_drawn_whole_and_within_its_width(text):
    rng = bc.Rng(4)
    graphs = [Graph([]), Graph([], places=["alone"]), Graph([(NASTY, "猫"), ("猫", "猫", 2)])]
    graphs.append(Graph([("a", "b", 3)], positions={"a": (1, 1), "b": (1, 1)}))
    for count in 3, 7, 12, 25:
        places = [f"p{n}q" for n in range(count)]
        graphs.append(Graph([(a, rng.choice(places), rng.roll(9)) for a in places * 2], places))
    for graph in graphs:
        board = Board(graph, [Piece("x", graph.all_edges), Mark("y", graph.all_places)])
        svg = drawn(board, Card("map", diagram=board))
        assert {e.tag.removeprefix(SVG) for e in svg.iter()} <= {
            *("svg", "g", "rect", "path", "circle", "text", "title")
        }
        for width in 40, 100:
            lines = text(board, width=width)
            whole = "\n".join(lines)
            assert max(map(cell_len, lines), default=0) <= width and "\x1b" not in whole
            assert all(place in whole for place in graph.all_places if place != NASTY)
            assert len(re.findall("[0-9 ]X", whole)) >= len(graph.all_edges)


@pytest.mark.parametrize("grid", [Grid(2, 2), *GRIDS[:2]], ids=lambda grid: grid.kind)
def test_a_lattice_draws_its_cells_between_their_corners(grid, text):
    land = Lattice(grid)
    layers = [Mark("m", [(1, 0)]), Piece("t", land.corners((1, 0))), Region("r", grid.all)]
    lines = text(Board(land, layers))
    at = [(c, complex(x, y)) for y, line in enumerate(lines) for x, c in enumerate(line)]
    towns = [point for c, point in at if c == "T"]
    assert len(towns) == len(grid.sides)
    assert abs(sum(towns) / len(towns) - dict(at)["M"]) < 1
    assert {"M", "T"} <= labels(drawn(Board(land, layers))).keys()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Board(ROADS, [Piece("a", [(0, 0)])]), "needs a PlaceSet or an EdgeSet"),
        (lambda: Board(ISLAND, [Piece("a", ROADS.all_edges)]), "not its board"),
        (lambda: Board(Grid(2, 2), [Piece("a", ROADS.all_places)]), "not its board"),
        (lambda: Board(GRIDS[0], [Piece("a", [(2, 2)])]), "off its board"),
        (lambda: Board(Grid(2, 2), [Wedge("a", [(0, 0, 4)])]), "off its board"),
        (lambda: Wedge("a", [(0, 0)]), "x, y, side"),
        (lambda: Board(GRIDS[0], margin=-1), "0 to 63"),
        (lambda: Board(ROADS, margin=1), "no margin"),
    ],
)
def test_a_wrong_board_is_refused(make, cause):
    with pytest.raises(bc.RulesError, match=cause):
        make()


@pytest.mark.parametrize("grid", [Grid(6, 6), HexGrid.hexagon(4)], ids=lambda grid: grid.kind)
def test_seats_share_a_board_or_have_their_own_from_the_first_move(grid, play_on):
    for shared in True, False:
        game = fitting(grid, shared=shared)
        match = play_on(game.start(seed=1))
        for step in range(5):
            view = match.rewound(step).view(0)
            found = boards(game, view)
            assert [seat for seat, _ in found] == ([None] if shared else [0, 1])
            layers = [(e.colour, e.symbol, list(e.cells)) for _, b in found for e in b.layers]
            a, b = map(list, view.state.tiles)
            assert layers == [("blue", "A", a), ("red", "B", b)]


def test_a_graph_is_shared_too_with_its_pawn(play_on):
    game = building()
    view = play_on(game.start(seed=2)).view(1)
    [(_, board)] = boards(game, view)
    a, b = view.state.players
    assert [(layer.symbol, layer.cells) for layer in board.layers] == [
        *(("A", a.towns), ("A", a.roads), ("B", b.towns), ("B", b.roads)),
        ("R", ROADS.places("Ash")),
    ]


def test_kinds_of_piece_and_the_ground_under_them_are_told_apart():
    class Army(Struct):
        men: CellSet
        kings: CellSet

    class State(Struct):
        armies: list[Army]
        bog: CellSet

    cell = Grid(4, 1).cell
    armies = [Army(cell(0, 0), cell(1, 0)), Army(cell(2, 0), cell(3, 0))]
    [board] = [p for p in picture(State(armies, cell(0, 0))) if type(p) is Board]
    assert [layer.symbol for layer in board.layers] == ["O", "Am", "Ak", "Bm", "Bk"]
    assert type(board.layers[0]) is Ground


def test_the_values_of_a_map(text):
    class Ship(Struct, frozen=True):
        kind: str
        captain: bc.Seat
        heading: bc.Side

    class State(Struct):
        heights: CellMap[int]
        claims: CellMap[bc.Seat]
        ships: CellMap[Ship]

    row = Grid(3, 1)
    ships = CellMap(GRIDS[0]).put((1, 0), Ship("galley", 1, 4))
    state = State(CellMap(row.all, (1, 3, 0)), CellMap(row).put((1, 0), 1), ships)
    towers, sea = [part for part in picture(state) if type(part) is Board]
    assert text(towers)[1] == "0  1  3B 3 0"
    assert [(type(each), each.symbol, each.cells) for each in sea.layers] == [
        (Wedge, "*", ((1, 0, 4),)),
        (Piece, "Bg", ((1, 0),)),
    ]


def test_laid_tiles_show_their_sides_and_keep_their_colours(play_on):
    game = laying(HexGrid.hexagon(9))
    match, looks = play_on(game.start(seed=3)), set()
    for step in range(9):
        view = match.rewound(step).view(None)
        [(_, board)] = boards(game, view)
        wedges = [layer for layer in board.layers if type(layer) is Wedge]
        looks |= {(each.name, each.colour, each.symbol) for each in wedges}
        assert board.margin == 1
        assert {site: each.name for each in wedges for site in each.cells} == {
            (*cell, n): land
            for cell, v in view.state.land.items()
            for n, land in enumerate(v.sides)
        }
    assert looks == {("forest", "green", "f"), ("water", "blue", "w"), ("sand", "yellow", "s")}


@pytest.mark.parametrize("make", [building, lambda: laying(HexGrid.hexagon(9))])
def test_a_replay_frames_the_spot_that_was_played(make, play_on):
    game = make()
    match = play_on(game.start(seed=5))
    views = [framed(game, match.rewound(n).view(None)) for n in range(len(match.history) + 1)]
    for (_, action), before, after in zip(match.history, views, views[1:], strict=False):
        marked = highlighted(after, before)
        [board] = [part for part, _ in walk([marked]) if type(part) is Board]
        frames = [s for each in board.layers if type(each) is Highlight for s in sites(each.cells)]
        field = action.__struct_fields__[0]
        assert frames == [action.cell if field == "cell" else (field, getattr(action, field))]
        assert "#0ff" in document(marked)


def test_dice_are_not_taken_for_a_track():
    class State(Struct):
        dice: list[int]

    [dice] = picture(State([3, 3, 6, 1, 2]))
    assert (dice.name, dice.value) == ("dice", "[3] [3] [6] [1] [2]")
    assert document(Panel("", [dice])).count("<circle") == 15


def test_a_regions_letter_moves_off_a_mark():
    def letter(*marks):
        layers = [Region("room", Grid(2, 1).all, symbol="Q"), *marks]
        return re.search('x="([0-9]+)"[^<]*>Q<', document(Panel("", [Board(Grid(2, 1), layers)])))[
            1
        ]

    assert letter() == letter(Mark("rat", [(1, 0)])) == "3"
    assert int(letter(Mark("rat", [(0, 0)]))) > 40


def test_a_deck_builder_counts_its_cards_and_names_its_effects(play_on, printed):
    game = bc.load(EXAMPLES / "deck_builder.py", players=2)
    match = game.start(seed=1)
    assert "penny (46)" in printed(render.text(game, match.view(0)))
    view = play_on(match, lambda match: match.view(0).effects).view(0)
    started = view.effects[-1]
    assert f"under way {started.effect} (Seat {started.seat})" in printed(render.text(game, view))


def test_shapes_show_themselves_in_a_notebook():
    board = Board(GRIDS[0], [Piece("queen", [(0, 0)])])
    for shape in board, render.Picture([board]):
        svg = ElementTree.fromstring(shape._repr_svg_())
        assert "Q" in labels(svg) and int(svg.get("width")) < 400


def test_supply_piles_melds_and_long_piles():
    Open = Annotated[list[str], bc.Public("cards")]

    class State(Struct):
        supply: dict[str, Open]
        melds: Annotated[list[list[str]], bc.Public("cards")]
        pile: Open

    copper = [f"copper {n}" for n in range(43)]
    pile = [f"{name} {n}" for n in range(5) for name in ("tin", "lead")]
    state = State({"copper": copper, "gold": []}, [["a", "b"], ["c"]], pile)
    assert [(part.name, part.value) for part in picture(state)] == [
        ("pile", "lead x5, tin x5; lead on top"),
        *(("copper", "x43"), ("gold", "none")),
        *(("#0", "a, b"), ("#1", "c")),
    ]


def test_a_dice_game_shows_the_roll_and_each_seats_sheet(play_on):
    game = bc.load(EXAMPLES / "five_dice.py", players=2)
    view = play_on(game.start(seed=1), lambda m: any(m.state.sheets) and m.question.dice).view(0)
    (dice, _), *sheets = walk(picture_of(game, view).parts)
    assert dice.value == "[{}] [{}] [{}] [{}] [{}]".format(*view.question.dice)
    [(box, points)] = view.state.sheets[0].items()
    assert [(seat, each.value) for each, seat in sheets] == [(0, f"{box}: {points}"), (1, "none")]
