import copy
import pickle
from xml.etree import ElementTree

import pytest

import boardcore as bc
from tests.adapters.fair import Bid, Fair, Plant

pytest.importorskip("pettingzoo")

import numpy as np
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.utils.wrappers import OrderEnforcingWrapper, TerminateIllegalWrapper

from boardcore.adapters.pettingzoo import env

# Warnings from PettingZoo's checks count as failures.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def started(*args, seed=0, **options):
    environment = env(*args, **options)
    environment.reset(seed=seed)
    return environment


def play(environment, *actions):
    for action in actions:
        environment.step(environment.game.action_id(action))


def run(environment, steps=2**62):
    """Play at random, and return each agent's last reward, termination, truncation and info."""
    rng, endings = bc.Rng(0), {}
    for agent in environment.agent_iter(steps):
        seen, reward, terminated, truncated, info = environment.last()
        if terminated or truncated:
            assert not seen["action_mask"].any()
            endings[agent] = (reward, terminated, truncated, info)
            environment.step(None)
        else:
            assert reward == 0
            environment.step(rng.choice(np.flatnonzero(seen["action_mask"])))
    return endings


def test_api(game):
    api_test(env(game), num_cycles=1000)


def test_seed(game):
    seed_test(lambda: env(game))


def test_masks_hold_exactly_the_legal_actions_of_the_agent_in_turn(game):
    environment = started(game)
    match, rng = game.start(0), bc.Rng(0)
    while not match.over:
        seat = match.to_act[0]
        assert environment.agent_selection == f"player_{seat}"
        for other, agent in enumerate(environment.agents):
            mask = environment.observe(agent)["action_mask"]
            assert mask.dtype == np.int8
            offered = {game.action_from_id(number) for number in np.flatnonzero(mask)}
            assert offered == (set(match.actions(seat)) if other == seat else set())
        action = rng.choice(match.actions(seat))
        match.play(seat, action)
        environment.step(np.int16(game.action_id(action)))
    assert environment.match.result == match.result


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_a_copy_keeps_its_position_and_goes_its_own_way(game, duplicate):
    environment = started(game)
    run(environment, 2)
    twin = duplicate(environment)
    history = environment.match.history
    assert twin.match.history == history
    endings = run(twin)
    assert environment.match.history == history
    assert run(environment) == endings
    twin.reset()
    environment.reset()
    assert twin.match.state == environment.match.state


def test_a_seed_deals_the_same_match_as_start_and_fixes_later_episodes():
    first, second = (started("wild_serengeti", seed=seed) for seed in (0, np.int64(0)))
    decks = [first.match.state.deck]
    assert first.match.state == first.game.start(0).state
    for _ in range(2):
        first.reset(options={"unknown": 1})
        second.reset()
        assert first.match.state == second.match.state
        assert first.match.state.deck not in decks
        decks.append(first.match.state.deck)
    unseeded = [started("wild_serengeti", seed=None).match.state.deck for _ in range(2)]
    assert unseeded[0] != unseeded[1]


def test_a_player_who_passed_is_skipped_and_comes_back():
    environment = started(Fair)
    play(environment, Bid(0), Bid(0), bc.PASS, Plant(0, 0), bc.PASS)
    assert environment.agent_selection == "player_1"
    assert environment.terminations == {"player_0": False, "player_1": False}
    play(environment, bc.PASS)
    assert environment.agent_selection == "player_0"


def test_simultaneous_picks_come_one_by_one_and_stay_sealed():
    low, high = started(Fair), started(Fair)
    play(low, Bid(0))
    play(high, Bid(2))
    assert low.agent_selection == high.agent_selection == "player_1"
    assert np.array_equal(low.last()[0]["observation"], high.last()[0]["observation"])
    play(low, Bid(1))
    play(high, Bid(1))
    assert not np.array_equal(*(e.observe("player_1")["observation"] for e in (low, high)))


@pytest.mark.parametrize(
    ("bids", "reward", "expected"),
    [
        ((2, 1), "outcome", [1, -1]),
        ((1, 1), "outcome", [0, 0]),
        ((0, 2, 1), "outcome", [-0.5, 1, -0.5]),
        ((2, 2, 1), "outcome", [0.25, 0.25, -0.5]),
        ((0, 0, 0), "outcome", [0, 0, 0]),
        ((1,), "outcome", [1]),
        ((0,), "outcome", [-1]),
        ((2, 2, 1), "win", [1, 1, 0]),
        ((0,), "win", [0]),
        ((0, 2, 1), "score", [0, 2, 1]),
    ],
)
def test_rewards(bids, reward, expected):
    environment = started(Fair, len(bids), reward=reward)
    play(environment, *map(Bid, bids))
    endings = run(environment)
    assert [endings[agent][0] for agent in environment.possible_agents] == expected


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_random_play_loses_a_solo_game(name):
    environment = started(name, players=1)
    endings, result = run(environment), environment.match.result
    info = {"score": result.scores[0], "won": False, "breakdown": result.breakdown[0]}
    assert endings == {"player_0": (-1, True, False, info)}


def test_max_steps_truncates_everyone():
    environment = started("isle_of_cats", max_steps=5)
    assert run(environment) == dict.fromkeys(environment.possible_agents, (-1, False, True, {}))
    assert len(environment.match.history) == 5
    api_test(environment)


def test_state_shows_what_no_observation_does():
    environment = started(Fair, observation="plain")
    role = f"state.players[1].role={environment.match.state.players[1].role}"
    at = environment.encoder.feature_names.index(role)
    assert environment.state_space.contains(environment.state())
    assert environment.encoder.split(environment.state())[1][at] == 1
    assert environment.encoder.split(environment.observe("player_0")["observation"])[1][at] == 0


def test_render(game):
    def is_svg(text):
        return ElementTree.fromstring(text).tag.endswith("svg")

    render_test(lambda render_mode: env(game, render_mode=render_mode), {"svg": is_svg})


@pytest.mark.parametrize("mode", ["human", "ansi", "svg"])
def test_a_picture_follows_the_match_but_not_a_sealed_answer(mode, capsys):
    pictures = []
    for bids in [(0,), (2,), (2, 1)]:
        environment = started(Fair, render_mode=mode)
        for bid in bids:
            capsys.readouterr()
            play(environment, Bid(bid))
        pictures.append(capsys.readouterr().out or environment.render())
    assert pictures[0] == pictures[1] != pictures[2]


def test_render_without_a_mode_warns():
    with pytest.warns(UserWarning, match="render_mode"):
        assert started(Fair).render() is None


def test_it_works_inside_pettingzoos_wrappers():
    api_test(OrderEnforcingWrapper(TerminateIllegalWrapper(env(Fair), illegal_reward=-1)))


def test_it_takes_whatever_load_takes(fair_path):
    expansion = bc.Expansion(name="extra", game="fair")
    game = env(str(fair_path), 3, bonus=2, expansions=[expansion]).game
    assert (game.players, game.options.bonus, game.expansions) == (3, 2, (expansion,))
    assert env(game).game is game


@pytest.mark.parametrize(
    ("action", "message"),
    [(None, "whole number"), (1.0, "whole number"), (-1, "run from 0"), (4, "cannot play")],
)
def test_a_bad_action_changes_nothing(action, message):
    environment = started(Fair, max_steps=1)
    with pytest.raises(bc.IllegalAction, match=message):
        environment.step(action)
    assert environment.match.history == ()
    assert environment.last()[0]["action_mask"].any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reward": "scores"}, "did you mean score"),
        ({"max_steps": 0}, "max_steps"),
        ({"max_steps": 1.5}, "max_steps"),
        ({"render_mode": "rgb_array"}, "human, ansi, svg"),
        ({"players": 3}, "loaded already: give players"),
        ({"bonus": 1}, "loaded already: give bonus"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(bc.LoadError, match=message):
        env(bc.load(Fair), **options)


def test_calls_out_of_order():
    environment = env(Fair, max_steps=1)
    for call in (lambda: environment.step(0), environment.last, environment.state):
        with pytest.raises(bc.BoardcoreError, match=r"call reset\(\)"):
            call()
    environment.reset()
    with pytest.raises(bc.BoardcoreError, match="no agent 'player_2'"):
        environment.observe("player_2")
    play(environment, Bid(0))
    with pytest.raises(bc.BoardcoreError, match="seed"):
        environment.reset(seed="one")
    with pytest.raises(bc.IllegalAction, match="takes None"):
        environment.step(0)
    run(environment)
    with pytest.raises(bc.IllegalAction, match="episode is over"):
        environment.step(None)
