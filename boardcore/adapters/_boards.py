"""Planes for what lies on a grid, and flags for what lies on a graph."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING, Any, get_args, get_origin

from boardcore.adapters._arrangement import plain
from boardcore.engine.schema.boards import CELL, SETS, SPOT, board_for, member_mark, on_mark
from boardcore.engine.schema.words import word
from boardcore.engine.tensors.writers import Cells, Mapped, Point, Totals, Writer
from boardcore.grid import CellMap

if TYPE_CHECKING:
    from boardcore.adapters._features import Features

NUMBER_BITS = 8  # for a number on a board whose annotation gives no bounds


def board_writer(
    features: "Features",
    bare: Any,
    marks: Sequence[Any],
    name: str,
    examples: Sequence[Any],
    summed: bool,
) -> Writer | None:
    """Allot the entries for a board's set or map, or for one thing on it; None for other types."""
    cls, named, on = get_origin(bare) or bare, member_mark(marks), on_mark(marks)
    member = named or (CELL if cls is CellMap else SETS.get(cls))
    if member is None or (named and not on):
        return None
    board: Any = on and board_for(member, on, features.game)
    if not member.parts:
        values = member.every(board)
        words = member.names(board) or map(word, values)
        places = {
            value: features.entry(f"{name}={text}", inf if summed else 1)
            for value, text in zip(values, words, strict=True)
        }
        one = features.choice(places, name, "has {}, which is not on its board")
        return one if named else Totals(one)
    features.fit([board.empty] if board else [])
    if named:
        return _point(features, name, board, 2 * len(board.sides) if member is SPOT else 0)
    if cls is CellMap:
        return _map(features, get_args(bare)[0], name, examples)
    return Cells(features.plane(name, examples))


def _point(features: "Features", name: str, grid: Any, turns: int) -> Writer:
    """A cell marks one plane, and a spot the plane of its orientation."""
    names: Any = {(turn,): f"{name}.orientation={turn}" for turn in range(turns)}
    planes = {turn: features.plane(n) for turn, n in (names or {(): name}).items()}
    return Point(planes, grid, plain(name))


def _map(features: "Features", hint: Any, name: str, examples: Sequence[Any]) -> Writer:
    """Each entry that one value would have becomes a plane, or a plane for each of its bits."""
    occupied = features.plane(name, [example.cells for example in examples])
    inner = features.apart()
    writer = inner.writer(hint, f"{name}[*]", [v for each in examples for v in each.values])
    entries = []
    for entry, low, high, *_ in inner.allotted:
        bounded = -inf < low and high < inf
        bits = int(high - low).bit_length() if bounded else NUMBER_BITS
        names = [entry] if (low, high) == (0, 1) else [f"bit({entry})[{n}]" for n in range(bits)]
        base = int(low) if low > -inf else 0
        least = base if low > -inf else -(1 << bits - 1)  # then the top bit is the sign
        held = range(least, least + (1 << bits))
        entries.append((plain(entry), base, held, [features.plane(each) for each in names]))
    for plane in inner.planes:  # a board on each cell of a board
        features.omit(plane.name)

    @lru_cache(maxsize=4096, typed=True)
    def planes_of(value: Any) -> list[int]:
        numbers, found = writer.entries(value, len(entries), len(inner.planes), inner.dropped), []
        for at, (entry, base, held, planes) in enumerate(entries):
            number = numbers.get(at, 0)
            if number % 1 or int(number) not in held:
                features.dropped.add(f"digits({entry})")
            found += [plane for bit, plane in enumerate(planes) if int(number) - base >> bit & 1]
        return found

    return Mapped(occupied, planes_of)
