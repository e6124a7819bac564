import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import pytest

import boardcore as bc
from boardcore import arena
from boardcore.bots import BotSpec, Turn
from tests.adapters.playing import positions

np = pytest.importorskip("numpy")

from boardcore.adapters.encoding import shared_encoder  # noqa: E402
from boardcore.adapters.policy import policy_bot  # noqa: E402

CROSSES = bc.load(Path(__file__).parents[2] / "docs/examples/tic_tac_toe.py")
SCRIPT = """
from boardcore.adapters.policy import policy_bot
bot = policy_bot(lambda seen, mask: [{sign}n for n in range(9)])
"""


def chosen(policy, rng=None, **keywords):
    """The id that it answers the centre with."""
    match = CROSSES.start(0)
    match.play(0, CROSSES.action_from_id(4))
    bot = policy_bot(policy, **keywords)()
    return CROSSES.action_id(bot.choose(Turn(match, 1, rng or bc.Rng(0))))


@pytest.mark.parametrize("words", ["plain", "relative compact memory traits"])
def test_a_policy_sees_what_a_learner_in_its_seat_would(game, words):
    encoder, calls = shared_encoder(game, words), []
    bot = policy_bot(lambda *given: calls.append(given) or given[1].argmax(), observation=words)()
    for match in islice(positions(game), 0, 150, 3):
        for seat in match.to_act[:1]:
            legal = sorted(map(game.action_id, match.actions(seat)))
            assert game.action_id(bot.choose(Turn(match, seat, bc.Rng(0)))) == legal[0]
            assert len(calls) == (len(legal) > 1)
            if calls:
                seen, mask = calls.pop()
                assert np.array_equal(seen, encoder.observe(match, seat))
                assert np.flatnonzero(mask).tolist() == legal


@pytest.mark.parametrize("answer", [5, np.array(5), np.array([5]), [0, 0, 0, 0, 9, 1, 0, 0, 0]])
def test_it_answers_with_an_id_or_with_scores(answer):
    assert chosen(lambda seen, mask: answer) == 5


def test_a_temperature_draws_by_the_softmax_of_the_legal_scores():
    with np.errstate(divide="ignore"):
        scores = 2 * np.log([1, 2, 0, 3, 50, 4, 0, 0, 0]) + 5000
    rng = bc.Rng(0)
    counts = Counter(chosen(lambda *_: scores, rng, temperature=2) for _ in range(1000))
    expected = {0: 100, 1: 200, 3: 300, 5: 400}
    assert counts.keys() == expected.keys()
    assert sum((counts[n] - e) ** 2 / e for n, e in expected.items()) < 16.3  # p = 0.001


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (4, "id 4, which is not in its mask"),
        (-1, "id -1"),
        (None, "an action id or 9 scores"),
        ((np.array([1]), None), "an action id or 9 scores"),
        (np.zeros(8), r"not shape \(8,\)"),
        (np.full(9, np.nan), "is nan"),
    ],
)
def test_a_bad_answer_is_named(answer, message):
    with pytest.raises(bc.BoardcoreError, match=message):
        chosen(lambda seen, mask: answer)


@pytest.mark.parametrize(
    "keywords", [{"policy": 3}, {"name": ""}, {"temperature": -1}, {"observation": "all"}]
)
def test_a_bad_keyword_is_named(keywords):
    with pytest.raises(bc.LoadError, match=next(iter(keywords))):
        policy_bot(**{"policy": max, **keywords})


def test_a_closure_and_a_files_policy_reach_workers_that_share_nothing(tmp_path):
    (tmp_path / "mine.py").write_text(SCRIPT.format(sign="-"))
    weights, here, there = np.arange(9.0), [], []
    bots = [policy_bot(lambda seen, mask: weights, temperature=3), f"{tmp_path}/mine.py:bot"]
    arena.simulate(CROSSES, bots, games=8, workers=1, on_row=here.append)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        arena.simulate(CROSSES, bots, games=8, executor=pool, on_row=there.append)
    assert here == there and not any(row.error for row in here)
    assert here[1].moves[0] == "mark 0" and len({row.moves for row in here}) > 2


def test_a_files_policy_takes_keywords_and_an_edit_makes_another_run(tmp_path):
    path, rows = tmp_path / "mine.py", []
    for sign in "+-":
        path.write_text(SCRIPT.format(sign=sign))
        arena.simulate(CROSSES, f"{path}:bot", games=1, workers=1, on_row=rows.append)
    assert [row.moves[0] for row in rows] == ["mark 8", "mark 0"] and rows[0].run != rows[1].run
    warm = BotSpec(f"{path}:bot:temperature=9")
    assert len({arena.play(CROSSES, warm, seed).history for seed in range(3)}) == 3


def test_two_policies_cannot_share_a_name():
    first, second = (lambda seen, mask: mask.argmax()), (lambda seen, mask: np.arange(9))
    for other in (policy_bot(second), policy_bot(first, temperature=1)):
        with pytest.raises(bc.BoardcoreError, match="two different bots are called 'policy'"):
            arena.simulate(CROSSES, [policy_bot(first), other], games=2, workers=1)
    bots = [policy_bot(first), policy_bot(second, name="new")]
    assert set(arena.simulate(CROSSES, bots, games=2, workers=1).bots) == {"policy", "new"}
    assert not arena.simulate(CROSSES, [bots[0], policy_bot(first)], games=1, workers=1).failures
