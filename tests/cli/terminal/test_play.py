"""The command itself: by lines, and through a pseudo-terminal."""

import json
import os
import select
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.cli.terminal.autosave import SaveFile


def moves(path, game=None):
    return [str(action) for _, action in bc.restore(path, game=game).history]


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
@pytest.mark.slow
def test_a_whole_game_by_lines(cli, name, play_on):
    match = play_on(bc.load(name, players=1).start(seed=9))
    lines = [action for _, action in match.history]
    status, output, errors = cli("play", name, "-p", 1, "--seed", 9, lines=lines)
    assert (status, errors) == (0, "")
    assert "Score sheet" in output
    assert bc.restore(f"{name}-1.json").result == match.result


def test_mistakes_commands_and_resuming(cli, garden):
    lines = ["fly", "sow 1 1", "undo", "done", "hint", "list", "sow 1 1", "undo", "sow 2 2", "quit"]
    status, output, errors = cli("play", garden, "--seed", 1, "--bots", "random", lines=lines)
    assert status == 0
    assert errors.count("Error:") == 3
    assert "no move to undo" in errors
    assert "Hint from greedy: sow" in output
    assert "\nsow 4 3\n" in output
    assert "\x1b" not in output + errors
    assert moves("garden-1.json", garden)[-2:] == ["done", "sow 2 2"]

    again = shlex.split(output.splitlines()[-1].partition("boardcore ")[2])
    status, output, errors = cli(*again, lines=["transplant 2 2 0 0", "undo", "bid 9 9"])
    assert "undo! takes it back" in errors
    assert bc.restore("garden-1.json", game=garden).result.scores[0] == 99


def test_other_files_are_never_replaced(cli):
    taken = Path("isle_of_cats-1.json")
    taken.write_text("mine")
    assert cli("play", "isle_of_cats")[0] == 0
    assert moves("isle_of_cats-2.json")
    assert cli("play", "isle_of_cats", "--save", taken)[0] == 2
    assert cli("play", "--resume", taken)[0] == 2
    assert cli("play", "--resume", "isle_of_cats-2.json", "--save", taken)[0] == 2
    assert cli("play", "isle_of_cats", "--no-save")[0] == 0
    assert taken.read_text() == "mine"
    assert len(list(Path().iterdir())) == 2


def test_a_save_that_somebody_else_changed_is_left_to_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    match = bc.load("isle_of_cats").start(seed=1)
    file = SaveFile.create(Path("ours.json"), match)
    Path("ours.json").write_text("theirs")
    file.write(match)
    assert Path("ours.json").read_text() == "theirs"
    assert file.path.read_bytes() == match.to_json()


def test_a_save_whose_moves_an_upgrade_drops_is_kept(cli, garden):
    cli("play", garden, "--seed", 1, lines=["done", "sow 1 1"])
    old = Path("garden-1.json").read_bytes()
    newer = "version = 2\n    migrate = lambda self, snapshot, version: snapshot\n    name = "
    Path("newer.py").write_text(Path(garden).read_text().replace("name = ", newer, 1))
    status, output, _ = cli(
        "play", "newer.py", "--resume", "garden-1.json", lines=["transplant 1 1 0 0"]
    )
    assert (status, Path("garden-1.json").read_bytes()) == (0, old)
    assert "--resume garden-2.json" in output
    assert moves("garden-2.json", "newer.py")[0] == "transplant 1 1 0 0"


def test_a_failing_bot_leaves_the_save(cli):
    Path("bad.py").write_text("class Bad:\n    def choose(self, turn):\n        return 1 / 0\n")
    status, output, errors = cli("play", "isle_of_cats", "--bots", "bad.py:Bad")
    assert status == 2
    assert "bad.py:Bad failed: ZeroDivisionError" in errors
    assert "--resume isle_of_cats-1.json" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a game"),
        (["isle_of_cats", "--seat", 2], "no seat 2"),
        (["isle_of_cats", "--seat", 0, "--hot-seat"], "not both"),
        (["isle_of_cats", "--bots", "random,random"], "2 bots for 1"),
        (["isle_of_cats", "--hint-bot", "nobody"], "no bot"),
        (["isle_of_cats", "--save", "a.json", "--no-save"], "not both"),
        (["isle_of_cats", "--save", "nowhere/a.json"], "cannot write"),
        (["--resume", "a.json"], "cannot read"),
        (["--resume", "a.json", "--seed", 1], "keeps its"),
    ],
)
def test_misuse(cli, arguments, cause):
    status, _, errors = cli("play", *arguments)
    assert status == 2
    assert cause in errors
    assert not list(Path().iterdir())


class Terminal:
    """The command in a pseudo-terminal of 100 x 35."""

    def __init__(self, folder, *arguments):
        import termios

        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, (35, 100))
        settings = {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", "boardcore", "play", *arguments]
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, cwd=folder, env=os.environ | settings
        )
        os.close(slave)

    def until(self, text, repeating=""):
        """Read until some text comes, pressing some keys whenever the screen is still.

        `repeating` may be a function that gives the keys.
        """
        output, deadline = b"", time.monotonic() + 90
        while text.encode() not in output:
            assert time.monotonic() < deadline, output[-2000:]
            if select.select([self.master], [], [], 0.02)[0]:
                output += os.read(self.master, 2**16)
            else:
                self.send(repeating() if callable(repeating) else repeating)
        return output.decode(errors="replace")

    def send(self, keys):
        os.write(self.master, keys.encode())


@pytest.fixture
def terminal(tmp_path):
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    opened = []
    yield lambda *arguments: opened.append(Terminal(tmp_path, *arguments)) or opened[-1]
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.master)


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
@pytest.mark.slow
def test_from_start_to_score_sheet_in_a_terminal(terminal, tmp_path, name):
    screen = terminal(name, "--seed", "3", "--bots", "random", "--hint-bot", "random")
    screen.until("Space tick")
    save = tmp_path / f"{name}-1.json"

    def keys():
        """Only changed cells are redrawn, so at the end Ctrl-L has the whole screen written."""
        over = save.exists() and not json.loads(save.read_bytes())["outcome"]["to_act"]
        return "\x0c" if over else "h\r" * 4

    screen.until("game over", repeating=keys)
    screen.send("q")
    sheet = screen.until("Watch it again").partition("\x1b[?1049l")[2]
    assert screen.process.wait(30) == 0
    scores = bc.restore(save).result.scores
    assert ["total", *map(str, scores)] in [line.split() for line in sheet.splitlines()]


def test_arrow_keys_and_ctrl_c_in_a_terminal(terminal, tmp_path, garden):
    screen = terminal(garden, "--seed", "1", "--bots", "random")
    screen.until("Space tick")
    screen.send("\x1b[B \r" + "\x1b[D" * 4 + "\x1b[A" * 4 + "\x1b[C\r")
    screen.until("transplant")
    screen.send("\x03")
    screen.until("Carry on")
    kept = bc.load(garden).start(seed=1).state.players[0].packet[1]
    assert moves(tmp_path / "garden-1.json", garden)[-3:] == [
        f"keep seed{kept:02}",
        "done",
        "sow 1 0",
    ]


def test_resuming_asks_who_plays_before_a_bot_takes_a_seat(terminal, tmp_path, garden):
    bc.load(garden).start(seed=1).save(tmp_path / "ours.json")
    screen = terminal(garden, "--resume", "ours.json", "--lines")
    screen.until("do people play?")
    screen.send("0, 1\n")
    screen.until("keyboard to Seat 0")
    assert moves(tmp_path / "ours.json", garden) == []


def test_hot_seat_by_lines_wipes_the_terminal(terminal, garden):
    screen = terminal(garden, "--seed", "1", "--hot-seat", "--lines")
    screen.until("keyboard to Seat 0")
    screen.send("\n")
    screen.until("seat 0>")
    screen.send("done\n")
    assert screen.until("keyboard to Seat 1").partition("\x1b[3J")[2].startswith("Pass the")
