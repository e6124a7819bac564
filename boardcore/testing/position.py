"""Starting a match from a position that a test has arranged."""

from copy import copy
from typing import Any, Generic, TypeVar

from boardcore import BoardcoreError, Game, Match, Rng
from boardcore.engine.inspection import zones
from boardcore.engine.schema.routes import follow
from boardcore.engine.starting import started_at
from boardcore.support.messages import one_of

S = TypeVar("S")


class Position(Generic[S]):
    """The state as `setup` makes it, to be changed at will and then started anywhere in the flow.

    position = Position(game)
    position.put(position.state.players[0].hand, 75)
    match = position.start("rescue cats", day=2)
    """

    game: Game[S]
    """The loaded game."""
    state: S
    """Change it directly, or with `put`."""

    def __init__(self, game: Game[S], seed: int = 0) -> None:
        self.game = game
        self._rng = Rng(seed)
        self.state = game.setup(self._rng)

    def put(self, zone: list[Any], *items: Any) -> list[Any]:
        """Move items to the top of a zone from wherever they are, and return them.

        Give each item itself, or a label, which fetches one such item from the zones declared
        outside any player's if it can.
        """
        lists = [
            (z, each)
            for z in zones(self.game)
            if z.pool and not z.single
            for each in (follow(self.state, z.path) if z.grouped else [z.contents(self.state)])
        ]
        target = next((z for z, each in lists if each is zone), None)
        if target is None or target.pool is None:
            raise BoardcoreError("put() needs one of the zones of position.state")
        labels = target.pool.labels
        lists.sort(key=lambda pair: pair[0].owner is not None)
        sources = [each for z, each in lists if z.pool is target.pool and each is not zone]
        moved = []
        for wanted in items:
            by_label = wanted in labels.values() and wanted not in labels
            found = [
                (source, item)
                for source in [*sources, zone]
                for item in source
                if (labels[item] if by_label else item) == wanted
            ]
            if not found:
                known = one_of(wanted, dict.fromkeys(labels.values()))
                raise BoardcoreError(f"pool {target.pool.name!r} has no {wanted!r} left: {known}")
            source, item = found[0]
            source.remove(item)
            moved.append(item)
        zone.extend(moved)
        return moved

    def start(self, at: str = "", *, seat: int | None = None, **counts: int) -> Match[S]:
        """Start a match just before the step `at`: its name, or the end of its path.

        `seat` says whose turn it is, if the step is inside a turn, and each further keyword
        which time round a `Repeat` is.
        """
        return started_at(self.game, self.state, copy(self._rng), at, seat, counts)


def play(match: Match[Any], *texts: str, seat: int | None = None) -> None:
    """Play actions given as text, each for `seat` or else for the first seat to act."""
    for text in texts:
        turn = seat if seat is not None else match.to_act[0] if match.to_act else 0
        match.play(turn, match.game.parse_action(text))
