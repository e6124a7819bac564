"""Dealing, pick-and-pass, and market rows. Zones are given by their field's name."""

from collections.abc import Callable
from functools import lru_cache
from operator import index
from typing import Any, SupportsIndex

from msgspec import Struct

from boardcore.engine.drafting.choose import Choose
from boardcore.engine.drafting.pick import Pick
from boardcore.engine.flow.nodes import Amount, Node, Together, While, amount, needed
from boardcore.engine.moves.action import Done
from boardcore.engine.schema.pools import Layout, Zone
from boardcore.errors import RulesError

LEFT = 1
"""Pass to the next seat."""
RIGHT = -1
"""Pass to the previous seat."""


class Deal(Node):
    """Deal `count` items to every seat's `target`, or what is left.

    `count` may be a function of `(t)`, or of `(t, seat)` for each seat's own. If `deck` runs out,
    the zone `discards` is shuffled into it.
    """

    def __init__(
        self, count: Amount, deck: str, target: str, *, discards: str | None = None
    ) -> None:
        own = count if callable(count) and needed(count) == 2 else None

        def draw(t: Any) -> None:
            each = 0 if own else amount(count, t)
            for seat in t.seats:
                spare = None if discards is None else t.zone(discards, seat)
                wanted = own(t, seat) if own else each
                t.draw(t.zone(deck, seat), t.zone(target, seat), wanted, discards=spare)

        super().__init__(draw)


class Draft(Node):
    """Pick and pass: deal packs, and have everyone `pick` and pass on the rest until none is left.

    `pick` is a `Pick` or a `Choose` whose source is the pack. When a pack leaves no choice, its
    receiver takes it. `direction` is `LEFT`, `RIGHT`, or a function of the table that gives one.
    """

    def __init__(
        self,
        pick: Pick | type[Choose] | Choose,
        *,
        deck: str,
        deal: Amount,
        direction: Amount = LEFT,
        discards: str | None = None,
    ) -> None:
        pack, kept, forced = _terms_of_a_turn(pick)

        def choice_left(t: Any) -> bool:
            return max(map(len, t.zones(pack))) > forced

        def pass_packs(t: Any) -> None:
            way = amount(direction, t)
            if way not in (LEFT, RIGHT):
                raise RulesError("a draft's direction is LEFT or RIGHT")
            t.pass_around(t.zones(pack)[::way])

        def take_the_rest(t: Any) -> None:
            for rest, picks in zip(t.zones(pack), t.zones(kept), strict=True):
                t.move_all(rest, picks)

        super().__init__(
            Deal(deal, deck, pack, discards=discards),
            While(choice_left, Together(pick), pass_packs, name="picks"),
            take_the_rest,
        )


def _terms_of_a_turn(pick: Any) -> tuple[str, str, int]:
    """The zones that a draft's pick goes between, and how many items it must take."""
    if isinstance(pick, Pick):
        if pick._to is None or pick._rest or not isinstance(pick._count, SupportsIndex):
            raise RulesError("Draft needs a Pick with to=, a number as its count=, and no rest=")
        return pick._source, pick._to, 0 if pick._optional else index(pick._count)
    most = getattr(pick, "most", None)
    cls = pick if isinstance(pick, type) else type(pick)
    if not (issubclass(cls, Choose) and isinstance(most, SupportsIndex) and most):
        raise RulesError("Draft needs a Pick, or a Choose that sets `most`, the picks in a turn")
    return pick.source, pick.target, pick.least if Done in pick.actions else index(most)


class Market(Struct, frozen=True):
    """A face-up row that is filled from a deck; `discards`, if any, is reshuffled when needed.

    The row is a zone, or a dict of slots, in which each item keeps its place:
    `row: dict[int, Annotated[int | None, Public("cards")]]`.
    """

    row: str
    """The name of the face-up zone, or of the dict of slots."""
    deck: str
    """The name of the zone that fills the row."""
    discards: str | None = None
    """The name of the zone that takes the row's items at a refresh."""

    def refill(self, t: Any, size: int, *, divert: Callable[[Any, Any], Any] | None = None) -> None:
        """Draw until the row holds `size` items, or nothing is left to draw.

        `divert(t, item)` may return another zone: the item goes there and does not count.
        """
        deck = t.zone(self.deck)
        spare = None if self.discards is None else t.zone(self.discards)
        if slots := _slots(t._engine.layout, self.row):
            if not 0 <= size <= len(slots):
                raise RulesError(f"the market {self.row!r} has {len(slots)} slots, not {size}")
            for slot in list(slots.values())[:size]:
                while not slot.contents(t.state) and (drawn := t.draw(deck, slot, discards=spare)):
                    if divert is not None and (zone := divert(t, drawn[0])) is not None:
                        t.move(drawn[0], slot, zone)
            return
        row = t.zone(self.row)
        while len(row) < size and (drawn := t.draw(deck, row, size - len(row), discards=spare)):
            if divert is not None:
                for item in drawn:
                    if (zone := divert(t, item)) is not None:
                        t.move(item, row, zone)

    def refresh(self, t: Any, size: int) -> None:
        """Discard the row, then refill it."""
        if self.discards is None:
            raise RulesError(f"the market {self.row!r} needs a discards zone to be refreshed")
        for zone in _slots(t._engine.layout, self.row).values() or [t.zone(self.row)]:
            t.move_all(zone, t.zone(self.discards))
        self.refill(t, size)

    def take(self, t: Any, slot: Any, target: Any) -> Any:
        """Move the item in a slot to the zone `target`, and return it. `refill` replaces it."""
        slots = _slots(t._engine.layout, self.row)
        if not slots:
            raise RulesError(f"the market {self.row!r} has no slots: take from it with t.move")
        if slot not in slots or not (taken := t.draw(slots[slot], target)):
            raise RulesError(f"the market {self.row!r} has nothing in slot {slot!r}")
        return taken[0]


@lru_cache(maxsize=64)
def _slots(layout: Layout, row: str) -> dict[Any, Zone]:
    """By key; none for a row that is one zone."""
    inside = [z for z in layout.zones if z.name.endswith("]") and z.name.rpartition("[")[0] == row]
    if any(zone.owner is not None for zone in inside):
        raise RulesError(f"{row} reads as a zone for each seat: make the market's slots a dict")
    return {zone.path[-1]: zone for zone in inside}
