"""Taking back a person's last move, with the bots' replies to it.

An undo is free only if nothing that rests on a secret has been learnt since the move. Whether it
is free rests only on what the seat knows: not on the deal, nor on the others' sealed actions.
"""

from collections.abc import Callable, Container
from itertools import islice
from typing import Any, NamedTuple

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import (
    answer_of,
    history_backwards,
    history_length,
    is_sealed,
    open_question,
)
from boardcore.engine.play.seeing.undo_check import taught_seat, unseen_items


class UnfairUndo(bc.BoardcoreError):
    """An undo was refused, though people who trust each other may have it all the same."""


class Undoer(NamedTuple):
    """Finds a person's last move among those of the bots, and those that were made for people."""

    bots: Container[int]
    answered_for: Container[int]
    is_unasked: Callable[[bc.Match[Any], int], bool]
    """Whether the open question is one that is declined for a seat."""

    def might_undo(self, match: bc.Match[Any], seat: int) -> bool:
        """A quick answer, which does not ask whether anything has been revealed."""
        if self._has_answered(match, seat):
            return True
        try:
            self._own_move(match, seat, ())
        except bc.BoardcoreError:
            return False
        return not match.over

    def taken_back(
        self, match: bc.Match[Any], seat: int, *, present: Container[int] = (), anyway: bool = False
    ) -> bc.Match[Any]:
        """The match before the seat's last action or sealed answer, and the bots' replies to it.

        `present` are at the same keyboard, so it is known that they have not begun to answer.
        """
        if self._has_answered(match, seat):
            earlier = match.clone()
        else:
            earlier = match.rewound(self._own_move(match, seat, present))
            if not anyway:
                _check_fair(earlier, seat, match, self.bots)
        while answer_of(earlier, seat):
            earlier.retract(seat)
        return earlier

    def last_decision(self, match: bc.Match[Any]) -> tuple[int, int]:
        """The place in the history of the last action that a person chose, and their seat."""
        for number, seat, action in history_backwards(match):
            if seat in self.bots:
                continue
            doubtful = seat in self.answered_for and isinstance(action, bc.Pass | bc.Done)
            if not (doubtful and self.is_unasked(match.rewound(number), seat)):
                return number, seat
        raise bc.BoardcoreError(Text("there is no move to undo"))

    def _has_answered(self, match: bc.Match[Any], seat: int) -> bool:
        """Whether the seat itself has given some of a sealed answer that is still open."""
        answer = answer_of(match, seat)
        if len(answer) != 1 or seat not in self.answered_for:
            return bool(answer)
        before = match.clone()
        before.retract(seat)
        return not self.is_unasked(before, seat)

    def _own_move(self, match: bc.Match[Any], seat: int, present: Container[int]) -> int:
        for other in open_question(match).asked if is_sealed(match) else ():
            if other != seat and other not in self.bots and other not in present:
                raise bc.BoardcoreError(Text("others may have begun to answer"))
        number, mover = self.last_decision(match)
        if mover != seat:
            raise bc.BoardcoreError(Text("somebody else has moved since"))
        return number


def _check_fair(
    before: bc.Match[Any], seat: int, match: bc.Match[Any], bots: Container[int]
) -> None:
    if match.over:
        raise UnfairUndo(Text("the match is over"))
    # The answers to a question that is still sealed have told nobody anything.
    sealed = sum(len(answer_of(match, other)) for other in range(match.game.players))
    since = history_length(match) - history_length(before)
    latest = islice(history_backwards(match), sealed, since)
    moves, after = tuple((mover, action) for _, mover, action in latest)[::-1], before.clone()
    replied = False
    for mover, action in moves:
        # Even a pass may rest on a secret. To ask whether this bot has one would tell of that.
        replied = replied or (mover in bots and unseen_items(after, seat) > 0)
        after.play(mover, action)
    if replied:
        raise UnfairUndo(
            Text("a bot has answered since that move, which may have revealed something")
        )
    if taught_seat(before, seat, moves, after):
        raise UnfairUndo(Text("something has been revealed since that move"))
