"""A match as a `pyspiel.State`, with chance as a node for each draw or as one seed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from boardcore import BoardcoreError, IllegalAction, Match
from boardcore.adapters.encoding import shared_masks
from boardcore.adapters.openspiel.recall import Recollection
from boardcore.adapters.openspiel.tree import TreeNode
from boardcore.engine.inspection import answer_of
from boardcore.extras import require
from boardcore.support.enums import encode

if TYPE_CHECKING:
    import pyspiel
else:
    pyspiel = require("pyspiel", "openspiel")

SEED_BYTES = 4
BYTE_OUTCOMES = tuple((byte, 1 / 256) for byte in range(256))
MAX_DRAWS = 100_000
NO_TENSOR = (
    "this game has no information-state tensor: load it with recall=True and max_steps, "
    "or use observation_tensor or information_state_string"
)
_NO_MATCH = "there is no match yet: the opening chance nodes set it up"
_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A position of a `SpielGame`, which makes the first with `new_initial_state`."""

    # OpenSpiel clones by deep-copying each attribute onto a new initial state, so there are few.
    _match: Match[Any] | None
    _past: Recollection | None = None

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._steps_left = game._max_steps
        self._player = _CHANCE
        if game._timeline:
            self._past = game._timeline.opening

    @property
    def match(self) -> Match[Any]:
        """The match under way, secrets included. Read, save or clone it; play by `apply_action`.

        With explicit chance it is a copy with no history, in which whatever chance has yet to
        settle is drawn for that copy alone. At a chance node it is the position before the move.
        """
        if self._match is None:
            raise BoardcoreError(_NO_MATCH)
        return self._match

    def current_player(self) -> int:
        """The seat to act, or OpenSpiel's id for chance or for the end."""
        return self._player

    def is_terminal(self) -> bool:
        """Whether the match is over, or has reached `max_steps`."""
        return self._player == _TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """At a chance node, each outcome with its probability."""
        raise NotImplementedError

    def resample_from_infostate(self, player_id: int, rng: Callable[[], float]) -> "SpielState":
        """A state that the player cannot tell from this one. Its `history()` starts afresh."""
        raise NotImplementedError

    def returns(self) -> list[float]:
        """Each seat's reward: all zero until the end."""
        rewards = [0.0] * int(self.num_players())
        if self._player == _TERMINAL and self._match is not None:
            game = self.get_game()
            if self._match.result is not None:
                rewards = game._pay(self._match.result)
            elif game.get_type().utility != pyspiel.GameType.Utility.ZERO_SUM:
                rewards = game._pay.forfeit(self.match)
        return rewards

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        """What a seat has seen so far, as numbers. It needs `recall=True`.

        It has a row for the opening and for each move that the seat noticed, the latest first, and
        at most 2**22 entries in all.
        """
        if self._past is None:
            raise BoardcoreError(NO_TENSOR)
        given = [] if player is None else [player]
        tensor: list[float] = super().information_state_tensor(*given)
        return tensor

    def _reach_question(self, source: "SpielState | None" = None, seat: int = 0) -> None:
        """Find who acts, and add the present to each seat's past.

        A seat's sample starts from what it keeps of the past of its `source`.
        """
        assert self._match is not None
        # A seat stays first in `to_act` until its sealed answer is whole.
        to_act = self._match.to_act
        self._player = to_act[0] if to_act and self._steps_left else _TERMINAL
        past = self._past if source is None else source._past and source._past.for_sample(seat)
        if past:
            self._past = self.get_game()._timeline.seeing(past, self._match)

    def _recalled(self, seat: int | None) -> dict[str, str]:
        """What an information state holds beside the view and the events."""
        return {}

    def _legal_actions(self, player: int) -> list[int]:
        assert self._match is not None
        return shared_masks(self._match.game).legal_ids(self._match.actions(player), self._match)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.get_game().game.action_from_id(action, self._match))

    def __str__(self) -> str:
        if (match := self._match) is None:
            return "setting up"
        whole = msgspec.structs.replace(match.view(None), state=match.state)
        answers = [answer_of(match, seat) for seat in range(match.game.players)]
        return encode({"to_act": match.to_act, "answers": answers, "view": whole}).decode()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.get_game(), self.serialize())

    def __copy__(self) -> Any:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Any:
        return self.clone()


class ExplicitState(SpielState):
    """Each draw is a chance node, at which every seat knows what it did at the last question."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._draws_left = MAX_DRAWS
        self._go_to(game._tree.root)

    @property
    def _match(self) -> Match[Any] | None:
        """The node's, which clones share."""
        return self._node.point.match

    @_match.setter
    def _match(self, match: Match[Any] | None) -> None:
        raise BoardcoreError(
            'this state was serialised with chance="seed": load its game with that'
        )

    @property
    def match(self) -> Match[Any]:
        if self._match is None:
            raise BoardcoreError(_NO_MATCH)
        return self._node.playable()

    def _go_to(self, node: TreeNode, source: SpielState | None = None, seat: int = 0) -> None:
        self._node = node
        if node.point.draw:
            self._player = _CHANCE if self._draws_left else _TERMINAL
        else:
            self._reach_question(source, seat)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if (draw := self._node.point.draw) is None:
            return []
        total = sum(outcome.weight for outcome in draw.outcomes.values())
        return [(number, outcome.weight / total) for number, outcome in draw.outcomes.items()]

    def resample_from_infostate(self, player_id: int, rng: Callable[[], float]) -> SpielState:
        if self._node.point.draw:
            raise BoardcoreError("resample at a player's turn: a chance node is in mid-move")
        sample = ExplicitState(self.get_game())
        sample._steps_left, sample._draws_left = self._steps_left, self._draws_left
        sample._go_to(self._node.sample(player_id, int(rng() * 2**53)), self, player_id)
        return sample

    def _recalled(self, seat: int | None) -> dict[str, str]:
        return {"earlier": self._node.recalls[-1 if seat is None else seat].earlier.hex()}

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
        draw = self._node.point.draw
        outcome = draw.outcomes.get(action) if draw else None
        return f"draw {outcome.text}" if outcome else f"outcome {action}"

    def __str__(self) -> str:
        point = self._node.point
        if point.draw is None:
            return super().__str__()
        under_way = encode({"move": point.move, "drawn": str(point.facts)}).decode()
        return f"{super().__str__()}\n{under_way}"


class SeededState(SpielState):
    """Four chance nodes choose the bytes of the seed, highest first; then the match is dealt."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._seed, self._match = b"", None

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(BYTE_OUTCOMES) if self._match is None else []

    def resample_from_infostate(self, player_id: int, rng: Callable[[], float]) -> SpielState:
        sample = SeededState(self.get_game())
        if self._match is None:
            for _ in self._seed:
                sample.apply_action(min(int(rng() * 256), 255))
        else:
            sample._match = self._match.resample(player_id, int(rng() * 2**53))
            sample._steps_left = self._steps_left
            sample._reach_question(self, player_id)
        return sample

    def _apply_action(self, action: int) -> None:
        if self._player == _TERMINAL:
            raise IllegalAction("the game is over")
        if self._match is not None:
            move = shared_masks(self._match.game).from_id(action, self._match)
            self._match.play(self._player, move)
            self._steps_left -= 1
        elif not 0 <= action < len(BYTE_OUTCOMES):
            raise IllegalAction(f"a chance outcome is a byte of the seed, 0 to 255, not {action}")
        else:
            seed = self._seed + bytes([action])
            if len(seed) == SEED_BYTES:
                self._match = self.get_game().game.start(int.from_bytes(seed, "big"))
            self._seed = seed
        if self._match is not None:
            self._reach_question()

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return f"seed byte {action}"
        return super()._action_to_string(player, action)

    def __str__(self) -> str:
        if self._match is None:
            return f"choosing the seed: {list(self._seed)}"
        return super().__str__()


def _unpickled(game: Any, text: str) -> Any:
    return game.deserialize_state(text)
