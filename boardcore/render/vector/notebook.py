"""How grids, graphs, their sets and shapes draw themselves: labelled as a program names them."""

from boardcore.grid import EdgeSet, EndlessSet, Graph, HexGrid, PlaceSet, Polyhex, Polyomino
from boardcore.grid._cells import AnyGrid, AnySet
from boardcore.render.colours import pale
from boardcore.render.model import Board, Ground, Region, Tile, alone
from boardcore.render.vector.board import board
from boardcore.render.vector.network import network
from boardcore.render.vector.parts import on_paper

ROOM = 2000  # a notebook shrinks an image that is too wide
MEMBER = "in the set"


def sketch(thing: object) -> str:
    shown = _as_board(thing)
    draw = network if isinstance(shown.grid, Graph) else board
    return on_paper([(0, 0, draw(shown, ROOM, labelled=True))], type(thing).__name__)


def _as_board(thing: object) -> Board:
    match thing:
        case AnyGrid() | Graph():
            return Board(thing)
        case AnySet() | EndlessSet():
            return Board(thing.grid, [Ground(MEMBER, thing, "blue")])
        case PlaceSet() | EdgeSet():
            return Board(thing.graph, [Region(MEMBER, thing, "blue")])
    assert isinstance(thing, Polyomino | Polyhex)
    cells = HexGrid(thing.cells).all if isinstance(thing, Polyhex) else thing.cells
    return alone(Tile("shape", cells, pale("blue")))
