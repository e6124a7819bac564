"""Loads a game again: as a save describes it, or in the process that a pickle took it to."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec

from boardcore.engine.components.options import check_keywords
from boardcore.engine.plugins.registry import find_expansions, registry
from boardcore.engine.plugins.scripts import game_in_script, script_of

if TYPE_CHECKING:
    from boardcore.engine.game import Game


def reduced(game: "Game[Any]") -> tuple[Any, ...]:
    installed = registry().expansions if game.expansions else {}
    added = [e.name if installed.get((e.game, e.name)) is e else e for e in game.expansions]
    source = script_of(type(game)) or type(game)
    return _unpickled, (source, game.players, added, game._settings())


def reloaded(
    cls: "type[Game[Any]]", players: int, expansions: Iterable[str], settings: dict[str, Any]
) -> "Game[Any]":
    """Load a game as a save or a pickle describes it, reusing the last few."""
    found = find_expansions(cls, expansions)
    key = tuple((each.name, id(each)) for each in found)
    hashable: Any = cls
    return _reloaded(hashable, players, key, msgspec.json.encode(settings))


@lru_cache(maxsize=16)
def _reloaded(
    cls: Any, players: int, expansions: tuple[tuple[str, int], ...], settings: bytes
) -> "Game[Any]":
    options = msgspec.json.decode(settings)
    check_keywords(options)
    game: Game[Any] = cls(players, expansions=[name for name, _ in expansions], **options)
    return game


def _unpickled(
    source: Any, players: int, expansions: list[Any], settings: dict[str, Any]
) -> "Game[Any]":
    cls: type[Game[Any]] = source if isinstance(source, type) else game_in_script(source)
    if all(isinstance(each, str) for each in expansions):
        return reloaded(cls, players, expansions, settings)
    return cls(players, expansions=expansions, **settings)
