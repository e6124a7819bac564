"""Whole games and the engine's operations, beside OpenSpiel. Every benchmark checks its answer."""

import json
import os
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

import psutil
import pytest

import boardcore as bc
from benches.any_release.random_games import play, totals
from benches.settings import bundled, options_for
from benches.turns import in_turns, released
from boardcore.cli.commands.bench import signature
from boardcore.engine.inspection import start_as_format_1
from boardcore.testing.walk import MAX_ACTIONS

TIC_TAC_TOE = Path(__file__).parents[1] / "docs/examples/tic_tac_toe.py"
GAMES = ["isle_of_cats", "wild_serengeti"]


def load(name):
    return bc.load(TIC_TAC_TOE) if name == "tic_tac_toe" else bundled(name, 4)


def spiel(name):
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("open_spiel.python.games")
    return pyspiel.load_game(name)


@pytest.mark.benchmark(group="whole games", max_time=6)
@pytest.mark.parametrize(("name", "games"), [(GAMES[0], 50), (GAMES[1], 50), ("tic_tac_toe", 500)])
def test_games(benchmark, name, games):
    game = load(name)
    matches = benchmark(play, game, games)
    assert all(bc.from_json(m.to_json(), game=game).result == m.result for m in matches[:20])
    decisions = sum(len(match.history) for match in matches)
    benchmark.extra_info.update(games=games, decisions=decisions, signature=signature(matches))


@pytest.mark.benchmark(group="whole games")
@pytest.mark.parametrize("name", GAMES)
def test_games_beside_release(benchmark, name, monkeypatch):
    """Equal copies moved otherwise then, so the release's time is scaled to as many decisions."""
    game = load(name)
    with released("random_games.py", name, json.dumps(options_for(name))) as (version, ask):
        ours, theirs = in_turns(
            benchmark, lambda: totals(game, 20), lambda: json.loads(ask(20)), 60
        )
    benchmark.extra_info["baseline"] *= ours[0] / theirs[0]
    benchmark.extra_info["games"] = 20
    monkeypatch.setattr(
        bc.Game, "start", lambda game, seed: start_as_format_1(game, seed, MAX_ACTIONS)
    )
    assert (version, theirs) == ("1.1.0", totals(game, 20))


@pytest.mark.benchmark(group="whole games")
def test_games_by_the_printed_rule(benchmark):
    printed, phases = bc.load("isle_of_cats", 4, anytime_windows="always"), load("isle_of_cats")
    ours, theirs = in_turns(benchmark, lambda: totals(printed, 20), lambda: totals(phases, 20))
    assert ours[0] > theirs[0]
    benchmark.extra_info.update(games=20, decisions=ours[0])


@pytest.fixture(scope="module", params=GAMES)
def ended(request):
    return play(load(request.param), 1)[0]


@pytest.fixture
def middle(ended):
    return ended.rewound(len(ended.history) // 2)


@pytest.mark.benchmark(group="clone and resample")
def test_clone(benchmark, middle):
    assert benchmark(middle.clone).to_json() == middle.to_json()
    seat = middle.to_act[0]
    tracemalloc.start()
    clones = [middle.clone() for _ in range(200)]
    benchmark.extra_info["bytes"] = tracemalloc.get_traced_memory()[0] // len(clones)
    tracemalloc.stop()
    assert clones[-1].actions(seat) == middle.actions(seat)


@pytest.mark.benchmark(group="clone and resample")
def test_resample(benchmark, middle):
    sample = benchmark(middle.resample, 0, 1)
    assert sample.view(0) == middle.view(0)
    assert sample.state != middle.state


@pytest.mark.benchmark(group="clone and resample")
def test_clone_baseline(benchmark):
    state = spiel("python_block_dominoes").new_initial_state()
    while len(state.history()) < 17:  # the deal of 14, then three moves
        state.apply_action(state.legal_actions()[0])
    assert str(benchmark(state.clone)) == str(state)


@pytest.mark.benchmark(group="view, score, save")
def test_view(benchmark, middle):
    assert benchmark(middle.view, 0).state.deck == bc.Unseen(len(middle.state.deck))


@pytest.mark.benchmark(group="view, score, save")
def test_scoring(benchmark, ended):
    lines = benchmark(lambda: [ended.game.score(ended.state, seat) for seat in range(4)])
    assert tuple(lines) == ended.result.breakdown


@pytest.mark.benchmark(group="view, score, save")
def test_save(benchmark, middle):
    assert bc.from_json(benchmark(middle.to_json)).state == middle.state


@pytest.mark.benchmark(group="view, score, save")
def test_restore(benchmark, middle):
    assert benchmark(bc.from_json, middle.to_json()).state == middle.state


@pytest.mark.benchmark(group="import")
@pytest.mark.parametrize("name", GAMES)
def test_import_and_load(benchmark, name, tmp_path):
    """The child times itself. It has cached bytecode, as any installed package does."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(tmp_path)}
    code = (
        "import time; start = time.perf_counter(); import boardcore;"
        f"game = boardcore.load('{name}', 4); print(time.perf_counter() - start, game.name)"
    )
    times = []

    def child():
        printed = subprocess.check_output([sys.executable, "-c", code], text=True, env=env)
        seconds, loaded = printed.split()
        times.append(float(seconds))
        return loaded

    assert benchmark.pedantic(child, rounds=15) == name
    benchmark.extra_info["seconds"] = min(times)


@pytest.mark.benchmark(group="memory")
def test_memory(benchmark):
    """Resident memory after the first hundredth of the games, and after them all."""
    games = [bundled(name, 1) for name in GAMES]
    total = 200 if benchmark.disabled else 100_000

    def soak():
        rng, sizes = random.Random(0), []
        for seed in range(total):
            match = games[seed % 2].start(seed)
            while not match.over:
                match.play(0, rng.choice(match.actions(0)))
                if rng.random() < 0.01:
                    match = match.resample(0, seed).clone()
            if seed in (total // 100, total - 1):
                sizes.append(psutil.Process().memory_info().rss)
        return sizes

    early, late = benchmark.pedantic(soak, rounds=1)
    assert early > 0
    benchmark.extra_info.update(played=total, growth=late - early)
