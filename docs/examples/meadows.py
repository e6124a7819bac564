"""Meadows: lay tiles to grow roads, towns and fields, and claim them with your followers."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import EndlessGrid, TileKind, TileMap, Tileset

# A rim reads clockwise: the right side, the bottom, the left and the top. A mark is a fountain.
TILES = Tileset(
    EndlessGrid(),
    {"field": "abcd", "road": "rstu", "town": "TU", "mill": "M"},
    [
        TileKind("lane", "arb bbb bra aaa", copies=9),
        TileKind("crook", "arb bra aaa aaa", copies=8),
        TileKind("double-crook", "arb bra asc csa", copies=2),
        TileKind("three-ways", "arb bsc cta aaa", copies=4),
        TileKind("four-ways", "arb bsc ctd dua", copies=2),
        TileKind("mill", "aaa aaa aaa aaa", copies=3, inside="M"),
        TileKind("mill-lane", "aaa ara aaa aaa", copies=3, inside="M"),
        TileKind("outskirts", "aaa aaa aaa TTT", copies=6),
        TileKind("bypass", "arb bbb bra TTT", copies=4),
        TileKind("east-turn", "arb bra aaa TTT", copies=3),
        TileKind("west-turn", "aaa arb bra TTT", copies=3),
        TileKind("toll", "arb bsc cta TTT", copies=2),
        TileKind("common", "aaa UUU aaa TTT", copies=3),
        TileKind("neighbours", "UUU aaa aaa TTT", copies=3),
        TileKind("high-street", "TTT aaa TTT bbb", copies=3, marks="T"),
        TileKind("quarter", "TTT aaa aaa TTT", copies=4),
        TileKind("ring-road", "TTT arb bra TTT", copies=4, marks="T"),
        TileKind("green", "TTT aaa TTT TTT", copies=3),
        TileKind("archway", "TTT arb TTT TTT", copies=2, marks="T"),
        TileKind("market", "TTT TTT TTT TTT", copies=1, marks="TT"),
    ],
)
FOLLOWERS = 7


class State(Struct):
    land: Annotated[TileMap, bc.On(TILES)]
    followers: bc.PerSeat[int]
    points: bc.PerSeat[int]
    pile: Annotated[list[int], bc.Hidden("tiles")]
    drawn: Annotated[list[int], bc.Public("tiles")] = []
    used: bc.Bookkeeping[Annotated[list[int], bc.Public("tiles")]] = []


class Lay(bc.Action):
    text = "lay {cell} turn {turn}"
    cell: Annotated[bc.Cell, bc.On(TILES)]
    turn: Annotated[bc.Side, bc.On(TILES)]


class Claim(bc.Action):
    part: Annotated[bc.TilePart, bc.On(TILES)]


class Scored(bc.Event):
    seat: bc.Seat
    terrain: str
    points: int
    text = bc.Text("{seat} scores {points} for a {terrain}")


def unclaimed_parts(land, cell):
    return [part for part in land.parts(cell) if not land.region(part).claims]


def tiles_around(land, mill):
    return len(mill.cells.neighbours(diagonal=True) & land.cells)


def is_finished(land, region):
    if region.terrain == "mill":
        return tiles_around(land, region) == 8
    return region.terrain != "field" and region.closed


def worth(land, region):
    if region.terrain == "road":
        return len(region.cells)
    if region.terrain == "town":
        return (len(region.cells) + region.marks) * (2 if region.closed else 1)
    if region.terrain == "mill":
        return tiles_around(land, region)
    return 3 * sum(town.terrain == "town" and town.closed for town in land.bordering(region))


def prizes(state, region):
    """Whoever has the most followers on a region gets all that it is worth."""
    followers = [region.claims.count(seat) for seat in range(len(state.points))]
    return bc.majority(followers, [worth(state.land, region)], ties="full")


def drawn_tile(t):
    return t.game.tiles[t.state.drawn[0]]


def ways_to_lay(t):
    return t.state.land.fits(drawn_tile(t))


def draw_a_tile(t):
    """A tile that fits nowhere is put aside."""
    state = t.state
    while t.draw(state.pile, state.drawn) and not ways_to_lay(t):
        t.move_all(state.drawn, state.used)


def score_what_is_finished(t):
    state = t.state
    for region in state.land.claimed():
        if is_finished(state.land, region):
            for seat, points in enumerate(prizes(state, region)):
                state.followers[seat] += region.claims.count(seat)
                if points:
                    state.points[seat] += points
                    t.emit(Scored(seat, region.terrain, points))
            state.land = state.land.release(region)


async def take_a_turn(t, seat):
    state = t.state
    draw_a_tile(t)
    if not state.drawn:
        return
    lay = await t.ask(seat, [Lay(*way) for way in ways_to_lay(t)], text="Lay the tile")
    state.land = state.land.put(lay.cell, drawn_tile(t), lay.turn)
    t.move_all(state.drawn, state.used)

    if state.followers[seat] and unclaimed_parts(state.land, lay.cell):
        claim = await t.ask(
            seat,
            Claim.each(unclaimed_parts(state.land, lay.cell)),
            bc.PASS,
            text="Place a follower",
        )
        if isinstance(claim, Claim):
            state.land = state.land.claim(claim.part, seat)
            state.followers[seat] -= 1
    score_what_is_finished(t)


class Meadows(bc.Game):
    name = "meadows"
    player_counts = (2, 3, 4, 5)
    tiles = bc.Kinds("tiles", TILES)

    def setup(self, rng):
        first, *pile = rng.shuffled(self.tiles)
        land = TILES.empty.put((0, 0), self.tiles[first])
        return State(land, [FOLLOWERS] * self.players, [0] * self.players, pile, used=[first])

    def flow(self):
        return bc.Turns(take_a_turn, until=lambda t: not t.state.pile)

    def score(self, state, seat):
        """Regions that still have followers at the end score as they stand."""
        lines = {"finished": state.points[seat], "road": 0, "town": 0, "mill": 0, "field": 0}
        for region in state.land.claimed():
            if seat in region.claims:
                lines[region.terrain] += prizes(state, region)[seat]
        return lines
