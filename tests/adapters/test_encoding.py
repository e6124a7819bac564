import pickle
from collections import Counter
from itertools import islice
from typing import Annotated

import pytest
from msgspec import Struct
from msgspec.structs import replace

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.grid import Grid
from tests.adapters.fair import SUITS, Bid, Fair, MakeBid, Plant, Sale, Stall, Tent, Weather
from tests.adapters.playing import named, positions

np = pytest.importorskip("numpy")

FAIR = bc.load(Fair, players=2)
FIELD = Grid(3, 2)


def with_state(**changes):
    view = FAIR.start(0).view(0)
    return replace(view, state=replace(view.state, **changes))


def cells_of(encoder, vector, name):
    plane = encoder.split(vector)[0][encoder.plane_names.index(name)]
    return {(x, y) for y, x in np.argwhere(plane).tolist()}


def test_every_view_fits_the_bounds_and_every_entry_has_its_own_name(game):
    encoder = Encoder(game)
    names = encoder.plane_names + encoder.feature_names
    assert len(set(names)) == len(names)
    for match in positions(game):
        for seat in (None, game.players - 1):
            vector = encoder.encode(match.view(seat))
            assert vector.shape == (encoder.size,)
            assert vector.dtype == np.float32
            assert (encoder.low <= vector).all()
            assert (vector <= encoder.high).all()
    planes, features = encoder.split(vector)
    assert (len(planes), len(features)) == (len(encoder.plane_names), len(encoder.feature_names))


def test_a_resample_leaves_the_observation_unchanged(game):
    encoder = Encoder(game)
    for number, match in enumerate(positions(game)):
        seat = number % game.players
        sample = match.resample(seat, seed=number)
        assert np.array_equal(encoder.encode(match.view(seat)), encoder.encode(sample.view(seat)))


def test_each_decision_looks_different_from_the_last_unless_the_view_is_the_same(game):
    encoder, last_view, last = Encoder(game), None, None
    for match in positions(game):
        if not match.over:
            view = replace(match.view(match.to_act[0]), step=0)
            now = encoder.encode(view)
            assert np.array_equal(now, last) == (view == last_view), match.history[-1]
            last_view, last = view, now


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti", Fair])
def test_a_sealed_answer_shows_to_its_own_seat_alone(name):
    game = bc.load(name, players=3)
    encoder, match = Encoder(game), game.start(1)
    before = [encoder.encode(match.view(seat)) for seat in (1, 2, None)]
    answer = Counter()
    while 0 in match.to_act:
        action = match.actions(0)[0]
        match.play(0, action)
        answer[f"answer={action}"] += 1
        own = named(encoder, encoder.encode(match.view(0)))
        assert {k: n for k, n in own.items() if k.startswith("answer=")} == answer
        assert np.array_equal(before, [encoder.encode(match.view(seat)) for seat in (1, 2, None)])
    assert answer


def test_zones_are_counted_by_label_and_unseen_ones_only_by_size():
    encoder, match = Encoder(FAIR), FAIR.start(3)
    seen = named(encoder, encoder.encode(match.view(1)))
    player = match.state.players[1]
    expected = Counter(f"state.players[1].hand={SUITS[card]}" for card in player.hand)
    expected.update(f"state.players[1].dice={face}" for face in player.dice)
    expected[f"state.players[1].role={player.role}"] = 1
    assert {
        k: n for k, n in seen.items() if k.startswith(("state.players", "state.deck"))
    } == expected
    sizes = ("players[0].hand", "players[0].dice", "players[0].role", "players[1].role", "deck")
    assert [seen[f"len(state.{zone})"] for zone in sizes] == [2, 2, 1, 1, 2]
    stars = [name for name in encoder.feature_names if name.startswith("state.stars")]
    assert stars == ["state.stars=star"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"weather": Weather.WET}, {"state.weather=wet": 1}),
        ({"mood": "wild"}, {"state.mood=wild": 1}),
        ({"mood": None}, {"state.mood=none": 1}),
        ({"leader": 1}, {"state.leader=1": 1}),
        ({"leader": None}, {"state.leader=none": 1}),
        ({"bid": -7}, {"state.bid": -7}),
        ({"bid": None}, {"state.bid=none": 1}),
        ({"rate": 1.25}, {"state.rate": 1.25}),
        ({"corner": (4, True)}, {"state.corner[0]": 4, "state.corner[1]": 1}),
        ({"pitch": Stall(3)}, {"type(state.pitch)=Stall": 1, "state.pitch<Stall>.rent": 3}),
        ({"pitch": Tent(True)}, {"type(state.pitch)=Tent": 1, "state.pitch<Tent>.open": 1}),
        ({"queue": [5, 6]}, {"len(state.queue)": 2, "state.queue[0]": 5, "state.queue[1]": 6}),
        (
            {"order": bc.TurnOrder((1, 0))},
            {"len(state.order)": 2, "state.order[0]=1": 1, "state.order[1]=0": 1},
        ),
        (
            {"stock": {"silk": 4}},
            {"len(state.stock)": 1, "keys(state.stock)=silk": 1, "state.stock[silk]": 4},
        ),
        (
            {"tolls": {"gate": 5, "new": 9}},
            {"len(state.tolls)": 2, "keys(state.tolls)=gate": 1, "state.tolls[gate]": 5},
        ),
        (
            {"takings": list(range(1, 10))},
            {"len(state.takings)": 9} | {f"state.takings[-{n}]": 10 - n for n in range(1, 9)},
        ),
        (
            {"debts": {8: Weather.WET, 9: Weather.WET}},
            {"len(state.debts)": 2, "state.debts[*]=wet": 2},
        ),
        (
            {"sales": [Sale("tea", 2, FIELD.empty), Sale("tea", 9, FIELD.empty)]},
            {
                "len(state.sales)": 2,
                "state.sales[*].good=tea": 2,
                "state.sales[-1].good=tea": 1,
                "state.sales[-1].price": 9,
            },
        ),
    ],
)
def test_each_kind_of_annotation(changes, expected):
    encoder = Encoder(FAIR)
    seen = named(encoder, encoder.encode(with_state(**changes)))
    assert {k: n for k, n in seen.items() if f"state.{next(iter(changes))}" in k} == expected


def test_free_text_is_told_apart_and_what_is_left_out_is_listed():
    encoder = Encoder(FAIR)
    mottos = ["", "lion", "zebra", "Lion"]
    assert len({encoder.encode(with_state(motto=text)).tobytes() for text in mottos}) == len(mottos)
    assert encoder.omitted == ("state.sales[*].price", "keys(state.debts)", "state.takings[*]")


def test_cell_sets_are_planes_padded_to_the_largest_grid():
    encoder = Encoder(FAIR)
    sales = [Sale("tea", 1, FIELD.cell(0, 1)), Sale("tea", 1, FIELD.cell(2, 0))]
    vector = encoder.encode(with_state(field=FIELD.cell(2, 1), sales=sales))
    assert encoder.planes_shape[1:] == (4, 3)
    assert cells_of(encoder, vector, "state.field") == {(2, 1)}
    assert cells_of(encoder, vector, "state.pond") == {(0, y) for y in range(4)}
    assert cells_of(encoder, vector, "state.sales[*].where") == {(0, 1), (2, 0)}
    assert cells_of(encoder, vector, "state.sales[-1].where") == {(2, 0)}


def test_a_games_own_planes_are_included():
    game = bc.load("isle_of_cats", players=2)
    encoder = Encoder(game)
    *_, match = positions(game)
    view = match.view(0)
    vector = encoder.encode(view)
    assert game.planes(view)
    for name, cells in game.planes(view).items():
        assert cells_of(encoder, vector, name) == set(cells)


def test_the_flow_and_the_open_question():
    encoder, match = Encoder(FAIR), FAIR.start(0)
    moves = [(0, Bid(1)), (1, Bid(1)), (0, bc.PASS), (1, bc.PASS), (0, bc.PASS), (1, Plant(2, 1))]
    for move in moves:
        match.play(*move)
    vector = encoder.encode(match.view(0))
    assert {k: n for k, n in named(encoder, vector).items() if "state" not in k} == {
        "seat=0": 1,
        "asked=1": 1,
        "passed=0": 1,
        "phase=season": 1,
        "counts.season": 2,
        "question=water": 1,
        "question.water.x": 2,
        "question.water.y": 1,
    }
    assert cells_of(encoder, vector, "question.cell") == {(2, 1)}


def test_split_takes_a_batch():
    encoder = Encoder(FAIR)
    batch = np.stack([encoder.encode(match.view(0)) for match in islice(positions(FAIR), 4)])
    planes, features = encoder.split(batch)
    assert planes.shape == (4, *encoder.planes_shape)
    assert np.array_equal(planes[3], encoder.split(batch[3])[0])
    assert np.array_equal(features[3], encoder.split(batch[3])[1])


def test_a_pickled_encoder_has_the_same_layout():
    encoder = Encoder(FAIR)
    twin = pickle.loads(pickle.dumps(encoder))
    view = FAIR.start(5).view(1)
    assert twin.feature_names == encoder.feature_names
    assert np.array_equal(twin.encode(view), encoder.encode(view))


class Purse(Struct):
    coins: Annotated[int, bc.Among(range(3))] = 0


class Boardless(bc.Game[Purse]):
    name = "boardless"
    player_counts = (1,)

    def setup(self, rng):
        return Purse()

    def flow(self):
        return bc.EachPlayer(MakeBid)


def test_a_game_without_a_board_has_no_planes():
    game = bc.load(Boardless)
    encoder = Encoder(game)
    planes, features = encoder.split(encoder.encode(game.start(0).view(0)))
    assert planes.shape == (0, 0, 0)
    assert len(features) == encoder.size


def test_a_game_that_breaks_its_declarations_is_told_where():
    class Fickle(Fair):
        def planes(self, view):
            return {"sown": view.state.field} if view.state.field else {}

    fickle = bc.load(Fickle)
    with pytest.raises(bc.RulesError, match="'sown' for some views only"):
        Encoder(fickle).encode(with_state(field=FIELD.all))
    with pytest.raises(bc.RulesError, match=r"state\.field has the cell 8,8"):
        Encoder(FAIR).encode(with_state(field=Grid(9, 9).cell(8, 8)))
    with pytest.raises(bc.RulesError, match=r"state\.leader is 5"):
        Encoder(FAIR).encode(with_state(leader=5))
    with pytest.raises(bc.RulesError, match=r"state\.stars holds an item"):
        Encoder(FAIR).encode(with_state(stars=[0]))


def test_bad_input():
    encoder = Encoder(FAIR)
    with pytest.raises(bc.BoardcoreError, match=r"from boardcore\.load"):
        Encoder("fair")
    with pytest.raises(bc.BoardcoreError, match=r"match\.view"):
        encoder.encode(FAIR.start(0))
    with pytest.raises(bc.BoardcoreError, match="another game"):
        encoder.encode(bc.load(Fair, players=3).start(0).view(0))
    with pytest.raises(bc.BoardcoreError, match=r"not shape \(3,\)"):
        encoder.split(np.zeros(3))
    with pytest.raises(bc.BoardcoreError, match="not a list"):
        encoder.split([0] * encoder.size)
