"""Figures that are mostly 0, such as whether one card ends in one zone, are noted only if not.

Such a note has no count of its own. It borrows that of its *base*, and the deals that lack it are
made up for at the end. So the calling process does little for each game, however large the box.
"""

from collections.abc import Hashable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from boardcore.arena.estimates import Estimate, Mean, Paired
from boardcore.arena.summary import DealSums, Key, Tally

GAMES: Key = ("games",)
SEATS: Key = ("seats",)
DECIDED: Key = ("decided",)
"""The games that had both winners and losers."""

_BASES = {
    **dict.fromkeys(("taken", "copies_taken", "ends", "effects"), GAMES),
    **dict.fromkeys(("points", "uses"), SEATS),
    **dict.fromkeys(("winners_lead", "winners_uses"), DECIDED),
}
_Sums = TypeVar("_Sums", Mean, Paired)


def base(key: Key) -> Key | None:
    if key[0] == "ends_when_taken":
        return ("held", *key[1:3])
    return _BASES.get(key[0])  # type: ignore[call-overload,no-any-return]


def sums(deal: DealSums, key: Key) -> tuple[float, float]:
    """A figure's total and count in one deal."""
    total, count = deal.get(key, (0, 0))
    return total, count or deal.get(base(key) or key, (0, 0))[1]


def completed(found: Mapping[Key, _Sums], key: Key) -> _Sums | None:
    """A figure over all the deals that count towards it; None if none does."""
    if (shared := base(key)) is None:
        return found.get(key)
    whole = found.get(shared)
    return found[key].padded(whole) if whole and key in found else whole


class SparseTally(Tally):
    """A tally whose estimates make up for the notes that were left out."""

    def mean(self, *key: Hashable) -> Estimate | None:
        return mean.mean() if (mean := completed(self.means, key)) else None

    def rate(self, *key: Hashable) -> Estimate | None:
        return mean.rate() if (mean := completed(self.means, key)) else None

    def share(self, *key: Hashable) -> Estimate | None:
        return mean.share() if (mean := completed(self.means, key)) else None

    def count(self, *key: Hashable) -> Estimate | None:
        """A mean that cannot be below 0."""
        mean = self.mean(*key)
        return replace(mean, low=0.0) if mean and (mean.low or 0) < 0 else mean
