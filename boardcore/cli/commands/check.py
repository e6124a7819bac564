"""`boardcore check`."""

from typing import Annotated

import typer

from boardcore.cli.common import Expansions, GameName, Players, Settings, keywords
from boardcore.support.messages import printable


def command(
    game: GameName,
    players: Players = None,
    games: Annotated[
        int | None,
        typer.Option(
            "--games",
            "-n",
            min=1,
            help="Games for each setting; by default, as many as --seconds allows.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option("--seed", "-s", min=0, help="The first game's seed.")] = 0,
    settings: Settings = None,
    expansions: Expansions = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="Time to share among the settings.  [default: 20]")
    ] = None,
) -> None:
    """Run the conformance kit on a game. Exits with 1 if it finds a fault."""
    from boardcore.testing import CheckFailed
    from boardcore.testing.kit import allowance_for, check_settings, settings_of

    allowance = allowance_for(games, seconds)
    loaded = settings_of(game, players, keywords(settings, expansions))
    try:
        checked = check_settings(
            loaded, games, seed, allowance, lambda done: print(f"ok  {printable(done)}", flush=True)
        )
    except CheckFailed as failure:
        print(printable(f"FAILED: {failure}"))
        raise typer.Exit(1) from None
    for skipped in checked.skipped:
        print(f"Not checked: {skipped}")
    if checked.unreached:
        print(printable(f"Never reached: {', '.join(checked.unreached)}"))
    for advice in checked.advice:
        print(printable(f"Advice: {advice}"))
    print(f"{loaded[0].name} passed: {checked.games} games, {checked.actions:,} actions")
