"""Events: what happened, as one seat saw it."""

from typing import ClassVar

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.frozen import Frozen
from boardcore.support.messages import kebab

Item = int | str


class Event(Frozen, tag=kebab, tag_field="type"):
    """The base of all events. A game lists its own in `Game.events` and sends them with `emit`.

    Logs tell it in the words of its `text`, or of its `__str__`, which may return a `Text`.
    """

    text: ClassVar[str]
    """The event in words, with `{field}` for the data; by default, its name and its fields."""

    reveals: ClassVar[bool] = False
    """Set it on an event that tells something hidden by the rules, such as a hit or a miss."""


class Began(Event):
    """A phase began, or round `count` of a `Repeat`."""

    name: str
    """The name of the `Phase` or the `Repeat`."""
    count: int | None = None
    """Which round of a `Repeat`, from 1. None for a phase."""


class Played(Event):
    """A seat played an action. A sealed action is told only to its own seat."""

    seat: int
    """Who played it."""
    action: Action
    """What was played."""


class Moved(Event):
    """Items went from one zone to another. `items` is None if the seat saw neither zone."""

    source: str
    """The zone that they left."""
    target: str
    """The zone that they joined."""
    count: int
    """How many moved."""
    items: tuple[Item, ...] | None
    """Which ones, if the seat saw them."""


class Shuffled(Event):
    """A zone was shuffled."""

    zone: str
    """The zone that was shuffled."""


class Revealed(Event):
    """A face-down zone was shown."""

    zone: str
    """The zone that was shown."""
    items: tuple[Item, ...]
    """All that it held."""


class RuledOut(Event):
    """Everyone learned that a zone holds none of these items."""

    zone: str
    """The zone that they are not in."""
    items: tuple[Item, ...]
    """The items that it lacks."""


class Disclosed(Event, tag="items_disclosed"):
    """Everyone learned that a zone holds at least one of these items."""

    zone: str
    """The zone that holds it."""
    items: tuple[Item, ...]
    """The items of which it has one or more."""


Datum = int | str | bool | None | tuple[Item, ...]


# No class of a game's can have a tag with an underscore, so none that is older can clash.
class Started(Event, tag="effect_started"):
    """An effect began, for a seat. `given` has its data, as pairs of a name and a value."""

    effect: str
    """The effect's name."""
    seat: int | None
    """The seat that it runs for, if any."""
    given: tuple[tuple[str, Datum], ...] = ()
    """The data that it was started with."""


class Rolled(Event, tag="dice_rolled"):
    """Dice were rolled, in a seat's turn or in nobody's. `faces` is None if they were not seen."""

    seat: int | None
    """Whose turn it was, if anybody's."""
    count: int
    """How many dice."""
    faces: tuple[Item, ...] | None
    """What each die showed, if the seat saw them."""


class Shown(Event, tag="items_shown"):
    """Some items of a face-down zone were shown, and stayed in it.

    `places` has the index of each in the zone's list, or is None if that was not shown.
    """

    zone: str
    """The zone that holds them."""
    items: tuple[Item, ...]
    """The items that were shown."""
    places: tuple[int, ...] | None = None
    """Where each lies in the zone, if that was shown too."""


CORE_EVENTS: tuple[type[Event], ...] = (
    Began,
    Played,
    Moved,
    Shuffled,
    Revealed,
    RuledOut,
    Disclosed,
    Started,
    Rolled,
    Shown,
)
