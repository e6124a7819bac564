"""Whether a seat's screen tells more than a spectator's, so that a shared device must hide it."""

from typing import Any

from msgspec.structs import replace

import boardcore as bc
from boardcore.engine.inspection import (
    event_count,
    is_sealed,
    open_question,
    sees_a_secret,
)
from boardcore.engine.play.seeing.undo_check import unseen_items
from boardcore.render.compose import picture_of
from boardcore.render.replay.story import Story

_SAMPLES = 4
_OPTIONS_COMPARED = 30


def is_private(story: Story, view: bc.View[Any]) -> bool:
    """`story` has the viewer's latest events: those that the screen tells."""
    match, seat = story.match, view.seat
    if seat is None or match.over:
        return False
    return (
        sees_a_secret(match, seat)
        or (is_sealed(match) and seat in open_question(match).asked)
        # Without a private event among them, they are the spectator's latest too.
        or story.events != story.public_events
        or _draws_what_it_knows(match.game, view, story.public_view)
        or _options_tell(match, seat)
    )


def has_a_secret(match: bc.Match[Any], seat: int) -> bool:
    """Whether the seat sees or remembers more than a spectator, so that its options may tell."""
    return (
        is_sealed(match)
        or sees_a_secret(match, seat)
        or match.view(seat).known != match.view(None).known
        or event_count(match, seat) != event_count(match, None)
    )


def _draws_what_it_knows(game: bc.Game[Any], view: bc.View[Any], public: bc.View[Any]) -> bool:
    if view.known == public.known:
        return False
    return picture_of(game, view) != picture_of(game, replace(view, known=public.known))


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
