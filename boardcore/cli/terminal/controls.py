"""What the keys do. It knows nothing of the terminal, or of how things look."""

from functools import partial
from typing import Literal

import boardcore as bc
from boardcore.cli.terminal.cursor import Cursor
from boardcore.cli.terminal.pickers import Menu, Outcome, Picker
from boardcore.cli.terminal.ticks import Ticks
from boardcore.interaction import choices
from boardcore.interaction.aiming import aim_at, foresee
from boardcore.interaction.choices import Choice, MentionedParts
from boardcore.interaction.session import Session
from boardcore.interaction.targets import Bundle, Target, options
from boardcore.interaction.tick_boxes import TickBoxes
from boardcore.interaction.undo import UnfairUndo
from boardcore.render.compose import picture_of
from boardcore.render.model import Site


class Controls:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.page: Literal["table", "log", "help"] = "table"
        self.scroll = 0
        self.pinned = True
        """Whether the picture scrolls to keep the cursor in sight."""
        self.message = ""
        self.typed: str | None = None
        self.finished = False
        self._holder: int | None = None
        """Who has the screen to themselves, in a hot-seat game."""
        self._shown: int | None = None
        self._undo_warned = False
        self._last_cell: Site | None = None
        self.refresh()

    def refresh(self) -> None:
        """Catch up with the match."""
        session, seat = self.session, self.session.person_to_act
        if seat not in (None, self._shown):
            self.page, self.scroll, self.typed, self._shown = "table", 0, None, seat
            self._last_cell = None  # it may be another seat's sealed choice
        private = seat is not None and len(session.people) > 1 and session.has_secrets(seat)
        if seat is not None and not (private and seat == self._holder):
            self._holder = None  # others may be looking on again
        self.awaited = seat if private and seat != self._holder else None
        """The seat that must take the keyboard before its secrets are shown."""
        self.seat = seat if self.awaited is None else None
        self.view = session.match.view(session.onlooker if self.seat is None else self.seat)
        self.picture = picture_of(session.game, self.view)
        self.news = session.news(self.view.seat)
        self.catalogue = MentionedParts(session.game, self.picture)
        self.pickers: list[Picker] = []
        if session.match.over:
            self.page, self.scroll = "table", 0
        elif self.seat is not None:
            self._open_first(self.seat)

    def _open_first(self, seat: int) -> None:
        match = self.session.match
        assert match.question is not None
        self.pickers = []
        if ticking := TickBoxes.of(match, seat):
            self.pickers.append(Ticks(ticking, self.catalogue))
            return
        offered = options(match.game, match.actions(seat), self.picture, seat)
        alone = len(offered) == 1 and isinstance(offered[0], Target)
        self._take(offered[0] if alone else choices.menu(offered, match.question))

    def _take(self, outcome: Outcome | bc.Action) -> None:
        if isinstance(outcome, str):
            self.message = outcome
        elif isinstance(outcome, Target):
            assert self.seat is not None
            seen = partial(foresee, self.session.match, self.seat)
            aim = aim_at(outcome, self.picture, self.seat, self._last_cell, seen)
            self.pickers.append(Cursor(aim))
            self.pinned = True
        elif isinstance(outcome, Bundle):
            self._take(choices.listed(outcome.opened()))
        elif isinstance(outcome, list):
            if branches := [each for each in outcome if isinstance(each, Choice)]:
                self.pickers.append(Menu(branches, self.catalogue))
            else:
                self._play([each for each in outcome if isinstance(each, bc.Action)])

    def _play(self, actions: list[bc.Action]) -> None:
        assert self.seat is not None
        self.session.play(self.seat, actions)
        if isinstance(cursor := self.pickers[-1], Cursor):
            self._last_cell = cursor.aim.spot
        self.scroll = 0
        self.refresh()

    def press(self, key: str, page_height: int = 20) -> None:
        self.message = ""
        warned, self._undo_warned = self._undo_warned, False
        try:
            if self.typed is not None:
                self._type(self.typed, key)
            elif not self._look(key, page_height) and self.session.bot_to_act is None:
                self._act(key, warned)
        except bc.RulesError:
            raise  # the game itself is broken: leave its message where it can be read
        except bc.BoardcoreError as error:
            self.message = str(error)

    def _look(self, key: str, page_height: int) -> bool:
        """The keys that change nothing, and so work while a bot thinks."""
        jumps = {"pageup": 2 - page_height, "pagedown": page_height - 2, "[": -3, "]": 3}
        jumps |= {"home": -(10**6), "end": 10**6}
        if self.page != "table" or not self.pickers:
            jumps |= {"up": -1, "down": 1}
        if key == "q":
            self.finished = True
        elif key in jumps:
            self.scroll, self.pinned = self.scroll + jumps[key], False
        elif self.page != "table":
            self.page, self.scroll, self.pinned = "table", 0, True
        elif key == "l":
            self.page, self.scroll = "log", 10**6
        elif key == "?":
            self.page, self.scroll = "help", 0
        else:
            return False
        return True

    def _act(self, key: str, warned: bool) -> None:
        self.pinned = True
        if key == "u":
            try:
                self.session.undo(past_reveal=warned)
            except UnfairUndo:
                self._undo_warned = True
                self.message = "Something has been revealed since. Press u again to undo anyway."
            else:
                self.refresh()
        elif self.awaited is not None:
            if key == "enter":
                self._holder = self.awaited
                self.scroll = 0
                self.refresh()
        elif self.seat is None:
            return
        elif key in ("escape", "backspace"):
            self._back(self.seat)
        elif key == "h":
            self._hint(self.seat)
        elif key == ":":
            self.typed = ""
        else:
            self._take(self.pickers[-1].press(key))

    def _back(self, seat: int) -> None:
        if len(self.pickers) > 1:
            self.pickers.pop()
        elif not self.session.half_made(seat):
            self._open_first(seat)
        else:
            try:
                self.session.undo(past_reveal=False)
            except UnfairUndo:
                self.message = "That move revealed something, so only u can take it back."
            else:
                self.refresh()

    def _hint(self, seat: int) -> None:
        advice = self.session.hint(seat, whole=isinstance(self.pickers[0], Ticks))
        self._open_first(seat)
        while (inner := self.pickers[-1].follow(advice)) is not None:
            self._take(inner)
        self.message = f"Hint from {self.session.adviser.name}: {'; '.join(map(str, advice))}"

    def _type(self, typed: str, key: str) -> None:
        if key == "escape":
            self.typed = None
        elif key == "backspace":
            self.typed = typed[:-1] if typed else None
        elif key == "enter":
            self._play([self.session.game.parse_action(typed)])
            self.typed = None
        elif len(key) == 1:
            self.typed = typed + key
