"""No table, and no client, can hurt another."""

import asyncio
import os
import re
import resource
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial

import pytest

import boardcore as bc
from boardcore.web import Limits, Server, workers
from boardcore.web.runner import NeverReturned, RuleThreads
from tests.engine.toys import Speak, Toy
from tests.web.conftest import TIC_TAC_TOE
from tests.web.serving import Client, in_process, in_thread

pytestmark = pytest.mark.slow

ENTERED, RELEASED = threading.Event(), threading.Event()
HALF_A_BODY = b"POST /api/tables HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"


def spin(t):
    ENTERED.set()
    while not RELEASED.is_set():
        with suppress(Exception):
            sum(range(99))


class EndlessRule(Toy):
    def flow(self):
        return [bc.EachPlayer(Speak), spin]


class SleepingRule(Toy):
    def flow(self):
        return [bc.EachPlayer(Speak), lambda t: (ENTERED.set(), RELEASED.wait())]


class EndlessPicture(Toy):
    def flow(self):
        return bc.Turns(Speak)

    def picture(self, view):
        if len(view.state.notes) > 1:
            spin(None)


@pytest.fixture(autouse=True)
def events():
    ENTERED.clear(), RELEASED.clear()
    yield
    RELEASED.set()


@pytest.mark.parametrize(
    ("game", "status", "line"),
    [
        (EndlessRule, 503, "in spin"),
        (SleepingRule, 503, "RELEASED.wait"),
        (EndlessPicture, 200, "in picture"),
    ],
)
def test_code_that_never_returns_stops_only_its_own_table(game, status, line, caplog):
    server = Server([game, TIC_TAC_TOE], limits=Limits(rule_seconds=60))
    with in_thread(server) as client, ThreadPoolExecutor() as pool:
        first, second, _ = client.open("toy", "person", "person")
        other, _, _ = client.open("tic_tac_toe", "person", "person")
        first.play("say a")
        with first.followed() as follower:
            stuck = pool.submit(second.ask, "/actions", {"step": 0, "action": "say b"})
            assert ENTERED.wait(20)
            assert other.play("mark 0")["step"] == 1 and other.ask().json["screen"]
            assert not stuck.done()
            server._tables.services.runner.hurried = True  # The deadline is then a second.
            assert "has stopped" in follower.until(lambda report: report["notice"])["notice"]
        assert stuck.result().status == status
        assert second.look()["step"] == (status == 200)
        assert first.ask("/seat", {"name": "A"}).status == 503
    assert caplog.text.count("has stopped") == 1 and line in caplog.text and __file__ in caplog.text


def test_an_overdue_call_is_ended_and_nothing_of_it_is_left():
    async def run():
        runner, threads = RuleThreads(0.05), set(threading.enumerate())
        stuck, behind = runner.run(lambda: spin(None), "table"), runner.run(int, "table")
        for call in stuck, behind:
            with pytest.raises(NeverReturned, match="in spin"):
                await call
        with pytest.raises(bc.RulesError, match="SystemExit"):
            await runner.run(sys.exit, "table")
        while len(set(threading.enumerate()) - threads) > 1 or sys.getswitchinterval() != usual:
            await asyncio.sleep(0.01)
        runner.close()

    usual = sys.getswitchinterval()
    asyncio.run(asyncio.wait_for(run(), 30))


def test_a_flood_of_calls_from_one_table_waits_behind_those_of_another():
    async def run():
        runner = RuleThreads(60)
        calls = [runner.run(RELEASED.wait, "busy")]
        calls += [
            runner.run(partial(order.append, name), name) for name in ["busy"] * 50 + ["other"]
        ]
        RELEASED.set()
        await asyncio.gather(*calls)
        runner.close()

    order = []
    asyncio.run(run())
    assert order.index("other") < 2


def test_finished_tables_do_not_count_against_the_limit():
    with in_thread(Server([TIC_TAC_TOE], limits=Limits(tables=1))) as client:
        first, second, _ = client.open("tic_tac_toe", "person", "person")
        for seat, cell in zip([first, second] * 3, [0, 3, 1, 4, 2], strict=False):
            seat.play(f"mark {cell}")
        client.open("tic_tac_toe", "person", "person")
        assert first.ask("/rematch", {}).refusal.startswith("429 the server is full")


def naps(*seconds):
    for each in seconds:
        time.sleep(each)
        yield each


def test_each_result_of_a_job_has_its_own_deadline():
    async def run():
        pool = workers.Workers(1, 1.5)
        try:
            assert await pool.run(workers.Pace("a"), naps, 0.8, 0.8, 99) == [0.8, 0.8]
        finally:
            pool.close()

    asyncio.run(run())


def test_slow_bots_do_not_hold_up_a_quick_one_at_another_table():
    limits = Limits(workers=2, bot_seconds=600)
    with in_thread(
        Server([TIC_TAC_TOE], bots=[f"{__file__}:Sleeper", "random"], limits=limits)
    ) as client:
        for _ in range(3):
            client.open("tic_tac_toe", "test_isolation.py:Sleeper", "person")
        _, me, _ = client.open("tic_tac_toe", "random", "person")
        assert me.until(lambda report: report["actions"])["notice"] == ""


class Sleeper:
    def choose(self, turn):
        time.sleep(600)


def test_the_owner_with_fewest_jobs_goes_first_and_then_the_quickest(monkeypatch):
    async def work(self, ticket, job):
        order.append(job[0])
        await asyncio.sleep(0.2 if job[0] == "long" else 0)

    async def run():
        pool, pace = workers.Workers(2, 1), workers.Pace
        jobs = {"long": pace("a"), "first": pace("a"), "last": pace("a", 0.5), "quick": pace("a")}
        jobs["other's"] = pace("b", 0.9)
        await asyncio.gather(*(pool.run(each, name) for name, each in jobs.items()))

    order = []
    monkeypatch.setattr(workers.Workers, "_run", work)
    asyncio.run(run())
    assert order == ["long", "first", "other's", "quick", "last"]


def test_clients_that_stall_in_a_request_are_dropped():
    server = Server([], limits=Limits(client_seconds=0.1))
    with in_thread(server, as_served=True) as client, ExitStack() as stack:
        stalled = []
        for sent in b"", b"GET /api/ga", HALF_A_BODY:
            stalled.append(
                stack.enter_context(socket.create_connection(("127.0.0.1", client.port), 30))
            )
            stalled[-1].sendall(sent)
        assert [each.makefile("rb").read()[:12] for each in stalled] == [b"", b"", b"HTTP/1.1 408"]


def test_a_follower_that_takes_no_messages_is_dropped():
    server, asked = Server([TIC_TAC_TOE], limits=Limits(client_seconds=0.1, watchers=1)), []

    async def receive():
        asked.append(True)
        follow = {"type": "websocket.receive", "text": '{"type": "follow"}'}
        return follow if asked[1:] else {"type": "websocket.connect"}

    async def send(message):
        if message["type"] == "websocket.send":
            await asyncio.Event().wait()

    with in_thread(server) as client:
        *_, spectator = client.open("tic_tac_toe", "person", "person")
        scope = {"type": "websocket", "path": f"/api/tables/{spectator.table}/socket"}
        scope |= {"headers": [(b"host", b"localhost")], "query_string": b""}
        client.call(asyncio.wait_for(server(scope, receive, send), 30))
        with spectator.followed() as follower:
            assert follower.report["seat"] is None


def test_a_server_that_is_out_of_files_recovers_and_says_so_once(tmp_path):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "log").open("wb"))
        client = stack.enter_context(
            in_process(tmp_path / "store", preexec_fn=few_files, stderr=log)
        )
        for _ in range(70):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", client.port)))
            stalled.sendall(HALF_A_BODY)
        assert client.ask("/api/health").status == 200
    assert (tmp_path / "log").read_text().count("\n") == 1


CLUB = f"""
from starlette.applications import Starlette
from starlette.routing import Mount
from boardcore.web import Limits, Server
tables = Server([{os.fspath(TIC_TAC_TOE)!r}], store="store", limits=Limits(client_seconds=600))
app = Starlette(routes=[Mount("/games", tables)], lifespan=tables.lifespan)
"""


def test_a_mounted_server_stops_without_waiting_for_its_clients(tmp_path):
    (tmp_path / "club.py").write_text(CLUB)
    command = [sys.executable, "-m", "uvicorn", "club:app", "--port", "0", "--no-access-log"]
    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor())
        run = stack.enter_context(
            subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
        )
        stack.callback(run.kill)
        port = next(
            int(found[1]) for line in run.stderr if (found := re.search(r"\.1:(\d+)", line))
        )
        me, _, _ = Client(port, "/games").open("tic_tac_toe", "person", "mcts:ms=999999")
        stack.enter_context(me.followed()).play("mark 0")
        stalled = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        stalled.sendall(HALF_A_BODY.replace(b"/api", b"/games/api"))
        waiting = pool.submit(me.ask, "?wait=60", If_None_Match=me.ask().headers["etag"])
        assert me.ask("?wait=1", If_None_Match=me.ask().headers["etag"]).status == 304
        run.terminate()
        run.wait(20)  # Each of those would keep it for 30 seconds or more.
        assert waiting.result().status == 304 and stalled.recv(12) == b"HTTP/1.1 503"
        assert "Traceback" not in run.stderr.read()
