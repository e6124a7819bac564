"""Random tilings, pieces that have their own placements, and pieces that are kept apart."""

import _thread
import random
import signal
import threading
from collections import Counter
from itertools import product
from math import factorial, prod

import pytest

from boardcore import GridError, Rng
from boardcore.grid import Grid, HexGrid, Polyhex, Polyomino, WorkLimitExceeded, tilings
from boardcore.grid.covers._cover import Cover
from boardcore.grid.covers._search import Recorder
from tests.grid import test_tilings
from tests.grid.test_symmetry import POLYHEXES
from tests.grid.test_tilings import DOMINO, PENTOMINOES, SMALL

SEA = Grid(10, 10)
FLEET = [Polyomino.parse("#" * length) for length in (5, 4, 3, 3, 2)]
DOT, BAR, BEND = map(Polyomino.parse, ["#", "###", "##/#."])


def reference(free, pieces, optional, at_most=False, apart=False, diagonal=False):
    """Every tiling, as the cells of each of a list of pieces, or None for one that is left over."""
    usable, found = free | optional, []

    def choices(piece):
        spots = piece.placements(usable) if hasattr(piece, "placements") else piece
        within = [spot.cells for spot in spots if spot.cells <= usable]
        return [None, *(cells for cells in within if cells & free)] if at_most else within

    def extend(chosen, covered):
        if len(chosen) == len(pieces):
            if free <= covered:
                found.append(chosen)
            return
        barred = covered | covered.neighbours(diagonal=diagonal) if apart else covered
        for cells in options[len(chosen)]:
            if cells is None:
                extend((*chosen, None), covered)
            elif not cells & barred:
                extend((*chosen, cells), covered | cells)

    options = [choices(piece) for piece in pieces]
    extend((), free.grid.empty)
    return found


def unnamed(pieces, tiling):
    """A reference's tiling, without saying which of several equal shapes lies where."""
    kinds = [piece if hasattr(piece, "placements") else n for n, piece in enumerate(pieces)]
    return frozenset(pair for pair in zip(kinds, tiling, strict=True) if pair[1])


def cells_of(tiling):
    return tuple(spot.cells for spot in tiling)


def union(sets):
    return sets[0].union(*sets)


def assert_even(drawn, weights):
    """A chi-square test, which a right sampler fails once in a million."""
    assert drawn.keys() <= weights.keys()
    scale, freedom = drawn.total() / weights.total(), len(weights) - 1
    statistic = sum((drawn[key] - n * scale) ** 2 / (n * scale) for key, n in weights.items())
    if freedom:  # Wilson and Hilferty's approximation
        spread = 2 / (9 * freedom)
        assert (statistic / freedom) ** (1 / 3) < 1 - spread + 4.75 * spread**0.5


def each_diagram(answer):
    """Either diagram may win the race, so both must be right."""
    for rough in (True, False) if answer._problem else ():
        answer._diagram, _ = Recorder(Cover(answer._problem, rough)).advance(10**9)
        yield answer


def random_problem(rng):
    if rng.random() < 0.3:
        grid = HexGrid.hexagon(rng.choice([2, 9]))
        box = grid.cells(product(range(-1, 2), repeat=2))
        shapes = [Polyhex(cells) for cells in POLYHEXES[:5]]
    else:
        grid = Grid(*rng.choice([(4, 3), (13, 7), (64, 64)]))
        x, y = rng.randint(0, grid.width - 4), rng.randint(0, grid.height - 3)
        box = grid.cells(product(range(x, x + 4), range(y, y + 3)))
        shapes = [Polyomino.parse(text) for text in SMALL[:5]]
    roles = rng.choices("fo ", rng.choice([(0, 5, 1), (1, 5, 1), (2, 4, 1)]), k=len(box))
    free, optional = (
        grid.cells(cell for cell, role in zip(box, roles, strict=True) if role == wanted)
        for wanted in "fo"
    )
    pieces = []
    for shape in rng.choices(rng.sample(shapes, 2), k=rng.randint(1, 3)):
        touching = grid.cells(rng.sample(list(box), 4))
        some = [spot for spot in shape.placements(box) if rng.random() < 0.6]
        pieces.append(rng.choice([shape, shape, shape, shape.placements(box, touching), some]))
    apart = rng.random() < 0.4
    rules = {
        "at_most": rng.random() < 0.2,
        "apart": apart,
        "diagonal": apart and rng.random() < 0.5,
    }
    return free, pieces, {"optional": optional, **rules}


@pytest.mark.parametrize("seed", range(6))
def test_against_exhaustive_search(seed):
    rng, solvable = random.Random(seed), 0
    for _ in range(40):
        free, pieces, rules = random_problem(rng)
        named = reference(free, pieces, **rules)
        ways = {unnamed(pieces, tiling) for tiling in named}
        expected = Counter(frozenset(cells for _, cells in way) for way in ways)
        answer = tilings(free, pieces, **rules)
        assert answer.count() == len(ways)
        assert Counter(frozenset(cells_of(tiling)) for tiling in answer) == expected
        assert (answer.random(rng) is None) == (not ways)
        if not rules["at_most"]:
            assert {cells_of(tiling) for tiling in answer} <= set(named)
        for forced in each_diagram(answer):
            if not ways:
                continue
            drawn = [cells_of(forced.random(rng)) for _ in range(min(12 * len(ways), 1500))]
            assert_even(Counter(map(frozenset, drawn)), expected)
            assert rules["at_most"] or set(drawn) <= set(named)
        solvable += bool(ways)
    assert solvable > 12


def test_supplies_of_any_number():
    rng = random.Random(7)
    for _ in range(150):
        free, optional, supply, at_most = test_tilings.random_problem(rng)
        ways = Counter(test_tilings.reference(free, optional, supply, at_most))
        for forced in each_diagram(tilings(free, supply, optional=optional, at_most=at_most)):
            drawn = [forced.random(rng) for _ in range(min(10 * len(ways), 500))]
            if ways:
                assert_even(Counter(test_tilings.as_sets(drawn)), ways)
            else:
                assert forced.random(rng) is None


@pytest.mark.parametrize(
    ("picture", "pieces", "rules"),
    [
        ("ooo/ooo/ooo", [BAR, DOMINO, DOMINO], {}),
        # One domino may cover both hits, or two may, so the number still owed differs.
        ("ffoo/oooo", [DOMINO, DOMINO, DOMINO], {}),
        ("ofoo/o ff/oooo", [DOMINO, BAR, DOMINO], {}),
        ("ooooo/ofooo/oooo /ooooo", [DOMINO, DOT, DOT], {"apart": True, "diagonal": True}),
        ("oooo/offo/oooo", [BEND, DOT, DOT], {"apart": True}),
        ("ffff/ffff/ffff", [BEND, BEND, DOMINO, DOMINO, DOMINO], {}),
    ],
)
def test_each_way_to_deal_named_pieces_is_as_likely(picture, pieces, rules):
    rows = picture.split("/")
    grid = Grid(len(rows[0]), len(rows))
    free, optional = grid.where(rows, "f"), grid.where(rows, "o")
    named = Counter(reference(free, pieces, optional, **rules))
    answer, rng = tilings(free, pieces, optional=optional, **rules), Rng(1)
    assert len(named) == answer.count() * prod(map(factorial, Counter(pieces).values()))
    for forced in each_diagram(answer):
        assert_even(Counter(cells_of(forced.random(rng)) for _ in range(15 * len(named))), named)


def test_the_test_of_evenness_can_fail():
    rng, weights = random.Random(0), Counter(range(200))
    with pytest.raises(AssertionError):
        assert_even(Counter(rng.choices(range(200), [2, 3] * 100, k=6000)), weights)


def test_more_tilings_than_fit_in_a_word():
    """A strip of n columns has Fibonacci(n + 1) tilings, and 1 / phi of them begin upright."""
    strip, rng = Grid(64, 5), Rng(2)
    two_strips = tilings(strip.all - strip.row(2), {DOMINO: None})
    with pytest.raises(GridError, match="too many"):
        two_strips.count()
    ends = [strip.cells([(x, y), (x, y + 1)]) for x in (0, 63) for y in (0, 3)]
    drawn = Counter()
    for _ in range(1500):
        laid = set(cells_of(two_strips.random(rng)))
        drawn[tuple(end in laid for end in ends)] += 1
    odds = {True: 610, False: 377}
    assert_even(drawn, Counter({key: prod(map(odds.get, key)) for key in product(odds, repeat=4)}))


@pytest.mark.slow
def test_a_dense_tiling():
    board, rng = Grid(10, 6).all, Rng(3)
    answer = tilings(board, PENTOMINOES)
    drawn = [answer.random(rng) for _ in range(2000)]
    assert [spot.shape for spot in drawn[0]] == PENTOMINOES
    assert union(cells_of(drawn[0])) == board
    # 2,000 even draws from 9,356 give 1,801 different ones, give or take 12.
    assert 1750 < len(set(drawn)) < 1850


def test_a_crowded_packing_falls_back_on_counting():
    grid = Grid(6, 6)
    answer = tilings(grid.empty, {DOMINO: 17}, optional=grid.all, limit=10**6)
    assert len(union(cells_of(answer.random(Rng(4))))) == 34


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("shots", [0, 30, 60])
def test_a_fleet_is_dealt_from_what_the_shots_told(shots, apart):
    rng, rules = Rng(shots), {"apart": apart, "diagonal": apart, "limit": 200_000}
    for _ in range(10):
        hulls = cells_of(tilings(SEA.empty, FLEET, optional=SEA.all, **rules).random(rng))
        ships = union(hulls)
        fired = SEA.cells(rng.sample(ships, shots // 5) + rng.sample(~ships, shots * 4 // 5))
        hits, sunk = fired & ships, [hull <= fired for hull in hulls]
        pieces = [
            shape.placements(hits) if gone else shape.placements(SEA.all, touching=~fired)
            for shape, gone in zip(FLEET, sunk, strict=True)
        ]
        dealt = cells_of(tilings(hits, pieces, optional=~fired, **rules).random(rng))
        assert [len(hull) for hull in dealt] == [5, 4, 3, 3, 2]
        assert len(union(dealt)) == 17 and union(dealt) & fired == hits
        assert [hull <= fired for hull in dealt] == sunk
        assert not apart or len(union(dealt).components(diagonal=True)) == 5


def test_pieces_kept_apart_on_a_long_search():
    """The ways to place kings on a board so that none attacks another are well known."""
    grid, rules = Grid(8, 8), {"apart": True, "diagonal": True}
    assert tilings(grid.empty, {DOT: 16}, optional=grid.all, **rules).count() == 281_571
    kings = tilings(grid.empty, {DOT: 16}, optional=grid.all, **rules).random(Rng(5))
    assert len(union(cells_of(kings)).components(diagonal=True)) == 16
    assert tilings(grid.empty, {DOT: 17}, optional=grid.all, **rules).random(Rng(5)) is None


def test_the_seed_alone_decides():
    def fleets():
        return tilings(SEA.cell(4, 4), FLEET, optional=SEA.all)

    used = fleets()
    drawn = [used.random(Rng(seed)) for seed in range(5)]
    assert drawn == [fleets().random(Rng(seed)) for seed in range(5)]
    assert len(set(drawn)) == 5 and used.random(Rng(0)) == drawn[0]


def test_a_placement_is_numbered_by_its_own_piece():
    grid, upright = Grid(2, 2), Polyomino.parse("#/#")
    for tiling in tilings(grid.all, [DOMINO, upright]):
        assert tiling[0].shape is DOMINO and tiling[1].shape is upright
        assert DOMINO.at(grid, *tiling[0]) | upright.at(grid, *tiling[1]) == grid.all


def test_none_and_nothing():
    grid, rng = Grid(8, 8), Rng(6)
    assert tilings(~grid.cells([(0, 0), (7, 7)]), {DOMINO: None}).random(rng) is None
    assert tilings(grid.empty, [DOMINO, []], optional=grid.all).random(rng) is None
    # Each bar has a place, but they clash on a cell that need not be covered.
    cross = grid.cells([(0, 1), (1, 1), (2, 1), (1, 0), (1, 2), (1, 3)])
    assert tilings(grid.cells([(0, 1), (1, 0)]), [BAR, BAR], optional=cross).random(rng) is None
    assert tilings(grid.empty, [], optional=grid.all).random(rng) == ()


def test_the_limit():
    with pytest.raises(WorkLimitExceeded, match="limit of 1000 steps"):
        tilings(Grid(10, 6).all, PENTOMINOES, limit=1000).random(Rng(0))
    with pytest.raises(WorkLimitExceeded, match="limit of 50001 steps"):
        tilings(SEA.empty, PENTOMINOES + FLEET * 2, optional=SEA.all, limit=50_001).random(Rng(0))


def test_other_threads_run_and_ctrl_c_stops_it():
    endless = tilings(SEA.empty, PENTOMINOES + FLEET * 2, optional=SEA.all, limit=10**9)
    timer = threading.Timer(0.05, _thread.interrupt_main)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            endless.random(Rng(0))
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, inherited)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tilings(SEA.all, [DOMINO]).random(7), "randrange"),
        (lambda: tilings(SEA.all, [DOMINO], diagonal=True), "add apart=True"),
        (lambda: tilings(SEA.all, [DOMINO.placements(Grid(3, 3).all)]), "different grid"),
        (lambda: tilings(SEA.all, [[DOT.placements(SEA.all)[0], 3]]), "its allowed placements"),
        (lambda: tilings(SEA.all, [[s.placements(SEA.all)[0] for s in FLEET]]), "of one shape"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(GridError, match=message):
        call()
