"""The games and bots that a client may name. A game in a .py file follows edits of it."""

import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import boardcore as bc
from boardcore.bots import BotSpec, bot_names
from boardcore.engine.components.options import check_keywords
from boardcore.engine.loading import GameSource, find_game
from boardcore.engine.plugins.registry import registry
from boardcore.engine.plugins.scripts import script_of
from boardcore.engine.reloading import reloaded
from boardcore.engine.saves import document
from boardcore.support.messages import one_of, quoted
from boardcore.web.runner import RuleThreads

# A number given as `weights` would name a file of the server's.
_TUNED = re.compile(r"(?!.*\bweights=)(\w+):\w+=[0-9.]{1,9}(,\w+=[0-9.]{1,9}){0,9}")


class ServedRules(NamedTuple):
    game: type[bc.Game[Any]]
    name: str
    """What the store records of them: all that is known to bear on a replay."""


def _rules_of(game: type[bc.Game[Any]]) -> ServedRules:
    source = sha256(_source_of(game))
    for (base, name), expansion in sorted(registry().expansions.items()):
        if base == game.name:
            source.update(f"\n{name} {expansion.version}".encode())
    own = f"{game.name} version {game.version} (source {source.hexdigest()[:12]})"
    return ServedRules(game, f"{own}, boardcore {bc.__version__}, save format {document.FORMAT}")


def _source_of(game: type[bc.Game[Any]]) -> bytes:
    """The game's file, or the Python files of its package. A notebook's game has none."""
    if script := script_of(game):
        return script.source
    module = sys.modules.get(game.__module__)
    if module and (file := getattr(module, "__file__", None)):
        files = sorted(Path(file).parent.rglob("*.py")) if module.__package__ else [Path(file)]
        with suppress(OSError):
            return b"".join(each.read_bytes() for each in files)
    return b""


class Catalogue:
    def __init__(
        self, games: Iterable[GameSource] | None, bots: Iterable[str | type[Any]] | None
    ) -> None:
        self.games: dict[str, ServedRules] = {}
        self.served: set[str] = set()
        """The names of the rules that files have held while this server watched them."""
        self.files: dict[str, Path] = {}
        self.problems: dict[str, str] = {}
        """By game: why its edited file does not load. Its last good rules stay in play."""
        self._sources: dict[str, bytes] = {}
        if isinstance(games, str) or isinstance(bots, str):
            raise bc.LoadError("games and bots are lists of names, not one name")
        for source in bc.games() if games is None else games:
            cls = find_game(source)
            if self.games.setdefault(cls.name, _rules_of(cls)).game is not cls:
                raise bc.LoadError(f"two of the games are named {cls.name}")
            if not isinstance(source, type) and source != cls.name:
                self.files[cls.name] = Path(source).resolve()
                self._sources[cls.name] = _source_of(cls)
                self.served.add(self.games[cls.name].name)
        specs = map(BotSpec, bot_names() if bots is None else bots)
        # Clients do not learn where a bot's file lies.
        self.bots = {re.sub(r".*[/\\](?=[^/\\]*\.py:)", "", spec.name): spec for spec in specs}
        self.stand_in = "greedy" if "greedy" in self.bots else next(iter(self.bots), None)
        """The bot that plays for a person who leaves, or whose clock runs out."""

    def rules(self, name: str) -> ServedRules:
        if name not in self.games:
            raise bc.LoadError(f"no game {quoted(name)} is served: {one_of(name, self.games)}")
        return self.games[name]

    def load(
        self, name: str, players: int, options: Mapping[str, Any], expansions: list[str]
    ) -> bc.Game[Any]:
        cls = self.rules(name).game
        check_keywords(options)
        for table in sorted(options.keys() & cls.tables.keys()):  # its value would name a file
            raise bc.LoadError(f"{table} is a component table, which a client cannot replace")
        return reloaded(cls, players, expansions, dict(options))

    def bot(self, name: str) -> BotSpec:
        """A listed bot, or a listed name with numbers for its keywords."""
        if name in self.bots:
            return self.bots[name]
        if (tuned := _TUNED.fullmatch(name)) and tuned[1] in self.bots:
            return BotSpec(name)
        raise bc.LoadError(f"no bot {quoted(name)} is served: {one_of(name, self.bots)}")

    async def edited(self, runner: RuleThreads) -> list[str]:
        """Load the files that have changed, and name their games."""
        names = []
        for name, path in self.files.items():
            try:
                source = path.read_bytes()
            except OSError:  # an editor is replacing it
                continue
            if source != self._sources[name]:
                self._sources[name] = source
                names.append(name)
                try:
                    self.games[name] = await runner.run(partial(_tried, name, path))
                    self.served.add(self.games[name].name)
                    self.problems.pop(name, None)
                except bc.BoardcoreError as error:
                    self.problems[name] = str(error).replace(str(path), path.name)
        return names


def _tried(name: str, path: Path) -> ServedRules:
    cls = find_game(path)
    if cls.name != name:
        raise bc.LoadError(f"the game is no longer named {name}: restart the server")
    cls()
    return _rules_of(cls)
