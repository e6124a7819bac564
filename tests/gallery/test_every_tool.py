"""The large games of the gallery, under the kit, a search, a learner and OpenSpiel."""

from pathlib import Path

import pytest

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.bots import BotSpec, Turn
from boardcore.testing.coverage import Coverage

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
SHORT = {"bluff": {"players": 3}, "settlers": {"rounds": 4}, "deck_builder": {}}
SHORT |= {"hearts": {"limit": 1}, "fireworks": {"players": 3}, "salvo": {"size": 6}}
each_game = pytest.mark.parametrize("name", SHORT)


def load(name, **options):
    return bc.load(EXAMPLES / f"{name}.py", **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "games", "options"),
    [("bluff", 150, {}), ("settlers", 2, {}), ("deck_builder", 30, {"crew": ["shipwright"]})],
)
def test_random_play_reaches_every_question_action_and_effect(name, games, options):
    game = load(name, **options)
    coverage = Coverage([game])
    for seed in range(games):
        coverage.add(coverage.of(game, seed, 20_000))
    assert not coverage.unreached()


@each_game
@pytest.mark.slow
def test_mcts_plays_it(name):
    match, rng = load(name, **SHORT[name]).start(0), bc.Rng(0)
    bot = BotSpec("mcts:iterations=4")()
    while not match.over and len(match.history) < 60:
        seat = match.to_act[0]
        action = bot.choose(Turn(match, 0, rng)) if seat == 0 else rng.choice(match.actions(seat))
        match.play(seat, action)
    assert len({action for seat, action in match.history if seat == 0}) > 2


@each_game
def test_a_learner_observes_every_question(name):
    game = load(name, **SHORT[name])
    match, encoder = game.start(0), Encoder(game, observation="memory")
    while not match.over:
        seat = match.to_act[0]
        assert (
            encoder.observe(match, seat) == encoder.observe(match.resample(seat, 0), seat)
        ).all()
        match.playout(len(match.history), max_steps=3)


def test_a_learner_sees_which_deed_is_claimed():
    game = load("bluff", players=3)
    encoder, seen = Encoder(game, observation="memory"), set()
    for deed in "rob seat 1", "rob seat 2", "collect 3 coins":
        match = game.start(0)
        match.play(0, game.parse_action(deed))
        seen.add(encoder.observe(match, 1).tobytes())
    assert len(seen) == 3


@each_game
@pytest.mark.slow
def test_openspiel_plays_it_with_explicit_chance(name):
    pytest.importorskip("pyspiel")
    from boardcore.adapters import openspiel

    state, rng, nodes = openspiel.load(load(name, **SHORT[name])).new_initial_state(), bc.Rng(0), 0
    while not state.is_terminal():
        if state.is_chance_node():
            assert sum(odds for _, odds in state.chance_outcomes()) == pytest.approx(1)
            nodes += 1
        state.apply_action(rng.choice(state.legal_actions()))
    assert state.match.over
    assert nodes == 0 if name == "salvo" else nodes > 5  # its secrets are chosen, not dealt
