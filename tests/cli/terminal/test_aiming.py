"""The cursor and the ghost on hexes, growing boards and networks."""

import re
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.grid import CentredGrid, Grid, HexGrid
from boardcore.interaction.targets import Target, options
from boardcore.render import Wedge
from boardcore.render.geometry import centre
from tests.cli.terminal.player import Player
from tests.render.board_games import ISLAND, building, fitting, laying

GRIDS = [HexGrid.hexagon(12), HexGrid.hexagon(12, flat=True), CentredGrid(12)]
ARROWS = {"left": -1, "right": 1, "up": -1j, "down": 1j}
by_kind = pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: grid.kind)


def aim(player):
    return player.controls.pickers[-1].cursor


def ghost(player):
    return aim(player).cells(aim(player).spot)


def outline(grid, cells, turn=1):
    """A shape on the page, wherever it lies, after multiplying by `turn`."""
    points = [centre(grid.kind, cell) * turn for cell in cells]
    moved = [point - sum(points) / len(points) for point in points]
    return {(round(point.real, 3), round(point.imag, 3)) for point in moved}


@by_kind
def test_a_ghost_turns_flips_and_lands_where_it_is(grid):
    player = Player(fitting(grid).start(seed=1), bots=[1])
    start, count = ghost(player), len(grid.sides)
    for _ in range(count):
        before = ghost(player)
        table = player.press("r").split("━━")[0]
        assert outline(grid, ghost(player)) == outline(grid, before, 1j ** (4 / count))
        assert len(re.findall("[+!]", table)) in (4, 8)
    player.press("r", "R")
    assert ghost(player) == start
    player.press("f")
    assert outline(grid, ghost(player)) not in [
        outline(grid, start, 1j ** (4 * n / count)) for n in range(count)
    ]
    assert "+ legal" in player.press("tab")
    cells = ghost(player)
    player.press("enter")
    assert set(player.table.match.state.tiles[0]) == set(cells)


@pytest.mark.parametrize("flat", [False, True])
def test_arrows_go_straight_over_hexes_and_stay_on_the_board(flat):
    grid = HexGrid.hexagon(5, flat=flat)
    player = Player(fitting(grid).start(seed=1), bots=[1])
    for key, way in ARROWS.items():
        start = aim(player).spot
        player.controls.press(key)
        player.controls.press(key)
        moved = (centre(grid.kind, aim(player).spot[:2]) - centre(grid.kind, start[:2])) / way
        assert moved.real > 1.7 and moved.imag == pytest.approx(0)
    rng = bc.Rng(3)
    for _ in range(300):
        player.controls.press(rng.choice([*ARROWS, "left", "up", "r", "f"]))
        assert all(cell in grid.all for cell in ghost(player))


def face(player):
    wedges = [layer for layer in aim(player).layers() if isinstance(layer, Wedge)]
    return {side: wedge.name for wedge in wedges for *_, side in wedge.cells}


@by_kind
def test_a_tile_shows_the_sides_that_it_will_have(grid):
    player = Player(laying(grid).start(seed=1), bots=[1])
    for keys in ["r"], ["tab", "R", "R"], ["s-tab"]:
        assert "r rotate · Tab" in player.press(*keys)
        shown, (x, y, turn) = face(player), aim(player).spot
        player.press("enter")
        assert f"lay {x},{y} {turn}" in player.moves
        assert shown == dict(enumerate(player.table.match.state.land[x, y].sides))


def test_a_tile_that_is_face_down_is_not_shown():
    player = Player(laying(GRIDS[0], face_up=False).start(seed=1), bots=[1])
    player.press("r", "r")
    assert face(player) == {2: "side"}


def test_choosing_a_place_and_then_an_edge_with_its_payment():
    player = Player(building().start(seed=1))
    assert "[Elm]" in player.press("enter", "right", "right")
    player.press("enter", "down", "enter", "left", "left", "up")
    assert "claim 0 … (Ash to Bay, length 2)" in player.press("up")
    assert "claim 1 coal (Bay to Ash, length 3)" in player.press("down")
    assert "claim 0 gold" in player.press("s-tab", "enter")
    assert "[2]" in player.screen()
    player.press("down", "enter")
    assert player.moves == ["settle Elm", "claim 0 gold"]


GAMES = [building, lambda: building(ISLAND), lambda: laying(GRIDS[0]), lambda: fitting(GRIDS[1])]


@pytest.mark.parametrize("make", GAMES)
def test_every_action_is_offered_once_and_a_hint_leads_to_it(make):
    def leaves(offered):
        for each in offered:
            if isinstance(each, Target):
                yield from leaves(option for spot in each.spots for option in each.at(spot))
            else:
                yield each

    player = Player(make().start(seed=2), bots=[1])
    while not (match := player.table.match).over:
        offered = options(match.game, match.actions(0))
        assert sorted(map(str, leaves(offered))) == sorted(map(str, match.actions(0)))
        start = len(player.moves)
        player.controls.press("h")
        advice = player.controls.message.partition(": ")[2]
        player.screen(40, 12)
        player.press("enter")
        assert player.moves[start] == advice


@pytest.mark.parametrize(
    ("xs", "board"), [((0, 1), Grid(2, 2)), ((-1, 1), CentredGrid(1)), ((1, 500), None)]
)
def test_fields_named_x_and_y_are_a_cell_only_where_a_board_can_hold_them(xs, board):
    class Step(bc.Action):
        x: Annotated[int, bc.Among(xs)]
        y: Annotated[int, bc.Among([0, 1])]

    class Walk(bc.Decision):
        actions = (Step,)

        def options(self, t, seat):
            return Step.each(xs, [1])

        def apply(self, t, seat, action):
            pass

    class Walking(bc.Game):
        name, player_counts = "walking", (2,)

        def setup(self, rng):
            return Nothing()

        def flow(self):
            return bc.EachPlayer(Walk)

        def score(self, state, seat):
            return {}

    class Nothing(Struct):
        pass

    match = Walking(2).start(seed=1)
    offered = options(match.game, match.actions(0))
    if board is None:
        assert offered == [Step(x, 1) for x in xs]
    else:
        [target] = offered
        assert (list(target.spots), target.slot.board) == ([(x, 1) for x in xs], board)
