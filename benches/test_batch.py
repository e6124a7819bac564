"""Steps a second for a learner, with four players and an observation and a mask at each.

BOARDCORE_RELEASE names a Python that has the latest release and PettingZoo. Without it, the rows
that compare with that release are skipped.
"""

import json
import random

import pytest

import boardcore as bc
from benches.any_release.episodes import STEPS, WORDS, environment, pettingzoo_episodes, run
from benches.settings import bundled, options_for
from benches.turns import in_turns, released

pytest.importorskip("numpy")

from boardcore.adapters.batch import Batch

pytestmark = [
    pytest.mark.benchmark(group="learning"),
    pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"]),
]


@pytest.fixture(scope="module")
def release():
    """A function that has the release play its episodes, or a batch of some size."""
    with released("episodes.py") as (package, ask):
        assert json.loads(package) != bc.__file__, "it is this very install"

        def play(name, size=0):
            return json.loads(ask(name, 4, size, *map("=".join, options_for(name).items())))

        yield play


def steps_in(episodes):
    return sum(len(actions) for actions, _ in episodes)


def batch_in_turns(benchmark, name, theirs):
    """`theirs` gives the steps that it took, and its time is scaled to as many as the batch's."""
    size = 4 if benchmark.disabled else 64
    batch = Batch(bundled(name, 4), size, seed=0, reward="score", observation=WORDS)
    scored, their_steps = in_turns(benchmark, lambda: run(batch, STEPS), theirs, rounds=7)
    assert scored != 0
    match, seat = batch.match(0), batch.seats[0]
    planes, features = batch.encoder.split(batch.encoder.observe(match, seat))
    assert (planes == batch.planes[0]).all() and (features == batch.features[0]).all()
    benchmark.extra_info["decisions"] = STEPS * batch.size
    benchmark.extra_info["baseline"] *= STEPS * batch.size / their_steps


def test_batch_beside_release(benchmark, name, release):
    size = 4 if benchmark.disabled else 64

    def theirs():
        assert release(name, size) != 0
        return STEPS * size

    batch_in_turns(benchmark, name, theirs)


def test_batch_beside_pettingzoo(benchmark, name):
    pytest.importorskip("pettingzoo")
    table = environment(name, 4, **options_for(name))
    batch_in_turns(benchmark, name, lambda: steps_in(pettingzoo_episodes(table)))


def test_pettingzoo_beside_release(benchmark, name, release):
    pytest.importorskip("pettingzoo")
    table = environment(name, 4, **options_for(name))
    ours, theirs = in_turns(benchmark, lambda: pettingzoo_episodes(table), lambda: release(name))
    # Equal copies moved otherwise in the release, so from some point on its episodes may differ.
    assert [actions[:8] for actions, _ in ours] == [actions[:8] for actions, _ in theirs]
    benchmark.extra_info["baseline"] *= steps_in(ours) / steps_in(theirs)
    benchmark.extra_info["decisions"] = steps_in(ours)


def test_batch_beside_hanabi(benchmark, name):
    """Hanabi is C++, observed into a NumPy array. Its deals are timed, but are not steps."""
    hanabi = pytest.importorskip("pyspiel").load_game("hanabi(players=4)")
    from open_spiel.python.observation import make_observation

    observer = make_observation(hanabi)

    def theirs():
        rng, steps = random.Random(0), 0
        for _ in range(10 if benchmark.disabled else 300):
            state = hanabi.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
                else:
                    observer.set_from(state, state.current_player())
                    state.apply_action(rng.choice(state.legal_actions()))
                    steps += 1
        return steps

    batch_in_turns(benchmark, name, theirs)


def test_batch_on_two_processes(benchmark, name):
    game, size = bundled(name, 4), 4 if benchmark.disabled else 256
    one = Batch(game, size, seed=0, reward="score")
    with Batch(game, size, seed=0, reward="score", processes=2) as two:
        ours, theirs = in_turns(benchmark, lambda: run(two, STEPS), lambda: run(one, STEPS), 4)
        assert ours == theirs != 0
        assert (two.features == one.features).all()
    benchmark.extra_info["decisions"] = STEPS * size


def test_batch_memory(benchmark, name):
    """Rows are first put out of step, so that both readings see the same mix of ages."""
    process = pytest.importorskip("psutil").Process()
    size, steps = (4, STEPS) if benchmark.disabled else (50, 20_000)
    batch = Batch(bundled(name, 4), size, seed=0, reward="score")
    for step in range(STEPS):
        batch.step(batch.sample(), only=[step * size >= row * STEPS for row in range(size)])
    run(batch, steps // 10)
    before = process.memory_info().rss
    assert benchmark.pedantic(run, (batch, steps), rounds=1) != 0
    growth = process.memory_info().rss - before
    benchmark.extra_info.update(played=size * steps, unit=f"steps of {name}", growth=growth)
