"""Boards with no edge, and tiles with parts, in pictures and under the pointer and the keys."""

from xml.etree import ElementTree

import pytest
from rich.console import Console

import boardcore as bc
from boardcore import render
from boardcore.grid import EndlessGrid, HexGrid
from boardcore.interaction import Screen
from boardcore.render.default.tiles import tile_diagram
from boardcore.render.tile_parts import mouths, part_at, places_on
from tests.cli.terminal.player import Player
from tests.growing.games import FAR, MEADOWS, drifting, plots, positions

GAMES = {
    "squares": drifting,
    "hexes": lambda: drifting("pointy"),
    "tiles": lambda: plots(EndlessGrid("flat")),
    "walled tiles": lambda: plots(HexGrid.hexagon(2)),
    "no board": lambda: plots(EndlessGrid("pointy"), render.Picture([render.Note("Imagine.")])),
}
each_game = pytest.mark.parametrize("make", GAMES.values(), ids=GAMES)


def printed(match):
    console = Console(width=100, color_system=None)
    with console.capture() as captured:
        console.print(render.text(match.game, match.view(0)))
    return captured.get()


def reachable(match, seat, chosen=()):
    menu = Screen.of(match, seat, chosen=chosen).menu
    yield from menu.play
    for spot in menu.aim.spots if menu.aim else ():
        yield from reachable(match, seat, [*chosen, spot])
    for button in menu.buttons:
        yield from button.play or reachable(match, seat, button.chosen)


@each_game
def test_clicks_lead_to_just_the_legal_actions(make):
    for step, (match, seat) in enumerate(positions(make())):
        if step in (0, 1, 4):
            assert sorted(reachable(match, seat)) == sorted(map(str, match.actions(seat)))


@each_game
def test_it_is_played_to_the_end_by_the_keys(make):
    player = Player(make().start(0), bots=[1])
    for _ in range(100):
        if not player.table.match.over:
            player.press("right", "down", "tab", "enter")
    assert player.table.match.over and any("," in move for move in player.moves[::2])


@pytest.mark.parametrize("kind", ["square", "pointy", "flat"])
def test_the_gap_between_far_pieces_is_closed_up(kind):
    match = drifting(kind).start(0)
    image = ElementTree.fromstring(render.svg(match.game, match.view(0)))
    assert int(image.get("height")) < 900 and str(FAR[0]) in "".join(image.itertext())
    text = printed(match)
    assert len(text.splitlines()) < 40 and str(FAR[1]) in text
    assert text.count("A") >= 3 <= text.count("B")  # two pieces each, and the key


def test_each_part_is_drawn_where_its_letters_say():
    for tileset in bc.load(MEADOWS).start(0).state.land.tileset, plots(EndlessGrid("flat")).tiles:
        for kind in tileset:
            [(_, _, tile)] = tile_diagram(tileset, kind).layers[0].cells
            for part in tile.parts:
                inside = [mouth * 0.95 for mouth in mouths(tile, part)] + [places_on(tile, part)[0]]
                assert {part_at(tile, point) for point in inside} == {part}


def test_tiles_and_followers_in_a_terminal():
    match = bc.load(MEADOWS, 2).start(0)
    land = match.state.land.tileset.empty.put((0, 0), "bypass").put((1, 0), "mill-lane", 1)
    match.state.land = land.claim((0, 0, "town"), 1)
    rows = [line[8:20] for line in printed(match).splitlines()]
    start = next(n for n, row in enumerate(rows) if "┌" in row)
    assert [row.strip() for row in rows[start : start + 3]] == [
        "┌tBt┐ ┌...┐",
        "rrrrr rmmm.",
        "└...┘ └...┘",
    ]


def test_a_part_answers_to_the_pointer_over_its_whole_region():
    game = bc.load(MEADOWS, 2)
    for match, seat in positions(game):
        parts = [action.part for action in match.actions(seat) if hasattr(action, "part")]
        sizes = [len(match.state.land.region(part).parts) for part in parts]
        if max(sizes, default=0) > 2:
            aim = Screen.of(match, seat).menu.aim
            assert [aim.parts[spot].area.count("M") for spot in aim.spots] == sizes
            return
    raise AssertionError("no large region was offered")


def test_they_draw_themselves_in_a_notebook():
    land = plots(EndlessGrid("flat")).tiles.empty.put(FAR, "strait").claim((*FAR, "hut"), 3)
    for value in land, land.cells:
        assert str(FAR[1]) in "".join(ElementTree.fromstring(value._repr_svg_()).itertext())
