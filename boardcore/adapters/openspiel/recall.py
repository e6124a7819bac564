"""Perfect recall as a tensor: a row for the opening, and for each move that a seat noticed."""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from boardcore import IllegalAction, LoadError, Match, Played
from boardcore.adapters.encoding import Encoder
from boardcore.engine.inspection import event_count
from boardcore.extras import require
from boardcore.support.enums import encode

if TYPE_CHECKING:
    import numpy as np
else:
    np = require("numpy", "openspiel")

HASH_BITS = 32
MOST_ENTRIES = 2**22


@dataclass(frozen=True)
class RecalledRow:
    """One row, as its entries that are not zero."""

    places: Any
    values: Any
    view: bytes
    told: int
    """How many events the seat had seen by then."""


@dataclass(frozen=True)
class Recollection:
    """Every moment so far, by seat and then for the public. Clones share it."""

    moments: tuple[tuple[RecalledRow, ...], ...]

    def for_sample(self, seat: int) -> "Recollection":
        """The others keep only what is public, and have yet to look at what they now hold."""
        public, last = self.moments[-1], len(self.moments) - 1
        return Recollection(
            tuple(own if n in (seat, last) else public[:-1] for n, own in enumerate(self.moments))
        )

    def __deepcopy__(self, memo: object) -> "Recollection":
        return self


class Timeline:
    """A row is the observation, a count for each seat and action id played, and a hash.

    The hash is of the view and of the new events, so it tells apart whatever the rest does not.
    """

    def __init__(self, encoder: Encoder, max_steps: int) -> None:
        self.encoder, game = encoder, encoder.game
        self.shape = max_steps + 1, encoder.size + game.players * game.num_actions + HASH_BITS
        if self.shape[0] * self.shape[1] > MOST_ENTRIES:
            raise LoadError(
                f"recall keeps {self.shape[1]:,} entries for each step, and at most "
                f"{MOST_ENTRIES:,} in all: give max_steps, the length of the longest game, "
                f"of at most {max(MOST_ENTRIES // self.shape[1] - 1, 0):,}"
            )
        self.opening = Recollection(((),) * (game.players + 1))

    def seeing(self, past: Recollection, match: Match[Any]) -> Recollection:
        seats = [*range(match.game.players), None]
        return Recollection(tuple(map(self._seeing, past.moments, [match] * len(seats), seats)))

    def _seeing(
        self, moments: tuple[RecalledRow, ...], match: Match[Any], seat: int | None
    ) -> tuple[RecalledRow, ...]:
        view, told = _digest(encode(match.view(seat)), 16), event_count(match, seat)
        if moments and (moments[-1].view, moments[-1].told) == (view, told):
            return moments  # a rival's sealed action must leave no trace
        game, size = match.game, self.encoder.size
        events = match.events(seat, moments[-1].told if moments else 0)
        row = np.zeros(self.shape[1], np.float32)
        self.encoder.observe(match, seat, row[:size])
        first = (seat or 0) * ("relative" in self.encoder.observation)
        for event in events:
            if isinstance(event, Played):
                by = (event.seat - first) % game.players
                # On an endless grid its cell may have no id any more, but the hash still tells.
                with suppress(IllegalAction):
                    row[size + by * game.num_actions + game.action_id(event.action, match)] += 1
        code = _digest(view + encode(events), HASH_BITS // 8)
        row[-HASH_BITS:] = np.unpackbits(np.frombuffer(code, np.uint8))
        places = row.nonzero()[0]
        return *moments, RecalledRow(places, row[places], view, told)

    def write(self, past: Recollection, seat: int | None, out: Any) -> None:
        """The latest moment comes first, so that the present is always in the same place."""
        out.fill(0)
        for row, moment in zip(out, past.moments[-1 if seat is None else seat][::-1], strict=False):
            row[moment.places] = moment.values


def _digest(data: bytes, size: int) -> bytes:
    return blake2b(data, digest_size=size).digest()
