"""Entries for what a seat remembers of the zones that it does not see."""

from collections.abc import Iterator
from math import inf
from typing import Any

from boardcore.engine.encoder.entries import Entries
from boardcore.engine.encoder.writers import MemoryWriter, Writer


def memory_writers(features: Entries) -> Iterator[Writer]:
    """Allot, for each hidden zone, what those who do not see it can tell of it."""
    everyone = (2 << features.game.players) - 1
    groups: dict[Any, dict[Any, list[dict[Any, int]]]] = {}
    for zone, name in features.zone_names.items():
        if not (blind := everyone & ~zone.seen):
            continue
        if zone.pool is None:
            maybe = {}
            surely = features.entries(f"surely({name})", zone.among or (), inf, blind)
        else:
            maybe = features.labels(zone, f"maybe({name})", blind)
            surely = features.labels(zone, f"surely({name})", blind)
        depth = {}
        if zone.ordered and not zone.single:
            depth = (
                features.entries(f"depth({name})", zone.among or (), inf, blind)
                if zone.pool is None
                else features.labels(zone, f"depth({name})", blind, features.stock(zone).total())
            )
        groups.setdefault(zone.pool or zone, {})[zone] = [maybe, surely, depth]
    return map(MemoryWriter, groups.values())
