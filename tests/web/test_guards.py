import mimetypes

import pytest

import boardcore as bc
from boardcore.web import Limits, Server
from tests.web.serving import in_thread


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"game": "docs/examples/tic_tac_toe.py"}, "no game"),
        ({"seats": ["person", "tests/web/test_tables.py:Stuck"]}, "no bot"),
        ({"seats": ["person", "boardcore.bots:RandomBot"]}, "no bot"),
        ({"seats": ["person", "mcts:ms=abc"]}, "no bot"),
        ({"seats": ["person", "mcts:ms=0"]}, "ms must be a number above 0"),
        ({"seats": ["person"] * 9}, "not 9"),
        ({"seats": []}, "not 0"),
        ({"options": {"cards": "pyproject.toml"}}, "cards is a component table"),
        ({"options": {"expansions": []}}, "no option 'expansions'"),
        ({"options": {"seed": 1}}, "no option 'seed'"),
        ({"options": {"mode": 7}}, "option mode cannot be 7"),
        ({"expansions": ["x.py"]}, "no expansion"),
        ({"names": ["one"]}, "names needs an entry for each of the 2 seats"),
        ({"names": ["x" * 31, "y"]}, "up to 30 characters"),
        ({"users": ["ann", None]}, "knows no users"),
        ({"clock": 0}, "a clock has from 1 to 2,592,000 seconds"),
        ({"seed": 1}, "unknown field `seed`"),
    ],
)
def test_a_client_names_only_what_is_served(client, changes, refusal):
    answer = client.ask("/api/tables", {"game": "isle_of_cats", "seats": ["person"] * 2} | changes)
    assert answer.status == 400 and refusal in answer.refusal


def test_an_installed_bot_takes_numbers(client):
    _, me, _ = client.open("tic_tac_toe", "mcts:iterations=5", "person")
    assert me.until(lambda report: report["actions"])["notice"] == ""


def test_host_and_origin_are_checked(client):
    here = f"127.0.0.1:{client.port}"
    for host in here, "localhost:8000", "[::1]:8000", "192.168.1.7":
        assert client.ask("/api/games", Host=host, Origin=f"http://{host}").status == 200
    for host in "rebound.example", "localhost.example:80", "":
        assert "does not answer to the host" in client.ask("/", Host=host).refusal
    for origin in "http://other.example", "null", "http://127.0.0.1:1":
        assert client.ask("/api/tables", {}, Origin=origin).refusal.startswith("403 pages from")


def test_every_answer_has_a_policy_and_every_error_is_json(client):
    for path in "/", "/api/games", "/nowhere", "/%2e%2e/store.py", "/api/tables/x/undo":
        answer = client.ask(path)
        assert "default-src 'self'" in answer.headers["content-security-policy"]
        assert answer.status == 200 if path in ("/", "/api/games") else answer.refusal[0] == "4"


def test_bad_queries_are_refused(client):
    me, _, _ = client.open("tic_tac_toe", "person", "person")
    assert "wait is from 0 to 60" in me.ask("?wait=1e9").refusal
    assert "no part 'seed'" in me.ask("?parts=seed").refusal


def test_a_large_body_is_refused_with_or_without_its_length(client):
    assert "too large" in client.ask("/api/tables", b"", Content_Length="99999999999").refusal
    assert "too large" in client.ask("/api/tables", iter([b" " * 9000] * 2)).refusal
    assert "JSON is wrong" in client.ask("/api/tables", b'{"options":{"a":' + b"[" * 9000).refusal


@pytest.mark.parametrize(
    ("limits", "refusal"),
    [
        (Limits(tables=2), "429 the server is full: its limit is 2 tables"),
        (Limits(new_tables=2.01 / 60), "429 too many new tables"),
        (Limits(requests=0.201), "429 too many requests"),
    ],
)
def test_tables_and_rates_are_limited(limits, refusal):
    new = {"game": "tic_tac_toe", "seats": ["person"] * 2}
    with in_thread(Server(["docs/examples/tic_tac_toe.py"], limits=limits)) as client:
        answers = [client.ask("/api/tables", new) for _ in range(3)]
    assert answers[1].status == 200 and answers[2].refusal.startswith(refusal)


def test_a_limit_must_be_a_positive_number():
    with pytest.raises(bc.BoardcoreError, match="the limit workers is a number above 0"):
        Limits(workers=0)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://club.example"}, 200),
        ({"Host": "club.example", "Origin": "https://club.example:8443"}, 200),
        ({"Origin": "http://192.168.1.7:81", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "https://other.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Origin": "https://club.example.other.example"}, 403),
        ({"Origin": "http://192.168.1.7:81", "Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "club.example:8000", "Origin": "http://club.example:9000"}, 403),
    ],
)
def test_an_allowed_hosts_pages_get_through_a_proxy_that_rewrites_the_host(client, headers, status):
    assert client.ask("/api/games", **headers).status == status


@pytest.mark.parametrize("form", ['W/"{}"', '"{}-gzip"', '"other", "{}"'])
def test_a_tag_holds_whatever_a_proxy_has_added_to_it(client, form):
    me, _, _ = client.open("tic_tac_toe", "person", "person")
    tag = form.format(me.ask().headers["etag"].strip('"'))
    assert me.ask(If_None_Match=tag).status == 304
    me.play("mark 0")
    assert me.ask(If_None_Match=tag).status == 200


def test_scripts_are_scripts_whatever_the_systems_table_says(client, monkeypatch):
    mimetypes.guess_type("app.js")
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("app.js")[0] == "text/plain"
    assert client.ask("/app.js").headers["content-type"].startswith("text/javascript")
