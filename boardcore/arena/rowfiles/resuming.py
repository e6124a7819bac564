"""Whether a row is from a run, and the options and editions that the run began with."""

import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

import msgspec

from boardcore import BoardcoreError, DataError, Game
from boardcore.arena.plan import Bots, RunPlan
from boardcore.arena.rowfiles.reading import read_rows
from boardcore.arena.rows import GameRow, other_rules
from boardcore.engine.reloading import edition_choices, given_options, varied

_MOST_NEW_DEFAULTS = 3
_DIFFERENT = "the game, its components, the bots or the seed differ"


def mismatch(plan: RunPlan, row: GameRow) -> str:
    """Why a row is not from this plan's run; empty if it is."""
    if row.game != plan.game.name:
        return _DIFFERENT
    for name, value in plan.options.items():
        if name not in row.options and name in plan.changed:
            return f"it began before the game had the option {name}"
        if row.options.get(name, value) != value:
            return f"it began with {_pair(name, row.options[name])}, not {_pair(name, value)}"
    if row.format == 1:
        return _DIFFERENT if _changed(plan, row) is None else ""
    setup, _, code = row.run.partition("-")
    if setup != plan.identity.setup(row.options):
        tables = [name for name, each in row.editions.items() if plan.editions.get(name) != each]
        return f"it began with other rows in the table {tables[0]}" if tables else _DIFFERENT
    if code != plan.identity.code:
        return "the game or a bot was edited since, or a value that its code reads has changed"
    return ""


def resumed(plan: RunPlan, path: Path) -> RunPlan:
    """The plan under the defaults that the file began with, if that makes the file its own."""
    changes = _begun_with(plan, path, given_options(plan.game))
    if not changes:
        return plan
    _announce(path, plan.game, changes)
    return RunPlan(varied(plan.game, changes), plan.bots, plan.seed)


def resumed_variants(
    games: Mapping[str, Game[Any]], bots: Bots, seed: int, folder: Path
) -> dict[str, Game[Any]]:
    """All under the defaults that the first began with, so that they still differ only as asked."""
    first = RunPlan(next(iter(games.values())), bots, seed)
    given = {name for game in games.values() for name in given_options(game)}
    for path in _candidates(first, folder):
        with suppress(DataError):
            if (changes := _begun_with(first, path, given)) is not None:
                break
    else:
        return dict(games)
    if changes:
        _announce(path, first.game, changes)
    return {
        name: varied(game, {k: v for k, v in changes.items() if k not in given_options(game)})
        if game.name == first.game.name
        else game
        for name, game in games.items()
    }


def file_for(plan: RunPlan, folder: Path) -> Path:
    """The file in a folder that holds this run, or else a new name."""
    for path in _candidates(plan, folder):
        with suppress(DataError):
            if (row := _first_row(path)) and not mismatch(plan, row):
                return path
    return _candidates(plan, folder)[0]


def _candidates(plan: RunPlan, folder: Path) -> list[Path]:
    """A file's name holds the digest that its run had when it began."""
    name = plan.game.name
    return [folder / f"{name}-{plan.run}.jsonl", *sorted(folder.glob(f"{name}-r*.jsonl"))]


def _first_row(path: Path) -> GameRow | None:
    with suppress(OSError):  # writing it reports the fault
        if path.is_file():
            return next(read_rows(path), None)
    return None


def _begun_with(plan: RunPlan, path: Path, given: Collection[str]) -> dict[str, Any] | None:
    """The options and tables whose defaults were others then. None if it is not this run's file."""
    row, game = _first_row(path), plan.game
    if row is None or row.game != game.name or other_rules(row, game):
        return None
    options = {k: v for k, v in row.options.items() if plan.options.get(k, v) != v}
    if options.keys() & {*given, *row.changed}:
        return None
    for tables in edition_choices(game):
        changes = options | tables
        with suppress(BoardcoreError):  # these rules may not take them any more
            then = RunPlan(varied(game, changes), plan.bots, plan.seed) if changes else plan
            if not mismatch(then, row):
                return None if options.keys() & (_changed(then, row) or ()) else changes
    return None


def _changed(plan: RunPlan, row: GameRow) -> set[str] | None:
    """The options that were not at their defaults. Format 1 tells that only through its digest."""
    if row.format > 1:
        return set(row.changed)
    likeliest = row.options.keys() & plan.changed
    for count in range(_MOST_NEW_DEFAULTS + 1):
        for flipped in combinations(row.options, count):
            names = likeliest ^ set(flipped)
            if plan.identity.old_run((name, row.options[name]) for name in names) == row.run:
                return names
    return None


def _announce(path: Path, game: Game[Any], changes: dict[str, Any]) -> None:
    said = [
        f"an earlier edition of the table {name}" if name in game.tables else _pair(name, value)
        for name, value in changes.items()
    ]
    warnings.warn(f"{path} resumes as it began, with {' and '.join(said)}.", stacklevel=4)


def _pair(name: str, value: object) -> str:
    return f"{name}={msgspec.json.encode(value).decode()}"
