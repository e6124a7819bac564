"""Expansions: what a separate package adds to an installed game."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from boardcore.engine.files import FilePath


class Expansion(Struct, frozen=True):
    """More rows for a game's tables, and the named rules that those rows refer to.

    It changes nothing until a game is loaded with `expansions=[name]`.
    """

    name: str
    game: str
    summary: str = ""
    version: int = 1
    """Raise it whenever a change could alter how a saved match replays."""
    tables: Mapping[str, FilePath] = {}
    rules: Mapping[str, Mapping[str, Any]] = {}
    """By group, such as "lessons": see the game's page for the groups that it takes."""
