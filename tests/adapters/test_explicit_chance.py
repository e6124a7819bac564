import copy
import json
import pickle
from pathlib import Path

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.testing.integrity import components_are_conserved
from boardcore.testing.walk import Moment
from tests.adapters.fair import Bid, Fair
from tests.adapters.playing import EXAMPLES

pyspiel = pytest.importorskip("pyspiel")

from boardcore.adapters.openspiel import load  # noqa: E402
from tests.adapters.test_openspiel import advance  # noqa: E402

FOLDER = Path(__file__).parents[2] / "docs/examples"


def poker(name="kuhn", **more):
    return load(FOLDER / f"{name}.py", reward="score", **more)


def after(spiel, *actions):
    state = spiel.new_initial_state()
    for action in actions:
        state.apply_action(action if type(action) is int else spiel.game.action_id(action))
    return state


def test_kuhn_poker_is_openspiels_own():
    spiel = poker()
    uniform = pyspiel.UniformRandomPolicy(spiel)
    assert len(uniform.policy_table()) == 12
    assert pyspiel.nash_conv(spiel, uniform) == pytest.approx(0.916667, abs=1e-6)
    assert (spiel.min_utility(), spiel.max_utility(), spiel.utility_sum()) == (-2, 2, 0)
    assert spiel.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    assert after(spiel, 1).chance_outcomes() == [(0, 0.5), (2, 0.5)]


def test_cfr_plus_finds_the_value_of_kuhn_poker():
    spiel = poker()
    solver = pyspiel.CFRPlusSolver(spiel)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    values = pyspiel.expected_returns(spiel.new_initial_state(), solver.average_policy(), -1, True)
    assert values == pytest.approx([-1 / 18, 1 / 18], abs=2e-4)


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
@pytest.mark.slow
def test_a_bundled_game_plays_through_and_deals_only_what_is_seen(name):
    spiel = load(name)
    state = advance(spiel.new_initial_state(), 0)
    assert len(state.history()) < len(state.match.state.deck) / 2
    pyspiel.random_sim_test(spiel, num_sims=1, serialize=False, verbose=False)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_plays_through_with_its_components_and_knowledge_sound(path):
    state = load(path).new_initial_state()
    for seed in range(8):
        match = advance(state, 5, seed).match
        components_are_conserved(Moment(match, None, None, 0, bc.Rng(0)))
        assert match.resample(0, seed).view(0) == match.view(0)
    assert advance(state).match.over


@pytest.mark.parametrize("source", [Fair, FOLDER / "leduc.py"])
def test_random_sim_with_saves(source):
    spiel = load(source, reward="score")
    pyspiel.random_sim_test(spiel, num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.deepcopy,
        lambda state: pickle.loads(pickle.dumps(state)),
        lambda state: pyspiel.deserialize_game_and_state(
            pyspiel.serialize_game_and_state(state.get_game(), state)
        )[1],
    ],
)
def test_a_copy_at_a_chance_node_goes_on_alike(duplicate):
    spiel = poker("leduc")
    call = spiel.game.parse_action("call")
    state = after(spiel, 0, 3, call, call)
    twin = duplicate(state)
    assert twin.chance_outcomes() == [(card, 0.25) for card in (1, 2, 4, 5)]
    advance(twin)
    assert state.is_chance_node()
    assert advance(state).information_state_string(0) == twin.information_state_string(0)


class Die(Struct):
    pips: int = 0


class Wait(bc.Decision):
    actions = (bc.Pass,)

    def options(self, t, seat):
        return [bc.PASS]


def throw(t):
    t.state.pips = t.rng.roll()


class Options(bc.Options):
    chance: str = "fair"


class Silent(bc.Game):
    """Its rolls leave no event, and it has an option named as the adapter's keyword."""

    name = "silent"
    player_counts = (1,)
    options = Options()
    score_bounds = bc.ScoreBounds(1, 6)

    def setup(self, rng):
        return Die()

    def flow(self):
        return bc.Repeat(2, "throw", throw, bc.EachPlayer(Wait))

    def score(self, state, seat):
        return {"pips": state.pips}


def test_a_seat_recalls_a_roll_that_no_event_tells():
    spiel = load(Silent(), reward="score")
    one, other = after(spiel, 0, bc.PASS, 5), after(spiel, 1, bc.PASS, 5)
    assert one.observation_string(0) == other.observation_string(0)
    assert one.information_state_string(0) != other.information_state_string(0)
    assert (spiel.min_utility(), spiel.max_utility()) == (0, 6)
    assert after(spiel).action_to_string(5) == "draw 6"


def test_a_seat_cannot_tell_what_a_rival_has_sealed():
    start = advance(load(Fair, 3).new_initial_state(), 0)
    low, high = (start.child(start.get_game().game.action_id(Bid(n))) for n in (0, 2))
    assert low.information_state_string(0) != high.information_state_string(0)
    for seat in 1, 2:
        assert low.information_state_string(seat) == start.information_state_string(seat)
        assert high.information_state_string(seat) == start.information_state_string(seat)


def test_a_resample_keeps_what_its_player_knows_and_nothing_else():
    spiel = poker()
    one, other = after(spiel, 0, 1, bc.PASS), after(spiel, 2, 1, bc.PASS)
    samples = [state.resample_from_infostate(1, lambda: 0.5) for state in (one, other)]
    assert samples[0].information_state_string(1) == one.information_state_string(1)
    assert samples[0].serialize() == samples[1].serialize()
    assert advance(samples[0]).match.over
    with pytest.raises(bc.BoardcoreError, match="a player's turn"):
        after(spiel, 0).resample_from_infostate(0, lambda: 0.5)


def test_a_keyword_is_the_adapters_though_the_game_has_such_an_option(monkeypatch):
    from boardcore.engine.plugins import registry

    monkeypatch.setattr(registry, "_registries", [])
    bc.register(Silent)
    seeded, both = load("silent", chance="seed"), load(bc.load("silent", chance="loaded"))
    for spiel, option, outcomes in (seeded, "fair", 256), (both, "loaded", 6):
        again = pyspiel.load_game(str(spiel))
        assert again.game.options.chance == option
        assert len(again.new_initial_state().chance_outcomes()) == outcomes


def test_it_is_the_default_of_installed_games_and_the_seed_is_a_parameter():
    for text, keywords in ("", {}), ("(chance=seed)", {"chance": "seed"}):
        spiel = pyspiel.load_game(f"boardcore_wild_serengeti{text}")
        assert str(spiel) == str(load("wild_serengeti", **keywords))
        assert ("seed byte" in spiel.new_initial_state().action_to_string(0)) == bool(keywords)


def test_a_clone_cannot_foresee_a_roll():
    state = after(load(Silent), 0, bc.PASS)
    assert state.chance_outcomes() == [(face, 1 / 6) for face in range(6)]


def test_a_states_match_has_its_unseen_cards_shuffled_and_a_generator_of_its_own():
    spiel = load("wild_serengeti")
    states = [advance(spiel.new_initial_state(), 0, seed) for seed in range(3)]
    assert len({state.match.to_json() for state in [*states, *states]}) == 3
    assert len({json.loads(state.match.to_json())["snapshot"]["rng"] for state in states}) == 3
    match = states[0].match
    assert match.state.deck != sorted(match.state.deck)
    assert bc.from_json(match.to_json()).state == match.state
    components_are_conserved(Moment(match, None, None, 0, bc.Rng(0)))


def test_the_text_of_a_seeded_state_is_not_read_as_an_explicit_one():
    text = advance(load(Fair, chance="seed").new_initial_state(), 1).serialize()
    with pytest.raises(bc.BoardcoreError, match='chance="seed"'):
        load(Fair).deserialize_state(text)


def test_bad_input_changes_nothing():
    spiel = poker("leduc", max_steps=2)
    call, fold = (spiel.game.action_id(spiel.game.parse_action(a)) for a in ("call", "fold"))
    for state, action, message in [
        (after(spiel, 1), 1, "no outcome here"),
        (after(spiel, 0, 1), fold, "cannot play"),
        (after(spiel, 0, 1, call, call, 2), call, "over"),
    ]:
        before = state.serialize()
        with pytest.raises(bc.IllegalAction, match=message):
            state.apply_action(action)
        assert state.serialize() == before
    with pytest.raises(bc.LoadError, match="did you mean explicit"):
        load(Fair, chance="explict")
