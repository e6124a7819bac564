"""A save and rows that release 1.1.0 made of a table which it read otherwise than today."""

import json
import shutil
from pathlib import Path

import pytest

import boardcore as bc
from boardcore import arena
from boardcore.cli import main

SCROLLS = Path(__file__).with_name("scrolls")


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SCROLLS, tmp_path / "scrolls"))


def test_a_save_opens_as_it_was_played(folder):
    assert bc.load(folder / "game.py").worth == [101, 102, 103]
    match = bc.restore(folder / "format1-save.json", game=folder / "game.py")
    for _ in "as it was written", "saved again":
        assert (match.game.worth, match.game.options.encoding) == ([1, 2, 3], "ogham")
        match = bc.from_json(match.to_json(), game=folder / "game.py")


def test_a_save_opens_though_the_file_is_refused_today(folder):
    table = folder / "scrolls.csv"
    table.write_text(table.read_text().replace("Bonus", "bonsu"))
    with pytest.raises(bc.DataError, match="reads no column 'bonsu'"):
        bc.load(folder / "game.py")
    assert bc.restore(folder / "format1-save.json", game=folder / "game.py").game.worth == [1, 2, 3]
    table.write_text(table.read_text().replace("fire,1", "fire,4"))
    with pytest.raises(bc.SaveError, match="reads no column 'bonsu'"):
        bc.restore(folder / "format1-save.json", game=folder / "game.py")


def test_rows_replay_and_resume_as_they_were_played(folder):
    game, path = bc.load(folder / "game.py", encoding="ogham"), folder / "format1-rows.jsonl"
    with pytest.warns(UserWarning, match="an earlier edition of the table scrolls"):
        arena.simulate(game, "random", 4, seed=1, workers=1, rows=path)
    rows = list(arena.read_rows(path))
    assert [row.format for row in rows] == [1, 1, 2, 2]
    for row in rows:
        assert arena.replay(row, game).result.scores == row.scores < (10,)


@pytest.mark.parametrize("value", ["klingon", None])
def test_an_option_may_be_named_encoding(folder, value):
    game = bc.load(folder / "game.py", encoding=value, scrolls=folder / "scrolls.csv")
    assert bc.from_json(game.start().to_json(), game=type(game)).game.options.encoding == value
    assert bc.load(folder / "game.py").options.encoding == "runes"


def test_the_command_takes_such_an_option(folder):
    rows = folder / "new.jsonl"
    arguments = ["simulate", folder / "game.py", "-o", "encoding=ogham", "--games", 1]
    with pytest.raises(SystemExit, match=r"^0$"):
        main(list(map(str, [*arguments, "--workers", 1, "--rows", rows])))
    assert next(arena.read_rows(rows)).options == {"encoding": "ogham"}


def test_so_may_a_table(folder):
    source = folder / "game.py"
    text = source.read_text().replace("encoding: str", "script: str")
    source.write_text(
        text.replace('"scrolls": ', '"encoding": ').replace('rows("scrolls', 'rows("encoding')
    )
    game = bc.load(source, encoding=[{"id": name, "worth": 7} for name in "abc"])
    assert bc.from_json(game.start().to_json(), game=source).game.worth == [7, 7, 7]


def test_for_another_game_it_is_no_option_of_a_save():
    save = json.loads(bc.load("wild_serengeti").start().to_json())
    save["options"]["encoding"] = "gbk"
    with pytest.raises(bc.SaveError, match="no option 'encoding'"):
        bc.from_json(json.dumps(save))
