"""The JSON form of one game's states, events, decisions and views.

msgspec can write them all, but cannot read an `Action` without knowing the game's own, and would
let a state's unknown fields pass. So each Struct gets a strict twin, which is read and rebuilt.
"""

from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from boardcore.engine.action import Action
from boardcore.engine.decision import Decision
from boardcore.engine.events import Event
from boardcore.engine.secrets import Hidden, Unseen
from boardcore.engine.shapes import field_types, is_struct, is_union, unwrap, zone_mark
from boardcore.engine.table import Engine
from boardcore.engine.view import View
from boardcore.grid import CellSet

_T = TypeVar("_T")

# msgspec can read a CellSet by itself, but only through details of how it fills a dataclass.
# Whether a save opens must not rest on those.
_Cells: Any = msgspec.defstruct(
    "CellSet",
    [("rows", list[str])],
    namespace={"__doc__": "Row by row: `#` is in the set, `.` is not, and `~` is off the grid."},
    forbid_unknown_fields=True,
)


def _union(members: Any) -> Any:
    return Union[tuple(members)] if members else None  # noqa: UP007


class _Twins:
    """Makes plain twins of types; `masked` ones allow `Unseen` for each hidden zone."""

    def __init__(self, engine: Engine, masked: bool) -> None:
        self.masked = masked
        self.engine = engine
        self.twins: dict[type[Struct], type[Struct]] = {}
        self.originals: dict[type[Struct], type[Struct]] = {}
        self.families: dict[Any, Any] = {
            Action: engine.codec.classes,
            Event: engine.events,
            Decision: tuple(engine.program.askings),
        }

    def of(self, hint: Any) -> Any:
        hint, marks = unwrap(hint)
        twin = self._bare(hint)
        if limits := [mark for mark in marks if isinstance(mark, Meta)]:
            twin = Annotated[(twin, *limits)]
        if self.masked and isinstance(zone_mark(marks), Hidden):
            twin = _union([twin, Unseen])
        return twin

    def _bare(self, hint: Any) -> Any:
        origin, args = get_origin(hint), get_args(hint)
        if isinstance(hint, TypeVar):
            return self.of(self.engine.state_type)
        if hint is CellSet:
            return _Cells
        if is_struct(hint):
            if hint in self.families:
                return _union([self._struct(member) for member in self.families[hint]])
            return self._struct(hint)
        if origin is None or origin is Literal:
            return hint
        inner = tuple(arg if arg is Ellipsis else self.of(arg) for arg in args)
        return _union(inner) if is_union(hint) else origin[inner]

    def _struct(self, cls: type[Struct]) -> type[Struct]:
        if cls not in self.twins:
            config, hints = cls.__struct_config__, field_types(cls)
            fields = [
                (
                    field.name,
                    self.of(hints[field.name]),
                    msgspec.field(  # type: ignore[call-overload]
                        default=field.default,
                        default_factory=field.default_factory,
                        name=field.encode_name,
                    ),
                )
                for field in msgspec.structs.fields(cls)
            ]
            twin = msgspec.defstruct(
                cls.__name__,
                fields,
                module=cls.__module__,
                kw_only=True,
                forbid_unknown_fields=True,
                tag=config.tag,
                tag_field=config.tag_field,
                array_like=config.array_like,
            )
            self.twins[cls], self.originals[twin] = twin, cls
        return self.twins[cls]

    def rebuilt(self, value: Any) -> Any:
        kind = type(value)
        if kind in self.originals:
            fields = {name: self.rebuilt(getattr(value, name)) for name in kind.__struct_fields__}
            return self.originals[kind](**fields)
        if kind is _Cells:
            return CellSet.parse(value.rows)
        if kind is list or kind is tuple:
            return kind(map(self.rebuilt, value))
        if kind is dict:
            return {key: self.rebuilt(entry) for key, entry in value.items()}
        return value


class Wire:
    """Reads and describes one loaded game's JSON."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.plain = _Twins(engine, masked=False)

    def read(self, data: Any, cls: type[_T]) -> _T:
        """Check parsed JSON against a type and build the value; raises ValidationError."""
        value: _T = self.plain.rebuilt(msgspec.convert(data, self.plain.of(cls), str_keys=True))
        return value

    def schema(self) -> dict[str, Any]:
        twins = _Twins(self.engine, masked=True)
        kinds = {"view": View, "event": Event, "action": Action}
        return {name: msgspec.json.schema(twins.of(kind)) for name, kind in kinds.items()}

    @cached_property
    def outline(self) -> list[Any]:
        """What a snapshot's shape depends on: every Struct's fields, and the flow's paths."""
        twins = _Twins(self.engine, masked=False)
        for kind in (self.engine.state_type, Event, Decision):
            twins.of(kind)
        shapes = [
            [
                cls.__name__,
                [f"{f.encode_name}: {_spelt(f.type)}" for f in msgspec.structs.fields(cls)],
            ]
            for cls in twins.originals
        ]
        return [sorted(shapes), sorted(self.engine.program.sites)]


def _spelt(hint: Any) -> str:
    """Name a type the same way in every Python version."""
    hint, _ = unwrap(hint)
    if not get_args(hint) or get_origin(hint) is Literal:
        return str(getattr(hint, "__name__", hint))
    name = "union" if is_union(hint) else get_origin(hint).__name__
    return f"{name}[{','.join(sorted(map(_spelt, get_args(hint))))}]"
