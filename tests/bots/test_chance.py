"""The bots where a roll or a draw decides what a move is worth."""

import sys
from pathlib import Path
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.engine.inspection import table_of
from tests.bots.playing import choice, play
from tests.bots.test_any_game import Say, asking, gain, toy

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
DICE = bc.load(EXAMPLES / "five_dice.py", 1)
RULES = sys.modules[type(DICE).__module__]
THINKERS = ["greedy", "mcts:iterations=60"]


def choices(bot, match, seeds=8):
    return {choice(bot, match, 0, seed) for seed in range(seeds)}


def showing(*dice):
    """The first roll of some game that has these dice."""
    for seed in range(10_000):
        match = DICE.start(seed)
        if sorted(match.question.dice) == sorted(dice):
            return match
    raise AssertionError


def test_greedy_does_not_reroll_four_sixes():
    for action in choices("greedy", showing(6, 6, 6, 6, 1)):
        assert action in (RULES.Keep((6, 6, 6, 6)), RULES.Fill("2-faced"))


def test_greedy_rerolls_poor_dice():
    assert all(
        isinstance(action, RULES.Keep) for action in choices("greedy", showing(1, 1, 2, 3, 4), 3)
    )


def test_greedy_beats_keeping_the_commonest_face():
    by_rule = f"{EXAMPLES / 'programs/commonest_face.py'}:CommonestFace"
    usual = sum(play(DICE, seed, by_rule).result.scores[0] for seed in range(20)) / 20
    assert 80 < usual < play(DICE, 0, "greedy").result.scores[0] - 10


def lottery(prize):
    """Saying 0 pays 6, and saying 1 pays the prize one time in three."""

    def apply(t, seat, number):
        t.state.points[seat] += prize * (t.rng.roll(3) == 1) if number else 6

    return asking(2, apply)


@pytest.mark.parametrize("bot", THINKERS)
@pytest.mark.parametrize("evaluated", [True, False])
@pytest.mark.parametrize(("prize", "best"), [(8, 0), (60, 1)])
def test_a_roll_counts_at_its_average(bot, evaluated, prize, best):
    game = toy(bc.EachPlayer(lottery(prize)), evaluated=evaluated)
    assert choices(bot, game.start(0)) == {Say(best)}


def test_one_sample_is_trusted_only_if_the_game_says_so():
    for own, found in (1, {Say(0), Say(1)}), (32, {Say(1)}):
        assert (
            choices("greedy", toy(bc.EachPlayer(lottery(60)), chance_samples=own).start(0)) == found
        )


@pytest.mark.parametrize("bot", THINKERS)
def test_a_roll_that_the_flow_makes_after_a_bet_is_weighed(bot):
    def bet(t, seat, number):
        t.state.first = number

    def pay(t):
        t.state.points[0] += t.roll(1, [0, 1, 2, 2, 2, 2, 2, 2]) == [t.state.first]

    assert choices(bot, toy(bc.EachPlayer(asking(3, bet)), pay).start(0)) == {Say(2)}


@pytest.mark.parametrize("bot", THINKERS)
def test_it_does_not_count_on_foreseeing_a_later_roll(bot):
    def guess(t, seat, number):
        t.state.points[seat] += 12 * (t.rng.roll() == number + 1)

    class Guess(bc.Action):
        number: Annotated[int, bc.Among(range(6))]

    then = asking(6, guess, name="Then", actions=(Guess,), options=lambda *_: Guess.each(range(6)))

    def first(t, seat, number):
        if number:
            t.roll()
            t.ask(seat, then)
        else:
            t.state.points[seat] += 6

    game = toy(bc.EachPlayer(asking(2, first)), follow_ups=[then])
    assert choices(bot, game.start(0), 4) == {Say(0)}


class Cards(Struct):
    deck: Annotated[list[int], bc.Hidden("cards")]
    drawn: Annotated[list[int], bc.Public("cards")]
    points: list[int]


@pytest.mark.parametrize("bot", THINKERS)
@pytest.mark.parametrize(("cards", "best"), [([0, 1, 8], 0), ([0, 1, 60], 1)])
def test_a_draw_counts_at_its_average_whatever_is_on_top(bot, cards, best):
    def apply(t, seat, number):
        t.state.points[seat] += t.draw(t.state.deck, t.state.drawn)[0] if number else 6

    game = toy(
        bc.EachPlayer(asking(2, apply)), setup=lambda _, rng: Cards(rng.shuffled(cards), [], [0])
    )
    assert {choice(bot, game.start(seed), 0, seed) for seed in range(8)} == {Say(best)}


def test_the_real_generator_has_no_say():
    match, twin = showing(2, 3, 3, 5, 6), showing(2, 3, 3, 5, 6)
    table_of(twin).rng.setstate(bc.Rng(99).getstate())
    assert all(choice("greedy", match, 0, n) == choice("greedy", twin, 0, n) for n in range(3))


def evaluations(*steps):
    calls = []

    def evaluate(self, t, seat):
        calls.append(1)
        return t.state.points[seat]

    game = toy(
        bc.Repeat(30, "round", bc.EachPlayer(asking(10, gain)), *steps),
        evaluated=False,
        evaluate=evaluate,
    )
    assert play(game, 0, "greedy").result.scores == (270,)
    return len(calls)


def test_only_chance_that_matters_costs_much():
    assert evaluations() == 300
    assert evaluations(lambda t: t.roll() and None) < 600


@pytest.mark.parametrize("given", ["many", 0, 10_001, True])
def test_a_wrong_number_of_samples_is_refused_at_load(given):
    with pytest.raises(bc.RulesError, match="chance_samples is a whole number"):
        toy(bc.EachPlayer(lottery(60)), chance_samples=given)


class Rivals(Struct):
    hands: bc.PerSeat[Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]]
    deck: Annotated[list[int], bc.Hidden("cards")]
    points: bc.PerSeat[int]


@pytest.mark.parametrize("bot", THINKERS)
def test_a_guess_at_a_rivals_hand_counts_at_its_average(bot):
    """Naming one card of six pays 3, and naming the other five pays 2."""

    def guess(t, seat, number):
        if t.disclose(t.state.hands[1], range(1, 6) if number else [0]):
            t.state.points[seat] += 2 if number else 3

    game = toy(
        bc.EachPlayer(asking(2, guess), order=lambda t: [0]),
        players=2,
        setup=lambda self, rng: Rivals([[], [0]], [1, 2, 3, 4, 5], [0, 0]),
    )
    assert choices(bot, game.start(0), 30) == {Say(1)}
