"""Many matches of one game, stepped together into NumPy arrays. docs/learning.md is the manual."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from boardcore import BoardcoreError, Game, IllegalAction, LoadError, Match, Rng
from boardcore.adapters._shares import Shares
from boardcore.adapters.checks import (
    checked_count,
    checked_max_steps,
    checked_row,
    loaded,
    one_for_each,
)
from boardcore.adapters.encoding import Encoder, shared_encoder
from boardcore.adapters.rewards import Payment, Reward
from boardcore.engine.encoder.batch_stepper import draw_legal, first_illegal
from boardcore.engine.encoder.words import FULL
from boardcore.engine.loading import GameSource
from boardcore.engine.rng import checked_seed
from boardcore.extras import require

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
else:
    np = require("numpy", "pettingzoo")

__all__ = ["Batch"]

_MOST_ROWS = 2**20
_MOST_BYTES = 2**34
_MOST_PROCESSES = 256


class Batch:
    """`size` matches of a loaded game, or of whatever `boardcore.load` takes.

    Each array has a row for each match, for its seat to act, and is overwritten by every step.

    seed: fixes every deal, whatever the number of processes. None draws one.
    reward, max_steps: as for the other adapters.
    observation: the words that `Encoder` takes, by default all four; or "plain".
    processes: how many play the matches, this one included.

    Its arrays may take 16 GiB, and it cannot be copied or pickled. If a rule fails, some rows have
    moved already, so it refuses to go on until `reset`.
    """

    game: Game[Any]
    """The loaded game."""
    size: int
    """How many matches it holds."""
    encoder: Encoder
    """Names the planes and the features."""
    seats: "NDArray[np.int64]"
    """The seat to act in each match."""
    masks: "NDArray[np.bool_]"
    """(size, `game.num_actions`): which ids are legal."""
    planes: "NDArray[np.uint8]"
    """(size, planes, height, width)."""
    features: "NDArray[np.float32]"
    """(size, features)."""
    truncated: "NDArray[np.bool_]"
    """Which of the matches that the last step ended had only reached `max_steps`, and lost."""

    def __init__(
        self,
        game: GameSource | Game[Any],
        size: int = 64,
        seed: int | None = None,
        *,
        players: int | None = None,
        reward: Reward = "outcome",
        max_steps: int | None = None,
        observation: str | Iterable[str] = FULL,
        processes: int = 1,
        **options: Any,
    ) -> None:
        self.size = checked_count("size", size, _MOST_ROWS)
        limit = 0 if max_steps is None else checked_max_steps(max_steps)
        seed = checked_seed(seed)
        count = min(checked_count("processes", processes, _MOST_PROCESSES), self.size)
        self.game = loaded(game, players, options)
        self.encoder = shared_encoder(self.game, observation)
        shapes = self._shapes()
        pay = Payment(self.game, reward)
        self._shares = Shares(self.encoder._layout, shapes, count, pay, limit)
        self._arrays = arrays = self._shares.arrays
        self.seats, self.masks = arrays["seats"], arrays["masks"]
        self.planes, self.features = arrays["planes"], arrays["features"]
        self.truncated = arrays["truncated"]
        self._chosen, self._legal = arrays["chosen"].view("B"), arrays["legal"].view("B")
        try:
            self.reset(seed)
        except BaseException:
            self.close()
            raise

    def _shapes(self) -> dict[str, tuple[str, tuple[int, ...]]]:
        game, encoder = self.game, self.encoder
        rows: dict[str, tuple[str, tuple[int, ...]]] = {
            **dict.fromkeys(["ids", "seats", "counts", "steps"], ("int64", ())),
            **dict.fromkeys(["chosen", "ended", "truncated"], ("bool", ())),
            # Ids are checked against `legal`, so that a learner may write on `masks`.
            **dict.fromkeys(["legal", "masks"], ("bool", (game.num_actions,))),
            "planes": ("uint8", encoder.planes_shape),
            "features": ("float32", (len(encoder.feature_names),)),
            "rewards": ("float32", (game.players,)),
        }
        each = sum(np.dtype(kind).itemsize * int(np.prod(shape)) for kind, shape in rows.values())
        if each * self.size > _MOST_BYTES:
            raise LoadError(
                f"a row of {game.name} takes {each:,} bytes, and a batch at most "
                f"{_MOST_BYTES >> 30} GiB: lower size to {_MOST_BYTES // each:,}"
            )
        return {name: (kind, (self.size, *shape)) for name, (kind, shape) in rows.items()}

    def reset(self, seed: int | None = None) -> None:
        """Deal every match afresh, as a new batch with this seed would."""
        seed = checked_seed(seed)
        self._rng = Rng(seed, "sample")
        self._shares.reset(seed)

    def step(
        self, action_ids: "ArrayLike", only: "ArrayLike | None" = None
    ) -> "tuple[NDArray[np.float32], NDArray[np.bool_]]":
        """Play an id in each match. Gives new arrays: rewards by match and seat, and which ended.

        A match that ends starts again at once, so its row shows the opening of the next.
        An illegal id raises `IllegalAction`, and then no match has changed.

        only: a flag for each match. Those without it wait, and their ids are ignored.
        """
        self._shares.check()
        arrays = self._arrays
        ids = one_for_each(action_ids, self.size, "iu", "action_ids takes a whole number")
        arrays["ids"][:] = ids
        arrays["chosen"][:] = only is None or one_for_each(
            only, self.size, "b", "only takes a bool"
        )
        if (row := first_illegal(self._legal, arrays["ids"], self._chosen)) is not None:
            raise IllegalAction(f"row {row}: {self._refusal(row, int(ids[row]))}")
        self._shares.step()
        return arrays["rewards"].copy(), arrays["ended"].copy()

    def sample(self) -> "NDArray[np.int64]":
        """A random legal id for each match. The batch's seed fixes these too."""
        self._shares.check()
        ids = np.empty(self.size, np.int64)
        draw_legal(self._legal, self._arrays["counts"], self._rng, ids)
        return ids

    def match(self, row: int) -> Match[Any]:
        """A clone of one row's match, secrets included: to save, draw, or hand to a bot."""
        row = checked_row(row, self.size)
        self._shares.check()
        return self._shares.match(row)

    def close(self) -> None:
        """Stop its processes. Leaving a `with` block does so, as does dropping the batch."""
        self._shares.close()

    def _refusal(self, row: int, number: int) -> str:
        match = self.match(row)
        try:
            match.play(match.to_act[0], self.game.action_from_id(number, match))
        except IllegalAction as error:
            return str(error)
        return f"the id {number} is not in the mask"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> Any:
        raise BoardcoreError(
            "a Batch cannot be copied or pickled: keep its seed, or batch.match(row)"
        )

    def __repr__(self) -> str:
        return f"<Batch of {self.size} matches of {self.game.name}>"
