"""The store as a file: its lock, its copies, its readers, and the migration of format 1."""

import asyncio
import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

import boardcore as bc
from boardcore.engine.saves.document import restarted
from boardcore.web import Server
from boardcore.web.storage import store_file
from tests.engine.saves.format_1_game import Stacker
from tests.runs.caravan import WARES, Caravan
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


@pytest.mark.slow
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
        client.call(server._tables.close())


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
        assert refusal.startswith("503") and "ledger version 1, from a store" in refusal
    with in_thread(Server([write_rules(ledger)], store=crashed)) as client:
        assert client.seats(table["id"], [])[0].look()["view"]["state"] == table["state"]


def test_a_migration_that_is_killed_leaves_format_1_whole(crashed, tmp_path):
    twin = tmp_path / "twin"
    for suffix in "", "-wal":
        shutil.copy(f"{crashed}{suffix}", f"{twin}{suffix}")
    script = (
        "import contextlib, os, pathlib, sys\n"
        "from boardcore.web.storage import store_file\n"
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


UNFOLDED = Path(__file__).with_name("unfolded-1.1.0")
"""As `CRASHED`, for games in which equal copies and sealed picks moved otherwise than today."""


@pytest.fixture
def unfolded(store, tmp_path):
    """What serves that store, yielding its seats and a way to edit; and what they were told."""
    store.write_bytes(gzip.decompress((UNFOLDED / "store.sqlite.gz").read_bytes()))
    sources = "runs/caravan.py", "engine/saves/format_1_game.py"
    files = [Path(shutil.copy(UNFOLDED.parents[1] / each, tmp_path)) for each in sources]
    told = json.loads((UNFOLDED / "tables.json").read_text())

    @contextmanager
    def serving():
        server = Server(files, store=store)

        async def edit(old, new):
            for file in files:
                file.write_text(file.read_text().replace(old, new))
            await server._tables._apply_edits()

        with in_thread(server) as client:
            seats = {n: client.seats(each["id"], each["tokens"])[:-1] for n, each in told.items()}
            yield seats, lambda old, new: client.call(edit(old, new))

    return serving, told


def assert_as_told(seats, told):
    for name, table in told.items():
        reports = [seat.look() for seat in seats[name]]
        assert [report["view"]["state"] for report in reports] == table["states"]
        assert [report["step"] for report in reports] == table["steps"]
        assert {report["notice"] for report in reports} == {""}


def test_unfolded_moves_of_1_1_0_go_as_they_first_did(unfolded):
    serving, told = unfolded
    for _ in "migrated", "opened again":
        with serving() as (seats, edit):
            assert_as_told(seats, told)
            edit("import boardcore", "# An edit that changes no rule.\nimport boardcore")
            assert_as_told(seats, told)


def test_an_edit_replays_a_branch_of_format_1_as_it_was_played(unfolded, store):
    serving, told = unfolded
    with serving():
        pass
    with closing(sqlite3.connect(store)) as db:
        for name, table in told.items():
            where = "WHERE id = ? AND branch = 0", [table["id"]]
            [(save,)] = db.execute(f"SELECT save FROM saves {where[0]}", where[1])
            moves = db.execute(f"SELECT seat, action FROM moves {where[0]}", where[1]).fetchall()
            game = Stacker if name == "last turns" else Caravan
            match, lost, _ = restarted(zlib.decompress(save), moves, game)
            assert (json.loads(msgspec.json.encode(match.view(0)))["state"], lost) == (
                table["states"][0],
                0,
            )


def pack_two(seats):
    """What the seat to act then has on top of its pack, which today is the last ware picked."""
    me = next(seat for seat in seats if seat.look()["actions"])
    wares = me.look()["actions"]
    me.play([wares[-1], wares[0]])
    report = me.look()
    top = report["view"]["state"]["players"][report["seat"]]["packed"][-1]
    return f"pack {WARES.label('wares', top)}", wares[0]


@pytest.mark.parametrize(
    "edit",
    [
        None,
        (
            "def options(self, t, seat):\n        return [*",
            "def options(self, t, seat):\n        return [Camp()] or [*",
        ),
    ],
    ids=["played on", "cut short by an edit"],
)
def test_later_moves_go_as_today(unfolded, edit):
    serving, _ = unfolded
    with serving() as (seats, change):
        if edit:
            seats["seeded"][0].look()
            change(*edit)
            seats["seeded"][1].play("camp")
        on_top, picked_last = pack_two(seats["seeded"])
        assert on_top == picked_last
        before = [seat.look()["view"] for seat in seats["seeded"]]
    with serving() as (seats, _):
        assert [seat.look()["view"] for seat in seats["seeded"]] == before
