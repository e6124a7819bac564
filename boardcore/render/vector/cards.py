"""Cards, counters and spaces, as SVG."""

from collections.abc import Sequence
from functools import lru_cache, partial

from boardcore.grid import Graph
from boardcore.render.colours import INK, WHITE, mix, pale, rgb
from boardcore.render.geometry import has_sides
from boardcore.render.icons import Icon
from boardcore.render.lettering import shorten, wrap
from boardcore.render.model import Board, Card, Counter, Space
from boardcore.render.vector import board as vector_board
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
    titled,
)

WIDTH, DIAGRAM_WIDTH = 160, 144
"""Two cards fit a phone."""
ART = 96
"""The height of a diagram with icons. They all have the same, so that cards line up."""
GAP = 16
CHIP = "#e9e4d7"
PIPS = {"1": "4", "2": "26", "3": "246", "4": "0268", "5": "02468", "6": "023568"}
"""Places in a square of three by three, row by row."""


def card(shown: Card, room: int, least_height: int = 0) -> Figure:
    """Its pieces are kept apart, since they outlast a change to its height, ties or diagram."""
    diagram = _diagrams(tuple(shown._boards))
    narrow = shown.diagram and not any(map(vector_board.has_icons, shown._boards))
    width = max(diagram.width + 12, min(room, DIAGRAM_WIDTH if narrow else WIDTH))
    words = shown._counted(shown.title or shown.name), shown.corner, shown.caption, shown.text
    gap = diagram.height + 6 if shown.diagram else 0
    face, foot = _face(*words, shown.icon, shown.colour, width, gap)
    tags = _tags(shown.tags, width - 12)
    height = max(least_height, foot + tags.height)
    # The face is a figure of its own, so that a replay holds it once however the rest changes.
    inner = (
        (0, 0, face),
        ((width - diagram.width) // 2, face.height + 6, diagram),
        (6, height - tags.height, tags),
    )
    children = tuple(each for each in inner if each[2].height)
    return Figure(width, height, box(0, 0, width, height, WHITE, _outline(shown), 6), children)


@lru_cache(maxsize=2048)
def _face(
    title: str,
    corner: str,
    caption: str,
    text: str,
    icon: Icon | None,
    colour: str,
    width: int,
    gap: int,
) -> tuple[Figure, int]:
    """A card's band and words, and where they end. `gap` is the room for a diagram between them."""
    bold, small = partial(length, size=12, bold=True), partial(length, size=11)
    corner, left = shorten(corner, width * 0.6, small), 30 if icon else 6
    names = wrap(title, width - left - 8 - small(corner), bold) or [""]
    band = max(6 + 14 * len(names), 28 * bool(icon))
    first = band // 2 - 7 * (len(names) - 1)
    captions, texts = (wrap(words, width - 12, small) for words in (caption, text))
    caption_top = band + 3 + gap
    text_top = caption_top + 15 * len(captions)
    markup = (
        box(0.5, 0.5, width - 1, band, pale(colour), radius=6)
        + stamps(icon, [complex(15, band / 2)], 23, colour)
        + "".join(label(left, first + 14 * n, name, 12, bold=True) for n, name in enumerate(names))
        + label(width - 6, first, corner, 11, anchor="end")
        + lines_at(6, caption_top + 8, captions, 11, "#4d5157")
        + lines_at(6, text_top + 8, texts, 11)
    )
    return Figure(width, band, markup, icons=(icon,)), text_top + 15 * len(texts) + 3


def _outline(shown: Card) -> str:
    return rgb("grey" if shown.colour == "white" else shown.colour)


def slip(shown: Card) -> Figure:
    """A card that has only a name, with its number of copies at the foot."""
    if shown.corner or shown.title or shown.tags:
        return _suited(shown)
    size = 18 if len(shown.name) <= 2 + shown.name[:1].isdigit() else 12
    name = shorten(shown.name, WIDTH - 14, partial(length, size=size, bold=True))
    width = max(44, length(name, size, bold=True) + 14)
    fill = WHITE if shown.colour == "grey" else pale(shown.colour)
    markup = box(0, 0, width, 58, fill, _outline(shown), 6)
    markup += label(width / 2, 27, name, size, bold=True, anchor="middle")
    copies = "" if shown.count == 1 else f"x{shown.count}"
    return Figure(width, 58, markup + label(width / 2, 47, copies, 11, anchor="middle"))


def _suited(shown: Card) -> Figure:
    """A playing card: its title, its suit's symbol or name, and its other properties."""
    title = shown.title or shown.name
    size = 17 if len(title) <= 3 else 12
    lines = [str(tag.value) for tag in shown.tags]
    if shown.count != 1:
        lines.append(f"x{shown.count}")
    suit = "" if shown.icon else shown.corner
    needs = [length(title, size, bold=True), length(suit, 12), *(length(s, 10) for s in lines)]
    width, height = min(WIDTH, max(48, max(needs) + 8)), max(72, 56 + 13 * len(lines))

    def middle(y: int, text: str, size: int, fill: str, bold: bool = False) -> str:
        text = shorten(text, width - 8, partial(length, size=size, bold=bold))
        return label(width / 2, y, text, size, fill, bold=bold, anchor="middle")

    fill, ink = (WHITE, rgb(shown.colour)) if shown.icon else (pale(shown.colour), INK)
    markup = box(0, 0, width, height, fill, _outline(shown), 6) + middle(14, title, size, ink, True)
    markup += stamps(shown.icon, [complex(width / 2, 38)], 26) + middle(38, suit, 12, INK)
    markup += "".join(middle(60 + 13 * n, line, 10, "#4d5157") for n, line in enumerate(lines))
    return Figure(width, height, markup, icons=(shown.icon,))


def die(shown: Card) -> Figure:
    """Pips for 1 to 6, and any other face in writing."""
    pips = [divmod(int(place), 3) for place in PIPS.get(shown.name, "")]
    name = "" if pips else shorten(shown.name, WIDTH - 14, partial(length, size=15, bold=True))
    width = max(44, length(name, 15, bold=True) + 14)
    markup = box(0, 0, width, 44, WHITE, INK, 9)
    markup += "".join(f'<circle cx="{11 + 11 * x}" cy="{11 + 11 * y}" r="4"/>' for y, x in pips)
    return Figure(width, 44, markup + label(width / 2, 22, name, 15, bold=True, anchor="middle"))


@lru_cache(maxsize=2048)
def _diagrams(boards: tuple[Board, ...]) -> Figure:
    """Two to a row, with a plus between them."""
    figures = [_diagram(board, len(boards)) for board in boards]
    rows = [figures[start : start + 2] for start in range(0, len(figures), 2)]
    widths = [sum(figure.width + GAP for figure in row) - GAP for row in rows]
    heights = [max(figure.height for figure in row) + 4 for row in rows]
    width, used = max(widths, default=0), max(0, sum(heights) - 4)
    height = max(used, ART * any(map(vector_board.has_icons, boards)))
    markup, y = "", (height - used) // 2
    placed: list[tuple[int, int, Figure]] = []
    for row, across, down in zip(rows, widths, heights, strict=True):
        x = (width - across) // 2
        for figure in row:
            if x > (width - across) // 2:
                markup += label(x - GAP / 2, y + down / 2 - 2, "+", 15, FAINT, anchor="middle")
            placed.append((x, y, figure))
            x += figure.width + GAP
        y += down
    return Figure(width, height, markup, tuple(placed))


def _diagram(board: Board, among: int) -> Figure:
    if isinstance(board.grid, Graph):
        return network(board, 220)
    size = 60 if has_sides(board) else 33
    if vector_board.has_icons(board):
        span = vector_board.span(board)
        across = (WIDTH - 12 if among == 1 else (WIDTH - 12 - GAP) / 2) / span.real
        size = max(24, int(min(46, across, ART / span.imag)))
    return vector_board.diagram(board, size)


@lru_cache(maxsize=1024)
def _tags(tags: Sequence[Counter], room: int) -> Figure:
    markup, x, y = "", 0, 0
    for tag in tags:
        left = 21 * bool(tag.icon)
        words = shorten(f"{tag.value} {tag.name}".strip(), room - left, partial(length, size=11))
        width = left + length(words, 11)
        if x and x + width > room:
            x, y = 0, y + 21
        markup += stamps(tag.icon, [complex(x + 9, y + 10)], 19)
        markup += label(x + left, y + 10, words, 11, bold=True)
        x += width + 10
    return Figure(room, (y + 24) * bool(tags), markup, icons=tuple(tag.icon for tag in tags))


def counter(shown: Counter, room: int) -> Figure:
    name = shorten(shown.name, room * 0.6, partial(length, size=12))
    start, middle = 30 if shown.icon else 9, 13
    left = start + 5 + length(name, 12)
    bold = partial(length, bold=True)
    lines = wrap(str(shown.value), room - left - 8, bold)
    width = left + max(map(bold, lines), default=0) + 8
    height = 2 * middle + LINE * max(0, len(lines) - 1)
    markup = box(0, 0, width, height, CHIP, radius=middle) + stamps(shown.icon, [15 + 13j], 22)
    markup += label(start, middle, name, 12, "#4d5157")
    markup += "".join(label(left, middle + LINE * n, s, bold=True) for n, s in enumerate(lines))
    return Figure(width, height, markup, icons=(shown.icon,))


def space(shown: Space, room: int) -> Figure:
    """Its icon or name and its value, then a ring for one marker, or a dashed tray for many."""
    value = shorten(str(shown.value), room * 0.6, partial(length, bold=True))
    name = "" if shown.icon else shorten(shown.name, room / 4, partial(length, size=12))
    start = 23 if shown.icon else 12 + length(name, 12)
    left = start + length(value, bold=True) + 5
    step = 15  # markers overlap, so that a tray seldom grows
    tray = 28 + step * max(len(shown.pieces) - 1, shown.shared)
    width, edge = left + tray + 5, mix(CHIP, "black", 0.4)
    markup = box(0, 0, width, 38, CHIP, edge, 8) + stamps(shown.icon, [13 + 19j], 18)
    markup += label(7, 19, name, 12, "#4d5157") if name else ""
    markup += label(start, 19, value, bold=True)
    dashes = ' stroke-dasharray="4 3"' * shown.shared
    markup += f"<g{dashes}>{box(left, 5, tray, 28, WHITE, edge, 14)}</g>"
    for number, piece in enumerate(shown.pieces):
        at = complex(left + 14 + step * number, 19)
        markup += titled(piece.title or piece.name, vector_board.token(piece, at, 33))
    icons = shown.icon, *(piece.icon for piece in shown.pieces)
    return Figure(width, 38, titled(shown.name, markup), icons=icons)
