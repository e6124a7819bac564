import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.arena import Cluster, read_rows, simulate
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


def test_what_cannot_be_pickled_suits_all_but_new_processes(game, run, start_method):
    lock = threading.Lock()

    class Local:
        def choose(self, turn):
            with lock:
                return turn.actions[-1]

    expected = run(game, Local, 20)
    with ThreadPoolExecutor(2) as threads:
        assert run(game, Local, 20, executor=threads, workers=None) == expected
    assert run(game, Local, 20, workers=None) == expected
    if start_method == "fork":
        assert run(game, Local, 20, workers=2) == expected
    else:
        with pytest.raises(bc.BoardcoreError, match=r"^the game or a bot cannot be sent.*lock"):
            run(game, Local, 20, workers=2)


def test_threads_play_the_callers_own_classes(game, run):
    seen = []

    class Local:
        def choose(self, turn):
            seen.append((type(self), turn.game))
            return turn.actions[0]

    with ThreadPoolExecutor(2) as threads:
        run(game, Local, 3, executor=threads)
    assert seen == [(Local, game)] * 12


def test_threads_load_one_file_at_once(script):
    script.write_text(f"import time; time.sleep(0.05)\n{script.read_text()}")
    with ThreadPoolExecutor(4) as threads:
        assert len({type(game) for game in threads.map(bc.load, [script] * 4)}) == 1


@pytest.mark.parametrize("keywords", [{"workers": None}, {"workers": 2}, {"move_timeout": 60}])
def test_a_daemon_process_can_simulate(game, keywords):
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(simulate, (game, "random", 6), keywords) == simulate(game, "random", 6)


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
@pytest.mark.slow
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


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_results(script, game, run, fuse, dask):
    bots = BotSpec.parse_list(BOTS)
    script.unlink()
    expected = run(game, bots, 600, rows="local.jsonl")
    fuse.touch()
    with dask(2) as local, Cluster(local.scheduler_address) as cluster:
        assert cluster.workers == 2
        assert run(game, bots, 600, executor=cluster, workers=None, rows="dask.jsonl") == expected
    assert not fuse.exists()
    assert Path("dask.jsonl").read_bytes() == Path("local.jsonl").read_bytes()


def test_a_batch_that_dask_loses_on_the_way_is_played_again(game, run):
    def _cascade_future(batch):
        _kind, _error, _traceback = batch

    class Losing(ThreadPoolExecutor):
        lost = False

        def submit(self, call, *arguments):
            if self.lost:
                return super().submit(call, *arguments)
            self.lost = True
            return super().submit(_cascade_future, call(*arguments))

    with Losing(1) as executor:
        assert run(game, "random", 5, executor=executor) == run(game, "random", 5)


@pytest.mark.slow
def test_a_cluster_says_when_it_has_no_workers_and_waits(game, run, dask):
    expected, said, rows = run(game, "random", 3000)[0], [], []
    with (
        # Dask may ask the worker that left for a result, and would wait half a minute.
        pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "3s"}),
        dask(0, processes=False, protocol="tcp://") as local,
        Cluster(local.scheduler_address) as cluster,
    ):

        def hire(message, *_):
            said.append((str(message), bool(rows)))
            local.scale(1)

        def dismiss_once(row):
            rows.append(row)
            if len(rows) == 1:
                local.scale(0)

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.filterwarnings("default", "The cluster")
            warnings.showwarning = hire
            summary = simulate(game, "random", 3000, executor=cluster, on_row=dismiss_once)
    assert summary == expected
    assert said == [("The cluster has no workers: waiting for one.", late) for late in (0, 1)]
