"""A search with an evaluator and a prior of its own."""

import subprocess
import sys

import pytest

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.bots import BotSpec, MctsBot, Turn
from tests.bots.playing import choice
from tests.bots.test_analyse import EXAMPLES, analysed, marked
from tests.bots.test_any_game import TIC_TAC_TOE, Say, asking, gain, toy

np = pytest.importorskip("numpy")


def level(observations):
    return np.zeros(len(observations))


def flat(observations, masks):
    return np.zeros(masks.shape)


def race(players):
    """A game too long for a search to reach its end, and the columns that hold the points."""
    game = toy(
        bc.Repeat(40, "lap", bc.EachPlayer(asking(3, gain))), players=players, evaluated=False
    )
    encoder = Encoder(game, observation="relative")
    columns = [i for i, name in enumerate(encoder.feature_names) if name.startswith("state.points")]
    assert len(columns) == players
    return game, encoder, columns


@pytest.mark.parametrize(("sign", "best"), [(1, 2), (-1, 0)])
def test_one_value_is_the_observers(sign, best):
    game, encoder, (mine, theirs) = race(2)

    def evaluator(rows):
        return sign * (rows[:, mine] - rows[:, theirs]) / 20

    for steps in 0, 1:
        match = game.start(0)
        match.playout(0, max_steps=steps)
        assert analysed(match, 60, evaluator=evaluator, encoder=encoder)[0].actions == (Say(best),)


def test_a_value_for_each_seat_starts_at_the_observer():
    game, encoder, columns = race(3)
    match = game.start(0)
    match.play(0, Say(0))
    moves = analysed(match, 3, evaluator=lambda rows: rows[:, columns] / 10, encoder=encoder)
    assert moves[0].actions == (Say(2),) and moves[0].value == pytest.approx(0.2)


@pytest.mark.parametrize("evaluator", [level, None])
def test_a_prior_leads_until_the_search_knows_better(evaluator):
    def prior(observations, masks):
        return np.where(masks, 2.0 * (np.arange(9) == 8), np.nan)

    more = {"evaluator": evaluator, "prior": prior, "encoder": Encoder}
    assert analysed(marked(), 1, **more)[0].actions[0].cell == 8
    assert analysed(marked(0, 4, 1), 300, **more)[0].actions[0].cell == 2  # the only block


def test_a_prior_steers_the_search_below_the_root():
    game, encoder, columns = race(2)
    sums = []

    def evaluator(rows):
        sums.extend(rows[:, columns].sum(axis=1))
        return level(rows)

    def prior(observations, masks):
        return flat(observations, masks) + 9 * (np.arange(60) == 0)

    moves = analysed(game.start(0), 100, evaluator=evaluator, prior=prior, encoder=encoder)
    assert moves[0].actions == (Say(0),) and max(sums) == 2  # only root moves gain


def test_a_prior_alone_uses_the_games_evaluation():
    game = toy(bc.Repeat(40, "lap", bc.EachPlayer(asking(3, gain))), players=2)
    assert analysed(game.start(0), 40, prior=flat, encoder=Encoder)[0].actions == (Say(2),)


@pytest.mark.parametrize("batch", [1, 5, 32])
def test_calls_come_in_batches(batch):
    game, encoder, _ = race(2)
    sizes = []

    def evaluator(rows):
        assert rows.dtype == np.float32 and rows.shape[1] == encoder.size
        sizes.append(len(rows))
        return level(rows)

    bot = MctsBot(iterations=400, evaluator=evaluator, encoder=encoder, batch=batch)
    bot.choose(Turn(game.start(0), 0, bc.Rng(0)))
    assert sum(sizes) == bot.iterations_done == 400
    assert 0.5 * batch < sum(sizes) / len(sizes) <= max(sizes) <= batch


def test_other_bots_are_not_affected():
    before = choice("mcts", marked(), 0)
    analysed(marked(), 20, evaluator=level, prior=flat, encoder=Encoder)
    assert choice("mcts", marked(), 0) == before


@pytest.mark.parametrize("source", [EXAMPLES / "leduc.py", "isle_of_cats"])
def test_it_is_shown_nothing_hidden(source):
    def shown(match):
        rows = []

        def evaluator(observations):
            rows.append(observations.tobytes())
            return np.sin(observations.sum(axis=1))

        return analysed(match, 30, evaluator=evaluator, prior=flat, encoder=encoder), rows

    match = bc.load(source, 2).start(1)
    encoder = Encoder(match.game, observation="memory")
    twins = (match.resample(match.to_act[0], seed) for seed in range(20))
    assert shown(next(twin for twin in twins if twin.state != match.state)) == shown(match)


@pytest.mark.parametrize(
    ("more", "says"),
    [
        ({"evaluator": level, "encoder": None}, "needs encoder="),
        ({}, "only with an evaluator or a prior"),
        ({"prior": 3}, "prior must be a function"),
        ({"prior": flat, "batch": 0}, "batch must be a whole number"),
        ({"prior": flat, "encoder": lambda game: 3}, "must make an Encoder"),
        ({"prior": flat, "encoder": race(2)[1]}, "another game"),
        ({"evaluator": lambda rows: None}, r"numbers of shape \(\d+,\) or \(\d+, 2\), not None"),
        ({"evaluator": lambda rows: np.zeros((len(rows), 3))}, r"not float64 of shape \(\d+, 3\)"),
        ({"evaluator": lambda rows: [[1], [1, 2]]}, "must return an array"),
        ({"evaluator": lambda rows: level(rows) + np.nan}, "not a finite number"),
        ({"prior": lambda rows, masks: np.zeros(9)}, r"shape \(1, 9\)"),
        ({"prior": lambda rows, masks: flat(rows, masks) - np.inf}, "best score .* is -inf"),
    ],
)
def test_bad_guides(more, says):
    with pytest.raises(bc.BoardcoreError, match=says):
        analysed(TIC_TAC_TOE.start(0), 20, **{"encoder": Encoder, **more})


def test_text_cannot_name_a_guide():
    for text in "mcts:evaluator=print", "mcts:encoder=print":
        with pytest.raises(bc.LoadError):
            BotSpec(text)


def test_the_bots_load_without_numpy():
    code = "import sys, boardcore.bots; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_evaluator_gets_the_array_that_the_prior_did():
    calls = []

    def prior(observations, masks):
        calls.append(observations)
        return flat(observations, masks)

    def evaluator(observations):
        assert observations is calls[-1]
        return level(observations)

    analysed(marked(), 50, evaluator=evaluator, prior=prior, encoder=Encoder)
    assert len(calls) > 3
