"""The full screen as lines: a heading, the picture, the question with its picker, news and keys."""

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style

from boardcore import Text
from boardcore.cli.terminal.controls import Controls
from boardcore.cli.terminal.explaining import score_so_far, the_guide
from boardcore.cli.terminal.pickers import CursorPicker
from boardcore.interaction.screen import Screen, shapes_of
from boardcore.render.compose import asking
from boardcore.render.lettering import clean, columns, shorten, wrap
from boardcore.render.model import Chart, Panel, Part
from boardcore.render.replay.story import INDENTS
from boardcore.render.terminal.canvas import FAINT, Line
from boardcore.render.terminal.parts import BOLD, together
from boardcore.render.wording import worded

BAR = Style(reverse=True)
NOTICE = Style(color="#000000", bgcolor="#ffd75f")
MENU_HEIGHT = 7
KEYS_WIDTH = 18
PASS_THE_KEYBOARD = Text("Pass the keyboard to {who}, then press Enter")
NOT_SAVED = Text("Not saved: {why}")
HELP = [
    (Text("arrows"), Text("choose from a menu, or move the cursor or the ghost tile")),
    ("Enter", Text("play what is chosen")),
    (Text("Space"), Text("tick or untick")),
    ("r, R, f", Text("rotate right, rotate left, flip")),
    ("Tab, Shift-Tab", Text("jump to the next or the last legal spot")),
    ("Esc", Text("back out of a half-made move")),
    ("u", Text("undo your last decision")),
    ("h", Text("go to a bot's hint")),
    ("a", Text("raise your hand, to be asked at the next chance to interrupt; or lower it")),
    ("p", Text("pass for me whenever I may only interrupt, or stop doing so")),
    (":", Text("type an action")),
    ("PgUp, PgDn, [, ]", Text("scroll; Home and End too")),
    ("l", Text("the log")),
    ("q", Text("quit")),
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
    if (so_far := controls.screen.running_score) and so_far.total is not None:
        score = Text("score {total}", total=so_far.total)
        right = f"{controls.table.voice(score)}  {right}"
    left = shorten(" " + heading(controls.screen), width - columns(right))
    head = [Segment(left + " " * (width - columns(left) - columns(right)) + right, BAR)]
    shown = body[top : top + room]
    lines = [head, *shown, *[[] for _ in range(room - len(shown))], *foot][-height:]
    return [Segment.adjust_line_length(line, width, pad=False) for line in lines]


def _body(controls: Controls, width: int, room: int) -> list[Line]:
    screen, voice = controls.screen, controls.table.voice
    if controls.page == "help":
        keys = [
            [Segment(" " + set_cell_size(voice(key), KEYS_WIDTH), BOLD), Segment(voice(what))]
            for key, what in HELP
        ]
        return [*keys, [], *together(the_guide(screen), width).lines]
    if controls.page == "log":
        styles = {"detail": FAINT, "move": None}
        return [
            [Segment(INDENTS[entry.kind] + line, styles.get(entry.kind, BOLD))]
            for entry in controls.log.lines
            for line in wrap(entry.text, width - len(INDENTS[entry.kind]))
        ]
    parts: list[Part] = []
    if screen.scores:
        parts.append(Panel(voice(Text("Score sheet")), [Chart(screen.scores)]))
    cursors = [picker.cursor for picker in controls.pickers if isinstance(picker, CursorPicker)]
    shapes = cursors[-1].shown() if cursors else shapes_of(screen).parts
    parts += [*(worded(part, voice) for part in shapes), *score_so_far(screen)]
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
        title = PASS_THE_KEYBOARD.format(who=Text.seat(table.awaited))
    elif (bot := table.bot_to_act) is not None:
        title = Text("{who} ({bot}) is thinking", who=Text.seat(bot), bot=table.bots[bot].name)
    elif table.seat is not None:
        title = asking([table.seat], title)
    lines = [
        [Segment(f"━━ {line} ".ljust(width + len(line) - columns(line), "━"), BOLD)]
        for line in wrap(clean(table.voice(title)), width - 4)
    ]
    if controls.typed is not None:
        return [*lines, [Segment(f": {clean(controls.typed)}"), Segment(" ", BAR)]]
    if controls.pickers and controls.page == "table":
        lines += controls.pickers[-1].lines(width, height)
    return lines


def _notices(controls: Controls, width: int) -> list[Line]:
    """A message if there is one, or else the latest moves of the others."""
    unsaved = controls.table.unsaved
    if text := controls.message or (
        unsaved and controls.table.voice(NOT_SAVED.format(why=unsaved))
    ):
        return [[Segment(line, NOTICE)] for line in wrap(clean(text), width)[:2]]
    told = [line.text for line in controls.screen.log if line.kind == "move"]
    lines = wrap(" · ".join(told[-30:]), width - 2) or [""]
    if len(lines) > 2:
        lines = ["… " + lines[-2], lines[-1]]
    return [[Segment(line)] for line in lines]


def _keys(controls: Controls, width: int) -> str:
    keys = list(map(controls.table.voice, _keys_offered(controls)))
    while keys[1:] and columns(" · ".join(keys)) > width:
        del keys[-2]
    return " · ".join(keys)


def _keys_offered(controls: Controls) -> list[str]:
    table, window = controls.table, controls.screen.window
    scroll, back, undo = Text("arrows scroll"), Text("Esc back"), Text("u undo")
    log, leave = Text("l log"), Text("q quit")
    if controls.typed is not None:
        return [Text("Enter play"), back]
    if controls.page == "log" and controls.log.withheld:
        return [Text("Enter show your secrets too"), scroll, back, leave]
    if controls.page != "table":
        return [scroll, back, leave]
    if table.awaited is not None and window:
        return [Text("Enter look"), Text("Space pass without looking"), scroll, undo, log, leave]
    if not controls.pickers:
        return [scroll, undo, log, leave]
    passing = [Text("p always pass these")] if window else []
    if table.stopped:
        passing = [Text("p pass, and keep your hand up")]
    elif table.can_raise_hand:
        passing.append(Text("a lower hand") if table.session.hands else Text("a raise hand"))
    return [*controls.pickers[-1].keys, *passing, back, undo, Text("h hint"), leave, Text("? help")]
