"""One game of training, and the positions that each seat passed through in it."""

from collections.abc import Callable, Sequence
from math import isfinite
from time import time
from typing import Any, NamedTuple

from boardcore import Action, Game, Match, Rng, RulesError
from boardcore.bots import Bot, GreedyBot, Turn
from boardcore.bots.learned.judges import Terms, Trained, trained_judge
from boardcore.bots.learned.network import Network
from boardcore.bots.learned.stepping import IN_PASSING, Steps
from boardcore.bots.moves import goes_on
from boardcore.bots.planning import PlanningBot
from boardcore.engine.inspection import seating_of

LEAST_WHIM, WHIM_HALF_LIFE = 0.15, 100
"""A pupil's whim starts at 1 more than the least, and half of that is gone after so many games."""
BLUNDERS = 0.1
"""Where whole moves are planned, the share that are chosen at random, at a whim of 1."""
FIRST_SEED = 2**40
"""Above any seed of a playtest, so that none measures a bot on a deal that it has met."""
TRIAL_EVERY = 11
"""A prime, so that the trials go round all the games of a rotation."""
SHORTEST_CUT, CUT_A_GAME, LONGEST = 400, 2, 5000
"""A game is cut off after so many actions: sooner at first, since a beginner's may never end."""


class SeatEpisode(NamedTuple):
    """Some of one seat's positions in a game, in order."""

    observed: list[bytes]
    terms: list[Terms]
    bases: list[float]
    end: float


class Practice(NamedTuple):
    episodes: list[SeatEpisode]
    trial: tuple[float, float] | None
    """The learner's share of the win, and its lead."""


class Pupil(PlanningBot):
    """A hasty `greedy`, whose `whim` makes it also try what it doubts."""

    def __init__(self, judge: Trained, whim: float) -> None:
        super().__init__()
        self._judge: Trained = judge
        self._whim = whim

    def _move(self, turn: Turn, sample: Match[Any]) -> tuple[Action, ...]:
        judge, seat, rng = self._judge, turn.seat, turn.rng
        if judge.sees_mid_move:
            return Steps(sample, seat, rng, judge, IN_PASSING).ranked(self._whim)[0].actions[:1]
        odds = self._odds_by(turn, judge.own)
        moves = odds.weigh(sample, seat, rng)
        noise = judge.doubt if self._whim else 0
        best = max(moves, key=lambda move: move.worth + noise * rng.random())
        if rng.random() < BLUNDERS * self._whim:
            best = rng.choice(moves)
        return best.actions if odds.thorough else best.actions[:1]


class School(NamedTuple):
    """All that decides the games of a training, but for the network."""

    games: Sequence[Game[Any]]
    seed: int
    observes: bool

    def play(self, network: Network, numbers: range, deadline: float) -> dict[int, Practice]:
        """Those of the games that end in time."""
        played = {}
        for number in numbers:
            if (practice := self._game(network, number, deadline)) is None:
                break
            played[number] = practice
        return played

    def _game(self, network: Network, number: int, deadline: float) -> Practice | None:
        game, rng = self.games[number % len(self.games)], Rng(self.seed, f"training {number}")
        judge, seating = trained_judge(game, network, self.observes), seating_of(game)
        is_trial = number % TRIAL_EVERY == TRIAL_EVERY - 1
        learners = rng.choice(seating.teams) if is_trial else range(game.players)
        whim = 0 if is_trial else LEAST_WHIM + WHIM_HALF_LIFE / (WHIM_HALF_LIFE + number)
        bots: list[Bot] = [
            Pupil(judge, whim) if seat in learners else GreedyBot(weights="none")
            for seat in range(game.players)
        ]
        match = game.start(FIRST_SEED + rng.randrange(FIRST_SEED))
        episodes = {seat: SeatEpisode([], [], [], 0) for seat in learners}
        chose = False
        for _ in range(LONGEST if is_trial else min(SHORTEST_CUT + CUT_A_GAME * number, LONGEST)):
            if time() > deadline:
                return None
            if match.over:
                break
            turn = Turn(match, match.to_act[0], rng)
            match.play(turn.seat, bots[turn.seat].choose(turn))
            chose = chose or len(turn.actions) > 1
            if chose and not match.over and (judge.sees_mid_move or not goes_on(match, turn.seat)):
                chose = False
                # Bots mostly value what their own moves lead to, but a search asks of every seat.
                for seat, episode in episodes.items():
                    if seat == turn.seat or rng.random() < 1 / game.players:
                        _note(episode, judge, match, seat)
        ended = [
            s._replace(end=_end(judge, match, seat)) for seat, s in episodes.items() if s.bases
        ]
        return Practice(ended, _trial(match, learners[0]) if is_trial else None)


def _note(episode: SeatEpisode, judge: Trained, match: Match[Any], seat: int) -> None:
    base, terms = _checked_base(judge, match, seat)
    episode.observed.append(judge.observed(match, seat))
    episode.terms.append(terms)
    episode.bases.append(base)


def _end(judge: Trained, match: Match[Any], seat: int) -> float:
    _checked_base(judge, match, seat)
    return judge.estimate(match, seat)


def _checked_base(judge: Trained, match: Match[Any], seat: int) -> tuple[float, Terms]:
    base, terms = judge.base(match, seat)
    if not isfinite(base + sum(terms.values())):
        raise RulesError(f"{match.game.name}: a score or an evaluation is not a finite number")
    return base, terms


def _trial(match: Match[Any], seat: int) -> tuple[float, float]:
    game, seating = match.game, seating_of(match.game)
    scores = [sum(game.score(match.state, each).values()) for each in range(game.players)]
    winners = match.result.winners if match.result else ()
    return seating.win_share(winners, seat), seating.leads(scores)[seat]


def player(school: School) -> Callable[..., dict[int, Practice]]:
    return school.play
