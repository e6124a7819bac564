"""Judges that add a network's value to what the game itself says of a position."""

from array import array
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from boardcore import Appraisal, DataError, Game, Match
from boardcore.bots.judge import Judge, has_evaluation, prize
from boardcore.bots.learned.inputs import inputs_of
from boardcore.bots.learned.network import InputReader, Network
from boardcore.bots.learned.weights import Weights, read_weights
from boardcore.engine.inspection import table_of
from boardcore.support.files import FilePath, reporting
from boardcore.support.messages import quoted

DOUBT = 0.015
"""Of the network's scale."""

Terms = dict[str, float]
"""The game's own amounts, as inputs. All other inputs come from the observation."""
_TERM_PREFIXES = ("term ", "lead ")


class Trained(Judge):
    def __init__(self, game: Game[Any], network: Network, observes: bool) -> None:
        super().__init__(game)
        self.network, self.doubt = network, DOUBT * network.scale
        self._reader = InputReader(inputs_of(game), _rows(game, network)) if observes else None

    def base(self, match: Match[Any], seat: int) -> tuple[float, Terms]:
        """What the network's value is added to, and the game's own amounts among its inputs."""
        raise NotImplementedError

    def observed(self, match: Match[Any], seat: int) -> bytes:
        return b"" if self._reader is None else self._reader.position(match, seat)

    def estimate(self, match: Match[Any], seat: int) -> float:
        """What the base is expected to be at the game's end."""
        base, terms = self.base(match, seat)
        if match.over or not (terms or self._reader):
            return base
        return base + self.network.value(self.observed(match, seat), terms)


class Corrected(Trained):
    """Corrects each seat's evaluation."""

    def base(self, match: Match[Any], seat: int) -> tuple[float, Terms]:
        points = self.game.evaluate(table_of(match), seat)
        if not isinstance(points, Appraisal):
            return points, {"term ": points} if self._reader else {}
        terms = {f"term {name}": amount for name, amount in points.terms.items()}
        return points, terms

    points = Trained.estimate


class Learned(Trained):
    """For a game with no evaluation: foresees a team's final lead over the mean of its rivals.

    One observation is then enough for a lead, and what raises all scores alike need not be learned.
    """

    sees_mid_move = True

    def __init__(self, game: Game[Any], network: Network, observes: bool) -> None:
        super().__init__(game, network, observes)
        teams = self.seating.teams
        self._shares = [
            [
                (seat, (1 if team is own else -1 / (len(teams) - 1)) / len(team))
                for team in teams
                for seat in team
            ]
            for own in map(self.seating.team_of, range(game.players))
        ]

    def base(self, match: Match[Any], seat: int) -> tuple[float, Terms]:
        state, lead = match.state, prize(match, seat)
        terms: Terms = {}
        for other, share in self._shares[seat]:
            for line, points in self.game.score(state, other).items():
                lead += share * points
                name = f"lead {line}"
                terms[name] = terms.get(name, 0) + share * points
                if other == seat:
                    terms[f"term {line}"] = points
        return lead, terms

    lead = own = Trained.estimate

    def leads(self, match: Match[Any]) -> list[float]:
        return [self.lead(match, seat) for seat in range(self.game.players)]


def trained_judge(game: Game[Any], network: Network, observes: bool) -> Trained:
    return (Corrected if has_evaluation(game) else Learned)(game, network, observes)


def judge_with(game: Game[Any], given: Weights | None) -> Judge:
    """By these weights, or else by any that the game ships."""
    weights = given or (_shipped(game.weights) if game.weights else None)
    if weights is None:
        return Judge(game)
    check_fit(game, weights, shipped=given is None)
    return trained_judge(game, weights.network, weights.observes)


@lru_cache(maxsize=64)
def check_fit(game: Game[Any], weights: Weights, shipped: bool = False) -> None:
    for cause in _misfits(game, weights, shipped):
        whose = f"the weights in {game.weights}" if shipped else "the weights"
        raise DataError(f"{whose} do not fit {game.name}: {cause}")


def _misfits(game: Game[Any], weights: Weights, shipped: bool) -> Iterator[str]:
    """Why a game cannot use them. A game's own file also serves its variants and new cards."""
    if weights.game != game.name and not shipped:
        yield f"they are for the game {quoted(weights.game)}"
    if weights.rules != game.version and not shipped:
        yield f"they are for version {weights.rules} of its rules, and this is {game.version}"
    if game.players not in weights.players and (weights.observes or not shipped):
        counts = " or ".join(map(str, weights.players[:8]))
        yield f"they are for {counts} players, and this game has {game.players}"
    if weights.corrects and not has_evaluation(game):
        yield "they correct the game's own evaluate(), and it has none"
    if has_evaluation(game) and not weights.corrects:
        yield "they were trained without the evaluate() that the game has now"
    if weights.observes and not shipped:
        known = {*inputs_of(game).names, *weights.optional}
        for name in weights.rows:
            if name not in known and not name.startswith(_TERM_PREFIXES):
                yield f"they need {quoted(name)}, which these options and components lack"


def _shipped(path: FilePath) -> Weights:
    with reporting("read", path, DataError):
        return _as_of(Path(path), Path(path).stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _as_of(path: Path, changed: int) -> Weights:
    return read_weights(path)


@lru_cache(maxsize=8)
def _rows(game: Game[Any], network: Network) -> "array[int]":
    return array("i", [network.rows.get(name, 0) for name in inputs_of(game).names])
