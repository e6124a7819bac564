"""Bots by name: `greedy`, `mcts:ms=100`, `module:Class` or `file.py:Class`."""

from typing import Any

from boardcore.bots.base import Bot
from boardcore.engine.naming import one_of, quoted
from boardcore.engine.registry import registry
from boardcore.errors import LoadError


def bot_names() -> list[str]:
    """The names of the installed bots, sorted."""
    return sorted(registry().bots)


class BotSpec:
    """A checked, picklable recipe for a bot. Calling it makes a fresh one, for one match."""

    def __init__(self, spec: str | type[Any]) -> None:
        if isinstance(spec, str) and spec not in registry().bots:
            raise LoadError(f"no bot {quoted(spec)}: {one_of(spec, bot_names())}")
        self.name = spec if isinstance(spec, str) else f"{spec.__module__}:{spec.__name__}"
        self._cls = registry().bots[spec] if isinstance(spec, str) else spec

    @classmethod
    def parse_list(cls, text: str) -> list["BotSpec"]:
        """Read a comma-separated list, as the command line gives it."""
        return [cls(part.strip()) for part in text.split(",")]

    def __call__(self) -> Bot:
        bot: Bot = self._cls()
        return bot
