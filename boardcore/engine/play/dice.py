"""Throwing a handful of dice."""

from collections.abc import Sequence
from typing import Any

from boardcore.engine.rng import Rng
from boardcore.errors import RulesError
from boardcore.support.messages import quoted

MOST_DICE = 10_000
MOST_SIDES = 2**53  # JSON holds no wider number


def thrown(rng: Rng, count: Any, faces: Any) -> list[Any]:
    """What the dice show. It draws what `rng.roll` or `rng.choice` would, once for each."""
    if not isinstance(count, int) or not 0 <= count <= MOST_DICE:
        raise RulesError(f"t.roll takes from 0 to {MOST_DICE:,} dice, not {quoted(count)}")
    if type(faces) is int and 0 < faces <= MOST_SIDES:
        return [rng.roll(faces) for _ in range(count)]
    kinds = faces[:1] if isinstance(faces, range) else faces
    if isinstance(faces, Sequence) and faces and {*map(type, kinds)} <= {int, str}:
        return [rng.choice(faces) for _ in range(count)]
    raise RulesError(
        f"a die's faces are a number of sides, or a list of ints or strs, not {quoted(faces)}"
    )
