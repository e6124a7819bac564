"""A training, from its file to its file: rounds of games, each fitted while the next is played."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from math import inf
from numbers import Real
from pathlib import Path
from statistics import fmean
from time import time
from typing import Any

from boardcore import BoardcoreError, Game, Rng
from boardcore.arena.plan import whole
from boardcore.arena.running.workers import cores
from boardcore.arena.training.fitting import Teacher
from boardcore.arena.training.self_play import Practice, School, player
from boardcore.bots.judge import has_evaluation
from boardcore.bots.learned.inputs import inputs_of
from boardcore.bots.learned.judges import check_fit
from boardcore.bots.learned.network import Network, copy_of
from boardcore.bots.learned.weights import (
    WEIGHTS_FILE,
    CurvePoint,
    Weights,
    read_weights,
    rows_of,
)
from boardcore.processes.payload import Payload
from boardcore.processes.worker import Worker
from boardcore.support.files import FilePath
from boardcore.support.messages import quoted

SMALLEST_ROUND, LARGEST_ROUND = 12, 512
ROUNDS_TO_DOUBLE = 16
"""Between those limits, a round is this many times smaller than all the games before it."""
SAVE_SECONDS = 10

Curve = tuple[CurvePoint, ...]


def train(
    game: Game[Any] | Sequence[Game[Any]],
    output: FilePath,
    *,
    minutes: float | None = None,
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    observe: bool = True,
    on_progress: Callable[[int, Curve], object] | None = None,
) -> Curve:
    """Learn what a game's positions are worth from self-play, and give the curve of its trials.

    game: a loaded game, or one game loaded in several ways, which are played in turn.
    output: the file of weights. If it exists, training goes on from it. It is written every few
        seconds, and at the end, even if that is a `KeyboardInterrupt`.
    minutes, games: when to stop, at whichever comes first. With no `minutes`, the same seed gives
        the same file on one kind of machine, whatever the number of workers.
    workers: how many processes play; by default one for each core. With 1, this one does.
    observe: with False, it learns only from the lines of the score, or the terms of an `Appraisal`.
    on_progress: called after each round, with the games played by this call and the whole curve.
    """
    school = School(_checked(game), whole(seed, "seed", 0), observe)
    if minutes is None and games is None:
        raise BoardcoreError("say how long to train for, in minutes or in games")
    is_number = isinstance(minutes, Real) and not isinstance(minutes, bool)
    if minutes is not None and not (is_number and 0 < minutes < inf):
        raise BoardcoreError(f"minutes must be a number above 0, not {quoted(minutes)}")
    most = inf if games is None else whole(games, "games", 1)
    size = min(cores() if workers is None else whole(workers, "workers", 1), LARGEST_ROUND)
    WEIGHTS_FILE.check(output)
    training = _Training(school, output)
    began, deadline = training.played, inf if minutes is None else time() + 60 * minutes
    try:
        with closing(_rounds(training, size, began + most, deadline)) as rounds:
            for practices in rounds:
                training.learn(practices)
                if on_progress is not None:
                    on_progress(training.played - began, training.curve)
    finally:
        training.save()
    if training.played == began:
        raise BoardcoreError("no game ended in that time, so nothing was learned")
    return training.curve


def _checked(given: Any) -> list[Game[Any]]:
    games = list(given) if isinstance(given, list | tuple) and given else [given]
    for game in games:
        if not isinstance(game, Game):
            raise BoardcoreError(f"{quoted(game)} is not a loaded game: call boardcore.load first")
        if type(game) is not type(games[0]):
            raise BoardcoreError(f"one file cannot serve both {games[0].name} and {game.name}")
    return games


class _Training:
    def __init__(self, school: School, output: FilePath) -> None:
        self.school, self._output = school, output
        self.curve: Curve = ()
        self._players = {game.players for game in school.games}
        names = [inputs_of(game).names if school.observes else [] for game in school.games]
        self._optional = set[str]().union(*names) - set(names[0]).intersection(*names)
        network, self.played = Network(), 0
        if Path(output).exists() and Path(output).stat().st_size:
            before = self._fitting(read_weights(output))
            network, self.played, self.curve = copy_of(before.network), before.games, before.curve
            self._players.update(before.players)
            self._optional.update(before.optional)
        network.add_inputs(name for own in names for name in own)
        self.teacher = Teacher(network, not self.played, has_evaluation(school.games[0]))
        self._saved, self._saved_at = self.played, time()

    def _fitting(self, weights: Weights) -> Weights:
        try:
            for game in self.school.games:
                check_fit(game, weights)
            if weights.observes != self.school.observes:
                how = "with" if weights.observes else "without"
                raise BoardcoreError(f"it was trained {how} the observation")
        except BoardcoreError as error:
            raise type(error)(
                f"cannot go on from {self._output}: {error}. Name a new file, to start afresh"
            ) from None
        return weights

    def learn(self, practices: list[Practice]) -> None:
        played = self.played + len(practices)
        episodes = [episode for practice in practices for episode in practice.episodes]
        rng = Rng(self.school.seed, f"fitting {played}")
        self.teacher.learn(episodes, len(practices), played, rng)
        self.played = played
        if trials := [practice.trial for practice in practices if practice.trial]:
            wins, lead = map(fmean, zip(*trials, strict=True))
            self.curve += (CurvePoint(played, len(trials), round(wins, 4), round(lead, 3)),)
        if time() > self._saved_at + SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self.played == self._saved:
            return
        game, network = self.school.games[0], self.teacher.network
        biases, rows = rows_of(network)
        Weights(
            game=game.name,
            rules=game.version,
            players=tuple(sorted(self._players)),
            corrects=has_evaluation(game),
            observes=self.school.observes,
            games=self.played,
            curve=self.curve,
            scale=network.scale,
            biases=biases,
            rows=rows,
            optional=tuple(name for name in rows if name in self._optional),
        ).save(self._output)
        self._saved, self._saved_at = self.played, time()


def _rounds(
    training: _Training, size: int, last: float, deadline: float
) -> Generator[list[Practice], None, None]:
    """Each round is begun before the one before it is given, and so before that is fitted."""
    with ExitStack() as stack:
        payload = Payload(training.school)
        crew = [
            stack.enter_context(closing(Worker(player, payload)))
            for _ in range(size if size > 1 else 0)
        ]
        first, practices = training.played, list[Practice]()
        while True:
            games = min(max(first // ROUNDS_TO_DOUBLE, SMALLEST_ROUND), LARGEST_ROUND)
            numbers = range(first, int(min(first + games, last)))
            if not numbers or time() > deadline:
                break
            network, first = training.teacher.network, numbers.stop
            for place, worker in enumerate(crew):
                worker.send(network, numbers[place::size], deadline)
            if practices:
                yield practices
            played = {} if crew else training.school.play(network, numbers, deadline)
            for worker in crew:
                played |= worker.receive()
            practices = [played[number] for number in sorted(played)]
        if practices:
            yield practices
