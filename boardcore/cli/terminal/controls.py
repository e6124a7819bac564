"""What the keys do. It knows nothing of the terminal, or of how things look."""

from typing import Literal

import boardcore as bc
from boardcore import Text
from boardcore.cli.terminal.cursors import Cursor
from boardcore.cli.terminal.local_table import LocalTable, WholeLog
from boardcore.cli.terminal.pickers import ButtonList, CursorPicker, Picker
from boardcore.interaction import Screen
from boardcore.interaction.menu_builder import ADVICE
from boardcore.interaction.undo import UnfairUndo
from boardcore.interaction.widgets import Button
from boardcore.language.voice import reason_of
from boardcore.render.model import Site


class Controls:
    def __init__(self, table: LocalTable) -> None:
        self.table = table
        self.page: Literal["table", "log", "help"] = "table"
        self.log = WholeLog([], withheld=False)
        self.scroll = 0
        self.pinned = True
        """Whether the picture scrolls to keep the cursor in sight."""
        self.message = ""
        self.typed: str | None = None
        self.finished = False
        self._shown: int | None = None
        self._undo_warned = False
        self._last_cell: Site | None = None
        self.refresh()

    def refresh(self) -> None:
        """Catch up with the match."""
        table, seat = self.table, self.table.person_to_act
        if seat not in (None, self._shown):
            self.page, self.scroll, self.typed, self._shown = "table", 0, None, seat
            self._last_cell = None  # It may be another seat's sealed choice.
        self.screen = table.screen()
        self.pickers: list[Picker] = [] if table.seat is None else [self._picker(self.screen)]
        """One for each click of a half-made move, so that Esc goes back to where it was."""
        if table.match.over:
            self.page, self.scroll = "table", 0

    def _picker(self, screen: Screen) -> Picker:
        menu = screen.menu
        assert menu is not None
        if menu.aim is None:
            return ButtonList(screen)
        aiming = CursorPicker(menu, Cursor.on(screen, self._last_cell), self.table)
        return ButtonList(screen, aiming) if menu.buttons else aiming

    def _click(self, button: Button) -> None:
        if button.refusal:
            self._say(button.refusal)
        elif button.play:
            self._play(button.play)
        elif (screen := self.table.screen(button.chosen)).menu and screen.menu.play:
            self._play(screen.menu.play)
        elif button.ticked is not None and isinstance(before := self.pickers[-1], ButtonList):
            self.pickers[-1] = boxes = ButtonList(screen)
            boxes.row = before.row
        else:
            self.pickers.append(self._picker(screen))

    def _play(self, texts: list[str]) -> None:
        self.table.play_texts(texts)
        if self.pickers and isinstance(aiming := self.pickers[-1], CursorPicker):
            self._last_cell = aiming.cursor.spot
        self.scroll = 0
        self.refresh()

    def _say(self, text: str) -> None:
        self.message = self.table.voice(Text.capital(text))

    def press(self, key: str, page_height: int = 20) -> None:
        self.message = ""
        warned, self._undo_warned = self._undo_warned, False
        try:
            if self.typed is not None:
                self._type(self.typed, key)
            elif not self._look(key, page_height) and self.table.bot_to_act is None:
                self._act(key, warned)
        except bc.RulesError:
            raise  # The game itself is broken: leave its message where it can be read.
        except bc.BoardcoreError as error:
            self._say(reason_of(error))

    def _look(self, key: str, page_height: int) -> bool:
        """The keys that play nothing, and so work while a bot thinks."""
        jumps = {"pageup": 2 - page_height, "pagedown": page_height - 2, "[": -3, "]": 3}
        jumps |= {"home": -(10**6), "end": 10**6}
        if self.page != "table" or not self.pickers:
            jumps |= {"up": -1, "down": 1}
        if key == "q":
            self.finished = True
        elif key in jumps:
            self.scroll, self.pinned = self.scroll + jumps[key], False
        elif self.page == "log" and key == "enter" and self.log.withheld:
            self.log, self.scroll = self.table.whole_log(alone=True), 10**6
        elif self.page != "table":
            self.page, self.scroll, self.pinned = "table", 0, True
        elif key == "l":
            self.page, self.scroll = "log", 10**6
            self.log = self.table.whole_log()
        elif key == "?":
            self.page, self.scroll = "help", 0
        elif key == "a":
            self._toggle_hand()
        else:
            return False
        return True

    def _toggle_hand(self) -> None:
        stopped = self.table.stopped
        self._say(self.table.toggle_hand())
        if stopped:
            self.refresh()

    def _act(self, key: str, warned: bool) -> None:
        table, self.pinned = self.table, True
        if key == "u":
            self._undo(anyway=warned)
        elif table.awaited is not None:
            self._at_the_curtain(key)
        elif table.seat is None:
            return
        elif key in ("escape", "backspace"):
            self._back()
        elif key == "h":
            self._hint()
        elif key == "p" and table.stopped:
            table.play_texts([str(bc.PASS)], keep_hand=True)
            self.refresh()
        elif key == "p":
            self._say(table.toggle_passing())
            self.refresh()
        elif key == ":":
            self.typed = ""
        elif isinstance(outcome := self.pickers[-1].press(key), Button):
            self._click(outcome)
        elif outcome is not None:
            self.pickers.append(outcome)

    def _at_the_curtain(self, key: str) -> None:
        if key == "enter":
            self.table.hand_over()
            self.scroll = 0
            self.refresh()
        elif key == " " and self.screen.window:
            self._play([str(bc.PASS)])

    def _undo(self, *, anyway: bool) -> None:
        try:
            self.table.undo(anyway=anyway)
        except UnfairUndo as error:
            self._undo_warned = True
            self._say(Text("{why}. Press u again to undo anyway.", why=reason_of(error)))
        else:
            self.refresh()

    def _back(self) -> None:
        if self.pickers[1:]:
            self.pickers.pop()
            return
        if self.table.half_made():
            try:
                self.table.undo(anyway=False)
            except UnfairUndo:
                self._say(Text("That move revealed something, so only u can take it back."))
        self.refresh()

    def _hint(self) -> None:
        advice = self.table.hint()
        screen = self.table.screen([ADVICE + text for text in advice])
        assert screen.menu is not None and screen.menu.confirm is not None
        plays, first = screen.menu.confirm.play or advice, self._picker(self.screen)
        self.pickers = [first]
        rows = [button.play for button in first.buttons] if isinstance(first, ButtonList) else []
        if screen.menu.status:
            self.pickers[0] = boxes = ButtonList(screen)
            boxes.warned = True
        elif isinstance(first, ButtonList) and plays in rows:
            first.row = rows.index(plays)
        else:
            advised = self._picker(screen)
            aiming = advised.aiming if isinstance(advised, ButtonList) else None
            self.pickers.append(aiming or advised)
        self._say(self.table.told_hint(self.table.in_words(plays)))

    def _type(self, typed: str, key: str) -> None:
        if key == "escape":
            self.typed = None
        elif key == "backspace":
            self.typed = typed[:-1] if typed else None
        elif key == "enter":
            self._play([typed])
            self.typed = None
        elif len(key) == 1:
            self.typed = typed + key
