"""Small games with no picture of their own, one for each kind of board."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import CellMap, EdgeSet, Graph, HexGrid, Lattice, PlaceSet, Polyhex, Polyomino

LANDS = ("forest", "water", "sand")
ROADS = Graph(
    [
        ("Ash", "Bay", 2),
        ("Bay", "Ash", 3),
        ("Bay", "Cove", 4),
        ("Ash", "Dale", 1),
        ("Dale", "Cove", 5),
        ("Cove", "Elm", 2),
    ],
    positions={"Ash": (0, 0), "Bay": (2, 0), "Cove": (2, 2), "Dale": (0, 2), "Elm": (4, 1)},
)
ON_BOARD = bc.On(lambda game: game.board)


class Small(bc.Game):
    player_counts = (2,)
    rounds = 4

    def score(self, state, seat):
        return {"nothing": 0}


def turns(decision):
    return lambda game: bc.Repeat(game.rounds, "round", bc.EachPlayer(decision))


def fitting(grid, *, shared=True):
    """Seats place a hooked shape, on one board or on a board each."""
    hook = [(0, 0), (1, 0), (2, 0), (2, 1)]
    shape = Polyomino(hook) if grid.kind == "square" else Polyhex(hook)

    class State(Struct):
        tiles: Annotated[list[type(grid.empty)], bc.On(grid, shared=shared)]

    class Fit(bc.Action):
        spot: Annotated[bc.Spot, ON_BOARD]

    class FitOne(bc.Decision):
        actions = (Fit,)

        def options(self, t, seat):
            tiles = t.state.tiles
            used = tiles[0] | tiles[1] if shared else tiles[seat]
            return Fit.each(shape.placements(~used, used.neighbours() or grid.cell(0, 0)))

        def apply(self, t, seat, action):
            t.state.tiles[seat] |= shape.at(grid, *action.spot)

    class Fitting(Small):
        name, board, flow, rounds = "fitting", grid, turns(FitOne), 2

        def setup(self, rng):
            return State([grid.empty] * 2)

    return Fitting(2)


class Laid(Struct, frozen=True):
    sides: tuple[str, ...]
    owner: bc.Seat


def laying(grid, *, face_up=True):
    """Seats lay the top tile of a stack, which is half one land and half the next."""
    count = len(grid.sides)

    class State(Struct):
        land: CellMap[Laid]
        stack: Annotated[list[int], bc.Public("tiles") if face_up else bc.Hidden("tiles")]
        used: Annotated[list[int], bc.Public("tiles")] = []

    class Lay(bc.Action):
        cell: Annotated[bc.Cell, ON_BOARD]
        turn: Annotated[bc.Side, ON_BOARD]

    class LayOne(bc.Decision):
        actions = (Lay,)

        def options(self, t, seat):
            return [Lay(cell, turn) for cell in t.state.land.frontier() for turn in grid.sides]

        def apply(self, t, seat, action):
            tile = t.state.stack[-1]
            t.move(tile, t.state.stack, t.state.used)
            sides = [LANDS[(tile + (n - action.turn) % count * 2 // count) % 3] for n in grid.sides]
            t.state.land = t.state.land.put(action.cell, Laid(tuple(sides), seat))

    class Laying(Small):
        name, board, flow = "laying", grid, turns(LayOne)

        def setup(self, rng):
            return State(CellMap(grid), rng.shuffled(range(30)))

    return Laying(2)


def building(graph=ROADS):
    """Seats settle a place, and then claim an edge and say how they pay."""

    class Player(Struct):
        towns: Annotated[PlaceSet, ON_BOARD]
        roads: Annotated[EdgeSet, ON_BOARD]

    class State(Struct):
        players: list[Player]
        robber: Annotated[bc.Place, ON_BOARD]

    class Settle(bc.Action):
        place: Annotated[bc.Place, ON_BOARD]

    class Claim(bc.Action):
        edge: Annotated[bc.Edge, ON_BOARD]
        pay: Annotated[str, bc.Among(("coal", "gold"))]

    class Build(bc.Decision):
        actions = (Settle, Claim)

        def options(self, t, seat):
            a, b = t.state.players
            yield Settle.each(~(a.towns | b.towns))
            for edge in ~(a.roads | b.roads):
                yield Claim.each([edge], ["coal", "gold"][: 1 + (edge % 2 == 0)])

        def apply(self, t, seat, action):
            if isinstance(action, Settle):
                t.state.players[seat].towns |= [action.place]
            else:
                t.state.players[seat].roads |= [action.edge]

    class Building(Small):
        name, board, flow, rounds = "building", graph, turns(Build), 3

        def setup(self, rng):
            players = [Player(graph.places(), graph.edges()) for _ in range(2)]
            return State(players, graph.all_places[0])

    return Building(2)


ISLAND = Lattice(HexGrid.hexagon(1))
