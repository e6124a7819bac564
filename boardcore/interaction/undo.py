"""Taking back one person's move at a table where others play too.

Whether it is allowed must not depend on another seat's sealed actions, which are secret.
"""

from collections.abc import Container
from typing import Any

import boardcore as bc
from boardcore.engine.inspection import answer_of, is_sealed

_FURTHEST = 200


def might_undo(
    match: bc.Match[Any], seat: int, bots: Container[int], passers: Container[int]
) -> bool:
    """A quick answer, which does not ask whether anything has been revealed."""
    return bool(answer_of(match, seat)) or isinstance(_distance(match, seat, bots, passers), int)


def taken_back(
    match: bc.Match[Any], seat: int, bots: Container[int], passers: Container[int]
) -> bc.Match[Any]:
    """The match before the seat's last action or sealed answer, and the bots' replies to it.

    `passers` have their windows passed for them, so their passes are no moves of their own.
    """
    match = match.clone()
    if not answer_of(match, seat):
        distance = _distance(match, seat, bots, passers)
        if isinstance(distance, str):
            raise bc.BoardcoreError(distance)
        try:
            for _ in range(distance):
                match.undo(past_reveal=False)
        except bc.RulesError:
            raise
        except bc.BoardcoreError:
            raise bc.BoardcoreError("something has been revealed since that move") from None
    while answer_of(match, seat):
        match.retract(seat)
    return match


def _distance(
    match: bc.Match[Any], seat: int, bots: Container[int], passers: Container[int]
) -> int | str:
    """How many actions to undo, or why not."""
    if match.over:
        return "the match is over"
    if is_sealed(match) and any(s != seat and s not in bots for s in match.view(seat).asked):
        return "others may have begun to answer"
    for count, (mover, action) in enumerate(reversed(match.history[-_FURTHEST:]), 1):
        if mover not in bots and not (mover in passers and isinstance(action, bc.Pass)):
            return count if mover == seat else "somebody else has moved since"
    return "there is no move to undo"
