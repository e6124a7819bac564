"""Checks of what the adapters are given: a game, a keyword, a row, an array."""

from collections.abc import Collection, Mapping
from operator import index
from typing import Any

from boardcore import BoardcoreError, Game, IllegalAction, LoadError, load
from boardcore.engine.loading import GameSource
from boardcore.extras import require
from boardcore.support.messages import one_of, quoted


def loaded(
    game: GameSource | Game[Any], players: int | None, options: Mapping[str, Any]
) -> Game[Any]:
    if not isinstance(game, Game):
        return load(game, players, **options)
    if options or players not in (None, game.players):
        given = next(iter(options), "players")
        raise LoadError(f"{game!r} is loaded already: give {given} to boardcore.load instead")
    return game


def checked_word(name: str, given: str, choices: Collection[str]) -> str:
    if not isinstance(given, str) or given not in choices:
        raise LoadError(f"{name} cannot be {quoted(given)}: {one_of(given, choices)}")
    return given


def checked_max_steps(steps: int) -> int:
    return checked_count("max_steps", steps, 10**9)


def checked_count(name: str, given: Any, most: int) -> int:
    if isinstance(given, bool) or not hasattr(given, "__index__") or not 0 < given <= most:
        raise LoadError(f"{name} is a whole number from 1 to {most:,}, not {quoted(given)}")
    return index(given)


def checked_row(row: Any, size: int) -> int:
    if isinstance(row, bool) or not hasattr(row, "__index__") or not 0 <= row < size:
        raise BoardcoreError(f"there is no row {quoted(row)}: they are 0 to {size - 1}")
    return index(row)


def one_for_each(given: Any, size: int, kinds: str, rule: str) -> Any:
    """An array with a value for each of `size` matches, of one of NumPy's `kinds`."""
    try:
        values = require("numpy", "pettingzoo").asarray(given)
    except (ValueError, TypeError):
        raise IllegalAction(f"{rule} for each match, not {quoted(given)}") from None
    if values.shape != (size,) or values.dtype.kind not in kinds:
        raise IllegalAction(
            f"{rule} for each of {size} matches, not {values.dtype} of shape {values.shape}"
        )
    return values
