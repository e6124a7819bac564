"""Files that users have saved. Never rewrite one: add files for a new format or new rules."""

import gzip
import json
import shutil
from pathlib import Path

import msgspec
import pytest

import boardcore as bc
from boardcore import arena

HERE = Path(__file__).parent
# By file: what it was loaded with, and its games' scores.
RUNS = {
    "format1-isle_of_cats.jsonl": ({"players": 2}, [(-34, 15), (-26, -27)]),
    "format1-isle_of_cats.csv": (
        {"players": 3, "mode": "family"},
        [(-31, -29, -51), (-21, 0, -45)],
    ),
    "format1-wild_serengeti.jsonl": ({"players": 2, "specialists": True}, [(16, 6), (0, 0)]),
    "format1-wild_serengeti.csv": ({"players": 1}, [(0,), (0,)]),
}


@pytest.fixture(params=RUNS)
def path(request):
    return HERE / request.param


@pytest.fixture
def rows(path):
    return list(arena.read_rows(path))


@pytest.fixture
def game(path, rows):
    return bc.load(rows[0].game, **RUNS[path.name][0])


def test_every_file_is_listed():
    assert {path.name for end in ("csv", "jsonl") for path in HERE.glob(f"*.{end}")} == set(RUNS)


def test_old_rows_read(path, rows):
    assert [row.scores for row in rows] == RUNS[path.name][1]


def test_old_rows_replay(rows, game):
    """If this fails, an action or a rule has changed: undo that, or raise `Game.version`."""
    for row in rows:
        if row.rules == game.version:
            match = arena.replay(row)
            assert (match.result.scores, len(match.history)) == (row.scores, row.length)
        else:
            with pytest.raises(bc.DataError, match=f"other rules: version {row.rules} of"):
                arena.replay(row)


@pytest.mark.filterwarnings("ignore:.*resumes as it began")
def test_old_runs_resume(path, rows, game, tmp_path):
    copy = Path(shutil.copy(path, tmp_path))
    if rows[0].rules == game.version:
        assert arena.simulate(game, "random", 3, seed=1, workers=1, rows=copy).finished == 3
        assert [row.number for row in arena.read_rows(copy)] == [0, 1, 2]
    else:
        with pytest.raises(bc.DataError, match="other rules"):
            arena.simulate(game, "random", 3, seed=1, workers=1, rows=copy)
    assert copy.read_bytes().startswith(path.read_bytes())


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_some_file_pins_the_present_rules(name):
    pinned = {row.rules for file in RUNS if name in file for row in arena.read_rows(HERE / file)}
    assert bc.load(name).version in pinned


def test_an_old_report_keeps_every_field():
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return all(holds(*pair) for pair in zip(new, old, strict=True))
        return new == old

    data = (HERE / "format1-report.json").read_bytes()
    report = msgspec.json.decode(data, type=arena.Report)
    assert report.format == 1
    assert holds(json.loads(report.to_json()), json.loads(data))
    assert "head_start=1 against head_start=0" in report.to_html()


def with_default(monkeypatch, name, **defaults):
    """The installed game, as a release with other defaults would have it."""
    cls = type(bc.load(name))
    monkeypatch.setattr(cls, "options", msgspec.structs.replace(cls.options, **defaults))
    return cls


@pytest.mark.parametrize("name", ["format1-isle_of_cats.jsonl", "format1-isle_of_cats.csv"])
def test_an_old_run_keeps_its_default_unless_another_is_asked_for(name, tmp_path, monkeypatch):
    isle = with_default(monkeypatch, "isle_of_cats", anytime_windows="always")
    copy, loading = Path(shutil.copy(HERE / name, tmp_path)), RUNS[name][0]
    asked = isle(**loading, anytime_windows="always")
    with pytest.raises(bc.DataError, match='began with anytime_windows="phases", not'):
        arena.simulate(asked, "random", 3, seed=1, workers=1, rows=copy)
    for games in (3, 4):
        with pytest.warns(UserWarning, match='as it began, with anytime_windows="phases"'):
            arena.simulate(isle(**loading), "random", games, seed=1, workers=1, rows=copy)
    rows = list(arena.read_rows(copy))
    assert [row.format for row in rows] == [1, 1, 2, 2]
    assert {row.options["anytime_windows"] for row in rows} == {"phases"}
    assert all(arena.replay(row, isle(**loading)).over for row in rows)
    assert copy.read_bytes().startswith((HERE / name).read_bytes())


def test_an_old_run_needs_the_options_that_it_was_given(tmp_path):
    copy = shutil.copy(HERE / "format1-wild_serengeti.jsonl", tmp_path)
    with pytest.raises(bc.DataError, match="began with specialists=true, not specialists=false"):
        arena.simulate(bc.load("wild_serengeti", 2), "random", 3, seed=1, workers=1, rows=copy)


def test_a_report_resumes_from_an_old_folder(tmp_path, monkeypatch):
    old = HERE / "format1-isle_of_cats.jsonl"
    rows, seen = list(arena.read_rows(old)), []
    copy = Path(shutil.copy(old, tmp_path / f"isle_of_cats-{rows[0].run}.jsonl"))
    game = with_default(monkeypatch, "isle_of_cats", anytime_windows="always")(2)
    with pytest.warns(UserWarning, match="as it began"):
        arena.balance(game, "random", 3, seed=1, workers=1, rows=tmp_path, on_row=seen.append)
    assert seen[:2] == rows
    assert list(tmp_path.iterdir()) == [copy]
    assert list(arena.read_rows(copy)) == seen


PLAYED = json.loads(gzip.decompress((HERE / "format1-actions.json.gz").read_bytes()))
"""Rows that release 1.1.0 wrote, each with the actions that it read them as."""


def played(name):
    return [
        (msgspec.convert(each["row"], arena.GameRow), each)
        for each in PLAYED
        if each["row"]["game"] == name
    ]


def game_for(row):
    if row.game in bc.games():
        return None
    stem = {"harbour_town": "deck_builder"}.get(row.game, row.game)
    folder = HERE if row.game == "caravan" else HERE.parent / "released/games"
    return bc.load(folder / f"{stem}.py", len(row.bots))


@pytest.mark.parametrize("alone", [True, False], ids=["each row alone", "as a run"])
@pytest.mark.parametrize("name", sorted({each["row"]["game"] for each in PLAYED}))
def test_old_ids_are_read_as_the_actions_that_were_played(name, alone):
    game = game_for(played(name)[0][0])
    for row, then in played(name):
        run = f"{row.run} {row.number}" if alone else row.run
        match = arena.replay(msgspec.structs.replace(row, run=run), game)
        assert [str(action) for _, action in match.history] == then["actions"]
        if "state" in then:
            assert msgspec.to_builtins(match.state) == then["state"]
            assert bc.from_json(match.to_json(), game=game).state == match.state


def test_the_caravan_is_numbered_otherwise_today():
    game = game_for(played("caravan")[0][0])
    for row, then in played("caravan"):
        today = [game.action_id(game.parse_action(text)) for text in then["actions"]]
        assert today != list(map(int, row.moves.split()))


def test_learners_get_todays_ids_from_old_rows():
    row, then = played("caravan")[0]
    game = game_for(row)
    found = arena.decisions([row], game).actions
    assert [str(game.action_from_id(number)) for number in found] == then["actions"]


@pytest.mark.parametrize(
    "damage",
    [
        {"breakdown": ({"coins": 999}, {"coins": 0})},
        {"moves": "0 " * 30},
        {"moves": "99999"},
        {"seed": 1},
    ],
)
def test_a_row_that_no_numbering_fits_is_refused(damage):
    row, _ = played("caravan")[0]
    with pytest.raises(bc.DataError, match="other rules or components: no numbering"):
        arena.replay(msgspec.structs.replace(row, **damage), game_for(row))
