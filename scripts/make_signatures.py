"""Rewrites the signatures in tests/signatures.txt. A change to one needs an entry in CHANGELOG.md.

Usage: python scripts/make_signatures.py

A line is a game, its player count, any options, and what `boardcore bench` prints as its signature.
With the word `recorded`, it signs the games of tests/solo-games.json.gz instead. Those end on each
of Serengeti's first solo targets and one point above it, where random play never gets.
"""

import gzip
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import boardcore as bc
from boardcore.cli.commands.bench import SIGNED_GAMES, signature
from boardcore.testing import play
from boardcore.testing.walk import walk

ROOT = Path(__file__).parents[1]
FILE = ROOT / "tests/signatures.txt"


@cache
def game_of(setting: str) -> bc.Game[Any]:
    name, players, *words = setting.split()
    files = (ROOT / folder / name for folder in ("docs/examples", "tests/released/games"))
    source = next((file for file in files if file.is_file()), name)
    options: dict[str, Any] = dict(word.split("=") for word in words if word != "recorded")
    if "recorded" in words:
        options["targets"] = ROOT / "plugins/boardcore_wild_serengeti/data/targets-1.csv"
    return bc.load(source, int(players), **options)


def recorded(game: bc.Game[Any]) -> Iterator[bc.Match[Any]]:
    for each in json.loads(gzip.decompress((ROOT / "tests/solo-games.json.gz").read_bytes())):
        match = game.start(each["seed"])
        play(match, *each["actions"])
        yield match


def signature_of(setting: str) -> str:
    game = game_of(setting)
    if "recorded" in setting.split():
        return signature(recorded(game))
    return signature(walk(game, seed) for seed in range(SIGNED_GAMES))


def pinned(file: Path = FILE) -> dict[str, str]:
    """Each line's signature, by all that comes before it."""
    lines = [line.rpartition(" ") for line in file.read_text().splitlines()]
    return {setting: signed for setting, _, signed in lines}


if __name__ == "__main__":
    FILE.write_text("".join(f"{setting} {signature_of(setting)}\n" for setting in pinned()))
