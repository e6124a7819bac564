"""Undos, edits and upgrades: none of them overwrites a move, and only an edit rescores one."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing, contextmanager

import pytest

import boardcore as bc
from boardcore.engine.saves import document
from boardcore.web import Server, tables
from tests.web.ledger import write_rules
from tests.web.serving import in_thread

pytestmark = pytest.mark.slow


class Desk:
    """One table of a ledger, through many runs of a server."""

    def __init__(self, folder):
        self.store, self.file, self.seat = folder / "store", folder / "ledger.py", None

    @contextmanager
    def serving(self, *bots, killed=False, **rules):
        """If it is `killed`, the store is left as it was before the server began to stop."""
        self.server = Server([write_rules(self.file, **rules)], store=self.store)
        with in_thread(self.server) as self.client:
            self.seat = self.seat or self.client.open("ledger", *bots, "person")[-2]
            self.seat = self.seat._replace(client=self.client)
            yield self.seat
            left = shutil.copy(self.store, self.store.with_name("left"))
        if killed:
            left.replace(self.store)

    def edit(self, **rules):
        async def noticed():
            write_rules(self.file, **rules)
            await self.server._tables._apply_edits()

        self.client.call(noticed())

    def points(self):
        return self.seat.look()["view"]["state"]["points"][-1]

    def rows(self, query):
        with closing(sqlite3.connect(self.store)) as db:
            return db.execute(query).fetchall()


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "QUIET_SECONDS", 3600)
    return Desk(tmp_path)


def test_an_undo_starts_a_branch_and_overwrites_nothing(desk):
    with desk.serving(killed=True) as me:
        me.play(["add 1", "add 2"])
        me.ask("/undo", {"step": 2})
        me.play("add 3")
    with desk.serving():
        assert desk.points() == [1, 3]
    moves = desk.rows("SELECT cause, action FROM moves JOIN branches USING (id, branch)")
    assert moves == [("opening", "add 1"), ("opening", "add 2"), ("undo", "add 3")]


@pytest.mark.parametrize(
    "upgrade",
    [{"version": 2}, {}, {"field": "notes: str = ''"}, {"allowed": [1, 5]}],
    ids=["new version", "same version", "new field", "old moves forbidden"],
)
def test_an_upgrade_leaves_a_table_where_it_stood(desk, upgrade):
    with desk.serving() as me:
        me.play(["add 1", "add 2"])
    with desk.serving(factor=10, killed=True, **upgrade) as me:
        assert desk.points() == [1, 2]
        me.play("add 1")
    with desk.serving(factor=10, **upgrade):
        assert desk.points() == [1, 2, 10]
    query = "SELECT count(DISTINCT rules) FROM moves JOIN branches USING (id, branch)"
    assert desk.rows(query) == [(2,)]


def test_an_upgrade_does_not_rescore_a_finished_match(desk):
    with desk.serving(rounds=2, killed=True) as me:
        me.play(["add 1", "add 2"])
    with desk.serving(rounds=2, bonus=50) as me:
        assert me.look()["view"]["result"]["scores"] == [3]


@pytest.mark.parametrize(
    ("killed", "upgrade"), [(True, {"rounds": 50}), (False, {"field": "notes: str = ''"})]
)
def test_an_upgrade_that_plays_the_same_keeps_the_history(desk, killed, upgrade):
    with desk.serving(killed=killed) as me:
        me.play(["add 1", "add 2"])
    with desk.serving(**upgrade) as me:
        assert me.ask("/undo", {"step": 2}).status == 200 and desk.points() == [1]


@pytest.mark.parametrize("version", [1, 2])
def test_after_a_kill_the_last_moves_wait_for_their_rules(desk, version):
    with desk.serving(killed=True) as me:
        me.play(["add 1", "add 2"])
    with desk.serving(version=version, factor=10) as me:
        assert "503 this table waits for the rules" in me.ask().refusal
        assert me.ask("/actions", {"step": 2, "action": "add 1"}).status == 503
    with desk.serving():
        pass  # Nobody has to visit the table.
    with desk.serving(version=version, factor=10):
        assert desk.points() == [1, 2]


def test_a_change_outside_the_games_file_is_noticed_too(desk, monkeypatch):
    rules = {"factor": "len(__import__('os').environ['FACTOR'])"}
    monkeypatch.setenv("FACTOR", "x")
    with desk.serving(killed=True, **rules) as me:
        me.play("add 2")
    monkeypatch.setenv("FACTOR", "xxx")
    with desk.serving(**rules) as me:
        assert me.ask().status == 503


def test_a_quiet_table_is_saved_so_that_a_kill_makes_it_wait_for_nothing(desk, monkeypatch):
    monkeypatch.setattr(tables, "QUIET_SECONDS", 0)
    with desk.serving(killed=True) as me:
        me.play("add 2")
        desk.client.wait_for(lambda: desk.rows("SELECT unsaved FROM tables") == [(0,)])
        me.ask("/seat", {"name": "Ann"})  # Its answer comes once the file has caught up.
    with desk.serving(version=2, factor=10):
        assert desk.points() == [2]


def test_an_upgrade_can_be_rolled_back_until_somebody_moves(desk):
    with desk.serving() as me:
        me.play("add 2")
    with desk.serving(version=2) as me:
        assert not me.look()["can_undo"]
    with desk.serving() as me:
        assert me.look()["can_undo"]
    with desk.serving(version=2) as me:
        me.play("add 3")
    with desk.serving() as me:
        assert "ledger version 2" in me.ask().refusal


def test_a_table_that_waits_can_be_deleted(desk):
    with desk.serving() as me:
        me.play("add 2")
    server = Server([], store=desk.store)
    with in_thread(server) as client:
        me = me._replace(client=client)
        assert me.ask().refusal == "503 this table waits until ledger is served again"
        client.call(server.delete_table(me.table))
        assert me.ask().status == 404
    assert desk.rows("SELECT id FROM moves UNION SELECT id FROM saves") == []


def test_moves_follow_a_save_of_their_own_save_format(desk, monkeypatch):
    with desk.serving(killed=True) as me:
        me.play("add 1")
    old = document.FORMAT
    monkeypatch.setattr(document, "FORMAT", old + 1)
    monkeypatch.setitem(document.MIGRATIONS, old, lambda save: save | {"format": old + 1})
    with desk.serving(killed=True) as me:
        me.play("add 2")
    stored = desk.rows("SELECT action, save FROM moves JOIN saves USING (id, branch)")
    formats = {action: json.loads(zlib.decompress(save))["format"] for action, save in stored}
    assert formats == {"add 1": old, "add 2": old + 1}


def test_an_edit_rescores_and_keeps_the_moves_made_since_when_it_is_taken_back(desk):
    with desk.serving() as me:
        me.play("add 1")
        desk.edit(factor=10)
        me.play("add 2")
        assert desk.points() == [10, 20]
        desk.edit()
        assert desk.points() == [1, 2]


def test_an_edit_reaches_a_table_that_was_not_in_memory(desk):
    with desk.serving() as me:
        me.play("add 1")
    with desk.serving():
        desk.edit(factor=10)
        assert desk.points() == [10]


@pytest.mark.parametrize("mended", [{}, {"rounds": 50}], ids=["changed back", "mended otherwise"])
def test_a_bot_that_plays_on_under_a_bad_edit_erases_nothing(desk, mended):
    with desk.serving("random") as me:
        for _ in range(3):
            me.until(lambda report: report["actions"])
            me.play("add 1")
        me.until(lambda report: report["actions"])
        before = me.look()
        desk.edit(allowed=[4, 5])
        assert me.until(lambda report: report["actions"])["step"] == 0
        desk.edit(**mended)
        assert me.look() == before


def test_each_side_of_an_edit_keeps_the_line_that_was_played_there(desk):
    with desk.serving() as me:
        me.play(["add 1", "add 2", "add 3"])
        desk.edit(allowed=[1, 5])
        me.play("add 5")
        for rules, points in [({}, [1, 2, 3]), ({"allowed": [1, 5], "rounds": 9}, [1, 5])] * 2:
            desk.edit(**rules)
            assert desk.points() == points


def test_an_edit_does_not_bring_back_a_move_that_was_undone(desk):
    with desk.serving() as me:
        me.play(["add 1", "add 2"])
        for rules in {"allowed": [1]}, {}, {"factor": 2}, {}:
            desk.edit(**rules)
        me.ask("/undo", {"step": 2})
        desk.edit(factor=10)
        assert desk.points() == [10]


def test_a_file_that_is_changed_back_while_no_server_runs_finds_the_old_line(desk):
    with desk.serving(killed=True) as me:
        me.play(["add 1", "add 2"])
        desk.edit(allowed=[5])
        assert desk.points() == []
    with desk.serving():
        assert desk.points() == [1, 2]


def test_an_edit_replays_a_sample_from_its_own_start(desk):
    with desk.serving():
        match = bc.load(desk.file, 1).start()
        match.play(0, match.game.parse_action("add 1"))
        opening = desk.server.open_table(match.resample(0), ["person"])
        desk.seat, _ = desk.client.seats(*desk.client.call(opening))
        desk.seat.play("add 2")
        desk.edit(factor=10)
        assert desk.points() == [1, 20]


def test_a_rule_that_an_edit_breaks_is_named_in_the_log(desk, caplog):
    with desk.serving() as me:
        me.play("add 1")
        desk.edit(factor="action.misspelt")
        assert "see the server's log" in me.look()["notice"] and "misspelt" in caplog.text
