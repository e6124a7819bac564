"""What a position is worth to a seat and its team, by the game's own word."""

from collections.abc import Callable
from typing import Any

from boardcore import Game, Match
from boardcore.engine.inspection import seating_of, table_of

WIN = 1.0
"""What winning adds to a worth, so that the game's own tie-break counts."""

Worth = Callable[[Match[Any], int], float]
"""Of a position, to a seat."""


def has_evaluation(game: Game[Any]) -> bool:
    return type(game).evaluate is not Game.evaluate


def prize(match: Match[Any], seat: int) -> float:
    result = match.result
    return WIN if result is not None and seat in result.winners else 0


class Judge:
    """Goes by `Game.evaluate`, which is the score unless the game has its own."""

    sees_mid_move = False
    """Whether its worths hold in the middle of a move, so that single actions can be compared."""
    doubt = 0.0
    """A gain in points that is too small to be trusted."""

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.seating = game, seating_of(game)

    def points(self, match: Match[Any], seat: int) -> float:
        return self.game.evaluate(table_of(match), seat)

    def own(self, match: Match[Any], seat: int) -> float:
        """The points of the seat's team. It is cheaper than `lead`, and blind to harm done."""
        if not self.seating.has_mates:
            return self.points(match, seat) + prize(match, seat)
        team = self.seating.team_of(seat)
        return sum([self.points(match, mate) for mate in team]) / len(team) + prize(match, seat)

    def lead(self, match: Match[Any], seat: int) -> float:
        """How far the seat's team is ahead of its best rival."""
        return self.leads(match)[seat]

    def leads(self, match: Match[Any]) -> list[float]:
        ahead = self.seating.leads([self.points(match, seat) for seat in range(self.game.players)])
        for seat in result.winners if (result := match.result) else ():
            ahead[seat] += WIN
        return ahead
