"""The figures of a balance report. Their JSON has these very fields."""

from typing import Any, Literal

from msgspec import Struct

from boardcore.arena.estimates import Estimate
from boardcore.arena.rows import GameRow
from boardcore.arena.summary import Standing, Summary

__all__ = [
    "Change",
    "ChangedRow",
    "Comparison",
    "Example",
    "Group",
    "Histogram",
    "Item",
    "Line",
    "Pool",
    "Round",
    "Spread",
    "Usage",
    "Variant",
]


class Histogram(Struct, frozen=True):
    """Bin `i` counts the values from `start + i * width` up to the next bin."""

    start: float
    """The lowest value of the first bin."""
    width: float
    """The width of every bin."""
    counts: tuple[int, ...]
    """How many values fell in each bin."""


class Spread(Struct, frozen=True):
    """How a quantity varies from game to game."""

    mean: Estimate
    """Its mean, with an interval."""
    percentiles: dict[int, float]
    """The values at 0, 5, 25, 50, 75, 95 and 100 per cent."""
    histogram: Histogram
    """How often it took each range of values."""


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
    """How many items share the label."""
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
    copies_taken: Estimate | None = None
    """In a game, by all seats together. Those that `Game.setup` gives a seat do not count."""
    take_rate: Estimate | None = None
    """Those copies, as a share of the ones that any seat saw."""
    take_rate_stands_out: Literal["high", "low"] | None = None
    """Whether that is far from the rest of the pool's, and by more than chance allows."""


class Group(Struct, frozen=True):
    """The items whose rows have one value in a column of their table, pooled as if one item."""

    column: str
    """Or several, joined by `+`; or `(changed)` or `(unchanged)`, with a variant as the value."""
    value: str
    """Empty for empty cells."""
    labels: tuple[str, ...]
    """Its items."""
    copies_taken: Estimate | None
    """How many copies of its items are taken in a game, by all seats together."""
    take_rate: Estimate | None
    """Those copies, as a share of the ones that any seat saw."""
    others_take_rate: float | None
    """That of the pool's other items."""
    take_rate_stands_out: Literal["high", "low"] | None
    """Whether the two differ by more than chance allows."""
    holders: Standing | None
    """How the seats that took any of its items fared."""
    ends_when_taken: dict[str, Estimate]
    """Of the copies that a seat took, the share that finish in each zone."""


class Pool(Struct, frozen=True):
    """The items of one pool, such as a deck and the hands that it is dealt to."""

    holders: Standing | None
    """Over all its items: the mark to judge each by, since taking anything may go with winning."""
    items: tuple[Item, ...]
    """One for each label."""
    take_rate: Estimate | None = None
    """Over all its items."""
    groups: tuple[Group, ...] = ()
    """Column by column."""


class Usage(Struct, frozen=True):
    """How much one kind of action is used."""

    uses: Estimate
    """By a player in a game."""
    when_legal: Estimate | None
    """How often it was chosen, of the times that it could have been. None if it never could."""
    winners_lead: Estimate | None
    """The winners' uses less the losers', in games that had both."""


class Round(Struct, frozen=True):
    """The scores once a round was over, in the games that reached it."""

    score: Estimate
    """For each player."""
    winners_lead: Estimate | None
    """The score of those who went on to win, less that of those who lost."""
    leader_wins: Estimate | None
    """How often a seat that was alone in the lead went on to win."""


class Example(Struct, frozen=True):
    """A game that is worth watching."""

    kind: str
    """`typical`, `closest`, `highest score`, `lowest score` or `failed`."""
    row: GameRow
    """The game's row, from which it can be replayed."""
    page: str | None = None
    """The file of its replay, if one was written."""


class Variant(Struct, frozen=True):
    """One choice of options and components. Its spreads are None if no game finished."""

    name: str
    """What the report calls it."""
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
    """Its win rates and mean scores."""
    favoured_seats: tuple[int, ...]
    """Those that win more than their share, by more than chance allows."""
    handicapped_seats: tuple[int, ...]
    """Those that win less than their share, by more than chance allows."""
    shared_wins: Estimate | None
    """The share of games that several rivals won."""
    no_winner: Estimate | None
    """The share of games that nobody won."""
    scores: Spread | None
    """Over all seats."""
    winning_margin: Spread | None
    """The best score less the second best, team against team."""
    length: Spread | None
    """In actions."""
    rounds: dict[str, Estimate]
    """How often each named `Repeat` began, in the games where it did."""
    lines: dict[str, Line]
    """The lines of the score, by name."""
    pools: dict[str, Pool]
    """The pools of items, by name."""
    players: int | None = None
    """None in a report that is older than this field: then it is the report's."""
    actions: dict[str, Usage] = {}
    """By verb, such as `buy`; and with its first word, such as `buy gold`, if those are few."""
    effects: dict[str, Estimate] = {}
    """How often each effect was carried out in a game, by its name."""
    by_round: dict[str, tuple[Round, ...]] = {}
    """For each `Repeat` that lies in no other, by its name."""
    examples: tuple[Example, ...] = ()
    """A few of its games."""
    teams: tuple[tuple[int, ...], ...] = ()
    """The seats of each team; empty if each plays for itself."""


class Change(Struct, frozen=True):
    """One figure in the first variant and in another, on the deals that gave it in both."""

    figure: Literal[
        "win_rate", "score", "winning_margin", "length", "points", "taken",
        "uses", "take_rate", "copies_taken", "holders_lead", "holders_score", "ends_when_taken",
    ]  # fmt: skip
    """What is measured. Each field of `Comparison` says which figures it has."""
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


class ChangedRow(Struct, frozen=True):
    """A row of a component table that differs between the first variant and another."""

    table: str
    """The component table's name."""
    key: str
    """Its cell in the table's key column; if there is none, `row 1` and so on."""
    before: dict[str, str] | None
    """Its cells, by column. None if the row was added."""
    after: dict[str, str] | None
    """None if it was removed."""


class Comparison(Struct, frozen=True):
    """A later variant set against the first."""

    variant: str
    """The later one's name."""
    changes: tuple[Change, ...]
    """Each win_rate, score, winning_margin, length, points and taken, changed or not."""
    rows: tuple[ChangedRow, ...] = ()
    """The rows that differ, in the tables that both variants use."""
    groups: tuple[Change, ...] = ()
    """Each group's take_rate, copies_taken, holders_lead (solo, holders_score) and ends_when_taken.

    They are `of` (pool, column, value), and the last also of a zone.
    """
    actions: tuple[Change, ...] = ()
    """The `uses` of each ("action", name)."""
