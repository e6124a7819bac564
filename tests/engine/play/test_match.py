import copy
import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.bots import Turn
from boardcore.testing import play
from tests.engine.toys import Card, Say, Speak, Toy, play_out, toy

TIC_TAC_TOE = Path(__file__).parents[3] / "docs/examples/tic_tac_toe.py"


@pytest.mark.slow
def test_tic_tac_toe_has_255168_games():
    outcomes = {(0,): 0, (1,): 0, (0, 1): 0}

    def explore(match):
        if match.over:
            outcomes[match.result.winners] += 1
            return
        [seat] = match.to_act
        for action in match.actions(seat):
            child = match.clone()
            child.play(seat, action)
            explore(child)

    explore(bc.load(TIC_TAC_TOE).start(0))
    assert outcomes == {(0,): 131_184, (1,): 77_904, (0, 1): 46_080}
    assert sum(outcomes.values()) == 255_168


def test_a_result_comes_only_at_the_end():
    match = Toy(2).start(0)
    assert (match.result, match.over) == (None, False)
    play_out(match)
    assert (match.to_act, len(match.actions(0)), match.question) == ((), 0, None)
    assert match.view(1).result == match.result
    with pytest.raises(bc.IllegalAction, match="is over"):
        match.play(0, bc.PASS)


def test_zero_is_a_seed_and_none_draws_one():
    game = Toy(2)
    assert game.start(0).state == game.start(0).state != game.start().state != game.start().state


@pytest.mark.parametrize(
    ("seat", "action", "message"),
    [
        (1, Say("a"), "not seat 1's turn: waiting for seat 0"),
        (0, Say("c"), "cannot play 'say c': the options are say a, say b, pass"),
        (0, Say("z"), "'z' is no word"),
        (0, Card(1), "the question is 'Speak'"),
        (0, "say a", "parse_action"),
        (0, None, "not an action"),
        (2, Say("a"), "no seat 2"),
        (-1, Say("a"), "no seat -1"),
        (10**30, Say("a"), "no seat"),
        (None, Say("a"), "no seat None"),
        (False, Say("a"), "no seat False"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(seat, action, message):
    match = play_out(Toy(2).start(0), limit=4)
    before = match.to_json()
    with pytest.raises(bc.IllegalAction, match=message):
        match.play(seat, action)
    assert match.to_json() == before


def test_an_action_listed_earlier_is_checked_again():
    match = bc.load(TIC_TAC_TOE).start(0)
    action = match.actions(0)[0]
    match.play(0, action)
    with pytest.raises(bc.IllegalAction):
        match.play(1, action)


@pytest.mark.parametrize("method", ["view", "events", "actions", "resample"])
def test_a_missing_seat_is_an_error(method):
    with pytest.raises(bc.BoardcoreError, match="seats run from 0 to 1"):
        getattr(Toy(2).start(0), method)(2)


def test_a_step_number_refuses_a_stale_or_repeated_answer():
    match = toy(bc.Repeat(3, "lap", bc.Together(Speak)), players=2).start(0)
    match.play(1, Say("a"), step=0)
    match.play(0, Say("a"), step=match.view(0).step)
    with pytest.raises(bc.IllegalAction, match="stale or repeated"):
        match.play(0, Say("a"), step=0)
    assert match.view(0).step == 1


@pytest.mark.parametrize(
    "twin_of", [bc.Match.clone, copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_copies_are_independent_and_play_on_alike(twin_of):
    match = play_out(Toy(3).start(0), limit=2)
    before, twin = match.to_json(), twin_of(match)
    play_out(twin)
    assert match.to_json() == before
    assert play_out(match).to_json() == twin.to_json()


def test_undo_goes_back_through_the_whole_match():
    match = play_out(Toy(3).start(0))
    for length in reversed(range(len(match.history))):
        match.undo()
        assert match.to_json() == play_out(Toy(3).start(0), limit=length).to_json()
    with pytest.raises(bc.BoardcoreError, match="no action to undo"):
        match.undo()


@pytest.mark.parametrize(
    ("effect", "reveals"),
    [
        (lambda t: None, False),
        (lambda t: t.draw(t.state.deck, t.state.discards), False),
        (lambda t: t.draw(t.state.deck, t.state.players[1].hand), True),
        (lambda t: t.reveal(t.state.deck), True),
        (lambda t: t.rng.roll(), True),
    ],
)
def test_undo_can_refuse_to_unsee(effect, reveals):
    match = toy(bc.EachPlayer(Speak, effect)).start(0)
    play(match, "say a")
    if reveals:
        with pytest.raises(bc.BoardcoreError, match="cannot be unseen"):
            match.undo(past_reveal=False)
    else:
        match.undo(past_reveal=False)
    assert len(match.history) == reveals


@pytest.mark.parametrize("error", [KeyError(17), KeyboardInterrupt()])
def test_a_plugin_that_raises_in_mid_move_is_rolled_back(error):
    class Explode(Speak):
        def apply(self, t, seat, action):
            t.draw(t.state.deck, t.state.row, 3)
            if action.word == "b":
                raise error

    match = toy(bc.EachPlayer(Explode)).start(0)
    play(match, "say a")
    before = match.to_json()
    with pytest.raises((bc.RulesError, KeyboardInterrupt)) as caught:
        play(match, "say b")
    if isinstance(error, Exception):
        assert "KeyError: 17 (in " in str(caught.value)
        assert (__file__ in str(caught.value), caught.value.__cause__) == (True, error)
    assert match.to_json() == before
    play(match, "say a")


def test_a_very_long_log_is_freed_without_recursion():
    match = toy(bc.Turns(Speak)).start(0)
    for number in range(300_000):
        match.play(number % 3, bc.PASS)
    assert len(match.clone().history) == 300_000
    del match


def test_a_loaded_game_is_immutable():
    with pytest.raises(bc.BoardcoreError, match="immutable"):
        Toy(2).players = 3


def test_a_bot_cannot_reach_the_match():
    match = Toy(2).start(0)
    turn = Turn(match, 0, bc.Rng(0))
    reachable = [*gc.get_referents(turn), *(getattr(turn, name) for name in dir(turn))]
    assert not any(isinstance(thing, bc.Match | bc.Table) for thing in reachable)
    assert turn.sample().view(0) == turn.view == match.view(0)
    assert turn.sample().state != turn.sample().state


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
@pytest.mark.slow
def test_matches_on_separate_threads_come_out_as_on_one(name):
    game = bc.load(name, 3)

    def one(seed):
        return play_out(game.start(seed), seed).resample(0, seed).to_json()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            threaded = list(pool.map(one, range(12)))
    finally:
        sys.setswitchinterval(interval)
    assert threaded == list(map(one, range(12)))


def test_importing_loads_nothing_heavy():
    code = "import sys, boardcore; boardcore.load('isle_of_cats'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"rich", "typer", "numpy", "jinja2", "prompt_toolkit", "distributed"}
    assert "boardcore" in loaded.stdout.split()
    assert not heavy & set(loaded.stdout.split())


def test_a_rollback_that_fails_is_tried_again():
    failing = []

    class Fragile(Speak):
        def apply(self, t, seat, action):
            t.state.notes.append(action.word)
            if failing:
                raise KeyboardInterrupt

    match = toy(bc.EachPlayer(Fragile)).start(0)
    play(match, "say a")
    before = match.to_json()
    failing.append(True)
    for attempt in (lambda: play(match, "say b"), lambda: match.actions(1)):
        with pytest.raises(KeyboardInterrupt):
            attempt()
    failing.clear()
    assert match.to_json() == before


def test_a_result_that_is_changed_leaves_the_match_alone():
    match = play_out(Toy(2).start(0))
    before = match.to_json()
    match.result.breakdown[0].clear()
    match.view(0).result.breakdown[1].clear()
    assert match.to_json() == before


def test_the_final_scores_cannot_be_unseen_if_they_may_tell_of_secrets():
    with pytest.raises(bc.BoardcoreError, match="cannot be unseen"):
        play_out(Toy(2).start(0)).undo(past_reveal=False)
    play_out(bc.load(TIC_TAC_TOE).start(0)).undo(past_reveal=False)
