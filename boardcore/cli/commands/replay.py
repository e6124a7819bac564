"""`boardcore replay`."""

from pathlib import Path
from typing import Annotated

import typer

import boardcore as bc
from boardcore.cli.common import Names, console, read_names
from boardcore.support.messages import printable


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved match.")],
    html: Annotated[
        Path | None,
        typer.Option(metavar="PAGE", help="Write a page that steps through the match."),
    ] = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat knew.")] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Show only what a spectator knew.")
    ] = False,
    secrets: Annotated[
        bool,
        typer.Option("--secrets", help="Show every sealed move, even if the match is not over."),
    ] = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="Log the moves alone, without where things went.")
    ] = False,
    names: Names = None,
    game: Annotated[
        str | None,
        typer.Option(metavar="FILE.py", help="The game's file, if it is not installed."),
    ] = None,
) -> None:
    """Print a saved match's moves, or write them as a web page."""
    from boardcore.render import compose
    from boardcore.render.names import named
    from boardcore.render.replay import story

    asked = {"--seat": seat is not None, "--public": public, "--secrets": secrets}
    flags = [flag for flag, given in asked.items() if given]
    if len(flags) > 1:
        raise bc.BoardcoreError(f"give {flags[0]} or {flags[1]}, not both")
    if html is not None:
        from boardcore.render.replay.page import REPLAY_PAGE, page  # late: Jinja is slow to import

        REPLAY_PAGE.check(html)
    match = bc.restore(file, game=game)
    match.view(seat)  # refuses a seat that is not at this table
    referee = secrets or (match.over and not flags)
    called = read_names(names, match.game.players)
    viewer = "a spectator" if seat is None else named(f"seat {seat}", called)
    viewer = "with every sealed move" if referee else f"as {viewer} saw it"
    steps = story.steps(match, seat, sealed=referee)
    if brief:
        steps = (s._replace(entries=[e for e in s.entries if e.kind != "detail"]) for s in steps)
    if html is not None:
        REPLAY_PAGE.write(html, page(match.game, steps, viewer, called).encode())
        print(printable(f"Wrote {html}"))
        return
    print(f"{compose.title_of(match.game)}, {viewer}")
    for step in steps:
        for kind, text in step.entries:
            print("\n" * (kind == "round") + story.INDENTS[kind] + named(text, called))
    print()
    if match.result is None:
        hint = "" if flags else " --seat N adds what one seat knew."
        print(f"The match is not over.{hint}")
    else:
        from boardcore.render.terminal.parts import Printed

        console().print(Printed(compose.score_sheet(match.result, called), None), crop=False)
