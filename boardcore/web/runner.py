"""Runs games' code beside the event loop, so that a rule that never returns holds up nobody else.

One thread takes the tables' calls in turn. When it has been on one for a moment, another thread
takes over. A call that passes its deadline is reported, and an exception is raised inside it.
"""

import asyncio
import ctypes
import sys
import threading
import time
import traceback
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import boardcore as bc

_T = TypeVar("_T")
_CORE = str(Path(bc.__file__).parent / "_")[:-1]
_TICK_SECONDS = 0.008
_BATCH_SECONDS = 0.002
"""Results wait this long for others, since waking the loop costs as much as a small call."""
_SWITCH_SECONDS = 0.0002
"""Beside a busy thread, the loop waits this long after each system call. Python's own is 5 ms."""
_MOST_SHARING = 8
_BYTES_PER_DEADLINE = 200_000


class NeverReturned(bc.RulesError):
    """A game's code did not return in time. The message names the line that it had reached."""


class _Interruption(BaseException):
    """Raised inside a call that is overdue. A rule's `except Exception` does not catch it."""


@dataclass(eq=False, slots=True)
class _QueuedCall:
    work: Callable[[], Any]
    owner: object
    seconds: float
    future: asyncio.Future[Any]
    thread: int = 0
    ticks: int = 0
    spent: float = 0.0
    returned: bool = False


class RuleThreads:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.hurried = False
        """Whether the server is stopping, and so has a second in place of `seconds`."""
        self._loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._change = threading.Condition(self._lock)
        self._queues: OrderedDict[object, deque[_QueuedCall]] = OrderedDict()
        self._running: dict[object, _QueuedCall] = {}
        self._done: deque[tuple[_QueuedCall, Any, BaseException | None]] = deque()
        self._newest: threading.Thread | None = None
        self._overdue: set[threading.Thread] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._usual_switch: float | None = None

    def run(
        self, work: Callable[[], _T], owner: object = None, size: int = 0
    ) -> asyncio.Future[_T]:
        """An owner's calls run one at a time. `size` is that of a save that it may replay."""
        seconds = self.seconds * (1 + size // _BYTES_PER_DEADLINE)
        call = _QueuedCall(work, owner or object(), seconds, self._loop.create_future())
        with self._lock:
            self._queues.setdefault(call.owner, deque()).append(call)
            self._change.notify()
        if self._newest is None:
            self._start_thread()
        if self._timer is None:
            self._timer = self._loop.call_later(_TICK_SECONDS, self._tick, time.monotonic())
        return call.future

    def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._switch_often(False)
        with self._lock:
            self._newest = None
            self._change.notify_all()

    def _start_thread(self) -> None:
        # A daemon, since nothing can interrupt a rule that waits in a system call.
        thread = threading.Thread(target=self._serve, name="boardcore-rules", daemon=True)
        with self._lock:
            self._newest = thread
            self._change.notify_all()
        thread.start()

    def _serve(self) -> None:
        woken = time.monotonic()
        with suppress(_Interruption, RuntimeError):  # The latter means that the loop has closed.
            while call := self._take():
                try:
                    self._done.append((call, call.work(), None))
                except BaseException as error:
                    self._done.append((call, None, error))
                call.returned = True
                if threading.current_thread() in self._overdue:
                    return  # It may be interrupted again, so it must not take the lock.
                with self._lock:
                    if self._running.get(call.owner) is call:
                        del self._running[call.owner]
                    self._change.notify()
                del call  # or an idle thread would keep a table in memory
                if not self._queues or time.monotonic() - woken > _BATCH_SECONDS:
                    self._loop.call_soon_threadsafe(self._deliver)
                    woken = time.monotonic()

    def _take(self) -> _QueuedCall | None:
        """The next call, or None if a newer thread has taken over."""
        with self._lock:
            while self._newest is threading.current_thread():
                if call := self._first_free():
                    queue = self._queues.pop(call.owner)
                    queue.popleft()
                    if queue:  # It goes to the back, so that a flood delays only its own table.
                        self._queues[call.owner] = queue
                    call.thread = threading.get_ident()
                    self._running[call.owner] = call
                    return call
                self._change.wait()
        return None

    def _first_free(self) -> _QueuedCall | None:
        free = (queue[0] for owner, queue in self._queues.items() if owner not in self._running)
        return next(free, None)

    def _deliver(self) -> None:
        while self._done:
            call, result, error = self._done.popleft()
            if call.future.done():
                continue
            if error is None:
                call.future.set_result(result)
            elif isinstance(error, Exception) and not isinstance(error, StopIteration):
                call.future.set_exception(error)
            else:  # A rule's `sys.exit` must not end the server.
                call.future.set_exception(bc.RulesError(f"a game's code raised {error!r}"))

    def _tick(self, last: float) -> None:
        self._deliver()
        now = time.monotonic()
        with self._lock:
            running = [call for call in self._running.values() if not call.returned]
            # Slow calls share a core, and so they share the time. A stop cannot wait for that.
            sharing = 1 if self.hurried else min(len(running), _MOST_SHARING)
            for call in running:
                call.ticks += 1
                if call.ticks > 1:
                    call.spent += min(now - last, 1) / sharing
                if call.spent > call.seconds / (max(self.seconds, 1) if self.hurried else 1):
                    self._give_up(call)
            slow = {call.thread for call in running if call.ticks > 1}
            held_up = self._newest and self._newest.ident in slow and self._first_free()
        if held_up or self._newest in self._overdue:
            self._start_thread()
        self._interrupt_overdue()
        self._switch_often(bool(slow or self._overdue))
        self._timer = None
        if self._queues or self._running or self._done or self._overdue:
            self._timer = self._loop.call_later(_TICK_SECONDS, self._tick, now)

    def _give_up(self, call: _QueuedCall) -> None:
        """Fail the call, and those of its owner that wait behind it."""
        error = NeverReturned(
            f"the game's code had not returned after {call.spent:.1f} s{_place(call)}"
        )
        behind = self._queues.pop(call.owner, ())
        del self._running[call.owner]
        self._done.extend((each, None, error) for each in (call, *behind))
        self._overdue.update(each for each in threading.enumerate() if each.ident == call.thread)

    def _interrupt_overdue(self) -> None:
        """Again at each tick, since a bare `except` may swallow the first."""
        self._overdue = {thread for thread in self._overdue if thread.is_alive()}
        for thread in self._overdue:
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(_Interruption))

    def _switch_often(self, wanted: bool) -> None:
        if wanted and self._usual_switch is None and sys.getswitchinterval() > 2 * _SWITCH_SECONDS:
            self._usual_switch = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
        elif not wanted and self._usual_switch is not None:
            sys.setswitchinterval(self._usual_switch)
            self._usual_switch = None


def _place(call: _QueuedCall) -> str:
    """Where the call stands: the game's own lines, the innermost last."""
    frame = sys._current_frames().get(call.thread)
    stack = traceback.extract_stack(frame) if frame else []
    own = [
        line
        for line in stack
        if not line.filename.startswith(_CORE) and line.filename != threading.__file__
    ]
    return ", at:\n" + "".join(traceback.format_list(own[-8:] or stack[-3:])).rstrip()
