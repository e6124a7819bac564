"""Stand-ins for results of chance that need not be settled until a rule looks at them."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor
from typing import Any, NoReturn

FRACTIONS = 2**53
"""How many values `Rng.random` has."""

_OPERATORS = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor"
_USES = (
    "eq ne lt le gt ge hash bool int float complex index str repr format bytes len iter reversed "
    "contains getitem getattr neg pos abs invert round trunc floor ceil reduce_ex"
)


class Unknown:
    """Stands for a value. Any use of it, but to hold it or move it, calls `look`, which raises."""

    __slots__ = ("look", "place")

    def __init__(self, look: Callable[[int], NoReturn], place: int) -> None:
        self.look, self.place = look, place


def _look(self: Unknown, *_: object) -> NoReturn:
    self.look(self.place)


for _name in (*_USES.split(), *(side + name for name in _OPERATORS.split() for side in ("", "r"))):
    setattr(Unknown, f"__{_name}__", _look)


class UnknownItem(Unknown):
    """The item at one place of a shuffled list."""

    __slots__ = ()
    __class__ = property(_look)  # what isinstance() asks for


class UnknownFraction(Unknown):
    """A result of `Rng.random`. To compare it with a number settles only which side it is on."""

    __slots__ = ("under",)
    __class__ = property(_look)

    def __init__(self, look: Callable[[int], NoReturn], under: Callable[[int], bool]) -> None:
        super().__init__(look, 0)
        self.under = under

    def __lt__(self, other: Any) -> bool:
        return self.under(ceil(self._scaled(other)))

    def __le__(self, other: Any) -> bool:
        return self.under(floor(self._scaled(other)) + 1)

    def __gt__(self, other: Any) -> bool:
        return not self <= other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def _scaled(self, other: Any) -> Fraction:
        if type(other) not in (int, float, Fraction) or not -FRACTIONS < other < FRACTIONS:
            self.look(0)
        return Fraction(other) * FRACTIONS
