"""`boardcore replay`."""

from pathlib import Path
from typing import Annotated

import typer

import boardcore as bc
from boardcore import Text
from boardcore.cli.common import Language, Names, console, read_names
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
    lang: Language = "en",
    game: Annotated[
        str | None,
        typer.Option(metavar="FILE.py", help="The game's file, if it is not installed."),
    ] = None,
) -> None:
    """Print a saved match's moves, or write them as a web page."""
    from boardcore.render import compose
    from boardcore.render.replay import story
    from boardcore.render.wording import voice_of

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
    voice = voice_of(match.game, lang, read_names(names, match.game.players))
    if html is not None:
        REPLAY_PAGE.write(html, page(match, seat, voice, sealed=referee, brief=brief).encode())
        print(printable(f"Wrote {html}"))
        return
    viewpoint = story.viewpoint(seat, sealed=referee)
    print(printable(voice(Text(", ").join([compose.title_of(match.game), viewpoint]))))
    for step in story.steps(match, seat, voice, sealed=referee, brief=brief):
        for kind, text in step.entries:
            if kind == "round":
                print()
            print(story.INDENTS[kind] + text)
    print()
    if match.over:
        from boardcore.render.terminal.parts import Printed

        sheet = compose.score_sheet(match.game, match.view(None), voice)
        console().print(Printed(sheet, None), crop=False)
    elif flags:
        print(voice(Text("The match is not over.")))
    else:
        print(voice(Text("The match is not over. --seat N adds what one seat knew.")))
