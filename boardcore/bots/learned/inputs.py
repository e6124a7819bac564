"""What a network is told of a position: a seat's observation, and some sums of its entries.

Minutes of play are too few to learn of each cell, or of each card in each zone. The sums let those
share a weight. A file of weights knows each input by its name.
"""

import re
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from boardcore import Game
from boardcore.engine.encoder.layout import shared_layout
from boardcore.engine.encoder.observer import Observer
from boardcore.engine.encoder.traits import of_items
from boardcore.engine.inspection import pools, zones
from boardcore.engine.schema.pools import Zone
from boardcore.engine.schema.words import word

OBSERVATION = ("relative", "compact", "memory", "traits")
MOST_CELLS = 4096
"""If the planes have more in all, only their counts are inputs."""
_LINK = struct.Struct("iiiif")


class Inputs:
    """The observation and its sums lie in one vector, which has `names` from place `first` on."""

    def __init__(self, game: Game[Any]) -> None:
        self._game, self._layout = game, shared_layout(game, OBSERVATION)
        self.planes, height, width = self._layout.planes_shape
        self.cells = height * width
        planes, features = self._layout.planes.names, self._layout.features.names
        self.first = self.planes * self.cells if self.planes * self.cells > MOST_CELLS else 0
        self.observed = self.planes * self.cells + len(features)
        cells = [f"{x},{y}" for y in range(height) for x in range(width)] if not self.first else []
        observed = [f"cell({plane})={cell}" for plane in planes for cell in cells] + features
        self._places: dict[str, int] = {}
        self._links: list[bytes] = []
        for name in _distinct(observed + [f"count({plane})" for plane in planes]):
            self._place(name)
        self._flags: dict[str, dict[str, int]] = defaultdict(dict)
        """For each field or zone that has an entry for each of its values, their places."""
        for name in features:
            field, is_flag, value = name.partition("=")
            if is_flag:
                self._flags[field][value] = self._places[name]
        self._add_totals()
        self._add_holdings()
        self.names, self.links = list(self._places), b"".join(self._links)

    def observer(self) -> Observer:
        return Observer(self._layout)

    def _place(self, name: str) -> int:
        return self._places.setdefault(name, self.first + len(self._places))

    def _link(
        self, source: int, target: str, weight: float = 1, size: int = -1, total: int = -1
    ) -> None:
        self._links.append(_LINK.pack(source, self._place(target), size, total, weight))

    def _add_totals(self) -> None:
        """Such as how many roads a player has, wherever they are."""
        for field, places in self._flags.items():
            if f"len({field})" not in self._places and not field.startswith("sum("):
                for place in places.values():
                    self._link(place, f"total({field})")

    def _add_holdings(self) -> None:
        """What each seat is likely to have of a pool, in all of its zones together."""
        owned: dict[tuple[int, str], list[str]] = defaultdict(list)
        sized = {_steps(n[4:-1]): n[4:-1] for n in self._places if n.startswith("len(state")}
        for zone in zones(self._game):
            if zone.pool and zone.owner is not None and _steps_to(zone) in sized:
                owned[zone.owner, zone.pool.name].append(sized[_steps_to(zone)])
        for (seat, pool), names in owned.items():
            if len(names) > 1:
                held = f"held[+{seat}].{pool}"
                for name in names:
                    self._add_zone(name, held, f"shown[+{seat}].{pool}")
                self._add_traits(pool, held)

    def _add_zone(self, zone: str, held: str, shown: str) -> None:
        """A zone that is out of sight is shared among the labels that may be in it."""
        for label, place in self._flags.get(zone, {}).items():
            self._link(place, f"{held}={label}")
        for field, target in (f"maybe({zone})", held), (f"hinted({zone})", shown):
            for label, place in self._flags.get(field, {}).items():
                size, total = self._places[f"len({zone})"], self._places[f"total({field})"]
                self._link(place, f"{target}={label}", 1, size, total)

    def _add_traits(self, pool: str, held: str) -> None:
        labels = pools(self._game)[pool].labels
        by_label = {word(labels[item]): own for item, own in of_items(self._game, pool).items()}
        for label, traits in by_label.items():
            if (place := self._places.get(f"{held}={label}")) is not None:
                for trait, amount in traits.items():
                    if amount:
                        self._link(place, f"{held}.{trait}", amount)


inputs_of = lru_cache(maxsize=16)(Inputs)


def family_of(name: str) -> str:
    """The inputs of a family stand for one thing, and together get about one input's trust."""
    if name.startswith(("cell(", "count(")):
        return re.sub(r"\(.*?(state\.\w+).*", r"(\1)", name.partition(")=")[0])
    if name.startswith("sum("):
        name = name.partition(").")[0]
    return re.sub(r"\[[^+\]]*\]", "", name.partition("=")[0])


def _distinct(names: list[str]) -> Iterator[str]:
    """Two values may read the same, as 1 and "1" do."""
    times: Counter[str] = Counter()
    for name in names:
        times[name] += 1
        yield name if times[name] == 1 else f"{name} ({times[name]})"


def _steps(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^.\[\]+]+", name))


def _steps_to(zone: Zone) -> tuple[str, ...]:
    """Seat 0 calls each seat by its own number."""
    return _steps(".".join(["state", *map(word, zone.path)]))
