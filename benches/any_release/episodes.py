"""The PettingZoo loop. Run as a script, it plays once for each line of input.

A line is GAME PLAYERS, and any options as NAME=VALUE. So another install of boardcore can be timed
in turns with this one.
"""

import json
import random
import sys
from functools import cache

import boardcore as bc

SEEDS = range(3)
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


if __name__ == "__main__":
    print(json.dumps(bc.__file__), flush=True)
    for line in sys.stdin:
        name, players, *words = line.split()
        table = environment(name, players, **dict(word.split("=") for word in words))
        print(json.dumps(pettingzoo_episodes(table)), flush=True)
