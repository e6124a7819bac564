import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.arena import Cluster, read_rows
from boardcore.bots import BotSpec

BOTS = "bazaar.py:Doomed,bazaar.py:Keen"


@pytest.fixture
def fuse(own_workers, script, monkeypatch):
    """While this file exists, the bot `Doomed` will kill its process. Light it only for workers."""
    path = script.with_name("fuse")
    monkeypatch.setenv("FUSE", str(path))
    return path


def test_any_number_of_workers_writes_the_same_file(game, run):
    expected = run(game, BOTS, 400, rows="one.jsonl")
    assert run(game, BOTS, 400, workers=3, rows="three.jsonl") == expected
    assert Path("three.jsonl").read_bytes() == Path("one.jsonl").read_bytes()
    assert not multiprocessing.active_children()


def test_files_reach_workers_that_cannot_read_them(script, game, run):
    bots = BotSpec.parse_list(BOTS)
    script.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run(game, bots, 40, executor=pool) == run(game, bots, 40)
        assert pool.submit(int).result() == 0  # it is still the caller's


def test_a_local_class_suits_threads_but_not_processes(game, run, monkeypatch):
    class Local:
        def choose(self, turn):
            return turn.actions[-1]

    monkeypatch.delitem(sys.modules, "cloudpickle", raising=False)
    expected = run(game, Local, 20)
    with ThreadPoolExecutor(2) as threads:
        assert run(game, Local, 20, executor=threads, workers=None) == expected
    assert run(game, Local, 20, workers=None) == expected
    with pytest.raises(bc.BoardcoreError, match="cannot be sent"):
        run(game, Local, 20, workers=2)


def test_a_killed_worker_changes_nothing(game, run, fuse):
    expected = run(game, BOTS, 100)
    fuse.touch()
    assert run(game, BOTS, 100, workers=2) == expected
    assert not fuse.exists()


def test_only_the_games_that_kill_their_worker_fail(game, run):
    _, expected = run(game, "bazaar.py:Brittle", 8)
    summary, rows = run(game, "bazaar.py:Brittle:how=die", 8, workers=2)
    assert 0 < summary.failed < 8
    assert [row.scores for row in rows] == [row.scores for row in expected]
    assert "worker died" in summary.failures[0].error


def test_a_borrowed_executor_that_breaks_leaves_a_run_to_resume(game, run, fuse):
    expected = run(game, BOTS, 100)
    fuse.touch()
    with ProcessPoolExecutor(1) as pool, pytest.raises(bc.BoardcoreError, match="executor broke"):
        run(game, BOTS, 100, executor=pool, rows="rows.jsonl")
    assert run(game, BOTS, 100, rows="rows.jsonl") == expected


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_command_keeps_its_games_and_leaves_no_worker(game, run, name):
    path, bot = Path("rows.jsonl"), "bazaar.py:Slow"
    arguments = f"simulate bazaar.py --bots {bot} --games 300 --workers 2 --rows {path}".split()
    with subprocess.Popen(
        [sys.executable, "-m", "boardcore", *arguments],
        env={**os.environ, "PAUSE": "0.02"},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        while process.poll() is None and not (path.exists() and path.read_text().count("\n") > 3):
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))
        # The pipe closes only when the workers, who share it, have gone too.
        _, said = process.communicate(timeout=20)
    if name == "SIGINT":
        assert (process.returncode, said.count(b"\n")) == (130, 1)
        assert b"resumes" in said
    assert 3 < len(list(read_rows(path))) < 300
    assert run(game, bot, 300, rows=path) == run(game, bot, 300)


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_results(script, game, run, fuse):
    distributed = pytest.importorskip("distributed")
    bots = BotSpec.parse_list(BOTS)
    script.unlink()
    expected = run(game, bots, 600, rows="local.jsonl")
    fuse.touch()
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as local,
        Cluster(local.scheduler_address) as cluster,
    ):
        assert cluster.workers == 2
        assert run(game, bots, 600, executor=cluster, workers=None, rows="dask.jsonl") == expected
    assert not fuse.exists()
    assert Path("dask.jsonl").read_bytes() == Path("local.jsonl").read_bytes()
