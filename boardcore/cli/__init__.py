"""The `boardcore` command. Each module of `commands` is one subcommand, named as its file."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from boardcore import BoardcoreError, __version__
from boardcore.cli import commands
from boardcore.cli.common import with_encoding
from boardcore.cli.streams import guarded_streams, tell


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"boardcore {__version__}")
        raise typer.Exit


def _own_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version and exit."
        ),
    ] = False,
) -> None:
    pass


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="An engine for modern tabletop games.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_own_options)
    for module in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name.rstrip("_"))(with_encoding(command))
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run the command. Misuse exits with 2 and one message."""
    try:
        with guarded_streams():
            build_app()(arguments, prog_name="boardcore")
    except BoardcoreError as error:
        if os.environ.get("BOARDCORE_TRACEBACK"):
            raise
        tell(f"Error: {error}")
        sys.exit(2)
