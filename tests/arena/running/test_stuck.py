"""Bots and rules that never return."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.arena import Cluster, balance, replay
from boardcore.arena.clock import Clock, OutOfTime

pytestmark = pytest.mark.slow

STUCK = "bazaar.py:Brittle:how=stick"
GAMES = 3


@pytest.fixture
def check(game, run):
    """A stuck bot must lose the same games, at the same moves, as one that raises."""

    def check(**keywords):
        _, raising = run(game, "bazaar.py:Brittle", GAMES)
        summary, rows = run(game, STUCK, GAMES, move_timeout=0.5, **keywords)
        assert 0 < summary.failed < GAMES
        assert [(r.scores, r.moves) for r in rows] == [(r.scores, r.moves) for r in raising]
        assert any(row.moves for row in rows if row.error)
        for row in rows:
            if row.error:
                seat = replay(row, game).to_act[0]
                assert row.error == f"{STUCK} in seat {seat} took more than 0.5 s over a move"

    return check


def test_a_stuck_bot_fails_only_its_game(check, start_method):
    check(workers=1)
    assert not multiprocessing.active_children()


def test_a_stuck_bot_fails_only_its_game_in_threads(check):
    with ThreadPoolExecutor(2) as threads:
        check(executor=threads)
    assert not multiprocessing.active_children()


def test_a_stuck_bot_fails_only_its_game_on_dask(check, dask):
    with dask(1) as local, Cluster(local.scheduler_address) as cluster:
        check(executor=cluster)


def test_the_rest_of_a_stopped_batch_is_played(game, run):
    unlucky = tuple(game.start(run(game, "random", 151)[1][150].seed).state.deck)

    class First:
        def choose(self, turn):
            return turn.actions[0]

    class Slow(type(game)):
        def flow(self):
            def stall(t):
                if tuple(t.state.deck) == unlucky[:5]:
                    time.sleep(60)

            return [*super().flow(), stall]

    rows = run(bc.load(Slow), First, 300, move_timeout=0.5)[1]
    assert [row.number for row in rows] == list(range(300))
    assert [row.number for row in rows if row.error] == [150]
    assert rows[150].error.startswith("the rules took more than 0.5 s over a move of")


def test_a_limit_that_is_kept_changes_nothing(game, run):
    assert run(game, "random", 50, move_timeout=60) == run(game, "random", 50)
    assert balance(game, "random", 20, move_timeout=60) == balance(game, "random", 20, workers=1)


def test_a_late_move_fails_though_nobody_was_watching():
    clock = Clock(0.001, 2, 2**70)
    clock.begin_game(5)
    clock.note(2**70 - 1)
    clock.start(1, True)
    time.sleep(0.02)
    with pytest.raises(OutOfTime) as late:
        clock.stop()
    assert late.value.args == ((5, 1, True, [2**70 - 1], 0.001),)


@pytest.mark.parametrize("limit", [0, -1, float("nan"), float("inf"), 10**400, "5", True])
def test_a_limit_must_be_some_seconds(game, run, limit):
    with pytest.raises(bc.BoardcoreError, match="move timeout must be a number of seconds"):
        run(game, "random", 1, move_timeout=limit)


@pytest.mark.parametrize("name", ["simulate", "balance"])
def test_the_commands_take_a_limit(script, name):
    words = f"{name} bazaar.py --bots {STUCK} --games {GAMES} --move-timeout 0.5 --json".split()
    done = subprocess.run(
        [sys.executable, "-m", "boardcore", *words], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "took more than 0.5 s" in done.stderr
    assert "took more than 0.5 s" in json.dumps(json.loads(done.stdout))


def ended_by(number, workers, method):
    """Signal a command once its bot is stuck, and wait for all that share its stderr to go."""
    code = (
        f"import multiprocessing as m, boardcore.cli as c; m.set_start_method({method!r}); c.main()"
    )
    words = f"simulate bazaar.py --bots {STUCK} --workers {workers} --rows rows.jsonl".split()
    with subprocess.Popen(
        [sys.executable, "-c", code, *words],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            while process.poll() is None and len(list(Path().glob("stuck-*"))) < workers:
                time.sleep(0.02)
            time.sleep(0.1)
            assert Path(f"stuck-{process.pid}").exists() == (workers == 1)
            (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
            return process.communicate(timeout=20)[1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("workers", [1, 2])
def test_one_ctrl_c_ends_a_stuck_command(script, workers):
    said = ended_by(signal.SIGINT, workers, multiprocessing.get_start_method())
    assert said == "Interrupted. Finished games are in rows.jsonl: the same command resumes.\n"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker must be able to run Python")
def test_no_stuck_worker_outlives_a_killed_parent(script, start_method):
    assert ended_by(signal.SIGKILL, 2, start_method) == ""
