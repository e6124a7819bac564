"""A game's typed options."""

import re
from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any, Literal, get_args, get_origin

import msgspec

from boardcore.engine.frozen import Frozen
from boardcore.engine.naming import one_of, quoted
from boardcore.engine.shapes import field_types, unwrap
from boardcore.errors import LoadError


class Options(Frozen):
    """The base of a game's options: each field, with its default, is a keyword of `load`."""


def checked_options(
    game: str, defaults: Options, given: Mapping[str, Any], tables: Iterable[str]
) -> Options:
    """Convert keywords to options. Text is read as the option's type, as `list` shows it."""
    hints = field_types(type(defaults))
    values = {}
    for name, value in given.items():
        if name not in hints:
            raise LoadError(
                f"{game} has no option {quoted(name)}: {one_of(name, [*hints, *tables])}"
            )
        plain, _ = unwrap(hints[name])
        if get_origin(plain) is tuple and isinstance(value, str):
            value = value.replace(",", " ").split()
        elif plain is bool and isinstance(value, str):
            value = {"yes": True, "no": False}.get(value.lower(), value)
        elif type(None) in get_args(plain) and isinstance(value, str) and value == "none":
            value = None
        try:
            values[name] = msgspec.convert(value, hints[name], strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            reason = one_of(value, get_args(plain)) if get_origin(plain) is Literal else error
            raise LoadError(f"{game}: option {name} cannot be {quoted(value)}: {reason}") from None
        if not _fits_json(values[name]):
            raise LoadError(f"{game}: option {name} cannot be {quoted(value)}: no save can hold it")
    try:
        return type(defaults)(**{**msgspec.structs.asdict(defaults), **values})
    except (TypeError, ValueError) as error:
        raise LoadError(f"{game}: {error}") from None


def _fits_json(value: object) -> bool:
    if isinstance(value, tuple | list):
        return all(map(_fits_json, value))
    if isinstance(value, str):
        return not re.search("[\ud800-\udfff]", value)
    return not isinstance(value, float) or isfinite(value)
