"""Effects, triggers, queued steps, and finding them at load."""

import json
import pickle
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore import arena
from boardcore.testing import CheckFailed, check_game, play
from boardcore_isle_of_cats import Effect as Anytime
from tests.engine.toys import Card, Say, Speak, Toy, note, play_out, toy

TALK = bc.EachPlayer(Speak)
DECK_BUILDER = Path(__file__).parents[3] / "docs/examples/deck_builder.py"


def first(t, seat):
    t.state.notes.append(f"first {seat}")


def last(t):
    t.state.notes.append(f"last {t.seat}")


def given(name):
    return lambda t, seat: t.state.notes.append(f"{seat}: {t.given(name)}")


INNER = bc.Effect("inner", given("word"), Speak, given("outer"))
OUTER = bc.Effect("outer", lambda t, seat: t.run(INNER, 2, word="x"), given("word"))


def test_questions_steps_and_effects_share_one_queue():
    def queue(t, seat):
        t.then(first)
        t.run("outer", 1, word="y", outer=(1, "z"))
        t.ask(0, Speak)
        t.then(last, Speak, seat=2)
        t.run(INNER, 0, word=None, outer=True)

    match = toy(bc.EachPlayer(queue, order=lambda t: [1]), kept=OUTER).start(0)
    assert [(each.effect, each.seat) for each in match.view(None).effects] == [
        *(("inner", 0), ("outer", 1), ("inner", 2))
    ]
    play(match, *["say a"] * 4)
    assert match.state.notes == [
        *("first 1", "2: x", "2a", "2: (1, 'z')", "1: y"),
        *("0a", "last 2", "2a", "0: None", "0a", "0: True"),
    ]
    assert bc.Started("inner", 2, (("word", "x"),)) in match.events(None)


class Shout(bc.Decision):
    actions = (Card,)

    def options(self, t, seat):
        return [Card(0)] if len(t.state.notes) < 9 else []

    def apply(self, t, seat, action):
        t.run(OUTER, seat, word="free", outer=7)
        t.then(first)


class Busy(Speak):
    free = (Shout,)


class Nested(Toy):
    def flow(self):
        return [bc.Deal(2, "deck", "hand"), bc.EachPlayer(Busy, bc.Effect("inline", Busy))]


@pytest.mark.parametrize("source", [Nested, DECK_BUILDER])
def test_every_question_clones_saves_resamples_and_undoes(source):
    game = bc.load(source, 3)
    end = play_out(game.start(4), limit=120)
    match, within = game.start(4), 0
    for number, (seat, action) in enumerate(end.history):
        if match.view(None).effects and (within := within + 1) < 12:
            sample = match.resample(seat, number)
            opened = bc.from_json(sample.to_json(), game=source)
            assert opened.view(seat) == sample.view(seat) == match.view(seat)
            assert play_out(opened, limit=9).state == play_out(sample, limit=9).state
            assert pickle.loads(pickle.dumps(match.view(seat).question)) == match.question
        before = match.clone()
        match.play(seat, action)
        match.undo()
        assert match.view(seat) == before.view(seat)
        match.play(seat, action)
    assert within >= 3 and match.to_json() == end.to_json()


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (lambda s: s["flow"][-1].pop("started"), "another effect's data"),
        (lambda s: s["flow"][-1].update(node="@nothing"), "no step"),
        (lambda s: s["flow"][-1].update(count=0), "misplaced"),
        (lambda s: s["questions"][0].update(below=9), "misplaced"),
        (lambda s: s["flow"][2].update(count=1, at="first"), "cannot be under way"),
    ],
)
def test_a_damaged_effect_is_refused(edit, problem):
    match = Nested(3).start(0)
    play(match, "card 0")
    save = json.loads(match.resample(0, 0).to_json())
    edit(save["origin"]["snapshot"])
    with pytest.raises(bc.SaveError, match=problem):
        bc.from_json(json.dumps(save), game=Nested)


def test_to_pass_in_an_effect_is_not_to_pass_the_turn():
    match = toy(bc.UntilAllPass(Speak, bc.Effect("aside", Speak)), players=2).start(0)
    play(match, "say a", "pass", "pass", "say b")
    assert (match.to_act, match.view(0).passed) == ((0,), (1,))


def test_each_other_unless_and_conditions_with_a_seat():
    others = bc.EachOther(bc.Unless(lambda t, seat: seat == 3, first))
    game = toy(bc.EachPlayer(others, last, order=lambda t: [2]), players=4)
    assert game.start(0).state.notes == ["first 0", "first 1", "last 2"]


def answer(t, seat):
    t.state.notes.append(f"{seat} {t.given('this')} by {t.given('by')}")


def triggered(*whens, seat=1):
    def arrange(t):
        t.move_all(t.state.deck, t.state.row, [9, 8])
        t.trigger("dawn", seat, item=5)

    return toy(arrange, triggers=whens).start(0).state.notes


def test_triggers_answer_in_order():
    whens = [bc.When("dawn", label, answer, zone="row") for label in (7, 8, 9)]
    whens += [bc.When("dawn", 5, answer), bc.When("dawn", 6, answer), bc.When("dusk", 9, answer)]
    assert triggered(*whens) == ["1 5 by 1", "1 9 by 1", "1 8 by 1"]


def test_an_item_that_has_left_play_does_not_answer():
    banish = bc.When("dawn", 9, lambda t: t.move(8, t.state.row, t.state.deck), answer, zone="row")
    assert triggered(banish, bc.When("dawn", 8, answer, zone="row")) == ["1 9 by 1"]


@pytest.mark.parametrize(
    ("by", "seats"), [("owner", [1]), ("others", [2, 0]), ("anyone", [1, 2, 0])]
)
def test_players_items_answer_clockwise(by, seats):
    class Player(Struct):
        played: Annotated[list[str], bc.Public("cards")]

    class Tableaux(Struct):
        players: list[Player]
        notes: list[str] = []

    game = toy(
        lambda t: t.trigger("dawn", 1),
        setup=lambda self, rng: Tableaux([Player(["inn"]) for _ in range(3)]),
        score=lambda self, state, seat: {},
        triggers=[bc.When("dawn", "inn", answer, zone="played", by=by)],
    )
    assert game.start(0).state.notes == [f"{seat} inn by 1" for seat in seats]


def again(t):
    t.then(again)


ECHO = bc.Effect("echo", lambda t, seat: t.run("echo", seat))
SPIN = bc.Effect("spin", bc.While(lambda t: True, note("x")))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda t: t.run(ECHO, 0), "the effect 'echo' runs away .*test_effects.py"),
        (lambda t: t.run(SPIN, 0), "loops without asking anyone, at 'spin/while'"),
        (again, "loops without asking anyone, at 'again'"),
        (lambda t: t.run("eco", 0) or ECHO, "unknown effect 'eco'.*did you mean echo"),
        (lambda t: t.run(bc.Effect("new", last), 0), "unknown effect 'new'"),
        (lambda t: t.run(ECHO, 5), "no seat 5"),
        (lambda t: t.run(ECHO, 0, odds=0.5), "cannot be given odds=0.5"),
        (lambda t: t.run(INNER, 0, ward=1), "no running effect was given 'word': did you mean"),
        (lambda t: t.then(lambda t: None), "cannot queue .*lambda"),
        (lambda t: t.then(first), "no seat None"),
        (bc.EachOther(Speak), "EachOther needs to know whose turn it is"),
    ],
)
def test_a_faulty_effect_is_named(step, message):
    with pytest.raises(bc.RulesError, match=message):
        toy(step).start(0)


@pytest.mark.parametrize(
    ("kept", "message"),
    [
        ([ECHO, bc.Effect("echo", last)], "two effects are both named 'echo'"),
        ([bc.When("dawn", "inn", last)], "inn on dawn: no item has the label 'inn'.*test_effects"),
        ([bc.When("dawn", 99, last, zone="row")], "no item has the label 99"),
        ([bc.When("dawn", 1, last, zone="rows")], "no zone 'rows'.*test_effects"),
        ([bc.When("dawn", 1, last, zone="hand")], "would give away what players.0..hand holds"),
    ],
)
def test_a_faulty_declaration_is_refused_at_load(kept, message):
    with pytest.raises(bc.RulesError, match=message):
        toy(TALK, kept=kept)


def test_a_function_may_queue_itself_between_questions_for_ever():
    def round_again(t):
        t.then(Speak, round_again, seat=0)

    assert len(play_out(toy(round_again).start(0), limit=2500).history) == 2500


class Hidden(Shout):
    def apply(self, t, seat, action):
        t.emit(Noise())


class Noise(bc.Event):
    pass


def ask_hidden(t):
    t.ask(0, Hidden)


class Rule(Struct):
    run: object


RULES = {"a": [Rule(partial(cache(ask_hidden)))]}


@pytest.mark.parametrize(
    ("step", "members"),
    [
        (ask_hidden, {}),
        (lambda t: RULES["a"][0].run(t), {}),
        (lambda t: t.game.helper(t), {"helper": lambda self, t: ask_hidden(t)}),
        (lambda t: t.game.rule.run(t), {"prepare": lambda s: setattr(s, "rule", RULES["a"][0])}),
    ],
)
def test_follow_ups_and_events_are_found(step, members):
    match = toy(step, **members).start(0)
    play(match, "card 0")
    assert match.events(0)[-1] == Noise()
    check_game(match.game, games=1, seconds=0)


def test_action_ids_go_by_name_whatever_the_flow_and_the_lists():
    games = toy(TALK), toy(TALK, ask_hidden), toy(TALK, follow_ups=[Hidden])
    assert len({(game.num_actions, game.action_id(Say("a"))) for game in games}) == 1


def test_a_list_of_follow_ups_adds_to_those_in_the_modules():
    match = toy(ask_hidden, follow_ups=[Speak], events=[]).start(0)
    play(match, "card 0")
    assert match.events(0)[-1] == Noise()


class Boast(bc.Decision):
    actions = (Say,)

    def options(self, t, seat):
        return Say.each("ab")

    def apply(self, t, seat, action):
        t.state.players[seat].fish += 100


BOASTING = bc.Effect("boasting", bc.EachOther(Boast))


def test_an_expansion_brings_its_own_questions_and_effects(tmp_path):
    def boast(t, seat, value):
        t.ask(seat, Boast)
        t.run(BOASTING, seat)

    (tmp_path / "cards.csv").write_text("numbers,name,type,cost\n200-260,boast,anytime,0\n")
    more = bc.Expansion(
        "more",
        game="isle_of_cats",
        tables={"cards": tmp_path / "cards.csv"},
        rules={"anytime": {"boast": Anytime("boast", boast)}},
    )
    game = bc.load("isle_of_cats", expansions=[more])
    match = play_out(game.start(0))
    assert any(isinstance(event, bc.Started) for event in match.events(None))
    assert min(player.fish for player in match.state.players) > 100
    assert bc.from_json(match.to_json(), game=game).result == match.result
    assert arena.play(game, "greedy,random", 0).over


class Forced(Speak):
    plays_itself = True

    def options(self, t, seat):
        return Say.each("a" if seat else "ab")


def test_an_only_option_plays_itself():
    match = toy(bc.EachPlayer(Forced), TALK).start(0)
    play(match, "say b")
    assert (match.state.notes, len(match.history)) == (["0b", "1a", "2a"], 1)
    assert match.events(0)[-1] == bc.Played(2, Say("a"))
    check_game(match.game, games=2)


def test_the_kit_refuses_a_forced_move_that_tells_of_a_hand():
    class Telling(Forced):
        def options(self, t, seat):
            return Say.each("a" if t.state.players[seat].hand[0] % 2 else "ab")

    with pytest.raises(CheckFailed, match="can tell from Telling playing itself"):
        check_game(toy(bc.Deal(1, "deck", "hand"), TALK, bc.EachPlayer(Telling), TALK), games=10)


def test_the_kit_names_an_effect_that_never_ran():
    assert "spin" in check_game(toy(TALK, kept=SPIN), games=3).unreached
