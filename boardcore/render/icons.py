"""Small drawings that a game gives to its shapes. They hold numbers and colours, never markup."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import force_setattr

from boardcore import RulesError
from boardcore.render.colours import rgb
from boardcore.support.messages import quoted

OWN = "own"
MOST_STROKES, LONGEST_PATH, LARGEST_BOX = 200, 20_000, 4096

# SVG's grammar of path data. Nothing here backtracks, so a long path is read once.
_NUMBER = r"(?>[ ,]*[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
_ARC = rf"{_NUMBER}{{3}}(?:[ ,]*+[01]){{2}}{_NUMBER}{{2}}"
_COMMANDS = {"hv": 1, "mlt": 2, "sq": 4, "c": 6}
_STEP = "|".join(f"[{letters}](?:{_NUMBER}{{{n}}})++" for letters, n in _COMMANDS.items())
_PATH = re.compile(rf"(?=m)(?: ?(?:{_STEP}|a(?:{_ARC})++|z))*+", re.IGNORECASE | re.ASCII)


class Icon(Struct, frozen=True, cache_hash=True):
    """A small drawing for a layer, a card or a counter. A terminal shows letters in its place.

    >>> moon = Icon([("M15 3a9 9 0 1 0 6 13A8 8 0 0 1 15 3z", "yellow", "black")])
    """

    strokes: Sequence[tuple[Any, ...]]
    """Each is `(path, fill, line="", width=1)`: SVG path data, two colours and the line's width.

    A colour may be `""` for none, or `"own"` for that of the shape that has the icon.
    """
    size: int = 24
    """The side of the square that it is drawn in, whose top left is (0, 0)."""

    def __post_init__(self) -> None:
        if type(self.size) is not int or not 0 < self.size <= LARGEST_BOX:
            raise RulesError(f"an Icon's size is 1 to {LARGEST_BOX}, not {quoted(self.size)}")
        if not isinstance(self.strokes, list | tuple) or len(self.strokes) > MOST_STROKES:
            raise RulesError(f"an Icon takes a list of up to {MOST_STROKES} strokes")
        force_setattr(self, "strokes", tuple(map(self._checked, self.strokes)))

    def _checked(self, stroke: Any) -> tuple[str, str, str, float]:
        if not isinstance(stroke, list | tuple) or not 2 <= len(stroke) <= 4:
            raise RulesError(f"a stroke is (path, fill, line, width), not {quoted(stroke)}")
        usual: list[Any] = ["", "", "", 1]
        path, fill, line, width = list(stroke) + usual[len(stroke) :]
        if isinstance(path, str) and len(path) > LONGEST_PATH:
            raise RulesError(f"an Icon's path is at most {LONGEST_PATH} characters")
        if not isinstance(path, str) or not _PATH.fullmatch(path := " ".join(path.split())):
            raise RulesError(f"{quoted(path)} is not SVG path data, such as 'M2 2h20v20z'")
        if type(width) not in (int, float) or not 0 < width <= self.size:
            raise RulesError(f"a line's width is above 0 and up to the size, not {quoted(width)}")
        fill, line = (colour if colour in ("", OWN) else rgb(colour) for colour in (fill, line))
        return path, fill, line, width

    @staticmethod
    def oval(x: float, y: float, across: float, down: float | None = None) -> str:
        """The path of a circle round (x, y) with that radius, or of an oval with two radii."""
        arc = f"a{across:g} {down or across:g} 0 1 0"
        return f"M{x - across:g} {y:g}{arc} {2 * across:g} 0{arc} {-2 * across:g} 0z"
