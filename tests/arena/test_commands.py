import json
import socket
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.arena import Cluster
from boardcore.cli import main

pytestmark = pytest.mark.slow


@pytest.fixture
def command(script, capfd):
    def command(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code or 0, *capfd.readouterr()

    return command


@pytest.mark.parametrize("workers", [1, 2])
def test_stdout_holds_only_the_json(command, workers, own_workers):
    code, out, err = command(
        "simulate bazaar.py --players 2 --games 5 --bots bazaar.py:Noisy,random --seed 3 "
        f"--workers {workers} --json"
    )
    games = json.loads(out)["games"]
    assert (code, len(games)) == (0, 5)
    assert "thinking" in err
    assert games[0]["seed"] == games[1]["seed"] != games[2]["seed"]
    assert games[0]["bots"] == games[1]["bots"][::-1] == ["bazaar.py:Noisy", "random"]
    for game in games:
        assert [sum(lines.values()) for lines in game["breakdown"]] == game["scores"]
        assert game["scores"][game["winners"][0]] == max(game["scores"])


def test_the_bots_give_the_player_count_and_failures_their_seeds(command):
    line = "simulate bazaar.py -n 12 -w 1 -b bazaar.py:Brittle,random,random"
    code, out, err = command(line)
    assert code == 1
    assert "seat 2" in out
    failure = json.loads(command(f"{line} --json")[1])["summary"]["failures"][0]
    assert f"seed {failure['seed']}" in err


def test_balance_compares_options_and_tables(command):
    Path("new.csv").write_text("name,worth\n" + "".join(f"w{n},{n}\n" for n in range(12)))
    start = "balance bazaar.py -n 12 -w 1 -b random"
    _, out, _ = command(f"{start} -c head_start=3 --json")
    assert [v["name"] for v in json.loads(out)["variants"]] == ["head_start=0", "head_start=3"]
    assert not list(Path().glob("*.html"))
    assert command(f"{start} -c wares=new.csv")[0] == 0
    assert "wares=new.csv against baseline" in Path("bazaar-balance.html").read_text("utf-8")
    code, _, err = command(f"{start} -c wares=new.csv --output new.csv")
    assert (code, "overwrite" in err) == (2, True)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("simulate bazaar.py -p 3 -b random,random", "2 bots cannot fill 3 seats"),
        ("simulate bazaar.py -b nobody", "no bot 'nobody'"),
        ("simulate bazaar.py -n 0", "--games"),
        ("simulate bazaar.py -s -1", "seed must"),
        ("simulate bazaar.py --rows bazaar.py", ".jsonl or .csv"),
        ("balance bazaar.py -c rounds", "--compare takes"),
        ("balance bazaar.py -c rounds=2", "repeats"),
        ("balance bazaar.py -c rounds=1,rounds=3", "sets rounds twice"),
        ("balance bazaar.py -c players=many", "whole number"),
        ("balance bazaar.py --sweep rounds=1..999999999", "1 to 20 values"),
        ("balance bazaar.py --sweep rounds=3..1", "counts upwards"),
        ("balance bazaar.py --group-by size", "column 'size'"),
        ("balance bazaar.py -c speed=2", "no option 'speed'"),
        ("balance bazaar.py -c expansion=none", "no expansion"),
        ("balance bazaar.py --output report.pdf", ".html, .json or .csv"),
        ("balance bazaar.py --output no/report.html", "no folder"),
        ("balance bazaar.py --rows bazaar.py", "cannot make the folder"),
    ],
)
def test_misuse_exits_with_2_and_one_message(command, line, said):
    code, out, err = command(f"{line} --json")
    assert (code, out) == (2, "")
    assert said in err


def test_a_missing_scheduler_is_named():
    pytest.importorskip("distributed")
    with socket.socket() as held:  # ours, and not listening
        held.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(bc.BoardcoreError, match=f"scheduler at {address}"):
            Cluster(address, timeout=0.2)


@pytest.mark.parametrize("name", ["simulate", "balance"])
@pytest.mark.parametrize(
    ("line", "said", "blames_bots"),
    [
        ("bazaar.py -b random,random,random,random,random", "4 players, not 5", True),
        ("bazaar.py -b random,random,random -o wares=few.csv", "needs 3", True),
        ("bazaar.py -b random,random -p 5", "4 players, not 5", False),
        ("bazaar.py -b random,random -o speed=2", "no option 'speed'", False),
    ],
)
def test_a_refused_player_count_says_if_it_came_from_the_bots(
    script, command, name, line, said, blames_bots
):
    need = 'def prepare(self):\n        self.rows("wares").need(self.players, "to play")'
    script.write_text(script.read_text().replace("def prepare(self):", need))
    Path("few.csv").write_text("name,worth\na,1\nb,2\n")
    code, _, err = command(f"{name} {line}")
    assert (code, said in err, "came from --bots" in err) == (2, True, blames_bots)


def test_a_comparison_prints_its_differences(command):
    def printed(more):
        out = command(f"balance bazaar.py -w 1 -b random {more}")[1]
        return [" ".join(line.split()) for line in out.splitlines()]

    lines = printed("-n 40 -c head_start=4")
    assert "head_start=4 against head_start=0" in lines
    assert "Points from head start 0.0 2.0 +2.0 (+2.0 to +2.0) * higher" in lines
    assert "Actions in a game 4.0 4.0 +0.0 (+0.0 to +0.0)" in lines
    assert not any(line.startswith("Taken") for line in lines)
    lines = printed("-n 200 -c rounds=4")
    assert sum(line.startswith("Taken: wares") for line in lines) == 10
    assert "The report marks 2 more items." in lines
    assert any("takes 10 deals" in line for line in printed("-n 3 -c head_start=4"))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-c players=3", {"players=2": (2, 2, 0), "players=3": (3, 2, 0)}),
        ("-c rounds=1,head_start=5", {"baseline": (2, 2, 0), "rounds=1,head_start=5": (2, 1, 5)}),
        (
            "--sweep rounds=1..3",
            {"rounds=2": (2, 2, 0), "rounds=1": (2, 1, 0), "rounds=3": (2, 3, 0)},
        ),
        (
            "--sweep players=1,4",
            {"players=2": (2, 2, 0), "players=1": (1, 2, 0), "players=4": (4, 2, 0)},
        ),
    ],
)
def test_the_variants_that_are_asked_for(command, flags, expected):
    out = command(f"balance bazaar.py -p 2 -n 2 -w 1 -b random --json {flags}")[1]
    assert {
        each["name"]: (each["players"], each["options"]["rounds"], each["options"]["head_start"])
        for each in json.loads(out)["variants"]
    } == expected


def test_groups_are_printed_and_replays_written(command):
    start = "balance bazaar.py -n 12 -w 1 -b random"
    assert 'wares with worth "20"' in command(f"{start} --group-by worth --no-replays")[1]
    assert not Path("bazaar-balance-replays").exists()
    command(start)
    link = "bazaar-balance-replays/variant-1-typical.html"
    assert f'href="{link}"' in Path("bazaar-balance.html").read_text("utf-8")
    assert Path(link).is_file()
