"""The grid kernels, each in a group with its baseline. Every benchmark checks its answer."""

import json
import random
import time
from itertools import count
from pathlib import Path

import pytest

from benches.grid import baselines as plain
from benches.turns import in_turns
from boardcore.grid import CellSet, Grid, Pattern, Patterns, Polyomino, tilings
from boardcore.grid._placements import _use_wide_vectors

CASES = Path(__file__).parents[2] / "tests" / "cases" / "isle-placements.jsonl"
PICTURES = ".##/##./.#. ##### ####/#... ##../.### ###/##. ###/.#./.#. #.#/### #../#../###"
PICTURES += " #../##./.## .#./###/.#. ####/.#.. ##./.#./.##"
PENTOMINOES = [Polyomino.parse(text) for text in PICTURES.split()]
CROSS = Polyomino.parse(".#./###/.#.")


@pytest.fixture(scope="module")
def boats():
    """Questions as (shape, free, touching), and the number of placements of each."""
    questions, answers = [], []
    for case in map(json.loads, CASES.read_text().splitlines()):
        taken = CellSet.parse(case["rows"])
        touching = taken.neighbours() if taken else ~taken
        questions.append((Polyomino.parse(case["shape"]), ~taken, touching))
        answers.append(case["legal"])
    return questions, answers


def count_placements(questions):
    return [len(shape.placements(free, touching)) for shape, free, touching in questions]


def count_plainly(questions):
    return [plain.count_placements(shape, free, touching) for shape, free, touching in questions]


def as_ints(questions):
    width = questions[0][1].grid.width
    return [
        (plain.to_offsets(shape, width), plain.to_int(free, width), plain.to_int(touching, width))
        for shape, free, touching in questions
    ]


@pytest.mark.benchmark(group="placements")
def test_placements(benchmark, boats):
    questions, answers = boats
    assert benchmark(count_placements, questions) == answers


@pytest.mark.benchmark(group="placements")
def test_placements_baseline(benchmark, boats):
    questions, answers = boats
    assert benchmark(count_plainly, as_ints(questions)) == answers


def scattered(side):
    rng, grid = random.Random(side), Grid(side, side)
    taken = grid.cells(cell for cell in grid.all if rng.random() < 0.15)
    return [(shape, ~taken, taken.neighbours()) for shape in PENTOMINOES]


# The larger board has 10.24 times the area, and should take no more than that times as long.
@pytest.mark.benchmark(group="placements_20x20")
def test_placements_20x20(benchmark):
    assert benchmark(count_placements, scattered(20)) == count_plainly(as_ints(scattered(20)))


@pytest.mark.benchmark(group="placements_20x20")
def test_placements_20x20_baseline(benchmark):
    assert benchmark(count_plainly, as_ints(scattered(20))) == count_placements(scattered(20))


@pytest.mark.benchmark(group="placements_64x64")
def test_placements_64x64(benchmark):
    assert benchmark(count_placements, scattered(64)) == count_plainly(as_ints(scattered(64)))


@pytest.mark.benchmark(group="placements_64x64")
def test_placements_64x64_baseline(benchmark):
    assert benchmark(count_plainly, as_ints(scattered(64))) == count_placements(scattered(64))


@pytest.mark.benchmark(group="wide_vectors")
@pytest.mark.parametrize("side", [20, 64])
def test_wide_vectors(benchmark, side):
    if not _use_wide_vectors(True):
        pytest.skip("this processor or build has no wide vectors")
    questions = scattered(side) * 50

    def narrow():
        _use_wide_vectors(False)
        try:
            return count_placements(questions)
        finally:
            _use_wide_vectors(True)

    ours, theirs = in_turns(benchmark, lambda: count_placements(questions), narrow, rounds=200)
    assert ours == theirs


def parts_as_ints(regions):
    return [[plain.to_int(part, 22) for part in cells.components()] for cells in regions]


@pytest.mark.benchmark(group="components")
def test_components(benchmark, boats):
    regions = [free for _, free, _ in boats[0]]
    found = benchmark(lambda: [cells.components() for cells in regions])
    expected = [plain.components(plain.to_int(cells, 22), 22) for cells in regions]
    assert [[plain.to_int(part, 22) for part in parts] for parts in found] == expected


@pytest.mark.benchmark(group="components")
def test_components_baseline(benchmark, boats):
    regions = [free for _, free, _ in boats[0]]
    boards = [plain.to_int(cells, 22) for cells in regions]
    found = benchmark(lambda: [plain.components(cells, 22) for cells in boards])
    assert found == parts_as_ints(regions)


@pytest.fixture(scope="module")
def savannah():
    """168 patterns and 50 maps of 7 x 7, with 14 to 26 of 36 pieces out.

    Gives the compiled check of them all and the plain one, each ready to call.
    """
    rng, grid = random.Random(168), Grid(7, 7)
    supply = list(range(12)) * 3
    cards = []
    for form in ["anywhere", "line", "around"] * 56:
        grounded = 1 if form == "anywhere" else 0.4
        kinds = rng.sample(supply, rng.randint(2, 4))
        slots = [(kind, rng.randrange(4) if rng.random() < grounded else None) for kind in kinds]
        cards.append((form, slots))
    terrain = {cell: rng.choice([0, 0, 1, 2, 3]) for cell in grid.all}
    maps = []
    for _ in range(50):
        out = rng.randint(14, 26)
        pieces = [[] for _ in range(12)]
        for kind, cell in zip(rng.sample(supply, out), rng.sample(list(terrain), out), strict=True):
            pieces[kind].append(cell)
        maps.append(pieces)

    deck = Patterns(getattr(Pattern, form)(slots) for form, slots in cards)
    ground = [grid.cells(cell for cell in terrain if terrain[cell] == kind) for kind in range(4)]
    boards = [[grid.cells(cells) for cells in pieces] for pieces in maps]
    prepared = [plain.prepare_pattern(form, slots) for form, slots in cards]
    return (
        lambda: [deck.matching(pieces, ground) for pieces in boards],
        lambda: [plain.matching(prepared, pieces, terrain) for pieces in maps],
    )


@pytest.mark.benchmark(group="patterns")
def test_patterns(benchmark, savannah):
    compiled, baseline = savannah
    found = benchmark(compiled)
    assert found == baseline()
    assert any(found)


@pytest.mark.benchmark(group="patterns")
def test_patterns_baseline(benchmark, savannah):
    compiled, baseline = savannah
    assert benchmark(baseline) == compiled()


@pytest.mark.benchmark(group="scores")
def test_scores(benchmark, boats):
    found = benchmark(lambda: [score_placements(*question) for question in boats[0]])
    assert found == [plain.score_placements(*question) for question in boats[0]]


@pytest.mark.benchmark(group="scores")
def test_scores_baseline(benchmark, boats):
    found = benchmark(lambda: [plain.score_placements(*question) for question in boats[0]])
    assert found == [score_placements(*question) for question in boats[0]]


def score_placements(shape, free, touching):
    return shape.placements(free, touching).scores(
        covers=[(free.grid.edge, 0.5)], touches=[(free, -0.25)], pockets=[(free, 5, -1)]
    )


IRREGULAR = CellSet.parse(
    "..########/##########/##########/##########/#########./##########/###......."
)
# The board, its tilings, whether we list them, and whether xcover is given the symmetry.
TILINGS = {
    "list_6x10": (Grid(10, 6).all, 9356, True, False),
    "count_6x10": (Grid(10, 6).all, 9356, False, False),
    "count_5x12": (Grid(12, 5).all, 4040, False, False),
    "count_irregular": (IRREGULAR, 3589, False, False),
    "count_6x10_reduced": (Grid(10, 6).all, 9356, False, True),
}


def cpu_time(work, answer):
    began = time.process_time()
    assert work() == answer
    return time.process_time() - began


@pytest.mark.benchmark(group="tiling", timer=time.process_time)
@pytest.mark.parametrize("case", TILINGS)
def test_tiling(benchmark, case):
    """Ours and xcover take turns. Our time includes making the tables; its options are ready."""
    xcover = pytest.importorskip("xcover")
    # A small problem first, so that numba's compilation is not timed.
    assert len(list(xcover.covers(plain.exact_cover_options(Grid(20, 3).all, PENTOMINOES)))) == 8
    board, answer, listing, reduced = TILINGS[case]
    options = plain.exact_cover_options(board, PENTOMINOES, CROSS if reduced else None)
    times, rounds = [], count()

    def ours():
        found = tilings(board, PENTOMINOES)
        return sum(1 for _ in found) if listing else found.count()

    def theirs():
        return sum(1 for _ in xcover.covers(options)) * (4 if reduced else 1)

    def their_turn():
        if next(rounds) % 3 == 0:
            times.append(cpu_time(theirs, answer))

    assert benchmark.pedantic(ours, setup=their_turn, rounds=6) == answer
    benchmark.extra_info["baseline"] = min(times)


@pytest.mark.benchmark(group="tiling_threads")
def test_tiling_on_two_threads(benchmark):
    """The pentominoes and a square on a chessboard, which have 16,146 tilings up to symmetry."""
    found = tilings(Grid(8, 8).all, [*PENTOMINOES, Polyomino.parse("##/##")])
    answers = in_turns(benchmark, lambda: found.count(threads=2), found.count, rounds=4)
    assert answers == (8 * 16_146, 8 * 16_146)


SEA = Grid(10, 10)
FLEET = [Polyomino.parse("#" * length) for length in (5, 4, 3, 3, 2)]
HITS = SEA.cells([(1, 1), (2, 1), (7, 3), (4, 6), (8, 8)])
MISSES = SEA.cells(SEA.all[::4]) - HITS


@pytest.mark.benchmark(group="fleet")
def test_fleet(benchmark):
    rng = random.Random(0)
    assert benchmark(lambda: tilings(HITS, FLEET, optional=~MISSES).random(rng))


@pytest.mark.benchmark(group="fleet")
def test_fleet_baseline(benchmark):
    """The same draw each round, as the wait for a fit varies widely."""

    def deal():
        rng = random.Random(0)
        berths = [[spot.cells for spot in shape.placements(~MISSES)] for shape in FLEET]
        while True:
            ships = SEA.empty.union(*map(rng.choice, berths))
            if len(ships) == 17 and ships >= HITS:
                return ships

    assert benchmark.pedantic(deal, rounds=3)
