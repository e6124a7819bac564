"""Many episodes at a time, as a `gymnasium.vector.VectorEnv`."""

from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from boardcore import Action, BoardcoreError, Game, IllegalAction, LoadError, Match
from boardcore.adapters.checks import checked_count, checked_row, one_for_each
from boardcore.adapters.encoding import Encoder
from boardcore.adapters.gymnasium.episodes import Episode
from boardcore.adapters.gymnasium.single import Environment, begun, next_seed
from boardcore.adapters.rendering import rendered
from boardcore.engine.encoder.observer import Observer
from boardcore.engine.rng import checked_seed
from boardcore.extras import require
from boardcore.support.messages import one_of, quoted

if TYPE_CHECKING:
    import numpy as np
    from gymnasium import vector
    from numpy.typing import ArrayLike, NDArray
else:
    vector = require("gymnasium.vector", "gymnasium")
    np = require("numpy", "gymnasium")

_MOST_ENVS = 2**14


class VectorEnvironment(vector.VectorEnv):  # type: ignore[misc]
    """Gives what a `SyncVectorEnv` of `Environment`s would, written straight into its arrays.

    autoreset_mode: a `gymnasium.vector.AutoresetMode`, or its value. Other keywords are those of
    `Environment`.

    There can be up to 16,384 environments, and all run in the calling process.
    """

    game: Game[Any]
    """The loaded game."""
    encoder: Encoder
    """Names and splits the entries of an observation."""

    def __init__(
        self,
        game: Game[Any],
        num_envs: int = 8,
        *,
        autoreset_mode: Any = "NextStep",
        **keywords: Any,
    ) -> None:
        self.num_envs = size = checked_count("num_envs", num_envs, _MOST_ENVS)
        try:
            self.autoreset_mode = vector.AutoresetMode(autoreset_mode)
        except ValueError:
            known = one_of(autoreset_mode, [mode.value for mode in vector.AutoresetMode])
            raise LoadError(f"autoreset_mode cannot be {quoted(autoreset_mode)}: {known}") from None
        one = Environment(game, **keywords)
        self.game, self.encoder, self.render_mode = game, one.encoder, one.render_mode
        self.metadata = {**one.metadata, "autoreset_mode": self.autoreset_mode}
        self.single_action_space = one.action_space
        self.single_observation_space = one.observation_space
        self.action_space = vector.utils.batch_space(one.action_space, size)
        self.observation_space = vector.utils.batch_space(one.observation_space, size)
        self._settings = one._settings
        self._observers = [Observer(one.encoder._layout) for _ in range(size)]
        self._generators = [np.random.default_rng() for _ in range(size)]
        self._episodes: list[Episode | None] = [None] * size

    def match(self, row: int) -> Match[Any]:
        """The match under way in one environment, secrets included. Play only by `step`."""
        return begun(self._episodes[checked_row(row, self.num_envs)]).match

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> "tuple[NDArray[np.float32], dict[str, Any]]":
        """Seed row n with `seed + n`, or from a list. `options["reset_mask"]` chooses the rows."""
        chosen = (options or {}).get("reset_mask", [True] * self.num_envs)
        rows = np.flatnonzero(one_for_each(chosen, self.num_envs, "b", "reset_mask takes a bool"))
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise BoardcoreError(f"{len(seed)} seeds cannot seed {self.num_envs} environments")
            seeds = [None if each is None else checked_seed(each) for each in seed]
        elif seed is None:
            seeds = [None] * self.num_envs
        else:
            super().reset(seed=(first := checked_seed(seed)))
            seeds = [first + row for row in range(self.num_envs)]
        for row in rows.tolist():
            self._deal(row, seeds[row])
        return self._seen({})

    def step(self, actions: "ArrayLike") -> "tuple[NDArray[Any], Any, Any, Any, dict[str, Any]]":
        """Play an id in each environment. If any is refused with an error, none has changed."""
        ids = one_for_each(actions, self.num_envs, "iu", "step takes a whole number").tolist()
        moves = [self._action(row, number) for row, number in enumerate(ids)]
        rewards = np.zeros(self.num_envs)
        terminated, truncated = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        infos: dict[str, Any] = {}
        for row, move in enumerate(moves):
            if move is None:
                self._deal(row)
                continue
            episode = begun(self._episodes[row])
            rewards[row] = episode.step(move)
            if episode.stopped:
                terminated[row], truncated[row] = episode.terminated, episode.truncated
            if episode.stopped and self.autoreset_mode is vector.AutoresetMode.SAME_STEP:
                self._add_info(infos, self._final(episode), row)
                self._deal(row)
            elif news := episode.news():
                self._add_info(infos, news, row)
        observations, infos = self._seen(infos)
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> "NDArray[np.bool_]":
        """Which ids are legal now, by environment, in a new array: none where one has stopped."""
        masks = np.empty((self.num_envs, self.game.num_actions), np.int8)
        for episode, mask in zip(self._episodes, masks, strict=True):
            begun(episode).mask(mask)
        return masks.view(np.bool_)

    def render(self) -> tuple[str | None, ...]:
        """Draw what each learner sees, as `render_mode` says."""
        views = [episode.match.view(episode.seat) for episode in map(begun, self._episodes)]
        return tuple(rendered(self.game, view, self.render_mode) for view in views)

    def _action(self, row: int, number: int) -> Action | None:
        """None for a row that starts again on this step."""
        episode = begun(self._episodes[row])
        if episode.stopped and self.autoreset_mode is vector.AutoresetMode.NEXT_STEP:
            return None
        try:
            return episode.action(number)
        except IllegalAction as error:
            raise IllegalAction(f"row {row}: {error}") from None

    def _deal(self, row: int, seed: int | None = None) -> None:
        if seed is None:
            seed = next_seed(self._generators[row])
        else:
            self._generators[row] = np.random.default_rng(seed)
        self._episodes[row] = self._settings.deal(seed)

    def _final(self, episode: Episode) -> dict[str, Any]:
        info = {"action_mask": np.zeros(self.game.num_actions, np.int8), "seat": episode.seat}
        last = self.encoder.observe(episode.match, episode.seat)
        return {"final_obs": last, "final_info": info | episode.news()}

    def _seen(self, infos: dict[str, Any]) -> "tuple[NDArray[np.float32], dict[str, Any]]":
        episodes = list(map(begun, self._episodes))
        observations = np.empty((self.num_envs, self.encoder.size), np.float32)
        for observer, episode, out in zip(self._observers, episodes, observations, strict=True):
            observer.of_match(episode.match, episode.seat, out)
        infos["action_mask"] = self.action_masks().view(np.int8)
        infos["seat"] = np.array([episode.seat for episode in episodes])
        for name in ("_action_mask", "_seat"):
            infos[name] = np.ones(self.num_envs, bool)
        if self.render_mode == "human":
            self.render()
        return observations, infos

    def __copy__(self) -> "VectorEnvironment":
        # A shallow copy would share the matches.
        return deepcopy(self)
