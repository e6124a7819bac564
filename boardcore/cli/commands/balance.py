"""`boardcore balance`."""

from pathlib import Path
from typing import Annotated

import typer

from boardcore.cli import playtests, variants
from boardcore.cli.common import (
    AsJson,
    Expansions,
    GameName,
    Players,
    Settings,
    print_json,
)
from boardcore.support.messages import printable


def command(
    game: GameName,
    players: Players = None,
    games: playtests.Games = 200,
    bots: playtests.BotList = "greedy",
    seed: playtests.Seed = 0,
    compare: Annotated[
        list[str] | None,
        typer.Option(
            "--compare",
            "-c",
            metavar="NAME=VALUE",
            help="Also play the same seeds with this option, TABLE=FILE, players=N or "
            "expansion=NAME, or several with commas between. May be repeated.",
        ),
    ] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=A,B,C",
            help="Compare each of these values, or those of a range such as 2..8 or 2..8:2.",
        ),
    ] = None,
    group_by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN[,COLUMN]",
            help="Pool the items by these columns of their table; A+B crosses two.  "
            "[default: each column with a few values]",
        ),
    ] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="The report as .html or .json, or its items as .csv. May be repeated.  "
            "[default: GAME-balance.html, unless --json]",
        ),
    ] = None,
    replays: Annotated[
        bool, typer.Option(help="Write a few games' replays in a folder beside the page.")
    ] = True,
    rows: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep each game's row here, and resume from it."),
    ] = None,
    workers: playtests.WorkerCount = None,
    scheduler: playtests.Scheduler = None,
    settings: Settings = None,
    expansions: Expansions = None,
    as_json: AsJson = False,
    move_timeout: playtests.MoveTimeout = None,
) -> None:
    """Playtest a game, and report on its seats, scores, length, actions and items.

    Exits with 1 if any game failed.
    """
    from boardcore.arena import balance
    from boardcore.arena.reports.report import checked_target
    from boardcore.cli.standings import print_report

    settings, expansions, compare = settings or [], expansions or [], compare or []
    with playtests.session(None, scheduler, rows) as (executor, show):
        first, specs = playtests.load_for_bots(game, players, bots, settings, expansions)
        asked = variants.asked_for(first, compare, sweep or [])
        loaded = variants.loaded(game, first, settings, expansions, asked, compare)
        # Checked now, so that a slip in a name does not cost the whole run.
        targets = output or ([] if as_json else [Path(f"{first.name}-balance.html")])
        for target in targets:
            checked_target(target)
        pages = [target for target in targets if target.suffix.lower() == ".html" and replays]
        show.expect(games * len(loaded))
        report = balance(
            loaded,
            specs,
            games,
            seed=seed,
            workers=workers,
            executor=executor,
            rows=rows,
            on_row=show,
            move_timeout=move_timeout,
            group_by=group_by,
            replays=pages[0].with_name(f"{pages[0].stem}-replays") if pages else None,
        )
    for target in targets:
        report.save(target)
    if as_json:
        print_json(report)
    else:
        print_report(report, groups=bool(group_by))
        print(printable(f"Wrote {', '.join(map(str, targets))}"))
    training = playtests.training_command(game, first.players, settings, expansions)
    playtests.warn_of_weak_bots(
        first,
        specs,
        report.variants[0].summary,
        training,
        workers=workers,
        move_timeout=move_timeout,
    )
    if any(variant.summary.failed for variant in report.variants):
        raise typer.Exit(1)
