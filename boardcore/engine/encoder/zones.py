"""The entries of zones: what lies in sight, its traits, and what a seat remembers of the rest."""

from collections import defaultdict
from collections.abc import Container
from functools import partial
from math import inf
from typing import Any

from boardcore.engine.encoder.arrangement import EVERYONE, plain
from boardcore.engine.encoder.entries import NOTHING, Entries
from boardcore.engine.encoder.traits import Amounts, names_of, of_items
from boardcore.engine.encoder.writers import ItemEntries, MemoryWriter, Writer, ZoneWriter
from boardcore.engine.inspection import pools, zones
from boardcore.engine.schema.marks import OTHERS
from boardcore.engine.schema.pools import Zone
from boardcore.engine.schema.routes import Path
from boardcore.engine.schema.words import as_item

ItemPlaces = dict[Any, int]
"""The entry of each item."""


class ZoneEntries:
    """Allots the entries of each zone, for the words of an `observation`."""

    def __init__(self, entries: Entries, observation: Container[str]) -> None:
        self._entries, game = entries, entries.game
        self._zones = {zone.path: zone for zone in zones(game)}
        self._everyone = (2 << game.players) - 1
        self._has_memory = "memory" in observation
        self._memories: dict[Zone, list[ItemPlaces]] = {}
        self._hints: dict[Zone, ItemPlaces] = {}
        self._traits: dict[str, dict[Any, Amounts]] = {}
        if "traits" in observation:
            self._traits = {pool: of_items(game, pool) for pool in pools(game)}

    def memory_writer(self) -> Writer:
        """For the table's knowledge, once every zone has been allotted."""
        if not self._memories:
            return NOTHING
        return MemoryWriter(len(self._zones), self._memories, self._hints)

    def writer(self, path: Path, name: str, of_seats: bool, whole: Writer) -> Writer:
        """`whole` takes the zone's value, if the viewer sees it."""
        if (zone := self._zones.get(path)) is None:  # in a list that `setup` left empty for good
            return NOTHING
        entries, places = self._entries, partial(self._places, zone, of_seats)
        most = max(sum(_stock(zone).values()), 1) if zone.pool else inf
        size_at = entries.entry(f"len({name})", 1 if zone.single else most)
        blind = self._everyone & ~zone.seen if self._has_memory else 0
        # A rule may reveal any zone. But then memory tells those who were blind all that it holds.
        in_sight = self._with_traits(zone, name, places(name, ~blind))
        parts: dict[str, Any] = {}
        if zone.top_shown:
            parts["top"] = self._with_traits(zone, f"top({name})", places(f"top({name})", high=1))
        if zone.grouped and zone.pool:
            # How many groups it has, and each item's group, counted from 1.
            parts["groups_at"] = entries.entry(f"groups({name})", inf)
            parts["group_places"] = entries.each(f"group({name})", zone.pool.items, inf)
        if blind:
            maybe = places(f"maybe({name})", blind) if zone.pool else {}
            surely = places(f"surely({name})", blind)
            has_order = zone.ordered and not zone.single
            depth = places(f"depth({name})", blind, most) if has_order else {}
            self._memories[zone] = [maybe, surely, depth]
            if zone.pool and getattr(zone.mark, "seen_by", None) is OTHERS:
                self._hints[zone] = places(f"hinted({name})", zone.seen, high=1)
            both = {item: {at: 1.0, maybe.get(item, at): 1.0} for item, at in surely.items()}
            parts["revealed"] = ItemEntries(zone, both)
        return ZoneWriter(zone, plain(name), size_at, in_sight, whole, **parts)

    def _places(
        self, zone: Zone, of_seats: bool, name: str, viewers: int = EVERYONE, high: float = 0
    ) -> ItemPlaces:
        """An entry for each label. Unless `high` is given, it is bounded by the label's copies."""
        stock = _stock(zone)
        labels = zone.pool.labels if zone.pool else {value: as_item(value) for value in stock}
        copies: dict[Any, float] = defaultdict(int)
        for item, count in stock.items():
            copies[labels[item]] += count
        by_label = {}
        for label, count in copies.items():
            text = self._entries.word(label, of_seats)
            by_label[label] = self._entries.entry(f"{name}={text}", high or count, 0, viewers)
        return {item: by_label[labels[item]] for item in stock}

    def _with_traits(self, zone: Zone, name: str, places: ItemPlaces) -> ItemEntries:
        """What each item adds: 1 at its place, and its share of the total of each trait."""
        amounts, stock = {item: {at: 1.0} for item, at in places.items()}, _stock(zone)
        traits = self._traits.get(zone.mark.pool or "", {})
        for trait in names_of(traits.get(item, {}) for item in stock):
            shares = {item: traits[item][trait] for item in stock if traits[item].get(trait)}
            totals = [share * stock[item] for item, share in shares.items()]
            low, high = sum(n for n in totals if n < 0), sum(n for n in totals if n > 0)
            if any(share % 1 for share in shares.values()) or high - low > 2**24:
                low, high = -inf if low else 0, inf if high else 0  # rounding could pass a bound
            at = self._entries.entry(f"sum({name}).{trait}", high, low)
            for item, share in shares.items():
                amounts[item][at] = share
        return ItemEntries(zone, amounts)


def _stock(zone: Zone) -> dict[Any, float]:
    """How many of each item, or of each value, a zone could hold."""
    if zone.pool is None:
        return dict.fromkeys(zone.among or (), 1 if zone.single else inf)
    return {item: zone.pool.count(item) for item in zone.pool.items if zone.allows(item)}
