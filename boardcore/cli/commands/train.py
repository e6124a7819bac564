"""`boardcore train`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict

from boardcore.cli import playtests
from boardcore.cli.common import AsJson, Expansions, GameName, Settings, load_game, print_json
from boardcore.support.messages import printable

DEFAULT_MINUTES = 5


def command(
    game: GameName,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The file of weights. If it exists, training goes on from it.  "
            "[default: GAME-weights.json]",
        ),
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(help=f"How long to train.  [default: {DEFAULT_MINUTES}, without --games]"),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            "--games", "-n", min=1, help="How many games to play. The same seed then repeats."
        ),
    ] = None,
    players: Annotated[
        list[int] | None,
        typer.Option(
            "--players", "-p", help="How many players. Repeat it, for a file that serves several."
        ),
    ] = None,
    observe: Annotated[
        bool,
        typer.Option(help="Learn from all that a seat sees, or only from the game's own terms."),
    ] = True,
    seed: playtests.Seed = 0,
    workers: playtests.WorkerCount = None,
    settings: Settings = None,
    expansions: Expansions = None,
    as_json: AsJson = False,
) -> None:
    """Learn from self-play what a game's positions are worth, for greedy and mcts to play by.

    Ctrl-C stops it, and keeps what it has learned.
    """
    from boardcore.arena import train
    from boardcore.bots.learned.weights import read_weights
    from boardcore.cli.curve import TrainingBar, print_curve
    from boardcore.engine.inspection import seating_of

    counts: list[int | None] = [*players] if players else [None]
    loaded = [load_game(game, count, settings, expansions) for count in counts]
    path = output or Path(f"{loaded[0].name}-weights.json")
    if minutes is None and games is None:
        minutes = DEFAULT_MINUTES
    has_rivals, interrupted = seating_of(loaded[0]).has_rivals, False
    with TrainingBar(minutes, games, has_rivals) as bar:
        try:
            train(
                loaded,
                path,
                minutes=minutes,
                games=games,
                seed=seed,
                workers=workers,
                observe=observe,
                on_progress=bar.show,
            )
        except KeyboardInterrupt:
            interrupted = True
    if interrupted and not bar.played:
        print("Interrupted before anything was learned.", file=sys.stderr)
        raise typer.Exit(130)
    weights = read_weights(path)
    if as_json:
        curve = list(map(asdict, weights.curve))
        print_json({"output": str(path), "games": weights.games, "curve": curve})
    else:
        print_curve(weights.curve, has_rivals)
        print(printable(f"Wrote {path}, after {weights.games:,} games in all."))
        print(printable(f"Play it as greedy:weights={path} or mcts:weights={path}."))
    if interrupted:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(130)
