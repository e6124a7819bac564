"""Runs the games of a balance report."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from msgspec.structs import replace

from boardcore import BoardcoreError, Game
from boardcore.arena.figures import Variant
from boardcore.arena.plan import Bots, seated, whole
from boardcore.arena.reports.contrast import Contrast, comparisons
from boardcore.arena.reports.examples import check_replays, with_replay
from boardcore.arena.reports.findings import findings
from boardcore.arena.reports.following import FollowedPlan
from boardcore.arena.reports.groups import Box, grouped
from boardcore.arena.reports.report import FORMAT, WARNING, Report
from boardcore.arena.reports.study import Study
from boardcore.arena.rowfiles.resuming import file_for, resumed_variants
from boardcore.arena.rows import GameRow
from boardcore.arena.running.simulate import run
from boardcore.arena.running.workers import Staffing
from boardcore.bots import BotSpec
from boardcore.engine.loading import game_title
from boardcore.support.files import FilePath, checked_path, reporting
from boardcore.support.messages import counted, quoted


def balance(
    game: Game[Any] | Mapping[str, Game[Any]],
    bots: Bots = "greedy",
    games: int = 200,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    rows: FilePath | None = None,
    on_row: Callable[[GameRow], object] | None = None,
    move_timeout: float | None = None,
    group_by: str | Iterable[str] | None = None,
    replays: FilePath | None = None,
) -> Report:
    """Playtest a game, or compare several named variants of it with the first, on the same seeds.

    rows: a folder in which to keep each variant's rows, and from which to resume.
    group_by: columns of the component tables, over whose values the items are pooled. By default,
        every column that has a few values.
    replays: a folder in which to write the replays of a few games, which the page then links to.
    The other arguments are those of `simulate`.

    Joint winners split a win. An item's take rate is the share of the copies seen that were taken.
    It stands out if its holders' lead over the other seats differs from that of all its pool's
    holders. Marks need ten deals, and are corrected within each family of figures, such as the
    seats or one pool's items.
    """
    loaded = _variants(game)
    specs = seated(next(iter(loaded.values())), bots)
    if rows is not None:
        loaded = resumed_variants(loaded, specs, seed, checked_path(rows, BoardcoreError))
    boxes = {name: Box(each) for name, each in loaded.items()}
    groups = grouped(boxes, group_by)
    plans = {
        name: FollowedPlan(each, _bots_for(name, each, specs), seed, groups[name])
        for name, each in loaded.items()
    }
    games = whole(games, "games", 1)
    staffing = Staffing.checked(workers, executor, move_timeout)
    folder = None if rows is None else _folder(rows)
    shelf = None if replays is None else _folder(replays)
    if shelf is not None:
        check_replays(shelf, len(plans))
    first = next(iter(plans.values()))
    variants: list[Variant] = []
    differences = {}
    # The first variant's deals wait on disk for their twins, so that pairing needs no memory.
    with SpooledTemporaryFile(2**20) as twins:
        for name, plan in plans.items():
            contrast = Contrast(twins)
            pair = contrast.keep if plan is first else contrast.compare
            study = Study(name, plan, pair if len(plans) > 1 else None)
            path = folder and file_for(plan, folder)
            run(study, games, staffing, path, on_row)
            variant = study.variant()
            if shelf is not None:
                number = len(variants) + 1
                shown = (with_replay(each, plan.game, shelf, number) for each in variant.examples)
                variant = replace(variant, examples=tuple(shown))
            variants.append(variant)
            if plan is not first:
                changed = boxes[name].changed_rows(boxes[variants[0].name])
                differences[name] = contrast.families(variants[0], variant), changed
            twins.seek(0)
    report = Report(
        format=FORMAT,
        game=first.game.name,
        title=game_title(first.game),
        players=first.game.players,
        bots=tuple(first.names),
        seed=first.seed,
        games=games,
        warning=WARNING,
        variants=tuple(variants),
        comparisons=tuple(comparisons(differences)),
    )
    return replace(report, findings=tuple(finding.text for finding in findings(report)))


def _variants(game: Game[Any] | Mapping[str, Game[Any]]) -> dict[str, Game[Any]]:
    variants = dict(game) if isinstance(game, Mapping) else {"baseline": game}
    if not variants:
        raise BoardcoreError("there is no variant to playtest: give a dict from name to game")
    for each in variants.values():
        seated(each, "random")  # refuses what is not a loaded game
    return {str(name): each for name, each in variants.items()}


def _bots_for(name: str, game: Game[Any], specs: tuple[BotSpec, ...]) -> tuple[BotSpec, ...]:
    if game.players == len(specs):
        return specs
    if len({spec.name for spec in specs}) > 1:
        raise BoardcoreError(
            f"variant {quoted(name)} is for {counted(game.players, 'player')} and the first for "
            f"{len(specs)}, so the same bots cannot play both: name one bot for all seats"
        )
    return specs[:1]


def _folder(path: FilePath) -> Path:
    folder = checked_path(path, BoardcoreError)
    with reporting("make the folder", folder, BoardcoreError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
