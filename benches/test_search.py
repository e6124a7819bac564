"""Search iterations a second.

Each search is of another position, as in play, so caches are cold. The time includes the rival's.
"""

from pathlib import Path

import pytest

import boardcore as bc
from benches.any_release import first_move
from benches.settings import bundled
from benches.turns import released
from boardcore.bots import GreedyBot, MctsBot, Turn

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
RELEASED_GAMES = Path(__file__).parents[1] / "tests" / "released" / "games"
TIC_TAC_TOE = EXAMPLES / "tic_tac_toe.py"
ITERATIONS = 1000
ROUNDS = {"corners": 2, "four_in_a_row": 9}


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
    bot = benchmark.pedantic(searched_game, (bundled(source, 2), iterations), rounds=1)
    assert bot.iterations_done == bot.searches * iterations > 0
    benchmark.extra_info["iterations"] = bot.iterations_done


@pytest.mark.benchmark(group="search")
@pytest.mark.parametrize("name", ROUNDS)
def test_beside_release(benchmark, name):
    """BOARDCORE_RELEASE is a Python that has release 1.1.0 installed. Both run the same rules."""
    path, times = RELEASED_GAMES / f"{name}.py", []

    def their_turn():
        with released("first_move.py", path, str(ITERATIONS)) as (output, _):
            seconds, done, package = output.split(maxsplit=2)
        assert int(done) == ITERATIONS and package != bc.__file__
        times.append(float(seconds))

    match = bc.load(path).start(0)
    done = benchmark.pedantic(
        lambda: first_move.search(match, ITERATIONS), setup=their_turn, rounds=ROUNDS[name]
    )
    assert done == ITERATIONS
    benchmark.extra_info.update(iterations=ITERATIONS, baseline=min(times))
