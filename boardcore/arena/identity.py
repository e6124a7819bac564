"""The digests that say which run a row belongs to."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from boardcore import Game, Rows
from boardcore.bots import BotSpec
from boardcore.engine.plugins.scripts import script_of
from boardcore.engine.reloading import prepared_values
from boardcore.processes.own_code import OwnCode, attributes_of, is_own

_prepared: WeakKeyDictionary[Game[Any], str] = WeakKeyDictionary()
"""Taken once for each loaded game, since playing may fill its caches."""


def digest(*parts: object) -> int:
    return int.from_bytes(sha256(msgspec.json.encode(parts)).digest()[:8])


def tables_of(game: Game[Any]) -> dict[str, Rows]:
    """The component tables that it uses."""
    return {name: game.rows(name) for name in sorted(game._base_rows)}


class Identity:
    """A run's `setup` is what the user named, and its `code` what they wrote."""

    def __init__(self, game: Game[Any], bots: Sequence[BotSpec], seed: int) -> None:
        self.game = game
        self.seed = seed
        self.names = [bot.name for bot in bots]
        tables = {name: rows._filled() for name, rows in tables_of(game).items()}
        self.tables = msgspec.json.encode(tables)
        scripts = [script_of(type(game)), *(bot._script or script_of(bot._class) for bot in bots)]
        self.sources = [script and script.source for script in scripts]
        self.code = _code(game, bots, self.sources)[:8]

    def setup(self, options: dict[str, Any]) -> str:
        return f"r{digest(self._rules(options.items()), self.names, self.seed):016x}"

    def run(self, options: dict[str, Any]) -> str:
        return f"{self.setup(options)}-{self.code}"

    def old_run(self, changed: Iterable[tuple[str, Any]]) -> str:
        """As in format 1, which left out the options that were at their defaults."""
        return f"r{digest(self._rules(changed), self.names, self.sources, self.seed):016x}"

    def _rules(self, options: Iterable[tuple[str, Any]]) -> tuple[object, ...]:
        game = self.game
        expansions = {each.name: each.version for each in game.expansions}
        return game.name, game.version, sorted(options), expansions, msgspec.Raw(self.tables)


def _code(game: Game[Any], bots: Sequence[BotSpec], sources: object) -> str:
    """An installed game, and a bot that ships with boardcore, count only by name and version."""
    # A run keeps the options and the editions that it began with, so their defaults may change.
    ignored = [(cls, name) for cls in type(game).__mro__ for name in ("options", "tables")]
    if game not in _prepared:
        _prepared[game] = OwnCode().whole_digest(prepared_values(game), ignored)
    own = OwnCode()
    parts: list[object] = [sources, _prepared[game]]
    parts += [(each.rules, each.effects) for each in game.expansions]
    if is_own(type(game).__module__):
        parts.append(type(game))
    for bot in {id(bot): bot for bot in bots}.values():
        own.note_installed(bot._class)
        parts.append(bot._keywords)
        if is_own(bot._class.__module__):
            parts += bot._class, _settled_attributes(bot)
    return own.whole_digest(parts, ignored)


def _settled_attributes(bot: BotSpec) -> dict[str, Any]:
    """What every new bot starts with, such as weights from a file, and not what it draws by lot."""
    first, second = attributes_of(bot()), attributes_of(bot())
    return {
        name: value
        for name, value in first.items()
        if OwnCode().digest(value) == OwnCode().digest(second.get(name))
    }
