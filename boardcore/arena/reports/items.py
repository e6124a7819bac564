"""Who took which card or tile, and where it ended, read from a finished match of any game."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from boardcore import Event, Game, Moved, Revealed, Shown
from boardcore.arena.rows import GameRow
from boardcore.arena.summary import DealSums
from boardcore.engine.inspection import compiled, seating_of
from boardcore.engine.schema.pools import Pool, Zone

Groups = dict[tuple[str, str], list[str]]
"""The labels of a pool, by a column and a value in it."""
ALL = None
"""Stands for the whole pool, where a label or a group could."""


def holdings(game: Game[Any], pool: Pool) -> dict[str, int]:
    """The zones that an item enters when it is taken, each with its seat."""
    layout, seats = compiled(game).layout, range(game.players)
    named = {layout.named(field, seat).name for field in game.holdings for seat in seats}
    return {
        zone.name: zone.owner
        for zone in layout.zones
        if zone.pool is pool and zone.owner is not None and (zone.name in named or not named)
    }


class PoolWatcher:
    """Follows the items of one pool through each game."""

    def __init__(self, game: Game[Any], pool: Pool, groups: Groups) -> None:
        self.game, self.seating = game, seating_of(game)
        self.name = pool.name
        self.groups = groups
        self.labels = {item: str(label) for item, label in pool.labels.items()}
        self.copies = Counter(self.labels[item] for item in pool.items)
        self.zones = {zone.name: zone for zone in compiled(game).layout.zones if zone.pool is pool}
        self.places = {name: self._place(zone) for name, zone in self.zones.items()}
        self.owners = holdings(game, pool)
        self.units: dict[str, list[Hashable]] = {label: [label, ALL] for label in self.copies}
        """All that a label counts towards."""
        for group, labels in groups.items():
            for label in labels:
                self.units[label].append(group)

    def contents(self, state: Any) -> dict[str, list[Any]]:
        return {name: list(zone.contents(state)) for name, zone in self.zones.items()}

    def measure(
        self, deal: DealSums, row: GameRow, stages: list[dict[str, list[Any]]], events: list[Event]
    ) -> None:
        """`stages` has the zones' contents after set-up, at the first question and at the end."""
        set_up, _, end = stages
        seen, takers = self._follow(stages[1:], events)
        holders: defaultdict[str, set[int]] = defaultdict(set)
        for zone, items in end.items():
            place = self.places[zone]
            for item in items:
                label = self.labels[item]
                deal.note(("ends", self.name, label, place), 1 / self.copies[label], 0)
                if item in takers:
                    holders[label] |= takers[item]
                    for unit in self.units[label]:
                        deal.note(("held", self.name, unit), 0)
                        deal.note(("ends_when_taken", self.name, unit, place), 1, 0)
        if not self.owners:
            return
        seen |= dict.fromkeys(takers)
        for label in dict.fromkeys(self.labels[item] for item in seen):
            deal.note(("taken_when_seen", self.name, label), label in holders)
        given = {item for zone in self.owners for item in set_up[zone]}
        self._take_rates(deal, [item for item in seen if item not in given], takers)
        scores = self.seating.shared(row.scores)
        for label, seats in holders.items():
            deal.note(("taken", self.name, label), 1, 0)
            sides = self.seating.with_mates(seats)
            others = [score for seat, score in enumerate(scores) if seat not in sides]
            wins = sum(self.seating.win_share(row.winners, seat) for seat in seats)
            score = sum(scores[seat] for seat in sorted(seats))
            for unit in self.units[label]:
                deal.note(("holders_wins", self.name, unit), wins, len(seats))
                deal.note(("holders_score", self.name, unit), score, len(seats))
                if others:
                    lead = score - len(seats) * sum(others) / len(others)
                    deal.note(("holders_lead", self.name, unit), lead, len(seats))

    def _take_rates(self, deal: DealSums, offered: list[Any], takers: dict[Any, set[int]]) -> None:
        seen = self._counted(offered)
        taken = self._counted(item for item in offered if item in takers)
        for unit, count in seen.items():
            deal.note(("take_rate", self.name, unit), taken[unit], count)
            # Against this very game's rate, since more is taken in some games than in others.
            expected = count * taken[ALL] / seen[ALL]
            deal.note(("excess", self.name, unit), taken[unit] - expected, count)
        for unit, count in taken.items():
            deal.note(("copies_taken", self.name, unit), count, 0)

    def _counted(self, items: Iterable[Any]) -> Counter[Hashable]:
        return Counter(unit for item in items for unit in self.units[self.labels[item]])

    def _follow(
        self, stages: list[dict[str, list[Any]]], events: list[Event]
    ) -> tuple[dict[Any, None], dict[Any, set[int]]]:
        """The items that any seat saw, in order, and the seats that took each."""
        # Set-up fills zones without events, and a move that nobody saw names no items.
        sightings: list[tuple[str, Any, bool]] = [
            (name, items, self.zones[name].seen != 0)
            for stage in stages
            for name, items in stage.items()
        ]
        for event in events:
            if isinstance(event, Moved) and event.target in self.zones and event.items:
                sightings.append((event.target, event.items, True))
                # What leaves a zone was in it, even if it was dealt there before play began.
                sightings.append((event.source, event.items, True))
            elif isinstance(event, Revealed | Shown) and event.zone in self.zones:
                sightings.append((event.zone, event.items, True))
        seen: dict[Any, None] = {}
        takers: dict[Any, set[int]] = {}
        for zone_name, items, visible in sightings:
            if visible:
                seen |= dict.fromkeys(items)
            if (owner := self.owners.get(zone_name)) is not None:
                for item in items:
                    takers.setdefault(item, set()).add(owner)
        return seen, takers

    def _place(self, zone: Zone) -> str:
        """The seats' zones of one kind count as one, and so do piles that are named for items."""
        name = zone.name if zone.owner is None else zone.name.replace(f"[{zone.owner}]", "", 1)
        return re.sub(
            r"\[([^]]*[^]0-9][^]]*)\]", lambda key: "" if key[1] in self.copies else key[0], name
        )
