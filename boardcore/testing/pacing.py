"""Shares a limited time out, so that the dearer checks reach all parts of every setting."""

import time
from collections import Counter
from collections.abc import Sequence
from math import inf

from boardcore.testing.walk import Check, Moment

_TIMES_FOR_EACH_KIND = 2
_SHARE_FOR_SAVES = 0.15
_FIRST_SECONDS_FOR_SAVES = 0.25


class Allowance:
    """Some seconds, from when it is made."""

    def __init__(self, seconds: float = inf) -> None:
        self._began, self.seconds = time.monotonic(), seconds

    @property
    def used(self) -> float:
        return time.monotonic() - self._began

    @property
    def left(self) -> float:
        return self.seconds - self.used

    def part(self, share: float, least: float = 0) -> "Allowance":
        """A share of what is left, or `least` seconds if that is more."""
        return Allowance(max(share * self.left, least))

    def is_on_time(self, moment: Moment, length: int) -> bool:
        """For a walk through a game of this length, which should use it evenly."""
        return self.used <= self.seconds * (moment.number + 1) / (length + 1)


class Pacer:
    """However late it is, a run checks the first few actions of each kind."""

    def __init__(self, whole: Allowance) -> None:
        self.checked = 0
        self._whole = whole
        self._times: Counter[tuple[type, type]] = Counter()
        self._spent_on_saves = 0.0

    def paced(self, checks: Sequence[Check], length: int, allowance: Allowance) -> Check:
        """Leaves out the moments of a game of this length at which it is behind its time."""

        def check(moment: Moment) -> None:
            kind = type(moment.match.question), type(moment.action)
            if allowance.is_on_time(moment, length) or self._times[kind] < _TIMES_FOR_EACH_KIND:
                self._times[kind] += 1
                self.checked += moment.action is not None
                for each in checks:
                    each(moment)

        return check

    def rationed(self, check: Check) -> Check:
        """For a check of saves, which costs a whole game and would crowd the others out."""

        def if_affordable(moment: Moment) -> None:
            whole = self._whole
            most = _FIRST_SECONDS_FOR_SAVES + _SHARE_FOR_SAVES * min(whole.used, whole.seconds)
            if self._spent_on_saves <= most or whole.seconds == inf:
                clock = Allowance()
                check(moment)
                self._spent_on_saves += clock.used

        return if_affordable


def now_and_then(check: Check, gap: int, offset: int) -> Check:
    """Makes a check every `gap` actions, or as soon after as it is called, and at the end."""
    latest = (offset - 1) // gap

    def sometimes(moment: Moment) -> None:
        nonlocal latest
        if (now := (moment.number + offset) // gap) > latest or moment.match.over:
            latest = now
            check(moment)

    return sometimes
