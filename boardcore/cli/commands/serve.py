"""`boardcore serve`."""

from pathlib import Path
from typing import Annotated

import typer

import boardcore as bc
from boardcore.support.messages import printable


def command(
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME.py]...",
            help="Files to serve beside the installed games. Each is reloaded when it is edited.",
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets friends in.")
    ] = "127.0.0.1",
    store: Annotated[
        Path, typer.Option(metavar="FILE", help="The SQLite file that keeps the tables.")
    ] = Path("boardcore-tables.sqlite"),
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="BOT", help="Offer this bot too. May be repeated."),
    ] = None,
    hosts: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="The site's name. May be repeated."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open one.")] = False,
) -> None:
    """Play in a browser, with friends or bots."""
    import logging
    import threading
    import webbrowser

    from boardcore.bots import bot_names
    from boardcore.engine.loading import find_game
    from boardcore.web import Server
    from boardcore.web.guards import is_address
    from boardcore.web.running import listen, run

    named = {find_game(game).name for game in games or ()}
    served = [*(games or ()), *(name for name in bc.games() if name not in named)]
    with listen(host, port) as listener:
        names = [*(hosts or ())] if is_address(host) else [host, *(hosts or ())]
        app = Server(served, bots=[*bot_names(), *(bots or ())], store=store, hosts=names)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"

        def ready() -> None:
            print(
                printable(f"Serving on {url} with tables kept in {store}. Ctrl-C stops."),
                flush=True,
            )
            if not no_browser:  # in a thread, since a text browser would not return
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

        logging.basicConfig(format="%(message)s")
        run(app, listener, ready)
