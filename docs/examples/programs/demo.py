"""What `make demo` runs: greedy bots play each installed game, and the final table is shown."""

import shutil

from rich.console import Console

import boardcore as bc
from boardcore import render
from boardcore.bots import BotSpec, Turn

console = Console(width=max(100, shutil.get_terminal_size().columns))

for name in bc.games():
    game = bc.load(name)
    match = game.start(seed=7)
    bots = [BotSpec("greedy")() for _ in range(game.players)]
    rng = bc.Rng(7, "bots")
    while not match.over:
        seat = match.to_act[0]
        match.play(seat, bots[seat].choose(Turn(match, seat, rng)))
    console.rule(f"{game.title or name}: greedy against itself, {len(match.history)} actions")
    console.print(render.text(game, match.view(None)))
