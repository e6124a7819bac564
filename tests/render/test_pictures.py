import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

import boardcore as bc
from boardcore import render
from boardcore.grid import CellSet, Grid, Polyomino
from boardcore.render import Board, Card, Chart, Mark, Panel, Picture, Piece, Region, Tile
from boardcore.render.default.picture import default_picture
from boardcore.render.model import walk
from boardcore.render.terminal.parts import Printed
from boardcore.render.vector.parts import document
from boardcore.render.vector.primitives import outline

SETTINGS = [
    ("isle_of_cats", {"players": 1, "difficulty": "expert"}),
    ("isle_of_cats", {"players": 4}),
    ("isle_of_cats", {"players": 3, "mode": "family"}),
    ("wild_serengeti", {"players": 1}),
    ("wild_serengeti", {"players": 4, "specialists": True}),
]
SVG = "{http://www.w3.org/2000/svg}"


def words_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize(("name", "options"), SETTINGS)
def test_every_stage_is_drawn_within_its_width(name, options, play_on, printed):
    game = bc.load(name, **options)
    match = play_on(game.start(seed=3))
    length = len(match.history)
    for step in [*range(0, length, length // 5), length]:
        for seat, width in (0, 100), (None, 60):
            view = match.rewound(step).view(seat)
            assert words_in(render.svg(game, view))[0].startswith(game.title)
            lines = printed(render.text(game, view, width)).splitlines()
            assert max(map(cell_len, lines)) <= width
            assert ("Score sheet" in lines[1]) == (step == length)
    assert words_in(document(Panel("default", default_picture(game, view).parts)))


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_a_picture_does_not_depend_on_secrets(name):
    match = bc.load(name, players=3).start(seed=5)
    other = match.resample(0, seed=1)
    assert match.view(0)._repr_svg_() == other.view(0)._repr_svg_()
    assert match.view(1)._repr_svg_() != other.view(1)._repr_svg_()
    assert match._repr_svg_() == render.svg(match.game, match.view(None))


def test_a_boat_shows_its_tiles_rats_and_rooms(play_on):
    game = bc.load("isle_of_cats", players=2)
    view = play_on(game.start(seed=2)).view(1)
    boats = {s: part for part, s in walk(game.picture(view).parts) if isinstance(part, Board)}
    for seat, player in enumerate(view.state.players):
        layers, plan = boats[seat].layers, game.boats[player.boat]
        assert player.placed
        assert [t.cells for t in layers if isinstance(t, Tile)] == [p.cells for p in player.placed]
        assert [each.cells for each in layers if each.name == "rat"] == [tuple(plan.rats)]
        assert sum(isinstance(each, Region) for each in layers) == 7


def test_the_default_picture(garden, play_on, printed):
    game = bc.load(garden)
    match = play_on(game.start(seed=1))
    text = printed(render.text(game, match.view(0)))
    own, other = (player.packet for player in match.state.players)
    assert all(f"seed{item:02}" in text and f"grows {item} tall" in text for item in own)
    assert not any(f"seed{item:02}" in text for item in other)
    assert "packet 3 unseen" in text
    assert "·  7  ·  7" in text
    boards = [
        (s, p) for p, s in walk(default_picture(game, match.view(0)).parts) if type(p) is Board
    ]
    assert [(seat, board.layers[0].cells) for seat, board in boards] == [
        (seat, tuple(player.plants)) for seat, player in enumerate(match.state.players)
    ]


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("label", ["{}", "seed-{}"])
def test_the_default_picture_sorts_a_hand_and_nothing_else(garden, players, label):
    class Dealt(type(bc.load(garden))):
        player_counts = (1, 2)

        def setup(self, rng):
            state = super().setup(rng)
            state.deck = [item for item in state.deck if item > 10]
            state.shown, state.players[0].kept = [5, 3, 4], [0, 10, 2, 9]
            return state

        def label(self, pool, item):
            return 12 - item if label == "{}" else label.format(12 - item)

        def describe(self, pool, item):
            return ""

    game = Dealt(players)
    view = game.start(seed=1).view(0)
    parts = [part for part, _ in walk(default_picture(game, view).parts)]
    listed = [(part.name, part.value) for part in parts if isinstance(part, render.Counter)]
    assert ("kept", ", ".join(map(label.format, [2, 3, 10, 12]))) in listed
    shown = [label.format(12 - item) for item in view.state.shown]
    assert ("shown", ", ".join(shown)) in listed
    assert view.state.players[0].kept == [0, 10, 2, 9]


def test_names_stay_text(garden, play_on, printed):
    game = bc.load(garden)
    view = play_on(game.start(seed=1)).view(0)
    svg = render.svg(game, view)
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(svg).iter()}
    assert tags <= {"svg", "g", "rect", "path", "circle", "text", "title"}
    assert "</script><img" in words_in(svg)[0]
    text = printed(render.text(game, view), "truecolor")
    assert r"[bold]&\x1b[2J\u202e" in text
    assert not re.search("\x1b(?!\\[[0-9;]*m)|\u202e", text)


def test_outlines_show_without_colour(printed):
    tiles = [Tile("a", [(0, 0), (1, 0)], "red", "R"), Tile("b", [(2, 0), (2, 1)], "red", "R")]
    board = Board(Grid(11, 2), [*tiles, Mark("rat", [(0, 1)], symbol="x")])
    lines = printed(Printed(Panel("", [board]), 80)).splitlines()
    assert [line[:10] for line in lines[1:]] == ["0 R_R|R|· ", "1 x ·|R|· "]


def test_wide_characters_keep_columns_straight(printed):
    lines = printed(Printed(Panel("", [Chart([["猫猫", "a"], ["x", "b"]])]), 40)).splitlines()
    assert lines == ["猫猫  a", "x     b"]


def test_an_outline_goes_round_holes_and_through_pinches():
    assert outline([(0, 0), (1, 0)], 10, 1) == "M19 1 19 9 1 9 1 1Z"
    assert outline(list(CellSet.parse("###/#.#/###")), 1).count("M") == 2
    assert outline(list(CellSet.parse("#./.#")), 1).count("M") == 2


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Piece("cat", colour="bleu"), "did you mean blue"),
        (lambda: Card("a", colour='#123456" onload="x'), "no colour"),
        (lambda: Piece("cat", symbol="cat"), "one or two columns"),
        (lambda: Tile("cat", (1, 2)), "pairs"),
        (lambda: Board(Grid(2, 2), [Mark("rat", [(2, 0)])]), "off its board"),
        (lambda: Board(Grid(2, 2).all), "needs a Grid"),
        (lambda: Board(Grid(2, 2), [Card("a")]), "list of layers"),
        (lambda: Picture(Card("a")), "list of shapes"),
        (lambda: Panel("a", share=0), "share"),
    ],
)
def test_a_wrong_shape_is_refused(make, cause):
    with pytest.raises(bc.RulesError, match=cause):
        make()


def test_misuse_names_its_cause(garden, monkeypatch):
    game = bc.load(garden)
    match = game.start(seed=1)
    with pytest.raises(bc.BoardcoreError, match="needs a game and a view"):
        render.svg(game, match)
    with pytest.raises(bc.BoardcoreError, match="not a view of isle_of_cats"):
        render.svg(bc.load("isle_of_cats"), match.view(0))
    with pytest.raises(bc.BoardcoreError, match="width"):
        render.text(game, match.view(0), 0)
    monkeypatch.setattr(type(game), "picture", lambda self, view: "a board")
    with pytest.raises(bc.RulesError, match="must return a Picture"):
        render.svg(game, match.view(0))


@pytest.mark.parametrize(
    ("thing", "outlines"),
    [(CellSet.parse("#.~/##."), [5, 3]), (Polyomino.parse("#./##"), [3, 1, 2])],
)
def test_cells_show_themselves(thing, outlines):
    """The grid's cells come first; then the members, or a shape's rim and its seams."""
    paths = ElementTree.fromstring(thing._repr_svg_()).iter(f"{SVG}path")
    assert [path.get("d").count("M") for path in paths] == outlines


def test_the_readme_pictures_can_be_made(tmp_path):
    script = Path(__file__).parents[2] / "scripts" / "make_pictures.py"
    subprocess.run([sys.executable, script, tmp_path], check=True)
    assert "Seat 0 (you)" in words_in((tmp_path / "isle-of-cats.svg").read_text("utf-8"))
    assert "wildebeest" in "".join(words_in((tmp_path / "wild-serengeti.svg").read_text("utf-8")))


def test_a_part_keeps_its_id_while_others_come_and_go():
    def ids(*parts):
        svg = ElementTree.fromstring(render.Picture(parts)._repr_svg_())
        return [g.get("data-part") for g in svg.iter() if g.get("data-part")]

    fox, odd = render.Card("fox"), render.Card('a/"b')
    assert ids(fox, render.Panel("Hand (2)", [odd, fox, fox], seat=1)) == [
        *("card//fox", "panel/1/Hand", 'card/1/a%2F"b', "card/1/fox", "card/1/fox/2")
    ]
    assert ids(render.Panel("Hand (1)", [fox], seat=1)) == ["panel/1/Hand", "card/1/fox"]


def test_a_part_is_tied_to_actions_by_their_text():
    assert render.Card("fox", actions=[bc.PASS, "take fox"]).actions == ("pass", "take fox")
    assert render.Piece("fox", actions="take").actions == ("take",)
    with pytest.raises(bc.RulesError, match="actions is a list of actions or their text"):
        render.Counter("deck", 3, actions=[3])
