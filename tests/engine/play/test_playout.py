from collections import Counter
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.engine.play.playouts import Playouts
from tests.engine.toys import Speak, toy

TIC_TAC_TOE = Path(__file__).parents[3] / "docs/examples/tic_tac_toe.py"
GALLERY = (
    "tic_tac_toe",
    "hex",
    "bluff",
    "deck_builder",
    "five_dice",
    "hearts",
    "meadows",
    "settlers",
)


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_a_playout_leaves_the_match_whole(name):
    game = bc.load(name, 3)
    match, again = game.start(5), game.start(5)
    result = match.playout(seed=1)
    for seat, action in match.history:
        again.play(seat, action)
    assert match.over and result == match.result == again.result
    assert match.events(1) == again.events(1) and match.to_json() == again.to_json()
    match.undo()
    assert not match.over


def test_the_seed_fixes_the_choices():
    game = bc.load("wild_serengeti", 2)
    matches = [game.start(0) for _ in range(3)]
    for match, seed in zip(matches, (1, 1, 2), strict=True):
        match.playout(seed)
    assert matches[0].history == matches[1].history != matches[2].history


def test_playouts_of_tic_tac_toe_end_as_uniform_play_does():
    game, games = bc.load(TIC_TAC_TOE), 4000
    winners = Counter(game.start(0).playout(seed).winners for seed in range(games))
    exact = {(0,): 737 / 1260, (1,): 121 / 420, (0, 1): 8 / 63}
    chi_square = sum((winners[w] - p * games) ** 2 / (p * games) for w, p in exact.items())
    assert chi_square < 13.8  # two degrees of freedom, p = 0.001


def test_max_steps_stops_an_endless_game():
    match = toy(bc.Turns(Speak)).start(0)
    assert match.playout(max_steps=0) is None and match.history == ()
    assert match.playout(max_steps=300) is None and len(match.history) == 300


@pytest.mark.parametrize("keywords", [{"max_steps": -1}, {"max_steps": "5"}, {"seed": "one"}])
def test_bad_arguments_change_nothing(keywords):
    match = toy(bc.EachPlayer(Speak)).start(0)
    with pytest.raises(bc.BoardcoreError, match=next(iter(keywords))):
        match.playout(**keywords)
    assert match.history == () and match.playout() is not None


def test_a_failing_rule_leaves_the_position_before_it():
    match = toy(bc.EachPlayer(Speak), lambda t: 1 / 0).start(0)
    with pytest.raises(bc.RulesError, match="ZeroDivisionError"):
        match.playout()
    assert len(match.history) == 2 and match.to_act == (2,)


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti", *GALLERY])
def test_a_playout_without_a_log_ends_the_same_and_leaves_the_match_alone(name):
    path = TIC_TAC_TOE.with_stem(name)
    game = bc.load(path if path.exists() else name)
    playouts = Playouts(game, 10**6)
    for seed in range(20 if name == "tic_tac_toe" else 2):  # some are drawn
        match = game.start(seed)
        match.playout(seed, max_steps=3)
        saved, logged = match.to_json(), match.clone()
        endings = [playouts.ending(match, seed) for _ in range(2)]
        assert match.to_json() == saved
        result = logged.playout(seed)
        assert endings == [(result.scores, result.winners)] * 2
        assert playouts.ending(logged, seed) == endings[0] and logged.result == result


def test_a_playout_without_a_log_stops_at_its_limits():
    match = toy(bc.Turns(Speak)).start(0)
    assert Playouts(match.game, 300).ending(match, 0) is None
    assert Playouts(match.game, 10**15, lambda: True).ending(match, 0) is None
