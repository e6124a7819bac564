"""Which decisions and actions the checked games have reached."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from boardcore import Done, Game, Pass, Started
from boardcore.engine.inspection import compiled, history_length
from boardcore.testing.integrity import scores_keep_their_bounds
from boardcore.testing.walk import Moment, walk

Reach = set[tuple[object, ...]]
"""Each class of decision met, with each class of action played at it, and with its first value."""


class Coverage:
    def __init__(self, games: Sequence[Game[Any]]) -> None:
        self.lengths: dict[tuple[Game[Any], int], int] = {}
        """Of each game that `of` has played, by its seed."""
        self._possible = dict.fromkeys(pair for game in games for pair in _possible(game))
        self._effects = {
            site.name for game in games for site in compiled(game).program.effects.values()
        }
        self._times: Counter[tuple[object, ...]] = Counter()

    def of(self, game: Game[Any], seed: int, limit: int) -> Reach:
        """Play a game with only its scores checked, to see what it reaches."""
        reach: Reach = set()

        def note(moment: Moment) -> None:
            if (action := moment.action) is not None:
                question = type(moment.match.question)
                reach.update({(question, type(action)), (question, None), (None, type(action))})
                # The first value often names a card, and each card has its own rule.
                for name in action.__struct_fields__[:1]:
                    reach.add((type(action), name, repr(getattr(action, name))))

        match = walk(game, seed, [note, scores_keep_their_bounds], limit)
        self.lengths[game, seed] = history_length(match)
        for event in match.events(None):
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
        missed = [
            self._name(decision, action)
            for decision, action in self._possible
            if not self._times[decision, action]
        ]
        missed += [name for name in sorted(self._effects) if not self._times[Started, name]]
        return tuple(dict.fromkeys(missed))

    def _name(self, decision: type | None, action: type | None) -> str:
        if decision and action and self._times[decision, None]:
            return f"{action.__name__} at {decision.__name__}"
        return getattr(decision or action, "__name__", "")


def _possible(game: Game[Any]) -> Iterator[tuple[type | None, type | None]]:
    """Each decision with each class of action that it takes. None stands for any."""
    program = compiled(game).program
    discovery = program.discovery
    in_the_flow = {type(site.step) for site in program.sites.values() if not site.queued}
    free = {type(extra) for asking in program.askings.values() for extra in asking.free}
    points = [point for rule in program.rules.by_name.values() for point in rule.points.values()]
    unsure = {type(point.decision) for point in points if point.sees_first}
    for decision, asking in program.askings.items():
        only_lends = decision in free or any(
            cls in program.askings for cls in decision.__subclasses__()
        )
        if decision.plays_itself or (only_lends and decision not in in_the_flow):
            continue  # the walk never sees it asked
        if discovery.has_neighbours and not (
            decision in in_the_flow or id(decision) in discovery.held
        ):
            continue  # it may be another game's
        if not hasattr(decision, "_worded"):
            yield from ((decision, action) for action in asking.handlers)
        elif decision not in unsure:
            yield decision, None
            yield from ((None, cls) for cls in asking.handlers if cls not in (Pass, Done))
