"""Random games of the gallery's larger examples, beside other engines that have such a game.

The games differ in length, so each side is timed for a player's decision, deals and dice included.
"""

import random
from pathlib import Path

import pytest

import boardcore as bc
from benches.test_same_game import play
from benches.turns import in_turns

pytestmark = pytest.mark.benchmark(group="gallery")
EXAMPLES = Path(__file__).parents[1] / "docs/examples"


def compare(benchmark, game, games, theirs):
    (decisions, last), their_decisions = in_turns(benchmark, lambda: play(game, games), theirs)
    assert bc.from_json(last.to_json(), game=game).result == last.result
    benchmark.extra_info["baseline"] *= decisions / their_decisions
    benchmark.extra_info.update(games=games, decisions=decisions)
    return decisions, their_decisions


def play_openspiel(name, games):
    """A card is dealt as any legal action is: reading the odds would slow that side down."""
    game = pytest.importorskip("pyspiel").load_game(name)

    def theirs():
        rng, decisions = random.Random(0), 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                decisions += state.current_player() >= 0
                state.apply_action(rng.choice(state.legal_actions()))
        return decisions

    return theirs


def test_hearts(benchmark):
    """One deal each. Ours always passes cards; theirs does three times in four."""
    game, games = bc.load(EXAMPLES / "hearts.py", limit=1), 100
    ours, theirs = compare(benchmark, game, games, play_openspiel("hearts", games))
    assert 52 * games < theirs < ours == 64 * games


def test_fireworks(benchmark):
    game, games = bc.load(EXAMPLES / "fireworks.py", 2), 300
    ours, theirs = compare(benchmark, game, games, play_openspiel("hanabi(players=2)", games))
    assert 0.8 < ours / theirs < 1.25


def test_settlers(benchmark):
    """Catanatron's players trade only with the bank. Ours also make offers to each other."""
    catanatron = pytest.importorskip("catanatron")
    games = 1 if benchmark.disabled else 4

    def theirs():
        decisions = 0
        for seed in range(1, games + 1):
            game = catanatron.Game(list(map(catanatron.RandomPlayer, catanatron.Color)), seed)
            game.play()
            decisions += len(game.state.actions)
        return decisions

    decisions = compare(benchmark, bc.load(EXAMPLES / "settlers.py", 4), games, theirs)
    assert min(decisions) > 200 * games
