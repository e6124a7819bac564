"""A bot for The Isle of Cats, with the types that an editor sees. `make lint` checks them.

boardcore simulate isle_of_cats --bots docs/examples/programs/typed_bot.py:RatCatcher,random
"""

from typing import assert_type

import boardcore as bc
from boardcore.bots import Turn
from boardcore_isle_of_cats import IsleOfCats
from boardcore_isle_of_cats.actions import Place, Rescue
from boardcore_isle_of_cats.state import State


class RatCatcher:
    """Rescues a cat whenever it can, and lays each tile over as many rats as it can."""

    def choose(self, turn: Turn) -> bc.Action:
        game = turn.game
        assert isinstance(game, IsleOfCats)
        view: bc.View[State] = turn.view
        boat = game.boats[view.state.players[turn.seat].boat]

        def rats_under(place: Place) -> int:
            shape = game.tiles[view.state.held[0]].shape
            return len(shape.at(boat.grid, place.x, place.y, place.orientation) & boat.rats)

        if places := [action for action in turn.actions if isinstance(action, Place)]:
            return max(places, key=rats_under)
        rescues = [action for action in turn.actions if isinstance(action, Rescue)]
        return turn.rng.choice(rescues or turn.actions)


if __name__ == "__main__":
    match = bc.load(IsleOfCats, players=2).start(seed=7)
    assert_type(match, bc.Match[State])
    assert_type(match.view(0).state.players[0].fish, int)
    assert_type(match.actions(0)[0], bc.Action)
    assert_type(match.resample(0).result, bc.Result | None)
