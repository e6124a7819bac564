"""A run, from its plan to its summary."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from typing import Any

from boardcore import BoardcoreError, Game
from boardcore.arena.plan import Bots, RunPlan, whole
from boardcore.arena.rowfiles.reading import read_rows
from boardcore.arena.rowfiles.resuming import resumed
from boardcore.arena.rowfiles.writing import RowWriter
from boardcore.arena.rows import GameRow, Sorter
from boardcore.arena.running.dispatch import Dispatcher
from boardcore.arena.running.workers import Staffing
from boardcore.arena.summary import Summary, Tally
from boardcore.support.files import FilePath, checked_path


def simulate(
    game: Game[Any],
    bots: Bots = "random",
    games: int = 100,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    rows: FilePath | None = None,
    on_row: Callable[[GameRow], object] | None = None,
    move_timeout: float | None = None,
) -> Summary:
    """Play many games, with the bots rotated through the seats on each deal.

    bots: one for each seat, or one for all: names, classes or `BotSpec`s.
    workers: how many processes; by default one for each core. With 1, games are played in this one.
    executor: plays the games in their place. `workers` then says how many to keep busy.
    rows: a .jsonl or .csv file for the rows. If it holds part of this run, the run resumes.
    on_row: called with every row in order, resumed ones included.
    move_timeout: the seconds that a move may take before its game fails. Games are then always
        played in other processes, since only a process can be stopped.

    A run is known by its game, versions, options, tables, bots and seed, and by the caller's own
    code. A file resumes under the defaults and the editions of tables that it began with.

    A local worker that dies is replaced. Inside a daemon process, games are played in that process
    unless `workers` or `move_timeout` is given. A rotation keeps neighbours, so with three or more
    different bots, run another order too.
    """
    plan = RunPlan(game, bots, seed)
    tally = Tally(plan if rows is None else resumed(plan, checked_path(rows, BoardcoreError)))
    staffing = Staffing.checked(workers, executor, move_timeout)
    run(tally, whole(games, "games", 1), staffing, rows, on_row)
    return tally.summary()


def run(
    tally: Tally,
    games: int,
    staffing: Staffing,
    path: FilePath | None,
    on_row: Callable[[GameRow], object] | None,
) -> None:
    """Give a tally the first `games` rows of its plan, playing those that `path` lacks."""
    plan, sorter = tally.plan, Sorter()
    notes: dict[int, bytes] = {}

    def take(rows: Iterable[GameRow]) -> None:
        for row in sorter.sorted(rows):
            tally.add(row, notes.pop(row.number, b""))
            if on_row is not None:
                on_row(row)

    with nullcontext() if path is None else closing(RowWriter(path, plan)) as file:
        kept = (row for row in (read_rows(file.path) if file else ()) if row.number < games)
        if plan.follow is None:
            take(kept)
        crew = staffing.hire(plan, games - sorter.next - len(sorter.early))
        with closing(kept), closing(Dispatcher(plan, games, sorter, crew, kept)) as dispatcher:
            for batch, new in dispatcher.batches():
                if file and new:
                    file.add(new)
                notes.update((row.number, noted) for row, noted in batch)
                take(row for row, _ in batch)
        if file:
            file.sort()
