"""A match with people and bots round it: what the terminal and the server both do to one."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import boardcore as bc
from boardcore.bots import Bot, BotSpec, MctsBot, Turn
from boardcore.engine.inspection import answer_of, is_window, seed_of
from boardcore.engine.play.seeing.undo_check import samples
from boardcore.interaction.undo import last_decision, might_undo, taken_back

SeatAction = tuple[int, bc.Action]
_MOST_PASSES = 1000
_DEALS_COMPARED = 100


class Hint(NamedTuple):
    actions: list[bc.Action]
    value: float | None
    """How good a search found it; None from any other bot."""


class Session:
    """It never plays on a match: each change replaces `match`, whole or not at all."""

    def __init__(
        self,
        match: bc.Match[Any],
        bots: Collection[int] = (),
        passers: Collection[int] = (),
        seed: int | None = None,
    ) -> None:
        """`passers` are people whose windows are passed for them. `seed` is for the bots."""
        self.match, self.bots, self.passers = match, set(bots), set(passers)
        self._seed = (seed_of(match) or 0) if seed is None else seed
        self._made: dict[tuple[int, str, bool], Bot] = {}

    def play(self, seat: int, actions: Sequence[bc.Action]) -> list[SeatAction]:
        """Play the actions, and the passes that follow by themselves. It gives all those moves."""
        after = self.match.clone()
        for action in actions:
            after.play(seat, action)
        return [*((seat, action) for action in actions), *self._passed_on(after)]

    def pass_windows(self) -> list[SeatAction]:
        """Pass for the `passers`, for as long as one of them is in a `Window`."""
        return self._passed_on(self.match.clone())

    def _passed_on(self, match: bc.Match[Any]) -> list[SeatAction]:
        passes: list[SeatAction] = []
        while len(passes) < _MOST_PASSES and (passer := self._passer(match)) is not None:
            match.play(passer, bc.PASS)
            passes.append((passer, bc.PASS))
        self.match = match
        return passes

    def _passer(self, match: bc.Match[Any]) -> int | None:
        willing = self.passers - self.bots if is_window(match) else ()
        return next((s for s in match.to_act if s in willing and bc.PASS in match.actions(s)), None)

    def can_undo(self, seat: int) -> bool:
        """Whether the last move was this seat's. `undo` may still find it unfair."""
        return might_undo(self.match, seat, self.bots, self.passers)

    def undo(self, people: Sequence[int], *, anyway: bool = False) -> None:
        """Take back the last move of some people who share a device, and the bots' replies.

        It raises `UnfairUndo` if a secret may have come out since, unless told `anyway`.
        """
        seat = people[0]
        if people[1:]:
            _, seat = last_decision(self.match, self.bots, self.passers)
        self.match = taken_back(
            self.match, seat, self.bots, self.passers, present=people, anyway=anyway
        )
        self._made = {}  # They may remember what has been taken back.

    def think(self, seat: int, spec: BotSpec, *, watched: bool = True) -> bc.Action:
        """A bot's next action. It plays nothing, so it may run in another thread.

        A quick answer would tell those by whom it is `watched` that the bot had no choice. So
        where it has none, but might have had for all that they know, its double thinks instead,
        about a deal on which it has.
        """
        match = self.match.clone()
        # Looking for such a deal takes time too, so it is done whether or not one is needed.
        decoy = _deal_with_a_choice(match, seat) if watched else None
        if decoy is None or len(match.actions(seat)) > 1:
            return self._asked(self._bot(seat, spec, double=False), spec, match, seat)
        with suppress(bc.BoardcoreError):
            self._asked(self._bot(seat, spec, double=True), spec, decoy, seat)
        return match.actions(seat)[0]

    def has_secret_options(self, seat: int) -> bool:
        """Whether a spectator cannot tell the seat's options. It rests on nothing secret."""
        offers = set()
        with suppress(bc.RulesError):  # A game that cannot be sampled can still be played.
            for deal in islice(samples(self.match, None), _DEALS_COMPARED):
                actions = deal.actions(seat)
                offers.add((len(actions), *actions[:1]))
                if len(offers) > 1:
                    return True
        return False

    def hints(self, seat: int, spec: BotSpec) -> list[Hint]:
        """A bot's advice, best first. It sees what the seat sees, and gives whole answers."""
        trial, bot = self.match.clone(), spec()
        if isinstance(bot, MctsBot):
            found = bot.analyse(self._turn(trial, seat))
            return [Hint(list(move.actions), move.value) for move in found]
        advice: list[bc.Action] = []
        while not advice or (answer_of(trial, seat) and seat in trial.to_act):
            advice.append(self._asked(bot, spec, trial, seat))
            trial.play(seat, advice[-1])
        return [Hint(advice, None)]

    def _bot(self, seat: int, spec: BotSpec, *, double: bool) -> Bot:
        key = seat, spec.name, double
        if key not in self._made:
            self._made[key] = spec()
        return self._made[key]

    def _turn(self, match: bc.Match[Any], seat: int) -> Turn:
        # A stream for each move, so that undoing or resuming does not change what bots do.
        return Turn(match, seat, bc.Rng(self._seed, f"seat {seat} step {match.view(seat).step}"))

    def _asked(self, bot: Bot, spec: BotSpec, match: bc.Match[Any], seat: int) -> bc.Action:
        try:
            action = bot.choose(self._turn(match, seat))
            match.clone().play(seat, action)
        except bc.RulesError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise bc.BoardcoreError(f"the bot {spec.name} failed: {cause}") from error
        return action


def _deal_with_a_choice(match: bc.Match[Any], seat: int) -> bc.Match[Any] | None:
    """One that a spectator cannot tell from this one, and on which the seat has several options."""
    if answer_of(match, seat):
        return None  # Its thinking was done as the answer began.
    with suppress(bc.RulesError):
        return next((deal for deal in samples(match, None) if len(deal.actions(seat)) > 1), None)
    return None
