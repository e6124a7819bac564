"""Listing, deleting and backing up from another process, while a server may have the store."""

import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from boardcore import BoardcoreError, SaveError
from boardcore.support.messages import quoted
from boardcore.web.storage import store_file
from boardcore.web.storage.records import TableInfo

_BUSY_SECONDS = 10


@contextmanager
def _visited(path: Path) -> Iterator[sqlite3.Connection]:
    """The store as it is: never made, locked or migrated."""
    try:
        path.stat()
        address = f"{path.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, _BUSY_SECONDS, isolation_level=None, uri=True)) as db:
            if not store_file.format_of(db):
                raise sqlite3.DatabaseError("it is empty")
            yield db
    except (OSError, ValueError, sqlite3.Error, SaveError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SaveError(f"cannot use the store {path}: {cause}") from None


def tables_in(path: Path) -> list[TableInfo]:
    with _visited(path) as db:
        if (version := store_file.format_of(db)) == store_file.FORMAT:
            return [row.info() for row in store_file.rows(db)]
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            db.backup(copy)
            store_file.bring_up_to_date(copy, version)
            return [row.info() for row in store_file.rows(copy)]


def delete_tables(path: Path, tables: Sequence[str]) -> None:
    """All of them or none. An older store is migrated first, which needs its server stopped."""
    with _visited(path) as db:
        version = store_file.format_of(db)
    if version < store_file.FORMAT:
        with ExitStack() as files:
            store_file.opened(path, files)
    with _visited(path) as db, db:
        db.execute("BEGIN IMMEDIATE")
        for table in dict.fromkeys(tables):
            if not store_file.delete(db, table):
                raise BoardcoreError(f"{path} has no table {quoted(table)}, so nothing was deleted")


def back_up(path: Path, copy: Path) -> None:
    """The store at one moment, in one file that only its owner can read."""
    with _visited(path) as db:
        if copy.exists():
            raise BoardcoreError(f"{copy} is there already, so choose another name for the backup")
        if not copy.parent.is_dir():
            raise BoardcoreError(f"there is no folder {copy.parent} for the backup")
        with tempfile.TemporaryDirectory(dir=copy.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with closing(sqlite3.connect(draft)) as target:
                db.backup(target)
            draft.replace(copy)
