import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.web import Server, tables
from tests.engine.toys import Speak, Toy
from tests.web.kills import EVENTS, acknowledged_through_kills
from tests.web.serving import in_process, in_thread

pytestmark = pytest.mark.slow

TIC_TAC_TOE = Path(__file__).parents[2] / "docs/examples/tic_tac_toe.py"


def again(client, seat):
    return seat._replace(client=client)


def test_kills_lose_no_acknowledged_move(tmp_path):
    counts = acknowledged_through_kills(tmp_path / "tables", kills=len(EVENTS))
    assert counts["moves"] > 0 and all(counts[event] == 1 for event in EVENTS)


def test_a_restart_resumes_the_bots_unasked(tmp_path):
    store, bot = tmp_path / "tables", tmp_path / "bot.py"
    bot.write_text("class Bot:\n def choose(self, turn): import time; time.sleep(60)")
    with in_thread(Server([TIC_TAC_TOE], bots=[f"{bot}:Bot"], store=store)) as client:
        _, me, _ = client.open("tic_tac_toe", "bot.py:Bot", "person")
    assert me.token.encode() not in store.read_bytes() and store.stat().st_mode & 0o077 == 0
    bot.write_text("class Bot:\n def choose(self, turn): return turn.actions[0]")
    server = Server([TIC_TAC_TOE], bots=[f"{bot}:Bot"], store=store)
    with in_thread(server) as client:
        client.wait_for(
            lambda: any(t.now.match.history for t in list(server._tables._alive.values()))
        )
        assert len(again(client, me).look()["actions"]) == 8


def test_a_bot_that_a_restart_left_out_waits_and_does_not_move_at_random(tmp_path):
    def serving(*bots):
        return in_thread(Server([TIC_TAC_TOE], bots=bots, store=tmp_path / "tables"))

    with serving("random") as client:
        me, _, _ = client.open("tic_tac_toe", "person", "random")
    with serving() as client:
        again(client, me).play("mark 4")
        report = again(client, me).until(lambda report: report["notice"])
        assert "random is not served" in report["notice"] and report["to_act"] == [1]
    with serving("random") as client:
        assert len(again(client, me).until(lambda report: report["actions"])["actions"]) == 7


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP], ids=["ctrl-c", "closed terminal"])
def test_it_ends_at_once_though_a_page_is_waiting(tmp_path, stop):
    heed = partial(signal.signal, stop, signal.SIG_DFL)  # Under nohup, it would be ignored.
    with in_process(tmp_path / "tables", preexec_fn=heed) as client, ThreadPoolExecutor() as pool:
        me, _ = client.open("wild_serengeti", "person")
        waiting = pool.submit(me.ask, "?wait=60", If_None_Match=me.ask().headers["etag"])
        assert me.ask("?wait=1", If_None_Match=me.ask().headers["etag"]).status == 304
        client.process.send_signal(stop)
        assert waiting.result().status == 304 and client.process.wait(60) == 0


def test_tables_that_leave_memory_come_back(monkeypatch):
    monkeypatch.setattr(tables, "MOST_IN_MEMORY", 2)
    server = Server([TIC_TAC_TOE])
    with in_thread(server) as client:
        seats = [client.open("tic_tac_toe", "person", "person")[0] for _ in range(6)]
        played = [
            (seat.play(seat.look()["actions"][n]), seat.look()) for n, seat in enumerate(seats)
        ]
        assert [seat.look() for seat in seats] == [report for _, report in played]
        client.wait_for(lambda: len(server._tables._alive) == 2)


def test_a_move_that_cannot_be_stored_is_not_made():
    server = Server([TIC_TAC_TOE])
    with in_thread(server) as client:
        me, _, _ = client.open("tic_tac_toe", "person", "person")
        before = me.look()
        server._tables.services.store._db.execute("PRAGMA query_only = ON")
        assert me.ask("/actions", {"step": 0, "action": before["actions"][0]}).status == 503
        server._tables.services.store._db.execute("PRAGMA query_only = OFF")
        assert me.look() == before and me.play(before["actions"][0])["step"] == 1


class Old(Toy):
    def flow(self):
        return bc.Turns(Speak)


class New(Old):
    version = 2

    def migrate(self, snapshot, version):
        snapshot["state"]["notes"].append("migrated")
        return snapshot


def test_a_table_is_migrated_as_a_save_is(tmp_path):
    with in_thread(Server([Old], store=tmp_path / "tables")) as client:
        first, second, _ = client.open("toy", "person", "person")
        first.play("say a")
    with in_thread(Server([New], store=tmp_path / "tables")) as client:
        again(client, second).play("say b")
        assert again(client, first).look()["view"]["state"]["notes"] == ["0a", "migrated", "1b"]


def test_an_edit_replays_the_match_and_a_bad_one_loses_nothing(tmp_path):
    path, source = tmp_path / "game.py", TIC_TAC_TOE.read_text()
    path.write_text(source)
    with in_thread(Server([path])) as client:
        first, second, _ = client.open("tic_tac_toe", "person", "person")
        for seat in first, second, first:
            seat.play(seat.look()["actions"][0])
        before = second.look()
        path.write_text(source + "\noops(")
        assert "SyntaxError" in second.until(lambda report: report["notice"])["notice"]
        assert second.look()["view"] == before["view"]
        path.write_text(source.replace("MarkACell, until", "MarkACell, order=lambda t: [0], until"))
        assert second.until(lambda report: "gone back" in report["notice"])["step"] == 0
        path.write_text(source + "\n# mended")
        second.until(lambda report: not report["notice"])
        assert second.look() == before
