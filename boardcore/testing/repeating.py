"""Checks that a seed gives the same game again, here and in other processes."""

import os
import pickle
import random
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from hashlib import sha256
from io import StringIO
from typing import Any

from boardcore import BoardcoreError, Game
from boardcore.engine.inspection import fingerprint
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker
from boardcore.testing.failure import Broken, CheckFailed, require
from boardcore.testing.integrity import components_are_conserved
from boardcore.testing.pacing import Allowance
from boardcore.testing.walk import Moment, walk

RULE = "a seed always gives the same game"
_HASH_SEEDS = ("1", "2")


def check_here(game: Game[Any], seed: int, limit: int, allowance: Allowance, length: int) -> int:
    """Play a game twice, with the checks that all others assume to hold. Return its length.

    `length` is the one expected, by which the time is shared out.
    """
    untouched, first_half = random.getstate(), allowance.part(1 / 2)
    trail: dict[int, bytes] = {}

    def all_is_awaited(moment: Moment) -> None:
        """Loading finds most forgotten awaits. Of the rest, Python gives only a warning."""
        while caught:
            if str((each := caught.pop(0)).message).endswith("was never awaited"):
                problem = f"{each.filename}:{each.lineno}: {each.message}: await it, or queue it"
                raise Broken("rules are awaited", problem)

    def own_chance_only(moment: Moment) -> None:
        if moment.number < 200 or moment.match.over:
            problem = "the rules use the global `random`: use t.rng, or the rng given to setup()"
            require(random.getstate() == untouched, RULE, problem)

    def record(moment: Moment) -> None:
        if moment.match.over or first_half.is_on_time(moment, length):
            components_are_conserved(moment)
            trail[moment.number] = fingerprint(moment.match)

    def compare(moment: Moment) -> None:
        if moment.match.over or moment.number in trail:
            problem = "it differs when played again: is anything kept outside the state?"
            require(trail.get(moment.number) == fingerprint(moment.match), RULE, problem)

    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "coroutine .* was never awaited")
        walk(game, seed, [all_is_awaited, own_chance_only, record], limit)
    walk(game, seed, [compare], limit)
    return max(trail)


def can_be_pickled(game: Game[Any]) -> bool:
    try:
        pickle.dumps(game)
    except (pickle.PicklingError, AttributeError):
        return False
    return True


def check_elsewhere(runs: Sequence[tuple[Game[Any], int]], allowance: Allowance) -> bool:
    """Whether the games could be played in other processes; they must come out the same.

    After the first, it takes as many as there is time for.
    """
    if not all(can_be_pickled(game) for game, _ in runs):
        return False
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(_worker(each))) for each in _HASH_SEEDS]
        for game, seed in runs:
            # They must work everything out afresh, or they would inherit the order of our sets.
            payload = Payload(game, with_values=False)
            if _answers(workers, payload, None) is None:
                return False
            if _answers(workers, payload, seed) != {_signature(game, seed)}:
                problem = "it differs in another process: does it rely on a set's order, or hash()?"
                raise CheckFailed(RULE, problem, game, seed, [])
            if allowance.left <= 0:
                break
    return True


def _signature(game: Game[Any], seed: int) -> str:
    return sha256(walk(game, seed).to_json()).hexdigest()


def _worker(hash_seed: str) -> Worker:
    return Worker(_signer, Payload(), environment={**os.environ, "PYTHONHASHSEED": hash_seed})


def _answers(workers: Sequence[Worker], *job: object) -> set[str] | None:
    """None if the job failed in any of them."""
    for worker in workers:
        worker.send(*job)
    try:
        return {worker.receive() for worker in workers}
    except BoardcoreError:
        return None


def _signer(_: None) -> Callable[[Payload, int | None], str]:
    def sign(payload: Payload, seed: int | None) -> str:
        """With no seed, only load the game."""
        game = payload.open(own_process=True)
        # Whatever the rules print was shown when the caller played them.
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            return "" if seed is None else _signature(game, seed)

    return sign
