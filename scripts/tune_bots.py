"""Learns the weights that correct a bundled game's evaluation, from games of `greedy`.

Usage: python scripts/tune_bots.py GAME [--games N] [--seed N] [--afresh] [--out FILE]

It starts from the plugin's weights, and fits again after every few games, by least-squares
TD(lambda): each position should be worth what those after it turn out to be worth. It needs NumPy.
Check the result with scripts/measure_bots.py, whose seeds are not used here.
"""

import argparse
import json
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

import numpy as np

import boardcore as bc
from boardcore.bots import GreedyBot, Turn
from boardcore.engine.inspection import answer_of, is_follow_up, table_of
from boardcore_isle_of_cats.bot import evaluation as isle
from boardcore_isle_of_cats.game import IsleOfCats
from boardcore_wild_serengeti.bot import evaluation as serengeti
from boardcore_wild_serengeti.game import WildSerengeti

FIRST_SEED = 1_000_000
BATCH = 60
"""Games between fits."""
LAMBDA = 0.8
"""How much of each later step's surprise is put down to the position before it."""
FADE = 0.97
"""What is left of the evidence after each batch, since it came from a weaker player."""
RIDGE = 20.0
"""How hard weights are pulled towards those that the run began with."""
WHIM = 0.15
"""The noise in the player's evaluation, in points, so that it also tries what it doubts."""

Learned = dict[str, dict[str, float]]
"""By mode, each term's weight."""


class Step(NamedTuple):
    """A position: its reasoned points, and the terms by which they are corrected."""

    points: float
    terms: list[tuple[str, float]]


class Pupil(bc.Game[Any]):
    """A game whose weights are being learned."""

    whims = Random(0)
    settings: list[tuple[int, dict[str, Any]]]
    """Players and options, in rotation."""
    file: Path
    weights: Learned
    """The very dict that the plugin's evaluation reads."""
    mode = "standard"

    def evaluate(self, t: Any, seat: int) -> float:
        return super().evaluate(t, seat) + (self.whims.gauss(0, WHIM) if t.question else 0)

    def steps(self, match: bc.Match[Any]) -> list[Step]:
        """For each seat. Once the match is over, the points are exact and there are no terms."""
        raise NotImplementedError


class Isle(Pupil, IsleOfCats):
    settings = [
        (1, {"difficulty": "expert"}),
        (1, {"difficulty": "very_hard"}),
        (1, {"difficulty": "expert"}),
        (1, {"difficulty": "medium"}),
        (2, {}),
    ]
    file, weights = isle.FILE, isle.WEIGHTS

    def steps(self, match: bc.Match[Any]) -> list[Step]:
        t = table_of(match)
        if match.result:
            steps = [Step(self.evaluate(t, seat), []) for seat in t.seats]
            public = [sheet["public_lessons"] for sheet in match.result.breakdown]
        else:
            seen = [isle.Appraisal(t, seat) for seat in t.seats]
            steps = [Step(each.points, each.terms) for each in seen]
            public = [each.public for each in seen]
        # Rivals' public lessons are taken off, as the evaluation does for one in hand.
        return [
            step._replace(points=step.points - sum(public) + own)
            for step, own in zip(steps, public, strict=True)
        ]


class Serengeti(Pupil, WildSerengeti):
    settings = [(2, {})]
    file, weights = serengeti.FILE, serengeti.WEIGHTS

    def steps(self, match: bc.Match[Any]) -> list[Step]:
        t = table_of(match)
        if match.result:
            return [Step(score, []) for score in match.result.scores]
        return [Step(*serengeti.appraise(t, seat)) for seat in t.seats]


PUPILS: dict[str, type[Pupil]] = {pupil.name: pupil for pupil in (Isle, Serengeti)}


def play(game: Pupil, seed: int) -> list[list[Step]]:
    """Each seat's position after every whole move."""
    match, rng, seats = game.start(seed), bc.Rng(seed, "bots"), range(game.players)
    game.whims.seed(seed)
    bots, stories = [GreedyBot() for _ in seats], [list[Step]() for _ in seats]
    while True:
        if match.over or not (is_follow_up(match) or any(answer_of(match, s) for s in seats)):
            for story, step in zip(stories, game.steps(match), strict=True):
                if [step] != story[-1:]:
                    story.append(step)
        if match.over:
            return stories
        seat = match.to_act[0]
        match.play(seat, bots[seat].choose(Turn(match, seat, rng)))


class Evidence:
    """What the games of one mode have shown, as the equations `matrix @ weights = vector`."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}
        self._matrix, self._vector = np.zeros((0, 0)), np.zeros(0)

    def add(self, story: list[Step]) -> None:
        places = self._places
        for step in story:
            for term, _ in step.terms:
                places.setdefault(term, len(places))
        amounts = np.zeros((len(story), len(places)))
        for row, step in zip(amounts, story, strict=True):
            for term, amount in step.terms:
                row[places[term]] += amount
        traces = (1 - LAMBDA) * amounts[:-1]
        for number in range(1, len(traces)):
            traces[number] += LAMBDA * traces[number - 1]
        new = 0, len(places) - len(self._vector)
        self._matrix = np.pad(self._matrix, new) - traces.T @ np.diff(amounts, axis=0)
        self._vector = np.pad(self._vector, new) + traces.T @ np.diff([s.points for s in story])

    def fit(self, start: dict[str, float]) -> dict[str, float]:
        before = np.array([start.get(term, 0) for term in self._places])
        pull = RIDGE * np.eye(len(before))
        solved = np.linalg.solve(self._matrix + pull, self._vector + pull @ before)
        return start | dict(zip(self._places, (solved.round(2) + 0.0).tolist(), strict=True))

    def fade(self) -> None:
        self._matrix *= FADE
        self._vector *= FADE


def learn(pupil: type[Pupil], seeds: range, afresh: bool, out: Path) -> None:
    games: list[Any] = [bc.load(pupil, players, **options) for players, options in pupil.settings]
    if afresh:
        pupil.weights.clear()
    start, evidence = deepcopy(pupil.weights), defaultdict[str, Evidence](Evidence)
    for first in range(0, len(seeds), BATCH):
        scores = defaultdict(list)
        for seed in (batch := seeds[first : first + BATCH]):
            game = games[seed % len(games)]
            for story in play(game, seed):
                evidence[game.mode].add(story)
                scores[game.mode].append(story[-1].points)
        for mode, shown in evidence.items():
            pupil.weights[mode] = shown.fit(start.get(mode, {}))
            shown.fade()
        out.write_text(json.dumps(pupil.weights, indent=1, sort_keys=True) + "\n", encoding="utf-8")
        means = ", ".join(f"{mode} {fmean(scores[mode]):.1f}" for mode in sorted(scores))
        print(f"{first + len(batch)} games, {process_time():.0f} CPU seconds: {means}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn the weights of a bundled game's bots.")
    parser.add_argument("game", choices=PUPILS)
    parser.add_argument("--games", type=int, default=240)
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help="of the first game")
    parser.add_argument("--afresh", action="store_true", help="start from no correction")
    parser.add_argument("--out", type=Path, help="in place of the plugin's own file")
    args = parser.parse_args()
    if args.games < 1 or args.seed < 0:
        parser.error("--games must be at least 1, and --seed at least 0")
    pupil = PUPILS[args.game]
    learn(pupil, range(args.seed, args.seed + args.games), args.afresh, args.out or pupil.file)


if __name__ == "__main__":
    main()
