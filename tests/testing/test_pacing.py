"""How the kit shares a short time out. The clock is the test's own."""

from types import SimpleNamespace

import pytest

import boardcore as bc
from boardcore.testing import CheckFailed, check_game, integrity, pacing
from tests.engine.toys import Speak, toy

TALK = bc.EachPlayer(Speak)


@pytest.fixture
def checked(monkeypatch):
    """The actions that had every check. Only they take time: 0.01 seconds each."""
    numbers = []
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: len(numbers) / 100))
    monkeypatch.setattr(integrity, "actions_round_trip", lambda at: numbers.append(at.number))
    monkeypatch.setattr(integrity, "saves_round_trip", lambda at: None)
    return numbers


@pytest.mark.parametrize(("seconds", "least", "most"), [(0, 100, 150), (5, 390, 500)])
def test_a_short_time_is_spread_over_the_whole_game(checked, seconds, least, most):
    check_game(toy(bc.Repeat(300, "round", TALK)), seconds=seconds)
    assert least <= len(checked) <= most
    for third in range(3):
        assert sum(number // 300 == third for number in checked) > len(checked) / 5


def test_a_fault_that_is_noticed_late_is_traced_to_its_action():
    def lose_a_card(t):
        t.state.deck.pop()

    with pytest.raises(CheckFailed, match="components are conserved") as caught:
        check_game(toy(TALK, lose_a_card, bc.Repeat(20, "round", TALK)), seconds=0)
    assert len(caught.value.replay) == 3


def test_a_check_that_is_skipped_when_due_is_made_at_the_next_chance():
    made = []
    check = pacing.now_and_then(lambda moment: made.append(moment.number), gap=10, offset=0)
    for number in (0, 3, 12, 13, 20, 47, 49):
        check(SimpleNamespace(number=number, match=SimpleNamespace(over=False)))
    assert made == [0, 12, 20, 47]
