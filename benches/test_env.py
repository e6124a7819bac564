"""Environment steps a second, each with its observation and mask.

Every benchmark checks its answer: an episode must end as the engine does with the same actions.
"""

import random

import pytest

from benches.any_release.episodes import SEEDS, environment, pettingzoo_episodes
from benches.settings import bundled, options_for

GAMES = ["isle_of_cats", "wild_serengeti"]


def openspiel_episodes(spiel):
    from open_spiel.python.observation import make_observation

    rng, observer, episodes = random.Random(0), make_observation(spiel), []
    for seed in SEEDS:
        state, actions = spiel.new_initial_state(), []
        for byte in seed.to_bytes(4, "big"):
            state.apply_action(byte)
        while not state.is_terminal():
            observer.set_from(state, state.current_player())
            actions.append(rng.choice(state.legal_actions()))
            state.apply_action(actions[-1])
        episodes.append((actions, state.returns()))
    return episodes


def check(benchmark, game, episodes):
    for seed, (actions, scores) in zip(SEEDS, episodes, strict=True):
        match = game.start(seed)
        for number in actions:
            match.play(match.to_act[0], game.action_from_id(number))
        assert list(match.result.scores) == scores
    benchmark.extra_info["decisions"] = sum(len(actions) for actions, _ in episodes)


@pytest.mark.benchmark(group="environment steps")
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoo(benchmark, name, players):
    pytest.importorskip("pettingzoo")
    table = environment(name, players, **options_for(name))
    check(benchmark, table.game, benchmark(pettingzoo_episodes, table))


@pytest.mark.benchmark(group="environment steps")
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("name", GAMES)
def test_openspiel(benchmark, name, players):
    pytest.importorskip("pyspiel")
    from boardcore.adapters.openspiel import load

    game = bundled(name, players)
    check(benchmark, game, benchmark(openspiel_episodes, load(game, reward="score", chance="seed")))
