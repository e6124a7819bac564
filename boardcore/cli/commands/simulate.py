"""`boardcore simulate`."""

import shutil
import sys
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Annotated

import msgspec
import typer

from boardcore.bots import BotSpec
from boardcore.cli import playtests
from boardcore.cli.common import AsJson, Expansions, GameName, Players, Settings, load_game


def command(
    name: GameName,
    players: Players = None,
    games: playtests.Games = 100,
    bots: playtests.BotList = "random",
    seed: playtests.Seed = 0,
    workers: playtests.WorkerCount = None,
    scheduler: playtests.Scheduler = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A .jsonl or .csv file with a row for each game. Resumes from it."
        ),
    ] = None,
    settings: Settings = None,
    expansions: Expansions = None,
    as_json: AsJson = False,
) -> None:
    """Play many games between bots, and give win rates and mean scores.

    Exits with 1 if any game failed.
    """
    from boardcore.arena import GameRow, simulate

    # The rows wait on disk: memory stays flat, and a run that stops prints no broken JSON.
    with SpooledTemporaryFile(2**20, "w+", encoding="utf-8") as rows:
        with playtests.session(games, scheduler, output) as (executor, show):
            specs = BotSpec.parse_list(bots)
            if players is None and len(specs) > 1:
                players = len(specs)
            game = load_game(name, players, settings, expansions)

            def on_row(row: GameRow) -> None:
                show(row)
                if as_json:
                    rows.write("," * (row.number > 0) + msgspec.json.encode(row).decode())

            summary = simulate(
                game,
                specs,
                games,
                seed=seed,
                workers=workers,
                executor=executor,
                output=output,
                on_row=on_row,
            )
        if as_json:
            head = {"game": game.name, "players": game.players, "seed": seed, "summary": summary}
            print(msgspec.json.encode(head).decode().removesuffix("}"), end=',"games":[')
            rows.seek(0)
            shutil.copyfileobj(rows, sys.stdout)
            print("]}")
        else:
            playtests.print_summary(game.title or game.name, summary)
    if summary.failed:
        raise typer.Exit(1)
