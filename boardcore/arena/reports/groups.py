"""Ties items to their rows in the component tables, to group them and to find what differs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from boardcore import BoardcoreError, Game
from boardcore.arena.figures import ChangedRow
from boardcore.arena.identity import tables_of
from boardcore.arena.reports.items import Groups, holdings
from boardcore.arena.wording import CHANGED, UNCHANGED
from boardcore.engine.inspection import pools
from boardcore.support.messages import one_of, quoted

MOST_GROUPS = 200
# Unasked, a column is used if it sorts the rows into a few groups of some size.
_FEW_GROUPS, _ROWS_A_GROUP = 12, 3

_Cells = dict[str, str]


class Box:
    """One variant's tables, and the row behind each item that a seat can take."""

    def __init__(self, game: Game[Any]) -> None:
        self.name = game.name
        self.tables: dict[str, dict[str, _Cells]] = {}
        for name, rows in tables_of(game).items():
            table = game.tables[name]
            self.tables[name] = {
                row[table.key] if table.key else f"row {number}": {
                    column: row[column] for column in table.columns + table.optional
                }
                for number, row in enumerate(rows, 1)
            }
        self.links: dict[str, tuple[str, dict[str, str]]] = {}
        """For each pool, its table and each label's key there."""
        for name, pool in pools(game).items():
            labels = list(dict.fromkeys(map(str, pool.labels.values())))
            if labels and holdings(game, pool):
                self._link(name, labels)

    def _link(self, pool: str, labels: list[str]) -> None:
        for table in sorted(self.tables, key=lambda name: (name != pool, len(self.tables[name]))):
            rows = self.tables[table]
            for column in next(iter(rows.values())):
                keys = {cells[column].lower(): key for key, cells in rows.items()}
                if len(keys) < len(rows):
                    continue
                found = {label: _key_of(label.lower(), keys, table == pool) for label in labels}
                if all(found.values()):
                    self.links[pool] = table, found
                    return

    def cells(self, pool: str) -> dict[str, _Cells]:
        """By label."""
        table, keys = self.links[pool]
        return {label: self.tables[table][key] for label, key in keys.items()}

    def changed_rows(self, first: "Box") -> tuple[ChangedRow, ...]:
        return tuple(
            ChangedRow(table, key, before.get(key), after.get(key))
            for table, after in self.tables.items()
            if (before := first.tables.get(table)) is not None
            for key in before | after
            if before.get(key) != after.get(key)
        )


def _key_of(label: str, keys: Mapping[str, str], loosely: bool) -> str:
    """A row may stand for several labels, as `hook` does for `blue-hook` and `red-hook`."""
    names = [label]
    if loosely:
        for gap in re.finditer(r"[-_ ]", label):
            names += label[gap.end() :], label[: gap.start()]
    return next((keys[n] for n in sorted(names, key=len, reverse=True) if n in keys), "")


def grouped(
    boxes: Mapping[str, Box], group_by: str | Iterable[str] | None
) -> dict[str, dict[str, Groups]]:
    """Each variant's groups, by pool: those of the columns, then those of its changed rows."""
    asked = None if group_by is None else _columns(group_by, list(boxes.values()))
    found: dict[str, dict[str, Groups]] = {name: defaultdict(dict) for name in boxes}
    for pool in dict.fromkeys(pool for box in boxes.values() for pool in box.links):
        cells = {name: box.cells(pool) for name, box in boxes.items() if pool in box.links}
        rows = [row for each in cells.values() for row in each.values()]
        columns = dict.fromkeys(column for row in rows for column in row)
        listing = {column for column in columns if _lists_words(rows, column)}
        for crossed in [[column] for column in columns] if asked is None else asked:
            made = {name: _by(crossed, each, listing) for name, each in cells.items()}
            most = max(map(len, made.values()))
            if most > MOST_GROUPS and asked:
                raise BoardcoreError(
                    f"{'+'.join(crossed)} would split {pool} into {most:,} groups; "
                    f"the most is {MOST_GROUPS}"
                )
            if asked or 1 < most <= min(_FEW_GROUPS, len(rows) / len(cells) / _ROWS_A_GROUP):
                for name, groups in made.items():
                    found[name][pool] |= groups
    (first, baseline), *others = boxes.items()
    for name, box in others:
        changed = {(row.table, row.key) for row in box.changed_rows(baseline)}
        for pool in box.links.keys() & baseline.links.keys():
            sides = {first: baseline.links[pool], name: box.links[pool]}
            if any((t, key) in changed for t, keys in sides.values() for key in keys.values()):
                for side, (table, keys) in sides.items():
                    for column in (CHANGED, UNCHANGED):
                        wanted = column == CHANGED
                        labels = [n for n, k in keys.items() if ((table, k) in changed) == wanted]
                        if labels:
                            found[side][pool][column, name] = labels
    return {name: dict(groups) for name, groups in found.items()}


def _columns(group_by: str | Iterable[str], boxes: Sequence[Box]) -> list[list[str]]:
    """The columns of each grouping, as the tables spell them."""
    known = {
        column.lower(): column
        for box in boxes
        for pool in box.links
        for column in next(iter(box.cells(pool).values()))
    }
    texts = (
        group_by if isinstance(group_by, Iterable) and not isinstance(group_by, str) else [group_by]
    )
    found = []
    for text in texts:
        if not isinstance(text, str):
            raise BoardcoreError(f"group_by takes the names of columns, not {quoted(text)}")
        if not known:
            raise BoardcoreError(
                f"cannot group by {quoted(text)}: no table of {boxes[0].name} has a row for each "
                "item that seats take. Game.label must give an item's key in its table"
            )
        for crossed in text.split(","):
            names = [name.strip() for name in crossed.split("+")]
            for name in names:
                if name.lower() not in known:
                    raise BoardcoreError(
                        f"no table of items has a column {quoted(name)} to group by: "
                        f"{one_of(name, known.values())}"
                    )
            found.append(list(dict.fromkeys(known[name.lower()] for name in names)))
    return found


def _lists_words(rows: list[_Cells], column: str) -> bool:
    """Cells are lists, as in `leaf rare`, if they have fewer words between them than forms."""
    cells = {row.get(column, "").lower() for row in rows} - {""}
    return len({word for cell in cells for word in cell.split()}) < len(cells)


def _by(crossed: list[str], cells: dict[str, _Cells], listing: set[str]) -> Groups:
    def values(row: _Cells, column: str) -> Iterator[str]:
        cell = row[column].lower()
        return iter(dict.fromkeys(cell.split() if cell and column in listing else [cell]))

    groups = defaultdict(list)
    for label, row in cells.items():
        if all(column in row for column in crossed):
            for parts in product(*(values(row, column) for column in crossed)):
                value = parts[0] if len(parts) == 1 else " + ".join(p or "none" for p in parts)
                groups[value].append(label)
    return {("+".join(crossed), value): groups[value] for value in sorted(groups, key=_naturally)}


def _naturally(text: str) -> list[tuple[int, str]]:
    """So that 2 comes before 10."""
    parts = re.findall(r"[0-9]+|[^0-9]+", text)
    return [(len(part) if part[0] in "0123456789" else 10**6, part) for part in parts]
