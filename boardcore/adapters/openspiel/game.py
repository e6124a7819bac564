"""A loaded game as a `pyspiel.Game`, and its place in OpenSpiel's registry."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from math import prod
from typing import TYPE_CHECKING, Any, Literal

from boardcore import BoardcoreError, Game, LoadError
from boardcore.adapters.checks import checked_max_steps, checked_word, loaded
from boardcore.adapters.encoding import Encoder, shared_encoder
from boardcore.adapters.openspiel.observers import PrivateObserver, RecallingObserver, SpielObserver
from boardcore.adapters.openspiel.parameters import (
    KEYWORDS,
    MAX_STEPS,
    defaults,
    fingerprint,
    from_parameters,
    game_type,
    keywords_in,
    to_parameters,
)
from boardcore.adapters.openspiel.recall import Timeline
from boardcore.adapters.openspiel.states import (
    BYTE_OUTCOMES,
    MAX_DRAWS,
    NO_TENSOR,
    SEED_BYTES,
    ExplicitState,
    SeededState,
    SpielState,
)
from boardcore.adapters.openspiel.tree import GameTree
from boardcore.adapters.rewards import Payment, Reward
from boardcore.engine.chance.script import MOST_OUTCOMES
from boardcore.engine.encoder.words import FULL, PLAIN, checked_observation
from boardcore.engine.inspection import seating_of
from boardcore.engine.loading import GameSource
from boardcore.engine.moves.result import bounds_of
from boardcore.extras import require
from boardcore.support.messages import quoted

if TYPE_CHECKING:
    import pyspiel
else:
    pyspiel = require("pyspiel", "openspiel")

Chance = Literal["explicit", "seed"]

_MAX_SCORE = 1e9  # OpenSpiel wants bounds on returns, even if a game declares none


def load(
    game: GameSource | Game[Any],
    players: int | None = None,
    *,
    reward: Reward = "outcome",
    max_steps: int = MAX_STEPS,
    chance: Chance = "explicit",
    observation: str | Iterable[str] = FULL,
    recall: bool = False,
    **options: Any,
) -> "SpielGame":
    """A `pyspiel.Game` for a loaded game, or for whatever `boardcore.load` takes.

    reward: paid at the end; "outcome" is zero-sum, "win" is 1 or 0, and "score" is the points.
    max_steps: OpenSpiel's `max_game_length`. A game that reaches it is lost by every seat, or
    drawn if it is zero-sum.
    chance: "explicit" makes a node of each draw. "seed" chooses a seed at the start, which is
    faster, but lets a search that clones foresee the dice.
    observation: the words that `Encoder` takes, by default all four; or "plain".
    recall: give an information-state tensor, with a row for each of `max_steps`.

    A chance node has at most 256 outcomes, so a wider draw takes several. `rng.random() < 0.3` is
    one node, but any other use of `random()` is seven. A game is cut short after 100,000 nodes.

    A game that is not installed, or has tables of your own, is registered under a name with a
    fingerprint. Another process must make the same call before it reads such a game's serialized
    state. That text contains pickles, so open only your own.
    """
    return SpielGame(
        loaded(game, players, options),
        reward=reward,
        max_steps=max_steps,
        chance=chance,
        observation=observation,
        recall=recall,
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """A loaded game as OpenSpiel sees it. Making one registers it, so that its states load."""

    game: Game[Any]
    """The boardcore game."""

    def __init__(
        self,
        game: Game[Any],
        *,
        reward: Reward = "outcome",
        max_steps: int = MAX_STEPS,
        chance: Chance = "explicit",
        observation: str | Iterable[str] = FULL,
        recall: bool = False,
    ) -> None:
        if not isinstance(recall, bool):
            raise LoadError(f"recall is True or False, not {quoted(recall)}")
        self.game, self._pay = game, Payment(game, reward)
        self._chance = checked_word("chance", chance, ["explicit", "seed"])
        self._observation = checked_observation(observation)
        self._max_steps = checked_max_steps(max_steps)
        self._keywords: dict[str, Any] = {
            "reward": reward,
            "max_steps": self._max_steps,
            "chance": chance,
            "observation": " ".join(self._observation) or PLAIN,
            "recall": recall,
        }
        self._timeline = Timeline(self.encoder, self._max_steps) if recall else None
        flat = to_parameters(game)
        name, specification = register(type(game), game if flat is None else None)
        bounds, seating = bounds_of(game), seating_of(game)
        zero_sum = (
            seating.outcomes_cancel
            if reward == "outcome"
            else reward == "score" and bounds.zero_sum
        )
        least, most = {
            "outcome": (seating.lost, 1.0),
            "win": (0.0, 1.0),
            # A game that is cut short may return 0.
            "score": (
                -_MAX_SCORE if bounds.least is None else min(bounds.least, 0),
                _MAX_SCORE if bounds.most is None else max(bounds.most, 0),
            ),
        }[reward]
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=MOST_OUTCOMES if chance == "explicit" else len(BYTE_OUTCOMES),
            num_players=game.players,
            min_utility=least,
            max_utility=most,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=self._max_steps,
        )
        super().__init__(
            game_type(type(game), name, specification, zero_sum, recall),
            info,
            (flat or {}) | self._keywords,
        )

    @cached_property
    def encoder(self) -> Encoder:
        """Names and splits the entries of an observation tensor."""
        return shared_encoder(self.game, self._observation)

    @cached_property
    def _tree(self) -> GameTree:
        return GameTree(self.game)

    def new_initial_state(self) -> SpielState:
        """A state in which nothing has been dealt or played."""
        return ExplicitState(self) if self._chance == "explicit" else SeededState(self)

    def max_chance_nodes_in_history(self) -> int:
        """The most chance nodes that one match can have."""
        return MAX_DRAWS if self._chance == "explicit" else SEED_BYTES

    def information_state_tensor_shape(self) -> list[int]:
        """The shape of the tensor that `recall=True` gives."""
        if self._timeline is None:
            raise BoardcoreError(NO_TENSOR)
        return list(self._timeline.shape)

    def information_state_tensor_size(self) -> int:
        """The number of entries in that tensor."""
        return prod(self.information_state_tensor_shape())

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> SpielObserver | None:
        """An observer of what a seat, the public, or the seat alone knows; None for other kinds."""
        if isinstance(iig_obs_type, Mapping):  # OpenSpiel passes only params if it has no type
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise BoardcoreError(f"observers take no parameters, not {quoted(dict(params))}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            return None
        public = kind.private_info == pyspiel.PrivateInfoType.NONE
        if not kind.public_info:
            if public or kind.perfect_recall:
                return None
            # Seats that are counted from the viewer cannot be compared with the public's.
            relative = "relative" in self._observation
            return PrivateObserver(shared_encoder(self.game, PLAIN) if relative else self.encoder)
        if kind.perfect_recall and self._timeline:
            return RecallingObserver(self._timeline, public)
        return SpielObserver(None if kind.perfect_recall else self.encoder, public)

    def __reduce__(self) -> tuple[Any, ...]:
        # Unlike OpenSpiel's own pickle, this opens in a process that has registered nothing.
        return partial(SpielGame, **self._keywords), (self.game,)

    def __deepcopy__(self, memo: object) -> "SpielGame":
        return self


def register(cls: type[Game[Any]], fixed: Game[Any] | None = None) -> tuple[str, dict[str, Any]]:
    """Register a class with its parameters or, under a name of its own, one loaded game."""
    name = f"boardcore_{cls.name}"
    specification = dict(KEYWORDS)
    if fixed is None:
        specification |= defaults(cls)
    else:
        name += f"_{fingerprint(fixed)}"

    def create(given: Mapping[str, Any]) -> SpielGame:
        game = fixed or from_parameters(cls, given)
        return SpielGame(game, **keywords_in(given))

    if _registered.get(name) is not (fixed or cls):
        # OpenSpiel lets go of its factories after Python has shut down, which crashes if that
        # frees one. This cycle keeps it from ever holding the last reference.
        vars(create)["itself"] = create
        zero_sum = specification.get("players", fixed.players if fixed else 0) > 1
        pyspiel.register_game(game_type(cls, name, specification, zero_sum), create)
        _registered[name] = fixed or cls
    return name, specification


_registered: dict[str, object] = {}
