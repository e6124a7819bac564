"""Twins: matches that differ only in what one viewer has never seen, and what it sees of a move."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from boardcore import (
    BoardcoreError,
    Disclosed,
    Event,
    Hidden,
    Match,
    Moved,
    Revealed,
    Rng,
    RuledOut,
    Shown,
)
from boardcore.engine.inspection import (
    contradicted,
    event_count,
    sees,
    stir_shuffles,
    table_of,
    zones,
)
from boardcore.engine.saves.snapshot import problems


def who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"


class Witness(NamedTuple):
    """One viewer, from one position on."""

    before: Match[Any]
    viewer: int | None
    play: Callable[[Match[Any]], bool]
    """Makes the move in a twin, and says whether that was possible."""
    rng: Rng

    def events(self, match: Match[Any]) -> list[Event]:
        return match.events(self.viewer, event_count(self.before, self.viewer))

    def shown(self, match: Match[Any]) -> list[Event]:
        """The events from which it may rightly learn about hidden things."""
        events = self.events(match)
        return [event for event in events if self._shows(event, events)]

    def seen(self, match: Match[Any]) -> dict[str, Any]:
        """All else. What its view says that it knows follows from what it was shown."""
        events: dict[str, list[Event]] = {}
        for event in (told := self.events(match)):
            if not self._shows(event, told):
                events.setdefault(f"the event {type(event).__name__}", []).append(event)
        return {"view": replace(match.view(self.viewer), known={}), **events}

    def _shows(self, event: Event, among: list[Event]) -> bool:
        if not isinstance(event, Moved):
            return event.reveals or isinstance(event, Revealed | RuledOut | Disclosed | Shown)
        by_name = {zone.name: zone for zone in zones(self.before.game)}
        source, mark = by_name[event.source], by_name[event.target].mark
        # "Lay all your lessons face down" tells how many were held, and samples take that in.
        is_sorted_out = isinstance(mark, Hidden) and mark.only is not None
        if is_sorted_out and any(isinstance(e, RuledOut) and e.zone == source.name for e in among):
            return True
        bit = self.before.game.players if self.viewer is None else self.viewer
        # Which of its own equal copies moves depends on what others know, in which twins differ.
        is_either = isinstance(source.mark, Hidden) and bool(source.pool and source.pool.has_alike)
        return event.items is not None and (is_either or not source.seen >> bit & 1)

    def twin(self) -> Match[Any] | None:
        """After the move, with the same dice. A pile that nobody sees is shuffled differently."""
        twin = self._redealt(stirred=True)
        return twin if self.play(twin) and not twin.over else None

    def twin_shown_the_same(self, real: Match[Any]) -> Match[Any] | None:
        """One in which the items that the move turned up were left where they really lay.

        Without it, one card that is rightly shown would excuse any leak in the same move.
        """
        twin, game = self._redealt(stirred=self.rng.randrange(2) == 1), self.before.game
        told = [getattr(event, "items", None) or () for event in self.shown(real)]
        turned_up = {item for items in told for item in items}
        hidden = [z for z in zones(game) if z.pool and not sees(self.before, self.viewer, z)]
        for pool in dict.fromkeys(zone.pool for zone in hidden):
            own = [zone for zone in hidden if zone.pool is pool]
            truth = [item for zone in own for item in zone.contents(self.before.state)]
            dealt = [item for zone in own for item in zone.contents(twin.state)]
            others = (item for item in dealt if item not in turned_up)
            items = iter([item if item in turned_up else next(others) for item in truth])
            for zone in own:
                contents = zone.contents(twin.state)
                contents[:] = [next(items) for _ in contents]
                zone.refill(twin.state, contents)
        if contradicted(twin) or any(problems(game, twin.state)):
            return None
        try:
            return twin if self.play(twin) and not twin.over else None
        except BoardcoreError:  # it may be a deal that the viewer knows to be impossible
            return None

    def _redealt(self, *, stirred: bool) -> Match[Any]:
        twin = self.before.resample(self.viewer, self.rng.randrange(2**32))
        table_of(twin).rng.setstate(table_of(self.before).rng.getstate())
        if stirred:
            stir_shuffles(twin, Rng(self.rng.randrange(2**32)))
        return twin


def differences(values: Sequence[Any], path: str = "") -> Iterator[tuple[str, Sequence[Any]]]:
    """Each place where some values of one shape differ, with what each has there."""
    first = values[0]
    if all(value == first for value in values):
        return
    alike = all(type(value) is type(first) for value in values)
    if alike and isinstance(first, Struct):
        for name in first.__struct_fields__:
            yield from differences([getattr(value, name) for value in values], f"{path}.{name}")
    elif alike and isinstance(first, dict):
        for key in dict.fromkeys(key for value in values for key in value):
            yield from differences([value.get(key) for value in values], f"{path}.{key}")
    elif alike and isinstance(first, list | tuple):
        for i, column in enumerate(zip_longest(*values)):
            yield from differences(column, f"{path}[{i}]")
    else:
        yield path.lstrip("."), values
