"""`load`: from a name, a file or a class to a loaded game."""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar, get_args, get_origin, overload

from boardcore.engine.components.expansion import Expansion
from boardcore.engine.game import Game
from boardcore.engine.plugins.registry import installed_game, registry
from boardcore.engine.plugins.scripts import Script, game_in_script
from boardcore.engine.schema.annotations import field_types, unwrap
from boardcore.support.files import FilePath

_G = TypeVar("_G", bound=Game[Any])
Expansions = Iterable[str | Expansion]
GameSource = FilePath | type[Game[Any]]


@overload
def load(
    game: type[_G],
    players: int | None = None,
    *,
    expansions: Expansions = (),
    **options: Any,
) -> _G: ...
@overload
def load(
    game: FilePath,
    players: int | None = None,
    *,
    expansions: Expansions = (),
    **options: Any,
) -> Game[Any]: ...
def load(
    game: GameSource,
    players: int | None = None,
    *,
    expansions: Expansions = (),
    **options: Any,
) -> Game[Any]:
    """Load a game by name, from a .py file, or from its class.

    `players` defaults to the smallest count above one. Further keywords are the game's options,
    or replace one of its tables with a file. If such files are text that is not Unicode, name
    their encoding with `encoding=`, unless the game has an option or a table of that name.
    """
    return find_game(game)(players, expansions=expansions, **options)


def find_game(source: GameSource) -> type[Game[Any]]:
    if isinstance(source, type) and issubclass(source, Game):
        cls = source
    elif hasattr(source, "__fspath__") or (isinstance(source, str) and source.endswith(".py")):
        cls = game_in_script(Script.read(source))
    else:
        cls = installed_game(source)
    cls._check_class()
    return cls


def _choices(hint: Any) -> tuple[Any, ...]:
    plain = unwrap(hint)[0]
    return get_args(plain) if get_origin(plain) is Literal else ()


def game_title(game: Game[Any] | type[Game[Any]]) -> str:
    return game.title or game.name.replace("_", " ")


def described(cls: type[Game[Any]]) -> dict[str, Any]:
    """What a list of games says of one."""
    hints = field_types(cls.options.__class__)
    return {
        "name": cls.name,
        "title": game_title(cls),
        "players": list(cls.player_counts),
        "options": {
            name: {
                "default": getattr(cls.options, name),
                "choices": _choices(hint),
            }
            for name, hint in hints.items()
        },
        "tables": list(cls.tables),
        "expansions": {
            name: expansion.summary
            for (game, name), expansion in sorted(registry().expansions.items())
            if game == cls.name
        },
    }
