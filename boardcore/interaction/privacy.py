"""Whether a seat's screen tells more than a spectator's, so that a shared device must hide it."""

from typing import Any

from msgspec.structs import replace

import boardcore as bc
from boardcore.engine.inspection import (
    event_count,
    is_sealed,
    latest_events,
    open_question,
    sees,
    zones,
)
from boardcore.engine.play.seeing.undo_check import unseen_items
from boardcore.render.compose import picture_of

_SAMPLES = 4
_OPTIONS_COMPARED = 30


def is_private(match: bc.Match[Any], seat: int, events: list[bc.Event]) -> bool:
    """`events` are the seat's latest: those that the screen tells."""
    if match.over:
        return False
    return (
        _sees_a_secret(match, seat)
        or (is_sealed(match) and seat in open_question(match).asked)
        # Without a private event among them, they are the spectator's latest too.
        or events != latest_events(match, None, len(events))
        or _draws_what_it_knows(match, seat)
        or _options_tell(match, seat)
    )


def has_a_secret(match: bc.Match[Any], seat: int) -> bool:
    """Whether the seat sees or remembers more than a spectator, so that its options may tell."""
    return (
        is_sealed(match)
        or _sees_a_secret(match, seat)
        or match.view(seat).known != match.view(None).known
        or event_count(match, seat) != event_count(match, None)
    )


def _sees_a_secret(match: bc.Match[Any], seat: int) -> bool:
    return any(
        sees(match, seat, zone) and not sees(match, None, zone) and zone.contents(match.state)
        for zone in zones(match.game)
    )


def _draws_what_it_knows(match: bc.Match[Any], seat: int) -> bool:
    view, public = match.view(seat), match.view(None).known
    if view.known == public:
        return False
    return picture_of(match.game, view) != picture_of(match.game, replace(view, known=public))


def _options_tell(match: bc.Match[Any], seat: int) -> bool:
    """They may name what the seat only remembers, such as cards of the deck that it looked at."""
    if seat not in match.to_act or not unseen_items(match, None):
        return False

    def offered(position: bc.Match[Any]) -> object:
        actions = position.actions(seat)
        return len(actions), actions[:_OPTIONS_COMPARED]

    real = offered(match)
    try:
        return any(offered(match.resample(None, seed)) != real for seed in range(_SAMPLES))
    except bc.RulesError:
        return True  # The question makes sense only on some deals.
