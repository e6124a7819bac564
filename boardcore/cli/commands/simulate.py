"""`boardcore simulate`."""

import shutil
import sys
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Annotated

import typer

from boardcore.cli import playtests
from boardcore.cli.common import AsJson, Expansions, GameName, Players, Settings, json_text
from boardcore.engine.loading import game_title


def command(
    game: GameName,
    players: Players = None,
    games: playtests.Games = 100,
    bots: playtests.BotList = "random",
    seed: playtests.Seed = 0,
    workers: playtests.WorkerCount = None,
    scheduler: playtests.Scheduler = None,
    rows: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Keep each game's row in this .jsonl or .csv file, and resume from it.",
        ),
    ] = None,
    settings: Settings = None,
    expansions: Expansions = None,
    as_json: AsJson = False,
    move_timeout: playtests.MoveTimeout = None,
) -> None:
    """Play many games between bots, and give win rates and mean scores.

    Exits with 1 if any game failed.
    """
    from boardcore.arena import GameRow, simulate
    from boardcore.cli.standings import print_summary

    # The rows wait on disk: memory stays flat, and a run that stops prints no broken JSON.
    with SpooledTemporaryFile(2**20, "w+", encoding="utf-8") as spool:
        with playtests.session(games, scheduler, rows) as (executor, show):
            loaded, specs = playtests.load_for_bots(game, players, bots, settings, expansions)

            def on_row(row: GameRow) -> None:
                show(row)
                if as_json:
                    spool.write(f",{json_text(row)}" if row.number else json_text(row))

            summary = simulate(
                loaded,
                specs,
                games,
                seed=seed,
                workers=workers,
                executor=executor,
                rows=rows,
                on_row=on_row,
                move_timeout=move_timeout,
            )
        if as_json:
            head = {
                "game": loaded.name,
                "players": loaded.players,
                "seed": seed,
                "summary": summary,
            }
            print(json_text(head).removesuffix("}"), end=',"games":[')
            spool.seek(0)
            shutil.copyfileobj(spool, sys.stdout)
            print("]}")
        else:
            print_summary(game_title(loaded), summary)
    training = playtests.training_command(game, loaded.players, settings, expansions)
    playtests.warn_of_weak_bots(
        loaded, specs, summary, training, workers=workers, move_timeout=move_timeout
    )
    if summary.failed:
        raise typer.Exit(1)
