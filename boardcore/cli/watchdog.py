"""Makes one Ctrl-C enough when this process is stuck where Python cannot hear it.

A long call into C holds up signal handlers and threads alike, so the watchdog is a process.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing import Pipe
from typing import Any

from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker

_GRACE_SECONDS = 1.5


@contextmanager
def watchdog(last_words: str) -> Iterator[None]:
    """If the block has not ended soon after a Ctrl-C, print `last_words` and end the process."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    heard, signals = Pipe(duplex=False)
    worker = Worker(_watcher, Payload(last_words), heard, environment=os.environ)
    with heard, signals, closing(worker):
        worker.send(os.getpid())
        os.set_blocking(signals.fileno(), False)
        # The interpreter writes each signal's number there at once, from its handler in C.
        usual = signal.set_wakeup_fd(signals.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(usual)


def _watcher(last_words: str, heard: Any) -> Callable[[int], None]:
    return partial(_watch, last_words, heard)


def _watch(last_words: str, heard: Any, parent: int) -> None:
    while signal.SIGINT not in (numbers := os.read(heard.fileno(), 256)):
        if not numbers:
            return
    time.sleep(_GRACE_SECONDS)
    try:
        print(last_words, file=sys.stderr, flush=True)
    finally:
        os.kill(parent, signal.SIGKILL)
