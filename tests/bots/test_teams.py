"""Teams, in results, bots, rewards and reports."""

from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore import arena
from boardcore.adapters.batch import Batch
from boardcore.adapters.rewards import Payment
from tests.bots.playing import choice, play


class State(Struct):
    points: bc.PerSeat[int]


class Gift(bc.Action):
    to: Annotated[int, bc.Among(range(4))]


async def give(t, seat):
    """A gift is worth 1 to its giver, and 3 to anybody else."""
    gift = await t.ask(seat, Gift.each(t.seats))
    t.state.points[gift.to] += 1 if gift.to == seat else 3


class Gifts(bc.Game):
    name = "gifts"
    player_counts = (4,)
    teams = ((0, 2), (1, 3))

    def setup(self, rng):
        return State([0] * 4)

    def flow(self):
        return bc.EachPlayer(give)

    def score(self, state, seat):
        return {"gifts": state.points[seat]}


class Together(Gifts):
    teams = (range(4),)


class OneAgainstAll(Gifts):
    teams = ((0,), (1, 2, 3))


def ended(cls, *gifts):
    match = bc.load(cls).start(0)
    for seat, to in enumerate(gifts):
        match.play(seat, Gift(to))
    return match


def test_the_team_with_the_best_mean_wins_though_a_rival_scored_most():
    result = ended(Gifts, 2, 0, 1, 3).result
    assert (result.scores, result.winners) == ((3, 3, 3, 1), (0, 2))
    result = ended(OneAgainstAll, 0, 1, 2, 0).result
    assert (result.scores, result.winners) == ((4, 1, 1, 0), (0,))
    result = ended(OneAgainstAll, 0, 1, 2, 3).result
    assert result.winners == (0, 1, 2, 3)


def test_a_seat_that_wins_takes_its_team_along():
    class FirstWins(Gifts):
        def winners(self, state, scores):
            return [3]

    assert ended(FirstWins, 0, 0, 0, 0).result.winners == (1, 3)


@pytest.mark.parametrize(
    ("teams", "fault"),
    [
        (2, "lists the seats"),
        ((0, 1, 2, 3), "lists the seats"),
        (((0, 1, 2, 3), ()), "lists the seats"),
        (((0, 1),), "each of the 4 seats once"),
        (((0, 1, 2), (2, 3)), "each of the 4 seats once"),
    ],
)
def test_wrong_teams_are_refused(teams, fault):
    with pytest.raises(bc.BoardcoreError, match=fault):
        bc.load(type("Wrong", (Gifts,), {"teams": teams, "__module__": __name__}))


@pytest.mark.parametrize("bot", ["greedy", "mcts:iterations=300"])
def test_bots_give_to_their_partners(bot):
    match = play(bc.load(Gifts), 1, bot)
    assert [action.to for _, action in match.history] == [2, 3, 0, 1]
    assert sum(play(bc.load(Together), 1, bot).result.scores) == 12


def test_greedy_harms_a_rival_when_that_is_free():
    class Rivals(Gifts):
        teams = ()

        def score(self, state, seat):
            return {"lives": 5 - state.points[seat] if seat == 2 else 0}

    assert {choice("greedy", bc.load(Rivals).start(0), 0, seed).to for seed in range(20)} == {2}


def test_a_team_is_paid_as_one():
    def paid(cls, reward, *gifts):
        match = ended(cls, *gifts)
        return Payment(match.game, reward)(match.result)

    assert paid(Gifts, "outcome", 2, 0, 1, 3) == [1, -1, 1, -1]
    assert paid(Gifts, "score", 2, 0, 1, 3) == [3, 2, 3, 2]
    assert paid(Gifts, "outcome", 0, 1, 2, 3) == [0, 0, 0, 0]
    assert paid(OneAgainstAll, "outcome", 0, 1, 2, 0) == [1, -1, -1, -1]
    assert paid(Together, "outcome", 0, 1, 2, 3) == [1, 1, 1, 1]
    match = bc.load(Together).start(0)
    assert Payment(match.game, "outcome").forfeit(match) == [-1, -1, -1, -1]


def test_a_batch_pays_teams():
    batch = Batch(Gifts, 1, seed=0)
    for to in 2, 0, 1, 3:
        rewards, _ = batch.step([batch.game.action_id(Gift(to))])
    assert rewards.tolist() == [[1, -1, 1, -1]]


def test_openspiel_is_told_whether_the_outcomes_cancel():
    pyspiel = pytest.importorskip("pyspiel")
    from boardcore.adapters.openspiel import SpielGame

    kinds = [SpielGame(bc.load(cls)).get_type().utility for cls in (Gifts, OneAgainstAll, Together)]
    utility = pyspiel.GameType.Utility
    assert kinds == [utility.ZERO_SUM, utility.GENERAL_SUM, utility.GENERAL_SUM]


def test_a_team_that_always_wins_has_won_every_game():
    summary = arena.simulate(bc.load(Together), "random", 5, workers=1)
    assert {(each.win_rate.value, each.lead) for each in summary.seats} == {(1, None)}

    class FirstWins(Gifts):
        def winners(self, state, scores):
            return [0]

    summary = arena.simulate(bc.load(FirstWins), "random", 5, workers=1)
    assert [each.win_rate.value for each in summary.seats] == [1, 0, 1, 0]
    assert summary.seats[0].lead == summary.seats[2].lead


def test_a_report_sets_team_against_team(tmp_path):
    report = arena.balance(bc.load(Gifts), "greedy,random,greedy,random", 20, workers=1)
    [variant] = report.variants
    assert variant.teams == ((0, 2), (1, 3))
    assert variant.summary.bots["greedy"].win_rate.value > 0.9
    assert variant.shared_wins.value < 0.2 and variant.winning_margin.mean.value > 2

    report = arena.balance(bc.load(Together), "random", 12, workers=1)
    [variant] = report.variants
    assert variant.shared_wins.value == 0 and variant.winning_margin is None
    report.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "result</h3>" in page and "Seat advantage" not in page
