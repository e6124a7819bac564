"""One episode at a time, as a `gymnasium.Env`."""

from collections.abc import Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Literal

from boardcore import BoardcoreError, Game, Match
from boardcore.adapters.encoding import Encoder, shared_encoder
from boardcore.adapters.gymnasium.episodes import Episode, EpisodeSettings, Opponents
from boardcore.adapters.rendering import RENDER_MODES, checked_render_mode, rendered
from boardcore.adapters.rewards import Reward
from boardcore.engine.encoder.observer import Observer
from boardcore.engine.encoder.words import FULL
from boardcore.engine.rng import checked_seed
from boardcore.extras import require

if TYPE_CHECKING:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray
else:
    gymnasium = require("gymnasium", "gymnasium")
    np = require("numpy", "gymnasium")


class Environment(gymnasium.Env):  # type: ignore[misc]
    """One learner in a loaded game. A step plays its action id, then the bots up to its next turn.

    opponents: a bot for each other seat, counting on from the learner's, or one for all.
    seat: the learner's. None draws one for each episode.
    reward: "outcome", "win" or "score" at the end, or "score_change" at every step.
    skip_forced: play for the learner whenever it has only one legal action.
    illegal: an id outside the mask ends the episode with "lose", may be tried again with "ignore",
    and raises with "raise". It never changes the match.
    max_steps: truncate an episode after this many actions by all seats together, as a loss.
    observation: the words that `Encoder` takes, by default all four; or "plain".
    render_mode: "human" prints the learner's picture; "ansi" and "svg" return it as text.

    A score may depend on secrets, so until the end "score_change" reads it from a sample of what
    the learner knows. With "ignore", the 100th illegal id in a row truncates the episode as a loss.
    A deal that ends before the learner is asked anything is replaced by another.

    `info` has `seat` and `action_mask`, and at the end `score`, `won` and `breakdown`.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}
    """Gymnasium's description of the render modes."""

    game: Game[Any]
    """The loaded game."""
    encoder: Encoder
    """Names and splits the entries of an observation."""

    def __init__(
        self,
        game: Game[Any],
        *,
        opponents: Opponents = "random",
        seat: int | None = None,
        reward: Reward | Literal["score_change"] = "outcome",
        skip_forced: bool = False,
        illegal: Literal["lose", "ignore", "raise"] = "lose",
        max_steps: int | None = None,
        observation: str | Iterable[str] = FULL,
        render_mode: str | None = None,
    ) -> None:
        self._settings = EpisodeSettings(
            game, opponents, seat, reward, skip_forced, illegal, max_steps
        )
        self.render_mode = checked_render_mode(render_mode)
        self.game = game
        self.encoder = encoder = shared_encoder(game, observation)
        self._observer = Observer(encoder._layout)
        self.action_space = gymnasium.spaces.Discrete(game.num_actions)
        # Gymnasium asks for finite bounds, so the widest float32 stands for none.
        low, high = np.nan_to_num(encoder.low), np.nan_to_num(encoder.high)
        self.observation_space = gymnasium.spaces.Box(low, high, dtype=np.float32)
        self._episode: Episode | None = None

    @property
    def match(self) -> Match[Any]:
        """The match under way, secrets included. Read it, save it or clone it; play by `step`."""
        return begun(self._episode).match

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        return begun(self._episode).seat

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> "tuple[NDArray[np.float32], dict[str, Any]]":
        """Deal `game.start(seed)`. A seed also fixes the seat, the bots, and later episodes."""
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        self._episode = self._settings.deal(next_seed(self.np_random) if seed is None else seed)
        return self._seen(self._episode)

    def step(
        self, action: "int | np.integer[Any]"
    ) -> "tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]":
        """Gives the observation, the reward, `terminated`, `truncated` and `info`."""
        episode = begun(self._episode)
        reward = episode.step(episode.action(action))
        vector, info = self._seen(episode)
        return vector, reward, episode.terminated, episode.truncated, info

    def action_masks(self) -> "NDArray[np.bool_]":
        """Which ids are legal now, in a new array: none once the episode has stopped."""
        mask = np.empty(self.game.num_actions, np.int8)
        begun(self._episode).mask(mask)
        return mask.view(np.bool_)

    def render(self) -> str | None:
        """Draw what the learner sees, as `render_mode` says."""
        return rendered(self.game, self.match.view(self.seat), self.render_mode)

    def _seen(self, episode: Episode) -> "tuple[NDArray[np.float32], dict[str, Any]]":
        vector = np.empty(self.encoder.size, np.float32)
        self._observer.of_match(episode.match, episode.seat, vector)
        if self.render_mode == "human":
            self.render()
        mask = self.action_masks().view(np.int8)
        return vector, {"action_mask": mask, "seat": episode.seat, **episode.news()}

    def __copy__(self) -> "Environment":
        # A shallow copy would share the match.
        return deepcopy(self)


def begun(episode: Episode | None) -> Episode:
    if episode is None:
        raise BoardcoreError("the environment has no match yet: call reset() first")
    return episode


def next_seed(generator: "np.random.Generator") -> int:
    return int(generator.integers(2**62))
