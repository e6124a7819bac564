import json

import pytest

import boardcore as bc
from boardcore.bots import MctsBot, review
from boardcore.bots.review import loss, past_moves
from tests.bots.test_analyse import marked
from tests.bots.test_any_game import Say, asking, gain, toy
from tests.cli.test_commands import EXAMPLES, TIC_TAC_TOE

OPTIONS = "--game", TIC_TAC_TOE, "--bot", "mcts:iterations=600"


def test_advice(run):
    marked(0, 3, 1, 4).save("a.json")
    lines = run("advise", "a.json", *OPTIONS, "--top", 2).splitlines()
    assert lines[0] == "The best moves for seat 0" and len(lines) == 5
    assert lines[3].split() == ["+1.01", "mark", "2"]
    told = json.loads(run("advise", "a.json", *OPTIONS, "--json"))
    assert (told["seat"], len(told["moves"]), told["moves"][0]["actions"]) == (0, 5, ["mark 2"])


def test_review(run):
    marked(4, 0, 8, 2, 3, 1).save("a.json")  # seat 0 fails to block
    [worst] = json.loads(run("advise", "a.json", *OPTIONS, "--review", "--json", "--top", 1))[
        "moves"
    ]
    assert worst.pop("loss") == pytest.approx(1, abs=0.05)
    assert worst == {"at": 4, "seat": 0, "played": ["mark 3"], "better": ["mark 1"]}
    text = run("advise", "a.json", *OPTIONS, "--review", "--seat", 0)
    assert "Reviewed 3 moves" in text and "at action 5\n  played  mark 3\n  better  mark 1" in text
    assert "Seat 1" not in text


def test_misuse(run):
    marked(0).save("a.json")
    marked(0, 3, 1, 4, 2).save("over.json")
    bc.load("isle_of_cats", 2).start(0).save("draft.json")
    for arguments, says in [
        (["a.json", *OPTIONS, "--seat", 0], "not seat 0's turn"),
        (["a.json", *OPTIONS, "--seat", 2, "--review"], "there is no seat 2"),
        (["a.json", *OPTIONS, "--top", 0], "--top"),
        (["a.json", "--bot", "greedy"], "greedy cannot rank moves"),
        (["over.json", *OPTIONS], "--review"),
        (["draft.json"], "seats 0 and 1 are all to act"),
        (["missing.json"], "missing.json"),
    ]:
        assert says in run("advise", *arguments, status=2)


def test_advice_is_the_same_when_only_hidden_cards_differ(run):
    match = bc.load("isle_of_cats", 2).start(0)
    match.save("a.json")
    match.resample(1, 5).save("twin.json")
    first, second = (
        run("advise", name, "--seat", 1, "--bot", "mcts:iterations=5")
        for name in ("a.json", "twin.json")
    )
    assert first == second and first.startswith("The best moves for seat 1, day 1, explore")


def drafted(*seats):
    match = bc.load("isle_of_cats", 2).start(7)
    for seat in seats:
        match.play(seat, match.actions(seat)[0])
    return match


def test_nobodys_secrets_are_told_unless_asked_for(run):
    quick = "--bot", "mcts:iterations=5"
    drafted(1, 1, 0, 0, 1, 1).save("a.json")
    assert "name your own with --seat" in run("advise", "a.json", "--review", status=2)
    for flags, reviewed in (["--seat", 0], 1), (["--secrets"], 3):
        told = json.loads(run("advise", "a.json", "--review", "--json", *quick, *flags))
        assert told["reviewed"] == reviewed
    assert "seats 0 and 1 are all to act" in run("advise", "a.json", status=2)
    assert "seat 1 has answered" in run("advise", "a.json", "--seat", 1, status=2)
    assert "for seat 0" in run("advise", "a.json", "--secrets", *quick)


def test_advice_for_a_seat_with_a_hand_needs_its_number(run):
    bc.load(EXAMPLES / "rummy.py").start(0).save("a.json")
    assert "with --seat" in run("advise", "a.json", "--game", EXAMPLES / "rummy.py", status=2)


def test_a_review_does_not_count_others_sealed_actions(run, monkeypatch):
    monkeypatch.setattr(review, "loss", lambda bot, past: (1, past.actions))
    drafted(1, 0, 0).save("a.json")
    drafted(0, 0).save("b.json")
    first, second = (run("advise", name, "--review", "--seat", 0) for name in ("a.json", "b.json"))
    assert first == second and "at action 1," in first


@pytest.mark.parametrize("name", ["hex", "four_in_a_row", "five_dice", "meadows"])
def test_an_open_game_has_no_secrets(name, play_on):
    match = play_on(bc.load(EXAMPLES / f"{name}.py").start(0), lambda m: len(m.history) > 5)
    assert not review.knows_secrets(match, 0)


def test_a_review_blames_no_bad_luck_and_credits_no_good():
    def apply(t, seat, number):
        t.state.points[seat] += 30 * (t.rng.roll(10) == 1) if number else 9

    game, seen = toy(bc.EachPlayer(asking(2, apply))), {}
    for seed in range(40):
        match = game.start(seed)
        match.play(0, Say(1))
        [past] = past_moves(match, [0])
        seen.setdefault(match.result.scores[0], past)
    lucky, unlucky = (loss(MctsBot(iterations=600), seen[score]) for score in (30, 0))
    assert lucky == unlucky == (pytest.approx(6, abs=1.5), (Say(0),))


@pytest.mark.parametrize(("rolls", "lengths"), [(False, [2]), (True, [1, 1])])
def test_a_reviewed_move_ends_where_its_seat_learns_something(rolls, lengths):
    then = asking(3, gain, name="Then")
    first = asking(3, lambda t, seat, n: (rolls and t.roll(), t.ask(seat, then)))
    match = toy(bc.EachPlayer(first), follow_ups=[then]).start(0)
    match.playout(0)
    assert [len(past.actions) for past in past_moves(match, [0])] == lengths


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_reviewed_moves_hold_every_choice_once(name):
    match = bc.load(name, 2).start(0)
    match.playout(0)
    history, covered = match.history, []
    for past in past_moves(match, [0, 1]):
        own = [at for at in range(past.at, len(history)) if history[at][0] == past.seat]
        covered += own[: len(past.actions)]
        assert past.actions == tuple(history[at][1] for at in own[: len(past.actions)])
    assert len(covered) == len(set(covered))
    position = match.rewound()
    for at, (seat, action) in enumerate(history):
        assert at in covered or len(position.actions(seat)) == 1
        position.play(seat, action)
