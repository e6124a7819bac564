"""Seeded random games, with checks made at every step."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from boardcore import Action, BoardcoreError, Game, Match, Rng
from boardcore.engine.inspection import answer_of
from boardcore.testing.failure import Broken, CheckFailed

MAX_ACTIONS = 20_000


class Moment(NamedTuple):
    """A match just before `seat` plays `action`; both are None once it is over."""

    match: Match[Any]
    seat: int | None
    action: Action | None
    number: int
    rng: Rng


Check = Callable[[Moment], None]


def walk(
    game: Game[Any],
    seed: int,
    checks: Iterable[Check] = (),
    limit: int = MAX_ACTIONS,
    stop: int | None = None,
) -> Match[Any]:
    """Play one random game, or its first `stop` actions.

    The checks draw their own numbers, so they do not alter it.
    """
    moves, chance = Rng(seed, "walk"), Rng(seed, "checks")
    replay: list[tuple[int, Action]] = []
    rule = "rules run"
    try:
        match = game.start(seed)
        while not match.over:
            if len(replay) == stop:
                return match
            if len(replay) >= limit:
                raise Broken("games end", f"it is not over after {limit:,} random actions")
            rule = "someone can act"
            seat = moves.choice(match.to_act)
            action = moves.choice(match.actions(seat))
            rule = "rules run"
            moment = Moment(match, seat, action, len(replay), chance)
            for check in checks:
                check(moment)
            replay.append((seat, action))
            match.play(seat, action)
        for check in checks:
            check(Moment(match, None, None, len(replay), chance))
    except (Broken, BoardcoreError) as error:
        rule, problem = error.args if isinstance(error, Broken) else (rule, str(error))
        texts = [(seat, str(action)) for seat, action in replay]
        raise CheckFailed(rule, problem, game, seed, texts) from error.__cause__
    return match


def finish_answer(match: Match[Any], seat: int, rng: Rng) -> list[Action]:
    """Play random actions until the seat's sealed answer is whole, and return them."""
    actions = []
    while True:
        actions.append(rng.choice(match.actions(seat)))
        match.play(seat, actions[-1])
        if seat not in match.to_act or not answer_of(match, seat):
            return actions
