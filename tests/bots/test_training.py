"""Training, its file, and the bots that play by it."""

import json
import pickle
from pathlib import Path

import pytest

import boardcore as bc
from boardcore import arena
from boardcore.bots import BotSpec, GreedyBot, MctsBot, Turn
from boardcore.bots.learned.judges import judge_with
from boardcore.bots.learned.weights import read_weights
from boardcore.cli import main
from boardcore.testing import check_game
from tests.bots import weighed_game
from tests.bots.playing import choice, play
from tests.bots.weighed_game import Gather, Orchard, Plant

pytestmark = pytest.mark.slow

STORED = Path(__file__).with_name("weights-2.0.0.json")
BEST, UNTRAINED = 31, 16
"""The fruit from planting five times and then gathering, and from gathering throughout."""


def variant(**changes):
    return type("Variant", (Orchard,), {"__module__": weighed_game.__name__, **changes})


def fruit(game, *bots):
    return play(game, 0, *bots).result.breakdown[0]["fruit"]


@pytest.mark.parametrize("players", [1, 2])
def test_it_learns_to_give_up_points_now_for_more_later(players, tmp_path):
    game, file = bc.load(Orchard, players), tmp_path / "weights.json"
    curve = arena.train(game, file, games=250, workers=1)
    assert fruit(game, "greedy") == UNTRAINED
    assert fruit(game, f"greedy:weights={file}") >= BEST - 2
    assert curve[-1].win_rate == 1 and curve == read_weights(file).curve


def test_it_corrects_an_evaluation_from_its_terms_alone(tmp_path):
    def evaluate(self, t, seat):
        me = t.state.players[seat]
        left = 8 - t.count("round") if t.question else 0
        return bc.Appraisal(me.fruit, {"to come": me.trees * left, "left": left})

    game, file = bc.load(variant(evaluate=evaluate), 1), tmp_path / "weights.json"
    before = fruit(game, "greedy")
    arena.train(game, file, games=300, workers=1, observe=False)
    assert set(read_weights(file).rows) == {"term to come", "term left"}
    assert fruit(game, f"greedy:weights={file}") >= BEST - 4 > before
    # As a game's own file, it also serves a player count that a variant adds.
    assert fruit(bc.load(variant(evaluate=evaluate, weights=file), 2), "greedy") >= BEST - 4


def test_an_appraisal_is_a_float():
    appraisal = pickle.loads(pickle.dumps(bc.Appraisal(2, {"a": 1})))
    assert (appraisal + 1, appraisal.terms) == (3, {"a": 1})


def test_a_seed_repeats_whatever_the_number_of_workers(tmp_path):
    def trained(name, **keywords):
        arena.train(bc.load(Orchard), tmp_path / name, games=40, **keywords)
        return (tmp_path / name).read_bytes()

    alone = trained("a", workers=1)
    assert alone == trained("b", workers=3) != trained("c", workers=1, seed=1)


def test_ctrl_c_keeps_what_was_learned_and_training_goes_on_from_it(tmp_path):
    def press(played, curve):
        if played > 200:
            raise KeyboardInterrupt

    game, file = bc.load(Orchard), tmp_path / "weights.json"
    with pytest.raises(KeyboardInterrupt):
        arena.train(game, file, minutes=60, workers=1, on_progress=press)
    first = read_weights(file)
    arena.train(game, file, games=12, workers=1)
    second = read_weights(file)
    assert second.games == first.games + 12 > 212 and second.curve[:-1] == first.curve
    assert second.rows != first.rows and fruit(game, f"greedy:weights={file}") >= BEST - 2
    assert [each.name for each in tmp_path.iterdir()] == ["weights.json"]


def test_one_file_serves_several_player_counts(tmp_path):
    games, file = [bc.load(Orchard, players) for players in (1, 3)], tmp_path / "weights.json"
    arena.train(games, file, games=24, workers=1)
    assert all(play(game, 0, f"greedy:weights={file}").over for game in games)
    with pytest.raises(bc.DataError, match="for 1 or 3 players, and this game has 2"):
        play(bc.load(Orchard, 2), 0, f"greedy:weights={file}")


@pytest.mark.parametrize("keywords", [{}, {"minutes": 0}, {"minutes": "1"}, {"games": 0}])
def test_a_wrong_length_is_refused(keywords, tmp_path):
    with pytest.raises(bc.BoardcoreError, match=r"minutes|games"):
        arena.train(bc.load(Orchard), tmp_path / "weights.json", **keywords)


def test_no_other_file_is_overwritten(tmp_path):
    file = tmp_path / "mine.json"
    for text, players, fault in (
        ("{}", 2, "not a file of weights"),
        (STORED.read_text(), 3, "cannot go on from .* 2 players"),
    ):
        file.write_text(text)
        with pytest.raises(bc.BoardcoreError, match=fault):
            arena.train(bc.load(Orchard, players), file, games=1)
        assert file.read_text() == text


def test_the_weights_of_release_2_0_0_mean_what_they_did():
    game = bc.load(Orchard)
    match, judge = game.start(0), judge_with(game, read_weights(STORED))
    for action in Plant(), Gather(), Plant():
        match.play(match.to_act[0], action)
    assert judge.leads(match) == pytest.approx([4.05, -3.514], abs=1e-3)
    for bot in "greedy:", "mcts:iterations=8,":
        assert fruit(game, f"{bot}weights={STORED}", "greedy") > UNTRAINED + 10


def other_state(self, rng):
    return weighed_game.State([weighed_game.Player() for _ in range(2)], [0] * 24)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "grove"}, "for the game 'orchard'"),
        ({"version": 2}, "version 1 of its rules, and this is 2"),
        ({"player_counts": (3,)}, "for 2 players"),
        ({"evaluate": lambda self, t, seat: 0}, "without the evaluate"),
        ({"setup": other_state}, "they need .*=1"),
    ],
)
def test_a_game_that_they_do_not_fit_refuses_them_before_any_play(changes, cause):
    with pytest.raises(bc.DataError, match=cause):
        arena.simulate(bc.load(variant(**changes)), f"mcts:weights={STORED}", 1, workers=1)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda data: {**data, "format": 2}, "newer boardcore"),
        (lambda data: {**data, "kind": "save"}, "not a file of weights"),
        (lambda data: [data], "damaged|not a file"),
        (lambda data: {**data, "scale": 0}, "damaged.*scale"),
        (lambda data: {**data, "biases": "AAAA"}, "damaged.*biases"),
        (lambda data: {**data, "biases": "/" * 170 + "8="}, "not a finite number"),
    ],
)
def test_a_damaged_file_is_refused(change, fault, tmp_path):
    file = tmp_path / "weights.json"
    file.write_text(json.dumps(change(json.loads(STORED.read_text()))))
    with pytest.raises(bc.BoardcoreError, match=fault):
        BotSpec(f"greedy:weights={file}")
    file.write_bytes(STORED.read_bytes()[:500])
    with pytest.raises(bc.DataError, match="cut short"):
        GreedyBot(weights=file)


def test_a_spec_keeps_its_weights_though_the_file_goes(tmp_path):
    file = tmp_path / "weights.json"
    file.write_text(json.dumps(json.loads(STORED.read_text()), indent=1), "utf-16")
    spec = BotSpec(f"greedy:weights={file}")
    file.unlink()
    summary = arena.simulate(bc.load(Orchard), [spec, "greedy"], 2, workers=2)
    assert summary.bots[spec.name].win_rate.value == 1


def test_a_game_can_ship_its_weights():
    game = bc.load(variant(weights=STORED, name="grove"))
    assert (
        fruit(game, "greedy") > UNTRAINED + 10 and fruit(game, "greedy:weights=none") == UNTRAINED
    )
    [best, _] = MctsBot(iterations=8).analyse(Turn(game.start(0), 0, bc.Rng(0)))
    assert best.actions == (Plant(),)
    with pytest.raises(bc.DataError, match="for 2 players, and this game has 1"):
        check_game(type(game), games=1)


@pytest.mark.parametrize("name", ["bluff", "fireworks"])
@pytest.mark.parametrize("bot", ["greedy:", "mcts:iterations=3,"])
def test_no_trained_choice_changes_when_only_hidden_cards_do(name, bot, tmp_path):
    game, file = bc.load(f"docs/examples/{name}.py"), tmp_path / "weights.json"
    arena.train(game, file, games=2, workers=1)
    differing = 0
    for seed in range(4):
        match = play(game, seed, "random", until=lambda match: len(match.history) == 2)
        seat, spec = match.to_act[0], f"{bot}weights={file}"
        twin = match.resample(seat, seed)
        differing += twin.state != match.state
        assert choice(spec, twin, seat, seed) == choice(spec, match, seat, seed)
    assert differing


def run(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, words)))
    assert not stop.value.code
    return capsys.readouterr()


def test_the_command_draws_the_curve_and_says_how_to_play(capsys, tmp_path):
    file = tmp_path / "weights.json"
    words = "train", weighed_game.__file__, "--games", 110, "--workers", 1, "--output", file
    lines = run(capsys, *words).out.splitlines()
    assert lines[1].split() == ["games", "trials", "won", "lead"] and "100%" in lines[-3]
    assert f"greedy:weights={file}" in lines[-1]
    assert json.loads(run(capsys, *words, "--json").out)["games"] == 220


@pytest.mark.parametrize("command", [["simulate"], ["balance", "--json"]])
def test_a_playtest_says_when_its_bot_is_no_better_than_random(command, capsys):
    def warning(bots):
        words = weighed_game.__file__, "--games", 20, "--workers", 1, "--bots", bots
        return run(capsys, *command, *words).err

    for bots in "greedy", "greedy,random":
        assert "greedy did no better than random" in warning(bots)
    assert f"boardcore train {weighed_game.__file__} --players 2" in warning("greedy")
    assert warning(f"greedy:weights={STORED},random") == warning("mcts:iterations=20") == ""
