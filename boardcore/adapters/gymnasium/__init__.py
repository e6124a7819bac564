"""Any game as a Gymnasium environment: one learner against bots. docs/learning.md is the manual.

Importing this module registers `boardcore/Game-v0`, for `gymnasium.make(..., game=...)`.
"""

from dataclasses import replace
from inspect import signature
from typing import Any

from boardcore import Game
from boardcore.adapters.checks import loaded
from boardcore.adapters.gymnasium.single import Environment
from boardcore.adapters.gymnasium.vector import VectorEnvironment
from boardcore.engine.loading import GameSource
from boardcore.extras import require

__all__ = ["Environment", "VectorEnvironment", "env", "vector_env"]

_ID = "boardcore/Game-v0"
_KEYWORDS = frozenset(signature(Environment).parameters) - {"game"}

_gymnasium = require("gymnasium", "gymnasium")
if _ID not in _gymnasium.registry:
    _gymnasium.register(_ID, f"{__name__}:env", vector_entry_point=f"{__name__}:vector_env")


def env(game: GameSource | Game[Any], players: int | None = None, **keywords: Any) -> Environment:
    """An environment for a loaded game, or for whatever `boardcore.load` takes.

    It takes the game's options and the keywords of `Environment`, such as `opponents`. A name that
    is both is the environment's, so load the game first to set such an option.
    """
    ours, options = _parted(keywords, _KEYWORDS)
    made = Environment(loaded(game, players, options), **ours)
    given = {"game": game, "players": players, **keywords}
    made.spec = replace(_gymnasium.spec(_ID), kwargs=given)
    return made


def vector_env(
    game: GameSource | Game[Any], num_envs: int = 8, *, players: int | None = None, **keywords: Any
) -> VectorEnvironment:
    """`num_envs` environments stepped as one. It takes what `env` does, and `autoreset_mode`."""
    ours, options = _parted(keywords, _KEYWORDS | {"autoreset_mode"})
    return VectorEnvironment(loaded(game, players, options), num_envs, **ours)


def _parted(
    keywords: dict[str, Any], names: frozenset[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords that have these names, and the others."""
    ours = {name: value for name, value in keywords.items() if name in names}
    return ours, {name: value for name, value in keywords.items() if name not in names}


# `gymnasium.make` reads the render modes from the function that it calls.
vars(env)["metadata"] = Environment.metadata
