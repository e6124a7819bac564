"""Every action of one game: the range of each field, integer ids, and reading them from JSON.

A field on an endless grid ranges over the slots of a viewport, and not over cells. So its ids mean
different cells in different positions, and converting one needs that position's viewport.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from math import prod
from operator import index
from string import Formatter
from types import NoneType
from typing import Any, SupportsIndex

import msgspec

from boardcore.engine.moves.action import Action, template
from boardcore.engine.moves.multisets import Multisets
from boardcore.engine.moves.parsing import MAX_ACTION_BYTES, Parser, plain
from boardcore.engine.schema.board_fields import board_fields
from boardcore.engine.schema.boards import PART, Member
from boardcore.engine.schema.copying import refuse_zones
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.marks import Among
from boardcore.engine.schema.words import word
from boardcore.errors import BoardcoreError, GridError, IllegalAction, RulesError
from boardcore.grid import EndlessGrid
from boardcore.grid.growing._endless import FARTHEST, read_cell
from boardcore.grid.growing._viewport import Viewport
from boardcore.language.text import Text, verbatim
from boardcore.support.messages import one_of, quoted

_MOST_KNOWN = 20_000  # checked actions that are remembered, as searches play the same ones often
_COORDINATES = 2 * FARTHEST + 1

ViewportOf = Callable[[EndlessGrid], Viewport]


def _boards(cls: type[Action], game: object) -> Iterator[tuple[str, tuple[Member, Any]]]:
    for field in board_fields(cls):
        name, *others = field.names
        if others:  # x and y, which declare their own ranges
            continue
        try:
            if field.on is None:
                raise RulesError(f"it needs its board: Annotated[{field.member}, On(board)]")
            yield name, (field.member, field.board(game))
        except RulesError as error:
            raise RulesError(f"{cls.__name__}.{name}: {error}") from None


def _count_up(values: list[Any]) -> bool:
    return type(values[0]) is int and values == list(range(values[0], values[0] + len(values)))


class ActionKind:
    """One action class, with the range of each field."""

    def __init__(
        self, cls: type[Action], values_of: Callable[[Among], Iterable[Any]], game: object
    ) -> None:
        self.cls = cls
        self.boards = dict(_boards(cls, game))
        """The fields that name something on a board, each with its kind and the board."""
        self.endless: dict[str, EndlessGrid] = {
            name: grid
            for name, (member, board) in self.boards.items()
            if isinstance(grid := member.grid(board), EndlessGrid)
        }
        """Those of them that name a cell of an endless grid."""
        self.ranges: dict[str, Sequence[Any]] = {}
        self.groups: dict[str, Multisets] = {}
        """The fields that number and read their own values."""
        refuse_zones(form_of(cls))
        for name, form in form_of(cls).fields.items():
            declared = self._declared(name, form, values_of)
            if isinstance(declared, Multisets):
                self.ranges[name] = self.groups[name] = declared
                continue
            values = tuple(dict.fromkeys(declared))
            if len({plain(word(value)) for value in values}) < len(values):
                raise RulesError(f"two values of {cls.__name__}.{name} read the same as text")
            self.ranges[name] = values
        self.positions = {
            name: {value: i for i, value in enumerate(values)}
            for name, values in self.ranges.items()
            if name not in self.groups
        }
        self.size = prod(map(len, self.ranges.values()))
        named = [name for _, name, _, _ in Formatter().parse(template(cls)) if name is not None]
        if sorted(named) != sorted(self.ranges):
            raise RulesError(f"{cls.__name__}.text must name each of its fields exactly once")
        if self.groups:
            self._check_groups()

    def _check_groups(self) -> None:
        open_ended = False
        for literal, name, _, _ in Formatter().parse(template(self.cls)):
            open_ended &= not literal.strip(" ,")
            if name in self.groups:
                if open_ended:
                    raise RulesError(
                        f"{self.cls.__name__}.text needs a word between its Several fields, "
                        'as in "trade {give} for {get}"'
                    )
                open_ended = True
                if form_of(self.cls).fields[name].kind != "tuple":
                    raise RulesError(f"{self.cls.__name__}.{name} must be like tuple[int, ...]")

    def _declared(
        self, name: str, form: Form, values_of: Callable[[Among], Iterable[Any]]
    ) -> Iterable[Any]:
        if name in self.boards:
            member, board = self.boards[name]
            return member.every(board)
        if form.among:
            try:
                return values_of(form.among)
            except RulesError as error:
                raise RulesError(f"{self.cls.__name__}.{name}: {error}") from None
        if form.choices:
            return form.choices
        if form.kind == "union" and any(part.seat for part in form.parts):
            return [
                value
                for part in form.parts
                for value in (
                    [None] if part.type is NoneType else self._declared(name, part, values_of)
                )
            ]
        raise RulesError(
            f"{self.cls.__module__}.{self.cls.__name__}.{name} needs a range: annotate it as "
            "Annotated[int, Among(range(9))], a Seat, a Literal, a bool or an Enum"
        )

    def viewports(self, viewport_of: ViewportOf | None) -> dict[str, Viewport]:
        """That of each field on an endless grid."""
        if viewport_of is None:
            raise BoardcoreError(
                f"the ids of {self.cls.__name__} depend on the position, as it lies on an "
                "EndlessGrid: pass the match or a view too, as in game.action_id(action, match)"
            )
        return {name: viewport_of(grid) for name, grid in self.endless.items()}

    def centred_on(self, cells: Iterable[tuple[int, int]]) -> dict[str, Viewport]:
        """For each such field, a viewport that has just its own cell in use."""
        fields = zip(self.endless.items(), cells, strict=True)
        return {name: Viewport(grid, [cell]) for (name, grid), cell in fields}

    def cell_in(self, name: str, value: Any) -> tuple[int, int]:
        """The cell that a field on an endless grid names."""
        try:
            if type(value) is tuple:
                return read_cell(value[:2])
        except GridError:
            pass
        raise self.refusal(name, value)

    def _in_slots(self, name: str, value: Any, viewport: Viewport) -> Any:
        cell = self.cell_in(name, value)
        if (slot := viewport.slot(cell)) is None:
            grid = self.endless[name]
            raise IllegalAction(
                f"{word(cell)} has no action id here: the EndlessGrid numbers {grid.window**2} "
                f"cells, first those in use and within {grid.reach} of them. If the rules offer "
                "it, give the grid a larger `window` or `reach`"
            )
        return slot + value[2:]

    def offset(self, action: Action, viewports: Mapping[str, Viewport] | None = None) -> int:
        offset = 0
        for name, values in self.ranges.items():
            value = given = getattr(action, name)
            if viewports and name in viewports:
                value = self._in_slots(name, given, viewports[name])
            if name in self.groups:
                offset = offset * len(values) + self.groups[name].position(value)
                continue
            positions = self.positions[name]
            try:
                offset = offset * len(positions) + positions[value]
            except (KeyError, TypeError):
                raise self.refusal(name, given) from None
        return offset

    def refusal(self, name: str, value: object, typed: Iterable[str] = ()) -> IllegalAction:
        known: Iterable[str] = map(word, self.positions[name])
        advice = ""
        if name in self.boards:
            member, board = self.boards[name]
            known = member.names(board) or known
            if member.parts:
                advice = f"it takes the {','.join(member.parts)} of a {member.name} on the board"
            elif member is PART:
                advice = f"it takes a cell's x,y and then one of {', '.join(board.part_names)}"
        elif len(values := list(self.positions[name])) > 5 and _count_up(values):
            advice = Text("choose from {least} to {most}", least=values[0], most=values[-1])
        why = Text("the {field} of {action} cannot be {value}: {advice}")
        field, action = verbatim(name), verbatim(str(self.cls.__struct_config__.tag))
        advice = advice or one_of(value, typed or known)
        return IllegalAction(
            why.format(field=field, action=action, value=quoted(value), advice=advice)
        )

    def at(self, offset: int, viewports: Mapping[str, Viewport] | None = None) -> Action:
        """Without viewports, a field on an endless grid is left as a slot."""
        values = {}
        for name, options in reversed(self.ranges.items()):
            offset, position = divmod(offset, len(options))
            values[name] = options[position]
        for name, viewport in viewports.items() if viewports else ():
            values[name] = viewport.cell(values[name][:2]) + values[name][2:]
        return self.cls(**values)


class Codec:
    """Every action of one loaded game, numbered kind by kind."""

    def __init__(self, by_tag: Mapping[str, ActionKind]) -> None:
        self.by_tag = dict(sorted(by_tag.items()))
        self.kinds = list(self.by_tag.values())
        self._parser = Parser(self.by_tag)
        self.classes = tuple(kind.cls for kind in self.kinds)
        self.compound = {
            kind.cls
            for kind in self.kinds
            if not all(
                isinstance(v, int | str | Enum | None) for r in kind.ranges.values() for v in r
            )
        }
        self.known: dict[Action, Action] = {}
        self.starts: list[int] = []
        self.size = 0
        for kind in self.kinds:
            self.starts.append(self.size)
            self.size += kind.size
        self.by_class = {k.cls: (k, n) for k, n in zip(self.kinds, self.starts, strict=True)}
        self.most_endless = max([len(kind.endless) for kind in self.kinds], default=0)
        """The most fields that one action has on endless grids."""
        self.serials: int = self.size * _COORDINATES ** (2 * self.most_endless)

    def _kind_of(self, action: Action) -> tuple[ActionKind, int]:
        try:
            return self.by_class[type(action)]
        except KeyError:
            hint = "; parse_action() reads text" if isinstance(action, str) else ""
            raise IllegalAction(f"{quoted(action)} is not an action of this game{hint}") from None

    def to_id(self, action: Action, viewport_of: ViewportOf | None = None) -> int:
        kind, start = self._kind_of(action)
        return start + kind.offset(action, kind.viewports(viewport_of) if kind.endless else None)

    def from_id(self, number: SupportsIndex, viewport_of: ViewportOf | None = None) -> Action:
        try:
            number = index(number)
        except TypeError:
            raise IllegalAction(f"an action id is a whole number, not {quoted(number)}") from None
        if not 0 <= number < self.size:
            raise IllegalAction(f"action ids run from 0 to {self.size - 1}, not {quoted(number)}")
        kind, offset = self._kind_at(number)
        return kind.at(offset, kind.viewports(viewport_of) if kind.endless else None)

    def _kind_at(self, number: int) -> tuple[ActionKind, int]:
        which = bisect_right(self.starts, number) - 1
        return self.kinds[which], number - self.starts[which]

    def to_serial(self, action: Action) -> int:
        """A number below `serials` that needs no position: an id, and any endless cells."""
        kind, start = self._kind_of(action)
        if not kind.endless:
            return start + kind.offset(action)
        cells = [kind.cell_in(name, getattr(action, name)) for name in kind.endless]
        packed = 0
        for x, y in reversed(cells):
            packed = (packed * _COORDINATES + y + FARTHEST) * _COORDINATES + x + FARTHEST
        return packed * self.size + start + kind.offset(action, kind.centred_on(cells))

    def from_serial(self, serial: int) -> Action:
        packed, number = divmod(serial, self.size)
        kind, offset = self._kind_at(number)
        cells = []
        for _ in kind.endless:
            packed, x = divmod(packed, _COORDINATES)
            packed, y = divmod(packed, _COORDINATES)
            cells.append((x - FARTHEST, y - FARTHEST))
        return kind.at(offset, kind.centred_on(cells))

    def canonical(self, action: Action) -> Action:
        """The same action made of the declared values, so that 1.0 or True never reach a log."""
        self._kind_of(action)
        try:
            return self.known[action]
        except (KeyError, TypeError):
            declared = self.from_serial(self.to_serial(action))
        if len(self.known) < _MOST_KNOWN:
            self.known[declared] = declared
        return declared

    def parse(self, text: str) -> Action:
        return self._parser.parse(text)

    def decode(
        self, data: bytes | str | Mapping[str, Any], read: Callable[[Any, type[Action]], Action]
    ) -> Action:
        try:
            if not isinstance(data, Mapping):
                if not isinstance(data, bytes | bytearray | memoryview | str):
                    raise IllegalAction(f"not the JSON of an action: {quoted(data)}")
                if len(data) > MAX_ACTION_BYTES:
                    raise IllegalAction(f"an action takes at most {MAX_ACTION_BYTES:,} bytes")
                data = msgspec.json.decode(data, type=dict)
            assert isinstance(data, Mapping)
            tag = data.get("type")
            if not isinstance(tag, str) or tag not in self.by_tag:
                raise IllegalAction(f"no action has type {quoted(tag)}: {one_of(tag, self.by_tag)}")
            return self.canonical(read(dict(data), self.by_tag[tag].cls))
        except (msgspec.MsgspecError, TypeError, UnicodeError, RecursionError) as error:
            raise IllegalAction(f"not the JSON of an action: {quoted(str(error), 200)}") from None
