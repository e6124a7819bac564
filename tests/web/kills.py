"""Kills a server while clients play, and checks each acknowledged move after the restart.

Meanwhile players undo, a game's file is edited, and between two runs it is upgraded.
"""

import http.client
import random
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import boardcore as bc
from tests.web.ledger import write_rules
from tests.web.serving import in_process

EVENTS = ("nothing", "upgrade", "edit", "upgrade without a version", "edit taken back")


class Player:
    """Plays solo games of a real game, and keeps the moves that were acknowledged."""

    def __init__(self, seed):
        self.rng, self.tables, self.unsure = random.Random(seed), {}, None

    def play(self, client):
        while True:
            if not self.tables or self.at(client).look()["over"]:
                seat, _ = client.open("wild_serengeti", "person")
                self.tables[seat.table, seat.token] = []
            self.move(client)

    def at(self, client):
        table, token = list(self.tables)[-1]
        return client.seats(table, [token])[0]

    def move(self, client):
        seat = self.at(client)
        self.unsure = self.rng.choice(seat.look()["actions"])
        seat.play(self.unsure)
        self.tables[seat.table, seat.token].append(self.unsure)
        self.unsure = None

    def catch_up(self, client):
        """The move that was cut short may or may not have been stored."""
        if self.tables:
            moves = list(self.tables.values())[-1]
            step = self.at(client).look()["step"]
            if self.unsure and step == len(moves) + 1:
                moves.append(self.unsure)
            assert step == len(moves)
        self.unsure = None

    def finish(self, client):
        self.catch_up(client)
        total = sum(map(len, self.tables.values()))
        while self.tables and not self.at(client).look()["over"]:
            self.move(client)
        for (table, _), moves in self.tables.items():
            match = bc.from_json(client.ask(f"/api/tables/{table}/save").body)
            assert [str(action) for _, action in match.history] == moves
        return total


class Clerk:
    """Plays and undoes in the last seat of a ledger, and keeps what the server last told it."""

    def __init__(self, seed, *seats):
        self.rng, self.seats, self.seat = random.Random(seed), seats, None
        self.picks, self.points, self.unsure = [], [], None
        self.acknowledged, self.undos = [], 0
        self.edited_factor = None
        """What an edit has allowed the server to rescore the picks by."""

    def play(self, client):
        while True:
            report = self.seat and self.seat._replace(client=client).look()
            if not report or report["over"]:
                self.seat = client.open("ledger", *self.seats)[-2]
                self.picks, self.points = [], []
            elif report["can_undo"] and self.rng.random() < 0.2:
                self.send(client, "/undo", {"step": report["step"]}, self.picks[:-1])
            elif report["actions"]:
                pick = self.rng.randint(1, 3)
                body = {"step": report["step"], "action": f"add {pick}"}
                self.send(client, "/actions", body, [*self.picks, pick])
            time.sleep(0.005)

    def send(self, client, route, body, picks):
        self.unsure = picks
        answer = self.seat._replace(client=client).ask(f"{route}?parts=view", body)
        self.unsure = None
        if route == "/undo" and answer.status == 400:  # The bot has just ended the match.
            return
        assert answer.status == 200, answer.body
        self.check(answer.json, [picks])
        if route == "/undo":
            self.undos += 1
        else:
            self.acknowledged.append((self.seat.table, body["action"]))

    def check(self, report, possible):
        picks, points = (report["view"]["state"][name][-1] for name in ("picks", "points"))
        assert picks in possible
        for pick, now, before in zip(picks, points, self.points, strict=False):
            assert now == before or now / pick == self.edited_factor
        self.picks, self.points = picks, points

    def catch_up(self, client):
        """False if the table waits for its rules."""
        if self.seat:
            answer = self.seat._replace(client=client).ask("?parts=view")
            if answer.status != 200:
                assert answer.refusal.startswith("503 this table waits for the rules")
                return False
            self.check(answer.json, [self.picks, self.unsure])
        self.unsure = self.edited_factor = None
        return True


class Trial:
    def __init__(self, store):
        self.store, self.file = store, store.with_name("ledger.py")
        self.rng, self.counts, self.rows = random.Random(0), Counter(), []
        self.player = Player(0)
        self.clerks = [Clerk(1, "person"), Clerk(2, "person"), Clerk(3, "random", "person")]
        self.rules = {"version": 1, "factor": 1}
        self.earlier = []
        """The rules that the last run served."""

    def serving(self, rules):
        return in_process(self.store, write_rules(self.file, **rules))

    @contextmanager
    def restarted(self):
        """A server at which every table stands where it stood."""
        with self.serving(self.rules) as client:
            waiting = [clerk for clerk in self.clerks if not clerk.catch_up(client)]
            if not waiting:
                yield client
                return
            stop(client)
        self.counts["waits"] += len(waiting)
        for rules in self.earlier:
            with self.serving(rules) as client:
                waiting = [clerk for clerk in waiting if not clerk.catch_up(client)]
                stop(client)
        with self.serving(self.rules) as client:
            assert not waiting and all(clerk.catch_up(client) for clerk in self.clerks)
            yield client

    def run_until_killed(self, event):
        failures, threads = [], []

        def play(player):
            try:
                with suppress(OSError, http.client.HTTPException):
                    player.play(client)
            except Exception as error:
                failures.append(error)

        with self.restarted() as client:
            self.player.catch_up(client)
            self.earlier = [self.rules]
            # A clerk who played on under rules that cut the match would have chosen that line.
            for each in [self.player, *([] if event == "edit taken back" else self.clerks)]:
                threads.append(threading.Thread(target=play, args=[each]))
                threads[-1].start()
            time.sleep(self.rng.uniform(0.1, 0.5))
            if event == "edit":
                self.change_rules(version=0)
                self.earlier.append(self.rules)
                for clerk in self.clerks:
                    clerk.edited_factor = self.rules["factor"]
                write_rules(self.file, **self.rules)
            elif event == "edit taken back":
                write_rules(self.file, **self.rules, allowed=[1, 4, 5])
                time.sleep(self.rng.uniform(0.2, 0.7))
                write_rules(self.file, **self.rules)
            time.sleep(self.rng.uniform(0, 0.6))
        for thread in threads:
            thread.join()
        for failure in failures:
            raise failure
        if event.startswith("upgrade"):
            self.change_rules(version=event == "upgrade")
        self.counts[event] += 1

    def change_rules(self, version):
        old = self.rules
        self.rules = {"version": old["version"] + version, "factor": old["factor"] + 1}

    def check_the_rows(self):
        """No stored move has changed or gone, and each acknowledged one is among them."""
        query = "SELECT id, action, * FROM moves JOIN branches USING (id, branch)"
        with closing(sqlite3.connect(f"file:{self.store}?mode=ro", uri=True)) as db:
            rows = [row[:-1] for row in db.execute(query)]  # The last column is `aside`.
        assert set(self.rows) <= set(rows)
        acknowledged = Counter(move for clerk in self.clerks for move in clerk.acknowledged)
        assert acknowledged <= Counter(row[:2] for row in rows)
        self.rows = rows


def stop(client):
    client.process.send_signal(signal.SIGINT)
    assert client.process.wait() == 0


def acknowledged_through_kills(store, kills):
    """How many moves and undos were acknowledged, and how often each event came."""
    trial = Trial(store)
    for number in range(kills):
        if number % len(EVENTS) == 0:
            events = trial.rng.sample(EVENTS, len(EVENTS))
        trial.run_until_killed(events.pop())
        trial.check_the_rows()
    with trial.restarted() as client:
        trial.counts["moves"] = trial.player.finish(client)
    trial.counts["moves"] += sum(len(clerk.acknowledged) for clerk in trial.clerks)
    trial.counts["undos"] = sum(clerk.undos for clerk in trial.clerks)
    return trial.counts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(dict(acknowledged_through_kills(Path(folder) / "tables", int(sys.argv[1]))))
