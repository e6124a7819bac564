"""OpenSpiel's information-state tensor."""

import pickle
from pathlib import Path

import pytest

import boardcore as bc
from tests.adapters.fair import Bid, Fair

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import rl_environment  # noqa: E402

from boardcore.adapters.openspiel import load  # noqa: E402
from tests.adapters.test_openspiel import advance, dealt, play  # noqa: E402

KUHN = Path(__file__).parents[2] / "docs/examples/kuhn.py"


def walk(state, own=((), ())):
    """Each decision, with all that its seat has been shown and has done before it."""
    if state.is_terminal():
        return
    seat = state.current_player()
    if seat >= 0:
        tensor = tuple(state.information_state_tensor(seat))
        yield state.information_state_string(seat), tensor, own[seat]
    for action in state.legal_actions():
        after = [(*past, tensor, action) if n == seat else past for n, past in enumerate(own)]
        yield from walk(state.child(action), after)


@pytest.mark.parametrize("observation", ["plain", "relative compact memory traits"])
def test_kuhn_has_one_tensor_for_each_information_state_and_perfect_recall(observation):
    spiel = load(KUHN, recall=True, max_steps=3, observation=observation)
    found = set(walk(spiel.new_initial_state()))
    assert len(found) == len({text for text, _, _ in found}) == len({t for _, t, _ in found}) == 12


def test_it_tells_apart_pasts_that_lead_to_the_same_view():
    spiel, states = load(KUHN.with_name("tic_tac_toe.py"), recall=True, max_steps=9), []
    for order in ([0, 4, 8], [8, 4, 0]):
        states.append(dealt(spiel))
        for action in order:
            states[-1].apply_action(action)
    first, second = states
    assert first.observation_tensor(1) == second.observation_tensor(1)
    assert first.information_state_tensor(1) != second.information_state_tensor(1)
    assert first.information_state_tensor(1)[: spiel.encoder.size] == first.observation_tensor(1)


def test_a_rivals_sealed_answer_and_a_resample_leave_no_trace():
    spiel = load(Fair, 3, recall=True, max_steps=40)
    low, high = play(dealt(spiel), Bid(0)), play(dealt(spiel), Bid(2))
    assert low.information_state_tensor(1) == high.information_state_tensor(1)
    assert low.information_state_tensor(0) != high.information_state_tensor(0)
    state, rng = dealt(spiel), bc.Rng(0)
    while not state.is_terminal():
        seat = rng.randrange(3)
        sample = state.resample_from_infostate(seat, rng.random)
        assert sample.information_state_tensor(seat) == state.information_state_tensor(seat)
        advance(state, 1)


def test_openspiel_finds_it_and_it_survives_a_pickle():
    spiel = load(Fair, 2, recall=True, max_steps=12)
    pyspiel.random_sim_test(spiel, num_sims=1, serialize=True, verbose=False)
    size = spiel.information_state_tensor_size()
    assert rl_environment.Environment(spiel).observation_spec()["info_state"] == (size,)
    state = advance(dealt(spiel), 4)
    assert pickle.loads(pickle.dumps(state)).information_state_tensor(
        0
    ) == state.information_state_tensor(0)


def test_it_needs_a_bound_that_fits():
    with pytest.raises(bc.LoadError, match=r"give max_steps.*of at most \d+"):
        load("isle_of_cats", recall=True)
    with pytest.raises(bc.LoadError, match="recall is True or False"):
        load(Fair, recall="yes")
