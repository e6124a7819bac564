"""The store's file: its lock, its SQL tables, and the migration of older formats."""

import os
import sqlite3
import stat
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import msgspec

from boardcore import SaveError
from boardcore.web.storage.records import MatchProgress, TableRow

FORMAT = 2
APPLICATION = int.from_bytes(b"bcor")
BUSY_MS = 1000

_SCHEMA = (
    """CREATE TABLE tables (
        id TEXT PRIMARY KEY, game TEXT NOT NULL, setup TEXT NOT NULL,
        over INTEGER NOT NULL, bot_to_act INTEGER NOT NULL, unsaved INTEGER NOT NULL,
        opened REAL NOT NULL, changed REAL NOT NULL, progress TEXT NOT NULL, due REAL
    ) WITHOUT ROWID""",
    "CREATE INDEX open_tables ON tables (over) WHERE NOT over",
    "CREATE TABLE users (user TEXT, id TEXT, PRIMARY KEY (user, id)) WITHOUT ROWID",
    "CREATE INDEX users_by_table ON users (id)",
    """CREATE TABLE branches (
        id TEXT, branch INTEGER, parent INTEGER, cause TEXT NOT NULL, rules TEXT NOT NULL,
        aside INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (id, branch)
    ) WITHOUT ROWID""",
    """CREATE TABLE saves (
        id TEXT, branch INTEGER, moves INTEGER NOT NULL, position TEXT, save BLOB NOT NULL,
        PRIMARY KEY (id, branch)
    )""",
    """CREATE TABLE moves (
        id TEXT, branch INTEGER, number INTEGER, seat INTEGER NOT NULL, action TEXT NOT NULL,
        by_person INTEGER NOT NULL, position TEXT, PRIMARY KEY (id, branch, number)
    ) WITHOUT ROWID""",
)


def opened(path: Path | None, files: ExitStack) -> sqlite3.Connection:
    """A store in the present format, which is this server's alone until `files` is closed."""
    try:
        if path is not None:
            path.parent.stat()  # SQLite's own message would not say that the folder is missing.
            _lock(path, files)
            with suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)
        db = _connected(path or ":memory:", files)
        version = format_of(db)
        if path is not None:
            _make_private(path)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        bring_up_to_date(db, version)
    except (OSError, ValueError, sqlite3.Error, SaveError) as error:
        busy = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
        cause = "another server is using it" if busy else error
        raise SaveError(f"cannot open the store {path}: {cause}") from None
    return db


def rows(db: sqlite3.Connection, user: str | None = None, most: int = -1) -> list[TableRow]:
    """The tables, or those at which a user has a seat: the open ones first, and then the newest."""
    own = "" if user is None else "JOIN users USING (id) WHERE user = :user"
    found = db.execute(
        "SELECT id, game, CAST(setup AS BLOB), CAST(progress AS BLOB), changed "
        f"FROM tables {own} ORDER BY over, opened DESC LIMIT :most",
        {"user": user, "most": most},
    )
    return [TableRow.read(*row) for row in found]


def delete(db: sqlite3.Connection, table: str) -> bool:
    """Whether there was such a table. Nothing of it is read, so it may be damaged."""
    names = "tables", "users", "branches", "saves", "moves"
    return sum(db.execute(f"DELETE FROM {n} WHERE id = ?", [table]).rowcount for n in names) > 0


def _connected(path: Path | str, files: ExitStack) -> sqlite3.Connection:
    seconds = BUSY_MS / 1000
    db = sqlite3.connect(path, timeout=seconds, isolation_level=None, check_same_thread=False)
    return files.enter_context(closing(db))


def _lock(path: Path, files: ExitStack) -> None:
    """Hold a file beside the store, so that the store itself stays open to readers.

    SQLite's lock works on every system and within one process, and it ends with the process.
    """
    beside = path.with_name(f"{path.name}-lock")
    lock = _connected(beside, files)
    lock.execute("PRAGMA journal_mode = OFF")
    lock.execute("BEGIN EXCLUSIVE")


def format_of(db: sqlite3.Connection) -> int:
    """The format's number, or 0 for an empty file."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not tables:
        return 0
    if application != APPLICATION or version < 1:
        raise SaveError("it is some other program's database")
    if version > FORMAT:
        raise SaveError(f"it has format {version}, from a newer boardcore, so upgrade this one")
    return int(version)


def _make_private(path: Path) -> None:
    """The store holds every hand and deck, and a copy of it is usually open to everyone."""
    for suffix in "", "-wal", "-shm", "-lock":
        file = path.with_name(path.name + suffix)
        with suppress(FileNotFoundError):
            mode = stat.S_IMODE(file.stat().st_mode)
            if mode & 0o077:
                file.chmod(mode & 0o700)
    if not os.access(path, os.W_OK):
        raise SaveError("it is read-only")


def bring_up_to_date(db: sqlite3.Connection, version: int) -> None:
    """One transaction, so that a kill or a full disk leaves the older format whole."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        if version == 0:
            _create(db)
        for older in range(version or FORMAT, FORMAT):
            MIGRATIONS[older](db)
        if version != FORMAT:
            db.execute(f"PRAGMA application_id = {APPLICATION}")
            db.execute(f"PRAGMA user_version = {FORMAT}")


def _create(db: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        db.execute(statement)


def _from_format_1(db: sqlite3.Connection) -> None:
    """Each table's save and the moves since become its first branch, byte for byte."""
    names = "tables", "saves", "moves"
    for name in names:
        db.execute(f"ALTER TABLE {name} RENAME TO old_{name}")
    _create(db)
    db.execute("INSERT INTO saves SELECT id, 0, 0, NULL, save FROM old_saves")
    db.execute("INSERT INTO moves SELECT id, 0, number, seat, action, 1, NULL FROM old_moves")
    rows = """SELECT id, setup, bot_to_act, save,
        (SELECT count(*) FROM old_moves WHERE old_moves.id = old_tables.id)
        FROM old_tables LEFT JOIN old_saves USING (id)"""
    now = time.time()
    for name, setup, bot_to_act, save, unsaved in db.execute(rows):
        game, version, progress, users = "", "?", MatchProgress(), set[str]()
        # A damaged table is carried over as it is, and must not keep the others from opening.
        with suppress(zlib.error, msgspec.MsgspecError, LookupError, TypeError):
            seated = msgspec.json.decode(setup)
            game, users = seated["game"], {seat["user"] for seat in seated["seats"]}
            document = msgspec.json.decode(zlib.decompress(save))
            version, progress = (
                document["rules"],
                msgspec.convert(document["outcome"], MatchProgress),
            )
        over, standing = progress.scores is not None, msgspec.json.encode(progress).decode()
        db.execute(
            "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            (name, game, setup, over, bot_to_act, unsaved, now, now, standing),
        )
        db.executemany("INSERT INTO users VALUES (?, ?)", [(user, name) for user in users if user])
        # No release is named: the operator cannot go back to the one that wrote it, and need not.
        rules = f"{game} version {version}, from a store of format 1"
        db.execute("INSERT INTO branches VALUES (?, 0, NULL, 'opening', ?, 0)", (name, rules))
    for name in names:
        db.execute(f"DROP TABLE old_{name}")


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _from_format_1}
"""By format number: the function that rewrites a store into the next format."""
