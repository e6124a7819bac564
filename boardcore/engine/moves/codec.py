"""Every action of one game: the range of each field, integer ids, and reading them from JSON."""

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
from boardcore.engine.schema.boards import Member
from boardcore.engine.schema.copying import refuse_zones
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.marks import Among
from boardcore.engine.schema.words import word
from boardcore.errors import IllegalAction, RulesError
from boardcore.support.messages import one_of, quoted

_MOST_KNOWN = 20_000  # checked actions that are remembered, as searches play the same ones often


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


class ActionKind:
    """One action class, with the range of each field."""

    def __init__(
        self, cls: type[Action], values_of: Callable[[Among], Iterable[Any]], game: object
    ) -> None:
        self.cls = cls
        self.boards = dict(_boards(cls, game))
        """The fields that name something on a board, each with its kind and the board."""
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

    def offset(self, action: Action) -> int:
        offset = 0
        for name, values in self.ranges.items():
            value = getattr(action, name)
            if name in self.groups:
                offset = offset * len(values) + self.groups[name].position(value)
                continue
            positions = self.positions[name]
            try:
                offset = offset * len(positions) + positions[value]
            except (KeyError, TypeError):
                raise self.refusal(name, value) from None
        return offset

    def refusal(self, name: str, value: object) -> IllegalAction:
        known: Iterable[str] = map(word, self.positions[name])
        advice = None
        if name in self.boards:
            member, board = self.boards[name]
            known = member.names(board) or known
            if member.parts:
                advice = f"it takes the {','.join(member.parts)} of a {member.name} on the board"
        return IllegalAction(
            f"{quoted(value)} is no {name} for {self.cls.__struct_config__.tag}: "
            f"{advice or one_of(value, known)}"
        )

    def at(self, offset: int) -> Action:
        values = {}
        for name, options in reversed(self.ranges.items()):
            offset, position = divmod(offset, len(options))
            values[name] = options[position]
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

    def _kind_of(self, action: Action) -> tuple[ActionKind, int]:
        try:
            return self.by_class[type(action)]
        except KeyError:
            hint = "; parse_action() reads text" if isinstance(action, str) else ""
            raise IllegalAction(f"{quoted(action)} is not an action of this game{hint}") from None

    def to_id(self, action: Action) -> int:
        kind, start = self._kind_of(action)
        return start + kind.offset(action)

    def from_id(self, number: SupportsIndex) -> Action:
        try:
            number = index(number)
        except TypeError:
            raise IllegalAction(f"an action id is a whole number, not {quoted(number)}") from None
        if not 0 <= number < self.size:
            raise IllegalAction(f"action ids run from 0 to {self.size - 1}, not {quoted(number)}")
        which = bisect_right(self.starts, number) - 1
        return self.kinds[which].at(number - self.starts[which])

    def canonical(self, action: Action) -> Action:
        """The same action made of the declared values, so that 1.0 or True never reach a log."""
        kind, _ = self._kind_of(action)
        try:
            return self.known[action]
        except (KeyError, TypeError):
            declared = kind.at(kind.offset(action))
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
