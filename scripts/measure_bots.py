"""Plays the matches behind the figures in docs/bots.md.

Usage: python scripts/measure_bots.py [TRIAL ...] [--games N] [--seed N] [--workers N] [--rows FILE]

With --rows, each game is appended to the file as it ends, and those already there are not replayed.
Trials against the `greedy` of release 1.1.0 need BOARDCORE_RELEASE to name that release's Python.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from math import sqrt
from pathlib import Path
from statistics import fmean, quantiles, stdev
from time import process_time
from typing import Any, NamedTuple

from release_bot import Release

import boardcore as bc
from boardcore.bots import BotSpec, MctsBot, Turn
from boardcore.engine.inspection import start_as_format_1
from boardcore.testing.walk import MAX_ACTIONS
from boardcore_isle_of_cats.game import IsleOfCats
from boardcore_isle_of_cats.rules.solo import ADVANCED_LESSONS
from boardcore_wild_serengeti.actions import Complete

Row = dict[str, Any]
OURS, THEIRS = "CPU seconds a game", "CPU seconds a game of the rival"


class Trial(NamedTuple):
    """The first bot is the one measured. Two different ones swap seats on each seed."""

    game: str
    bots: tuple[str, ...]
    games: int = 200
    difficulty: str | None = None


ISLE, SERENGETI, SEARCH = "isle_of_cats", "wild_serengeti", "mcts:ms=100"
EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
TIC_TAC_TOE, DICE = str(EXAMPLES / "tic_tac_toe.py"), str(EXAMPLES / "five_dice.py")
RELEASE = "the release's greedy"
TRIALS = {
    "isle-greedy": Trial(ISLE, ("greedy", RELEASE)),
    "serengeti-greedy": Trial(SERENGETI, ("greedy", RELEASE)),
    "isle-mcts": Trial(ISLE, (SEARCH, RELEASE)),
    "isle-solo-mcts": Trial(ISLE, (SEARCH,), 100, "expert"),
    "serengeti-mcts": Trial(SERENGETI, (SEARCH, RELEASE), 100),
    **{f"isle-solo-{level}": Trial(ISLE, ("greedy",), 100, level) for level in ADVANCED_LESSONS},
    "isle-solo-release": Trial(ISLE, (RELEASE,), 100, "expert"),
    "isle-self": Trial(ISLE, ("greedy", "greedy"), 100),
    "isle-random": Trial(ISLE, ("greedy", "random"), 100),
    "serengeti-self": Trial(SERENGETI, ("greedy", "greedy"), 100),
    "serengeti-solo-greedy": Trial(SERENGETI, ("greedy",), 100),
    "serengeti-solo-mcts": Trial(SERENGETI, (SEARCH,), 20),
    "tic-tac-toe": Trial(TIC_TAC_TOE, ("mcts:iterations=500", "random")),
    "five-dice": Trial(
        DICE, ("greedy", f"{EXAMPLES / 'programs/commonest_face.py'}:CommonestFace"), 400
    ),
}


def options_of(trial: Trial) -> dict[str, Any]:
    """The Isle of Cats is played with the fewest questions, which is quickest."""
    options = {"anytime_windows": "phases"} if trial.game == ISLE else {}
    return options | ({"difficulty": trial.difficulty} if trial.difficulty else {})


@cache
def loaded(trial: Trial) -> bc.Game[Any]:
    return bc.load(trial.game, len(trial.bots), **options_of(trial))


release = cache(Release)


def play(name: str, first_seed: int, number: int) -> Row:
    trial = TRIALS[name]
    game = loaded(trial)
    seed, first = divmod(number, len(set(trial.bots)))
    seed += first_seed
    seated = trial.bots[::-1] if first else trial.bots
    bots = [None if text == RELEASE else BotSpec(text)() for text in seated]
    rngs = [bc.Rng(seed, f"bot {seat}") for seat in range(game.players)]
    measured = [seat for seat, text in enumerate(seated) if text == trial.bots[0]]
    match, counts, seconds = game.start(seed), Counter[str](), [0.0] * game.players
    if RELEASE in seated:
        match = start_as_format_1(game, seed, MAX_ACTIONS)  # or the two would deal other cards
        release().start(trial.game, game.players, options_of(trial), seed)
    while match.result is None:
        seat, began = match.to_act[0], process_time()
        if chooser := bots[seat]:
            action = chooser.choose(Turn(match, seat, rngs[seat]))
            took = process_time() - began
        else:
            text, took = release().choose(seat)
            action = game.parse_action(text)
        seconds[seat] += took
        if RELEASE in seated:
            release().unsent.append((seat, str(action)))
        if isinstance(action, Complete) and seat in measured:
            before = match.state.players[seat].scene_points
            match.play(seat, action)
            player = match.state.players[seat]
            kind = vars(game)["scenes"][player.gallery[-1]].type
            counts.update({"scenes": 1, f"points from {kind}": player.scene_points - before})
        else:
            match.play(seat, action)
    if RELEASE in seated:
        release().check(match.result)
    result, bot = match.result, bots[first]
    figures = {what: count / len(measured) for what, count in counts.items()}
    figures["score"] = fmean(result.scores[seat] for seat in measured)
    for part in result.breakdown[first] if trial.game in (ISLE, SERENGETI) else ():
        figures[f"score: {part}"] = fmean(result.breakdown[seat][part] for seat in measured)
    if isinstance(game, IsleOfCats) and game.mode == "solo":
        figures["lead"] = figures["score"] - game.sister_score(match.state)
    if len(measured) < game.players:
        figures["lead"] = result.scores[first] - result.scores[1 - first]
        figures[THEIRS] = seconds[1 - first]
    if isinstance(bot, MctsBot) and bot.searches:
        figures["iterations a move"] = bot.iterations_done / bot.searches
    figures[OURS] = fmean(seconds[seat] for seat in measured)
    won = first in result.winners
    drawn = len(result.winners) > 1 or (game.players > 1 and not result.winners)
    outcome = "drawn" if drawn else "won" if won else "lost"
    which = {"trial": name, "first seed": first_seed, "number": number, "seed": seed}
    return {**which, "outcome": outcome, "figures": figures}


def wilson(wins: int, games: int) -> str:
    centre = (wins + 1.92) / (games + 3.84)
    half = 1.96 * sqrt(wins * (games - wins) / games + 0.96) / (games + 3.84)
    return f"{wins / games:.1%} ({max(0, centre - half):.0%} to {centre + half:.0%})"


def report(name: str, rows: list[Row]) -> None:
    print(f"{name}: {len(rows)} games")
    bots = TRIALS[name].bots
    if len(set(bots)) == len(bots):
        outcomes = Counter(row["outcome"] for row in rows)
        print(f"  won {wilson(outcomes['won'], len(rows))}: {dict(outcomes)}")
    for what in sorted({what for row in rows for what in row["figures"]}):
        by_seed = defaultdict(list)
        for row in rows:
            by_seed[row["seed"]].append(row["figures"].get(what, 0))
        means = [fmean(values) for values in by_seed.values()]
        error = f" ± {1.96 * stdev(means) / sqrt(len(means)):.2f}" if len(means) > 1 else ""
        print(f"  {what}: {fmean(means):.2f}{error}")
    if bots == ("greedy", RELEASE):
        ours, theirs = (sum(row["figures"][what] for row in rows) for what in (OURS, THEIRS))
        print(f"  speed: {theirs / ours:.2f}x the release's")
    if len(bots) == 1 and len(rows) > 1:
        print(f"  quartiles of the score: {quantiles(row['figures']['score'] for row in rows)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the bots.")
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=", ".join(TRIALS))
    parser.add_argument("--games", type=int, help="in place of each trial's own number")
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--rows", type=Path)
    args = parser.parse_args()
    for name in set(args.trials) - TRIALS.keys():
        parser.error(f"no trial {name!r}: choose from {', '.join(TRIALS)}")
    if args.workers < 1 or (args.games is not None and args.games < 1):
        parser.error("--games and --workers must be at least 1")
    lines = args.rows.read_text().splitlines() if args.rows and args.rows.exists() else []
    rows = [row for row in map(json.loads, lines) if row.get("first seed", 0) == args.seed]
    done = {(row["trial"], row["number"]): row for row in rows}
    with ExitStack() as stack:
        run: Callable[..., Any] = map
        if args.workers > 1:
            run = stack.enter_context(ProcessPoolExecutor(args.workers)).map
        file = stack.enter_context(args.rows.open("a")) if args.rows else None
        for name in args.trials or TRIALS:
            numbers = range(args.games or TRIALS[name].games)
            for row in run(
                partial(play, name, args.seed), [n for n in numbers if (name, n) not in done]
            ):
                done[name, row["number"]] = row
                if file:
                    print(json.dumps(row), file=file, flush=True)
            report(name, [done[name, number] for number in numbers])


if __name__ == "__main__":
    main()
