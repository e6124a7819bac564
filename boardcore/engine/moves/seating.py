"""Who plays with whom, and what follows from that for wins, rewards and leads."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from boardcore.errors import RulesError
from boardcore.support.messages import quoted

Team = tuple[int, ...]


class Seating:
    """A game's teams. If it declares none, each seat is a team of its own."""

    def __init__(self, declared: Any, players: int) -> None:
        self.players = players
        self.teams = _checked(declared, players) or tuple((seat,) for seat in range(players))
        self.number_of = [
            next(number for number, team in enumerate(self.teams) if seat in team)
            for seat in range(players)
        ]
        """By seat, the place of its team in `teams`."""
        self.has_mates = len(self.teams) < players
        self.has_rivals = len(self.teams) > 1
        self.lost = -1 / max(len(self.teams) - 1, 1)
        """The outcome of a seat that has lost."""

    def team_of(self, seat: int) -> Team:
        return self.teams[self.number_of[seat]]

    def means(self, values: Sequence[float]) -> list[float]:
        """For each team, the mean of something that goes by seat."""
        return [
            sum([values[seat] for seat in team]) / len(team) if team[1:] else values[team[0]]
            for team in self.teams
        ]

    def shared(self, values: Sequence[float]) -> list[float]:
        """For each seat, its team's mean."""
        means = self.means(values)
        return [means[number] for number in self.number_of]

    def leads(self, values: Sequence[float]) -> list[float]:
        """For each seat, its team's mean less the best of the other teams', if there are any."""
        own = self.shared(values) if self.has_mates else values
        if not self.has_rivals:
            return list(own)
        second, best = sorted(self.means(values) if self.has_mates else values)[-2:]
        return [value - (second if value == best else best) for value in own]

    def with_mates(self, winners: Iterable[int]) -> tuple[int, ...]:
        """A team wins as one."""
        if not self.has_mates:
            return tuple(winners)
        named = set(winners)
        return tuple(s for s in range(self.players) if not named.isdisjoint(self.team_of(s)))

    def winning_teams(self, winners: Container[int]) -> int:
        return sum(any(seat in winners for seat in team) for team in self.teams)

    def win_share(self, winners: Container[int], seat: int) -> float:
        """Teams that tie split the win. The seats of a team each have all of its part."""
        return 1 / self.winning_teams(winners) if seat in winners else 0

    def outcomes(self, winners: Container[int]) -> list[float]:
        """By seat, from -1 to 1."""
        teams, winning = len(self.teams), self.winning_teams(winners)
        if not self.has_rivals:
            return [1.0 if winning else -1.0] * self.players
        if not winning:
            return [0.0] * self.players
        # Each team stakes the same and the winners share the pot, scaled so that a sole win is 1.
        won = (teams / winning - 1) / (teams - 1)
        return [won if seat in winners else self.lost for seat in range(self.players)]

    @property
    def outcomes_cancel(self) -> bool:
        """Whether the seats' outcomes always add up to 0."""
        return self.has_rivals and len({len(team) for team in self.teams}) == 1


def _is_group(value: object) -> bool:
    return isinstance(value, list | tuple | range)


def _checked(declared: Any, players: int) -> tuple[Team, ...]:
    if not _is_group(declared) or not all(
        _is_group(team) and team and all(type(seat) is int for seat in team) for team in declared
    ):
        raise RulesError(
            f"teams lists the seats of each team, as in ((0, 2), (1, 3)), not {quoted(declared)}"
        )
    if declared and sorted(seat for team in declared for seat in team) != list(range(players)):
        raise RulesError(
            f"teams must name each of the {players} seats once, and {quoted(declared)} does not: "
            "set it in prepare(), if it depends on the number of players"
        )
    return tuple(map(tuple, declared))
