from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.testing import check_game, play


class Player(Struct):
    goods: Annotated[dict[str, int], bc.Hidden("goods", seen_by=bc.OWNER)]


class State(Struct):
    players: bc.PerSeat[Player]
    bank: Annotated[dict[str, int], bc.Public("goods")]


class Fair(bc.Game):
    name = "fair"
    player_counts = (4,)
    step = bc.Trade("goods")

    def setup(self, rng):
        hands = [{"wood": 3}, {"ore": 2}, {"ore": 1, "wool": 2}, {"ore": 2, "wool": 1}]
        return State([Player(hand) for hand in hands], {"wood": 2})

    def flow(self):
        return bc.Repeat(2, "round", bc.EachPlayer(self.step))

    def score(self, state, seat):
        return {"ore": state.players[seat].goods["ore"]}


def texts(match, seat):
    return [str(action) for action in match.actions(seat)]


def test_an_offer_replies_and_a_partner():
    game = bc.load(Fair)
    match = game.start(0)
    assert game.num_actions == 3 + 3 + 4 + 3
    play(match, "offer wood", "ask for ore", "offer wood", "ask for ore", "done")
    assert match.question.prompt(game) == "seat 0 offers 2 wood for 2 ore"
    assert str(match.events(None)[-1]) == "seat 0 offers 2 wood for 2 ore"
    assert (match.to_act, texts(match, 2)) == ((1, 2, 3), ["pass"])
    play(match, "accept", "pass", "accept")
    assert texts(match, 0) == ["trade with 1", "trade with 3", "pass"]
    for seed in range(50):
        goods = [player.goods for player in match.resample(2, seed).state.players]
        assert min(goods[0]["wood"], goods[1]["ore"], goods[3]["ore"]) >= 2
    play(match, "trade with 3")
    assert match.state.players[0].goods == {"wood": 1, "ore": 2, "wool": 0}
    assert match.state.players[3].goods == {"wood": 2, "ore": 0, "wool": 1}


@pytest.mark.parametrize(
    ("actions", "why"),
    [
        (["offer ore"], "no more ore"),
        (["offer wood", "done"], "something on each side"),
        (["offer wood", "ask for wood"], "on the other side"),
        (["offer wood", "ask for wool", "done", "accept"], "that takes 1 wool"),
    ],
)
def test_a_refusal_says_why(actions, why):
    with pytest.raises(bc.IllegalAction, match=why):
        play(bc.load(Fair).start(0), *actions)


def test_the_partners_can_be_limited():
    class Small(Fair):
        step = bc.Trade("goods", partners=lambda t, seat: [(seat + 1) % 4])

    match = bc.load(Small).start(0)
    play(match, "offer wood", "ask for ore", "done")
    assert match.to_act == (1,)


def test_it_needs_each_players_goods():
    class Wrong(Fair):
        step = bc.Trade("bank")

    with pytest.raises(bc.RulesError, match="counted goods that each player has"):
        bc.load(Wrong)


@pytest.mark.slow
def test_it_passes_the_kit():
    check_game(Fair, games=5)
