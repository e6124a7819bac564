"""Forms: the annotations of a state, an action, a decision or an event, as one typed tree.

The copier, the JSON reader, the zones, the encoder and the default picture are folds over it.
"""

from collections.abc import Iterator
from enum import EnumType
from functools import lru_cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from msgspec import Meta, Struct
from msgspec.structs import replace

from boardcore.engine.schema.annotations import field_types, is_struct, is_union, unwrap
from boardcore.engine.schema.boards import CELL, PART, SETS, Member, On
from boardcore.engine.schema.marks import Among, Dice, Hidden, Meaning, Public
from boardcore.errors import RulesError
from boardcore.grid import CellMap, TileMap

_M = TypeVar("_M")
_PLAIN = (int, str, bool, float, type(None), None)
_CONTAINERS: dict[Any, Any] = {list: "list", dict: "dict", tuple: "tuple"}
_NEED_BRACKETS = {
    Hidden: 'Hidden("cards")',
    Public: 'Public("cards")',
    Among: "Among(range(9))",
    On: "On(board)",
    Dice: "Dice()",
}
_SEATS = Among(lambda game: range(game.players))


class Form(Struct, frozen=True, kw_only=True, eq=False):
    """What one value is, with all that its author declared about it."""

    kind: Literal[
        "plain",
        "choice",
        "member",
        "set",
        "map",
        "tiles",
        "tuple",
        "list",
        "dict",
        "union",
        "struct",
        "other",
    ]
    """A `choice` is a Literal or an Enum. A `member` is one thing on a board, such as a cell."""
    type: Any
    """Its class without marks or parameters; for a Literal or an `other`, the whole annotation."""
    where: str
    """The field that declares it, for messages."""
    parts: tuple["Form", ...] = ()
    """A list's or a map's entry, a dict's key and value, a tuple's entries, a union's members."""
    open_ended: bool = False
    """Whether a tuple has any number of its one part."""
    fields: dict[str, "Form"] = {}
    zone: Hidden | Public | None = None
    member: Member | None = None
    """What a member is, or what a set, a map or some tiles hold."""
    on: On | None = None
    among: Among | None = None
    """Its range, if it is declared or follows from being a seat or a die."""
    limits: tuple[Meta, ...] = ()
    seat: bool = False
    dice: bool = False
    """Whether it is a die, or holds only dice."""
    bookkeeping: bool = False
    per_seat: bool | None = None
    """Whether a list is by seat. None until the `Schema` settles what was not declared."""
    assumed: bool = False
    """Whether only its length says that it is by seat."""

    def within(self) -> Iterator["Form"]:
        """Itself, and every form inside it."""
        yield self
        for inner in (*self.parts, *self.fields.values()):
            yield from inner.within()

    @property
    def holds_zones(self) -> bool:
        return any(form.zone for form in self.within())

    @property
    def frozen(self) -> bool:
        return self.kind == "struct" and bool(self.type.__struct_config__.frozen)

    @property
    def choices(self) -> tuple[Any, ...]:
        """The values of a Literal, an Enum or a bool; otherwise none."""
        if self.type is bool:
            return False, True
        if self.kind == "choice":
            return tuple(self.type) if isinstance(self.type, EnumType) else get_args(self.type)
        return ()

    def of_value(self, value: object) -> "Form":
        """For a union, the member that this value is; otherwise itself."""
        if self.kind != "union":
            return self
        exact = (part for part in self.parts if part.type is type(value))
        loose = (part for part in self.parts if part.type is not type(None))
        return next(exact, None) or next(loose)


def form_of(cls: Any) -> Form:
    """The form of a Struct class."""
    return _cached_form(cls)


@lru_cache(maxsize=1024)
def _cached_form(cls: Any) -> Form:
    return _compiled(cls, cls.__name__, None, None, ())


def form_for(hint: Any, where: str) -> Form:
    """The form of any annotation. `where` names it in messages."""
    return _compiled(hint, where, None, None, ())


def _compiled(
    hint: Any, where: str, on: On | None, dice: Dice | None, outer: tuple[type, ...]
) -> Form:
    """`On` and `Dice` pass in to what a list, dict, tuple or union holds."""
    hint, marks = unwrap(hint)
    _refuse_mistakes(marks, where)
    on, dice = _mark(marks, On) or on, _mark(marks, Dice) or dice
    cls, args = get_origin(hint) or hint, get_args(hint)

    def parts(*hints: Any) -> tuple[Form, ...]:
        return tuple(_compiled(each, where, on, dice, outer) for each in hints if each is not ...)

    found: dict[str, Any]
    if member := _mark(marks, Member):
        found = {"kind": "member", "member": member}
    elif isinstance(cls, type) and cls in SETS:
        found = {"kind": "set", "member": SETS[cls]}
    elif cls is CellMap:
        found = {"kind": "map", "member": CELL, "parts": parts(*args)}
    elif cls is TileMap:
        found = {"kind": "tiles", "member": PART}
    elif cls in (list, dict, tuple) and args:
        found = {"kind": _CONTAINERS[cls], "parts": parts(*args), "open_ended": ... in args}
    elif is_union(hint):
        found = {"kind": "union", "parts": parts(*args)}
    elif is_struct(hint):
        found = {"kind": "struct", "fields": _fields(hint, where, outer)}
    elif cls is Literal or isinstance(hint, EnumType):
        found, cls = {"kind": "choice"}, hint
    elif hint in _PLAIN:
        found, cls = {"kind": "plain"}, hint or type(None)
    else:
        found, cls = {"kind": "other"}, hint
    return _marked(Form(type=cls, where=where, on=on, **found), marks, dice)


def _marked(form: Form, marks: tuple[Any, ...], dice: Dice | None) -> Form:
    among, seat = _mark(marks, Among), Meaning.SEAT in marks
    if among is None and seat:
        among = _SEATS
    if among and among.values is None and among.pool is None:
        if not seat:
            raise RulesError(f"{form.where} is no Seat, so its Among takes either values or pool=")
        among = Among(_SEATS.values, zone=among.zone)
    if among is None and dice and form.type in (int, str):
        among = Among(dice.faces)
    per_seat = None
    if Meaning.SHARED in marks or Meaning.PER_SEAT in marks:
        per_seat = Meaning.PER_SEAT in marks
    zone = _mark(marks, Hidden) or _mark(marks, Public)
    if zone and per_seat:
        raise RulesError(
            f"{form.where}: mark each seat's entry, as in PerSeat[Annotated[int, Hidden(...)]]"
        )
    return replace(
        form,
        zone=zone,
        among=among,
        limits=tuple(mark for mark in marks if isinstance(mark, Meta)),
        seat=seat,
        dice=dice is not None,
        bookkeeping=Meaning.BOOKKEEPING in marks,
        per_seat=per_seat,
    )


def _fields(cls: type[Struct], where: str, outer: tuple[type, ...]) -> dict[str, Form]:
    if cls in outer:
        raise RulesError(f"{where} makes {cls.__name__} contain itself: link by ids instead")
    fields = {}
    for name, hint in field_types(cls).items():
        form = _compiled(hint, f"{cls.__module__}.{cls.__name__}.{name}", None, None, (*outer, cls))
        fields[name] = replace(form, dice=True) if _named_as_dice(name, form) else form
    return fields


def _named_as_dice(name: str, form: Form) -> bool:
    """The rule for dice with no `Dice` mark. A lone number named `dice` is how many there are."""
    if form.zone and form.zone.pool:
        return False
    last = name.rpartition("_")[2]
    inner = [each for each in form.within() if each.type is not type(None)]
    depth = sum(each.kind in ("list", "tuple") for each in inner)
    plain = all(
        each.kind in ("list", "tuple", "union") or each.type in (int, str) for each in inner
    )
    if not plain or depth > 1 or any(each.seat or each.per_seat for each in inner):
        return False
    return last in ("die", "roll") or (depth == 1 and last in ("dice", "rolls", "rolled"))


def _mark(marks: tuple[Any, ...], cls: type[_M]) -> _M | None:
    return next((mark for mark in marks if isinstance(mark, cls)), None)


def _refuse_mistakes(marks: tuple[Any, ...], where: str) -> None:
    """A mark that is passed over could leave a secret public."""
    for mark in marks:
        for cls, example in _NEED_BRACKETS.items():
            if isinstance(mark, type) and issubclass(mark, cls):
                raise RulesError(f"{where}: {mark.__name__} needs its brackets, as in {example}")
        if isinstance(mark, list | tuple) and any(isinstance(each, Hidden) for each in mark):
            raise RulesError(f"{where}: take the Hidden mark out of its {type(mark).__name__}")
        if get_origin(mark) is not None and any(isinstance(m, Meaning) for m in unwrap(mark)[1]):
            raise RulesError(f"{where}: that is a type and no mark, as in `coins: PerSeat[int]`")
    if len({mark for mark in marks if isinstance(mark, Hidden | Public)}) > 1:
        raise RulesError(f"{where} has two marks that say who sees it: keep one")
