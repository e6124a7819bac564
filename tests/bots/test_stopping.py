"""A search stops when its time is up, at Ctrl-C, and at a fault in the rules."""

import signal
import time

import pytest

import boardcore as bc
from boardcore.bots import MctsBot, Turn
from tests.bots.test_any_game import Say, asking, gain, toy


def searched(game, **budget):
    return MctsBot(**budget).choose(Turn(game.start(0), 0, bc.Rng(0)))


@pytest.mark.parametrize("evaluated", [True, False])
@pytest.mark.parametrize("widths", [[60], [2, 60], [2] * 100], ids=["root", "reply", "playout"])
def test_slow_rules_are_not_called_long_after_the_time_is_up(widths, evaluated):
    calls = []

    def slow(t, seat, number):
        calls.append(number)
        time.sleep(0.002)

    steps = [asking(width, slow, name=f"Ask{i}") for i, width in enumerate(widths)]
    searched(toy(bc.EachPlayer(*steps), evaluated=evaluated), ms=20)
    assert len(calls) <= 20  # 10 fit, and a playout looks at the clock after every 8


@pytest.mark.parametrize("evaluated", [True, False])
def test_with_no_time_at_all_it_still_answers(evaluated):
    game = toy(bc.EachPlayer(asking(5, gain)), evaluated=evaluated)
    assert searched(game, ms=1e-9) in Say.each(range(5))


@pytest.mark.parametrize("evaluated", [True, False])
def test_ctrl_c_stops_it(evaluated):
    calls = []

    def press(t, seat, number):
        calls.append(number)
        if len(calls) == 200:
            signal.raise_signal(signal.SIGINT)

    game = toy(bc.Turns(asking(3, press)), evaluated=evaluated)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            searched(game, iterations=10**9)
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(calls) == 200


def test_a_rule_that_fails_in_a_playout_is_named():
    def fail(t, seat, number):
        t.state.first += 1
        assert t.state.first < 30

    with pytest.raises(bc.RulesError, match=r"(?s)in a sample: .*AssertionError.*\.fail,"):
        searched(toy(bc.Turns(asking(3, fail)), evaluated=False), iterations=1)
