"""A game's typed options."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum, EnumType
from math import isfinite
from typing import Any, Literal, get_args, get_origin

import msgspec

from boardcore.engine.moves.frozen import Frozen
from boardcore.engine.schema.annotations import field_types, is_union, unwrap
from boardcore.engine.schema.words import word
from boardcore.errors import LoadError
from boardcore.support.enums import as_data, stand_in
from boardcore.support.fullwidth import narrow
from boardcore.support.messages import one_of, quoted

RESERVED = ("game", "players", "expansions", "games", "seed", "max_steps", "reward", "render_mode")
"""The keywords of the functions that also take a game's options: load, the kit, the adapters."""


class Options(Frozen):
    """The base of a game's options: each field, with its default, is a keyword of `load`.

    `msgspec.Meta` gives an option a range. No option or table may be called `game`, `games`,
    `players`, `expansions`, `seed`, `max_steps`, `reward` or `render_mode`.
    """


def check_keywords(names: Iterable[str]) -> None:
    """Refuse a name from a file or a command line that would pass for one of our own keywords."""
    for name in sorted({*RESERVED, "self"}.intersection(names)):
        raise LoadError(f"the game has no option {name!r}")


def split_encoding(game: Any, keywords: Mapping[str, Any]) -> tuple[str | None, dict[str, Any]]:
    """The encoding of the user's files, and the other keywords.

    A game that has an option or a table named `encoding` keeps that keyword for it.
    """
    options, others = game.options, dict(keywords)
    own = *options.__struct_fields__, *options.__struct_encode_fields__, *game.tables
    return None if "encoding" in own else others.pop("encoding", None), others


def option_data(options: Options) -> dict[str, Any]:
    """Every option as JSON data, under the name that msgspec gives it. `load` takes it back."""
    names = zip(options.__struct_encode_fields__, msgspec.structs.astuple(options), strict=True)
    return {name: as_data(value) for name, value in names}


def checked_options(
    game: str, defaults: Options, given: Mapping[str, Any], tables: Iterable[str]
) -> Options:
    """Convert keywords to options. Text is read as the option's type, as `list` shows it."""
    hints = field_types(type(defaults))
    renamed = dict(zip(defaults.__struct_encode_fields__, hints, strict=True))
    values = {}
    for keyword, value in given.items():
        name = keyword if keyword in hints else renamed.get(keyword)
        if name is None:
            raise LoadError(
                f"{game} has no option {quoted(keyword)}: {one_of(keyword, [*hints, *tables])}"
            )
        try:
            values[name] = _converted(value, hints[name])
        except (ValueError, msgspec.ValidationError, RecursionError) as error:
            raise LoadError(f"{game}: option {name} cannot be {quoted(value)}: {error}") from None
        if not _fits_json(values[name]):
            raise LoadError(f"{game}: option {name} cannot be {quoted(value)}: no save can hold it")
    try:
        return type(defaults)(**{**msgspec.structs.asdict(defaults), **values})
    except (TypeError, ValueError) as error:
        raise LoadError(f"{game}: {error}") from None


def _converted(value: Any, hint: Any) -> Any:
    plain, _ = unwrap(hint)
    kinds = [unwrap(arg)[0] for arg in get_args(plain)] if is_union(plain) else [plain]
    if hasattr(value, "tolist"):  # one of NumPy's numbers, or an array
        value = value.tolist()
    if isinstance(value, str) and str not in kinds:
        value = value if value in get_args(plain) else narrow(value)
        if get_origin(plain) is tuple:
            value = value.replace(",", " ").split()
        elif plain is bool:
            value = {"yes": True, "no": False}.get(value.lower(), value)
    if isinstance(value, str) and value == "none" and type(None) in kinds:
        return None
    for kind in kinds:
        if isinstance(kind, EnumType) and (member := _member(kind, value)) is not None:
            return member
        if get_origin(kind) is tuple and isinstance(value, list | tuple):
            parts = get_args(kind)
            parts = parts[:1] * len(value) if Ellipsis in parts else parts
            if len(parts) == len(value):
                value = tuple(map(_converted, value, parts))
                if any(isinstance(entry, Enum) and stand_in(type(entry)) for entry in value):
                    return value
    if isinstance(plain, EnumType) and (stand_in(plain) or isinstance(value, str | Enum)):
        raise ValueError(one_of(value, map(word, plain)))
    try:
        return msgspec.convert(value, hint, strict=False)
    except msgspec.ValidationError:
        if get_origin(plain) is Literal:
            raise ValueError(one_of(value, get_args(plain))) from None
        raise


def _member(enum: Any, value: Any) -> Enum | None:
    """A member given as itself, by its value, or by its name as `list` shows it."""
    if isinstance(value, enum):
        member: Enum = value
        return member
    if isinstance(value, Enum) and not isinstance(value, int | str):
        return None
    found = [each for each in enum if value in (each.value, as_data(each), str(as_data(each)))]
    found += [each for each in enum if isinstance(value, str) and value.lower() == word(each)]
    return found[0] if found else None


def _fits_json(value: object) -> bool:
    if isinstance(value, tuple | list):
        return all(map(_fits_json, value))
    if isinstance(value, str):
        return not re.search("[\ud800-\udfff]", value)
    return not isinstance(value, float) or isfinite(value)
