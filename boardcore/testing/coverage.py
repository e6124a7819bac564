"""Which decisions and actions the checked games have reached."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from boardcore import Game, Started
from boardcore.engine.inspection import compiled
from boardcore.testing.integrity import scores_keep_their_bounds
from boardcore.testing.walk import Moment, walk

Reach = set[tuple[object, ...]]
"""Each class of decision met, with each class of action played at it, and with its first value."""


class Coverage:
    def __init__(self, games: Sequence[Game[Any]]) -> None:
        self._possible = {
            (decision, action): None
            for game in games
            for decision, asking in compiled(game).program.askings.items()
            for action in asking.handlers
            if not decision.plays_itself  # its moves are not the walk's to see
        }
        self._effects = {
            site.name for game in games for site in compiled(game).program.effects.values()
        }
        self._times: Counter[tuple[object, ...]] = Counter()

    def of(self, game: Game[Any], seed: int, limit: int) -> Reach:
        """Play a game with only its scores checked, to see what it reaches."""
        reach: Reach = set()

        def note(moment: Moment) -> None:
            if (action := moment.action) is not None:
                reach.add((type(moment.match.question), type(action)))
                # The first value often names a card, and each card has its own rule.
                for name in action.__struct_fields__[:1]:
                    reach.add((type(action), name, repr(getattr(action, name))))

        for event in walk(game, seed, [note, scores_keep_their_bounds], limit).events(None):
            if isinstance(event, Started):
                reach.add((Started, event.effect))
        return reach

    def add(self, reach: Reach) -> None:
        self._times.update(reach)

    def freshest(self, by_seed: Mapping[int, Reach]) -> int:
        """The seed whose game does the most that checked ones have seldom done."""
        common = Counter(part for reach in by_seed.values() for part in reach)

        def worth(seed: int) -> int:
            return sum(2**20 // (common[part] * 4 ** self._times[part]) for part in by_seed[seed])

        return max(by_seed, key=worth)

    def unreached(self) -> tuple[str, ...]:
        asked = {decision for decision, action in self._possible if self._times[decision, action]}
        missed = [
            f"{action.__name__} at {decision.__name__}" if decision in asked else decision.__name__
            for decision, action in self._possible
            if not self._times[decision, action]
        ]
        missed += [name for name in sorted(self._effects) if not self._times[Started, name]]
        return tuple(dict.fromkeys(missed))
