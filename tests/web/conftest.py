from pathlib import Path

import pytest

from boardcore.web import Limits, Server
from tests.web.serving import in_thread

TIC_TAC_TOE = Path(__file__).parents[2] / "docs/examples/tic_tac_toe.py"


@pytest.fixture(scope="module")
def client():
    games = ["isle_of_cats", "wild_serengeti", TIC_TAC_TOE]
    with in_thread(Server(games, hosts=["club.example"], limits=Limits(bot_seconds=60))) as client:
        yield client
