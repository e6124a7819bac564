"""The keys and the lines of a list of tick boxes."""

from collections.abc import Sequence

from rich.segment import Segment

import boardcore as bc
from boardcore.cli.terminal.pickers import Listing, Outcome
from boardcore.interaction.choices import MentionedParts
from boardcore.interaction.tick_boxes import TickBoxes
from boardcore.render.lettering import clean
from boardcore.render.terminal.canvas import FAINT, Line


class Ticks(Listing):
    keys = "arrows choose · Space tick · Enter confirm"

    def __init__(self, ticking: TickBoxes, catalogue: MentionedParts) -> None:
        super().__init__(ticking.rows, catalogue)
        self.ticking, self._warned = ticking, False

    def labels(self) -> list[Segment]:
        return [
            Segment(f"[x] {clean(action)}")
            if row in self.ticking.ticked
            else Segment(f"[ ] {clean(action)}")
            if self.ticking.allows(row)
            else Segment(f" -  {clean(action)}", FAINT)
            for row, action in enumerate(self.ticking.rows)
        ]

    def lines(self, width: int, height: int) -> list[Line]:
        return [*super().lines(width, height), [Segment(f"  {self.ticking.status()}", FAINT)]]

    def press(self, key: str) -> Outcome:
        ticking, warned, self._warned = self.ticking, self._warned, False
        if key == " ":
            return self._toggle()
        if key != "enter":
            self.move(key)
            return None
        if (answer := ticking.answer()) is None:
            stops = bc.Done in ticking.question.actions
            return ticking.refusal(bc.DONE) if stops else "Tick more first, with Space."
        if not ticking.ticked and not warned and len(ticking.match.actions(ticking.seat)) > 1:
            self._warned = True
            return "Nothing is ticked. Tick with Space, or press Enter again to choose nothing."
        return answer

    def _toggle(self) -> str | None:
        ticking = self.ticking
        if self.row in ticking.ticked:
            ticking.tick([row for row in ticking.ticked if row != self.row])
        elif ticking.whole:
            return "That is enough: untick one, or press Enter."
        elif refusal := ticking.refusal(ticking.rows[self.row]):
            return refusal
        else:
            ticking.tick([*ticking.ticked, self.row])
        return None

    def follow(self, advice: Sequence[bc.Action]) -> Outcome:
        self.ticking.follow(advice)
        self._warned = True
        return None
