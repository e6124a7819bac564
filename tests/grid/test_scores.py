import random

import pytest

from boardcore.grid import Grid, HexGrid, Polyhex, Polyomino
from tests.grid.hex_boards import BOARDS, LARGEST, each, near, parts, scatter, steps


def plain_score(cells, ways, covers, touches, meets, fills, pockets):
    around = near(cells, ways) - cells
    counts = [(weight, len(cells & area)) for area, weight in covers]
    counts += [(weight, len(around & area)) for area, weight in touches]
    counts += [(weight, bool(cells & area)) for area, weight in meets]
    counts += [(weight, set() < area <= cells) for area, weight in fills]
    for area, size, weight in pockets:
        left = parts(area - cells, ways)
        counts.append((weight, sum(size is None or len(part) < size for part in left)))
    total = 0.0
    for weight, count in counts:
        total += weight * count
    return total


@each(BOARDS)
def test_scores_agree_with_plain_sets(grid):
    rng, ways = random.Random(1), steps(grid)
    for _ in range(4):
        cells = [(0, 0)]
        for _ in range(rng.choice([0, 1, 3, 4])):
            cells.append(rng.choice(sorted(near(cells, ways))))
        shape = (Polyhex if isinstance(grid, HexGrid) else Polyomino)(cells)
        spots = shape.placements(grid.cells(scatter(rng, grid, 0.9)))
        some = rng.sample(range(len(spots)), min(len(spots), 6))
        some += [0, -1] if spots else []
        plain = {
            name: [(scatter(rng, grid, share), rng.uniform(-2, 2)) for share in (0, 0.1, 0.6)]
            for name in ("covers", "touches", "meets", "fills")
        }
        plain["fills"] += [(set(spots[i].cells[:2]), 7) for i in some[:3]]
        plain["pockets"] = [
            (scatter(rng, grid, rng.choice([0.4, 0.7, 1])), size, rng.uniform(-2, 2))
            for size in rng.sample([None, 0, 1, 2, 5, 9], 2)
        ]
        terms = {name: [(grid.cells(a), *rest) for a, *rest in plain[name]] for name in plain}
        expected = [plain_score(set(spots[i].cells), ways, **plain) for i in some]
        scores = spots.scores(**terms)
        assert [scores[i] for i in some] == expected
        assert spots.scores(**terms, among=[spots[i] for i in some]) == expected


@pytest.mark.parametrize("count", [0, 1, 3, 20, 10**30])
def test_the_best_come_first_and_equals_keep_their_order(count):
    grid = Grid(9, 9)
    spots = Polyomino.parse("##/#.").placements(grid.all)
    covers = [(grid.cells(scatter(random.Random(2), grid, 0.3)), 1), (grid.edge, -1)]
    for among in None, spots[::-3]:
        pairs = zip(spots.scores(covers=covers, among=among), among or spots, strict=True)
        expected = sorted(pairs, key=lambda pair: -pair[0])[:count]
        assert spots.best(count, covers=covers, among=among) == expected


@each(BOARDS)
def test_pockets_and_census_agree_with_plain_sets(grid):
    rng, ways = random.Random(3), steps(grid)
    for share in 0, 0.4, 0.7:
        cells, areas = scatter(rng, grid, share), [scatter(rng, grid, n / 2) for n in range(3)]
        ours, theirs = grid.cells(cells), parts(cells, ways)
        for size in 0, 1, 2, 5, 10**30:
            assert set(ours.pockets(size)) == {c for p in theirs if len(p) < size for c in p}
        expected = [(len(cells & area), len(parts(cells & area, ways))) for area in areas]
        assert ours.census(map(grid.cells, areas)) == expected


@each({name: BOARDS[name] for name in ("grid8x8", "grid13x5", "grid64x3", "hexagon4", "holes")})
def test_every_placement_of_shapes_that_fill_a_window_or_pass_it(grid):
    rng, ways = random.Random(4), steps(grid)
    for length in 1, 2, 3, 4, 6, 7:
        cells = [*((x, 0) for x in range(length)), (rng.randrange(length), 1)]
        spots = (Polyhex if isinstance(grid, HexGrid) else Polyomino)(cells).placements(grid.all)
        plain = {
            name: [(scatter(rng, grid, 0.3), rng.uniform(-2, 2))]
            for name in ("covers", "touches", "meets", "fills")
        }
        plain["pockets"] = [
            (scatter(rng, grid, rng.choice([0.5, 0.65, 0.8])), size, rng.uniform(-2, 2))
            for size in (3, 5, 6, 7, 12)
        ]
        terms = {name: [(grid.cells(a), *rest) for a, *rest in plain[name]] for name in plain}
        scores = spots.scores(**terms)
        # One placement alone is scored on the whole board, not through a window.
        assert scores == [spots.scores(**terms, among=[spot])[0] for spot in spots]
        for i in rng.sample(range(len(spots)), min(len(spots), 4)):
            assert scores[i] == plain_score(set(spots[i].cells), ways, **plain)


@each(LARGEST | {"grid64x64": Grid(64, 64)})
def test_parts_that_are_very_many_or_join_late(grid):
    chequers = {(x, y) for x, y in grid.all if (x + y) % 2}
    comb = {(x, y) for x, y in grid.all if x % 2 or y == grid.all[-1][1]}
    for cells in chequers, comb, scatter(random.Random(5), grid, 0.55):
        for diagonal in False, True:
            found = grid.cells(cells).components(diagonal=diagonal)
            assert list(map(set, found)) == parts(cells, steps(grid, diagonal))
