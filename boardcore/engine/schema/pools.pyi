from collections.abc import Sequence
from typing import Any

from boardcore.engine.schema.marks import Hidden, Public
from boardcore.engine.schema.zones import Holder, ZoneSpec

class Pool:
    name: str
    items: tuple[Any, ...]
    labels: dict[Any, Any]
    has_alike: bool
    goods: tuple[str, ...]
    def count(self, item: Any) -> int: ...
    def miscounted(self, state: Any) -> tuple[Any, int, int] | None:
        """An item that is not conserved, with how many there are and how many there should be."""

class Zone:
    name: str
    pool: Pool | None
    field: str
    path: tuple[Any, ...]
    among: tuple[Any, ...] | None
    single: bool
    owner: int | None
    seen: int
    grouped: bool
    counted: bool
    optional: bool
    mark: Hidden | Public
    starts_known: bool
    top_shown: bool
    is_hand: bool
    ordered: bool
    def refill(self, state: Any, contents: list[Any]) -> None: ...
    def contents(self, state: Any) -> list[Any]: ...
    def size(self, state: Any) -> int: ...
    def allows(self, item: Any) -> bool:
        """Whether its `only` rule lets it hold this item."""

class Layout:
    zones: tuple[Zone, ...]
    pools: dict[str, Pool]
    players: int
    def __init__(self, game: Any, found: Sequence[ZoneSpec | Holder], state: Any) -> None: ...
    def check_shape(self, state: Any) -> None: ...
    def has(self, field: str) -> bool: ...
    def name_all_goods(self, state: Any) -> None: ...
    def named(self, field: str, seat: int | None) -> Zone: ...
