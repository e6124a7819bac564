"""Shares a limited time out over a game, so that the dearer checks reach all parts of it."""

import time
from collections import Counter
from collections.abc import Sequence

from boardcore.testing.walk import Check, Moment

_FIRST_ACTIONS = 300
_TIMES_FOR_EACH_KIND = 2


class Pacer:
    """A run's first actions, and the first few of each kind, are checked however late it is."""

    def __init__(self) -> None:
        self.checked = 0
        self._times: Counter[tuple[type, type]] = Counter()

    @property
    def has_begun(self) -> bool:
        return self.checked >= _FIRST_ACTIONS

    def paced(self, checks: Sequence[Check], length: int, deadline: float | None) -> Check:
        """Leaves out the moments of a game of this length at which it is behind its time."""
        began = time.monotonic()

        def check(moment: Moment) -> None:
            kind = type(moment.match.question), type(moment.action)
            if deadline and self.has_begun and self._times[kind] >= _TIMES_FOR_EACH_KIND:
                share = (moment.number + 1) / (length + 1)
                if time.monotonic() > began + share * (deadline - began):
                    return
            self._times[kind] += 1
            self.checked += moment.action is not None
            for each in checks:
                each(moment)

        return check
