import json
import random
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

import boardcore as bc
from boardcore.interaction import Screen
from boardcore.web import Limits, Server
from boardcore.web.api import report
from tests.web.conftest import TIC_TAC_TOE
from tests.web.serving import in_thread

WHOLE = ["actions", "view", "screen"]


def ended(follower):
    """The error with which the server ends the connection."""
    while "error" not in (message := follower.take()):
        pass
    with pytest.raises(ConnectionClosed):
        follower.take()
    return f"{message['status']} {message['error']}"


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_each_follower_holds_what_the_route_gives_and_the_screen_as_it_is_now(name):
    match, server = bc.load(name, 2).start(2), Server([name])
    with in_thread(server) as client, ExitStack() as stack:
        opened = client.call(server.open_table(match, ["person"] * 2, names=["A", "B"]))
        seats = client.seats(*opened)
        followers = [stack.enter_context(seat.followed(parts=WHOLE)) for seat in seats]
        assert followers[0].greeting["answer"] == {"seats": [0], "of_tokens": [0]}
        for _ in range(10):
            mover = match.to_act[0]
            action = match.actions(mover)[0]
            match.play(mover, action)
            assert "patch" in followers[mover].play(str(action))
            for follower, seat, viewer in zip(followers, seats, (0, 1, None), strict=True):
                follower.ask("ping")
                screen = Screen.of(match, viewer, names=["A", "B"])
                assert follower.report["screen"] == json.loads(screen.to_json())
                assert follower.report == seat.ask().json


def test_a_change_is_pushed_and_drawn_once_for_all_who_see_it_alike(client, monkeypatch):
    drawn, screen = [], report.screen
    monkeypatch.setattr(report, "screen", lambda *given: drawn.append(given[2]) or screen(*given))
    me, _, spectator = client.open("tic_tac_toe", "person", "person")
    with spectator.followed() as one, spectator.followed() as other:
        me.play("mark 4")
        assert one.take() == other.take() and one.report["to_act"] == [1]
    assert drawn == [None, None]


def test_a_refused_request_leaves_the_socket_open(client):
    me, _, spectator = client.open("tic_tac_toe", "person", "person")
    with me.followed() as mine, spectator.followed() as watching:
        assert mine.play("fly")["status"] == 400
        assert mine.ask("undo", body={"step": 5})["status"] == 409
        assert mine.ask("actions", seat=1, body={"step": 0, "action": "mark 0"})["status"] == 401
        assert mine.ask("follow", tokens=[me.token], seat=1)["status"] == 401
        assert watching.play("mark 0")["status"] == watching.ask("menu")["status"] == 401
        assert mine.ask("menu")["answer"] == me.ask("/menu").json
        assert "error" not in mine.play("mark 0") and mine.report["seat"] == 0


def test_one_socket_serves_the_seats_of_a_shared_screen(client):
    first, second, _ = client.open("tic_tac_toe", "person", "person")
    tokens = [second.token, first.token]
    with first.followed(tokens=tokens) as shared:
        assert shared.greeting["answer"]["of_tokens"] == [1, 0] and shared.report["seat"] == 0
        shared.play("mark 0")
        shared.ask("follow", tokens=tokens, seat=1)
        assert shared.report == second.ask("?parts=screen").json
        shared.ask("undo", seat=0, body={"step": 1})
        assert shared.report["to_act"] == [0]


def test_each_viewer_has_their_own_language(client):
    me, _, _ = client.open("tic_tac_toe", "person", "person")
    with me.followed(lang="zh-TW") as chinese, me.followed() as english:
        assert chinese.report == me.ask("?parts=screen&lang=zh-Hant").json
        assert chinese.report["screen"]["lang"] == "zh-Hant"
        assert english.report["screen"]["lang"] == "en"
        assert english.ask("follow", lang="../x")["status"] == 400


def test_a_mistyped_request_is_refused_by_its_id_and_the_connection_stays(client):
    with client.open("tic_tac_toe", "person", "person")[0].followed() as follower:
        for kind, body in ("actions", {"step": "0", "action": "mark 0"}), ("move", {}):
            reply = follower.ask(kind, body=body)
            assert (reply["id"], reply["status"]) == (follower.count, 400)
        assert "error" not in follower.play("mark 0")
        follower.socket.send("{")
        assert ended(follower).startswith("400 the request's JSON is wrong")


@pytest.mark.parametrize(
    ("message", "refusal"),
    [
        ('{"type": "follow", "tokens": ["guess"]}', "403 that token is for no seat"),
        ('{"type": "ping"}', "400 the first message must be"),
        ('{"type": "follow", "parts": ["seed"]}', "400 the request's JSON is wrong"),
        (" " * 20_000, "413 the request's body is too large"),
        (b"\xff", "400 the request's JSON is wrong"),
    ],
    ids=["token", "order", "part", "size", "bytes"],
)
def test_a_bad_message_ends_the_connection(client, message, refusal):
    with client.open("tic_tac_toe", "person", "person")[0].socket() as follower:
        follower.socket.send(message)
        assert ended(follower).startswith(refusal)


@pytest.mark.parametrize("headers", [{"Origin": "http://other.example"}, {"Origin": "null"}])
def test_another_sites_page_gets_no_socket(client, headers):
    me, _, _ = client.open("tic_tac_toe", "person", "person")
    with pytest.raises(InvalidStatus, match="403"), me.socket(**headers):
        pass
    with pytest.raises(InvalidStatus, match="403"), me._replace(table="a/b").socket():
        pass


def test_rates_watchers_and_silence_are_limited():
    limits = Limits(requests=0.8, watchers=1, client_seconds=0.2)
    server = Server([TIC_TAC_TOE], limits=limits)
    with in_thread(server) as client:
        me, other, spectator = client.open("tic_tac_toe", "person", "person")
        with other.socket() as silent:
            assert ended(silent).startswith("408")
        with me.followed() as mine, spectator.followed(), me.socket() as second:
            assert "too many are watching" in second.ask("follow", tokens=[me.token])["error"]
            replies = (mine.ask("ping") for _ in range(50))
            assert next(each for each in replies if "error" in each)["status"] == 429
        me, _, _ = client.open("tic_tac_toe", "person", "person")
        with me.followed() as mine:
            client.call(server.delete_table(me.table))
            assert ended(mine) == "404 there is no such table"


def test_a_rivals_sealed_actions_and_settings_send_nothing(client):
    first, second, _ = client.open("isle_of_cats", "person", "person", clock=600)
    while not first.look()["view"]["question"]["type"].startswith("pick"):
        mover = first if first.look()["actions"] else second
        mover.play(mover.look()["actions"][0])
    with second.followed(parts=WHOLE) as rival:
        assert first.play(first.look()["actions"][0])["to_act"] == [0, 1]
        assert first.ask("/seat", {"auto": True, "hand": True}).json["hand"]
        assert first.ask("/undo", {"step": first.look()["step"]}).status == 200
        rival.ask("ping")
        assert rival.received[1:] == ['{"id":2}']


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_traffic_is_the_same_across_twins(name):
    """Byte for byte, though the others follow too, and fill every cache with their secrets."""
    match, rng, server = bc.load(name, 2).start(4), random.Random(4), Server()

    def traffic(twin, viewer, action):
        seats = client.seats(*client.call(server.open_table(twin, ["person"] * 2)))
        with seats[1 - viewer].followed(), seats[viewer].followed(parts=WHOLE) as follower:
            follower.ask("menu", chosen=["choice 0"])
            follower.play(str(action))
            follower.ask("follow", tokens=[seats[viewer].token], lang="zh-Hant")
            return follower.received

    def after(twin, viewer, action):
        twin = twin.clone()
        twin.play(viewer, action)
        return twin.view(viewer), twin.events(viewer)

    compared = 0
    with in_thread(server) as client:
        while compared < 2:
            match.playout(rng.randrange(99), max_steps=15)
            viewer = match.to_act[0]
            action = rng.choice(match.actions(viewer))
            one, other = (match.resample(viewer, n) for n in (1, 2))
            if after(one, viewer, action) == after(other, viewer, action):  # It reveals nothing.
                assert one.state != other.state
                assert traffic(one, viewer, action) == traffic(other, viewer, action)
                compared += 1


def test_boardcore_serve_compresses_nothing_on_the_socket():
    with in_thread(Server([TIC_TAC_TOE]), as_served=True) as client:
        me, _, _ = client.open("tic_tac_toe", "person", "person")
        with me.followed() as follower:
            assert (
                "permessage-deflate" in follower.socket.request.headers["Sec-WebSocket-Extensions"]
            )
            assert "Sec-WebSocket-Extensions" not in follower.socket.response.headers
