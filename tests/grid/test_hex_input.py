import contextlib
from functools import reduce
from itertools import count, product, repeat

import msgspec
import pytest

from boardcore import GridError
from boardcore.grid import (
    CellMap,
    CentredGrid,
    CentredSet,
    Grid,
    HexGrid,
    HexSet,
    Pattern,
    Polyhex,
    Polyomino,
    read_cells,
    tilings,
)

GRID, SQUARES = HexGrid.hexagon(2), Grid(5, 5)
CELLS, SHAPE, DOMINO = GRID.all, Polyhex.parse("# #"), Polyomino.parse("##")
BOARD = CellMap(GRID).put((0, 0), 1).put((1, 0), 1)
ELBOW = [(q, 0) for q in range(40)] + [(39, r) for r in range(40)]


def read(kind, origin, rows):
    return read_cells({"kind": kind, "origin": origin, "rows": rows})


REFUSED = [
    (lambda: HexGrid.hexagon(32), "0 to 31"),
    (lambda: CentredGrid(-1), "0 to 31"),
    (lambda: HexGrid.rhombus(65, 1), "64 x 64"),
    (lambda: HexGrid.rectangle(64, 3), "not 65 x 3"),
    (lambda: HexGrid([]), "at least one cell"),
    (lambda: HexGrid([(64, 0)]), "-64 to 63"),
    (lambda: HexGrid(repeat((0, 0))), "at most 4096"),
    (lambda: HexGrid.parse(".."), "between cells"),
    (lambda: HexGrid.parse("./."), "between cells"),
    (lambda: HexGrid.parse(". .", flat=True), "between cells"),
    (lambda: HexGrid.parse(". " * 65), "64 x 64"),
    (lambda: HexGrid.parse(repeat("")), "at most 384 lines"),
    (lambda: HexGrid.parse(". .", origin=(63, 0)), "-64 to 63"),
    (lambda: HexSet.parse("# x"), "do not draw"),
    (lambda: GRID.cell(2, 2), "outline"),
    (lambda: GRID.cell(-3, 0), r"pointy hexes from \(-2, -2\)"),
    (lambda: GRID.row(3), "outside"),
    (lambda: CELLS | (2, 2), "outline"),
    (lambda: CELLS - (0, 0, 0), "a cell is a pair"),
    (lambda: GRID.beside((0, 0), 6), "sides 0 to 5"),
    (lambda: SQUARES.opposite(4), "sides 0 to 3"),
    (lambda: GRID.line((0, 0), (1, 1)), "straight line"),
    (lambda: GRID.ring((0, 0), -1), "negative"),
    (lambda: CELLS.slides(SQUARES.all), "different grid"),
    (lambda: CELLS.jumps(CELLS, None), "onto must be a HexSet"),
    (lambda: CELLS.slides(CELLS, directions=[(0, 0)]), "1 to 63"),
    (lambda: CELLS.slides(CELLS, directions=repeat((1, 0))), "at most 256"),
    (lambda: CELLS.in_a_row(0), "at least one"),
    (lambda: Polyhex([(0, 0), (1, 1)]), "connected"),
    (lambda: Polyhex((q, 0) for q in count()), "256 cells"),
    (lambda: Polyhex(ELBOW), "64 x 64"),
    (lambda: SHAPE.placements(SQUARES.all), "lies on hexes"),
    (lambda: SHAPE.at(SQUARES, 0, 0, 0), "lies on hexes"),
    (lambda: DOMINO.fits(CELLS), "lies on squares"),
    (lambda: DOMINO.allows(CELLS, 0, 0, 0), "lies on squares"),
    (lambda: tilings(CELLS, [DOMINO]), "lies on squares"),
    (lambda: Pattern.line([(0, 0)]).matches([CELLS], [SQUARES.all]), "different grid"),
    (lambda: read_cells({"rows": ["#"], "kind": "flat"}), "kind, origin and rows"),
    (lambda: read("round", (0, 0), ["#"]), "a kind of cell"),
    (lambda: read("square", (0, 0), ["##"]), "do not draw"),
    (lambda: read("square", (1, 0), ["#"]), "do not draw"),
    (lambda: read("flat", (0, 0), ["~#"]), "do not draw"),
    (lambda: CellMap(CELLS, [1]), "19 cells need as many"),
    (lambda: BOARD[0, 1], "nothing lies on"),
    (lambda: BOARD.remove((0, 1)), "nothing lies on"),
    (lambda: BOARD.get((9, 9)), "outside"),
    (lambda: BOARD.regions(within=SQUARES.all), "different grid"),
    (lambda: BOARD.put((0, 0), reduce(lambda a, _: (a,), range(17), 0)), "16 deep"),
]


@pytest.mark.parametrize(("call", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_the_error_names_the_cause(call, message):
    with pytest.raises(GridError, match=message):
        call()


CALLS = [
    (HexGrid, [(0, 0)]),
    (HexGrid.hexagon, 1),
    (HexGrid.rectangle, 2, 2),
    (CentredGrid, 1),
    (lambda a, b: HexSet.parse(a, origin=b), "# .", (0, 0)),
    (read, "flat", (0, 0), ["#"]),
    (read_cells, {"rows": ["#"]}),
    (GRID.where, str(GRID), "."),
    (GRID.cell, 0, 0),
    (GRID.column, 0),
    (GRID.beside, (0, 0), 0),
    (GRID.turned, 0, 1),
    (GRID.border, 0),
    (GRID.distance, (0, 0), (1, 0)),
    (GRID.line, (0, 0), (1, 0)),
    (GRID.ring, (0, 0), 1),
    (CELLS.connects, CELLS, CELLS),
    (CELLS.in_a_row, 2),
    (lambda a, b, c, d: CELLS.jumps(a, b, reach=c, directions=d), CELLS, CELLS, 1, [(1, 0)]),
    (Polyhex.parse, "#"),
    (SHAPE.allows, CELLS, 0, 0, 0, CELLS),
    (SHAPE.at, GRID, 0, 0, 0),
    (CellMap, GRID.cell(0, 0), [1]),
    (BOARD.put, (0, 0), 1),
    (BOARD.get, (0, 0)),
    (BOARD.remove, (0, 0)),
    (BOARD.around, (0, 0)),
    (lambda a, b: BOARD.regions(a, within=b), None, CELLS),
]
JUNK = [None, -1, 64, -65, 2**31, 2**63, -(2**63) - 1, 1.5, "", "x", b"#", object(), GRID]
JUNK += [SQUARES.all, HexSet.__new__(HexSet), CentredSet.__new__(CentredSet)]
JUNK += [wrap(item) for item in JUNK for wrap in (lambda a: [a, a], lambda a: [(a, a)])]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__qualname__)
def test_junk_gives_an_answer_or_a_grid_error(call):
    function, *good = call
    function(*good)
    for place, junk in product(range(len(good)), JUNK):
        with contextlib.suppress(GridError):
            function(*good[:place], junk, *good[place + 1 :])


@pytest.mark.parametrize("kind", [HexSet, CentredSet])
@pytest.mark.parametrize("data", [b"{}", msgspec.json.encode(CELLS)])
def test_msgspec_alone_cannot_fill_a_set(kind, data):
    with pytest.raises((TypeError, AttributeError, msgspec.ValidationError)):
        msgspec.json.decode(data, type=kind)
