"""What only a long search does: count by ledgers or on threads, and list by symmetry."""

import _thread
import random
import signal
import threading
from collections import Counter
from itertools import islice

import pytest

from boardcore.errors import GridError
from boardcore.grid import CellSet, Grid, Polyomino, WorkLimitExceeded, tilings
from boardcore.grid.covers import _threads, _tilings
from boardcore.grid.covers._cover import Cover
from boardcore.grid.covers._search import count_by_ledgers
from tests.grid import test_random_tilings
from tests.grid.test_symmetry import symmetric_problem
from tests.grid.test_tilings import DOMINO, PENTOMINOES, SMALL, as_sets, random_problem, reference

RAGGED = CellSet.parse(
    "..########/##########/##########/##########/#########./##########/###......."
)
DOT = Polyomino.parse("#")


@pytest.fixture
def long(monkeypatch):
    """Treats every search as a long one."""
    for name in "SHORT_COUNT", "MODEST_COUNT", "EASY_LISTING":
        monkeypatch.setattr(_tilings, name, 0)


def by_ledgers(answer):
    return count_by_ledgers(Cover(answer._problem)) if answer._problem else None


def test_ledgers_against_exhaustive_search():
    rng, solvable = random.Random(0), 0
    for n in range(500):
        made = symmetric_problem(rng, n % 4 == 1, 1) if n % 2 else random_problem(rng)
        free, _, supply, at_most = made
        count = by_ledgers(tilings(free, supply, at_most=at_most))
        if count is not None:
            assert count == len(reference(free, free, supply, at_most))
            solvable += count > 0
    assert solvable > 50


@pytest.mark.parametrize("seed", range(3))
def test_ledgers_agree_with_the_search_on_ragged_boards(seed):
    rng, solvable = random.Random(seed), 0
    for _ in range(25):
        grid = Grid(*rng.choice([(5, 5), (3, 10), (7, 4), (32, 2)]))
        free = grid.cells(cell for cell in grid.all if grid.width == 32 or rng.random() < 0.9)
        kinds = 5 if grid.width == 32 else rng.choice([5, 16])
        shapes = rng.sample([*map(Polyomino.parse, SMALL[1:]), *PENTOMINOES], kinds)
        supply = {shape: rng.choice([1, 1, 1, 2, None]) for shape in shapes}
        supply |= {DOT: rng.randint(0, 2)}
        answer = tilings(free, supply, at_most=len(shapes) > 5 or rng.random() < 0.5, limit=10**9)
        count = by_ledgers(answer)
        assert count in (None, answer.count())
        solvable += bool(count)
    assert solvable > 8


def test_a_board_with_no_symmetry():
    answer = tilings(RAGGED, PENTOMINOES)
    assert answer.count() == by_ledgers(answer) == 3589


def test_the_search_takes_over_from_ledgers_that_give_up(long):
    """A line cannot hold so many ways."""
    grid = Grid(32, 2)
    supply = dict.fromkeys(map(Polyomino.parse, SMALL[:3])) | {Polyomino.parse("##/##"): 2}
    free = grid.all - grid.cells([(0, 0), (1, 0), (2, 0), (31, 1), (9, 1), (20, 0), (21, 0)])
    answer = tilings(free, supply)
    assert by_ledgers(answer) is None
    assert answer.count() == tilings(free, supply, limit=10**9).count() > 2**44


@pytest.mark.parametrize("hexes", [False, True])
def test_listing_by_symmetry_against_exhaustive_search(hexes, long):
    rng, several = random.Random(hexes), 0
    for _ in range(120):
        free, optional, supply, at_most = symmetric_problem(rng, hexes, 1)
        expected = reference(free, optional, supply, at_most)
        answer = tilings(free, supply, optional=optional, at_most=at_most)
        assert Counter(as_sets(answer)) == Counter(expected)
        several += len(expected) > 3
    assert several > 15


@pytest.mark.parametrize("hexes", [False, True])
def test_no_tiling_is_lost_or_repeated_wherever_a_listing_turns_to_symmetry(hexes, monkeypatch):
    rng, reordered = random.Random(hexes), 0
    monkeypatch.setattr(_tilings, "EASY_LISTING", 0)
    for _ in range(150):
        free, optional, supply, at_most = symmetric_problem(rng, hexes, rng.choice([1, 2]))
        answer = tilings(free, supply, optional=optional, at_most=at_most, apart=rng.random() < 0.2)
        if answer.count() > 2000:
            continue
        monkeypatch.setattr(_tilings, "SHORT_COUNT", 10**9)
        plain = list(answer)
        monkeypatch.setattr(_tilings, "SHORT_COUNT", rng.choice([0, 1, 3, 10]))
        found = list(answer)
        assert Counter(found) == Counter(plain)
        assert found[:1] == plain[:1]
        reordered += found != plain
    assert reordered > 8


def test_the_order_of_a_listing_does_not_depend_on_its_limit():
    board = Grid(15, 4).all
    every = list(tilings(board, PENTOMINOES))
    assert list(tilings(board, PENTOMINOES, limit=10**6)) == every
    assert list(islice(tilings(board, PENTOMINOES, limit=10**5), 100)) == every[:100]


@pytest.mark.parametrize("common_steps", [0, 10, 10**4])
def test_threads_against_exhaustive_search(common_steps, long, monkeypatch):
    monkeypatch.setattr(_threads, "COMMON_STEPS", common_steps)
    rng, solvable = random.Random(common_steps), 0
    for n in range(30):
        threads = rng.choice([2, 3])
        free, optional, supply, at_most = symmetric_problem(rng, n % 2, 1)
        answer = tilings(free, supply, optional=optional, at_most=at_most, limit=10**9)
        assert answer.count(threads=threads) == len(reference(free, optional, supply, at_most))
        free, pieces, rules = test_random_tilings.random_problem(rng)
        named = test_random_tilings.reference(free, pieces, **rules)
        ways = {test_random_tilings.unnamed(pieces, tiling) for tiling in named}
        assert tilings(free, pieces, **rules, limit=10**9).count(threads=threads) == len(ways)
        solvable += bool(ways)
    assert solvable > 8


def test_threads_give_the_published_counts():
    assert tilings(Grid(12, 5).all, PENTOMINOES).count(threads=3) == 4 * 1010
    assert tilings(Grid(12, 12).all, {DOMINO: None}).count(threads=2) == 53_060_477_521_960_000


def test_threads_share_the_steps_and_the_limit(monkeypatch):
    def watched(cover, limit, shortcut, share):
        def report(thread, taken):
            steps[thread] = taken
            share.report(thread, taken)

        return count(cover, limit, shortcut, share._replace(report=share.report and report))

    steps, count = {}, _threads.count_tilings
    monkeypatch.setattr(_threads, "count_tilings", watched)
    monkeypatch.setattr(_threads, "COMMON_STEPS", 4000)
    board = Grid(12, 5).all
    assert tilings(board, PENTOMINOES, limit=10**9).count(threads=2) == 4040
    total = sum(steps.values())
    assert max(steps.values()) < 0.6 * total
    assert tilings(board, PENTOMINOES, limit=total).count(threads=2) == 4040
    with pytest.raises(WorkLimitExceeded, match=f"limit of {total - 1} steps"):
        tilings(board, PENTOMINOES, limit=total - 1).count(threads=2)


def test_a_sum_of_shares_never_passes_what_one_thread_can_count(long):
    """Strips of 64 and 30 columns have F(65) * F(31) tilings, which is 1.25 * 2**64."""
    grid = Grid(64, 7)
    strips = grid.cells((x, y) for x, y in grid.all if y < 2 or (y in (3, 4) and x < 30))
    for threads in 1, 8:
        with pytest.raises(GridError, match="too many tilings"):
            tilings(strips, {DOMINO: None}).count(threads=threads)


@pytest.mark.parametrize(("side", "count"), [(40, None), (8, 2)])
def test_ctrl_c_stops_every_thread(side, count):
    pieces = dict.fromkeys([*PENTOMINOES, *map(Polyomino.parse, SMALL[4:])], count)
    endless = tilings(Grid(side, side).all, pieces, at_most=True, limit=10**9)
    finished = threading.Event()

    def counting():
        return [thread for thread in threading.enumerate() if thread.name.startswith("tilings")]

    def interrupt():
        while not finished.wait(0.01):
            if len(counting()) == 2:
                _thread.interrupt_main()
                return

    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            endless.count(threads=2)
    finally:
        finished.set()
        signal.signal(signal.SIGINT, inherited)
    assert not counting()


@pytest.mark.parametrize("threads", [0, -1, 257, 1.5, None, "2"])
def test_a_bad_number_of_threads(threads):
    fault = "is from 1 to 256" if isinstance(threads, int) else "must be a whole number"
    with pytest.raises(GridError, match=f"threads {fault}, not {threads!r}"):
        tilings(Grid(2, 2).all, [DOMINO]).count(threads=threads)
