"""`boardcore list`."""

import sys
from typing import Annotated

import typer

import boardcore as bc
from boardcore.bots import bot_names
from boardcore.cli.common import AsJson, print_json
from boardcore.engine.loading import described, find_game
from boardcore.engine.plugins.registry import registry
from boardcore.engine.schema.words import word
from boardcore.support.enums import as_data
from boardcore.support.messages import printable


def command(
    named: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="GAME", help="Describe only these: installed games' names, or .py files."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the installed games, with their options, and any plugin that failed to load."""
    known = registry()
    games = [described(find_game(game)) for game in dict.fromkeys(named or bc.games())]
    if as_json:
        print_json(as_data({"games": games, "bots": bot_names(), "problems": known.problems}))
        return
    blocks = []
    for game in games:
        players = ", ".join(map(str, game["players"]))
        lines = [f"{game['name']}  {game['title']} ({players} players)"]
        for name, option in game["options"].items():
            choices = f"  ({', '.join(map(word, option['choices']))})" if option["choices"] else ""
            lines.append(f"  option     {name}={word(option['default'])}{choices}")
        if game["tables"]:
            lines.append(f"  tables     {', '.join(game['tables'])}")
        lines += [f"  expansion  {name}  {text}" for name, text in game["expansions"].items()]
        blocks.append("\n".join(lines))
    if not named:
        blocks.append(f"bots: {', '.join(bot_names())}")
    print(printable("\n\n".join(blocks)))
    for problem in known.problems:
        print(f"Warning: {printable(problem)}", file=sys.stderr)
