"""A bot works as hard without a choice as with one, wherever its rivals cannot tell which it is."""

import os
import pickle
import signal
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.bots import BotSpec
from boardcore.engine.inspection import is_window
from boardcore.interaction.session import _deal_with_a_choice
from boardcore.web import Server, jobs
from tests.web.serving import in_thread

TIC_TAC_TOE = Path(__file__).parents[2] / "docs/examples/tic_tac_toe.py"
ASKED = []


class Recorder:
    def choose(self, turn):
        ASKED.append(list(turn.actions))
        return turn.actions[-1] if bc.PASS not in turn.actions else bc.PASS


def move(match, seat, watched=True):
    """The bot's actions, whether they wait for the beat, and how many options it weighed."""
    ASKED.clear()
    position = jobs.PackedMatch(pickle.dumps(match.game), match.to_json(), [])
    found = list(jobs.bot_move(position, pickle.dumps(BotSpec(Recorder)), seat, 1, watched))
    actions, secrets = zip(*found, strict=True)
    return list(actions), any(secrets), list(map(len, ASKED))


@pytest.fixture(scope="module")
def window():
    """Two deals that seat 0 cannot tell apart. In the first, seat 1 can only pass."""
    game = bc.load("isle_of_cats", 2, anytime_windows="always")
    for seed in range(200):
        match = game.start(seed)
        match.playout(seed, max_steps=30 + seed)
        if is_window(match) and match.to_act == (1,):
            deals = [match.resample(0, number) for number in range(30)]
            by_choice = {len(deal.actions(1)) > 1: deal for deal in deals}
            match.play(1, bc.PASS)
            if len(by_choice) == 2 and match.to_act == (0,):
                return by_choice[False], by_choice[True]
    raise AssertionError("no such window came")


def test_a_bot_weighs_one_choice_whether_or_not_it_holds_a_card(window):
    for deal in window:
        actions, secret, asked = move(deal, 1)
        assert actions == ["pass"] and secret
        assert len(asked) == 1 and asked[0] > 1


def test_the_deal_that_it_thinks_about_is_the_same_whatever_it_holds(window):
    move(window[0], 1)
    reopened = bc.from_json(window[1].to_json())  # as a worker has it
    assert [list(_deal_with_a_choice(reopened, 1).actions(1))] == ASKED
    empty, holding = (_deal_with_a_choice(deal, 1) for deal in window)
    assert empty.state == holding.state


def test_no_time_is_spent_where_there_is_nothing_to_hide(window):
    assert move(window[0], 1, watched=False) == (["pass"], False, [1])
    assert move(bc.load(TIC_TAC_TOE).start(), 0)[1:] == (False, [9])


class DiesOnce:
    def choose(self, turn):
        mark = Path(os.environ["MARK"])
        if not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGTERM)
        return turn.actions[4]


@pytest.mark.slow
def test_a_worker_that_is_stopped_from_outside_costs_no_random_move(tmp_path, monkeypatch):
    monkeypatch.setenv("MARK", str(tmp_path / "mark"))
    with in_thread(Server([TIC_TAC_TOE], bots=[f"{__file__}:DiesOnce"])) as client:
        _, me, _ = client.open("tic_tac_toe", "test_bot_timing.py:DiesOnce", "person")
        report = me.until(lambda report: report["actions"])
        assert "mark 4" not in report["actions"] and report["notice"] == ""
