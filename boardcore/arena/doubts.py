"""Whether a run's bots play well enough for its figures to mean much."""

from collections.abc import Iterator, Sequence
from typing import Any

from boardcore import Game
from boardcore.arena.estimates import Estimate
from boardcore.arena.running.simulate import simulate
from boardcore.arena.summary import Standing, Summary
from boardcore.bots import BotSpec, GreedyBot, MctsBot
from boardcore.bots.judge import has_evaluation
from boardcore.engine.inspection import seating_of

FEWEST_GAMES = 20
"""A shorter run is a quick look, and is not doubted."""
TRIALS = 10, 40
"""The games against `random`, of which the second lot is played only if the first leaves doubt."""


def unproven(
    game: Game[Any], bots: Sequence[BotSpec], summary: Summary, **running: Any
) -> Iterator[BotSpec]:
    """The bots that do not clearly beat `random`.

    The run itself tells, if `random` was their rival in it. Otherwise a few more games are played,
    for a built-in bot that has only the score to go by. `running` are keywords of `simulate`.
    """
    if summary.finished < FEWEST_GAMES:
        return
    for bot in {bot.name: bot for bot in bots if bot.name != "random"}.values():
        if summary.bots.keys() == {bot.name, "random"} and seating_of(game).has_rivals:
            if not _is_ahead(game, summary.bots[bot.name]):
                yield bot
        elif _goes_by_score(game, bot) and not any(_wins(game, bot, n, running) for n in TRIALS):
            yield bot


def _goes_by_score(game: Game[Any], bot: BotSpec) -> bool:
    is_helped = has_evaluation(game) or game.weights or "weights" in bot._keywords
    return bot._class in (GreedyBot, MctsBot) and not is_helped


def _wins(game: Game[Any], bot: BotSpec, games: int, running: dict[str, Any]) -> bool:
    """A bot whose trials all fail is given the benefit of the doubt."""
    seating = seating_of(game)
    seats = [bot if seat in seating.teams[0] else "random" for seat in range(game.players)]
    ours = simulate(game, seats, games, **running).bots.get(bot.name)
    if ours is None or seating.has_rivals:
        return ours is None or _is_ahead(game, ours)
    theirs = simulate(game, "random", games, **running).bots.get("random")
    return (
        theirs is None
        or _is_above(ours.score, theirs.score.high or theirs.score.value)
        or _is_above(ours.win_rate, theirs.win_rate.high or 0)
    )


def _is_ahead(game: Game[Any], standing: Standing) -> bool:
    fair_share = 1 / len(seating_of(game).teams)
    return _is_above(standing.win_rate, fair_share) or _is_above(standing.lead, 0)


def _is_above(estimate: Estimate | None, mark: float) -> bool:
    return estimate is not None and estimate.low is not None and estimate.low > mark
