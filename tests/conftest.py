import gc
import io
from pathlib import Path

import pytest
from rich.console import Console

import boardcore as bc
from boardcore.cli import main


def pytest_collection_finish():
    """Spare the collector its walks over thousands of tests, which took a tenth of the time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def garden():
    return str(Path(__file__).parent / "render/garden.py")


@pytest.fixture(scope="session")
def play_on():
    """Plays at random, though eagerly, until `until` holds or the match ends."""

    def play(match, until=lambda match: False, seed=1):
        rng = bc.Rng(seed)
        while not match.over and not until(match):
            seat = match.to_act[0]
            action = rng.choice(match.actions(seat))
            if str(action).startswith(("pass", "done", "sell")):
                action = rng.choice(match.actions(seat))
            match.play(seat, action)
        return match

    return play


@pytest.fixture(scope="session")
def printed():
    def text(renderable, colour=None):
        console = Console(file=io.StringIO(), width=100, color_system=colour)
        console.print(renderable, crop=False)
        return console.file.getvalue()

    return text


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, lines=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code or 0, *capsys.readouterr()

    return run
