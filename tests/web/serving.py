"""A real server on loopback, in a thread or in a process, and a client for it."""

import asyncio
import http.client
import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from typing import NamedTuple

import uvicorn
from websockets.sync.client import connect

from boardcore.web.running import configured, listen


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def refusal(self):
        return f"{self.status} {self.json['error']}"


class Client:
    def __init__(self, port, prefix=""):
        self.port, self.prefix = port, prefix
        self.url = f"http://127.0.0.1:{port}{prefix}/"

    def ask(self, path, body=None, token=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        data = json.dumps(body) if isinstance(body, dict) else body
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request("GET" if body is None else "POST", self.prefix + path, data, headers)
            answer = connection.getresponse()
            found = {name.lower(): value for name, value in answer.getheaders() if name != "date"}
            return Answer(answer.status, found, answer.read())
        finally:
            connection.close()

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def open(self, game, *seats, **more):
        answer = self.ask("/api/tables", {"game": game, "seats": seats, **more})
        assert answer.status == 200, answer.body
        return self.seats(answer.json["id"], answer.json["tokens"])

    def seats(self, table, tokens):
        """A client for each seat, and then one for a spectator."""
        return [Seat(self, table, token) for token in (*tokens, None)]


class Seat(NamedTuple):
    client: Client
    table: str
    token: str | None

    def ask(self, path="", body=None, **headers):
        return self.client.ask(f"/api/tables/{self.table}{path}", body, self.token, **headers)

    def look(self):
        answer = self.ask("?parts=actions,view")
        assert answer.status == 200, answer.body
        return answer.json

    def play(self, action):
        answer = self.ask("/actions?parts=actions", {"step": self.look()["step"], "action": action})
        assert answer.status == 200, answer.body
        return answer.json

    def until(self, wanted):
        """Follow the table as a page does, up to a report that passes the test."""
        answer, deadline = self.ask("?parts=actions"), time.monotonic() + 60
        while answer.status == 304 or not wanted(answer.json):
            assert time.monotonic() < deadline
            answer = self.ask("?parts=actions&wait=5", If_None_Match=answer.headers["etag"])
        return answer.json

    @contextmanager
    def socket(self, **headers):
        address = f"ws{self.client.url[4:]}api/tables/{self.table}/socket"
        with connect(address, additional_headers=headers, proxy=None, max_size=None) as socket:
            yield Follower(socket)

    @contextmanager
    def followed(self, headers=None, **fields):
        """A socket that follows this seat."""
        with self.socket(**headers or {}) as follower:
            tokens = [self.token] if self.token else []
            follower.greeting = follower.ask("follow", **{"tokens": tokens} | fields)
            assert "error" not in follower.greeting, follower.greeting
            yield follower


def patched(old, patch):
    """As the manual describes it."""
    if isinstance(patch, dict):
        changed = {k: patched(old.get(k), p) for k, p in patch.items() if p != ["drop"]}
        return {k: value for k, value in old.items() if patch.get(k) != ["drop"]} | changed
    if patch[0] == "set":
        return patch[1]
    joined = old[:0]
    for piece in patch[1:]:
        if isinstance(piece, list):
            joined += old[piece[0] : piece[1]]
        else:
            joined += (
                piece["add"] if "add" in piece else [patched(old[piece["at"]], piece["patch"])]
            )
    return joined


class Follower:
    """The client's end of a socket. It keeps the report, and all that it was sent."""

    def __init__(self, socket):
        self.socket, self.report, self.received, self.count = socket, None, [], 0

    def take(self):
        self.received.append(self.socket.recv(60))
        message = json.loads(self.received[-1])
        if "patch" in message:
            self.report = patched(self.report, message["patch"])
        return message

    def ask(self, kind, **fields):
        """The reply, or the error that ends the connection."""
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "type": kind, **fields}))
        while (message := self.take()).get("id") != self.count and "error" not in message:
            pass
        return message

    def play(self, action, **more):
        return self.ask("actions", body={"step": self.report["step"], "action": action, **more})

    def until(self, wanted):
        while not wanted(self.report):
            self.take()
        return self.report


@contextmanager
def in_thread(app, prefix="", *, as_served=False):
    """Under a plain uvicorn, or under the one of `boardcore serve`."""
    with listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        server = configured(app) if as_served else server
        loop, client = asyncio.new_event_loop(), Client(listener.getsockname()[1], prefix)
        client.call = lambda work: asyncio.run_coroutine_threadsafe(work, loop).result()
        thread = threading.Thread(target=loop.run_until_complete, args=[server.serve([listener])])
        thread.start()
        try:
            yield client
        finally:
            server.should_exit = True
            thread.join()
            loop.close()


@contextmanager
def in_process(store, *arguments, port=0, **how):
    """`boardcore serve`. Leaving the block kills it outright."""
    command = [sys.executable, "-m", "boardcore", "serve", "--no-browser", "--store", store]
    command += ["--port", str(port), *arguments]
    with subprocess.Popen(list(map(os.fspath, command)), stdout=subprocess.PIPE, **how) as process:
        try:
            client = Client(int(re.search(rb":(\d+)/", process.stdout.readline())[1]))
            client.process = process
            yield client
        finally:
            process.kill()
