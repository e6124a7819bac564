"""How a match came out."""

from collections.abc import Mapping
from math import isfinite
from typing import Any, Self

from msgspec import Struct

from boardcore.errors import RulesError
from boardcore.support.messages import quoted


class Result(Struct, frozen=True, forbid_unknown_fields=True):
    """Each seat's score, the winning seats, and each score line by line."""

    scores: tuple[int | float, ...]
    """By seat."""
    winners: tuple[int, ...]
    """Several after a tie or a team's win, and none after a solo or co-operative loss."""
    breakdown: tuple[dict[str, int | float], ...]
    """By seat: the points of each line, which sum to its score."""


class Appraisal(float):
    """What `Game.evaluate` may return: its points, with amounts that might show where they err.

    It is a float, and `terms` has no effect until `boardcore train` has learned what each is worth.
    """

    __slots__ = ("terms",)
    terms: Mapping[str, float]
    """By name. One that is left out is 0."""

    def __new__(cls, points: float, terms: Mapping[str, float]) -> Self:
        self = super().__new__(cls, points)
        self.terms = terms
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (float(self), self.terms)


class ScoreBounds(Struct, frozen=True):
    """What a game promises of its final scores, in `Game.score_bounds`."""

    least: float | None = None
    """No seat ends with less."""
    most: float | None = None
    """No seat ends with more."""
    zero_sum: bool = False
    """Whether the seats' scores always add up to 0."""

    def __post_init__(self) -> None:
        given = [bound for bound in (self.least, self.most) if bound is not None]
        for bound in given:
            if type(bound) not in (int, float) or abs(bound) > 2**53 or not isfinite(bound):
                raise RulesError(f"a score bound is a number, or None, not {quoted(bound)}")
        if given != sorted(given):
            raise RulesError(f"the least score, {self.least}, is above the most, {self.most}")
        if type(self.zero_sum) is not bool:
            raise RulesError(f"zero_sum is True or False, not {quoted(self.zero_sum)}")
        if self.zero_sum and not (self.least or 0) <= 0 <= (self.most or 0):
            raise RulesError("scores that are all above 0, or all below it, cannot add up to 0")


def bounds_of(game: Any) -> ScoreBounds:
    """What a game declares of its final scores, which may be nothing."""
    return game.score_bounds or ScoreBounds()


def final_result(game: Any, state: Any) -> Result:
    breakdown = []
    for seat in range(game.players):
        lines = game.score(state, seat)
        if not isinstance(lines, dict | Mapping):
            raise RulesError(f"{type(game).__name__}.score must return a dict of name -> points")
        # Adding 0 turns True into 1, which a save can hold as a number.
        breakdown.append({name: points + 0 for name, points in lines.items()})
    scores = tuple([sum(lines.values()) for lines in breakdown])
    return Result(scores, game._seating.with_mates(game.winners(state, scores)), tuple(breakdown))


def own_copy(result: Result | None) -> Result | None:
    """Clones share one result, and its dicts could be changed by whoever is handed them."""
    return result and Result(result.scores, result.winners, tuple(map(dict, result.breakdown)))
