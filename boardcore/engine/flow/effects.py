"""Effects: named pieces of flow that a rule starts, and that items in play answer moments with."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from boardcore.engine.flow.frames import Frame
from boardcore.engine.flow.nodes import Node, Step, titled
from boardcore.engine.schema.naming import check_labels, zones_named
from boardcore.engine.schema.pools import Layout, Zone
from boardcore.errors import RulesError
from boardcore.support.messages import one_of, quoted

_BY = ("owner", "others", "anyone")


class Effect(Node):
    """Steps that any rule can start for a seat with `t.run`, such as a card's text.

    Make it when the game loads, or before. Its name goes into saves, and everyone sees it start.

    To pass within it declines that question only. More than 2,000 steps waiting at once, or 200,000
    with no question, is a `RulesError`.
    """

    def __init__(self, name: str, *steps: Step) -> None:
        super().__init__(*steps, name=titled(self, name))


class When(Effect):
    """An effect with which each item of this `label` answers `t.trigger(moment, seat)`.

    zone: the public zone, or dict of zones, in which the item must lie. With none, the item answers
        a moment that is about itself: `t.trigger(moment, seat, item=it)`.
    by: whose moments an item in a player's zone answers.
    any_order: where several such effects of one seat's answer together, it chooses their order.

    The item that the moment is about answers first, then those in shared zones, and then the
    players' from that seat clockwise. One that has left its zone by then does not answer. The core
    cannot tell which pool an `item` is from, so give each pool its own moments.

    A label that no item has is refused at load. If a card is in only some matches, keep its copies
    in a zone such as `box` in the others.
    """

    def __init__(
        self,
        moment: str,
        label: object,
        *steps: Step,
        zone: str | None = None,
        by: Literal["owner", "others", "anyone"] = "owner",
        name: str | None = None,
        any_order: bool = False,
    ) -> None:
        if by not in _BY:
            raise RulesError(f"When cannot take by={quoted(by)}: {one_of(by, _BY)}")
        super().__init__(name or f"{label} on {moment}", *steps)
        self.moment, self.label, self.zone, self.by = moment, label, zone, by
        self.any_order = any_order

    def again(self, t: Any, frame: Frame) -> bool:
        if frame.count or self.zone is None or frame._started is None:
            return frame.count == 0
        # An earlier answer to the same moment may have taken the item out of play.
        item = dict(frame._started.given).get("this")
        zones = zones_named(t._engine.layout, self.zone, frame.seat)
        return any(item in zone.contents(t.state) for zone in zones)

    def _zones(self, layout: Layout) -> list[Zone | None]:
        if self.zone is None:
            check_labels([self.label], layout.pools.values())
            return [None]
        zones = [z for seat in range(layout.players) for z in zones_named(layout, self.zone, seat)]
        for zone in zones:
            if zone.pool is None or not zone.seen >> layout.players & 1:
                raise RulesError(
                    f"it would give away what {zone.name} holds: name a Public zone, "
                    "or ask for a reaction with Pick"
                )
        check_labels([self.label], {zone.pool for zone in zones})
        return list(dict.fromkeys(zones))


class Triggers:
    """For each moment, zone and label, the effects that answer."""

    def __init__(self, whens: Iterable[When], layout: Layout) -> None:
        self._layout = layout
        self.in_any_order: list[str] = []
        """The names of the effects whose order a player chooses."""
        self._tables: dict[str, dict[Zone | None, dict[object, list[When]]]] = {}
        for when in whens:
            self.in_any_order += [when.name] if when.any_order else []
            try:
                zones = when._zones(layout)
            except RulesError as error:
                raise RulesError(f"{when.name}: {error} ({when._declared_at})") from None
            for zone in zones:
                by_label = self._tables.setdefault(when.moment, {}).setdefault(zone, {})
                by_label.setdefault(when.label, []).append(when)

    def answers(
        self, state: Any, moment: str, seat: int, given: Mapping[str, Any]
    ) -> Iterator[tuple[When, int, Any]]:
        """Each effect in order, with the seat that it is for and the item that answers."""
        table, players = self._tables.get(moment, {}), self._layout.players
        if None in table and (item := given.get("item")) is not None:
            labels = [
                pool.labels[item] for pool in self._layout.pools.values() if item in pool.labels
            ]
            for label in dict.fromkeys(labels):
                yield from ((when, seat, item) for when in table[None].get(label, ()))

        def place(zone: Zone) -> tuple[int, int]:
            turn = -1 if zone.owner is None else (zone.owner - seat) % players
            return turn, self._layout.zones.index(zone)

        for zone in sorted(filter(None, table), key=place):
            assert zone.pool is not None
            owner = seat if zone.owner is None else zone.owner
            barred = None if zone.owner is None else "others" if owner == seat else "owner"
            for item in zone.contents(state):
                for when in table[zone].get(zone.pool.labels[item], ()):
                    if when.by != barred:
                        yield when, owner, item
