"""A training's progress and its curve, in the terminal."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from time import monotonic
from typing import Self

from rich import progress

from boardcore.arena import CurvePoint
from boardcore.cli.common import console
from boardcore.support.messages import counted

_RECENT = 40
"""About how many trials the figure beside the bar rests on."""
_LINE_SECONDS = 10
"""Between two lines of progress, where there is no terminal for a bar."""
_ROWS, _FEWEST_TRIALS, _WIDTH = 10, 5, 40


def pooled(points: Sequence[CurvePoint]) -> CurvePoint:
    trials = sum(point.trials for point in points)
    wins = sum(point.win_rate * point.trials for point in points)
    leads = sum(point.lead * point.trials for point in points)
    return CurvePoint(points[-1].games, trials, wins / trials, leads / trials)


def stretches(curve: Sequence[CurvePoint], trials: float) -> list[CurvePoint]:
    """The points, joined from the last one back until each has that many trials."""
    found, waiting = [], list[CurvePoint]()
    for point in reversed(curve):
        waiting.insert(0, point)
        if pooled(waiting).trials >= trials or point is curve[0]:
            found.append(pooled(waiting))
            waiting = []
    return found[::-1]


class TrainingBar:
    """While it is open, stdout stays clean of whatever the rules print."""

    def __init__(self, minutes: float | None, games: int | None, has_rivals: bool) -> None:
        self.played = 0
        self._minutes, self._games, self._has_rivals = minutes, games, has_rivals
        self._began = self._told_at = monotonic()
        self._exits = ExitStack()
        self._bar = progress.Progress(
            progress.BarColumn(20),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=console(stderr=True),
            auto_refresh=False,  # its thread would be unsafe to fork workers from
            redirect_stdout=False,
            redirect_stderr=False,
            transient=True,
        )
        self._task = self._bar.add_task("playing the first games", total=1)

    def __enter__(self) -> Self:
        self._exits.enter_context(redirect_stdout(sys.stderr))
        if self._bar.console.is_terminal:
            self._exits.enter_context(self._bar)
        return self

    def __exit__(self, *error: object) -> None:
        self._exits.close()

    def show(self, played: int, curve: Sequence[CurvePoint]) -> None:
        self.played, text = played, counted(played, "game")
        if curve:
            recent = stretches(curve[-_RECENT:], _RECENT)[-1]
            text += f"; won {recent.win_rate:.0%} of the last {counted(recent.trials, 'trial')}"
            text += (
                f", lead {recent.lead:+.1f}" if self._has_rivals else f", score {recent.lead:.1f}"
            )
        by_time = (monotonic() - self._began) / 60 / self._minutes if self._minutes else 0
        done = max(by_time, played / self._games if self._games else 0)
        if self._bar.console.is_terminal:
            self._bar.update(self._task, completed=done, description=text, refresh=True)
        elif monotonic() > self._told_at + _LINE_SECONDS:
            self._told_at = monotonic()
            print(text, file=sys.stderr, flush=True)


def print_curve(curve: Sequence[CurvePoint], has_rivals: bool) -> None:
    """A bar for each stretch of the training: its win rate or, without rivals, its score."""
    if not curve:
        return
    points = stretches(curve, max(_FEWEST_TRIALS, pooled(curve).trials / _ROWS))
    least, most = min(0, *(point.lead for point in points)), max(point.lead for point in points)
    print("Trials against the untrained greedy:" if has_rivals else "Trials:")
    print(f"{'games':>9} {'trials':>7} {'won':>5} {'lead' if has_rivals else 'score':>8}")
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    for point in points:
        share = point.win_rate if has_rivals else (point.lead - least) / (most - least or 1)
        figures = f"{point.games:>9,} {point.trials:>7,} {point.win_rate:>5.0%} {point.lead:>8.1f}"
        print(f"{figures}  {block * round(share * _WIDTH)}".rstrip())
