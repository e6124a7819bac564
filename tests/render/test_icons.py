from xml.etree import ElementTree

import pytest

import boardcore as bc
from boardcore import render
from boardcore.grid import CellMap, Graph, Grid, HexGrid
from boardcore.render import (
    Badge,
    Board,
    Card,
    Counter,
    Ground,
    Icon,
    Mark,
    Panel,
    Piece,
    Region,
    Space,
    Tile,
    Wedge,
)
from boardcore.render.terminal.parts import Printed
from boardcore.render.vector.parts import draw

SVG = "{http://www.w3.org/2000/svg}"
DOT = Icon([(Icon.oval(12, 12, 9), "own", "black")])
BAR = Icon([("M2 12h20", "", "red", 3)])
ROADS = Graph([("a", "b", 1)])
ONE = [(0, 0)]


def defined_and_used(markup):
    root = ElementTree.fromstring(f'<svg xmlns="{SVG[1:-1]}">{markup}</svg>')
    used = [use.get("href")[1:] for use in root.iter(f"{SVG}use")]
    return [symbol.get("id") for symbol in root.iter(f"{SVG}symbol")], used


@pytest.mark.parametrize(
    "part",
    [
        *(
            Board(grid, [layer("a", ONE, icon=DOT)])
            for grid in (Grid(2, 2), HexGrid.hexagon(1))
            for layer in (Ground, Region, Mark, Badge, Piece, Tile)
        ),
        *(layer("a", icon=DOT) for layer in (Ground, Region, Mark, Badge, Piece, Tile, Wedge)),
        Board(Grid(2, 2), [Wedge("a", [(0, 0, 1)], icon=DOT)]),
        Board(ROADS, [Piece("a", ROADS.places("a"), icon=DOT)]),
        Board(ROADS, [Piece("a", ROADS.edges([0]), icon=DOT)]),
        Tile("a", [(0, 0), (1, 0)], pattern=DOT),
        Piece("a", count=2, icon=DOT),
        Counter("a", 1, icon=DOT),
        Space("a", 1, pieces=[Piece("b", icon=DOT)]),
        Card("a", icon=DOT),
        Card("a", tags=[Counter("b", 1, icon=DOT)]),
        Card("a", diagram=[Board(Grid(1, 1), [Piece("b", ONE, icon=DOT)])]),
    ],
)
def test_a_part_drawn_by_itself_brings_its_icon(part):
    defined, used = defined_and_used(draw(part, 400).flattened())
    assert len(defined) == 1
    assert used == defined


def test_an_icon_is_defined_once_and_takes_each_users_colour():
    again = Icon([[Icon.oval(12, 12, 9), "own", "black", 1]])
    pieces = [Piece("a", Grid(3, 1).all, "red", icon=DOT), Piece("b", [(0, 1)], "blue", icon=again)]
    svg = Panel("", [Board(Grid(3, 2), pieces), Counter("c", 1, icon=BAR)])._repr_svg_()
    defined, used = defined_and_used(svg)
    assert [used.count(name) for name in defined] == [4, 1]
    tints = [g.get("color") for g in ElementTree.fromstring(svg).iter() if g.get("color")]
    assert tints == ["#d6453d"] * 3 + ["#3d85d8"]
    assert defined_and_used(BAR._repr_svg_())[0] == defined[1:]


@pytest.mark.parametrize(
    "path", ["M1,2 3-4z", "m.5.5\n  h-1e1 V+2 Z", "M0 0a1 1 0 011 1", "M0 0q1 1 2 2t3 3s1 1 2 2"]
)
def test_path_data_is_taken_as_editors_write_it(path):
    assert Icon([(path, "red")]).strokes[0][0] == " ".join(path.split())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Icon([('M0 0"/><script>', "red")]), "not SVG path data"),
        (lambda: Icon([("M0 0L1", "red")]), "not SVG path data"),
        (lambda: Icon([("L0 0", "red")]), "not SVG path data"),
        (lambda: Icon([("M0 0a1 1 0 2 0 1 1", "red")]), "not SVG path data"),
        (lambda: Icon([("M" + "1" * 19_000 + "x", "red")]), "not SVG path data"),
        (lambda: Icon([("M0 0" * 6000, "red")]), "at most 20000"),
        (lambda: Icon([("M0 0", "url(#a)")]), "no colour"),
        (lambda: Icon([("M0 0", "", 'red" onload="x')]), "no colour"),
        (lambda: Icon([("M0 0", "", "red", '1" x="')]), "width"),
        (lambda: Icon([("M0 0", "", "red", float("nan"))]), "width"),
        (lambda: Icon([("M0 0", "red")] * 201), "up to 200"),
        (lambda: Icon(["M0 0"]), "a stroke is"),
        (lambda: Icon("<svg/>"), "list of"),
        (lambda: Icon([], '24"'), "size"),
        (lambda: Piece("a", icon="<svg/>"), "is an Icon"),
        (lambda: Tile("a", pattern="<svg/>"), "is an Icon"),
        (lambda: Card("a", icon="<svg/>"), "is an Icon"),
        (lambda: Space("a", 1, icon="<svg/>"), "is an Icon"),
        (lambda: Space("a", 1, pieces=[0]), "list of pieces"),
        (lambda: Card("a", tags=["b"]), "list of counters"),
        (lambda: Card("a", diagram=["b"]), "list of boards"),
    ],
)
def test_markup_and_mistakes_are_refused(make, cause):
    with pytest.raises(bc.RulesError, match=cause):
        make()


def test_a_cards_new_words_stay_text():
    card = Card("a", title="<b>", caption="<i>", tags=[Counter("<u>", "")])
    root = ElementTree.fromstring(card._repr_svg_())
    assert [text.text for text in root.iter(f"{SVG}text")] == ["<b>", "<i>", "<u>"]


def test_a_terminal_keeps_letters_and_the_names_that_are_typed(printed):
    layers = [Piece("fox", [(0, 0)], icon=DOT), Badge("fed", [(0, 0), (1, 0)], symbol="+")]
    spaces = [Space("a", 1, pieces=[Piece("me")]), Space("b", 2, icon=DOT, shared=True)]
    card = Card("draw-2", "Draw.", icon=DOT, title="Windfall", tags=[Counter("gold", 2)])
    whole = Panel("", [Panel("Mill", spaces), card, Board(Grid(2, 1), layers)])
    lines = [line.split() for line in printed(Printed(whole, 40)).splitlines()]
    assert lines == [
        ["Mill", "a[1:M]", "(2)"],
        ["▌draw-2", "Windfall.", "Draw.", "[2", "gold]"],
        ["0", "1"],
        ["0", "F", "+"],
        ["+", "F"],
    ]


def test_a_map_of_cells_shows_its_values():
    land = CellMap(Grid(3, 1)).put((0, 0), "lake").put((2, 0), "wood")
    words = [text.text for text in ElementTree.fromstring(land._repr_svg_()).iter(f"{SVG}text")]
    assert {"L", "W", "lake (1)", "wood (1)"} <= set(words)


@pytest.mark.parametrize("columns", [["title", "text"], ["text"], ["title"]])
def test_the_default_picture_takes_titles_and_words_from_a_table(garden, tmp_path, columns):
    rows = [
        ["name", *columns],
        *([f"seed{n:02}", *(f"{c} {n}" for c in columns)] for n in range(20)),
    ]
    (tmp_path / "seeds.csv").write_text("\n".join(map(",".join, rows)))
    plain = bc.load(garden)
    pool = next(iter(bc.engine.inspection.pools(plain)))

    class Printed(type(plain)):
        tables = {pool: bc.ComponentTable(tmp_path / "seeds.csv", rows[0], key="name")}

        def prepare(self):
            self.rows(pool)

        describe = bc.Game.describe

    game = Printed(2)
    view = game.start(seed=1).view(0)
    root = ElementTree.fromstring(render.svg(game, view))
    item = view.state.shown[0]
    card = next(g for g in root.iter() if g.get("data-part") == f"card//seed{item:02}")
    title = f"title {item}" if "title" in columns else f"seed{item:02}"
    words = [text.text for text in card.iter(f"{SVG}text")]
    assert words == [title] + [f"text {item}"] * ("text" in columns)
