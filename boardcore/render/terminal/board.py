"""Boards of squares as text, one line to a row of cells.

A wall to the right of a cell is a thin bar, and one below it is an underline, so that outlines
take no room of their own.
"""

from rich.segment import Segment
from rich.style import Style

from boardcore.render.folding import Folds
from boardcore.render.geometry import box_of
from boardcore.render.lettering import columns
from boardcore.render.model import OPEN, POINTER, Board, Cell, Mark, Piece, Tile
from boardcore.render.terminal.canvas import FAINT, Drawn, Focus, Line
from boardcore.render.terminal.faces import SIGNS, Face, faces, signs, token_style


def _padded(symbol: str, width: int) -> str:
    return symbol + " " * (width - columns(symbol))


def _cell(square: Face, size: int, right: bool, below: bool, plain: bool) -> Line:
    base = Style(color=square.ink, bgcolor=square.fill, underline=below)
    top, inner = square.top, 1 if size == 2 else 2
    blank = "_" if below and plain else " "
    terrain = square.terrain if columns(square.terrain) == 1 else ""
    beside = terrain if top and terrain else blank
    if top is None:
        # A digit is not repeated, since it would read as another number.
        middle = Segment(_padded(terrain * (1 if terrain.isdigit() else inner) or "·", inner), base)
    elif isinstance(top, Tile):
        middle = Segment(_padded(top.symbol or "#", inner), base)
    else:
        middle = Segment(_padded(top.symbol, inner), base + token_style(top))
    # In a narrow cell, the ground's symbol and the wall want the same column.
    walled = right and not (size < 4 and top and terrain)
    after = Segment(("|" if plain else "▕") if walled else beside, base)
    if size == 2 and isinstance(top, Mark | Piece) and not (right or terrain):
        after = Segment(blank, middle.style)
    return [Segment(beside, base), middle, after] if size == 4 else [middle, after]


def _cell_size(board: Board, across: int, room: int) -> int:
    """Columns to a cell: 4 where a small board has room, and the fewest that its symbols need."""
    if across <= 10 and 4 * across + 3 <= room:
        return 4
    wide = any(columns(layer.symbol) > 1 and layer.symbol != POINTER for layer in board.layers)
    return 3 if wide else 2


def squares(board: Board, room: int, plain: bool, folds: Folds, *, rulers: bool) -> Drawn:
    xs, ys = box_of(board)
    size = _cell_size(board, len(xs), room if rulers else 0)
    shown = faces(board)
    lines = [_row(shown, xs, y, size, plain) for y in ys]
    pointed = []
    for (x, y), sign in signs(board).items():
        if x in xs and y in ys:
            lines[y - ys[0]] = _signed(lines[y - ys[0]], (x - xs[0]) * size, size, sign)
            pointed += [((x - xs[0] + 1) * size, y - ys[0])] * (sign != OPEN)
    focus = Focus.on(pointed, len(lines))
    if not rulers:
        return Drawn(lines, focus)
    down = [folds.rows.label(y) for y in ys]
    margin, numbers = max(map(len, down)), ""
    for n, x in enumerate(xs):
        text = folds.columns.label(x)
        crowded = len(numbers) > n * size or (len(text) >= size and x % 2)
        numbers = numbers if crowded else numbers.ljust(n * size) + text + " "
    ruler = [Segment(" " * (margin + 1 + (size == 4)) + numbers.rstrip(), FAINT)]
    body = [[Segment(f"{y:>{margin}} ", FAINT), *line] for y, line in zip(down, lines, strict=True)]
    return Drawn([ruler, *body], focus.moved(margin + 1, 1)._replace(top=0) if focus else None)


def _row(shown: dict[Cell, Face], xs: range, y: int, size: int, plain: bool) -> Line:
    line: Line = []
    for x in xs:
        if (square := shown.get((x, y))) is None:
            line.append(Segment(" " * size))
        else:
            right = shown.get((x + 1, y), square).area != square.area
            below = shown.get((x, y + 1), square).area != square.area
            line += _cell(square, size, right, below, plain)
    return list(Segment.simplify(line))


def _signed(line: Line, start: int, size: int, sign: str) -> Line:
    """Draw over one cell, leaving in sight what it holds."""
    style, end, length = SIGNS[sign], start + size, Segment.get_line_length(line)
    if sign == POINTER:
        marks = sign if size == 4 else "+"
    else:
        marks = sign * 2 if size == 4 and sign != OPEN else sign
    cuts = [start, start + len(marks) - 1, end - 1, end, length + 1]
    before, _, body, last, *after = Segment.divide(line, cuts)
    if sign != OPEN:
        body = [Segment(segment.text, style) for segment in body]
    elif last and last[0].style:
        style = last[0].style + style
    middle = [Segment(marks[:-1], style), *body, Segment(marks[-1], style)]
    return [*before, *middle, *(after[0] if after else ())]
