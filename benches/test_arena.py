"""Two worker processes against one, on the same games. Starting them is part of the time."""

import pytest

import boardcore as bc
from boardcore.arena import simulate

GAMES = 40
summaries = []  # whichever benchmark runs second shows that it played the same games

pytestmark = pytest.mark.benchmark(group="arena: greedy games on two workers, against one")


def playtest(workers):
    return simulate(bc.load("isle_of_cats", players=2), "greedy", GAMES, workers=workers)


def measure(benchmark, workers):
    summary = benchmark.pedantic(playtest, (workers,), rounds=3)
    benchmark.extra_info["games"] = GAMES
    summaries.append(summary)
    assert summary.finished == GAMES
    assert summary == summaries[0]


def test_workers(benchmark):
    measure(benchmark, 2)


def test_workers_baseline(benchmark):
    measure(benchmark, 1)
