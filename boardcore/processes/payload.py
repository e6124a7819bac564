"""Carries a value to wherever it is needed, and copies it only if that is another process."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakValueDictionary

from boardcore.processes.errors import Unsendable

_made: "WeakValueDictionary[tuple[int, str], Payload]" = WeakValueDictionary()
_opening: dict[int, "threading.RLock"] = {}
"""A lock for each process, since a fork may copy one that is held."""


class Payload:
    """As bytes, a value is loaded once by each worker and never by a scheduler.

    initializer: what has set the workers up, in their own import of the main script.
    with_values: whether imported code gets the caller's globals, and a game its attributes.
    """

    def __init__(
        self,
        value: Any = None,
        initializer: Callable[..., Any] | None = None,
        *,
        with_values: bool = True,
    ) -> None:
        self.with_values = with_values
        self.value = value
        self.initializer = initializer
        self.token = os.urandom(16).hex()
        self.problem = ""
        _made[os.getpid(), self.token] = self

    @cached_property
    def pickles(self) -> tuple[bytes, ...]:
        """The value in each form that it can take, the best first."""
        from boardcore.processes.pickling import Sender

        pickles = []
        # A worker's own import of the script has what cannot be copied, such as an open database.
        for imports_main in (True, False) if self.initializer else (False, True):
            sender = Sender(imports_main, self.initializer, with_values=self.with_values)
            try:
                pickles.append(sender.pickled((self.value, sender.named)))
            except Exception as error:
                self.problem = self.problem or str(error)
        return tuple(pickles)

    def open(self, *, own_process: bool = False) -> Any:
        """The value. `own_process` says that this process serves nobody else."""
        if "value" in vars(self):
            return self.value
        if not self.pickles:
            raise Unsendable(
                f"the game or a bot cannot be sent to other processes ({self.problem}): "
                "make that object in the bot's __init__ or the game's prepare(), or use one worker"
            )
        with _opening.setdefault(os.getpid(), threading.RLock()):
            value, named = _opened(self.token, self.pickles)
        if own_process:  # so that a bot can pickle its own classes
            vars(sys.modules["__main__"]).update(named)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (self.token, self.pickles, self.problem)


def _arrived(token: str, pickles: tuple[bytes, ...], problem: str) -> Payload:
    if (payload := _made.get((os.getpid(), token))) is None:
        payload = Payload.__new__(Payload)
        vars(payload).update(token=token, pickles=pickles, problem=problem)
    return payload


@lru_cache(maxsize=8)
def _opened(token: str, pickles: tuple[bytes, ...]) -> Any:
    """With the token in the key, no run meets what an earlier one left in its classes."""
    errors = []
    for each in pickles:
        try:
            return pickle.loads(each)
        except Unsendable:
            raise
        except Exception as error:
            errors.append(error)
    raise errors[0]
