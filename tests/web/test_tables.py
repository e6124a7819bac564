import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.applications import Starlette
from starlette.authentication import UnauthenticatedUser
from starlette.routing import Mount

import boardcore as bc
from boardcore.interaction import Screen
from boardcore.web import Limits, Server
from tests.engine.toys import Speak, Toy
from tests.web.serving import in_thread


def first_move(seat):
    return seat.play(seat.look()["actions"][0])


def test_a_person_plays_a_bot_to_the_save_and_the_replay(client):
    me, bot, spectator = client.open("tic_tac_toe", "person", "greedy", names=["Ann", None])
    assert bot.token is None and len(me.token) >= 32
    assert me.look()["seats"] == [{"name": "Ann", "bot": None}, {"name": "Bot 2", "bot": "greedy"}]
    assert me.ask("/save").status == spectator.ask("/replay").status == 403
    while not (now := me.until(lambda r: r["over"] or r["actions"]))["over"]:
        me.play(now["actions"][0])
    match = bc.from_json(me.ask("/save").body, game="docs/examples/tic_tac_toe.py")
    assert list(match.result.scores) == spectator.look()["view"]["result"]["scores"]
    assert b"<svg" in spectator.ask("/replay").body


@pytest.mark.slow
def test_bots_alone_finish_a_game_with_sealed_steps(client):
    *_, spectator = client.open("isle_of_cats", "random", "random", "random")
    assert spectator.until(lambda report: report["over"])["notice"] == ""


def test_a_refused_move_changes_nothing(client):
    first, second, spectator = client.open("tic_tac_toe", "person", "person")
    before = first.ask().body
    a, b, *_ = first.look()["actions"]
    for seat, body, refusal in [
        (first, {"step": 1, "action": a}, "409 this is stale"),
        (first, {"step": 0, "action": "fly"}, "400 "),
        (first, {"step": 0, "action": [a, b]}, "400 it is not seat 0's turn"),
        (first, {"step": 0, "action": []}, "400 the request's JSON is wrong"),
        (first, {"action": a}, "400 the request's JSON is wrong: Object missing"),
        (first, b"\xff{", "400 the request's JSON is wrong"),
        (second, {"step": 0, "action": a}, "400 it is not seat 1's turn"),
        (spectator, {"step": 0, "action": a}, "401 only a seat"),
        (first._replace(token="guess"), {"step": 0, "action": a}, "403 that token"),
        (first._replace(table="nowhere"), {"step": 0, "action": a}, "404 there is no such table"),
    ]:
        assert seat.ask("/actions", body).refusal.startswith(refusal)
    assert first.ask().body == before


def test_a_move_sent_many_times_at_once_is_played_once(client):
    me, _ = client.open("wild_serengeti", "person")
    body = {"step": 0, "action": me.look()["actions"][0]}
    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(pool.map(lambda _: me.ask("/actions", body).status, range(6)))
    assert statuses == [200, *[409] * 5] and me.look()["step"] == 1


def test_a_waiting_request_ends_only_when_its_seat_sees_a_change(client):
    first, second, _ = client.open("isle_of_cats", "person", "person")
    while not first.look()["view"]["question"]["type"].startswith("pick"):
        first_move(first if first.look()["actions"] else second)
    tag = second.ask().headers["etag"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(second.ask, "?wait=30", If_None_Match=tag)
        assert first_move(first)["to_act"] == [0, 1]
        assert second.ask(If_None_Match=tag).status == 304 and not waiting.done()
        first_move(first)
        assert waiting.result().json["to_act"] == [1]
    assert second.ask("?wait=1", If_None_Match=second.ask().headers["etag"]).status == 304


def test_undo_takes_back_the_bots_reply_but_not_a_persons(client):
    me, _, _ = client.open("tic_tac_toe", "person", "random")
    start = me.ask().body
    first_move(me)
    assert me.until(lambda report: report["actions"])["can_undo"]
    assert me.ask("/undo", {"step": 1}).body == start
    first, second, _ = client.open("tic_tac_toe", "person", "person")
    first_move(first), first_move(second)
    assert not first.look()["can_undo"]
    assert first.ask("/undo", {"step": 1}).refusal == "400 somebody else has moved since"


def test_undo_retracts_a_sealed_answer_until_it_is_revealed(client):
    first, second, _ = client.open("isle_of_cats", "person", "person")
    start = first.look()
    first_move(first), first_move(first), first_move(second)
    theirs = second.look()["view"]
    assert first.ask("/undo", {"step": 2}).status == 200
    assert first.look() == start and second.look()["view"] == theirs
    me, _ = client.open("wild_serengeti", "person")
    while first_move(me)["actions"][0].startswith(("keep", "done")):
        pass
    assert "revealed" in me.ask("/undo", {"step": me.look()["step"]}).refusal


def test_a_seat_is_handed_to_a_bot_and_taken_back(client):
    first, second, _ = client.open("tic_tac_toe", "person", "person")
    assert first.ask("/seat", {"bot": "random", "name": " Ann\x1b "}).status == 200
    assert second.until(lambda report: report["actions"])["seats"][0]["bot"] == "random"
    assert "\x1b" not in second.look()["seats"][0]["name"]
    assert first.ask("/undo", {"step": 1}).refusal.startswith("409 a bot is playing")
    first.ask("/seat", {"bot": None})
    assert first_move(second)["to_act"] == [0] and first_move(first)["step"] == 2


def test_windows_are_passed_until_the_player_says_otherwise():
    match = bc.load("isle_of_cats", 1, anytime_windows="always").start(0)
    server = Server(["isle_of_cats"])
    rng = random.Random(0)

    def questions(count):
        seen = set()
        for _ in range(count):
            seen.add(me.look()["view"]["question"]["type"])
            me.play(rng.choice([a for a in me.look()["actions"] if a != "done"] or ["done"]))
        return seen

    with in_thread(server) as client:
        me, _ = client.seats(*client.call(server.open_table(match, ["person"])))
        assert me.ask("/seat", {"passes_windows": True}).json["has_windows"]
        assert "play-anytime-or-pass" not in questions(15)
        me.ask("/seat", {"passes_windows": False})
        assert "play-anytime-or-pass" in questions(15)


def test_hints_are_legal_and_ranked(client):
    me, other, _ = client.open("tic_tac_toe", "person", "person")
    moves = me.ask("/hints").json["moves"]
    assert len(moves) == 3 and {m["actions"][0] for m in moves} <= set(me.look()["actions"])
    assert moves[0]["value"] >= moves[1]["value"] and other.ask("/hints").status == 409


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
@pytest.mark.slow
def test_traffic_is_the_same_across_twins(name):
    """Twins differ in every secret of the others, their sealed actions included."""
    match, rng, server, cases = bc.load(name, 3).start(4), random.Random(4), Server(), []
    while not match.over:
        if rng.random() < 0.025:
            viewer = rng.choice([0, 1, 2, None])
            cases.append((viewer, match.clone(), *(match.resample(viewer, n) for n in (1, 2))))
        seat = rng.choice(match.to_act)
        match.play(seat, rng.choice(match.actions(seat)))
    assert len(cases) >= 4 and all(a.state != b.state != c.state for _, a, b, c in cases)

    def traffic(viewer, match):
        seats = client.seats(*client.call(server.open_table(match, ["person"] * 3)))
        seat = seats[3 if viewer is None else viewer]
        paths = [("", None), ("/save", None), ("/replay", None), ("/undo", {"step": 10**6})]
        paths += [("/menu", None), ("/menu?chosen=choice+0", None), ("/menu?chosen=tick+0", None)]
        return [seat.ask(path, body) for path, body in paths]

    with in_thread(server) as client:
        for viewer, *twins in cases:
            real, one, other = (traffic(viewer, twin) for twin in twins)
            assert one == other and one[1:] == real[1:]
            assert real[0].json["screen"]["picture"] and real[0].json["screen"]["log"]
            assert len({Screen.of(twin, viewer).to_json() for twin in twins}) == 1
            # A sample that is stored has no history: nothing to undo, and a line for each action.
            reports = [each[0].json | {"can_undo": None} for each in (one, real)]
            for report in reports:
                report["screen"] |= {"log": [], "log_pictures": {}, "icons": ""}
            assert reports[0] == reports[1]


class Stuck:
    def choose(self, turn):
        while True:
            pass


class Telltale:
    def choose(self, turn):
        raise KeyError("the ace of spades")


class Fragile(Toy):
    def flow(self):
        return [bc.EachPlayer(Speak), lambda t: {}[f"card {t.state.deck[-1]}"]]


@pytest.mark.slow
def test_a_stuck_bot_holds_up_no_other_table_and_then_moves_at_random():
    names = [f"{__file__}:Stuck", "random"]
    server = Server(["docs/examples/tic_tac_toe.py"], bots=names, limits=Limits(bot_seconds=3))
    with in_thread(server) as client:
        assert client.ask("/api/games").json["bots"] == ["test_tables.py:Stuck", "random"]
        _, waiting, _ = client.open("tic_tac_toe", "test_tables.py:Stuck", "person")
        *_, other = client.open("tic_tac_toe", "random", "random")
        assert other.until(lambda report: report["over"])
        assert "was late" in waiting.until(lambda report: report["actions"])["notice"]


def test_faults_of_rules_and_bots_are_logged_and_not_sent(caplog):
    server = Server([Fragile], bots=[f"{__file__}:Telltale"])
    with in_thread(server) as client:
        _, me, _ = client.open("toy", "test_tables.py:Telltale", "person")
        assert "spades" not in me.until(lambda report: report["actions"])["notice"]
        answer = me.ask("/actions", {"step": 0, "action": "pass"})
        assert answer.status == 500 and "card" not in answer.refusal and me.look()["step"] == 0
    assert "the ace of spades" in caplog.text and "KeyError: 'card " in caplog.text


@pytest.mark.parametrize(
    ("user", "status"),
    [("ann", 200), (None, 401), ("", 401), (" ", 401), (False, 401), (UnauthenticatedUser(), 500)],
)
def test_only_a_name_signs_a_visitor_in(user, status):
    with in_thread(Server([], identify=lambda request: user)) as client:
        assert client.ask("/api/games").status == status


def test_it_mounts_in_another_app_with_that_apps_users():
    async def identify(request):
        await asyncio.sleep(0)
        return request.cookies.get("user")

    tables = Server(["docs/examples/tic_tac_toe.py"], identify=identify, hosts=["club.example"])
    app = Starlette(routes=[Mount("/games", tables)], lifespan=tables.lifespan)
    with in_thread(app, "/games") as client:
        new = {"game": "tic_tac_toe", "seats": ["person"] * 2, "users": ["ann", "bob"]}
        assert client.ask("/api/tables", new).refusal == "401 sign in first"
        nobody = client.ask("/api/tables", new | {"users": ["ann", ""]}, Cookie="user=ann")
        assert nobody.refusal == "400 a user is a name or None, not ''"
        made = client.ask("/api/tables", new, Cookie="user=ann", Host="club.example").json
        assert made["tokens"] == [None, None]
        table = client.seats(made["id"], [])[0]
        seats = [table.ask(Cookie=f"user={user}").json["seat"] for user in ("ann", "bob", "cy")]
        assert seats == [0, 1, None] and client.ask("/").status == 200
        client.call(tables.delete_table(made["id"]))
        assert table.ask(Cookie="user=ann").status == 404
