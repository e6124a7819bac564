"""What an environment's `render` does in each mode."""

from typing import Any

from boardcore import Game, LoadError, View
from boardcore.extras import require
from boardcore.support.messages import one_of, quoted

RENDER_MODES = ("human", "ansi", "svg")
_ANSI_WIDTH = 100


class UnknownRenderMode(LoadError, TypeError):
    """Stable-Baselines3 asks every environment for "rgb_array", and does without on a TypeError."""


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise UnknownRenderMode(
            f"render_mode cannot be {quoted(mode)}: {one_of(mode, RENDER_MODES)}"
        )
    return mode


def rendered(game: Game[Any], view: View[Any], mode: str | None) -> str | None:
    if mode is None:
        require("gymnasium", "gymnasium").logger.warn("render() needs a render_mode")
        return None
    # Late: training never draws.
    from rich.console import Console

    from boardcore import render

    if mode == "svg":
        return render.svg(game, view)
    if mode == "human":
        console = Console()
        console.print(render.text(game, view, width=console.width))
        return None
    console = Console(width=_ANSI_WIDTH, force_terminal=True, force_jupyter=False)
    with console.capture() as capture:
        console.print(render.text(game, view, width=_ANSI_WIDTH))
    return capture.get()
