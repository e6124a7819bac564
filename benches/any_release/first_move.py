"""Searches a game's first move. As a script it prints the seconds, and runs under any release."""

import sys
import time

import boardcore as bc
from boardcore.bots import MctsBot, Turn


def search(match, iterations):
    bot = MctsBot(iterations=iterations)
    bot.choose(Turn(match, 0, bc.Rng(0)))
    return bot.iterations_done


if __name__ == "__main__":
    start, count = bc.load(sys.argv[1]).start(0), int(sys.argv[2])
    search(start, 20)  # so that the interpreter has warmed up
    began = time.perf_counter()
    done = search(start, count)
    print(time.perf_counter() - began, done, bc.__file__)
