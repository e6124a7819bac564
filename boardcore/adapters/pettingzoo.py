"""Any game as a PettingZoo AEC environment. docs/learning.md is the manual."""

from collections.abc import Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from boardcore import BoardcoreError, Game, IllegalAction, Match, Rng
from boardcore.adapters.checks import checked_max_steps, loaded
from boardcore.adapters.encoding import Encoder, shared_encoder, shared_masks
from boardcore.adapters.rendering import RENDER_MODES, checked_render_mode, rendered
from boardcore.adapters.rewards import Payment, Reward
from boardcore.engine.encoder.observer import Observer
from boardcore.engine.encoder.words import FULL, PLAIN
from boardcore.engine.loading import GameSource
from boardcore.extras import require
from boardcore.support.messages import one_of, quoted

if TYPE_CHECKING:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
else:
    AECEnv = require("pettingzoo", "pettingzoo").AECEnv
    spaces = require("gymnasium.spaces", "pettingzoo")
    np = require("numpy", "pettingzoo")

__all__ = ["Environment", "env"]


def env(
    game: GameSource | Game[Any],
    players: int | None = None,
    *,
    reward: Reward = "outcome",
    max_steps: int | None = None,
    render_mode: str | None = None,
    observation: str | Iterable[str] = FULL,
    **options: Any,
) -> "Environment":
    """An environment for a loaded game, or for whatever `boardcore.load` takes.

    reward: paid at the end; "outcome" is zero-sum, "win" is 1 or 0, and "score" is the points.
    max_steps: truncate an episode after this many actions. Every seat is then paid as a loser.
    render_mode: "human" prints the spectator's picture; "ansi" and "svg" return it as text.
    observation: the words that `Encoder` takes, by default all four; or "plain".

    With "outcome", each of k winners among n players gets (n/k - 1)/(n - 1), and each loser -1/(n -
    1). A solo game gives 1 or -1. With "score", a match that is cut short pays the least of the
    game's `score_bounds`, or else the lower of the score so far and the score after random play;
    but never more than 0.
    """
    rules = loaded(game, players, options)
    return Environment(
        rules, reward=reward, max_steps=max_steps, render_mode=render_mode, observation=observation
    )


def _vector_space(encoder: Encoder) -> Any:
    return spaces.Box(encoder.low, encoder.high, dtype=np.float32)


class Environment(AECEnv):  # type: ignore[misc]
    """Seat n is the agent `player_n`. All agents end together, when the match does.

    An agent's `info` is empty until then, and afterwards has its `score`, `won` and `breakdown`.
    """

    game: Game[Any]
    """The loaded game."""
    encoder: Encoder
    """Names and splits the entries of an observation."""

    def __init__(
        self,
        game: Game[Any],
        *,
        reward: Reward = "outcome",
        max_steps: int | None = None,
        render_mode: str | None = None,
        observation: str | Iterable[str] = FULL,
    ) -> None:
        super().__init__()
        self._pay = Payment(game, reward)
        self._max_steps = None if max_steps is None else checked_max_steps(max_steps)
        self.render_mode = checked_render_mode(render_mode)
        self.game = game
        self.encoder = shared_encoder(game, observation)
        # With every zone face up, no entry is constant and there is nothing to remember.
        self._overview = shared_encoder(
            game, "traits" if "traits" in self.encoder.observation else PLAIN
        )
        self._observer = Observer(self.encoder._layout)
        self._masks = shared_masks(game)
        self.metadata = {
            "name": f"{game.name}_v{game.version}",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        # Each agent has spaces of its own, since a space holds its own generator.
        self.action_spaces = {agent: spaces.Discrete(game.num_actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_vector_space(self.encoder),
                action_mask=spaces.Box(0, 1, (game.num_actions,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space = _vector_space(self._overview)
        self._match: Match[Any] | None = None
        self._seeds: Rng | None = None
        self._steps = 0

    @property
    def match(self) -> Match[Any]:
        """The match under way, secrets included. Read it, save it or clone it; play by `step`."""
        if self._match is None:
            raise BoardcoreError("the environment has no match yet: call reset() first")
        return self._match

    def observation_space(self, agent: str) -> Any:
        """The space of an agent's observations."""
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """The space of an agent's action ids."""
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal `game.start(seed)`. A seed also fixes the later episodes that are given none."""
        if seed is None:
            self._match = self.game.start(self._seeds.randrange(2**62) if self._seeds else None)
        else:
            self._match = self.game.start(seed)
            self._seeds = Rng(seed, "episodes")
        self._steps = 0
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._move_on()

    def step(self, action: "int | np.integer[Any] | None") -> None:
        """Play an action id for `agent_selection`, or raise `IllegalAction` and change nothing."""
        match = self.match
        if not self.agents:
            raise IllegalAction("the episode is over: call reset()")
        agent = self.agent_selection
        if self._stopped:
            if action is not None:
                raise IllegalAction(f"{agent} has finished: its last step takes None")
            self._was_dead_step(None)
            return
        number: Any = action
        match.play(self._seats[agent], self._masks.from_id(number, match))
        self._steps += 1
        self._move_on()

    def observe(self, agent: str) -> "dict[str, NDArray[Any]]":
        """The agent's view as a vector, and its mask, which is all zero out of turn."""
        match, seat = self.match, self._seat(agent)
        mask = np.zeros(self._masks.size, np.int8)
        if agent == self.agent_selection and not self._stopped:
            self._masks.mask(match.actions(seat), mask, match)
        vector = np.empty(self.encoder.size, np.float32)
        self._observer.of_match(match, seat, vector)
        return {"observation": vector, "action_mask": mask}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, reward, termination, truncation and info."""
        if not self.agents:
            raise BoardcoreError("no episode is under way: call reset() first")
        return super().last(observe)  # type: ignore[no-any-return]

    def state(self) -> "NDArray[np.float32]":
        """A vector with every zone face up, for central critics: plain, but for any traits."""
        return self._overview.encode(replace(self.match.view(None), state=self.match.state))

    def render(self) -> str | None:
        """Draw the spectator's picture, as `render_mode` says."""
        return rendered(self.game, self.match.view(None), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def __copy__(self) -> "Environment":
        # A shallow copy would share the match, but not the bookkeeping that goes with it.
        return deepcopy(self)

    @property
    def _stopped(self) -> bool:
        return self.match.over or self._steps == self._max_steps

    def _seat(self, agent: str) -> int:
        if not isinstance(agent, str) or agent not in self._seats:
            raise BoardcoreError(f"there is no agent {quoted(agent)}: {one_of(agent, self._seats)}")
        return self._seats[agent]

    def _set_rewards(self, by_seat: list[float]) -> None:
        # They are the only rewards of an episode, so there are none to clear or to add up.
        self.rewards = dict(zip(self.agents, by_seat, strict=True))
        self._cumulative_rewards = self.rewards.copy()

    def _move_on(self) -> None:
        match = self.match
        # A seat stays first in `to_act` until its sealed answer is whole.
        self.agent_selection = self.possible_agents[0 if self._stopped else match.to_act[0]]
        if (result := match.result) is not None:
            self._set_rewards(self._pay(result))
            self.terminations = dict.fromkeys(self.agents, True)
            for agent, seat in self._seats.items():
                self.infos[agent] = {
                    "score": result.scores[seat],
                    "won": seat in result.winners,
                    "breakdown": dict(result.breakdown[seat]),
                }
        elif self._stopped:
            self._set_rewards(self._pay.forfeit(match))
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()
