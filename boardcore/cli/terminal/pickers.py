"""A screen's menu under the keys: its buttons as a list, or its aim as a cursor."""

from math import ceil
from typing import TypeAlias

from rich.segment import Segment
from rich.style import Style

import boardcore as bc
from boardcore import Text
from boardcore.cli.terminal.cursors import Cursor
from boardcore.cli.terminal.local_table import LocalTable
from boardcore.interaction.choices import shared_words
from boardcore.interaction.drawing import key_of
from boardcore.interaction.menu_builder import GAIN
from boardcore.interaction.screen import Screen, shapes_of
from boardcore.interaction.widgets import Button, Menu
from boardcore.render.geometry import network_of
from boardcore.render.lettering import clean, columns, shorten
from boardcore.render.model import FITS, OPEN, REFUSED
from boardcore.render.terminal.canvas import FAINT, Line
from boardcore.render.terminal.faces import SIGNS
from boardcore.render.terminal.parts import BOLD, together
from boardcore.render.wording import worded

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
CHOSEN = Style(reverse=True, bold=True)
PREVIEW = 24
"""Columns for the card or tile under the cursor."""


class CursorPicker:
    def __init__(self, menu: Menu, cursor: Cursor, table: LocalTable) -> None:
        self.menu, self.cursor, self.table = menu, cursor, table
        self._said: dict[str, str] = {}
        turning = [Text("r rotate")] if cursor.turns else []
        flipping = [Text("f flip")] if cursor.flips else []
        self.keys = [Text("arrows move"), *turning, *flipping, Text("Tab next"), Text("Enter play")]

    def press(self, key: str) -> Button | None:
        cursor = self.cursor
        if key in ARROWS:
            cursor.move(*ARROWS[key])
        elif key in ("r", "R"):
            cursor.rotate(1 if key == "r" else -1)
        elif key == "f":
            cursor.flip()
        elif key in ("tab", "s-tab"):
            cursor.jump(1 if key == "tab" else -1)
        elif key in ("enter", " "):
            return self._button()
        return None

    def _button(self) -> Button:
        spot = key_of(self.cursor.spot)
        if self.menu.confirm and spot == self.cursor.aim.start:
            return self.menu.confirm
        return Button(label=spot, chosen=[*self.menu.chosen, spot])

    def _words(self, button: Button) -> str:
        """What a click here would play or offer next, or why it is refused."""
        try:
            after = Menu(play=button.play) if button.play else self.table.menu(button.chosen)
        except bc.IllegalAction as refusal:
            return str(refusal)
        if after.play:
            return self.table.in_words(after.play)
        further = [each.label for each in [after.aim, *after.buttons] if each]
        return "".join(shared_words(further)) + ("…" if further[1:] else "")

    def _gain(self, spot: str) -> str:
        gain = self.table.menu([*self.menu.chosen, GAIN + spot]).gain if self.cursor.legal else None
        return f"  {gain.text}" if gain and gain.text else ""

    def lines(self, width: int, height: int) -> list[Line]:
        cursor, spot, voice = self.cursor, key_of(self.cursor.spot), self.table.voice
        if spot not in self._said:
            self._said[spot] = clean(self._words(self._button())) + self._gain(spot)
        sign, verdict = (FITS, Text("legal")) if cursor.legal else (REFUSED, Text("not legal"))
        numbered = cursor.spot[0] == "edge" and str(cursor.spot[1]) in self._said[spot].split()
        ends = f" ({network_of(cursor.grid).words(cursor.spot)})" if numbered else ""
        count = Text("{n} to choose from, marked {sign}")
        if cursor.flips:
            count = Text("{n} to choose from")
        count = count.format(n=len(cursor.sites), sign=OPEN)
        return [
            [
                Segment(f" {sign} {voice(verdict)} ", SIGNS[sign]),
                Segment(f" {self._said[spot]}", BOLD if cursor.legal else None),
                Segment(f"{ends}  {voice(count)}" if cursor.legal else ""),
            ]
        ]


class ButtonList:
    """Rows under a cursor: one column with what each does, or several and a preview."""

    def __init__(self, screen: Screen, aiming: CursorPicker | None = None) -> None:
        """With `aiming`, the first row stands for the menu's aim, and opens that."""
        assert screen.menu is not None
        self.menu, self.aiming = screen.menu, aiming
        self.buttons = list(self.menu.buttons)
        if aiming:
            self.buttons.insert(0, Button(label=aiming.cursor.aim.label))
        elif self.menu.confirm and not self.buttons:
            self.buttons.append(self.menu.confirm)
        ticking = (
            [Text("Space tick"), Text("Enter confirm")]
            if self.menu.status
            else [Text("Enter play")]
        )
        self.keys = [Text("arrows choose"), *ticking]
        self.notes = [button.about for button in self.buttons]
        drawn, self.voice = shapes_of(screen).by_id, shapes_of(screen).voice
        self.previews = [
            []
            if button.about
            else [worded(drawn[name].part, self.voice) for name in button.pictures]
            for button in self.buttons
        ]
        # Windows come often, and a hasty Enter must not spend a card.
        passes = (row for row, button in enumerate(self.buttons) if button.play == [str(bc.PASS)])
        self.row = next(passes, 0) if screen.window else 0
        self.warned = False
        """Whether Enter may confirm with nothing ticked."""
        self._column_height = 1

    def press(self, key: str) -> Button | CursorPicker | None:
        button, warned, self.warned = self.buttons[self.row], self.warned, False
        if key not in ("enter", " "):
            self._move(key)
            return None
        if self.aiming and self.row == 0:
            return self.aiming
        confirm = self.menu.confirm
        if key == " " or button.ticked is None or confirm is None:
            return button
        could_tick = any(box.ticked == 0 and not box.refusal for box in self.buttons)
        if confirm.play and could_tick and not self.menu.chosen and not warned:
            self.warned = True
            warning = Text(
                "Nothing is ticked. Tick with Space, or press Enter again to choose nothing."
            )
            return Button(label=confirm.label, refusal=warning)
        return confirm

    def _move(self, key: str) -> None:
        count = len(self.buttons)
        if key in ("up", "down", "tab", "s-tab"):
            self.row = (self.row + (1 if key in ("down", "tab") else -1)) % count
        elif key == "left" and self.row >= self._column_height:
            self.row -= self._column_height
        elif key == "right" and self._column_height < count:
            self.row = min(count - 1, self.row + self._column_height)

    def lines(self, width: int, height: int) -> list[Line]:
        labels = list(map(_label, self.buttons))
        # The largest preview sets the room for them all, so that the screen holds still.
        blocks = [together(parts, PREVIEW) for parts in self.previews]
        aside = min(width // 3, max(block.width for block in blocks))
        room = width - aside
        down, sizes = _columns(labels, room, height, single=any(self.notes))
        across = len(sizes)
        self._column_height = down
        page = self.row // (down * across) * down * across
        lines: list[Line] = [[] for _ in range(down)]
        for n in range(page, min(len(labels), page + down * across)):
            size = sizes[(n - page) // down]
            text = shorten(("> " if n == self.row else "  ") + labels[n].text, size - 1)
            style = CHOSEN if n == self.row else labels[n].style
            lines[n % down] += [Segment(text, style), Segment(" " * (size - columns(text)))]
            if self.notes[n]:
                lines[n % down].append(Segment(shorten(self.notes[n], max(1, room - size))))
        if len(labels) > down * across:
            more = Text("{row} of {rows}: the list goes on", row=self.row + 1, rows=len(labels))
            lines.append([Segment(f"  {self.voice(more)}", FAINT)])
        if aside:
            tallest = min(height, max(block.height for block in blocks))
            lines += [[] for _ in range(tallest - len(lines))]
            left = room if any(self.notes) else min(room, sum(sizes) + 4)
            for row, line in enumerate(blocks[self.row].lines[:height]):
                lines[row] = [*Segment.adjust_line_length(lines[row], left), *line]
        if self.menu.status:
            lines.append([Segment(f"  {self.menu.status}", FAINT)])
        return lines


Picker: TypeAlias = ButtonList | CursorPicker


def _label(button: Button) -> Segment:
    if button.ticked is None:
        return Segment(button.label)
    if button.refusal:
        return Segment(f" -  {button.label}", FAINT)
    return Segment(f"[{'x' if button.ticked else ' '}] {button.label}")


def _columns(labels: list[Segment], room: int, height: int, single: bool) -> tuple[int, list[int]]:
    """The height of a page of labels, and the width of each of its columns."""
    needs = [min(room, columns(label.text) + 3) for label in labels]
    down = ceil(len(needs) / ceil(len(needs) / height))
    sizes = [max(needs[start : start + down]) for start in range(0, len(needs), down)]
    if sum(sizes) <= room and not (single and sizes[1:]):
        return down, sizes
    return height, [max(needs)] * (1 if single else room // max(needs))
