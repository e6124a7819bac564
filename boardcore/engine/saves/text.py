"""A save as JSON text: its layout and limits, and reading it after other programs rewrote it."""

from itertools import accumulate
from math import isclose
from typing import Any

import msgspec

from boardcore.errors import SaveError
from boardcore.support.files import text_of

MAX_BYTES = 64 * 2**20
MAX_MARKS = 4_000_000  # parsing costs time and memory by the value, not by the byte
MAX_DEPTH = 100
_STRETCH = 50_000  # other threads get a turn between two of these
_LONG_BYTES = 500_000
_DEEPEST_SPLIT = 4  # as far as the events of a snapshot that is an origin
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{},"'))
_DEEPER = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}


def written(document: dict[str, Any]) -> bytes:
    data = _laid_out(document, b"\n") + b"\n"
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
    raw = _decoded(data, _DEEPEST_SPLIT)
    if isinstance(raw, dict) and type(raw.get("format")) is float:
        # It has been through a program whose only numbers are floats.
        return msgspec.json.Decoder(float_hook=_whole_if_possible).decode(data)
    return raw


def _decoded(data: bytes | msgspec.Raw, depth: int) -> Any:
    """Long text is read in parts, since no other thread runs during one call of the parser."""
    opening = memoryview(data)[:1] if depth and len(data) > _LONG_BYTES else b""
    if opening == b"{":
        fields = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        return {name: _decoded(part, depth - 1) for name, part in fields.items()}
    if opening == b"[":
        entries = msgspec.json.decode(data, type=list[msgspec.Raw])
        return [msgspec.json.decode(entry) for entry in entries]
    return msgspec.json.decode(data)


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
    marks = data.translate(None, _NOT_MARKS)
    if len(marks) > MAX_MARKS:
        raise SaveError(f"the save is over the limit of {MAX_MARKS:,} brackets, commas and quotes")
    brackets = b"".join(marks.replace(b",", b"").replace(b'""', b"").split(b'"')[::2])
    depth = 0
    for start in range(0, len(brackets), _STRETCH):
        steps = map(_DEEPER.__getitem__, brackets[start : start + _STRETCH])
        depths = list(accumulate(steps, initial=depth))
        if max(depths) > MAX_DEPTH:
            raise SaveError(f"the save is nested too deeply: the limit is {MAX_DEPTH} levels")
        depth = depths[-1]


def _laid_out(value: Any, margin: bytes) -> bytes:
    """JSON with a line for each action, event and row, and short things kept on one line."""
    inner = margin + b" "
    if isinstance(value, dict) and any(isinstance(v, dict | list | tuple) for v in value.values()):
        lines = [msgspec.json.encode(k) + b": " + _laid_out(v, inner) for k, v in value.items()]
        return b"{" + inner + (b"," + inner).join(lines) + margin + b"}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list | tuple):
        lines = [msgspec.json.encode(entry) for entry in value]  # unlike map, it lets threads run
        return b"[" + inner + (b"," + inner).join(lines) + margin + b"]"
    return msgspec.json.encode(value)


def _whole_if_possible(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number
