"""Fitting a network to the recent games by TD(lambda), going over each of them many times.

A position costs hundreds of times more to play than to learn from, so none is used only once.
"""

from collections import deque
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from boardcore import Rng
from boardcore.arena.training.self_play import SeatEpisode
from boardcore.bots.judge import WIN
from boardcore.bots.learned.inputs import family_of
from boardcore.bots.learned.network import Fitter, Network, blend, copy_of

STRIDES = 16
SHORTEST_STRIDE = 3
"""A target looks about a sixteenth of a game ahead, before it trusts the network's own value."""
FIRST_HORIZON, HORIZON_A_GAME = 0.1, 1 / 300
"""How far ahead points count, in lengths of a game. A beginner can only learn what pays soon."""
REPLAYS = 32
"""How often a position is learned from, on average."""
RATE = 1.5
"""The size of a step, for inputs whose variances add up to 1."""
CAUTION = 3000
"""The pull on the weights is this times the squared error, over the number of positions."""
AVERAGING = 6
"""The network that plays is a mean over about the last one in this many of the games."""
LESSON = 4096
"""How many positions are given fresh targets, and shuffled, at a time."""
SURVEYED = 4000
"""How many positions show how the inputs vary."""
FEWEST_KEPT = 400
"""Of more episodes than this, only the later half is kept: the rest came from a weaker player."""
MOST_BYTES = 2**29
MOST_INPUTS = 2**16


class _KeptEpisode(NamedTuple):
    positions: list[bytes]
    bases: list[float]
    end: float


class Teacher:
    def __init__(self, network: Network, is_new: bool, corrects: bool) -> None:
        self.network = network
        """The mean of the fitter's recent networks, which is steadier than the latest."""
        self._fitter = Fitter(copy_of(network))
        self._is_new, self._corrects = is_new, corrects
        self._families: list[str] = []
        self._kept: deque[_KeptEpisode] = deque()
        self._episodes = self._bytes = 0
        self._error = 1.0

    def learn(self, episodes: list[SeatEpisode], games: int, played: int, rng: Rng) -> None:
        """Take in the episodes of the latest `games`, of all that have been `played`."""
        if not episodes:
            return
        for episode in episodes:
            self._keep(episode)
        fitter, kept = self._fitter, list(self._kept)
        positions = [position for episode in kept for position in episode.positions]
        self._families += map(family_of, list(fitter.network.rows)[len(self._families) :])
        fitter.survey(rng.sample(positions, min(SURVEYED, len(positions))), [*self._families])
        if self._is_new:
            gaps = [(episode.end - base) ** 2 for episode in episodes for base in episode.bases]
            fitter.network.scale = max(sqrt(fmean(gaps)), WIN / 2)
            fitter.scatter(rng)
            self.network, self._is_new = copy_of(fitter.network), False
        length = len(positions) / len(kept)
        memory = 1 - 1 / max(SHORTEST_STRIDE, length / STRIDES)
        horizon = SHORTEST_STRIDE + length * (FIRST_HORIZON + HORIZON_A_GAME * played)
        patience = 1 if self._corrects else 1 - 1 / horizon
        due = int(REPLAYS * sum(len(episode.bases) for episode in episodes))
        mean, lessons = copy_of(fitter.network), 1 + due // LESSON
        for lesson in range(1, lessons + 1):
            examples: list[tuple[bytes, float, float]] = []
            while len(examples) < due // lessons:
                examples += fitter.examples(*rng.choice(kept), memory, patience)
            rng.shuffle(examples)
            self._error = fitter.fit(examples, RATE, CAUTION * self._error / len(positions))
            blend(mean, fitter.network, 1 / lesson)
        steadied = copy_of(self.network)
        blend(steadied, mean, min(1, AVERAGING * games / played))
        self.network = steadied

    def _keep(self, episode: SeatEpisode) -> None:
        network = self._fitter.network
        if len(network.rows) < MOST_INPUTS:
            network.add_inputs(name for terms in episode.terms for name in terms)
        pairs = zip(episode.observed, episode.terms, strict=True)
        positions = [observed + network.position(terms) for observed, terms in pairs]
        self._kept.append(_KeptEpisode(positions, episode.bases, episode.end))
        self._episodes += 1
        self._bytes += _size(positions)
        while len(self._kept) > max(FEWEST_KEPT, self._episodes // 2) or self._bytes > MOST_BYTES:
            self._bytes -= _size(self._kept.popleft().positions)


def _size(positions: list[bytes]) -> int:
    """With what Python needs to hold each position and its base."""
    return sum(map(len, positions)) + 100 * len(positions)
