"""Search iterations a second.

Each search is of another position, as in play, so caches are cold. The time includes the rival's.
"""

from pathlib import Path

import pytest

import boardcore as bc
from boardcore.bots import GreedyBot, MctsBot, Turn

TIC_TAC_TOE = Path(__file__).parents[1] / "docs" / "examples" / "tic_tac_toe.py"


def searched_game(game, iterations):
    """Search plays seat 0 of a whole game, against greedy."""
    bots, match, rng = [MctsBot(iterations=iterations), GreedyBot()], game.start(1), bc.Rng(1)
    while not match.over:
        seat = match.to_act[0]
        match.play(seat, bots[seat].choose(Turn(match, seat, rng)))
    return bots[0]


@pytest.mark.benchmark(group="search")
@pytest.mark.parametrize(
    ("source", "iterations"),
    [("isle_of_cats", 30), ("wild_serengeti", 30), (TIC_TAC_TOE, 2000)],
    ids=["isle_of_cats", "wild_serengeti", "tic_tac_toe"],
)
def test_search(benchmark, source, iterations):
    bot = benchmark.pedantic(searched_game, (bc.load(source, 2), iterations), rounds=1)
    assert bot.iterations_done == bot.searches * iterations > 0
    benchmark.extra_info["iterations"] = bot.iterations_done
