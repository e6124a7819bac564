"""Hidden values that the rules narrow down in a public field, named by `Hidden(within=...)`."""

from collections.abc import Iterator, Sequence
from types import NoneType
from typing import Any, NamedTuple

from boardcore.engine.rng import Rng
from boardcore.engine.schema.boards import SETS
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.marks import Hidden
from boardcore.engine.schema.pools import Layout, Zone
from boardcore.engine.schema.routes import follow
from boardcore.engine.secrets.knowledge import Knowledge
from boardcore.errors import RulesError
from boardcore.support.messages import one_of


class Narrowing(NamedTuple):
    """A hidden zone, and the field beside it that lists what it could be."""

    zone: Zone
    field: str

    def listed(self, state: Any) -> list[list[Any]]:
        """The contents that the zone could have, with any repeats. Its size is public."""
        values = follow(state, (*self.zone.path[:-1], self.field))
        if self.zone.single:
            return [[value] for value in values or ()]
        size = len(self.zone.contents(state))
        return [list(each) for each in values or () if type(each) is tuple and len(each) == size]

    def faults(self, state: Any) -> Iterator[str]:
        name, among, listed = self.zone.name, set(self.zone.among or ()), self.listed(state)
        if (truth := self.zone.contents(state)) and truth not in listed:
            whole = "" if self.zone.single else ", which must list each whole value as a tuple"
            yield f"{name} is not within {self.field}{whole}"
        if not all(map(among.issuperset, listed)):
            yield f"{self.field} has a value that the among= of {name} does not list"

    def guess(self, known: Knowledge, state: Any, viewer: int, spectator: int, rng: Rng) -> None:
        """In a sample, give the zone one of the listed values."""
        zone, contents = self.zone, self.zone.contents(state)
        if not contents or known.sees(zone) >> viewer & 1:
            return
        if not (listed := self.listed(state)):
            raise RulesError(f"{zone.name} is not within {self.field}, which lists nothing for it")
        # What everyone was shown is for the field to keep, since the value may have moved on.
        own, public = (known.dump_places(who).get(zone.name, ()) for who in (viewer, spectator))
        for place, index in sorted({*own} - {*public}):
            seen, span = (zone.among or ())[index], slice(place, place + 1)
            listed = [v for v in listed if seen in (v if place < 0 else v[span])] or listed
        contents[:] = rng.choice(listed)
        zone.refill(state, contents)


def find_narrowings(layout: Layout, state: Any) -> Sequence[Narrowing]:
    return [
        Narrowing(zone, _checked(zone, zone.mark.within, state))
        for zone in layout.zones
        if isinstance(zone.mark, Hidden) and zone.mark.within is not None
    ]


def _checked(zone: Zone, field: str, state: Any) -> str:
    holder, start = follow(state, zone.path[:-1]), f"{zone.name} is within {field!r}"
    if isinstance(holder, list | dict):
        raise RulesError(f"{start}, so it must be a field of a Struct that has that field too")
    forms = form_of(holder.__class__).fields
    if field not in forms:
        raise RulesError(f"{start}, but there is no such field beside it: {one_of(field, forms)}")
    if forms[field].holds_zones:
        raise RulesError(f"{start}, which must be a public field and not a zone")
    if not isinstance(getattr(holder, field), (list, tuple, NoneType, *SETS)):
        raise RulesError(f"{start}, which must be a list, a tuple, or a board's set")
    return field
