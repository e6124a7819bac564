"""What OpenSpiel is told that a seat knows."""

from typing import TYPE_CHECKING, Any

from boardcore import BoardcoreError
from boardcore.adapters.encoding import Encoder
from boardcore.adapters.openspiel.recall import Timeline
from boardcore.adapters.openspiel.states import SpielState
from boardcore.extras import require
from boardcore.support.enums import encode

if TYPE_CHECKING:
    import numpy as np

else:
    np = require("numpy", "openspiel")


class SpielObserver:
    """With an encoder, it observes the view; without, the information state, as text only."""

    def __init__(self, encoder: Encoder | None, public: bool) -> None:
        self._encoder = encoder
        self._public = public
        self.tensor: Any = None
        self.dict: dict[str, Any] = {}
        if encoder is not None:
            self.tensor = np.zeros(encoder.size, np.float32)
            planes, features = encoder.split(self.tensor)
            self.dict = {"planes": planes} if planes.size else {}
            self.dict["features"] = features

    def set_from(self, state: SpielState, player: int) -> None:
        if self._encoder is None:
            return
        if state._match is None:
            self.tensor.fill(0)
        else:
            self._encoder.observe(state._match, None if self._public else player, self.tensor)

    def string_from(self, state: SpielState, player: int) -> str:
        seat, match = None if self._public else player, state._match
        if match is None:
            return _as_json({"seat": seat})
        if self._encoder is None:
            known = {"view": match.view(seat), "events": match.events(seat)}
            return _as_json(known | state._recalled(seat))
        return _as_json(match.view(seat))


class RecallingObserver(SpielObserver):
    """The information state, as a tensor too."""

    def __init__(self, timeline: Timeline, public: bool) -> None:
        super().__init__(None, public)
        self._timeline = timeline
        self.dict = {"moments": np.zeros(timeline.shape, np.float32)}
        self.tensor = self.dict["moments"].reshape(-1)

    def set_from(self, state: SpielState, player: int) -> None:
        assert state._past is not None
        if not self._public and not 0 <= player < state.num_players():
            raise BoardcoreError(f"there is no seat {player}")
        self._timeline.write(state._past, None if self._public else player, self.dict["moments"])


class PrivateObserver(SpielObserver):
    """What a seat's observation adds to the public one."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder, public=False)
        self._observe, self._split = encoder.observe, encoder.split
        self._names = encoder.feature_names

    def _difference(self, state: SpielState, player: int) -> Any:
        if state._match is None:
            return np.zeros_like(self.tensor)
        return self._observe(state._match, player) - self._observe(state._match, None)

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor[:] = self._difference(state, player)

    def string_from(self, state: SpielState, player: int) -> str:
        _, features = self._split(self._difference(state, player))
        return ", ".join(f"{self._names[at]}: {features[at]:g}" for at in np.flatnonzero(features))


def _as_json(value: object) -> str:
    return encode(value).decode()
