"""`boardcore tables`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardcore.cli.common import AsJson, print_json
from boardcore.support.enums import as_data
from boardcore.support.messages import printable

if TYPE_CHECKING:
    from boardcore.web import TableInfo


def command(
    store: Annotated[
        Path, typer.Option(metavar="FILE", help="The SQLite file that keeps the tables.")
    ] = Path("boardcore-tables.sqlite"),
    backup: Annotated[
        Path | None, typer.Option(metavar="COPY", help="Copy the store, before any deletion.")
    ] = None,
    delete: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Delete this table. May be repeated.")
    ] = None,
    idle_days: Annotated[
        int | None,
        typer.Option(
            "--delete-idle", metavar="DAYS", min=1, help="Delete the tables unchanged for so long."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List, back up or delete the tables of a server, even while it runs."""
    import time

    from boardcore.web.storage import upkeep

    tables, doomed, done = upkeep.tables_in(store), list(delete or ()), list[str]()
    if idle_days is not None:
        idle = {t.id: (time.time() - t.changed.timestamp()) / 86_400 for t in tables}
        doomed += [table for table, days in idle.items() if days > idle_days]
    doomed = list(dict.fromkeys(doomed))
    if backup is not None:
        upkeep.back_up(store, backup)
        done.append(f"Backed up to {backup}.")
    if doomed:
        upkeep.delete_tables(store, doomed)
    if doomed or idle_days is not None:
        done.append(f"Deleted {len(doomed):,} of {len(tables):,} tables.")
    if as_json:
        gone = set(doomed)
        kept = [table for table in tables if table.id not in gone]
        print_json(as_data({"tables": kept, "deleted": doomed}))
    else:
        print("\n".join(map(printable, done or _lines(tables))))


def _lines(tables: "list[TableInfo]") -> list[str]:
    if not tables:
        return ["There are no tables."]
    rows = [("ID", "GAME", "STATE", "CHANGED (UTC)", "PLAYERS")]
    for table in tables:
        state = "over" if table.over else "open" if table.to_act else "damaged"
        when = f"{table.changed:%Y-%m-%d %H:%M}"
        rows.append((table.id, table.game, state, when, ", ".join(table.names)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
