"""The gallery's hearts, beside OpenSpiel's with its default rules."""

import sys
from collections import Counter
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.interaction import Screen

GAME = bc.load(Path(__file__).parents[2] / "docs/examples/hearts.py")
rules = sys.modules[type(GAME).__module__]
CARDS = rules.CARDS
THEIR_SUITS = ("clubs", "diamonds", "hearts", "spades")
THEIR_IDS = {k.name: 4 * (k.rank - 2) + THEIR_SUITS.index(k.suit) for k in CARDS.values()}


def compare_a_deal(match, state, way, rng):
    """OpenSpiel's game is one deal. It passes in turn, where here all pass at once."""
    state.apply_action(way)
    for cards in zip(*(player.hand for player in match.state.players), strict=True):
        for card in cards:
            state.apply_action(THEIR_IDS[CARDS[card].name])
    before = [player.points for player in match.state.players]
    while not state.is_terminal():
        seat = state.current_player()
        passing = isinstance(match.question, rules.PassThree)
        assert match.to_act == (tuple(range(seat, 4)) if passing else (seat,))
        legal = sorted(match.actions(seat), key=lambda action: THEIR_IDS[action.card])
        assert [THEIR_IDS[action.card] for action in legal] == sorted(state.legal_actions())
        action = rng.choice(legal)
        match.play(seat, action)
        state.apply_action(THEIR_IDS[action.card])
    points = [player.points - old for player, old in zip(match.state.players, before, strict=True)]
    assert points == [26 - value for value in state.returns()]
    return points


def compare(seeds):
    """Whole games to 100. It counts the deals, and those in which the moon was shot."""
    theirs, met = pytest.importorskip("pyspiel").load_game("hearts"), Counter()
    for seed in seeds:
        match, rng, totals, deals = GAME.start(seed), bc.Rng(seed), [0] * 4, 0
        while max(totals) < 100:
            points = compare_a_deal(match, theirs.new_initial_state(), (1, 3, 2, 0)[deals % 4], rng)
            totals, deals = [a + b for a, b in zip(totals, points, strict=True)], deals + 1
            met.update(deals=1, moons=sum(points) == 78)
        assert match.result.scores == tuple(-total for total in totals)
    return met


def test_it_agrees_with_openspiel_move_for_move():
    assert compare(range(9))["moons"]


@pytest.mark.slow
def test_it_agrees_with_openspiel_over_many_games():
    assert compare(range(9, 69))["deals"] > 400


def after(moves, seed):
    match, rng = GAME.start(seed), bc.Rng(seed)
    for _ in range(moves):
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    return match


def test_everyone_knows_that_the_leader_has_the_two_of_clubs():
    match = after(12, 0)
    [leader], [opener] = match.to_act, rules.OPENER
    for viewer in 0, 1, 2, 3, None:
        samples = [match.resample(viewer, seed) for seed in range(20)]
        assert all(opener in sample.state.players[leader].hand for sample in samples)
    assert f"Seat {leader}'s hand holds 2 of clubs" in [
        line.text for line in Screen.of(match, None).log
    ]


@pytest.mark.parametrize("seed", range(4))
def test_samples_keep_what_was_passed_and_the_suits_that_were_not_followed(seed):
    match = after(12 + 32, seed)
    moves = [(seat, CARDS.named(action.card)) for seat, action in match.history]
    passed = {card for seat, card in moves[:12] if seat == 0} - {card for _, card in moves[12:]}
    plays = moves[12:]
    lacks = {
        (seat, led)
        for n, (seat, card) in enumerate(plays)
        if card.suit != (led := plays[n - n % 4][1].suit)
    }
    assert lacks
    for sample in (match.resample(0, number) for number in range(30)):
        hands = [{CARDS[card] for card in player.hand} for player in sample.state.players]
        assert passed <= hands[1]
        assert not any(card.suit == suit for seat, suit in lacks for card in hands[seat])


def test_a_refusal_names_the_rule():
    match = after(12, 0)
    for rule in "the two of clubs opens", "you must follow clubs":
        [seat] = match.to_act
        highest = CARDS[max(match.state.players[seat].hand)].name
        with pytest.raises(bc.IllegalAction, match=rule):
            match.play(seat, rules.Play(highest))
        match.play(seat, match.actions(seat)[0])
