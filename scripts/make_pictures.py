"""Draw the manual's pictures: `python scripts/make_pictures.py [FOLDER]`."""

import sys
from pathlib import Path
from typing import Any

import boardcore as bc
from boardcore.bots import BotSpec, Turn
from boardcore.render import svg

SEED = 7
MOMENTS = {"isle_of_cats": (4, "rescue-cat"), "wild_serengeti": (4, "take-turn")}
"""The round, and the question to seat 0, at which each game is stopped."""
EXAMPLES = {
    "bluff": 9,
    "canals": 14,
    "corners": 16,
    "deck_builder": 40,
    "five_dice": 46,
    "four_in_a_row": 15,
    "hex": 36,
    "kuhn": 1,
    "meadows": 44,
    "pottery": 16,
    "rummy": 84,
    "settlers": 600,
    "smuggler": 3,
    "tic_tac_toe": 4,
    "tricks": 14,
}
"""The number of random moves after which each example is drawn."""
DOCS = Path(__file__).parents[1] / "docs"


def stopped(name: str, players: int, round_number: int, question: str) -> bc.Match[Any]:
    game = bc.load(name, players=players)
    match, bot, rng = game.start(SEED), BotSpec("greedy")(), bc.Rng(SEED, "bots")
    while match.question is not None:
        seat = match.to_act[0]
        late_enough = max(match.view(None).counts.values(), default=0) >= round_number
        if late_enough and seat == 0 and match.question.__struct_config__.tag == question:
            break
        match.play(seat, bot.choose(Turn(match, seat, rng)))
    return match


def picture(name: str, round_number: int, question: str) -> str:
    match = stopped(name, 2, round_number, question)
    return svg(match.game, match.view(0))


def example(name: str, moves: int) -> str:
    game = bc.load(DOCS / "examples" / f"{name}.py")
    match, rng = game.start(SEED), bc.Rng(SEED, "moves")
    for _ in range(moves):
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    return svg(game, match.view(0))


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else DOCS / "images"
    folder.mkdir(parents=True, exist_ok=True)
    for name, moment in MOMENTS.items():
        path = folder / f"{name.replace('_', '-')}.svg"
        path.write_text(picture(name, *moment) + "\n", encoding="utf-8")
    for name, moves in EXAMPLES.items():
        path = folder / f"{name.replace('_', '-')}.svg"
        path.write_text(example(name, moves) + "\n", encoding="utf-8")
