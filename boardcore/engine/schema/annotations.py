"""Reads Python's annotations. `forms` turns them into the tree that everything else uses."""

import types
from functools import lru_cache
from typing import Annotated, Any, Union, get_origin, get_type_hints

from msgspec import Struct

from boardcore.errors import RulesError


@lru_cache(maxsize=512)
def field_types(cls: Any) -> dict[str, Any]:
    """Each field's annotation, in field order."""
    try:
        hints = get_type_hints(cls, include_extras=True)
    except NameError as error:
        raise RulesError(f"the annotations of {cls.__name__} cannot be read: {error}") from None
    return {name: hints[name] for name in cls.__struct_fields__}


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
