"""Placing a tile on a boat, and the treasure map bonus."""

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet, fitting

from ..actions import Place, Take
from ..components import Colour, Tile
from ..state import Game, Placed, Table


def room_on(covered: CellSet, apart: bool) -> tuple[CellSet, CellSet | None]:
    """The cells that a tile may cover, and those of which it must cover one (None: any)."""
    if apart or not covered:
        return ~covered, None
    return ~covered, covered.neighbours()


def that_fit(t: Table, seat: int, zone: list[int]) -> list[str]:
    """The names of a zone's tiles that have a legal place; no other can be taken."""
    player = t.state.players[seat]
    free, touching = room_on(player.covered, player.may_place_apart)
    return fitting(t.game.shapes, free, touching, among=t.labels(zone))


def may_interrupt(t: Table, seat: int) -> bool:
    """Whether, for all that others know, the seat could play an anytime card at any question."""
    return t.game.at_any_question and bool(t.state.players[seat].hand)


def held_tile(t: Table) -> Tile:
    return t.game.tiles[t.state.held[-1]]


class PlaceTile(bc.Decision):
    """An anytime card may take the held tile's last place. Then the only answer is `done`."""

    colour: Colour | None
    help = Text(
        "It must share a side with a tile aboard, unless it is the first. Cover rats, fill "
        "rooms, and put cats of one colour together."
    )
    actions = (Place, bc.Done)

    def prompt(self, game: Game) -> str:
        if game.at_any_question:
            return Text("Place the tile on your boat, or lose it if it fits nowhere")
        return Text("Place the tile on your boat")

    def options(self, t: Table, seat: int) -> bc.Offer:
        player = t.state.players[seat]
        spots = held_tile(t).shape.placements(*room_on(player.covered, player.may_place_apart))
        return Place.each(spots) or [bc.DONE]

    def why_not(self, t: Table, seat: int, action: Place | bc.Done) -> str:
        if not isinstance(action, Place):
            return Text("a tile that fits must be placed")
        shape, covered = held_tile(t).shape, t.state.players[seat].covered
        spot = action.x, action.y, action.orientation
        if action.orientation >= len(shape.orientations):
            return Text("this tile's turns run from 0 to {n}", n=len(shape.orientations) - 1)
        if not shape.allows(covered.grid.all, *spot):
            return Text("the tile must lie wholly on the boat")
        if not shape.allows(~covered, *spot):
            return Text("the tile would overlap another")
        return Text("the tile must share a side with one already on the boat")


async def place(t: Table, seat: bc.Seat, colour: Colour | None) -> None:
    """Place the held tile. A cat that covers the map of its own colour earns a treasure."""
    spot = await t.ask(seat, PlaceTile(colour))
    player, tile = t.state.players[seat], t.state.held[-1]
    if isinstance(spot, bc.Done):
        t.move(tile, t.state.held, t.state.gone)
        return
    plan = t.game.boats[player.boat]
    cells = t.game.tiles[tile].shape.at(plan.grid, spot.x, spot.y, spot.orientation)
    t.move(tile, t.state.held, player.tiles)
    player.placed += (Placed(tile, colour, tuple(cells)),)
    player.covered |= cells
    player.may_place_apart = False
    if colour and cells & plan.maps[colour]:
        await t.ask(seat, MapBonus)


async def take(
    t: Table, seat: bc.Seat, name: str, zone: list[int], colour: Colour | None = None
) -> None:
    """Take a tile, and place it at once. An Oshax needs a colour."""
    t.move(t.find(zone, name), zone, t.state.held)
    await place(t, seat, colour or held_tile(t).colour)


class OptionalTreasure(bc.Decision):
    """Take and place one of some treasures, or decline. Skipped when none can fit."""

    help = Text("You may decline it. If you take one, you place it at once.")
    actions = (Take, bc.Pass)

    def treasures(self, t: Table, seat: int) -> list[str]:
        return that_fit(t, seat, t.state.commons)

    def asks(self, t: Table, seat: int) -> bool:
        return may_interrupt(t, seat) or bool(self.treasures(t, seat))

    def options(self, t: Table, seat: int) -> bc.Offer:
        return Take.each(self.treasures(t, seat)), bc.PASS

    async def apply(self, t: Table, seat: bc.Seat, action: Take) -> None:
        await take(t, seat, action.treasure, supply_of(t, action.treasure))


class MapBonus(OptionalTreasure):
    """The family game allows a rare treasure too."""

    text = Text("Your cat found a treasure map: take a treasure?")
    help = Text(
        "A cat on the map of its own colour brings a free treasure, which you place at once."
    )

    def treasures(self, t: Table, seat: int) -> list[str]:
        rares = that_fit(t, seat, t.state.rares) if t.game.mode == "family" else []
        return that_fit(t, seat, t.state.commons) + rares


def supply_of(t: Table, treasure: str) -> list[int]:
    return t.state.rares if t.game.tile_kinds.named(treasure).type == "rare" else t.state.commons
