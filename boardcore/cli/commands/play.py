"""`boardcore play`."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import boardcore as bc
from boardcore import Text
from boardcore.bots import BotSpec
from boardcore.cli.common import (
    GAME,
    Expansions,
    Language,
    Names,
    Players,
    Settings,
    console,
    load_game,
    read_names,
)
from boardcore.support.messages import printable, quoted

if TYPE_CHECKING:
    from boardcore.cli.terminal.local_table import LocalTable

DEFAULT_BOT = "greedy"


def command(
    game: Annotated[str | None, GAME] = None,
    players: Players = None,
    seats: Annotated[
        list[int] | None,
        typer.Option("--seat", help="A seat for a person; by default 0. May be repeated."),
    ] = None,
    hot_seat: Annotated[bool, typer.Option("--hot-seat", help="People play every seat.")] = False,
    bots: Annotated[
        str | None,
        typer.Option(
            "--bots",
            "-b",
            metavar="A,B",
            help=f"A bot for each other seat, or one for them all; by default {DEFAULT_BOT}.",
        ),
    ] = None,
    names: Names = None,
    lang: Language = "en",
    hint_bot: Annotated[str, typer.Option(metavar="BOT", help="Who gives hints.")] = DEFAULT_BOT,
    seed: Annotated[
        int | None, typer.Option("--seed", "-s", help="The deal; by default a new one.")
    ] = None,
    settings: Settings = None,
    expansions: Expansions = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file to save to; by default GAME-1.json, ..."),
    ] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Write no file.")] = False,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Carry on with a saved match.")
    ] = None,
    lines: Annotated[
        bool, typer.Option("--lines", help="Read actions as lines of text, even in a terminal.")
    ] = False,
) -> None:
    """Play in the terminal, against bots or hot-seat."""
    from boardcore.cli.terminal.autosave import SaveFile
    from boardcore.cli.terminal.local_table import LocalTable

    if save is not None and no_save:
        raise bc.BoardcoreError("give --save or --no-save, not both")
    if resume is not None:
        if players is not None or seed is not None or settings or expansions:
            raise bc.BoardcoreError("a resumed match keeps its players, seed and options")
        file = SaveFile(resume)
        match = bc.restore(resume, game=game)
    elif game is None:
        raise bc.BoardcoreError(f"name a game ({', '.join(bc.games())}), or give --resume FILE")
    else:
        match = load_game(game, players, settings, expansions).start(seed)
    typing = bool(sys.stdin and sys.stdin.isatty())
    if resume is not None and typing and not (seats or hot_seat or match.over):
        seats = _ask_seats(match.game.players)
    seated, adviser = _seated(match.game, seats, hot_seat, bots), BotSpec(hint_bot)
    called = read_names(names, match.game.players)
    # A script that pipes its moves in must be asked every question.
    table = LocalTable(match, seated, adviser, auto=typing, names=called, lang=lang)
    if resume is not None and not no_save and (save is None or save.resolve() == resume.resolve()):
        table.file = file if file.is_kept_by(match) else SaveFile.create(None, match)
    elif not no_save:
        table.file = SaveFile.create(save, match)

    again = [game] if game and game not in bc.games() else []
    flags = [word for seat in table.people for word in ("--seat", str(seat))]
    if bots:
        flags += ["--bots", bots]
    if names:
        flags += ["--names", names]
    if lang != "en":
        flags += ["--lang", lang]
    if hint_bot != DEFAULT_BOT:
        flags += ["--hint-bot", hint_bot]
    if lines:
        flags.append("--lines")
    try:
        _run(table, lines)
    finally:
        _farewell(table, again, flags)
    if table.unsaved:
        raise bc.SaveError(f"the last moves were not saved: {table.unsaved}")


def _ask_seats(players: int) -> list[int]:
    """A save does not say. A guess could show a person's hand, and have a bot play it."""
    if players == 1:
        return [0]
    answer = typer.prompt(f"Which of seats 0 to {players - 1} do people play?", default="0")
    words = answer.replace(",", " ").split()
    if not words or not all(word.isdecimal() and len(word) < 4 for word in words):
        raise bc.BoardcoreError(f"give the seats' numbers, such as 0 1, not {quoted(answer)}")
    return list(map(int, words))


def _seated(
    game: bc.Game[Any], seats: list[int] | None, hot_seat: bool, bots: str | None
) -> dict[int, BotSpec]:
    if hot_seat and seats:
        raise bc.BoardcoreError("give --seat or --hot-seat, not both")
    people = range(game.players) if hot_seat else seats or [0]
    for seat in people:
        if seat not in range(game.players):
            raise bc.BoardcoreError(
                f"there is no seat {seat}: seats run from 0 to {game.players - 1}"
            )
    others = [seat for seat in range(game.players) if seat not in people]
    specs = BotSpec.parse_list(DEFAULT_BOT if bots is None else bots)
    if len(specs) not in (1, len(others)):
        raise bc.BoardcoreError(
            f"--bots names {len(specs)} bots for {len(others)} free seat(s): "
            "give one, or one for each seat that no person plays"
        )
    return {seat: specs[number % len(specs)] for number, seat in enumerate(others)}


def _run(table: "LocalTable", by_lines: bool) -> None:
    terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if by_lines or not terminal or os.environ.get("TERM") in ("dumb", "unknown"):
        from boardcore.cli.terminal.lines import run
    else:
        from boardcore.cli.terminal.fullscreen import run
    run(table)


def _farewell(table: "LocalTable", game: list[str], flags: list[str]) -> None:
    from boardcore.render.compose import score_sheet
    from boardcore.render.terminal.parts import Printed

    if result := table.match.result:
        sheet = score_sheet(table.match.game, table.match.view(None), table.voice)
        console().print(Printed(sheet, None), crop=False)
    if table.file is None or table.unsaved:
        return
    path = str(table.file.path)
    if result:
        words = ["replay", path, *(["--game", *game] if game else []), "--html", "replay.html"]
        if table.names:
            words += ["--names", ",".join(table.names)]
        if table.lang != "en":
            words += ["--lang", table.lang]
    else:
        words = ["play", *game, "--resume", path, *flags]
    saved = Text("Saved. Carry on with: {command}")
    if result:
        saved = Text("Saved. Watch it again with: {command}")
    print(printable(table.voice(saved.format(command=f"boardcore {shlex.join(words)}"))))
