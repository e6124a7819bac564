"""What `simulate` and `balance` share: their options, and the progress bar."""

import shlex
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import boardcore as bc
from boardcore.bots import BotSpec
from boardcore.cli.common import console, keywords
from boardcore.engine.loading import find_game
from boardcore.support.messages import printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rich.progress import Progress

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
MoveTimeout = Annotated[
    float | None,
    typer.Option(
        "--move-timeout", metavar="SECONDS", help="Fail a game in which a move takes longer."
    ),
]

_SHOW_CURSOR = "\x1b[?25h"
_FAILURES_SHOWN = 10


def load_for_bots(
    game: str,
    players: int | None,
    bots: str,
    settings: list[str] | None,
    expansions: list[str] | None,
) -> tuple[bc.Game[Any], list[BotSpec]]:
    """Load a game and its bots. Without --players, several bots give the player count."""
    specs = BotSpec.parse_list(bots)
    cls, options = find_game(game), keywords(settings, expansions)
    if players is not None or len(specs) == 1:
        return cls(players, **options), specs
    try:
        return cls(len(specs), **options), specs
    except (bc.LoadError, bc.DataError) as error:
        # An option or a table may rule out a count too; then another count would load.
        if len(specs) in cls.player_counts and not _loads_at_any_count(cls, options):
            raise
        raise type(error)(
            f"{error}. The player count came from --bots, which names {len(specs)} bots: "
            "name one for each seat, or one for all with --players"
        ) from None


def _loads_at_any_count(cls: type[bc.Game[Any]], options: dict[str, Any]) -> bool:
    for players in cls.player_counts:
        with suppress(bc.BoardcoreError):
            cls(players, **options)
            return True
    return False


def training_command(
    game: str, players: int, settings: list[str] | None, expansions: list[str] | None
) -> str:
    words = ["boardcore", "train", game, "--players", str(players)]
    words += [word for setting in settings or () for word in ("--option", setting)]
    words += [word for expansion in expansions or () for word in ("--expansion", expansion)]
    return shlex.join(words)


def warn_of_weak_bots(
    game: bc.Game[Any], bots: Sequence[BotSpec], summary: "Summary", command: str, **running: Any
) -> None:
    """It may play a few more games, so it comes after the results. `running` is for `simulate`."""
    from boardcore.arena.doubts import unproven

    with session(None, None, None):
        weak = list(unproven(game, bots, summary, **running))
    if weak:
        names, file = " and ".join(bot.name for bot in weak), f"{game.name}-weights.json"
        lines = [
            f"Warning: {names} did no better than random, as far as a few games can show.",
            "So these figures may say little about real play. To teach a bot this game, run",
            f"  {command} --minutes 5 --output {file}",
            f"and then give --bots greedy:weights={file}",
        ]
        print("\n".join(map(printable, lines)), file=sys.stderr)


class _Progress:
    """Called with each row, it moves the bar on and tells of the first failures."""

    def __init__(self, bar: "Progress", total: int | None) -> None:
        self.bar = bar
        self.task = bar.add_task("", total=total)
        self.failures = 0
        self.drawn_at = 0.0

    def expect(self, total: int) -> None:
        self.bar.update(self.task, total=total)

    def __call__(self, row: "GameRow") -> None:
        screen = self.bar.console
        self.failures += row.error is not None
        if row.error is not None and self.failures <= _FAILURES_SHOWN:
            message = f"Game {row.number} failed, seed {row.seed}: {row.error}"
            screen.print(printable(message), soft_wrap=True)
        self.bar.advance(self.task)
        if screen.is_terminal and time.monotonic() > self.drawn_at + 0.1:
            self.drawn_at = time.monotonic()
            self.bar.refresh()


@contextmanager
def session(
    total: int | None, scheduler: str | None, kept_in: Path | None
) -> Iterator[tuple["Executor | None", _Progress]]:
    """Give the executor, and a function that shows each row's arrival. Stdout stays clean."""
    import logging

    from rich import progress

    from boardcore.arena import Cluster
    from boardcore.cli.watchdog import watchdog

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
    on_row = _Progress(bar, total)
    kept = f" Finished games are in {kept_in}: the same command resumes." if kept_in else ""
    farewell = printable(f"Interrupted.{kept}")
    try:
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(sys.stderr))
            cluster = None if scheduler is None else stack.enter_context(Cluster(scheduler))
            # Dask logs tracebacks for what the arena recovers from, or reports in one line.
            for handler in logging.getLogger("distributed").handlers:
                handler.setLevel(logging.CRITICAL)
            if screen.is_terminal:
                stack.enter_context(bar)
            with watchdog(f"{_SHOW_CURSOR}\n{farewell}" if screen.is_terminal else farewell):
                yield cluster, on_row
    except KeyboardInterrupt:
        print(farewell, file=sys.stderr)
        raise typer.Exit(130) from None
    if on_row.failures > _FAILURES_SHOWN:
        screen.print(f"{on_row.failures - _FAILURES_SHOWN:,} more games failed.")
