"""Turn order as a value that a state can hold."""

from collections.abc import Callable, Container, Iterator
from typing import Any

from msgspec import Struct


class TurnOrder(Struct, frozen=True):
    """Seats in the order that they act. Every operation returns a new order.

    >>> TurnOrder.clockwise(4).rotated().snake().seats
    (1, 2, 3, 0, 0, 3, 2, 1)
    """

    seats: tuple[int, ...]
    """The seats, first to last."""

    @classmethod
    def clockwise(cls, players: int, start: int = 0) -> "TurnOrder":
        """Every seat once, from `start`."""
        return cls(tuple((start + i) % players for i in range(players)))

    @property
    def first(self) -> int:
        """The seat that leads."""
        return self.seats[0]

    def rotated(self, steps: int = 1) -> "TurnOrder":
        """Send the first `steps` seats to the back."""
        cut = steps % len(self.seats) if self.seats else 0
        return TurnOrder(self.seats[cut:] + self.seats[:cut])

    def starting_with(self, seat: int) -> "TurnOrder":
        """The same circle, led by `seat`."""
        return self.rotated(self.seats.index(seat))

    def sorted_by(self, key: Callable[[int], Any], *, highest_first: bool = False) -> "TurnOrder":
        """Sort the seats; ties keep their relative order."""
        return TurnOrder(tuple(sorted(self.seats, key=key, reverse=highest_first)))

    def reversed(self) -> "TurnOrder":
        """Last to first."""
        return TurnOrder(self.seats[::-1])

    def snake(self) -> "TurnOrder":
        """There and back again: the last seat acts twice in a row."""
        return TurnOrder(self.seats + self.seats[::-1])

    def without(self, passed: Container[int]) -> "TurnOrder":
        """Skip some seats."""
        return TurnOrder(tuple(seat for seat in self.seats if seat not in passed))

    def __iter__(self) -> Iterator[int]:
        return iter(self.seats)

    def __len__(self) -> int:
        return len(self.seats)
