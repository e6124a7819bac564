"""A match with people and bots round it: what the terminal and the server both do to one."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import boardcore as bc
from boardcore.bots import Bot, BotSpec, MctsBot, Turn
from boardcore.engine.inspection import answer_of, has_windows, is_window, seed_of
from boardcore.engine.play.seeing.undo_check import samples
from boardcore.interaction.privacy import has_a_secret
from boardcore.interaction.undo import Undoer

SeatAction = tuple[int, bc.Action]
_MOST_ANSWERS = 1000
_DEALS_COMPARED = 100


class Hint(NamedTuple):
    actions: list[bc.Action]
    value: float | None
    """How good a search found it; None from any other bot."""


class Session:
    """It never plays on a match: each change replaces `match`, whole or not at all.

    It answers for the `auto` seats where they have nothing to decide, and only ever to decline.
    Whether a person is asked shows in the wait, so among people it never rests on a secret:

    - Where the game `can_postpone` the question, the seat passes whatever it holds, unless its
      hand is up. The game decides that from a spectator's view.
    - Elsewhere an only option, `pass` or `done`, is played if the seat has no secret, or no other
      person has a seat.
    """

    def __init__(
        self,
        match: bc.Match[Any],
        bots: Collection[int] = (),
        passers: Collection[int] = (),
        seed: int | None = None,
        *,
        auto: Collection[int] = (),
        hands: Collection[int] = (),
        company: bool | None = None,
    ) -> None:
        """`passers` are people who pass in every `Window`. `seed` is for the bots.

        `hands` are those who want to be asked at their next chance. `company` says whether several
        people have seats; by default they have all those that the bots have not.
        """
        self.match, self.bots, self.passers = match, set(bots), set(passers)
        self.auto, self.hands = set(auto), set(hands)
        self._company = match.game.players - len(self.bots) > 1 if company is None else company
        self._seed = (seed_of(match) or 0) if seed is None else seed
        self._made: dict[tuple[int, str, bool], Bot] = {}

    def play(
        self, seat: int, actions: Sequence[bc.Action], *, keep_hand: bool = False
    ) -> list[SeatAction]:
        """Play the actions, and the answers that follow by themselves. It gives all those moves.

        To pass at the chance that a hand was raised for lowers it, unless told to `keep_hand`.
        """
        after, hands = self.match.clone(), set(self.hands)
        for action in actions:
            if seat in hands and action == bc.PASS and not keep_hand and self._chance(after, seat):
                hands.remove(seat)
            after.play(seat, action)
        return [*((seat, action) for action in actions), *self._answer_on(after, hands)]

    def answer_for_people(self) -> list[SeatAction]:
        """Answer for as long as somebody has nothing to decide. Call it when a setting changes."""
        return self._answer_on(self.match.clone(), self.hands)

    def can_raise_hand(self, seat: int) -> bool:
        """Whether this game has chances that are passed for the seat."""
        game = self.match.game
        if seat in self.bots or self.match.over:
            return False
        if seat in self.auto and _has_chances(game):
            return True
        return seat in self.passers and has_windows(game)

    def stopped_for(self, seat: int) -> bool:
        """Whether the open question is put to the seat only because its hand is up."""
        return seat in self.hands and seat in self.match.to_act and self._chance(self.match, seat)

    def _answer_on(self, match: bc.Match[Any], hands: set[int]) -> list[SeatAction]:
        answers: list[SeatAction] = []
        while len(answers) < _MOST_ANSWERS and (answer := self._next_answer(match, hands)):
            match.play(*answer)
            answers.append(answer)
        self.match, self.hands = match, hands
        return answers

    def _next_answer(self, match: bc.Match[Any], hands: set[int]) -> SeatAction | None:
        for seat in match.to_act:
            if self._chance(match, seat):
                if seat not in hands:
                    return seat, bc.PASS
            elif (refusal := self._only_refusal(match, seat)) is not None:
                return seat, refusal
        return None

    def _chance(self, match: bc.Match[Any], seat: int) -> bool:
        """Whether the question is one that is passed for the seat, whatever it holds."""
        if seat in self.bots or seat not in match.to_act:
            return False
        passes = seat in self.passers and is_window(match)
        if not passes and seat in self.auto and _has_chances(match.game):
            passes = match.game.can_postpone(match.view(None), seat)
        return passes and bc.PASS in match.actions(seat)

    def _only_refusal(self, match: bc.Match[Any], seat: int) -> bc.Action | None:
        if seat not in self.auto or seat in self.bots:
            return None
        if match.game.players > 1 and is_window(match) and _has_chances(match.game):
            return None  # It is a last chance, which is always put unless the game is a solo one.
        if self._company and has_a_secret(match, seat):
            return None
        actions = match.actions(seat)
        return actions[0] if len(actions) == 1 and actions[0] in (bc.PASS, bc.DONE) else None

    def _is_unasked(self, match: bc.Match[Any], seat: int) -> bool:
        return self._chance(match, seat) or self._only_refusal(match, seat) is not None

    def _undoer(self) -> Undoer:
        return Undoer(self.bots, (self.auto | self.passers) - self.bots, self._is_unasked)

    def can_undo(self, seat: int) -> bool:
        """Whether the last move was this seat's. `undo` may still find it unfair."""
        return self._undoer().might_undo(self.match, seat)

    def undo(self, people: Sequence[int], *, anyway: bool = False) -> None:
        """Take back the last move of some people who share a device, and the replies to it.

        It raises `UnfairUndo` if a secret may have come out since, unless told `anyway`.
        """
        seat, undoer = people[0], self._undoer()
        if people[1:]:
            _, seat = undoer.last_decision(self.match)
        self.match = undoer.taken_back(self.match, seat, present=people, anyway=anyway)
        if self._chance(self.match, seat):
            self.hands.add(seat)  # or the question would be passed at once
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


def _has_chances(game: bc.Game[Any]) -> bool:
    return type(game).can_postpone is not bc.Game.can_postpone


def _deal_with_a_choice(match: bc.Match[Any], seat: int) -> bc.Match[Any] | None:
    """One that a spectator cannot tell from this one, and on which the seat has several options."""
    if answer_of(match, seat):
        return None  # Its thinking was done as the answer began.
    with suppress(bc.RulesError):
        return next((deal for deal in samples(match, None) if len(deal.actions(seat)) > 1), None)
    return None
