"""A picture as lines of styled text. No string is ever read as markup."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import takewhile, zip_longest
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from boardcore.grid import Graph
from boardcore.render.colours import rgb
from boardcore.render.folding import folded
from boardcore.render.geometry import has_sides
from boardcore.render.layout import Spacing, arrange, extent
from boardcore.render.lettering import columns, shorten, wrap
from boardcore.render.model import (
    Badge,
    Board,
    Card,
    Chart,
    Counter,
    Layer,
    Note,
    Panel,
    Part,
    Piece,
    Space,
    Tile,
    alone,
    has_shape,
)
from boardcore.render.terminal.board import squares
from boardcore.render.terminal.canvas import FAINT, Drawn, Focus, Line
from boardcore.render.terminal.faces import token_style
from boardcore.render.terminal.network import network
from boardcore.render.terminal.stencils import stencilled

BOLD = Style(bold=True)
SPACING = Spacing(across=2, down=0, narrowest=26)
DIAGRAM_CARD = 15
"""Six of them fit 100 columns."""


class Block(NamedTuple):
    width: int
    lines: list[Line]
    focus: Focus | None = None

    @property
    def height(self) -> int:
        return len(self.lines)


class Printed:
    """What `rich` prints. It is laid out then, for the console's width and colours."""

    def __init__(self, whole: Panel, width: int | None) -> None:
        self.whole, self.width = whole, width

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = min(self.width or options.max_width, options.max_width)
        body = together(self.whole.parts, width, plain=console.color_system is None)
        for line in [*_wrapped(self.whole.title, width, BOLD), *body.lines]:
            yield from line
            yield Segment.line()


def together(parts: Iterable[Part], width: int, *, plain: bool = False, depth: int = 0) -> Block:
    placed = arrange(parts, width, partial(_draw, plain=plain, depth=depth), SPACING)
    across, down = extent(placed)
    lines: list[Line] = [[] for _ in range(down)]
    ends = [0] * down
    for x, y, block in sorted(placed, key=lambda each: each[0]):
        for row, line in enumerate(block.lines, y):
            lines[row] += [Segment(" " * (x - ends[row])), *line]
            ends[row] = x + Segment.get_line_length(line)
    focus = next((block.focus.moved(x, y) for x, y, block in placed if block.focus), None)
    return Block(across, lines, focus)


def _block(lines: list[Line]) -> Block:
    return Block(max(map(Segment.get_line_length, lines), default=0), lines)


def _wrapped(text: str, room: int, style: Style | None = None) -> list[Line]:
    return [_with_red_suits(line, style) for line in wrap(text, room)]


def _with_red_suits(text: str, style: Style | None = None) -> Line:
    red = Style(color=rgb("red")) + style
    pieces = re.split(r"(\w*[♥♦])", text)
    return [Segment(piece, red if n % 2 else style) for n, piece in enumerate(pieces) if piece]


@lru_cache(maxsize=1024)
def _draw(part: Part, room: int, plain: bool, depth: int) -> Block:
    match part:
        case Panel():
            return _panel(part, room, plain, depth)
        case Board():
            lines, focus = _board(part, room, plain, rulers=True)
            return _block([*lines, *_badged([part], room)])._replace(focus=focus)
        case Card():
            return _card(part, room, plain)
        case Space():
            return _block([_space(part)])
        case Counter():
            return _counter(part, room)
        case Chart():
            return _chart(part)
        case Note():
            return Block(room, _wrapped(part.text, room))
    return _loose(part, room, plain)


def _board(board: Board, room: int, plain: bool, *, rulers: bool) -> Drawn:
    if isinstance(board.grid, Graph):
        return network(board, room)
    shown, folds = folded(board)
    if board.grid.kind != "square" or has_sides(board):
        return stencilled(shown, room, folds, rulers=rulers)
    return squares(shown, room, plain, folds, rulers=rulers)


def _panel(panel: Panel, room: int, plain: bool, depth: int) -> Block:
    # Spaces that come first share the title's line, if they fit.
    spaces = list(takewhile(lambda part: isinstance(part, Space), panel.parts))
    row = [s for each in spaces if isinstance(each, Space) for s in (Segment(" "), *_space(each))]
    if not panel.title or columns(panel.title) + Segment.get_line_length(row) > room:
        spaces, row = [], []
    body = together(panel.parts[len(spaces) :], room, plain=plain, depth=depth + 1)
    focus = body.focus.moved(0, bool(panel.title)) if body.focus else None
    if not panel.title:
        return Block(max(room, body.width), body.lines, focus)
    title = shorten(panel.title, room)
    rule = " " + ("┄" if depth else "─") * (room - columns(title) - 1)
    head = [Segment(title, None if depth else BOLD), Segment(rule[: room - columns(title)], FAINT)]
    head[1:] = row or head[1:]
    return Block(max(room, body.width), [head, *body.lines], focus)


def _card(card: Card, room: int, plain: bool) -> Block:
    """A coloured bar, and beside it the name, any diagram, and the text."""
    if not card.diagram:
        width = room if room < 80 else (room - SPACING.across) // 2
        body = []
    else:
        body = _diagrams(card._boards, min(room - 1, 40), plain)
        width = max(DIAGRAM_CARD, _block(body).width + 1)
    name = shorten(card._counted(card.name), width - 1)
    head = [Segment(name, BOLD)]
    tags = [f"[{f'{tag.value} {tag.name}'.strip()}]" for tag in card.tags]
    title = "" if _squashed(card.title) in _squashed(card.name) else f"{card.title}."
    rest = " ".join(filter(None, [title, card.text, *tags]))
    if card.corner and columns(f"{name} {card.corner}") < width:
        head.append(Segment(f" {card.corner}", FAINT))
    elif card.corner:
        rest = "; ".join(filter(None, [card.corner, rest]))
    if not body and Segment.get_line_length(head) + columns(rest) + 3 <= width:
        lines = [[*head, *_with_red_suits(f"  {rest}")]]
    else:
        lines = [head, *body, *_wrapped(rest, width - 1)]
    bar = Segment("▌", Style(color=rgb(card.colour)))
    return Block(width, [[bar, *line] for line in lines])


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _diagrams(boards: Sequence[Board], room: int, plain: bool) -> list[Line]:
    """Two to a row."""
    lines: list[Line] = []
    for start in range(0, len(boards), 2):
        left, *right = (_board(b, room, plain, rulers=False).lines for b in boards[start:][:2])
        width = _block(left).width
        for row, (a, b) in enumerate(zip_longest(left, *right or [[]], fillvalue=[])):
            gap = " " * (width - Segment.get_line_length(a)) + ("   " if row else " + ")
            lines.append([*a, Segment(gap, FAINT), *b] if b else a)
    return lines + _badged(boards, room)


def _badged(boards: Sequence[Board], room: int) -> list[Line]:
    """A cell has no room for a badge beside a piece, so the pieces that have one are listed."""
    badged: dict[str, list[str]] = {}
    for board in boards:
        for badge in (each for each in board.layers if isinstance(each, Badge)):
            for piece in (each for each in board.layers if isinstance(each, Piece | Tile)):
                if not {*piece.cells}.isdisjoint(badge.cells):
                    badged.setdefault(badge.symbol, []).append(piece.symbol)
    return [line for sign, on in badged.items() for line in _wrapped(" ".join([sign, *on]), room)]


def _space(space: Space) -> Line:
    """`[1]` has room for one marker, and `(1)` for any number."""
    start, end = "()" if space.shared else "[]"
    markers = [Segment(piece.symbol, token_style(piece)) for piece in space.pieces]
    name = "" if space.icon else space.name
    return [Segment(f"{name}{start}{space.value}" + ":" * bool(markers)), *markers, Segment(end)]


def _counter(counter: Counter, room: int) -> Block:
    name = shorten(counter.name, room // 2) + " "
    first, *rest = _wrapped(str(counter.value), room - columns(name), BOLD) or [[]]
    indent = Segment(" " * columns(name))
    return _block([[Segment(name), *first], *([indent, *line] for line in rest)])


def _chart(chart: Chart) -> Block:
    rows = [[shorten(str(cell), 40) for cell in row] for row in chart.rows]
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    lines = []
    for number, row in enumerate(rows):
        cells = [cell + " " * (w - columns(cell)) for cell, w in zip(row, widths, strict=True)]
        lines.append(
            [Segment("  ".join(cells).rstrip(), FAINT if chart.headed and not number else None)]
        )
    return _block(lines)


def _loose(layer: Layer, room: int, plain: bool) -> Block:
    """A tile under its name, or a sample of any other layer beside its name."""
    if has_shape(layer):
        shape = _board(alone(layer), room, plain, rulers=False).lines
        return _block([[Segment(shorten(layer._counted(layer.name), room))], *shape])
    sample = Segment(layer.symbol or " ", token_style(layer))
    return _block([[sample, Segment(" " + shorten(layer._counted(layer.name), room - 3))]])
