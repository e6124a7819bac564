from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.testing import check_game, play


class Player(Struct):
    works: Annotated[list[str], bc.Public("works")]
    coins: int = 1


class State(Struct):
    players: bc.PerSeat[Player]


def gain(t, seat):
    t.state.players[seat].coins += t.given("amount")


def double(t, seat):
    t.state.players[seat].coins *= 2


def dawn(t, seat):
    t.trigger("dawn", seat, amount=3)


class Works(bc.Game):
    name = "works"
    player_counts = (2,)
    triggers = [
        bc.When("dawn", "mill", gain, zone="works", any_order=True),
        bc.When("dawn", "bank", double, zone="works", any_order=True),
        bc.When("dawn", "well", gain, zone="works"),
    ]

    def setup(self, rng):
        return State([Player(["mill", "bank", "mill", "well"]), Player(["mill", "mill"])])

    def flow(self):
        return bc.EachPlayer(dawn)

    def score(self, state, seat):
        return {"coins": state.players[seat].coins}


def test_a_seat_chooses_the_order_of_its_effects():
    game = bc.load(Works)
    match = game.start(0)
    assert match.state.players[0].coins == 4
    assert list(map(str, match.actions(0))) == ["resolve mill on dawn", "resolve bank on dawn"]
    early = match.clone()
    play(early, "resolve bank on dawn")
    play(match, "resolve mill on dawn")
    match = bc.from_json(match.resample(1, 0).to_json(), game=game)
    play(match, "resolve mill on dawn")
    assert (early.result.scores, match.result.scores) == ((14, 7), (20, 7))
    check_game(game, games=3)
