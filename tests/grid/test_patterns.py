import json
import pickle
import random
from itertools import combinations, product
from pathlib import Path

import pytest

from boardcore.grid import CellSet, Found, Grid, Pattern, Patterns

CASES = Path(__file__).parents[1] / "cases" / "serengeti-scenes.jsonl"
TERRAINS = ["grass", "forest", "water", "rock"]
SIZES = [(1, 1), (1, 7), (6, 1), (3, 3), (7, 7), (8, 8), (64, 1), (1, 64), (13, 5), (64, 3)]
SIZES += [(2, 33), (5, 64), (22, 9), (63, 4), (64, 64)]


def build(form, slots, wide):
    if form == "line":
        return Pattern.line(slots, gaps=wide)
    if form == "around":
        return Pattern.around(slots, diagonal=wide)
    return Pattern.anywhere(slots)


def in_line(cells, wide, inside):
    """Whether cells, with None for an unmet slot, can be completed to a line."""
    known = [(i, cell) for i, cell in enumerate(cells) if cell]
    first, (x, y) = known[0]
    for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)]:
        line = [(x + dx * n, y + dy * n) for n in range(-64, 65)]
        if wide:
            line = [cell for cell in line if cell in inside]
            if all(cell in line for _, cell in known):
                slack = [0, *(line.index(cell) - i for i, cell in known), len(line) - len(cells)]
                if slack == sorted(slack):
                    return True
        else:
            run = line[64 - first : 64 - first + len(cells)]
            if inside.issuperset(run) and all(run[i] == cell for i, cell in known):
                return True
    return False


def in_ring(cells, wide, inside):
    steps = [step for step in product((-1, 0, 1), repeat=2) if any(step) and (wide or 0 in step)]
    centres = {cells[0]} if cells[0] else inside
    for x, y in filter(None, cells[1:]):
        centres = centres & {(x + dx, y + dy) for dx, dy in steps}
    return bool(centres)


def arranged(form, slots, wide, cells, inside):
    used = [(kind, cell) for (kind, _), cell in zip(slots, cells, strict=True) if cell]
    if len(set(used)) < len(used):
        return False
    return form == "anywhere" or (in_line if form == "line" else in_ring)(cells, wide, inside)


def off_ground(slots, cells, ground):
    pairs = zip(slots, cells, strict=True)
    return [
        cell for (_, kind), cell in pairs if cell and kind is not None and cell not in ground[kind]
    ]


def outcomes(form, slots, wide, pieces, ground, inside):
    """Every (slots met, waivers used), by trying each piece or none in each slot."""
    found = {(0, 0)}
    for cells in product(*([None, *pieces[kind]] for kind, _ in slots)):
        outcome = (len(cells) - cells.count(None), len(off_ground(slots, cells, ground)))
        if outcome not in found and arranged(form, slots, wide, cells, inside):
            found.add(outcome)
    return found


def random_board(rng, width, height):
    """Pieces crowd into a few rows and columns, so that patterns often match. Kinds overlap."""
    everywhere = list(product(range(width), range(height)))
    holes = rng.sample(everywhere, rng.choice([0, len(everywhere) // 6]))
    inside = set(everywhere) - set(holes)
    x, y = rng.choice(sorted(inside))
    xs = {x - 1, x, x + 1, rng.choice([0, width - 1, x])}
    ys = {y - 1, y, y + 1, rng.choice([0, height - 1, y])}
    crowd = sorted(inside.intersection(product(xs, ys)))
    pieces = [rng.sample(crowd, min(len(crowd), rng.randint(0, 4))) for _ in range(3)]
    ground = [{cell for cell in crowd if rng.random() < 0.45} for _ in range(3)]
    return Grid(width, height, inside), inside, pieces, ground


@pytest.mark.parametrize("form", ["anywhere", "line", "around"])
@pytest.mark.parametrize(("width", "height"), SIZES)
def test_against_exhaustive_search(form, width, height):
    rng = random.Random(f"{form} {width} {height}")
    for _ in range(12):
        grid, inside, pieces, ground = random_board(rng, width, height)
        board = [grid.cells(cells) for cells in pieces], [grid.cells(cells) for cells in ground]
        for _ in range(8):
            size, wide = rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5]), rng.random() < 0.6
            slots = [(rng.randrange(3), rng.choice([None, 0, 1, 2])) for _ in range(size)]
            pattern = build(form, slots, wide)
            possible = outcomes(form, slots, wide, pieces, ground, inside)
            fewest = min((used for met, used in possible if met == size), default=None)
            assert pattern.waivers(*board) == fewest
            for budget in range(size + 1):
                most = max(met for met, used in possible if used <= budget)
                assert pattern.progress(*board, budget) == most
                assert pattern.matches(*board, budget) == (most == size)
                assert (pattern.find(*board, budget) is not None) == (most == size)
            if found := pattern.find(*board):
                assert all(cell in pieces[slots[i][0]] for i, cell in enumerate(found.cells))
                assert arranged(form, slots, wide, found.cells, inside)
                assert list(found.waived) == off_ground(slots, found.cells, ground)
                assert len(found.waived) == fewest


def test_known_scenes():
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    assert len(cases) == 120
    for case in cases:
        position = case["position"]
        grid = Grid.parse(position["terrain"])
        wanted = [word.partition("@") for word in position["scene"]["animals"].split()]
        species = sorted({name for name, _, _ in wanted})
        slots = [
            (species.index(name), TERRAINS.index(on) if on else None) for name, _, on in wanted
        ]
        pieces = [
            grid.cells((x, y) for name, x, y in position["animals"] if name == kind)
            for kind in species
        ]
        ground = [grid.where(position["terrain"], letter) for letter in "GFWR"]
        form = {"terrain": "anywhere", "line": "line", "adjacent": "around"}
        pattern = build(form[position["scene"]["type"]], slots, True)
        assert pattern.waivers(pieces, ground) == case["sfx"], case


@pytest.mark.parametrize("size", [(7, 7), (19, 19)])
def test_many_patterns_answer_as_each_does(size):
    rng = random.Random(1)
    patterns = [
        build(form, [(rng.randrange(3), rng.choice([None, 0, 1, 2])) for _ in range(n)], True)
        for form, n, _ in product(["anywhere", "line", "around"], [2, 3, 4], range(5))
    ]
    deck = pickle.loads(pickle.dumps(Patterns(patterns)))
    assert list(deck) == patterns
    assert (len(deck), deck[-1]) == (45, patterns[-1])
    for _ in range(20):
        grid, _, pieces, ground = random_board(rng, *size)
        board = [grid.cells(cells) for cells in pieces], [grid.cells(cells) for cells in ground]
        for among in (None, [], rng.choices(range(45), k=6)):
            chosen = range(45) if among is None else among
            assert deck.waivers(*board, among) == [patterns[i].waivers(*board) for i in chosen]
            for budget in (0, 1):
                matching = [i for i in chosen if patterns[i].matches(*board, budget)]
                assert deck.matching(*board, budget, among) == matching
                progress = [patterns[i].progress(*board, budget) for i in chosen]
                assert deck.progress(*board, budget, among) == progress


def test_no_patterns():
    assert Patterns([]).waivers([], []) == []


def test_overlapping_ground_is_not_taken_greedily():
    pieces = [CellSet.parse("####")]
    ground = [CellSet.parse(row) for row in ("##..", ".##.", "..##", "#...")]
    pattern = Pattern.anywhere([(0, kind) for kind in range(4)])
    assert pattern.find(pieces, ground) == Found(((1, 0), (2, 0), (3, 0), (0, 0)), ())


def test_progress_needs_room_for_the_missing_piece():
    pattern = Pattern.line([(0, None), (1, None), (0, None)])
    nothing = Grid(4, 1).empty
    assert pattern.progress([CellSet.parse("#.#."), nothing], []) == 2
    assert pattern.progress([CellSet.parse("##.."), nothing], []) == 1


def test_the_highest_kinds():
    grid = Grid(3, 3)
    pieces = [grid.all if kind == 255 else grid.empty for kind in range(256)]
    assert Pattern.anywhere([(255, 255)]).matches(pieces, pieces)
    assert not Pattern.anywhere([(255, None), (63, None)]).matches(pieces, pieces)


def test_five_in_a_row_on_a_crowded_board():
    grid = Grid(19, 19)
    stones = grid.cells((x, y) for x, y in grid.all if (x + 2 * y) % 5)
    five = Pattern.line([(0, None)] * 5, gaps=False)
    assert (five.matches([stones], []), five.progress([stones], [])) == (False, 4)
    assert (10, 10) in five.find([stones | grid.cell(10, 10)], []).cells


def test_the_largest_patterns_on_the_fullest_board():
    grid = Grid(64, 64)
    board = [grid.all], [grid.cells((i, i) for i in range(20))]
    slots = [(0, 0)] * 32
    for pattern, fewest in [
        (Pattern.anywhere(slots), 12),
        (Pattern.line(slots), 31),
        (Pattern.around(slots[:9]), 6),
    ]:
        assert pattern.waivers(*board) == len(pattern.find(*board).waived) == fewest
        assert pattern.progress(*board, fewest - 1) == len(pattern.slots) - 1


def test_patterns_are_values():
    slots = [(0, None), (1, 2)]
    patterns = [Pattern.anywhere(slots), Pattern.anywhere(slots[:1])]
    patterns += [build(form, slots, wide) for form in ("line", "around") for wide in (True, False)]
    assert all(a != b for a, b in combinations(patterns, 2))
    for pattern in patterns:
        assert {pattern} == {pickle.loads(pickle.dumps(pattern)), eval(repr(pattern))}
    assert patterns[0].slots == tuple(slots)
