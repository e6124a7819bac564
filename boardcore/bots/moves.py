"""Whole moves: an answer to one question of the flow, with its free actions and follow-ups."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, islice
from math import inf
from typing import Any, NamedTuple, NoReturn

from boardcore import (
    DONE,
    PASS,
    Action,
    Actions,
    Choose,
    Done,
    Each,
    IllegalAction,
    Match,
    Pass,
    Rng,
    RulesError,
)
from boardcore.bots.judge import Worth
from boardcore.engine.inspection import answer_of, is_follow_up, table_of
from boardcore.engine.play.chance_detector import Luck

ALLOWANCE = 2000
"""About the most positions that one fan of compulsory follow-ups may reach."""
MOST_LISTED = ALLOWANCE
"""About the most actions of one question that are looked at. Listing more would take too long."""
MOST_UNTRIED = 100
"""How many actions join a search, once there is no time to see what they score."""
LONGEST = 40
"""The most actions in a move; what is left is planned when it comes."""
BEAM = 2
"""How many lines go on to try optional extras."""
LEAD = 0.02
"""The most that a lead in points adds to an outcome, so that a won game is still played well."""
LONGEST_WALK = 5000
"""The most actions down a tree, or in a playout: random play need never end."""

Line = tuple[Action, ...]
Values = Sequence[float]
"""A number for each seat."""


class Move(NamedTuple):
    worth: float
    actions: Line
    after: Match[Any] | None = None
    """Kept only on request: thousands of live clones are work for the garbage collector."""
    lucky: bool = False
    """Whether chance had a hand in its last action."""
    shift: float = 0.0
    """How much better it is on average than it turned out in `after`."""


class Gamble(NamedTuple):
    """The start of a move, up to a roll or a draw after which the seat has more to decide."""

    actions: Line
    match: Match[Any]
    unanswered: bool


class _Opening(NamedTuple):
    """A point in a move at which the seat may do more, but need not."""

    worth: float
    actions: Line
    match: Match[Any]
    options: Iterator[Action]
    unanswered: bool
    at_question: bool
    """Whether a free action has led back to the flow's question."""


def never() -> bool:
    return False


def is_free(match: Match[Any], action: Action) -> bool:
    question = match.question
    return question is not None and type(action) not in question.actions


def goes_on(match: Match[Any], seat: int, unanswered: bool = False) -> bool:
    """Whether the seat's move is still under way."""
    return match.to_act == (seat,) and bool(
        unanswered or is_follow_up(match) or answer_of(match, seat)
    )


def some_of(legal: Actions, rng: Rng) -> Sequence[Action]:
    """All the actions or, of a huge set, a random few from each of its groups."""
    if len(legal) <= MOST_LISTED:
        return legal
    some: list[Action] = []
    start = 0
    for group in legal.groups:
        size = len(group) if isinstance(group, Each) else 1
        share = max(1, size * MOST_LISTED // len(legal))
        some += [legal[start + i] for i in sorted({rng.randrange(size) for _ in range(share)})]
        start += size
    return some


def candidates(
    match: Match[Any], seat: int, rng: Rng, breadth: int | None = None
) -> Iterator[Action]:
    """The game's shortlist, up to `breadth`; without one, every action, any way to stop first."""
    legal = match.actions(seat)
    if len(legal) == 1:
        return iter(legal)
    listed = match.game.shortlist(table_of(match), seat, legal)
    if listed is not None:
        rest = islice(some_of(legal, rng) if listed is legal else listed, breadth or MOST_LISTED)
        if (first := next(rest, None)) is not None:
            return chain([first], rest)
    for stop in DONE, PASS:
        if stop in legal:
            return chain([stop], (a for a in some_of(legal, rng) if type(a) is not type(stop)))
    return iter(some_of(legal, rng))


def play_candidate(match: Match[Any], seat: int, action: Action) -> None:
    try:
        match.play(seat, action)
    except IllegalAction as error:
        refuse(match, error)


def refuse(match: Match[Any], why: object) -> NoReturn:
    raise RulesError(f"{match.game.name}: shortlist() gave an illegal action: {why}") from None


def play_what_fits(match: Match[Any], seat: int, move: Line) -> bool:
    """Play as much of a move as this sample allows, and say whether that was all of it."""
    for action in move:
        if action not in match.actions(seat):
            return False
        match.play(seat, action)
    return True


def fill_in_others(match: Match[Any], seat: int, rng: Rng) -> None:
    """Give the other seats of a simultaneous step random answers, so that this seat's ends it."""
    while len(match.to_act) > 1:
        other = next(each for each in match.to_act if each != seat)
        match.play(other, rng.choice(match.actions(other)))


def single_steps(
    sample: Match[Any], seat: int, rng: Rng, worth: Worth, late: Callable[[], bool]
) -> list[Move]:
    """Each candidate action as a move of its own, best first. It uses the sample up."""
    fill_in_others(sample, seat, rng)
    moves, luck = [], Luck(sample, seat)
    actions = iter(rng.shuffled(candidates(sample, seat, rng)))
    for action in actions:
        if late() and action in (legal := sample.actions(seat)):
            untried = [action, *islice(actions, MOST_UNTRIED)]
            moves += [Move(-inf, (each,)) for each in untried if each in legal]
            break
        after = sample.clone()
        play_candidate(after, seat, action)
        moves.append(Move(worth(after, seat), (action,), None, luck.struck(after)))
    return sorted(moves, key=lambda move: -move.worth)


class Planner:
    """Finds a seat's moves on one sample, which it uses up.

    Compulsory follow-ups are tried in every combination. Optional extras are added one at a time
    to the best lines, while they gain, so a free action that does nothing is never repeated.

    With `cautious`, it plans no further than chance lets it see, and leaves the rest in `gambles`.
    """

    def __init__(
        self,
        sample: Match[Any],
        seat: int,
        rng: Rng,
        worth: Worth,
        *,
        keep: bool = False,
        cautious: bool = False,
        unanswered: bool = False,
        allowance: int = ALLOWANCE,
        skip: Container[Action] = (),
        late: Callable[[], bool] = never,
    ) -> None:
        self.gambles: list[Gamble] = []
        self.moves: list[Move] = []
        """Best first; of equals, the shortest."""
        self.thorough = True
        """False if there were too many follow-ups to try them all, or no time to."""
        self._seat, self._rng, self._worth = seat, rng, worth
        self._keep, self._late = keep, late
        self._pauses: list[_Opening] = []
        self._subsets: set[Line] = set()
        fill_in_others(sample, seat, rng)
        self._luck = Luck(sample, seat) if cautious else None
        self._explore(sample, unanswered, allowance, skip)
        rng.shuffle(self.moves)
        self.moves.sort(key=lambda move: (-move.worth, len(move.actions)))

    def _explore(
        self, sample: Match[Any], unanswered: bool, allowance: int, skip: Container[Action]
    ) -> None:
        options = list(candidates(sample, self._seat, self._rng))
        if skip:
            options = [action for action in options if action not in skip] or options
        has_free = any(is_free(sample, action) for action in options)
        before_free = self._worth(sample, self._seat) if has_free else -inf
        self._fan(sample, (), options, allowance, unanswered)
        record, slack = -inf, True
        while self._pauses:
            pauses = sorted(self._pauses, key=lambda pause: -pause.worth)
            self._pauses = []
            chosen = [pause for pause in pauses if not pause.at_question][:BEAM]
            if chosen and chosen[0].worth > record:
                record, slack = chosen[0].worth, True
            elif slack:
                slack = False  # some extras pay only in pairs
            else:
                chosen = []
            freed = next((pause for pause in pauses if pause.at_question), None)
            if freed is not None and (freed.worth > before_free or not self.moves):
                before_free = freed.worth
                chosen.append(freed)
            for _, actions, match, rest, unanswered, _ in chosen:
                self._fan(match, actions, list(rest), allowance // BEAM, unanswered)

    def _fan(
        self,
        match: Match[Any],
        line: Line,
        options: list[Action],
        allowance: int,
        unanswered: bool,
        keep: bool = False,
    ) -> float:
        """Try each option, and return the best worth reached. Only `keep` spares the match.

        `unanswered` says that the line has so far played only free actions at the flow's question.
        """
        if len(options) > allowance:
            self.thorough = False
            options = self._rng.sample(options, allowance)
        follow_up = is_follow_up(match)
        if len(options) > 1 and isinstance(match.question, Choose):
            options = self._new_subsets(match, line, options)
        best = -inf
        for number, action in enumerate(options, 1):
            if (self.moves or self.gambles) and self._late():
                self.thorough = False
                break
            still = unanswered if follow_up else is_free(match, action)
            after = match.clone() if keep or number < len(options) else match
            play_candidate(after, self._seat, action)
            best = max(best, self._reach(after, (*line, action), allowance // len(options), still))
        return best

    def _new_subsets(self, match: Match[Any], line: Line, options: list[Action]) -> list[Action]:
        """Leave out the choices that only repeat another line's in a different order."""
        begun = max(0, len(line) - len(answer_of(match, self._seat)))
        fresh = []
        for action in options:
            subset = (*line[:begun], *sorted([*line[begun:], action], key=repr))
            if subset not in self._subsets:
                self._subsets.add(subset)
                fresh.append(action)
        return fresh

    def _reach(self, match: Match[Any], line: Line, allowance: int, unanswered: bool) -> float:
        seat = self._seat
        lucky = self._luck is not None and self._luck.struck(match)
        if lucky and goes_on(match, seat, unanswered):
            self.gambles.append(Gamble(line, match, unanswered))
            return self._worth(match, seat)
        if seat in match.to_act and len(match.to_act) == 1 and len(line) < LONGEST:
            if is_follow_up(match) or answer_of(match, seat):
                options = candidates(match, seat, self._rng)
                first = next(options)
                if not isinstance(first, Done | Pass):
                    return self._fan(match, line, [first, *options], allowance, unanswered)
                more = len(match.actions(seat)) > 1
                value = self._fan(match, line, [first], allowance, unanswered, keep=more)
                if more:
                    self._pauses.append(_Opening(value, line, match, options, unanswered, False))
                return value
            if unanswered:
                value = self._worth(match, seat)
                options = candidates(match, seat, self._rng)
                self._pauses.append(_Opening(value, line, match, options, True, True))
                return value
        value = self._worth(match, seat)
        self.moves.append(Move(value, line, match if self._keep else None, lucky))
        return value
