"""The store as a file: its lock, its copies, its readers, and the migration of format 1."""

import asyncio
import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

import boardcore as bc
from boardcore.web import Server, store_file
from tests.web.ledger import write_rules
from tests.web.serving import in_thread

CRASHED = Path(__file__).with_name("crashed-1.1.0")
"""What release 1.1.0 left when it was killed, and what it had last told each seat."""
TABLES = json.loads((CRASHED / "tables.json").read_text())


def start_and_stop(store):
    async def run():
        async with Server([], store=store).lifespan():
            pass

    asyncio.run(run())


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store.sqlite"


@pytest.fixture
def ledger(tmp_path):
    return write_rules(tmp_path / "ledger.py")


@pytest.fixture
def crashed(store):
    for packed in CRASHED.glob("*.gz"):
        store.with_name(packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return store


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE notes (x)", "some other program's database"),
        (
            f"CREATE TABLE t (x); PRAGMA user_version = 3; PRAGMA application_id = {0x62636F72}",
            "format 3, from a newer boardcore",
        ),
        (None, "not a database"),
    ],
)
def test_a_foreign_file_is_refused_and_left_alone(store, script, message):
    if script:
        with closing(sqlite3.connect(store)) as db:
            db.executescript(script)
    else:
        store.write_text("my notes\n" * 50)
    store.chmod(0o644)
    before = store.read_bytes(), store.stat().st_mode
    with pytest.raises(bc.SaveError, match=message):
        start_and_stop(store)
    assert (store.read_bytes(), store.stat().st_mode) == before


def test_a_store_needs_a_folder(tmp_path):
    with pytest.raises(bc.SaveError, match="No such file or directory"):
        start_and_stop(tmp_path / "missing/tables")


def test_a_second_server_is_refused_and_so_is_a_third(store, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(store)
    command = [sys.executable, "-m", "boardcore", "serve", "--no-browser", "--port", "0"]
    with in_thread(Server([], store=store)) as client:
        client.ask("/api/games")
        with pytest.raises(bc.SaveError, match="another server is using it"):
            start_and_stop(link)
        third = subprocess.run(
            [*command, "--store", store], capture_output=True, text=True, timeout=60, check=False
        )
    assert "another server is using it" in third.stderr and "Traceback" not in third.stderr
    start_and_stop(store)


def test_the_file_opens_with_each_lifespan_and_not_before(store, ledger):
    server = Server([ledger], store=store)
    assert not store.exists()
    with in_thread(server) as client:
        me, _ = client.open("ledger", "person")
        me.play("add 1")
    with pytest.raises(bc.BoardcoreError, match="the server has stopped"):
        asyncio.run(server.delete_table(me.table))
    with in_thread(server) as client:
        assert me._replace(client=client).play("add 1")["step"] == 2


def test_an_app_that_passes_on_no_lifespan_keeps_its_tables_too(store, ledger):
    server = Server([ledger], store=store)
    with in_thread(Starlette(routes=[Mount("/", server)])) as client:
        client.open("ledger", "person")[0].play("add 3")
        assert rows(store, "SELECT action FROM moves") == [("add 3",)]
        client.call(server._hall.close())


def test_a_store_that_was_opened_before_a_fork_refuses_to_write(store, ledger, monkeypatch):
    async def run():
        server = Server([ledger], store=store)
        async with server.lifespan():
            with monkeypatch.context() as patch, pytest.raises(bc.SaveError, match="before a fork"):
                patch.setattr(os, "getpid", lambda: 0)
                await server.open_table(bc.load(ledger, 1).start(), ["person"])

    asyncio.run(run())


def test_a_copy_of_the_one_file_has_every_move_and_is_made_private(store, ledger, tmp_path):
    copy = tmp_path / "copy"
    with in_thread(Server([ledger], store=store)) as client:
        me, _ = client.open("ledger", "person")
        me.play(["add 1", "add 2"])
        shutil.copyfile(store, copy)
    copy.chmod(0o644)
    with in_thread(Server([ledger], store=copy)) as client:
        assert me._replace(client=client).play("add 3")["step"] == 3
        assert [file.stat().st_mode & 0o777 for file in tmp_path.glob("copy*")] == [0o600] * 4


def test_a_reader_holds_up_no_move_and_the_file_then_catches_up(store, ledger):
    with in_thread(Server([ledger], store=store)) as client:
        me, _ = client.open("ledger", "person")
        with closing(sqlite3.connect(store)) as reader:
            reader.execute("BEGIN")
            assert reader.execute("SELECT id, game FROM tables").fetchall() == [
                (me.table, "ledger")
            ]
            me.play("add 2")
        client.wait_for(lambda: Path(f"{store}-wal").stat().st_size == 0)
        assert rows(store, "SELECT action FROM moves") == [("add 2",)]


def test_a_crashed_store_of_1_1_0_opens_whole(crashed, ledger):
    for _ in "migrated", "opened again":
        with in_thread(Server(["isle_of_cats", "wild_serengeti", ledger], store=crashed)) as client:
            for table in TABLES.values():
                seats = client.seats(table["id"], table["tokens"])
                for seat, told in zip(seats, table["reports"], strict=False):
                    assert told.items() <= seat.look().items()
                if "state" in table:
                    assert seats[0].look()["view"]["state"] == table["state"]
    assert rows(crashed, "SELECT count(*) FROM moves") == [(5 + 45 + 30 + 1,)]
    assert rows(crashed, "SELECT id FROM tables WHERE over") == [(TABLES["finished"]["id"],)]
    assert rows(crashed, "SELECT * FROM users") == [("ann", TABLES["user"]["id"])]
    assert rows(crashed, "SELECT id FROM tables WHERE unsaved") == []


@pytest.mark.parametrize("version", [1, 2])
def test_unsaved_moves_of_1_1_0_wait_for_their_rules(crashed, ledger, version):
    table = TABLES["ledger"]
    with in_thread(
        Server([write_rules(ledger, version=version, factor=2)], store=crashed)
    ) as client:
        refusal = client.seats(table["id"], [])[0].ask().refusal
        assert refusal.startswith("503") and "ledger version 1, boardcore 1.1.0" in refusal
    with in_thread(Server([write_rules(ledger)], store=crashed)) as client:
        assert client.seats(table["id"], [])[0].look()["view"]["state"] == table["state"]


def test_a_migration_that_is_killed_leaves_format_1_whole(crashed, tmp_path):
    twin = tmp_path / "twin"
    for suffix in "", "-wal":
        shutil.copy(f"{crashed}{suffix}", f"{twin}{suffix}")
    script = (
        "import contextlib, os, pathlib, sys\n"
        "from boardcore.web import store_file\n"
        "migrate = store_file.MIGRATIONS[1]\n"
        "store_file.MIGRATIONS[1] = lambda db: (migrate(db), os._exit(9))\n"
        "store_file.opened(pathlib.Path(sys.argv[1]), contextlib.ExitStack())"
    )
    assert subprocess.run([sys.executable, "-c", script, crashed], check=False).returncode == 9
    assert rows(crashed, "PRAGMA user_version") == [(1,)]
    for name in "tables", "saves", "moves":
        assert rows(crashed, f"SELECT * FROM {name}") == rows(twin, f"SELECT * FROM {name}") != []
    start_and_stop(crashed)
    assert rows(crashed, "PRAGMA user_version") == [(store_file.FORMAT,)]


def test_a_damaged_table_of_1_1_0_keeps_no_other_from_opening(crashed, ledger):
    with closing(sqlite3.connect(crashed)) as db, db:
        db.execute("UPDATE saves SET save = x'00' WHERE id = ?", [TABLES["finished"]["id"]])
    with in_thread(Server([ledger], store=crashed)) as client:
        assert client.seats(TABLES["finished"]["id"], [])[0].ask().status == 500
        assert client.seats(TABLES["ledger"]["id"], [])[0].ask().status == 200
