"""Compares two variants of a game, deal by deal."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from msgspec.structs import replace

from boardcore.arena.estimates import LEAST_DEALS, Paired, discoveries
from boardcore.arena.figures import Change, ChangedRow, Comparison, Variant
from boardcore.arena.reports.sparse import GAMES, SEATS, completed, sums
from boardcore.arena.summary import DealSums, Key
from boardcore.arena.wording import CHANGED, RATES, UNCHANGED

_COMPARED = {
    *(GAMES[0], SEATS[0], "score", "win_rate", "winning_margin", "length"),
    *("points", "taken", "uses"),
}
_POOLED = {"take_rate", "copies_taken", "holders_lead", "holders_score", "ends_when_taken", "held"}

_Named = tuple[Key, tuple[str, ...]]
"""A figure's key, and what its `Change` is of."""
_Tested = tuple[Change, float | None]
"""An unmarked change, and its p-value if there were enough deals for one."""


def _compared(deal: DealSums) -> DealSums:
    return DealSums(
        (key, each)
        for key, each in deal.items()
        if key[0] in _COMPARED or (key[0] in _POOLED and isinstance(key[2], tuple))
    )


class Contrast:
    """The differences between two variants, each deal against its twin."""

    def __init__(self, twins: IO[bytes]) -> None:
        self.twins = twins
        self.pairs: defaultdict[Key, Paired] = defaultdict(Paired)

    def keep(self, deal: DealSums) -> None:
        """Take the first variant's next deal."""
        pickle.dump(_compared(deal), self.twins)

    def compare(self, deal: DealSums) -> None:
        """Take a later variant's next deal."""
        before, after = pickle.load(self.twins), _compared(deal)
        # Where a failure has left the twins with different games, they are no longer a pair.
        if before and before[GAMES] == after.get(GAMES):
            for key in before | after:
                self.pairs[key].add(sums(before, key), sums(after, key))

    def families(self, first: Variant, other: Variant) -> list[list[_Tested]]:
        """Each is tested apart, or the many items would drown the few figures of the game."""
        groups = list(_groups(first, other))
        families: list[Iterable[_Named]] = [
            _whole_game(first, other),
            _items(first, other),
            (named for named in groups if named[1][1] in (CHANGED, UNCHANGED)),
            (named for named in groups if named[1][1] not in (CHANGED, UNCHANGED)),
            ((("uses", name), ("action", name)) for name in first.actions | other.actions),
        ]
        return [list(self._tested(family)) for family in families]

    def _tested(self, family: Iterable[_Named]) -> Iterator[_Tested]:
        for key, of in family:
            if (pair := completed(self.pairs, key)) and min(pair.deals):
                figure: Any = key[0]
                mean = pair.difference()
                gap = mean.mean()
                # A group's rate has many trials in each deal, so it varies as a mean does.
                if figure in RATES and (figure not in _POOLED or gap.low == gap.high):
                    gap = mean.rate_change()
                change = Change(figure, of, pair.before, pair.before + gap.value, gap, False)
                yield change, mean.p_value(0) if min(pair.deals) >= LEAST_DEALS else None


def comparisons(
    found: Mapping[str, tuple[list[list[_Tested]], tuple[ChangedRow, ...]]],
) -> Iterator[Comparison]:
    """From each later variant's families and changed rows.

    A family is tested over all the variants at once, or a long sweep would be sure of a mark.
    """
    p_values: defaultdict[int, dict[tuple[str, int], float]] = defaultdict(dict)
    for name, (families, _) in found.items():
        for kind, family in enumerate(families):
            p_values[kind] |= {(name, n): p for n, (_, p) in enumerate(family) if p is not None}
    passed = {(kind, *key) for kind, tests in p_values.items() for key in discoveries(tests)}
    for name, (families, rows) in found.items():
        game, items, edited, groups, actions = (
            tuple(
                _marked(change) if (kind, name, n) in passed else change
                for n, (change, _) in enumerate(family)
            )
            for kind, family in enumerate(families)
        )
        yield Comparison(name, game + items, rows, edited + groups, actions)


def _marked(change: Change) -> Change:
    """A rate's interval is more wary than its test, and a mark must not contradict it."""
    gap = change.difference
    return replace(change, stands_out=not (gap.low or 0) <= 0 <= (gap.high or 0))


def _whole_game(first: Variant, other: Variant) -> Iterator[_Named]:
    bots = list(first.summary.bots) if len(first.summary.bots) > 1 else []
    yield from ((("score", bot), ("bot", bot)) for bot in bots)
    yield ("score",), ()
    # With more players every seat wins less often, which is no news.
    if first.players == other.players:
        for seat in range(len(first.summary.seats)):
            yield ("win_rate", seat), ("seat", str(seat))
        yield from ((("win_rate", bot), ("bot", bot)) for bot in bots)
    yield ("winning_margin",), ()
    yield ("length",), ()
    yield from ((("points", line), ("line", line)) for line in first.lines | other.lines)


def _items(first: Variant, other: Variant) -> Iterator[_Named]:
    for name, pool in first.pools.items():
        if name in other.pools:
            shared = {item.label for item in other.pools[name].items if item.taken}
            for item in pool.items:
                if item.taken and item.label in shared:
                    yield ("taken", name, item.label), (name, item.label)


def _groups(first: Variant, other: Variant) -> Iterator[_Named]:
    fare = "holders_score" if 1 in (sides_in(first), sides_in(other)) else "holders_lead"
    for name, pool in first.pools.items():
        twins = other.pools[name].groups if name in other.pools else ()
        shared = {(twin.column, twin.value): twin for twin in twins}
        for group in pool.groups:
            if twin := shared.get(unit := (group.column, group.value)):
                for figure in ("take_rate", "copies_taken", fare):
                    yield (figure, name, unit), (name, *unit)
                ends = [*group.ends_when_taken.items(), *twin.ends_when_taken.items()]
                for place in dict.fromkeys(place for place, share in ends if share.value):
                    yield ("ends_when_taken", name, unit, place), (name, *unit, place)


def sides_in(variant: Variant) -> int | None:
    return len(variant.teams) or variant.players
