"""A seat's view, described in the core's shapes."""

from typing import Any

import boardcore as bc

from .state import State


def picture(game: Any, view: bc.View[State]) -> Any:
    return None
