"""The named features and planes of an observation, as they are allotted one by one."""

from collections.abc import Iterable
from copy import copy
from typing import Any, Self

from boardcore.engine.encoder.arrangement import EVERYONE, Allotted, for_any_seat, marked
from boardcore.engine.encoder.writers import Writer
from boardcore.engine.game import Game
from boardcore.engine.schema.words import word

NOTHING = Writer()


class Entries:
    """The features and planes allotted so far."""

    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self.allotted: list[Allotted] = []
        self.planes: list[Allotted] = []
        self.grids: set[Any] = set()
        """Those that the planes must be large enough for."""
        self.omitted: list[str] = []
        self.dropped: set[str] = set()
        """What has turned up in a view and had no entry: the schema could not foretell it."""

    def entry(
        self,
        name: str,
        high: float = 1,
        low: float = 0,
        viewers: int = EVERYONE,
        constant: float | None = None,
    ) -> int:
        self.allotted.append(Allotted(name, low, high, viewers, constant))
        return len(self.allotted) - 1

    def word(self, value: Any, is_seat: bool) -> str:
        """A value as part of a name."""
        return marked(value) if is_seat and value in range(self.game.players) else word(value)

    def each(
        self, name: str, values: Iterable[Any], high: float = 1, are_seats: bool = False
    ) -> dict[Any, int]:
        """An entry for each distinct value."""
        distinct = dict.fromkeys(values)
        return {v: self.entry(f"{name}={self.word(v, are_seats)}", high) for v in distinct}

    def plane(self, name: str, examples: Iterable[Any] = (), constant: int | None = None) -> int:
        """A plane for sets of cells such as these."""
        self.grids.update(cells.grid for cells in examples)
        self.planes.append(Allotted(name, constant=constant))
        return len(self.planes) - 1

    def apart(self) -> Self:
        """Entries of their own, from 0. What they leave out is still noted here."""
        inner = copy(self)
        inner.allotted, inner.planes, inner.grids = [], [], set()
        return inner

    def omit(self, name: str) -> Writer:
        self.omitted.append(for_any_seat(name))
        return NOTHING
