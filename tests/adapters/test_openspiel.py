import copy
import pickle
import subprocess
import sys

import pytest

import boardcore as bc
from tests.adapters.fair import Bid, Fair

pyspiel = pytest.importorskip("pyspiel")

import numpy as np  # noqa: E402
from open_spiel.python import observation, rl_environment  # noqa: E402
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts  # noqa: E402

from boardcore.adapters.openspiel import load  # noqa: E402

pytestmark = pytest.mark.slow


def dealt(spiel, seed=7):
    return advance(spiel.new_initial_state(), 0, seed)


def advance(state, steps=2**62, seed=0):
    """Play at random, up to a question."""
    rng = bc.Rng(seed)
    while state.is_chance_node() or (steps and not state.is_terminal()):
        steps -= not state.is_chance_node()
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def play(state, *actions):
    for action in actions:
        state.apply_action(state.match.game.action_id(action))
    return state


def sampler(seed):
    return pyspiel.UniformProbabilitySampler(seed, 0.0, 1.0)


class ScoreEvaluator(mcts.RandomRolloutEvaluator):
    """Judges a leaf without playing it out, to keep whole games quick."""

    def evaluate(self, state):
        match = state.match
        return [sum(match.game.score(match.state, s).values()) for s in range(state.num_players())]


def test_random_sim(game):
    pyspiel.random_sim_test(load(game, chance="seed"), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("reward", ["outcome", "win", "score"])
@pytest.mark.parametrize("players", [1, 2, 3])
def test_returns_keep_to_the_declared_utilities(players, reward):
    spiel = load(Fair, players, reward=reward)
    zero_sum = spiel.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    assert zero_sum == (reward == "outcome" and players > 1)
    pyspiel.random_sim_test(spiel, num_sims=10, serialize=False, verbose=False)


def test_ismcts_finishes_a_game(game):
    spiel, rng = load(game, chance="seed"), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(spiel, ScoreEvaluator(), 2.0, max_simulations=3, random_state=rng)
    state = dealt(spiel)
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    assert state.match.over


def test_ismcts_with_rollouts_finds_the_winning_bid():
    spiel, rng = load(Fair), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(spiel, mcts.RandomRolloutEvaluator(1, rng), 2.0, 200, random_state=rng)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.rand))
    assert spiel.game.action_from_id(bot.step(dealt(spiel))) == Bid(2)


@pytest.mark.parametrize("chance", ["explicit", "seed"])
def test_a_resample_keeps_all_that_its_player_knows(game, chance):
    state, rng = dealt(load(game, chance=chance)), bc.Rng(1)
    while not state.is_terminal():
        player = rng.randrange(game.players)
        sample = state.resample_from_infostate(player, rng.random)
        assert sample.information_state_string(player) == state.information_state_string(player)
        assert sample.observation_string(player) == state.observation_string(player)
        assert sample.observation_tensor(player) == state.observation_tensor(player)
        assert sample.current_player() == state.current_player()
        assert sample.legal_actions(player) == state.legal_actions(player)
        advance(state, rng.randint(1, 1 + state.move_number() // 4))
    assert advance(sample).match.over


def test_a_resample_depends_on_the_sampler_and_not_on_others_sealed_answers():
    spiel = load(Fair)
    low, high = play(dealt(spiel), Bid(0)), play(dealt(spiel), Bid(2))
    assert low.information_state_string(1) == high.information_state_string(1)
    assert low.information_state_string(0) != high.information_state_string(0)
    assert str(low) != str(high)
    samples = set()
    for seed in range(8):
        first, second = (state.resample_from_infostate(1, sampler(seed)) for state in (low, high))
        assert first.serialize() == second.serialize()
        samples.add(str(first))
    assert len(samples) > 1


def test_the_information_state_recalls_what_the_observation_forgets():
    spiel = load(Fair, players=1)
    plant = spiel.game.parse_action
    one, other = (
        play(dealt(spiel), Bid(1), plant(first), bc.PASS, plant(second), bc.PASS)
        for first, second in [("plant 0 0", "plant 1 0"), ("plant 1 0", "plant 0 0")]
    )
    assert one.observation_string(0) == other.observation_string(0)
    assert one.information_state_string(0) != other.information_state_string(0)


def test_the_opening_chance_nodes_choose_the_seed():
    spiel = load("wild_serengeti", chance="seed")
    state = spiel.new_initial_state().child(1).child(2).child(3).child(4)
    assert state.match.state == spiel.game.start(0x01020304).state
    state = spiel.new_initial_state().child(200)
    assert sum(chance for _, chance in state.chance_outcomes()) == 1
    assert not any(state.observation_tensor(0))
    assert state.information_state_string(0) == state.child(9).information_state_string(0)
    sample = state.resample_from_infostate(0, lambda: 0.5)
    assert sample.history() == [128]


@pytest.mark.parametrize(
    "duplicate",
    [
        lambda state: state.clone(),
        copy.copy,
        copy.deepcopy,
        lambda state: pickle.loads(pickle.dumps(state)),
        lambda state: state.get_game().deserialize_state(state.serialize()),
    ],
)
@pytest.mark.parametrize("chance", ["explicit", "seed"])
def test_a_copy_keeps_its_position_and_goes_its_own_way(duplicate, chance):
    state = advance(dealt(load("isle_of_cats", reward="score", chance=chance)), 41)
    before, twin = str(state), duplicate(state)
    assert (str(twin), twin.history()) == (before, state.history())
    advance(twin)
    assert str(state) == before
    assert advance(state).returns() == twin.returns() == list(twin.match.result.scores)


def test_a_solo_loss_returns_minus_one():
    state = advance(dealt(load("isle_of_cats", players=1)))
    assert state.match.result.winners == ()
    assert state.returns() == [-1]


def test_max_steps_draws_a_zero_sum_game():
    spiel = load("isle_of_cats", max_steps=5, chance="seed")
    state = advance(dealt(spiel))
    assert (len(state.match.history), spiel.max_game_length()) == (5, 5)
    assert state.returns() == [0, 0]


def test_installed_games_load_by_openspiels_own_names():
    spiel = pyspiel.load_game("boardcore_wild_serengeti(players=3,income=1 2 3 4 5 6,reward=win)")
    assert (spiel.num_players(), spiel.min_utility()) == (3, 0)
    assert spiel.game.options.income == (1, 2, 3, 4, 5, 6)
    assert str(spiel) == str(load("wild_serengeti", 3, income=[1, 2, 3, 4, 5, 6], reward="win"))
    with pytest.raises(bc.LoadError, match="not 9"):
        pyspiel.load_game("boardcore_isle_of_cats", {"players": 9})


@pytest.fixture
def registered(monkeypatch):
    """Fair and an expansion of it, as if they were installed."""
    from boardcore.engine.plugins import registry

    monkeypatch.setattr(registry, "_registries", [])
    bc.register(Fair)
    bc.register(bc.Expansion(name="lanterns", game="fair"))


@pytest.mark.parametrize(
    ("options", "flat"),
    [
        ({}, True),
        ({"bonus": -3, "tax": 2.0, "banner": "red and gold", "lanes": (4, 5, 6)}, True),
        ({"expansions": ["lanterns"]}, True),
        ({"expansions": [bc.Expansion(name="own", game="fair")]}, False),
        ({"bonus": 2**40}, False),
        ({"tax": 1e-20}, False),
        ({"banner": "a,b=(c)"}, False),
        ({"banner": "12"}, False),
        ({"banner": ""}, False),
        ({"limit": 5}, False),
        ({"lanes": (4,)}, False),
    ],
)
def test_any_options_survive_the_games_string(registered, options, flat):
    spiel = load("fair", 3, **options)
    again = pyspiel.load_game(str(spiel))
    assert (spiel.get_type().short_name == "boardcore_fair") == flat
    assert str(again) == str(spiel)
    assert (again.game.players, again.game.options) == (3, spiel.game.options)
    assert again.game.expansions == spiel.game.expansions


def test_a_custom_table_is_kept_apart_from_the_games_own(tmp_path):
    own = bc.load("wild_serengeti")
    lines = own.tables["likes"].path.read_text().splitlines()
    (tmp_path / "likes.csv").write_text("\n".join(lines[:-1]))
    spiel = load("wild_serengeti", likes=tmp_path / "likes.csv")
    (tmp_path / "likes.csv").unlink()
    assert len(pyspiel.load_game(str(spiel)).game.likes) == len(own.likes) - 1
    assert pyspiel.load_game("boardcore_wild_serengeti").game.likes == own.likes


def test_a_pickle_opens_in_a_fresh_process_which_then_exits_cleanly(fair_path):
    state = advance(dealt(load(fair_path, bonus=2)), 3)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, check=True
    )
    assert done.stdout.decode().strip() == str(state)


def test_observers():
    spiel = load(Fair, observation="plain")
    state = dealt(spiel)
    own = observation.make_observation(spiel)
    own.set_from(state, 1)
    assert np.array_equal(own.tensor, spiel.encoder.encode(state.match.view(1)))
    assert own.tensor.tolist() == state.observation_tensor(1)
    assert own.dict["planes"].shape == spiel.encoder.planes_shape

    def kind(private, public=True):
        return pyspiel.IIGObservationType(public, perfect_recall=False, private_info=private)

    public = observation.make_observation(spiel, kind(pyspiel.PrivateInfoType.NONE))
    public.set_from(state, 1)
    assert np.array_equal(public.tensor, spiel.encoder.encode(state.match.view(None)))
    assert public.string_from(state, 0) == public.string_from(state, 1)
    private = observation.make_observation(
        spiel, kind(pyspiel.PrivateInfoType.SINGLE_PLAYER, False)
    )
    private.set_from(state, 1)
    assert np.array_equal(public.tensor + private.tensor, own.tensor)
    assert f"role={state.match.state.players[1].role}: 1" in private.string_from(state, 1)
    assert "players[0]" not in private.string_from(state, 1)
    assert observation.make_observation(spiel, kind(pyspiel.PrivateInfoType.ALL_PLAYERS)) is None
    with pytest.raises(bc.BoardcoreError, match="no parameters"):
        observation.make_observation(spiel, params={"depth": 1})


def test_a_private_observer_works_with_relative_seats_too():
    kind = pyspiel.IIGObservationType(False, False, pyspiel.PrivateInfoType.SINGLE_PLAYER)
    told = []
    for spiel in load(Fair), load(Fair, observation="plain"):
        told.append(observation.make_observation(spiel, kind).string_from(dealt(spiel), 1))
    assert told[0] == told[1] != ""


def test_openspiels_playthrough_reaches_the_end_and_repeats():
    first, second = (generate_playthrough.playthrough(str(load(Fair)), None, seed=1) for _ in "ab")
    assert "IsTerminal() = True" in first
    assert first == second


def test_openspiels_rl_environment_plays_an_episode():
    environment = rl_environment.Environment(load(Fair))
    step = environment.reset()
    while not step.last():
        player = step.observations["current_player"]
        legal = step.observations["legal_actions"][player]
        step = environment.step([legal[-1] if player else legal[0]])
    assert step.rewards == [-1, 1]


def test_a_bad_action_changes_nothing():
    spiel = load(Fair, chance="seed")
    with pytest.raises(bc.BoardcoreError, match="no match yet"):
        _ = spiel.new_initial_state().match
    for state, action, message in [
        (spiel.new_initial_state(), 256, "0 to 255"),
        (dealt(spiel), spiel.game.action_id(bc.PASS), "cannot play"),
        (dealt(spiel), 10**6, "run from 0"),
        (advance(dealt(spiel)), 0, "over"),
    ]:
        before = state.serialize()
        with pytest.raises(bc.IllegalAction, match=message):
            state.apply_action(action)
        assert state.serialize() == before
    with pytest.raises(bc.LoadError, match="reward"):
        load(Fair, reward="points")


def test_there_is_no_information_state_tensor_rather_than_an_empty_one():
    game = load("isle_of_cats")
    for ask in (
        game.new_initial_state().information_state_tensor,
        game.information_state_tensor_size,
    ):
        with pytest.raises(bc.BoardcoreError, match="no information-state tensor"):
            ask()
