"""What `simulate` and `balance` share: their options, the progress bar, and the standings."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardcore.cli.common import console, printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from boardcore.arena import GameRow, Summary

BotList = Annotated[
    str,
    typer.Option(
        "--bots",
        "-b",
        metavar="A,B",
        help="A bot for each seat, or one for all: a name, module:Class or file.py:Class.",
    ),
]
Games = Annotated[int, typer.Option("--games", "-n", min=1, help="How many games.")]
Seed = Annotated[int, typer.Option("--seed", "-s", help="Decides every deal of the run.")]
WorkerCount = Annotated[
    int | None,
    typer.Option("--workers", "-w", min=1, help="How many processes.  [default: one a core]"),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
]

_FAILURES_SHOWN = 10


@contextmanager
def session(
    total: int, scheduler: str | None, kept_in: Path | None
) -> Iterator[tuple["Executor | None", Callable[["GameRow"], None]]]:
    """Give the executor, and a function that shows each row's arrival. Stdout stays clean."""
    import logging

    from rich import progress

    from boardcore.arena import Cluster

    screen = console(stderr=True)
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "games",
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=screen,
        auto_refresh=False,  # its thread would be unsafe to fork workers from
        redirect_stdout=False,
        redirect_stderr=False,
        transient=True,
    )
    task = bar.add_task("", total=total)
    failures, drawn_at = 0, 0.0

    def on_row(row: "GameRow") -> None:
        nonlocal failures, drawn_at
        if row.error is not None and (failures := failures + 1) <= _FAILURES_SHOWN:
            message = f"Game {row.number} failed, seed {row.seed}: {row.error}"
            screen.print(printable(message), soft_wrap=True)
        bar.advance(task)
        if screen.is_terminal and time.monotonic() > drawn_at + 0.1:
            drawn_at = time.monotonic()
            bar.refresh()

    try:
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(sys.stderr))
            cluster = None if scheduler is None else stack.enter_context(Cluster(scheduler))
            # Dask logs tracebacks for what the arena recovers from, or reports in one line.
            for handler in logging.getLogger("distributed").handlers:
                handler.setLevel(logging.CRITICAL)
            if cluster and not cluster.workers:
                screen.print("The cluster has no workers yet: waiting for one.")
            if screen.is_terminal:
                stack.enter_context(bar)
            yield cluster, on_row
    except KeyboardInterrupt:
        kept = f" Finished games are in {kept_in}: the same command resumes." if kept_in else ""
        print(printable(f"Interrupted.{kept}"), file=sys.stderr)
        raise typer.Exit(130) from None
    if failures > _FAILURES_SHOWN:
        screen.print(f"{failures - _FAILURES_SHOWN:,} more games failed.")


def print_summary(title: str, summary: "Summary") -> None:
    from boardcore.arena.wording import counted, in_full

    failed = f"; {summary.failed:,} more failed and are left out" if summary.failed else ""
    played = f"{counted(summary.finished, 'game')} on {counted(summary.deals, 'deal')}"
    print(printable(f"{title}: {played}{failed}"))
    if not summary.finished:
        return
    seats = [(f"seat {seat}", standing) for seat, standing in enumerate(summary.seats)]
    # A bot in every seat has no win rate worth showing, and a lone seat is its bot.
    shown = [*summary.bots.items()] if len(summary.bots) > 1 or len(seats) == 1 else []
    shown += seats if len(seats) > 1 else []
    table = [("", "win rate (95% interval)", "mean score", "lead" if len(seats) > 1 else "")]
    table += [
        (printable(name), in_full(s.win_rate, "rate"), in_full(s.score), in_full(s.lead, "change"))
        for name, s in shown
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
