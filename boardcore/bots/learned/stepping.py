"""Ranking single actions by a learned value, which can judge a position in the middle of a move."""

from collections import deque
from collections.abc import Callable
from math import log
from typing import Any, NamedTuple

from boardcore import Action, Done, Match, Pass, Rng
from boardcore.bots.judge import Judge
from boardcore.bots.moves import (
    Line,
    Move,
    candidates,
    fill_in_others,
    goes_on,
    is_free,
    never,
    play_candidate,
    play_what_fits,
)
from boardcore.engine.inspection import is_sealed, is_simultaneous
from boardcore.engine.play.chance_detector import Luck

DEEPEST = 3
"""The most actions of a move that are looked through: enough to trade, buy and place."""
FEWEST_SAMPLES = 8
"""Even if the game asks for one. A learned value sees every card drawn, and so more of the luck."""
STEADY = 0.05
"""Luck that shifts the moves apart by less than this share of their range is not averaged."""


class Effort(NamedTuple):
    width: int
    """The most actions that are tried at one question."""
    positions: int
    """About how many positions are valued, before no more follow-ups are looked at."""
    samples: int
    """On how many samples the best two gambles are compared."""


IN_PLAY = Effort(width=256, positions=120, samples=32)
IN_PASSING = Effort(width=16, positions=0, samples=4)
"""For the many choices of training, and of a search."""


class Steps:
    """A seat's actions at one question. Each stands for the best line that was found after it."""

    def __init__(
        self,
        sample: Match[Any],
        seat: int,
        rng: Rng,
        judge: Judge,
        effort: Effort,
        late: Callable[[], bool] = never,
    ) -> None:
        self._sample, self._seat, self._rng = sample.clone(), seat, rng
        self._worth, self._doubt, self._effort, self._late = judge.lead, judge.doubt, effort, late
        self._samples = min(effort.samples, max(judge.game.chance_samples, FEWEST_SAMPLES))
        fill_in_others(self._sample, seat, rng)
        self._luck = Luck(self._sample, seat)
        self._is_simultaneous = is_simultaneous(self._sample)

    def ranked(self, whim: float = 0) -> list[Move]:
        """Best first. `whim` adds noise, as a share of the gap from the best to the median."""
        moves = self._raced(self._best_lines())
        # Or the network's errors would send it on errands that gain nothing.
        stops = [isinstance(move.actions[0], Done | Pass) for move in moves]
        pairs = zip(moves, stops, strict=True)
        moves = _sorted([_shifted(move, self._doubt) if stop else move for move, stop in pairs])
        if whim:
            noise = whim * (moves[0].worth - moves[len(moves) // 2].worth)
            gumbel = [-noise * log(-log(self._rng.random() or 0.5)) for _ in moves]
            moves = _sorted([_shifted(*pair) for pair in zip(moves, gumbel, strict=True)])
        return moves

    def _best_lines(self) -> list[Move]:
        leaves = {move.actions: move for move in self._fan(self._sample, ())}
        waiting, valued = deque(leaves.values()), len(leaves)
        while waiting and valued < self._effort.positions and not self._late():
            _, line, after, lucky, _ = waiting.popleft()
            assert after is not None
            unanswered = len(line) == 1 and is_free(self._sample, line[0])
            # The parts of a sealed answer do nothing until it is whole, so they are not followed.
            is_open = not lucky and len(line) < DEEPEST and not is_sealed(after)
            if is_open and goes_on(after, self._seat, unanswered):
                onward = self._fan(after, line)
                valued += len(onward)
                del leaves[line]
                leaves.update((move.actions, move) for move in onward)
                waiting.append(onward[0])
        best: dict[Action, Move] = {}
        for move in _sorted(list(leaves.values())):
            best.setdefault(move.actions[0], move)
        return list(best.values())

    def _fan(self, match: Match[Any], line: Line) -> list[Move]:
        first, *others = candidates(match, self._seat, self._rng)
        # The first is kept, since it is any way to stop.
        options = [first, *self._rng.sample(others, min(len(others), self._effort.width - 1))]
        moves: list[Move] = []
        for action in options:
            if moves and self._late():
                break
            after = match.clone()
            play_candidate(after, self._seat, action)
            # How a game or a simultaneous step ends may rest on what the sample only guessed.
            unsealed = self._is_simultaneous and not is_sealed(after)
            lucky = unsealed or after.over or self._luck.struck(after)
            moves.append(Move(self._worth(after, self._seat), (*line, action), after, lucky))
        return _sorted(self._rng.shuffled(moves))

    def _raced(self, moves: list[Move]) -> list[Move]:
        """Average the gambles over more samples, while the worse ones drop out."""
        sure = [move for move in moves if not move.lucky]
        racing = [move for move in moves if move.lucky]
        if not racing or len(moves) == 1:
            return moves
        samples, before = self._samples, self._worth(self._sample, self._seat)
        dropped: list[Move] = []
        for tried in range(1, samples):
            kept = max(2, samples // tried)
            racing, dropped = racing[:kept], racing[kept:] + dropped
            if (worths := self._on_another_sample(racing, before)) is None:
                break
            gaps = [new - move.worth for move, new in zip(racing, worths, strict=True)]
            steady = max(gaps) - min(gaps) < STEADY * (racing[0].worth - racing[-1].worth)
            pairs = zip(racing, gaps, strict=True)
            racing = _sorted([_shifted(move, gap / (tried + 1)) for move, gap in pairs])
            if steady and tried == 1 and not sure:
                break
        # One that dropped out missed some samples, so its own mean may be luck.
        capped = [_shifted(move, min(0, racing[-1].worth - move.worth)) for move in dropped]
        return _sorted(racing + sure + capped)

    def _on_another_sample(self, moves: list[Move], before: float) -> list[float] | None:
        """Their worths, less what the new deal adds to all alike. None if the time runs out."""
        sample = self._sample.resample(self._seat, self._rng.randrange(2**32))
        fill_in_others(sample, self._seat, self._rng)
        offset, worths = self._worth(sample, self._seat) - before, []
        for move in moves:
            if self._late():
                return None
            after = sample.clone()
            play_what_fits(after, self._seat, move.actions)
            worths.append(self._worth(after, self._seat) - offset)
        return worths


def _shifted(move: Move, by: float) -> Move:
    return Move(move.worth + by, move.actions, move.after, move.lucky, move.shift + by)


def _sorted(moves: list[Move]) -> list[Move]:
    return sorted(moves, key=lambda move: -move.worth)
