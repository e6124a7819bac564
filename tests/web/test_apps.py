"""What an app that mounts the server can learn and decide, and `boardcore tables`."""

import asyncio
import gzip
import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import jsonschema
import openapi_spec_validator
import pytest
from starlette.exceptions import HTTPException

import boardcore as bc
from boardcore.cli import main
from boardcore.web import Server
from tests.web.conftest import TIC_TAC_TOE
from tests.web.serving import in_thread

ANN, BOB, CY = ({"Cookie": f"user={name}"} for name in ("ann", "bob", "cy"))
NEW = {"game": "tic_tac_toe", "seats": ["person"] * 2}


def identify(request):
    return request.cookies.get("user")


def win(first, second):
    for seat, cell in zip([first, second] * 3, [0, 3, 1, 4, 2], strict=False):
        seat.play(f"mark {cell}")


def sql(store, statement, *values):
    with closing(sqlite3.connect(store)) as db, db:
        return db.execute(statement, values).fetchall()


def test_callbacks_come_in_order_once_stored_and_hold_up_no_move(tmp_path, caplog):
    told, go_on = [], threading.Event()

    def on_move(table, seat, action):
        go_on.wait(60)
        told.append(f"{seat} {action}")

    def on_turn(table, seat):
        told.append(f"turn of {table.names[seat]}")
        raise KeyError("no mail server")

    async def on_end(table):
        match = await server.read_match(table.id)
        told.append((table.scores, table.winners, table.over, len(match.history)))

    server = Server([TIC_TAC_TOE], on_move=on_move, on_turn=on_turn, on_end=on_end)
    with in_thread(server) as client:
        first, second, _ = client.open("tic_tac_toe", "person", "person", names=["A", "B"])
        win(first, second)
        first.ask("/seat", {"name": "C"})
        assert told == ["turn of A"]
        go_on.set()
    assert told[:5] == ["turn of A", "0 mark 0", "turn of B", "1 mark 3", "turn of A"]
    assert told[9:] == ["0 mark 2", ((1, 0), (0,), True, 5)]
    assert "KeyError: 'no mail server'" in caplog.text


def test_a_user_finds_their_tables_and_their_seat_on_any_device():
    server = Server([TIC_TAC_TOE], bots=["random"], identify=identify)
    with in_thread(server) as client:
        made = client.ask("/api/tables", NEW, **ANN).json
        first, second, nobody = client.seats(made["id"], made["tokens"])
        assert client.ask("/api/games", **ANN).json["user"] == "ann"
        assert client.ask("/api/tables", **BOB).json == {"user": "bob", "tables": []}
        with first.followed(ANN), second.followed(BOB), nobody.followed(CY):
            pass
        (own,) = client.ask("/api/tables", **ANN).json["tables"]
        assert (own["id"], own["names"], own["your_turn"]) == (made["id"], ["ann", "bob"], True)
        with nobody.followed(BOB) as elsewhere, nobody.socket() as stranger:
            assert elsewhere.greeting["answer"]["seats"] == [1]
            assert stranger.take() == {"status": 401, "error": "sign in first"}
        (table,) = client.call(server.list_tables("bob"))
        assert (table.users, table.to_act, table.over) == (("ann", "bob"), (0,), False)
        assert nobody.ask("/leave", {}, **BOB).status == 200
        assert client.call(server.list_tables("bob")) == client.call(server.list_tables("cy")) == []


def test_the_hook_says_who_may_open_sit_ask_for_hints_and_watch():
    forbidden, asked = {("cy", "open"), ("cy", "watch"), ("bob", "sit"), ("ann", "hint")}, []

    async def allow(user, deed, table):
        asked.append((deed, table.id, table.game, table.seats))
        return (user, deed) not in forbidden

    with in_thread(Server([TIC_TAC_TOE], identify=identify, allow=allow)) as client:
        assert client.ask("/api/tables", NEW, **CY).refusal == "403 you may not open this table"
        assert asked == [("open", "", "tic_tac_toe", ("person", "person"))]
        made = client.ask("/api/tables", NEW, **ANN).json
        first, second, nobody = client.seats(made["id"], made["tokens"])
        assert first.ask(**ANN).status == nobody.ask(**BOB).status == 200
        assert first.ask("/hints", **ANN).refusal == "403 hints are not allowed at this table"
        for seat, who, tokens in (second, BOB, [second.token]), (nobody, CY, []):
            with seat.socket(**who) as follower:
                assert follower.ask("follow", tokens=tokens)["status"] == 403
            assert seat.ask(**who).status == 403 and follower.report is None
        with first.followed(ANN) as follower:
            forbidden.add(("ann", "sit"))
            assert follower.play("mark 0")["status"] == 403


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE saves SET save = x'00'",
        "UPDATE tables SET setup = x'ff', progress = 7, changed = 'then'",
        "UPDATE tables SET setup = replace(setup, 'tic_tac_toe', 'withdrawn')",
        "DELETE FROM branches",
    ],
)
def test_a_damaged_table_is_listed_and_deleted(tmp_path, damage):
    store = tmp_path / "store"
    with in_thread(Server([TIC_TAC_TOE], store=store)) as client:
        me, _, _ = client.open("tic_tac_toe", "person", "person")
    sql(store, damage)
    server = Server([TIC_TAC_TOE], store=store)
    with in_thread(server) as client:
        assert me._replace(client=client).ask().status >= 500
        assert [table.id for table in client.call(server.list_tables())] == [me.table]
        client.call(server.delete_table(me.table))
        with pytest.raises(bc.BoardcoreError, match="no such table"):
            client.call(server.delete_table(me.table))
    assert sql(store, "SELECT id FROM tables UNION SELECT id FROM saves") == []


def test_the_command_lists_backs_up_and_deletes_while_the_server_runs(tmp_path, capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["tables", "--store", str(store), *map(str, arguments)])
        out, err = capsys.readouterr()
        return out if ended.value.code == 0 else err

    store, copy = tmp_path / "store", tmp_path / "copy"
    assert "No such file" in command() and not store.exists()
    with in_thread(Server([TIC_TAC_TOE], store=store)) as client:
        old, moved, followed, kept = (
            client.open("tic_tac_toe", "person", "person") for _ in "1234"
        )
        win(*old[:2])
        sql(store, "UPDATE tables SET changed = 1e9 WHERE id = ?", old[0].table)
        assert command().splitlines()[-1].split()[:4] == [
            old[0].table,
            "tic_tac_toe",
            "over",
            "2001-09-09",
        ]
        assert "nothing was deleted" in command("--delete", kept[0].table, "--delete", "guess")
        with followed[0].followed() as follower:
            doomed = ["--delete", moved[0].table, "--delete", followed[0].table]
            assert "Deleted 3 of 4" in command("--backup", copy, "--delete-idle", 30, *doomed)
            assert moved[0].ask("/actions", {"step": 0, "action": "mark 0"}).status == 404
            assert follower.take()["status"] == 404
        assert kept[0].play("mark 0") and "there already" in command("--backup", copy)
    assert [table["id"] for table in json.loads(command("--json"))["tables"]] == [kept[0].table]
    assert sql(store, "SELECT DISTINCT id FROM moves") == [(kept[0].table,)]
    assert copy.stat().st_mode & 0o077 == 0
    with in_thread(Server([TIC_TAC_TOE], store=copy)) as client:
        assert old[0]._replace(client=client).look()["over"]


def test_the_command_lists_a_store_of_1_1_0_and_leaves_it_as_it_is(tmp_path, capsys):
    folder, store = Path(__file__).with_name("unfolded-1.1.0"), tmp_path / "store"
    store.write_bytes(gzip.decompress((folder / "store.sqlite.gz").read_bytes()))
    with pytest.raises(SystemExit):
        main(["tables", "--store", str(store), "--json"])
    listed = json.loads(capsys.readouterr().out)["tables"]
    told = json.loads((folder / "tables.json").read_text())
    assert {table["id"] for table in listed} == {table["id"] for table in told.values()}
    assert sql(store, "PRAGMA user_version") == [(1,)]


def test_health_needs_no_user_and_tells_of_a_store_that_fails():
    server = Server([TIC_TAC_TOE], identify=identify)
    with in_thread(server) as client:
        assert client.ask("/api/health").status == client.ask("/api/openapi.json").status == 200
        db = server._tables.services.store._db
        db.execute("PRAGMA query_only = ON")
        assert client.ask("/api/tables", NEW, **ANN).status == 503
        assert "cannot be written" in client.ask("/api/health").refusal
        db.execute("PRAGMA query_only = OFF")
        client.wait_for(lambda: client.ask("/api/health").json == {"status": "ok"})


def test_the_openapi_document_is_valid_and_the_answers_keep_to_it(client):
    document = client.ask("/api/openapi.json").json
    openapi_spec_validator.validate(document)

    def check(schema, value):
        jsonschema.Draft202012Validator(schema | {"components": document["components"]}).validate(
            value
        )

    me, _, _ = client.open("isle_of_cats", "person", "person", clock=600)
    for path in (
        "/api/games",
        "/api/health",
        "/api/tables",
        "/api/tables/{id}",
        "/api/tables/{id}/menu",
    ):
        described = document["paths"][path]["get"]["responses"]["200"]["content"][
            "application/json"
        ]
        check(described["schema"], client.ask(path.format(id=me.table), token=me.token).json)
    with me.followed() as follower:
        check({"$ref": "#/components/schemas/SocketReply"}, follower.greeting)
    with pytest.raises(jsonschema.ValidationError):
        check({"$ref": "#/components/schemas/SocketRequest"}, {"type": "undo"})
    page = (Path(__file__).parents[2] / "docs/server.md").read_text()
    assert [path for path in document["paths"] if f"/{path.rpartition('/')[2]}" not in page] == [
        "/api/tables/{id}"
    ]


def test_a_rematch_that_was_deleted_needs_permission_again():
    banned = set()
    server = Server([TIC_TAC_TOE], allow=lambda user, deed, table: deed not in banned)
    with in_thread(server) as client:
        first, second, _ = client.open("tic_tac_toe", "person", "person")
        win(first, second)
        rematch = first.ask("/rematch", {}).json["id"]
        banned.add("open")
        assert second.ask("/rematch", {}).json["id"] == rematch
        client.call(server.delete_table(rematch))
        assert second.ask("/rematch", {}).status == 403
        banned.clear()
        assert second.ask("/rematch", {}).json["id"] != rematch


def test_slow_callbacks_do_not_keep_a_stored_table_from_opening(tmp_path):
    go_on = threading.Event()
    with in_thread(Server([TIC_TAC_TOE], store=tmp_path / "store")) as client:
        stored, _, _ = client.open("tic_tac_toe", "person", "person")
    server = Server([TIC_TAC_TOE], store=tmp_path / "store", on_turn=lambda *_: go_on.wait(600))
    with in_thread(server) as client:
        try:
            for _ in range(33):  # One more than the loop's own pool can have.
                client.call(server.open_table(bc.load(TIC_TAC_TOE).start(0), ["person"] * 2))
            assert stored._replace(client=client).look()["step"] == 0
        finally:
            go_on.set()


def test_an_apps_slips_are_named():
    server, game = Server([TIC_TAC_TOE]), bc.load(TIC_TAC_TOE)
    slips = {
        "a user is a name, not dict": lambda: server.list_tables({"name": "ann"}),
        "id is text, not tuple": lambda: server.read_match(("id", [])),
        "id is text, not int": lambda: server.delete_table(5),
        "for a match, such as": lambda: server.open_table(game, ["person"] * 2),
        "or a bot's name, not None": lambda: server.open_table(game.start(), ["person", None]),
        'for a person is "person"': lambda: server.open_table(game.start(), ["human"] * 2),
    }

    async def make_them():
        async with server.lifespan():
            for words, slip in slips.items():
                with pytest.raises(bc.BoardcoreError, match=words):
                    await slip()
            assert await server.list_tables() == []

    asyncio.run(make_them())
    with pytest.raises(bc.BoardcoreError, match="limits is a Limits, not dict"):
        Server(limits={"tables": 5})


def test_a_hooks_own_refusal_reaches_the_client():
    def banned(request):
        raise HTTPException(403, "this account is closed")

    with in_thread(Server([TIC_TAC_TOE], identify=banned)) as client:
        refusal = client.ask("/api/games")
        with client.seats("any", [None])[0].socket() as follower:
            assert follower.take() == {"status": 403, "error": "this account is closed"}
    assert (refusal.status, refusal.json) == (403, {"error": "this account is closed"})
