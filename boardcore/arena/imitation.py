"""The decisions in a run's rows, as arrays for a learner to imitate."""

from collections.abc import Iterable, Iterator
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from boardcore import BoardcoreError, DataError, Game, Match
from boardcore.arena.rowfiles.reading import read_rows
from boardcore.arena.rows import GameRow, game_of, positions, replay
from boardcore.engine.encoder.words import FULL, checked_observation
from boardcore.extras import require
from boardcore.support.files import FilePath
from boardcore.support.messages import one_of, quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from boardcore.adapters.rewards import Reward

_MOST_BYTES = 2**33


class Decisions(NamedTuple):
    """Arrays with an entry for each decision, in the order of play."""

    observations: "NDArray[np.float32]"
    """What the seat saw, as `Encoder` lays it out."""
    masks: "NDArray[np.bool_]"
    """Which ids were legal."""
    actions: "NDArray[np.int64]"
    """The id that it chose."""
    returns: "NDArray[np.float32]"
    """The reward that it had at the end of the game."""
    seats: "NDArray[np.int64]"
    """The seat that chose."""
    games: "NDArray[np.int64]"
    """The place of the game's row among those given, from 0."""


def decisions(
    rows: FilePath | Iterable[GameRow],
    game: Game[Any] | None = None,
    *,
    bot: str | None = None,
    observation: str | Iterable[str] = FULL,
    reward: "Reward" = "outcome",
    skip_forced: bool = False,
) -> Decisions:
    """Replay some rows, or a file of them, into NumPy arrays. Failed games are left out.

    game: as for `replay`.
    bot: keep only the decisions of the bot with this name.
    observation, reward: as for the adapters.
    skip_forced: leave out each decision that had only one legal action.
    """
    # Late: the arena starts without them.
    from boardcore.adapters.encoding import shared_encoder, shared_masks
    from boardcore.adapters.rewards import Payment

    numpy = require("numpy", "gymnasium")
    words = checked_observation(observation)
    if game is not None and not isinstance(game, Game):
        raise BoardcoreError(f"{quoted(game)} is not a loaded game: call boardcore.load first")
    kept = _finished(rows, bot)
    game = game_of(next(iter(kept.values())), game)
    pay = Payment(game, reward)
    encoder, ids = shared_encoder(game, words), shared_masks(game)

    # Counted first, so that the arrays are made once, and too many are refused early.
    count, most, rewards = 0, _MOST_BYTES // (4 * encoder.size + ids.size), {}
    for place, row in kept.items():
        result = replay(row, game).result
        assert result is not None
        rewards[place] = pay(result)
        count += sum(1 for _ in _chosen(game, row, bot, skip_forced))
        if count > most:
            raise DataError(
                f"these decisions take more than {_MOST_BYTES >> 30} GiB: "
                f"only the first {place:,} of the rows fit"
            )
    found = Decisions(
        numpy.empty((count, encoder.size), "float32"),
        numpy.empty((count, ids.size), bool),
        *(numpy.empty(count, kind) for kind in ("int64", "float32", "int64", "int64")),
    )
    at = 0
    for place, row in kept.items():
        for match, seat, number in _chosen(game, row, bot, skip_forced):
            encoder.observe(match, seat, found.observations[at])
            ids.mask(match.actions(seat), found.masks[at].view("int8"), match)
            found.actions[at], found.returns[at] = number, rewards[place][seat]
            found.seats[at], found.games[at] = seat, place
            at += 1
    return found


def _finished(rows: FilePath | Iterable[GameRow], bot: str | None) -> dict[int, GameRow]:
    """By place, the rows that did not fail, which must all be of one game."""
    given = read_rows(rows) if isinstance(rows, str | PathLike) else rows
    kept: dict[int, GameRow] = {}
    for place, row in enumerate(given if isinstance(given, Iterable) else [given]):
        if not isinstance(row, GameRow):
            raise DataError(f"decisions takes rows or a file of them, not {quoted(row)}")
        if row.error is None:
            if _setting(row) != _setting(next(iter(kept.values()), row)):
                raise DataError(
                    f"row {place} differs from the first in its game, players or options"
                )
            kept[place] = row
    if not kept:
        raise DataError("there is no row of a finished game")
    names = sorted({name for row in kept.values() for name in row.bots})
    if bot is not None and bot not in names:
        raise DataError(f"no row has the bot {quoted(bot)}: {one_of(bot, names)}")
    return kept


def _setting(row: GameRow) -> tuple[Any, ...]:
    return row.game, len(row.bots), row.options, row.expansions


def _chosen(
    game: Game[Any], row: GameRow, bot: str | None, skip_forced: bool
) -> Iterator[tuple[Match[Any], int, int]]:
    """The match before each decision that is wanted, with the seat and the id."""
    for match, action in positions(row, game):
        if action is None:
            break
        seat = match.to_act[0]
        if bot in (None, row.bots[seat]) and not (skip_forced and len(match.actions(seat)) == 1):
            yield match, seat, game.action_id(action, match)
