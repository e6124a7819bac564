"""Small games on boards that have no edge."""

from pathlib import Path
from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellMap, EndlessGrid, EndlessSet, TileKind, TileMap, Tileset

MEADOWS = Path(__file__).parents[2] / "docs/examples/meadows.py"
FAR = (10**12, -70_000)


def drifting(kind="square", starts=((0, 0), FAR), turns=12, leap=1):
    """Each herd creeps along, and leaves cairns. It opens with a sealed choice of a camp."""
    plain = EndlessGrid(kind, window=9)
    Where = Annotated[bc.Cell, bc.On(plain)]

    class State(Struct):
        herds: bc.PerSeat[EndlessSet]
        cairns: CellMap[int]
        camps: bc.PerSeat[Where | None]

    class Camp(bc.Action):
        cell: Where

    class Move(bc.Action):
        text = "move {start} to {end}"
        start: Where
        end: Where

    class Pitch(bc.Sealed):
        actions = (Camp,)

        def options(self, t, seat):
            return Camp.each(t.state.herds[seat].neighbours())

        def apply(self, t, seat, action):
            t.state.camps[seat] = action.cell

    class Roam(bc.Decision):
        actions = (Move,)

        def options(self, t, seat):
            herd = t.state.herds[seat]
            return Move.each(herd, herd.spread(leap) - herd.union(*t.state.herds))

        def apply(self, t, seat, action):
            t.state.herds[seat] ^= plain.cells([action.start, action.end])
            t.state.cairns = CellMap(plain).put(action.start, seat + 1)

    class Drift(bc.Game):
        name = f"drift_{kind}"
        player_counts = (2,)

        def setup(self, rng):
            herds = [plain.cells([(x, y), (x + 1, y)]) for x, y in starts]
            return State(herds, CellMap(plain), [None, None])

        def flow(self):
            return [bc.Together(Pitch), bc.Repeat(turns // 2, "round", bc.EachPlayer(Roam))]

        def score(self, state, seat):
            return {"east": state.herds[seat][-1][0] - starts[seat][0]}

        def planes(self, view):
            return {"grazed": view.state.herds[0].neighbours()}

    return bc.load(Drift)


def plots(grid, picture=None):
    """Each seat lays hexes on a board of its own, and is asked about each of its regions."""
    tileset = Tileset(
        grid,
        {"wood": "wv", "lake": "l", "hut": "H"},
        [
            TileKind("shore", "w w w l l l", marks="w"),
            TileKind("strait", "w l l v l l", inside="H"),
            TileKind("bay", "w w w w l ."),
        ],
        matching=False,
    )

    class State(Struct):
        lands: bc.PerSeat[Annotated[TileMap, bc.On(tileset, shared=False)]]

    class Lay(bc.Action):
        cell: Annotated[bc.Cell, bc.On(tileset)]
        turn: Annotated[bc.Side, bc.On(tileset)]

    class Claim(bc.Action):
        part: Annotated[bc.TilePart, bc.On(tileset)]

    async def take_a_turn(t, seat):
        before, tile = t.state.lands[seat], list(tileset)[len(t.state.lands[seat]) % 3]
        lay = await t.ask(seat, [Lay(*way) for way in before.fits(tile)])
        t.state.lands[seat] = before.put(lay.cell, tile, lay.turn)
        for region in t.state.lands[seat].regions("lake")[:2]:
            claim = await t.ask(seat, Claim.each(region.parts), bc.PASS)
            if claim != bc.PASS:
                t.state.lands[seat] = t.state.lands[seat].claim(claim.part, seat)

    class Plots(bc.Game):
        name = "plots"
        player_counts = (2,)
        tiles = tileset

        def setup(self, rng):
            return State([tileset.empty.put((0, 0), "shore")] * 2)

        def flow(self):
            return bc.Repeat(4, "round", bc.EachPlayer(take_a_turn))

        def score(self, state, seat):
            return {"claimed": sum(len(region.cells) for region in state.lands[seat].claimed())}

        def picture(self, view):
            return picture

    return bc.load(Plots)


def positions(game, seed=0):
    """One random match before each of its moves, with the seat to act."""
    match, rng = game.start(seed), bc.Rng(seed)
    while not match.over:
        seat = match.to_act[0]
        yield match, seat
        match.play(seat, rng.choice(match.actions(seat)))
