"""The figures of a balance report. Their JSON has these very fields."""

from typing import Any, Literal

from msgspec import Struct

from boardcore.arena.estimates import Estimate
from boardcore.arena.summary import Standing, Summary

__all__ = ["Change", "Comparison", "Histogram", "Item", "Line", "Pool", "Spread", "Variant"]


class Histogram(Struct, frozen=True):
    """Bin `i` counts the values from `start + i * width` up to the next bin."""

    start: float
    width: float
    counts: tuple[int, ...]


class Spread(Struct, frozen=True):
    """How a quantity varies from game to game."""

    mean: Estimate
    percentiles: dict[int, float]
    """The values at 0, 5, 25, 50, 75, 95 and 100 per cent."""
    histogram: Histogram


class Line(Struct, frozen=True):
    """One line of the score."""

    points: Estimate
    """For each player."""
    winners_lead: Estimate | None
    """The winners' points less the losers', in games that had both."""


class Item(Struct, frozen=True):
    """A card, tile or the like, with all its copies. Rates of taking are per game."""

    label: str
    """From `Game.label`, as text."""
    description: str
    """From `Game.describe`."""
    copies: int
    taken: Estimate | None
    """How often any seat took a copy. None in a pool that no seat takes from."""
    taken_when_seen: Estimate | None
    """The same, in the games where any seat saw a copy."""
    holders: Standing | None
    """How the seats that took it fared. Their lead is over the seats that did not."""
    stands_out: Literal["high", "low"] | None
    """Whether that lead (solo, the score) differs from the pool's by more than chance allows."""
    ends: dict[str, Estimate]
    """The share of its copies that finish in each zone."""
    ends_when_taken: dict[str, Estimate]
    """The same, of the copies that a seat took."""


class Pool(Struct, frozen=True):
    """The items of one pool, such as a deck and the hands that it is dealt to."""

    holders: Standing | None
    """Over all its items: the mark to judge each by, since taking anything may go with winning."""
    items: tuple[Item, ...]
    """One for each label."""


class Variant(Struct, frozen=True):
    """One choice of options and components. Its spreads are None if no game finished."""

    name: str
    run: str
    """The `run` of its rows."""
    rules: int
    """The `Game.version` that it was played under."""
    options: dict[str, Any]
    """Every option's value, as JSON has it."""
    expansions: dict[str, int]
    """Each expansion's version, by name."""
    replaced_tables: tuple[str, ...]
    """The names of the component tables that were not the game's own."""
    summary: Summary
    favoured_seats: tuple[int, ...]
    """Those that win more than their share, by more than chance allows."""
    handicapped_seats: tuple[int, ...]
    """Those that win less than their share, by more than chance allows."""
    shared_wins: Estimate | None
    """The share of games with several winners."""
    no_winner: Estimate | None
    """The share of games that nobody won."""
    scores: Spread | None
    """Over all seats."""
    winning_margin: Spread | None
    """The best score less the second best."""
    length: Spread | None
    """In actions."""
    rounds: dict[str, Estimate]
    """How often each named `Repeat` began, in the games where it did."""
    lines: dict[str, Line]
    """The lines of the score, by name."""
    pools: dict[str, Pool]
    """The pools of items, by name."""


class Change(Struct, frozen=True):
    """One figure in the first variant and in another, on the deals that gave it in both."""

    figure: Literal["win_rate", "score", "winning_margin", "length", "points", "taken"]
    """What is measured: win_rate, score, winning_margin, length, points or taken."""
    of: tuple[str, ...]
    """Empty for the whole game; or ("seat", "0"), ("bot", name), ("line", name), (pool, label)."""
    before: float
    """In the first variant."""
    after: float
    """In the other."""
    difference: Estimate
    """`after` less `before`."""
    stands_out: bool
    """Whether it is more than chance allows, given how many figures were compared."""


class Comparison(Struct, frozen=True):
    """A later variant set against the first."""

    variant: str
    """The later one's name."""
    changes: tuple[Change, ...]
    """One for each figure compared, whether it changed or not."""
