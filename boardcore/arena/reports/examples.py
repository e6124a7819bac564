"""Picks a few games to watch, and writes their replays."""

import warnings
from collections.abc import Callable, Iterator
from math import dist
from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from boardcore import Game
from boardcore.arena.figures import Example
from boardcore.arena.rows import GameRow, replay
from boardcore.engine.moves.seating import Seating

LONGEST_REPLAY = 2_000
_CANDIDATES = 100  # the typical game is one of the first so many, so that memory stays level

_EXTREMES: dict[str, Callable[[list[float]], float]] = {
    "closest": lambda scores: scores[-1] - scores[-2],
    "highest score": lambda scores: -scores[-1],
    "lowest score": lambda scores: scores[0],
}


class Examples:
    """Sees a run's rows go by."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.first: list[GameRow] = []
        self.best: dict[str, tuple[float, GameRow]] = {}

    def add(self, row: GameRow) -> None:
        if row.error is not None:
            self.best.setdefault("failed", (0, row))
            return
        if len(self.first) < _CANDIDATES:
            self.first.append(row)
        scores = sorted(self.seating.means(row.scores))
        for kind, rank in _EXTREMES.items():
            if kind == "closest" and len(scores) == 1:
                continue
            if kind not in self.best or rank(scores) < self.best[kind][0]:
                self.best[kind] = rank(scores), row

    def chosen(self) -> Iterator[Example]:
        """Each game once, under the first kind that it is of."""
        rows = {kind: row for kind, (_, row) in self.best.items()}
        if self.first:
            usual = list(map(fmean, zip(*(sorted(row.scores) for row in self.first), strict=True)))
            rows = {
                "typical": min(self.first, key=lambda row: dist(sorted(row.scores), usual))
            } | rows
        shown = set()
        for kind, row in rows.items():
            if row.number not in shown:
                shown.add(row.number)
                yield Example(kind, row)


def check_replays(folder: Path, variants: int) -> None:
    """Refuse a folder in which a replay might take the place of some other file."""
    from boardcore.render.replay.page import REPLAY_PAGE  # late: drawing is slow to import

    for variant in range(1, variants + 1):
        for kind in ("typical", "failed", *_EXTREMES):
            REPLAY_PAGE.check(_page_path(folder, variant, kind))


def _page_path(folder: Path, variant: int, kind: str) -> Path:
    return folder / f"variant-{variant}-{kind.replace(' ', '-')}.html"


def with_replay(example: Example, game: Game[Any], folder: Path, variant: int) -> Example:
    from boardcore.render.replay import page  # late: drawing is slow to import

    if example.row.length > LONGEST_REPLAY:
        return example
    try:
        html = page.page(replay(example.row, game), None, sealed=True)
    except Exception as error:  # a fault in a game's picture must not cost the run
        warnings.warn(f"Game {example.row.number} has no replay: {error}", stacklevel=1)
        return example
    path = _page_path(folder, variant, example.kind)
    page.REPLAY_PAGE.write(path, html.encode())
    return replace(example, page=str(path))
