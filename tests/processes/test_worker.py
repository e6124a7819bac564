import multiprocessing
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial
from operator import call

import pytest

import boardcore as bc
from boardcore.processes.errors import WorkerDied, WorkerError
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker


@pytest.fixture(params=[*multiprocessing.get_all_start_methods(), "interpreter"])
def worker(request, monkeypatch):
    """Its jobs are a function and its arguments."""
    usual, fresh = multiprocessing.get_start_method(allow_none=True), request.param == "interpreter"
    multiprocessing.set_start_method(usual if fresh else request.param, force=True)
    monkeypatch.setenv("WORD", request.node.name)
    with closing(Worker(partial, Payload(call), environment=os.environ if fresh else None)) as made:
        yield made
    multiprocessing.set_start_method(usual, force=True)


def test_a_worker_answers_and_outlives_a_jobs_error(worker, request):
    assert worker.call(os.getpid) != os.getpid()
    with pytest.raises(WorkerError, match="ValueError: invalid literal") as caught:
        worker.call(int, "one")
    assert "Traceback" in caught.value.__notes__[0]
    with pytest.raises(bc.LoadError, match="no game 'nothing'"):
        worker.call(bc.load, "nothing")
    with pytest.raises(WorkerError, match="cannot pickle"):
        worker.call(threading.Lock)
    worker.send(str, "abandoned")
    assert worker.call(os.getenv, "WORD") == request.node.name


def test_a_late_worker_is_killed(worker):
    with pytest.raises(TimeoutError, match=r"over 0\.05 seconds"):
        worker.call(time.sleep, 600, seconds=0.05)
    assert worker.exit_code is not None
    with pytest.raises(WorkerDied):
        worker.call(int)


def test_another_thread_can_kill_a_worker(worker):
    worker.send(time.sleep, 600)
    threading.Timer(0.05, worker.kill).start()
    with pytest.raises(WorkerDied, match="exit code"):
        worker.receive()


def test_work_in_one_process_leaves_the_start_method_unset():
    pytest.importorskip("numpy")
    code = """
import multiprocessing
from boardcore import arena
from boardcore.adapters.batch import Batch
arena.simulate(Batch("isle_of_cats", size=2, seed=0).game, games=1, workers=1)
assert multiprocessing.get_start_method(allow_none=True) is None
"""
    subprocess.run([sys.executable, "-c", code], check=True)
