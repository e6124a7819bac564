from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, final

_T = TypeVar("_T")

def checked_seed(seed: int | None) -> int: ...

@final
class Rng:
    """A generator that draws the same numbers on every platform and Python version.

    Its methods are named as in `random`. Each `stream` of a seed is independent.
    """

    _script: Any
    def __init__(self, seed: int | None = None, stream: str = "") -> None: ...
    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
    def randrange(self, start: int, stop: int | None = None) -> int:
        """One of `range(start, stop)`, or of `range(start)`."""
    def randint(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
    def roll(self, sides: int = 6) -> int:
        """Throw a die."""
    def choice(self, items: Sequence[_T]) -> _T:
        """One of the items."""
    def shuffle(self, items: list[Any]) -> None:
        """Shuffle a list in place. For a zone, use `Table.shuffle`."""
    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        """The items as a new, shuffled list."""
    def sample(self, items: Iterable[_T], k: int) -> list[_T]:
        """`k` of the items, none twice."""
    def getstate(self) -> str:
        """The state, as 64 hexadecimal digits."""
    def setstate(self, state: str) -> None:
        """Go back to a state from `getstate`."""
