"""The rules of the gallery's bluffing game."""

from pathlib import Path

import pytest

import boardcore as bc
from boardcore.testing import Position, play

GAME = Path(__file__).parents[2] / "docs/examples/bluff.py"


def dealt(*hands, coins=3):
    position = Position(bc.load(GAME, len(hands)))
    for player, hand in zip(position.state.players, hands, strict=True):
        position.put(player.hand, *hand.split())
        player.coins = coins
    return position.start("turns")


def three(**how):
    return dealt("banker informer", "lawyer broker", "lawyer pickpocket", **how)


def prompt(match):
    return match.question.prompt(match.game)


@pytest.mark.parametrize(
    ("actions", "coins", "cards"),
    [
        ("work for 1 coin", [4, 3, 3], [2, 2, 2]),
        ("borrow 2 coins; pass; pass", [5, 3, 3], [2, 2, 2]),
        ("borrow 2 coins; pass; block with the banker; pass; pass", [3, 3, 3], [2, 2, 2]),
        ("collect 3 coins; pass; challenge; show banker; lose lawyer", [6, 3, 3], [2, 2, 1]),
        ("collect 3 coins; challenge; pass; lose banker", [3, 3, 3], [1, 2, 2]),
        ("swap cards; pass; pass; return banker; return informer", [3, 3, 3], [2, 2, 2]),
        ("rob seat 2; pass; pass; pass", [5, 3, 1], [2, 2, 2]),
        ("rob seat 1; pass; pass; block with the broker; pass; pass", [3, 3, 3], [2, 2, 2]),
        (
            "rob seat 1; pass; pass; block with the pickpocket; challenge; pass; lose lawyer",
            [5, 1, 3],
            [2, 1, 2],
        ),
        ("accuse seat 1; pass; pass; block with the lawyer; pass; pass", [0, 3, 3], [2, 2, 2]),
        ("accuse seat 1; challenge; pass; lose banker", [3, 3, 3], [1, 2, 2]),
        (
            "accuse seat 2; pass; challenge; show informer; lose lawyer; pass; lose pickpocket",
            [0, 3, 3],
            [2, 2, 0],
        ),
    ],
)
def test_a_turn(actions, coins, cards):
    match = three()
    play(match, *actions.split("; "))
    assert [player.coins for player in match.state.players] == coins
    assert [len(player.hand) for player in match.state.players] == cards
    assert match.to_act == (1,) and prompt(match).startswith("Choose a deed")


def test_each_question_says_who_claims_what():
    match = three()
    play(match, "rob seat 2")
    assert prompt(match) == "seat 0 claims the pickpocket, to rob seat 2. Challenge that?"
    play(match, "pass", "pass")
    assert prompt(match) == "seat 0 wants to rob seat 2. Block that?"
    play(match, "block with the broker")
    assert prompt(match) == 'seat 2 claims the broker, to block "rob seat 2". Challenge that?'
    play(match, "challenge")
    assert prompt(match).startswith("seat 0 challenges you. Show the broker")


def test_ten_coins_force_a_banishment_and_the_last_player_wins():
    match = dealt("banker", "lawyer", "broker", coins=10)
    assert list(map(str, match.actions(0))) == ["banish seat 1", "banish seat 2"]
    play(match, "banish seat 1", "lose lawyer")
    assert list(map(str, match.actions(2))) == ["banish seat 0"]
    play(match, "banish seat 0", "lose banker")
    assert match.result.winners == (2,)
