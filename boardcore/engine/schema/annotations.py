"""Reads Python's annotations. `forms` turns them into the tree that everything else uses."""

import types
from functools import lru_cache
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from msgspec import Struct

from boardcore.engine.schema.boards import SETS, On, member_mark, on_mark
from boardcore.engine.schema.marks import Hidden, Public
from boardcore.errors import RulesError
from boardcore.grid import CellMap, TileMap


@lru_cache(maxsize=512)
def field_types(cls: Any) -> dict[str, Any]:
    """Each field's annotation, in field order."""
    try:
        hints = get_type_hints(cls, include_extras=True)
    except NameError as error:
        raise RulesError(f"the annotations of {cls.__name__} cannot be read: {error}") from None
    return {name: _passed_in(hints[name]) for name in cls.__struct_fields__}


def _passed_in(hint: Any, outer: On | None = None) -> Any:
    """Pass each `On` in to what its list, dict, tuple or union holds."""
    plain, marks = unwrap(hint)
    on, origin, args = on_mark(marks) or outer, get_origin(plain), get_args(plain)
    if member_mark(marks) or (origin or plain) in (*SETS, CellMap, TileMap):
        return Annotated[hint, on] if on and not on_mark(marks) else hint
    if origin not in (list, dict, tuple) and not is_union(plain):
        return hint
    inner = tuple(_passed_in(arg, on) for arg in args)
    if all(new is old for new, old in zip(inner, args, strict=True)):
        return hint
    plain = (Union if is_union(plain) else origin)[inner]
    return Annotated[(plain, *marks)] if marks else plain


def unwrap(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """Split an annotation into the plain type and its `Annotated` marks."""
    marks: tuple[Any, ...] = ()
    while True:
        if get_origin(hint) is Annotated:
            marks += hint.__metadata__
            hint = hint.__origin__
        elif hasattr(hint, "__supertype__"):  # NewType
            hint = hint.__supertype__
        elif type(hint).__name__ == "TypeAliasType":
            hint = hint.__value__
        else:
            return hint, marks


def is_union(hint: Any) -> bool:
    return get_origin(hint) in (Union, types.UnionType)


def is_struct(hint: Any) -> bool:
    return get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, Struct)


def zone_mark(marks: tuple[Any, ...]) -> Hidden | Public | None:
    return next((mark for mark in marks if isinstance(mark, Hidden | Public)), None)
