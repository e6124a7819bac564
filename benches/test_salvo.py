"""How many shots `greedy` needs to sink a fleet, beside the way that people usually play."""

from math import sqrt
from pathlib import Path
from statistics import fmean, stdev

import pytest

import boardcore as bc
from boardcore.bots import BotSpec, Turn

SALVO = type(bc.load(Path(__file__).parents[1] / "docs/examples/salvo.py"))
SEEDS = 200
AT_RANDOM = 80
"""Random fire almost never sinks a fleet in fewer shots. A few games can show only that much."""


class Practice(SALVO):
    """Only seat 0 fires."""

    def flow(self):
        moor, turns = super().flow()
        return [moor, bc.Turns(*turns.steps, who=lambda t: 0, until=turns.until)]


class HuntAndTarget:
    """Fires beside a hit, in line with two if it can. With none, it fires at every other cell."""

    def choose(self, turn):
        hits = set(turn.view.state.players[1].hits)

        def rank(action):
            x, y = action.cell
            steps = (1, 0), (-1, 0), (0, 1), (0, -1)
            beside = [(dx, dy) for dx, dy in steps if (x + dx, y + dy) in hits]
            in_line = any((x + 2 * dx, y + 2 * dy) in hits for dx, dy in beside)
            return in_line, bool(beside), not hits and (x + y) % 2 == 0

        return max(turn.rng.shuffled(turn.actions), key=rank)


def shots(game, spec, seed):
    """The fleets depend only on the seed."""
    match, rng, bot = game.start(seed), bc.Rng(seed), BotSpec(spec)()
    for _ in range(2 * len(game.ships)):
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    moored = len(match.history)
    while not match.over:
        match.play(0, bot.choose(Turn(match, 0, rng)))
    return len(match.history) - moored


def mean(values):
    return f"{fmean(values):.1f} ± {1.96 * stdev(values) / sqrt(len(values)):.1f}"


@pytest.mark.benchmark(group="bots")
def test_shots_to_sink_a_fleet(benchmark):
    game, seeds = bc.load(Practice), range(SEEDS if benchmark.enabled else 3)
    ours = benchmark.pedantic(lambda: [shots(game, "greedy", seed) for seed in seeds], rounds=1)
    theirs = [shots(game, HuntAndTarget, seed) for seed in seeds]
    benchmark.extra_info["says"] = f"greedy {mean(ours)}, hunt-and-target {mean(theirs)}"
    assert fmean(ours) < (fmean(theirs) if benchmark.enabled else AT_RANDOM)
