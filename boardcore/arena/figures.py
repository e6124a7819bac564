"""The figures of a balance report. Their JSON has these very fields."""

from typing import Any, Literal

from msgspec import Struct

from boardcore.arena.estimates import Estimate
from boardcore.arena.summary import Standing, Summary


class Histogram(Struct, frozen=True):
    """Bin `i` counts the values from `start + i * width` up to the next bin."""

    start: float
    width: float
    counts: tuple[int, ...]


class Spread(Struct, frozen=True):
    """How a quantity varies from game to game."""

    mean: Estimate
    percentiles: dict[int, float]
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
    description: str
    copies: int
    taken: Estimate | None
    """How often any seat took a copy. None in a pool that no seat takes from."""
    taken_when_seen: Estimate | None
    holders: Standing | None
    """How the seats that took it fared. Their lead is over the seats that did not."""
    stands_out: Literal["high", "low"] | None
    """Whether that lead (solo, the score) differs from the pool's by more than chance allows."""
    ends: dict[str, Estimate]
    """The share of its copies that finish in each zone."""
    ends_when_taken: dict[str, Estimate]


class Pool(Struct, frozen=True):
    holders: Standing | None
    """Over all its items: the mark to judge each by, since taking anything may go with winning."""
    items: tuple[Item, ...]


class Variant(Struct, frozen=True):
    """One choice of options and components. Its spreads are None if no game finished."""

    name: str
    run: str
    options: dict[str, Any]
    expansions: tuple[str, ...]
    replaced_tables: tuple[str, ...]
    summary: Summary
    favoured_seats: tuple[int, ...]
    """Those that win more than their share, by more than chance allows."""
    handicapped_seats: tuple[int, ...]
    shared_wins: Estimate | None
    no_winner: Estimate | None
    scores: Spread | None
    winning_margin: Spread | None
    """The best score less the second best."""
    length: Spread | None
    """In actions."""
    rounds: dict[str, Estimate]
    """How often each named `Repeat` began, in the games where it did."""
    lines: dict[str, Line]
    pools: dict[str, Pool]


class Change(Struct, frozen=True):
    """One figure in the first variant and in another, on the deals that gave it in both."""

    figure: Literal["win_rate", "score", "winning_margin", "length", "points", "taken"]
    of: tuple[str, ...]
    """Empty for the whole game; or ("seat", "0"), ("bot", name), ("line", name), (pool, label)."""
    before: float
    after: float
    difference: Estimate
    stands_out: bool
    """Whether it is more than chance allows, given how many figures were compared."""


class Comparison(Struct, frozen=True):
    variant: str
    changes: tuple[Change, ...]
