"""A table between two changes. It never changes, so any thread may read it."""

from typing import Any, NamedTuple

from msgspec.structs import replace

import boardcore as bc
from boardcore.engine.inspection import event_count, history_length
from boardcore.interaction.session import Session
from boardcore.web.jobs import PackedMatch
from boardcore.web.storage.records import Branch, MatchProgress, Setup, TableRow


class TablePosition(NamedTuple):
    match: bc.Match[Any]
    """It is never played on."""
    setup: Setup
    branch: Branch
    packed: PackedMatch
    digest: str | None
    due: float | None
    """When the clock runs out for the people who are to act, as Unix time."""
    changed: float
    notice: str = ""
    """What everyone at the table should be told of a fault or an edit."""
    stopped: bool = False
    """Whether the game's code once failed to return here. None of it is then run."""
    spare: float | None = None
    """The seconds that were left when a clock last stopped. An undo gives back only these."""

    def row(self, table: str) -> TableRow:
        return TableRow(table, self.setup, MatchProgress.of(self.match), self.changed)

    def people_to_act(self) -> list[int]:
        return [seat for seat in self.match.to_act if not self.setup.seats[seat].bot]

    def session(self) -> Session:
        seats = list(enumerate(self.setup.seats))
        return Session(
            self.match,
            bots=[number for number, seat in seats if seat.bot],
            passers=[number for number, seat in seats if seat.passes_windows],
            seed=self.setup.bot_seed,
            auto=[number for number, seat in seats if seat.auto],
            hands=[number for number, seat in seats if seat.hand],
            company=sum(seat.is_held for _, seat in seats) > 1,
        )

    def after(self, session: Session, now: float) -> "TablePosition":
        """With a session's match and raised hands, and the clock as they leave it."""
        setup, seats = self.setup, list(enumerate(self.setup.seats))
        if any(seat.hand != (number in session.hands) for number, seat in seats):
            hands = (replace(seat, hand=number in session.hands) for number, seat in seats)
            setup = replace(setup, seats=tuple(hands))
        later = self._replace(match=session.match, setup=setup, changed=now)
        if self.due is not None and later.match is self.match:
            return later  # Or a seat could gain time by lending itself to a bot for a moment.
        spare = self.spare if self.due is None else max(0, self.due - now)
        if setup.clock is None or not later.people_to_act():
            return later._replace(due=None, spare=spare)
        if self.due is not None and _same_question(self.match, later.match):
            return later
        if self.spare is not None and history_length(later.match) < history_length(self.match):
            return later._replace(due=now + self.spare)
        return later._replace(due=now + setup.clock, spare=spare)


def _same_question(before: bc.Match[Any], after: bc.Match[Any]) -> bool:
    """By what a spectator sees, since everybody sees the clock: a sealed action leaves it alone."""
    if set(before.to_act) <= set(after.to_act):
        return event_count(before, None) == event_count(after, None)
    return set(after.to_act) < set(before.to_act)


def look_alike(one: TablePosition, other: TablePosition, seat: int | None) -> bool:
    """Whether a seat has the same view, events and question, as after others' sealed actions."""
    a, b = one.match, other.match
    if a is b:
        return True
    if a.game is not b.game or event_count(a, seat) != event_count(b, seat):
        return False
    return (seat in a.to_act) == (seat in b.to_act) and a.view(seat) == b.view(seat)
