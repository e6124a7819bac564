"""Setting the table: an empty map, two awards, and the decks."""

import boardcore as bc

from ..components import SPECIES
from ..state import Game, Player, State


def setup(game: Game, rng: bc.Rng) -> State:
    nowhere = game.map.grid.empty
    first_award, second_award = rng.sample(game.awards, 2)
    return State(
        players=[Player(coins=game.options.income[0]) for _ in range(game.players)],
        order=bc.TurnOrder.clockwise(game.players),
        animals=[nowhere] * len(SPECIES),
        occupied=nowhere,
        awards=(first_award, second_award),
        deck=rng.shuffled(game.scene_kinds),
        migrations=rng.shuffled(range(len(game.migrations))),
        specialists=rng.shuffled(game.specialist_kinds),
    )
