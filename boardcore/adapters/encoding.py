"""What a seat may know as one vector of numbers, of a shape that is fixed for the loaded game."""

from collections.abc import Iterable
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING, Any

from boardcore import BoardcoreError, Game, Match, View
from boardcore.engine.encoder.action_masks import ActionMasks
from boardcore.engine.encoder.layout import ObservationLayout
from boardcore.engine.encoder.observer import Observer
from boardcore.engine.encoder.traits import Traits, action_table, item_table
from boardcore.engine.encoder.words import PLAIN, checked_observation
from boardcore.engine.inspection import keywords_of
from boardcore.extras import require
from boardcore.support.messages import quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["Encoder", "Traits"]


class Encoder:
    """Encodes what the seats of one loaded game see: its board planes first, then its features.

    The layout follows from the annotations of the state and of the decisions, from what `setup`
    returns, and from `Game.planes`. The same rules and options always give the same layout.

    observation: "plain", or any of the words "relative", "compact", "memory" and "traits". The
    adapters take all four by default, and then only `observe` works, since a view holds no memory.

    An entry is named after what it stands for:

    - `state.coins` is a number, and `state.colour=red` a flag or a count for one value.
    - `len(state.deck)` is a size, and `state.placed[*].colour=red` a total over a list's elements.
    - `question=bid` is the open question, `waits=turn:bid` a rule that waits, and `held.turn.card`
      a value that it holds.
    - With "memory", `maybe(zone)=label` and `surely(zone)=label` are the most and the fewest copies
      that can be there, and `depth(zone)=label` is how far down the nearest is known to lie. These
      bounds are safe, but may miss what a longer deduction would show.
    - With "traits", `sum(zone).cost` is the total of a trait.

    "compact" drops the planes that never change, so leave it out if a convolutional network needs
    the terrain. Action ids name seats by number, so `seat=1` stays with "relative".
    """

    game: Game[Any]
    """The loaded game."""
    observation: tuple[str, ...]
    """The words that it was made with: none if it is plain."""
    size: int
    """The length of the whole vector."""
    planes_shape: tuple[int, int, int]
    """Planes, height, width: all zero for a game without cell sets."""
    plane_names: tuple[str, ...]
    """In the order of the planes."""
    feature_names: tuple[str, ...]
    """In the order of the features."""
    low: "NDArray[np.float32]"
    """The least value of each entry, perhaps infinite; `high` has the greatest."""
    high: "NDArray[np.float32]"
    """The greatest value of each entry, perhaps infinite."""

    def __init__(self, game: Game[Any], *, observation: str | Iterable[str] = PLAIN) -> None:
        if not isinstance(game, Game):
            raise BoardcoreError(f"Encoder takes a game from boardcore.load, not {quoted(game)}")
        self.game, self.observation = game, checked_observation(observation)
        self._numpy = numpy = require("numpy", "pettingzoo")
        self._layout = layout = ObservationLayout(game, self.observation)
        self._idle: list[Observer] = []  # whoever pops one has it to itself, so threads may share
        features = layout.features
        self.plane_names = tuple(layout.planes.names)
        self.feature_names = tuple(features.names)
        self.planes_shape = layout.planes_shape
        self._cut = prod(self.planes_shape)
        self.size = self._cut + len(features.names)
        self.low = numpy.array([0] * self._cut + features.lows, numpy.float32)
        self.high = numpy.array([1] * self._cut + features.highs, numpy.float32)
        self.low.flags.writeable = self.high.flags.writeable = False

    @property
    def omitted(self) -> tuple[str, ...]:
        """The parts of the state and of the questions that no entry stands for.

        Annotations do not say whether a list outgrows its entries, or what a waiting rule will
        hold, so this grows by whatever is dropped from the views and matches that it is given.

        For example, `state.queue[3:]` means the elements beyond a list's entries,
        `keys(state.debts)` a dict's keys, and `order(state.sales)` which element of a list had
        which flags. `held.turn.price` is a local that has no annotation, unless it is a constant,
        a part of the state or the rule's own seat.
        """
        return (*self._layout.omitted, *sorted(self._layout.dropped))

    def encode(self, view: View[Any]) -> "NDArray[np.float32]":
        """A new vector for a view of a match of this game."""
        if not isinstance(view, View):
            raise BoardcoreError(f"encode takes a match.view(seat), not {quoted(view)}")
        if "memory" in self.observation:
            raise BoardcoreError("a view holds no memory: use encoder.observe(match, seat)")
        self._check_source(view.__dict__.get("_game", self.game), "view")
        return self._written(None, Observer.of_view, view)

    def observe(
        self, match: Match[Any], seat: int | None, out: "NDArray[np.float32] | None" = None
    ) -> "NDArray[np.float32]":
        """What a seat sees, read straight from the match: in `out`, or else in a new vector."""
        if not isinstance(match, Match):
            raise BoardcoreError(f"observe takes a match and a seat, not {quoted(match)}")
        self._check_source(match.game, "match")
        players = self.game.players
        if seat is not None and (type(seat) is not int or not 0 <= seat < players):
            seat = match.view(seat).seat  # which reads a NumPy integer, or says what is wrong
        if out is not None and not (
            isinstance(out, self._numpy.ndarray)
            and out.shape == (self.size,)
            and out.dtype == self.low.dtype
            and out.flags.carray
        ):
            raise BoardcoreError(f"out is a contiguous, writable array of {self.size} float32")
        return self._written(out, Observer.of_match, match, players if seat is None else seat)

    def _written(self, out: Any, write: Any, *source: Any) -> "NDArray[np.float32]":
        vector: NDArray[np.float32] = self._numpy.empty(self.size, "f") if out is None else out
        try:
            observer = self._idle.pop()
        except IndexError:
            observer = Observer(self._layout)
        write(observer, *source, vector)
        self._idle.append(observer)
        return vector

    def split(self, vector: Any) -> tuple[Any, Any]:
        """The planes, as (plane, y, x), and the features, of a vector or of a batch of them.

        It only slices and reshapes, so it takes the tensors of PyTorch and JAX too.
        """
        shape = tuple(getattr(vector, "shape", ()))
        if shape[-1:] != (self.size,):
            given = f"shape {shape}" if shape else f"a {type(vector).__name__}"
            raise BoardcoreError(f"split takes an array of shape (..., {self.size}), not {given}")
        planes = vector[..., : self._cut].reshape((*shape[:-1], *self.planes_shape))
        return planes, vector[..., self._cut :]

    def item_traits(self, pool: str) -> Traits:
        """A row for each label of a pool, from `Game.traits` or from the game's tables."""
        return item_table(self.game, pool)

    def action_traits(self) -> Traits:
        """A row for each action id: its kind, and for each field a flag or its item's traits."""
        return action_table(self.game)

    def _check_source(self, other: Game[Any], what: str) -> None:
        game = self.game
        if other is not game and _identity(other) != _identity(game):
            raise BoardcoreError(
                f"this encoder is for {game!r}; the {what} is of another game, or of other options"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_encoder, (self.game, self.observation)

    def __deepcopy__(self, memo: object) -> "Encoder":
        return self

    def __repr__(self) -> str:
        planes = " x ".join(map(str, self.planes_shape))
        return f"<Encoder of {self.game.name}: {planes} planes, {len(self.feature_names)} features>"


def _identity(game: Game[Any]) -> tuple[Any, ...]:
    return type(game), game.players, keywords_of(game), [each.name for each in game.expansions]


def shared_encoder(game: Game[Any], observation: str | Iterable[str]) -> Encoder:
    """One encoder for all the environments of a loaded game."""
    return _encoder(game, checked_observation(observation))


@lru_cache(maxsize=16)
def _encoder(game: Game[Any], words: tuple[str, ...]) -> Encoder:
    return Encoder(game, observation=words)


@lru_cache(maxsize=16)
def shared_masks(game: Game[Any]) -> ActionMasks:
    return ActionMasks(game)
