"""A game's tree with explicit chance, and what each seat recalls at each node of it."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from boardcore import Game, IllegalAction, Match
from boardcore.engine.chance import points
from boardcore.engine.inspection import event_count, schema_of
from boardcore.support.enums import encode
from boardcore.support.messages import one_of

_MOST_KEPT = 20_000
_ROOM = 2_000_000  # bytes of the kept nodes' states, as JSON


class Recall(NamedTuple):
    """Digests of every view that a seat has had, since rules may overwrite what no event tells."""

    earlier: bytes = b""
    latest: bytes = b""

    def seeing(self, match: Match[Any], seat: int | None) -> "Recall":
        seen = _digest(encode([match.view(seat), event_count(match, seat)]))
        # A move that shows a seat nothing, such as a rival's sealed one, must leave no trace.
        return self if seen == self.latest else Recall(_digest(self.earlier + self.latest), seen)


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


@dataclass(frozen=True, eq=False)
class TreeNode:
    """Nothing changes it, so clones share it."""

    point: points.TreePoint
    recalls: tuple[Recall, ...]
    """By seat, and then the public's."""

    def sample(self, seat: int, seed: int) -> "TreeNode":
        assert self.point.match is not None
        match = self.point.match.resample(seat, seed)
        # As in any sample, the others keep only what is public.
        kept = [self.recalls[n if n == seat else -1] for n in range(len(self.recalls))]
        return _reached(points.TreePoint(match, seeded=self.point.seeded), tuple(kept))

    def playable(self) -> Match[Any]:
        """A match of one's own. What chance has yet to settle is drawn, the same way each time."""
        seen = b"".join(recall.earlier + recall.latest for recall in self.recalls)
        return points.settled(self.point, int.from_bytes(_digest(seen), "big"))

    def __deepcopy__(self, memo: object) -> "TreeNode":
        return self


def _reached(point: points.TreePoint, recalls: tuple[Recall, ...]) -> TreeNode:
    if point.match is not None and point.draw is None:
        viewers = zip(recalls, [*range(len(recalls) - 1), None], strict=True)
        recalls = tuple(recall.seeing(point.match, seat) for recall, seat in viewers)
    return TreeNode(point, recalls)


class GameTree:
    """Keeps the nodes that it made last, since a solver walks the same ones again and again."""

    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self.root = _reached(points.opening(game), (Recall(),) * (game.players + 1))
        room = _ROOM // len(encode(schema_of(game).opening))
        self.child = lru_cache(min(room, _MOST_KEPT))(self._child)

    def _child(self, node: TreeNode, action: int) -> TreeNode:
        match, draw = node.point.match, node.point.draw
        if draw is None:
            assert match is not None
            move = match.to_act[0], self._game.action_from_id(action, match)
            return _reached(points.after_action(node.point, *move), node.recalls)
        if action not in draw.outcomes:
            raise IllegalAction(f"{action} is no outcome here: {one_of(action, draw.outcomes)}")
        return _reached(points.after_outcome(self._game, node.point, action), node.recalls)
