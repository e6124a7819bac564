"""A function of an observation and a mask, as a bot. docs/learning.md is the manual."""

from collections.abc import Callable, Iterable
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any

from boardcore import Action, BoardcoreError, IllegalAction, LoadError
from boardcore.adapters.encoding import shared_encoder, shared_masks
from boardcore.bots import BotSpec, Turn
from boardcore.bots.specs import named_spec
from boardcore.engine.encoder.words import FULL, checked_observation
from boardcore.extras import require
from boardcore.support.messages import quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
else:
    np = require("numpy", "gymnasium")

__all__ = ["policy_bot"]


def policy_bot(
    policy: "Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]",
    *,
    name: str = "policy",
    observation: str | Iterable[str] = FULL,
    temperature: float = 0,
) -> BotSpec:
    """A bot that calls `policy(observation, mask)` whenever it has a choice.

    The policy returns an action id, or a score for every id, of which the best legal one is played.

    name: what rows and summaries call it.
    observation: the words that the policy was trained with; by default, as for the adapters.
    temperature: above 0, draw a legal id by the softmax of score / temperature.
    """
    if not callable(policy):
        raise LoadError(
            f"a policy is a function of an observation and a mask, not {quoted(policy)}"
        )
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise LoadError(f"a bot's name is one line of text, not {quoted(name)}")
    given: Any = temperature
    if not isinstance(given, Real) or not 0 <= temperature < inf:
        raise LoadError(f"temperature is a finite number, 0 or more, not {quoted(temperature)}")
    words = checked_observation(observation)
    return named_spec(name, PolicyBot, policy=policy, observation=words, temperature=temperature)


class PolicyBot:
    def __init__(
        self, policy: Callable[..., Any], observation: tuple[str, ...], temperature: float
    ) -> None:
        self.policy, self.observation, self.temperature = policy, observation, temperature

    def choose(self, turn: Turn) -> Action:
        if len(turn.actions) == 1:
            return turn.actions[0]
        encoder, ids = shared_encoder(turn.game, self.observation), shared_masks(turn.game)
        view = turn.view
        if "memory" in self.observation:  # a view holds none, but a sample keeps the seat's own
            seen = encoder.observe(turn.sample(), turn.seat)
        else:
            seen = encoder.encode(view)
        mask = np.empty(ids.size, np.int8)
        ids.mask(turn.actions, mask, view)
        legal = np.flatnonzero(mask)
        given = self.policy(seen, mask.view(np.bool_))
        try:
            answer = np.asarray(given).ravel()
        except ValueError:  # such as a tuple of an id and something else
            answer = np.empty(0)
        if answer.size == 1 and answer.dtype.kind in "iu":
            if answer[0] not in legal:
                raise IllegalAction(
                    f"the policy chose the id {answer[0]}, which is not in its mask"
                )
            return ids.from_id(answer[0], view)
        if answer.size != ids.size or answer.dtype.kind not in "iuf":
            what = f"shape {given.shape}" if getattr(given, "shape", ()) else quoted(given)
            raise BoardcoreError(
                f"a policy returns an action id or {ids.size:,} scores, one for each id, not {what}"
            )
        return ids.from_id(legal[self._place(answer[legal].astype(float), turn)], view)

    def _place(self, scores: "NDArray[np.float64]", turn: Turn) -> int:
        best = scores.max()
        if not np.isfinite(best):
            raise BoardcoreError(f"the policy's best score for a legal action is {best}")
        if not self.temperature:
            return int(scores.argmax())
        totals = np.exp((scores - best) / self.temperature).cumsum()
        return int(totals.searchsorted(turn.rng.random() * totals[-1], side="right"))
