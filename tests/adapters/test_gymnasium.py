import copy
import pickle
import warnings
from collections import Counter
from pathlib import Path

import pytest

import boardcore as bc

gymnasium = pytest.importorskip("gymnasium")

import numpy as np  # noqa: E402
from gymnasium.utils.env_checker import check_env, data_equivalence  # noqa: E402
from gymnasium.vector import AutoresetMode, SyncVectorEnv  # noqa: E402

from boardcore.adapters.gymnasium import env, vector_env  # noqa: E402

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
KUHN, CROSSES = bc.load(EXAMPLES / "kuhn.py"), bc.load(EXAMPLES / "tic_tac_toe.py")


class First:
    def choose(self, turn):
        return turn.actions[0]


class Last:
    def choose(self, turn):
        return turn.actions[len(turn.actions) - 1]


def played(learner, seed):
    """What each step of a random episode gave."""
    learner.reset(seed=seed)
    rng, steps = bc.Rng(0), []
    while not (steps and any(steps[-1][2:4])):
        steps.append(learner.step(rng.choice(np.flatnonzero(learner.action_masks()).tolist())))
    return steps


def test_the_checker_has_nothing_to_say(game):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env(game, reward="score_change", skip_forced=True), skip_render_check=True)


def test_gymnasium_makes_it_by_id_and_checks_each_render_mode(capsys):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        made = gymnasium.make("boardcore/Game-v0", game=CROSSES, seat=1, render_mode="svg")
        check_env(made.unwrapped)
        check_env(env(CROSSES))
    assert made.reset(seed=0)[1]["seat"] == 1 and made.render().startswith("<svg")
    assert capsys.readouterr().out
    many = gymnasium.make_vec("boardcore/Game-v0", 3, game=CROSSES, seat=0)
    many.reset(seed=0)
    assert many.action_masks().sum() == 27


@pytest.mark.filterwarnings("ignore:.*not in the possible render_modes")
def test_it_refuses_rgb_array_with_the_error_on_which_stable_baselines_asks_again():
    with pytest.raises(TypeError, match="human, ansi, svg"):
        gymnasium.make("boardcore/Game-v0", game=CROSSES, render_mode="rgb_array")


def test_each_step_shows_the_learners_view_and_legal_ids(game):
    learner = env(game, observation="relative compact")
    seen, info = learner.reset(seed=3)
    match, seat, rng, reward = learner.match, info["seat"], bc.Rng(3), 0
    while not match.over:
        legal = sorted(map(game.action_id, match.actions(seat)))
        assert np.flatnonzero(learner.action_masks()).tolist() == legal
        assert np.flatnonzero(info["action_mask"]).tolist() == legal
        assert np.array_equal(seen, learner.encoder.encode(match.view(seat)))
        assert reward == 0 and seen in learner.observation_space
        seen, reward, terminated, truncated, info = learner.step(rng.choice(legal))
        assert (terminated, truncated) == (match.over, False)
    assert info["score"] == match.result.scores[seat] == sum(info["breakdown"].values())
    assert (reward > 0) <= info["won"] == (seat in match.result.winners)
    assert not learner.action_masks().any()
    with pytest.raises(bc.IllegalAction, match="call reset"):
        learner.step(0)


def test_changes_of_score_add_up_to_the_points_gained(game):
    learner = env(game, reward="score_change", skip_forced=True)
    steps = played(learner, 5)
    opening = sum(game.score(game.start(5).state, learner.seat).values())
    assert sum(step[1] for step in steps) == steps[-1][4]["score"] - opening


def test_a_change_of_score_is_paid_on_the_step_that_makes_it():
    game = bc.load("isle_of_cats", players=2, mode="family")
    learner = env(game, reward="score_change", seat=0)
    assert sum(step[1] != 0 for step in played(learner, 1)[:-1]) > 3


def test_rewards_do_not_tell_who_holds_the_better_card():
    class Raises:
        def choose(self, turn):
            return max(turn.actions, key=lambda action: str(action) == "bet")

    learner, paid, truths = env(KUHN, opponents=Raises, seat=0, reward="score_change"), {}, {}
    for seed in range(40):
        seen, _ = learner.reset(seed=seed)
        check = next(a for a in learner.match.actions(0) if str(a) != "bet")
        _, reward, over, *_ = learner.step(KUHN.action_id(check))
        assert not over
        paid.setdefault(seen.tobytes(), set()).add(reward)
        opening = KUHN.score(KUHN.start(seed).state, 0)["chips"]
        change = KUHN.score(learner.match.state, 0)["chips"] - opening
        truths.setdefault(seen.tobytes(), set()).add(change)
    assert sorted(map(len, truths.values())) == [1, 1, 2]  # the middle card's would tell
    assert sorted(map(len, paid.values())) == [1, 1, 1]


@pytest.mark.parametrize(("reward", "paid"), [("outcome", -1), ("win", 0), ("score", 0)])
def test_the_other_rewards_come_at_the_end(reward, paid):
    learner = env(CROSSES, opponents=First, seat=1, reward=reward)
    learner.reset(seed=0)
    assert [learner.step(number)[1:3] for number in (8, 7)] == [(0, False), (paid, True)]


def test_forced_moves_are_skipped_only_on_request():
    counts = {}
    for skip in (False, True):
        learner = env("isle_of_cats", 2, skip_forced=skip, seat=0)
        counts[skip] = [step[4]["action_mask"].sum() for step in played(learner, 2)[:-1]]
    assert min(counts[False]) == 1 and min(counts[True]) == 2


def test_opponents_sit_in_order_after_the_learner(fair_path):
    learner = env(fair_path, 3, opponents=[First, Last], seat=1)
    learner.reset(seed=0)
    learner.step(learner.game.action_id(learner.match.actions(1)[1]))
    assert [player.coins for player in learner.match.state.players] == [2, 1, 0]


def test_a_seed_fixes_this_episode_and_the_next(fair_path):
    def run(seed):
        learner = env(fair_path, 3)
        return [played(learner, seed), played(learner, None)]

    assert data_equivalence(run(7), run(np.int64(7)), exact=True)
    assert not data_equivalence(run(7), run(8)) and not data_equivalence(*run(7))
    learner = env(fair_path, 3, seat=0)
    learner.reset(seed=7)
    assert learner.match.state == learner.game.start(7).state


def test_the_learner_takes_each_seat_equally_often(fair_path):
    learner = env(fair_path, 3)
    seats = Counter(learner.reset(seed=None if n else 0)[1]["seat"] for n in range(900))
    assert sum((seats[seat] - 300) ** 2 / 300 for seat in range(3)) < 13.8  # p = 0.001


@pytest.mark.parametrize("duplicate", [copy.copy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_goes_on_alike_and_apart(duplicate):
    for learner, move in [(env(CROSSES, seat=0), 4), (vector_env(CROSSES, 2, seat=0), [4, 4])]:
        learner.reset(seed=1)
        twin = duplicate(learner)
        assert data_equivalence(learner.step(move), twin.step(move))
        assert data_equivalence(learner.reset(), twin.reset())


def test_an_id_outside_the_mask_changes_nothing():
    lenient, strict = env(CROSSES, seat=0, illegal="ignore"), env(CROSSES, seat=0, illegal="raise")
    for learner in (lenient, strict):
        learner.reset(seed=0)
        before = learner.step(4)[0]
        for number in (-1, 9, 1.0, None):
            with pytest.raises(bc.IllegalAction):
                learner.step(number)
    with pytest.raises(bc.IllegalAction) as refusal:
        strict.step(4)
    steps = [lenient.step(4) for _ in range(100)]
    assert [step[1:4] for step in steps] == [(0, False, False)] * 99 + [(-1, False, True)]
    assert steps[0][4]["illegal"] == str(refusal.value) and np.array_equal(steps[0][0], before)
    assert len(lenient.match.history) == len(strict.match.history) == 2


def test_max_steps_counts_every_seat():
    learner = env(CROSSES, seat=0, max_steps=3)
    assert [step[1:4] for step in played(learner, 0)] == [(0, False, False), (-1, False, True)]
    assert len(learner.match.history) == 3


def test_a_bot_that_fails_is_named_and_stops_the_episode():
    class Copies:
        def choose(self, turn):
            return turn.game.action_from_id(4)

    learner = env(CROSSES, seat=0, opponents=Copies)
    learner.reset(seed=0)
    with pytest.raises(bc.BoardcoreError, match="Copies in seat 1 played illegally"):
        learner.step(4)
    with pytest.raises(bc.IllegalAction, match="call reset"):
        learner.step(0)


class Idle(bc.Decision):
    actions = (bc.Pass,)

    def options(self, t, seat):
        return [bc.PASS]


def test_a_game_without_choices_is_refused(fair_path):
    fair = type(bc.load(fair_path))
    idle = type("Idling", (fair,), {"flow": lambda self: [bc.Together(Idle)]})
    assert len(played(env(idle, 2), 0)) == 1
    with pytest.raises(bc.RulesError, match="before the learner had a choice"):
        env(idle, 2, skip_forced=True).reset()


def test_a_keyword_is_the_environments_though_the_game_has_such_an_option(fair_path):
    fair = type(bc.load(fair_path))

    class Options(type(fair.options)):
        opponents: int = 0
        illegal: int = 0
        autoreset_mode: int = 0

    own = type("Own", (fair,), {"options": Options(), "__annotations__": {"options": Options}})
    many = vector_env(own, 2, illegal="raise", autoreset_mode="SameStep")
    assert (many.game.options, many.autoreset_mode) == (Options(), AutoresetMode.SAME_STEP)
    again = env(bc.load(own, 2, opponents=3), opponents=Last, seat=1)
    assert again.game.options.opponents == 3
    again.reset(seed=0)
    assert str(again.match.history[0][1]) == "bid 2"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"opponents": "gredy"}, "greedy"),
        ({"opponents": "random,random"}, "1 opponent, not 2"),
        ({"opponents": None}, "name or its class"),
        ({"seat": 2}, "from 0 to 1"),
        ({"reward": "dense"}, "score_change"),
        ({"skip_forced": "no"}, "True or False"),
        ({"illegal": "loose"}, "ignore"),
        ({"max_steps": 0}, "max_steps"),
        ({"observation": "rotated"}, "relative"),
        ({"render_mode": "rgb_array"}, "ansi"),
        ({"autoreset_mode": "same"}, "SameStep"),
        ({"num_envs": 0}, "num_envs"),
    ],
)
def test_bad_keywords_are_named(keywords, message):
    with pytest.raises(bc.LoadError, match=message):
        vector_env(CROSSES, **keywords)


def test_nothing_works_before_a_reset():
    for learner, move in [(env(CROSSES), 0), (vector_env(CROSSES, 1), [0])]:
        for call in (learner.action_masks, lambda: learner.step(move)):  # noqa: B023
            with pytest.raises(bc.BoardcoreError, match="call reset"):
                call()


@pytest.mark.parametrize(("limit", "illegal"), [(None, "ignore"), (14, "ignore"), (None, "lose")])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_form_gives_what_gymnasiums_own_does(fair_path, mode, limit, illegal):
    game = bc.load(fair_path, 3)
    settings = {
        "reward": "score_change",
        "skip_forced": True,
        "max_steps": limit,
        "illegal": illegal,
    }
    ours = vector_env(game, 4, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([lambda: env(game, **settings)] * 4, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    for seed in ([5, 1, 1, 9], 5):
        assert data_equivalence(ours.reset(seed=seed), theirs.reset(seed=seed), exact=True)
    rng, met = np.random.default_rng(0), Counter()
    for _ in range(30):
        masks = ours.action_masks()
        assert np.array_equal(masks, theirs.call("action_masks"))
        ids = (rng.random(masks.shape) + 0.5 * masks).argmax(1)  # now and then illegal
        step = ours.step(ids)
        assert data_equivalence(step, theirs.step(ids), exact=True)
        told = step[4] | step[4].get("final_info", {})
        met.update(over=step[2].sum(), cut=step[3].sum(), illegal="illegal" in told)
        if mode is AutoresetMode.DISABLED and (stopped := step[2] | step[3]).any():
            seen = [each.reset(options={"reset_mask": stopped})[0] for each in (ours, theirs)]
            assert np.array_equal(*seen)
    assert met["illegal"] and met["cut" if limit else "over"]


def test_a_refused_row_leaves_every_row_as_it_was():
    many = vector_env(CROSSES, 3, seat=0, illegal="raise")
    many.reset(seed=0)
    many.step([0, 0, 0])
    free = many.action_masks().argmax(1)
    for ids, message in [([*free[:2], 0], "row 2"), (free[:2], "each of 3"), (free / 1, "whole")]:
        with pytest.raises(bc.IllegalAction, match=message):
            many.step(ids)
    assert [len(many.match(row).history) for row in range(3)] == [2, 2, 2]


def test_maskable_ppo_takes_it_with_no_wrapper():
    ppo = pytest.importorskip("sb3_contrib").MaskablePPO
    learner = env("wild_serengeti", 2, illegal="raise", max_steps=60)
    model = ppo("MlpPolicy", learner, n_steps=128, n_epochs=1, seed=0).learn(128)
    assert len(model.ep_info_buffer) > 1
