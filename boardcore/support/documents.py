"""Typed positions: JSON or TOML, as people save them."""

import json
import re
from functools import reduce
from pathlib import Path
from typing import Any

from boardcore.errors import DataError
from boardcore.support.files import NAMING_IT, read_bytes, text_of
from boardcore.support.fullwidth import narrow
from boardcore.support.messages import quoted

MAX_BYTES = 2**20
MAX_DOTS = 20
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DOTTED_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_DOTS}}}", re.MULTILINE)
_QUOTED = re.compile(  # and comments; an unclosed one matches too, which keeps the search linear
    r'(#[^\n]*+|"{3}(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?)",
    re.DOTALL,
)


def narrowed(position: Any, shape: Any) -> Any:
    """The position with plain characters in its numbers and keywords. Free text stays as typed."""
    from msgspec import inspect as kinds

    def key(name: Any, known: Any, beside: Any = ()) -> Any:
        keep = not isinstance(name, str) or name in known or narrow(name) in beside
        return name if keep else narrow(name)

    def walk(value: Any, kind: kinds.Type) -> Any:
        match kind, value:
            case kinds.Metadata(type=inner), _:
                return walk(value, inner)
            case kinds.UnionType(types=options), _:
                if isinstance(value, str) and any(isinstance(o, kinds.StrType) for o in options):
                    return value
                return reduce(walk, options, value)
            case kinds.StructType(fields=fields), dict():
                types = {field.encode_name: field.type for field in fields}
                named = {key(name, types, value): each for name, each in value.items()}
                return {k: walk(v, types[k]) if k in types else v for k, v in named.items()}
            case kinds.DictType(key_type=keys, value_type=values), dict():
                plain = {walk(k, keys): walk(v, values) for k, v in value.items()}
                return plain if len(plain) == len(value) else value
            case kinds.TupleType(item_types=items), list() | tuple() if len(items) == len(value):
                return list(map(walk, value, items))
            case kinds.CollectionType(item_type=item), list() | tuple():
                return [walk(each, item) for each in value]
            case kinds.LiteralType(values=known), str():
                return key(value, known)
            case kinds.EnumType(cls=members), str():
                return key(value, [member.value for member in members])
            case kinds.IntType() | kinds.FloatType() | kinds.BoolType(), str():
                return narrow(value)
        return value

    return walk(position, kinds.type_info(shape))


def read_document(path: Path, encoding: str | None = None) -> Any:
    """Parse a file as JSON if it opens with a brace, and otherwise as TOML."""
    import tomllib  # late, since only `boardcore score` needs it

    data = read_bytes(path, MAX_BYTES, DataError)
    text = text_of(data, encoding, str(path), f"save it as UTF-8, or {NAMING_IT}", DataError)
    if not text.strip():
        raise DataError(f"{path} is empty: it must be JSON or TOML")
    text = re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")
    text = "".join(part if i % 2 else narrow(part) for i, part in enumerate(_QUOTED.split(text)))
    is_json = text.lstrip().startswith("{") or path.suffix.lower() == ".json"
    try:
        if is_json:
            return json.loads(text, object_pairs_hook=_without_repeats)
        if _DOTTED_KEY.search(text):  # the parser's work grows with the square of their length
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise DataError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise DataError(
            f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}{_help(text, str(error))}"
        ) from None


def _help(text: str, error: str) -> str:
    """The line that a parser's message names, and the likely slip in it."""
    place = re.search(r"line ([0-9]+),? column", error)
    line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
    shown = f"; the line is {quoted(line)}" if line else ""
    if re.search("[\u201c\u201d\u2018\u2019]", text):
        return f"{shown}; use straight quotes"
    if re.match(r"[\w-]+ *= *\[? *[^\W\d]", line):
        return f"{shown}; put words in quotes, and write true and false in small letters"
    return shown


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would silently keep the last of two equal keys."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quoted(key)} is given twice")
        found[key] = value
    return found
