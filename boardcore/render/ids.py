"""A name for each part of a picture, which stays the same while other parts come and go."""

import re
from functools import lru_cache
from typing import Any

from boardcore.render.model import Card, Counter, Layer, Panel, Part

_BREAK = re.compile(r"\W")


def kind_of(part: Part) -> str:
    return _kind(type(part))


@lru_cache(maxsize=256)
def _kind(shape: Any) -> str:
    return str(next(c for c in shape.__mro__ if c.__module__ == Panel.__module__).__name__.lower())


class Ids:
    """Gives `card/0/fox` to seat 0's card named fox, and `card/0/fox/2` to a second one."""

    def __init__(self) -> None:
        self._given: dict[str, int] = {}

    def __call__(self, part: Part, owner: int | None) -> str:
        name = part.name if isinstance(part, (Card, Counter, Layer)) else ""
        if isinstance(part, Panel):  # the rest of a title often holds a count
            name = _BREAK.split(part.title, maxsplit=1)[0]
        name = name.replace("%", "%25").replace("/", "%2F")
        stem = f"{kind_of(part)}/{'' if owner is None else owner}/{name}"
        count = self._given[stem] = self._given.get(stem, 0) + 1
        return stem if count == 1 else f"{stem}/{count}"


def owner_of(part: Part, outer: int | None) -> int | None:
    return part.seat if isinstance(part, Panel) and part.seat is not None else outer
