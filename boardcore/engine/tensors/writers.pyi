from collections.abc import Callable, Iterable
from typing import Any

from boardcore.engine.schema.pools import Zone

class Writer:
    """Adds a value to the entries, which start at zero, and to the planes. This one adds none."""

    def entries(self, value: Any, count: int, planes: int, dropped: set[str]) -> dict[int, float]:
        """What it adds to each of `count` entries, leaving out its planes."""

class Number(Writer):
    def __init__(self, at: int, name: str) -> None: ...

class Choice(Writer):
    """A count for each value. `fault` has a `{}` for a value that has no entry."""

    def __init__(self, places: dict[Any, int], name: str, fault: str) -> None: ...

class Text(Writer):
    """Some bits of a hash."""

    def __init__(self, first: int, bits: int) -> None: ...

class Fields(Writer):
    def __init__(self, cls: type, writers: dict[str, Writer]) -> None: ...

class Slots(Writer):
    """A writer for each place of a sequence, and perhaps its length."""

    def __init__(self, writers: Iterable[Writer], size_at: int = -1, name: str = "") -> None: ...

class Totals(Writer):
    """All elements in the same entries. These tell the order of up to `ordered` elements."""

    def __init__(
        self,
        each: Writer,
        last: Writer | None = None,
        size_at: int = -1,
        ordered: int = 0,
        name: str = "",
    ) -> None: ...

class Kept(Writer):
    """Walks an immutable tuple only if it is a new one. It owns the entries `first` to `end`."""

    def __init__(self, inner: Writer, first: int, end: int) -> None: ...

class Keyed(Writer):
    """A flag and a writer for each known key of a dict; if none is known, `other` for all."""

    def __init__(
        self, slots: dict[Any, tuple[int, Writer]], other: Writer, size_at: int, name: str
    ) -> None: ...

class Case(Writer):
    """One member of a union: some values, or else a class, or else anything but None."""

    def __init__(
        self, cls: Any, values: tuple[Any, ...] | None, flag: int, writer: Writer, otherwise: Writer
    ) -> None: ...

class Held(Writer):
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

class Sums(Writer):
    """Takes the whole state, and adds an amount to some entries for each item seen in a zone."""

    def __init__(self, zone: Zone, traits: dict[Any, dict[int, float]]) -> None: ...

class Remembered(Writer):
    """Takes a live state, and writes what the viewer can tell of the zones that it does not see.

    They are all the hidden zones of a pool, or one zone of values. Each has three entries by item:
    how many may be there, how many surely are, and the least known depth.
    """

    def __init__(self, entries: dict[Zone, list[dict[Any, int]]]) -> None: ...

class Cells(Writer):
    def __init__(self, plane: int) -> None: ...

class Point(Writer):
    """A cell or a spot. `planes` is by what follows its x and y."""

    def __init__(self, planes: dict[Any, int], grid: Any, name: str) -> None: ...

class Mapped(Writer):
    """A `CellMap`."""

    def __init__(self, occupied: int, planes_of: Callable[[Any], Iterable[int]]) -> None: ...
