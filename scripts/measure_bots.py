"""Plays the matches behind the figures in docs/bots.md.

Usage: python scripts/measure_bots.py [TRIAL ...] [--games N] [--seed N] [--workers N] [--rows FILE]
                                      [--weights FOLDER] [--minutes N | --training-games N]

With --rows, each game is appended to the file as it ends, and those already there are not replayed.
Trials against release 1.1.0 need BOARDCORE_RELEASE to name that release's Python.

A trial of a trained bot takes the game's own `evaluate` away. It trains first, unless the folder
of weights has a file for that game already.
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

from ismcts_rival import Ismcts
from release_bot import Release

import boardcore as bc
from boardcore.arena import train
from boardcore.bots import BotSpec, MctsBot, Turn
from boardcore.bots.learned.weights import read_weights
from boardcore.engine.inspection import start_as_format_1
from boardcore.engine.loading import find_game
from boardcore.testing.walk import MAX_ACTIONS
from boardcore_isle_of_cats.game import IsleOfCats
from boardcore_isle_of_cats.rules.solo import ADVANCED_LESSONS
from boardcore_wild_serengeti.actions import Complete

Row = dict[str, Any]
OURS, THEIRS = "CPU seconds a game", "CPU seconds a game of the rival"


class Trial(NamedTuple):
    """The first bot is the one measured. It takes each seat in turn, and any other the rest."""

    game: str
    bots: tuple[str, ...]
    games: int = 200
    players: int = 2
    options: tuple[tuple[str, Any], ...] = ()

    @property
    def is_trained(self) -> bool:
        return WEIGHTS in self.bots[0]


ISLE, SERENGETI, SEARCH = "isle_of_cats", "wild_serengeti", "mcts:ms=100"
EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
RELEASE, ISMCTS, WEIGHTS = "the release's ", "OpenSpiel's ISMCTS", "weights=FILE"
TRAINED = f"greedy:{WEIGHTS}"
PRINTED_RULE = (("anytime_windows", "always"),)


def example(name: str) -> str:
    return str(EXAMPLES / f"{name}.py")


def against_the_sister(bot: str, difficulty: str) -> Trial:
    return Trial(ISLE, (bot,), 100, 1, (*PRINTED_RULE, ("difficulty", difficulty)))


TRIALS = {
    **{
        f"trained-{name}": Trial(example(name), (TRAINED, "greedy"))
        for name in ("meadows", "pottery", "canals", "rummy", "hex", "four_in_a_row")
    },
    "trained-settlers": Trial(example("settlers"), (TRAINED, "greedy"), 201, 3),
    "trained-deck_builder": Trial(
        example("deck_builder"), (TRAINED, f"{example('programs/only_money')}:OnlyMoney")
    ),
    "trained-hearts": Trial(
        example("hearts"), (f"mcts:iterations=12,{WEIGHTS}", ISMCTS), 200, 4, (("limit", 1),)
    ),
    "trained-fireworks": Trial(example("fireworks"), (TRAINED,)),
    "trained-fireworks-mcts": Trial(example("fireworks"), (f"mcts:iterations=12,{WEIGHTS}",)),
    "fireworks": Trial(example("fireworks"), ("greedy",)),
    "isle-greedy": Trial(ISLE, ("greedy", RELEASE + "greedy"), options=PRINTED_RULE),
    "isle-mcts": Trial(ISLE, (SEARCH, RELEASE + SEARCH), options=PRINTED_RULE),
    "isle-solo-mcts": against_the_sister(SEARCH, "expert"),
    **{f"isle-solo-{level}": against_the_sister("greedy", level) for level in ADVANCED_LESSONS},
    "isle-solo-release": against_the_sister(RELEASE + "greedy", "expert"),
    "isle-random": Trial(ISLE, ("greedy", "random"), 100),
    "serengeti-greedy": Trial(SERENGETI, ("greedy", RELEASE + "greedy")),
    "serengeti-mcts": Trial(SERENGETI, (SEARCH, RELEASE + SEARCH), 100),
    "serengeti-solo-greedy": Trial(SERENGETI, ("greedy",), 100, 1),
    "serengeti-solo-mcts": Trial(SERENGETI, ("mcts:iterations=30",), 20, 1),
    "tic-tac-toe": Trial(example("tic_tac_toe"), ("mcts:iterations=500", "random")),
    "five-dice": Trial(
        example("five_dice"), ("greedy", f"{example('programs/commonest_face')}:CommonestFace"), 400
    ),
}


@cache
def loaded(trial: Trial) -> bc.Game[Any]:
    cls: Any = find_game(trial.game)
    if trial.is_trained:
        cls.evaluate = bc.Game.evaluate
    game: bc.Game[Any] = bc.load(cls, trial.players, **dict(trial.options))
    return game


@cache
def spec(text: str, weights: Path) -> BotSpec:
    return BotSpec(text.replace(WEIGHTS, f"weights={weights}"))


ismcts = cache(Ismcts)
release = cache(Release)


def play(name: str, first_seed: int, weights: Path, number: int) -> Row:
    trial = TRIALS[name]
    game, ours, rival = loaded(trial), trial.bots[0], trial.bots[-1]
    seed, first = divmod(number, 1 if ours == rival else game.players)
    seed += first_seed
    seated = [ours if seat == first else rival for seat in range(game.players)]
    is_released = rival.startswith(RELEASE)
    bots = [None if t.startswith((RELEASE, ISMCTS)) else spec(t, weights)() for t in seated]
    rngs = [bc.Rng(seed, f"bot {seat}") for seat in range(game.players)]
    measured = [seat for seat, text in enumerate(seated) if text == ours]
    match, counts, seconds = game.start(seed), Counter[str](), [0.0] * game.players
    if is_released:
        match = start_as_format_1(game, seed, MAX_ACTIONS)  # or the two would deal other cards
        options = dict(trial.options)
        release().start(trial.game, game.players, options, seed, rival.removeprefix(RELEASE))
    elif rival == ISMCTS:
        ismcts(game).start(seed)
    while match.result is None:
        seat, began = match.to_act[0], process_time()
        if chooser := bots[seat]:
            action = chooser.choose(Turn(match, seat, rngs[seat]))
            took = process_time() - began
        elif is_released:
            text, took = release().choose(seat)
            action = game.parse_action(text)
        else:
            action = ismcts(game).choose()
            took = process_time() - began
        seconds[seat] += took
        if is_released:
            release().unsent.append((seat, str(action)))
        elif rival == ISMCTS:
            ismcts(game).hear(action, took if chooser else None)
        if isinstance(action, Complete) and seat in measured:
            before = match.state.players[seat].scene_points
            match.play(seat, action)
            player = match.state.players[seat]
            kind = vars(game)["scenes"][player.gallery[-1]].type
            counts.update({"scenes": 1, f"points from {kind}": player.scene_points - before})
        else:
            match.play(seat, action)
    if is_released:
        release().check(match.result)
    result, bot = match.result, bots[first]
    figures = {what: count / len(measured) for what, count in counts.items()}
    figures["score"] = fmean(result.scores[seat] for seat in measured)
    for part in result.breakdown[first] if trial.game in (ISLE, SERENGETI) else ():
        figures[f"score: {part}"] = fmean(result.breakdown[seat][part] for seat in measured)
    if isinstance(game, IsleOfCats) and game.mode == "solo":
        figures["lead"] = figures["score"] - game.sister_score(match.state)
    if rivals := [seat for seat in range(game.players) if seat not in measured]:
        figures["lead"] = result.scores[first] - fmean(result.scores[seat] for seat in rivals)
        figures[THEIRS] = fmean(seconds[seat] for seat in rivals)
    if isinstance(bot, MctsBot) and bot.searches:
        figures["iterations a move"] = bot.iterations_done / bot.searches
    figures[OURS] = fmean(seconds[seat] for seat in measured)
    won = first in result.winners
    drawn = rivals and len(result.winners) != 1 and (won or not result.winners)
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
    outcomes = Counter(row["outcome"] for row in rows)
    print(f"  won {wilson(outcomes['won'], len(rows))}: {dict(outcomes)}")
    for what in sorted({what for row in rows for what in row["figures"]}):
        by_seed = defaultdict(list)
        for row in rows:
            by_seed[row["seed"]].append(row["figures"].get(what, 0))
        means = [fmean(values) for values in by_seed.values()]
        error = f" ± {1.96 * stdev(means) / sqrt(len(means)):.2f}" if len(means) > 1 else ""
        print(f"  {what}: {fmean(means):.2f}{error}")
    if bots == ("greedy", RELEASE + "greedy"):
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
    parser.add_argument("--weights", type=Path, default=Path("build/weights"), metavar="FOLDER")
    parser.add_argument("--minutes", type=float, default=10, help="of each training")
    parser.add_argument("--training-games", type=int, help="in place of --minutes")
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
            weights = args.weights / f"{Path(TRIALS[name].game).stem}.json"
            if TRIALS[name].is_trained and not weights.exists():
                args.weights.mkdir(parents=True, exist_ok=True)
                minutes, games = None if args.training_games else args.minutes, args.training_games
                game = loaded(TRIALS[name])
                train(game, weights, minutes=minutes, games=games, workers=args.workers)
                print(f"{name}: trained for {read_weights(weights).games} games", flush=True)
            numbers = range(args.games or TRIALS[name].games)
            for row in run(
                partial(play, name, args.seed, weights),
                [n for n in numbers if (name, n) not in done],
            ):
                done[name, row["number"]] = row
                if file:
                    print(json.dumps(row), file=file, flush=True)
            report(name, [done[name, number] for number in numbers])


if __name__ == "__main__":
    main()
