"""`boardcore score`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from boardcore import BoardcoreError, DataError
from boardcore.cli.common import (
    AsJson,
    Expansions,
    GameName,
    Settings,
    console,
    keywords,
    print_json,
)
from boardcore.engine.components.options import split_encoding
from boardcore.engine.loading import find_game
from boardcore.support.documents import read_document
from boardcore.support.messages import blame, printable


def command(
    game: GameName,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="The position, as JSON or TOML.")
    ] = None,
    settings: Settings = None,
    expansions: Expansions = None,
    as_json: AsJson = False,
    template: Annotated[
        bool, typer.Option("--template", help="Print a position to fill in.")
    ] = False,
) -> None:
    """Score a real table from a typed position."""
    cls, options = find_game(game), keywords(settings, expansions)
    encoding, _ = split_encoding(cls, options)
    if template == (file is not None):
        raise BoardcoreError("give a FILE to score, or else --template to print one")
    if file is None:
        _print_file(printable(cls.position_template(**options)), encoding)
        return
    position = read_document(file, encoding)
    try:
        sheet = cls.judge(position, **options)
    except DataError as error:
        raise DataError(f"{file}: {error}") from None
    except BoardcoreError:
        raise
    except Exception as error:
        raise blame(cls.name, error) from error
    if as_json:
        print_json(sheet)
    else:
        _show(sheet)


def _print_file(text: str, encoding: str | None) -> None:
    """Sent to a file, it must be in the encoding that `score` reads, and not in the system's."""
    if not sys.stdout.isatty() and hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding=encoding or "utf-8", errors="replace")
    print(text)


def _lines(row: dict[str, Any]) -> dict[str, str]:
    """A row's figures by their caption: the breakdown, the total, then any details."""
    lines = {name.replace("_", " "): points for name, points in row.get("breakdown", {}).items()}
    details = {name: row[name] for name in row if name not in ("breakdown", "total", "name")}
    lines |= {name: value for name, value in details.items() if not isinstance(value, dict)}
    lines["total"] = row["total"]
    for name, value in details.items():
        if isinstance(value, dict):
            lines |= {f"{name}: {part}": points for part, points in value.items()}
    return {printable(name): str(points) for name, points in lines.items()}


def _show(sheet: dict[str, Any]) -> None:
    from rich import box
    from rich.table import Table

    from boardcore.render.lettering import clean

    others = {name: row for name, row in sheet.items() if isinstance(row, dict)}
    names = [row.get("name") or f"player {n}" for n, row in enumerate(sheet["players"], 1)]
    names = [clean(name) for name in (*names, *others)]
    columns = [_lines(row) for row in (*sheet["players"], *others.values())]
    captions = list(dict.fromkeys(caption for lines in columns for caption in lines))
    details = sorted(caption for caption in captions if ": " in caption)
    table = Table("", box=box.SIMPLE_HEAD)
    for name in names:
        table.add_column(name, justify="right")
    for caption in [*(c for c in captions if c not in ("total", *details)), "total", *details]:
        cells = [lines.get(caption, "") for lines in columns]
        total = caption == "total"
        table.add_row(caption, *cells, style="bold" if total else None, end_section=total)
    console().print(table)
    winners = " and ".join(names[seat] for seat in sheet["winners"])
    if len(columns) > 1 or not winners:
        print(f"Winner: {winners}" if winners else "No player wins.")
    if isinstance(note := sheet.get("note"), str):
        print(printable(note))
