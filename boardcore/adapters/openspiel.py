"""Any game as a sequential OpenSpiel game. docs/openspiel.md is the manual.

Importing this module registers each installed game as `boardcore_<name>`.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from boardcore import BoardcoreError, Game, IllegalAction, LoadError, Match
from boardcore.adapters import _parameters
from boardcore.adapters._common import (
    REWARDS,
    Reward,
    checked_max_steps,
    checked_reward,
    legal_ids,
    loaded_with,
    numbering,
)
from boardcore.adapters._nodes import Node, Tree
from boardcore.adapters._observers import Observer, PrivateObserver, RecallingObserver, as_json
from boardcore.adapters._plan import checked_observation
from boardcore.adapters._recall import Past, Timeline
from boardcore.adapters.encoding import Encoder, shared_encoder
from boardcore.engine.chance.script import MOST_OUTCOMES, Outcome
from boardcore.engine.inspection import answer_of
from boardcore.engine.loading import GameSource
from boardcore.engine.moves.result import bounds_of
from boardcore.engine.plugins.registry import registry
from boardcore.extras import require
from boardcore.support.messages import one_of, quoted

if TYPE_CHECKING:
    import pyspiel
else:
    pyspiel = require("pyspiel", "openspiel")

__all__ = ["SpielGame", "SpielState", "load"]

Chance = Literal["seed", "explicit"]

_SEED_BYTES = 4
_BYTE_OUTCOMES = tuple((byte, 1 / 256) for byte in range(256))
MAX_STEPS = 10_000
_MAX_DRAWS = 100_000
_MAX_SCORE = 1e9  # OpenSpiel wants bounds on returns, even if a game declares none
_NO_TENSOR = (
    "this game has no information-state tensor: load it with recall=True and max_steps, "
    "or use observation_tensor or information_state_string"
)
# The parameters that give way to a game's options of the same names, with their defaults.
_NEWER: dict[str, Any] = {"chance": "seed", "observation": "none", "recall": False}
_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)


def load(
    game: GameSource | Game[Any],
    players: int | None = None,
    *,
    reward: Reward = "outcome",
    max_steps: int = MAX_STEPS,
    chance: Any = ...,
    observation: Any = ...,
    recall: Any = ...,
    **options: Any,
) -> "SpielGame":
    """A `pyspiel.Game` for a loaded game, or for whatever `boardcore.load` takes.

    reward: paid at the end; "outcome" is zero-sum, "win" is 1 or 0, and "score" is the points.
    max_steps: OpenSpiel's `max_game_length`. A game that reaches it ends with returns of zero.
    chance: "seed", the default, chooses a seed at the start; "explicit" makes a node of each draw.
    observation: the words that `Encoder` takes.
    recall: give an information-state tensor, with a row for each of `max_steps`.
    If the game has an option or a table of one of those names, load it first to choose either.
    """
    ready, ours = loaded_with(
        game, players, options, chance=chance, observation=observation, recall=recall
    )
    return SpielGame(ready, reward=reward, max_steps=max_steps, **ours)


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
        chance: Chance = "seed",
        observation: str | Iterable[str] = (),
        recall: bool = False,
    ) -> None:
        if not isinstance(chance, str) or chance not in ("seed", "explicit"):
            known = one_of(chance, ["seed", "explicit"])
            raise LoadError(f"chance cannot be {quoted(chance)}: {known}")
        if not isinstance(recall, bool):
            raise LoadError(f"recall is True or False, not {quoted(recall)}")
        self.game, self._chance, self._observation = game, chance, checked_observation(observation)
        self._reward, self._max_steps = checked_reward(reward), checked_max_steps(max_steps)
        parameters = _parameters.to_parameters(game)
        own: dict[str, Any] = {"reward": reward, "max_steps": self._max_steps}
        newer = {"chance": chance, "observation": " ".join(self._observation), "recall": recall}
        own |= {key: value for key, value in newer.items() if value and value != _NEWER[key]}
        if own.keys() & (parameters or {}).keys():  # the game's own, so register it without any
            parameters = None
        self._timeline = Timeline(self.encoder, self._max_steps) if recall else None
        name, specification = _register(type(game), game if parameters is None else None)
        bounds = bounds_of(game)
        zero_sum = {"outcome": game.players > 1, "win": False, "score": bounds.zero_sum}[reward]
        least, most = {
            "outcome": (-1 / max(game.players - 1, 1), 1.0),
            "win": (0.0, 1.0),
            # A game that is cut short returns 0.
            "score": (
                -_MAX_SCORE if bounds.least is None else min(bounds.least, 0),
                _MAX_SCORE if bounds.most is None else max(bounds.most, 0),
            ),
        }[reward]
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=MOST_OUTCOMES if chance == "explicit" else len(_BYTE_OUTCOMES),
            num_players=game.players,
            min_utility=least,
            max_utility=most,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=self._max_steps,
        )
        super().__init__(
            _parameters.game_type(type(game), name, specification, zero_sum, recall),
            info,
            {**(parameters or {}), **own},
        )

    @cached_property
    def encoder(self) -> Encoder:
        """Names and splits the entries of an observation tensor."""
        return shared_encoder(self.game, self._observation)

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.game)

    def new_initial_state(self) -> "SpielState":
        """A state in which nothing has been dealt or played."""
        return _ExplicitState(self) if self._chance == "explicit" else SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        """The most chance nodes that one match can have."""
        return _MAX_DRAWS if self._chance == "explicit" else _SEED_BYTES

    def information_state_tensor_shape(self) -> list[int]:
        """The shape of the tensor that `recall=True` gives."""
        if self._timeline is None:
            raise BoardcoreError(_NO_TENSOR)
        return list(self._timeline.shape)

    def information_state_tensor_size(self) -> int:
        """The number of entries in that tensor."""
        return prod(self.information_state_tensor_shape())

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> Observer | None:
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
            # Relative seats differ from the public's, so that there is no difference to take.
            if public or kind.perfect_recall or "relative" in self._observation:
                return None
            return PrivateObserver(self.encoder)
        if kind.perfect_recall and self._timeline:
            return RecallingObserver(self._timeline, public)
        return Observer(None if kind.perfect_recall else self.encoder, public)

    def __reduce__(self) -> tuple[Any, ...]:
        # Unlike OpenSpiel's own pickle, this opens in a process that has registered nothing.
        newer = self._chance, self._observation, self._timeline is not None
        return _unpickled_game, (self.game, self._reward, self._max_steps, *newer)

    def __deepcopy__(self, memo: object) -> "SpielGame":
        return self


class SpielState(pyspiel.State):  # type: ignore[misc]
    """Four chance nodes choose the bytes of the seed, highest first; then the match is played.

    OpenSpiel clones by deep-copying each attribute onto a new initial state, so there are few,
    and nothing is dealt until the seed is whole.
    """

    _past: Past | None = None

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._seed = b""
        self._match: Match[Any] | None = None
        self._steps_left = game._max_steps
        self._player = _CHANCE
        if game._timeline:
            self._past = game._timeline.opening

    @property
    def match(self) -> Match[Any]:
        """The match under way, secrets included. Read, save or clone it; play by `apply_action`."""
        if self._match is None:
            raise BoardcoreError("there is no match yet: the opening chance nodes choose its seed")
        return self._match

    def current_player(self) -> int:
        """The seat to act, or OpenSpiel's id for chance or for the end."""
        return self._player

    def is_terminal(self) -> bool:
        """Whether the match is over, or has reached `max_steps`."""
        return self._player == _TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """At a chance node, each outcome with its probability."""
        return list(_BYTE_OUTCOMES) if self._match is None else []

    def returns(self) -> list[float]:
        """Each seat's reward: all zero until the match has a result."""
        result = None if self._match is None else self._match.result
        if result is None:
            return [0.0] * int(self.num_players())
        return REWARDS[self.get_game()._reward](result)

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        """What a seat has seen so far, as numbers. It needs `recall=True`."""
        if self._past is None:
            raise BoardcoreError(_NO_TENSOR)
        tensor: list[float] = super().information_state_tensor(*[player] * (player is not None))
        return tensor

    def _look(self, source: "SpielState | None" = None, seat: int = 0) -> None:
        """Add the present to each seat's past; for a sample, to what it keeps of its source's."""
        past = self._past if source is None else source._past and source._past.for_sample(seat)
        if past and self._match is not None:
            self._past = self.get_game()._timeline.seeing(past, self._match)

    def resample_from_infostate(self, player_id: int, rng: Callable[[], float]) -> "SpielState":
        """A state that the player cannot tell from this one. Its `history()` starts afresh."""
        sample = SpielState(self.get_game())
        if self._match is None:
            for _ in self._seed:
                sample.apply_action(min(int(rng() * 256), 255))
        else:
            sample._match = self._match.resample(player_id, int(rng() * 2**53))
            sample._steps_left, sample._player = self._steps_left, self._player
            sample._look(self, player_id)
        return sample

    def _recalled(self, seat: int | None) -> dict[str, str]:
        """What an information state holds beside the view and the events."""
        return {}

    def _legal_actions(self, player: int) -> list[int]:
        return legal_ids(self.match, player)

    def _apply_action(self, action: int) -> None:
        if self._player == _TERMINAL:
            raise IllegalAction("the game is over")
        if self._match is not None:
            self._match.play(self._player, numbering(self._match.game).from_id(action))
            self._steps_left -= 1
        elif not 0 <= action < len(_BYTE_OUTCOMES):
            raise IllegalAction(f"a chance outcome is a byte of the seed, 0 to 255, not {action}")
        else:
            seed = self._seed + bytes([action])
            if len(seed) == _SEED_BYTES:
                self._match = self.get_game().game.start(int.from_bytes(seed, "big"))
            self._seed = seed
        if self._match is not None:
            # A seat stays first in `to_act` until its sealed answer is whole.
            to_act = self._match.to_act
            self._player = to_act[0] if to_act and self._steps_left else _TERMINAL
            self._look()

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return f"seed byte {action}"
        return str(self.get_game().game.action_from_id(action))

    def __str__(self) -> str:
        if self._match is None:
            return f"choosing the seed: {list(self._seed)}"
        match = self._match
        whole = msgspec.structs.replace(match.view(None), state=match.state)
        answers = [answer_of(match, seat) for seat in range(match.game.players)]
        return as_json({"to_act": match.to_act, "answers": answers, "view": whole})

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_state, (self.get_game(), self.serialize())

    def __copy__(self) -> Any:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Any:
        return self.clone()


class _ExplicitState(SpielState):
    """Each draw is a chance node, at which every seat knows what it did at the last question."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._draws_left = _MAX_DRAWS
        self._go_to(game._tree.root)

    # It is the node's, which clones share.
    _match = property(lambda self: self._node.point.match, lambda self, _: None)

    @property
    def match(self) -> Match[Any]:
        if self._match is None:
            raise BoardcoreError("there is no match yet: the opening chance nodes set it up")
        match: Match[Any] = self._match
        return match.clone()

    def _go_to(self, node: Node, source: SpielState | None = None, seat: int = 0) -> None:
        self._node = node
        if node.point.draw:
            self._player = _CHANCE if self._draws_left else _TERMINAL
        else:
            to_act = self._match.to_act
            self._player = to_act[0] if to_act and self._steps_left else _TERMINAL
            self._look(source, seat)

    def _outcomes(self) -> dict[int, Outcome]:
        draw = self._node.point.draw
        return draw.outcomes if draw else {}

    def chance_outcomes(self) -> list[tuple[int, float]]:
        total = sum(outcome.weight for outcome in self._outcomes().values())
        return [(number, outcome.weight / total) for number, outcome in self._outcomes().items()]

    def resample_from_infostate(self, player_id: int, rng: Callable[[], float]) -> "SpielState":
        if self._outcomes():
            raise BoardcoreError("resample at a player's turn: a chance node is in mid-move")
        sample = _ExplicitState(self.get_game())
        sample._steps_left, sample._draws_left = self._steps_left, self._draws_left
        sample._go_to(self._node.sample(player_id, int(rng() * 2**53)), self, player_id)
        return sample

    def _recalled(self, seat: int | None) -> dict[str, str]:
        return {"earlier": self._node.recalls[-1 if seat is None else seat].earlier.hex()}

    def _legal_actions(self, player: int) -> list[int]:
        return legal_ids(self._match, player)

    def _apply_action(self, action: int) -> None:
        if self._player == _TERMINAL:
            raise IllegalAction("the game is over")
        node = self.get_game()._tree.child(self._node, action)
        if self._player == _CHANCE:
            self._draws_left -= 1
        else:
            self._steps_left -= 1
        self._go_to(node)

    def _action_to_string(self, player: int, action: int) -> str:
        if player != _CHANCE:
            return super()._action_to_string(player, action)
        outcome = self._outcomes().get(action)
        return f"draw {outcome.text}" if outcome else f"outcome {action}"

    def __str__(self) -> str:
        point = self._node.point
        position = "setting up" if point.match is None else super().__str__()
        if point.draw is None:
            return position
        return f"{position}\n{as_json({'move': point.move, 'drawn': str(point.facts)})}"


def _unpickled_game(game: Game[Any], reward: Reward, max_steps: int, *newer: Any) -> SpielGame:
    return SpielGame(
        game, reward=reward, max_steps=max_steps, **dict(zip(_NEWER, newer, strict=False))
    )


def _unpickled_state(game: SpielGame, text: str) -> Any:
    return game.deserialize_state(text)


def _register(cls: type[Game[Any]], fixed: Game[Any] | None = None) -> tuple[str, dict[str, Any]]:
    """Register a class with its parameters or, under a name of its own, one loaded game."""
    name = f"boardcore_{cls.name}"
    specification: dict[str, Any] = {"reward": "outcome", "max_steps": MAX_STEPS}
    if fixed is None:
        specification |= _parameters.defaults(cls)
    else:
        name += f"_{_parameters.fingerprint(fixed)}"
    ours = {key: default for key, default in _NEWER.items() if key not in specification}
    specification |= ours

    def create(given: Mapping[str, Any]) -> SpielGame:
        game = fixed or _parameters.from_parameters(cls, given)
        newer = {key: given[key] for key, default in ours.items() if given[key] != default}
        return SpielGame(game, reward=given["reward"], max_steps=given["max_steps"], **newer)

    if _registered.get(name) is not (fixed or cls):
        # OpenSpiel lets go of its factories after Python has shut down, which crashes if that
        # frees one. This cycle keeps it from ever holding the last reference.
        vars(create)["itself"] = create
        zero_sum = specification.get("players", fixed.players if fixed else 0) > 1
        pyspiel.register_game(_parameters.game_type(cls, name, specification, zero_sum), create)
        _registered[name] = fixed or cls
    return name, specification


_registered: dict[str, object] = {}

for _installed in list(registry().games.values()):
    _register(_installed)
