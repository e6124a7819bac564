"""The bots on small games whose right answers are known."""

import time
from pathlib import Path
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.bots import MctsBot, Turn
from tests.bots.playing import choice, play

TIC_TAC_TOE = bc.load(Path(__file__).parents[2] / "docs" / "examples" / "tic_tac_toe.py")
THINKERS = ["greedy", "mcts:iterations=40"]


class Tally(Struct):
    points: list[int]
    first: int = 0


class Say(bc.Action):
    number: Annotated[int, bc.Among(range(60))]


class Fidget(bc.Action):
    pass


def toy(*steps, players=1, follow_ups=(), evaluated=True, **methods):
    if evaluated:
        methods["evaluate"] = lambda self, t, seat: t.state.points[seat]
    body = {
        "name": "toy",
        "player_counts": (players,),
        "follow_ups": follow_ups,
        "setup": lambda self, rng: Tally([0] * players),
        "flow": lambda self: list(steps),
        "score": lambda self, state, seat: {"points": state.points[seat]},
    }
    return type("Toy", (bc.Game,), body | methods)(players)


def asking(count, apply, base=bc.Decision, name="Ask", **more):
    def options(self, t, seat):
        return Say.each(range(count))

    def applied(self, t, seat, action):
        apply(t, seat, action.number)

    body = {"actions": (Say,), "options": options, "apply": applied}
    return type(base)(name, (base,), body | more)


def gain(t, seat, number):
    t.state.points[seat] += number


def bait(t, seat, number):
    """Saying 0 pays at once, and anything else pays later."""
    t.state.first = number
    t.state.points[seat] += number == 0


def reward(t, seat, number):
    t.state.points[seat] += 5 * (t.state.first == number == 2)


@pytest.mark.parametrize("bot", ["greedy", "mcts:iterations=300"])
@pytest.mark.parametrize("evaluated", [True, False])
def test_it_looks_through_its_own_follow_ups(bot, evaluated):
    then = asking(4, reward, name="Then")
    first = asking(3, lambda t, seat, n: (bait(t, seat, n), t.ask(seat, then)))
    game = toy(bc.EachPlayer(first), follow_ups=[then], evaluated=evaluated)
    assert play(game, 1, bot).result.scores == (5,)


def test_only_search_looks_to_its_next_turn():
    game = toy(bc.EachPlayer(asking(3, bait), asking(4, reward, name="Then")))
    assert play(game, 1, "greedy").result.scores == (1,)
    assert play(game, 1, "mcts:iterations=20").result.scores == (5,)


def test_both_weigh_what_a_move_gives_a_rival():
    def share(t, seat, number):
        t.state.points[seat] += number
        t.state.points[1 - seat] += 3 * number

    match = toy(bc.EachPlayer(asking(2, share)), players=2).start(0)
    assert choice("greedy", match, 0) == Say(0)
    assert choice("mcts:iterations=20", match, 0) == Say(0)


@pytest.mark.parametrize("bot", THINKERS)
def test_a_sealed_answer_is_judged_by_its_result(bot):
    game = toy(bc.Together(asking(6, gain, bc.Sealed)), players=3)
    assert play(game, 2, bot).result.scores == (5, 5, 5)


@pytest.mark.parametrize("bot", ["greedy", "mcts:iterations=4"])
@pytest.mark.parametrize("evaluated", [True, False])
@pytest.mark.parametrize("pay", [lambda t: 0, lambda t: 1, lambda t: t.rng.roll(1000)])
def test_an_endless_free_action_does_not_stall_it(bot, evaluated, pay):
    class Idle(bc.Decision):
        actions = (Fidget,)

        def options(self, t, seat):
            return [Fidget()]

        def apply(self, t, seat, action):
            t.state.points[seat] += pay(t)

    game = toy(bc.EachPlayer(asking(2, gain, free=(Idle,))), evaluated=evaluated)
    assert play(game, 3, bot, most=300).over


def test_too_many_follow_ups_are_sampled_and_then_planned_again():
    third = asking(60, gain, name="Third")
    second = asking(60, lambda t, seat, n: t.ask(seat, third), name="Second")
    first = asking(60, lambda t, seat, n: t.ask(seat, second))
    game = toy(bc.EachPlayer(first), follow_ups=[second, third])
    assert play(game, 4, "greedy").result.scores == (59,)


@pytest.mark.parametrize("bot", THINKERS)
@pytest.mark.parametrize(("listed", "best"), [([Say(1), Say(2)], 2), ([], 4), (None, 4)])
def test_a_shortlist_limits_the_choice_unless_it_is_empty(bot, listed, best):
    game = toy(bc.EachPlayer(asking(5, gain)), shortlist=lambda *_: listed)
    assert choice(bot, game.start(0), 0) == Say(best)


def test_an_illegal_shortlist_is_the_games_fault():
    game = toy(bc.EachPlayer(asking(5, gain)), shortlist=lambda *_: [Say(9)])
    with pytest.raises(bc.RulesError, match=r"shortlist\(\) gave an illegal action"):
        choice("greedy", game.start(0), 0)


@pytest.mark.parametrize("seed", range(6))
def test_search_does_not_lose_at_tic_tac_toe(seed):
    bots = ["mcts:iterations=500", "random"][:: -1 if seed % 2 else 1]
    assert seed % 2 in play(TIC_TAC_TOE, seed, *bots).result.winners


def test_search_sees_a_fork_coming():
    match = TIC_TAC_TOE.start(0)
    for cell in 0, 4, 8:
        match.play(match.to_act[0], TIC_TAC_TOE.parse_action(f"mark {cell}"))
    assert {choice("mcts:iterations=1000", match, 1, seed).cell % 2 for seed in range(3)} == {1}


def test_the_budget_is_the_sooner_of_iterations_and_time():
    turn = Turn(TIC_TAC_TOE.start(0), 0, bc.Rng(0))
    counted, timed = MctsBot(iterations=77, ms=60_000), MctsBot(iterations=10**9, ms=30)
    counted.choose(turn)
    assert (counted.searches, counted.iterations_done) == (1, 77)
    began = time.perf_counter()
    timed.choose(turn)
    assert 0.03 <= time.perf_counter() - began < 2
