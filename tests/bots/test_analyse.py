"""What a search says of its moves, and what it may treat as proven."""

from collections import Counter
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.bots import MctsBot, Turn
from boardcore.bots.judge import Judge
from boardcore.bots.sketch import sketch
from boardcore.bots.tree import shuffled
from tests.bots.playing import choice
from tests.bots.test_any_game import TIC_TAC_TOE, Say, asking, bait, gain, reward, toy

EXAMPLES = Path(__file__).parents[2] / "docs/examples"


def analysed(match, iterations, among=None, seat=None, **more):
    turn = Turn(match, match.to_act[0] if seat is None else seat, bc.Rng(0))
    return MctsBot(iterations=iterations, **more).analyse(turn, among)


def after(game, *texts):
    match = game.start(0)
    for text in texts:
        match.play(match.to_act[0], game.parse_action(text))
    return match


def marked(*cells):
    return after(TIC_TAC_TOE, *(f"mark {cell}" for cell in cells))


def test_values_are_outcomes_without_an_evaluation():
    moves = analysed(marked(0, 3, 1, 4), 400)  # 2 wins, 5 blocks and draws, and all else loses
    values = {move.actions[0].cell: move.value for move in moves}
    assert list(values.values()) == sorted(values.values(), reverse=True)
    assert moves[0].value == values[2] == pytest.approx(1, abs=0.02)
    compared = analysed(
        marked(0, 3, 1, 4), 400, [m.actions for m in moves if m.actions[0].cell in (5, 8)]
    )
    assert [move.value for move in compared] == pytest.approx([0, -1], abs=0.02)


def test_values_are_leads_with_an_evaluation():
    moves = analysed(toy(bc.EachPlayer(asking(4, gain)), players=2).start(0), 40)
    assert [move.actions for move in moves] == [(Say(n),) for n in (3, 2, 1, 0)]
    assert moves[0].value - moves[1].value == pytest.approx(2, abs=0.2)  # a point, and a shared win
    assert moves[1].value - moves[2].value == pytest.approx(1, abs=0.2)


def test_a_candidate_has_its_follow_ups():
    then = asking(4, reward, name="Then")
    first = asking(3, lambda t, seat, n: (bait(t, seat, n), t.ask(seat, then)))
    match = toy(bc.EachPlayer(first), follow_ups=[then]).start(0)
    assert analysed(match, 20)[0] == ((Say(2), Say(2)), 6)  # 5 points, and 1 for the win


def test_an_only_move_is_valued_too():
    [move] = analysed(marked(0, 1, 2, 4, 3, 5, 7, 6), 5)
    assert move.actions[0].cell == 8 and move.value == pytest.approx(0, abs=0.02)


def test_the_first_candidate_is_the_bots_choice():
    match = bc.load(EXAMPLES / "four_in_a_row.py").start(0)
    sampled = Turn(match, 0, bc.Rng(3))
    assert MctsBot().analyse(sampled)[0].actions == (choice("mcts", match, 0, 3),)


@pytest.mark.parametrize(
    ("among", "seat", "says"),
    [
        (None, 0, "seat 0 has no move"),
        ([], 1, "at least one move"),
        ([[]], 1, "a sequence of actions"),
        (["mark 1"], 1, "a sequence of actions"),
        ([TIC_TAC_TOE.parse_action("mark 1")], 1, "a sequence of actions"),
        ([[TIC_TAC_TOE.parse_action("mark 0")]], 1, "cannot play 'mark 0'"),
    ],
)
def test_bad_requests(among, seat, says):
    with pytest.raises(bc.BoardcoreError, match=says):
        analysed(marked(0), 5, among, seat)


@pytest.mark.parametrize("name", ["leduc", "hearts", "deck_builder"])
def test_no_value_changes_when_only_hidden_cards_do(name):
    match, differing = bc.load(EXAMPLES / f"{name}.py").start(1), 0
    for seed in range(2):
        twin = match.resample(match.to_act[0], seed)
        differing += twin.state != match.state
        assert analysed(twin, 8) == analysed(match, 8)
        match.playout(seed, max_steps=1 if name != "leduc" else 0)
    assert differing


def test_a_rival_is_not_taken_to_see_a_sealed_answer():
    """Saying 0 first is a draw. Otherwise both hide a number, and seat 0 wins if they differ."""

    def hide(t, seat, number):
        if seat == 0:
            t.state.first = number
        else:
            t.state.points[number == t.state.first] += 1

    def begin(t, seat, number):
        if seat == 0 and number == 0:
            t.end()

    sealed = bc.Together(asking(3, hide, bc.Sealed, name="Hide"))
    start = bc.EachPlayer(asking(2, begin, asks=lambda self, t, seat: seat == 0))
    match = toy(start, sealed, players=2, evaluated=False).start(0)
    best, draw = analysed(match, 1000)
    assert best.actions == (Say(1),) and 0.1 < best.value < 0.6 and draw.value == 0


def test_a_lucky_win_is_no_proof():
    def gamble(t, seat, number):
        t.state.points[t.rng.roll(4) <= 1 + 2 * number] += 1
        t.end()

    match = toy(bc.EachPlayer(asking(2, gamble)), players=2, evaluated=False).start(0)
    assert [move.value for move in analysed(match, 1000)] == pytest.approx([0.5, -0.5], abs=0.12)


def test_players_who_win_as_one_try_to():
    def winners(self, state, scores):
        return (0, 1) if state.first == 5 else ()

    def add(t, seat, number):
        t.state.first += number * (seat + 1)

    game = toy(bc.EachPlayer(asking(3, add)), players=2, evaluated=False, winners=winners)
    assert analysed(game.start(0), 60)[0].actions == (Say(1),)


def test_a_shortlist_holds_below_the_root_without_an_evaluation():
    steps = bc.EachPlayer(asking(2, gain), asking(9, gain, name="Then"))
    game = toy(steps, evaluated=False, shortlist=lambda *_: [Say(0), Say(1)])
    assert analysed(game.start(0), 30)[0] == ((Say(1),), 3)


def test_untried_actions_come_in_every_order_alike():
    rng = bc.Rng(0)
    counts = Counter(tuple(shuffled(3, rng)) for _ in range(6000))
    assert all(sorted(order) == [0, 1, 2] for order in counts) and len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def test_a_sketch_costs_the_sum_of_its_questions():
    calls = []

    def evaluate(self, t, seat):
        calls.append(1)
        return t.state.points[seat]

    third = asking(10, gain, name="Third")
    second = asking(10, lambda t, seat, n: (gain(t, seat, n), t.ask(seat, third)), name="Second")
    first = asking(10, lambda t, seat, n: (gain(t, seat, n), t.ask(seat, second)))
    game = toy(bc.EachPlayer(first), follow_ups=[second, third], evaluated=False, evaluate=evaluate)
    assert sketch(game.start(0), 0, bc.Rng(0), Judge(game).own, False)[0] == (Say(9),) * 3
    assert len(calls) == 10 + 9 + 9


def test_a_playout_heeds_the_games_own_winners():
    def lowest(self, state, scores):
        return [seat for seat, score in enumerate(scores) if score == min(scores)]

    steps = bc.EachPlayer(asking(2, lambda t, seat, n: gain(t, seat, 2 * n if seat == 0 else 1)))
    game = toy(steps, players=2, evaluated=False, winners=lowest)
    assert [move.actions for move in analysed(game.start(0), 2)] == [(Say(0),), (Say(1),)]
