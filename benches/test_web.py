"""`boardcore serve` under load, on loopback. The clients share the machine with it."""

import asyncio
import random
import time
from itertools import cycle, islice
from statistics import quantiles

import msgspec
import psutil
import pytest

from benches.settings import bundled, options_for
from boardcore.web import Server
from tests.web.kills import acknowledged_through_kills
from tests.web.serving import in_process

GAMES = ["isle_of_cats", "wild_serengeti"]


class Report(msgspec.Struct):
    step: int
    actions: list[str]
    to_act: list[int]


class Connection:
    """Keeps its socket open, as a browser does."""

    def __init__(self, seat):
        self.seat, self.streams = seat, None

    async def ask(self, path, body=b"", tag=""):
        self.streams = self.streams or await asyncio.open_connection(
            "127.0.0.1", self.seat.client.port
        )
        reader, writer = self.streams
        writer.write(
            f"{'POST' if body else 'GET'} /api/tables/{self.seat.table}{path} HTTP/1.1\r\n"
            f"Host: localhost\r\nAuthorization: Bearer {self.seat.token}\r\n"
            f"If-None-Match: {tag}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            + body
        )
        try:
            status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        except (asyncio.IncompleteReadError, ConnectionError):  # it was idle for too long
            self.streams = writer.close()
            return await self.ask(path, body, tag)
        headers = dict(line.split(": ", 1) for line in lines)
        answer = await reader.readexactly(int(headers.get("content-length", 0)))
        assert status.split()[1] in ("200", "304"), answer
        return headers["etag"], answer


async def follow(seat):
    """What an open page does."""
    connection, tag = Connection(seat), ""
    while True:
        tag, _ = await connection.ask("?parts=screen&wait=25", tag=tag)


async def play(seats, seconds, pause, rng, delays):
    followers = [asyncio.create_task(follow(seat)) for seat in seats]
    connections, mover = [Connection(seat) for seat in seats], 0
    due = time.perf_counter() + 3 * pause + rng.random() * pause
    end = due + seconds
    while due < end:
        await asyncio.sleep(due - time.perf_counter())
        _, answer = await connections[mover].ask("?parts=actions")
        report = msgspec.json.decode(answer, type=Report)
        if not report.to_act:
            break
        if mover in report.to_act:
            move = msgspec.json.encode({"step": report.step, "action": rng.choice(report.actions)})
            began = time.perf_counter()
            await connections[mover].ask("/actions?parts=screen", move)
            delays.append((began, time.perf_counter() - began))
            due = max(due + pause, time.perf_counter())
        else:
            mover = report.to_act[0]
    for follower in followers:
        assert not follower.done(), follower.exception()
        follower.cancel()


@pytest.mark.benchmark(group="server")
@pytest.mark.parametrize("pause", [1, 0], ids=["a move a second", "flat out"])
def test_serving(benchmark, tmp_path, pause):
    """Two-player tables of both games, with a page following each seat."""
    count, seconds = (4, 2) if benchmark.disabled else (200, 30)
    delays = []

    async def all_tables(tables):
        await asyncio.gather(
            *(play(each, seconds, pause, random.Random(n), delays) for n, each in enumerate(tables))
        )

    with in_process(tmp_path / "tables") as client:
        tables = [
            client.open(name, "person", "person", options=options_for(name))[:2]
            for name in islice(cycle(GAMES), count)
        ]
        benchmark.pedantic(lambda: asyncio.run(all_tables(tables)), rounds=1)
        assert sum(seat.look()["step"] for seats in tables for seat in seats) == len(delays)
    starts, waits = zip(*delays, strict=True)
    rate, cuts = len(delays) / (max(starts) - min(starts)), quantiles(waits, n=100)
    benchmark.extra_info["says"] = (
        f"{count} tables: {rate:.0f} moves/s, median {1000 * cuts[49]:.0f} ms, "
        f"99th percentile {1000 * cuts[98]:.0f} ms"
    )


@pytest.mark.benchmark(group="server")
def test_stored_tables(benchmark, tmp_path):
    """The server's memory once every stored table has been looked at, each in mid-game."""
    count, store = 6 if benchmark.disabled else 2000, tmp_path / "tables"

    async def fill():
        server, games, opened = Server(store=store), [bundled(name, 2) for name in GAMES], []
        async with server.lifespan():
            for seed in range(count):
                match = games[seed % 2].start(seed)
                match.playout(seed, max_steps=100)
                opened.append(await server.open_table(match, ["person"] * 2))
        return opened

    opened = asyncio.run(fill())
    with in_process(store) as client:
        memory = psutil.Process(client.process.pid).memory_info
        before = memory().rss
        seats = [client.seats(*table)[0] for table in opened]
        steps = benchmark.pedantic(lambda: [seat.ask().json["step"] for seat in seats], rounds=1)
        assert min(steps) > 0
        benchmark.extra_info["says"] = (
            f"{count:,} tables: {before / 1e6:.0f} MB at the start, {memory().rss / 1e6:.0f} MB "
            f"after all were opened; {store.stat().st_size / 1e6:.0f} MB on disk"
        )


@pytest.mark.benchmark(group="server")
def test_kills(benchmark, tmp_path):
    kills = 2 if benchmark.disabled else 200
    counts = benchmark.pedantic(acknowledged_through_kills, (tmp_path / "tables", kills), rounds=1)
    assert counts["moves"] > 0
    benchmark.extra_info["says"] = (
        f"{kills} kills, among edits and upgrades: all {counts['moves']:,} acknowledged moves "
        f"and {counts['undos']:,} undos were kept"
    )
