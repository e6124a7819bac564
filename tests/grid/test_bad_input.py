import contextlib
import operator
import shutil
import subprocess
import sys
from itertools import count, product, repeat
from pathlib import Path

import msgspec
import pytest

import boardcore.grid
from boardcore.errors import GridError
from boardcore.grid import (
    CellSet,
    Grid,
    Pattern,
    Patterns,
    Placement,
    Placements,
    Polyomino,
    fitting,
    tilings,
)

HUGE = 10**5000
GRID = Grid.parse("~../...")
CELLS = GRID.all
OTHER = Grid(64, 64).all
SHAPE = Polyomino.parse("##")
SPOTS = SHAPE.placements(CELLS)
PATTERN = Pattern.line([(0, 0), (1, None)])
DECK = Patterns([PATTERN])
COMBS = [
    Polyomino([*((x, 0) for x in range(n)), (tooth, 1)]) for n in range(8, 16) for tooth in range(n)
]
PIECES, GROUND = [CELLS, CELLS], [CELLS]

REFUSALS = [
    (lambda: Grid(0, 3), "not 0 x 3"),
    (lambda: Grid(3, 65), "64 x 64"),
    (lambda: Grid(HUGE, 3), "a grid is from 1 x 1"),
    (lambda: Grid(2.0, 3), "width must be a whole number"),
    (lambda: Grid(2, 2, [(2, 0)]), r"\(2, 0\) is outside the 2 x 2 grid"),
    (lambda: Grid.parse(""), "at least one cell"),
    (lambda: Grid.parse("../."), "row 1 of a grid has 1 cells"),
    (lambda: Grid.parse("." * 65), "at most 64 x 64"),
    (lambda: Grid.parse("/".join("." * 65)), "at most 64 x 64"),
    (lambda: Grid.parse(repeat(".")), "at most 64 x 64"),
    (lambda: GRID.cell(0, 0), "outline"),
    (lambda: GRID.cell(-1, 1), "outside"),
    (lambda: GRID.cell(2**32 + 1, 1), "outside"),
    (lambda: GRID.cells([(1, 1, 1)]), "a cell is a pair"),
    (lambda: GRID.row(2), "row 2 is outside"),
    (lambda: GRID.column(-1), "column -1 is outside"),
    (lambda: GRID.where("ab/cd", "a"), "picture is 2 x 2"),
    (lambda: CellSet(), "Grid.cells"),
    (lambda: CellSet.parse("#é"), "not 'é'"),
    (lambda: CELLS[5], "index 5 is out of range"),
    (lambda: CELLS.index((0, 0)), "not in the set"),
    (lambda: CELLS.spread(-1), "negative"),
    (lambda: CELLS.spread(1, through=OTHER), "through is on a different grid: 64 x 64, not 3 x 2"),
    (lambda: CELLS & Grid(3, 2).all, "another outline"),
    (lambda: Polyomino([]), "at least one cell"),
    (lambda: Polyomino.parse(".."), "at least one cell"),
    (lambda: Polyomino.parse("#./.#"), "connected"),
    (lambda: Polyomino([(0, 0), (HUGE, 0)]), "connected"),
    (lambda: Polyomino.parse("#x"), "not 'x'"),
    (lambda: Polyomino((x, 0) for x in range(65)), "at most 64 x 64"),
    (lambda: Polyomino((x, 0) for x in count()), "at most 256 cells"),
    (lambda: SHAPE.rotated(2), "orientations 0 to 1"),
    (lambda: SHAPE.at(GRID, 0, 0, 0), "outside the grid"),
    (lambda: SHAPE.at(GRID, 2, 0, 0), "outside the grid"),
    (lambda: SHAPE.placements(None), "free must be a CellSet"),
    (lambda: SHAPE.placements(CELLS, OTHER), "touching is on a different grid"),
    (lambda: SPOTS[-6], "out of range"),
    (lambda: Pattern.line([]), "at least one slot"),
    (lambda: Pattern.line(repeat((0, 0))), "at most 32 slots"),
    (lambda: Pattern.around([(0, 0)] * 10), "at most 9 slots"),
    (lambda: Pattern.around([(0, 0)] * 6, diagonal=False), "at most 5 slots"),
    (lambda: Pattern.anywhere([(256, None)]), "piece is from 0 to 255"),
    (lambda: Pattern.anywhere([(0, -1)]), "ground is from 0 to 255"),
    (lambda: PATTERN.waivers([CELLS], GROUND), "names kind 1, but pieces"),
    (lambda: SPOTS.scores(meets=[CELLS]), "each item of meets is"),
    (lambda: SPOTS.scores(pockets=[(CELLS, 1)]), "cells, size, weight"),
    (lambda: SPOTS.scores(pockets=[(CELLS, -1, 1)]), "cannot be negative"),
    (lambda: SPOTS.scores(fills=[(OTHER, 1)]), "fills is on a different grid"),
    (lambda: SPOTS.scores(covers=[(CELLS, float("nan"))]), "a weight in covers"),
    (lambda: SPOTS.scores(among=[(0, 0, 0)]), "not among the placements"),
    (lambda: SPOTS.best(-1), "count cannot be negative"),
    (lambda: PATTERN.distance(PIECES, GROUND, free=OTHER), "free is on a different grid"),
    (lambda: PATTERN.waivers(PIECES, []), "names kind 0, but ground"),
    (lambda: PATTERN.waivers(PIECES, [OTHER]), "different grid"),
    (lambda: PATTERN.matches(PIECES, GROUND, -1), "negative"),
    (lambda: Patterns([PATTERN, None]), "item 1"),
    (lambda: DECK.matching(PIECES, GROUND, among=[-1]), "no pattern -1"),
    (lambda: DECK.progress(PIECES, GROUND, among=[1]), "no pattern 1"),
    (lambda: tilings(CELLS, ["##"]), "must be a Polyomino"),
    (lambda: tilings(CELLS, {SHAPE: -1}), "count of pieces"),
    (lambda: tilings(CELLS, repeat(SHAPE)), "more than 100000 pieces"),
    (lambda: tilings(CELLS, [SHAPE], optional=OTHER), "different grid"),
    (lambda: tilings(OTHER, dict.fromkeys(COMBS)).first(), "too large"),
    (lambda: tilings(CELLS, [SHAPE], limit=-1), "limit"),
    (lambda: msgspec.json.decode(b'{"rows":["x"]}', type=CellSet), "not 'x'"),
    (lambda: msgspec.json.decode(b'{"rows":["#"],"rows":["."]}', type=CellSet), "immutable"),
]


@pytest.mark.parametrize(("call", "message"), REFUSALS, ids=[text for _, text in REFUSALS])
def test_the_message_names_the_cause(call, message):
    with pytest.raises(GridError, match=message):
        call()


@pytest.mark.parametrize("name", ["and_", "or_", "xor", "sub", "le", "lt", "ge", "gt"])
def test_operators_refuse_strangers(name):
    op = getattr(operator, name)
    for a, b in [(CELLS, OTHER), (OTHER, CELLS)]:
        with pytest.raises(GridError, match="different grid"):
            op(a, b)
    for a, b in [(CELLS, None), (None, CELLS), (CELLS, {(1, 1)})]:
        with pytest.raises(TypeError):
            op(a, b)


def test_an_index_out_of_range_is_also_an_index_error():
    for sequence in (CELLS, SPOTS, DECK):
        with pytest.raises(IndexError):
            sequence[HUGE]


def test_numbers_out_of_range_are_simply_not_allowed():
    assert SHAPE.allows(CELLS, 0, 1, 0)
    for place, wrap in product(range(3), [2**8, 2**32, -(2**32), 2**64, HUGE]):
        spot = [0, 1, 0]
        spot[place] += wrap
        assert not SHAPE.allows(CELLS, *spot)
        assert tuple(spot) not in SPOTS


def test_a_set_without_rows_does_not_decode():
    with pytest.raises(msgspec.ValidationError, match="rows"):
        msgspec.json.decode(b"{}", type=CellSet)


CALLS = [
    (Grid, 3, 2, [(0, 0)]),
    (Grid.parse, ".."),
    (GRID.cells, [(1, 1)]),
    (GRID.cell, 1, 1),
    (GRID.row, 1),
    (GRID.column, 1),
    (GRID.where, "abc/def", "a"),
    (CellSet.parse, "#."),
    (CELLS.__contains__, (1, 1)),
    (CELLS.__getitem__, 0),
    (CELLS.index, (1, 1)),
    (CELLS.isdisjoint, CELLS),
    (lambda a, b: CELLS.spread(a, through=b), 1, CELLS),
    (Polyomino, [(0, 0)]),
    (Polyomino.parse, "#"),
    (SHAPE.rotated, 0),
    (SHAPE.flipped, 0),
    (SHAPE.placements, CELLS, CELLS),
    (SHAPE.fits, CELLS, CELLS),
    (lambda a, b, c, d: fitting(a, b, c, among=d), {"x": SHAPE}, CELLS, CELLS, ["x"]),
    (SHAPE.allows, CELLS, 0, 1, 0, CELLS),
    (SHAPE.at, GRID, 0, 1, 0),
    (SPOTS.__contains__, (0, 1, 0)),
    (SPOTS.__getitem__, 0),
    (SPOTS.index, (0, 1, 0)),
    (lambda a, b, c: SPOTS.best(a, covers=b, among=c), 1, [(CELLS, 1)], [(0, 1, 0)]),
    (lambda a, b, c: SPOTS.scores(pockets=[(a, b, c)]), CELLS, 2, 1),
    (CELLS.pockets, 2),
    (CELLS.census, [CELLS]),
    (lambda a, b, c, d: PATTERN.distance(a, b, c, free=d), PIECES, GROUND, 1, CELLS),
    (lambda a, b, c, d: PATTERN.wanted(a, b, c, free=d), PIECES, GROUND, 1, CELLS),
    (lambda a, b, c, d: DECK.distances(a, b, 1, c, free=d), PIECES, GROUND, [0], CELLS),
    (Pattern.anywhere, [(0, 0)]),
    (Pattern.around, [(0, 0)]),
    (PATTERN.waivers, PIECES, GROUND),
    (PATTERN.matches, PIECES, GROUND, 1),
    (PATTERN.find, PIECES, GROUND, 1),
    (PATTERN.progress, PIECES, GROUND, 1),
    (Patterns, [PATTERN]),
    (DECK.waivers, PIECES, GROUND, [0]),
    (DECK.matching, PIECES, GROUND, 1, [0]),
    (DECK.progress, PIECES, GROUND, 1, [0]),
    (lambda a, b, c, d: tilings(a, b, optional=c, limit=d).count(), CELLS, [SHAPE], CELLS, 9),
]
JUNK = [None, -1, 64, 2**31, 2**63, -(2**63) - 1, HUGE, 1.5, "", "x", b"#", object(), GRID, OTHER]
JUNK += [kind.__new__(kind) for kind in (CellSet, Placement, Placements)]
JUNK += [wrap(item) for item in JUNK for wrap in (lambda a: [a, a], lambda a: [(a, a)])]
JUNK += [(HUGE, -1, None), [], {SHAPE: 1.5}]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__qualname__)
def test_junk_gives_an_answer_or_a_grid_error(call):
    function, *good = call
    function(*good)
    for place, junk in product(range(len(good)), JUNK):
        with contextlib.suppress(GridError):
            function(*good[:place], junk, *good[place + 1 :])


@pytest.mark.parametrize("kind", [Grid, Polyomino, Pattern, Patterns])
def test_most_classes_cannot_be_made_blank(kind):
    with pytest.raises(TypeError):
        kind.__new__(kind)


def test_blank_instances_are_harmless():
    cells, spot, spots = (kind.__new__(kind) for kind in (CellSet, Placement, Placements))
    assert (list(~cells), cells.components(), cells.neighbours().rows) == ([], [], ("~",))
    assert (list(spots), spots[:], spot in spots, spot in SPOTS) == ([], [], False, False)
    assert SPOTS[0] != spot == Placement.__new__(Placement)
    for call in (lambda: spot.cells, spots.cover, spots.scores, lambda: spots[0]):
        with pytest.raises(GridError):
            call()
    for iterator in (type(iter(CELLS)), type(iter(SPOTS))):
        assert list(iterator.__new__(iterator)) == []


def test_an_unbuilt_checkout_says_how_to_build(tmp_path):
    source = Path(boardcore.grid.__file__).parent
    shutil.copytree(source, tmp_path / "unbuilt", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    command = [sys.executable, "-c", "import unbuilt"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "make build" in run.stderr.splitlines()[-1]
