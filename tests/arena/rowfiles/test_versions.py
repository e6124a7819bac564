"""Rows that meet another release of boardcore, of their game or of an expansion."""

import json
from pathlib import Path

import msgspec
import pytest

import boardcore as bc
from boardcore.arena import balance, read_rows, replay


@pytest.fixture(params=["rows.jsonl", "rows.csv"])
def path(request, script):
    return Path(request.param)


@pytest.fixture
def release(game):
    """The game as an installed plugin would be, whose text is no part of a run."""

    def release(expansion=1, chosen=(), **changes):
        cls = type("Bazaar", (type(game),), {"__module__": __name__, **changes})
        extra = bc.Expansion("extra", "bazaar", version=expansion)
        return cls(2, expansions=[extra], **dict(chosen))

    return release


def test_rows_and_reports_carry_their_versions(release, run, path):
    game = release(version=3, expansion=2)
    run(game, "random", 1, rows=path)
    (row,) = read_rows(path)
    assert (row.format, row.rules, row.expansions) == (2, 3, {"extra": 2})
    report = json.loads(balance(game, "random", 1, workers=1).to_json())
    (variant,) = report["variants"]
    assert (report["format"], variant["rules"], variant["expansions"]) == (1, 3, {"extra": 2})


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"version": 2}, "other rules: version 1 of bazaar, and this is version 2"),
        ({"expansion": 2}, "other rules: version 1 of expansion extra, and this is version 2"),
    ],
)
def test_other_rules_are_named_and_their_rows_still_read(release, run, path, change, said):
    _, rows = run(release(), "random", 2, rows=path)
    before, later = path.read_bytes(), release(**change)
    with pytest.raises(bc.DataError, match=said):
        replay(rows[0], later)
    with pytest.raises(bc.DataError, match=said):
        run(later, "random", 4, rows=path)
    assert path.read_bytes() == before
    assert list(read_rows(path)) == rows
    assert run(later, "random", 1)[1][0].run != rows[0].run


def test_other_rules_are_named_before_their_options_are_tried(run):
    _, (row,) = run(bc.load("isle_of_cats", 2), "random", 1)
    with pytest.raises(bc.DataError, match="other rules: version 99 of isle_of_cats"):
        replay(msgspec.structs.replace(row, rules=99, options={"unheard_of": 1}))


def test_replay_names_the_wrong_game(game, run):
    _, (row,) = run(game, "random", 1)
    with pytest.raises(bc.DataError, match="is of 'bazaar', not of isle_of_cats"):
        replay(row, bc.load("isle_of_cats", 2))


@pytest.mark.parametrize("end", ["\n", ""])
def test_a_newer_format_is_named_whatever_else_it_holds(game, run, path, end):
    text = ("shape,format\nnew,3" if path.suffix == ".csv" else '{"format":3,"run":[]}') + end
    path.write_text(text)
    said = "format 3, from a newer boardcore; this one reads up to format 2"
    with pytest.raises(bc.DataError, match=said):
        list(read_rows(path))
    with pytest.raises(bc.DataError, match=said):
        run(game, "random", 2, rows=path)
    assert path.read_text() == text


def test_a_new_option_does_not_stop_a_run(release, run, path):
    class More(bc.Options):
        tax: tuple[int, ...] = (0, 0)
        rounds: int = 2
        head_start: int = 0

    chosen = {"head_start": 1, "rounds": 3}
    _, first = run(release(chosen=chosen), "bazaar.py:Whimsical", 2, rows=path)
    later = release(chosen=chosen, options=More())
    _, second = run(later, "bazaar.py:Whimsical", 4, rows=path)
    assert second[:2] == first
    assert replay(first[0], later).result.scores == first[0].scores
    with pytest.raises(bc.DataError, match="not from this run"):
        taxed = release(chosen={**chosen, "tax": (1, 1)}, options=More())
        run(taxed, "bazaar.py:Whimsical", 6, rows=path)


def test_a_run_keeps_the_default_that_it_began_with(game, release, run, path):
    expected = run(release(), "random", 6)
    run(release(), "random", 2, rows=path)
    later = release(options=type(game.options)(rounds=3))
    for games in (4, 6):
        with pytest.warns(UserWarning, match="resumes as it began, with rounds=2"):
            found = run(later, "random", games, rows=path)
    assert found == expected
    assert replay(found[1][0], later).result.scores == found[1][0].scores


@pytest.mark.parametrize(("before", "after"), [({}, {"rounds": 3}), ({"rounds": 3}, {})])
def test_an_option_that_the_user_chose_is_never_replaced(release, run, path, before, after):
    run(release(chosen=before), "random", 2, rows=path)
    said = f"began with rounds={before.get('rounds', 2)}, not rounds={after.get('rounds', 2)}"
    with pytest.raises(bc.DataError, match=said):
        run(release(chosen=after), "random", 4, rows=path)


def test_a_run_keeps_the_edition_that_it_began_with(game, release, run, path):
    old = game.tables["wares"]
    cheaper = [{**row, "worth": 1} for row in old.path]

    def later(*superseded):
        table = bc.ComponentTable(
            cheaper, old.columns, optional=old.optional, key=old.key, superseded=superseded
        )
        return release(tables={"wares": table})

    expected = run(release(), "random", 4)
    run(release(), "random", 2, rows=path)
    with pytest.raises(bc.DataError, match="began with other rows in the table wares"):
        run(later(), "random", 4, rows=path)
    with pytest.raises(bc.DataError, match="the table wares differs"):
        replay(expected[1][0], later())
    with pytest.warns(UserWarning, match="an earlier edition of the table wares"):
        assert run(later(old.path), "random", 4, rows=path) == expected
    assert replay(expected[1][0], later(old.path)).result.scores == expected[1][0].scores


def test_a_reports_variants_all_keep_the_defaults_of_the_first(game, release):
    def report(start, **changes):
        variants = {"even": release(**changes), "ahead": release(chosen=start, **changes)}
        return balance(variants, "random", 4, workers=1, rows="kept")

    report({"head_start": 1})
    with pytest.warns(UserWarning, match="with rounds=2"):
        later = report({"head_start": 2}, options=type(game.options)(rounds=3))
    assert [variant.options["rounds"] for variant in later.variants] == [2, 2]
    assert len(list(Path("kept").iterdir())) == 3


def test_a_report_never_takes_an_old_default_for_an_option_that_it_compares(game, release):
    balance(release(), "random", 4, workers=1, rows="kept")
    options = type(game.options)(rounds=3)
    variants = {"3": release(options=options), "2": release(chosen={"rounds": 2}, options=options)}
    report = balance(variants, "random", 4, workers=1, rows="kept")
    assert [variant.options["rounds"] for variant in report.variants] == [3, 2]
    assert len(list(Path("kept").iterdir())) == 2
