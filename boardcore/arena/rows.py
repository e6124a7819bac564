"""A game's row, and the match that it stands for."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import msgspec
from msgspec import Struct

from boardcore import Action, BoardcoreError, DataError, Game, Match
from boardcore.arena.old_rows import old_actions
from boardcore.engine.components.options import option_data
from boardcore.engine.inspection import start_as_format_1
from boardcore.engine.plugins.registry import find_expansions, installed_game
from boardcore.engine.reloading import (
    earlier_editions,
    edition_choices,
    editions,
    given_options,
    reloaded,
    varied,
)
from boardcore.support.messages import quoted

FORMAT = 2
"""Of rows. Raise it only for a change that an older release would misread."""


class GameRow(Struct, frozen=True, kw_only=True):
    """One game of a run. `bots`, `scores` and `breakdown` go by seat.

    A game that failed has an `error`, and no winners, scores or breakdown.
    """

    format: int
    """The number of the row's format: 2, or 1 from releases 1.0 and 1.1."""
    run: str
    """A digest of the run's rules, options, components, bots and seed."""
    number: int
    """The game's place in the run, from 0."""
    game: str
    """The game's name."""
    rules: int
    """The `Game.version` that it was played under."""
    options: dict[str, Any]
    """Every option's value, as JSON has it."""
    changed: tuple[str, ...] = ()
    """The options that were given another value than their default."""
    expansions: dict[str, int]
    """Each expansion's version, by name."""
    editions: dict[str, str] = {}
    """A digest of each component table, by name."""
    seed: int
    """What `game.start` was given. Games that share it differ only in who sits where."""
    bots: tuple[str, ...]
    """The bots' names, by seat."""
    winners: tuple[int, ...] = ()
    """Seats; none after a solo loss."""
    scores: tuple[int | float, ...] = ()
    """Each seat's total."""
    breakdown: tuple[dict[str, int | float], ...] = ()
    """Each seat's points, line by line."""
    length: int
    """How many actions were played."""
    error: str | None = None
    """Why the game failed, in words that may change."""
    moves: tuple[str, ...] | str
    """Each action's text, played by the first seat to act. Format 1 has ids, in one string."""


def check_format(number: object) -> None:
    if type(number) is not int or number < 1:
        raise ValueError("it has no known format number")
    if number > FORMAT:
        raise DataError(
            f"the row has format {quoted(number)}, from a newer boardcore; "
            f"this one reads up to format {FORMAT}, so upgrade it"
        )


def other_rules(row: GameRow, game: Game[Any] | type[Game[Any]]) -> str:
    """How the versions of a row's game and expansions differ from these; empty if they do not."""
    if row.rules != game.version:
        return f"version {row.rules} of {game.name}, and this is version {game.version}"
    loaded = game.expansions if isinstance(game, Game) else find_expansions(game, row.expansions)
    for each in loaded:
        if (version := row.expansions.get(each.name, each.version)) != each.version:
            return f"version {version} of expansion {each.name}, and this is version {each.version}"
    return ""


def replay(row: GameRow, game: Game[Any] | None = None) -> Match[Any]:
    """The match of a row, at its end or where it failed. No bot is run.

    Pass `game` if it is not installed, or if any of its tables were replaced. The options that it
    was not given, and the editions of its tables, are the row's. A row that was played under
    another version of the game or of an expansion raises `DataError`.
    """
    *_, (match, _) = positions(row, game_of(row, game))
    return match


def game_of(row: GameRow, game: Game[Any] | None) -> Game[Any]:
    """The game as the row played it."""
    if row.format > FORMAT:
        check_format(row.format)
    source = installed_game(row.game) if game is None else game
    if source.name != row.game:
        raise DataError(f"game {row.number} is of {quoted(row.game)}, not of {source.name}")
    # Before loading, as other rules may not even take the row's options.
    if rules := other_rules(row, source):
        raise DataError(
            f"game {row.number} cannot be replayed: it was played under other rules: {rules}"
        )
    if game is None:
        game = reloaded(installed_game(row.game), len(row.bots), row.expansions, row.options)
    options, given = option_data(game.options), given_options(game)
    changes = {k: v for k, v in row.options.items() if options.get(k, v) != v and k not in given}
    for name in _other_tables(row, game):
        if rows := earlier_editions(game, name).get(row.editions[name]):
            changes[name] = rows
    game = _varied(game, msgspec.json.encode(changes))
    return _with_old_editions(row, game) if isinstance(row.moves, str) else game


@lru_cache(maxsize=8)
def _varied(game: Game[Any], changes: bytes) -> Game[Any]:
    return varied(game, msgspec.json.decode(changes))


def _with_old_editions(row: GameRow, game: Game[Any]) -> Game[Any]:
    """Format 1 did not record editions, so take the first with which the row replays."""
    choices = _edition_choices(game, row.run)
    if len(choices) > 1:
        for changes in list(choices):
            with suppress(BoardcoreError, ValueError):
                _actions(row, then := _varied(game, changes))
                choices.sort(key=lambda each: each != changes)  # first, for the run's other rows
                return then
    return game


@lru_cache(maxsize=8)
def _edition_choices(game: Game[Any], run: str) -> list[bytes]:
    return list(map(msgspec.json.encode, edition_choices(game)))


def _other_tables(row: GameRow, game: Game[Any]) -> list[str]:
    return [name for name, each in editions(game).items() if row.editions.get(name, each) != each]


def positions(row: GameRow, game: Game[Any]) -> Iterator[tuple[Match[Any], Action | None]]:
    """One match as it stands before each of a row's actions, and then at its end."""
    try:
        actions = _actions(row, game)
        if isinstance(row.moves, str):
            match = start_as_format_1(game, row.seed, len(actions))
        else:
            match = game.start(row.seed)
        for action in actions:
            if match.over:
                raise DataError("it ends too soon")
            yield match, action
            match.play(match.to_act[0], action)
        if not _ends_as(row, match):
            raise DataError("it ends differently")
        yield match, None
    except (BoardcoreError, ValueError) as error:
        tables = "".join(f"the table {name} differs, and " for name in _other_tables(row, game))
        raise DataError(
            f"game {row.number} (seed {row.seed}) was played by other rules or components: "
            f"{tables}{error}"
        ) from error


def _actions(row: GameRow, game: Game[Any]) -> list[Action]:
    if isinstance(row.moves, str):
        ids = list(map(int, row.moves.split()))
        return old_actions(game, row.run, row.seed, ids, partial(_ends_as, row))
    return [_parsed(game, text) for text in row.moves]


def _ends_as(row: GameRow, match: Match[Any]) -> bool:
    if row.error is not None:
        return True
    result = match.result
    return result is not None and (result.breakdown, result.winners) == (row.breakdown, row.winners)


@lru_cache(maxsize=2**14)
def _parsed(game: Game[Any], text: str) -> Action:
    """Reading an action takes longer than playing it, and a run repeats the same few."""
    return game.parse_action(text)


class Sorter:
    """Puts rows back in order, holding only those that came early."""

    def __init__(self) -> None:
        self.next = 0
        self.early: dict[int, GameRow] = {}

    def __contains__(self, number: int) -> bool:
        return number < self.next or number in self.early

    def sorted(self, rows: Iterable[GameRow]) -> Iterator[GameRow]:
        """Take in `rows`, and yield all that no earlier game now holds back."""
        for row in rows:
            if row.number not in self:
                self.early[row.number] = row
            while self.next in self.early:
                self.next += 1
                yield self.early.pop(self.next - 1)
