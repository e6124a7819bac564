"""An episode that is cut short is never paid better than one that is played out and lost."""

from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc

np = pytest.importorskip("numpy")

from boardcore.adapters.batch import Batch  # noqa: E402


class Fines(Struct):
    owed: list[int]


class Pay(bc.Action):
    amount: Annotated[int, bc.Among(range(2))]


class PayAFine(bc.Decision):
    actions = (Pay,)

    def options(self, t, seat):
        return [Pay(1)]

    def apply(self, t, seat, action):
        t.state.owed[seat] += action.amount


class Court(bc.Game):
    """Every move costs a point and seat 0 always loses, so it would like to stop at once."""

    name = "court"
    player_counts = (1, 2, 3)

    def setup(self, rng):
        return Fines([0] * self.players)

    def flow(self):
        return bc.Repeat(5, "day", bc.EachPlayer(PayAFine))

    def score(self, state, seat):
        return {"fines": -state.owed[seat]}

    def winners(self, state, scores):
        return range(1, self.players)[:1]


ILLEGAL, LEGAL = 0, 1
LOSSES = [(1, "outcome", -1), (3, "outcome", -0.5), (2, "win", 0), (2, "score", -5)]


def gym():
    return pytest.importorskip("boardcore.adapters.gymnasium", exc_type=ImportError)


def episode(learner, action):
    """The total reward, and the last step's `terminated` and `truncated`."""
    learner.reset(seed=0)
    total, flags = 0, [False]
    while not any(flags):
        _, reward, *flags, _ = learner.step(action)
        total += reward
    return total, *flags


@pytest.mark.parametrize(("players", "reward", "loss"), [*LOSSES, (2, "score_change", -5)])
def test_gymnasium(players, reward, loss):
    def learner(**keywords):
        return gym().env(Court, players, seat=0, reward=reward, **keywords)

    assert episode(learner(), LEGAL) == (loss, True, False)
    assert episode(learner(), ILLEGAL) == (loss, True, False)
    assert episode(learner(illegal="ignore"), ILLEGAL) == (loss, False, True)
    assert episode(learner(max_steps=3), LEGAL) == (loss, False, True)


def test_an_illegal_id_loses_at_once_so_that_no_discount_makes_a_delay_pay():
    many = gym().vector_env(Court, 2, players=2, seat=0)
    many.reset(seed=0)
    _, rewards, terminated, truncated, infos = many.step([ILLEGAL, LEGAL])
    assert (rewards.tolist(), terminated.tolist()) == ([-1, 0], [True, False])
    assert "cannot play" in infos["illegal"][0] and not truncated.any()
    assert many.match(0).history == ()


@pytest.mark.parametrize(("players", "reward", "loss"), LOSSES)
def test_pettingzoo(players, reward, loss):
    zoo = pytest.importorskip("boardcore.adapters.pettingzoo", exc_type=ImportError)
    table = zoo.env(Court, players, reward=reward, max_steps=1)
    table.reset(seed=0)
    table.step(LEGAL)
    for _ in table.agent_iter():
        assert table.last()[1:4] == (loss, False, True)
        table.step(None)


@pytest.mark.parametrize(("players", "reward", "loss"), LOSSES)
def test_batch(players, reward, loss):
    batch = Batch(Court, 1, players=players, reward=reward, max_steps=1)
    assert batch.step([LEGAL])[0].tolist() == [[loss] * players]


@pytest.mark.parametrize(("players", "reward", "loss"), [(1, "outcome", -1), (2, "score", -5)])
def test_openspiel_unless_the_game_is_zero_sum(players, reward, loss):
    spiel = pytest.importorskip("boardcore.adapters.openspiel", exc_type=ImportError)
    state = spiel.load(Court, players, reward=reward, max_steps=1).new_initial_state()
    assert state.returns() == [0] * players
    assert state.child(LEGAL).returns() == [loss] * players


@pytest.mark.parametrize(
    ("members", "paid"),
    [
        ({"score_bounds": bc.ScoreBounds(least=-9)}, -9),
        ({"score": lambda self, state, seat: {"prize": 9 - state.owed[seat]}}, 0),
        ({"score": lambda self, state, seat: {"debt": state.owed[seat] - 9}}, -8),
    ],
)
def test_a_forfeit_is_the_declared_least_or_else_no_more_than_zero_or_the_score(members, paid):
    batch = Batch(type("Other", (Court,), members), 1, players=1, reward="score", max_steps=1)
    assert batch.step([LEGAL])[0].tolist() == [[paid]]
