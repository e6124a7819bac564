"""`boardcore new`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    game: Annotated[str, typer.Argument(metavar="GAME", help="The game's name, such as my_game.")],
) -> None:
    """Write an installable project with a small playable game, in ./GAME."""
    from boardcore.scaffold import write_project

    project = write_project(game, Path())
    print(f"Wrote {project}/. Its rules are in {project}/boardcore_{game}/game.py. Next:")
    print(f"  pip install -e ./{project}\n  boardcore check {game}\n  boardcore play {game}")
    print("Until it is installed, the path of game.py works in place of its name.")
