"""Writes saves and a store to tests/released, for later releases to open. Run it once a release.

Usage: python scripts/make_release_files.py
"""

import asyncio
import gzip
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import boardcore as bc
from boardcore.web import Server

ROOT = Path(__file__).parents[1]
Moment = Callable[[bc.Match[Any]], object]


def after(actions: int) -> Moment:
    return lambda match: len(match.history) >= actions


def sealed(match: bc.Match[Any]) -> bool:
    return len(match.history) > 60 and any(match.view(seat).answer for seat in match.to_act)


MOMENTS: dict[str, Moment] = {
    "isle_of_cats": sealed,
    "wild_serengeti": after(150),
    "deck_builder": lambda match: len(match.view(0).effects) > 1,
    "rummy": lambda match: match.state.melds,
    "five_dice": after(15),
    "hex": after(30),
    "meadows": after(15),
    "canals": after(10),
}
SOURCES: dict[str, str | Path] = {
    name: name if name in bc.games() else ROOT / f"docs/examples/{name}.py" for name in MOMENTS
}


def reach(game: bc.Game[Any], moment: Moment) -> bc.Match[Any]:
    for seed in range(1000):
        match = game.start(seed)
        while not match.over:
            if moment(match):
                return match
            match.playout(len(match.history), max_steps=1)
    raise SystemExit(f"no game of {game.name} reached its moment")


async def store(path: Path, matches: dict[str, bc.Match[Any]]) -> dict[str, Any]:
    server, tables = Server(SOURCES.values(), store=path), {}
    async with server.lifespan():
        for name, match in matches.items():
            table, tokens = await server.open_table(match, ["person"] * match.game.players)
            seat = match.to_act[0]
            actions = list(map(str, match.actions(seat)))
            tables[name] = {"id": table, "token": tokens[seat], "actions": actions}
    return tables


def main() -> None:
    folder = ROOT / "tests/released" / bc.__version__
    matches = {name: reach(bc.load(SOURCES[name], 2), moment) for name, moment in MOMENTS.items()}
    folder.mkdir()
    for name, match in matches.items():
        for kind, saved in (("match", match), ("sample", match.resample(0, 1))):
            (folder / f"{name}-{kind}.json.gz").write_bytes(gzip.compress(saved.to_json(), mtime=0))
    tables = asyncio.run(store(folder / "store.sqlite", matches))
    (folder / "tables.json").write_text(json.dumps(tables) + "\n")


if __name__ == "__main__":
    main()
