"""Plays a round of random games for each line of input. Arguments: GAME OPTIONS-AS-JSON.

So another install of boardcore can be timed in turns with this one.
"""

import json
import random
import sys

import boardcore as bc


def play(game, games):
    rng, matches = random.Random(0), []
    for seed in range(games):
        match = game.start(seed)
        while not match.over:
            seat = match.to_act[0]
            match.play(seat, rng.choice(match.actions(seat)))
        matches.append(match)
    return matches


def totals(game, games):
    """The decisions and the points of all the games."""
    matches = play(game, games)
    return [sum(len(m.history) for m in matches), sum(sum(m.result.scores) for m in matches)]


if __name__ == "__main__":
    game = bc.load(sys.argv[1], 4, **json.loads(sys.argv[2]))
    print(bc.__version__, flush=True)
    for games in sys.stdin:
        print(json.dumps(totals(game, int(games))), flush=True)
