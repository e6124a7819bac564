"""What can never be true of a state. Saves and the conformance kit check it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from boardcore.grid import Polyomino

from .state import Player, State

if TYPE_CHECKING:
    from .game import IsleOfCats


def impossibilities(game: "IsleOfCats", state: State) -> Iterator[str]:
    if sorted(state.order) != list(range(game.players)):
        yield "the island order must name each seat once"
    if len({player.boat for player in state.players} & game.boats.keys()) != game.players:
        yield "each player needs a different boat from the box"
        return
    for zone, types in (
        ("bag", {"cat", "rare"}),
        ("left", {"cat"}),
        ("right", {"cat"}),
        ("oshax", {"oshax"}),
        ("rares", {"rare"}),
        ("commons", {"common"}),
    ):
        if not {game.tiles[tile].type for tile in getattr(state, zone)} <= types:
            yield f"{zone} holds the wrong type of tile"
    if len(state.held) > 1:
        yield "only one tile is held at a time"
    if any(game.cards[card].type != "public lesson" for card in state.public_lessons):
        yield "public_lessons holds another type of card"
    if not state.named_colours.keys() <= set(state.public_lessons):
        yield "a colour is named for a lesson that is not on the table"
    if state.sister and not set(state.sister.lessons) <= game.sister_lessons.keys():
        yield "the sister has an unknown lesson"
    for seat, player in enumerate(state.players):
        yield from (f"seat {seat}: {problem}" for problem in _aboard(game, player))


def _aboard(game: "IsleOfCats", player: Player) -> Iterator[str]:
    if player.fish < 0 or not 0 <= player.baskets_used <= player.baskets:
        yield "fish or baskets are overspent"
    if [placed.tile for placed in player.placed] != player.tiles:
        yield "the placed tiles are not the boat's tiles"
        return
    grid = game.boats[player.boat].grid
    covered = grid.empty
    for placed in player.placed:
        tile, cells = game.tiles[placed.tile], grid.cells(placed.cells)
        if tuple(cells) != placed.cells or Polyomino(cells) != tile.shape or cells & covered:
            yield f"{tile.name} is out of shape, or overlaps another tile"
        if (placed.colour is None) if tile.type == "oshax" else (placed.colour != tile.colour):
            yield f"{tile.name} has the wrong colour"
        covered |= cells
    if covered != player.covered:
        yield "the covered cells are not those of the tiles"
