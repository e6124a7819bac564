"""The command with an output that cannot be written, and beside broken packages."""

import json
import os
import subprocess
import sys

import pytest

from boardcore import cli
from boardcore.engine.plugins.registry import Registry
from tests.cli.test_commands import TIC_TAC_TOE

COMMAND = [sys.executable, "-m", "boardcore"]
SIMULATE = ["simulate", "wild_serengeti", "--games", "2", "--workers", "1"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        *(pytest.param(each, marks=pytest.mark.slow) for each in (SIMULATE, [*SIMULATE, "--json"])),
    ],
)
@pytest.mark.parametrize(
    ("redirect", "reason"),
    [
        (">/dev/full", "No space left on device"),
        (">&-", "Bad file descriptor"),
        ("", "Broken pipe"),
    ],
)
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_an_unwritable_output_gives_one_line(monkeypatch, arguments, redirect, reason, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    reader, writer = os.pipe()
    os.close(reader)
    shell = ["sh", "-c", f'exec "$@" {redirect}', "sh", *COMMAND, *arguments]
    done = subprocess.run(shell, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.stderr == f"Error: cannot write to standard output: {reason}\n"
    assert done.returncode == 2


def test_another_full_disk_is_not_blamed_on_the_output(monkeypatch):
    def fail():
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(cli, "build_app", fail)
    with pytest.raises(OSError, match="No space"):
        cli.main([])


def test_a_warning_is_one_harmless_line(tmp_path):
    path = tmp_path / "noisy.py"
    path.write_text(f"{TIC_TAC_TOE.read_text()}\nimport warnings\nwarnings.warn('a\\x1b\\nb')\n")
    done = subprocess.run([*COMMAND, "list", path], capture_output=True, text=True, check=True)
    assert done.stderr == "Warning: a\\x1b b\n"


@pytest.mark.slow
def test_json_and_templates_come_whole_through_a_pipe_in_a_code_page(tmp_path, monkeypatch):
    def printed(*arguments):
        return subprocess.run([*COMMAND, *arguments], capture_output=True, check=True).stdout

    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    path = tmp_path / "named.py"
    path.write_text(
        TIC_TAC_TOE.read_text()
        + "\n    title = 'Zoë 小明'"
        + "\n    position_template = classmethod(lambda cls, **options: cls.title)"
        + "\n    def score(self, state, seat): return {self.title: 0}\n",
        "utf-8",
    )
    assert json.loads(printed("list", path, "--json"))["games"][0]["title"] == "Zoë 小明"
    [row] = json.loads(printed("simulate", path, "-n", "1", "-w", "1", "--json"))["games"]
    assert row["breakdown"][0] == {"Zoë 小明": 0}
    assert printed("score", path, "--template").decode().strip() == "Zoë 小明"


@pytest.mark.parametrize("metadata", [b"Name: other\n", b"\xff", b""])
@pytest.mark.parametrize("entries", [b"[console_scripts]\nother\n", b"\xff\xfe"])
def test_a_broken_package_is_one_problem(tmp_path, monkeypatch, metadata, entries):
    info = tmp_path / "other-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_bytes(metadata)
    (info / "entry_points.txt").write_bytes(entries)
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry()
    registry.load_installed()
    assert {"isle_of_cats", "wild_serengeti"} <= registry.games.keys()
    [problem] = registry.problems
    assert str(tmp_path) in problem
    assert "\n" not in problem
