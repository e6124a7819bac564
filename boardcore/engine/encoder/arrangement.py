"""Where each allotted entry goes for each viewer: seats counted from it, constants dropped."""

from array import array
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

_MARK = "\0"
EVERYONE = -1
NOWHERE = -1
"""In place of where an entry goes. The writers skip any place below 0."""


class Allotted(NamedTuple):
    """A feature or a plane, as it was allotted."""

    name: str
    low: float = 0
    high: float = 1
    viewers: int = EVERYONE
    """A bit for each viewer who needs it. The spectator's is the last."""
    constant: float | None = None


def marked(seat: int) -> str:
    """A seat within a name, which each viewer is to count from its own."""
    return f"{_MARK}{seat}{_MARK}"


def plain(name: str) -> str:
    return name.replace(_MARK, "")


def for_any_seat(name: str) -> str:
    return "*".join(name.split(_MARK)[::2])


def _from_seat(name: str, viewer: int, players: int) -> str:
    parts = name.split(_MARK)
    parts[1::2] = [f"+{(int(seat) - viewer) % players}" for seat in parts[1::2]]
    return "".join(parts)


class Arrangement:
    """The entries that a learner gets, and for each viewer a table of where allotted ones go."""

    def __init__(self, entries: Sequence[Allotted], players: int, words: Container[str]) -> None:
        relative, compact = "relative" in words, "compact" in words
        viewers = range(players + 1)
        counts: Counter[str] = Counter()
        keys = []
        for entry in entries:  # two values may read the same, as 1 and "1" do
            keys.append((entry.name, counts[plain(entry.name)]))
            counts[plain(entry.name)] += 1
        if relative:  # the spectator counts from seat 0
            seen = [[(_from_seat(name, v, players), n) for name, n in keys] for v in viewers]
        else:
            seen = [[(plain(name), n) for name, n in keys]] * len(viewers)
        meant: dict[tuple[str, int], dict[int, Allotted]] = {}
        for viewer in viewers if relative or compact else viewers[:1]:
            for key, entry in zip(seen[viewer], entries, strict=True):
                meant.setdefault(key, {})[viewer] = entry

        places: dict[tuple[str, int], int] = {}
        self.names: list[str] = []
        self.lows: list[float] = []
        self.highs: list[float] = []
        for key, by_viewer in meant.items():
            fixed = {_constant(by_viewer.get(v), v) for v in viewers} if compact else {None}
            if len(fixed) == 1 and None not in fixed:
                places[key] = NOWHERE
                continue
            lacking = [0.0] if relative and len(by_viewer) < len(viewers) else []
            places[key] = len(self.names)
            self.names.append(key[0])
            self.lows.append(min([entry.low for entry in by_viewer.values()] + lacking))
            self.highs.append(max([entry.high for entry in by_viewer.values()] + lacking))
        self.where = tuple(array("i", map(places.__getitem__, keys)).tobytes() for keys in seen)

    def leave_out(self) -> None:
        """Give no entry a place."""
        nowhere = array("i", [NOWHERE] * len(array("i", self.where[0]))).tobytes()
        self.names, self.where = [], (nowhere,) * len(self.where)


def _constant(entry: Allotted | None, viewer: int) -> float | None:
    if entry is None or not entry.viewers >> viewer & 1 or entry.low == entry.high == 0:
        return 0
    return entry.constant
