"""What items and actions are like, as numbers: from `Game.traits`, or else from a game's tables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

from boardcore.engine.game import Game
from boardcore.engine.inspection import compiled, pools
from boardcore.engine.schema.boards import PART
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.words import word
from boardcore.errors import BoardcoreError, RulesError
from boardcore.extras import require
from boardcore.grid import Polyhex, Polyomino
from boardcore.support.messages import blame, one_of, quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Amounts = Mapping[str, float]

_MOST_WORDS = 64  # a column with more distinct words than this is prose
_MOST_VALUES = 2**28


class Traits(NamedTuple):
    """A fixed table of numbers, for a network that scores or embeds each row."""

    rows: Any
    """What each row is for: a pool's labels, or the action ids."""
    names: tuple[str, ...]
    """What each column is."""
    values: "NDArray[np.float32]"
    """(rows, names)."""


def of_items(game: Game[Any], pool: str) -> dict[Any, Amounts]:
    """The amount of each trait that each item of a pool has."""
    labels = pools(game)[pool].labels
    if not callable(game.traits):
        raise RulesError(
            f"{game.name}: traits is a method, traits(self, pool, item), not {quoted(game.traits)}"
        )
    try:
        given: dict[Any, Any] = {item: game.traits(pool, item) for item in labels}
    except Exception as error:
        raise blame(game.name, error) from error
    if None in given.values():
        tabled = _from_tables(game, pool, set(map(word, labels.values())))
        given |= {i: tabled.get(word(labels[i]), {}) for i in labels if given[i] is None}
    found: dict[Any, Amounts] = {}
    for item, traits in given.items():
        if not isinstance(traits, Mapping):
            raise RulesError(f"{game.name}: traits() must give a dict, not {quoted(traits)}")
        found[item] = amounts = Counter[str]()
        for name, value in traits.items():
            amounts.update(_amounts(game, str(name), value))
    return found


def _amounts(game: Game[Any], name: str, value: Any) -> Amounts:
    if value is None:
        return {}
    if isinstance(value, str | Enum):
        return {f"{name}={word(value)}": 1}
    if isinstance(value, Real) and isfinite(value):
        return {name: float(value)}
    if isinstance(value, Polyomino | Polyhex):
        value = value.orientations[0]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return Counter(f"{name}={word(each)}" for each in value)
    raise RulesError(
        f"{game.name}: the trait {name!r} is {quoted(value)}: "
        "give a finite number, a word, a shape, or a list of words or of cells"
    )


def _from_tables(game: Game[Any], pool: str, labels: set[str]) -> dict[str, dict[str, Any]]:
    """By label, the other cells of the table whose key has every label; its namesake first."""
    for name in sorted(game.tables, key=lambda name: name != pool):
        table = game.tables[name]
        if (key := table.key or (table.columns[0] if name == pool else None)) is None:
            continue
        rows = {row[key]: row for row in game.rows(name) if row[key] in labels}
        # Small numbers could be the keys of any table.
        if len(rows) == len(labels) and (name == pool or not all(map(str.isdigit, labels))):
            found: dict[str, dict[str, Any]] = {label: {} for label in rows}
            for column in (each for each in table.columns + table.optional if each != key):
                for label, value in zip(
                    rows, _column([r[column] for r in rows.values()]), strict=False
                ):
                    found[label][column] = value
            return found
    return {}


def _column(cells: list[str]) -> list[Any]:
    try:
        numbers = [float(cell.replace(",", ".") or 0) for cell in cells]
        if all(map(isfinite, numbers)):
            return numbers
    except ValueError:
        pass
    words = [cell.lower().split() for cell in cells]
    return words if len({each for cell in words for each in cell}) <= _MOST_WORDS else []


def names_of(rows: Iterable[Amounts]) -> list[str]:
    """In an order that does not depend on which row came first."""
    return sorted({name for amounts in rows for name in amounts})


def _by_label(game: Game[Any], pool: str) -> dict[Any, Amounts]:
    labels = pools(game)[pool].labels
    return {labels[item]: amounts for item, amounts in of_items(game, pool).items()}


def _matrix(rows: list[Amounts], names: list[str]) -> Any:
    values = require("numpy", "pettingzoo").zeros((len(rows), len(names)), "float32")
    columns = {name: n for n, name in enumerate(names)}
    for row, amounts in enumerate(rows):
        for name, amount in amounts.items():
            values[row, columns[name]] = amount
    return values


def item_table(game: Game[Any], pool: str) -> Traits:
    if not isinstance(pool, str) or pool not in pools(game):
        raise BoardcoreError(f"{game.name} has no pool {quoted(pool)}: {one_of(pool, pools(game))}")
    rows = _by_label(game, pool)
    names = names_of(rows.values())
    return Traits(tuple(rows), tuple(names), _matrix(list(rows.values()), names))


def action_table(game: Game[Any]) -> Traits:
    numpy, codec = require("numpy", "pettingzoo"), compiled(game).codec
    _check_size(game, 2**8)
    by_pool = {pool: _by_label(game, pool) for pool in pools(game)}
    fields = {
        (kind, name): _of_field(kind, name, by_pool) for kind in codec.kinds for name in kind.ranges
    }
    names = [f"type={tag}" for tag in codec.by_tag]
    names += names_of(amounts for rows in fields.values() for amounts in rows)
    _check_size(game, len(names))
    values = numpy.zeros((codec.size, len(names)), "float32")
    for number, (kind, start) in enumerate(zip(codec.kinds, codec.starts, strict=True)):
        block = values[start : start + kind.size]
        block[:, number], stride = 1, kind.size
        for name in kind.ranges if kind.size else ():
            rows = fields[kind, name]
            stride //= len(rows)
            block += _matrix(rows, names)[numpy.arange(kind.size) // stride % len(rows)]
    return Traits(range(codec.size), tuple(names), values)


def _check_size(game: Game[Any], columns: int) -> None:
    if game.num_actions * columns > _MOST_VALUES:
        raise BoardcoreError(
            f"{game.name} has {game.num_actions:,} action ids: too many for a table of their traits"
        )


def _of_field(kind: Any, name: str, by_pool: dict[str, dict[Any, Amounts]]) -> list[Amounts]:
    """For each value of an action's field: its item's traits if it is a label, or else a flag."""
    values = kind.ranges[name]
    if name in kind.boards and (parts := kind.boards[name][0].parts):
        return [{f"{p}={n}": 1 for p, n in zip(parts, value, strict=True)} for value in values]
    if name in kind.boards and kind.boards[name][0] is PART:
        return [{f"x={x}": 1, f"y={y}": 1, f"{name}={part}": 1} for x, y, part in values]
    several = name in kind.groups
    atoms = values.values if several else values
    among = form_of(kind.cls).fields[name].among
    named = [among.pool] if among and among.pool else []
    if not named and all(isinstance(atom, str) for atom in atoms):
        named = [pool for pool, labels in by_pool.items() if all(a in labels for a in atoms)]
    traits = by_pool[named[0]] if named else {}
    described = {
        atom: {f"{name}.{trait}": n for trait, n in traits.get(atom, {}).items()}
        or {f"{name}={word(atom)}": 1}
        for atom in atoms
    }
    if not several:
        return list(described.values())
    totals = [Counter[str]() for _ in values]
    for total, group in zip(totals, values, strict=True):
        for atom in group:
            total.update(described[atom])
    return list(totals)
