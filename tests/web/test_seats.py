"""Answering for a seat, leaving, a rematch and the clock, each across a restart."""

import random
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.web import Server, tables
from tests.web.conftest import TIC_TAC_TOE
from tests.web.serving import in_thread


@pytest.fixture
def serving(tmp_path):
    @contextmanager
    def serve(*seats, bots=()):
        """With no bot served, one who is late moves at random, and no worker starts."""
        server = Server([TIC_TAC_TOE, "isle_of_cats"], bots=bots, store=tmp_path / "store")
        with in_thread(server) as client:
            client.server = server
            yield client, *(seat._replace(client=client) for seat in seats)

    return serve


@pytest.mark.slow
def test_auto_spares_a_seat_its_empty_questions_until_a_hand_is_raised(serving):
    def play_on(me, count):
        asked = []
        for _ in range(count):
            report = me.look()
            asked.append(report["view"]["question"]["type"])
            if report["stopped"]:
                break
            choices = [action for action in report["actions"] if action != "done"] or ["done"]
            me.play("pass" if "pass" in report["actions"] else rng.choice(choices))
        return asked

    rng, window = random.Random(0), "play-anytime-or-pass"
    match = bc.load("isle_of_cats", 1, anytime_windows="always").start(0)
    with serving() as (client,):
        me, _ = client.seats(*client.call(client.server.open_table(match, ["person"])))
        assert window in play_on(me, 15)
        assert me.ask("/seat", {"auto": True}).json["can_raise_hand"]
    with serving(me) as (_, me):
        assert me.look()["auto"] and window not in play_on(me, 15)
        me.ask("/seat", {"hand": True})
        play_on(me, 15)
    with serving(me) as (_, me):
        assert me.look()["stopped"]
        kept = {"step": me.look()["step"], "action": "pass", "keep_hand": True}
        assert me.ask("/actions", kept).json["hand"]
        play_on(me, 15)
        assert not me.play("pass")["hand"]


def test_a_bot_takes_the_seat_of_one_who_leaves_for_good(serving):
    with serving(bots=["random"]) as (client,):
        first, second, _ = client.open("tic_tac_toe", "person", "person")
        with first.followed() as follower:
            assert first.ask("/leave", {}).json["seat"] is None
            assert (
                follower.until(lambda report: report["seat"] is None)["screen"].get("menu") is None
            )
        seats = second.until(lambda report: report["actions"])["seats"]
        assert seats[0] == {"name": "Player 1", "bot": "random", "left": True}
    with serving(first, second) as (_, first, second):
        assert first.look()["seat"] is None and first.ask("/seat", {"bot": None}).status == 401
        assert second.ask("/leave", {}).refusal == "409 this server has no bot to take your seat"


def test_all_who_ask_for_a_rematch_come_to_one_table_with_their_own_tokens(serving):
    with serving() as (client,):
        first, second, spectator = client.open("tic_tac_toe", "person", "person", names=["A", "B"])
        assert first.ask("/rematch", {}).status == 409
        for seat, cell in zip([first, second] * 3, [0, 3, 1, 4, 2], strict=False):
            seat.play(f"mark {cell}")
        assert spectator.ask("/rematch", {}).status == 401
        with second.followed() as follower:
            table = first.ask("/rematch", {}).json["id"]
            assert follower.until(lambda report: report["rematch"])["rematch"] == table
    with serving(second) as (client, second):
        assert second.ask("/rematch", {}).json == {"id": table}
        report = second._replace(table=table).look()
        assert (report["seat"], report["over"], report["rematch"]) == (1, False, None)
        assert [seat["name"] for seat in report["seats"]] == ["A", "B"]
        assert len(client.call(client.server.list_tables())) == 2


def test_a_clock_starts_again_with_each_question_and_not_with_a_setting(client):
    first, _, _ = client.open("tic_tac_toe", "person", "person", clock=600)
    due = first.look()["due"]
    assert 0 < due - time.time() <= 600 and first.ask("/seat", {"name": "A"}).json["due"] == due
    assert first.play("mark 0")["due"] > due
    assert client.open("tic_tac_toe", "person", "person")[0].look()["due"] is None


def test_an_undo_gives_back_only_the_time_that_was_left(client):
    first, _, _ = client.open("tic_tac_toe", "person", "person", clock=600)
    for spent in 0.1, 0.2:
        time.sleep(0.1)
        step = first.play("mark 0")["step"]
        began = time.time()
        due = first.ask("/undo", {"step": step}).json["due"]
        assert due - began > 500 and due - time.time() <= 600 - spent


def test_taking_back_a_sealed_answer_leaves_the_clock_alone(client):
    first, _, _ = client.open("isle_of_cats", "person", "person", clock=600)
    report = first.look()
    due = report["due"]
    while 0 in report["to_act"]:
        first.play(report["actions"][0])
        report = first.look()
    report = first.ask("/undo", {"step": report["step"]}).json
    assert (report["to_act"], report["due"]) == ([0, 1], due)


@pytest.mark.slow
def test_a_bot_answers_one_question_when_the_clock_runs_out(serving):
    with serving(bots=["random"]) as (client,):
        me, _ = client.open("isle_of_cats", "person", clock=2)
        with me.followed(parts=[]) as follower:
            due = follower.report["due"]
            report = follower.until(lambda report: report["step"])
        assert time.time() >= due and report["due"] > due + 2
        assert report["step"] < 5 and report["seats"][0]["bot"] is None


@pytest.mark.slow
def test_a_clock_runs_on_after_a_restart_though_nobody_looks(serving, monkeypatch):
    with serving() as (client,):
        client.open("tic_tac_toe", "person", "person", clock=1)
    time.sleep(1)
    monkeypatch.setattr(tables, "MOST_IN_MEMORY", 0)
    restarted = time.time()
    with serving() as (client,):
        client.ask("/api/health")
        client.wait_for(lambda: client.call(client.server.list_tables())[0].to_act == (1,))
        # The time for which the server was away is held against nobody.
        assert client.call(client.server.list_tables())[0].changed.timestamp() >= restarted + 1


@pytest.mark.slow
def test_lending_a_seat_to_a_bot_gains_no_time_and_a_left_seat_goes_to_the_stand_in(serving):
    sleeper = f"{Path(__file__).with_name('test_isolation.py')}:Sleeper"
    with serving(bots=["random", sleeper]) as (client,):
        first, second, _ = client.open("tic_tac_toe", "person", "person", clock=600)
        due = first.look()["due"]
        assert first.ask("/seat", {"bot": "test_isolation.py:Sleeper"}).status == 200
        assert first.ask("/seat", {"bot": None}).json["due"] == due
        second.ask("/seat", {"bot": "test_isolation.py:Sleeper"})
        assert second.ask("/leave", {}).json["seats"][1]["bot"] == "random"
