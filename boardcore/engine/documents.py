"""Typed positions: JSON or TOML, as people save them."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from boardcore.engine.files import decode_text, read_bytes
from boardcore.engine.naming import quoted
from boardcore.errors import DataError

_T = TypeVar("_T")

MAX_BYTES = 2**20
MAX_DOTS = 20
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DOTTED_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_DOTS}}}", re.MULTILINE)


def read_position(position: Any, shape: type[_T]) -> _T:
    """Check a typed position against a Struct, for `Game.judge`; a `DataError` names any fault."""
    try:
        return msgspec.convert(position, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise DataError(f"not a position: {repr(str(error)[:300])[1:-1]}") from None


def read_document(path: Path) -> Any:
    """Parse a file as JSON if it opens with a brace, and otherwise as TOML."""
    import json
    import tomllib  # late, since only `boardcore score` needs them

    text = decode_text(read_bytes(path, MAX_BYTES, DataError))
    if text is None or not text.strip():
        raise DataError(
            f"{path} is {'not text' if text is None else 'empty'}: it must be JSON or TOML"
        )
    text = re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")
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
        hint = "; use straight quotes" if re.search("[\u201c\u201d\u2018\u2019]", text) else ""
        raise DataError(
            f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}{hint}"
        ) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would silently keep the last of two equal keys."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quoted(key)} is given twice")
        found[key] = value
    return found
