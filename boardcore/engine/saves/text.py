"""A save as JSON text: its layout and limits, and reading it after other programs rewrote it."""

from collections.abc import Iterator
from itertools import accumulate, islice
from math import isclose
from typing import Any

import msgspec

from boardcore.errors import SaveError
from boardcore.support.enums import encode
from boardcore.support.files import text_of

MAX_BYTES = 64 * 2**20
MAX_MARKS = 4_000_000  # parsing costs time and memory by the value, not by the byte
MAX_DEPTH = 100
_STRETCH, _LINES_AT_ONCE = 10_000, 2000  # other threads get a turn between two of these
_LONG_BYTES = 500_000
_DEEPEST_SPLIT = 4  # as far as the events of a snapshot that is an origin
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{},"'))
_DEEPER = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}


def written(document: dict[str, Any]) -> bytes:
    data = b"".join([*_laid_out(document, b"\n"), b"\n"])
    _check_limits(data)  # or a save that opens could be replaced by one that does not
    return data


def parsed(given: bytes | str) -> Any:
    """The JSON data. Faults of syntax are left to the caller, as msgspec raises them."""
    if not isinstance(given, bytes | bytearray | memoryview | str):
        raise SaveError(f"a save is bytes or text, not {type(given).__name__}")
    given = given if isinstance(given, str) else bytes(given)
    _check_size(given)
    if isinstance(given, bytes):
        given = text_of(given, None, "the save", "save it as UTF-8 in a text editor", SaveError)
    data = given.lstrip("\ufeff").encode()
    _check_limits(data)
    raw = _decoded(data)
    if isinstance(raw, dict) and type(raw.get("format")) is float:
        # It has been through a program whose only numbers are floats.
        return msgspec.json.Decoder(float_hook=_whole_if_possible).decode(data)
    return raw


def _decoded(data: bytes) -> Any:
    """Long text is read in parts, since no other thread runs during one call of the parser."""
    if len(data) <= _LONG_BYTES:
        return msgspec.json.decode(data)
    parts: Any = msgspec.Raw
    for _ in range(_DEEPEST_SPLIT):
        parts = dict[str, parts] | list[msgspec.Raw] | str | int | float | bool | None
    return _filled_in(msgspec.json.decode(data, type=parts))


def _filled_in(part: Any) -> Any:
    if isinstance(part, dict):
        return {name: _filled_in(each) for name, each in part.items()}
    if isinstance(part, list):
        return [msgspec.json.decode(entry) for entry in part]
    return msgspec.json.decode(part) if isinstance(part, msgspec.Raw) else part


def alike(a: Any, b: Any) -> bool:
    """Equal as JSON data, but for rounding: Python versions differ in how they add floats."""
    if a == b:
        return True
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(alike(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(alike, a, b))
    numbers = all(isinstance(each, int | float) and abs(each) < 1e300 for each in (a, b))
    return numbers and float in (type(a), type(b)) and isclose(a, b, abs_tol=1e-9)


def _check_size(data: bytes | str) -> None:
    if len(data) > MAX_BYTES:
        raise SaveError(f"the save is over the limit of {MAX_BYTES // 2**20} MiB")


def _check_limits(data: bytes) -> None:
    """Measure JSON by its punctuation, before the parser spends memory or stack on it."""
    _check_size(data)
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = [part.translate(None, _NOT_MARKS) for part in _parts(data, _LONG_BYTES)]
    if sum(map(len, marks)) > MAX_MARKS:
        raise SaveError(f"the save is over the limit of {MAX_MARKS:,} brackets, commas and quotes")
    quoted = b"".join([part.replace(b",", b"").replace(b'""', b"") for part in marks])
    depth = 0
    for brackets in _parts(b"".join(quoted.split(b'"')[::2]), _STRETCH):
        depths = list(accumulate(map(_DEEPER.__getitem__, brackets), initial=depth))
        if max(depths) > MAX_DEPTH:
            raise SaveError(f"the save is nested too deeply: the limit is {MAX_DEPTH} levels")
        depth = depths[-1]


def _parts(data: bytes, size: int) -> Iterator[bytes]:
    return (data[start : start + size] for start in range(0, len(data), size))


def _laid_out(value: Any, margin: bytes) -> Iterator[bytes]:
    """JSON with a line for each action, event and row, and short things kept on one line."""
    inner = margin + b" "
    if isinstance(value, dict) and any(isinstance(v, dict | list | tuple) for v in value.values()):
        for number, (key, entry) in enumerate(value.items()):
            yield (b"," if number else b"{") + inner + encode(key) + b": "
            yield from _laid_out(entry, inner)
        yield margin + b"}"
    elif isinstance(value, Iterator) or (
        isinstance(value, list) and value and isinstance(value[0], dict | list | tuple)
    ):
        entries, begun = iter(value), False
        while lines := [encode(entry) for entry in islice(entries, _LINES_AT_ONCE)]:
            yield (b"," if begun else b"[") + inner + (b"," + inner).join(lines)
            begun = True
        yield margin + b"]" if begun else b"[]"
    else:
        yield encode(value)


def _whole_if_possible(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number
