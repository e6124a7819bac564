from collections.abc import Callable, Iterable
from typing import Any

from boardcore.engine.schema.board_fields import BoardField
from boardcore.engine.schema.pools import Zone

class Writer:
    """Adds a value to the entries, which start at zero, and to the planes. This one adds none."""

    def entries(self, value: Any, count: int, planes: int, dropped: set[str]) -> dict[int, float]:
        """What it adds to each of `count` entries, leaving out its planes."""

class NumberWriter(Writer):
    def __init__(self, at: int, name: str) -> None: ...

class ChoiceWriter(Writer):
    """A count for each value. `fault` has a `{}` for one that has no entry, and is no blank."""

    def __init__(
        self, places: dict[Any, int], name: str, fault: str, blanks: tuple[Any, ...] = (None,)
    ) -> None: ...

class TextWriter(Writer):
    """Some bits of a hash."""

    def __init__(self, first: int, bits: int) -> None: ...

class StructWriter(Writer):
    def __init__(self, cls: type, writers: dict[str, Writer]) -> None: ...

class ListWriter(Writer):
    """A sequence's length, its first and its last elements, and `each` of them in the same entries.

    If it has more than `room` elements, `lost` names what the entries do not tell.
    """

    def __init__(
        self,
        size_at: int = -1,
        firsts: Iterable[Writer] = (),
        lasts: Iterable[Writer] = (),
        each: Writer | None = None,
        room: int = 0,
        lost: str = "",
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
    """One member of a union: the instances of a class, and some values."""

    def __init__(
        self, cls: Any, values: tuple[Any, ...], flag: int, writer: Writer, otherwise: Writer
    ) -> None: ...

class ItemEntries:
    """For each item that a zone could hold, the amount that a copy adds to each of some entries."""

    def __init__(self, zone: Zone, by_item: dict[Any, dict[int, float]]) -> None: ...

class ZoneWriter(Writer):
    """A zone's size and, if the viewer sees it, its items and its `whole` value.

    `revealed` takes them too, if the zone's mark hides them from the viewer.
    """

    def __init__(
        self,
        zone: Zone,
        name: str,
        size_at: int,
        in_sight: ItemEntries,
        whole: Writer,
        *,
        top: ItemEntries | None = None,
        revealed: ItemEntries | None = None,
        groups_at: int = -1,
        group_places: dict[Any, int] | None = None,
    ) -> None: ...

class MemoryWriter(Writer):
    """Takes a table's knowledge, after its state, and writes what the viewer can tell of secrets.

    Each hidden zone has three entries by item: how many may be there, how many surely are, and the
    least known depth. `count` is the number of all zones. `hints` has an entry by item for each
    zone that faces outwards: whether the item could be there, for all that everyone has been told.
    """

    def __init__(
        self,
        count: int,
        entries: dict[Zone, list[dict[Any, int]]],
        hints: dict[Zone, dict[Any, int]],
    ) -> None: ...

class CellSetWriter(Writer):
    def __init__(self, plane: int) -> None: ...

class CellWriter(Writer):
    """A cell or a spot. `planes` is by what follows its x and y."""

    def __init__(self, planes: dict[Any, int], grid: Any, name: str) -> None: ...

class BoardFieldWriter(Writer):
    """Takes a decision, and marks the cell that some of its fields name, if a plane has it."""

    def __init__(self, field: BoardField, plane: int, origin: tuple[int, int]) -> None: ...

class CellListWriter(Writer):
    """`marks` gives cells of any grid for a value, each with the planes to set there."""

    def __init__(
        self, marks: Callable[[Any], Iterable[tuple[tuple[int, int], Iterable[int]]]], grid: Any
    ) -> None: ...

class CellMapWriter(Writer):
    """A `CellMap`."""

    def __init__(self, occupied: int, planes_of: Callable[[Any], Iterable[int]]) -> None: ...
