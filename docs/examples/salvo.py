"""Salvo: moor a fleet in secret, then take turns to fire at the rival's waters.

Each shot is called as a hit or a miss, and a ship that sinks is shown to everyone. The first
player to sink a whole fleet wins.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

import boardcore as bc
from boardcore.grid import CellMap, CellSet, Grid, Polyomino, tilings

SHIPS = {
    "galleon": Polyomino.parse("#####"),
    "frigate": Polyomino.parse("####"),
    "brig": Polyomino.parse("###"),
    "ketch": Polyomino.parse("###"),
    "yawl": Polyomino.parse("##"),
}
Ship = Annotated[str, bc.Among(SHIPS)]
OWN_WATERS = bc.On(lambda game: game.sea, shared=False, whose=bc.OWNER)
RIVAL_WATERS = bc.On(lambda game: game.sea, whose=bc.OTHERS)


def deal_fleet(game, view, owner, rng):
    """For a sample: any fleet that fits the shots so far, each as likely as another."""
    seen = view.state.players[owner]
    # A ship that is still afloat has a cell that has not been hit.
    berths = [SHIPS[ship].placements(game.sea.all, touching=~seen.hits) for ship in seen.afloat]
    hulls = tilings(seen.hits, berths, optional=~(seen.misses | seen.wrecks)).random(rng)
    moored = zip(seen.afloat, hulls, strict=True)
    return CellMap.from_pairs(game.sea, {at: ship for ship, hull in moored for at in hull.cells})


class Options(bc.Options):
    size: Annotated[int, Meta(ge=6, le=16, description="Cells along each side of a sea")] = 10


class Player(Struct):
    """One player's waters. A ship that sinks leaves `fleet` and `hits`, and joins `wrecks`."""

    fleet: Annotated[CellMap[Ship], OWN_WATERS, bc.Hidden(deal=deal_fleet, seen_by=bc.OWNER)]
    hits: CellSet
    misses: CellSet
    wrecks: CellSet
    afloat: list[Ship] = []


class State(Struct):
    players: bc.PerSeat[Player]


class Moor(bc.Action):
    text = "moor at {spot}"
    spot: Annotated[bc.Spot, OWN_WATERS]


class Fire(bc.Action):
    text = "fire at {cell}"
    cell: Annotated[bc.Cell, RIVAL_WATERS]


class Splash(bc.Event):
    reveals = True
    result: Literal["miss", "hit"]

    def __str__(self):
        return f"A {self.result}"


class Sunk(bc.Event):
    reveals = True
    seat: bc.Seat
    ship: Ship
    hull: CellSet
    text = bc.Text("{seat}'s {ship} sinks")


class MoorAShip(bc.Sealed):
    text = "Moor your {ship}"
    actions = (Moor,)
    ship: Ship

    def options(self, t, seat):
        free = ~t.state.players[seat].fleet.cells
        return Moor.each(SHIPS[self.ship].placements(free))

    def apply(self, t, seat, action):
        player = t.state.players[seat]
        for cell in SHIPS[self.ship].at(t.game.sea, *action.spot):
            player.fleet = player.fleet.put(cell, self.ship)
        player.afloat.append(self.ship)


async def moor_the_fleets(t):
    for ship in t.game.ships:
        await t.ask_all(t.seats, MoorAShip(ship))


class FireAShot(bc.Decision):
    actions = (Fire,)

    def options(self, t, seat):
        rival = t.state.players[1 - seat]
        return Fire.each(~(rival.hits | rival.misses | rival.wrecks))

    def why_not(self, t, seat, action):
        return "you have fired there already"

    def apply(self, t, seat, action):
        rival, shot = t.state.players[1 - seat], t.game.sea.cell(*action.cell)
        ship = rival.fleet.get(action.cell)
        if ship is None:
            rival.misses |= shot
            t.emit(Splash("miss"))
            return
        rival.hits |= shot
        t.emit(Splash("hit"))
        if rival.fleet.where(ship) <= rival.hits:
            sink(t, 1 - seat, ship)


def sink(t, seat, ship):
    player = t.state.players[seat]
    hull = player.fleet.where(ship)
    for cell in hull:
        player.fleet = player.fleet.remove(cell)
    player.hits -= hull
    player.wrecks |= hull
    player.afloat.remove(ship)
    t.emit(Sunk(seat, ship, hull))


def a_fleet_is_sunk(t):
    return any(not player.afloat for player in t.state.players)


class Salvo(bc.Game):
    name = "salvo"
    player_counts = (2,)
    options = Options()
    ships = tuple(SHIPS)

    def prepare(self):
        self.sea = Grid(self.options.size, self.options.size)

    def setup(self, rng):
        none = self.sea.empty
        return State([Player(CellMap(self.sea), none, none, none) for _ in range(self.players)])

    def flow(self):
        return [moor_the_fleets, bc.Turns(FireAShot, until=a_fleet_is_sunk)]

    def score(self, state, seat):
        rival = state.players[1 - seat]
        return {"hits": len(rival.hits | rival.wrecks)}
