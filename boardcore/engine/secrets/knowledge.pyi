from typing import Any

from boardcore.engine.schema.pools import Zone

class Knowledge:
    def sees(self, zone: Zone) -> int:
        """A bit for each viewer who sees the zone now: the seats, then the spectator."""
    def set_sight(self, zone: Zone, seen: int) -> None: ...
    def dump(self, viewer: int) -> dict[str, str]: ...
    def load(self, viewer: int, rows: dict[str, str]) -> None: ...
    def dump_places(self, viewer: int) -> dict[str, list[tuple[int, int]]]:
        """By zone, each note: a place or -1, and an index of the pool's items or of `among`."""
    def load_places(self, viewer: int, found: dict[str, list[tuple[int, int]]]) -> None: ...
    def contradicted(self, state: Any) -> str | None:
        """A zone that holds something which, for all some viewer has seen, it cannot."""
