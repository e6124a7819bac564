"""Our examples beside OpenSpiel's C++ on the same games, and `playout` beside the Python loop."""

import random
from pathlib import Path

import pytest

import boardcore as bc
from benches.any_release.first_move import search
from benches.settings import bundled
from benches.turns import in_turns
from boardcore.cli.commands.bench import signature

EXAMPLES = Path(__file__).parents[1] / "docs/examples"
THEIR_NAMES = {"four_in_a_row": "connect_four", "hex": "hex", "tic_tac_toe": "tic_tac_toe"}
GAMES = {
    "four_in_a_row": 500,
    "hex": 100,
    "tic_tac_toe": 1000,
    "isle_of_cats": 30,
    "wild_serengeti": 30,
}
ITERATIONS = 1000


def load(name):
    return bc.load(EXAMPLES / f"{name}.py") if name in THEIR_NAMES else bundled(name, 4)


def play(game, games):
    """The number of decisions, and the last match."""
    rng, decisions = random.Random(0), 0
    for seed in range(games):
        match = game.start(seed)
        while not match.over:
            seat = match.to_act[0]
            match.play(seat, rng.choice(match.actions(seat)))
            decisions += 1
    return decisions, match


def play_theirs(game, games):
    rng, decisions = random.Random(0), 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            seat = state.current_player()
            state.apply_action(rng.choice(state.legal_actions(seat)))
            decisions += 1
    return decisions


@pytest.mark.benchmark(group="same game")
@pytest.mark.parametrize("name", THEIR_NAMES)
def test_random_games(benchmark, name):
    game, games = load(name), GAMES[name]
    other = pytest.importorskip("pyspiel").load_game(THEIR_NAMES[name])
    (decisions, last), theirs = in_turns(
        benchmark, lambda: play(game, games), lambda: play_theirs(other, games)
    )
    assert decisions == theirs  # both list their actions in one order, so the games are the same
    benchmark.extra_info.update(games=games, decisions=decisions, signature=signature([last]))


@pytest.mark.benchmark(group="same game")
@pytest.mark.parametrize("name", THEIR_NAMES)
def test_first_move(benchmark, name):
    """Each searches the empty board, with one random playout an iteration."""
    pyspiel = pytest.importorskip("pyspiel")
    match, other = load(name).start(0), pyspiel.load_game(THEIR_NAMES[name])

    def ours():
        return search(match, ITERATIONS)

    def theirs():
        evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
        bot = pyspiel.MCTSBot(other, evaluator, 2, ITERATIONS, 1000, False, 0, False)
        return bot.mcts_search(other.new_initial_state()).explore_count

    assert in_turns(benchmark, ours, theirs, rounds=7) == (ITERATIONS, ITERATIONS)
    benchmark.extra_info["iterations"] = ITERATIONS


@pytest.mark.benchmark(group="playout")
@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti", "four_in_a_row"])
def test_playout(benchmark, name):
    """The two draw different games, so the loop's time is scaled to as many decisions."""
    game, games = load(name), GAMES[name]

    def ours():
        return [game.start(seed).playout(seed) for seed in range(games)]

    results, (looped, _) = in_turns(benchmark, ours, lambda: play(game, games))
    matches = [game.start(seed) for seed in range(games)]
    assert results == [match.playout(seed) for seed, match in enumerate(matches)]
    decisions = sum(len(match.history) for match in matches)
    benchmark.extra_info["baseline"] *= decisions / looped
    benchmark.extra_info.update(games=games, decisions=decisions, signature=signature(matches))
