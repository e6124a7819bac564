"""A picture as SVG. It has no style sheet or script, so many can share one page."""

from collections.abc import Sequence
from functools import lru_cache, partial
from html import escape
from typing import Any

from msgspec.structs import replace

from boardcore.grid import Graph
from boardcore.render.colours import INK, pale
from boardcore.render.default.items import Die, Slip, laid_out
from boardcore.render.icons import Icon
from boardcore.render.ids import Ids
from boardcore.render.layout import Spacing, arrange, extent
from boardcore.render.lettering import shorten, wrap
from boardcore.render.model import (
    Board,
    Card,
    Chart,
    Counter,
    Ground,
    Layer,
    Note,
    Panel,
    Part,
    Picture,
    Piece,
    Space,
    Tile,
    Wedge,
    alone,
    has_shape,
)
from boardcore.render.vector import board as vector_board
from boardcore.render.vector import cards
from boardcore.render.vector.network import network
from boardcore.render.vector.primitives import (
    FAINT,
    LINE,
    Figure,
    box,
    label,
    length,
    lines_at,
    stamps,
)

WIDTH = 1100
PAPER = "#f3efe6"
RULE = "#d5cfc0"
SPACING = Spacing(across=8, down=8, narrowest=220)
ROOT = (
    'xmlns="http://www.w3.org/2000/svg" role="img" font-family="Helvetica,Arial,sans-serif" '
    f'font-size="13" fill="{INK}"'
)


def document(whole: Panel) -> str:
    return _image(sheet(whole), whole.title)


def preview(shape: Any) -> str:
    """One shape by itself, as a notebook shows it."""
    if isinstance(shape, Icon):
        return _image(Figure(96, 96, stamps(shape, [48 + 48j], 96), icons=(shape,)), "Icon")
    parts = shape.parts if isinstance(shape, Picture) else [shape]
    return on_paper(_arranged(parts, WIDTH - 24, 0), type(shape).__name__)


def on_paper(placed: list[tuple[int, int, Figure]], title: str) -> str:
    """An image of some figures, with a margin."""
    width, height = (side + 24 for side in extent(placed))
    paper = box(0, 0, width, height, PAPER, radius=8)
    figure = Figure(width, height, paper, tuple((x + 12, y + 12, f) for x, y, f in placed))
    return _image(figure, title)


def _image(figure: Figure, title: str) -> str:
    size = f'width="{figure.width}" height="{figure.height}"'
    return (
        f'<svg {ROOT} {size} viewBox="0 0 {figure.width} {figure.height}" '
        f'style="max-width:100%;height:auto" aria-label="{escape(title)}">'
        f"{figure.flattened(Ids())}</svg>"
    )


def sheet(whole: Panel) -> Figure:
    """The outermost panel, on paper of its own, so that it reads on a dark page too."""
    placed = _arranged(whole.parts, WIDTH - 24, 0)
    width, height = extent(placed)
    width, height = max(WIDTH, width + 24), height + 52
    title = shorten(whole.title, WIDTH - 24, partial(length, size=18, bold=True))
    markup = box(0, 0, width, height, PAPER, radius=8) + label(12, 21, title, 18, bold=True)
    return Figure(width, height, markup, tuple((x + 12, y + 40, f) for x, y, f in placed))


@lru_cache(maxsize=2048)
def draw(part: Part, room: int, depth: int = 0) -> Figure:
    """One part. A browser asks for each by itself, and lays out the panels in its own way."""
    return _figure(part, room, depth)._replace(part=part)


def _figure(part: Part, room: int, depth: int) -> Figure:
    match part:
        case Panel():
            return _panel(part, room, depth)
        case Board(grid=Graph()):
            return network(part, room)
        case Board():
            return vector_board.board(part, room)
        case Die():
            return cards.die(part)
        case Slip():
            return cards.slip(part)
        case Card():
            return cards.card(part, room)
        case Space():
            return cards.space(part, room)
        case Counter():
            return cards.counter(part, room)
        case Chart():
            return _chart(part)
        case Note():
            lines = wrap(part.text, room, length)
            return Figure(room, LINE * len(lines), lines_at(0, 8, lines))
    return _loose(part, room)


def _arranged(parts: Sequence[Part], room: int, depth: int) -> list[tuple[int, int, Figure]]:
    """Cards and panels that stand side by side are stretched to one height."""
    placed = arrange(laid_out(parts), room, partial(draw, depth=depth), SPACING)
    tallest: dict[tuple[int, type], int] = {}
    for _, y, figure in placed:
        row = y, type(figure.part)
        tallest[row] = max(tallest.get(row, 0), figure.height)
    return [(x, y, stretched(f, tallest[y, type(f.part)], depth)) for x, y, f in placed]


def stretched(figure: Figure, height: int, depth: int) -> Figure:
    part = figure.part
    if height > figure.height and isinstance(part, Card | Panel) and type(part) not in (Die, Slip):
        return _taller(part, figure.width, height, depth)
    return figure


@lru_cache(maxsize=1024)
def _taller(part: Card | Panel, width: int, height: int, depth: int) -> Figure:
    if isinstance(part, Card):
        return cards.card(part, width, height)._replace(part=part)
    return _panel(part, width, depth, height)._replace(part=part)


def _panel(panel: Panel, room: int, depth: int, least_height: int = 0) -> Figure:
    pad = 0 if depth else 10
    top = pad + 21 * bool(panel.title)
    placed = _arranged(panel.parts, room - 2 * pad, depth + 1)
    width, height = extent(placed)
    width, height = max(room, width + 2 * pad), max(least_height, top + height + pad)
    title = shorten(panel.title, width - 2 * pad, partial(length, size=14, bold=True))
    if depth:
        markup = label(0, 9, title, 12, FAINT, bold=True)
    else:
        markup = box(0, 0, width, height, "#fdfcf8", RULE, 6) + label(pad, 17, title, 14, bold=True)
    return Figure(width, height, markup, tuple((x + pad, y + top, f) for x, y, f in placed))


def _chart(chart: Chart) -> Figure:
    rows = [[shorten(str(cell), 300, length) for cell in row] for row in chart.rows]
    widths = [max(map(length, column)) + 20 for column in zip(*rows, strict=True)]
    markup = []
    for number, row in enumerate(rows):
        y = 22 * number
        if number % 2:
            markup.append(box(0, y, sum(widths), 22, "#efebe0"))
        for column, cell in enumerate(row):
            x = sum(widths[:column]) + 5
            markup.append(label(x, y + 11, cell, bold=chart.headed and not number))
    return Figure(sum(widths), 22 * len(rows), "".join(markup))


def _loose(layer: Layer, room: int) -> Figure:
    """A tile under its name, a supply of pieces over it, or a sample beside it."""
    caption = shorten(layer._caption, room - 30, partial(length, size=12))
    if has_shape(layer):
        shape = vector_board.diagram(alone(layer), 20 if layer.icon else 15, empty=False)
        width, height = max(shape.width, length(caption, 11)) + 4, max(shape.height, 30)
        markup = label(width / 2, 7, caption, 11, anchor="middle")
        return Figure(width, height + 17, markup, (((width - shape.width) // 2, 17, shape),))
    if isinstance(layer, Piece) and layer.icon and layer.count is not None:
        width = max(48, length(caption, 11))
        sample = vector_board.layer(replace(layer, cells=[(0, 0)]), 48, "square")
        markup = label(width / 2, 54, caption, 11, anchor="middle")
        return Figure(width, 62, markup, ((width // 2 - 24, 0, sample),))
    if isinstance(layer, Ground) and layer.icon:  # in a corner, it would be too small to learn
        layer = Tile(layer.title or layer.name, (), pale(layer.colour), icon=layer.icon)
    elif isinstance(layer, Wedge):
        layer = Ground(layer.title or layer.name, (), layer.colour, layer.symbol, icon=layer.icon)
    sample = vector_board.layer(replace(layer, cells=[(0, 0)]), 24, "square")
    return Figure(32 + length(caption, 12), 24, label(28, 12, caption, 12), ((0, 0, sample),))
