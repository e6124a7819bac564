from pathlib import Path

import pytest

import boardcore as bc
from boardcore.scaffold import write_project

FAIR = Path(__file__).with_name("fair.py")

# Every test that takes `game` runs on each of these.
GAMES = {
    "isle": lambda folder: bc.load("isle_of_cats", players=2),
    "isle-solo": lambda folder: bc.load("isle_of_cats", players=1, difficulty="hard"),
    "isle-family": lambda folder: bc.load("isle_of_cats", players=4, mode="family"),
    "serengeti": lambda folder: bc.load("wild_serengeti", players=3, specialists=True),
    "serengeti-solo": lambda folder: bc.load("wild_serengeti", players=1),
    "scaffolded": lambda folder: bc.load(*write_project("garden", folder).glob("*/game.py")),
    "fair": lambda folder: bc.load(FAIR, players=3),
    "harbour": lambda folder: bc.load(FAIR.with_name("harbour.py"), players=3),
}


@pytest.fixture(scope="session", params=GAMES)
def game(request, tmp_path_factory):
    return GAMES[request.param](tmp_path_factory.mktemp("game"))


@pytest.fixture
def fair_path():
    return FAIR
