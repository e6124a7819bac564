"""A game's row, and the match that it stands for."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from boardcore import Action, BoardcoreError, DataError, Game, Match
from boardcore.engine.plugins.registry import find_expansions, installed_game
from boardcore.engine.reloading import reloaded
from boardcore.support.messages import quoted

FORMAT = 1
"""Of rows. Raise it only for a change that an older release would misread."""


class GameRow(Struct, frozen=True, kw_only=True):
    """One game of a run. `bots`, `scores` and `breakdown` go by seat.

    A game that failed has an `error`, and no winners, scores or breakdown.
    """

    format: int
    """The number of the row's format: 1."""
    run: str
    """Equal in all rows of a run: a digest of its rules, components, bots and seed."""
    number: int
    """The game's place in the run, from 0."""
    game: str
    """The game's name."""
    rules: int
    """The `Game.version` that it was played under."""
    options: dict[str, Any]
    """Every option's value, as JSON has it."""
    expansions: dict[str, int]
    """Each expansion's version, by name."""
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
    moves: str
    """The actions' ids, with spaces between. Each was played by the first seat to act."""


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

    Pass `game` if it is not installed, or if any of its tables were replaced. A row that was played
    under another version of the game or of an expansion raises `DataError`.
    """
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
    *_, (match, _) = positions(row, game)
    return match


def positions(row: GameRow, game: Game[Any]) -> Iterator[tuple[Match[Any], Action | None]]:
    """One match as it stands before each of a row's actions, and then at its end."""
    match = game.start(row.seed)
    problem = f"game {row.number} (seed {row.seed}) was played by other rules or components"
    try:
        for move in row.moves.split():
            if match.over:
                raise DataError("it ends too soon")
            action = game.action_from_id(int(move))
            yield match, action
            match.play(match.to_act[0], action)
    except (BoardcoreError, ValueError) as error:
        raise DataError(f"{problem}: {error}") from error
    result = match.result
    if row.error is None and (
        result is None or (result.breakdown, result.winners) != (row.breakdown, row.winners)
    ):
        raise DataError(f"{problem}: it ends differently")
    yield match, None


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
