"""Two worker processes against one, on the same games. Starting them is part of the time."""

import pytest

from benches.settings import bundled
from boardcore.arena import balance, simulate

GAMES = 40
summaries = []  # whichever benchmark runs second shows that it played the same games

pytestmark = pytest.mark.benchmark(group="arena: greedy games on two workers, against one")


def playtest(workers):
    return simulate(bundled("isle_of_cats", 2), "greedy", GAMES, workers=workers)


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


def report_on(benchmark, workers):
    """Random games are quick, so following their items is much of the work."""
    game = bundled("isle_of_cats", 2)
    report = benchmark.pedantic(balance, (game, "random", 400), {"workers": workers}, rounds=3)
    assert report.variants[0].summary.finished == 400


@pytest.mark.benchmark(group="arena: a report on random games on two workers, against one")
def test_report(benchmark):
    report_on(benchmark, 2)


@pytest.mark.benchmark(group="arena: a report on random games on two workers, against one")
def test_report_baseline(benchmark):
    report_on(benchmark, 1)
