"""Writes saves and a store to tests/released, for later releases to open. Run it once a release.

Usage: python scripts/make_release_files.py [saves] [store]
"""

import gzip
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import boardcore as bc
from boardcore.engine.inspection import table_of
from boardcore.engine.saves.snapshot import questions_of
from boardcore.web import Server

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT))
from tests.web.serving import in_thread  # noqa: E402

BUNDLED = ["isle_of_cats", "wild_serengeti"]
DAY = 24 * 3600
Moment = Callable[[bc.Match[Any]], object]


def after(actions: int) -> Moment:
    return lambda match: len(match.history) >= actions


def sealed(match: bc.Match[Any]) -> bool:
    return len(match.history) > 60 and any(match.view(seat).answer for seat in match.to_act)


def waiting(match: bc.Match[Any]) -> bool:
    """Whether a rule waits for another, which waits for a player."""
    questions = questions_of(table_of(match))
    return len(match.history) > 20 and any(len(asked.rules) > 1 for asked in questions)


def asking(start: str) -> Moment:
    return lambda match: str(match.actions(match.to_act[0])[0]).startswith(start)


MOMENTS: dict[str, Moment] = {
    "isle_of_cats-sealed": sealed,
    "isle_of_cats": waiting,
    "wild_serengeti": waiting,
    "deck_builder": lambda match: len(match.view(0).effects) > 1,
    "settlers": asking("accept"),
    "bluff": after(10),
    "hearts": after(30),
    "fireworks": after(8),
    "salvo": after(30),
    "meadows": after(15),
}


def source(label: str) -> str | Path:
    name = label.partition("-")[0]
    return name if name in bc.games() else ROOT / f"docs/examples/{name}.py"


def reach(game: bc.Game[Any], moment: Moment) -> bc.Match[Any]:
    for seed in range(1000):
        match = game.start(seed)
        while not match.over:
            if moment(match):
                return match
            match.playout(len(match.history), max_steps=1)
    raise SystemExit(f"no game of {game.name} reached its moment")


def write_saves(folder: Path) -> None:
    for name, moment in MOMENTS.items():
        players = 2 if source(name) in BUNDLED else None
        match = reach(bc.load(source(name), players), moment)
        for kind, saved in (("match", match), ("sample", match.resample(0, 1))):
            with (folder / f"{name}-{kind}.json.gz").open("xb") as file:
                file.write(gzip.compress(saved.to_json(), mtime=0))


def write_store(folder: Path) -> None:
    """A table of each bundled game, and a rematch with an undo, a clock, a user and a leaver."""
    path, tables = folder / "store.sqlite", {}
    path.touch(exist_ok=False)
    games = [*BUNDLED, str(ROOT / "tests/released/games/tic_tac_toe.py")]
    server = Server(games, store=path, identify=lambda request: "ann")
    with in_thread(server) as client:
        for name in BUNDLED:
            match = reach(bc.load(name, 2), MOMENTS[name])
            seats = client.seats(*client.call(server.open_table(match, ["person"] * 2, clock=DAY)))
            tables[name] = seats[match.to_act[0]]
            tables[name].ask("/seat", {"name": "Ann", "auto": True, "hand": True})
        first, second, _ = client.open("tic_tac_toe", "person", "person", clock=DAY)
        for seat, cell in zip([first, second] * 3, [0, 3, 1, 4, 2], strict=False):
            seat.play(f"mark {cell}")
        rematch = first.ask("/rematch", {}).json["id"]
        first, second = first._replace(table=rematch), second._replace(table=rematch)
        first.play("mark 0")
        first.ask("/undo", {"step": 1})
        second.ask("/leave", {})
        first.play("mark 4")
        first.until(lambda report: report["actions"])
        tables["tic_tac_toe"] = first
        told = {name: seat_facts(seat) for name, seat in tables.items()}
    (folder / "tables.json").write_text(json.dumps(told) + "\n")
    path.with_name("store.sqlite-lock").unlink()


def seat_facts(seat: Any) -> dict[str, Any]:
    report = seat.look()
    kept = {field: report[field] for field in ("step", "seats", "auto", "hand", "clock")}
    return {"id": seat.table, "token": seat.token, "actions": report["actions"], "report": kept}


def main() -> None:
    folder = ROOT / "tests/released" / bc.__version__.partition(".dev")[0]
    folder.mkdir(exist_ok=True)
    writers = {"saves": write_saves, "store": write_store}
    for name in sys.argv[1:] or writers:
        writers[name](folder)


if __name__ == "__main__":
    main()
