from collections import Counter
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.render.replay.events import EventWords
from boardcore.render.wording import voice_of
from boardcore.testing import CheckFailed, check_game


class Player(Struct):
    dice: Annotated[list[int], bc.Hidden(among=range(1, 7), seen_by=bc.OWNER)] = []
    points: float = 0.0


class State(Struct):
    players: list[Player]


class Wait(bc.Decision):
    actions = (bc.Pass,)

    def options(self, t, seat):
        return [bc.PASS]


def game_of(*steps, **more):
    body = {
        "name": "toy",
        "player_counts": (2,),
        "setup": lambda self, rng: State([Player(), Player()]),
        "flow": lambda self: [*steps, bc.EachPlayer(Wait)],
        "score": lambda self, state, seat: {"points": state.players[seat].points},
    }
    return type("Toy", (bc.Game,), body | more)(2)


def rolls(match, seat):
    return [event for event in match.events(seat) if isinstance(event, bc.Rolled)]


def told(match, seat):
    voice, words = voice_of(match.game), EventWords(match.game)
    return [voice(words.sentence(event)) for event in rolls(match, seat)]


def test_dice_draw_what_the_generator_would_and_are_told_in_words():
    def throw(t):
        assert t.roll(0) == []
        t.state.players[0].points = sum(t.roll(2)) + t.roll(faces=20)[0]

    match = game_of(throw, bc.EachPlayer(lambda t: t.roll(2, ["hit"]) and None)).start(3)
    rng = bc.Rng(3)
    a, b, c = rng.roll(), rng.roll(), rng.roll(20)
    assert match.state.players[0].points == a + b + c
    assert told(match, None) == [
        f"Rolled: {a}, {b}",
        f"Rolled: {c}",
        "Seat 0 rolls hit, hit",
        "Seat 1 rolls hit, hit",
    ]


@pytest.mark.parametrize(("faces", "sides"), [(6, range(1, 7)), ("xxo", "xxo"), (range(2), [0, 1])])
def test_each_side_comes_up_equally_often(faces, sides):
    [event] = rolls(game_of(lambda t: t.roll(6000, faces) and None).start(1), 0)
    counts, shares = Counter(event.faces), Counter(sides)
    assert counts.keys() == shares.keys()
    assert all(abs(counts[f] - 6000 * n / len(sides)) < 130 for f, n in shares.items())


def in_a_cup(t, seat):
    t.state.players[seat].dice = t.roll(2, to=seat)


def test_others_see_only_that_dice_were_rolled():
    game = game_of(bc.EachPlayer(in_a_cup))
    match = game.start(1)
    own = tuple(match.state.players[0].dice)
    assert rolls(match, 0) == [bc.Rolled(0, 2, own), bc.Rolled(1, 2, None)]
    assert told(match, None) == ["Seat 0 rolls 2 dice unseen", "Seat 1 rolls 2 dice unseen"]
    assert rolls(match.resample(0, 1), 1) == rolls(match, None)
    check_game(game, games=2)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"count": -1}, "from 0 to 10,000 dice"),
        ({"count": 10**9}, "from 0 to 10,000 dice"),
        ({"count": "2"}, "from 0 to 10,000 dice"),
        *[({"faces": bad}, "a die's faces") for bad in (0, 2.0, None, [], [1.5], {1, 2}, 2**60)],
        ({"to": 2}, "no seat 2"),
    ],
)
def test_bad_dice_are_refused(given, message):
    with pytest.raises(bc.RulesError, match=message):
        game_of(lambda t: t.roll(**given)).start(0)


def test_a_game_may_have_an_event_of_the_same_name():
    class Rolled(bc.Event):
        pips: int

    game = game_of(lambda t: t.emit(Rolled(t.roll()[0])), events=(Rolled,))
    sample = game.start(1).resample(0, 1)
    assert bc.from_json(sample.to_json(), game=game).events(0) == sample.events(0)
    assert "'rolled'" in str(game.schema()) and "'dice_rolled'" in str(game.schema())


def pay(t):
    t.state.players[0].points, t.state.players[1].points = 0.1 + 0.2, -0.3


@pytest.mark.parametrize("bounds", [bc.ScoreBounds(-0.3, 1, zero_sum=True), None])
def test_the_kit_accepts_true_bounds(bounds):
    check_game(game_of(pay, score_bounds=bounds), games=1)


@pytest.mark.parametrize("bounds", [(5, 6), len, 0])
def test_bounds_of_another_type_are_refused_at_load(bounds):
    with pytest.raises(bc.RulesError, match=r"score_bounds is a bc\.ScoreBounds"):
        game_of(pay, score_bounds=bounds)
    with pytest.raises(bc.RulesError, match=r"score_bounds is a bc\.ScoreBounds"):
        game_of(pay, prepare=lambda self: setattr(self, "score_bounds", bounds))


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        (bc.ScoreBounds(least=1), "0 is below 1"),
        (bc.ScoreBounds(most=1), "2 is above 1"),
        (bc.ScoreBounds(zero_sum=True), r"\[0, 2\] do not add up to 0"),
    ],
)
def test_the_kit_refuses_false_bounds(bounds, message):
    game = game_of(score_bounds=bounds, score=lambda self, state, seat: {"points": 2 * seat})
    with pytest.raises(CheckFailed, match=message):
        check_game(game, games=1)


@pytest.mark.parametrize("given", [(2, 1), ("0", 1), (0, float("nan")), (1, 2, True), (0, 1, "no")])
def test_impossible_bounds_are_refused(given):
    with pytest.raises(bc.RulesError):
        bc.ScoreBounds(*given)


def roll_in_the_open(t, seat):
    t.state.players[seat].dice = t.roll(2)


def tell_the_roll(t, seat):
    t.state.players[seat].points = t.roll(to=seat)[0]


def roll_and_show(t, seat):
    t.state.players[seat].dice = t.roll(2, to=seat)
    t.reveal(t.zone("dice", seat))
    t.state.players[seat].points = float(t.state.players[seat].dice[0])


@pytest.mark.parametrize(
    ("rule", "leak"),
    [
        (roll_in_the_open, r"sees the event Rolled.*gives away players\[.\].dice"),
        (tell_the_roll, "points, which gives away seat .'s secret rolls"),
    ],
)
def test_the_kit_finds_dice_that_leak_in_mid_game(rule, leak):
    with pytest.raises(CheckFailed, match=leak):
        check_game(game_of(bc.EachPlayer(Wait, rule)), games=2)


def test_secret_dice_may_be_shown_at_once():
    assert check_game(game_of(bc.EachPlayer(Wait, roll_and_show)), games=2).games == 2
