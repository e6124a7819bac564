"""How matches and views show themselves in a notebook.

The engine cannot import the renderer, which stands above it, so `boardcore` plugs it in here.
"""

from collections.abc import Callable
from typing import Any

painters: dict[str, Callable[[Any, Any], str]] = {}


def svg(game: Any, view: Any) -> str | None:
    return painters["svg"](game, view) if game is not None and "svg" in painters else None
