"""Goods that are counted, in the open or hidden."""

from collections import Counter
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.testing import CheckFailed, check_game, play

HUT = {"wood": 2, "clay": 1}


class Player(Struct):
    goods: Annotated[dict[str, int], bc.Hidden("goods", seen_by=bc.OWNER)] = {}
    purse: Annotated[dict[str, int], bc.Public("money")] = {}


class State(Struct):
    players: bc.PerSeat[Player]
    bank: Annotated[dict[str, int], bc.Public("goods")]
    mint: Annotated[dict[str, int], bc.Public("money")]


class Gather(bc.Action):
    good: Annotated[str, bc.Among(pool="goods")]


class Build(bc.Action):
    pass


class Steal(bc.Action):
    pass


class Work(bc.Decision):
    actions = (Gather, Build, Steal)

    def options(self, t, seat):
        yield Gather.each([good for good, count in t.state.bank.items() if count])
        yield Steal()
        if t.holds(HUT, t.state.players[seat].goods):
            yield Build()

    def apply(self, t, seat, action):
        me = t.state.players[seat]
        match action:
            case Gather(good):
                t.give(good, t.state.bank, me.goods)
            case Build():
                t.give(HUT, me.goods, t.state.bank)
                t.give({"coin": 500}, t.state.mint, me.purse)
            case Steal():
                t.draw(t.state.players[1 - seat].goods, me.goods)


class Village(bc.Game):
    name, player_counts = "village", (2,)

    def setup(self, rng):
        return State([Player(), Player()], {"wood": 9, "clay": 9, "ore": 2}, {"coin": 10**6})

    def flow(self):
        return bc.Repeat(12, "round", bc.EachPlayer(Work))

    def score(self, state, seat):
        return {"coins": state.players[seat].purse["coin"]}


def after(*rules):
    return type("Other", (Village,), {"flow": lambda s: [*rules, bc.EachPlayer(Work)]})().start(0)


def deal(t):
    t.give({"wood": 3, "ore": 1}, t.state.bank, t.zone("goods", 0))
    t.give(["clay", "clay"], t.state.bank, t.zone("goods", 1))


@pytest.mark.slow
def test_the_kit_passes():
    check_game(Village, games=3)


def test_every_store_names_every_good_and_a_rival_sees_only_the_total():
    match = after(deal)
    assert list(match.state.players[1].goods.items()) == [("wood", 0), ("clay", 2), ("ore", 0)]
    assert match.view(1).state.players[0].goods == bc.Unseen(4)
    assert match.events(1)[0] == bc.Moved("bank", "players[0].goods", 4, ("wood",) * 3 + ("ore",))
    assert all(match.resample(None, n).state == match.state for n in range(20))
    assert "players" in str(match.game.schema()["view"])


def test_an_exchange_is_whole_or_not_at_all():
    def trade(wanted):
        return lambda t: t.exchange({"wood": 2}, t.zone("goods", 0), wanted, t.zone("goods", 1))

    match = after(deal, trade("clay"))
    assert match.state.players[1].goods == {"wood": 2, "clay": 1, "ore": 0}
    assert match.events(None)[-1].items is None
    with pytest.raises(bc.RulesError, match=r"players\[1\].goods has too little ore"):
        after(deal, trade("ore"))


def test_a_steal_takes_each_good_by_its_share():
    game, stolen = after(deal).game, Counter()
    for seed in range(800):
        match = game.start(seed)
        play(match, "gather wood", "steal")
        stolen[match.events(1)[-1].items] += 1
    assert stolen.keys() == {("wood",), ("ore",)} and 125 <= stolen["ore",] <= 195


def test_a_pick_takes_goods_too():
    match = after(deal, bc.EachPlayer(bc.Pick("goods", to="bank", count=2, sealed=True)))
    play(match, "pick wood", "pick wood", "pick clay", "pick clay")
    assert match.state.bank == {"wood": 8, "clay": 9, "ore": 1}


@pytest.mark.parametrize(
    ("goods", "target", "message"),
    [
        ({"wod": 1}, "goods", "no 'wod': did you mean wood"),
        ({"wood": -1}, "goods", "-1 is no amount of wood"),
        ({"wood": 1.5}, "goods", "1.5 is no amount"),
        ({"wood": 10}, "goods", "bank has too little wood"),
        ({"wood": 1}, "purse", "not two zones of one pool"),
    ],
)
def test_a_wrong_payment_names_its_cause(goods, target, message):
    with pytest.raises(bc.RulesError, match=message):
        after(lambda t: t.give(goods, t.state.bank, t.zone(target, 0)))


def test_the_kit_finds_goods_that_are_made_by_hand():
    def forge(t):
        t.state.players[0].purse["coin"] += 1

    with pytest.raises(CheckFailed, match="pool 'money' has 1000001"):
        check_game(after(forge).game, games=1)
