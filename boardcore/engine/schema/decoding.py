"""Reads JSON data as a game's own types.

msgspec cannot read an `Action` without knowing the game's own, and would let a state's unknown
fields pass. So each Struct gets a strict double, which is read and then rebuilt as the original.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import EnumType
from functools import lru_cache
from types import GenericAlias
from typing import Annotated, Any, Literal, TypeVar, Union

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import force_setattr

from boardcore.engine.schema.boards import PLACE, board_for
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.marks import Hidden, Unseen
from boardcore.grid import CellMap, CellSet, CentredSet, EndlessSet, HexSet, read_cells
from boardcore.support.enums import StandIn, stand_in

_ROWS = "Row by row: `#` is in the set, `.` is not, and `~` is off the grid."
_FROM = f"{_ROWS} The first character stands for the cell `origin`."
_KIND = Literal["square", "pointy", "flat"]


def _record(name: str, doc: str, *fields: Any) -> Any:
    return msgspec.defstruct(name, fields, namespace={"__doc__": doc}, forbid_unknown_fields=True)


def _cells(name: str, kind: Any) -> Any:
    return _record(name, _FROM, ("kind", kind), ("origin", tuple[int, int]), ("rows", list[str]))


_ENDLESS = _record(
    "EndlessGrid", "A grid with no edge.", ("kind", _KIND), ("window", int), ("reach", int)
)
_PAIRS: Any = list[tuple[int, int]]

# msgspec can read a CellSet by itself, but only through details of how it fills a dataclass.
# Whether a save opens must not rest on those.
_CELLS = {
    CellSet: _record("CellSet", _ROWS, ("rows", list[str])),
    CentredSet: _cells("CentredSet", Literal["square"]),
    HexSet: _cells("HexSet", Literal["pointy", "flat"]),
    EndlessSet: _record("EndlessSet", "Some cells.", ("grid", _ENDLESS), ("members", _PAIRS)),
    CellMap: _record(
        "Cells",
        f"{_FROM} A Grid has neither that nor a `kind`. An EndlessGrid has `grid` and `members`.",
        ("rows", list[str] | UnsetType, UNSET),
        ("grid", _ENDLESS | UnsetType, UNSET),
        ("members", _PAIRS | UnsetType, UNSET),
        ("kind", _KIND | UnsetType, UNSET),
        ("origin", tuple[int, int] | UnsetType, UNSET),
    ),
}


def _union(members: Any) -> Any:
    return Union[tuple(members)] if members else None  # noqa: UP007


class Decoder:
    """`families` has the subclasses of each base; `masked` allows `Unseen` for a hidden zone.

    Without `game`, it describes JSON but cannot read what lies `On` a board.
    """

    def __init__(
        self,
        state_type: type[Struct] | None = None,
        families: Mapping[Any, Sequence[type[Struct]]] | None = None,
        *,
        masked: bool = False,
        game: Any = None,
    ) -> None:
        self.game = game
        self.state_type = state_type
        self.families = families or {}
        self.masked = masked
        self.doubles: dict[type[Struct], type[Struct]] = {}
        self.originals: dict[type[Struct], type[Struct]] = {}
        self.on_boards: dict[tuple[Any, ...], Any] = {}
        self.makers: dict[Any, Callable[..., Any]] = dict.fromkeys(_CELLS.values(), _read_cells)

    def read(self, data: Any, cls: Any) -> Any:
        """Check parsed JSON against a Struct class and build the value; raises ValidationError."""
        return self.read_as(data, form_of(cls))

    def read_as(self, data: Any, form: Form) -> Any:
        strict = self.strict(form)
        return self._rebuilt(msgspec.convert(data, strict, str_keys=True, dec_hook=_member))

    def schema(self, cls: Any) -> dict[str, Any]:
        return msgspec.json.schema(self.strict(form_of(cls)), schema_hook=_codes)

    def strict(self, form: Form) -> Any:
        """The type that msgspec reads in the place of a form."""
        double = self._on_board(form) if form.member else self._bare(form)
        limits = form.limits
        if form.seat and self.game is not None and not limits:
            limits = (Meta(ge=0, le=self.game.players - 1),)
        if limits:
            double = Annotated[(double, *limits)]
        if self.masked and isinstance(form.zone, Hidden):
            # JSON cannot tell counted goods from `Unseen` by type alone, as both are objects.
            double = dict[str, int] if form.kind == "dict" else _union([double, Unseen])
        return double

    def _bare(self, form: Form) -> Any:
        if isinstance(form.type, TypeVar):
            return self.strict(form_of(self.state_type))
        if isinstance(form.type, EnumType):
            return stand_in(form.type) or form.type
        if form.kind == "struct":
            return _union([self._struct(cls) for cls in self.families.get(form.type, [form.type])])
        inner = tuple(map(self.strict, form.parts))
        if form.kind == "union":
            return _union(inner)
        if form.open_ended:
            inner += (...,)
        return form.type[inner] if inner else form.type

    def _on_board(self, form: Form) -> Any:
        """The double of a board's set or map, or of one thing on it."""
        member, cls = form.member, form.type
        assert member is not None
        board = board_for(member, form.on, self.game) if form.on and self.game is not None else None
        if form.kind == "member":
            return member.json(board)
        if form.kind == "set" and member.parts:
            return _CELLS[cls]
        one = self.strict(form.parts[0]) if form.kind == "map" else member.json(board)
        key = cls, one, board
        if key not in self.on_boards:
            make: Any
            if form.kind == "map":
                doc = "A value for each of the cells, row by row."
                fields = [("cells", _CELLS[cls]), ("values", GenericAlias(tuple, (one, ...)))]
                make = CellMap
            elif form.kind == "tiles":
                doc = "Tiles as x, y, name and turn, and claims as x, y, a part's name and a seat."
                fours: Any = list[tuple[int, int, str, int]]
                fields = [("tiles", fours), ("claims", fours)]
                make = board and self._tiles_reader(board)
            else:
                doc = f"Some {member.name}s of a graph."
                fields = [("members", GenericAlias(list, one))]
                make = board and (board.places if member is PLACE else board.edges)
            # A schema tells its definitions apart by name.
            alike = sum(other is cls for other, *_ in self.on_boards)
            double = _record(f"{cls.__name__}{alike + 1 if alike else ''}", doc, *fields)
            self.on_boards[key], self.makers[double] = double, make
        return self.on_boards[key]

    def _tiles_reader(self, tileset: Any) -> Callable[..., Any]:
        def read(tiles: Any, claims: Any) -> Any:
            for *_, seat in claims:
                if seat not in range(self.game.players):
                    raise msgspec.ValidationError(f"a claim names seat {seat}, but there is none")
            return tileset.read(tiles, claims)

        return read

    def _struct(self, cls: type[Struct]) -> type[Struct]:
        if cls not in self.doubles:
            config, forms = cls.__struct_config__, form_of(cls).fields
            fields = [
                (
                    field.name,
                    self.strict(forms[field.name]),
                    msgspec.field(  # type: ignore[call-overload]
                        default=field.default,
                        default_factory=field.default_factory,
                        name=field.encode_name,
                    ),
                )
                for field in msgspec.structs.fields(cls)
            ]
            double = msgspec.defstruct(
                cls.__name__,
                fields,
                module=cls.__module__,
                kw_only=True,
                forbid_unknown_fields=True,
                tag=config.tag,
                tag_field=config.tag_field,
                array_like=config.array_like,
            )
            self.originals[double] = cls
            self.doubles[cls] = double
        return self.doubles[cls]

    def _rebuilt(self, value: Any) -> Any:
        kind = type(value)
        if kind in self.originals or kind in self.makers:
            fields = {name: self._rebuilt(getattr(value, name)) for name in kind.__struct_fields__}
            if kind in self.makers:
                return self.makers[kind](**fields)
            return _as_it_was(self.originals[kind], fields)
        if kind is list or kind is tuple:
            return kind(map(self._rebuilt, value))
        if kind is dict:
            return {self._rebuilt(key): self._rebuilt(entry) for key, entry in value.items()}
        return value.member if isinstance(value, StandIn) else value


def _read_cells(**fields: Any) -> Any:
    return read_cells(msgspec.to_builtins({k: v for k, v in fields.items() if v is not UNSET}))


def _as_it_was(cls: type[Struct], fields: Mapping[str, Any]) -> Any:
    """A Struct with just these values. Its `__post_init__` had its say when they were new."""
    if not hasattr(cls, "__post_init__"):
        return cls(**fields)
    if cls.__struct_config__.frozen:  # there it may cache something, or check the values
        made = cls(**fields)
        for name, value in fields.items():
            force_setattr(made, name, value)
    else:
        made = _without_post_init(cls)(**fields)
        made.__class__ = cls
    return made


@lru_cache(maxsize=256)
def _without_post_init(cls: Any) -> Any:
    return type(cls)(cls.__name__, (cls,), {"__post_init__": lambda self: None})


def _member(cls: type[Any], data: object) -> StandIn:
    if not issubclass(cls, StandIn):
        raise NotImplementedError
    member: StandIn = cls(data)
    return member


def _codes(cls: type[Any]) -> dict[str, Any]:
    if not issubclass(cls, StandIn):
        raise NotImplementedError
    return {"title": cls.__name__, "enum": list(cls.codes.values())}
