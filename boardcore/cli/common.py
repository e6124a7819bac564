"""What the subcommands share: how a game is named, and how text reaches the terminal."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

import boardcore as bc
from boardcore.engine.components.options import check_keywords
from boardcore.support.files import check_encoding
from boardcore.support.messages import printable

if TYPE_CHECKING:
    from rich.console import Console

GAME = typer.Argument(metavar="GAME", help="An installed game's name, or a .py file.")
GameName = Annotated[str, GAME]
Players = Annotated[int | None, typer.Option("--players", "-p", help="How many players.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--option",
        "-o",
        metavar="NAME=VALUE",
        help="One of the game's options, or TABLE=FILE to replace a table. May be repeated.",
    ),
]
Expansions = Annotated[
    list[str] | None,
    typer.Option("--expansion", "-x", metavar="NAME", help="An expansion. May be repeated."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="That of your text files, such as cp1252 or gbk, if they are not Unicode.",
    ),
]
Names = Annotated[
    str | None, typer.Option("--names", metavar="A,B", help="The players' names, by seat.")
]
Language = Annotated[
    str, typer.Option("--lang", metavar="TAG", help="The players' language, such as zh-Hant.")
]


def with_encoding(command: Callable[..., None]) -> Callable[..., None]:
    """Give --encoding to a command that takes --option, and so may read a user's table.

    It reaches the command among the `settings`, and goes wherever they do.
    """
    signature = inspect.signature(command)
    if "settings" not in signature.parameters:
        return command

    @wraps(command)
    def run(*, encoding: str | None, settings: list[str] | None, **others: Any) -> None:
        if encoding is not None:
            check_encoding(encoding, bc.LoadError)
            settings = [*(settings or []), f"encoding={encoding}"]
        command(settings=settings, **others)

    added = inspect.Parameter(
        "encoding", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_Encoding
    )
    vars(run)["__signature__"] = signature.replace(
        parameters=[*signature.parameters.values(), added]
    )
    return run


def keywords(settings: list[str] | None, expansions: list[str] | None) -> dict[str, Any]:
    """The keywords of `boardcore.load` that --option, --encoding and --expansion stand for."""
    found: dict[str, Any] = {}
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        name = name.strip().replace("-", "_")
        if not equals or not name:
            raise bc.LoadError(f"--option takes one of the game's as NAME=VALUE, not {setting!r}")
        found[name] = value.strip()
    check_keywords(found)
    return {**found, "expansions": expansions or []}


def load_game(
    name: str, players: int | None, settings: list[str] | None, expansions: list[str] | None
) -> bc.Game[Any]:
    return bc.load(name, players, **keywords(settings, expansions))


def console(*, stderr: bool = False) -> "Console":
    """A console that takes no string for markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def json_text(data: object) -> str:
    """JSON in ASCII, which comes through a pipe whole, whatever either end takes it for."""
    return json.dumps(json.loads(msgspec.json.encode(data)), separators=(",", ":"))


def print_json(data: object) -> None:
    print(json_text(data))


def read_names(given: str | None, players: int) -> tuple[str, ...]:
    if given is None:
        return ()
    names = tuple(printable(" ".join(name.split())) for name in given.split(","))
    if len(names) != players or not all(names):
        raise bc.BoardcoreError(f"--names needs a name for each of {players} seats, with commas")
    # A name may be typed in place of a seat's number.
    if len({name.lower() for name in names}) < players or any(map(str.isdecimal, names)):
        raise bc.BoardcoreError("--names needs names that differ, and that are not numbers")
    return names
