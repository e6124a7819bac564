"""Where the time of random games goes, by decision and step."""

import gc
import random
from collections import Counter
from collections.abc import Callable
from time import perf_counter
from typing import Any

import boardcore as bc
from boardcore.engine.inspection import wrap_steps


def profile(game: bc.Game[Any], seconds: float) -> list[dict[str, Any]]:
    """A row for each part, the slowest first. It leaves timers in the game: load one for it.

    An action's time runs up to the next question, less that of the function steps on the way.
    """
    spent: dict[tuple[str, str], float] = {}
    calls: Counter[tuple[str, str]] = Counter()
    within = 0.0

    def timed(key: tuple[str, str], work: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal within
        before, began = within, perf_counter()
        answer = work(*arguments)
        took = perf_counter() - began
        spent[key] = spent.get(key, 0) + took - (within - before)
        calls[key] += 1
        within = before + took
        return answer

    wrap_steps(game, lambda name, step: lambda *given: timed((name, "step"), step, *given))
    rng, games, end = random.Random(0), 0, perf_counter() + seconds
    gc.collect()  # or what came before would be charged to some rule
    while not games or perf_counter() < end:
        match = timed(("setup", "start"), game.start, games)
        while not match.over:
            seat, name = match.to_act[0], type(match.question).__name__
            action = rng.choice(timed((name, "options"), match.actions, seat))
            timed((name, "action"), match.play, seat, action)
        games += 1
    return [
        {
            "name": name,
            "part": part,
            "share": round(took / within, 4),
            "us": round(took / calls[name, part] * 1e6, 2),
            "per_game": round(calls[name, part] / games, 2),
        }
        for (name, part), took in sorted(spent.items(), key=lambda each: -each[1])
    ]
