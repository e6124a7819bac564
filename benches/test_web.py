"""`boardcore serve` under load, on loopback. The clients share the machine with it."""

import asyncio
import json
import random
import threading
import time
from statistics import quantiles

import psutil
import pytest
from websockets.asyncio.client import connect

import boardcore as bc
from benches.settings import bundled
from boardcore.web import Server
from tests.web.kills import acknowledged_through_kills
from tests.web.serving import in_process

GAMES = ["isle_of_cats", "wild_serengeti"]
ENDLESS = """
from typing import Annotated
from msgspec import Struct
import boardcore as bc

class State(Struct):
    totals: bc.PerSeat[int]

class Add(bc.Action):
    n: Annotated[int, bc.Among(range(1, 4))]

class Adding(bc.Decision):
    actions = (Add,)
    def options(self, t, seat):
        return Add.each([1, 2, 3])
    def apply(self, t, seat, action):
        t.state.totals[seat] += action.n

class Endless(bc.Game):
    name = "endless"
    player_counts = (1,)
    def setup(self, rng):
        return State([0])
    def flow(self):
        return bc.Turns(Adding)
    def score(self, state, seat):
        return {"total": state.totals[seat]}
"""


def stored(store, matches, games=None):
    """The id and the tokens of a table for each match."""

    async def fill():
        server = Server(games, store=store)
        async with server.lifespan():
            return [await seated(server, match, n) for n, match in enumerate(matches)]

    def seated(server, match, table):
        # With the same names everywhere, tables would share more drawings than real ones do.
        names = [f"Player {table}.{seat}" for seat in range(match.game.players)]
        return server.open_table(match, ["person"] * len(names), names=names)

    return asyncio.run(fill())


def on_one_core(client):
    process = psutil.Process(client.process.pid)
    if hasattr(process, "cpu_affinity"):
        core = process.cpu_affinity()[-1:]
        for thread in process.threads():
            psutil.Process(thread.id).cpu_affinity(core)
    return process


class Page:
    """Follows a seat's screen, as an open page does, and counts the bytes that it is sent."""

    async def open(self, seat):
        address = f"ws{seat.client.url[4:]}api/tables/{seat.table}/socket"
        self.socket = await connect(address, proxy=None, max_size=None, open_timeout=None)
        self.replies, self.step, self.bytes = asyncio.Queue(), 0, 0
        self.reading = asyncio.create_task(self.read())
        await self.ask(type="follow", tokens=[seat.token])
        self.bytes = 0
        return self

    async def read(self):
        async for message in self.socket:
            self.bytes += len(message.encode()) + 4  # with the frame's header
            if not message.startswith('{"patch"'):
                self.replies.put_nowait(message)

    async def ask(self, **message):
        await self.socket.send(json.dumps({"id": 1, **message}))
        reply = await self.replies.get()
        assert reply.startswith(('{"id":1,"patch"', '{"id":1}')) and '"error":' not in reply, reply

    async def play(self, action):
        await self.ask(type="actions", body={"step": self.step, "action": str(action)})
        self.step += 1


async def play(pages, moves, seconds, pause, rng, delays):
    due = time.perf_counter() + rng.random() * pause
    end = due + seconds
    for seat, action in moves:
        await asyncio.sleep(due - time.perf_counter())
        began = time.perf_counter()
        if began > end:
            break
        await pages[seat].play(action)
        delays.append((began, time.perf_counter() - began))
        due += pause


@pytest.mark.benchmark(group="server")
@pytest.mark.parametrize(
    "pause", [4, 1, 0], ids=["a move in four seconds", "a move a second", "flat out"]
)
def test_serving(benchmark, tmp_path, pause):
    """Two-player tables of both games, played at random, with a page following each seat."""
    count, seconds = (4, 2) if benchmark.disabled else (200, 30)
    pause /= 4 if benchmark.disabled else 1
    games, delays, totals = [bundled(name, 2) for name in GAMES], [], {}
    matches = [games[seed % 2].start(seed) for seed in range(count)]
    opened = stored(tmp_path / "tables", matches)
    for seed, match in enumerate(matches):
        match.playout(seed)

    async def all_tables():
        pages = [[await Page().open(seat) for seat in seats] for seats in tables]
        before = sum(server.cpu_times()[:2])
        await asyncio.gather(
            *(
                play(pages[n], match.history, seconds, pause, random.Random(n), delays)
                for n, match in enumerate(matches)
            )
        )
        totals["cpu"], totals["bytes"] = sum(server.cpu_times()[:2]) - before, 0
        for page in (page for pair in pages for page in pair):
            await page.ask(type="ping")
            await page.socket.close()
            totals["bytes"] += page.bytes

    with in_process(tmp_path / "tables") as client:
        server, tables = on_one_core(client), [client.seats(*table)[:2] for table in opened]
        benchmark.pedantic(lambda: asyncio.run(all_tables()), rounds=1)
        assert sum(seat.look()["step"] for seats in tables for seat in seats) == len(delays)
    starts, waits = zip(*delays, strict=True)
    rate, cuts = len(delays) / (max(starts) - min(starts)), quantiles(waits, n=100)
    benchmark.extra_info["says"] = (
        f"{count} tables: {rate:.0f} moves/s, median {1000 * cuts[49]:.0f} ms, "
        f"99th percentile {1000 * cuts[98]:.0f} ms; for a move, "
        f"{1000 * totals['cpu'] / len(delays):.2f} ms of CPU and "
        f"{totals['bytes'] / len(delays) / 1000:.1f} kB"
    )


@pytest.mark.benchmark(group="server")
def test_a_long_match(benchmark, tmp_path):
    """It is opened from the store, played on through its saves, and a move is taken back."""
    length, more = (500, 80) if benchmark.disabled else (100_000, 2500)
    (rules := tmp_path / "endless.py").write_text(ENDLESS)
    long, short = bc.load(rules, 1).start(0), bc.load(rules, 1).start(0)
    long.playout(0, max_steps=length)
    opened = stored(tmp_path / "tables", [long, short], [rules])
    own, others, done = [], [], threading.Event()

    def timed(follower, times):
        began = time.perf_counter()
        assert "error" not in follower.play("add 1")
        times.append(time.perf_counter() - began)

    def play_beside(follower):
        while not done.wait(0.02):
            timed(follower, others)

    def play_on(seat):
        with seat.followed() as follower:
            for _ in range(more):
                timed(follower, own)
            assert "error" not in follower.ask("undo", body={"step": length + more})

    with in_process(tmp_path / "tables", rules) as client:
        seat, neighbour = (client.seats(*table)[0] for table in opened)
        with neighbour.followed() as follower:
            beside = threading.Thread(target=play_beside, args=[follower])
            beside.start()
            try:
                benchmark.pedantic(play_on, [seat], rounds=1)
            finally:
                done.set()
                beside.join()
        assert seat.look()["step"] == length + more - 1
    benchmark.extra_info["says"] = (
        f"{length:,} actions: its slowest move took {1000 * max(own):.0f} ms, "
        f"and the slowest at another table {1000 * max(others):.0f} ms"
    )


@pytest.mark.benchmark(group="server")
def test_stored_tables(benchmark, tmp_path):
    """The server's memory once every stored table has been looked at, each in mid-game."""
    count, store = 6 if benchmark.disabled else 2000, tmp_path / "tables"
    games = [bundled(name, 2) for name in GAMES]

    def in_mid_game(seed):
        match = games[seed % 2].start(seed)
        match.playout(seed, max_steps=100)
        return match

    opened = stored(store, map(in_mid_game, range(count)))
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
