"""Observations of hexes, growing boards, maps and graphs, and what they leave out."""

from typing import Annotated

import pytest
from msgspec import Meta, Struct
from msgspec.structs import replace

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.grid import CellMap, CellSet, Grid
from boardcore.testing import check_game, play
from tests.adapters.playing import named, positions
from tests.engine import board_games as b

np = pytest.importorskip("numpy")

ATLAS = b.Atlas()


def marked(encoder, view):
    """The (column, row) pairs that are set in each plane that has any."""
    planes = encoder.split(encoder.encode(view))[0]
    found = {
        name: {(x, y) for y, x in np.argwhere(plane).tolist()}
        for name, plane in zip(encoder.plane_names, planes, strict=True)
    }
    return {name: cells for name, cells in found.items() if cells}


def holding(game, value):
    view = game.start(0).view(0)
    return replace(view, state=replace(view.state, field=value))


def test_planes_start_at_each_grids_origin():
    encoder, match = Encoder(ATLAS), ATLAS.start(0)
    play(match, "lay sand 0,0 3", "cover 0,0,0", "put -2,1")
    planes = marked(encoder, match.view(0))
    assert encoder.planes_shape[1:] == (11, 11)
    assert planes["state.stones[0]"] == planes["state.heights"] == {(0, 3)}
    assert planes["state.trail[-1]"] == {(0, 3)}
    assert planes["state.stones[1]"] == {(2, 2), (3, 2), (3, 3)}
    assert planes["state.last.orientation=0"] == {(2, 2)}
    assert {name: cells for name, cells in planes.items() if "tiles" in name} == {
        "state.tiles": {(5, 5)},
        "state.tiles[*].ground=sand": {(5, 5)},
        "state.tiles[*].turn=3": {(5, 5)},
    }


def test_places_and_edges_are_flags():
    encoder, match = Encoder(ATLAS), ATLAS.start(0)
    play(match, "build 2", "visit old oak", "settle 0,0,0")
    seen = named(encoder, encoder.encode(match.view(0)))
    assert {name for name in seen if name.startswith(("state.roads", "state.v", "state.p"))} == {
        "state.roads[0]=Birch-Ash/2",
        "state.visited=Old Oak",
        "state.pawn=Old Oak",
    }
    assert seen["question.fortify.corner=0,0,0"] == seen["state.camp.towns=0,0,0"] == 1
    assert sum(name.startswith("question.fortify.sides") for name in seen) == 3


def test_every_move_gives_its_own_observation_within_the_bounds():
    encoder = Encoder(ATLAS)
    assert len({*encoder.plane_names, *encoder.feature_names}) == len(encoder.plane_names) + len(
        encoder.feature_names
    )
    for match in positions(ATLAS, 1):
        vectors = set()
        for action in (legal := match.actions(match.to_act[0]) if match.to_act else []):
            after = match.clone()
            after.play(match.to_act[0], action)
            vector = encoder.encode(after.view(0))
            assert (encoder.low <= vector).all() and (vector <= encoder.high).all()
            vectors.add(vector.tobytes())
        assert len(vectors) == len(legal)


@pytest.mark.parametrize(
    ("hint", "kept", "planes", "lost"),
    [
        (int, range(-128, 128), 8, 128),
        (Annotated[int, Meta(ge=0)], range(256), 8, 256),
        (Annotated[int, Meta(ge=3, le=7)], range(3, 8), 3, None),
        (Annotated[int, bc.Among(range(4))], range(4), 4, None),
        (bool | None, [True, False, None], 2, None),
        (str, ["oak", "ash", ""], 16, None),
    ],
)
def test_the_values_of_a_map_are_told_apart_or_reported(hint, kept, planes, lost):
    empty = CellMap(Grid(2, 1))
    game = b.game_with(state=CellMap[hint], value=empty)
    encoder = Encoder(game)
    vectors = {encoder.encode(holding(game, empty.put((1, 0), v))).tobytes() for v in kept}
    assert len(vectors) == len(kept) and len(encoder.plane_names) == 1 + planes
    assert encoder.omitted == ()
    if lost is not None:
        encoder.encode(holding(game, empty.put((1, 0), lost)))
        assert encoder.omitted == ("digits(state.field[*])",)


@pytest.mark.parametrize(
    ("hint", "start", "later", "omitted"),
    [
        (list[int], [1], [1, 2], "state.field[1:]"),
        (list[bool], [], [True, False, True], "order(state.field)"),
        (dict[str, int], {"a": 1}, {"b": 1}, "new keys(state.field)"),
        (int, 0, 2**24 + 1, "digits(state.field)"),
    ],
)
def test_whatever_a_view_loses_is_listed(hint, start, later, omitted):
    game = b.game_with(state=hint, value=start)
    encoder = Encoder(game)
    assert encoder.omitted == ()
    encoder.encode(holding(game, later))
    assert encoder.omitted == (omitted,)


class Packed(Struct):
    tiles: dict[int, int]


class Put(bc.Action):
    key: Annotated[int, bc.Among(range(1, 10))]


class PutOne(bc.Decision):
    actions = (Put,)

    def options(self, t, seat):
        return Put.each([key for key in range(1, 10) if key not in t.state.tiles])

    def apply(self, t, seat, action):
        t.state.tiles[action.key] = 1


class Sprawl(bc.Game):
    """Its board is a dict that grows, so nine placements give one observation."""

    name = "sprawl"
    player_counts = (1,)

    def setup(self, rng):
        return Packed({0: 1})

    def flow(self):
        return bc.Repeat(3, "round", bc.EachPlayer(PutOne))

    def score(self, state, seat):
        return {}


def test_a_board_kept_in_a_dict_is_reported_once_a_match_outgrows_it():
    encoder = Encoder(Sprawl())
    for match in positions(encoder.game):
        encoder.observe(match, 0)
    assert encoder.omitted == ("new keys(state.tiles)",)


def test_a_board_that_the_deal_chooses_fits_if_the_largest_is_declared():
    small, large = Grid(2, 1), Grid(3, 4)
    game = b.game_with(state=Annotated[CellSet, bc.On(large)], value=small.all)
    assert marked(Encoder(game), holding(game, large.cell(2, 3))) == {"state.field": {(2, 3)}}
    game = b.game_with(state=CellSet, value=small.all)
    with pytest.raises(bc.RulesError, match=r"mark a set of cells with On\(the largest grid\)"):
        Encoder(game).encode(holding(game, large.all))


def test_the_planes_of_the_isle_of_cats_fit_a_boat_that_is_seldom_dealt():
    def boat(name, width):
        return {"name": name, "rooms": "A" * width, "marks": "." * width}

    for place in (0, 20):
        boats = [boat(f"raft{n}", 9 if n == place else 5) for n in range(21)]
        assert Encoder(bc.load("isle_of_cats", 2, boats=boats)).planes_shape[1:] == (1, 9)


def test_a_question_about_x_and_y_marks_its_cell_from_the_grids_origin():
    class Tend(PutOne):
        x: int
        y: int

    class Garden(Sprawl):
        def planes(self, view):
            return {"ground": ATLAS.start(0).state.tiles.cells.grid.empty}

        def flow(self):
            return bc.EachPlayer(Tend(-2, 1))

    game = Garden()
    assert marked(Encoder(game), game.start(0).view(0)) == {"question.cell": {(3, 6)}}


def test_the_kit_advises_on_views_that_encode_alike():
    [advice] = check_game(Sprawl, games=1).advice
    assert advice.startswith("'put ") and advice.endswith("though state.tiles differs")


def test_a_game_that_cannot_be_encoded_still_passes_the_kit():
    class Fickle(Sprawl):
        def planes(self, view):
            return {str(len(view.state.tiles)): Grid(1, 1).all}

    [advice] = check_game(Fickle, games=1).advice
    assert "cannot observe" in advice and "for some views only" in advice
