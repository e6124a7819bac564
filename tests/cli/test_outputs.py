"""A command replaces its own earlier output, and no other file."""

import gzip
from pathlib import Path

import pytest

import boardcore as bc
from boardcore import arena
from tests.cli.test_commands import TIC_TAC_TOE

BALANCE = "balance", TIC_TAC_TOE, "-b", "random", "-n", 2, "-w", 1
RELEASED = Path(__file__).parent / "outputs-1.1.0"
OTHERS = {
    "match.json": bc.load(TIC_TAC_TOE).start(0).to_json(),
    "cards.csv": b"\xef\xbb\xbfvariant,cost\r\na,1\r\n",
    "annotated.csv": b"\xef\xbb\xbfvariant,pool,label,description,copies,stands_out,taken,mine\r\n",
    "rules.html": b"<!DOCTYPE html><title>My game: balance report</title>",
}


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", OTHERS)
def test_another_file_is_refused_before_any_game_is_played(run, name):
    Path(name).write_bytes(OTHERS[name])
    Path(f"link-{name}").symlink_to(name)
    before = files()
    for target in name, f"link-{name}":
        error = run(*BALANCE, "--rows", "rows", "--output", target, status=2)
        assert f"cannot overwrite {target}, which is not a balance report" in error
    report = arena.balance(bc.load(TIC_TAC_TOE), "random", 2, workers=1)
    with pytest.raises(bc.BoardcoreError, match="cannot overwrite"):
        report.save(name)
    assert files() == before


@pytest.mark.parametrize(
    "name", ["tic_tac_toe-balance.html", "tic_tac_toe-balance-replays/variant-1-typical.html"]
)
def test_the_default_page_and_its_replays_spare_other_files(run, name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("my notes")
    assert "cannot overwrite" in run(*BALANCE, "--rows", "rows", status=2)
    assert files() == {Path(name): b"my notes"}


def test_earlier_outputs_and_empty_files_are_replaced(run):
    outputs = [word for end in ("html", "json", "csv") for word in ("--output", f"report.{end}")]
    Path("report.json").touch()
    run(*BALANCE, *outputs)
    first = files()
    run(*BALANCE, *outputs, "--seed", 1)
    assert files()[Path("report.json")] != first[Path("report.json")]
    replay = next(Path("report-replays").iterdir())
    assert "not a balance report" in run(*BALANCE, "--output", replay, status=2)


def test_the_outputs_of_release_1_1_are_our_own(run):
    for path in RELEASED.iterdir():
        Path(path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    before = files()
    Path("match.json").write_bytes(OTHERS["match.json"])
    for end in "html", "json", "csv":
        run(*BALANCE, "--no-replays", "--output", f"report.{end}")
    run("replay", "match.json", "--game", TIC_TAC_TOE, "--html", "replay.html")
    assert len(before) == 4
    assert all(path.read_bytes() != data for path, data in before.items())
