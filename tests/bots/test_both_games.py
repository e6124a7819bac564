"""The bots on the bundled games. scripts/measure_bots.py plays the long matches."""

import pytest

import boardcore as bc
from boardcore_isle_of_cats.bot import forecasts
from boardcore_isle_of_cats.rules.lessons import LESSONS
from boardcore_wild_serengeti.bot.distances import Gauge
from tests.bots.playing import choice, play

pytestmark = pytest.mark.slow

GAMES = ["isle_of_cats", "wild_serengeti"]


@pytest.mark.parametrize(("name", "margin"), [("isle_of_cats", 30), ("wild_serengeti", 60)])
def test_greedy_routs_random(name, margin):
    game = bc.load(name, 2)
    match = play(game, 1, "greedy", "random")
    mine, theirs = match.result.scores
    assert mine > theirs + margin
    assert game.evaluate(match._table, 0) == mine


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        ("isle_of_cats", 1, {"difficulty": "expert"}),
        ("isle_of_cats", 3, {"mode": "family", "cats_per_player": 1}),
        ("wild_serengeti", 1, {"specialists": True, "side": "b"}),
    ],
)
def test_search_finishes_other_modes(name, players, options):
    game = bc.load(name, players, **options)
    assert play(game, 2, "mcts:iterations=3", "random", "random").over


@pytest.mark.parametrize("bot", ["random", "greedy", "mcts:iterations=6"])
@pytest.mark.parametrize("name", GAMES)
def test_no_choice_changes_when_only_hidden_cards_do(name, bot):
    whole = play(bc.load(name, 3), 5, "random")
    differing = 0
    for length in range(0, len(whole.history) - 40, 37):
        match = whole.rewound(length)
        seat = match.to_act[-1]
        twin = match.resample(seat, seed=length)
        differing += twin.state != match.state
        assert choice(bot, twin, seat, length) == choice(bot, match, seat, length)
    assert differing >= 5


@pytest.mark.parametrize("name", GAMES)
def test_an_iteration_budget_repeats_exactly(name):
    def opening():  # the second meets the caches that the first filled
        return play(game, 3, "mcts:iterations=4", until=lambda m: len(m.history) > 36).history

    game = bc.load(name, 2)
    assert opening() == opening()


def test_every_lesson_has_a_forecast():
    off_the_boat = ["lessons", "six-lessons", "three-baskets", "five-fish", "fish", "first"]
    assert set(LESSONS) == {*forecasts.ON_THE_BOAT, *off_the_boat, "largest-family"}


def test_a_scenes_distance_agrees_with_the_rules():
    game = bc.load("wild_serengeti", 4)
    state = play(game, 6, "random").state
    animals, ground = state.animals, game.map.terrain
    distances = set()
    for scene in game.scenes:
        gauge = Gauge(scene, game.map)
        for waivers in range(min(gauge.most_waivers, 1) + 1):
            missing = gauge.missing(gauge.cast(animals), waivers)
            distances.add(missing)
            assert (missing == 0) == scene.pattern.matches(animals, ground, waivers)
            if missing == 1:
                for kind, cells in gauge.wanted(gauge.cast(animals), waivers).items():
                    for cell in ~state.occupied:
                        trial = animals.copy()
                        trial[kind] |= game.map.grid.cell(*cell)
                        assert (cell in cells) == scene.pattern.matches(trial, ground, waivers)
    assert distances >= {0, 1, 2}


def test_greedy_copes_with_an_owners_largest_scenes():
    casts = ["lion", "lion zebra@grass rhino hyena jackal giraffe elephant vulture gazelle"]
    rows = [
        {"id": n, "type": kind, "animals": casts[n % 2], "reward": "5", "icons": ""}
        for n, kind in enumerate(["line", "adjacent", "terrain"] * 6)
    ]
    game = bc.load("wild_serengeti", 1, scenes=rows, income=[2] * 6)
    assert play(game, 1, "greedy").result.scores[0] > 0
