"""A loaded game as OpenSpiel's type and flat parameters, which must survive being text."""

import re
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import msgspec

from boardcore import Game, LoadError
from boardcore.engine.components.options import checked_options, option_data
from boardcore.engine.encoder.words import FULL, PLAIN
from boardcore.engine.inspection import keywords_of, replaced_tables
from boardcore.engine.loading import game_title
from boardcore.engine.plugins.registry import registry
from boardcore.engine.reloading import reloaded
from boardcore.extras import require

Flat = bool | int | float | str

_NONE = "none"  # older versions of OpenSpiel cannot read an empty string back
MAX_STEPS = 10_000
KEYWORDS: dict[str, Any] = {
    "reward": "outcome",
    "max_steps": MAX_STEPS,
    "chance": "explicit",
    "observation": FULL,
    "recall": False,
}
"""The adapter's own parameters, with their defaults."""


def _flat(value: Any) -> Flat | None:
    """A value as OpenSpiel would read it back from a game's string; None if it would not."""
    if isinstance(value, list | tuple):
        value = " ".join(map(str, value))
    if value is None:
        return _NONE
    if isinstance(value, int):
        return value if abs(value) < 2**31 else None
    if isinstance(value, float):
        return value if abs(value) < 1e15 and float(f"{value:.15f}") == value else None
    if not isinstance(value, str) or re.fullmatch(r"[-+.0-9]*|[Tt]rue|[Ff]alse", value):
        return None
    return value if re.fullmatch(r"[-+.\w ]+", value) else None


def defaults(cls: type[Game[Any]]) -> dict[str, Flat]:
    """The parameters of a game class. An option that is not flat has none."""
    counts = sorted(cls.player_counts)
    found: dict[str, Flat] = {
        "players": next((count for count in counts if count > 1), counts[0]),
        "expansions": _NONE,
    }
    for name, value in option_data(cls.options).items():
        if name not in ("name", *KEYWORDS) and (flat := _flat(value)) is not None:
            found[name] = flat
    return found


def _options(cls: type[Game[Any]], parameters: Mapping[str, Flat]) -> dict[str, Any]:
    return {
        name: parameters[name]
        for name, default in defaults(cls).items()
        if name not in ("players", "expansions") and parameters[name] != default
    }


def keywords_in(parameters: Mapping[str, Any]) -> dict[str, Any]:
    found = {name: parameters[name] for name in KEYWORDS}
    return found | {"observation": PLAIN} if found["observation"] == _NONE else found


def from_parameters(cls: type[Game[Any]], parameters: Mapping[str, Any]) -> Game[Any]:
    names = parameters["expansions"]
    expansions = [] if names == _NONE else names.split()
    return reloaded(cls, parameters["players"], expansions, _options(cls, parameters))


def to_parameters(game: Game[Any]) -> dict[str, Flat] | None:
    """The parameters that load this game again, or None if no parameters can."""
    cls, known = type(game), registry()
    if known.games.get(game.name) is not cls or replaced_tables(game):
        return None
    if any(known.expansions.get((e.game, e.name)) is not e for e in game.expansions):
        return None
    names = [each.name for each in game.expansions]
    if any(name.split() != [name] or name == _NONE for name in names):
        return None
    given = {**keywords_of(game), "players": game.players, "expansions": names or None}
    parameters = {}
    for name, default in defaults(cls).items():
        flat = _flat(given.get(name))
        if flat is None or type(flat) is not type(default):
            return None
        parameters[name] = flat
    try:
        again = checked_options(game.name, cls.options, _options(cls, parameters), ())
    except LoadError:
        return None
    return parameters if again == game.options else None


def fingerprint(game: Game[Any]) -> str:
    """Tells apart the games that have no parameters; the same in every process."""
    cls = type(game)
    # A script's module is named after its path and contents.
    source = (cls.__module__, cls.__qualname__, game.version)
    expansions = [(each.name, each.version) for each in game.expansions]
    described = (source, game.players, keywords_of(game), expansions)
    return sha256(msgspec.json.encode(described)).hexdigest()[:10]


def game_type(
    cls: type[Game[Any]],
    name: str,
    specification: Mapping[str, Any],
    zero_sum: bool,
    recall: bool = False,
) -> Any:
    kinds = require("pyspiel", "openspiel").GameType
    return kinds(
        short_name=name,
        long_name=f"{game_title(cls)} (boardcore)",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        # Even with no hidden zone, the seed is a secret.
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=max(cls.player_counts),
        min_num_players=min(cls.player_counts),
        provides_information_state_string=True,
        provides_information_state_tensor=recall,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=dict(specification),
    )
