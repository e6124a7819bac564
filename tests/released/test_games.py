"""The gallery of release 1.1, as its manual taught it. These files are never edited."""

from pathlib import Path

import pytest

import boardcore as bc
from boardcore import render

FILES = sorted((Path(__file__).parent / "games").glob("*.py"))
GAMES = [path for path in FILES if "(bc.Game" in path.read_text("utf-8")]


def test_they_are_all_there():
    assert len(GAMES) == 14


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_it_loads_plays_and_is_drawn(path):
    game = bc.load(path)
    match = game.start(0)
    result = match.playout(0)
    assert match.history and result.winners
    assert bc.from_json(match.to_json(), game=game).result == result
    middle = match.rewound(len(match.history) // 2)
    assert render.svg(game, middle.view(0)).startswith("<svg")
