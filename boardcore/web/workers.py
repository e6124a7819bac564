"""Processes for slow work, so that it holds up no table. One that is late is killed."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

_T = TypeVar("_T")
_IDLE_SECONDS = 120
_START_SECONDS = 60


class Failed(Exception):
    """The work raised, ran late or lost its process. The message may hold secrets."""


class Lost(Failed):
    """The process ended before it answered."""


class Workers:
    def __init__(self, most: int, seconds: float) -> None:
        self.seconds = seconds
        self._places = asyncio.Semaphore(most)
        self._idle: dict[Process, asyncio.TimerHandle] = {}

    async def run(self, function: Callable[..., _T], *arguments: Any) -> _T:
        job = pickle.dumps((self.seconds, function, arguments))
        async with self._places:
            process = None
            try:
                process = self._rested()
                if process is None:
                    process = await _started()
                    await asyncio.wait_for(_answer(process), _START_SECONDS)
                assert process.stdin
                process.stdin.write(len(job).to_bytes(8) + job)
                succeeded, value = await asyncio.wait_for(_answer(process), self.seconds)
            except BaseException as error:
                if process:
                    _kill(process)
                    await process.wait()
                if isinstance(error, TimeoutError):
                    raise Failed(f"it took over {self.seconds:g} seconds") from None
                if isinstance(error, OSError | EOFError):
                    raise Lost(f"its process was lost ({type(error).__name__})") from None
                raise
            timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, _kill, process)
            self._idle[process] = timer
        if not succeeded:
            raise Failed(value)
        result: _T = value
        return result

    def _rested(self) -> Process | None:
        """The one that worked last, so that the others can retire."""
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            if process.returncode is None and timer.when() > asyncio.get_running_loop().time():
                return process
            _kill(process)
        return None

    async def close(self) -> None:
        while process := self._rested():
            _kill(process)
            await process.wait()


async def _started() -> Process:
    # A fork would share the server's socket and store; multiprocessing would rerun its script.
    return await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        "-c",
        "from boardcore.web.jobs import serve; serve()",
        stdin=PIPE,
        stdout=PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)},
        start_new_session=True,  # out of reach of the terminal's Ctrl-C
    )


async def _answer(process: Process) -> Any:
    assert process.stdout
    size = int.from_bytes(await process.stdout.readexactly(8))
    return pickle.loads(await process.stdout.readexactly(size))


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    if process.stdin:
        process.stdin.close()
