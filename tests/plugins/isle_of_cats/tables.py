"""Helpers that arrange Isle of Cats positions."""

from functools import cache

from msgspec.structs import asdict

import boardcore as bc
from boardcore.testing import Position
from boardcore_isle_of_cats.rules.placing import PlaceTile
from boardcore_isle_of_cats.state import Placed

RESCUING = "rescue cats/until-all-pass"


@cache
def isle(players=2, anytime_windows="phases", **options):
    """With the fewest windows, unless a test asks for more: test_always.py covers those."""
    return bc.load("isle_of_cats", players, anytime_windows=anytime_windows, **options)


def arrange(players=2, *, fish=20, seed=0, **options):
    """A position in which the seats have the blue, green, red and purple boats, in that order."""
    position = Position(isle(players, **options), seed)
    for player, boat in zip(position.state.players, position.game.boats, strict=False):
        player.boat, player.fish = boat, fish
    return position


def aboard(position, seat, name, x, y, orientation=0, colour=None):
    player = position.state.players[seat]
    [number] = position.put(player.tiles, name)
    tile = position.game.tiles[number]
    cells = tile.shape.at(player.covered.grid, x, y, orientation)
    player.placed += (Placed(number, colour or tile.colour, tuple(cells)),)
    player.covered |= cells


def hand(position, seat, *cards):
    position.put(position.state.players[seat].hand, *cards)


def fields(position, left=("blue-I", "red-P"), right=("green-I", "orange-X")):
    position.put(position.state.left, *left)
    position.put(position.state.right, *right)


def nearly_full(position, seat):
    """Leave a boat only a hole of two cells, (20, 4) and (21, 4), to place a tile in."""
    # Real tiles could do it, but only after a long search, so the validator is set aside.
    player = position.state.players[seat]
    player.covered = ~player.covered.grid.cells([(20, 4), (21, 4)])
    position.game = type("Unchecked", (type(position.game),), {"validate": lambda *_: ()})(
        position.game.players, **asdict(position.game.options)
    )


def options(match, seat=None):
    return [str(action) for action in match.actions(match.to_act[0] if seat is None else seat)]


def names(match, zone):
    return [match.game.tiles[tile].name for tile in zone]


def asking(match):
    return match.question.__struct_config__.tag, match.to_act


def place_anywhere(match):
    seat = match.to_act[0]
    assert isinstance(match.question, PlaceTile)
    match.play(seat, match.actions(seat)[0])


def run_until(match, stop, limit=2000):
    """Pass or finish wherever that is allowed, until `stop()` holds."""
    for _ in range(limit):
        if stop():
            return
        seat = match.to_act[0]
        match.play(seat, _may_decline(match, seat) or match.actions(seat)[0])
    raise AssertionError("it never stopped")


def _may_decline(match, seat):
    return next((a for a in (bc.PASS, bc.DONE) if a in match.actions(seat)), None)
