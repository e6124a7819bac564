"""Runs the screen in a terminal, with prompt_toolkit."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache, partial

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.output import ColorDepth
from rich.style import Style

import boardcore as bc
from boardcore.cli.terminal.controls import Controls
from boardcore.cli.terminal.layout import draw
from boardcore.cli.terminal.local_table import LocalTable

NAMED_KEYS = (
    *("up", "down", "left", "right", "pageup", "pagedown", "home", "end"),
    *("enter", "escape", "backspace", "tab", "s-tab"),
)


@lru_cache(maxsize=1024)
def _style(style: Style | None) -> str:
    if style is None:
        return ""
    words = [name for name in ("bold", "underline", "reverse") if getattr(style, name)]
    if style.color:
        words.append(style.color.get_truecolor().hex)
    elif style.dim:
        words.append("#808080")  # readable on dark and light terminals alike
    if style.bgcolor:
        words.append(f"bg:{style.bgcolor.get_truecolor().hex}")
    return " ".join(words)


async def _aside(job: Callable[[], bc.Action]) -> bc.Action:
    """Run a bot in a thread that quitting does not wait for."""
    future: Future[bc.Action] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(future)


class _Terminal:
    def __init__(self, table: LocalTable) -> None:
        self.table, self.controls = table, Controls(table)
        self.bots_busy = False
        keys = KeyBindings()
        for name in NAMED_KEYS:
            keys.add(name, eager=True)(partial(self.press, name))
        keys.add("<any>")(lambda event: self.press(event.data, event))
        keys.add("<bracketed-paste>")(self.paste)
        keys.add("c-c")(lambda event: self.stop())
        keys.add("c-d")(lambda event: self.stop())
        keys.add("c-l")(lambda event: self.app.renderer.clear())
        rich_colours = os.environ.get("COLORTERM") in ("truecolor", "24bit")
        self.app: Application[None] = Application(
            Layout(Window(FormattedTextControl(self.fragments, show_cursor=False))),
            key_bindings=keys,
            full_screen=True,
            color_depth=ColorDepth.from_env() or (ColorDepth.TRUE_COLOR if rich_colours else None),
        )
        self.app.ttimeoutlen = 0.05  # how long a lone Esc waits to be told from an arrow key

    def stop(self, error: Exception | None = None) -> None:
        if self.app.is_done:
            return
        if error is None:
            self.app.exit()
        else:
            self.app.exit(exception=error)

    def fragments(self) -> StyleAndTextTuples:
        size = self.app.output.get_size()
        fragments: StyleAndTextTuples = []
        try:
            for line in draw(self.controls, max(20, size.columns), max(4, size.rows)):
                fragments += [(_style(segment.style), segment.text) for segment in line]
                fragments.append(("", "\n"))
        except Exception as error:
            self.stop(error)
        return fragments[:-1]

    def press(self, key: str, event: KeyPressEvent) -> None:
        if not key.isprintable():
            return
        try:
            self.controls.press(key, max(4, self.app.output.get_size().rows - 12))
        except Exception as error:
            self.stop(error)
        if self.controls.finished:
            self.stop()
        else:
            self.wake_bots()

    def paste(self, event: KeyPressEvent) -> None:
        if self.controls.typed is not None:
            self.controls.typed += " ".join(event.data.split())

    def wake_bots(self) -> None:
        if not self.bots_busy and self.table.bot_to_act is not None:
            self.bots_busy = True
            self.app.create_background_task(self.run_bots())

    async def run_bots(self) -> None:
        try:
            while (seat := self.table.bot_to_act) is not None:
                self.table.play(seat, [await _aside(partial(self.table.think, seat))])
                self.controls.refresh()
                self.app.invalidate()
        except Exception as error:
            self.stop(error)
        self.bots_busy = False


def run(table: LocalTable) -> None:
    terminal = _Terminal(table)
    terminal.app.run(pre_run=terminal.wake_bots)
