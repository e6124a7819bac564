"""What costs the same however long a match has run, or grows no faster than the match."""

import time

import pytest

import boardcore as bc
from benches.turns import in_turns
from boardcore.testing import check_game
from tests.engine.toys import Speak, toy


@pytest.fixture(scope="module", params=[10_000, 100_000])
def match(request):
    match = toy(bc.Turns(Speak), players=2).start(0)
    for number in range(request.param):
        match.play(number % 2, bc.PASS)
    return match


@pytest.mark.benchmark(group="growth")
def test_last_event(benchmark, match):
    assert benchmark(match.events, 0, len(match.history) - 1) == [bc.Played(1, bc.PASS)]


@pytest.mark.benchmark(group="growth")
def test_undo_128(benchmark, match):
    def undo():
        twin = match.clone()
        for _ in range(128):
            twin.undo()
        return twin

    assert benchmark(undo).view(0).step == match.view(0).step - 64


@pytest.mark.benchmark(group="growth")
def test_rewind_128(benchmark, match):
    middle = len(match.history) // 2
    earlier = benchmark(lambda: [match.rewound(to) for to in range(middle, middle + 128)])
    assert earlier[0].view(0).step == middle // 2


@pytest.mark.benchmark(group="growth")
def test_replay_log(benchmark, match):
    """All that `boardcore replay` prints. This one grows with the match, and no faster."""
    from boardcore.render.replay.story import steps

    told = benchmark.pedantic(lambda: sum(1 for _ in steps(match, None, sealed=True)), rounds=1)
    assert told >= len(match.history)


@pytest.mark.benchmark(group="growth", timer=time.process_time)
def test_kit(benchmark):
    """One game with every check, beside four games of a quarter of its length."""

    def swap_a_card(t, seat):
        hand = t.state.players[seat].hand
        t.draw(t.state.deck, hand)
        t.move(hand[0], hand, t.state.deck, at=0)

    def checked(rounds):
        turns = bc.Repeat(rounds, "round", bc.EachPlayer(Speak, swap_a_card))
        return check_game(toy(bc.Deal(2, "deck", "hand"), turns, players=2), games=1).actions

    rounds = 5 if benchmark.disabled else 200
    long, short = in_turns(
        benchmark,
        lambda: checked(4 * rounds),
        lambda: sum(checked(rounds) for _ in range(4)),
        rounds=2,
        timer=time.process_time,
    )
    assert long == short
