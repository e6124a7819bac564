"""How the suits of a pool's kinds look."""

from collections.abc import Iterable
from typing import NamedTuple

from boardcore.render.colours import COLOURS, natural
from boardcore.render.icons import Icon


class Suit(NamedTuple):
    sign: str
    """Its symbol, or else its name."""
    colour: str
    icon: Icon | None = None


def _usual(sign: str, colour: str, *paths: str) -> Suit:
    # They are drawn, since a font may lack the symbols or make emoji of them.
    return Suit(sign, colour, Icon([(path, colour) for path in paths]))


_STEM = "M12 12q0 7-3.5 10h7Q12 19 12 12z"
_LEAVES = (Icon.oval(x, y, 4.6) for x, y in [(12, 6.8), (6.8, 13.6), (17.2, 13.6)])
_HEART = "M12 22C7 16 2 13 2 8a5 5 0 0 1 10-1a5 5 0 0 1 10 1c0 5-5 8-10 14z"
_BLADE = "M12 2C8 7 3 10 3 14a4.5 4.5 0 0 0 9 0a4.5 4.5 0 0 0 9 0c0-4-5-7-9-12z"
USUAL = {
    "club": _usual("♣", "black", *_LEAVES, Icon.oval(12, 12, 2.5), _STEM),
    "diamond": _usual("♦", "red", "M12 2l8 10-8 10-8-10z"),
    "heart": _usual("♥", "red", _HEART),
    "spade": _usual("♠", "black", _BLADE, _STEM),
}


def suits(names: Iterable[str]) -> dict[str, Suit]:
    """A usual suit goes by its name or its symbol, or by its initial if all four do."""
    names = list(dict.fromkeys(names))
    known = USUAL | {suit.sign: suit for suit in USUAL.values()}
    known |= {f"{name}s": suit for name, suit in USUAL.items()}
    initials = {name[0]: suit for name, suit in USUAL.items()}
    if {name.lower() for name in names} >= initials.keys():
        known |= initials
    taken = {colour for name in names for colour in natural(name)}
    spare = [colour for colour in COLOURS if colour not in taken] or COLOURS
    return {
        name: known.get(name.lower()) or Suit(name, next(natural(name), spare[n % len(spare)]))
        for n, name in enumerate(names)
    }
