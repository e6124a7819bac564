"""The PettingZoo loop and a batch's. Run as a script, it plays once for each line of input.

A line is GAME PLAYERS, then a batch's SIZE or 0 for PettingZoo, and any options as NAME=VALUE. So
another install of boardcore can be timed in turns with this one.
"""

import json
import random
import sys
from functools import cache

import boardcore as bc

SEEDS = range(3)
STEPS = 700  # of a batch in a round: more than a whole game, so that every phase has its share
WORDS = "relative compact memory traits"  # spelt out, so that any release observes the same


@cache
def environment(name, players, **options):
    from boardcore.adapters.pettingzoo import env

    return env(name, int(players), reward="score", observation=WORDS, **options)


def pettingzoo_episodes(table):
    """Play at random; give each episode's action ids and final rewards."""
    rng, episodes = random.Random(0), []
    for seed in SEEDS:
        table.reset(seed=seed)
        actions, rewards = [], {}
        for agent in table.agent_iter():
            seen, rewards[agent], terminated, _, _ = table.last()
            if terminated:
                table.step(None)
            else:
                actions.append(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
                table.step(actions[-1])
        episodes.append([actions, [rewards[agent] for agent in table.possible_agents]])
    return episodes


@cache
def batch_of(name, players, size, **options):
    from boardcore.adapters.batch import Batch

    game = bc.load(name, int(players), **options)
    return Batch(game, int(size), seed=0, reward="score", observation=WORDS)


def run(batch, steps=STEPS):
    """Play at random; give the total of the scores."""
    return sum(float(batch.step(batch.sample())[0].sum()) for _ in range(steps))


if __name__ == "__main__":
    print(json.dumps(bc.__file__), flush=True)
    for line in sys.stdin:
        name, players, size, *words = line.split()
        options = dict(word.split("=") for word in words)
        if int(size):
            answer = run(batch_of(name, players, size, **options))
        else:
            answer = pettingzoo_episodes(environment(name, players, **options))
        print(json.dumps(answer), flush=True)
