"""Boards of squares or hexes and their layers, as SVG."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from math import ceil, floor
from typing import Any

from boardcore.grid import HexGrid
from boardcore.render.changes import Highlight
from boardcore.render.colours import BARE, dark, ink_on, mix, pale, rgb
from boardcore.render.folding import Folds, folded
from boardcore.render.geometry import box_of, centre, corners, has_sides, in_sight, line_ends
from boardcore.render.model import (
    IN_SIGHT,
    Badge,
    Board,
    Cell,
    Ground,
    Layer,
    Mark,
    Region,
    Sign,
    Tile,
    Wedge,
)
from boardcore.render.tile_parts import PartPiece, TiledBoard, TileLayer, places_on
from boardcore.render.vector.primitives import (
    FAINT,
    Figure,
    SitePlan,
    box,
    label,
    length,
    outline,
    stamps,
    titled,
    xy,
)
from boardcore.render.vector.tiles import tile_markup

RULER = 16
LARGEST_CELL, LARGEST_DETAILED = 44, 64
LEAST_RULED, LEAST_NUMBERED = 14, 30
USUAL_WIDTH, LARGE_WIDTH = 520, 720
HEX_STEPS = HexGrid.hexagon(0).directions


def board(shown: Board, room: int, *, labelled: bool = False) -> Figure:
    """A board with its coordinates, as large as suits its grid.

    If `labelled`, it is large enough to number every row and column, or every hex.
    """
    shown, folds = folded(shown)
    cells = in_sight(shown)
    square = cells.grid.kind == "square"
    start, _ = _extent(shown)
    spread = span(shown) + (0 if square else 1 + 1j)
    icons = has_icons(shown)
    small = square and not icons and not isinstance(shown, TiledBoard)
    across = min(room, USUAL_WIDTH if small else LARGE_WIDTH) - RULER - icons
    fitting = int(min(across / spread.real, (min(room, USUAL_WIDTH) - RULER) / spread.imag))
    size = max(10, min(LARGEST_DETAILED if icons or has_sides(shown) else LARGEST_CELL, fitting))
    if labelled:
        size = max(size, LEAST_RULED if square else LEAST_NUMBERED)
    inner = _diagram(shown, size)
    origin = (0.5 + 0.5j) * size - complex(floor(start.real * size), floor(start.imag * size))
    if square:
        rulers = _rulers(*box_of(shown), size, folds)
        left = rulers.width
        plan = SitePlan(origin + complex(left, RULER), size)
        children = (0, 0, rulers), (left, RULER, inner)
        return Figure(inner.width + left + 1, inner.height + RULER + 1, "", children, plan=plan)
    (x, y, ground), *layers = inner.children
    # A board that grows has no straight edge to number, so its empty cells say where they are.
    numbered = labelled or (shown.margin is not None and size >= LEAST_NUMBERED)
    numbers = (_coordinates if numbered else _hex_rulers)(cells, size, folds)
    layers.insert(len(layers) if labelled else 0, (x, y, numbers))
    inner = inner._replace(children=((x, y, ground), *layers))
    pad = 1 if numbered else RULER + 2
    plan = SitePlan(origin + complex(pad, pad), size)
    return Figure(
        inner.width + 2 * pad, inner.height + 2 * pad, "", ((pad, pad, inner),), plan=plan
    )


def has_icons(shown: Board) -> bool:
    return any(each.icon for each in shown.layers)


def span(shown: Board) -> complex:
    """Its width and height, in cells."""
    start, end = _extent(folded(shown)[0])
    return end - start


def _extent(shown: Board) -> tuple[complex, complex]:
    """The corners of the box round the board, in cells."""
    cells = in_sight(shown)
    if (kind := cells.grid.kind) == "square":
        xs, ys = box_of(shown)
        return complex(xs.start, ys.start), complex(xs.stop, ys.stop)
    return _hex_extent(cells, kind)


@lru_cache(maxsize=32)
def _hex_extent(cells: Any, kind: str) -> tuple[complex, complex]:
    points = [_middle(cell, 1, kind) + corner for cell in cells for corner in corners(kind)]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def diagram(shown: Board, size: int, *, empty: bool = True) -> Figure:
    """The cells alone; without `empty`, only their layers."""
    return _diagram(folded(shown)[0], size, empty)


def _diagram(shown: Board, size: int, empty: bool = True) -> Figure:
    cells = in_sight(shown)
    layers = [bare(cells, size)] * empty
    scale = 0.68 if has_sides(shown) else 1  # so that a piece does not hide the sides' symbols
    marked = {cell for each in shown.layers if type(each) is Mark for cell in each.cells}
    for each in shown.layers:
        if not each.cells or (isinstance(each, Sign) and each.symbol == IN_SIGHT):
            continue
        clear = (
            cell for cell in (each.cells if type(each) is Region else ()) if cell not in marked
        )
        layers.append(layer(each, size, cells.grid.kind, scale, next(clear, None)))
    start, end = (corner * size for corner in _extent(shown))
    left, top = floor(start.real), floor(start.imag)
    children = tuple((-left, -top, figure) for figure in layers)
    return Figure(ceil(end.real) - left, ceil(end.imag) - top, "", children)


@lru_cache(maxsize=32)
def _rulers(xs: range, ys: range, size: int, folds: Folds) -> Figure:
    """Its width is that of the rows' numbers."""
    across, down = [*map(folds.columns.label, xs)], [*map(folds.rows.label, ys)]
    left = max(RULER, *(length(text, 9) + 3 for text in down))
    step = 1 if size >= LEAST_RULED else 2
    wide_step = max(step, *(ceil(length(text, 9) / size) for text in across))
    numbers = [
        label(left + (n + 0.5) * size, 7, across[n], 9, FAINT, anchor="middle")
        for n in range(0, len(xs), wide_step)
    ]
    numbers += [
        label(left / 2 - 2, RULER + (n + 0.5) * size, down[n], 9, FAINT, anchor="middle")
        for n in range(0, len(ys), step)
    ]
    return Figure(left, 0, "".join(numbers))


@lru_cache(maxsize=32)
def _hex_rulers(cells: Any, size: int, folds: Folds) -> Figure:
    """Each number stands at one end of its line of cells, with a stroke along it."""
    kind, marks = cells.grid.kind, []
    for axis in 0, 1:
        along = centre(kind, (-axis, 1 - axis))
        for number, cell in line_ends(cells, axis).items():
            if size >= 24 or number % 2 == 0:
                side = _middle(cell, size, kind) + along * size / 2
                at = side - along * 11
                marks.append(f'<path d="M{xy(side)} {xy(side - along * 4)}" stroke="{FAINT}"/>')
                text = folds[axis].label(number)
                marks.append(label(at.real, at.imag, text, 9, FAINT, anchor="middle"))
    return Figure(0, 0, "".join(marks))


@lru_cache(maxsize=32)
def _coordinates(cells: Any, size: int, folds: Folds) -> Figure:
    numbers = (_coordinate(cell, folds.label(cell), size, cells.grid.kind) for cell in cells)
    return Figure(0, 0, "", tuple((0, 0, number) for number in numbers))


@lru_cache(maxsize=2048)
def _coordinate(cell: Cell, text: str, size: int, kind: str) -> Figure:
    at = _middle(cell, size, kind)
    font = min(9, 9 * size / length(text, 9))
    return Figure(0, 0, label(at.real, at.imag, text, font, FAINT, anchor="middle"))


def _middle(cell: Cell, size: int, kind: str) -> complex:
    return (centre(kind, cell) + 0.5 + 0.5j) * size


def _shapes(cells: Iterable[Cell], size: int, kind: str) -> str:
    if kind == "square":
        return "".join(f"M{x * size} {y * size}h{size}v{size}h-{size}z" for x, y in cells)
    rim = [corner * size for corner in corners(kind)[:-1]]
    middles = [_middle(cell, size, kind) for cell in cells]
    return "".join(f"M{' '.join(xy(middle + corner) for corner in rim)}z" for middle in middles)


def _filled(cells: Iterable[Cell], size: int, kind: str, fill: str) -> str:
    path = _shapes(cells, size, kind)
    return f'<path d="{path}" fill="{fill}" stroke="{mix(fill, "black", 0.16)}"/>'


def _wall(cells: Collection[Cell], size: int, kind: str) -> str:
    """The start of a path element round some cells."""
    if kind == "square":
        return f'<path d="{outline(cells, size)}" fill="none"'
    inside, rim = set(cells), [corner * size for corner in corners(kind)]
    path = "".join(
        f"M{xy(middle + rim[side])} {xy(middle + rim[side + 1])}"
        for x, y in cells
        for middle in [_middle((x, y), size, kind)]
        for side, (dx, dy) in enumerate(HEX_STEPS)
        if (x + dx, y + dy) not in inside
    )
    return f'<path d="{path}" fill="none" stroke-linecap="round"'


@lru_cache(maxsize=32)
def bare(cells: Any, size: int) -> Figure:
    return Figure(0, 0, _filled(cells, size, cells.grid.kind, BARE))


@lru_cache(maxsize=8192)
def layer(
    shown: Layer, size: int, kind: str, token_scale: float = 1, sign: Cell | None = None
) -> Figure:
    """`sign` is the cell for a region's symbol, where no mark will hide it."""
    cells = tuple(shown.cells)
    if isinstance(shown, Ground):
        markup = _ground(shown, cells, size, kind, token_scale)
    elif isinstance(shown, Highlight):
        frame = f'{_wall(cells, size, kind)} stroke-linejoin="round"'
        markup = f'{frame} stroke="#111" stroke-width="5"/>{frame} stroke="#0ff" stroke-width="3"/>'
    elif isinstance(shown, Region):
        markup = _region(shown, cells, size, kind, sign or cells[0])
    elif isinstance(shown, Tile):
        markup = _tile(shown, cells, size, kind)
    elif isinstance(shown, TileLayer):
        markup = "".join(
            f'<g transform="translate({xy(_middle((x, y), size, kind))})">'
            f"{tile_markup(tile, size)}</g>"
            for x, y, tile in cells
        )
    elif isinstance(shown, PartPiece):
        markup = "".join(_on_part(shown, site, size, kind) for site in cells)
    elif isinstance(shown, Wedge):
        markup = _sides(shown, size, kind)
    elif isinstance(shown, Badge):
        # On a lattice, which has small tokens, it keeps clear of the corners.
        aside, share = (0.32 - 0.32j, 0.5) if token_scale > 0.5 else (0.3 + 0j, 0.36)
        spots = (_middle(cell, size, kind) + aside * size for cell in cells)
        markup = "".join(token(shown, at, max(18, size * share)) for at in spots)
    else:
        markup = "".join(token(shown, _middle(c, size, kind), size * token_scale) for c in cells)
    icons = shown.icon, shown.pattern if isinstance(shown, Tile) else None
    return Figure(0, 0, titled(shown.title or shown.name, markup), icons=icons)


def _on_part(shown: PartPiece, site: Any, size: int, kind: str) -> str:
    x, y, tile, name, before = site
    within = places_on(tile, tile.part(name))[0] + before * (0.1 - 0.1j)
    return token(shown, _middle((x, y), size, kind) + within * size, max(14, size * 0.5))


def _at_top(
    cell: Cell, size: int, kind: str, text: str, font: float, ink: str, scale: float = 1
) -> str:
    """A sign in a hex, clear of any piece."""
    at = _middle(cell, size, kind) + corners(kind)[5 if kind == "pointy" else 4] * size * (
        0.34 + 0.4 * scale
    )
    return label(at.real, at.imag, text, font, ink, bold=True, anchor="middle")


def _ground(shown: Ground, cells: tuple[Cell, ...], size: int, kind: str, scale: float) -> str:
    font, ink = max(11, size * 0.3 * scale), dark(shown.colour)
    if shown.icon:
        aside = (-0.34 + 0.34j if kind == "square" else -0.2 + 0.3j) * size
        spots = [_middle(cell, size, kind) + aside for cell in cells]
        icons = stamps(shown.icon, spots, size * 0.32, shown.colour)
        return _filled(cells, size, kind, pale(shown.colour)) + icons
    signs = [
        label(x * size + 1.5, y * size + font * 0.6, shown.symbol, font, ink, bold=True)
        if kind == "square"
        else _at_top((x, y), size, kind, shown.symbol, max(8, size * 0.24 * scale), ink, scale)
        for x, y in cells
    ]
    return _filled(cells, size, kind, pale(shown.colour)) + "".join(signs)


def _region(shown: Region, cells: tuple[Cell, ...], size: int, kind: str, sign: Cell) -> str:
    ink, (x, y) = dark(shown.colour), sign
    wall = f'{_wall(cells, size, kind)} stroke="{ink}" stroke-width="2"/>'
    if shown.icon:
        corner = _middle((x, y), size, kind) - (0.24 + 0.24j) * size
        return wall + stamps(shown.icon, [corner], size * 0.42, shown.colour)
    if kind != "square":
        return wall + _at_top((x, y), size, kind, shown.symbol, 9, ink)
    return wall + label(x * size + 3, y * size + 7, shown.symbol, 9, ink)


def _tile(shown: Tile, cells: tuple[Cell, ...], size: int, kind: str) -> str:
    colour = rgb(shown.colour)
    middles = [_middle(cell, size, kind) for cell in cells]
    mean = sum(middles) / len(middles)
    at = min(middles, key=lambda middle: round(abs(middle - mean), 6))
    font, seam = size * 0.62, mix(colour, "white", 0.3)
    symbol = label(at.real, at.imag, shown.symbol, font, ink_on(colour), bold=True, anchor="middle")
    symbol = stamps(shown.icon, [at], size * 1.04, colour) or symbol
    symbol = stamps(shown.pattern, (m for m in middles if m != at), size * 0.8, colour) + symbol
    if kind != "square":
        body = f'<path d="{_shapes(cells, size, kind)}" fill="{colour}" stroke="{seam}"/>'
        wall = f'{_wall(cells, size, kind)} stroke="{dark(colour)}" stroke-width="2"/>'
        return body + wall + symbol
    seams = [f"M{x * size} {y * size + 3}v{size - 6}" for x, y in cells if (x - 1, y) in cells]
    seams += [f"M{x * size + 3} {y * size}h{size - 6}" for x, y in cells if (x, y - 1) in cells]
    # Among patterns, only a gap tells neighbours of one colour apart.
    edge = outline(cells, size, 2 if shown.pattern and size > 20 else 1)
    return (
        f'<path d="{edge}" fill="{colour}" stroke="{dark(colour)}" '
        'stroke-width="1.5" stroke-linejoin="round"/>'
        f'<path d="{"".join(seams)}" stroke="{seam}"/>{symbol}'
    )


def _sides(shown: Wedge, size: int, kind: str) -> str:
    """A wedge from the middle to each side, with the cell's outline along that side."""
    rim, ink = [corner * size for corner in corners(kind)], dark(shown.colour)
    wedges, walls, signs = [], [], []
    for x, y, side in shown.cells:
        middle = _middle((x, y), size, kind)
        a, b = middle + rim[side], middle + rim[side + 1]
        wedges.append(f"M{xy(middle)} {xy(a)} {xy(b)}z")
        walls.append(f"M{xy(a)} {xy(b)}")
        at = middle + ((a + b) / 2 - middle) * 0.72
        sign = stamps(shown.icon, [at], size * 0.24, shown.colour)
        signs.append(
            sign or label(at.real, at.imag, shown.symbol, size * 0.19, ink, anchor="middle")
        )
    fill = mix(shown.colour, "white", 0.4)
    return (
        f'<path d="{"".join(wedges)}" fill="{fill}"/>'
        f'<path d="{"".join(walls)}" stroke="#444" stroke-linecap="round"/>{"".join(signs)}'
    )


def token(shown: Layer, at: complex, size: float) -> str:
    if shown.icon:
        return stamps(shown.icon, [at], size * 0.84, shown.colour)
    colour, x, y = rgb(shown.colour), round(at.real, 1), round(at.imag, 1)
    if isinstance(shown, Mark):
        half, ink = size * 0.32, dark(colour)
        body = box(x - half, y - half, 2 * half, 2 * half, pale(colour), colour, 3)
    else:
        half, ink = size * 0.35, ink_on(colour)
        body = f'<circle cx="{x:g}" cy="{y:g}" r="{half:g}" fill="{colour}" stroke="#222"/>'
    font = min(
        size * (0.52 if shown.symbol[1:] == "" else 0.38),
        half * 180 / max(1, length(shown.symbol, 100, bold=True)),
    )
    return body + label(x, y, shown.symbol, font, ink, bold=True, anchor="middle")
