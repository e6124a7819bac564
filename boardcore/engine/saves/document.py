"""Saves: one readable JSON document for a match. docs/saves.md describes the format."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from hashlib import sha256
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from boardcore.engine.components.options import check_keywords, option_data
from boardcore.engine.components.rows import Cells
from boardcore.engine.game import Game
from boardcore.engine.loading import GameSource, find_game
from boardcore.engine.play.match import Match, from_seed, from_table
from boardcore.engine.play.table import Table
from boardcore.engine.plugins.registry import find_expansions, installed_game
from boardcore.engine.reloading import editions, reloaded
from boardcore.engine.saves import format_1, snapshot
from boardcore.engine.saves.text import MAX_BYTES, alike, parsed, written
from boardcore.errors import (
    BoardcoreError,
    DataError,
    IllegalAction,
    LoadError,
    RulesError,
    SaveError,
)
from boardcore.support.files import FilePath, read_bytes, write_atomically
from boardcore.support.messages import quoted

FORMAT = 2
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: format_1.upgraded}
"""By format number: the function that rewrites a parsed save into the next format."""

_POSITION = ("state", "flow", "questions", "result", "rng")
Version = Annotated[int, Meta(ge=1, le=2**53)]


class Origin(Struct, omit_defaults=True, forbid_unknown_fields=True):
    seed: Annotated[str, Meta(pattern=r"^[0-9]{1,78}\Z")] | None = None
    snapshot: dict[str, Any] | None = None


class Outcome(Struct, forbid_unknown_fields=True):
    """Where the actions lead, in terms that no change of the state's layout can alter."""

    to_act: tuple[int, ...]
    scores: tuple[int | float, ...] | None
    winners: tuple[int, ...] | None
    rng: str


class Save(Struct, forbid_unknown_fields=True):
    """The document. Its `actions` must lead from its `origin` to its `outcome`.

    `components` has a digest of each of the game's own tables, and `layout` one of the state's
    fields and the flow's steps. While that is unchanged, the actions must lead to `snapshot` too.
    `early_actions` counts the first actions that were played under format 1.
    """

    format: int
    game: str
    rules: Version
    components: dict[str, str]
    expansions: dict[str, Version]
    players: int
    options: dict[str, Any]
    custom_components: dict[str, Cells]
    origin: Origin
    actions: list[tuple[int, str]]
    early_actions: Annotated[int, Meta(ge=0)] | None
    outcome: Outcome
    layout: str
    snapshot: dict[str, Any]


def _digest(data: object) -> str:
    return sha256(msgspec.json.encode(data)).hexdigest()[:16]


def _editions(game: Game[Any]) -> dict[str, str]:
    """A save holds a replaced table whole."""
    return {name: each for name, each in editions(game).items() if name not in game._custom}


def _outcome(match: Match[Any]) -> Outcome:
    result = match.result
    scores, winners = (result.scores, result.winners) if result else (None, None)
    return Outcome(match.to_act, scores, winners, match._table.rng.getstate())


def to_json(match: Match[Any]) -> bytes:
    match = match.clone()  # another thread may play on meanwhile
    game, origin = match.game, match._origin
    document = Save(
        format=FORMAT,
        game=game.name,
        rules=game.version,
        components=_editions(game),
        expansions={expansion.name: expansion.version for expansion in game.expansions},
        players=game.players,
        options=option_data(game.options),
        custom_components={name: rows._with_translations() for name, rows in game._custom.items()},
        origin=Origin(str(origin) if isinstance(origin, int) else None),
        actions=[],
        early_actions=min(match._early, match._length()) if match._early >= 0 else None,
        outcome=_outcome(match),
        layout=_digest(game._wire.outline),
        snapshot={},
    )
    # The long parts are made as they are written. All at once, they would hold up other threads.
    data = msgspec.to_builtins(document)
    if not isinstance(origin, int):
        data["origin"] = {"snapshot": snapshot.to_write(origin)}
    data["actions"] = [(seat, str(action)) for _, seat, action in match._backwards()][::-1]
    data["snapshot"] = snapshot.to_write(match._table)
    return written(data)


def save(match: Match[Any], path: FilePath) -> None:
    data = to_json(match)
    try:
        _opened(_parsed(data), match.game)
    except BoardcoreError as error:
        raise SaveError(
            f"{path} was left as it is, since the new save would not open. Has a program changed "
            f"match.state, or a rule kept anything outside it? On opening: {error}"
        ) from error
    write_atomically(path, data, SaveError)


def restore(path: FilePath, *, game: GameSource | Game[Any] | None = None) -> Match[Any]:
    """Open a saved match. `game` gives the class or .py file of a game that is not installed.

    A snapshot is checked for its types, its pools and its place in the flow, and by the game's
    `validate`. Random moves are then played on copies of it. A fault that all this misses can later
    give a `RulesError`.
    """
    data = read_bytes(path, MAX_BYTES, SaveError)
    try:
        return from_json(data, game=game)
    except SaveError as error:
        raise SaveError(f"{path}: {error}") from error.__cause__


def from_json(data: bytes | str, *, game: GameSource | Game[Any] | None = None) -> Match[Any]:
    """Open a match from the bytes of `to_json`. Nothing in them is ever run as code."""
    return continued(data, (), game)


def continued(
    data: bytes | str, moves: Iterable[tuple[int, str]], game: GameSource | Game[Any] | None
) -> Match[Any]:
    """Open a save, and play moves that followed it under the same rules and save format."""
    moves = list(moves)
    document = _parsed(data, len(moves))
    try:
        match = _opened(document, _game_for(document, game))
        _play(match, moves, len(document.actions) + 1)
        return match
    except SaveError:
        raise
    except BoardcoreError as error:
        raise SaveError(f"cannot open this save: {error}") from error
    except RecursionError:
        raise SaveError("the save is damaged: it is nested too deeply") from None


def restarted(
    data: bytes, moves: Sequence[tuple[int, str]], cls: type[Game[Any]]
) -> tuple[Match[Any], int, BoardcoreError | None]:
    """Play a save's actions, and then `moves`, under edited rules for as long as they allow.

    It gives the match, how many of the actions are left, and why the first of those was refused.
    """
    document = _parsed(data, len(moves))
    settings = {**document.options, **document.custom_components}
    game = reloaded(cls, document.players, document.expansions, settings)
    match, actions = _at_origin(document, game), [*document.actions, *moves]
    for number, (seat, text) in enumerate(actions):
        try:
            match.play(seat, game.parse_action(text))
        except (IllegalAction, RulesError) as error:
            # Rewound, so that what is played in their place does not count as early.
            return match.rewound(number), len(actions) - number, error
    return match, 0, None


def position_only(data: bytes) -> bytes:
    """The save of the position that a save's actions led to, without those actions."""
    raw = parsed(data)
    return msgspec.json.encode(raw | {"origin": {"snapshot": raw["snapshot"]}, "actions": []})


def unpickled(game: Game[Any], data: bytes) -> Match[Any]:
    return _opened(_parsed(data), game)


def _parsed(data: bytes | str, later_moves: int = 0) -> Save:
    """`later_moves` is how many were played after the save, by the release that wrote it."""
    try:
        raw = parsed(data)
        version = raw.get("format") if isinstance(raw, dict) else None
        if type(version) is not int or version < min([FORMAT, *MIGRATIONS]):
            raise SaveError("this is not a boardcore save: it has no known format number")
        if version > FORMAT:
            raise SaveError(
                f"the save has format {quoted(version)}, from a newer boardcore; "
                f"this one reads up to format {FORMAT}, so upgrade it"
            )
        for step in range(version, FORMAT):
            raw = MIGRATIONS[step](raw)
        document = msgspec.convert(raw, Save)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise SaveError(f"the save is damaged: {quoted(str(error), 200)[1:-1]}") from None
    if version == 1:
        document.early_actions = len(document.actions) + later_moves
    elif document.early_actions is not None:
        document.early_actions = min(document.early_actions, len(document.actions))
    return document


def _game_for(document: Save, given: GameSource | Game[Any] | None) -> Game[Any]:
    cls: type[Game[Any]]
    if given is None:
        try:
            cls = installed_game(document.game)  # by name only: a save must not name a file to run
        except LoadError as error:
            raise SaveError(
                f"{error}. For a game in a file, name the file: game=, or --game for replay"
            ) from None
    else:
        cls = type(given) if isinstance(given, Game) else find_game(given)
    if cls.name != document.game:
        raise SaveError(f"the save is of {quoted(document.game)}, not of {cls.name}")
    if document.rules > cls.version:
        raise SaveError(
            f"the save was made under version {document.rules} of the rules of {cls.name}, "
            f"newer than the installed version {cls.version}: upgrade the game"
        )
    for name in sorted(document.options.keys() & cls.tables.keys()):  # it would name a file
        raise SaveError(f"the save is damaged: {name} is a table, not an option")
    settings = {**document.options, **document.custom_components}
    check_keywords(settings)
    own = {each.name: each for each in given.expansions} if isinstance(given, Game) else {}
    expansions = find_expansions(cls, [own.get(name, name) for name in document.expansions])
    for expansion in expansions:
        if (version := document.expansions[expansion.name]) > expansion.version:
            raise SaveError(
                f"the save was made with version {version} of expansion {expansion.name}, "
                f"newer than the installed version {expansion.version}: upgrade it"
            )

    def loaded() -> Game[Any]:
        if own.keys() & document.expansions.keys():
            return cls(document.players, expansions=expansions, **settings)
        return reloaded(cls, document.players, document.expansions, settings)

    try:
        game = loaded()
    except DataError:  # An earlier release may have read a file that is refused today.
        then = {name: _edition_of(cls, name, each) for name, each in document.components.items()}
        if not then or None in then.values():
            raise
        settings |= then
        return loaded()
    stale = dict(document.components.items() - _editions(game).items())
    for name, edition in sorted(stale.items()):
        if (rows := _edition_of(cls, name, edition)) is None:
            raise SaveError(
                f"the save was made with an edition of the table {quoted(name)} that this "
                f"{cls.name} does not ship: upgrade the game"
            )
        settings[name] = rows
    return loaded() if stale else game


def _edition_of(cls: type[Game[Any]], name: str, edition: str) -> Cells | None:
    return cls.tables[name]._editions().get(edition) if name in cls.tables else None


def _opened(document: Save, game: Game[Any]) -> Match[Any]:
    older = document.rules < game.version or any(
        document.expansions[expansion.name] < expansion.version for expansion in game.expansions
    )
    return _migrated(document, game) if older else _replayed(document, game)


def _loaded(document: Save, data: Any, game: Game[Any]) -> Table[Any, Any]:
    if document.format == 1:
        data = format_1.snapshot(data, game)
    if document.layout != _digest(game._wire.outline):
        try:
            data = game.rearrange(deepcopy(data))
        except Exception as error:
            raise SaveError(f"{game.name} cannot rearrange its snapshot: {error!r}") from error
    return snapshot.load(game, data)


def _migrated(document: Save, game: Game[Any]) -> Match[Any]:
    """Corrected rules would replay another game, so carry on from where this one stood."""
    try:
        data = document.snapshot
        if document.rules < game.version:
            data = game.migrate(data, document.rules)
        return from_table(_loaded(document, data, game))
    except Exception as error:
        raise SaveError(
            f"the save was made under other rules (version {document.rules} of {game.name}, "
            f"now {game.version}, or an older expansion) and cannot be migrated: {error}"
        ) from error


def _at_origin(document: Save, game: Game[Any]) -> Match[Any]:
    origin = document.origin
    if (origin.seed is None) == (origin.snapshot is None):
        raise SaveError("the save is damaged: its origin must be a seed or a snapshot")
    early = -1 if document.early_actions is None else document.early_actions
    if origin.seed is not None:
        return from_seed(game._engine, int(origin.seed), early)
    return from_table(_loaded(document, origin.snapshot, game), early)


def _replayed(document: Save, game: Game[Any]) -> Match[Any]:
    match = _at_origin(document, game)
    _play(match, document.actions, 1)
    if not alike(*msgspec.to_builtins([_outcome(match), document.outcome])):
        raise SaveError("the save is damaged: its actions do not lead to the outcome it records")
    if document.layout == _digest(game._wire.outline):
        # Events and knowledge are left out: a later release may tell or track more.
        reached, kept = snapshot.without_events(match._table), document.snapshot
        if document.format == 1:
            kept = format_1.snapshot(kept, game)
        if not all(alike(reached[p], kept.get(p)) for p in _POSITION):
            snapshot.load(game, kept)  # names the fault more exactly, if it can
            raise SaveError("the save is damaged: its actions do not lead to its snapshot")
    return match


def _play(match: Match[Any], moves: Iterable[tuple[int, str]], first: int) -> None:
    for number, (seat, text) in enumerate(moves, first):
        try:
            match.play(seat, match.game.parse_action(text))
        except IllegalAction as error:
            raise SaveError(f"the save is damaged at action {number}: {error}") from None
