"""A market whose row is a dict of slots."""

from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.engine.inspection import table_of
from boardcore.testing import check_game, play

Open = Annotated[list[int], bc.Public("cards")]
ROW = bc.Market("row", deck="deck", discards="discards")
EMPTY = dict.fromkeys(range(3))


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []


class State(Struct):
    players: list[Player]
    row: dict[int, Annotated[int | None, bc.Public("cards")]]
    deck: Annotated[list[int], bc.Hidden("cards")]
    discards: Open = []
    aside: Open = []


class Buy(bc.Action):
    slot: Annotated[int, bc.Among(range(3))]


class BuyOne(bc.Decision):
    actions = (Buy,)

    def options(self, t, seat):
        return Buy.each([slot for slot, card in t.state.row.items() if card is not None])

    def apply(self, t, seat, action):
        ROW.take(t, action.slot, t.state.players[seat].hand)
        ROW.refill(t, 3)


class Shop(bc.Game):
    name = "shop"
    player_counts = (2, 3)

    def setup(self, rng):
        return State([Player() for _ in range(self.players)], dict(EMPTY), [4, 3, 2, 1, 0])

    def flow(self):
        sold_out = bc.Turns(BuyOne, until=lambda t: t.state.row == EMPTY)
        return [lambda t: ROW.refill(t, 3), sold_out]

    def score(self, state, seat):
        return {"cards": sum(state.players[seat].hand)}


@pytest.mark.parametrize("players", [2, 3])
def test_an_item_is_replaced_in_its_place_until_the_deck_runs_out(players):
    match = bc.load(Shop, players=players).start(seed=0)
    for slot, row in (1, [0, 3, 2]), (0, [4, 3, 2]), (1, [4, None, 2]), (0, [None, None, 2]):
        play(match, f"buy {slot}")
        match = bc.from_json(match.to_json(), game=match.game)
        assert match.view(None).state.row == dict(enumerate(row))
    assert match.state.players[1].hand[0] == 0


def test_it_passes_the_kit():
    check_game(type("Here", (Shop,), {}), games=2)


def test_refresh_and_divert():
    t = table_of(bc.load(Shop).start(seed=0))
    assert ROW.take(t, 0, t.state.aside) == 0
    ROW.refill(t, 3, divert=lambda t, card: t.state.aside if card == 3 else None)
    assert (t.state.row, t.state.aside) == ({0: 4, 1: 1, 2: 2}, [0, 3])
    ROW.refresh(t, 2)
    assert t.state.row[2] is None
    assert sorted([t.state.row[0], t.state.row[1], *t.state.deck]) == [1, 2, 4]
    for slot in 2, 3, -1:
        with pytest.raises(bc.RulesError, match=f"nothing in slot {slot}"):
            ROW.take(t, slot, t.state.aside)
    with pytest.raises(bc.RulesError, match="has 3 slots, not 4"):
        ROW.refill(t, 4)
    with pytest.raises(bc.RulesError, match="has no slots"):
        bc.Market("aside", deck="deck").take(t, 0, t.state.discards)


class Listed(State):
    row: list[Annotated[int | None, bc.Public("cards")]]


def test_slots_that_would_pass_for_seats_are_refused():
    class Mistaken(Shop):
        def setup(self, rng):
            return Listed([Player(), Player()], [None, None], [0, 1, 2])

    with pytest.raises(bc.RulesError, match="make the market's slots a dict"):
        bc.load(Mistaken).start(seed=0)
