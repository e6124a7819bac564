"""What a careful Python programmer would write without the kernels, to be timed beside them.

A board is one integer, with a spare column so that a shift cannot carry a cell to the next row.
As with the kernels, whatever depends only on a shape or a pattern is prepared beforehand.
"""

from collections import Counter


def to_int(cells, width):
    return sum(1 << y * (width + 1) + x for x, y in cells)


def to_offsets(shape, width):
    return [[y * (width + 1) + x for x, y in cells] for cells in shape.orientations]


def count_placements(orientations, free, touching):
    total = 0
    for offsets in orientations:
        fit, meet = -1, 0
        for offset in offsets:
            fit &= free >> offset
            meet |= touching >> offset
        total += (fit & meet).bit_count()
    return total


def components(cells, width):
    stride = width + 1
    parts = []
    while cells:
        part, grown = 0, cells & -cells
        while grown != part:
            part = grown
            grown = (part | part << 1 | part >> 1 | part << stride | part >> stride) & cells
        parts.append(part)
        cells ^= part
    return parts


def prepare_pattern(form, slots):
    needs = list(Counter(kind for kind, _ in slots).items())
    # Slots with a ground condition choose first, which makes a greedy choice right.
    loose = sorted(slots[form == "around" :], key=lambda slot: slot[1] is None)
    return MATCHERS[form], needs, slots, loose


def matching(patterns, pieces, ground):
    """The indexes that match. pieces[kind] lists cells, and ground maps a cell to its one kind."""
    found = []
    for i, (matcher, needs, slots, loose) in enumerate(patterns):
        for kind, count in needs:
            if len(pieces[kind]) < count:
                break
        else:
            if matcher(slots, loose, pieces, ground):
                found.append(i)
    return found


def match_anywhere(slots, loose, pieces, ground, centre=None):
    used = [centre]
    for kind, wanted in loose:
        for cell in pieces[kind]:
            if (wanted is not None and ground[cell] != wanted) or cell in used:
                continue
            if centre is None or (abs(cell[0] - centre[0]) < 2 and abs(cell[1] - centre[1]) < 2):
                used.append(cell)
                break
        else:
            return False
    return True


def match_around(slots, loose, pieces, ground):
    kind, wanted = slots[0]
    for centre in pieces[kind]:
        if wanted is not None and ground[centre] != wanted:
            continue
        if match_anywhere(slots, loose, pieces, ground, centre):
            return True
    return False


def match_line(slots, loose, pieces, ground):
    kind, wanted = slots[0]
    for start in pieces[kind]:
        if wanted is not None and ground[start] != wanted:
            continue
        if continue_line(slots, 1, start, None, pieces, ground):
            return True
    return False


def continue_line(slots, n, last, heading, pieces, ground):
    if n == len(slots):
        return True
    kind, wanted = slots[n]
    x, y = last
    for cell in pieces[kind]:
        if (cell[0] == x) == (cell[1] == y) or (wanted is not None and ground[cell] != wanted):
            continue
        way = (cell[0] == x, cell > last)
        if heading in (None, way) and continue_line(slots, n + 1, cell, way, pieces, ground):
            return True
    return False


MATCHERS = {"anywhere": match_anywhere, "line": match_line, "around": match_around}


def score_placements(shape, free, touching):
    """A loop over the compiled sets, as a bot would write it."""
    edge, scores = free.grid.edge, []
    for spot in shape.placements(free, touching):
        cells = spot.cells
        pockets = sum([len(part) < 5 for part in (free - cells).components()])
        scores.append(0.5 * len(cells & edge) - 0.25 * len(cells.neighbours() & free) - pockets)
    return scores


def exact_cover_options(free, pieces, cross=None):
    """A row for each placement of each piece, naming the piece and its cells.

    The piece `cross` keeps to one quarter of the board. On an oblong with even sides, that leaves
    one of each four tilings that are images of each other.
    """
    width, height = free.grid.width, free.grid.height
    return [
        [f"piece {i}", *(f"{x},{y}" for x, y in spot.cells)]
        for i, shape in enumerate(pieces)
        for spot in shape.placements(free)
        if shape != cross or (spot.x + 1 < width // 2 and spot.y + 1 < height // 2)
    ]
