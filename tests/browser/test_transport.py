"""How the page follows its table: in many tabs, through outages, and behind a real nginx."""

import gzip
import os
import re
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from boardcore.web import Server
from tests.web.conftest import TIC_TAC_TOE
from tests.web.serving import Client, in_process, in_thread

PAGE = Path(__file__).parents[2] / "docs/deployment.md"
RECIPE = re.search(r"```nginx\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
PLAIN = "location /games/ { proxy_pass http://127.0.0.1:8000/; }"
AROUND = """
daemon off; master_process off; pid pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; {recipe} }}
}}
"""
FOLLOW = """async ([id, tokens]) => {
    const { Connection } = await import("./api.js");
    window.reports = [];
    window.table = new Connection(id, tokens, {
        onreport: (report) => reports.push(report),
        ononline: (online) => { window.online = online; },
        onrefusal: (refusal) => { window.refusal = refusal.status; },
    });
    await table.open();
}"""


@pytest.fixture(scope="module")
def client():
    with in_thread(Server([TIC_TAC_TOE, "isle_of_cats"]), as_served=True) as client:
        yield client


@contextmanager
def behind_nginx(client, recipe):
    """Without nginx the test is skipped, but under CI it fails."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        proxy = Client(free.getsockname()[1], "/games")
    assert recipe.count("127.0.0.1:8000") == 1
    recipe = recipe.replace("127.0.0.1:8000", f"127.0.0.1:{client.port}")

    def answers():
        assert process.poll() is None
        with suppress(OSError):
            return proxy.ask("/api/health").status == 200

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(AROUND.format(port=proxy.port, recipe=recipe))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                proxy.wait_for(answers)
                yield proxy
            finally:
                process.terminate()


def follow(page, seat, *tokens):
    page.goto(seat.client.url)
    page.evaluate(FOLLOW, [seat.table, list(tokens or [seat.token])])
    return page


def until(page, condition):
    """The page's policy forbids `wait_for_function`, which evaluates text."""
    Client.wait_for(lambda: page.evaluate(condition))


def test_twenty_tabs_of_one_browser_stay_live(page, client):
    tables = [client.open("tic_tac_toe", "person", "person") for _ in range(20)]
    tabs = [page, *(page.context.new_page() for _ in range(19))]
    for tab, (_, second, _) in zip(tabs, tables, strict=True):
        tab.goto(f"{client.url}#table={second.table}&seats={second.token}")
        tab.wait_for_selector("main")
    assert not any("▶" in tab.title() for tab in tabs)
    for first, _, _ in tables:
        first.play("mark 4")
    for tab in tabs:
        until(tab, "document.title.includes('▶')")


def test_patches_give_the_whole_report_and_keep_what_has_not_changed(page, client):
    first, second, _ = client.open("isle_of_cats", "person", "person")
    follow(page, first, first.token, second.token)
    for _ in range(25):
        seat = (first, second)[first.look()["to_act"][0]]
        page.evaluate("(seat) => table.turnTo(seat)", seat.look()["seat"])
        page.evaluate("(action) => table.play([action])", seat.look()["actions"][0])
        assert page.evaluate("table.report") == seat.ask("?parts=screen").json
    kept, copied = page.evaluate(
        """() => {
            const counts = [0, 0];
            reports.slice(1).forEach(({ screen }, n) => screen.picture.forEach((part) => {
                const old = reports[n].screen.picture.find(({ id }) => id === part.id);
                if (JSON.stringify(old) === JSON.stringify(part)) counts[Number(old !== part)] += 1;
            }));
            return counts;
        }"""
    )
    assert kept > 25 and copied == 0


def test_it_catches_up_after_an_outage_and_sends_its_move_once(page, troubles, tmp_path):
    with in_process(tmp_path / "store", TIC_TAC_TOE) as client:
        first, second, _ = client.open("tic_tac_toe", "person", "person")
        follow(page, first)
    until(page, "window.online === false")
    page.evaluate("() => { window.moved = table.play(['mark 4']); }")
    with in_process(tmp_path / "store", TIC_TAC_TOE, port=client.port):
        assert page.evaluate("moved.then(() => [online, table.report.step, !!table.polls])") == [
            True,
            1,
            False,
        ]
        second.play("mark 0")
        until(page, "table.report.to_act[0] === 0")
        page.evaluate("table.close()")
    troubles[:] = [
        each for each in troubles if "ERR_CONNECTION" not in each and "WebSocket" not in each
    ]


def test_a_move_is_not_sent_after_an_outage_if_what_it_answers_was_undone(page, troubles, tmp_path):
    with in_process(tmp_path / "store", TIC_TAC_TOE) as client:
        first, second, _ = client.open("tic_tac_toe", "person", "person")
        first.play("mark 0")
        follow(page, second)
    until(page, "window.online === false")
    page.evaluate("() => { window.moved = table.play(['mark 4']); }")
    with in_process(tmp_path / "store", TIC_TAC_TOE) as elsewhere:
        rival = first._replace(client=elsewhere)
        assert rival.ask("/undo", {"step": 1}).status == 200 and rival.play("mark 8")
    with in_process(tmp_path / "store", TIC_TAC_TOE, port=client.port):
        assert page.evaluate("moved.then(() => [table.report.step, table.report.to_act])") == [
            0,
            [1],
        ]
        assert page.evaluate("table.play(['mark 0']).then(() => table.report.step)") == 1
        page.evaluate("table.close()")
    troubles[:] = [
        each for each in troubles if "ERR_CONNECTION" not in each and "WebSocket" not in each
    ]


@pytest.mark.parametrize("recipe", [RECIPE, PLAIN], ids=["the manual's", "with no socket"])
def test_a_game_and_its_rematch_are_played_behind_nginx(page, troubles, client, recipe):
    with behind_nginx(client, recipe) as proxy:
        first, second, _ = proxy.open("tic_tac_toe", "person", "person")
        follow(page, first)
        assert page.evaluate("table.polls") == (recipe is PLAIN)
        for own, other in (0, 3), (1, 4):
            page.evaluate("(cell) => table.play([`mark ${cell}`])", own)
            second.play(f"mark {other}")
            until(page, "table.report.to_act[0] === 0")
        assert page.evaluate("table.menu([]).then((menu) => menu.buttons.length)") == 5
        assert page.evaluate("table.play(['mark 2']).then(() => table.report.over)")
        assert page.evaluate("table.rematch()") == second.look()["rematch"]
        page.evaluate("table.close()")
    if recipe is PLAIN:
        troubles[:] = [each for each in troubles if "WebSocket" not in each]


def test_an_app_that_knows_its_users_only_on_its_routes_still_has_a_live_page(page):
    server = Server([TIC_TAC_TOE], identify=lambda request: request.scope.get("member"))

    async def app(scope, receive, send):
        await server(scope | {"member": "ann"} if scope["type"] == "http" else scope, receive, send)

    with in_thread(app) as client:
        first, _, _ = client.open("tic_tac_toe", "person", "person")
        follow(page, first)
        assert page.evaluate("table.reseat({auto: true}).then(() => table.report.auto)")
        assert [own["id"] for own in client.ask("/api/tables").json["tables"]] == [first.table]
        page.evaluate("table.close()")


def test_the_recipe_compresses_the_page_and_keeps_the_guards(client):
    with behind_nginx(client, RECIPE) as proxy:
        script = proxy.ask("/api.js", Accept_Encoding="gzip")
        assert gzip.decompress(script.body) == client.ask("/api.js").body
        assert Client(proxy.port).ask("/games").headers["location"].endswith("/games/")
        me, _, _ = proxy.open("tic_tac_toe", "person", "person")
        report = me.ask(Accept_Encoding="gzip")
        assert "content-encoding" not in report.headers
        assert me.ask("?wait=1", If_None_Match=report.headers["etag"]).status == 304
        assert me.ask(Origin=f"http://127.0.0.1:{proxy.port}").status == 200
        assert me.ask(Origin="http://other.example").status == 403
