"""Assembles the copier for a form, and refuses a form that cannot be copied and saved."""

from typing import Any, get_origin

import msgspec

from boardcore.engine.schema.boards import PLACE, board_for
from boardcore.engine.schema.copier import Copier, DictCopier, ListCopier, StructCopier, UnionCopier
from boardcore.engine.schema.decoding import Decoder
from boardcore.engine.schema.forms import Form, form_of
from boardcore.errors import RulesError
from boardcore.grid import Placement

_ALLOWED = (
    "use int, str, bool, float, None, Enum, Literal, a board's set, CellMap[...], tuple[...], "
    "list[...], dict[...] or a msgspec Struct, and keep components in the game, with only "
    "their ids here"
)


def check_message(cls: Any) -> None:
    """A decision or an event must be plain data, all of which is public."""
    form = form_of(cls)
    copier_for(form)
    refuse_zones(form)


def refuse_zones(form: Form) -> None:
    for inner in form.within():
        if inner.zone:
            raise RulesError(
                f"{inner.where} is marked {type(inner.zone).__name__}, but only the state has "
                "zones: keep a secret there, or tell it to some seats with t.emit(event, to=...)"
            )


def copier_for(form: Form) -> Copier | None:
    """None means that its values never change and can be shared."""
    where = form.where
    if form.kind == "other":
        raise _unsupported(form)
    if form.kind == "struct":
        return _struct_copier(form)
    inner = [copier_for(part) for part in form.parts]
    if form.member:
        _check_board(form)
    if form.kind == "map" and (not inner or inner[0]):
        raise RulesError(f"{where} needs the type of values that never change: CellMap[int]")
    if form.kind == "tuple" and any(inner):
        raise RulesError(f"{where} is a tuple of things that can change: make it a list")
    if form.kind == "list":
        return ListCopier(where, inner[0])
    if form.kind == "dict":
        if not _is_key(form.parts[0]):
            raise RulesError(f"{where} cannot be saved as JSON: a key must be an int, str or Enum")
        return DictCopier(where, inner[1])
    if form.kind == "union":
        _check_union(form)
        changing = {part.type: c for part, c in zip(form.parts, inner, strict=True) if c}
        return UnionCopier(where, changing) if changing else None
    return None


def _unsupported(form: Form) -> RulesError:
    hint = form.type
    if (get_origin(hint) or hint) is Placement:
        return RulesError(
            f"{form.where} is a Placement, which is not plain data: keep a Spot, or its cells"
        )
    shown = hint.__name__ if get_origin(hint) is None and isinstance(hint, type) else hint
    return RulesError(
        f"{form.where} is of type {shown}, which cannot be copied and saved: {_ALLOWED}"
    )


def _check_board(form: Form) -> None:
    member, on = form.member, form.on
    assert member is not None
    if on is None and form.kind == "tiles":
        raise RulesError(
            f"{form.where} is saved without its Tileset, so say which: "
            "Annotated[TileMap, On(tileset)]"
        )
    if on is None and (member is PLACE or (form.kind == "set" and not member.parts)):
        shown = form.type.__name__ if form.kind == "set" else member
        raise RulesError(
            f"{form.where} is saved without its graph, so say which: Annotated[{shown}, On(graph)]"
        )
    if on and on._fixed:
        try:
            board_for(member, on, None)
        except RulesError as error:
            raise RulesError(f"{form.where}: {error}") from None


def _is_key(form: Form) -> bool:
    if form.kind == "member" and form.member is PLACE:  # as far as is known before the game loads
        graph: Any = getattr(form.on, "_fixed", None)
        return not (graph and any(isinstance(each, tuple) for each in graph.all_places))
    return form.kind == "choice" or form.type in (int, str)


def _check_union(form: Form) -> None:
    try:
        msgspec.json.Decoder(Decoder().strict(form))
    except TypeError as error:
        raise RulesError(f"{form.where} cannot be told apart in a save: {error}") from None


def _struct_copier(form: Form) -> Copier | None:
    cls = form.type
    changing = {name: c for name, field in form.fields.items() if (c := copier_for(field))}
    if not form.frozen:
        return StructCopier(form.where, cls, changing)
    if changing:
        raise RulesError(
            f"{cls.__module__}.{cls.__name__} is frozen, but its field {next(iter(changing))!r} "
            "can change: use a tuple"
        )
    return None
