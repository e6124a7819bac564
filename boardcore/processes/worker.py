"""A process that does one job at a time. It can be killed, and it dies with its parent."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import inf
from multiprocessing.connection import wait
from typing import Any

from boardcore.processes.errors import WorkerDied, WorkerError
from boardcore.processes.payload import Payload

# The paths come first, so that a new interpreter finds the same code as its parent.
_BOOT = """\
import pickle, sys
sys.path[:], connection, handles = pickle.load(sys.stdin.buffer)
from boardcore.processes.worker import serve
pipe, lifeline, *shared = map(connection, handles)
serve(pipe, lifeline, None, shared)
"""

_lock = threading.Lock()
"""Keeps a worker's ends of its pipes from a worker that another thread forks."""
_parent_ends: set[Any] = set()


def start_method() -> str:
    """How `multiprocessing` starts processes. Asking this way leaves the user free to set it."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    return chosen or multiprocessing.get_all_start_methods()[0]


class Worker:
    """In its process, `make(value, *shared)` gives the function that every job calls.

    `value` is the payload's. `shared` is for shared memory and pipes, which only a starting process
    can be given. With `environment`, the process is a new interpreter with those variables. It
    never imports the main script, and can share only the ends of a `multiprocessing.Pipe`.
    """

    def __init__(
        self,
        make: Callable[..., Callable[..., Any]],
        payload: Payload,
        *shared: object,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        forked = environment is None and start_method() == "fork"
        self.ready = False
        self._unanswered = 0
        self._unsent = None if forked else (make, payload)
        self._process: Any
        with _lock:
            self.pipe, pipe = multiprocessing.Pipe()
            lifeline, self._lifeline = multiprocessing.Pipe(duplex=False)
            _parent_ends.update((self.pipe, self._lifeline))
            try:
                if environment is None:
                    inherited = (make, payload) if forked else None
                    self._process = _child(pipe, lifeline, inherited, shared, dict(os.environ))
                else:
                    self._process = _interpreter([pipe, lifeline, *shared], environment)
            except BaseException:
                self._hang_up()
                raise
            finally:
                pipe.close()
                lifeline.close()

    @property
    def exit_code(self) -> int | None:
        """None while it lives."""
        process = self._process
        code: int | None = process.poll() if hasattr(process, "poll") else process.exitcode
        return code

    def call(self, *job: object, seconds: float = inf) -> Any:
        """Do a job. Starting the process does not count towards `seconds`."""
        self.send(*job)
        return self.receive(seconds)

    def await_start(self, seconds: float = inf) -> None:
        if not self.ready:
            self._message(seconds)
            self.ready = True

    def send(self, *job: object) -> None:
        with suppress(OSError):  # its death is noticed when the answer is due
            self.pipe.send((self._unsent, job))
        self._unsent = None
        self._unanswered += 1

    def has_news(self) -> bool:
        """Whether it has started, answered or died."""
        return self.exit_code is not None or self.pipe.poll()

    def receive(self, seconds: float = inf) -> Any:
        """The answer to the latest job. If that is late, kill the worker and raise TimeoutError."""
        self.await_start()
        value = error = None
        while self._unanswered:  # a job that the caller abandoned still has its answer
            value, error = self._message(seconds)
            self._unanswered -= 1
        if error is not None:
            raise error
        return value

    def kill(self) -> None:
        """Any thread may call this. One that is waiting for an answer then gets `WorkerDied`."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        (self._process.wait if hasattr(self._process, "wait") else self._process.join)()
        with _lock:
            self._hang_up()

    def _message(self, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        with suppress(EOFError, OSError):
            # A child of the worker's own may hold the pipe open, so look at the process too.
            while self.exit_code is None and time.monotonic() < deadline:
                if self.pipe.poll(min(1, deadline - time.monotonic())):
                    return self.pipe.recv()
            if self.pipe.poll():
                return self.pipe.recv()
        self.close()
        if time.monotonic() >= deadline:
            raise TimeoutError(f"it took over {seconds:g} seconds")
        raise WorkerDied(f"its process has died, with exit code {self.exit_code}")

    def _hang_up(self) -> None:
        for end in (self.pipe, self._lifeline):
            _parent_ends.discard(end)
            end.close()


def _child(*arguments: object) -> Any:
    context: Any = multiprocessing.get_context(start_method())
    process = context.Process(target=serve, name="boardcore-worker", args=arguments, daemon=True)
    # Daemons may have no children for fear of orphans, which the lifeline rules out.
    parent = multiprocessing.current_process()
    daemon, parent.daemon = parent.daemon, False
    try:
        process.start()
    finally:
        parent.daemon = daemon
    return process


def _interpreter(pipes: list[Any], environment: Mapping[str, str]) -> Any:
    handles = [pipe.fileno() for pipe in pipes]
    handing: dict[str, Any] = {"pass_fds": handles}
    if sys.platform == "win32":
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        handing = {"startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})}
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT],
        stdin=subprocess.PIPE,
        stdout=2,
        env=environment,
        start_new_session=True,  # out of reach of the terminal's Ctrl-C
        **handing,
    )
    assert process.stdin is not None
    with suppress(OSError), process.stdin:
        pickle.dump((sys.path, type(pipes[0]), handles), process.stdin)
    return process


def _after_fork() -> None:
    """A copy of a lifeline's end would keep its worker alive after the parent."""
    global _lock
    _lock = threading.Lock()
    while _parent_ends:
        _parent_ends.pop().close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)


def serve(
    pipe: Any,
    lifeline: Any,
    recipe: Any = None,
    shared: Sequence[object] = (),
    environment: Mapping[str, str] | None = None,
) -> None:
    """A worker's life. It leaves Ctrl-C to its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.set_wakeup_fd(-1)
    _die_with_parent(lifeline)
    multiprocessing.current_process().daemon = False  # a bot may start processes of its own
    sys.stdout = sys.stderr  # a bot's prints must not mix with the results
    if environment is not None:  # a fork server hands down the variables that it began with
        os.environ.clear()
        os.environ.update(environment)
    work = None
    with suppress(EOFError, OSError):
        pipe.send(None)
        while True:
            message = pipe.recv_bytes()
            try:
                sent, job = pickle.loads(message)
                make, payload = recipe = sent or recipe
                work = work or make(payload.open(own_process=True), *shared)
                answer = pickle.dumps((work(*job), None))
            except Exception as error:
                answer = pickle.dumps((None, _portable(error)))
            with suppress(Exception):  # it will be killed, with no time to flush
                sys.stderr.flush()
            pipe.send_bytes(answer)


def _portable(error: Exception) -> Exception:
    """An error that any process can unpickle, with the worker's traceback as a note."""
    ours = type(error).__module__.startswith("boardcore.")
    plain = type(error)(str(error)) if ours else WorkerError(f"{type(error).__name__}: {error}")
    plain.add_note(f"In the worker:\n{traceback.format_exc()}")
    return plain


def _die_with_parent(lifeline: Any) -> None:
    """Exit when the lifeline's other end closes, as it does however the parent ends."""
    if sys.platform == "linux":
        import fcntl

        # The kernel then sends a fatal signal, which needs no turn at the interpreter's lock.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
