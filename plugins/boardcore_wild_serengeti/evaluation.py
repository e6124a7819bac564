"""How good a position is for a seat, for bots."""

from .state import Table


def evaluate(t: Table, seat: int) -> float:
    return sum(t.game.score(t.state, seat).values())
