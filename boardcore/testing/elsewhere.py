"""Plays seeded games in another process, to see that they come out the same there."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from hashlib import sha256
from io import StringIO
from typing import Any

from boardcore import BoardcoreError, Game
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker
from boardcore.testing.walk import walk

Runs = Sequence[tuple[Game[Any], int]]


def signature(game: Game[Any], seed: int) -> str:
    return sha256(walk(game, seed).to_json()).hexdigest()


def signatures_elsewhere(runs: Runs, hash_seed: int) -> list[str] | None:
    """None if the games cannot be taken to another process."""
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    # The other process must work everything out afresh, or it would inherit the order of our sets.
    payload = Payload(runs, with_values=False)
    found = []
    with closing(Worker(_signer, payload, environment=environment)) as worker:
        try:
            worker.call(None)
        except BoardcoreError:
            return None
        with suppress(BoardcoreError):
            for number in range(len(runs)):
                found.append(worker.call(number))
    return found + ["failed"] * (len(runs) - len(found))


def _signer(runs: Runs) -> Callable[[int | None], str]:
    def sign(number: int | None) -> str:
        # Whatever the rules print was shown when the caller played them.
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            return "" if number is None else signature(*runs[number])

    return sign
