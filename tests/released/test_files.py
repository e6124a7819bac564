"""Saves and stores that a release wrote. They must open for ever, so they are never rewritten."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.web import Server
from tests.web.serving import in_thread

HERE = Path(__file__).parent
SAVES = sorted(HERE.glob("*/*.json.gz"))
STORES = sorted(HERE.glob("*/store.sqlite"))


GAMES = {"1.1.0": HERE / "games", "2.0.0": HERE.parents[1] / "docs/examples"}
"""Before an example changes so that its saves here would not open, copy its release's examples."""


def source(name, release="1.1.0"):
    return name if name in bc.games() else GAMES[release] / f"{name}.py"


def opened(path):
    data = gzip.decompress(path.read_bytes())
    saved, game = json.loads(data), source(path.name.split("-")[0], path.parent.name)
    return saved, bc.from_json(data, game=bc.load(game, saved["players"]))


def test_the_files_are_there_and_one_is_in_mid_effect():
    assert len(list(HERE.glob("1.1.0/*"))) == 8 * 2 + 2
    assert len(opened(HERE / "1.1.0/deck_builder-match.json.gz")[1].view(0).effects) > 1


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti", "deck_builder", "settlers"])
def test_some_are_in_the_middle_of_rules_that_wait(name):
    saved, _ = opened(HERE / f"2.0.0/{name}-sample.json.gz")
    assert sum(len(asked.get("rules", ())) for asked in saved["snapshot"]["questions"]) > 1


@pytest.mark.parametrize("path", SAVES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_save_opens_and_plays_on(path):
    saved, match = opened(path)
    assert list(match.to_act) == saved["outcome"]["to_act"] != []
    assert [[seat, str(action)] for seat, action in match.history] == saved["actions"]
    assert match.resample(0, 0).view(0) == match.view(0)
    assert match.playout(0) == bc.from_json(match.to_json(), game=match.game).result


@pytest.mark.parametrize("path", STORES, ids=lambda path: path.parent.name)
def test_a_store_resumes_every_table(path, tmp_path):
    tables = json.loads(path.with_name("tables.json").read_text())
    with in_thread(Server(map(source, tables), store=shutil.copy(path, tmp_path))) as client:
        for table in tables.values():
            seat = client.seats(table["id"], [table["token"]])[0]
            before = seat.look()
            assert before["actions"] == table["actions"]
            assert table.get("report", {}).items() <= before.items()
            played = seat.play(table["actions"][0])["step"] - before["step"]
            assert played == 1 or (played > 1 and before["auto"])
