"""Counts that use a board's symmetry."""

import random
from collections import Counter

import pytest

from boardcore.grid import Grid, HexGrid, Polyhex, Polyomino, WorkLimitExceeded, tilings
from tests.grid.test_tilings import PENTOMINOES, SMALL, reference

POLYHEXES = [[(0, 0)], [(0, 0), (1, 0)], [(0, 0), (1, 0), (2, 0)], [(0, 0), (1, 0), (0, 1)]]
POLYHEXES += [[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 0), (2, 0), (2, 1)]]


def symmetric_problem(rng, hexes, radius):
    """Cells that some turn or mirror leaves alone, and pieces that it may or may not."""
    if hexes:
        grid = HexGrid.hexagon(radius)
        moves = [lambda q, r: (-r, q + r), lambda q, r: (-q - r, q), lambda q, r: (-q, -r)]
        moves += [lambda q, r: (r, q), lambda q, r: (-q, q + r), lambda q, r: (-r, -q)]
        forms, make = POLYHEXES, Polyhex
    else:
        w = rng.choice([2, 3]) * radius
        h = rng.choice([w, w, 5 * radius - w])
        grid = Grid(w, h)
        moves = [lambda x, y: (w - 1 - x, y), lambda x, y: (w - 1 - x, h - 1 - y)]
        moves += [lambda x, y: (y, x), lambda x, y: (w - 1 - y, x)] * (w == h)
        forms, make = [Polyomino.parse(text).cells for text in SMALL], Polyomino
    moves, roles = rng.sample(moves, rng.randint(1, 2)), {}
    for cell in grid.all:
        role, orbit = rng.choice("ffffffo "), [cell]
        for member in orbit:
            if member not in roles:
                roles[member] = role
                orbit += [move(*member) for move in moves]
    supply = {}
    for form in rng.sample(forms, rng.randint(1, 3)):
        rotate, flip, count = rng.random() < 0.8, rng.random() < 0.6, rng.choice([None, 1, 1, 2])
        supply[make(form, rotate=rotate, flip=flip)] = count
        if rng.random() < 0.5:
            twin = make([(y, x) for x, y in form], rotate=rotate, flip=flip)
            supply[twin] = rng.choice([count, count, 1])
    if rng.random() < 0.6:
        supply[make([(0, 0)])] = None
    free, optional = (grid.cells(c for c in roles if roles[c] == wanted) for wanted in "fo")
    return free, optional, supply, rng.random() < 0.4


@pytest.fixture
def shortcuts(monkeypatch):
    """Makes even the shortest count look for symmetry, and tallies what it finds."""
    from boardcore.grid.covers import _tilings

    def recording(*problem):
        found = find(*problem)
        tally[None if found is None else found.needed is not None] += 1
        return found

    tally, find = Counter(), _tilings.find_shortcut
    monkeypatch.setattr(_tilings, "SHORT_COUNT", 0)
    monkeypatch.setattr(_tilings, "find_shortcut", recording)
    return tally


@pytest.mark.parametrize("hexes", [False, True])
def test_against_exhaustive_search(hexes, shortcuts):
    rng = random.Random(hexes)
    for _ in range(120):
        free, optional, supply, at_most = symmetric_problem(rng, hexes, 1)
        expected = len(reference(free, optional, supply, at_most))
        assert tilings(free, supply, optional=optional, at_most=at_most).count() == expected
    assert min(shortcuts[kind] for kind in (False, True)) >= 5


@pytest.mark.parametrize("hexes", [False, True])
def test_larger_boards_against_a_count_without_symmetry(hexes, shortcuts, monkeypatch):
    rng, counts = random.Random(hexes), []
    for _ in range(80):
        free, optional, supply, at_most = symmetric_problem(rng, hexes, 2)
        answer = tilings(free, supply, optional=optional, at_most=at_most)
        counts.append((answer, answer.count()))
    assert min(shortcuts[kind] for kind in (None, False, True)) >= 3
    monkeypatch.setattr("boardcore.grid.covers._tilings.find_shortcut", lambda *_: None)
    assert [answer.count() for answer, _ in counts] == [count for _, count in counts]


def test_more_cells_than_a_word(shortcuts):
    bar, square = Polyomino.parse("#" * 9), Polyomino.parse("###/###/###")
    for supply in {bar: None, square: None}, {bar: None, square: 3, Polyomino.parse("###"): 3}:
        answer = tilings(Grid(9, 9).all, supply)
        assert answer.count() == sum(1 for _ in answer) > 0
    supply = {Polyomino.parse("#" * size): count for size, count in {5: None, 3: 1, 2: 1}.items()}
    answer = tilings(Grid(13, 5).all, supply)
    assert answer.count() == sum(1 for _ in answer) > 0
    assert shortcuts == {False: 2, True: 1}


def test_a_mirror_may_swap_one_sided_pieces():
    forms = [form for shape in PENTOMINOES for form in shape.orientations]
    pieces = list(dict.fromkeys(Polyomino(form, flip=False) for form in forms))
    assert len(pieces) == 18
    answer = tilings(Grid(5, 5).all, pieces, at_most=True)
    assert answer.count() == sum(1 for _ in answer) > 0


def test_symmetry_saves_steps(monkeypatch):
    answer = tilings(Grid(12, 5).all, PENTOMINOES, limit=1_000_000)
    assert answer.count() == len(list(answer)) == 4040
    with pytest.raises(WorkLimitExceeded, match="limit of 50000 steps"):
        tilings(Grid(12, 5).all, PENTOMINOES, limit=50_000).count()
    monkeypatch.setattr("boardcore.grid.covers._tilings.find_shortcut", lambda *_: None)
    for ask in list, lambda found: found.count():
        with pytest.raises(WorkLimitExceeded):
            ask(answer)
