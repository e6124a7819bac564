"""Taking back a person's last move, with the bots' replies to it.

An undo is free only if nothing that rests on a secret has been learnt since the move. Whether it
is free rests only on what the seat knows: not on the deal, nor on the others' sealed actions.
"""

from collections.abc import Container
from typing import Any

import boardcore as bc
from boardcore.engine.inspection import answer_of, is_sealed, is_window
from boardcore.engine.play.seeing.undo_check import taught_seat, unseen_items


class UnfairUndo(bc.BoardcoreError):
    """An undo was refused, though people who trust each other may have it all the same."""


def might_undo(
    match: bc.Match[Any], seat: int, bots: Container[int], passers: Container[int]
) -> bool:
    """A quick answer, which does not ask whether anything has been revealed."""
    if answer_of(match, seat):
        return True
    try:
        _own_move(match, seat, bots, passers, ())
    except bc.BoardcoreError:
        return False
    return not match.over


def taken_back(
    match: bc.Match[Any],
    seat: int,
    bots: Container[int],
    passers: Container[int],
    *,
    present: Container[int] = (),
    anyway: bool = False,
) -> bc.Match[Any]:
    """The match before the seat's last action or sealed answer, and the bots' replies to it.

    `passers` have their windows passed for them, so their passes are no moves of their own.
    `present` are at the same keyboard, so it is known that they have not begun to answer.
    """
    if answer_of(match, seat):
        earlier = match.clone()
    else:
        start = _own_move(match, seat, bots, passers, present)
        earlier = match.rewound(start)
        if not anyway:
            _check_fair(earlier, seat, match, bots)
    while answer_of(earlier, seat):
        earlier.retract(seat)
    return earlier


def last_decision(
    match: bc.Match[Any], bots: Container[int], passers: Container[int]
) -> tuple[int, int]:
    """The place in the history of the last action that a person chose, and that person's seat."""
    history = match.history
    for number in reversed(range(len(history))):
        seat, action = history[number]
        passed = seat in passers and isinstance(action, bc.Pass)
        if seat not in bots and not (passed and is_window(match.rewound(number))):
            return number, seat
    raise bc.BoardcoreError("there is no move to undo")


def _own_move(
    match: bc.Match[Any],
    seat: int,
    bots: Container[int],
    passers: Container[int],
    present: Container[int],
) -> int:
    asked = match.view(seat).asked if is_sealed(match) else ()
    if any(other != seat and other not in bots and other not in present for other in asked):
        raise bc.BoardcoreError("others may have begun to answer")
    number, mover = last_decision(match, bots, passers)
    if mover != seat:
        raise bc.BoardcoreError("somebody else has moved since")
    return number


def _check_fair(
    before: bc.Match[Any], seat: int, match: bc.Match[Any], bots: Container[int]
) -> None:
    if match.over:
        raise UnfairUndo("the match is over")
    # The answers to a question that is still sealed have told nobody anything.
    history = match.history
    sealed = sum(len(answer_of(match, other)) for other in range(match.game.players))
    moves, after = history[len(before.history) : len(history) - sealed], before.clone()
    replied = False
    for mover, action in moves:
        # Even a pass may rest on a secret. To ask whether this bot has one would tell of that.
        replied = replied or (mover in bots and unseen_items(after, seat) > 0)
        after.play(mover, action)
    if replied:
        raise UnfairUndo("a bot has answered since that move, which may have revealed something")
    if taught_seat(before, seat, moves, after):
        raise UnfairUndo("something has been revealed since that move")
