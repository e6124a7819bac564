"""`boardcore new`."""

from pathlib import Path
from typing import Annotated

import typer


def command(name: Annotated[str, typer.Argument(help="The game's name, such as my_game.")]) -> None:
    """Write an installable project with a small playable game, in ./NAME."""
    from boardcore.scaffold import write_project

    project = write_project(name, Path())
    print(f"Wrote {project}/. Its rules are in {project}/boardcore_{name}/game.py. Next:")
    print(f"  pip install -e ./{project}\n  boardcore check {name}\n  boardcore play {name}")
    print("Until it is installed, the path of game.py works in place of its name.")
