"""The balance report, and how it is saved."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from boardcore import BoardcoreError
from boardcore.arena.figures import Comparison, Variant
from boardcore.arena.reports.item_csv import BYTE_ORDER_MARK, HEADER, item_rows
from boardcore.arena.rowfiles.formats import csv_line
from boardcore.support.files import FilePath, checked_path
from boardcore.support.outputs import OutputKind

FORMAT = 1
"""Of the report's JSON. A new field does not raise it."""

WARNING = (
    "The figures for holders are association, not cause. Players choose what they take, and one "
    "who is ahead can afford more, so an item may go with winning without bringing it about. "
    "To measure its effect, change it and compare the two versions on the same seeds."
)

_PAGE = (
    rb"(?s)<!DOCTYPE html>.{0,400}default-src 'none'.{0,400}<title>[^<]*: balance report</title>"
)
_JSON = rb'\{"format":\d+,"game":"\w+","title":.*,"games":\d+,"warning":"'
_KINDS = {
    ".html": OutputKind("a balance report", re.compile(_PAGE).match),
    ".json": OutputKind("a balance report", re.compile(_JSON).match),
    ".csv": OutputKind("a balance report", HEADER.match),
}


class Report(Struct, frozen=True):
    """What `balance` found. Each comparison sets a later variant against the first."""

    format: int
    """The number of its JSON's format: 1."""
    game: str
    """The game's name."""
    title: str
    """The game's title, for people."""
    players: int
    """In the first variant."""
    bots: tuple[str, ...]
    """Their names, by seat before any rotation."""
    seed: int
    """The run's, from which each deal's is derived."""
    games: int
    """For each variant."""
    warning: str
    """How not to read the figures for holders, in words that may change."""
    variants: tuple[Variant, ...]
    """The figures of each variant, the game as given first."""
    comparisons: tuple[Comparison, ...]
    """One for each variant after the first."""
    findings: tuple[str, ...] = ()
    """The few things that matter most, in words that may change."""

    def to_html(self) -> str:
        """One page, which loads nothing else."""
        return _page(self, Path())

    def to_json(self) -> bytes:
        """All its figures, under the names of these fields."""
        return msgspec.json.encode(self)

    def save(self, path: FilePath) -> None:
        """Write the page (.html), all its figures (.json), or a row for each item (.csv).

        It replaces an earlier report, and no other file.
        """
        path = checked_target(path)
        suffix = path.suffix.lower()
        if suffix == ".html":
            data = _page(self, path.parent).encode()
        elif suffix == ".json":
            data = self.to_json() + b"\n"
        else:
            data = BYTE_ORDER_MARK + b"".join(map(csv_line, item_rows(self.variants)))
        _KINDS[suffix].write(path, data)


def _page(report: Report, folder: Path) -> str:
    from boardcore.arena.reports.page import page  # late: Jinja is slow to import

    return page(report, folder)


def checked_target(path: FilePath) -> Path:
    path = checked_path(path, BoardcoreError)
    if path.suffix.lower() not in _KINDS:
        raise BoardcoreError(f"a report's file must end in .html, .json or .csv, unlike {path}")
    _KINDS[path.suffix.lower()].check(path)
    return path
