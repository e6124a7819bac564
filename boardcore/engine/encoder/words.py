"""The words of the keyword `observation`, which choose a layout."""

from collections.abc import Iterable

from boardcore.errors import LoadError
from boardcore.support.messages import one_of, quoted

FULL = "relative compact memory traits"
"""The default of every adapter, since a learner needs all four."""
PLAIN = "plain"
"""None of the four."""

_WORDS = (*FULL.split(), PLAIN)


def checked_observation(observation: str | Iterable[str]) -> tuple[str, ...]:
    """The words of an `observation=`, in a fixed order. The plain layout has none."""
    if isinstance(observation, str):
        observation = observation.replace(",", " ").split()
    if not isinstance(observation, list | tuple | set | frozenset):
        raise LoadError(f"observation is some of {', '.join(_WORDS)}, not {quoted(observation)}")
    for word in observation:
        if word not in _WORDS:
            raise LoadError(f"observation cannot be {quoted(word)}: {one_of(word, _WORDS)}")
    chosen = tuple(word for word in FULL.split() if word in observation)
    if chosen and PLAIN in observation:
        raise LoadError(f"observation cannot be both {PLAIN} and {chosen[0]}: give one of them")
    return chosen
