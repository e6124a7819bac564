"""A match as its one learner meets it: the bots move between one step and the next."""

from collections.abc import Iterable
from operator import index
from typing import Any

from boardcore import Action, BoardcoreError, Game, IllegalAction, LoadError, Match, Rng, RulesError
from boardcore.adapters.checks import checked_max_steps, checked_word
from boardcore.adapters.encoding import shared_masks
from boardcore.adapters.rewards import REWARDS, Payment, forfeit_scores, points
from boardcore.bots import BotSpec, Turn
from boardcore.support.messages import counted, quoted

Opponents = str | type[Any] | BotSpec | Iterable[str | type[Any] | BotSpec]

MOST_REFUSALS = 100
_MOST_DEALS = 100
_MOST_UNASKED = 100_000


class EpisodeSettings:
    """What all the episodes of an environment share, checked once."""

    def __init__(
        self,
        game: Game[Any],
        opponents: Opponents,
        seat: int | None,
        reward: str,
        skip_forced: bool,
        illegal: str,
        max_steps: int | None,
    ) -> None:
        if not isinstance(game, Game):
            raise LoadError(f"{quoted(game)} is not a loaded game: call boardcore.load first")
        if not isinstance(skip_forced, bool):
            raise LoadError(f"skip_forced is True or False, not {quoted(skip_forced)}")
        self.game, self.skip_forced = game, skip_forced
        self.masks = shared_masks(game)
        self.opponents = _opponents(game, opponents)
        self.seat = None if seat is None else _seat(game, seat)
        self.reward = checked_word("reward", reward, [*REWARDS, "score_change"])
        self.illegal = checked_word("illegal", illegal, ["lose", "ignore", "raise"])
        self.max_steps = None if max_steps is None else checked_max_steps(max_steps)

    def deal(self, seed: int) -> "Episode":
        """The episode of `game.start(seed)`, or of another deal if that never asks the learner."""
        seeds = None
        for _ in range(_MOST_DEALS):
            episode = Episode(self, seed)
            if not episode.match.over:
                return episode
            seeds = seeds or Rng(seed, "deals")
            seed = seeds.randrange(2**62)
        raise RulesError(
            f"{self.game.name} ended before the learner had a choice, {_MOST_DEALS} deals in a row"
        )


class Episode:
    """Between calls, either the learner is to act or the episode has `stopped`."""

    def __init__(self, settings: EpisodeSettings, seed: int) -> None:
        players = settings.game.players
        self.settings = settings
        self.match: Match[Any] = settings.game.start(seed)
        self.seat = Rng(seed, "seat").randrange(players) if settings.seat is None else settings.seat
        others = [(self.seat + 1 + place) % players for place in range(players - 1)]
        self._bots = {
            seat: (spec.name, spec(), Rng(seed, f"bot {seat}"))
            for seat, spec in zip(others, settings.opponents, strict=True)
        }
        self._steps = self._refusals = 0
        self._refusal = ""
        self._points = self._known_points() if settings.reward == "score_change" else 0.0
        self.stopped = self.terminated = False
        self._play_others(None)  # Gymnasium has no way to stop an episode before its first step

    def action(self, number: Any) -> Action:
        """What an id means, if `step` will take it. Nothing changes."""
        if self.stopped:
            raise IllegalAction("the episode has stopped: call reset()")
        action: Action = self.settings.masks.from_id(number, self.match)
        if self.settings.illegal == "raise" and action not in self.match.actions(self.seat):
            self.match.play(self.seat, action)  # which says why not
        return action

    def step(self, action: Action) -> float:
        """Play for the learner, and on to its next question. Gives the reward."""
        match, settings = self.match, self.settings
        try:
            match.play(self.seat, action)
        except IllegalAction as error:
            self._refusal, self._refusals = str(error), self._refusals + 1
            self.terminated = settings.illegal == "lose"
            self.stopped = self.terminated or self._refusals == MOST_REFUSALS
            return self._forfeit() if self.stopped else 0.0
        self._refusal, self._refusals = "", 0
        self._steps += 1
        self.stopped = True  # and stays so if a bot fails
        self.stopped = not self._play_others(settings.max_steps)
        self.terminated = match.over
        if self.truncated:
            return self._forfeit()
        if settings.reward == "score_change":
            before, self._points = self._points, self._known_points()
            return self._points - before
        return (
            0.0
            if match.result is None
            else Payment(match.game, settings.reward)(match.result)[self.seat]
        )

    def _forfeit(self) -> float:
        """The last reward of an episode that stops before its match does."""
        if self.settings.reward == "score_change":
            return min(forfeit_scores(self.match)[self.seat] - self._points, 0.0)
        return Payment(self.match.game, self.settings.reward).forfeit(self.match)[self.seat]

    def _play_others(self, limit: int | None) -> bool:
        """Play the bots' moves and any that are skipped. Gives whether the learner is asked."""
        match, skip_forced = self.match, self.settings.skip_forced
        for _ in range(_MOST_UNASKED):
            if match.over or (limit is not None and self._steps >= limit):
                return False
            # A seat stays first in `to_act` until its sealed answer is whole.
            seat = match.to_act[0]
            if seat != self.seat:
                name, bot, rng = self._bots[seat]
                action = bot.choose(Turn(match, seat, rng))
                try:
                    match.play(seat, action)
                except IllegalAction as error:
                    message = f"{name} in seat {seat} played illegally: {error}"
                    raise BoardcoreError(message) from error
            elif skip_forced and len(legal := match.actions(seat)) == 1:
                match.play(seat, legal[0])
            else:
                return True
            self._steps += 1
        raise RulesError(f"the learner has had no choice for {_MOST_UNASKED:,} actions")

    def _known_points(self) -> float:
        if (result := self.match.result) is not None:
            return float(result.scores[self.seat])
        # A score may depend on secrets, as a poker hand's does. That of a sample cannot.
        return points(self.match.resample(self.seat, 0), self.seat)

    @property
    def truncated(self) -> bool:
        return self.stopped and not self.terminated

    def mask(self, out: Any) -> None:
        """Overwrite an array of int8."""
        if self.stopped:
            out[:] = 0
        else:
            self.settings.masks.mask(self.match.actions(self.seat), out, self.match)

    def news(self) -> dict[str, Any]:
        """The entries of `info` that most steps lack."""
        if self._refusal:
            return {"illegal": self._refusal}
        if (result := self.match.result) is None:
            return {}
        # Floats, since a vector's array takes the type of the first value that it is given.
        return {
            "score": float(result.scores[self.seat]),
            "won": self.seat in result.winners,
            "breakdown": {line: float(n) for line, n in result.breakdown[self.seat].items()},
        }


def _opponents(game: Game[Any], given: Opponents) -> list[BotSpec]:
    if isinstance(given, str):
        given = BotSpec.parse_list(given)
    specs = [BotSpec(bot) for bot in (given if isinstance(given, Iterable) else [given])]
    seats = game.players - 1
    if len(specs) not in (1, seats):
        raise LoadError(
            f"the learner has {counted(seats, 'opponent')}, not {len(specs)}: "
            "name one bot for each, or one for all"
        )
    return specs * seats if len(specs) == 1 else specs


def _seat(game: Game[Any], seat: Any) -> int:
    if isinstance(seat, bool) or not hasattr(seat, "__index__") or not 0 <= seat < game.players:
        raise LoadError(f"seat is None or from 0 to {game.players - 1}, not {quoted(seat)}")
    return index(seat)
