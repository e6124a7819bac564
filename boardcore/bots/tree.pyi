from collections.abc import Iterator
from typing import Any, final

from boardcore import Match, Rng
from boardcore.bots.expanding import ByActions
from boardcore.bots.moves import Line
from boardcore.bots.valuing import Valuation
from boardcore.engine.play.turn import Turn

@final
class Budget:
    done: int
    def __init__(self, iterations: int | None, ms: float | None) -> None: ...
    def spent(self) -> float: ...
    def late(self) -> bool: ...
    def half_gone(self) -> bool: ...

class SearchNode:
    def __init__(self, seat: int, size: int, untried: Iterator[int]) -> None: ...

class WideningNode(SearchNode):
    def __init__(self, seat: int, lines: list[Line]) -> None: ...

class AdvisedNode(SearchNode):
    def __init__(self, seat: int, shares: list[float]) -> None: ...

@final
class Walk:
    """One iteration. It begins with `move`, on a clone of `sample`, and has reached `match`."""

    move: Line
    sample: Match[Any]
    match: Match[Any]
    seed: int  # the same for every walk on that sample
    room: int  # how many more choices it may pass

@final
class Tree:
    def __init__(
        self, turn: Turn, budget: Budget, expansion: ByActions, valuation: Valuation, batch: int = 1
    ) -> None: ...
    def search(self) -> list[tuple[Line, float]]:
        """Spend the budget, and give the moves that were tried, best first, with their values."""

def shuffled(size: int, rng: Rng) -> Iterator[int]: ...
