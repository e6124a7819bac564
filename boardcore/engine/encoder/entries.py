"""The named features and planes of an observation, as they are allotted one by one."""

from collections import Counter
from collections.abc import Container, Iterable
from copy import copy
from typing import Any, Self

from boardcore.engine.encoder.arrangement import EVERYONE, Allotted, marked, plain
from boardcore.engine.encoder.writers import Writer
from boardcore.engine.game import Game
from boardcore.engine.inspection import compiled, field_of
from boardcore.engine.schema.pools import Zone
from boardcore.engine.schema.words import word

NOTHING = Writer()


class Entries:
    """The features and planes allotted so far.

    state: any state of the game, by which the items of its pools are counted.
    relative: whether seats are marked in names, for each viewer to count from its own.
    revealed: the fields that rules turn face up, or None if any zone may come into view.
    """

    def __init__(
        self, game: Game[Any], state: Any, relative: bool, revealed: Container[str] | None
    ) -> None:
        self.game, self.relative, self._revealed = game, relative, revealed
        self.allotted: list[Allotted] = []
        self.planes: list[Allotted] = []
        self.omitted: list[str] = []
        self.dropped: set[str] = set()
        """What has turned up in a view and had no entry: annotations could not foretell it."""
        self.zone_names: dict[Zone, str] = {}
        self.height = self.width = 0
        layout = compiled(game).layout
        self._copies: dict[str, Counter[Any]] = {name: Counter() for name in layout.pools}
        for zone in layout.zones:
            if zone.pool is not None:
                self._copies[zone.pool.name].update(zone.contents(state))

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

    def entries(
        self, name: str, values: Iterable[Any], high: float = 1, viewers: int = EVERYONE
    ) -> dict[Any, int]:
        """An entry for each distinct value."""
        return {v: self.entry(f"{name}={word(v)}", high, 0, viewers) for v in dict.fromkeys(values)}

    def seats(self, name: str, high: float = 1, viewers: int = EVERYONE) -> dict[int, int]:
        """An entry for each seat."""
        words = {n: marked(n) if self.relative else n for n in range(self.game.players)}
        return {n: self.entry(f"{name}={text}", high, 0, viewers) for n, text in words.items()}

    def apart(self) -> Self:
        """Entries of their own, from 0. What they leave out is still noted here."""
        inner = copy(self)
        inner.allotted, inner.planes = [], []
        return inner

    def fit(self, examples: Iterable[Any]) -> None:
        """Make the planes large enough for the grids of these sets."""
        for cells in examples:
            self.height = max(self.height, cells.grid.height)
            self.width = max(self.width, cells.grid.width)

    def plane(self, name: str, examples: Iterable[Any] = (), constant: int | None = None) -> int:
        self.fit(examples)
        self.planes.append(Allotted(name, constant=constant))
        return len(self.planes) - 1

    def omit(self, name: str) -> Writer:
        self.omitted.append(plain(name))
        return NOTHING

    def viewers(self, zone: Zone) -> int:
        """Who may ever see a zone."""
        shown = self._revealed is None or field_of(zone) in self._revealed
        return EVERYONE if shown else zone.seen

    def stock(self, zone: Zone) -> Counter[Any]:
        """How many of each item a zone of a pool could hold."""
        assert zone.pool is not None
        copies = self._copies[zone.pool.name]
        return Counter({item: copies[item] for item in zone.pool.labels if zone.allows(item)})

    def labels(
        self, zone: Zone, name: str, viewers: int, high: float | None = None
    ) -> dict[Any, int]:
        """An entry for each label that a zone could hold; gives each item's."""
        assert zone.pool is not None
        labels, stock = zone.pool.labels, self.stock(zone)
        totals: Counter[Any] = Counter()
        for item, count in stock.items():
            totals[labels[item]] += count
        by_label = {
            label: self.entry(f"{name}={word(label)}", high or count, 0, viewers)
            for label, count in totals.items()
        }
        return {item: by_label[labels[item]] for item in stock}
