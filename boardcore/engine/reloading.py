"""Loads a game again: as a save describes it, or in the process that a pickle took it to."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, product
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from boardcore.engine.components.expansion import Expansion
from boardcore.engine.components.options import check_keywords, split_encoding
from boardcore.engine.components.rows import Cells, Rows
from boardcore.engine.plugins.registry import find_expansions, registry
from boardcore.engine.plugins.scripts import game_in_script, script_of
from boardcore.errors import LoadError
from boardcore.processes.errors import Unsendable
from boardcore.processes.own_code import OwnCode, is_own

if TYPE_CHECKING:
    from boardcore.engine.game import Game
    from boardcore.processes.pickling import Sender


class Recipe(NamedTuple):
    """All that loads a game again without reading a file."""

    players: int
    settings: dict[str, Any]
    given: frozenset[str]
    base_rows: dict[str, Rows]
    all_rows: dict[str, Rows]


def reloaded(
    cls: "type[Game[Any]]", players: int, expansions: Iterable[str], settings: dict[str, Any]
) -> "Game[Any]":
    """Load a game as a save describes it, reusing the last few."""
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
    if "encoding" in options.keys() - split_encoding(cls, options)[1].keys():  # no file is read
        raise LoadError("the game has no option 'encoding'")
    game: Game[Any] = cls(players, expansions=[name for name, _ in expansions], **options)
    return game


def varied(game: "Game[Any]", changes: Mapping[str, Any]) -> "Game[Any]":
    """The same game with some other options, or with other rows for some tables."""
    if not changes:
        return game
    recipe = _recipe(game)
    recipe = recipe._replace(
        settings={**recipe.settings, **changes},
        base_rows={name: rows for name, rows in recipe.base_rows.items() if name not in changes},
        all_rows={name: rows for name, rows in recipe.all_rows.items() if name not in changes},
    )
    return _loaded(object.__new__(type(game)), recipe, game.expansions)


def given_options(game: "Game[Any]") -> set[str]:
    """The options and tables that the caller named, under the names that JSON has for them."""
    options = game.options
    renamed = dict(zip(options.__struct_fields__, options.__struct_encode_fields__, strict=True))
    return {renamed.get(name, name) for name in game._given_keywords}


def editions(game: "Game[Any]") -> dict[str, str]:
    """A digest of each table that it uses, less its expansions' rows."""
    return {name: rows._edition() for name, rows in sorted(game._base_rows.items())}


def earlier_editions(game: "Game[Any]", name: str) -> dict[str, Cells]:
    """A table's other editions, by digest; none if the caller replaced it."""
    if name in game._custom:
        return {}
    present = game._base_rows[name]._edition()
    return {each: rows for each, rows in game.tables[name]._editions().items() if each != present}


def edition_choices(game: "Game[Any]") -> Iterator[dict[str, Cells]]:
    """Each way to put earlier editions in place of some tables, starting with none."""
    yield {}
    earlier = {name: [None, *earlier_editions(game, name).values()] for name in game._base_rows}
    for choice in islice(product(*earlier.values()), 1, None):
        yield {name: rows for name, rows in zip(earlier, choice, strict=True) if rows}


def prepared_values(game: "Game[Any]") -> dict[str, Any]:
    """What the user's own `prepare` made, which may rest on globals and files of any kind."""
    if not is_own(type(game).__module__):
        return {}
    return {name: vars(game)[name] for name in game._prepared_names if name in vars(game)}


def welcome(cls: type) -> None:
    """Called for each new class of game, since any library may pickle it for a worker."""
    if is_own(cls.__module__):
        from boardcore.processes.pickling import teach_cloudpickle

        teach_cloudpickle()


def reduced(game: "Game[Any]") -> tuple[Any, ...]:
    """For a plain pickle, which names the class. Many matches then share one loaded game."""
    if "_pickled_recipe" not in vars(game):
        vars(game)["_pickled_recipe"] = pickle.dumps(_recipe(game))
    source = script_of(type(game)) or type(game)
    return _unpickled, (source, _expansions(game), vars(game)["_pickled_recipe"])


def reduced_for(game: "Game[Any]", sender: "Sender", base: type) -> tuple[Any, ...]:
    """For a worker. A blank game goes first, since its own rules may name it as a global."""
    values = {
        name: (OwnCode().digest(value), value)
        for name, value in prepared_values(game).items()
        if sender.with_values and sender.copy_of(value) is not None
    }
    state = type(game), _expansions(game), _recipe(game), values, _outline(game)
    return object.__new__, (base,), state, None, None, _arrive


def _recipe(game: "Game[Any]") -> Recipe:
    return Recipe(
        game.players, game._settings(), game._given_keywords, game._base_rows, game._all_rows
    )


def _expansions(game: "Game[Any]") -> list[str | Expansion]:
    """An installed one goes by its name."""
    found: list[str | Expansion] = []
    for each in game.expansions:
        known, key = registry(), (each.game, each.name)
        listed = known.expansions.get(key) is each
        found.append(
            each.name if listed and known.owners["expansion", key] != "register()" else each
        )
    return found


def _outline(game: "Game[Any]") -> str:
    added = "".join(f", {each.name} version {each.version}" for each in game.expansions)
    return f"version {game.version}{added}, with {game.num_actions} actions"


def _loaded(
    game: "Game[Any]",
    recipe: Recipe,
    expansions: Iterable[str | Expansion],
    values: Mapping[str, tuple[str, Any]] = {},
) -> "Game[Any]":
    def prepare() -> None:
        del game.prepare
        game._given_keywords = recipe.given
        game._base_rows.update(recipe.base_rows)
        game._all_rows.update(recipe.all_rows)
        game.prepare()
        for name, (digest, value) in values.items():
            if OwnCode().digest(vars(game).get(name)) != digest:
                setattr(game, name, value)

    vars(game)["prepare"] = prepare
    type(game).__init__(game, recipe.players, expansions=expansions, **recipe.settings)
    return game


def _unpickled(source: Any, expansions: list[str | Expansion], recipe: bytes) -> "Game[Any]":
    cls: Any = source if isinstance(source, type) else game_in_script(source)
    if all(isinstance(each, str) for each in expansions):
        return _shared(cls, tuple(expansions), recipe)
    return _loaded(object.__new__(cls), pickle.loads(recipe), expansions)


@lru_cache(maxsize=16)
def _shared(cls: Any, expansions: tuple[str, ...], recipe: bytes) -> "Game[Any]":
    return _loaded(object.__new__(cls), pickle.loads(recipe), expansions)


def _arrive(game: "Game[Any]", state: tuple[Any, ...]) -> None:
    game.__class__, expansions, recipe, values, outline = state
    if (here := _outline(_loaded(game, recipe, expansions, values))) != outline:
        raise Unsendable(
            f"a worker has {game.name} {here}, and the caller {outline}: "
            "each needs the same boardcore and plugins"
        )
