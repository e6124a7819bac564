"""What can never be true of a state. Saves and the conformance kit check it."""

from collections.abc import Iterator

from ..components import OF_EACH_SPECIES, SPECIES
from ..state import Game, State


def validate(game: Game, state: State) -> Iterator[str]:
    occupied = game.map.grid.empty
    for cells in state.animals:
        if len(cells) > OF_EACH_SPECIES or cells & occupied:
            yield "a species has too many animals, or two animals share a cell"
        occupied |= cells
    if len(state.animals) != len(SPECIES) or occupied != state.occupied:
        yield "the occupied cells are not those of the animals"
    if sorted(state.order) != list(range(game.players)):
        yield "the turn order must name each seat once"
    if not set(state.awards) <= set(game.awards):
        yield "an award is not in the box"
    markers = [player.space for player in state.players if player.space is not None]
    for number in markers:
        if number not in game.spot_of:
            yield "a marker is on a locked or missing space"
        elif game.spaces[number].closed and markers.count(number) > 1:
            yield "a closed space holds two markers"
    for player in state.players:
        if min(player.coins, player.food, player.sfx) < 0 or len(player.specialist) > 1:
            yield "a player has overspent, or has two specialists"
