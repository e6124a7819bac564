"""The ways of choosing with the keys: what they share, and the plain menu."""

from collections.abc import Sequence
from math import ceil
from typing import TypeAlias

from rich.segment import Segment
from rich.style import Style

import boardcore as bc
from boardcore.interaction.choices import Choice, MentionedParts
from boardcore.interaction.targets import Bundle, Target
from boardcore.render.lettering import columns, shorten
from boardcore.render.terminal.canvas import FAINT, Line
from boardcore.render.terminal.parts import together

Outcome: TypeAlias = list[bc.Action] | list[Choice] | Target | Bundle | str | None
"""What a key led to: actions to play, a further choice to open, something to say, or nothing."""

CHOSEN = Style(reverse=True, bold=True)
PREVIEW = 24
"""Columns for the card or tile under the cursor."""


class Picker:
    keys = ""
    """A reminder of its keys."""

    def press(self, key: str) -> Outcome:
        raise NotImplementedError

    def follow(self, advice: Sequence[bc.Action]) -> Outcome:
        """Move to a hint. It returns a further choice if the hint lies inside one."""
        raise NotImplementedError

    def lines(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError


class Listing(Picker):
    """Rows under a cursor: one column with what each does, or several and a preview."""

    def __init__(self, options: Sequence[object], catalogue: MentionedParts) -> None:
        self.options, self.catalogue = options, catalogue
        self.notes = [catalogue.words(option) for option in options]
        self.previews = [
            [] if note else catalogue.parts(option)
            for option, note in zip(options, self.notes, strict=True)
        ]
        self.row = 0
        self._column_height = 1

    def labels(self) -> list[Segment]:
        raise NotImplementedError

    def move(self, key: str) -> None:
        count = len(self.options)
        if key in ("up", "down", "tab", "s-tab"):
            self.row = (self.row + (1 if key in ("down", "tab") else -1)) % count
        elif key == "left" and self.row >= self._column_height:
            self.row -= self._column_height
        elif key == "right" and self._column_height < count:
            self.row = min(count - 1, self.row + self._column_height)

    def lines(self, width: int, height: int) -> list[Line]:
        labels = self.labels()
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
            lines.append([Segment(f"  {self.row + 1} of {len(labels)}: the list goes on", FAINT)])
        if aside:
            tallest = min(height, max(block.height for block in blocks))
            lines += [[] for _ in range(tallest - len(lines))]
            left = room if any(self.notes) else min(room, sum(sizes) + 4)
            for row, line in enumerate(blocks[self.row].lines[:height]):
                lines[row] = [*Segment.adjust_line_length(lines[row], left), *line]
        return lines


def _columns(labels: list[Segment], room: int, height: int, single: bool) -> tuple[int, list[int]]:
    """The height of a page of labels, and the width of each of its columns."""
    needs = [min(room, columns(label.text) + 3) for label in labels]
    down = ceil(len(needs) / ceil(len(needs) / height))
    sizes = [max(needs[start : start + down]) for start in range(0, len(needs), down)]
    if sum(sizes) <= room and not (single and sizes[1:]):
        return down, sizes
    return height, [max(needs)] * (1 if single else room // max(needs))


class Menu(Listing):
    keys = "arrows choose · Enter play"

    def __init__(self, choices: list[Choice], catalogue: MentionedParts) -> None:
        super().__init__([choice.leads_to for choice in choices], catalogue)
        self.choices = choices

    def labels(self) -> list[Segment]:
        return [Segment(choice.label) for choice in self.choices]

    def press(self, key: str) -> Outcome:
        if key not in ("enter", " "):
            self.move(key)
            return None
        chosen = self.choices[self.row].leads_to
        return [chosen] if isinstance(chosen, bc.Action) else chosen

    def follow(self, advice: Sequence[bc.Action]) -> Outcome:
        self.row = next(n for n, choice in enumerate(self.choices) if choice.holds(advice[0]))
        chosen = self.choices[self.row].leads_to
        return None if isinstance(chosen, bc.Action) else chosen
