"""Times our work and a baseline in turns, so that a slow spell of the machine hits both."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest


def in_turns(benchmark, ours, theirs, rounds=15, timer=time.perf_counter):
    """Give both answers. The baseline's best time is kept as the benchmark's `baseline`.

    `timer` must be the benchmark's own.
    """
    times, answers = [], []

    def their_turn():
        began = timer()
        answers[:] = [theirs()]
        times.append(timer() - began)

    answer = benchmark.pedantic(ours, setup=their_turn, rounds=rounds)
    benchmark.extra_info["baseline"] = min(times)
    return answer, answers[0]


@contextmanager
def released(script, *arguments):
    """Run a script of any_release in the Python that BOARDCORE_RELEASE names.

    Give its first line, and a function that sends it a line and reads the answer.
    """
    if not (python := os.environ.get("BOARDCORE_RELEASE")):
        pytest.skip("BOARDCORE_RELEASE does not name the Python of an install of 1.1.0")
    with subprocess.Popen(
        [python, Path(__file__).with_name("any_release") / script, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
        text=True,
    ) as process:

        def ask(*words):
            print(*words, file=process.stdin, flush=True)
            return process.stdout.readline()

        yield process.stdout.readline().strip(), ask
