"""The bots of release 1.1.0, as yardsticks for scripts/measure_bots.py.

That release's own Python runs this file. It follows the same seeded match by the text of each
action, and answers each line of JSON with another.
"""

import json
import os
import subprocess
import sys
from time import process_time
from typing import Any

import boardcore as bc
from boardcore.bots import BotSpec, Turn

VARIABLE, VERSION = "BOARDCORE_RELEASE", "1.1.0"


class Release:
    """The other process, which plays one match at a time."""

    def __init__(self) -> None:
        if not (python := os.environ.get(VARIABLE)):
            raise SystemExit(f"set {VARIABLE} to a Python that has boardcore {VERSION} installed")
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                [python, __file__], stdin=pipe, stdout=pipe, text=True, env=env
            )
        except OSError as error:
            raise SystemExit(f"cannot run {VARIABLE}: {error}") from None
        self.unsent: list[tuple[int, str]] = []
        """The seat and text of each action that it has yet to hear of."""
        version, file = self._ask("identify")
        if version != VERSION or file == bc.__file__:
            raise SystemExit(f"{VARIABLE} must have its own boardcore {VERSION}, not {file}")

    def _ask(self, what: str, *arguments: Any) -> Any:
        print(json.dumps([what, self.unsent, arguments]), file=self._child.stdin, flush=True)
        self.unsent = []
        assert self._child.stdout
        if not (line := self._child.stdout.readline()):
            raise SystemExit(f"the process of {VARIABLE} stopped")
        return json.loads(line)

    def start(self, game: str, players: int, options: dict[str, Any], seed: int, bot: str) -> None:
        self.unsent = []
        self._ask("start", game, players, options, seed, bot)

    def choose(self, seat: int) -> tuple[str, float]:
        """An action's text, and the CPU seconds that it took to choose."""
        text, seconds = self._ask("choose", seat)
        return text, seconds

    def check(self, result: bc.Result) -> None:
        if (theirs := self._ask("scores")) != list(result.scores):
            raise SystemExit(f"the release played another game: {theirs}, not {result.scores}")


class Follower:
    """What that process does."""

    def __init__(self) -> None:
        self.games: dict[str, bc.Game[Any]] = {}

    def identify(self) -> tuple[str, str]:
        return bc.__version__, bc.__file__

    def start(self, game: str, players: int, options: dict[str, Any], seed: int, bot: str) -> None:
        if (key := repr((game, players, options))) not in self.games:
            self.games[key] = bc.load(game, players, **options)
        self.match = self.games[key].start(seed)
        self.bots = [(BotSpec(bot)(), bc.Rng(seed, f"bot {seat}")) for seat in range(players)]

    def choose(self, seat: int) -> tuple[str, float]:
        (bot, rng), began = self.bots[seat], process_time()
        return str(bot.choose(Turn(self.match, seat, rng))), process_time() - began

    def scores(self) -> Any:
        return self.match.result and self.match.result.scores


if __name__ == "__main__":
    follower = Follower()
    for what, played, arguments in map(json.loads, sys.stdin):
        for seat, text in played:
            follower.match.play(seat, follower.match.game.parse_action(text))
        print(json.dumps(getattr(follower, what)(*arguments)), flush=True)
