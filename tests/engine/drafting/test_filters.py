"""Filters on items are kept as bit masks, which must never outlive what they stand for."""

import gc
import weakref
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc


class Ware(Struct, frozen=True):
    name: str
    cost: int


WARES = bc.Kinds("wares", [Ware("jug", 1), Ware("rug", 2), Ware("loom", 3), Ware("unused", 1)])
UP_TO = {coins: WARES.where(lambda ware, coins=coins: ware.cost <= coins) for coins in range(9)}


class State(Struct, weakref=True):
    stall: Annotated[list[int], bc.Public("wares")]
    bag: Annotated[list[int], bc.Hidden("wares", seen_by=0)] = []
    window: Annotated[int | None, bc.Public("wares")] = None
    coins: int = 1


class Work(bc.Action):
    pass


class Earn(bc.Decision):
    actions = (Work,)

    def options(self, t, seat):
        return [Work()] if t.state.coins < 3 else []

    def apply(self, t, seat, action):
        t.state.coins += 1


async def shop(t, seat):
    await t.pick(seat, "stall", to="bag", where=UP_TO[t.state.coins], action="buy")


class Shop(bc.Game):
    name, player_counts = "shop", (1,)
    wares = WARES
    free_everywhere = (Earn,)

    def setup(self, rng):
        return State([0, 1, 2])

    def flow(self):
        return bc.EachPlayer(shop, shop)

    def score(self, state, seat):
        return {"wares": len(state.bag)}


def offered(match):
    return [str(action) for action in match.actions(0)]


def test_a_pick_follows_a_free_action_that_changes_its_filter():
    match = bc.load(Shop).start(0)
    assert offered(match) == ["buy jug", "work"]
    match.play(0, Work())
    assert offered(match) == ["buy jug", "buy rug", "work"]


def test_sets_made_afresh_are_not_taken_for_earlier_ones():
    """A freed set's address is soon used again, and more are made than are kept."""
    told = []

    def tell(t):
        t.move(1, t.state.stall, t.state.bag)
        told.extend(t.disclose(t.state.bag, frozenset([n % 3])) for n in range(900))

    class Telling(Shop):
        def flow(self):
            return [tell, bc.EachPlayer(shop)]

    bc.load(Telling).start(0)
    assert told[-900:] == [False, True, False] * 300


def test_a_huge_number_is_no_item():
    class Huge(Shop):
        def flow(self):
            return [lambda t: t.rule_out(t.state.bag, [10**30]), bc.EachPlayer(shop)]

    with pytest.raises(bc.RulesError, match="an item that setup"):
        bc.load(Huge).start(0)


def test_a_match_is_freed_without_the_collector():
    """A search drops thousands of them a second."""

    class Dressing(Shop):
        def flow(self):
            return [lambda t: t.move(2, t.state.stall, t.zone("window")), bc.EachPlayer(shop)]

    game = bc.load(Dressing)
    gc.disable()
    try:
        match = game.start(0)
        assert offered(match) == ["buy jug", "work"]
        state = weakref.ref(match.state)
        del match
        assert state() is None
    finally:
        gc.enable()
