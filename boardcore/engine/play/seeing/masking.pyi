from typing import Any, TypeVar

from boardcore.engine.play.table import Table

_S = TypeVar("_S")

def masked(table: Table[_S, Any], viewer: int, stand_in: type = ...) -> _S:
    """A copy of the state, with `Unseen` in place of each zone that the viewer cannot see."""
