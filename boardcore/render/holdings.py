"""What a state has on boards, whose it is, and whether the seats share those boards."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import combinations
from operator import or_
from typing import Any, NamedTuple, TypeAlias, get_args

from msgspec import Struct

from boardcore import BoardcoreError, Game, Rng
from boardcore.engine.schema.annotations import field_types, is_union, unwrap
from boardcore.engine.schema.boards import SETS, board_for, member_mark, on_mark
from boardcore.engine.schema.words import word
from boardcore.grid import CellMap, EdgeSet, PlaceSet

Path: TypeAlias = tuple[Any, ...]
TRIAL_MOVES = 120


class Holding(NamedTuple):
    """A set or a map in a state, or the set of the one cell, place or edge that a field names."""

    path: Path
    seat: int | None
    held: Any
    home: Path
    """The path of the innermost Struct round it."""
    pawn: bool = False
    """Whether it is a field that names a spot. Several of those may name the same one."""

    @property
    def name(self) -> str:
        steps = self.path if self.seat is None else self.path[2:] or self.path[:1]
        last = max(n for n, step in enumerate(steps) if isinstance(step, str) or not n)
        return " ".join(map(word, steps[last:])).replace("_", " ")

    @property
    def members(self) -> Any:
        return self.held.cells if isinstance(self.held, CellMap) else self.held

    @property
    def board(self) -> Any:
        return self.held.graph if isinstance(self.held, PlaceSet | EdgeSet) else self.held.grid

    def hides(self, other: "Holding") -> bool:
        """Whether both want the same cell or edge. A place has room for any number of pieces."""
        mine, theirs = self.members, other.members
        if type(mine) is not type(theirs) or isinstance(mine, PlaceSet) or self.pawn or other.pawn:
            return False
        return self.board == other.board and not mine.isdisjoint(theirs)


def is_held(value: object) -> bool:
    return isinstance(value, (CellMap, *SETS))


def holdings(game: Game[Any], state: Struct) -> list[Holding]:
    return list(_within(game, type(state), state, Holding((), None, None, ())))


def _within(game: Game[Any], hint: Any, value: Any, at: Holding) -> Iterator[Holding]:
    plain, marks = unwrap(hint)
    member, on = member_mark(marks), on_mark(marks)
    inner = [arg for arg in get_args(plain) if arg not in (..., type(None))] or [Any]

    def inside(hint: Any, value: Any, step: Any, **more: Any) -> Iterator[Holding]:
        return _within(game, hint, value, at._replace(path=(*at.path, step), **more))

    if is_held(value):
        yield at._replace(held=value)
    elif member and on:
        if (held := member.set_of(board_for(member, on, game), value)) is not None:
            yield at._replace(held=held, home=(), pawn=True)
    elif isinstance(value, Struct):
        for name, field in field_types(type(value)).items():
            yield from inside(field, getattr(value, name), name, home=at.path)
    elif is_union(plain) and value is not None:
        yield from _within(game, inner[0] if len(inner) == 1 else Any, value, at)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from inside(inner[-1], each, key)
    elif isinstance(value, list | tuple):
        by_seat = len(at.path) == 1 and len(value) == game.players
        found = [
            held
            for n, each in enumerate(value)
            for held in inside(
                inner[min(n, len(inner) - 1)], each, n, seat=n if by_seat else at.seat
            )
        ]
        if found and not by_seat and len(inner) == 1 and member_mark(unwrap(inner[0])[1]):
            found = [found[0]._replace(path=at.path, held=reduce(or_, (f.held for f in found)))]
        yield from found


def contested(found: Iterable[Holding]) -> set[Any]:
    """The boards on which two seats hold the same spot in the same way: each has its own copy."""
    alike: dict[Path, list[Holding]] = {}
    for each in found:
        if each.seat is not None:
            alike.setdefault((each.path[0], *each.path[2:]), []).append(each)
    return {a.board for group in alike.values() for a, b in combinations(group, 2) if a.hides(b)}


class Survey(NamedTuple):
    private: set[Any]
    """The boards of which each seat has its own."""
    values: list[Any]
    """What lay on maps of cells, in the order that it came."""


@lru_cache(maxsize=16)
def survey(game: Game[Any]) -> Survey:
    """What two short trial matches show, so that a picture keeps its form from the first move.

    Empty sets do not say whether a board is shared. In the first trial every seat takes its first
    option, which is the same spot for all of them if the rules allow that.
    """
    private: set[Any] = set()
    values: dict[Any, None] = {}
    for pick in (lambda actions: actions[0]), Rng(0).choice:
        with suppress(BoardcoreError):  # a fault in the rules is for a real match to report
            match = game.start(seed=0)
            for _ in range(TRIAL_MOVES):
                found = holdings(game, match.state)
                private |= contested(found)
                for each in found:
                    if isinstance(each.held, CellMap):
                        values |= dict.fromkeys(each.held.values)
                if match.over:
                    break
                seat = match.to_act[0]
                match.play(seat, pick(match.actions(seat)))
    return Survey(private, list(values))
