"""A quick plan of one move, for the many positions that a search passes through."""

from collections.abc import Callable
from typing import Any

from boardcore import Action, Match, Rng
from boardcore.bots.judge import Worth
from boardcore.bots.moves import (
    LONGEST,
    Line,
    candidates,
    fill_in_others,
    goes_on,
    is_free,
    never,
    play_candidate,
)
from boardcore.engine.play.chance_detector import Luck

BREADTH = 3
"""How far down a shortlist it looks."""
MOST_TRIED = 64
"""How many actions it tries at a question that has no shortlist."""


def sketch(
    sample: Match[Any],
    seat: int,
    rng: Rng,
    worth: Worth,
    cautious: bool,
    late: Callable[[], bool] = never,
) -> list[Line]:
    """Some good moves, best first. It uses the sample up.

    It settles one question at a time, and judges each answer with the first candidate at every
    later question. So its work is the sum of the questions' sizes, where a `Planner`'s is their
    product. A free action is a move of its own. With `cautious`, a move ends at a roll or a draw.
    """
    fill_in_others(sample, seat, rng)
    luck = Luck(sample, seat) if cautious else None
    worths: dict[Line, float] = {}
    line: Line = ()
    best: Line = ()
    while True:
        options = list(candidates(sample, seat, rng, BREADTH))
        if len(options) > MOST_TRIED:
            options[1:] = rng.sample(options[1:], MOST_TRIED)
        for action in options:
            if worths and late():
                break
            if best and action == best[len(line)]:
                continue
            after = sample.clone()
            move = _finished(after, seat, rng, line, action, luck)
            worths[move] = worth(after, seat)
            if not line and is_free(sample, action) and worths[move] <= worth(sample, seat):
                worths[move] = float("-inf")  # or it could be played for ever
        best = max(worths, key=worths.__getitem__)
        if len(best) <= len(line) + 1 or best[: len(line)] != line:
            return sorted(worths, key=worths.__getitem__, reverse=True)
        sample.play(seat, best[len(line)])
        line = best[: len(line) + 1]


def _finished(
    match: Match[Any], seat: int, rng: Rng, line: Line, action: Action, luck: Luck | None
) -> Line:
    """Play the action and what follows it, and give the part that could be planned."""
    sure = True
    for _ in range(LONGEST - len(line)):
        play_candidate(match, seat, action)
        if sure:
            line = (*line, action)
            sure = luck is None or not luck.struck(match)
        if not goes_on(match, seat):
            break
        action = next(candidates(match, seat, rng, 1))
    return line
