"""The full screen as lines: a heading, the picture, the question with its picker, news and keys."""

from collections import Counter

from rich.segment import Segment
from rich.style import Style

from boardcore.cli.terminal.controls import Controls
from boardcore.cli.terminal.pickers import CursorPicker
from boardcore.interaction.screen import Screen, shapes_of
from boardcore.render.lettering import clean, columns, shorten, wrap
from boardcore.render.model import Chart, Panel, Part
from boardcore.render.names import with_names
from boardcore.render.replay.story import INDENTS
from boardcore.render.terminal.canvas import FAINT, Line
from boardcore.render.terminal.parts import BOLD, together

BAR = Style(reverse=True)
NOTICE = Style(color="#000000", bgcolor="#ffd75f")
MENU_HEIGHT = 7
HELP = [
    ("arrows", "choose from a menu, or move the cursor or the ghost tile"),
    ("Enter", "play what is chosen"),
    ("Space", "tick or untick"),
    ("r, R, f", "rotate right, rotate left, flip"),
    ("Tab, Shift-Tab", "jump to the next or the last legal spot"),
    ("Esc", "back out of a half-made move"),
    ("u", "undo your last decision"),
    ("h", "go to a bot's hint"),
    ("a", "raise your hand, to be asked at the next chance to interrupt; or lower it"),
    ("p", "pass for me whenever I may only interrupt, or stop doing so"),
    (":", "type an action"),
    ("PgUp, PgDn, [, ]", "scroll; Home and End too"),
    ("l", "the log"),
    ("q", "quit"),
]


def heading(screen: Screen) -> str:
    return " · ".join(filter(None, [screen.title, screen.moment]))


def draw(controls: Controls, width: int, height: int) -> list[Line]:
    """Exactly `height` lines, none wider than `width`. It also brings `scroll` into range."""
    question = _question(controls, width, max(2, min(MENU_HEIGHT, height // 4)))
    foot = [*question, *_notices(controls, width), [Segment(_keys(controls, width), FAINT)]]
    room = max(1, height - 1 - len(foot))
    body = _body(controls, width, room)
    controls.scroll = top = max(0, min(controls.scroll, len(body) - room))
    more = ["▲ PgUp"] * (top > 0) + ["▼ PgDn"] * (top + room < len(body))
    right = "  ".join(more) + " "
    left = shorten(" " + heading(controls.screen), width - len(right))
    head = [Segment(left + " " * (width - columns(left) - len(right)) + right, BAR)]
    shown = body[top : top + room]
    lines = [head, *shown, *[[] for _ in range(room - len(shown))], *foot][-height:]
    return [Segment.adjust_line_length(line, width, pad=False) for line in lines]


def _body(controls: Controls, width: int, room: int) -> list[Line]:
    screen = controls.screen
    if controls.page == "help":
        return [[Segment(f" {keys:<18}", BOLD), Segment(what)] for keys, what in HELP]
    if controls.page == "log":
        styles = {"detail": FAINT, "move": None}
        return [
            [Segment(INDENTS[entry.kind] + line, styles.get(entry.kind, BOLD))]
            for entry in controls.log.lines
            for line in wrap(entry.text, width - len(INDENTS[entry.kind]))
        ]
    parts: list[Part] = [Panel("Score sheet", [Chart(screen.scores)])] if screen.scores else []
    cursors = [picker.cursor for picker in controls.pickers if isinstance(picker, CursorPicker)]
    shapes = cursors[-1].shown() if cursors else shapes_of(screen).parts
    parts += [with_names(part, controls.table.names) for part in shapes]
    _, drawn, focus = together(parts, width)
    if focus is None:
        return drawn
    if controls.pinned:
        for first, last in (focus.top - 1, focus.bottom), (focus.first, focus.last):
            controls.scroll = min(max(controls.scroll, last + 1 - room), first)
    lines = list(drawn)
    # A board wider than the screen slides under the cursor.
    if (shift := focus.right - width) > 0:
        for row in range(focus.top, focus.bottom + 1):
            pieces = list(Segment.divide(lines[row], [shift, shift + width]))
            lines[row] = pieces[1] if len(pieces) > 1 else []
    return lines


def _question(controls: Controls, width: int, height: int) -> list[Line]:
    table, title = controls.table, controls.screen.prompt
    if table.awaited is not None:
        title = table.named(f"Pass the keyboard to seat {table.awaited}, then press Enter")
    elif (bot := table.bot_to_act) is not None:
        title = table.named(f"Seat {bot} ({clean(table.bots[bot].name)}) is thinking")
    elif table.seat is not None:
        title = table.named(f"Seat {table.seat}: ") + title
    lines = [
        [Segment(f"━━ {line} ".ljust(width + len(line) - columns(line), "━"), BOLD)]
        for line in wrap(title, width - 4)
    ]
    if controls.typed is not None:
        return [*lines, [Segment(f": {clean(controls.typed)}"), Segment(" ", BAR)]]
    if controls.pickers and controls.page == "table":
        lines += controls.pickers[-1].lines(width, height)
    return lines


def _notices(controls: Controls, width: int) -> list[Line]:
    """A message if there is one, or else the latest moves of the others."""
    unsaved = controls.table.unsaved
    if text := controls.message or (unsaved and f"Not saved: {unsaved}"):
        return [[Segment(line, NOTICE)] for line in wrap(clean(text), width)[:2]]
    # Seats pass again and again in windows, which would crowd out the moves that matter.
    moves = Counter(line.text for line in reversed(controls.screen.log) if line.kind == "move")
    told = [text if count == 1 else f"{text} ({count} times)" for text, count in moves.items()]
    lines = wrap(" · ".join(reversed(told[:30])), width - 2) or [""]
    if len(lines) > 2:
        lines = ["… " + lines[-2], lines[-1]]
    return [[Segment(line)] for line in lines]


def _keys(controls: Controls, width: int) -> str:
    if controls.typed is not None:
        return "Enter play · Esc back"
    if controls.page == "log" and controls.log.withheld:
        return "Enter show your secrets too · arrows scroll · Esc back · q quit"
    if controls.page != "table":
        return "arrows scroll · Esc back · q quit"
    window = controls.screen.window
    if controls.table.awaited is not None and window:
        return "Enter look · Space pass without looking · arrows scroll · u undo · l log · q quit"
    if not controls.pickers:
        return "arrows scroll · u undo · l log · q quit"
    passing = ["p always pass these"] if window else []
    if controls.table.stopped:
        passing = ["p pass, and keep your hand up"]
    elif controls.table.can_raise_hand:
        passing.append("a lower hand" if controls.table.session.hands else "a raise hand")
    keys = [*controls.pickers[-1].keys, *passing, "Esc back", "u undo", "h hint", "q quit"]
    while keys and len(" · ".join([*keys, "? keys"])) > width:
        keys.pop()
    return " · ".join([*keys, "? keys"])
