import csv
import sys
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.arena import read_rows
from boardcore.arena.rowfiles.formats import csv_line

BOTS = "bazaar.py:Brittle,random"


@pytest.fixture(params=["rows.jsonl", "rows.csv"])
def path(request, script):
    return Path(request.param)


def test_rows_read_back_whole(game, run, path):
    summary, rows = run(game, BOTS, 30, rows=path)
    assert summary.failed
    assert list(read_rows(path)) == rows


@pytest.mark.slow
def test_a_file_cut_anywhere_resumes_to_the_same_bytes(game, run, path):
    expected = run(game, BOTS, 3, rows=path)
    whole = path.read_bytes()
    for cut in [*range(0, len(whole), 7), len(whole) - 2, len(whole) - 1]:
        path.write_bytes(whole[:cut] + b"\0" * (cut % 2 * 9))
        assert run(game, BOTS, 3, rows=path) == expected
        assert path.read_bytes() == whole


def test_finished_games_are_kept_and_gaps_are_filled(game, run, path):
    _, first = run(game, "bazaar.py:Whimsical", 20, rows=path)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:-15] + lines[-5:] + lines[-10:-5]))
    _, second = run(game, "bazaar.py:Whimsical", 25, rows=path)
    assert second[:5] + second[10:20] == first[:5] + first[10:]
    assert list(read_rows(path)) == second


def test_asking_for_fewer_games_loses_none(game, run, path):
    run(game, BOTS, 10, rows=path)
    before = path.read_bytes()
    assert run(game, BOTS, 4, rows=path) == run(game, BOTS, 4)
    assert path.read_bytes() == before


@pytest.mark.parametrize("change", ["seed", "bots", "players", "option", "table", "source"])
def test_another_runs_file_is_refused_untouched(script, game, run, path, change):
    run(game, "random", 4, rows=path)
    before = path.read_bytes()[:-9]
    path.write_bytes(before)
    if change == "source":
        script.write_text(script.read_text().replace('"trader"] = 1', '"trader"] = 2'))
    options = {
        "players": {"players": 3},
        "option": {"rounds": 3},
        "table": {"wares": [{"name": f"ware-{n}", "worth": 1} for n in range(12)]},
    }.get(change, {})
    bots = "bazaar.py:Keen" if change == "bots" else "random"
    with pytest.raises(bc.DataError, match="not from this run"):
        run(bc.load(script, **options), bots, 8, seed=int(change == "seed"), rows=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        b"my notes",
        b"a,b\n1,2\n",
        b'{"a": 1}\n',
        b"\xff\xfe\n\n",
        b"format\n",
        b"format,run\n,\n",
        b"format,size",
    ],
)
def test_a_strangers_file_is_refused_untouched(game, run, path, text):
    path.write_bytes(text)
    with pytest.raises(bc.DataError, match=path.name):
        run(game, "random", 2, rows=path)
    assert path.read_bytes() == text


def test_damage_in_the_middle_names_its_line(game, run, path):
    run(game, "random", 4, rows=path)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:2], lines[2][:40] + b"\n", *lines[3:]]))
    with pytest.raises(bc.DataError, match="line 3"):
        run(game, "random", 4, rows=path)


@pytest.mark.skipif(sys.platform == "win32", reason="no lock is taken there")
def test_two_runs_cannot_share_a_file(game, run, path):
    def intrude(row):
        run(game, "random", 2, rows=path)

    with pytest.raises(bc.BoardcoreError, match="another run"):
        bc.arena.simulate(game, "random", 2, workers=1, rows=path, on_row=intrude)


def test_csv_has_plain_columns_by_seat(game, run):
    _, rows = run(game, "random", 5, rows="rows.csv")
    table = csv.DictReader(Path("rows.csv").read_text().splitlines())
    for row, cells in zip(rows, table, strict=True):
        assert int(cells["seed"]) == row.seed
        assert int(cells["seat1_score_wares"]) == row.breakdown[1]["wares"]
        assert int(cells["seat0_won"]) == (0 in row.winners)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "1-2", "007", "'"])
def test_text_stays_text_and_numbers_stay_numbers(text):
    assert next(csv.reader([csv_line([text, -3, "cat"]).decode()])) == [f"'{text}", "-3", "cat"]
