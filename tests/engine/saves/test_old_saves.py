"""Saves from each released format. They must open for ever, so they are never rewritten."""

import gzip
import json
import runpy
from pathlib import Path

import msgspec
import pytest

import boardcore as bc
from boardcore.engine.plugins import registry
from boardcore.engine.saves import snapshot
from tests.engine.toys import play_out

ROOT = Path(__file__).parents[3]
SAVES = sorted((ROOT / "tests/saves").glob("*.json.gz"))
EXPANSION = ROOT / "docs/examples/extra_lessons/boardcore_extra_lessons/__init__.py"


@pytest.fixture(scope="module", autouse=True)
def with_the_expansion():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_registries", [])
        bc.register(runpy.run_path(str(EXPANSION))["EXPANSION"])
        yield


def test_every_setting_and_moment_is_there():
    assert len([path for path in SAVES if path.name.startswith("format1-rules1-")]) == 7 * 4


@pytest.mark.parametrize("path", SAVES, ids=lambda path: path.name.partition(".")[0])
def test_it_opens_replays_and_plays_on(path):
    data = gzip.decompress(path.read_bytes())
    saved, match = json.loads(data), bc.from_json(data)
    assert list(match.to_act) == saved["outcome"]["to_act"]
    if saved["rules"] == match.game.version:
        assert [[seat, str(action)] for seat, action in match.history] == saved["actions"]
        # The snapshot must open too, for the day that the rules are corrected.
        table = snapshot.load(match.game, match.game.rearrange(saved["snapshot"]))
        assert msgspec.json.encode(table.state) == msgspec.json.encode(match.state)
    if match.over:
        assert list(match.result.scores) == saved["outcome"]["scores"]
    assert bc.from_json(play_out(match).to_json()).result == match.result
