"""A game's row, and the match that it stands for."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from boardcore.engine.game import Game
from boardcore.engine.match import Match
from boardcore.engine.registry import installed_game, reloaded
from boardcore.errors import BoardcoreError, DataError


class GameRow(Struct, frozen=True, kw_only=True):
    """One game of a run. `bots`, `scores` and `breakdown` go by seat.

    A game that failed has an `error`, and no winners, scores or breakdown.
    """

    run: str
    """Equal in all rows of a run: a digest of its rules, components, bots and seed."""
    number: int
    game: str
    options: dict[str, Any]
    expansions: tuple[str, ...]
    seed: int
    """What `game.start` was given. Games that share it differ only in who sits where."""
    bots: tuple[str, ...]
    winners: tuple[int, ...] = ()
    scores: tuple[int | float, ...] = ()
    breakdown: tuple[dict[str, int | float], ...] = ()
    length: int
    """How many actions were played."""
    error: str | None = None
    moves: str
    """The actions' ids, with spaces between. Each was played by the first seat to act."""


def replay(row: GameRow, game: Game[Any] | None = None) -> Match[Any]:
    """The match of a row, at its end or where it failed. No bot is run.

    Pass `game` if it is not installed, or if any of its tables were replaced.
    """
    if game is None:
        game = reloaded(installed_game(row.game), len(row.bots), row.expansions, row.options)
    match = game.start(row.seed)
    problem = f"game {row.number} (seed {row.seed}) was played by other rules or components"
    try:
        for move in row.moves.split():
            if match.over:
                raise DataError("it ends too soon")
            match.play(match.to_act[0], game.action_from_id(int(move)))
    except (BoardcoreError, ValueError) as error:
        raise DataError(f"{problem}: {error}") from error
    result = match.result
    if row.error is None and (
        result is None or (result.breakdown, result.winners) != (row.breakdown, row.winners)
    ):
        raise DataError(f"{problem}: it ends differently")
    return match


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
