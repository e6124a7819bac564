from collections.abc import Callable
from typing import Any, final

from boardcore.engine.waiting.outline import Stop

UNSET: Any

@final
class Point:
    rule: Any
    stop: Stop | None
    names: tuple[str, ...]
    keeps_reply: bool
    asks_all: bool
    sees_first: bool
    decision: Any
    asking: Any
    function: Callable[..., Any] | None
    arguments: Callable[..., Any] | None
    def __init__(self, rule: Any, stop: Stop | None, names: tuple[str, ...]) -> None: ...

@final
class Pause:
    point: Point
    values: tuple[Any, ...]
    inner: Pause | None
    def chain(self) -> list[Pause]: ...

@final
class Holdables:
    objects: dict[int, Any]
    classes: set[type]
    def __init__(self, objects: dict[int, Any], classes: set[type]) -> None: ...
    def paused(self, point: Point, values: tuple[Any, ...], inner: Pause | None) -> Pause: ...
