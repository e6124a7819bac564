"""The palette, and the shades that both drawings derive from it."""

import re
from collections.abc import Iterator

from boardcore import RulesError
from boardcore.support.messages import one_of, quoted

PALETTE = {
    "blue": "#3d85d8",
    "green": "#3c9d55",
    "red": "#d6453d",
    "purple": "#8e5bc4",
    "orange": "#f0922b",
    "yellow": "#edc932",
    "teal": "#259c9c",
    "pink": "#e27bb0",
    "brown": "#96683c",
    "grey": "#858b93",
    "black": "#2b2b30",
    "white": "#f7f7f4",
}
COLOURS = ("blue", "red", "green", "orange", "purple", "teal", "pink", "brown", "yellow")
"""Those that tell things apart. The seats take them in this order."""
INK = "#22252a"
WHITE = "#ffffff"
BARE = "#ece7dc"
"""A cell with no ground."""
_NATURAL = {
    **{colour: colour for colour in PALETTE},
    **dict.fromkeys(("water", "sea", "lake", "river", "pond"), "blue"),
    **dict.fromkeys(("forest", "wood", "timber", "grass", "meadow"), "green"),
    **dict.fromkeys(("sand", "desert", "field", "wheat", "grain", "oats"), "yellow"),
    **dict.fromkeys(("rock", "mountain", "wall", "stone", "ore", "iron"), "grey"),
    **dict.fromkeys(("clay", "brick"), "orange"),
}


def natural(name: str) -> Iterator[str]:
    """The colours that the words of a name call to mind."""
    return (_NATURAL[each] for each in re.findall("[a-z]+", name.lower()) if each in _NATURAL)


def rgb(colour: str) -> str:
    """A colour's name, or its `#rrggbb`, as `#rrggbb`."""
    if isinstance(colour, str):
        if colour in PALETTE:
            return PALETTE[colour]
        if re.fullmatch("#[0-9a-fA-F]{6}", colour):
            return colour
    raise RulesError(f"no colour {quoted(colour)}: write #rrggbb, or {one_of(colour, PALETTE)}")


def _channels(colour: str) -> bytes:
    return bytes.fromhex(rgb(colour)[1:])


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def pale(colour: str) -> str:
    return mix(colour, WHITE, 0.58)


def dark(colour: str) -> str:
    return mix(colour, "#000000", 0.45)


def ink_on(colour: str) -> str:
    """Dark or white, whichever can be read on this colour."""
    red, green, blue = _channels(colour)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 150 else WHITE
