"""Hex placements, beside shift-and-mask on Python integers. Each benchmark checks its answer."""

import random

import pytest

from benches.grid import baselines as plain
from benches.grid.test_grid import count_placements, count_plainly
from boardcore.grid import HexGrid, Polyhex


def pentahexes():
    shapes, steps = [Polyhex([(0, 0)])], HexGrid.hexagon(0).directions
    for _ in range(4):
        larger = (
            Polyhex([*shape.cells, (q + dq, r + dr)])
            for shape in shapes
            for q, r in shape.cells
            for dq, dr in steps
            if (q + dq, r + dr) not in shape.cells
        )
        shapes = list(dict.fromkeys(larger))
    return shapes


@pytest.fixture(scope="module")
def questions():
    """The 22 shapes of five hexes, on five boards of 169 cells that are partly taken."""
    rng, grid = random.Random(22), HexGrid.hexagon(7)
    boards = [grid.cells(cell for cell in grid.all if rng.random() < 0.15) for _ in range(5)]
    return [(shape, ~taken, taken.neighbours()) for taken in boards for shape in pentahexes()]


def as_ints(questions):
    grid = questions[0][1].grid
    left, top = grid.origin

    def to_int(cells):
        return plain.to_int([(q - left, r - top) for q, r in cells], grid.width)

    return [
        (plain.to_offsets(shape, grid.width), to_int(free), to_int(touching))
        for shape, free, touching in questions
    ]


@pytest.mark.benchmark(group="hex_placements")
def test_hex_placements(benchmark, questions):
    assert benchmark(count_placements, questions) == count_plainly(as_ints(questions))


@pytest.mark.benchmark(group="hex_placements")
def test_hex_placements_baseline(benchmark, questions):
    assert benchmark(count_plainly, as_ints(questions)) == count_placements(questions)
