"""The bot that searches: it lists its moves, and picks how to grow and value a tree."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate
from math import isfinite
from typing import Any, NamedTuple

from boardcore import Action, BoardcoreError, Game, IllegalAction, LoadError, Match
from boardcore.bots.expanding import ByActions, ByMoves, ByPrior
from boardcore.bots.guide import Guide
from boardcore.bots.judge import Judge, has_evaluation
from boardcore.bots.learned.stepping import IN_PLAY, Steps
from boardcore.bots.learned.weights import Weights
from boardcore.bots.moves import (
    Line,
    Move,
    fill_in_others,
    play_what_fits,
    single_steps,
)
from boardcore.bots.odds import Odds
from boardcore.bots.planning import PlanningBot
from boardcore.bots.tree import Budget, Tree
from boardcore.bots.valuing import ByEvaluator, ByLeads, ByPlayout, Valuation
from boardcore.engine.inspection import is_sealed
from boardcore.engine.play.turn import Turn
from boardcore.support.files import FilePath
from boardcore.support.messages import quoted

DEFAULT_ITERATIONS = 100
GAMBLES = 2
"""Without an evaluation, how many rolls or draws of one class of action are played out."""


class Candidate(NamedTuple):
    """A move that a search considered."""

    actions: tuple[Action, ...]
    """An answer to the open question, and any follow-ups that were planned with it."""
    value: float
    """How good it looks for the seat.

    With an evaluation or weights, it is the lead over the best rival, in points.
    Without one, or with an `evaluator`, it runs from about -1 for a loss to 1 for a win.
    With no rivals it is the team's score, unless there is an `evaluator`.
    """


class MctsBot(PlanningBot):
    """Searches each move for a number of `iterations`, or `ms` of time, or the sooner of the two.

    With no time limit, its choices depend only on what its seat knows and on `turn.rng`.

    weights: a file from `boardcore train`, or "none" to do without any that the game ships.
    evaluator: given a batch of observations, the outcome that each observer can expect.
    prior: given a batch of observations and their masks, a score for every action id.
    encoder: the `Encoder` that makes the observations, or a function from the game to one.
    batch: the most observations in one call.
    """

    searches: int
    """How many moves it has searched."""
    iterations_done: int
    """How many iterations those searches finished, in all."""

    def __init__(
        self,
        *,
        iterations: int | None = None,
        ms: float | None = None,
        weights: FilePath | Weights | None = None,
        evaluator: Callable[[Any], Any] | None = None,
        prior: Callable[[Any, Any], Any] | None = None,
        encoder: Any = None,
        batch: int = 16,
    ) -> None:
        super().__init__(weights=weights)
        for name, count in (
            ("iterations", 1 if iterations is None else iterations),
            ("batch", batch),
        ):
            if type(count) is not int or count < 1:
                raise LoadError(f"{name} must be a whole number from 1, not {quoted(count)}")
        if ms is not None and not (type(ms) in (int, float) and isfinite(ms) and ms > 0):
            raise LoadError(f"ms must be a number above 0, not {quoted(ms)}")
        self._iterations = DEFAULT_ITERATIONS if iterations is None and ms is None else iterations
        self._ms = ms
        self._guide = _checked(Guide(encoder, evaluator, prior, batch))
        self._encoders: dict[Game[Any], Any] = {}
        self.searches = self.iterations_done = 0

    def analyse(
        self, turn: Turn, among: Iterable[Iterable[Action]] | None = None
    ) -> list[Candidate]:
        """Search as for a move, and give the candidates that were tried, best first.

        among: the moves to compare, each a sequence of actions, in place of the bot's own.
        """
        if not turn.actions:
            raise BoardcoreError(f"seat {turn.seat} has no move to analyse: it is not to act")
        budget, sample = Budget(self._iterations, self._ms), turn.sample()
        given = None if among is None else _given(among, turn, sample, self._judge_in(turn.game))
        expansion, valuation, _ = self._strategy(turn, sample, budget, given)
        order, values = zip(*self._search(turn, budget, expansion, valuation), strict=True)
        # A move that dropped out early had few tries, and its value may be luck.
        return list(map(Candidate, order, accumulate(values, min)))

    def _move(self, turn: Turn, sample: Match[Any]) -> Line:
        budget = Budget(self._iterations, self._ms)
        expansion, valuation, thorough = self._strategy(turn, sample, budget, None)
        best, *others = expansion.moves
        if others:
            best = self._search(turn, budget, expansion, valuation)[0][0]
        return best if thorough else best[:1]

    def _search(
        self, turn: Turn, budget: Budget, expansion: ByActions, valuation: Valuation
    ) -> list[tuple[Line, float]]:
        batch = self._guide.batch if self._guide else 1
        ranked = Tree(turn, budget, expansion, valuation, batch).search()
        self.searches += 1
        self.iterations_done += budget.done
        return ranked

    def _strategy(
        self, turn: Turn, sample: Match[Any], budget: Budget, given: list[Move] | None
    ) -> tuple[ByActions, Valuation, bool]:
        """What suits the game, and whether every follow-up of the root's moves was weighed."""
        judge, game = self._judge_in(turn.game), turn.game
        odds = self._odds_by(turn, judge.own)
        guide = self._guide and replace(self._guide, encoder=self._encoder(self._guide, game))
        evaluates = judge.sees_mid_move or has_evaluation(game)
        if guide is None and evaluates:
            moves = given or _planned(turn, sample, judge, odds, budget)
            planned = ByMoves(turn, judge, moves, budget)
            # A sealed answer has yet to have its effect, and a gamble's average is known already.
            unseen = {move.actions for move in moves if move.shift or is_sealed(sample)}
            known = {move: lead for move, lead in planned.moves.items() if move in unseen}
            return planned, ByLeads(judge, sample, known), odds.thorough and not judge.sees_mid_move
        lines = [move.actions for move in given or ()]
        if guide and guide.prior is not None:
            lines = lines or turn.rng.shuffled([(action,) for action in turn.actions])
            expansion: ByActions = ByPrior(turn, lines, guide)
        else:
            expansion = ByActions(turn, lines or _steps(turn, sample, judge, odds, budget))
        if guide and guide.evaluator is not None:
            return expansion, ByEvaluator(judge, guide), True
        valuation = Valuation(judge) if evaluates else ByPlayout(judge, budget)
        return expansion, valuation, True

    def _encoder(self, guide: Guide, game: Game[Any]) -> Any:
        if game not in self._encoders:
            encoder = guide.encoder(game) if callable(guide.encoder) else guide.encoder
            if not hasattr(encoder, "observe"):
                raise LoadError(f"encoder must make an Encoder, not {quoted(encoder)}")
            self._encoders = {game: encoder}
        return self._encoders[game]


def _checked(guide: Guide) -> Guide | None:
    for name, function in ("evaluator", guide.evaluator), ("prior", guide.prior):
        if function is not None and not callable(function):
            raise LoadError(f"{name} must be a function, not {quoted(function)}")
    if guide.evaluator is None and guide.prior is None:
        if guide.encoder is not None:
            raise LoadError("an encoder is of use only with an evaluator or a prior")
        return None
    if not (callable(guide.encoder) or hasattr(guide.encoder, "observe")):
        raise LoadError(
            "an evaluator or a prior needs encoder=boardcore.adapters.encoding.Encoder(game), "
            f"not {quoted(guide.encoder)}"
        )
    return guide


def _given(
    among: Iterable[Iterable[Action]], turn: Turn, sample: Match[Any], judge: Judge
) -> list[Move]:
    """Only first actions must be legal: what follows may rest on how a sample falls."""
    position, moves = sample.clone(), {}
    fill_in_others(position, turn.seat, turn.rng)
    for each in among:
        line = tuple(each) if isinstance(each, Iterable) else ()
        if not line or not all(isinstance(action, Action) for action in line):
            raise BoardcoreError(f"a move is a sequence of actions, not {quoted(each)}")
        if line[0] not in turn.actions:
            raise IllegalAction(f"seat {turn.seat} cannot play {quoted(str(line[0]))} now")
        after = position.clone()
        play_what_fits(after, turn.seat, line)
        moves[line] = Move(judge.own(after, turn.seat), line, after)
    if not moves:
        raise BoardcoreError("among needs at least one move")
    return sorted(moves.values(), key=lambda move: -move.worth)


def _planned(
    turn: Turn, sample: Match[Any], judge: Judge, odds: Odds, budget: Budget
) -> list[Move]:
    if judge.sees_mid_move:
        return Steps(sample, turn.seat, turn.rng, judge, IN_PLAY, budget.half_gone).ranked()
    return _weighed(turn, sample, odds, budget, keep=True)


def _weighed(turn: Turn, sample: Match[Any], odds: Odds, budget: Budget, keep: bool) -> list[Move]:
    late, overdue = budget.half_gone, budget.late
    return odds.weigh(sample, turn.seat, turn.rng, keep=keep, late=late, overdue=overdue)


def _steps(turn: Turn, sample: Match[Any], judge: Judge, odds: Odds, budget: Budget) -> list[Line]:
    """Single actions, those that score most at once first."""
    steps = single_steps(sample.clone(), turn.seat, turn.rng, judge.lead, budget.half_gone)
    poor: set[Line] = set()
    if odds.samples > 1 and sum(step.lucky for step in steps) > GAMBLES:
        poor = _poor_gambles(_weighed(turn, sample, odds, budget, keep=False), odds)
    return [step.actions for step in steps if step.actions not in poor]


def _poor_gambles(moves: list[Move], odds: Odds) -> set[Line]:
    """Those that score less than others like them. A few playouts could not tell them apart."""
    better: dict[type[Action], list[float]] = {}
    poor = set()
    for move in filter(odds.matters_to, moves):
        worths = better.setdefault(type(move.actions[-1]), [])
        if len(worths) >= GAMBLES and move.worth < min(worths):
            poor.add(move.actions)
        else:
            worths.append(move.worth)
    return poor
