"""Boards with no edge in actions, saves, rows, observations and the adapters."""

import json
from typing import Annotated

import msgspec
import pytest

import boardcore as bc
from boardcore import arena
from boardcore.grid import EndlessGrid, EndlessSet, HexGrid, TileMap
from boardcore.testing import check_game, play
from tests.engine.board_games import game_with
from tests.growing.games import FAR, MEADOWS, drifting, plots, positions

GAMES = {
    "squares": drifting,
    "hexes": lambda: drifting("flat"),
    "tiles": lambda: plots(EndlessGrid("pointy", window=7)),
    "walled tiles": lambda: plots(HexGrid.hexagon(2)),
}
each_game = pytest.mark.parametrize("make", GAMES.values(), ids=GAMES)


@each_game
@pytest.mark.slow
def test_it_passes_the_kit(make):
    check_game(make(), games=1)


@each_game
def test_every_position_is_saved_and_every_action_is_read_back(make):
    game = make()
    for match, seat in positions(game):
        sample = match.resample(seat, 0)  # which is saved as it stands, with what its rules hold
        twin = bc.from_json(sample.to_json(), game=game)
        assert twin.state == match.state and twin.actions(seat) == match.actions(seat)
        for action in match.actions(seat):
            number = game.action_id(action, match)
            assert number == game.action_id(action, match.view(None))
            assert game.action_from_id(number, match) == game.parse_action(str(action)) == action
            assert game.decode_action(msgspec.json.encode(action)) == action


def test_ids_and_observations_do_not_change_with_the_distance():
    np = pytest.importorskip("numpy")
    from boardcore.adapters.encoding import Encoder

    near, far = drifting(starts=[(0, 0), (0, 2)]), drifting(starts=[FAR, (FAR[0], FAR[1] + 2)])
    assert near.num_actions == far.num_actions == 81 + 81**2 + len([bc.PASS, bc.DONE])
    encoders = Encoder(near), Encoder(far)
    for (a, seat), (b, _) in zip(positions(near), positions(far), strict=True):
        ids = [[m.game.action_id(action, m) for action in m.actions(seat)] for m in (a, b)]
        assert ids[0] == ids[1]
        assert np.array_equal(encoders[0].observe(a, seat), encoders[1].observe(b, seat))


def test_an_id_needs_the_position_and_a_cell_within_reach():
    game = drifting(leap=9)
    match = game.start(0)
    with pytest.raises(bc.BoardcoreError, match="pass the match or a view"):
        game.action_id(match.actions(0)[0])
    with pytest.raises(bc.IllegalAction, match="larger `window` or `reach`"):
        game.action_id(game.parse_action("camp 500,500"), match)
    with pytest.raises(bc.testing.CheckFailed, match="larger `window` or `reach`"):
        check_game(game, games=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("claim 0,0,moat", "x,y and then one of field, field2"),
        ("claim 0,road", "x,y and then one of"),
        ("lay 10000000000000000,0 turn 0", "cell of lay cannot be"),
    ],
)
def test_text_that_names_nothing(text, message):
    game = bc.load(MEADOWS, 2)
    assert game.parse_action("Claim -3 4 field2").part == (-3, 4, "field2")
    with pytest.raises(bc.IllegalAction, match=message):
        game.parse_action(text)


def test_tiles_need_their_tileset_and_spots_an_edge():
    tileset = plots(EndlessGrid("flat")).tiles
    with pytest.raises(bc.BoardcoreError, match=r"Annotated\[TileMap, On\(tileset\)\]"):
        game_with(state=TileMap, value=tileset.empty)
    for member, message in (bc.Spot, "a grid that has an edge"), (bc.TilePart, "a Tileset"):
        with pytest.raises(bc.BoardcoreError, match=message):
            game_with(state=bc.Shared[list[Annotated[member, bc.On(tileset.grid)]]], value=[])


@pytest.mark.parametrize(
    ("field", "entry"), [("tiles", [0, 0, "bay", 0]), ("claims", [0, 0, "wood", 2])]
)
def test_a_damaged_board_is_refused(field, entry):
    game = plots(EndlessGrid("flat"))
    saved = json.loads(game.start(0).resample(0, 0).to_json())
    saved["snapshot"]["state"]["lands"][0][field].append(entry)
    with pytest.raises(bc.SaveError, match=r"already lies|names seat 2"):
        bc.from_json(json.dumps(saved), game=game)


@pytest.mark.parametrize("move_timeout", [None, 30])
def test_rows_keep_the_true_coordinates(move_timeout):
    game, rows = drifting(), []
    arena.simulate(game, games=1, workers=1, on_row=rows.append, move_timeout=move_timeout)
    [row] = rows
    assert row.error is None and sum(str(FAR[0])[:3] in m or "9999" in m for m in row.moves) == 7
    match = game.start(row.seed)
    play(match, *row.moves)
    assert match.result.scores == row.scores


def lit(encoder, seen, name):
    """The (x, y) at which a plane is set."""
    planes = seen[: -len(encoder.feature_names)].reshape(encoder.planes_shape)
    ys, xs = planes[list(encoder.plane_names).index(name)].nonzero()
    return set(zip(xs.tolist(), ys.tolist(), strict=True))


def test_planes_and_ids_use_the_same_slots():
    pytest.importorskip("numpy")
    from boardcore.adapters.encoding import Encoder

    game = drifting()
    encoder = Encoder(game, observation=())
    for match, seat in positions(game):
        seen = encoder.observe(match, seat)
        assert (seen == encoder.encode(match.view(seat))).all()

        def slots(cells, match=match):
            ids = (game.action_id(game.parse_action(f"camp {x},{y}"), match) for x, y in cells)
            return {(number % 9, number // 9) for number in ids}

        herds = match.state.herds
        assert [lit(encoder, seen, f"state.herds[{n}]") for n in (0, 1)] == [*map(slots, herds)]
        assert lit(encoder, seen, "grazed") == slots(herds[0].neighbours())
        assert lit(encoder, seen, "state.cairns") == slots(match.state.cairns)
        assert any(slots(herd) <= lit(encoder, seen, "stray") for herd in herds)
    assert encoder.omitted == ("held",)  # only memory has what a waiting rule holds


def test_a_learner_sees_who_holds_a_road_on_every_tile_of_it():
    pytest.importorskip("numpy")
    from boardcore.adapters.encoding import Encoder

    game = bc.load(MEADOWS, 2)
    match, encoder = game.start(0), Encoder(game, observation=("relative",))
    land = match.state.land.tileset.empty.put((7, 7), "lane").put((8, 7), "mill-lane", 1)
    match.state.land = land.claim((7, 7, "road"), 1)
    seen = encoder.observe(match, 1)
    west, east = sorted(lit(encoder, seen, "state.land"))
    assert lit(encoder, seen, "state.land.road.claims=+0") == {west, east}
    assert lit(encoder, seen, "state.land.road.claims=+1") == set()
    assert lit(encoder, seen, "state.land.claim.part=road") == {west}
    assert lit(encoder, seen, "state.land.rim[1]=road") == {west}
    assert lit(encoder, seen, "state.land.mill.open") == set()


@each_game
def test_a_batch_and_an_environment_play_by_the_mask(make):
    np = pytest.importorskip("numpy")
    pytest.importorskip("pettingzoo")
    from boardcore.adapters.batch import Batch
    from boardcore.adapters.pettingzoo import env

    game, rng = make(), np.random.default_rng(0)
    batch = Batch(game, 1, seed=0)
    for _ in range(30):
        match = batch.match(0)
        legal = {game.action_id(action, match) for action in match.actions(match.to_act[0])}
        assert set(batch.masks[0].nonzero()[0]) == legal
        batch.step([rng.choice(sorted(legal))])
    table = env(game)
    table.reset(seed=0)
    for _ in table.agent_iter():
        seen, _, ended, *_ = table.last()
        table.step(None if ended else rng.choice(seen["action_mask"].nonzero()[0]))


def test_a_policy_a_guided_search_and_gymnasium_choose_by_id():
    np = pytest.importorskip("numpy")
    pytest.importorskip("gymnasium")
    from boardcore.adapters.encoding import Encoder
    from boardcore.adapters.gymnasium import env
    from boardcore.adapters.policy import PolicyBot
    from boardcore.bots import MctsBot, Turn

    game = drifting(turns=4)
    guided = MctsBot(iterations=8, encoder=Encoder, prior=lambda seen, masks: masks.astype(float))
    bots, match = [PolicyBot(lambda seen, mask: mask.argmax(), (), 0), guided], game.start(0)
    while not match.over:
        seat = match.to_act[0]
        match.play(seat, bots[seat].choose(Turn(match, seat, bc.Rng(0))))
    table, ended = env(game), False
    table.reset(seed=0)
    while not ended:
        _, _, ended, *_ = table.step(np.argmax(table.unwrapped.action_masks()))


def test_openspiel_plays_it():
    pyspiel = pytest.importorskip("pyspiel")
    from boardcore.adapters import openspiel

    theirs = openspiel.load(drifting(turns=4), recall=True, max_steps=8)
    pyspiel.random_sim_test(theirs, num_sims=1, serialize=False, verbose=False)


def test_a_secret_moves_no_viewport():
    plain = EndlessGrid(window=5)
    hidden = bc.Hidden(among=[plain.cell(1, 0), plain.cell(40, 40)])

    class State(msgspec.Struct):
        lair: Annotated[EndlessSet, hidden]
        camp: EndlessSet

    class Search(bc.Action):
        cell: Annotated[bc.Cell, bc.On(plain)]

    async def search(t, seat):
        await t.ask(seat, Search.each(t.state.camp.neighbours()))

    class Hunt(bc.Game):
        name = "hunt"
        player_counts = (1,)

        def setup(self, rng):
            return State(rng.choice(hidden.among), plain.cell(0, 0))

        def flow(self):
            return bc.EachPlayer(search)

        def score(self, state, seat):
            return {}

    game = bc.load(Hunt)
    matches = [game.start(seed) for seed in range(8)]
    assert len({match.state.lair for match in matches}) == 2
    places = [*matches, *(match.view(0) for match in matches)]
    assert len({game.action_id(Search((0, 1)), at) for at in places}) == 1
    check_game(game, games=2)
