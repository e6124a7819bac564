"""`boardcore bench`."""

import random
import time
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Annotated, Any

import typer

import boardcore as bc
from boardcore.cli.common import (
    AsJson,
    Expansions,
    GameName,
    Players,
    Settings,
    load_game,
    print_json,
)
from boardcore.support.messages import printable

SIGNED_GAMES = 20
_SMALLEST_SHARE = 0.005


def command(
    game: GameName,
    players: Players = None,
    seconds: Annotated[float, typer.Option(min=0, max=3600, help="Time for each measure.")] = 1,
    settings: Settings = None,
    expansions: Expansions = None,
    as_json: AsJson = False,
) -> None:
    """Time random games, clone and resample for a game, and show where its time goes."""
    from boardcore.cli.profiling import profile
    from boardcore.testing.walk import walk

    loaded = load_game(game, players, settings, expansions)
    # These use the project's generator, so the signature is the same on every Python.
    signed = [walk(loaded, seed) for seed in range(SIGNED_GAMES)]
    middle = signed[0].rewound(len(signed[0].history) // 2)
    games_a_second, decisions_a_second = _time_games(loaded, seconds)
    figures: dict[str, Any] = {
        "game": loaded.name,
        "players": loaded.players,
        "games_per_second": round(games_a_second, 1),
        "decisions_per_second": round(decisions_a_second),
        "clone_us": _microseconds(middle.clone, seconds),
        "resample_us": _microseconds(lambda: middle.resample(0, 1), seconds),
        "signature": signature(signed),
        "profile": profile(load_game(game, players, settings, expansions), seconds),
    }
    if as_json:
        print_json(figures)
        return
    print(f"{loaded.name}, {loaded.players} players")
    print(f"random games  {games_a_second:,.0f} a second ({decisions_a_second:,.0f} decisions)")
    print(f"clone         {figures['clone_us']} µs, in mid-game")
    print(f"resample      {figures['resample_us']} µs, in mid-game")
    print(f"signature     {figures['signature']} (changes only if the games do)")
    print(f"\n{'share':>6}  {'µs each':>8}  {'a game':>7}  where")
    for row in figures["profile"]:
        if row["share"] >= _SMALLEST_SHARE:
            numbers = f"{row['share']:6.1%}  {row['us']:8.1f}  {row['per_game']:7.1f}"
            print(f"{numbers}  {printable(row['name'])}: {row['part']}")


def signature(matches: Iterable[bc.Match[Any]]) -> str:
    """A digest of the moves and results, which shows that faster code plays the same games."""
    record = [([(seat, str(action)) for seat, action in m.history], m.result) for m in matches]
    return sha256(repr(record).encode()).hexdigest()[:12]


def _time_games(game: bc.Game[Any], seconds: float) -> tuple[float, float]:
    rng = random.Random(0)
    games = decisions = 0
    start = time.perf_counter()
    while not games or time.perf_counter() - start < seconds:
        match = game.start(games)
        while not match.over:
            seat = match.to_act[0]
            match.play(seat, rng.choice(match.actions(seat)))
            decisions += 1
        games += 1
    elapsed = time.perf_counter() - start
    return games / elapsed, decisions / elapsed


def _microseconds(work: Callable[[], object], seconds: float) -> float:
    calls = 0
    start = time.perf_counter()
    while not calls or time.perf_counter() - start < seconds:
        for _ in range(100):
            work()
        calls += 100
    return round((time.perf_counter() - start) / calls * 1e6, 2)
