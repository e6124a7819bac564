"""A report's items, for a spreadsheet."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from boardcore.arena.estimates import Estimate
from boardcore.arena.figures import Variant

BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel misreads accents
HEADER = re.compile(
    BYTE_ORDER_MARK
    + rb"variant,pool,label,description,copies,stands_out"
    + rb'(,"?(taken|holders_|ends_in_|copies_taken|take_rate)[^,\r\n]*)+\r\n'
)
"""Matches the header of any release, but not one to which somebody has added a column."""


def item_rows(variants: Iterable[Variant]) -> Iterator[list[object]]:
    listed = [
        (variant.name, name, item)
        for variant in variants
        for name, pool in variant.pools.items()
        for item in pool.items
    ]
    places = list(dict.fromkeys(place for *_, item in listed for place in item.ends))
    names = ["taken", "taken_when_seen", "holders_win_rate", "holders_score", "holders_lead"]
    yield [
        *("variant", "pool", "label", "description", "copies", "stands_out"),
        *(name + end for name in names for end in ("", "_low", "_high")),
        *(f"ends_in_{place}" for place in places),
        *(name + end for name in ("copies_taken", "take_rate") for end in ("", "_low", "_high")),
        "take_rate_stands_out",
    ]
    for variant_name, pool_name, item in listed:
        held = msgspec.structs.astuple(item.holders) if item.holders else (None,) * 3
        estimates: list[Estimate | None] = [item.taken, item.taken_when_seen, *held]
        yield [
            *(variant_name, pool_name, item.label, item.description, item.copies, item.stands_out),
            *_parts(estimates),
            *(item.ends[place].value if place in item.ends else None for place in places),
            *_parts([item.copies_taken, item.take_rate]),
            item.take_rate_stands_out,
        ]


def _parts(estimates: Iterable[Estimate | None]) -> Iterator[float | None]:
    return (getattr(each, part, None) for each in estimates for part in ("value", "low", "high"))
