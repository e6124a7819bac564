"""Whatever a client sends, it gets an answer or a short reason, and the table plays on."""

import json
from urllib.parse import quote

import pytest
from hypothesis import strategies as st

from boardcore.web import Limits, Server
from tests.fuzzing import edited, fuzz, garbled
from tests.web.serving import in_thread

NEW = {
    "game": "isle_of_cats",
    "seats": ["person", "person"],
    "options": {"mode": "standard", "anytime_windows": "always"},
    "names": ["Ann", None],
    "expansions": [],
}


@pytest.fixture(scope="module")
def client():
    with in_thread(Server(["isle_of_cats"], limits=Limits(new_tables=1e6, requests=1e6))) as client:
        yield client


def damaged(draw, body):
    if draw(st.booleans()):
        return json.dumps(draw(edited(body))).encode()
    return draw(garbled(json.dumps(body).encode()))


def accepted(answer):
    if answer.status != 200:
        assert 400 <= answer.status < 500 and answer.status != 429, answer.body
        assert 0 < len(answer.json["error"]) < 2000
    return answer.status == 200


def test_new_tables(client):
    def check(draw, _):
        answer = client.ask("/api/tables", damaged(draw, NEW))
        if accepted(answer):
            assert client.seats(answer.json["id"], [])[0].ask().status == 200
        return answer.status == 200

    assert fuzz(5, check)


def test_moves_and_seats(client):
    def check(draw, _):
        me, _, watcher = client.open("isle_of_cats", "person", "person")
        before = me.look()
        step, action = before["step"], before["actions"][0].ljust(40)  # one length for any deal
        bodies = {
            "/actions": {"step": step, "action": draw(st.sampled_from([action, [action]]))},
            "/undo": {"step": step},
            "/seat": {"name": "Ann", "bot": None, "passes_windows": False},
        }
        route = draw(st.sampled_from(["/actions", *bodies]))
        if not accepted(me.ask(route, damaged(draw, bodies[route]))):
            assert me.look() == before
            return False
        return me.ask().status == watcher.ask().status == 200

    assert fuzz(5, check)


@pytest.mark.parametrize("query", ["?parts=actions,view,screen&wait=0", "/menu?chosen=done"])
def test_queries(client, query):
    me = client.open("isle_of_cats", "person", "person")[0]

    def check(draw, _):
        route, _, fields = query.partition("?")
        return accepted(me.ask(f"{route}?{quote(draw(garbled(fields.encode())), '=&,')}"))

    assert fuzz(4, check)


def test_the_socket(client):
    def check(draw, _):
        me, _, _ = client.open("isle_of_cats", "person", "person")
        before = me.look()
        step, action = before["step"], before["actions"][0].ljust(40)
        messages = [
            {"type": "follow", "tokens": [], "seat": None, "lang": "zh-Hant", "parts": ["view"]},
            {"type": "actions", "seat": 0, "body": {"step": step, "action": [action]}},
            {"type": "undo", "body": {"step": step}},
            {"type": "seat", "seat": 0, "body": {"name": "Ann", "auto": True, "hand": False}},
            {"type": "menu", "chosen": ["tick 0"]},
        ]
        with me.followed(parts=[]) as follower:
            follower.socket.send(damaged(draw, {"id": 7, **draw(st.sampled_from(messages))}))
            reply = follower.take()
        if "error" in reply:
            assert 400 <= reply["status"] < 500 and 0 < len(reply["error"]) < 2000
            assert me.look() == before
        return "error" not in reply

    assert fuzz(4, check)
