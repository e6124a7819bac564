"""Ranking a seat's moves when a roll or a draw decides what some of them are worth.

Every outcome comes from a new sample, so none rests on the real generator or on hidden cards.
"""

from collections import Counter
from collections.abc import Callable
from itertools import cycle, islice
from math import sqrt
from statistics import fmean
from typing import Any

from boardcore import Action, Game, Match, Rng
from boardcore.bots.judge import Worth
from boardcore.bots.moves import (
    Gamble,
    Line,
    Move,
    Planner,
    fill_in_others,
    goes_on,
    never,
    play_what_fits,
)
from boardcore.engine.inspection import position_of

MOST_RACED = 64
"""How many moves with chance in them are tried again, besides those that tie with the last."""
MOST_GAMBLES = 4 * MOST_RACED
"""How many are tried at all."""
POSITIONS = 200
"""For each of a game's `chance_samples`, about how many positions one race may reach."""
ONWARD = 100
"""About the most positions in which to finish a move, after one outcome."""
DEEPEST = 8
"""The most rolls in a row that are followed, where the seat has no other way on."""
CHECKS = 4
"""How often a later action that chance seems not to affect is checked, before it is trusted."""


def _beaten(values: list[float], leader: list[float]) -> bool:
    """Whether a move is behind beyond doubt. A gap that never varies may hide a rare prize."""
    gaps = [ahead - behind for ahead, behind in zip(leader, values, strict=True)]
    count, mean = len(gaps), fmean(gaps)
    variance = sum((gap - mean) ** 2 for gap in gaps) / max(count - 1, 1)
    return count >= 8 and variance > 1e-9 and mean > 3 * sqrt(variance / count)


def _with_ties(values: list[float], count: int) -> int:
    """How many of some sorted values to keep, so that a cut after `count` parts no equals."""
    while count < len(values) and values[count] == values[count - 1]:
        count += 1
    return count


class Odds:
    """Plans for one bot, and remembers which classes of action chance matters to.

    Many moves end in a roll or a draw that is the next turn's affair. Those are worth the same in
    every sample, so they are checked less and less.
    """

    def __init__(self, game: Game[Any], worth: Worth) -> None:
        self.samples, self._worth = game.chance_samples, worth
        self.thorough = True
        """False if the last plan had too many follow-ups to try them all."""
        self._rng = Rng(0)
        self._chancy: set[type[Action]] = set()
        self._calm: Counter[type[Action]] = Counter()
        self._gambles: set[Action] = set()
        self._unanswered: dict[Line, bool] = {}
        self._finished: dict[tuple[bytes, bool], float] = {}
        self._seat = self._positions = 0

    def matters_to(self, move: Move) -> bool:
        return move.lucky and type(move.actions[-1]) in self._chancy

    def weigh(
        self,
        sample: Match[Any],
        seat: int,
        rng: Rng,
        *,
        keep: bool = False,
        late: Callable[[], bool] = never,
        overdue: Callable[[], bool] = never,
    ) -> list[Move]:
        """The moves, best first. One that chance decides ends at its roll or draw.

        Once it is `late` no more samples are tried, and once it is `overdue` no more moves.
        """
        moves = self._plan(sample.clone(), seat, rng, keep, overdue)
        if len(moves) == 1 or self.samples == 1:
            return moves
        by_class: dict[type[Action], list[Move]] = {}
        for move in moves:
            if move.lucky:
                by_class.setdefault(type(move.actions[-1]), []).append(move)
        for alike in by_class.values():
            self._check(sample, alike, late)
        chancy = [move for move in moves if self.matters_to(move)] if by_class else []
        if not chancy:
            return moves
        sure = [move for move in moves if not self.matters_to(move)]
        raced = min(_with_ties([move.worth for move in chancy], MOST_RACED), MOST_GAMBLES)
        best, *rest = self._race(sample, sure[:1] + chancy[:raced], late)
        return [best, *sorted(rest + sure[1:], key=lambda move: -move.worth)]

    def _plan(
        self, sample: Match[Any], seat: int, rng: Rng, keep: bool, late: Callable[[], bool]
    ) -> list[Move]:
        self._seat, self._rng = seat, rng
        planner = Planner(
            sample, seat, rng, self._worth, keep=keep, cautious=self.samples > 1, late=late
        )
        self.thorough = planner.thorough
        self._finished.clear()
        if not planner.gambles:
            self._unanswered = {}
            return planner.moves
        gambles = rng.shuffled(planner.gambles)[:MOST_GAMBLES]
        self._unanswered = {each.actions: each.unanswered for each in gambles}
        self._gambles.update(each.actions[-1] for each in gambles)
        for gamble in gambles:
            if planner.moves and late():
                break
            end = self._finish(gamble)
            planner.moves.append(Move(end.worth, gamble.actions, end.after, lucky=True))
        return sorted(planner.moves, key=lambda move: -move.worth)

    def _check(self, position: Match[Any], alike: list[Move], late: Callable[[], bool]) -> None:
        """Find out whether other samples change what moves of one class are worth."""
        kind = type(alike[0].actions[-1])
        if kind in self._chancy:
            return
        for move in islice(cycle(alike), max(1, self.samples >> self._calm[kind])):
            if late():
                return
            sample, offset = self._another(position)
            if abs(self._try(sample, move.actions) - offset - move.worth) > 1e-9:
                self._chancy.add(kind)
                return
        self._calm[kind] += 1

    def _race(
        self, position: Match[Any], moves: list[Move], late: Callable[[], bool]
    ) -> list[Move]:
        """Try the moves on the same samples, and halve them until one is left. It comes first."""
        trials = [[move.worth] for move in moves]
        racing = list(range(len(moves)))
        limit = self._positions + POSITIONS * self.samples
        while len(racing) > 1:
            for _ in range(max(2, 2 * self.samples // len(racing))):
                if self._positions > limit or late():
                    break
                sample, offset = self._another(position)
                for i in racing:
                    trials[i].append(self._try(sample.clone(), moves[i].actions) - offset)
                leader = max((trials[i] for i in racing), key=sum)
                racing = [i for i in racing if not _beaten(trials[i], leader)]
                if len(racing) == 1:
                    break
            totals = {i: round(sum(trials[i]), 9) for i in racing}
            racing.sort(key=lambda i: (-totals[i], i))  # a tie goes to the sure move
            half = (len(racing) + 1) // 2
            # Where a prize is rare, as a hit is among shots, most moves tie over a few samples.
            if len(trials[racing[0]]) < self.samples and self._positions <= limit and not late():
                half = _with_ties([totals[i] for i in racing], half)
            del racing[half:]
        means = [fmean(values) for values in trials]
        pairs = zip(moves, means, strict=True)
        weighed = [move._replace(worth=mean, shift=mean - move.worth) for move, mean in pairs]
        return [weighed.pop(racing[0]), *weighed]

    def _another(self, position: Match[Any]) -> tuple[Match[Any], float]:
        """A new sample, and what its deal adds to the worth of every move alike."""
        sample = position.resample(self._seat, self._rng.randrange(2**32))
        fill_in_others(sample, self._seat, self._rng)
        return sample, self._worth(sample, self._seat) - self._worth(position, self._seat)

    def _try(self, match: Match[Any], line: Line) -> float:
        """What a line is worth in this sample, with its move finished as well as may be."""
        self._positions += 1
        play_what_fits(match, self._seat, line)
        unanswered = self._unanswered.get(line, False)
        if not goes_on(match, self._seat, unanswered):
            return self._worth(match, self._seat)
        key = position_of(match), unanswered  # dice often fall the same way
        if key not in self._finished:
            end = self._finish(Gamble(line, match, unanswered))
            if self.matters_to(end):
                return end.worth
            self._finished[key] = end.worth
        return self._finished[key]

    def _finish(self, gamble: Gamble) -> Move:
        """The best end to a move that takes no further chance, so that no luck is picked."""
        seat = self._seat
        for _ in range(DEEPEST):
            planner = Planner(
                gamble.match.clone(),
                seat,
                self._rng,
                self._worth,
                keep=True,
                cautious=True,
                unanswered=gamble.unanswered,
                allowance=ONWARD,
                skip=self._gambles,
            )
            self._positions += len(planner.moves) + len(planner.gambles)
            self._gambles.update(each.actions[-1] for each in planner.gambles)
            if planner.moves:
                return self._safest(gamble.match, planner.moves)
            gamble = max(
                self._rng.shuffled(planner.gambles), key=lambda g: self._worth(g.match, seat)
            )
        return Move(self._worth(gamble.match, seat), (), gamble.match)

    def _safest(self, position: Match[Any], moves: list[Move]) -> Move:
        for move in moves:
            kind = type(move.actions[-1])
            if move.lucky and kind not in self._chancy and self._calm[kind] < CHECKS:
                self._calm[kind] += 1
                for _ in range(self.samples // CHECKS):
                    if abs(self._replayed(position, move) - move.worth) > 1e-9:
                        self._chancy.add(kind)
                        break
            if not self.matters_to(move):
                return move
        # The best of these was the luckiest, so another sample says what it is worth.
        return moves[0]._replace(worth=self._replayed(position, moves[0]))

    def _replayed(self, position: Match[Any], move: Move) -> float:
        match, offset = self._another(position)
        play_what_fits(match, self._seat, move.actions)
        return self._worth(match, self._seat) - offset
