from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

from boardcore.engine.schema.pools import Zone

class Placeless(IntEnum):
    """What stands in for the place of an entry that is left out."""

    SKIPPED = ...
    NEVER = ...

class Writer:
    """Adds a value to the entries, which start at zero, and to the planes. This one adds none."""

    def entries(self, value: Any, count: int, planes: int, dropped: set[str]) -> dict[int, float]:
        """What it adds to each of `count` entries, leaving out its planes."""

class NumberWriter(Writer):
    def __init__(self, at: int, name: str) -> None: ...

class ChoiceWriter(Writer):
    """A count for each value. `fault` has a `{}` for a value that has no entry."""

    def __init__(self, places: dict[Any, int], name: str, fault: str) -> None: ...

class TextWriter(Writer):
    """Some bits of a hash."""

    def __init__(self, first: int, bits: int) -> None: ...

class StructWriter(Writer):
    def __init__(self, cls: type, writers: dict[str, Writer]) -> None: ...

class SlotsWriter(Writer):
    """A writer for each place of a sequence, and perhaps its length."""

    def __init__(self, writers: Iterable[Writer], size_at: int = -1, name: str = "") -> None: ...

class TotalsWriter(Writer):
    """All elements in the same entries. These tell the order of up to `ordered` elements."""

    def __init__(
        self,
        each: Writer,
        last: Writer | None = None,
        size_at: int = -1,
        ordered: int = 0,
        name: str = "",
    ) -> None: ...

class CachedWriter(Writer):
    """Walks an immutable tuple only if it is a new one. It owns the entries `first` to `end`."""

    def __init__(self, inner: Writer, first: int, end: int) -> None: ...

class DictWriter(Writer):
    """A flag and a writer for each known key of a dict; if none is known, `other` for all."""

    def __init__(
        self, slots: dict[Any, tuple[int, Writer]], other: Writer, size_at: int, name: str
    ) -> None: ...

class UnionWriter(Writer):
    """One member of a union: some values, or else a class, or else anything but None."""

    def __init__(
        self, cls: Any, values: tuple[Any, ...] | None, flag: int, writer: Writer, otherwise: Writer
    ) -> None: ...

class ZoneWriter(Writer):
    """A zone's size and, if the viewer sees it, its items."""

    def __init__(
        self,
        zone: Zone,
        name: str,
        size_at: int,
        places: dict[Any, int],
        groups_at: int = -1,
        group_places: dict[Any, int] | None = None,
    ) -> None: ...

class TraitsWriter(Writer):
    """Takes the whole state, and adds an amount to some entries for each item seen in a zone."""

    def __init__(self, zone: Zone, traits: dict[Any, dict[int, float]]) -> None: ...

class MemoryWriter(Writer):
    """Takes a live state, and writes what the viewer can tell of the zones that it does not see.

    They are all the hidden zones of a pool, or one zone of values. Each has three entries by item:
    how many may be there, how many surely are, and the least known depth.
    """

    def __init__(self, entries: dict[Zone, list[dict[Any, int]]]) -> None: ...

class CellSetWriter(Writer):
    def __init__(self, plane: int) -> None: ...

class CellWriter(Writer):
    """A cell or a spot. `planes` is by what follows its x and y."""

    def __init__(self, planes: dict[Any, int], grid: Any, name: str) -> None: ...

class CellMapWriter(Writer):
    """A `CellMap`."""

    def __init__(self, occupied: int, planes_of: Callable[[Any], Iterable[int]]) -> None: ...
