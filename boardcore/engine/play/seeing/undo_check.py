"""Whether some actions have given away a secret, so that taking them back would be unfair.

A refusal is itself news. So the actions are tried on samples, which rest only on what a viewer
knows, and the real match is asked only for what that viewer has seen of it.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.events import Played
from boardcore.errors import BoardcoreError

if TYPE_CHECKING:
    from boardcore.engine.play.match import Match

# A rule may test one place for one of n items. All of 5n samples miss that once in e^5 = 148.
_SAMPLES_PER_ITEM = 5
_FEWEST_SAMPLES, _MOST_SAMPLES = 24, 5000
_DEALT_ITEMS = 100  # what a value that is dealt counts as: a board of about that many cells


def unseen_items(match: "Match[Any]", viewer: int | None) -> int:
    """How many items the largest secret is one of; 0 if the viewer sees all that there is."""
    table = match._table
    bit = len(table.seats) if viewer is None else viewer
    sizes = [
        len(zone.pool.items if zone.pool else zone.among or range(_DEALT_ITEMS))
        for zone in match.game._engine.layout.zones
        if not table._known.sees(zone) >> bit & 1 and zone.contents(table.state)
    ]
    return max(sizes, default=0)


def samples(match: "Match[Any]", viewer: int | None) -> Iterator["Match[Any]"]:
    """Enough deals to show each item in each place; or a clone, if nothing is hidden."""
    if not (items := unseen_items(match, viewer)):
        yield match.clone()
        return
    for seed in range(min(max(_FEWEST_SAMPLES, _SAMPLES_PER_ITEM * items), _MOST_SAMPLES)):
        yield match.resample(viewer, seed)


def taught_seat(
    before: "Match[Any]", seat: int, moves: Sequence[tuple[int, Action]], after: "Match[Any]"
) -> bool:
    """Whether the moves turn anything up, or would have looked different to the seat."""
    since = before._table._told(seat)

    def seen(match: "Match[Any]") -> object:
        return match.view(seat), match.events(seat, since), match.to_act

    real = seen(after)
    for sample in samples(before, seat):
        for mover, action in moves:
            try:
                sample.play(mover, action)
            except BoardcoreError:
                return True
            if sample._unveiled():
                return True
        if seen(sample) != real:
            return True
    return False


def told_anything(before: "Match[Any]", seat: int, action: Action, after: "Match[Any]") -> bool:
    """Whether one action taught its seat anything, or the others by being legal at all."""
    if taught_seat(before, seat, [(seat, action)], after):
        return True
    public = after.events(None, before._table._told(len(before._table.seats)))
    if public[:1] != [Played(seat, action)]:
        return False  # It is sealed.
    return any(action not in sample.actions(seat) for sample in samples(before, None))
